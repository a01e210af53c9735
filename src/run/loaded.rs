//! Keeps programs loaded between runs, and forks runs from them.
//!
//! A forked run may only compute, read its input and print. At any other system call it has strayed:
//! it is dropped, and the program is started afresh from then on. So the two ways give the same
//! result, and forks have nothing to share but a pipe and a page, which are wiped in between.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use super::clock::Clock;
use super::seed::Seeding;
use super::terminal::ForkOutput;
use super::{RunStart, Runner, Running, executable};
use crate::model::launch::{Limits, Program, Setup, Variant};
use crate::run::sandbox::{Folder, ForkTemplate};

/// A program, its sanitized builds and a driver or two.
const KEPT_PER_THREAD: usize = 4;

#[derive(PartialEq)]
struct TemplateKey {
    /// A child is killed when the thread that started it ends.
    thread: ThreadId,
    path: PathBuf,
    args: Vec<String>,
    limits: Limits,
}

struct Loaded {
    template: ForkTemplate,
    seeding: Seeding,
    fork_output: Arc<ForkOutput>,
    /// As the page holds them, which is wiped between two forks.
    paths: Vec<u8>,
    _folder: Folder,
}

enum Kept {
    Ready(Box<Loaded>),
    CannotFork,
}

/// The programs that were run last, oldest first.
#[derive(Default)]
pub struct LoadedPrograms(Mutex<Vec<(TemplateKey, Kept)>>);

impl LoadedPrograms {
    fn all(&self) -> MutexGuard<'_, Vec<(TemplateKey, Kept)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, key: &TemplateKey) -> Option<Kept> {
        let mut all = self.all();
        let at = all.iter().rposition(|(known, _)| known == key)?;
        Some(all.remove(at).1)
    }

    fn keep(&self, key: TemplateKey, kept: Kept) {
        let mut all = self.all();
        let own: Vec<usize> = (0..all.len())
            .filter(|&at| all[at].0.thread == key.thread)
            .collect();
        let oldest = (own.len() >= KEPT_PER_THREAD).then(|| all.remove(own[0]));
        all.push((key, kept));
        // Ending a process takes time, which other threads need not wait for.
        drop(all);
        drop(oldest);
    }
}

/// A loaded program, for as long as one of its forks runs.
pub struct Lease {
    key: TemplateKey,
    loaded: Box<Loaded>,
    pub runner: Runner,
    pub program: Program,
}

impl Lease {
    pub fn fork_output(&self) -> Arc<ForkOutput> {
        self.loaded.fork_output.clone()
    }

    /// For when the fork is gone.
    pub fn give_back(self, has_strayed: bool) {
        self.loaded.fork_output.wipe();
        // What one variant of a program does tells nothing of the next.
        let kept = if has_strayed && self.program.variant == Variant::default() {
            Kept::CannotFork
        } else {
            Kept::Ready(self.loaded)
        };
        self.runner.loaded.keep(self.key, kept);
    }
}

impl Runner {
    /// Ends the programs that this thread keeps loaded, and any whose build has been deleted.
    pub fn unload(&self) {
        let thread = thread::current().id();
        let is_done =
            |(key, _): &mut (TemplateKey, Kept)| key.thread == thread || !key.path.exists();
        let done: Vec<_> = self.loaded.all().extract_if(.., is_done).collect();
        // Outside the lock, as in `keep`.
        drop(done);
    }

    /// `None` if this run has to be started afresh. Without `pipes`, the caller plays its terminal.
    pub(super) fn fork(
        &self,
        program: &Program,
        setup: &Setup,
        pipes: Option<[BorrowedFd; 3]>,
    ) -> io::Result<Option<Running>> {
        let is_bare = program.files.is_empty()
            && program.harness.is_empty()
            && setup.files.is_empty()
            && setup.tree.is_empty()
            && setup.args.is_empty()
            && setup.env.is_empty()
            && setup.interrupts.is_empty();
        let would_stray = program.reserves_memory || program.variant == Variant::SWEEP;
        if !self.sandbox.kernel().forks || would_stray || !is_bare {
            return Ok(None);
        }
        let key = TemplateKey {
            thread: thread::current().id(),
            path: program.path.clone(),
            args: program.args.clone(),
            limits: setup.limits,
        };
        let kept = match self.loaded.take(&key) {
            Some(kept) => kept,
            None => self.load(program, setup)?,
        };
        let Kept::Ready(mut loaded) = kept else {
            self.loaded.keep(key, Kept::CannotFork);
            return Ok(None);
        };
        let mut seeding = loaded.seeding.reuse(setup.seed, &setup.rand)?;
        seeding.set_heap_for(program)?;
        for &length in &loaded.template.early_draws {
            seeding.draw(length);
        }
        seeding.set_variant(program.variant)?;
        seeding.set_paths(&loaded.paths)?;
        let Some(process) = loaded.template.fork(pipes)? else {
            return Ok(None);
        };
        Ok(Some(Running {
            process,
            seeding,
            clock: Clock::new(),
            setup: setup.clone(),
            origin: RunStart::Forked(Box::new(Lease {
                key,
                loaded,
                runner: self.clone(),
                program: program.clone(),
            })),
            sandbox: self.sandbox.clone(),
            program: program.clone(),
        }))
    }

    fn load(&self, program: &Program, setup: &Setup) -> io::Result<Kept> {
        if !executable::runs_nothing_while_loading(&program.path) {
            return Ok(Kept::CannotFork);
        }
        let (folder, fork_output) = (self.sandbox.folder()?, ForkOutput::open()?);
        let seeding = Seeding::for_template()?;
        let wiring = fork_output.wiring();
        let template = self.execute(
            program,
            setup,
            &folder,
            &seeding,
            wiring,
            |command, wiring| self.sandbox.load(command, wiring),
        )?;
        Ok(match template {
            // What a library says as it loads belongs in every run.
            Some(template) if !fork_output.wipe() => Kept::Ready(Box::new(Loaded {
                template,
                seeding,
                fork_output: Arc::new(fork_output),
                paths: self.surroundings.paths(program, &folder),
                _folder: folder,
            })),
            _ => Kept::CannotFork,
        })
    }
}
