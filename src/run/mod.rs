//! Runs an executable and records what happened: under a terminal, turn by turn, or through pipes.
//! It knows nothing of specs or marks.

mod batch;
mod clock;
mod console;
mod dates;
mod echo;
mod executable;
mod harnesses;
mod heap;
mod launcher;
mod loaded;
mod output;
mod record;
pub mod sandbox;
mod schedule;
mod seed;
mod session;
mod surroundings;
mod sweep;
mod terminal;
mod waiting;

use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::Arc;
use std::time::Duration;

use rustix::event::PollFlags;

pub use launcher::{Conversation, Launcher};
pub use record::{Input, Record, RunState, Turn};
pub use seed::Observed;
pub use session::Session;
pub use sweep::{Sweep, SweptRun};

use crate::model::error::{Error, Result};
use crate::model::launch::{Limits, MEMORY_LIMIT, Program, Setup};
use crate::model::messages::message;
use crate::text::decode;
use clock::Clock;
use harnesses::LoadedHarnesses;
use loaded::{Lease, LoadedPrograms};
use sandbox::{Command, Folder, MIB, Process, ProcessEvent, Sandbox, Wiring};
use seed::Seeding;
use surroundings::Surroundings;

#[derive(Clone)]
pub struct Runner {
    loaded: Arc<LoadedPrograms>,
    harnesses: Arc<LoadedHarnesses>,
    surroundings: Arc<Surroundings>,
    sandbox: Arc<Sandbox>,
}

impl Runner {
    pub fn new(confined: bool) -> Result<Self> {
        let scratch = std::env::temp_dir();
        let path = scratch.to_string_lossy();
        // Both separate the entries of `LD_PRELOAD`.
        let real_path = scratch.canonicalize().unwrap_or_default();
        if real_path.to_string_lossy().contains([' ', ':']) {
            return Err(Error::grader(message!("scratch-misnamed", path = path)));
        }
        Self::in_scratch_folder(confined).map_err(|cause| {
            let cause = cause.kind().to_string();
            Error::grader(message!("scratch-unusable", path = path, cause = cause))
        })
    }

    fn in_scratch_folder(confined: bool) -> io::Result<Self> {
        let sandbox = Sandbox::new(confined)?;
        Ok(Self {
            loaded: Arc::default(),
            harnesses: Arc::default(),
            surroundings: Arc::new(Surroundings::new(&sandbox)?),
            sandbox: Arc::new(sandbox),
        })
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    fn launch(&self, program: &Program, setup: Setup, wiring: Wiring) -> io::Result<Running> {
        let harness = self.loaded_harness(program, &setup, &wiring);
        let origin = dates::origin();
        let folder = self.sandbox.folder()?.with_temporary()?;
        for (name, content) in program.files.iter().chain(&program.harness) {
            folder.write_executable(name, content)?;
        }
        for (name, content) in &setup.files {
            folder.write(name, content)?;
        }
        folder.write_tree(&setup.tree)?;
        let seeding = Seeding::new(setup.seed, &setup.rand)?;
        seeding.set_heap_for(program)?;
        dates::begin(&seeding, folder.path(), origin)?;
        // Ctrl-C can come in the middle of a sleep.
        if !setup.interrupts.is_empty() {
            seeding.use_schedule(true)?;
        }
        let process = self.execute(
            program,
            &setup,
            &folder,
            &seeding,
            wiring,
            |command, wiring| {
                let forked = harness
                    .as_ref()
                    .and_then(|loaded| self.fork_harness(loaded, command, wiring).ok());
                forked.map_or_else(|| self.sandbox.spawn(command, wiring), Ok)
            },
        )?;
        Ok(Running {
            process,
            sandbox: self.sandbox.clone(),
            seeding,
            clock: Clock::new(),
            program: program.clone(),
            setup,
            origin: RunStart::Afresh(folder),
        })
    }

    /// Has `start` start the program, which is the same command for a run and for a template.
    fn execute<T>(
        &self,
        program: &Program,
        setup: &Setup,
        folder: &Folder,
        seeding: &Seeding,
        wiring: Wiring,
        start: impl Fn(&Command, &Wiring) -> io::Result<T>,
    ) -> io::Result<T> {
        seeding.set_variant(program.variant)?;
        seeding.set_paths(&self.surroundings.paths(program, folder))?;
        let mut readable = program.readable.clone();
        readable.push(self.surroundings.path().to_owned());
        let command = Command {
            program: &program.path,
            args: program
                .args
                .iter()
                .map(|arg| arg.replace(MEMORY_LIMIT, &setup.limits.memory.to_string()))
                .chain(setup.args.iter().cloned())
                .map(OsString::from)
                .collect(),
            env: self.surroundings.environment(program, setup, folder),
            folder: folder.path(),
            readable: &readable,
            limits: sandbox_limits(program, setup.limits),
        };
        let wiring = Wiring {
            shared: Some(seeding.page()),
            ..wiring
        };
        let mut attempts = 0..100;
        loop {
            match start(&command, &wiring) {
                // Another thread's child can hold a file that we have just written, until its own `exec`.
                Err(error)
                    if error.kind() == io::ErrorKind::ExecutableFileBusy
                        && attempts.next().is_some() =>
                {
                    std::thread::sleep(Duration::from_millis(5));
                }
                started => return started,
            }
        }
    }
}

fn sandbox_limits(program: &Program, limits: Limits) -> sandbox::ResourceLimits {
    let factor = if program.address_sanitizer { 3 } else { 1 };
    sandbox::ResourceLimits {
        cpu: limits.cpu * factor + program.overhead.cpu,
        memory: limits.memory * u64::from(factor) + program.overhead.memory,
        bound_address_space: !program.address_sanitizer && !program.reserves_memory,
        tasks: 512,
        file_size: 16 * MIB,
        disk: 64 * MIB,
        open_files: 1024,
        census_period: sandbox::CLOSE_CENSUS,
    }
}

enum RunStart {
    Afresh(Folder),
    Forked(Box<Lease>),
}

/// What terminal and piped runs have in common. The process is dropped before its origin.
struct Running {
    process: Process,
    seeding: Seeding,
    clock: Clock,
    program: Program,
    setup: Setup,
    origin: RunStart,
    sandbox: Arc<Sandbox>,
}

impl Running {
    /// Waits as [`Process::next_event`] does, and answers the calls that concern the seed or the clock.
    fn next_event(
        &mut self,
        watched: &[(BorrowedFd, PollFlags)],
        patience: Duration,
    ) -> io::Result<ProcessEvent> {
        let patience = patience.min(self.clock.pause());
        match self.process.next_event(watched, patience)? {
            ProcessEvent::Call(notice) if notice.starts_task() => {
                self.seeding.use_schedule(true)?;
                self.clock.look_soon();
                self.process.proceed(notice);
                Ok(ProcessEvent::Nothing)
            }
            ProcessEvent::Call(notice) if notice.is_getrandom() => {
                self.seeding.answer_getrandom(&self.process, notice);
                Ok(ProcessEvent::Nothing)
            }
            event => Ok(event),
        }
    }

    fn decode(&self, bytes: &[u8]) -> String {
        let text = self.sandbox.without_scratch_paths(&decode::output(bytes));
        self.program
            .filters
            .iter()
            .fold(text, |text, filter| filter(text))
    }

    fn into_record(mut self, turns: Vec<Turn>, state: RunState) -> io::Result<Record> {
        self.process.stop();
        let observed = self.seeding.observed()?;
        let refused_call = self.process.refused_call().or(self.seeding.refused_call()?);
        let folder = match self.origin {
            RunStart::Afresh(folder) => Some(folder),
            RunStart::Forked(lease) => {
                lease.give_back(self.process.has_strayed());
                None
            }
        };
        Ok(Record {
            turns,
            state,
            raw_output: Vec::new(),
            errors: String::new(),
            observed,
            last_turn_span: self.clock.turn_so_far(),
            refused_call,
            program: self.program,
            setup: self.setup,
            folder,
        })
    }
}
