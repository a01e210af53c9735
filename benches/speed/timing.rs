//! Whole-process timing.

use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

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

pub fn median_of(mut measure: impl FnMut() -> Timed) -> f64 {
    median((0..REPEATS).map(|_| measure().seconds))
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// As `xargs -P`. Returns the seconds that all the commands took.
pub fn in_parallel(jobs: usize, commands: Vec<Command>) -> f64 {
    let (start, queue) = (Instant::now(), Mutex::new(commands));
    let next = || queue.lock().expect("a job died").pop();
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| std::iter::from_fn(next).for_each(|mut command| _ = time(&mut command)));
        }
    });
    start.elapsed().as_secs_f64()
}
