//! Compiles Rust with one `rustc` call, against crates that are already built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::crates::{CrateCache, Library, Series};
use super::manifest::{Dependency, Package};
use super::tool::{PRODUCTS, Report, Tool, argument, lay_out, make_executable};
use super::{Build, Driver, diagnostics, native};
use crate::error::{Error, Result};
use crate::messages::message;
use crate::outcome::{Finding, Status, finding};
use crate::run::Program;
use crate::sandbox::{Folder, Sandbox};
use crate::spec::{Crate, Exercise};
use crate::submission::{Refusal, Sources, extension_of, folder_of, name_of};
use crate::syntax::{Language, defines_main, find_sequence, tokens};

/// How many earlier series of a crate are tried when the student names no version.
const OLDER_SERIES: usize = 3;
/// Errors that another version of a crate could explain.
const MISSING_ITEM_ERRORS: &[&str] = &["E0425", "E0432", "E0433", "E0599", "E0061", "E0412", "E0603"];
const MAX_LOCAL_CRATES: usize = 8;

pub struct RustCompiler {
    tool: Tool,
    pub version: String,
    crates: CrateCache,
    /// Holds the crates when there is no cache folder.
    _temporary: Option<tempfile::TempDir>,
    self_test: OnceLock<Result<()>>,
}

impl RustCompiler {
    pub(super) fn find(cache: Option<&Path>) -> Result<Self> {
        let missing = || Error::grader(message!("no-rust-compiler"));
        // Through rustup's stand-in, each call would need the home folder.
        let sysroot =
            PathBuf::from(Tool::ask(Path::new("rustc"), &["--print", "sysroot"]).ok_or_else(missing)?);
        let rustc = Some(sysroot.join("bin/rustc"))
            .filter(|path| path.is_file())
            .or(which::which("rustc").ok())
            .ok_or_else(missing)?;
        let version = Tool::ask(&rustc, &["--version"]).ok_or_else(missing)?;
        let cache = cache.filter(|cache| std::fs::create_dir_all(cache).is_ok());
        let temporary = if cache.is_none() { Some(tempfile::tempdir()?) } else { None };
        let root = cache.or(temporary.as_ref().map(tempfile::TempDir::path)).ok_or_else(missing)?;
        let folder = root.join(format!("crates/{:.16}", blake3::hash(version.as_bytes()).to_hex()));
        let tool = Tool { reserves_memory: true, ..Tool::new(rustc.clone()) };
        Ok(Self {
            tool,
            version,
            crates: CrateCache { folder, rustc },
            _temporary: temporary,
            self_test: OnceLock::new(),
        })
    }

    /// Builds a right program. When that fails, no student is to blame.
    pub fn self_test(&self, sandbox: &Sandbox, afresh: bool) -> Result<()> {
        let test = || {
            let folder =
                lay_out(sandbox, &vec![("test.rs".to_owned(), b"fn main() {}"[..].into())], &Vec::new())?;
            self.tool.run(sandbox, &folder, &["test.rs"])?.or_grader_fault(&self.tool)
        };
        if afresh { test() } else { self.self_test.get_or_init(test).clone() }
    }
}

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

macro_rules! or_refuse {
    ($step:expr) => {
        match $step {
            Ok(product) => product,
            Err(refusal) => return Ok(Err(refusal)),
        }
    };
}

pub fn build<'a>(
    sandbox: &'a Sandbox,
    compiler: &'a RustCompiler,
    exercise: &Exercise,
    flags: &'a [String],
    allowed: &'a BTreeMap<String, Crate>,
    sources: Sources,
) -> Step<Build<'a>> {
    let package = or_refuse!(Package::holding(&sources, sources.main()).map_err(failed));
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
    // An exercise that asks only for functions needs no `main`.
    let needs_main = exercise.scenarios.iter().any(|scenario| scenario.driver.is_none());
    let mut lone_edition = "2021";
    let mut best: Option<Report> = None;
    loop {
        project.args = or_refuse!(project.arguments(package.as_ref(), lone_edition)?);
        let extra: &[&str] = if needs_main { &[] } else { &["--crate-type=lib", "--emit=metadata"] };
        let (output, report) = project.compile(project.sources.main(), "program", extra)?;
        if report.succeeded() {
            let program = if needs_main {
                native(make_executable(&project.folder, &output)?)
            } else {
                Program::default()
            };
            let (sources, warnings) = (project.sources.clone(), diagnostics::rust_warnings(&report.output));
            return Ok(Ok(Build::new(program, sources, warnings, super::Project::Rust(project))));
        }
        let wants_newer_edition =
            package.is_none() && lone_edition == "2021" && report.output.contains("Rust 2024");
        let wants_older_crate =
            project.has_open_version && MISSING_ITEM_ERRORS.iter().any(|code| report.output.contains(code));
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
    let allowed: Vec<_> = ["std"].into_iter().chain(allowed.keys().map(String::as_str)).collect();
    Refusal::new(Status::Review, finding!(Unclear, "crate-not-allowed", name = name, allowed = allowed))
}

impl Project<'_> {
    fn arguments(&mut self, package: Option<&Package>, lone_edition: &str) -> Step<Vec<String>> {
        let Some(package) = package else {
            let code: String = self.own_files().iter().filter_map(|name| self.sources.text(name)).collect();
            let mentioned = self.allowed.keys().map(|name| Dependency::named(name));
            let tokens = tokens(&code, Language::Rust);
            let mentioned: Vec<_> = mentioned
                .filter(|dependency| find_sequence(&tokens, &[&dependency.alias]).is_some())
                .collect();
            return self.against(&mentioned, lone_edition);
        };
        let settings =
            [("NAME", &*package.name), ("VERSION", &package.version), ("AUTHORS", ""), ("DESCRIPTION", "")];
        self.tool.env =
            settings.map(|(name, value)| (format!("CARGO_PKG_{name}"), value.replace('\0', ""))).into();
        let mut args = or_refuse!(self.against(&package.dependencies, &package.edition)?);
        if let Some((name, root)) = package.library.as_ref().filter(|(_, root)| root != self.sources.main()) {
            args.push(format!("--extern={name}={}", or_refuse!(self.local_library(name, root, &args)?)));
        }
        Ok(Ok(args))
    }

    /// The arguments that compile a crate of this edition against these dependencies.
    fn against(&mut self, dependencies: &[Dependency], edition: &str) -> Step<Vec<String>> {
        let mut args = vec![format!("--edition={edition}")];
        for dependency in dependencies {
            let file = match self.allowed.get(&dependency.package) {
                Some(Crate::StandIn(source)) => {
                    if edition == "2024" && source.contains("r#gen") {
                        self.unreserve_gen()?;
                    }
                    self.admit(self.compiler.crates.stand_in(&dependency.package, source)?)
                }
                Some(Crate::Registry(versions)) => {
                    let library = or_refuse!(self.registry_library(dependency, &versions.to_string())?);
                    if !versions.matches(&library.version) {
                        return Ok(Err(not_allowed(
                            &format!("{} {}", dependency.package, library.version),
                            self.allowed,
                        )));
                    }
                    self.admit(library)
                }
                None => or_refuse!(self.path_dependency(dependency)?),
            };
            args.push(format!("--extern={}={file}", dependency.alias));
        }
        Ok(Ok(args))
    }

    fn registry_library(&mut self, dependency: &Dependency, any_version: &str) -> Step<Library> {
        let fetch = |requirement: &str| {
            self.compiler.crates.registry(&dependency.package, requirement, &dependency.features)
        };
        let asked = Series::asked_by(dependency);
        let mut library = fetch(&asked.map_or(any_version.to_owned(), Series::requirement))?;
        if let (None, Ok(newest)) = (asked, &library) {
            let series = std::iter::successors(Some(Series::of(&newest.version)), |series| series.previous());
            if let Some(older) = series.take(self.steps_back + 1).skip(1).last() {
                library = fetch(&older.requirement())?.or(library);
            }
            self.has_open_version = true;
        }
        Ok(library.map_err(|cause| failed(diagnostics::failure(&cause, None))))
    }

    /// Lets the compiler read a built crate, and those that it needs in turn.
    fn admit(&mut self, library: Library) -> String {
        self.tool.readable.extend(library.file.parent().map(Path::to_owned));
        library.file.to_string_lossy().into_owned()
    }

    /// Another package of the student's own.
    fn path_dependency(&mut self, dependency: &Dependency) -> Step<String> {
        self.local_crates += 1;
        let folder =
            dependency.folder.as_ref().filter(|_| self.local_crates <= MAX_LOCAL_CRATES * (OLDER_SERIES + 1));
        let package = or_refuse!(
            folder.map(|folder| Package::holding(&self.sources, folder)).transpose().map_err(failed)
        );
        let Some(Package { library: Some((name, root)), dependencies, edition, .. }) =
            package.flatten().filter(|package| package.name == dependency.package)
        else {
            return Ok(Err(not_allowed(&dependency.package, self.allowed)));
        };
        let args = or_refuse!(self.against(&dependencies, &edition)?);
        self.local_library(&name, &root, &args)
    }

    fn local_library(&self, name: &str, root: &str, args: &[String]) -> Step<String> {
        let output = format!("{PRODUCTS}/lib{}.rlib", name.replace('/', "_"));
        let report = self.rustc(
            root,
            &output,
            &[args, &["--crate-type=lib".to_owned(), format!("--crate-name={name}")]].concat(),
        )?;
        Ok(if report.succeeded() { Ok(output) } else { Err(self.explain(&report, false)?) })
    }

    /// Edition 2024 reserves `gen`, which a course's library may have named a function long before.
    fn unreserve_gen(&self) -> Result<()> {
        for name in self.sources.files.iter().map(|(name, _)| name).filter(|name| extension_of(name) == "rs")
        {
            let mut text = self.sources.text(name).unwrap_or_default();
            for pair in tokens(&text, Language::Rust).windows(2).rev() {
                if pair[1].text == "gen" && !matches!(&*pair[0].text, "." | "#") {
                    text.insert_str(pair[1].range.start, "r#");
                }
            }
            self.folder.write(name, text.as_bytes())?;
        }
        Ok(())
    }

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
        let searched = folders.chain([PRODUCTS.into()]).map(|folder| format!("-Ldependency={folder}"));
        let all = fixed
            .into_iter()
            .map(str::to_owned)
            .chain(searched)
            .chain(args.iter().chain(self.flags).cloned());
        self.tool.run(self.sandbox, &self.folder, &all.collect::<Vec<_>>())
    }

    fn compile(&self, root: &str, product: &str, extra: &[&str]) -> Result<(String, Report)> {
        let output = format!("{PRODUCTS}/{product}");
        let extra = extra.iter().chain(&["--crate-name=program"]).map(|flag| (*flag).to_owned());
        let report =
            self.rustc(root, &output, &self.args.iter().cloned().chain(extra).collect::<Vec<_>>())?;
        Ok((output, report))
    }

    fn explain(&self, report: &Report, is_lone: bool) -> Result<Refusal> {
        if let Some(overrun) = report.overrun() {
            return Ok(failed(overrun));
        }
        self.compiler.self_test(self.sandbox, report.smells_of_machine())?;
        // Without a manifest, only the code says which crates it wants.
        let tokens = tokens(&self.sources.text(self.sources.main()).unwrap_or_default(), Language::Rust);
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
            String::from_utf8_lossy(&self.folder.read(self.sources.main()).unwrap_or_default()).into_owned();
        let tokens = tokens(&text, Language::Rust);
        if let Some(at) = find_sequence(&tokens, &["fn", "main", "("]) {
            text.replace_range(tokens[at + 1].range.clone(), "student_main");
        }
        let product = format!("driver-{:.16}", blake3::hash(driver.as_bytes()).to_hex());
        let root = format!("{}.{product}.rs", folder_of(self.sources.main()));
        self.folder.write(&root, format!("{text}\n{driver}").as_bytes())?;
        let remap = format!("--remap-path-prefix={root}={}", self.sources.main());
        Ok(match self.compile(&root, &product, &["--cap-lints=allow", &remap])? {
            (output, report) if report.succeeded() => Ok(native(make_executable(&self.folder, &output)?)),
            (_, report) => Err(finding!(
                BuildFailed,
                "driver-mismatch",
                cause = diagnostics::first_error(&report.output)
            )),
        })
    }

    /// The root file, and the Rust files around it that are not other programs or the spec's crates.
    pub fn own_files(&self) -> Vec<String> {
        let is_module = |name: &&String| {
            extension_of(name) == "rs"
                && name_of(name) != "build.rs"
                && !name.split('/').any(|folder| self.allowed.contains_key(folder))
                && !defines_main(&self.sources.text(name).unwrap_or_default(), Language::Rust)
        };
        let others =
            self.sources.files.iter().map(|(name, _)| name).filter(|name| !self.sources.units.contains(name));
        self.sources.units.iter().chain(others.filter(is_module)).cloned().collect()
    }
}
