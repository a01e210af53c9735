//! A program under a terminal, driven one turn at a time.

use std::io;
use std::os::fd::AsFd;
use std::time::Instant;

use rustix::event::PollFlags;

use super::output::Output;
use super::terminal::{Reader, Terminal};
use super::waiting::Watcher;
use super::{Input, Record, Runner, Running, State, Turn, echo};
use crate::launch::{Program, Setup};
use crate::sandbox::{Event, Notice};

pub struct Session {
    running: Running,
    terminal: Terminal,
    watcher: Watcher,
    /// The read that the program is suspended in.
    read: Option<Notice>,
    output_left: usize,
    turns: Vec<Turn>,
    state: State,
}

impl Runner {
    /// Starts a program, and returns when it first waits for input, or ends.
    pub fn start(&self, program: &Program, setup: Setup) -> io::Result<Session> {
        let terminal = Terminal::open()?;
        let mut session = Session {
            output_left: setup.limits.output,
            running: self.launch(program, setup, terminal.wiring())?,
            terminal,
            watcher: Watcher::new(self.sandbox.kernel()),
            read: None,
            turns: Vec::new(),
            state: State::Waiting,
        };
        session.play_turn(None)?;
        Ok(session)
    }
}

impl Session {
    pub fn state(&self) -> State {
        self.state
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// What the program printed since the last input.
    pub fn output(&self) -> &str {
        self.turns.last().map_or("", |turn| &turn.output)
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
        if !read.task().has_terminal_at(0, self.terminal.device)
            || self.terminal.has_unread_input()?
        {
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
