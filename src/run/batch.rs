//! A program between pipes: all its input is known beforehand.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

use super::output::OutputBuffer;
use super::{Input, Record, RunState, Runner, Turn};
use crate::model::launch::{Program, Setup};
use crate::run::sandbox::{ProcessEvent, Wiring};

/// Of standard error, the end is kept: that is where a crash is explained.
const ERRORS_KEPT: usize = 32 * 1024;

impl Runner {
    pub fn pipe(&self, program: &Program, setup: Setup, input: Arc<[u8]>) -> io::Result<Record> {
        self.run_piped(program, setup, input, true)
    }

    fn run_piped(
        &self,
        program: &Program,
        setup: Setup,
        input: Arc<[u8]>,
        may_fork: bool,
    ) -> io::Result<Record> {
        let (their_input, feed) = pipe_with(PipeFlags::CLOEXEC)?;
        let (stdout, their_output) = pipe_with(PipeFlags::CLOEXEC)?;
        let (stderr, their_errors) = pipe_with(PipeFlags::CLOEXEC)?;
        for ours in [&feed, &stdout, &stderr] {
            rustix::io::ioctl_fionbio(ours, true)?;
        }
        let (mut feed, mut unsent) = (Some(feed), &input[..]);
        top_up(&mut feed, &mut unsent)?;

        // We keep the program's ends open too: no pipe then breaks or hangs up, whatever it closes.
        let stdio = [
            their_input.as_fd(),
            their_output.as_fd(),
            their_errors.as_fd(),
        ];
        let limit = setup.limits.output;
        let wiring = Wiring {
            stdio,
            terminal: None,
            shared: None,
        };
        let forked = may_fork.then(|| self.fork(program, &setup, Some(stdio)));
        let mut running = match forked.transpose()?.flatten() {
            Some(running) => running,
            None => self.launch(program, setup, wiring)?,
        };
        let (mut output, mut errors) = (OutputBuffer::new(limit), Vec::new());
        let state = loop {
            let mut watched = vec![
                (stdout.as_fd(), PollFlags::IN),
                (stderr.as_fd(), PollFlags::IN),
            ];
            watched.extend(feed.as_ref().map(|feed| (feed.as_fd(), PollFlags::OUT)));
            let event = running.next_event(&watched, Duration::MAX)?;
            if let ProcessEvent::Nothing = event {
                running.pass_time(&watched, None)?;
            }
            top_up(&mut feed, &mut unsent)?;
            let (cpu, mut new_errors) = (running.process.cpu(), OutputBuffer::new(4 * ERRORS_KEPT));
            output.drain(&stdout, cpu)?;
            new_errors.drain(&stderr, cpu)?;
            errors.extend(new_errors.bytes);
            errors.drain(..errors.len().saturating_sub(ERRORS_KEPT));
            match event {
                _ if output.is_flood() => break RunState::Flooded,
                ProcessEvent::Ended(exit) => break exit.into(),
                ProcessEvent::Call(call) => running.process.proceed(call),
                ProcessEvent::Nothing => {}
            }
        };
        if running.process.has_strayed() {
            let setup = running.into_record(Vec::new(), state)?.setup;
            return self.run_piped(program, setup, input, false);
        }
        let state = output.settle(state, running.process.cpu());
        let turn = Turn {
            output: running.decode(&output.bytes),
            input: Some(Input::Piped(input)),
        };
        let errors = running.decode(&errors);
        Ok(Record {
            raw_output: output.bytes,
            errors,
            ..running.into_record(vec![turn], state)?
        })
    }
}

/// Writes as much input as the pipe takes, and closes it after the last byte.
fn top_up(feed: &mut Option<OwnedFd>, unsent: &mut &[u8]) -> io::Result<()> {
    let Some(pipe) = feed else { return Ok(()) };
    match rustix::io::write(pipe, unsent) {
        Ok(count) => *unsent = &unsent[count..],
        Err(Errno::AGAIN | Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    if unsent.is_empty() {
        *feed = None;
    }
    Ok(())
}
