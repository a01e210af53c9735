//! Compiles Rust with one `rustc` call, against crates that are already built.

/// As `?`, for the refusal inside a [`Step`].
macro_rules! or_refuse {
    ($step:expr) => {
        match $step {
            Ok(product) => product,
            Err(refusal) => return Ok(Err(refusal)),
        }
    };
}

mod compiler;
mod crates;
mod dependencies;
mod manifest;

use std::collections::BTreeMap;

pub use compiler::RustCompiler;

use super::tool::{PRODUCTS, Report, Tool, argument, lay_out, make_executable};
use super::{Build, Driver, diagnostics, native};
use crate::error::Result;
use crate::launch::Program;
use crate::outcome::{Fact, Finding, Status};
use crate::sandbox::{Folder, Sandbox};
use crate::spec::{Crate, Exercise};
use crate::submission::{Refusal, Sources, extension_of, folder_of, name_of};
use crate::syntax::{Language, defines_main, find_sequence, tokens};
use manifest::Package;

/// How many earlier series of a crate are tried when the student names no version.
const OLDER_SERIES: usize = 3;
/// Errors that another version of a crate could explain.
const MISSING_ITEM_ERRORS: &[&str] = &[
    "E0425", "E0432", "E0433", "E0599", "E0061", "E0412", "E0603",
];

pub struct Project<'a> {
    sandbox: &'a Sandbox,
    compiler: &'a RustCompiler,
    allowed: &'a BTreeMap<String, Crate>,
    flags: &'a [String],
    folder: Folder,
    sources: Sources,
    tool: Tool,
    /// What follows the root file's name in the call that builds the program.
    args: Vec<String>,
    /// How many series back a crate without a stated version is taken, and whether there was one.
    steps_back: usize,
    has_open_version: bool,
    local_crates: usize,
}

/// A step's product, or why the student's work stops there.
type Step<T> = Result<Result<T, Refusal>>;

pub fn build<'a>(
    sandbox: &'a Sandbox,
    compiler: &'a RustCompiler,
    exercise: &Exercise,
    flags: &'a [String],
    allowed: &'a BTreeMap<String, Crate>,
    sources: Sources,
) -> Step<Build<'a>> {
    let package = or_refuse!(Package::holding(&sources, sources.main()));
    let mut project = Project {
        folder: lay_out(sandbox, &sources.files, &exercise.provided)?,
        tool: compiler.tool.clone(),
        args: Vec::new(),
        steps_back: 0,
        has_open_version: false,
        local_crates: 0,
        sandbox,
        compiler,
        allowed,
        flags,
        sources,
    };
    let needs_main = exercise.needs_main();
    let mut lone_edition = "2021";
    let mut best: Option<Report> = None;
    loop {
        project.args = or_refuse!(project.arguments(package.as_ref(), lone_edition)?);
        let extra: &[&str] = if needs_main {
            &[]
        } else {
            &["--crate-type=lib", "--emit=metadata"]
        };
        let (output, report) = project.compile(project.sources.main(), "program", extra)?;
        if report.succeeded() {
            let program = if needs_main {
                native(make_executable(&project.folder, &output)?)
            } else {
                Program::default()
            };
            let (sources, warnings) = (
                project.sources.clone(),
                diagnostics::rust_warnings(&report.output),
            );
            return Ok(Ok(Build::new(
                program,
                sources,
                warnings,
                super::Project::Rust(project),
            )));
        }
        let wants_newer_edition =
            package.is_none() && lone_edition == "2021" && report.output.contains("Rust 2024");
        let wants_older_crate = project.has_open_version
            && MISSING_ITEM_ERRORS
                .iter()
                .any(|code| report.output.contains(code));
        let closest = best
            .take()
            .into_iter()
            .chain([report])
            .min_by_key(|report| diagnostics::rust_error_count(&report.output));
        match closest {
            _ if wants_newer_edition => lone_edition = "2024",
            _ if wants_older_crate && project.steps_back < OLDER_SERIES => project.steps_back += 1,
            Some(report) => return project.explain(&report, package.is_none()).map(Err),
            None => {}
        }
        best = closest;
    }
}

fn failed(finding: Finding) -> Refusal {
    Refusal::new(Status::Failed, finding)
}

fn not_allowed(name: &str, allowed: &BTreeMap<String, Crate>) -> Refusal {
    let allowed: Vec<_> = ["std"]
        .into_iter()
        .chain(allowed.keys().map(String::as_str))
        .map(str::to_owned)
        .collect();
    Refusal::new(
        Status::Review,
        Fact::CrateNotAllowed {
            name: name.to_owned(),
            allowed,
        }
        .into(),
    )
}

impl Project<'_> {
    fn rustc(&self, root: &str, output: &str, args: &[String]) -> Result<Report> {
        let fixed = [
            &argument(root),
            "-o",
            output,
            "--color=never",
            "-Cdebuginfo=0",
            "-Cstrip=debuginfo",
            "-Ccodegen-units=1",
        ];
        let folders = self.tool.readable[self.compiler.tool.readable.len()..]
            .iter()
            .map(|folder| folder.to_string_lossy());
        let searched = folders
            .chain([PRODUCTS.into()])
            .map(|folder| format!("-Ldependency={folder}"));
        let all = fixed
            .into_iter()
            .map(str::to_owned)
            .chain(searched)
            .chain(args.iter().chain(self.flags).cloned());
        self.tool
            .run(self.sandbox, &self.folder, &all.collect::<Vec<_>>())
    }

    fn compile(&self, root: &str, product: &str, extra: &[&str]) -> Result<(String, Report)> {
        let output = format!("{PRODUCTS}/{product}");
        let extra = extra
            .iter()
            .chain(&["--crate-name=program"])
            .map(|flag| (*flag).to_owned());
        let report = self.rustc(
            root,
            &output,
            &self.args.iter().cloned().chain(extra).collect::<Vec<_>>(),
        )?;
        Ok((output, report))
    }

    fn explain(&self, report: &Report, is_lone: bool) -> Result<Refusal> {
        if let Some(overrun) = report.overrun() {
            return Ok(failed(overrun));
        }
        self.compiler
            .self_test(self.sandbox, report.smells_of_machine())?;
        // Without a manifest, only the code says which crates it wants.
        let tokens = tokens(
            &self.sources.text(self.sources.main()).unwrap_or_default(),
            Language::Rust,
        );
        let imported = tokens
            .windows(2)
            .filter(|pair| is_lone && matches!(&*pair[0].text, "use" | "crate"))
            .map(|pair| &pair[1].text);
        let mut unknown = imported.filter(|name| {
            ["unlinked crate", "find crate for"]
                .iter()
                .any(|lead| report.output.contains(&format!("{lead} `{name}`")))
        });
        Ok(match unknown.next() {
            Some(name) => not_allowed(name, self.allowed),
            None => failed(diagnostics::rust_failure(&report.output)),
        })
    }

    /// The driver is appended to the root file, whose own `main` steps aside.
    pub fn with_driver(&self, (_, driver): &Driver) -> Result<Result<Program, Finding>> {
        let mut text =
            String::from_utf8_lossy(&self.folder.read(self.sources.main()).unwrap_or_default())
                .into_owned();
        let tokens = tokens(&text, Language::Rust);
        if let Some(at) = find_sequence(&tokens, &["fn", "main", "("]) {
            text.replace_range(tokens[at + 1].range.clone(), "student_main");
        }
        let product = format!("driver-{:.16}", blake3::hash(driver.as_bytes()).to_hex());
        let root = format!("{}.{product}.rs", folder_of(self.sources.main()));
        self.folder
            .write(&root, format!("{text}\n{driver}").as_bytes())?;
        let remap = format!("--remap-path-prefix={root}={}", self.sources.main());
        Ok(
            match self.compile(&root, &product, &["--cap-lints=allow", &remap])? {
                (output, report) if report.succeeded() => {
                    Ok(native(make_executable(&self.folder, &output)?))
                }
                (_, report) => Err(Fact::DriverMismatch {
                    cause: diagnostics::first_error(&report.output).to_owned(),
                }
                .into()),
            },
        )
    }

    /// The root file, and the Rust files around it that are not other programs or the spec's crates.
    pub fn own_files(&self) -> Vec<String> {
        let is_module = |name: &&String| {
            extension_of(name) == "rs"
                && name_of(name) != "build.rs"
                && !name
                    .split('/')
                    .any(|folder| self.allowed.contains_key(folder))
                && !defines_main(&self.sources.text(name).unwrap_or_default(), Language::Rust)
        };
        let others = self
            .sources
            .files
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !self.sources.units.contains(name));
        self.sources
            .units
            .iter()
            .chain(others.filter(is_module))
            .cloned()
            .collect()
    }
}
