//! C and C++, compiled by gcc or clang.

mod calls;
mod causes;
mod compiler;
mod cpp_grammar;
mod dialect;
mod division;
mod draft;
mod drivers;
mod expansion;
mod frameworks;
mod grammar;
mod hints;
mod includes;
mod lexicon;
mod link_errors;
mod make;
mod newer_names;
mod opening;
mod places;
mod pointers;
mod precompiled;
mod preprocess;
mod profile;
mod project;
mod recorder;
mod repairer;
mod rescue;
mod runtime;
mod sanitizer;
mod unset;
pub mod wording;

pub use cpp_grammar::CppGrammar;
pub use dialect::{C, CPP, Dialect};
pub use grammar::CGrammar;
pub use profile::SELF_TEST;

use super::syntax::{Grammar, find_sequence};
use super::{Build, Draft, FileRole, Language, Profile, Recipe, Toolchain, Toolchains};
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::source::{File, Sources, Step, folder_of};
use project::Project;

impl Language for Dialect {
    fn profile(&self) -> &'static Profile {
        self.profile
    }

    fn rank(&self, file: &File) -> u8 {
        defines_main(&file.text()).into()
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

    fn parts<'f>(&self, units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
        let included = includes::reached_from(units, near);
        let mut parts = Vec::new();
        for &file in near {
            let is_code = self.is_unit(&file.path);
            if self.is_header(&file.path) || (is_code && included.contains(file.name())) {
                parts.push((file, FileRole::Needed));
            } else if is_code && !defines_main(&file.text()) {
                parts.push((file, FileRole::Companion));
            }
        }
        parts
    }

    fn drafts<'f>(&self, solution: &'f [File], _stand_ins: &Files) -> Vec<Draft<'f>> {
        draft::drafts(self, solution)
    }

    fn toolchain(&self, tools: &Toolchains) -> Result<Toolchain> {
        let compiler = tools.c(self)?;
        Ok(Toolchain {
            path: compiler.tool.path.clone(),
            version: compiler.version.clone(),
        })
    }

    fn probe(&self, tools: &Toolchains) -> Result<()> {
        let compiler = tools.c(self)?;
        let recipe = Recipe::plain(self.as_static());
        match Project::of_right_program(tools, &recipe, self.as_static())? {
            Ok((_project, program)) => tools.try_running(&program, &compiler.tool),
            Err(output) => output.or_grader_fault(&compiler.tool),
        }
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
        self.prove_own_libraries(tools)?;
        rescue::build(tools, recipe, self.as_static(), &sources)
    }

    fn with_commands(&self) -> &'static dyn Language {
        if self.is_cpp {
            &make::MAKE_CPP
        } else {
            &make::MAKE_C
        }
    }
}

impl Dialect {
    /// What a compiler from outside the system builds may not start, which is no student's doing.
    fn prove_own_libraries(&self, tools: &Toolchains) -> Result<()> {
        if !tools.c(self)?.tool.path.starts_with("/usr/bin") {
            let question = format!("{} starts", self.profile.name);
            tools.proved_once(&question, || self.probe(tools).map(|()| true))?;
        }
        Ok(())
    }
}

pub fn defines_main(source: &str) -> bool {
    find_sequence(&CGrammar.tokens(source), &["main", "("]).is_some()
}
