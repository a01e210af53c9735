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
pub mod calls;
mod command;
mod crash;
mod diagnostics;
mod draft;
pub mod files;
pub mod frameworks;
mod installation;
mod java;
mod profile;
mod python;
mod recipe;
pub mod recorder;
pub mod repair;
mod rust;
mod shell;
pub mod syntax;
mod tool;
mod toolchains;
mod variants;

pub use build::{
    Build, Checked, Checking, Driver, Project, Refill, SanitizerReport, Symptoms, UnsetRead,
};
pub use c::SELF_TEST;
pub use command::Remark;
pub use crash::Runtime;
pub use draft::{Draft, drafts};
pub use installation::{Installation, Installer};
pub use profile::{Junk, Layout, Profile};
pub use recipe::{Allowance, Commands, Crate, Key, Recipe};
pub use toolchains::{SelfTest, Toolchain, Toolchains};
pub use variants::Variants;

use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::source::{File, Sources, Step, extension_of};
// Most of the compilers that a spec's own `build` calls word their errors as gcc does.
use c::wording::build_failure;
use repair::{Costs, KnownCause, Repairer};
use syntax::Grammar;

/// The languages that a spec can name. A new one is a folder, and a line here.
pub static NAMED: &[&dyn Language] = &[
    &c::C,
    &c::CPP,
    &rust::Rust,
    &python::Python,
    &java::Java,
    &shell::Shell,
];
/// Any other, which the spec's own commands build and start.
pub static BY_COMMANDS: &dyn Language = &command::ByCommands;

/// What a file beside the program's root is to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Needed,
    /// Code without a `main`, which may be a part of the program or a mere draft.
    Companion,
    /// Code that the build takes if the program names it, even when it is another exercise's.
    Reachable,
}

/// No method has a default, so none can be left out by mistake. `tests/suite/conformance.rs` holds
/// what each language must do.
pub trait Language: Sync {
    fn profile(&self) -> &'static Profile;

    /// How likely a file is to be the root of a program, when a pattern matches several.
    fn rank(&self, file: &File) -> u8;

    /// The files, besides the units, that the program's folder must reach up to hold.
    fn anchors<'f>(&self, units: &[&File], around: &[&'f File]) -> Vec<&'f File>;

    /// The files of that folder that the build may need.
    fn parts<'f>(&self, units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)>;

    /// Its programs in a teacher's solution. `stand_ins` are the libraries that we have a copy of.
    fn drafts<'f>(&self, solution: &'f [File], stand_ins: &Files) -> Vec<Draft<'f>>;

    /// Its compiler or interpreter on this machine.
    fn toolchain(&self, tools: &Toolchains) -> Result<Toolchain>;

    /// Builds a right program, to prove that the toolchain works.
    fn probe(&self, tools: &Toolchains) -> Result<()>;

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
    fn with_commands(&self) -> &'static dyn Language;
}

/// Shorthands for the profile.
impl dyn Language + '_ {
    pub fn name(&self) -> &'static str {
        self.profile().name
    }

    pub fn extensions(&self) -> &'static [&'static str] {
        self.profile().layout.extensions
    }

    pub fn grammar(&self) -> Option<&'static dyn Grammar> {
        self.profile().grammar
    }

    pub fn calls(&self) -> Option<&'static dyn calls::CallHarness> {
        self.profile().calls
    }

    pub fn known_causes(&self) -> &'static [KnownCause] {
        self.profile().known_causes
    }

    pub fn repairer(&self) -> Option<&'static dyn Repairer> {
        self.profile().repairer
    }

    pub fn costs(&self) -> Costs {
        self.profile().costs
    }

    /// Whether an exercise with these `sources` can have this key.
    pub fn takes(&self, key: Key, sources: &[String]) -> bool {
        // A runtime has a generator of its own, and never calls the C library's `rand()`.
        let has_runtime = |source: &String| crash::runtime_of(source).is_some();
        self.profile().keys.contains(&key)
            && !(key == Key::Rand && sources.first().is_some_and(has_runtime))
    }
}

impl std::fmt::Debug for dyn Language {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

pub fn profiles() -> impl Iterator<Item = &'static Profile> {
    NAMED.iter().map(|language| language.profile())
}

/// Letter case is free.
pub fn named(name: &str) -> Option<&'static dyn Language> {
    let mut languages = NAMED.iter().copied();
    languages.find(|language| language.name().eq_ignore_ascii_case(name))
}

/// The language that a file is written in, by its extension.
pub fn of_file(path: &str) -> Option<&'static dyn Language> {
    let (extension, mut languages) = (extension_of(path), NAMED.iter().copied());
    languages.find(|language| language.extensions().contains(&&*extension))
}

/// The same for a header too. Of the languages that share one, the last reads what the others do.
pub fn of_code(path: &str) -> Option<&'static dyn Language> {
    let has_header = |language: &&dyn Language| {
        let headers = language.profile().layout.headers;
        headers.is_some_and(|headers| headers.holds(path))
    };
    of_file(path).or_else(|| NAMED.iter().copied().rfind(|language| has_header(language)))
}
