//! Turns sources into a program. Compilers run inside the sandbox, since a source can name any file.

mod c;
mod commands;
mod diagnostics;
mod rust;
mod tool;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use c::CCompiler;
pub use rust::RustCompiler;

use crate::error::{Error, Result};
use crate::launch::Program;
use crate::outcome::Finding;
use crate::sandbox::{Folder, Sandbox};
use crate::spec::{Exercise, Recipe, Repair};
use crate::submission::{Refusal, Sources};
use crate::syntax::{Preprocessed, may_use_pointers};

/// The compilers of this machine, each looked for when first needed.
pub struct Toolchains {
    c: OnceLock<Result<CCompiler>>,
    rust: OnceLock<Result<RustCompiler>>,
    /// Where built crates are kept, if anywhere.
    cache: Option<PathBuf>,
}

/// How much a C program checks itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instrumentation {
    /// As the spec asks.
    Usual,
    /// Finds stray memory accesses.
    Address,
    /// Slower to build and start, but explains every trap.
    Verbose,
}

/// A teacher's `main`: its file's name, and its source.
pub type Driver = (String, String);

/// A program that built, with the means to build it in other ways.
pub struct Build<'a> {
    pub program: Program,
    /// As they were compiled, so after any repair. `None` for a program that came ready-built.
    pub sources: Option<Sources>,
    /// Warnings, and what a rescue did.
    pub findings: Vec<Finding>,
    pub repairs: Vec<Repair>,
    project: Project<'a>,
}

enum Project<'a> {
    C(c::Project<'a>),
    Rust(rust::Project<'a>),
    Fixed { _folder: Folder },
}

impl Toolchains {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            c: OnceLock::new(),
            rust: OnceLock::new(),
            cache,
        }
    }

    pub fn c(&self) -> Result<&CCompiler> {
        self.c
            .get_or_init(CCompiler::find)
            .as_ref()
            .map_err(Error::clone)
    }

    pub fn rust(&self) -> Result<&RustCompiler> {
        self.rust
            .get_or_init(|| RustCompiler::find(self.cache.as_deref()))
            .as_ref()
            .map_err(Error::clone)
    }

    /// Changes when the tools that build this exercise do. `None` if we cannot know them.
    pub fn identity(&self, exercise: &Exercise) -> Option<&str> {
        match exercise.recipe {
            Recipe::C { .. } => Some(&self.c().ok()?.version),
            Recipe::Rust { .. } => Some(&self.rust().ok()?.version),
            Recipe::Commands { .. } => None,
        }
    }

    pub fn build<'a>(
        &'a self,
        sandbox: &'a Sandbox,
        exercise: &'a Exercise,
        sources: Sources,
    ) -> Result<Result<Build<'a>, Refusal>> {
        match &exercise.recipe {
            Recipe::C { flags, repairs, .. } => c::build(
                &c::Settings {
                    sandbox,
                    compiler: self.c()?,
                    exercise,
                    flags,
                },
                sources,
                repairs,
            ),
            Recipe::Rust { flags, crates } => {
                rust::build(sandbox, self.rust()?, exercise, flags, crates, sources)
            }
            Recipe::Commands {
                build,
                run,
                readable,
            } => commands::build(sandbox, exercise, build.as_deref(), run, readable, sources),
        }
    }
}

impl<'a> Build<'a> {
    fn new(
        program: Program,
        sources: Sources,
        findings: Vec<Finding>,
        project: Project<'a>,
    ) -> Self {
        Self {
            program,
            sources: Some(sources),
            findings,
            repairs: Vec::new(),
            project,
        }
    }

    /// A program built elsewhere. It runs from a copy, so it learns nothing of where it came from.
    pub fn ready_made(sandbox: &Sandbox, path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::unreadable(path, cause);
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(unreadable(std::io::ErrorKind::IsADirectory.into()));
        }
        let content = std::fs::read(path).map_err(unreadable)?;
        if !content.starts_with(b"\x7fELF") && !content.starts_with(b"#!") {
            return Err(Error::call(crate::messages::message!(
                "not-a-program",
                path = path.to_string_lossy()
            )));
        }
        let folder = sandbox.folder()?;
        let mut program = native(folder.write_executable("program", &content)?);
        // A program that was built with it names its entry point.
        program.address_sanitizer = content.windows(11).any(|bytes| bytes == b"__asan_init");
        let project = Project::Fixed { _folder: folder };
        Ok(Self {
            program,
            sources: None,
            findings: Vec::new(),
            repairs: Vec::new(),
            project,
        })
    }

    /// The student's code under a teacher's `main`, or why they do not go together.
    pub fn with_driver(&self, driver: &Driver) -> Result<Result<Program, Finding>> {
        match &self.project {
            Project::C(project) => project.with_driver(driver),
            Project::Rust(project) => project.with_driver(driver),
            Project::Fixed { .. } => Ok(Ok(self.program.clone())),
        }
    }

    /// `None` when this machine, or this language, has no sanitizers.
    pub fn instrumented(
        &self,
        level: Instrumentation,
        driver: Option<&Driver>,
    ) -> Result<Option<Program>> {
        match &self.project {
            Project::C(project) => project.instrumented(level, driver),
            _ => Ok(None),
        }
    }

    /// False when the address sanitizer could find nothing, since the code has no array and no pointer.
    pub fn may_use_pointers(&self) -> bool {
        !matches!(&self.project, Project::C(project) if project.is_above_suspicion)
            || self.code().iter().any(|(_, text)| may_use_pointers(text))
    }

    /// The first of these addresses in an instrumented program that is in the student's own code.
    pub fn source_line(&self, program: &Program, addresses: &[u64]) -> Option<(String, u32)> {
        match &self.project {
            Project::C(project) => project.source_line(program, addresses),
            _ => None,
        }
    }

    /// A hint, if the compiler can see a variable that is read before it is set.
    pub fn unset_variable(&self) -> Option<Finding> {
        if let Project::C(project) = &self.project {
            project.unset_variable()
        } else {
            None
        }
    }

    /// `None` when the source is not C, or has no macro or conditional that could matter.
    pub fn preprocessed(&self) -> Result<Option<Preprocessed>> {
        match &self.project {
            Project::C(project) => project.preprocessed(),
            _ => Ok(None),
        }
    }

    /// The student's files that hold the program's code, with their text.
    pub fn code(&self) -> Vec<(String, String)> {
        let Some(sources) = &self.sources else {
            return Vec::new();
        };
        let names = match &self.project {
            Project::C(project) => project.own_files(),
            Project::Rust(project) => project.own_files(),
            Project::Fixed { .. } => sources.units.clone(),
        };
        names
            .into_iter()
            .filter_map(|name| Some((name.clone(), sources.text(&name)?)))
            .collect()
    }
}

/// An executable that may read nothing of its build but itself.
fn native(path: PathBuf) -> Program {
    Program {
        readable: vec![path.clone()],
        path,
        args: vec!["./program".to_owned()],
        ..Program::default()
    }
}
