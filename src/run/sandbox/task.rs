//! One thread of a run: what it is doing, and its memory.

use std::fs;
use std::os::unix::fs::{FileExt, MetadataExt};

use super::syscalls::{EPOLLS, POLLS, READS, SELECTS};
use super::user::{User, as_user};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pid: i32,
    tid: i32,
    user: Option<User>,
}

/// A task's state, and how often it has left the processor. Unchanged between two looks, it has not run.
#[derive(PartialEq)]
pub struct Activity(String);

impl Activity {
    fn state(&self) -> Option<char> {
        self.0.strip_prefix("State:")?.trim_start().chars().next()
    }

    /// Whether it is running, ready to run, or in a wait that ends by itself.
    pub fn is_active(&self) -> bool {
        !matches!(self.state(), Some('S' | 'T' | 'Z'))
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state(), Some('Z' | 'X') | None)
    }
}

impl Task {
    pub(super) fn new(pid: i32, tid: i32, user: Option<User>) -> Self {
        Self { pid, tid, user }
    }

    pub fn id(&self) -> i32 {
        self.tid
    }

    pub fn process_id(&self) -> i32 {
        self.pid
    }

    pub(super) fn path(&self, entry: &str) -> String {
        format!("/proc/{}/task/{}/{entry}", self.pid, self.tid)
    }

    fn text_of(&self, entry: &str) -> String {
        let bytes = as_user(self.user, || fs::read(self.path(entry)));
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    pub(super) fn activity(&self) -> Activity {
        let status = self.text_of("status");
        let tells = |line: &&str| {
            let names = ["State:", "voluntary_ctxt", "nonvoluntary_ctxt"];
            names.iter().any(|name| line.starts_with(name))
        };
        Activity(status.lines().filter(tells).collect())
    }

    /// A task shows as asleep a little before it is, and a busy machine can leave it there for long.
    /// The kernel gives its call only once it has really left the processor.
    pub(super) fn is_about_to_run(&self) -> bool {
        self.text_of("syscall").starts_with("running")
    }

    pub fn catches(&self, signal: i32) -> bool {
        let status = self.text_of("status");
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:"));
        let caught = caught.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
        caught.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: the call takes only numbers.
        unsafe { libc::syscall(libc::SYS_tgkill, self.pid, self.tid, signal) };
    }

    pub fn signal_process(&self, signal: i32) {
        // SAFETY: the call takes only numbers, and this id is a positive one, from `/proc`.
        unsafe { libc::kill(self.pid, signal) };
    }

    /// The calls that copy memory ask more of the grader, when the task is another user's.
    fn memory_file(&self) -> Option<std::io::Result<fs::File>> {
        let open = || {
            fs::File::options()
                .read(true)
                .write(true)
                .open(self.path("mem"))
        };
        self.user.map(|user| as_user(Some(user), open))
    }

    pub(super) fn read(&self, address: u64, bytes: &mut [u8]) -> bool {
        if let Some(memory) = self.memory_file() {
            return memory.is_ok_and(|memory| memory.read_exact_at(bytes, address).is_ok());
        }
        let [ours, theirs] = vectors(bytes.as_mut_ptr(), address, bytes.len());
        // SAFETY: our side is a live slice of this length. The other is in the task, where the kernel checks it.
        unsafe { libc::process_vm_readv(self.tid, &ours, 1, &theirs, 1, 0) == bytes.len() as isize }
    }

    pub(super) fn write(&self, address: u64, bytes: &[u8]) -> bool {
        if let Some(memory) = self.memory_file() {
            return memory.is_ok_and(|memory| memory.write_all_at(bytes, address).is_ok());
        }
        let [ours, theirs] = vectors(bytes.as_ptr().cast_mut(), address, bytes.len());
        // SAFETY: as above, and our side is only read.
        unsafe {
            libc::process_vm_writev(self.tid, &ours, 1, &theirs, 1, 0) == bytes.len() as isize
        }
    }

    /// A path that it passed to a call.
    pub(super) fn string_at(&self, address: u64) -> Option<Vec<u8>> {
        const STEP: u64 = 256;
        let mut bytes = Vec::new();
        while bytes.len() < libc::PATH_MAX as usize {
            // No step crosses into a page that may not be there.
            let at = address.checked_add(bytes.len() as u64)?;
            let mut step = vec![0; (STEP - at % STEP) as usize];
            self.read(at, &mut step).then_some(())?;
            bytes.extend(step.iter().take_while(|&&byte| byte != 0));
            if step.contains(&0) {
                return Some(bytes);
            }
        }
        None
    }

    /// Whether a descriptor is the given terminal, under its own name or as `/dev/tty`.
    pub fn has_terminal_at(&self, descriptor: u64, terminal: u64) -> bool {
        let controlling_terminal = rustix::fs::makedev(5, 0);
        let path = self.path(&format!("fd/{descriptor}"));
        let file = as_user(self.user, || fs::metadata(path));
        file.is_ok_and(|file| [terminal, controlling_terminal].contains(&file.rdev()))
    }

    /// An event loop also waits for its timers, and each idle thread of Node in a loop of its own.
    fn has_terminal_in(&self, epoll_set: u64, terminal: u64) -> bool {
        self.text_of(&format!("fdinfo/{epoll_set}"))
            .lines()
            .filter_map(|line| line.strip_prefix("tfd:")?.split_whitespace().next())
            .filter_map(|descriptor| descriptor.parse().ok())
            .any(|descriptor| self.has_terminal_at(descriptor, terminal))
    }

    /// Whether it is blocked in a call that typing would end.
    pub fn awaits(&self, terminal: u64) -> bool {
        let line = self.text_of("syscall");
        let mut fields = line.split_whitespace();
        let Some(Ok(call)) = fields.next().map(str::parse) else {
            return false;
        };
        let hexadecimal =
            |field: &str| u64::from_str_radix(field.trim_start_matches("0x"), 16).ok();
        let arguments: Vec<u64> = fields.filter_map(hexadecimal).collect();
        let [first, second, ..] = arguments[..] else {
            return false;
        };
        let is_terminal = |descriptor| self.has_terminal_at(descriptor, terminal);
        // A set that cannot be read is taken to hold the terminal.
        if POLLS.contains(&call) {
            let mut set = vec![[0; 8]; second.min(MAX_WATCHED) as usize];
            let is_watched = |&[a, b, c, d, events, ..]: &[u8; 8]| {
                events & libc::POLLIN as u8 != 0
                    && is_terminal(u32::from_ne_bytes([a, b, c, d]).into())
            };
            !self.read(first, set.as_flattened_mut()) || set.iter().any(is_watched)
        } else if SELECTS.contains(&call) && second != 0 {
            let count = first.min(MAX_WATCHED);
            let mut set = vec![0; count.div_ceil(8) as usize];
            !self.read(second, &mut set)
                || (0..count).any(|at| set[at as usize / 8] >> (at % 8) & 1 == 1 && is_terminal(at))
        } else if EPOLLS.contains(&call) {
            self.has_terminal_in(first, terminal)
        } else {
            READS.contains(&call) && is_terminal(first)
        }
    }
}

/// More descriptors than a run may have.
const MAX_WATCHED: u64 = 1024;

fn vectors(ours: *mut u8, theirs: u64, length: usize) -> [libc::iovec; 2] {
    [ours.cast(), theirs as *mut _].map(|iov_base| libc::iovec {
        iov_base,
        iov_len: length,
    })
}
