//! The ways to start a program, as judging needs them. A test can answer in a program's place.

use std::io;
use std::sync::Arc;

use super::{Input, Record, RunState, Runner, Session, Turn};
use crate::model::launch::{Program, Setup};

pub trait Launcher: Send + Sync {
    /// Starts a program under a terminal, and returns when it first waits for input, or ends.
    fn converse(&self, program: &Program, setup: Setup) -> io::Result<Box<dyn Conversation>>;

    /// Runs a program to its end, with all its input known beforehand.
    fn pipe(&self, program: &Program, setup: Setup, input: Arc<[u8]>) -> io::Result<Record>;

    /// Gives a program the inputs of an earlier run, for as long as it asks for them.
    fn replay(&self, program: &Program, setup: Setup, inputs: &[Input]) -> io::Result<Record> {
        if let [Input::Piped(input)] = inputs {
            return self.pipe(program, setup, input.clone());
        }
        type_all(self.converse(program, setup)?, inputs)
    }
}

/// A program under a terminal, driven one turn at a time.
pub trait Conversation {
    fn state(&self) -> RunState;

    fn turns(&self) -> &[Turn];

    /// Types an input, and returns when the program next waits, or ends. Does nothing once it has ended.
    fn send(&mut self, input: Input) -> io::Result<()>;

    /// Ends the program if it is still there.
    fn finish(self: Box<Self>) -> io::Result<Record>;

    /// What the program printed since the last input.
    fn output(&self) -> &str {
        self.turns().last().map_or("", |turn| &turn.output)
    }
}

impl Launcher for Runner {
    fn converse(&self, program: &Program, setup: Setup) -> io::Result<Box<dyn Conversation>> {
        Ok(Box::new(self.start(program, setup)?))
    }

    fn pipe(&self, program: &Program, setup: Setup, input: Arc<[u8]>) -> io::Result<Record> {
        Runner::pipe(self, program, setup, input)
    }

    fn replay(&self, program: &Program, setup: Setup, inputs: &[Input]) -> io::Result<Record> {
        if let [Input::Piped(input)] = inputs {
            return self.pipe(program, setup, input.clone());
        }
        type_all(Box::new(self.open_session(program, setup, true)?), inputs)
    }
}

fn type_all(mut conversation: Box<dyn Conversation>, inputs: &[Input]) -> io::Result<Record> {
    for input in inputs {
        conversation.send(input.clone())?;
    }
    conversation.finish()
}

impl Conversation for Session {
    fn state(&self) -> RunState {
        Session::state(self)
    }

    fn turns(&self) -> &[Turn] {
        Session::turns(self)
    }

    fn send(&mut self, input: Input) -> io::Result<()> {
        Session::send(self, input)
    }

    fn finish(self: Box<Self>) -> io::Result<Record> {
        Session::finish(*self)
    }
}
