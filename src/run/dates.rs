//! Keeps the dates of a run's files on the run's clock. The kernel stamps a file with the real time, so each
//! jump of the clock begins a period, and `run/preload/dates.c` shows a stamp as its period's date.

use std::fs::File;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};
use rustix::time::{ClockId, clock_gettime};

use super::Running;
use super::seed::Seeding;

// As `struct dates` in `run/preload/page.h`, in words.
const COUNT: usize = 0;
const IS_WATCHED: usize = 1;
const PERIODS: usize = 3;
const MAX_PERIODS: usize = 250;
/// After this many, a jump begins a period only if a file was opened or changed since the last.
const FREE_PERIODS: usize = 100;

const SECOND: i64 = 1_000_000_000;
// As in `run/preload/dates.c`.
const WINDOW: i64 = SECOND / 1000;
const GIVEN_AGE: i64 = SECOND + 1;

/// The real time at which a run's folders begin to be filled, in nanoseconds.
pub fn origin() -> i64 {
    let now = clock_gettime(ClockId::RealtimeCoarse);
    now.tv_sec * SECOND + now.tv_nsec
}

/// Gives one date to all that a run is given, and begins the first period.
pub fn begin(seeding: &Seeding, folder: &Path, origin: i64) -> io::Result<()> {
    let before = Timespec {
        tv_sec: (origin - GIVEN_AGE) / SECOND,
        tv_nsec: (origin - GIVEN_AGE) % SECOND,
    };
    let times = Timestamps {
        last_access: before,
        last_modification: before,
    };
    for entry in walkdir::WalkDir::new(folder) {
        rustix::fs::utimensat(CWD, entry?.path(), &times, AtFlags::SYMLINK_NOFOLLOW)?;
    }
    seeding.set_date_words(COUNT, &[1])?;
    seeding.set_date_words(PERIODS, &[origin, 0])
}

/// A stamp above those of all files so far, and not above any to come. Older kernels change it only every few milliseconds.
fn next_stamp(probe: &File) -> io::Result<i64> {
    let stamp = || {
        probe.write_all_at(&[0], 0)?;
        let file = probe.metadata()?;
        io::Result::Ok(file.mtime() * SECOND + file.mtime_nsec())
    };
    let first = stamp()?;
    for _ in 0..60 {
        match stamp()? {
            next if next > first => return Ok(next),
            _ => std::thread::sleep(Duration::from_micros(250)),
        }
    }
    Ok(first)
}

impl Running {
    /// For when the clock has jumped, and before the program goes on.
    pub(super) fn begin_period(&self) -> io::Result<()> {
        let seeding = &self.seeding;
        if seeding.date_word(IS_WATCHED)? == 0 {
            return Ok(());
        }
        // The program can write the page, so the count is checked.
        let count @ 1..MAX_PERIODS = seeding.date_word(COUNT)? as usize else {
            return seeding.set_date_words(IS_WATCHED, &[0]);
        };
        let (next, now) = (PERIODS + 2 * count, seeding.time_since_start()?);
        if now.saturating_sub(seeding.date_word(next - 1)?) < WINDOW {
            return Ok(());
        }
        let stamp = next_stamp(&self.sandbox.nameless_file()?)?;
        seeding.set_date_words(next, &[stamp, now])?;
        seeding.set_date_words(COUNT, &[count as i64 + 1, (count < FREE_PERIODS).into()])
    }
}
