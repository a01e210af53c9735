//! A program under a terminal, driven one turn at a time.

use std::cell::Cell;
use std::io;

use super::console::{Console, ForkConsole, Real};
use super::output::OutputBuffer;
use super::terminal::{KeyReader, Terminal};
use super::{Input, Record, RunStart, RunState, Runner, Running, Turn, echo};
use crate::model::launch::{Program, Setup};

pub struct Session {
    running: Running,
    console: Box<dyn Console + Send>,
    output_left: usize,
    turns: Vec<Turn>,
    /// The caller has looked at the turns, and may have chosen its inputs by them.
    was_read: Cell<bool>,
    state: RunState,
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
        let (running, console): (_, Box<dyn Console + Send>) = if let Some(running) =
            forked.transpose()?.flatten()
            && let RunStart::Forked(lease) = &running.origin
        {
            let console = ForkConsole::new(lease.fork_output());
            (running, Box::new(console))
        } else {
            let terminal = Terminal::open()?;
            let running = self.launch(program, setup, terminal.wiring())?;
            (
                running,
                Box::new(Real::new(terminal, self.sandbox.kernel())),
            )
        };
        let mut session = Session {
            output_left,
            running,
            console,
            was_read: Cell::new(false),
            turns: Vec::new(),
            state: RunState::Waiting,
        };
        session.play_turn(None)?;
        session.restart_if_strayed()?;
        Ok(session)
    }
}

impl Session {
    pub fn state(&self) -> RunState {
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
        if self.state != RunState::Waiting {
            return Ok(());
        }
        self.running.seeding.count_typed_line()?;
        self.running.begin_period()?;
        let reader = self.console.enter(&mut self.running.process, &input)?;
        self.running.process.forgive_idleness();
        self.play_turn(Some(input))?;
        if let (KeyReader::LineEditor, [.., before, turn]) = (reader, &mut self.turns[..]) {
            echo::remove(&before.output, turn);
        }
        self.restart_if_strayed()
    }

    /// Replaces a fork that strayed with a fresh start of the program, given the same inputs.
    fn restart_if_strayed(&mut self) -> io::Result<()> {
        let (RunStart::Forked(lease), true) =
            (&self.running.origin, self.running.process.has_strayed())
        else {
            return Ok(());
        };
        let setup = self.running.setup.clone();
        let mut fresh = lease.runner.open_session(&lease.program, setup, false)?;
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
        let mut output = OutputBuffer::new(self.output_left);
        let running = &mut self.running;
        let (turn, cpu) = (self.turns.len(), running.process.cpu());
        running.clock.begin_turn(&running.setup, turn, cpu);
        let state = match self.console.play_turn(running, &mut output)? {
            // No crash, but what the key is for. A shell gives this status.
            RunState::Killed(libc::SIGINT) if input == Some(Input::Interrupt) => {
                RunState::Exited(130)
            }
            state => state,
        };
        let cpu = self.running.process.cpu();
        self.state = output.settle(state, cpu);
        if self.state == RunState::Flooded {
            self.running.process.stop();
        }
        self.output_left = self.output_left.saturating_sub(output.bytes.len());
        self.turns.push(Turn {
            input,
            output: self.running.decode(&output.bytes),
        });
        Ok(())
    }
}
