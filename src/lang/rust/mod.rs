//! Rust, compiled with one `rustc` call a crate.

mod causes;
mod compiler;
mod crates;
mod dependencies;
mod draft;
mod grammar;
mod harness;
mod hints;
mod manifest;
mod project;

pub use compiler::Compiler;
pub use grammar::RustGrammar;

use super::functions::{Suite, TestFile};
use super::syntax::{Grammar, find_sequence};
use super::{Build, Draft, Key, Language, Recipe, Support, Toolchains};
use crate::lang::repair::{Costs, KnownCause};
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::source::{File, Sources, Step};

const MAIN: [&str; 3] = ["fn", "main", "("];

pub struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }

    fn support(&self, key: Key, _sources: &[String]) -> Support {
        match key {
            Key::Flags
            | Key::Crates
            | Key::Driver
            | Key::Functions
            | Key::Raises
            | Key::Warnings => Support::Honoured,
            _ => Support::Refused,
        }
    }

    fn grammar(&self) -> Option<&'static dyn Grammar> {
        Some(&RustGrammar)
    }

    fn is_program(&self, file: &File) -> bool {
        file.name() != "build.rs" && defines_main(&file.text())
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

    fn needs_utf8(&self) -> bool {
        true
    }

    fn probe(&self, tools: &Toolchains) -> Result<String> {
        let compiler = tools.rust()?;
        let output = compiler.build_right_program(tools.sandbox(), &[])?;
        output.or_grader_fault(&compiler.tool)?;
        Ok(compiler.version.clone())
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

    /// `print!` leaves a prompt in its buffer until the next line ends.
    fn may_flush_late(&self, code: &[(String, String)]) -> bool {
        code.is_empty()
            || code
                .iter()
                .any(|(_, text)| text.contains("print!") || text.contains("write!"))
    }

    fn test_file(&self, source: String) -> Option<TestFile> {
        harness::test_file(source)
    }

    fn harness(&self, suite: &Suite, cases: &[usize]) -> String {
        harness::cases(suite, cases)
    }

    fn only_exception(&self) -> Option<&'static str> {
        Some("panic")
    }

    fn known_causes(&self) -> &'static [KnownCause] {
        causes::CAUSES
    }

    fn costs(&self) -> Costs {
        Costs { build: 150, run: 1 }
    }

    fn complete_draft(&self, draft: &mut Draft, solution: &[File], stand_ins: &Files) {
        draft::add_crates(draft, solution, stand_ins);
    }

    fn empty_program(&self) -> &'static str {
        "fn main() {}\n"
    }

    fn idle_function(&self, statements: usize) -> String {
        format!(
            "fn padding() {{\n{}}}\n",
            "    return;\n".repeat(statements)
        )
    }

    fn needs_rustup(&self) -> bool {
        true
    }
}

pub fn defines_main(source: &str) -> bool {
    find_sequence(&RustGrammar.tokens(source), &MAIN).is_some()
}
