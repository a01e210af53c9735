//! Keeps each interpreted harness loaded for a whole class, and forks its runs from there.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Runner;
use super::sandbox::{Command, Folder, ForkServer, Process, Wiring};
use super::seed::Seeding;
use crate::model::launch::{Files, Program, Setup};

/// Each takes 10 to 40 MB. Any further harness or seed is started afresh.
const MAX_KEPT: usize = 8;

/// All that an interpreter has seen by the time it is ready. The seed fixes the hashes of its strings.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    path: PathBuf,
    args: Vec<String>,
    env: Vec<(String, String)>,
    harness: Files,
    seed: u64,
}

pub struct LoadedHarness {
    server: ForkServer,
    folder: Folder,
}

type Slot = Arc<OnceLock<Option<Arc<LoadedHarness>>>>;

#[derive(Default)]
pub struct LoadedHarnesses(Mutex<HashMap<Key, Slot>>);

impl Runner {
    /// `None` if this run has to be started afresh.
    pub(super) fn loaded_harness(
        &self,
        program: &Program,
        setup: &Setup,
        wiring: &Wiring,
    ) -> Option<Arc<LoadedHarness>> {
        let is_alike = setup.args.is_empty() && setup.env.is_empty() && wiring.terminal.is_none();
        if program.harness.is_empty() || !program.reserves_memory || !is_alike {
            return None;
        }
        let key = Key {
            path: program.path.clone(),
            args: program.args.clone(),
            env: program.env.clone(),
            harness: program.harness.clone(),
            seed: setup.seed,
        };
        let mut all = self
            .harnesses
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if all.len() >= MAX_KEPT && !all.contains_key(&key) {
            return None;
        }
        let slot = all.entry(key).or_default().clone();
        drop(all);
        let load = || self.load_harness(program, setup, wiring).ok().flatten();
        slot.get_or_init(|| load().map(Arc::new)).clone()
    }

    fn load_harness(
        &self,
        program: &Program,
        setup: &Setup,
        wiring: &Wiring,
    ) -> io::Result<Option<LoadedHarness>> {
        if !self.sandbox.can_serve_forks() {
            return Ok(None);
        }
        let folder = self.sandbox.folder()?.with_temporary()?;
        for (name, content) in &program.harness {
            folder.write(name, content)?;
        }
        let seeding = Seeding::new(setup.seed, &[])?;
        let start =
            |command: &Command, _: &Wiring| self.sandbox.start_fork_server(command, seeding.page());
        let server = self.execute(
            program,
            setup,
            &folder,
            &seeding,
            Wiring { ..*wiring },
            start,
        )?;
        Ok(server.map(|server| LoadedHarness { server, folder }))
    }

    pub(super) fn fork_harness(
        &self,
        loaded: &LoadedHarness,
        command: &Command,
        wiring: &Wiring,
    ) -> io::Result<Process> {
        // A traceback quotes the harness from where it was loaded.
        let readable = [command.readable, &[loaded.folder.path().to_owned()]].concat();
        let command = Command {
            readable: &readable,
            ..command.clone()
        };
        self.sandbox.fork_from(&loaded.server, &command, wiring)
    }
}
