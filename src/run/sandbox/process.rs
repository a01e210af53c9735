//! A running child and all its descendants: enforces their limits, and ends them.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::filter::FilterRole;
use super::folder::{self, Closed};
use super::notify::{Listener, SyscallReply};
use super::user::{User, as_user};
use super::watchdog::WatchSlot;
use super::{Exit, Limit, Notice, ResourceLimits, Task, census, metadata, session, syscalls};

/// How long a program may stay asleep on something that is not input.
const IDLE_LIMIT: Duration = Duration::from_secs(3);
/// Past this many times its processor time, plus a minute, the machine is to blame.
const BACKSTOP_FACTOR: u32 = 60;

pub enum ProcessEvent {
    /// A read of standard input, a new task, a `getrandom` or a fork's `stat` of its output, which the caller must answer.
    Call(Notice),
    /// A watched descriptor is ready, or the wait ran out.
    Nothing,
    Ended(Exit),
}

/// What starting a child leaves with the grader.
pub(super) struct Started {
    pub listener: Option<Listener>,
    pub own_proc_entry: Option<OwnedFd>,
    pub slot: WatchSlot,
    /// Those that it can write in.
    pub folders: Vec<PathBuf>,
    pub user: Option<User>,
    pub is_graded: bool,
}

pub struct Process {
    role: FilterRole,
    pid: Pid,
    exit_signal: Option<OwnedFd>,
    /// A template shares it with its forks.
    listener: Option<Arc<Listener>>,
    _own_proc_entry: Option<OwnedFd>,
    slot: Option<WatchSlot>,
    limits: ResourceLimits,
    folders: Vec<PathBuf>,
    user: Option<User>,
    is_graded: bool,
    /// The first process has ended, and others still run.
    is_outlived: bool,
    /// A second process was let start, and not just threads.
    has_forked: bool,
    /// Its processes, if none has been started since they were listed.
    known_members: Option<Vec<i32>>,
    /// The most tasks that a census has found.
    most_tasks_counted: usize,
    /// The most tasks that can be alive: one more for each fork since they were last counted.
    task_bound: usize,
    /// Time spent in `next_event`, which leaves out the time that the grader or a person takes.
    elapsed: Duration,
    last_census: Duration,
    idle: Duration,
    cpu: Duration,
    refused: Option<&'static str>,
    exit: Option<Exit>,
}

impl Process {
    pub(super) fn new(
        role: FilterRole,
        pid: Pid,
        limits: ResourceLimits,
        started: Started,
    ) -> Self {
        let mut process = Self::watching(role, pid, limits, started.user);
        process.listener = started.listener.map(Arc::new);
        process._own_proc_entry = started.own_proc_entry;
        process.slot = Some(started.slot);
        process.folders = started.folders;
        process.is_graded = started.is_graded;
        process
    }

    /// Lets a new fork of this template go on from its first call.
    pub(super) fn release_fork(
        &self,
        greeting: Notice,
        stdio: Option<[BorrowedFd; 3]>,
    ) -> Option<Self> {
        let (pid, listener) = (Pid::from_raw(greeting.thread)?, self.listener.as_ref()?);
        let mut fork = Self::watching(FilterRole::Fork, pid, self.limits, self.user);
        fork.listener = Some(listener.clone());
        for (target, source) in (0..).zip(stdio.into_iter().flatten()) {
            if !listener.hand_over(&greeting, source, target) {
                return None;
            }
        }
        listener.answer(greeting, SyscallReply::Return(0));
        Some(fork)
    }

    fn watching(role: FilterRole, pid: Pid, limits: ResourceLimits, user: Option<User>) -> Self {
        Self {
            role,
            pid,
            exit_signal: process::pidfd_open(pid, PidfdFlags::empty()).ok(),
            listener: None,
            _own_proc_entry: None,
            slot: None,
            limits,
            folders: Vec::new(),
            user,
            is_graded: false,
            is_outlived: false,
            has_forked: false,
            known_members: None,
            most_tasks_counted: 0,
            task_bound: 1,
            elapsed: Duration::ZERO,
            last_census: Duration::ZERO,
            idle: Duration::ZERO,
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
    ) -> io::Result<ProcessEvent> {
        if let Some(exit) = self.exit {
            return Ok(ProcessEvent::Ended(exit));
        }
        let began = Instant::now();
        let (notified, may_have_exited) = self.poll(watched, patience)?;
        // A grader that was suspended must not hold that against the program.
        self.elapsed += began.elapsed().min(5 * self.limits.census_period);

        if may_have_exited && !self.is_outlived && self.has_exited()? {
            // What its children still print would otherwise depend on who is quicker.
            let is_alive = |task: &Task| !task.activity().has_ended();
            if !(self.is_graded && !self.is_alone() && self.tasks().iter().any(is_alive)) {
                return Ok(ProcessEvent::Ended(self.end(None)));
            }
            self.is_outlived = true;
            self.exit_signal = None;
        }
        if let Some(limit) = self.limit_exceeded()? {
            return Ok(ProcessEvent::Ended(self.end(Some(limit))));
        }
        let notice = match &self.listener {
            Some(listener) if notified => listener.receive()?,
            _ => None,
        };
        match notice {
            Some(notice) => Ok(self.handle(notice)),
            None => Ok(ProcessEvent::Nothing),
        }
    }

    /// Whether `next_event` has a call or an exit to report at once, or one of `watched` is ready.
    pub fn has_event(&self, watched: &[(BorrowedFd, PollFlags)]) -> io::Result<bool> {
        let watched = watched.iter();
        let mut watched: Vec<_> = watched.map(|(fd, flags)| PollFd::new(fd, *flags)).collect();
        Ok(
            retry_on_intr(|| poll(&mut watched, Some(&Timespec::default())))? > 0
                || self.poll(&[], Duration::ZERO)?.0
                || (!self.is_outlived && self.has_exited()?),
        )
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

    /// Leaves the child unreaped, so that its id cannot be reused before its session is killed.
    fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.pid), options)?.is_some())
    }

    fn handle(&mut self, notice: Notice) -> ProcessEvent {
        let is_for_caller = notice.is_read() || notice.is_stat() || notice.is_getrandom();
        if is_for_caller || self.role == FilterRole::Template {
            return ProcessEvent::Call(notice);
        }
        if self.role == FilterRole::Fork {
            return ProcessEvent::Ended(self.abandon());
        }
        if !notice.starts_task() {
            let answer = self.judge(&notice).unwrap_or_else(|| {
                self.refused = self.refused.or(syscalls::call_name(notice.call));
                SyscallReply::Fail(Errno::PERM)
            });
            self.answer(notice, answer);
            return ProcessEvent::Nothing;
        }
        // Counting here, unlike `RLIMIT_NPROC`, also binds root.
        if self.task_bound >= self.limits.tasks && self.tasks().len() >= self.limits.tasks {
            // A right program may start thousands of threads. As many processes are a loop gone wrong.
            if notice.starts_thread() {
                self.refused = self.refused.or(Some("pthread_create"));
            }
            return ProcessEvent::Ended(self.end(Some(Limit::Tasks)));
        }
        self.task_bound += 1;
        self.has_forked |= !notice.starts_thread();
        self.known_members = None;
        ProcessEvent::Call(notice)
    }

    /// The answer to a call that is allowed on the run's own files or processes. `None` refuses it.
    fn judge(&self, notice: &Notice) -> Option<SyscallReply> {
        if syscalls::METADATA.contains(&notice.call) {
            let folders: Vec<_> = self.folders.iter().map(PathBuf::as_path).collect();
            return match metadata::change(notice, &folders) {
                Ok(is_own) => is_own.then_some(SyscallReply::Return(0)),
                Err(error) => Some(SyscallReply::Fail(error)),
            };
        }
        if !syscalls::KILLS.contains(&notice.call) {
            return None;
        }
        let own = self.pid.as_raw_nonzero().get();
        let member = match notice.arguments[0] as i32 {
            -1 => return None,
            // A group lies in one session.
            group @ ..0 => (self.processes().into_iter())
                .find(|&pid| session::group_of(pid) == group.wrapping_neg()),
            pid => Some(pid),
        };
        match member.map(session::session_of) {
            None | Some(..0) => Some(SyscallReply::Fail(Errno::SRCH)),
            Some(session) => (session == own).then_some(SyscallReply::Proceed),
        }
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
        Ok(self.take_census(period))
    }

    fn take_census(&mut self, period: Duration) -> Option<Limit> {
        let processes = self.processes();
        let usage = as_user(self.user, || census::usage(&processes));
        let tasks = census::tasks(&processes, self.user);
        self.cpu = self.cpu.max(usage.cpu);
        if !tasks.iter().any(|task| task.activity().is_active()) {
            self.idle += period;
        }
        let disk = self.disk_usage(Closed::LookInside);
        let verdicts = [
            (tasks.len() > self.limits.tasks, Limit::Tasks),
            (usage.memory > self.limits.memory, Limit::Memory),
            (
                disk.saturating_add(usage.nameless_files) > self.limits.disk,
                Limit::Disk,
            ),
            (self.cpu > self.limits.cpu, Limit::Cpu),
            (self.idle > IDLE_LIMIT, Limit::Idle),
        ];
        verdicts
            .into_iter()
            .find_map(|(exceeded, limit)| exceeded.then_some(limit))
    }

    /// Takes a census now, unless this was done with as many tasks already.
    pub fn is_stopped_by_census(&mut self, tasks: usize) -> bool {
        if tasks > self.most_tasks_counted {
            self.most_tasks_counted = tasks;
            if let Some(limit) = self.take_census(Duration::ZERO) {
                self.stop_at(limit);
            }
        }
        self.exit.is_some()
    }

    fn disk_usage(&self, closed: Closed) -> u64 {
        let each = self.folders.iter().map(|it| folder::usage(it, closed));
        each.fold(0, u64::saturating_add)
    }

    /// Whether this call is its first thread's.
    pub(super) fn made(&self, notice: &Notice) -> bool {
        notice.thread == self.pid.as_raw_nonzero().get()
    }

    /// Whether it is a fork that ended on a call that a fork may not make, or because its template did.
    pub fn has_strayed(&self) -> bool {
        self.role == FilterRole::Fork
            && matches!(self.exit, Some(Exit::Signal(libc::SIGSYS | libc::SIGHUP)))
    }

    /// Ends a fork as one that has strayed.
    pub fn abandon(&mut self) -> Exit {
        self.stop();
        *self.exit.insert(Exit::Signal(libc::SIGSYS))
    }

    /// Whether the program is known to be one thread of one process.
    pub fn is_alone(&self) -> bool {
        self.listener.is_some() && self.task_bound == 1
    }

    /// Whether the first process has ended, and left others that still run.
    pub fn is_outlived(&self) -> bool {
        self.is_outlived
    }

    fn processes(&self) -> Vec<i32> {
        let first = self.pid.as_raw_nonzero().get();
        match &self.known_members {
            _ if self.listener.is_some() && !self.has_forked => vec![first],
            Some(members) => {
                let is_ours = |&pid: &i32| session::session_of(pid) == first;
                members.iter().copied().filter(is_ours).collect()
            }
            None => session::members(first),
        }
    }

    pub fn tasks(&mut self) -> Vec<Task> {
        let tasks = census::tasks(&self.processes(), self.user);
        if !self.is_alone() {
            // A fork that was let through may not show yet, so the bound never falls back to one.
            self.task_bound = tasks.len().max(1) + 1;
        }
        tasks
    }

    /// Its living tasks, if there was a moment at which all were blocked.
    pub fn tasks_if_still(&mut self) -> Option<Vec<Task>> {
        let tasks = self.tasks();
        let look = |task: &Task| Some(task.activity()).filter(|it| !it.is_active());
        let before: Vec<_> = tasks.iter().map(look).collect::<Option<_>>()?;
        // They are read one after another, so make sure that none moved meanwhile.
        let has_moved = tasks.iter().any(Task::is_about_to_run)
            || self.tasks() != tasks
            || (tasks.iter().zip(&before)).any(|(task, before)| task.activity() != *before);
        if has_moved {
            return None;
        }
        if self.listener.is_some() {
            let mut members: Vec<_> = tasks.iter().map(Task::process_id).collect();
            members.dedup();
            self.known_members = Some(members);
        }
        let living = tasks
            .into_iter()
            .zip(before)
            .filter(|(_, it)| !it.has_ended());
        Some(living.map(|(task, _)| task).collect())
    }

    /// As [`Self::cpu`], but as of now.
    pub fn exact_cpu(&self) -> Duration {
        let processes = self.processes();
        let of_process = |&pid: &i32| match census::exact_cpu(pid) {
            Some(own) => own + census::cpu_of_children(pid),
            None => census::usage(&[pid]).cpu,
        };
        processes.iter().map(of_process).sum()
    }

    pub fn cpu_limit(&self) -> Duration {
        self.limits.cpu
    }

    /// Processor time used so far, as of the last census.
    pub fn cpu(&self) -> Duration {
        self.cpu
    }

    /// The first forbidden call that the program tried.
    pub fn refused_call(&self) -> Option<&'static str> {
        self.refused
    }

    /// The program has been given input, or woken, so its sleep up to now was legitimate.
    pub fn forgive_idleness(&mut self) {
        self.idle = Duration::ZERO;
    }

    pub fn proceed(&self, notice: Notice) {
        self.answer(notice, SyscallReply::Proceed);
    }

    /// Completes a `getrandom` with these bytes.
    pub fn supply(&self, notice: Notice, bytes: &[u8]) {
        let answer = if notice.fill(bytes) {
            SyscallReply::Return(bytes.len() as i64)
        } else {
            SyscallReply::Proceed
        };
        self.answer(notice, answer);
    }

    /// Completes a fork's `read` with the first of these bytes, and returns how many it took.
    pub fn complete_read(&mut self, read: Notice, bytes: &[u8]) -> usize {
        let count = bytes.len().min(read.length());
        if !read.fill(&bytes[..count]) {
            self.abandon();
        }
        count * usize::from(self.answer(read, SyscallReply::Return(count as i64)))
    }

    /// Completes a fork's `stat` as if it were of this file.
    pub fn complete_stat(&mut self, stat: Notice, file: BorrowedFd) {
        if !stat.fill_as_for(file) {
            self.abandon();
        }
        self.answer(stat, SyscallReply::Return(0));
    }

    fn answer(&self, notice: Notice, answer: SyscallReply) -> bool {
        let listener = self.listener.as_ref();
        listener.is_some_and(|listener| listener.answer(notice, answer))
    }

    /// Kills whatever is left, and waits until it is gone.
    pub fn stop(&mut self) {
        self.end(None);
    }

    pub fn stop_at(&mut self, limit: Limit) {
        self.end(Some(limit));
    }

    /// Kills and reaps the processes that have left the first one's group.
    fn end_other_groups(&self) {
        let first = self.pid.as_raw_nonzero().get();
        // Its children are ours once it has ended. Until it is reaped, no other session can have its id.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        retry_on_intr(|| process::waitid(WaitId::Pid(self.pid), options)).ok();
        loop {
            let mut others = session::members(first);
            others.retain(|&pid| pid != first);
            others.iter().copied().for_each(session::kill_with_group);
            let mut may_have_left_more = false;
            for pid in others {
                // Asked first: one that is not ours yet will be, when its parent has ended.
                let is_alive = !Task::new(pid, pid, None).activity().has_ended();
                let reaped =
                    retry_on_intr(|| process::waitpid(Pid::from_raw(pid), WaitOptions::empty()));
                may_have_left_more |= is_alive || reaped.is_ok();
            }
            if !may_have_left_more {
                return;
            }
        }
    }

    fn end(&mut self, exceeded: Option<Limit>) -> Exit {
        if let Some(exit) = self.exit {
            return exit;
        }
        // A fork is in its template's group, and has neither children nor files.
        let is_fork = self.role == FilterRole::Fork;
        if is_fork {
            process::kill_process(self.pid, Signal::KILL).ok();
        } else {
            process::kill_process_group(self.pid, Signal::KILL).ok();
        }
        if self.is_graded && !self.is_alone() {
            self.end_other_groups();
        }
        let status = retry_on_intr(|| process::waitpid(Some(self.pid), WaitOptions::empty()));
        while !is_fork
            && retry_on_intr(|| process::waitpgid(self.pid, WaitOptions::empty())).is_ok()
        {}
        drop(self.slot.take());
        // A child that is left running is ended with the run, and is no fault.
        let is_forgiven = self.is_outlived && matches!(exceeded, Some(Limit::Cpu | Limit::Idle));
        let exceeded = if is_forgiven { None } else { exceeded };

        let status = status.ok().flatten().map(|(_, status)| status);
        let exit = match (
            exceeded,
            status.and_then(|status| status.terminating_signal()),
        ) {
            (Some(limit), _) => Exit::Exceeded(limit),
            (None, Some(libc::SIGXCPU)) => Exit::Exceeded(Limit::Cpu),
            (None, Some(libc::SIGXFSZ)) => Exit::Exceeded(Limit::Disk),
            // A quick program can fill its folder between two censuses.
            _ if self.disk_usage(Closed::Reopen) > self.limits.disk => Exit::Exceeded(Limit::Disk),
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
