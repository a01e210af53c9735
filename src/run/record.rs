//! What a run was given, what it printed and how it ended.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::Observed;
use super::terminal::CTRL_C;
use crate::model::launch::{CrashProof, CrashSign, Program, Setup, check_line};
use crate::run::sandbox::{Exit, Folder, Limit};
use crate::text::dialogue::Typed;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// Text, then Enter.
    Line(String),
    /// Text delivered without Enter.
    Keys(String),
    /// Ctrl-D.
    End,
    /// Ctrl-C.
    Interrupt,
    /// The whole of standard input, through a pipe.
    Piped(Arc<[u8]>),
}

impl From<&Typed> for Input {
    fn from(typed: &Typed) -> Self {
        match typed {
            Typed::Line(line) => Self::Line(line.clone()),
            Typed::End => Self::End,
            Typed::Interrupt => Self::Interrupt,
        }
    }
}

impl Input {
    /// What a program that reads it gets. Nothing is the end of input.
    pub fn as_read(&self) -> Vec<u8> {
        match self {
            Self::Line(text) => [text.as_bytes(), b"\n"].concat(),
            Self::Keys(text) => text.as_bytes().to_vec(),
            Self::End => Vec::new(),
            Self::Interrupt => vec![CTRL_C],
            Self::Piped(bytes) => bytes.to_vec(),
        }
    }
}

/// What was typed, if anything, and what the program printed until it next waited.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    pub input: Option<Input>,
    pub output: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunState {
    Waiting,
    Exited(i32),
    Killed(i32),
    Exceeded(Limit),
    Flooded,
}

impl RunState {
    /// Whether the program crashed or ran into a limit.
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Waiting | Self::Exited(_))
    }
}

impl From<Exit> for RunState {
    fn from(exit: Exit) -> Self {
        match exit {
            Exit::Code(code) => Self::Exited(code),
            Exit::Signal(signal) => Self::Killed(signal),
            Exit::Exceeded(limit) => Self::Exceeded(limit),
        }
    }
}

/// A finished run.
#[derive(Debug)]
pub struct Record {
    pub program: Program,
    pub setup: Setup,
    pub turns: Vec<Turn>,
    pub state: RunState,
    /// Of a piped run: standard output as it was written, and standard error.
    pub raw_output: Vec<u8>,
    pub errors: String,
    pub observed: Observed,
    /// When its last turn began and ended, on the clock of its timers.
    pub last_turn_span: Range<Duration>,
    pub refused_call: Option<&'static str>,
    /// The folder that it ran in, with whatever it wrote. Take it to remove it. A run that
    /// touched no file may have none.
    pub folder: Option<Folder>,
}

impl Record {
    pub fn without_folder(&self) -> Self {
        Self {
            program: self.program.clone(),
            setup: self.setup.clone(),
            turns: self.turns.clone(),
            raw_output: self.raw_output.clone(),
            errors: self.errors.clone(),
            observed: self.observed.clone(),
            last_turn_span: self.last_turn_span.clone(),
            folder: None,
            ..*self
        }
    }

    pub fn inputs(&self) -> Vec<Input> {
        self.turns
            .iter()
            .filter_map(|turn| turn.input.clone())
            .collect()
    }

    /// Of each turn.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.turns.iter().map(|turn| &*turn.output)
    }

    /// Its input as a person would type it, with no end. `None` if a terminal could not take it.
    pub fn as_typed_lines(&self) -> Option<Vec<Input>> {
        const MAX_LINES: usize = 2000;
        let mut lines = Vec::new();
        for input in self.inputs() {
            match input {
                Input::End => break,
                Input::Piped(bytes) => {
                    for line in std::str::from_utf8(&bytes).ok()?.lines() {
                        check_line(line).ok()?;
                        lines.push(Input::Line(line.to_owned()));
                    }
                }
                typed => lines.push(typed),
            }
        }
        (lines.len() <= MAX_LINES).then_some(lines)
    }

    /// Where a dying program explains itself.
    pub fn last_words(&self) -> &str {
        match self.turns.last() {
            Some(Turn {
                input: Some(Input::Piped(_)),
                ..
            })
            | None => &self.errors,
            Some(turn) => &turn.output,
        }
    }

    /// Whether it was killed by a signal, or ended as its runtime does after a crash.
    pub fn crashed(&self) -> bool {
        let RunState::Exited(status) = self.state else {
            return matches!(self.state, RunState::Killed(_));
        };
        let mut signs = self.program.crash_signs.iter();
        self.died_loading() || signs.any(|sign| sign.status == status && self.bears_out(sign))
    }

    fn bears_out(&self, sign: &CrashSign) -> bool {
        let observed = &self.observed;
        match sign.proof {
            CrashProof::Return if observed.library_loaded => !observed.called_exit,
            CrashProof::UnwoundReturn if observed.library_loaded => {
                !observed.called_exit && observed.unwound
            }
            _ => self.last_words().contains(sign.words),
        }
    }

    /// Whether it crashed or was stopped, whatever its exit status says.
    pub fn died(&self) -> bool {
        self.state.is_fault() || self.crashed()
    }

    /// Whether it died before any of its own code ran, for want of room.
    pub fn died_loading(&self) -> bool {
        let says = |words| self.last_words().contains(words);
        !self.observed.library_loaded
            && match self.state {
                RunState::Exited(127) => says("failed to map segment") || says("cannot allocate"),
                state => state == RunState::Killed(libc::SIGSEGV),
            }
    }

    pub fn hit_limit(&self) -> bool {
        matches!(self.state, RunState::Exceeded(_) | RunState::Flooded)
            || (self.observed.allocation_failed && self.died())
    }
}
