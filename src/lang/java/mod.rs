//! Java, from JDK 17 on. A program is its root file and the classes that this leads to, wherever they lie.

mod calls;
mod causes;
mod diagnostics;
mod grammar;
mod jdk;
mod junit;
mod lexicon;
mod profile;
mod project;
mod runtime;
mod seeds;
mod server;
mod units;

use super::{Build, Draft, FileRole, Language, Profile, Recipe, Toolchain, Toolchains, draft};
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::source::{File, Sources, Step};
use grammar::JavaGrammar;
use profile::PROFILE;
use units::{Unit, is_source};

/// What courses and editors call the class that starts a program.
const USUAL_MAINS: &[&str] = &[
    "Main",
    "App",
    "Application",
    "Program",
    "Programme",
    "Principal",
];

pub struct Java;

impl Language for Java {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn rank(&self, file: &File) -> u8 {
        let unit = Unit::read(&file.path, &file.content);
        if unit.is_test || !is_source(&file.path) {
            return 0;
        }
        1 + u8::from(unit.has_main) + u8::from(unit.has_main && USUAL_MAINS.contains(&unit.stem()))
    }

    fn anchors<'f>(&self, units: &[&File], around: &[&'f File]) -> Vec<&'f File> {
        let mut files = around.to_vec();
        files.retain(|file| is_source(&file.path));
        let all: Vec<_> = files
            .iter()
            .map(|file| Unit::read(&file.path, &file.content))
            .collect();
        let is_root = |at: &usize| units.iter().any(|unit| unit.path == all[*at].path);
        let roots: Vec<_> = (0..all.len()).filter(is_root).collect();
        let shares_a_root = |at: &usize| {
            roots
                .iter()
                .any(|&root| all[root].source_root() == all[*at].source_root())
        };
        let members = (0..all.len())
            .filter(shares_a_root)
            .chain(units::reached(&all, &roots));
        members.map(|at| files[at]).collect()
    }

    fn parts<'f>(&self, _units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
        let role = |file: &File| {
            if is_source(&file.path) {
                FileRole::Reachable
            } else {
                FileRole::Needed
            }
        };
        near.iter().map(|&file| (file, role(file))).collect()
    }

    fn drafts<'f>(&self, solution: &'f [File], _stand_ins: &Files) -> Vec<Draft<'f>> {
        let mut drafts = draft::programs(solution, PROFILE.layout.extensions, |file| {
            self.rank(file) > 1
        });
        // Classes with no `main` are one exercise, which calls or tests them.
        if drafts.is_empty() {
            drafts = draft::programs(solution, PROFILE.layout.extensions, |file| {
                self.rank(file) > 0
            });
            drafts.truncate(1);
        }
        drafts
    }

    fn toolchain(&self, tools: &Toolchains) -> Result<Toolchain> {
        let jdk = tools.jdk()?;
        Ok(Toolchain {
            path: jdk.javac.path.clone(),
            version: jdk.version.clone(),
        })
    }

    fn probe(&self, tools: &Toolchains) -> Result<()> {
        let (recipe, javac) = (Recipe::plain(&Java), &tools.jdk()?.javac);
        match project::build(tools, &recipe, &right_program())? {
            Ok(build) => tools.try_running(&build.program, javac),
            Err(refusal) => {
                let cause = refusal.build_error().unwrap_or_default();
                Err(Error::grader(message!(
                    "compiler-broken",
                    compiler = "javac",
                    cause = cause
                )))
            }
        }
    }

    fn tools_identity(&self, tools: &Toolchains, _recipe: &Recipe) -> Option<String> {
        let jdk = tools.jdk().ok()?;
        let libraries = std::fs::metadata(junit::SYSTEM_JARS).and_then(|folder| folder.modified());
        Some(format!(
            "{} {:?}",
            jdk.javac.identity(&jdk.version),
            libraries.ok()
        ))
    }

    fn try_recipe(&self, tools: &Toolchains, recipe: &Recipe) -> Result<()> {
        let with_flags = Recipe {
            flags: recipe.flags.clone(),
            ..Recipe::plain(&Java)
        };
        let Err(refusal) = project::build(tools, &with_flags, &right_program())? else {
            return Ok(());
        };
        self.probe(tools)?;
        let cause = refusal.build_error().unwrap_or_default();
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
        // A virtual machine that cannot start would say so on each student's output.
        let jdk = tools.jdk()?;
        let version = jdk.program(Vec::new(), vec!["-version".to_owned()]);
        tools.proved_once("java starts", || {
            tools.try_running(&version, &jdk.javac).map(|()| true)
        })?;
        project::build(tools, recipe, &sources)
    }

    fn with_commands(&self) -> &'static dyn Language {
        super::BY_COMMANDS
    }
}

fn right_program() -> Sources {
    let name = "Empty.java".to_owned();
    Sources {
        files: vec![(name.clone(), PROFILE.empty_program.as_bytes().into())],
        units: vec![name],
        ..Sources::default()
    }
}
