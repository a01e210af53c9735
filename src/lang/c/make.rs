//! C and C++ projects that their own commands build, as a rule a Makefile. A script stands in for
//! whichever compiler they name, to add flags and to learn which files were compiled, and how.

use std::path::{Component, Path};
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::compiler::CLANG_LENIENCE;
use super::project::Project;
use super::{C, CPP, Dialect, newer_names, profile};
use crate::lang::command::is_makefile;
use crate::lang::files::all_needed;
use crate::lang::syntax::Preprocessed;
use crate::lang::tool::{PRODUCTS, lay_out};
use crate::lang::{
    self, BY_COMMANDS, Build, Checked, Checking, Draft, Driver, FileRole, Language, Profile,
    Recipe, SanitizerReport, Symptoms, Toolchain, Toolchains, UnsetRead, command, crash,
};
use crate::model::error::Result;
use crate::model::launch::{Files, Program};
use crate::model::outcome::Finding;
use crate::model::source::{File, Sources, Step, name_of};
use crate::run::Record;

pub static MAKE_C: Make = Make(&C, &profile::MAKE_C);
pub static MAKE_CPP: Make = Make(&CPP, &profile::MAKE_CPP);

/// Stands for the project's folder in a compiler's call, and is no path.
const TOP: &str = "\u{1}";
/// Make calls the first two when a Makefile names none.
const USUAL_COMPILERS: &[&str] = &["cc", "g++", "gcc", "c++", "clang", "clang++"];
/// A compiler's name, with any folder before it.
static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(^|[\s=@])(?:/[\w./-]*/)?((?:[\w-]+-linux-gnu-)?(?:gcc|g\+\+|clang\+\+|clang|cc|c\+\+|c89|c99|tcc)(?:-(?:mp-)?[0-9]+)?)(\s|$)")
        .expect("the pattern is a tested constant")
});

pub struct Make(&'static Dialect, &'static Profile);

impl Language for Make {
    fn profile(&self) -> &'static Profile {
        self.1
    }

    fn rank(&self, file: &File) -> u8 {
        self.0.rank(file)
    }

    fn anchors<'f>(&self, units: &[&File], around: &[&'f File]) -> Vec<&'f File> {
        BY_COMMANDS.anchors(units, around)
    }

    fn parts<'f>(&self, _units: &[&File], near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
        all_needed(near)
    }

    fn drafts<'f>(&self, solution: &'f [File], stand_ins: &Files) -> Vec<Draft<'f>> {
        self.0.drafts(solution, stand_ins)
    }

    fn toolchain(&self, tools: &Toolchains) -> Result<Toolchain> {
        self.0.toolchain(tools)
    }

    fn probe(&self, tools: &Toolchains) -> Result<()> {
        self.0.probe(tools)
    }

    fn tools_identity(&self, tools: &Toolchains, recipe: &Recipe) -> Option<String> {
        Some(
            BY_COMMANDS.tools_identity(tools, recipe)?
                + self.0.tools_identity(tools, recipe)?.as_str(),
        )
    }

    fn try_recipe(&self, tools: &Toolchains, _recipe: &Recipe) -> Result<()> {
        self.probe(tools)
    }

    fn build<'a>(
        &self,
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        sources: Sources,
    ) -> Step<Build<'a>> {
        let (program, calls) = or_refuse!(make(tools, recipe, self.0, &sources, None)?);
        let (units, mut flags) = read_calls(&calls, &sources, self.0);
        // The code of the project's own libraries is among the units.
        flags.retain(|flag| !is_own_library(flag, &program.files));
        let mut with_generated = sources.clone();
        with_generated.files.extend(
            program
                .files
                .iter()
                .filter(|(name, _)| {
                    let is_code = self.0.is_header(name) || units.contains(name);
                    is_code && sources.content(name).is_none() && !recipe.provides(name)
                })
                .cloned(),
        );
        let mut inner = Project::of_units(tools, recipe, self.0, with_generated, units, flags)?;
        inner
            .code
            .retain(|(name, _)| sources.content(name).is_some());
        Ok(Ok(Build {
            findings: super::wording::warnings(&inner.warnings),
            ..Build::new(program, inner.code.clone(), Made { inner, sources })
        }))
    }

    fn with_commands(&self) -> &'static dyn Language {
        self.0.with_commands()
    }
}

/// The program is the Makefile's. All else is done on the files that it compiled, with its flags.
struct Made<'a> {
    inner: Project<'a>,
    sources: Sources,
}

impl lang::Project for Made<'_> {
    fn with_driver(&self, driver: &Driver) -> Step<Program> {
        self.inner.with_driver(driver)
    }

    fn checked(&self, checking: Checking, driver: Option<&Driver>) -> Result<Checked> {
        let Project {
            tools,
            recipe,
            dialect,
            ..
        } = self.inner;
        if driver.is_some() || crate::run::sandbox::is_disabled("sanitizers") {
            return self.inner.checked(checking, driver);
        }
        match make(tools, recipe, dialect, &self.sources, Some(checking))? {
            Ok((program, _))
                if program
                    .files
                    .iter()
                    .any(|(_, file)| crash::has_address_sanitizer(file)) =>
            {
                Ok(Checked::Built(super::runtime::RUNTIME.carry(Program {
                    address_sanitizer: true,
                    crash_signs: Vec::new(),
                    ..program
                })))
            }
            _ => self.why_unchecked(checking),
        }
    }

    fn why_unchecked(&self, checking: Checking) -> Result<Checked> {
        self.inner.why_unchecked(checking)
    }

    fn sanitizer_report(&self, record: &Record) -> Option<SanitizerReport> {
        self.inner.sanitizer_report(record)
    }

    fn crash(&self, record: &Record) -> Finding {
        self.inner.crash(record)
    }

    fn leaks(&self, record: &Record) -> Vec<Finding> {
        self.inner.leaks(record)
    }

    fn preprocessed(&self) -> Step<Option<Box<dyn Preprocessed>>> {
        self.inner.preprocessed()
    }

    fn unset_reads(&self) -> Vec<UnsetRead> {
        self.inner.unset_reads()
    }

    fn hints(&self, symptoms: &Symptoms) -> Vec<Finding> {
        self.inner.hints(symptoms)
    }
}

/// Returns the program, with each call of a compiler: its folder within the project, then its arguments.
fn make(
    tools: &Toolchains,
    recipe: &Recipe,
    dialect: &Dialect,
    sources: &Sources,
    checking: Option<Checking>,
) -> Step<(Program, Vec<Vec<String>>)> {
    let mut names: Vec<String> = USUAL_COMPILERS
        .iter()
        .map(|name| (*name).to_owned())
        .collect();
    let mut files = [sources.files.clone(), recipe.provided.clone()];
    // CMake refuses a cache that was made in another folder.
    files[0].retain(|(path, _)| name_of(path) != "CMakeCache.txt");
    for (_, content) in files
        .iter_mut()
        .flatten()
        .filter(|(path, _)| is_makefile(path))
    {
        names.extend(
            COMPILER
                .captures_iter(content)
                .map(|found| String::from_utf8_lossy(&found[2]).into_owned()),
        );
        // A full path would go round the stand-in.
        *content = Arc::from(COMPILER.replace_all(content, &b"${1}${2}${3}"[..]));
    }
    let folder = lay_out(tools.sandbox(), &files[0], &files[1])?;
    let (stand_ins, log) = (
        folder.path().join(PRODUCTS).join("bin"),
        format!("{PRODUCTS}/calls"),
    );
    std::fs::create_dir(&stand_ins)?;
    dialect.prove_own_libraries(tools)?;
    let compiler = tools.c(dialect)?;
    let script = compiler.stand_in(tools.sandbox())?;
    for name in names {
        std::os::unix::fs::symlink(&script, stand_ins.join(name)).ok();
    }
    let mut shell = command::shell(tools, recipe);
    shell.readable.push(script);
    shell.readable.extend_from_slice(&compiler.tool.readable);
    let first = [&[stand_ins], &compiler.tool.search_folders[..]].concat();
    shell.search_folders.splice(0..0, first);
    newer_names::hide(&folder, sources)?;
    let older = newer_names::folder_in(&folder).map(|name| folder.path().join(name));
    let mut flags = added_flags(recipe, dialect, checking).join(" ");
    // A spec gives none, but a copy that is built to test a cause may.
    flags.extend(recipe.flags.iter().map(|flag| format!(" {flag}")));
    flags.extend(older.map(|older| format!(" -isystem{}", older.display())));
    shell.env = vec![
        (
            "BAREME_CALLS".to_owned(),
            folder.path().join(&log).to_string_lossy().into_owned(),
        ),
        ("BAREME_FLAGS".to_owned(), flags),
        ("BAREME_CLANG_LENIENCE".to_owned(), CLANG_LENIENCE.join(" ")),
    ];
    if !compiler.libraries.is_empty() {
        let libraries = std::env::join_paths(&compiler.libraries).unwrap_or_default();
        shell.env.push((
            "LD_RUN_PATH".to_owned(),
            libraries.to_string_lossy().into_owned(),
        ));
    }
    let mut program = or_refuse!(command::build(tools, recipe, &shell, &folder, sources)?);
    program.readable.extend_from_slice(&compiler.libraries);
    let is_native = program.path.is_relative()
        && folder
            .read(&program.path.to_string_lossy())
            .is_some_and(|file| file.starts_with(b"\x7fELF"));
    (program.fills_heap, program.watches_heap) = (recipe.traps, is_native);

    let log = String::from_utf8_lossy(&folder.read(&log).unwrap_or_default())
        .replace(&*folder.path().to_string_lossy(), TOP);
    let calls = log
        .split("\0\0")
        .map(|call| call.split('\0').map(str::to_owned).collect());
    Ok(Ok((program, calls.collect())))
}

/// They follow the Makefile's own, and gcc and clang both know them.
fn added_flags(
    recipe: &Recipe,
    dialect: &Dialect,
    checking: Option<Checking>,
) -> Vec<&'static str> {
    let mut flags = dialect.flags.to_vec();
    match checking {
        Some(Checking::Crashes) if recipe.traps => {
            flags.extend(["-fsanitize=bounds", "-fno-sanitize-recover=all"])
        }
        _ if recipe.traps => {
            flags.extend(["-fsanitize=bounds", "-fsanitize-undefined-trap-on-error"])
        }
        _ => {}
    }
    if recipe.finds_leaks || checking.is_some() {
        flags.extend(["-O0", "-gdwarf-4", "-U_FORTIFY_SOURCE"]);
    }
    if let Some(checking) = checking {
        flags.extend([
            super::sanitizer::flag(checking),
            "-U__SANITIZE_THREAD__",
            "-U__SANITIZE_ADDRESS__",
            "-fno-pie",
            "-no-pie",
            "-w",
        ]);
    }
    flags
}

/// The files that were compiled, and the flags that decide what their code means and links with.
fn read_calls(
    calls: &[Vec<String>],
    sources: &Sources,
    dialect: &Dialect,
) -> (Vec<String>, Vec<String>) {
    let (mut units, mut flags) = (sources.units.clone(), Vec::new());
    for (folder, args) in calls.iter().filter_map(|call| call.split_first()) {
        if format!("{folder}/").contains(command::CMAKE_SCRATCH) {
            continue;
        }
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            let mut value = |flag: &str| match arg.strip_prefix(flag)? {
                "" => args.next().map(String::as_str),
                joined => Some(joined),
            };
            let flag = if let Some(path) = value("-I").or_else(|| value("-isystem")) {
                format!("-I{}", inside(folder, path))
            } else if let Some(definition) = value("-D") {
                format!("-D{}", definition.replace(TOP, "."))
            } else if ["-std=", "-ansi", "-pthread", "-l", "-Wextra", "-pedantic"]
                .iter()
                .any(|start| arg.starts_with(start))
            {
                arg.replace("-errors", "")
            } else {
                let path = inside(folder, arg);
                if dialect.is_unit(&path)
                    && !units.contains(&path)
                    && !path.contains(command::CMAKE_SCRATCH)
                {
                    units.push(path);
                }
                continue;
            };
            if !flags.contains(&flag) {
                flags.push(flag);
            }
        }
    }
    (units, flags)
}

fn is_own_library(flag: &str, built: &Files) -> bool {
    flag.strip_prefix("-l").is_some_and(|name| {
        let files = [format!("lib{name}.a"), format!("lib{name}.so")];
        built
            .iter()
            .any(|(path, _)| files.iter().any(|file| file == name_of(path)))
    })
}

/// A path as seen from the top of the project.
fn inside(folder: &str, path: &str) -> String {
    if path.starts_with('/') {
        return path.to_owned();
    }
    let (folder, path) = match path.strip_prefix(TOP) {
        Some(from_top) => ("", from_top),
        None => (folder.trim_start_matches(TOP), path),
    };
    let mut parts = Vec::new();
    for part in Path::new(folder)
        .components()
        .chain(Path::new(path).components())
    {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy()),
            Component::ParentDir => _ = parts.pop(),
            _ => {}
        }
    }
    if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}
