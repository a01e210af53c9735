//! The compilers of this machine, and the proofs that come before a student is blamed for a build.

use std::any::Any;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::tool::{Tool, ToolOutput};
use super::{Build, NAMED, Profile, Recipe};
use crate::model::error::{Error, Result};
use crate::model::launch::{Program, Setup};
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding, Status};
use crate::model::source::{Sources, Step, name_of};
use crate::run::sandbox::{Exit, Sandbox};
use crate::run::{RunState, Runner};

/// Starts two processes and fills a mebibyte, as any build does.
const MACHINE_PROBE: &str = "head -c 1048576 /dev/zero | cat > probe";

type SelfTestResult = Arc<OnceLock<Result<bool>>>;

type Found = OnceLock<Result<Box<dyn Any + Send + Sync>>>;

/// A language's compiler or interpreter.
#[derive(Clone, Debug)]
pub struct Toolchain {
    pub path: PathBuf,
    /// Its name and version, on one line.
    pub version: String,
}

/// An assignment and a right answer, which try every stage of marking.
pub struct SelfTest {
    pub language: &'static str,
    pub spec: &'static str,
    pub file: &'static str,
    pub source: &'static str,
}

/// Each compiler is looked for when first needed.
pub struct Toolchains {
    pub(super) runner: Runner,
    /// One for each language of [`NAMED`].
    found: Vec<Found>,
    /// Where built libraries are kept, if anywhere.
    pub(super) cache: Option<PathBuf>,
    proofs: Mutex<HashMap<String, SelfTestResult>>,
    identities: Mutex<HashMap<String, Option<String>>>,
    /// Compiled files that are the same for a whole class.
    objects: Mutex<HashMap<String, Arc<[u8]>>>,
}

impl Toolchains {
    pub fn new(runner: Runner, cache: Option<PathBuf>) -> Self {
        Self {
            runner,
            found: NAMED.iter().map(|_| OnceLock::new()).collect(),
            cache,
            proofs: Mutex::default(),
            identities: Mutex::default(),
            objects: Mutex::default(),
        }
    }

    pub(super) fn sandbox(&self) -> &Sandbox {
        self.runner.sandbox()
    }

    /// A language's tools, in a type of its own. They are looked for once.
    pub(super) fn of<T: Any + Send + Sync>(
        &self,
        profile: &Profile,
        find: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        let mismatch = || Error::grader(message!("internal-error"));
        let at = NAMED.iter().position(|known| known.name() == profile.name);
        let found = self.found[at.ok_or_else(mismatch)?].get_or_init(|| Ok(Box::new(find()?)));
        let found = found.as_ref().map_err(Error::clone)?;
        found.downcast_ref().ok_or_else(mismatch)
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

    /// For a right program, which `tool` built.
    pub(super) fn try_running(&self, program: &Program, tool: &Tool) -> Result<()> {
        let record = self.runner.pipe(program, Setup::default(), [].into())?;
        let exit = Exit::Code((record.state != RunState::Exited(0)).into());
        let text = record.errors;
        ToolOutput {
            exit,
            text,
            time: tool.time,
        }
        .or_grader_fault(tool)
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
