//! What `/proc` says of the processes of one run.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::process::Pid;

use super::syscalls::{EPOLLS, POLLS, READS};

/// The processes of a group. It looks at every process of the machine, so callers ask sparingly.
pub fn members(group: Pid) -> Vec<i32> {
    // SAFETY: the call takes only a number. It is not rustix's, which rejects the group 0 of kernel threads.
    let in_group = |&pid: &i32| unsafe { libc::getpgid(pid) } == group.as_raw_nonzero().get();
    numbered_entries("/proc").filter(in_group).collect()
}

pub fn tasks(processes: &[i32]) -> Vec<Task> {
    let of_process = |&pid: &i32| {
        numbered_entries(&format!("/proc/{pid}/task")).map(move |tid| Task { pid, tid })
    };
    processes.iter().flat_map(of_process).collect()
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    /// Files that are open but have no name, which a walk of the folder misses.
    pub nameless_files: u64,
}

pub fn usage(processes: &[i32]) -> Usage {
    let mut usage = Usage::default();
    for pid in processes {
        let fields = stat_fields(&format!("/proc/{pid}/stat"));
        let number = |at: usize| {
            fields
                .get(at)
                .and_then(|field| field.parse::<u64>().ok())
                .unwrap_or(0)
        };
        let ticks: u64 = (11..=14).map(number).sum();
        usage.cpu += Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        usage.memory += number(21) * rustix::param::page_size() as u64;
        let descriptors = fs::read_dir(format!("/proc/{pid}/fd"))
            .into_iter()
            .flatten()
            .flatten();
        let files = descriptors.filter_map(|entry| fs::metadata(entry.path()).ok());
        usage.nameless_files += files
            .filter(|file| file.nlink() == 0)
            .map(|file| file.len())
            .sum::<u64>();
    }
    usage
}

/// The fields that follow the command's name, which may itself hold spaces and brackets.
fn stat_fields(path: &str) -> Vec<String> {
    let bytes = fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.rsplit(')')
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

/// One thread of one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pid: i32,
    tid: i32,
}

impl Task {
    pub(super) fn new(tid: i32) -> Self {
        Self { pid: tid, tid }
    }

    fn path(&self, entry: &str) -> String {
        format!("/proc/{}/task/{}/{entry}", self.pid, self.tid)
    }

    /// Whether it is running, ready to run, or in a wait that ends by itself.
    pub fn is_active(&self) -> bool {
        !matches!(
            stat_fields(&self.path("stat")).first().map(String::as_str),
            Some("S" | "T" | "Z")
        )
    }

    /// How often it has left the processor. Unchanged between two looks, it has not run.
    pub fn switches(&self) -> String {
        let status = fs::read(self.path("status")).unwrap_or_default();
        String::from_utf8_lossy(&status)
            .lines()
            .filter(|line| line.contains("ctxt_switches"))
            .collect()
    }

    /// Whether a descriptor is the given terminal, under its own name or as `/dev/tty`.
    pub fn has_terminal_at(&self, descriptor: u64, terminal: u64) -> bool {
        let controlling_terminal = rustix::fs::makedev(5, 0);
        let file = fs::metadata(self.path(&format!("fd/{descriptor}")));
        file.is_ok_and(|file| [terminal, controlling_terminal].contains(&file.rdev()))
    }

    /// An event loop also waits for its timers, and each idle thread of Node in a loop of its own.
    fn has_terminal_in(&self, epoll_set: u64, terminal: u64) -> bool {
        let listing = fs::read_to_string(self.path(&format!("fdinfo/{epoll_set}")));
        listing
            .unwrap_or_default()
            .lines()
            .filter_map(|line| line.strip_prefix("tfd:")?.split_whitespace().next())
            .filter_map(|descriptor| descriptor.parse().ok())
            .any(|descriptor| self.has_terminal_at(descriptor, terminal))
    }

    /// Whether it is blocked in a call that typing would end.
    pub fn awaits(&self, terminal: u64) -> bool {
        let line = fs::read_to_string(self.path("syscall")).unwrap_or_default();
        let mut fields = line.split_whitespace();
        let Some(Ok(call)) = fields.next().map(str::parse) else {
            return false;
        };
        let hexadecimal =
            |field: &str| u64::from_str_radix(field.trim_start_matches("0x"), 16).ok();
        let arguments: Vec<u64> = fields.filter_map(hexadecimal).collect();
        if READS.contains(&call) {
            return arguments
                .first()
                .is_some_and(|&descriptor| self.has_terminal_at(descriptor, terminal));
        }
        if EPOLLS.contains(&call) {
            return arguments
                .first()
                .is_some_and(|&set| self.has_terminal_in(set, terminal));
        }
        POLLS
            .iter()
            .any(|&(poll, size)| poll == call && arguments.get(size).is_some_and(|&size| size > 0))
    }
}
