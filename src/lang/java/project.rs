//! Compiles a Java program, alone or under the teacher's code.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::jdk::Jdk;
use super::server::{CLASSES, Compile};
use super::units::{Unit, is_source, reached};
use super::{calls, diagnostics, junit, seeds};
use crate::lang::tool::{PRODUCTS, ToolOutput};
use crate::lang::{self, Build, Driver, Recipe, Toolchains, crash};
use crate::model::error::Result;
use crate::model::launch::{Files, Program};
use crate::model::outcome::{Fact, Finding};
use crate::model::source::{Refusal, Sources, Step, extension_of, name_of};
use crate::run::Record;
use crate::run::sandbox::Folder;

const START: &str = include_str!("assets/Start.java");
/// No student's file has this name, since hidden files are junk.
const DRIVER: &str = ".bareme-driver";

pub struct Project<'a> {
    tools: &'a Toolchains,
    pub(super) recipe: &'a Recipe,
    jdk: &'a Jdk,
    /// The student's files, the root first, and the teacher's `provided`.
    pub(super) units: Vec<Unit>,
    /// The indexes of those that the build compiled.
    pub(super) compiled: Vec<usize>,
    /// The provided jars, then the build's classes.
    class_path: Vec<PathBuf>,
    /// What is neither code nor a library, and so lies in the folder of each run.
    data: Files,
    /// One for each call of the compiler. A run can read only its own classes.
    folders: Mutex<Vec<Folder>>,
}

/// What one call of the compiler made and said. Its words name each file as its author does.
pub(super) struct Compiled {
    pub classes: PathBuf,
    pub output: ToolOutput,
}

pub fn build<'a>(tools: &'a Toolchains, recipe: &'a Recipe, sources: &Sources) -> Step<Build<'a>> {
    let mut project = Project::new(tools, recipe, sources)?;
    let place = |name: &String| project.units.iter().position(|unit| unit.path == *name);
    let named: Vec<_> = sources.units.iter().filter_map(place).collect();
    let mut own = reached(&project.units, &named);
    let least = own.clone();
    // The teacher's code may call a class that nothing of the student's does.
    if recipe.has_drivers {
        own = project.with_unrelated(own, sources.companions.iter().filter_map(place));
    }
    project.compiled = own.clone();
    let mut compiled = project.compile_own()?;
    if !compiled.output.succeeded() && own != least {
        project.compiled = least;
        compiled = project.compile_own()?;
    }
    let said = match compiled.output.into_result() {
        Ok(said) => said,
        Err(output) => return Ok(Err(Refusal::failed(diagnostics::failure(&output)))),
    };
    project.class_path.push(compiled.classes);
    let program = match project.units.first() {
        Some(root) if root.has_main => project.program(&[], &[], vec![root.main_class()]),
        _ if recipe.needs_main => {
            let name = sources.main().to_owned();
            return Ok(Err(Refusal::failed(Fact::BuildLacksMain { name })));
        }
        _ => Program::default(),
    };
    let own = project.with_called(own, &sources.claimed);
    let own = own.iter().map(|&at| &project.units[at]);
    let own = own.filter(|unit| !recipe.provides(&unit.path));
    let code = own
        .map(|unit| (unit.path.clone(), unit.text.clone()))
        .collect();
    Ok(Ok(Build {
        findings: diagnostics::warnings(&said),
        ..Build::new(program, code, project)
    }))
}

/// One of our own sources.
pub(super) fn asset(source: &str) -> Unit {
    Unit::read(PRODUCTS, source.as_bytes())
}

impl<'a> Project<'a> {
    fn new(tools: &'a Toolchains, recipe: &'a Recipe, sources: &Sources) -> Result<Self> {
        let mut files = sources.files.clone();
        files.sort_by_key(|(path, _)| path != sources.main());
        for (name, teachers) in &recipe.provided {
            let mut copies = files
                .iter_mut()
                .filter(|(path, _)| name_of(path) == name)
                .peekable();
            if copies.peek().is_none() {
                files.push((name.clone(), teachers.clone()));
            } else {
                copies.for_each(|(_, content)| content.clone_from(teachers));
            }
        }
        let mut project = Self {
            jdk: tools.jdk()?,
            tools,
            recipe,
            units: Vec::new(),
            compiled: Vec::new(),
            class_path: Vec::new(),
            data: Files::new(),
            folders: Mutex::default(),
        };
        project.class_path = project.jars(&recipe.provided)?;
        for (path, content) in files {
            if is_source(&path) || sources.units.contains(&path) {
                project.units.push(Unit::read(&path, &content));
            } else if !matches!(&*extension_of(&path), "jar" | "java") {
                project.data.push((path, content));
            }
        }
        Ok(project)
    }

    /// Writes out the libraries among these files.
    pub(super) fn jars(&self, files: &Files) -> Result<Vec<PathBuf>> {
        let folder = self.tools.sandbox().folder()?;
        let mut paths = Vec::new();
        for (_, content) in files.iter().filter(|(name, _)| extension_of(name) == "jar") {
            paths.push(folder.write(&format!("{}.jar", paths.len()), content)?);
        }
        self.keep(folder);
        Ok(paths)
    }

    fn keep(&self, folder: Folder) {
        self.folders
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(folder);
    }

    /// Adds the other files, but for tests and for second copies of a type.
    fn with_unrelated(
        &self,
        mut own: Vec<usize>,
        others: impl Iterator<Item = usize>,
    ) -> Vec<usize> {
        let mut others: Vec<_> = others.filter(|&at| !self.units[at].is_test).collect();
        others.sort_by_key(|&at| self.units[at].path.len());
        for at in others {
            let name = |at: usize| self.units[at].qualified(self.units[at].stem());
            if own.iter().all(|&known| name(known) != name(at)) {
                own.push(at);
            }
        }
        reached(&self.units, &own)
    }

    /// Adds the files that only the teacher's code leads to, such as a subclass, but for another exercise's.
    fn with_called(&self, mut own: Vec<usize>, claimed: &[String]) -> Vec<usize> {
        let Some(root) = self.units.first() else {
            return own;
        };
        let mut all = self.units.clone();
        let is_foreign = |at: &usize| claimed.contains(&self.units[*at].path) && !own.contains(at);
        let foreign: Vec<_> = (0..all.len()).filter(is_foreign).collect();
        for &at in &foreign {
            all[at].words.clear();
        }
        // Like the real ones, they stand in the student's package.
        all.extend(self.recipe.callers.iter().map(|code| Unit {
            package: root.package.clone(),
            ..Unit::read(DRIVER, code.as_bytes())
        }));
        own.extend(self.units.len()..all.len());
        let mut found = reached(&all, &own);
        found.retain(|at| *at < self.units.len() && !foreign.contains(at));
        found
    }

    fn compile_own(&self) -> Result<Compiled> {
        let mut units: Vec<_> = self
            .compiled
            .iter()
            .map(|&at| self.units[at].clone())
            .collect();
        units.push(asset(START));
        let flags = Jdk::compile_flags(&self.recipe.flags);
        let compiled = self.compile(&units, &[], &flags, true)?;
        // An error must quote the line as the student wrote it.
        if !compiled.output.succeeded() && compiled.output.text.contains("bareme_runtime") {
            return self.compile(&units, &[], &flags, false);
        }
        Ok(compiled)
    }

    fn compile(
        &self,
        units: &[Unit],
        libraries: &[PathBuf],
        flags: &[String],
        is_seeded: bool,
    ) -> Result<Compiled> {
        let folder = self.tools.sandbox().folder()?;
        let classes = folder.path().join(CLASSES);
        std::fs::create_dir(&classes)?;
        let class_path = [libraries, &self.class_path].concat();
        let is_own = |name: &str| {
            self.units
                .iter()
                .flat_map(|unit| &unit.types)
                .any(|own| own.name == name)
        };
        // Each file gets the name that its public class asks for, whatever a browser made of it.
        let place =
            |(at, unit): (usize, &Unit)| format!("{PRODUCTS}/{at}/{:.200}.java", unit.stem());
        let places: Vec<_> = units.iter().enumerate().map(place).collect();
        for (unit, place) in units.iter().zip(&places) {
            let text = if is_seeded && unit.path != PRODUCTS {
                &seeds::seeded(&unit.text, is_own)
            } else {
                &unit.text
            };
            folder.write(place, text.as_bytes())?;
        }
        let compile = Compile {
            folder: &folder,
            flags,
            class_path: &class_path,
            sources: &places,
        };
        let mut javac = self.jdk.javac.timed_for(self.recipe);
        let mut output = match self
            .jdk
            .servers
            .compile(&self.tools.runner, &javac, &compile)
        {
            Some(output) => output,
            None => {
                javac.readable.extend_from_slice(&class_path);
                javac.run(
                    self.tools.sandbox(),
                    &folder,
                    &compile.arguments(&class_path),
                )?
            }
        };
        for (unit, place) in units.iter().zip(&places) {
            output.text = output.text.replace(place, &unit.path);
        }
        self.keep(folder);
        Ok(Compiled { classes, output })
    }

    /// Compiles files of the teacher's, with those of the student's that they need and the build left out.
    pub(super) fn compile_with(&self, added: &[Unit], libraries: &[PathBuf]) -> Result<Compiled> {
        let all = [&self.units[..], added].concat();
        let roots: Vec<_> = (self.units.len()..all.len())
            .chain(self.compiled.iter().copied())
            .collect();
        let mut needed = reached(&all, &roots);
        needed.retain(|at| !self.compiled.contains(at));
        let units: Vec<_> = needed.iter().map(|&at| all[at].clone()).collect();
        // The teacher's code is not held to the standard of the student's.
        let mut flags = self.recipe.flags.clone();
        flags.retain(|flag| flag != "-Werror");
        flags.extend(["-Xmaxerrs", "1000"].map(str::to_owned));
        let compiled = self.compile(&units, libraries, &Jdk::compile_flags(&flags), true)?;
        if !compiled.output.succeeded() {
            self.tools.try_machine()?;
        }
        Ok(compiled)
    }

    /// Puts the teacher's files in the package of the student's classes that they name and cannot see.
    /// An editor gives those a package of its own accord.
    pub(super) fn move_beside_their_classes(&self, teachers: &mut [Unit]) {
        let Some(root) = teachers.first() else { return };
        let is_named = |unit: &&Unit| {
            !unit.is_test && unit.types.iter().any(|one| root.words.contains(&one.name))
        };
        let students = self
            .units
            .iter()
            .filter(|unit| !self.recipe.provides(&unit.path));
        let named: Vec<_> = students.filter(is_named).collect();
        let is_seen = |unit: &&Unit| {
            unit.package == root.package
                || (!unit.package.is_empty() && root.text.contains(&format!("{}.", unit.package)))
        };
        if let Some(first) = named.first()
            && !named.iter().any(is_seen)
        {
            let from = root.package.clone();
            for unit in teachers.iter_mut().filter(|unit| unit.package == from) {
                *unit = unit.moved_to(&first.package);
            }
        }
        let types = teachers.iter().flat_map(|unit| &unit.types);
        let own: Vec<_> = types.map(|one| one.name.clone()).collect();
        for unit in teachers {
            *unit = self.with_imports(unit, &own);
        }
    }

    /// Imports what the classes beside a teacher's file use from the student's other packages, such as an
    /// exception, if the file names it too. No line moves.
    fn with_imports(&self, file: &Unit, teachers_types: &[String]) -> Unit {
        let is_beside = |at: &usize| self.units[*at].package == file.package;
        let beside: Vec<_> = (0..self.units.len()).filter(is_beside).collect();
        let types = |at: usize| self.units[at].types.iter();
        let mut known: Vec<_> = teachers_types.iter().collect();
        known.extend(beside.iter().flat_map(|&at| types(at)).map(|one| &one.name));
        let mut named = beside;
        named.retain(|&at| {
            !self.units[at].is_test && types(at).any(|one| file.words.contains(&one.name))
        });
        let mut imports = String::new();
        for at in reached(&self.units, &named) {
            let unit = &self.units[at];
            for one in types(at).filter(|one| one.is_public && !unit.package.is_empty()) {
                let name = &one.name;
                let is_imported = file.text.contains(&format!(".{name};"));
                if file.words.contains(name) && !is_imported && !known.contains(&name) {
                    imports += &format!("import {};", unit.qualified(name));
                    known.push(name);
                }
            }
        }
        let mut text = file.text.clone();
        text.insert_str(file.package_range.end, &imports);
        Unit::read(&file.path, text.as_bytes())
    }

    /// Starts the class that `words` begin with. `first` comes before the student's classes, so that
    /// none of those can stand in for it.
    pub(super) fn program(&self, first: &[PathBuf], added: &[Unit], words: Vec<String>) -> Program {
        let mut options = seeds::options(
            self.units
                .iter()
                .chain(added.iter().filter(|unit| unit.path != PRODUCTS)),
        );
        options.extend(
            self.recipe
                .flags
                .iter()
                .filter(|flag| *flag == "--enable-preview")
                .cloned(),
        );
        options.push("bareme_runtime.Start".to_owned());
        Program {
            files: self.data.clone(),
            ..self.jdk.program(
                [first, &self.class_path].concat(),
                [options, words].concat(),
            )
        }
    }

    /// The student's file that a stack frame names, unless two bear that name.
    fn own_file(&self, name: &str) -> Option<&Unit> {
        let is_it = |unit: &&Unit| {
            name.strip_suffix(".java") == Some(unit.stem()) && !self.recipe.provides(&unit.path)
        };
        let built: Vec<_> = self
            .compiled
            .iter()
            .map(|&at| &self.units[at])
            .filter(is_it)
            .collect();
        match built[..] {
            [only] => Some(only),
            [] => self.units.iter().find(is_it).filter(|unit| !unit.is_test),
            _ => None,
        }
    }

    fn under_main(&self, driver: &Driver) -> Step<Program> {
        let mut teachers = [Unit::read(DRIVER, driver.source.as_bytes())];
        self.move_beside_their_classes(&mut teachers);
        let Compiled { classes, output } = self.compile_with(&teachers, &[])?;
        if !output.succeeded() {
            return Ok(Err(Refusal::failed(diagnostics::misfit(
                &output, DRIVER, false,
            ))));
        }
        Ok(Ok(self.program(
            &[classes],
            &teachers,
            vec![teachers[0].main_class()],
        )))
    }
}

impl lang::Project for Project<'_> {
    fn with_driver(&self, driver: &Driver) -> Step<Program> {
        if let Some(tests) = &driver.tests {
            junit::program(self, driver, tests)
        } else if driver.runs_calls() {
            calls::program(self, driver)
        } else {
            self.under_main(driver)
        }
    }

    fn crash(&self, record: &Record) -> Finding {
        let mut crash = crash::explain(record, |file| Some(self.own_file(file)?.path.clone()));
        let unit = self
            .units
            .iter()
            .find(|unit| Some(&unit.path) == crash.file.as_ref());
        let at = crash
            .line
            .map_or(usize::MAX, |line| (line as usize).wrapping_sub(1));
        let Some(line) = unit.and_then(|unit| unit.text.lines().nth(at)) else {
            // The lines of a harness come after the student's, in the same file.
            (crash.file, crash.line) = (None, None);
            return crash;
        };
        if matches!(&crash.fact, Fact::CrashPanic { cause } if cause == "AssertionError")
            && let Some((_, rest)) = line.split_once("assert ")
            && let Some((expression, _)) = rest.split_once(';')
        {
            let expression = expression.to_owned();
            crash.fact = Fact::CrashAssertion { expression };
        }
        crash
    }
}
