//! Moves the clock that all of a program's threads and processes share. When none of them can go on, it is
//! set to the first deadline and that one timer rings. Its other half is `run/preload/waits.c`.

use std::io;
use std::ops::Range;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use super::Running;
use super::sandbox::{Limit, Task};
use super::schedule::{NEVER, Rung, Timer, TimerKind};
use super::terminal::Terminal;
use crate::model::launch::Setup;

/// Interrupts a wait, as in `run/preload/waits.c`.
const WAKE_SIGNAL: i32 = 61;
const SHORTEST_PAUSE: Duration = Duration::from_micros(40);
const LONGEST_PAUSE: Duration = Duration::from_millis(4);

// On the program's clock, in nanoseconds.
const SECOND: i64 = 1_000_000_000;
/// How long a person takes to react to a program that waits.
const REACTION: i64 = SECOND / 2;
/// How long children may go on after the first process has ended, and sleepers where input is not seen.
const PATIENCE: i64 = 60 * SECOND;

/// A program is stuck once a turn has had this many rings; fewer if they are all timeouts, or took an hour.
const MAX_RINGS: u32 = 100_000;
const MAX_TIMEOUTS_IN_A_ROW: u32 = 10_000;
const MAX_RINGS_IN_AN_HOUR: u32 = 4_000;

pub struct Clock {
    now: i64,
    rung: Rung,
    pause: Duration,
    last_look: Instant,
    /// The next timer, and the processor time used when it was first seen beside a busy task.
    busy_since: Option<(Timer, Duration)>,
    outlived_at: Option<i64>,
    turn: TimeSlice,
}

#[derive(Default)]
struct TimeSlice {
    start: i64,
    cpu_at_start: Duration,
    /// It ends with Ctrl-C, which a person presses whatever the program is waiting for.
    is_interrupted: bool,
    /// Nobody is going to type.
    is_last: bool,
    /// When the program was first found waiting for the person.
    waiting_since: Option<i64>,
    rings: u32,
    timeouts_in_a_row: u32,
}

impl Clock {
    pub fn new() -> Self {
        Self {
            now: 0,
            rung: Rung::default(),
            pause: LONGEST_PAUSE,
            last_look: Instant::now(),
            busy_since: None,
            outlived_at: None,
            turn: TimeSlice::default(),
        }
    }

    pub fn begin_turn(&mut self, setup: &Setup, turn: usize, cpu: Duration) {
        self.turn = TimeSlice {
            start: self.now,
            cpu_at_start: cpu,
            is_interrupted: setup.interrupts.contains(&turn),
            is_last: setup.last_turn == Some(turn),
            ..TimeSlice::default()
        };
    }

    pub fn turn_so_far(&self) -> Range<Duration> {
        let since_start = |nanos: i64| Duration::from_nanos(nanos.unsigned_abs());
        since_start(self.turn.start)..since_start(self.now)
    }

    /// How long to leave the program alone before the next look.
    pub fn pause(&self) -> Duration {
        self.pause
    }

    pub fn look_soon(&mut self) {
        self.pause = SHORTEST_PAUSE;
    }

    fn is_time_to_look(&mut self) -> bool {
        let is_time = self.last_look.elapsed() >= self.pause;
        if is_time {
            self.pause = (self.pause * 3 / 2).min(LONGEST_PAUSE);
            self.last_look = Instant::now();
        }
        is_time
    }

    /// The date by which a person has reacted.
    fn reaction(&mut self, delay: i64) -> i64 {
        let since = self.turn.waiting_since.get_or_insert(self.now);
        since.saturating_add(delay)
    }

    fn is_stuck(&self) -> bool {
        let is_long = self.now - self.turn.start > 3600 * SECOND;
        self.turn.rings
            > if is_long {
                MAX_RINGS_IN_AN_HOUR
            } else {
                MAX_RINGS
            }
            || self.turn.timeouts_in_a_row > MAX_TIMEOUTS_IN_A_ROW
    }
}

impl Running {
    /// Rings the next timer if nothing else can happen. `owed` are the grader's ends of the program's
    /// streams: a task that waits for them is not blocked. True if the time has come to press Ctrl-C.
    pub(super) fn pass_time(
        &mut self,
        owed: &[(BorrowedFd, PollFlags)],
        terminal: Option<&Terminal>,
    ) -> io::Result<bool> {
        if !self.clock.is_time_to_look() {
            return Ok(false);
        }
        let is_outlived = self.process.is_outlived();
        let is_interrupted = self.clock.turn.is_interrupted && !is_outlived;
        if !is_outlived && !is_interrupted && self.next_timer()?.is_none() {
            return Ok(false);
        }
        // Asked first: once the input is gone, whoever read it has been woken.
        let keyboard = match terminal {
            Some(terminal) if !is_outlived && !terminal.has_unread_input()? => Some(terminal),
            _ => None,
        };
        let Some(tasks) = self.process.tasks_if_still() else {
            return self.pass_time_while_busy(is_interrupted);
        };
        let sees_calls = self.sandbox.kernel().proc_syscall;
        let may_be_reading = keyboard.is_some_and(|terminal| {
            !sees_calls || tasks.iter().any(|task| task.awaits(terminal.device))
        });
        if may_be_reading || self.process.has_event(owed)? {
            return Ok(false);
        }
        let latest = if is_outlived {
            let since = self.clock.outlived_at.get_or_insert(self.clock.now);
            since.saturating_add(PATIENCE)
        } else if is_interrupted {
            self.clock.reaction(REACTION)
        } else {
            NEVER - 1
        };
        let pending = self.pending_timers(&tasks)?;
        match pending.first() {
            Some(&timer) if timer.deadline <= latest => {
                let is_alone =
                    pending.len() == 1 && timer.kind != TimerKind::Alarm && tasks.len() == 1;
                if is_alone && self.setup.interrupts.is_empty() {
                    self.seeding.use_schedule(false)?;
                }
                self.ring(timer, &tasks)?;
            }
            _ if is_outlived => self.process.stop(),
            _ => return Ok(is_interrupted),
        }
        Ok(false)
    }

    /// For a program that waits for input: wakes a sleeper that is due before a person would type, if there
    /// is one. No alarm or timeout rings meanwhile, so a person always types in time. Where nobody is going to
    /// type, an alarm that the program catches does ring.
    pub(super) fn wake_before_input(&mut self) -> io::Result<bool> {
        if self.next_timer()?.is_none() {
            return Ok(false);
        }
        let Some(tasks) = self.process.tasks_if_still() else {
            return Ok(false);
        };
        let pending = self.pending_timers(&tasks)?;
        let is_sleep = |timer: &Timer| timer.kind == TimerKind::Sleep;
        let is_caught = |timer: &&Timer| {
            timer.kind == TimerKind::Alarm
                && !timer.repeats()
                && owner(timer, &tasks).is_some_and(|task| task.catches(libc::SIGALRM))
        };
        let latest_alarm = self.clock.reaction(PATIENCE);
        let alarm = pending.iter().find(is_caught);
        let due = if self.clock.turn.is_last && alarm.is_some_and(|it| it.deadline <= latest_alarm)
        {
            pending.first()
        } else if self.sandbox.kernel().proc_syscall || self.clock.turn.is_interrupted {
            let latest = self.clock.reaction(REACTION);
            let next = pending.first();
            next.filter(|timer| is_sleep(timer) && timer.deadline <= latest)
        } else {
            // The program may not be reading at all. It surely is not if each task has a wait of its own.
            let waits = pending.iter().filter(|timer| is_sleep(timer)).count();
            let latest = match waits {
                0 => i64::MIN,
                _ if waits >= tasks.len() => NEVER - 1,
                _ => self.clock.reaction(PATIENCE),
            };
            pending.first().filter(|timer| timer.deadline <= latest)
        };
        match due {
            Some(&timer) => self.ring(timer, &tasks).map(|()| true),
            None => Ok(false),
        }
    }

    /// A task may spin until a timer rings. The timer then waits for as much processor time as it would
    /// have on a real clock, so that it never cuts short a computation that would have been in time.
    fn pass_time_while_busy(&mut self, is_interrupted: bool) -> io::Result<bool> {
        let (cpu, limit) = (self.process.exact_cpu(), self.process.cpu_limit());
        let at_start = self.clock.turn.cpu_at_start;
        if is_interrupted && cpu > (at_start + limit) / 2 {
            return Ok(true);
        }
        let Some(timer) = self.next_timer()? else {
            return Ok(false);
        };
        let since = match self.clock.busy_since {
            Some((known, since)) if known == timer => since.min(cpu),
            _ => cpu,
        };
        self.clock.busy_since = Some((timer, since));
        let left = timer.deadline.saturating_sub(self.clock.now).max(0) as u64;
        let needed = match timer.kind {
            // Close to its limit, a program is better served by the timer than by being stopped.
            _ if cpu > limit * 3 / 4 => Duration::from_millis(1),
            TimerKind::Timeout => Duration::from_nanos(left).max(Duration::from_millis(10)),
            _ => Duration::from_nanos(left).max(Duration::from_millis(50)),
        };
        if cpu - since >= needed {
            let tasks = self.process.tasks();
            self.ring(timer, &tasks)?;
        }
        Ok(false)
    }

    /// Whether a wait for input may end by itself.
    pub(super) fn may_give_up_reading(&self) -> io::Result<bool> {
        Ok(self.clock.turn.is_last && self.next_timer()?.is_some())
    }

    fn next_timer(&self) -> io::Result<Option<Timer>> {
        let pending = self.clock.rung.pending(self.seeding.timers()?.into_iter());
        Ok(pending.into_iter().find(|timer| timer.deadline != NEVER))
    }

    /// Frees the timers of tasks that have ended, which is safe only while the program is still.
    fn pending_timers(&self, tasks: &[Task]) -> io::Result<Vec<Timer>> {
        let mut timers = self.seeding.timers()?;
        for timer in timers.extract_if(.., |timer| owner(timer, tasks).is_none()) {
            self.seeding.free(&timer)?;
        }
        Ok(self.clock.rung.pending(timers.into_iter()))
    }

    fn ring(&mut self, timer: Timer, tasks: &[Task]) -> io::Result<()> {
        let clock = &mut self.clock;
        let Some(task) = owner(&timer, tasks) else {
            clock.rung.forget(timer);
            return Ok(());
        };
        clock.rung.insert(timer);
        clock.now = clock.now.max(timer.deadline);
        clock.turn.rings += 1;
        clock.turn.timeouts_in_a_row = match timer.kind {
            TimerKind::Timeout => clock.turn.timeouts_in_a_row + 1,
            _ => 0,
        };
        clock.look_soon();
        if clock.is_stuck() {
            self.process.stop_at(Limit::Idle);
            return Ok(());
        }
        // What a program holds as it sleeps counts, though the sleep takes no time.
        if self.process.is_stopped_by_census(tasks.len()) {
            return Ok(());
        }
        self.process.forgive_idleness();
        self.seeding.set_time(self.clock.now)?;
        self.begin_period()?;
        match timer.kind {
            TimerKind::Alarm => task.signal_process(libc::SIGALRM),
            _ => task.signal(WAKE_SIGNAL),
        }
        Ok(())
    }
}

fn owner<'a>(timer: &Timer, tasks: &'a [Task]) -> Option<&'a Task> {
    tasks.iter().find(|task| match timer.kind {
        TimerKind::Alarm => task.process_id() == timer.task,
        _ => task.id() == timer.task,
    })
}
