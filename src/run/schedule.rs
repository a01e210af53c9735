//! The timers that a program's tasks have set, as `struct schedule` in `run/preload/page.h` holds them.
//! The program writes them, so nothing here is trusted.

use std::collections::HashMap;

const HEADER: usize = 32;
const TIMER: usize = 40;
const MAX_TIMERS: usize = 600;
pub const SIZE: usize = HEADER + MAX_TIMERS * TIMER;
/// Where its fields are, in bytes.
pub const NOW: usize = 0;
pub const IS_IN_USE: usize = 8;
pub const DRIFT: usize = 24;
pub const NEVER: i64 = i64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerKind {
    Sleep,
    /// The limit of a wait for something else.
    Timeout,
    Alarm,
}

/// Its times are in nanoseconds, on the program's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timer {
    pub slot: usize,
    /// The thread that waits, or the process of an alarm.
    pub task: i32,
    pub kind: TimerKind,
    start: i64,
    pub deadline: i64,
    interval: i64,
    serial: i64,
}

impl Timer {
    pub fn repeats(&self) -> bool {
        self.interval > 0
    }

    /// Where its `task` is, in bytes.
    pub fn offset(&self) -> usize {
        HEADER + self.slot * TIMER
    }
}

pub fn timers(bytes: &[u8; SIZE]) -> impl Iterator<Item = Timer> {
    let slots = bytes[HEADER..].as_chunks::<TIMER>().0.iter().enumerate();
    let timers = slots.map(|(slot, bytes)| {
        let half = |at: usize| i32::from_ne_bytes(bytes.as_chunks().0[at]);
        let word = |at: usize| i64::from_ne_bytes(bytes.as_chunks().0[at]);
        Timer {
            slot,
            task: half(0),
            kind: match half(1) {
                0 => TimerKind::Sleep,
                1 => TimerKind::Timeout,
                _ => TimerKind::Alarm,
            },
            start: word(1),
            deadline: word(2),
            interval: word(3),
            serial: word(4),
        }
    });
    // Slots are taken from the first on.
    let used = timers.take_while(|timer| timer.task != 0 || timer.serial != 0);
    used.filter(|timer| timer.task > 0)
}

/// The timer that last rang in each slot. Only its task rewrites a slot, so the grader keeps this itself.
#[derive(Default)]
pub struct Rung(HashMap<usize, Timer>);

impl Rung {
    pub fn insert(&mut self, timer: Timer) {
        self.0.insert(timer.slot, timer);
    }

    /// It never rings again, since its task has ended.
    pub fn forget(&mut self, timer: Timer) {
        let deadline = NEVER;
        self.insert(Timer { deadline, ..timer });
    }

    /// Those that have yet to ring, in the order in which they will. Of two that are due together, the one
    /// that was set first, and then the older task's, would be first on a real clock too.
    pub fn pending(&self, timers: impl Iterator<Item = Timer>) -> Vec<Timer> {
        let next = |timer: Timer| match self.0.get(&timer.slot) {
            Some(last) if last.serial == timer.serial => timer.repeats().then(|| Timer {
                deadline: last.deadline.saturating_add(timer.interval),
                ..timer
            }),
            _ => Some(timer),
        };
        let mut pending: Vec<_> = timers.filter_map(next).collect();
        pending.sort_by_key(|timer| (timer.deadline, timer.start, timer.task, timer.serial));
        pending
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timer(task: i32, start: i64, deadline: i64, interval: i64) -> Timer {
        Timer {
            slot: task as usize,
            task,
            kind: TimerKind::Alarm,
            start,
            deadline,
            interval,
            serial: 100 - i64::from(task),
        }
    }

    #[test]
    fn a_tie_goes_to_the_longer_wait_and_then_to_the_older_task() {
        let set = [(3, 0, 5), (1, 4, 5), (2, 0, 5), (4, 1, 2)];
        let timers = set.map(|(task, start, deadline)| timer(task, start, deadline, 0));
        let pending = Rung::default().pending(timers.into_iter());
        let tasks: Vec<_> = pending.iter().map(|timer| timer.task).collect();
        assert_eq!(tasks, [4, 2, 3, 1]);
    }

    #[test]
    fn a_timer_rings_once_unless_it_has_an_interval() {
        let (timers, mut rung) = ([timer(1, 0, 4, 0), timer(2, 0, 1, 2)], Rung::default());
        let rings = (0..5).map(|_| {
            let next = rung.pending(timers.into_iter())[0];
            rung.insert(next);
            (next.task, next.deadline)
        });
        let rings: Vec<_> = rings.collect();
        assert_eq!(rings, [(2, 1), (2, 3), (1, 4), (2, 5), (2, 7)]);
    }
}
