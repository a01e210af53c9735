//! A running child and all its descendants: enforces their limits, and ends them.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::filter::Role;
use super::notify::{Answer, Listener};
use super::watchdog::Slot;
use super::{Command, Exit, Limit, Limits, Notice, Task, census, folder, syscalls};

/// How long a program may stay asleep on something that is not input.
const IDLE_LIMIT: Duration = Duration::from_secs(3);
/// Past this many times its processor time, plus a minute, the machine is to blame.
const BACKSTOP_FACTOR: u32 = 60;

pub enum Event {
    /// A read of standard input, a `getrandom` or a fork's `stat` of its output, which the caller must answer.
    Call(Notice),
    /// A watched descriptor is ready, or the wait ran out.
    Nothing,
    Ended(Exit),
}

pub struct Process {
    role: Role,
    pid: Pid,
    exit_signal: Option<OwnedFd>,
    /// A template shares it with its forks.
    listener: Option<Arc<Listener>>,
    _own_proc_entry: Option<OwnedFd>,
    group_slot: Option<Slot>,
    limits: Limits,
    folder: PathBuf,
    /// The most tasks that can be alive: one more for each fork since they were last counted.
    task_bound: usize,
    /// Time spent in `next_event`, which leaves out the time that the grader or a person takes.
    elapsed: Duration,
    last_census: Duration,
    idle: Duration,
    /// How many censuses in a row have found every task asleep.
    still_censuses: u32,
    cpu: Duration,
    refused: Option<&'static str>,
    exit: Option<Exit>,
}

impl Process {
    pub(super) fn new(
        role: Role,
        pid: Pid,
        listener: Option<Listener>,
        own_proc_entry: Option<OwnedFd>,
        group_slot: Slot,
        command: &Command,
    ) -> Self {
        let mut process = Self::watching(role, pid, command.limits, command.folder.to_owned());
        process.listener = listener.map(Arc::new);
        process._own_proc_entry = own_proc_entry;
        process.group_slot = Some(group_slot);
        process
    }

    /// Lets a new fork of this template go on from its first call.
    pub(super) fn release_fork(
        &self,
        greeting: Notice,
        stdio: Option<[BorrowedFd; 3]>,
    ) -> Option<Self> {
        let (pid, listener) = (Pid::from_raw(greeting.thread)?, self.listener.as_ref()?);
        let mut fork = Self::watching(Role::Fork, pid, self.limits, self.folder.clone());
        fork.listener = Some(listener.clone());
        for (target, source) in (0..).zip(stdio.into_iter().flatten()) {
            if !listener.hand_over(&greeting, source, target) {
                return None;
            }
        }
        listener.answer(greeting, Answer::Return(0));
        Some(fork)
    }

    fn watching(role: Role, pid: Pid, limits: Limits, folder: PathBuf) -> Self {
        Self {
            role,
            pid,
            exit_signal: process::pidfd_open(pid, PidfdFlags::empty()).ok(),
            listener: None,
            _own_proc_entry: None,
            group_slot: None,
            limits,
            folder,
            task_bound: 1,
            elapsed: Duration::ZERO,
            last_census: Duration::ZERO,
            idle: Duration::ZERO,
            still_censuses: 0,
            cpu: Duration::ZERO,
            refused: None,
            exit: None,
        }
    }

    /// Waits, for `patience` at most, until something happens or one of `watched` is ready.
    pub fn next_event(
        &mut self,
        watched: &[(BorrowedFd, PollFlags)],
        patience: Duration,
    ) -> io::Result<Event> {
        if let Some(exit) = self.exit {
            return Ok(Event::Ended(exit));
        }
        let began = Instant::now();
        let (notified, may_have_exited) = self.poll(watched, patience)?;
        // A grader that was suspended must not hold that against the program.
        self.elapsed += began.elapsed().min(5 * self.limits.census_period);

        if may_have_exited && self.has_exited()? {
            return Ok(Event::Ended(self.end(None)));
        }
        if let Some(limit) = self.limit_exceeded()? {
            return Ok(Event::Ended(self.end(Some(limit))));
        }
        match self
            .listener
            .as_ref()
            .filter(|_| notified)
            .map(|listener| listener.receive())
            .transpose()?
            .flatten()
        {
            Some(notice) => Ok(self.handle(notice)),
            None => Ok(Event::Nothing),
        }
    }

    /// Whether `next_event` has a call or an exit to report at once.
    pub fn has_event(&self) -> io::Result<bool> {
        Ok(self.poll(&[], Duration::ZERO)?.0 || self.has_exited()?)
    }

    fn poll(
        &self,
        watched: &[(BorrowedFd, PollFlags)],
        patience: Duration,
    ) -> io::Result<(bool, bool)> {
        let own = [
            self.listener.as_deref().map(AsFd::as_fd),
            self.exit_signal.as_ref().map(AsFd::as_fd),
        ];
        let all = own
            .iter()
            .flatten()
            .map(|&descriptor| (descriptor, PollFlags::IN))
            .chain(watched.iter().copied());
        let mut descriptors: Vec<_> = all
            .map(|(fd, flags)| PollFd::from_borrowed_fd(fd, flags))
            .collect();
        let longest = if self.exit_signal.is_some() {
            self.limits.census_period
        } else {
            Duration::from_millis(1)
        };
        let timeout = Timespec::try_from(patience.min(longest)).map_err(io::Error::other)?;
        match poll(&mut descriptors, Some(&timeout)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut ready = descriptors.iter().map(PollFd::revents);
        let listener = self
            .listener
            .as_ref()
            .and_then(|_| ready.next())
            .unwrap_or(PollFlags::empty());
        // The listener hangs up as the last process begins to exit, and would wake us until it is done.
        if let (true, Some(exit_signal)) = (listener.contains(PollFlags::HUP), &self.exit_signal) {
            poll(
                &mut [PollFd::new(exit_signal, PollFlags::IN)],
                Some(&timeout),
            )
            .ok();
            return Ok((false, true));
        }
        Ok((
            listener.contains(PollFlags::IN),
            self.exit_signal.is_none() || ready.next().is_some_and(|exit| !exit.is_empty()),
        ))
    }

    /// Leaves the child unreaped, so that its id cannot be reused before its group is killed.
    fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.pid), options)?.is_some())
    }

    fn handle(&mut self, notice: Notice) -> Event {
        let is_for_caller = notice.is_read() || notice.is_stat() || notice.is_getrandom();
        if is_for_caller || self.role == Role::Template {
            return Event::Call(notice);
        }
        if self.role == Role::Fork {
            return Event::Ended(self.abandon());
        }
        if let Some((_, name)) = syscalls::REPORTED
            .iter()
            .find(|(call, _)| *call == notice.call)
        {
            self.refused.get_or_insert(name);
            self.answer(notice, Answer::Refuse);
            return Event::Nothing;
        }
        // What is left is a fork. Counting here, unlike `RLIMIT_NPROC`, also binds root.
        if self.task_bound >= self.limits.tasks && self.tasks().len() >= self.limits.tasks {
            return Event::Ended(self.end(Some(Limit::Tasks)));
        }
        self.task_bound += 1;
        self.proceed(notice);
        Event::Nothing
    }

    fn limit_exceeded(&mut self) -> io::Result<Option<Limit>> {
        let period = self.elapsed - self.last_census;
        if period < self.limits.census_period {
            return Ok(None);
        }
        self.last_census = self.elapsed;
        if self.elapsed > self.limits.cpu * BACKSTOP_FACTOR + Duration::from_secs(60) {
            return Err(io::Error::new(
                io::ErrorKind::TimedOut,
                "the machine is too busy to run the program",
            ));
        }
        let processes = self.processes();
        let (usage, tasks) = (census::usage(&processes), census::tasks(&processes));
        self.cpu = self.cpu.max(usage.cpu);
        if tasks.iter().any(Task::is_active) {
            self.still_censuses = 0;
        } else {
            self.still_censuses += 1;
            self.idle += period;
        }
        let disk = folder::usage(&self.folder).saturating_add(usage.nameless_files);
        let verdicts = [
            (tasks.len() > self.limits.tasks, Limit::Tasks),
            (usage.memory > self.limits.memory, Limit::Memory),
            (disk > self.limits.disk, Limit::Disk),
            (self.cpu > self.limits.cpu, Limit::Cpu),
            (self.idle > IDLE_LIMIT, Limit::Idle),
        ];
        Ok(verdicts
            .into_iter()
            .find_map(|(exceeded, limit)| exceeded.then_some(limit)))
    }

    /// Whether this call is its first thread's.
    pub(super) fn made(&self, notice: &Notice) -> bool {
        notice.thread == self.pid.as_raw_nonzero().get()
    }

    /// Whether it is a fork that ended on a call that a fork may not make, or because its template did.
    pub fn has_strayed(&self) -> bool {
        self.role == Role::Fork
            && matches!(self.exit, Some(Exit::Signal(libc::SIGSYS | libc::SIGHUP)))
    }

    /// Ends a fork as one that has strayed.
    fn abandon(&mut self) -> Exit {
        self.stop();
        *self.exit.insert(Exit::Signal(libc::SIGSYS))
    }

    /// Whether the program is known to be one thread of one process.
    pub fn is_alone(&self) -> bool {
        self.listener.is_some() && self.task_bound == 1
    }

    fn processes(&self) -> Vec<i32> {
        if self.is_alone() {
            vec![self.pid.as_raw_nonzero().get()]
        } else {
            census::members(self.pid)
        }
    }

    pub fn tasks(&mut self) -> Vec<Task> {
        let tasks = census::tasks(&self.processes());
        if !self.is_alone() {
            // A fork that was let through may not show yet, so the bound never falls back to one.
            self.task_bound = tasks.len() + 1;
        }
        tasks
    }

    /// Processor time used so far, as of the last census.
    pub fn cpu(&self) -> Duration {
        self.cpu
    }

    /// The first forbidden call that the program tried.
    pub fn refused_call(&self) -> Option<&'static str> {
        self.refused
    }

    /// The program has been given input, so its sleep up to now was legitimate.
    pub fn forgive_idleness(&mut self) {
        self.idle = Duration::ZERO;
        self.still_censuses = 0;
    }

    /// Whether nothing in it has been seen running, or ready to run, for a while.
    pub fn is_asleep(&self) -> bool {
        self.still_censuses >= 3
    }

    pub fn proceed(&self, notice: Notice) {
        self.answer(notice, Answer::Proceed);
    }

    /// Completes a `getrandom` with these bytes.
    pub fn supply(&self, notice: Notice, bytes: &[u8]) {
        let answer = if notice.fill(bytes) {
            Answer::Return(bytes.len() as i64)
        } else {
            Answer::Proceed
        };
        self.answer(notice, answer);
    }

    /// Completes a fork's `read` with the first of these bytes, and returns how many it took.
    pub fn complete_read(&mut self, read: Notice, bytes: &[u8]) -> usize {
        let count = bytes.len().min(read.length());
        if !read.fill(&bytes[..count]) {
            self.abandon();
        }
        count * usize::from(self.answer(read, Answer::Return(count as i64)))
    }

    /// Completes a fork's `stat` as if it were of this file.
    pub fn complete_stat(&mut self, stat: Notice, file: BorrowedFd) {
        if !stat.fill_as_for(file) {
            self.abandon();
        }
        self.answer(stat, Answer::Return(0));
    }

    fn answer(&self, notice: Notice, answer: Answer) -> bool {
        let listener = self.listener.as_ref();
        listener.is_some_and(|listener| listener.answer(notice, answer))
    }

    /// Kills whatever is left, and waits until it is gone.
    pub fn stop(&mut self) {
        self.end(None);
    }

    fn end(&mut self, exceeded: Option<Limit>) -> Exit {
        if let Some(exit) = self.exit {
            return exit;
        }
        // A fork is in its template's group, and has neither children nor files.
        let is_fork = self.role == Role::Fork;
        if is_fork {
            process::kill_process(self.pid, Signal::KILL).ok();
        } else {
            process::kill_process_group(self.pid, Signal::KILL).ok();
        }
        let status = retry_on_intr(|| process::waitpid(Some(self.pid), WaitOptions::empty()));
        while !is_fork
            && retry_on_intr(|| process::waitpgid(self.pid, WaitOptions::empty())).is_ok()
        {}
        drop(self.group_slot.take());

        let status = status.ok().flatten().map(|(_, status)| status);
        let exit = match (
            exceeded,
            status.and_then(|status| status.terminating_signal()),
        ) {
            (Some(limit), _) => Exit::Exceeded(limit),
            (None, Some(libc::SIGXCPU)) => Exit::Exceeded(Limit::Cpu),
            (None, Some(libc::SIGXFSZ)) => Exit::Exceeded(Limit::Disk),
            // A quick program can fill its folder between two censuses.
            _ if !is_fork && folder::usage(&self.folder) > self.limits.disk => {
                Exit::Exceeded(Limit::Disk)
            }
            (None, Some(signal)) => Exit::Signal(signal),
            (None, None) => {
                Exit::Code(status.and_then(|status| status.exit_status()).unwrap_or(-1))
            }
        };
        *self.exit.insert(exit)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
