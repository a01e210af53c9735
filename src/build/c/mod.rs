//! Compiles and links C: the program itself, under a driver, and with sanitizers.

mod compiler;
mod rescue;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use compiler::CCompiler;
pub use rescue::build;

use super::tool::{PRODUCTS, Report, Tool, argument, lay_out, make_executable};
use super::{Driver, Instrumentation, diagnostics, native};
use crate::error::{Error, Result};
use crate::launch::Program;
use crate::messages::message;
use crate::outcome::{Fact, Finding};
use crate::sandbox::{Folder, Sandbox, is_disabled};
use crate::spec::{Exercise, Repair};
use crate::submission::{Sources, extension_of, folder_of};
use crate::syntax::{Language, Preprocessed, needs_preprocessor, tokens};
use compiler::{MATH_LIBRARY, is_c90_flag};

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

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub sandbox: &'a Sandbox,
    pub compiler: &'a CCompiler,
    pub exercise: &'a Exercise,
    pub flags: &'a [String],
}

pub struct Project<'a> {
    settings: Settings<'a>,
    folder: Folder,
    sources: Sources,
    /// The spec's flags after any repair, and the folders of headers.
    flags: Vec<String>,
    /// The files that are compiled: the student's, then the teacher's.
    units: Vec<String>,
    objects: Vec<String>,
    products: AtomicUsize,
    /// The compiler looked for common mistakes, and saw none.
    pub is_above_suspicion: bool,
}

/// A step's product, or the report of its failure.
type Step<T> = Result<Result<T, Report>>;

impl<'a> Project<'a> {
    /// Returns the program with what the compiler said of it. `sources` are already repaired.
    pub fn build(
        settings: &Settings<'a>,
        sources: &Sources,
        repairs: &[Repair],
    ) -> Step<(Self, Program, String)> {
        let folder = lay_out(
            settings.sandbox,
            &sources.files,
            &settings.exercise.provided,
        )?;
        let mut flags = settings.flags.to_vec();
        if repairs.contains(&Repair::C99) {
            flags
                .iter_mut()
                .filter(|flag| is_c90_flag(flag))
                .for_each(|flag| *flag = "-std=c99".to_owned());
        }
        if repairs.contains(&Repair::Windows) {
            for (name, text) in WINDOWS_HEADERS {
                folder.write(&format!("{PRODUCTS}/{name}"), text.as_bytes())?;
            }
            flags.extend([
                format!("-isystem{PRODUCTS}"),
                format!("-include{PRODUCTS}/prelude.h"),
            ]);
        }
        let headers = sources
            .files
            .iter()
            .filter(|(name, _)| extension_of(name) == "h");
        let mut folders: Vec<_> = headers
            .map(|(name, _)| folder_of(name))
            .chain([""])
            .collect();
        folders.dedup();
        flags.extend(
            folders
                .iter()
                .take(50)
                .map(|folder| format!("-iquote./{folder}")),
        );

        let provided = settings
            .exercise
            .provided
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !sources.units.contains(name));
        let units = sources
            .units
            .iter()
            .chain(provided)
            .filter(|name| extension_of(name) == "c")
            .cloned()
            .collect();
        let sources = sources.clone();
        Self {
            settings: *settings,
            folder,
            sources,
            flags,
            units,
            objects: Vec::new(),
            products: AtomicUsize::new(0),
            is_above_suspicion: false,
        }
        .first_build()
    }

    fn first_build(mut self) -> Step<(Self, Program, String)> {
        let mut said = String::new();
        self.objects = match self.compile_all(&self.units, Instrumentation::Usual, &mut said)? {
            Ok(objects) => objects,
            Err(report) => return Ok(Err(report)),
        };
        let mut linked = self.link_own_program()?;
        // Other files join only when something is undefined: they may be mere drafts.
        if linked.is_err() && (1..50).contains(&self.sources.companions.len()) {
            match self.compile_all(&self.sources.companions, Instrumentation::Usual, &mut said)? {
                Ok(objects) => self.objects.extend(objects),
                Err(report) => return Ok(Err(report)),
            }
            self.units.extend(self.sources.companions.clone());
            linked = self.link_own_program()?;
        }
        self.is_above_suspicion = said.is_empty() && compiler::warns_of_all(&self.flags);
        Ok(match linked {
            Ok(program) => Ok((self, program, said)),
            Err(report) => Err(Report {
                output: said + report.output.as_str(),
                ..report
            }),
        })
    }

    fn link_own_program(&self) -> Step<Program> {
        // What functions without a `main` lack shows under the driver.
        if !self.settings.exercise.needs_main() && self.sources.companions.is_empty() {
            return Ok(Ok(Program::default()));
        }
        self.link(&self.objects, Instrumentation::Usual, false)
    }

    fn run(&self, args: &[String]) -> Result<Report> {
        self.settings
            .compiler
            .tool
            .run(self.settings.sandbox, &self.folder, args)
    }

    fn product(&self, extension: &str) -> String {
        format!(
            "{PRODUCTS}/{}.{extension}",
            self.products.fetch_add(1, Ordering::Relaxed)
        )
    }

    fn compile_flags(&self, level: Instrumentation) -> Vec<String> {
        self.settings
            .compiler
            .compile_flags(&self.flags, level, self.settings.exercise.traps)
    }

    fn compile(
        &self,
        unit: &str,
        level: Instrumentation,
        extra: &[&str],
    ) -> Result<(String, Report)> {
        let (object, unit) = (self.product("o"), argument(unit));
        let own = ["-c", "-o", &object, "-x", "c", &unit]
            .into_iter()
            .chain(extra.iter().copied())
            .map(str::to_owned);
        let report = self.run(
            &self
                .compile_flags(level)
                .into_iter()
                .chain(own)
                .collect::<Vec<_>>(),
        )?;
        Ok((
            object,
            self.settings.compiler.as_strict_as_gcc(report, &self.flags),
        ))
    }

    fn compile_all(
        &self,
        units: &[String],
        level: Instrumentation,
        said: &mut String,
    ) -> Step<Vec<String>> {
        let mut objects = Vec::new();
        for unit in units {
            match self.compile(unit, level, &[])? {
                (_, report) if !report.succeeded() => return Ok(Err(report)),
                (object, report) => {
                    objects.push(object);
                    said.push_str(&report.output);
                }
            }
        }
        Ok(Ok(objects))
    }

    fn link(
        &self,
        objects: &[String],
        level: Instrumentation,
        under_driver: bool,
    ) -> Step<Program> {
        let executable = self.product("exe");
        let mut args = [objects, &["-o".to_owned(), executable.clone()]].concat();
        args.extend(under_driver.then(|| "-Wl,--wrap=main".to_owned()));
        args.extend(self.settings.compiler.link_flags(&self.flags, level));
        let mentions_math = self
            .sources
            .files
            .iter()
            .any(|(_, text)| text.windows(6).any(|at| at == b"math.h"));
        let quick = self
            .settings
            .compiler
            .quick_link_flags(&args, mentions_math);
        // The usual link has the last word, so that the quick one changes no verdict and no message.
        if !self.run(&[&args[..], &quick].concat())?.succeeded() {
            let report = self.run(&[&args[..], &[MATH_LIBRARY.to_owned()]].concat())?;
            if !report.succeeded() {
                return Ok(Err(report));
            }
        }
        let address_sanitizer = args
            .iter()
            .any(|flag| flag.starts_with("-fsanitize=") && flag.contains("address"));
        Ok(Ok(Program {
            address_sanitizer,
            ..native(make_executable(&self.folder, &executable)?)
        }))
    }

    /// The driver is written only now, so that the student's code could not include it.
    fn compile_driver(
        &self,
        (_, source): &Driver,
        level: Instrumentation,
    ) -> Result<(String, Report)> {
        let file = self.product("driver.c");
        self.folder.write(&file, source.as_bytes())?;
        let compiled = self.compile(&file, level, &["-Dmain=__wrap_main", "-w"]);
        std::fs::remove_file(self.folder.path().join(file))?;
        compiled
    }

    pub fn with_driver(&self, driver: &Driver) -> Result<Result<Program, Finding>> {
        let (object, report) = self.compile_driver(driver, Instrumentation::Usual)?;
        let uses_own_header = self
            .own_files()
            .iter()
            .any(|name| extension_of(name) == "h" && driver.1.contains(name.as_str()));
        let linked = match report {
            report if report.succeeded() => self.link(
                &[&self.objects[..], &[object]].concat(),
                Instrumentation::Usual,
                true,
            )?,
            report if uses_own_header => Err(report),
            report => {
                return Err(Error::spec(
                    &driver.0,
                    message!(
                        "spec-bad-driver",
                        cause = diagnostics::first_error(&report.output)
                    ),
                ));
            }
        };
        Ok(linked.map_err(|report| {
            Fact::DriverMismatch {
                cause: diagnostics::first_error(&report.output).to_owned(),
            }
            .into()
        }))
    }

    pub fn instrumented(
        &self,
        level: Instrumentation,
        driver: Option<&Driver>,
    ) -> Result<Option<Program>> {
        if is_disabled("sanitizers") {
            return Ok(None);
        }
        let Ok(mut objects) = self.compile_all(&self.units, level, &mut String::new())? else {
            return Ok(None);
        };
        objects.extend(
            driver
                .map(|driver| self.compile_driver(driver, level))
                .transpose()?
                .map(|(object, _)| object),
        );
        Ok(self.link(&objects, level, driver.is_some())?.ok())
    }

    /// Compilers follow a value's path only when they optimise, so this takes a compilation of its own.
    pub fn unset_variable(&self) -> Option<Finding> {
        let extra = ["-O1", "-Wno-error", "-Wno-all", "-Wuninitialized", "-S"];
        let (_, report) = self
            .compile(self.sources.main(), Instrumentation::Usual, &extra)
            .ok()?;
        diagnostics::unset_variable(&report.output)
    }

    pub fn source_line(&self, program: &Program, addresses: &[u64]) -> Option<(String, u32)> {
        let mut args = vec!["-e".to_owned(), program.path.to_string_lossy().into_owned()];
        args.extend(addresses.iter().map(|address| format!("{address:#x}")));
        let tool = Tool::new(
            which::which("addr2line")
                .ok()
                .filter(|_| !addresses.is_empty())?,
        );
        let report = tool.run(self.settings.sandbox, &self.folder, &args).ok()?;
        report.output.lines().find_map(|line| {
            let (file, number) = line.split(" (discriminator").next()?.rsplit_once(':')?;
            let file = file.trim_start_matches("./");
            self.sources
                .content(file)
                .and(Some((file.to_owned(), number.parse().ok()?)))
        })
    }

    pub fn own_files(&self) -> Vec<String> {
        let is_teachers = |name: &String| {
            self.settings
                .exercise
                .provided
                .iter()
                .any(|(provided, _)| provided == name)
        };
        let is_draft =
            |name: &String| self.sources.companions.contains(name) && !self.units.contains(name);
        let others = self
            .sources
            .files
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !self.sources.units.contains(name));
        self.sources
            .units
            .iter()
            .chain(others.filter(|name| !is_teachers(name) && !is_draft(name)))
            .cloned()
            .collect()
    }

    pub fn preprocessed(&self) -> Result<Option<Preprocessed>> {
        let own = self.own_files();
        let given = self
            .settings
            .exercise
            .given()
            .flat_map(|given| &given.tokens);
        let given_words = given.map(|token| &*token.text).collect();
        if let [only] = &own[..]
            && !needs_preprocessor(
                &tokens(&self.sources.text(only).unwrap_or_default(), Language::C),
                &given_words,
            )
        {
            return Ok(None);
        }
        let mut text = String::new();
        for unit in self.units.iter().filter(|unit| own.contains(unit)) {
            let output = self.product("i");
            let own =
                ["-w", "-E", "-dD", "-o", &output, "-x", "c", &argument(unit)].map(str::to_owned);
            self.run(&[&self.compile_flags(Instrumentation::Usual)[..], &own].concat())?
                .or_grader_fault(&self.settings.compiler.tool)?;
            text.push_str(&String::from_utf8_lossy(
                &self.folder.read(&output).unwrap_or_default(),
            ));
        }
        Ok(Some(Preprocessed::parse(&text)))
    }
}
