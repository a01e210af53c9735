//! Carries a turn between the grader and a program: through a real terminal or, for a fork, without one.

use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use super::output::OutputBuffer;
use super::terminal::{ForkOutput, KeyReader, Terminal};
use super::waiting::Watcher;
use super::{Input, RunState, Running};
use crate::run::sandbox::{Kernel, Notice, Process, ProcessEvent};

/// How long a fork that has filled its pipe may have to wait.
const PAUSE: Duration = Duration::from_millis(2);

pub trait Console {
    /// Types an input for a program that is waiting.
    fn enter(&mut self, process: &mut Process, input: &Input) -> io::Result<KeyReader>;

    /// Returns when the program waits for input, or has ended.
    fn play_turn(
        &mut self,
        running: &mut Running,
        output: &mut OutputBuffer,
    ) -> io::Result<RunState>;
}

/// The grader answers a fork's reads itself and has it print to a pipe, since a real terminal wakes a kernel
/// thread for each line. A fork cannot change its terminal's mode, so text passes unchanged either way.
pub struct ForkConsole {
    fork_output: Arc<ForkOutput>,
    /// What is left of the last input. Nothing at all is the end of input.
    unread: Option<Vec<u8>>,
    /// The read that the program is suspended in.
    read: Option<Notice>,
}

impl Console for ForkConsole {
    fn enter(&mut self, process: &mut Process, input: &Input) -> io::Result<KeyReader> {
        if *input == Input::Interrupt {
            // Only a real terminal sends the signal.
            self.read = None;
            process.abandon();
        }
        self.unread = Some(input.as_read());
        Ok(KeyReader::Plain)
    }

    fn play_turn(
        &mut self,
        running: &mut Running,
        output: &mut OutputBuffer,
    ) -> io::Result<RunState> {
        let state = loop {
            // As on a real terminal, a short reply waits until the turn ends.
            let talkative =
                (!output.bytes.is_empty()).then(|| (self.fork_output.ours.as_fd(), PollFlags::IN));
            let event = match self.read.take() {
                Some(read) => ProcessEvent::Call(read),
                None => running.next_event(talkative.as_slice(), PAUSE)?,
            };
            let process = &mut running.process;
            match (event, &mut self.unread) {
                (ProcessEvent::Ended(exit), _) => break exit.into(),
                (ProcessEvent::Call(stat), _) if stat.is_stat() => {
                    process.complete_stat(stat, self.fork_output.terminal.theirs.as_fd())
                }
                (ProcessEvent::Call(read), Some(unread)) => {
                    unread.drain(..process.complete_read(read, unread));
                    self.unread.take_if(|unread| unread.is_empty());
                }
                (ProcessEvent::Call(read), None) => {
                    self.read = Some(read);
                    break RunState::Waiting;
                }
                (ProcessEvent::Nothing, _) => {
                    output.drain(&self.fork_output.ours, process.cpu())?;
                    if output.is_flood() {
                        break RunState::Flooded;
                    }
                }
            }
        };
        output.drain(&self.fork_output.ours, running.process.cpu())?;
        Ok(state)
    }
}

impl ForkConsole {
    pub fn new(fork_output: Arc<ForkOutput>) -> Self {
        Self {
            fork_output,
            unread: None,
            read: None,
        }
    }
}

pub struct Real {
    terminal: Terminal,
    watcher: Watcher,
    /// The read that the program is suspended in.
    read: Option<Notice>,
}

impl Console for Real {
    fn enter(&mut self, process: &mut Process, input: &Input) -> io::Result<KeyReader> {
        let reader = self.terminal.enter(input)?;
        if let Some(read) = self.read.take() {
            process.proceed(read);
        }
        self.watcher.begin_turn();
        Ok(reader)
    }

    fn play_turn(
        &mut self,
        running: &mut Running,
        output: &mut OutputBuffer,
    ) -> io::Result<RunState> {
        let state = self.run_until_still(running, output)?;
        output.drain(&self.terminal.ours, running.process.cpu())?;
        Ok(state)
    }
}

impl Real {
    pub fn new(terminal: Terminal, kernel: &Kernel) -> Self {
        Self {
            terminal,
            watcher: Watcher::new(kernel),
            read: None,
        }
    }

    fn run_until_still(
        &mut self,
        running: &mut Running,
        output: &mut OutputBuffer,
    ) -> io::Result<RunState> {
        let mut last_look = Instant::now();
        loop {
            // A short reply waits in the terminal until the turn ends: waking for it would double a turn's cost.
            let talkative =
                (!output.bytes.is_empty()).then(|| (self.terminal.ours.as_fd(), PollFlags::IN));
            match running.next_event(talkative.as_slice(), self.watcher.pause())? {
                ProcessEvent::Ended(exit) => return Ok(exit.into()),
                ProcessEvent::Call(notice) => {
                    if self.waits_in(running, &notice)? {
                        self.read = Some(notice);
                        return Ok(RunState::Waiting);
                    }
                    running.process.proceed(notice);
                }
                ProcessEvent::Nothing => {
                    output.drain(&self.terminal.ours, running.process.cpu())?;
                    if output.is_flood() {
                        return Ok(RunState::Flooded);
                    }
                    if last_look.elapsed() >= self.watcher.pause() {
                        if self.is_found_waiting(&mut running.process, output)? {
                            if !running.wake_before_input()? {
                                return Ok(RunState::Waiting);
                            }
                            self.watcher.look_soon();
                        }
                        last_look = Instant::now();
                    }
                    let owed = [(self.terminal.ours.as_fd(), PollFlags::IN)];
                    if running.pass_time(&owed, Some(&self.terminal))? {
                        return Ok(RunState::Waiting);
                    }
                }
            }
        }
    }

    /// Whether this read of descriptor 0 is the whole program waiting for the user.
    fn waits_in(&mut self, running: &Running, read: &Notice) -> io::Result<bool> {
        let is_terminal = read.task().has_terminal_at(0, self.terminal.device);
        if !is_terminal || self.terminal.has_unread_input()? {
            return Ok(false);
        }
        if running.process.is_alone() && !running.may_give_up_reading()? {
            return Ok(true);
        }
        // Another task may not have finished printing, or an alarm may be due.
        self.watcher.look_soon();
        Ok(false)
    }

    fn is_found_waiting(
        &mut self,
        process: &mut Process,
        output: &mut OutputBuffer,
    ) -> io::Result<bool> {
        if process.is_outlived() || !self.watcher.is_waiting(process, &self.terminal)? {
            return Ok(false);
        }
        // A task also sleeps while we owe it an answer, or room to print; and a dead one is still.
        let printed = output.bytes.len();
        output.drain(&self.terminal.ours, process.cpu())?;
        Ok(output.bytes.len() == printed && !process.has_event(&[])?)
    }
}
