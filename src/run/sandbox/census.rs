//! What `/proc` says of the processes of one run.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use super::Task;
use super::user::User;

pub fn tasks(processes: &[i32], user: Option<User>) -> Vec<Task> {
    let of_process = |&pid: &i32| {
        numbered_entries(&format!("/proc/{pid}/task")).map(move |tid| Task::new(pid, tid, user))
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
pub struct ResourceUsage {
    pub cpu: Duration,
    pub memory: u64,
    /// Files that are open but have no name, which a walk of the folder misses.
    pub nameless_files: u64,
}

/// Finer than [`usage`] gives it, but without that of children which have ended.
pub fn exact_cpu(pid: i32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: each call writes only the variable that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Of those that it has reaped.
pub fn cpu_of_children(pid: i32) -> Duration {
    let fields = stat_fields(&format!("/proc/{pid}/stat"));
    let ticks = fields
        .iter()
        .skip(13)
        .take(2)
        .flat_map(|field| field.parse::<u64>());
    of_ticks(ticks.sum())
}

fn of_ticks(ticks: u64) -> Duration {
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

pub fn usage(processes: &[i32]) -> ResourceUsage {
    let mut usage = ResourceUsage::default();
    for pid in processes {
        let fields = stat_fields(&format!("/proc/{pid}/stat"));
        let number = |at: usize| {
            fields
                .get(at)
                .and_then(|field| field.parse::<u64>().ok())
                .unwrap_or(0)
        };
        usage.cpu += of_ticks((11..=14).map(number).sum());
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
