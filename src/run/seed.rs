//! The grader's half of the preloaded library (`run/preload/`): one page of numbers that both
//! can see, and the bytes that answer a raw `getrandom`.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use super::heap::{self, Unfreed};
use super::schedule::{self, Timer};
use crate::model::launch::{MAX_PINNED, Program, Variant};
use crate::run::sandbox::{Notice, Process, call_name};

// Positions of the 64-bit fields of `struct page`.
const LINES_TYPED: usize = 4;
const SEED: usize = 5;
const PINNED_COUNT: usize = 6;
const IS_TEMPLATE: usize = 7;
const VARIANT: usize = 8;
const ELAPSED: usize = 11;
/// Where the 32-bit pinned draws start.
const PINNED: usize = 14;
/// In bytes.
const HEAP: u64 = (8 * PINNED + 4 * MAX_PINNED) as u64;
const PART: usize = 4096;
const REFUSED_CALL: usize = PART;
const HAS_CALLED_EXIT: usize = PART + 8;
const HAS_UNWOUND: usize = PART + 16;
const CHILD_SIGNAL: usize = PART + 24;
const GROUP_SIGNAL: usize = PART + 32;
const PATHS: usize = PART + 40;
const DATES: usize = 2 * PART;
const SCHEDULE: usize = 3 * PART;
const CHILD_REPORT: usize = 9 * PART;
const SIZE: usize = 11 * PART;
/// What a typed line adds to the clock, in nanoseconds, as in `run/preload/clocks.c`.
const TYPING: i64 = 2_300_000_017;

/// What the preloaded library saw the program do.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// False for a static executable, whose clock and `rand()` are then its own.
    pub library_loaded: bool,
    pub allocation_failed: bool,
    pub rand_without_srand: bool,
    pub rand_calls: u64,
    /// Its first process ended by its own choice, and not because `main` returned.
    pub called_exit: bool,
    /// Its first thread threw an exception, or panicked.
    pub unwound: bool,
    /// The first fault of a child, such as a bad access.
    pub child_signal: Option<i32>,
    /// What a sanitizer said in children.
    pub child_report: String,
    /// The last signal that it sent to its whole group, as `kill 0` does.
    pub group_signal: Option<i32>,
    pub unfreed: Vec<Unfreed>,
}

pub struct Seeding {
    page: Arc<File>,
    entropy: ChaCha8Rng,
    lines_typed: u64,
}

fn mapped_size() -> usize {
    SIZE.next_multiple_of(rustix::param::page_size())
}

impl Seeding {
    pub fn new(seed: u64, pinned: &[u32]) -> io::Result<Self> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let page = File::from(memfd_create("seed", flags)?);
        page.set_len(mapped_size() as u64)?;
        // The program must not grow it into free memory.
        fcntl_add_seals(&page, SealFlags::GROW | SealFlags::SHRINK).ok();
        (&page).seek(SeekFrom::Start(CHILD_REPORT as u64))?;
        Self::on_page(Arc::new(page), seed, pinned)
    }

    pub fn for_template() -> io::Result<Self> {
        let seeding = Self::new(0, &[])?;
        seeding.set(IS_TEMPLATE, 1).map(|()| seeding)
    }

    /// The seeding of a template's next fork, on the same page.
    pub fn reuse(&self, seed: u64, pinned: &[u32]) -> io::Result<Self> {
        Self::on_page(self.page.clone(), seed, pinned)
    }

    /// Writes over all that a mapping of the page can reach.
    fn on_page(page: Arc<File>, seed: u64, pinned: &[u32]) -> io::Result<Self> {
        let mut fields = [0; PINNED];
        fields[SEED] = seed;
        fields[PINNED_COUNT] = pinned.len() as u64;
        let mut bytes = fields.map(u64::to_ne_bytes).as_flattened().to_vec();
        bytes.extend(
            pinned
                .iter()
                .take(MAX_PINNED)
                .flat_map(|draw| draw.to_ne_bytes()),
        );
        let mut whole = vec![0; mapped_size()];
        whole[..bytes.len()].copy_from_slice(&bytes);
        page.write_all_at(&whole, 0)?;
        Ok(Self {
            page,
            entropy: ChaCha8Rng::seed_from_u64(seed),
            lines_typed: 0,
        })
    }

    pub fn set_heap_for(&self, program: &Program) -> io::Result<()> {
        self.page.write_all_at(&heap::settings(program), HEAP)
    }

    pub fn page(&self) -> BorrowedFd<'_> {
        self.page.as_fd()
    }

    /// Moves the program's clock on by the time that a person takes to type.
    pub fn count_typed_line(&mut self) -> io::Result<()> {
        self.lines_typed += 1;
        self.set(LINES_TYPED, self.lines_typed)
    }

    pub fn set_variant(&self, variant: Variant) -> io::Result<()> {
        self.page
            .write_all_at(&Vec::from_iter(variant.bytes()), 8 * VARIANT as u64)
    }

    pub fn set_paths(&self, paths: &[u8]) -> io::Result<()> {
        if paths.len() >= DATES - PATHS {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        self.page.write_all_at(paths, PATHS as u64)
    }

    /// Whether sleeps wait for the grader, as they must when other tasks or timers may come first.
    pub fn use_schedule(&self, is_in_use: bool) -> io::Result<()> {
        self.set((SCHEDULE + schedule::IS_IN_USE) / 8, is_in_use.into())
    }

    pub fn set_time(&self, now: i64) -> io::Result<()> {
        self.set((SCHEDULE + schedule::NOW) / 8, now as u64)
    }

    pub fn timers(&self) -> io::Result<Vec<Timer>> {
        let mut bytes = [0; schedule::SIZE];
        self.page.read_exact_at(&mut bytes, SCHEDULE as u64)?;
        Ok(schedule::timers(&bytes).collect())
    }

    pub fn free(&self, timer: &Timer) -> io::Result<()> {
        let at = SCHEDULE + timer.offset();
        self.page.write_all_at(&[0; 4], at as u64)
    }

    /// A call that the library saw the sandbox refuse, where the grader is not told.
    pub fn refused_call(&self) -> io::Result<Option<&'static str>> {
        Ok(call_name(self.word(REFUSED_CALL)?.wrapping_sub(1)))
    }

    /// On the program's clock, in nanoseconds.
    pub fn time_since_start(&self) -> io::Result<i64> {
        let parts = [
            8 * ELAPSED,
            SCHEDULE + schedule::NOW,
            SCHEDULE + schedule::DRIFT,
        ];
        let typing = self.lines_typed as i64 * TYPING;
        (parts.into_iter()).try_fold(typing, |sum, at| Ok(sum.saturating_add(self.word(at)?)))
    }

    pub fn date_word(&self, index: usize) -> io::Result<i64> {
        self.word(DATES + 8 * index)
    }

    pub fn set_date_words(&self, first: usize, words: &[i64]) -> io::Result<()> {
        let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_ne_bytes()));
        self.page.write_all_at(&bytes, (DATES + 8 * first) as u64)
    }

    /// `at` is in bytes.
    fn word(&self, at: usize) -> io::Result<i64> {
        let mut bytes = [0; 8];
        self.page.read_exact_at(&mut bytes, at as u64)?;
        Ok(i64::from_ne_bytes(bytes))
    }

    fn set(&self, field: usize, value: u64) -> io::Result<()> {
        self.page
            .write_all_at(&value.to_ne_bytes(), 8 * field as u64)
    }

    pub fn answer_getrandom(&mut self, process: &Process, notice: Notice) {
        let bytes = self.draw(notice.length().min(64 * 1024));
        process.supply(notice, &bytes);
    }

    pub fn draw(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.entropy.fill_bytes(&mut bytes);
        bytes
    }

    pub fn observed(&self) -> io::Result<Observed> {
        let mut fields = [[0; 8]; 4];
        self.page.read_exact_at(fields.as_flattened_mut(), 0)?;
        let [library_loaded, allocation_failed, rand, srand] = fields.map(|count| count != [0; 8]);
        let mut sites = [0; heap::SIZE];
        self.page.read_exact_at(&mut sites, HEAP)?;
        let signal = |at| io::Result::Ok(Some(self.word(at)? as i32).filter(|&signal| signal > 0));
        let written = (&*self.page).stream_position()? as usize;
        let mut report = vec![0; written.clamp(CHILD_REPORT, SIZE) - CHILD_REPORT];
        self.page.read_exact_at(&mut report, CHILD_REPORT as u64)?;
        Ok(Observed {
            child_signal: signal(CHILD_SIGNAL)?,
            child_report: String::from_utf8_lossy(&report).into_owned(),
            group_signal: signal(GROUP_SIGNAL)?,
            unfreed: heap::unfreed(&sites),
            library_loaded,
            allocation_failed,
            rand_without_srand: rand && !srand,
            called_exit: self.word(HAS_CALLED_EXIT)? != 0,
            unwound: self.word(HAS_UNWOUND)? != 0,
            rand_calls: u64::from_ne_bytes(fields[2]),
        })
    }
}
