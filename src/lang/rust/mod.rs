//! Rust, compiled with one `rustc` call a crate.

mod calls;
mod causes;
mod compiler;
mod crates;
mod dependencies;
mod draft;
mod grammar;
mod hints;
mod lexicon;
mod libtest;
mod manifest;
mod profile;
mod project;
mod repairer;
mod runtime;
mod switched;

pub use compiler::Compiler;
pub use grammar::RustGrammar;

use super::syntax::{Grammar, find_sequence};
use super::{Build, Draft, FileRole, Language, Profile, Recipe, Toolchain, Toolchains, files};
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::source::{File, Sources, Step};
use profile::PROFILE;

const MAIN: [&str; 3] = ["fn", "main", "("];
/// How rustc says that a name is unknown: the words before it, and after.
pub const UNKNOWN_NAME: &[(&str, &str)] = &[
    ("cannot find function `", "`"),
    ("no method named `", "`"),
    ("no function or associated item named `", "`"),
];

pub struct Rust;

impl Language for Rust {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn rank(&self, file: &File) -> u8 {
        let mut folders = file.path.rsplit('/').skip(1);
        let is_auxiliary = file.name() == "build.rs"
            || folders.any(|folder| matches!(folder, "tests" | "examples" | "benches"));
        4 * u8::from(defines_main(&file.text()))
            + 2 * u8::from(!is_auxiliary)
            + u8::from(file.path.ends_with("src/main.rs") || file.name() == "lib.rs")
    }

    fn anchors<'f>(&self, _units: &[&File], around: &[&'f File]) -> Vec<&'f File> {
        let mut manifests = around.to_vec();
        manifests.retain(|file| file.name().eq_ignore_ascii_case("Cargo.toml"));
        manifests
    }

    fn parts<'f>(&self, _units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
        files::all_needed(near)
    }

    fn drafts<'f>(&self, solution: &'f [File], stand_ins: &Files) -> Vec<Draft<'f>> {
        let has_main = |file: &File| file.name() != "build.rs" && defines_main(&file.text());
        let mut drafts = super::draft::programs(solution, PROFILE.layout.extensions, has_main);
        for draft in &mut drafts {
            draft::add_crates(draft, solution, stand_ins);
        }
        drafts
    }

    fn toolchain(&self, tools: &Toolchains) -> Result<Toolchain> {
        let compiler = tools.rust()?;
        Ok(Toolchain {
            path: compiler.tool.path.clone(),
            version: compiler.version.clone(),
        })
    }

    fn probe(&self, tools: &Toolchains) -> Result<()> {
        let compiler = tools.rust()?;
        let output = compiler.build_right_program(tools.sandbox(), &[])?;
        output.or_grader_fault(&compiler.tool)
    }

    fn tools_identity(&self, tools: &Toolchains, _recipe: &Recipe) -> Option<String> {
        let compiler = tools.rust().ok()?;
        Some(compiler.tool.identity(&compiler.version))
    }

    fn try_recipe(&self, tools: &Toolchains, recipe: &Recipe) -> Result<()> {
        let output = tools
            .rust()?
            .build_right_program(tools.sandbox(), &recipe.flags)?;
        if output.succeeded() {
            return Ok(());
        }
        self.probe(tools)?;
        let cause = output.text.trim();
        Err(Error::spec(
            "flags",
            message!("spec-bad-flags", cause = cause),
        ))
    }

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>> {
        project::build(tools, recipe, sources)
    }

    fn with_commands(&self) -> &'static dyn Language {
        super::BY_COMMANDS
    }
}

pub fn defines_main(source: &str) -> bool {
    find_sequence(&RustGrammar.tokens(source), &MAIN).is_some()
}
