//! All that depends on the language of a program: where its sources are, how it builds, what its
//! crashes mean and how its source reads. Compilers run inside the sandbox, since a source can name
//! any file.

/// As `?`, for the refusal inside a [`Step`].
macro_rules! or_refuse {
    ($step:expr) => {
        match $step {
            Ok(product) => product,
            Err(refusal) => return Ok(Err(refusal)),
        }
    };
}

mod build;
mod c;
mod command;
mod crash;
mod diagnostics;
mod draft;
pub mod files;
pub mod functions;
mod python;
mod recipe;
pub mod repair;
mod rust;
pub mod syntax;
mod tool;
mod toolchains;
mod variants;

pub use build::{Build, Checked, Checking, Driver, Project, SanitizerReport, Symptoms};
pub use draft::{Draft, drafts};
pub use recipe::{Commands, Crate, Key, Recipe, Repair, Support};
pub use toolchains::Toolchains;
pub use variants::Variants;

use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::source::{File, Sources, Step, extension_of};
use functions::{Suite, TestFile};
use repair::{Costs, KnownCause, Repairer};
use syntax::Grammar;

/// The languages that a spec can name.
pub static NAMED: [&dyn Language; 4] = [&c::C, &c::CPP, &rust::Rust, &python::Python];
/// Of the files that may be a whole program, in these languages and in others that courses use.
pub const SOURCE_EXTENSIONS: &[&str] = &["c", "rs", "py", "cpp", "java"];
/// Any other, which the spec's own commands build and start.
pub static BY_COMMANDS: &dyn Language = &command::ByCommands;

/// What a file beside the program's root is to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Needed,
    /// Code without a `main`, which may be a part of the program or a mere draft.
    Companion,
}

/// `tests/suite/conformance.rs` holds what each must do.
pub trait Language: Sync {
    /// As a spec writes it.
    fn name(&self) -> &'static str;

    /// Of its source files, the usual one first. None for a language that takes any file.
    fn extensions(&self) -> &'static [&'static str];

    fn support(&self, key: Key, sources: &[String]) -> Support;

    fn grammar(&self) -> Option<&'static dyn Grammar>;

    /// Whether a file in this language is the root of a program.
    fn is_program(&self, _file: &File) -> bool {
        false
    }

    /// How likely a file is to be the root of a program, when a pattern matches several.
    fn rank(&self, file: &File) -> u8 {
        self.is_program(file).into()
    }

    /// The files, besides the units, that the program's folder must reach up to hold.
    fn anchors<'f>(&self, units: &[&File], around: &[&'f File]) -> Vec<&'f File>;

    /// The files of that folder that the build may need.
    fn parts<'f>(&self, _units: &[&File], near: &[&'f File]) -> Vec<(&'f File, Role)> {
        near.iter().map(|file| (*file, Role::Needed)).collect()
    }

    /// The version of its compiler, once that has built a right program here.
    fn probe(&self, tools: &Toolchains) -> Result<String>;

    /// Changes when the tools that build this recipe do. `None` if we cannot know them.
    fn tools_identity(&self, tools: &Toolchains, recipe: &Recipe) -> Option<String>;

    /// Tries the recipe on a right program. When that fails, no student is to blame.
    fn try_recipe(&self, tools: &Toolchains, recipe: &Recipe) -> Result<()>;

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>>;

    /// The same language, when the spec's own commands build and start the program.
    fn with_commands(&self) -> &'static dyn Language {
        BY_COMMANDS
    }

    /// Finds the tests in a teacher's file. `None` if it cannot be read.
    fn test_file(&self, _source: String) -> Option<TestFile> {
        None
    }

    /// The source of a [`Driver`] that can run any of these cases.
    fn harness(&self, _suite: &Suite, _cases: &[usize]) -> String {
        String::new()
    }

    /// What `raises` must say, in a language with one way to fail.
    fn only_exception(&self) -> Option<&'static str> {
        None
    }

    fn known_causes(&self) -> &'static [KnownCause] {
        &[]
    }

    fn repairer(&self) -> Option<&'static dyn Repairer> {
        None
    }

    /// What the search for a repair pays. By default, as for tools that we do not know.
    fn costs(&self) -> Costs {
        Costs {
            build: 250,
            run: 20,
        }
    }

    /// Whether a prompt can stay in a buffer while the program waits. `code` is empty if unknown.
    fn may_flush_late(&self, _code: &[(String, String)]) -> bool {
        false
    }

    /// Adds the keys that a new spec should have for this solution.
    fn complete_draft(&self, _draft: &mut Draft, _solution: &[File], _stand_ins: &Files) {}

    /// What makes any undefined behaviour a crash, in a language that has some.
    fn sanitizer_flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether its compiler refuses a source with a byte that is not UTF-8, even in a comment.
    fn needs_utf8(&self) -> bool {
        false
    }

    /// A program that does nothing.
    fn empty_program(&self) -> &'static str {
        "\n"
    }

    /// A function of this many statements, none of which does anything.
    fn idle_function(&self, statements: usize) -> String {
        format!(
            "void padding(void) {{\n{}}}\n",
            "    return;\n".repeat(statements)
        )
    }

    /// Whether a machine that has only a C compiler must install Rust's for it.
    fn needs_rustup(&self) -> bool {
        false
    }
}

impl std::fmt::Debug for dyn Language {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Letter case is free.
pub fn named(name: &str) -> Option<&'static dyn Language> {
    NAMED
        .into_iter()
        .find(|language| language.name().eq_ignore_ascii_case(name))
}

/// The language that a file is written in, by its extension.
pub fn of_file(path: &str) -> Option<&'static dyn Language> {
    let extension = extension_of(path);
    NAMED
        .into_iter()
        .find(|language| language.extensions().contains(&&*extension))
}

/// Whether a file with one extension may have been meant to have the other. Visual Studio names a
/// new C file `.cpp`.
pub fn is_mistaken_for(found: &str, wanted: &str) -> bool {
    found == wanted || (found, wanted) == ("cpp", "c")
}
