//! A program that built, and what can then be asked of it.

use std::path::Path;
use std::sync::Arc;

use super::frameworks::TestFiles;
use super::syntax::{Edit, Preprocessed};
use super::tool::native;
use super::{Allowance, Recipe, Toolchains, crash};
use crate::model::error::{Error, Result};
use crate::model::launch::Program;
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding, Status};
use crate::model::source::{Refusal, Step};
use crate::run::Record;
use crate::run::sandbox::Folder;
use crate::text::stray_byte;

/// A teacher's `main`, which stands in for the student's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Driver {
    pub name: String,
    pub source: Arc<str>,
    /// Whether it runs `calls` or `tests`, and not a `main` that the teacher wrote.
    pub is_harness: bool,
    /// For a file of tests, which `name` then is. `source` is empty.
    pub tests: Option<Arc<TestFiles>>,
}

impl Driver {
    pub fn of_tests(file: &str, tests: Arc<TestFiles>) -> Self {
        Self {
            name: file.to_owned(),
            source: "".into(),
            is_harness: true,
            tests: Some(tests),
        }
    }
}

impl Driver {
    /// No file of a spec can have this name.
    const OF_CALLS: &str = "/calls";

    /// From [`CallHarness::source`](super::calls::CallHarness::source).
    pub fn of_calls(source: String) -> Self {
        Self {
            name: Self::OF_CALLS.to_owned(),
            source: source.into(),
            is_harness: true,
            tests: None,
        }
    }

    pub fn runs_calls(&self) -> bool {
        self.name == Self::OF_CALLS
    }
}

pub struct Build<'a> {
    pub program: Program,
    /// The student's files that hold the program's code, with their text as it was compiled. Empty
    /// for a program that came ready-built.
    pub code: Vec<(String, String)>,
    /// Warnings, and what a rescue did.
    pub findings: Vec<Finding>,
    pub allowances: Vec<Allowance>,
    pub project: Box<dyn Project + 'a>,
}

/// How closely a program watches itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Checking {
    /// Finds stray memory accesses.
    Addresses,
    /// Slower to build and start, but explains every crash, and keeps no output in a buffer.
    Crashes,
    /// Finds data races between threads.
    Races,
}

/// A build that watches itself, or why there is none.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one for each build")]
pub enum Checked {
    Built(Program),
    /// This language has no such build, or on this machine even a right program has none.
    Unavailable,
    /// A right program has one, and this one does not.
    Refused,
}

/// What a checked build said as it stopped a run.
pub struct SanitizerReport {
    pub finding: Finding,
    /// What the program itself printed in its last turn.
    pub own_output: String,
}

/// What the runs of an exercise showed. A hint needs its sign here and its cause in the source.
#[derive(Clone, Debug, Default)]
pub struct Symptoms {
    pub has_failure: bool,
    pub wrong_output: bool,
    pub died: bool,
    pub wants_input: bool,
    pub skipped_a_read: bool,
    pub repeated_itself: bool,
    pub printed_zero: bool,
    pub waited_without_prompt: bool,
    pub rand_without_srand: bool,
    /// A line of text after which the program loops for good, and does not after a number.
    pub loops_after: Option<String>,
}

/// A variable that may be read before it is set, where the value that the build leaves in it may be lucky.
pub struct UnsetRead {
    /// What to say if the refill changes a verdict. An edit is to its file.
    pub cause: Finding,
    pub refill: Refill,
}

/// Makes a variable start from another value.
pub enum Refill {
    Edit(Edit),
    Flag(&'static str),
}

/// The means to build a program in other ways, and to read what becomes of it.
pub trait Project: Send + Sync {
    /// The student's code under a teacher's `main`, or why they do not go together.
    fn with_driver(&self, _driver: &Driver) -> Step<Program> {
        Ok(Err(Refusal::new(Status::Skipped, Fact::SkippedNoSource)))
    }

    fn checked(&self, _checking: Checking, _driver: Option<&Driver>) -> Result<Checked> {
        Ok(Checked::Unavailable)
    }

    /// For a checked build that would not start: whether a right program's would have.
    fn why_unchecked(&self, _checking: Checking) -> Result<Checked> {
        Ok(Checked::Unavailable)
    }

    /// False when a checked build could find nothing, since the code has no array and no pointer.
    fn may_use_pointers(&self) -> bool {
        true
    }

    fn sanitizer_report(&self, _record: &Record) -> Option<SanitizerReport> {
        None
    }

    /// Why a run crashed, as far as that run shows.
    fn crash(&self, record: &Record) -> Finding;

    /// The line that an interpreter complained of and went past.
    fn complaint(&self, _record: &Record) -> Option<Finding> {
        None
    }

    /// The blocks that a run never freed, by the line that allocated them.
    fn leaks(&self, _record: &Record) -> Vec<Finding> {
        Vec::new()
    }

    /// The code once macros are expanded, in a language that has them.
    fn preprocessed(&self) -> Step<Option<Box<dyn Preprocessed>>> {
        Ok(Ok(None))
    }

    fn unset_reads(&self) -> Vec<UnsetRead> {
        Vec::new()
    }

    fn hints(&self, _symptoms: &Symptoms) -> Vec<Finding> {
        Vec::new()
    }
}

impl<'a> Build<'a> {
    pub fn new(
        mut program: Program,
        code: Vec<(String, String)>,
        project: impl Project + 'a,
    ) -> Self {
        program.filters.extend(stray_byte::filter_for(&code));
        Self {
            program,
            code,
            findings: Vec::new(),
            allowances: Vec::new(),
            project: Box::new(project),
        }
    }

    /// A program built elsewhere. It runs from a copy, so it learns nothing of where it came from.
    pub fn ready_made(tools: &Toolchains, recipe: &Recipe, path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::unreadable(path, cause);
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(unreadable(std::io::ErrorKind::IsADirectory.into()));
        }
        let content = std::fs::read(path).map_err(unreadable)?;
        if !content.starts_with(b"\x7fELF") && !content.starts_with(b"#!") {
            let path = path.to_string_lossy();
            return Err(Error::call(message!("not-a-program", path = path)));
        }
        let folder = tools.sandbox().folder()?;
        let program = native(folder.write_executable("program", &content)?, recipe);
        let program = crash::on_unknown_runtime(program, "", &content);
        Ok(Self::new(
            program,
            Vec::new(),
            ReadyMade { _folder: folder },
        ))
    }

    pub fn has_source(&self) -> bool {
        !self.code.is_empty()
    }
}

struct ReadyMade {
    _folder: Folder,
}

impl Project for ReadyMade {
    fn crash(&self, record: &Record) -> Finding {
        crash::explain(record, |file| Some(file.to_owned()))
    }
}
