//! Whole-process timing.

use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};

const REPEATS: usize = 7;

pub struct Timed {
    pub seconds: f64,
    /// Of the process itself, without its children, sampled ten times a second.
    pub peak_kib: u64,
}

/// The command must succeed: a quick failure is no result.
pub fn time(command: &mut Command) -> Timed {
    let start = Instant::now();
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("cannot start");
    let status_file = format!("/proc/{}/status", child.id());
    let (done, is_done) = channel::<()>();
    let sampler = std::thread::spawn(move || {
        let mut peak = 0;
        while is_done.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            let status = std::fs::read_to_string(&status_file).unwrap_or_default();
            let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak = line
                .and_then(|line| line.trim_end_matches("kB").trim().parse().ok())
                .unwrap_or(peak);
        }
        peak
    });
    assert!(
        child.wait().expect("cannot wait").success(),
        "{command:?} failed"
    );
    let seconds = start.elapsed().as_secs_f64();
    drop(done);
    Timed {
        seconds,
        peak_kib: sampler.join().expect("the sampler died"),
    }
}

/// What some work took, in seconds.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    /// User and system time of every process that it started.
    pub processor: f64,
}

impl Cost {
    pub fn of(work: impl FnOnce()) -> Self {
        // A process that its parent never waits for is then ours to count.
        set_child_subreaper(Some(getpid())).expect("cannot adopt orphans");
        let so_far = || {
            while wait(WaitOptions::empty()).is_ok() {}
            processor_time_of_children()
        };
        let (before, start) = (so_far(), Instant::now());
        work();
        Self {
            wall: start.elapsed().as_secs_f64(),
            processor: so_far() - before,
        }
    }

    pub fn median(all: &[Self]) -> Self {
        Self {
            wall: median(all.iter().map(|cost| cost.wall)),
            processor: median(all.iter().map(|cost| cost.processor)),
        }
    }
}

fn processor_time_of_children() -> f64 {
    let status = std::fs::read_to_string("/proc/self/stat").expect("no /proc");
    let fields = status.rsplit(')').next().unwrap_or_default();
    let ticks = fields.split_whitespace().skip(13).take(2);
    let ticks: u64 = ticks.flat_map(str::parse::<u64>).sum();
    ticks as f64 / rustix::param::clock_ticks_per_second() as f64
}

pub fn median_of(mut measure: impl FnMut() -> Timed) -> f64 {
    median((0..REPEATS).map(|_| measure().seconds))
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// As `xargs -P`. The commands of one job run in turn.
pub fn in_parallel(at_once: usize, jobs: Vec<Vec<Command>>) {
    let queue = Mutex::new(jobs);
    let next = || queue.lock().expect("a job died").pop();
    let work = || {
        for mut command in std::iter::from_fn(next).flatten() {
            time(&mut command);
        }
    };
    std::thread::scope(|scope| (0..at_once).for_each(|_| _ = scope.spawn(work)));
}
