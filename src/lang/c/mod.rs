//! C and C++, compiled by gcc or clang.

mod causes;
mod compiler;
mod cpp_grammar;
mod dialect;
mod division;
mod drivers;
mod grammar;
mod harness;
mod hints;
mod includes;
mod link_errors;
mod linker;
mod make;
mod places;
mod pointers;
mod preprocess;
mod project;
mod repairer;
mod rescue;
pub(super) mod sanitizer;

pub use compiler::Compiler;
pub use cpp_grammar::CppGrammar;
pub use dialect::{C, CPP, Dialect};
pub use grammar::CGrammar;
pub use make::STAND_IN;

use super::functions::{Suite, TestFile};
use super::syntax::{Grammar, find_sequence};
use super::{Build, Draft, Key, Language, Recipe, Role, Support, Toolchains};
use crate::lang::repair::{Costs, KnownCause, Repairer};
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::source::{File, Sources, Step, folder_of};
use project::Project;

impl Language for Dialect {
    fn name(&self) -> &'static str {
        self.name
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    fn support(&self, key: Key, _sources: &[String]) -> Support {
        match key {
            Key::Crates | Key::Commands => Support::Refused,
            Key::Raises if !self.is_cpp => Support::Refused,
            _ => Support::Honoured,
        }
    }

    fn grammar(&self) -> Option<&'static dyn Grammar> {
        Some(self.grammar)
    }

    fn is_program(&self, file: &File) -> bool {
        defines_main(&file.text())
    }

    fn anchors<'f>(&self, units: &[&File], around: &[&'f File]) -> Vec<&'f File> {
        let included = includes::named_by(units);
        let mut headers = around.to_vec();
        headers.retain(|file| self.is_header(&file.path) && included.contains(file.name()));
        let is_beside = |header: &&File| {
            let mut folders = units.iter().map(|unit| folder_of(&unit.path));
            folders.any(|folder| header.path.starts_with(folder))
        };
        if headers.iter().any(is_beside) {
            return Vec::new();
        }
        headers
    }

    fn parts<'f>(&self, units: &[&File], near: &[&'f File]) -> Vec<(&'f File, Role)> {
        let included = includes::named_by(units);
        let mut parts = Vec::new();
        for &file in near {
            let is_code = self.is_unit(&file.path);
            if self.is_header(&file.path) || (is_code && included.contains(file.name())) {
                parts.push((file, Role::Needed));
            } else if is_code && !defines_main(&file.text()) {
                parts.push((file, Role::Companion));
            }
        }
        parts
    }

    fn probe(&self, tools: &Toolchains) -> Result<String> {
        let compiler = tools.c(self)?;
        if let Err(output) =
            Project::of_right_program(tools, &Recipe::plain(self.as_static()), self.as_static())?
        {
            output.or_grader_fault(&compiler.tool)?;
        }
        Ok(compiler.version.clone())
    }

    fn tools_identity(&self, tools: &Toolchains, _recipe: &Recipe) -> Option<String> {
        let compiler = tools.c(self).ok()?;
        Some(compiler.tool.identity(&compiler.version))
    }

    fn try_recipe(&self, tools: &Toolchains, recipe: &Recipe) -> Result<()> {
        let with_flags = Recipe {
            flags: recipe.flags.clone(),
            ..Recipe::plain(self.as_static())
        };
        if let Err(output) = Project::of_right_program(tools, &with_flags, self.as_static())? {
            self.probe(tools)?;
            let cause = output.text.trim();
            return Err(Error::spec(
                "flags",
                message!("spec-bad-flags", cause = cause),
            ));
        }
        Project::try_provided(tools, recipe, self.as_static())
    }

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>> {
        rescue::build(tools, recipe, self.as_static(), &sources)
    }

    fn with_commands(&self) -> &'static dyn Language {
        if self.is_cpp {
            &make::MAKE_CPP
        } else {
            &make::MAKE_C
        }
    }

    fn test_file(&self, source: String) -> Option<TestFile> {
        harness::test_file(source, self.grammar)
    }

    fn harness(&self, suite: &Suite, cases: &[usize]) -> String {
        harness::cases(suite, cases, self)
    }

    fn known_causes(&self) -> &'static [KnownCause] {
        causes::CAUSES
    }

    fn repairer(&self) -> Option<&'static dyn Repairer> {
        if self.is_cpp {
            None
        } else {
            Some(&repairer::CMender)
        }
    }

    fn costs(&self) -> Costs {
        Costs {
            build: if self.is_cpp { 250 } else { 40 },
            run: 1,
        }
    }

    fn complete_draft(&self, draft: &mut Draft, _solution: &[File], _stand_ins: &Files) {
        draft.keys.push("memory_checks: true".to_owned());
    }

    fn sanitizer_flags(&self) -> &'static [&'static str] {
        &["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    }

    fn empty_program(&self) -> &'static str {
        "int main(void) { return 0; }\n"
    }
}

pub fn defines_main(source: &str) -> bool {
    find_sequence(&CGrammar.tokens(source), &["main", "("]).is_some()
}
