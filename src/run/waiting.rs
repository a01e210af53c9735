//! Tells from `/proc` whether a program waits for input. This serves where the kernel gives no
//! notice of a read, and for the reads that raise none: `poll`, `/dev/tty`, one thread among several.
//!
//! It decides on the state of the program, never on how long it has been quiet.

use std::io;
use std::time::Duration;

use super::terminal::Terminal;
use crate::run::sandbox::{Kernel, Process, Task};

const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(4);
/// Processor time after which a busy task no longer holds back the input that another waits for.
const BACKGROUND_WORK: Duration = Duration::from_millis(50);

pub struct Watcher {
    knows_calls: bool,
    /// Notices have been enough so far, so looking is only a precaution.
    relaxed: bool,
    pause: Duration,
    cpu_when_first_seen: Option<Duration>,
}

impl Watcher {
    pub fn new(kernel: &Kernel) -> Self {
        let mut watcher = Self {
            knows_calls: kernel.proc_syscall,
            relaxed: kernel.notify,
            pause: LONGEST_PAUSE,
            cpu_when_first_seen: None,
        };
        watcher.begin_turn();
        watcher
    }

    pub fn begin_turn(&mut self) {
        self.pause = if self.relaxed {
            LONGEST_PAUSE
        } else {
            SHORTEST_PAUSE
        };
        self.cpu_when_first_seen = None;
    }

    /// A read was noticed that cannot be answered on the spot.
    pub fn look_soon(&mut self) {
        self.relaxed = false;
        self.pause = SHORTEST_PAUSE;
    }

    /// How long to leave the program alone before the next look.
    pub fn pause(&self) -> Duration {
        self.pause
    }

    pub fn is_waiting(&mut self, process: &mut Process, terminal: &Terminal) -> io::Result<bool> {
        self.pause = (self.pause * 3 / 2).min(LONGEST_PAUSE);
        // Asked first: once the input is gone, whoever read it has been woken.
        if terminal.has_unread_input()? {
            return Ok(false);
        }
        let has_reader = |tasks: &[Task]| {
            let is_reading = |task: &Task| !self.knows_calls || task.awaits(terminal.device);
            tasks.iter().any(is_reading)
        };
        if !has_reader(&process.tasks()) {
            return Ok(false);
        }
        let still = process.tasks_if_still();
        let still = still.is_some_and(|tasks| has_reader(&tasks));
        let busy_for = process
            .cpu()
            .saturating_sub(*self.cpu_when_first_seen.get_or_insert(process.cpu()));
        let waiting = still || (self.knows_calls && busy_for > BACKGROUND_WORK);
        self.relaxed &= !waiting;
        Ok(waiting)
    }
}
