//! C, compiled by gcc or clang.

mod compiler;
mod division;
mod grammar;
mod hints;
mod includes;
mod link_errors;
mod linker;
mod pointers;
mod preprocess;
mod project;
mod rescue;
pub(super) mod sanitizer;

pub use compiler::Compiler;
pub use grammar::CGrammar;

use super::syntax::{Grammar, find_sequence};
use super::{Build, Draft, Key, Language, Recipe, Role, Support, Toolchains};
use crate::error::{Error, Result};
use crate::launch::Files;
use crate::messages::message;
use crate::source::{File, Sources, Step, extension_of, folder_of};
use project::Project;

pub struct C;

impl Language for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["c"]
    }

    fn support(&self, key: Key, _sources: &[String]) -> Support {
        match key {
            Key::Crates | Key::Commands => Support::Refused,
            _ => Support::Honoured,
        }
    }

    fn grammar(&self) -> Option<&'static dyn Grammar> {
        Some(&CGrammar)
    }

    fn is_program(&self, file: &File) -> bool {
        defines_main(&file.text())
    }

    fn anchors<'f>(&self, units: &[&File], around: &[&'f File]) -> Vec<&'f File> {
        let included = includes::named_by(units);
        let mut headers = around.to_vec();
        headers.retain(|file| is_header(&file.path) && included.contains(file.name()));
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
            let is_code = extension_of(&file.path) == "c";
            if is_header(&file.path) || (is_code && included.contains(file.name())) {
                parts.push((file, Role::Needed));
            } else if is_code && !defines_main(&file.text()) {
                parts.push((file, Role::Companion));
            }
        }
        parts
    }

    fn probe(&self, tools: &Toolchains) -> Result<String> {
        let compiler = tools.c()?;
        if let Err(output) = Project::of_right_program(tools, &Recipe::plain(&C))? {
            output.or_grader_fault(&compiler.tool)?;
        }
        Ok(compiler.version.clone())
    }

    fn tools_identity(&self, tools: &Toolchains, _recipe: &Recipe) -> Option<String> {
        let compiler = tools.c().ok()?;
        Some(compiler.tool.identity(&compiler.version))
    }

    fn try_recipe(&self, tools: &Toolchains, recipe: &Recipe) -> Result<()> {
        let with_flags = Recipe {
            flags: recipe.flags.clone(),
            ..Recipe::plain(&C)
        };
        if let Err(output) = Project::of_right_program(tools, &with_flags)? {
            self.probe(tools)?;
            let cause = output.text.trim();
            return Err(Error::spec(
                "flags",
                message!("spec-bad-flags", cause = cause),
            ));
        }
        Project::try_provided(tools, recipe)
    }

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>> {
        rescue::build(tools, recipe, &sources)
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

fn is_header(path: &str) -> bool {
    extension_of(path) == "h"
}
