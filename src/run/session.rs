//! A program under a terminal, driven one turn at a time.

use std::cell::Cell;
use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Instant;

use rustix::event::PollFlags;

use super::output::Output;
use super::terminal::{Reader, Terminal};
use super::waiting::Watcher;
use super::{Input, Origin, Record, Runner, Running, State, Turn, echo};
use crate::launch::{Program, Setup};
use crate::sandbox::{Event, Notice};

pub struct Session {
    running: Running,
    terminal: Arc<Terminal>,
    watcher: Watcher,
    /// The read that the program is suspended in.
    read: Option<Notice>,
    output_left: usize,
    turns: Vec<Turn>,
    /// The caller has looked at the turns, and may have chosen its inputs by them.
    was_read: Cell<bool>,
    state: State,
}

impl Runner {
    /// Starts a program, and returns when it first waits for input, or ends.
    pub fn start(&self, program: &Program, setup: Setup) -> io::Result<Session> {
        // Where addresses vary, a fork that strays might not be brought back to the same point.
        self.open_session(program, setup, self.sandbox.kernel().fixed_addresses)
    }

    pub(super) fn open_session(
        &self,
        program: &Program,
        setup: Setup,
        may_fork: bool,
    ) -> io::Result<Session> {
        let output_left = setup.limits.output;
        let forked = may_fork.then(|| self.fork(program, &setup, None));
        let forked = forked.transpose()?.flatten();
        let terminal = match forked.as_ref().map(|running| &running.origin) {
            Some(Origin::Forked(loan)) => loan.terminal(),
            _ => Arc::new(Terminal::open()?),
        };
        let running = match forked {
            Some(running) => running,
            None => self.launch(program, setup, terminal.wiring())?,
        };
        let mut session = Session {
            output_left,
            running,
            terminal,
            watcher: Watcher::new(self.sandbox.kernel()),
            was_read: Cell::new(false),
            read: None,
            turns: Vec::new(),
            state: State::Waiting,
        };
        session.play_turn(None)?;
        session.restart_if_strayed()?;
        Ok(session)
    }
}

impl Session {
    pub fn state(&self) -> State {
        self.state
    }

    pub fn turns(&self) -> &[Turn] {
        self.was_read.set(true);
        &self.turns
    }

    /// What the program printed since the last input.
    pub fn output(&self) -> &str {
        self.turns().last().map_or("", |turn| &turn.output)
    }

    /// Types an input, and returns when the program next waits, or ends. Does nothing once it has ended.
    pub fn send(&mut self, input: Input) -> io::Result<()> {
        if self.state != State::Waiting {
            return Ok(());
        }
        self.running.seeding.count_typed_line()?;
        let reader = self.terminal.enter(&input)?;
        if let Some(read) = self.read.take() {
            self.running.process.proceed(read);
        }
        self.running.process.forgive_idleness();
        self.watcher.begin_turn();
        self.play_turn(Some(input))?;
        if let (Reader::LineEditor, [.., before, turn]) = (reader, &mut self.turns[..]) {
            echo::remove(&before.output, turn);
        }
        self.restart_if_strayed()
    }

    /// Replaces a fork that strayed with a fresh start of the program, given the same inputs.
    fn restart_if_strayed(&mut self) -> io::Result<()> {
        let (Origin::Forked(loan), true) =
            (&self.running.origin, self.running.process.has_strayed())
        else {
            return Ok(());
        };
        let setup = self.running.setup.clone();
        let mut fresh = loan.runner.open_session(&loan.program, setup, false)?;
        for input in self.turns.iter().filter_map(|turn| turn.input.clone()) {
            fresh.send(input)?;
        }
        let strayed = std::mem::replace(self, fresh);
        self.was_read.set(strayed.was_read.get());
        let turns = strayed.finish()?.turns;
        let repeats = turns.len() == self.turns.len()
            && turns
                .iter()
                .zip(&self.turns)
                .rev()
                .skip(1)
                .all(|(old, new)| old.output == new.output);
        if self.was_read.get() && !repeats {
            return Err(io::Error::other(
                "the program does not repeat itself under one seed",
            ));
        }
        Ok(())
    }

    /// Ends the program if it is still there.
    pub fn finish(self) -> io::Result<Record> {
        self.running.into_record(self.turns, self.state)
    }

    fn play_turn(&mut self, input: Option<Input>) -> io::Result<()> {
        let mut output = Output::new(self.output_left);
        let state = self.run_until_still(&mut output)?;
        let cpu = self.running.process.cpu();
        output.drain(&self.terminal.ours, cpu)?;
        self.state = output.settle(state, cpu);
        if self.state == State::Flooded {
            self.running.process.stop();
        }
        self.output_left = self.output_left.saturating_sub(output.bytes.len());
        self.turns.push(Turn {
            input,
            output: self.running.decode(&output.bytes),
        });
        Ok(())
    }

    fn run_until_still(&mut self, output: &mut Output) -> io::Result<State> {
        let mut last_look = Instant::now();
        loop {
            // A short reply waits in the terminal until the turn ends: waking for it would double a turn's cost.
            let talkative =
                (!output.bytes.is_empty()).then(|| (self.terminal.ours.as_fd(), PollFlags::IN));
            match self
                .running
                .next_event(talkative.as_slice(), self.watcher.pause())?
            {
                Event::Ended(exit) => return Ok(exit.into()),
                Event::Call(notice) => {
                    if self.waits_in(&notice)? {
                        self.read = Some(notice);
                        return Ok(State::Waiting);
                    }
                    self.running.process.proceed(notice);
                }
                Event::Nothing => {
                    output.drain(&self.terminal.ours, self.running.process.cpu())?;
                    if output.is_flood() {
                        return Ok(State::Flooded);
                    }
                    if last_look.elapsed() >= self.watcher.pause() {
                        if self.is_found_waiting(output)? {
                            return Ok(State::Waiting);
                        }
                        last_look = Instant::now();
                    }
                }
            }
        }
    }

    /// Whether this read of descriptor 0 is the whole program waiting for the user.
    fn waits_in(&mut self, read: &Notice) -> io::Result<bool> {
        // A fork cannot change its descriptors.
        let is_terminal = matches!(self.running.origin, Origin::Forked(_))
            || read.task().has_terminal_at(0, self.terminal.device);
        if !is_terminal || self.terminal.has_unread_input()? {
            return Ok(false);
        }
        if self.running.process.is_alone() {
            return Ok(true);
        }
        // Another task may not have finished printing.
        self.watcher.look_soon();
        Ok(false)
    }

    fn is_found_waiting(&mut self, output: &mut Output) -> io::Result<bool> {
        let process = &mut self.running.process;
        if !self.watcher.is_waiting(process, &self.terminal)? {
            return Ok(false);
        }
        // A task also sleeps while we owe it an answer, or room to print; and a dead one is still.
        let printed = output.bytes.len();
        output.drain(&self.terminal.ours, process.cpu())?;
        Ok(output.bytes.len() == printed && !process.has_event()?)
    }
}
