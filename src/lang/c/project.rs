//! Compiles and links C or C++: the program itself, under a driver, and with sanitizers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use super::compiler::{self, Compiler, MATH_LIBRARY, is_c90_flag};
use super::opening::Reach;
use super::places::{self, Places};
use super::{Dialect, hints, includes, newer_names, pointers, sanitizer, unset};
use crate::lang::syntax::Preprocessed;
use crate::lang::tool::{PRODUCTS, ToolOutput, argument, lay_out, make_executable, native};
use crate::lang::{
    self, Allowance, Checked, Checking, Driver, Recipe, SanitizerReport, Symptoms, Toolchains,
    UnsetRead, crash, diagnostics,
};
use crate::model::error::{Error, Result};
use crate::model::launch::{Program, Setup};
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding};
use crate::model::source::{Refusal, Sources, Step, folder_of, name_of};
use crate::run::sandbox::{Folder, is_disabled};
use crate::run::{Record, RunState};
use crate::text::{decode, stray_byte};

const WINDOWS_HEADERS: &[(&str, &str)] = &[
    ("prelude.h", include_str!("assets/windows/prelude.h")),
    ("conio.h", include_str!("assets/windows/conio.h")),
    ("windows.h", include_str!("assets/windows/windows.h")),
    ("Windows.h", "#include <windows.h>\n"),
];
/// Joins the build that explains a crash, to show what was printed up to it.
const UNBUFFERED: &str = "#include <stdio.h>
__attribute__((constructor)) static void unbuffered(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";
const MAX_HEADER_FOLDERS: usize = 50;
const MAX_COMPANIONS: usize = 50;

/// A product, or what the compiler said instead.
pub(super) type Compiled<T> = Result<Result<T, ToolOutput>>;

pub struct Project<'a> {
    pub(super) tools: &'a Toolchains,
    pub(super) recipe: &'a Recipe,
    pub(super) dialect: &'static Dialect,
    pub(super) compiler: &'a Compiler,
    pub(super) sources: Sources,
    pub(super) needs_windows_headers: bool,
    /// Where the student's code is compiled. No driver ever comes here, since that code can read it all.
    pub(super) folder: Folder,
    /// One for each build under a driver.
    pub(super) driver_folders: Mutex<Vec<Folder>>,
    /// The spec's flags after any repair, and the folders of headers.
    flags: Vec<String>,
    /// The files that are compiled: the student's, then the teacher's.
    pub(super) units: Vec<String>,
    objects: Vec<String>,
    /// For each way of checking, once it is asked for.
    checked_objects: [OnceLock<Result<Option<Vec<String>>>>; 3],
    products: AtomicUsize,
    pub(super) places: Places,
    /// The student's own files, with their text.
    pub code: Vec<(String, String)>,
    /// What the compiler said of a build that succeeded.
    pub warnings: String,
}

impl<'a> Project<'a> {
    /// `sources` are already repaired.
    pub fn build(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        dialect: &'static Dialect,
        sources: Sources,
        allowances: &[Allowance],
    ) -> Compiled<(Self, Program)> {
        let mut project = Self::new(tools, recipe, dialect, sources, allowances)?;
        let program = or_refuse!(project.first_build()?);
        project.code = project.own_code();
        Ok(Ok((project, program)))
    }

    pub fn of_right_program(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        dialect: &'static Dialect,
    ) -> Compiled<(Self, Program)> {
        let name = format!("right.{}", dialect.profile.layout.extensions[0]);
        let sources = Sources {
            units: vec![name.clone()],
            files: vec![(name.clone(), dialect.right_program.as_bytes().into())],
            ..Sources::default()
        };
        Self::build(tools, recipe, dialect, sources, &[])
    }

    /// For files that a Makefile has already built: one that does not compile here is left out.
    pub fn of_units(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        dialect: &'static Dialect,
        mut sources: Sources,
        units: Vec<String>,
        flags: Vec<String>,
    ) -> Result<Self> {
        let names = sources.files.iter().map(|(name, _)| name.clone());
        sources.companions = names.filter(|name| dialect.is_unit(name)).collect();
        let mut project = Self::new(tools, recipe, dialect, sources, &[])?;
        project.flags.extend(flags);
        project.units.clear();
        project.add_those_that_compile(units.into_iter().filter(|unit| dialect.is_unit(unit)))?;
        project.code = project.own_code();
        Ok(project)
    }

    /// Compiles the teacher's files that need none of the student's.
    pub fn try_provided(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        dialect: &'static Dialect,
    ) -> Result<()> {
        let project = Self::new(tools, recipe, dialect, Sources::default(), &[])?;
        for (name, content) in &recipe.provided {
            if project.units.contains(name)
                && includes::stands_alone(&String::from_utf8_lossy(content), recipe)
                && let Err(output) = project.compile(&project.folder, name, None, &[])?
            {
                let cause = diagnostics::first_error(&output.text);
                return Err(Error::spec(
                    name,
                    message!("spec-bad-provided", cause = cause),
                ));
            }
        }
        Ok(())
    }

    fn new(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
        dialect: &'static Dialect,
        sources: Sources,
        allowances: &[Allowance],
    ) -> Result<Self> {
        let needs_windows_headers = allowances.contains(&Allowance::Windows);
        let mut units = sources.units.clone();
        for (name, _) in &recipe.provided {
            if !sources.units.iter().any(|unit| name_of(unit) == name) {
                units.push(name.clone());
            }
        }
        units.retain(|name| dialect.is_unit(name));
        // A class may be all in its header.
        if !sources.units.iter().any(|name| dialect.is_unit(name)) {
            units.splice(0..0, sources.units.first().cloned());
        }
        let folder = new_folder(tools, recipe, &sources, needs_windows_headers)?;
        let mut flags = flags(recipe, dialect, &sources, allowances);
        flags.extend(newer_names::folder_in(&folder).map(|older| format!("-isystem{older}")));
        Ok(Self {
            compiler: tools.c(dialect)?,
            folder,
            flags,
            driver_folders: Mutex::default(),
            objects: Vec::new(),
            checked_objects: Default::default(),
            products: AtomicUsize::new(0),
            places: Places::default(),
            code: Vec::new(),
            warnings: String::new(),
            tools,
            recipe,
            dialect,
            sources,
            needs_windows_headers,
            units,
        })
    }

    fn first_build(&mut self) -> Compiled<Program> {
        or_refuse!(self.add_objects(&self.units.clone())?);
        let companions = self.sources.companions.clone();
        // What functions without a `main` lack shows under a driver.
        if !self.recipe.needs_main {
            self.add_those_that_compile(companions.into_iter().take(MAX_COMPANIONS))?;
            return Ok(Ok(Program::default()));
        }
        let mut linked = self.link(&self.folder, self.objects.clone(), None)?;
        // Other files join only when something is undefined: they may be mere drafts.
        if linked.is_err() && (1..MAX_COMPANIONS).contains(&companions.len()) {
            or_refuse!(self.add_objects(&companions)?);
            self.units.extend(companions);
            linked = self.link(&self.folder, self.objects.clone(), None)?;
        }
        Ok(linked.map_err(|output| ToolOutput {
            text: self.warnings.clone() + output.text.as_str(),
            ..output
        }))
    }

    fn add_objects(&mut self, units: &[String]) -> Compiled<()> {
        for unit in units {
            let (object, said) = or_refuse!(self.compile(&self.folder, unit, None, &[])?);
            self.objects.push(object);
            self.warnings += &said;
        }
        Ok(Ok(()))
    }

    fn add_those_that_compile(&mut self, units: impl Iterator<Item = String>) -> Result<()> {
        for unit in units {
            if self.add_objects(std::slice::from_ref(&unit))?.is_ok() {
                self.units.push(unit);
            }
        }
        Ok(())
    }

    fn own_code(&self) -> Vec<(String, String)> {
        let is_unit = |name: &String| self.sources.units.contains(name);
        let is_draft =
            |name: &String| self.sources.companions.contains(name) && !self.units.contains(name);
        let mut code = Vec::new();
        for name in &self.sources.units {
            let text = self.sources.text_with_bytes(name);
            code.push((name.clone(), text.unwrap_or_default()));
        }
        for (name, content) in &self.sources.files {
            let is_code = self.dialect.is_unit(name) || self.dialect.is_header(name);
            if is_code && !is_unit(name) && !is_draft(name) && !self.recipe.provides(name) {
                code.push((name.clone(), decode::output(content)));
            }
        }
        code
    }

    pub(super) fn run(&self, folder: &Folder, args: &[String]) -> Result<ToolOutput> {
        let compiler = self.compiler.tool.timed_for(self.recipe);
        compiler.run(self.tools.sandbox(), folder, args)
    }

    pub(super) fn product(&self, extension: &str) -> String {
        let number = self.products.fetch_add(1, Ordering::Relaxed);
        format!("{PRODUCTS}/{number}.{extension}")
    }

    pub(super) fn compile_flags(&self, checking: Option<Checking>) -> Vec<String> {
        self.compiler
            .compile_flags(&self.flags, checking, self.recipe.traps)
    }

    /// Returns the object file, with the compiler's warnings.
    pub(super) fn compile(
        &self,
        folder: &Folder,
        unit: &str,
        checking: Option<Checking>,
        extra: &[&str],
    ) -> Compiled<(String, String)> {
        let object = self.product("o");
        let mut flags = self.compile_flags(checking);
        if self.recipe.has_drivers {
            // The linker can then drop a function that calls what is missing, if no driver needs it.
            flags.push("-ffunction-sections".to_owned());
        }
        flags.extend(extra.iter().map(|flag| (*flag).to_owned()));
        let language = self.dialect.compiler_language;
        let words = ["-c", "-o", &object, "-x", language, &argument(unit)];
        let output = self.run_compile(folder, &flags, &words, Reach::BeforeCode)?;
        let output = self.compiler.as_strict_as_gcc(output, &self.flags);
        Ok(output.into_result().map(|said| (object, said)))
    }

    pub(super) fn link(
        &self,
        folder: &Folder,
        mut args: Vec<String>,
        checking: Option<Checking>,
    ) -> Compiled<Program> {
        let executable = self.product("exe");
        args.extend(["-o".to_owned(), executable.clone()]);
        args.extend(self.compiler.link_flags(&self.flags, checking));
        let mut files = self.sources.files.iter();
        let mentions_math = files.any(|(_, text)| text.windows(6).any(|at| at == b"math.h"));
        let quick = [
            &args[..],
            &self.compiler.quick_link_flags(&args, mentions_math),
        ]
        .concat();
        // The usual link has the last word, so that the quick one changes no verdict and no message.
        if !self.run(folder, &quick)?.succeeded() {
            args.push(MATH_LIBRARY.to_owned());
            or_refuse!(self.run(folder, &args)?.into_result());
        }
        let mut program = native(make_executable(folder, &executable)?, self.recipe);
        program.readable.extend_from_slice(&self.compiler.libraries);
        program.filters.extend(stray_byte::filter_for(&self.code));
        (program.fills_heap, program.watches_heap) = (self.recipe.traps, true);
        args.retain(|flag| flag.starts_with("-fsanitize="));
        program.address_sanitizer =
            (args.iter()).any(|flag| flag.contains("address") || flag.contains("thread"));
        if !args.is_empty() {
            program = super::runtime::RUNTIME.carry(program);
        }
        Ok(Ok(program))
    }

    /// `None` if the code does not compile so.
    fn compile_checked(&self, checking: Checking) -> Result<Option<Vec<String>>> {
        let mut units = self.units.clone();
        if checking == Checking::Crashes {
            let file = format!("{PRODUCTS}/unbuffered.c");
            self.folder.write(&file, UNBUFFERED.as_bytes())?;
            units.push(file);
        }
        let mut objects = Vec::new();
        for unit in &units {
            match self.compile(&self.folder, unit, Some(checking), &[])? {
                Ok((object, _)) => objects.push(object),
                Err(_) => return Ok(None),
            }
        }
        Ok(Some(objects))
    }

    fn build_checked(
        &self,
        checking: Checking,
        driver: Option<&Driver>,
    ) -> Result<Option<Program>> {
        let objects =
            self.checked_objects[checking as usize].get_or_init(|| self.compile_checked(checking));
        let Some(objects) = objects.clone()? else {
            return Ok(None);
        };
        let linked = match driver {
            Some(
                driver @ Driver {
                    tests: Some(tests), ..
                },
            ) => {
                return Ok(self
                    .under_tests(&objects, driver, tests, Some(checking))?
                    .ok());
            }
            Some(driver) => self.under_driver(&objects, driver, Some(checking))?,
            None => self.link(&self.folder, objects, Some(checking))?,
        };
        Ok(linked.ok())
    }

    /// Whether a right program can be built so on this machine, and then runs.
    fn has_sanitizer(&self, checking: Checking) -> Result<bool> {
        self.tools.proved_once(
            &format!(
                "{checking:?} {} {:?}",
                self.dialect.profile.name, self.recipe.flags
            ),
            || {
                let recipe = Recipe {
                    flags: self.recipe.flags.clone(),
                    ..Recipe::plain(self.dialect)
                };
                let Ok((right, _)) = Project::of_right_program(self.tools, &recipe, self.dialect)?
                else {
                    return Ok(false);
                };
                let Some(program) = right.build_checked(checking, None)? else {
                    return Ok(false);
                };
                let record = self
                    .tools
                    .runner
                    .pipe(&program, Setup::default(), [].into())?;
                Ok(record.state == RunState::Exited(0) && record.observed.library_loaded)
            },
        )
    }
}

impl lang::Project for Project<'_> {
    fn with_driver(&self, driver: &Driver) -> Step<Program> {
        if let Some(tests) = &driver.tests {
            return self.under_tests(&self.objects, driver, tests, None);
        }
        let output = match self.under_driver(&self.objects, driver, None)? {
            Ok(program) => return Ok(Ok(program)),
            Err(output) => output,
        };
        self.tools.try_machine()?;
        let mut refusal = Refusal::failed(diagnostics::misfit(
            &output.text,
            driver,
            super::wording::UNKNOWN_NAME,
        ));
        refusal.findings.extend(super::link_errors::left_out_file(
            &output.text,
            &self.sources,
        ));
        Ok(Err(refusal))
    }

    fn checked(&self, checking: Checking, driver: Option<&Driver>) -> Result<Checked> {
        if is_disabled("sanitizers") {
            return Ok(Checked::Unavailable);
        }
        if let Some(program) = self.build_checked(checking, driver)? {
            return Ok(Checked::Built(program));
        }
        self.tools.try_machine()?;
        self.why_unchecked(checking)
    }

    fn why_unchecked(&self, checking: Checking) -> Result<Checked> {
        if !is_disabled("sanitizers") && self.has_sanitizer(checking)? {
            Ok(Checked::Refused)
        } else {
            Ok(Checked::Unavailable)
        }
    }

    fn may_use_pointers(&self) -> bool {
        // The compiler looked for common mistakes, such as a format that does not fit, and saw none.
        let is_above_suspicion = self.warnings.is_empty() && compiler::warns_of_all(&self.flags);
        self.dialect.is_cpp
            || !is_above_suspicion
            || self
                .code
                .iter()
                .any(|(_, text)| pointers::may_use_pointers(text))
    }

    fn sanitizer_report(&self, record: &Record) -> Option<SanitizerReport> {
        sanitizer::read(self, record)
    }

    fn crash(&self, record: &Record) -> Finding {
        if self.recipe.traps
            && matches!(record.state, RunState::Killed(libc::SIGILL | libc::SIGTRAP))
        {
            return Fact::MemoryOutsideArray.into();
        }
        match sanitizer::read(self, record) {
            Some(report) => report.finding,
            None => crash::explain(record, crash::among(&self.code)),
        }
    }

    fn leaks(&self, record: &Record) -> Vec<Finding> {
        if self.recipe.finds_leaks {
            places::leaks(self, record)
        } else {
            Vec::new()
        }
    }

    fn preprocessed(&self) -> Step<Option<Box<dyn Preprocessed>>> {
        Ok(self.preprocess()?.map(|code| Some(Box::new(code) as _)))
    }

    fn unset_reads(&self) -> Vec<UnsetRead> {
        // A spec that chooses the fill itself means to forgive them.
        if self
            .flags
            .iter()
            .any(|flag| flag.starts_with(unset::FILL_FLAG))
        {
            return Vec::new();
        }
        let code = self.code.iter();
        code.flat_map(|(file, text)| unset::reads(file, text, self.dialect.grammar))
            .collect()
    }

    fn hints(&self, symptoms: &Symptoms) -> Vec<Finding> {
        hints::find(self, symptoms)
    }
}

pub(super) fn new_folder(
    tools: &Toolchains,
    recipe: &Recipe,
    sources: &Sources,
    with_windows_headers: bool,
) -> Result<Folder> {
    let folder = lay_out(tools.sandbox(), &sources.files, &recipe.provided)?;
    for (name, _) in recipe
        .provided
        .iter()
        .filter(|(name, _)| lang::files::is_header(name))
    {
        let forward = format!("#include \"../../{name}\"\n");
        folder.write(&format!("{PRODUCTS}/provided/{name}"), forward.as_bytes())?;
    }
    newer_names::hide(&folder, sources)?;
    if with_windows_headers {
        for (name, text) in WINDOWS_HEADERS {
            folder.write(&format!("{PRODUCTS}/{name}"), text.as_bytes())?;
        }
    }
    Ok(folder)
}

fn flags(
    recipe: &Recipe,
    dialect: &Dialect,
    sources: &Sources,
    allowances: &[Allowance],
) -> Vec<String> {
    let mut flags = recipe.flags.clone();
    for flag in &mut flags {
        if allowances.contains(&Allowance::C99) && is_c90_flag(flag) {
            *flag = "-std=c99".to_owned();
        }
    }
    if allowances.contains(&Allowance::Windows) {
        flags.push(format!("-isystem{PRODUCTS}"));
        flags.push(format!("-include{PRODUCTS}/prelude.h"));
    }
    if recipe.finds_leaks {
        flags.extend(["-gdwarf-4", "-g1", "-fno-omit-frame-pointer"].map(str::to_owned));
    }
    if recipe.has_drivers {
        flags.push(compiler::ALLOW_UNUSED_FUNCTIONS.to_owned());
    }
    if !recipe.provided.is_empty() {
        flags.push(format!("-I{PRODUCTS}/provided"));
    }
    let headers = sources
        .files
        .iter()
        .filter(|(name, _)| dialect.is_header(name));
    let mut folders: Vec<_> = headers.map(|(name, _)| folder_of(name)).collect();
    folders.dedup();
    folders.truncate(MAX_HEADER_FOLDERS);
    folders.push("");
    flags.extend(folders.iter().map(|folder| format!("-iquote./{folder}")));
    flags
}
