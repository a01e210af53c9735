//! The compilers of this machine, and the proofs that come before a student is blamed for a build.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::tool::Tool;
use super::{Build, Recipe, c, rust};
use crate::model::error::{Error, Result};
use crate::model::outcome::{Fact, Finding, Status};
use crate::model::source::{Sources, Step, name_of};
use crate::run::Runner;
use crate::run::sandbox::{Folder, Sandbox};

/// Starts two processes and fills a mebibyte, as any build does.
const MACHINE_PROBE: &str = "head -c 1048576 /dev/zero | cat > probe";

type Proof = Arc<OnceLock<Result<bool>>>;

/// Each compiler is looked for when first needed.
pub struct Toolchains {
    pub(super) runner: Runner,
    /// For C, then C++.
    c: [OnceLock<Result<c::Compiler>>; 2],
    compiler_stand_in: OnceLock<Result<Folder>>,
    rust: OnceLock<Result<rust::Compiler>>,
    /// Where built crates are kept, if anywhere.
    cache: Option<PathBuf>,
    proofs: Mutex<HashMap<String, Proof>>,
    identities: Mutex<HashMap<String, Option<String>>>,
    /// Compiled files that are the same for a whole class.
    objects: Mutex<HashMap<String, Arc<[u8]>>>,
}

impl Toolchains {
    pub fn new(runner: Runner, cache: Option<PathBuf>) -> Self {
        Self {
            runner,
            c: Default::default(),
            compiler_stand_in: OnceLock::new(),
            rust: OnceLock::new(),
            cache,
            proofs: Mutex::default(),
            identities: Mutex::default(),
            objects: Mutex::default(),
        }
    }

    pub(super) fn sandbox(&self) -> &Sandbox {
        self.runner.sandbox()
    }

    pub(super) fn c(&self, dialect: &c::Dialect) -> Result<&c::Compiler> {
        self.c[usize::from(dialect.is_cpp)]
            .get_or_init(|| c::Compiler::find(dialect.as_static(), self.sandbox()))
            .as_ref()
            .map_err(Error::clone)
    }

    /// Written once: a script that is still open for writing, in any thread's child, cannot be run.
    pub(super) fn compiler_stand_in(&self) -> Result<PathBuf> {
        let written = self.compiler_stand_in.get_or_init(|| {
            let folder = self.sandbox().folder()?;
            folder.write_executable("compiler", c::STAND_IN.as_bytes())?;
            Ok(folder)
        });
        Ok(written
            .as_ref()
            .map_err(Error::clone)?
            .path()
            .join("compiler"))
    }

    pub(super) fn rust(&self) -> Result<&rust::Compiler> {
        let find = || rust::Compiler::find(self.cache.as_deref());
        self.rust.get_or_init(find).as_ref().map_err(Error::clone)
    }

    /// A build that fails is the student's doing only if the machine and the recipe are sound.
    pub fn build<'a>(&'a self, recipe: &'a Recipe, sources: Sources) -> Step<Build<'a>> {
        let replaced = replaced_files(recipe, &sources);
        match recipe.language.build(self, recipe, sources)? {
            Ok(mut build) => {
                build.findings.extend(replaced);
                Ok(Ok(build))
            }
            Err(mut refusal) => {
                if refusal.status == Status::Failed {
                    self.try_machine()?;
                    let try_recipe = || recipe.language.try_recipe(self, recipe).map(|()| true);
                    self.proved_once(&format!("{recipe:?}"), try_recipe)?;
                }
                refusal.findings.extend(replaced);
                Ok(Err(refusal))
            }
        }
    }

    /// Tried after each failure, since a disk can fill up halfway through a class.
    pub(super) fn try_machine(&self) -> Result<()> {
        let shell = Tool::new("/bin/sh".into());
        shell
            .run(
                self.sandbox(),
                &self.sandbox().folder()?,
                &["-c", MACHINE_PROBE],
            )?
            .or_grader_fault(&shell)
    }

    pub(super) fn shared_objects(&self) -> MutexGuard<'_, HashMap<String, Arc<[u8]>>> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What identifies some tools, looked at once for a whole class.
    pub(super) fn identified_once(
        &self,
        tools: String,
        identify: impl FnOnce() -> Option<String>,
    ) -> Option<String> {
        let mut known = self
            .identities
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        known.entry(tools).or_insert_with(identify).clone()
    }

    /// The answer to a question about the machine or the spec, which is the same for a whole class.
    pub(super) fn proved_once(
        &self,
        question: &str,
        prove: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        let mut proofs = self.proofs.lock().unwrap_or_else(PoisonError::into_inner);
        let proof = proofs.entry(question.to_owned()).or_default().clone();
        drop(proofs);
        proof.get_or_init(prove).clone()
    }
}

/// A note for each of the student's files that differs from the teacher's which takes its place.
fn replaced_files(recipe: &Recipe, sources: &Sources) -> Vec<Finding> {
    let differ = |one: &[u8], other: &[u8]| {
        let is_ink = |byte: &&u8| !byte.is_ascii_whitespace();
        one.iter().filter(is_ink).ne(other.iter().filter(is_ink))
    };
    let mut notes = Vec::new();
    for (name, teachers) in &recipe.provided {
        let mut copies = sources
            .files
            .iter()
            .filter(|(path, _)| name_of(path) == name);
        if let Some((path, _)) = copies.find(|(_, own)| differ(own, teachers)) {
            notes.push(Fact::ProvidedReplaced { name: path.clone() }.into());
        }
    }
    notes
}
