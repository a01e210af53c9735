//! Compiles and links C: the program itself, under a driver, and with sanitizers.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::compiler::{self, Compiler, MATH_LIBRARY, is_c90_flag};
use super::{C, hints, includes, is_header, pointers, sanitizer};
use crate::error::{Error, Result};
use crate::lang::syntax::Preprocessed;
use crate::lang::tool::{Output, PRODUCTS, argument, lay_out, make_executable, native};
use crate::lang::{
    self, Checked, Checking, Driver, Recipe, Repair, SanitizerReport, Symptoms, Toolchains, crash,
    diagnostics,
};
use crate::launch::{Program, Setup};
use crate::messages::message;
use crate::outcome::{Fact, Finding};
use crate::run::{Record, State};
use crate::sandbox::{Folder, is_disabled};
use crate::source::{Refusal, Sources, Step, extension_of, folder_of};

const WINDOWS_HEADERS: &[(&str, &str)] = &[
    (
        "prelude.h",
        include_str!("../../../assets/windows/prelude.h"),
    ),
    ("conio.h", include_str!("../../../assets/windows/conio.h")),
    (
        "windows.h",
        include_str!("../../../assets/windows/windows.h"),
    ),
    ("Windows.h", "#include <windows.h>\n"),
];
const RIGHT_PROGRAM: &str = "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n";
/// Joins the build that explains a crash, to show what was printed up to it.
const UNBUFFERED: &str = "#include <stdio.h>
__attribute__((constructor)) static void unbuffered(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";
const MAX_HEADER_FOLDERS: usize = 50;
const MAX_COMPANIONS: usize = 50;

/// A product, or what the compiler said instead.
type Compiled<T> = Result<Result<T, Output>>;
/// A file of the student's and a line of it.
pub(super) type Place = Option<(String, u32)>;

pub struct Project<'a> {
    pub(super) tools: &'a Toolchains,
    pub(super) recipe: &'a Recipe,
    compiler: &'a Compiler,
    sources: Sources,
    needs_windows_headers: bool,
    /// Where the student's code is compiled. No driver ever comes here, since that code can read it all.
    pub(super) folder: Folder,
    /// One for each build under a driver.
    driver_folders: Mutex<Vec<Folder>>,
    /// The spec's flags after any repair, and the folders of headers.
    flags: Vec<String>,
    /// The files that are compiled: the student's, then the teacher's.
    pub(super) units: Vec<String>,
    objects: Vec<String>,
    /// For each way of checking, once it is asked for.
    checked_objects: [OnceLock<Result<Option<Vec<String>>>>; 2],
    products: AtomicUsize,
    pub(super) places: Mutex<HashMap<Vec<String>, Place>>,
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
        sources: Sources,
        repairs: &[Repair],
    ) -> Compiled<(Self, Program)> {
        let mut project = Self::new(tools, recipe, sources, repairs)?;
        let program = or_refuse!(project.first_build()?);
        project.code = project.own_code();
        Ok(Ok((project, program)))
    }

    pub fn of_right_program(
        tools: &'a Toolchains,
        recipe: &'a Recipe,
    ) -> Compiled<(Self, Program)> {
        let sources = Sources {
            units: vec!["right.c".to_owned()],
            files: vec![("right.c".to_owned(), RIGHT_PROGRAM.as_bytes().into())],
            ..Sources::default()
        };
        Self::build(tools, recipe, sources, &[])
    }

    /// Compiles the teacher's files that need none of the student's.
    pub fn try_provided(tools: &'a Toolchains, recipe: &'a Recipe) -> Result<()> {
        let project = Self::new(tools, recipe, Sources::default(), &[])?;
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
        sources: Sources,
        repairs: &[Repair],
    ) -> Result<Self> {
        let needs_windows_headers = repairs.contains(&Repair::Windows);
        let mut units = sources.units.clone();
        for (name, _) in &recipe.provided {
            if !sources
                .units
                .iter()
                .any(|unit| crate::source::name_of(unit) == name)
            {
                units.push(name.clone());
            }
        }
        units.retain(|name| extension_of(name) == "c");
        Ok(Self {
            compiler: tools.c()?,
            folder: new_folder(tools, recipe, &sources, needs_windows_headers)?,
            flags: flags(recipe, &sources, repairs),
            driver_folders: Mutex::default(),
            objects: Vec::new(),
            checked_objects: Default::default(),
            products: AtomicUsize::new(0),
            places: Mutex::default(),
            code: Vec::new(),
            warnings: String::new(),
            tools,
            recipe,
            sources,
            needs_windows_headers,
            units,
        })
    }

    fn first_build(&mut self) -> Compiled<Program> {
        or_refuse!(self.add_objects(&self.units.clone())?);
        let mut linked = self.link_own_program()?;
        // Other files join only when something is undefined: they may be mere drafts.
        let companions = self.sources.companions.clone();
        if linked.is_err() && (1..MAX_COMPANIONS).contains(&companions.len()) {
            or_refuse!(self.add_objects(&companions)?);
            self.units.extend(companions);
            linked = self.link_own_program()?;
        }
        Ok(linked.map_err(|output| Output {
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

    fn link_own_program(&self) -> Compiled<Program> {
        // What functions without a `main` lack shows under the driver.
        if !self.recipe.needs_main && self.sources.companions.is_empty() {
            return Ok(Ok(Program::default()));
        }
        self.link(&self.folder, self.objects.clone(), None)
    }

    fn own_code(&self) -> Vec<(String, String)> {
        let is_unit = |name: &String| self.sources.units.contains(name);
        let is_draft =
            |name: &String| self.sources.companions.contains(name) && !self.units.contains(name);
        let mut code = Vec::new();
        for name in &self.sources.units {
            code.push((name.clone(), self.sources.text(name).unwrap_or_default()));
        }
        for (name, content) in &self.sources.files {
            if !is_unit(name) && !is_draft(name) && !self.recipe.provides(name) {
                code.push((name.clone(), String::from_utf8_lossy(content).into_owned()));
            }
        }
        code
    }

    pub(super) fn run(&self, folder: &Folder, args: &[String]) -> Result<Output> {
        self.compiler.tool.run(self.tools.sandbox(), folder, args)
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
        let mut args = self.compile_flags(checking);
        args.extend(["-c", "-o", &object, "-x", "c", &argument(unit)].map(str::to_owned));
        args.extend(extra.iter().map(|flag| (*flag).to_owned()));
        let output = self
            .compiler
            .as_strict_as_gcc(self.run(folder, &args)?, &self.flags);
        Ok(output.into_result().map(|said| (object, said)))
    }

    fn link(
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
        let sandbox = self.tools.sandbox();
        // The usual link has the last word, so that the quick one changes no verdict and no message.
        if !self
            .compiler
            .link_quickly(sandbox, folder, &args, mentions_math)?
        {
            args.push(MATH_LIBRARY.to_owned());
            or_refuse!(self.run(folder, &args)?.into_result());
        }
        let mut program = native(make_executable(folder, &executable)?, self.recipe);
        for flag in args.iter().filter(|flag| flag.starts_with("-fsanitize=")) {
            program.address_sanitizer |= flag.contains("address");
            program.crash_signs = crash::SANITIZERS.to_vec();
        }
        Ok(Ok(program))
    }

    fn under_driver(
        &self,
        objects: &[String],
        driver: &Driver,
        checking: Option<Checking>,
    ) -> Compiled<Program> {
        let folder = new_folder(
            self.tools,
            self.recipe,
            &self.sources,
            self.needs_windows_headers,
        )?;
        for object in objects {
            folder.write(object, &self.folder.read(object).unwrap_or_default())?;
        }
        let file = format!("{PRODUCTS}/driver.c");
        folder.write(&file, driver.source.as_bytes())?;
        let object = match self.compile(&folder, &file, checking, &["-Dmain=__wrap_main", "-w"])? {
            Ok((object, _)) => object,
            Err(output) if includes::stands_alone(&driver.source, self.recipe) => {
                self.tools.try_machine()?;
                let cause = diagnostics::first_error(&output.text);
                return Err(Error::spec(
                    &driver.name,
                    message!("spec-bad-driver", cause = cause),
                ));
            }
            Err(output) => return Ok(Err(output)),
        };
        let args = [objects, &[object, "-Wl,--wrap=main".to_owned()]].concat();
        let linked = self.link(&folder, args, checking);
        let mut kept = self
            .driver_folders
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        kept.push(folder);
        linked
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
            Some(driver) => self.under_driver(&objects, driver, Some(checking))?,
            None => self.link(&self.folder, objects, Some(checking))?,
        };
        Ok(linked.ok())
    }

    /// Whether a right program can be built so on this machine, and then runs.
    fn has_sanitizer(&self, checking: Checking) -> Result<bool> {
        self.tools
            .proved_once(&format!("{checking:?} {:?}", self.recipe.flags), || {
                let recipe = Recipe {
                    flags: self.recipe.flags.clone(),
                    ..Recipe::plain(&C)
                };
                let Ok((right, _)) = Project::of_right_program(self.tools, &recipe)? else {
                    return Ok(false);
                };
                let Some(program) = right.build_checked(checking, None)? else {
                    return Ok(false);
                };
                let record = self
                    .tools
                    .runner
                    .pipe(&program, Setup::default(), [].into())?;
                Ok(record.state == State::Exited(0) && record.observed.library_loaded)
            })
    }
}

impl lang::Project for Project<'_> {
    fn with_driver(&self, driver: &Driver) -> Step<Program> {
        let output = match self.under_driver(&self.objects, driver, None)? {
            Ok(program) => return Ok(Ok(program)),
            Err(output) => output,
        };
        self.tools.try_machine()?;
        let cause = diagnostics::first_error(&output.text).to_owned();
        let mut refusal = Refusal::failed(Fact::DriverMismatch { cause });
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
        if self.has_sanitizer(checking)? {
            Ok(Checked::Refused)
        } else {
            Ok(Checked::Unavailable)
        }
    }

    fn may_use_pointers(&self) -> bool {
        // The compiler looked for common mistakes, such as a format that does not fit, and saw none.
        let is_above_suspicion = self.warnings.is_empty() && compiler::warns_of_all(&self.flags);
        !is_above_suspicion
            || self
                .code
                .iter()
                .any(|(_, text)| pointers::may_use_pointers(text))
    }

    fn sanitizer_report(&self, record: &Record) -> Option<SanitizerReport> {
        sanitizer::read(self, record)
    }

    fn crash(&self, record: &Record) -> Finding {
        if self.recipe.traps && matches!(record.state, State::Killed(libc::SIGILL | libc::SIGTRAP))
        {
            return Fact::MemoryOutsideArray.into();
        }
        match sanitizer::read(self, record) {
            Some(report) => report.finding,
            None => crash::explain(record, crash::among(&self.code)),
        }
    }

    fn preprocessed(&self) -> Step<Option<Preprocessed>> {
        Ok(self.preprocess()?.map(Some))
    }

    fn hints(&self, symptoms: &Symptoms) -> Vec<Finding> {
        hints::find(self, symptoms)
    }
}

fn new_folder(
    tools: &Toolchains,
    recipe: &Recipe,
    sources: &Sources,
    with_windows_headers: bool,
) -> Result<Folder> {
    let folder = lay_out(tools.sandbox(), &sources.files, &recipe.provided)?;
    for (name, _) in recipe.provided.iter().filter(|(name, _)| is_header(name)) {
        let forward = format!("#include \"../../{name}\"\n");
        folder.write(&format!("{PRODUCTS}/provided/{name}"), forward.as_bytes())?;
    }
    if with_windows_headers {
        for (name, text) in WINDOWS_HEADERS {
            folder.write(&format!("{PRODUCTS}/{name}"), text.as_bytes())?;
        }
    }
    Ok(folder)
}

fn flags(recipe: &Recipe, sources: &Sources, repairs: &[Repair]) -> Vec<String> {
    let mut flags = recipe.flags.clone();
    for flag in &mut flags {
        if repairs.contains(&Repair::C99) && is_c90_flag(flag) {
            *flag = "-std=c99".to_owned();
        }
    }
    if repairs.contains(&Repair::Windows) {
        flags.push(format!("-isystem{PRODUCTS}"));
        flags.push(format!("-include{PRODUCTS}/prelude.h"));
    }
    if !recipe.provided.is_empty() {
        flags.push(format!("-I{PRODUCTS}/provided"));
    }
    let headers = sources.files.iter().filter(|(name, _)| is_header(name));
    let mut folders: Vec<_> = headers.map(|(name, _)| folder_of(name)).collect();
    folders.dedup();
    folders.truncate(MAX_HEADER_FOLDERS);
    folders.push("");
    flags.extend(folders.iter().map(|folder| format!("-iquote./{folder}")));
    flags
}
