//! Compiles a Rust program against crates that are already built, alone or under a driver.

use std::sync::{Mutex, PoisonError};

use super::compiler::report::{AS_JSON, Report};
use super::manifest::Package;
use super::{Compiler, MAIN, RustGrammar, defines_main, hints};
use crate::lang::syntax::{Grammar, find_sequence};
use crate::lang::tool::{PRODUCTS, Tool, argument, contents, lay_out, make_executable, native};
use crate::lang::{self, Build, Driver, Recipe, Symptoms, Toolchains, crash, diagnostics};
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Program};
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding, Status};
use crate::model::source::{Refusal, Sources, Step, extension_of, name_of};
use crate::run::Record;
use crate::run::sandbox::{Folder, Sandbox};

/// How many earlier series of a crate are tried when the student names no version.
pub const OLDER_SERIES: usize = 3;
/// Errors that another version of a crate could explain.
const MISSING_ITEM_ERRORS: &[&str] = &[
    "E0425", "E0432", "E0433", "E0599", "E0061", "E0412", "E0603",
];

pub struct Project<'a> {
    pub(super) tools: &'a Toolchains,
    pub(super) sandbox: &'a Sandbox,
    pub(super) compiler: &'a Compiler,
    pub(super) recipe: &'a Recipe,
    /// Where the student's code is compiled. No driver ever comes here, since that code can read it all.
    pub(super) folder: Folder,
    /// One for each build under a driver.
    pub(super) driver_folders: Mutex<Vec<Folder>>,
    pub(super) sources: Sources,
    /// The root file, and the Rust files around it that are not other programs or the spec's.
    pub(super) code: Vec<(String, String)>,
    /// What lets a harness name the package's library, or see into it.
    pub(super) library_import: String,
    pub(super) library_name: Option<String>,
    pub(super) tool: Tool,
    /// What follows the root file's name in the call that builds the program.
    pub(super) args: Vec<String>,
    /// How many series back a crate without a stated version is taken, and whether there was one.
    pub(super) steps_back: usize,
    pub(super) has_open_version: bool,
    pub(super) local_crates: usize,
    /// Those of the libraries that were built before the program.
    pub(super) library_warnings: Vec<Finding>,
}

pub fn build<'a>(tools: &'a Toolchains, recipe: &'a Recipe, sources: Sources) -> Step<Build<'a>> {
    let compiler = tools.rust()?;
    let package = or_refuse!(Package::holding(&sources, sources.main()));
    let mut project = Project {
        folder: lay_out(tools.sandbox(), &sources.files, &recipe.provided)?,
        driver_folders: Mutex::default(),
        code: own_code(recipe, &sources),
        library_import: library_import(package.as_ref(), &sources),
        tool: compiler.tool.timed_for(recipe),
        sandbox: tools.sandbox(),
        args: Vec::new(),
        library_name: package
            .as_ref()
            .and_then(|package| Some(package.library.clone()?.0)),
        steps_back: 0,
        has_open_version: false,
        local_crates: 0,
        library_warnings: Vec::new(),
        tools,
        compiler,
        recipe,
        sources,
    };
    let (program, report) = or_refuse!(project.first_build(package.as_ref())?);
    let mut findings = std::mem::take(&mut project.library_warnings);
    findings.retain(|one| {
        project
            .code
            .iter()
            .any(|(name, _)| one.file.as_ref() == Some(name))
    });
    findings.extend(report.warnings());
    Ok(Ok(Build {
        findings,
        ..Build::new(program, project.code.clone(), project)
    }))
}

fn library_import(package: Option<&Package>, sources: &Sources) -> String {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    match package
        .and_then(|package| package.library.as_ref())
        .filter(|(name, _)| is_name(name))
    {
        Some((name, root)) if root != sources.main() => {
            format!("extern crate {name} as bareme_library; use bareme_library::*;\n")
        }
        // A module of that name is likelier to be what a test means.
        Some((name, _))
            if sources
                .text(sources.main())
                .is_some_and(|text| text.contains(&format!("mod {name}"))) =>
        {
            String::new()
        }
        Some((name, _)) => format!("extern crate self as {name};\n"),
        None => String::new(),
    }
}

fn own_code(recipe: &Recipe, sources: &Sources) -> Vec<(String, String)> {
    let mut code = Vec::new();
    for name in &sources.units {
        code.push((name.clone(), sources.text(name).unwrap_or_default()));
    }
    for (name, content) in &sources.files {
        let is_rust = extension_of(name) == "rs" && name_of(name) != "build.rs";
        if is_rust && !sources.units.contains(name) && !recipe.supplies(name) {
            let text = String::from_utf8_lossy(content).into_owned();
            if !defines_main(&text) {
                code.push((name.clone(), text));
            }
        }
    }
    code
}

pub fn not_allowed(name: &str, recipe: &Recipe) -> Refusal {
    let mut allowed = vec!["std".to_owned()];
    allowed.extend(recipe.crates.keys().cloned());
    let name = name.to_owned();
    Refusal::new(Status::Review, Fact::CrateNotAllowed { name, allowed })
}

impl Project<'_> {
    /// Tries another edition, and older versions of crates, while the errors call for them.
    fn first_build(&mut self, package: Option<&Package>) -> Step<(Program, Report)> {
        let mut lone_edition = "2021";
        let mut closest: Option<Report> = None;
        loop {
            self.library_warnings.clear();
            self.args = or_refuse!(self.arguments(package, lone_edition)?);
            let report = match self.compile_alone()? {
                Ok(built) => return Ok(Ok(built)),
                Err(report) => report,
            };
            let wants_newer_edition = package.is_none()
                && lone_edition == "2021"
                && report.output.text.contains("Rust 2024");
            let wants_older_crate = self.has_open_version
                && MISSING_ITEM_ERRORS
                    .iter()
                    .any(|code| report.has_error(code));
            let best = match closest {
                Some(earlier) => std::cmp::min_by_key(earlier, report, Report::error_count),
                None => report,
            };
            if wants_newer_edition {
                lone_edition = "2024";
            } else if wants_older_crate && self.steps_back < OLDER_SERIES {
                self.steps_back += 1;
            } else {
                self.require_rustc_after(&best)?;
                return Ok(Err(self.refusal(&best, package.is_none())));
            }
            closest = Some(best);
        }
    }

    fn compile_alone(&self) -> Result<Result<(Program, Report), Report>> {
        if self.recipe.needs_main {
            return self.compile(&self.tool, &self.folder, &[]);
        }
        let mut args = self.args.clone();
        args.extend(
            [
                "--crate-type=lib",
                "--emit=metadata",
                "--crate-name=program",
            ]
            .map(str::to_owned),
        );
        let output = self.rustc(
            &self.folder,
            self.sources.main(),
            &format!("{PRODUCTS}/program"),
            &args,
        )?;
        Ok(output.into_result().map(|said| (Program::default(), said)))
    }

    /// Returns the program with the compiler's warnings.
    fn compile(
        &self,
        tool: &Tool,
        folder: &Folder,
        extra: &[String],
    ) -> Result<Result<(Program, Report), Report>> {
        let executable = format!("{PRODUCTS}/program");
        let mut args = self.args.clone();
        args.push("--crate-name=program".to_owned());
        args.extend_from_slice(extra);
        let said = or_refuse!(
            self.rustc_with(tool, folder, self.sources.main(), &executable, &args)?
                .into_result()
        );
        let program = native(make_executable(folder, &executable)?, self.recipe);
        Ok(Ok((super::runtime::RUNTIME.carry(program), said)))
    }

    pub(super) fn rustc(
        &self,
        folder: &Folder,
        root: &str,
        output: &str,
        args: &[String],
    ) -> Result<Report> {
        self.rustc_with(&self.tool, folder, root, output, args)
    }

    /// `tool` may read more crates than the program's.
    pub(super) fn rustc_with(
        &self,
        tool: &Tool,
        folder: &Folder,
        root: &str,
        output: &str,
        args: &[String],
    ) -> Result<Report> {
        let fixed = [
            AS_JSON,
            "-Cdebuginfo=0",
            "-Cstrip=debuginfo",
            "-Ccodegen-units=1",
        ];
        let mut all = vec![argument(root), "-o".to_owned(), output.to_owned()];
        all.extend(fixed.map(str::to_owned));
        for crates in &tool.readable[self.compiler.tool.readable.len()..] {
            all.push(format!("-Ldependency={}", crates.display()));
        }
        all.push(format!("-Ldependency={PRODUCTS}"));
        if self.recipe.has_drivers {
            all.push("-Adead_code".to_owned());
        }
        // rustc refuses a second format.
        let flags = self.recipe.flags.iter();
        let flags = flags.filter(|flag| !flag.starts_with("--error-format="));
        all.extend(args.iter().chain(flags).cloned());
        tool.run(self.sandbox, folder, &all).map(Report::of)
    }

    pub(super) fn refusal(&self, report: &Report, is_lone: bool) -> Refusal {
        let output = &report.output;
        if let Some(overrun) = output.overrun() {
            return Refusal::failed(overrun);
        }
        if self.recipe.lists_errors {
            return Refusal {
                findings: report.error_places(),
                ..Refusal::failed(Fact::BuildFailed)
            };
        }
        // Without a manifest, only the code says which crates it wants.
        let tokens =
            RustGrammar.tokens(&self.sources.text(self.sources.main()).unwrap_or_default());
        let mut unknown = Vec::new();
        for lead in ["unlinked crate `", "find crate for `"] {
            let named = output.text.split(lead).skip(1).take(10);
            unknown.extend(named.filter_map(|rest| rest.split('`').next()));
        }
        for pair in tokens.windows(2) {
            let imports = matches!(&*pair[0].text, "use" | "crate");
            if is_lone && imports && unknown.contains(&&*pair[1].text) {
                return not_allowed(&pair[1].text, self.recipe);
            }
        }
        Refusal::failed(report.failure())
    }

    /// A copy of the project in which the root file's own `main` steps aside for this code.
    fn folder_with(&self, appended: &str) -> Result<Folder> {
        let mut files = contents(&self.folder);
        files.retain(|(name, _)| *name != format!("{PRODUCTS}/program"));
        let folder = lay_out(self.sandbox, &files, &Files::new())?;
        let root = folder.read(self.sources.main()).unwrap_or_default();
        let mut text = String::from_utf8_lossy(&root).into_owned();
        let tokens = RustGrammar.tokens(&text);
        if let Some(at) = find_sequence(&tokens, &MAIN) {
            text.replace_range(tokens[at + 1].range.clone(), "student_main");
        }
        folder.write(
            self.sources.main(),
            format!("{text}\n{appended}").as_bytes(),
        )?;
        Ok(folder)
    }

    /// Code that is switched off is still parsed, and needs nothing of the student's.
    fn try_syntax(&self, driver: &Driver) -> Result<()> {
        let source = format!("#[cfg(any())] mod driver {{\n{}\n}}", driver.source);
        let files = vec![("driver.rs".to_owned(), source.as_bytes().into())];
        let folder = lay_out(self.sandbox, &files, &Files::new())?;
        let args = [
            "driver.rs",
            "--edition=2021",
            "--crate-type=lib",
            "--emit=metadata",
        ];
        match self.tool.run(self.sandbox, &folder, &args)?.into_result() {
            Ok(_) => Ok(()),
            Err(output) => {
                let cause = diagnostics::first_error(&output.text);
                Err(Error::spec(
                    &driver.name,
                    message!("spec-bad-driver", cause = cause),
                ))
            }
        }
    }
}

impl lang::Project for Project<'_> {
    fn with_driver(&self, driver: &Driver) -> Step<Program> {
        if let Some(tests) = &driver.tests {
            return self.under_tests(driver, tests);
        }
        let import = if driver.is_harness {
            &self.library_import
        } else {
            ""
        };
        let folder = self.folder_with(&format!("{import}{}", driver.source))?;
        let (mut tool, mut flags) = (self.tool.clone(), vec!["--cap-lints=allow".to_owned()]);
        if driver.runs_calls() {
            let harness = self.compiler.harness_crate(self.sandbox)?;
            flags.push(format!(
                "--extern=bareme_harness={}/libbareme_harness.rlib",
                harness.display()
            ));
            tool.readable.push(harness.to_owned());
        }
        let output = match self.compile(&tool, &folder, &flags)? {
            Ok((program, _)) => {
                let mut kept = self
                    .driver_folders
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                kept.push(folder);
                return Ok(Ok(program));
            }
            Err(report) => report.output,
        };
        self.tools.try_machine()?;
        if driver.is_harness {
            return Ok(Err(Refusal::failed(diagnostics::misfit(
                &output.text,
                driver,
                super::UNKNOWN_NAME,
            ))));
        }
        self.try_syntax(driver)?;
        let cause = diagnostics::first_error(&output.text).to_owned();
        // Students are seldom asked for a macro, so the driver is as likely to have misspelt one.
        let status = if cause.starts_with("error: cannot find macro") {
            Status::Review
        } else {
            Status::Failed
        };
        Ok(Err(Refusal::new(status, Fact::DriverMismatch { cause })))
    }

    fn crash(&self, record: &Record) -> Finding {
        let mut crash = crash::explain(record, crash::among(&self.code));
        // A driver's lines come after the student's, in the same file.
        let own = self
            .code
            .iter()
            .find(|(name, _)| Some(name) == crash.file.as_ref());
        if own.is_some_and(|(_, text)| crash.line > Some(text.lines().count() as u32)) {
            (crash.file, crash.line) = (None, None);
        }
        crash
    }

    fn hints(&self, symptoms: &Symptoms) -> Vec<Finding> {
        hints::find(&self.code, symptoms)
    }
}
