//! What grading needs of a test framework, which is always the real one, run in the sandbox.
//!
//! A language lists its frameworks, and its [`Project`](super::Project) builds a
//! [`Driver`](super::Driver) that carries [`TestFiles`]: the driver's name is the file of tests to run.
//! When that build fails, each finding is placed at the line of the teacher's that does not fit.

mod assertions;
mod channel;
mod command;
mod data_files;
mod hiding;
mod items;
mod junit_xml;
mod tap;

pub(super) use assertions::{FailedComparison, rewrite_comparisons};
pub use command::{
    COMMAND, command_program, imitates_a_report, own_name, takes_a_test, with_tests_renamed,
};
pub use hiding::{Audience, Sharing, SuiteFile, VisibleCopy, visible_copies};
pub use items::{Item, ItemKind, Reach, cut, mentions};

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use indexmap::IndexMap;

use super::{Driver, Installation, Recipe, Toolchains, diagnostics};
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Setup};
use crate::model::messages::{Message, message};
use crate::model::outcome::{Fact, Finding};
use crate::model::source::Refusal;
use crate::run::Record;

/// Where a compiler finds the teacher's files. No student's file is there, since hidden files are junk.
pub(super) const TESTS_FOLDER: &str = ".bareme-tests/";

/// Starts the name of a teacher's function that the student has taken too.
pub(super) const OWN_NAME: &str = "bareme_own_";

pub trait Framework: Sync {
    /// As a spec writes it.
    fn name(&self) -> &'static str;

    /// Whether a file is written for it. A language's last framework takes what no other does.
    fn recognises(&self, _source: &str) -> bool {
        false
    }

    /// The tests that a file declares, and the code around them. None for a file of another kind.
    fn items(&self, path: &str, source: &str) -> Vec<Item>;

    /// Whether a file is to be run. `is_named` says that the spec names it, and not just its folder.
    fn holds_tests(&self, path: &str, source: &str, _is_named: bool) -> bool {
        let items = self.items(path, source);
        items.iter().any(|item| item.test().is_some())
    }

    /// Those of the spec's files that this one cannot do without.
    fn needs(&self, _path: &str, _source: &str, _files: &[String]) -> Vec<String> {
        Vec::new()
    }

    /// Whether a file is the framework's own code or configuration, and so cannot be a solution.
    fn owns(&self, _path: &str) -> bool {
        false
    }

    /// Why these files could give a wrong mark.
    fn objection(&self, _files: &Files, _recipe: &Recipe) -> Option<Message> {
        None
    }

    /// The test in the source of which this name is one instance.
    fn declared_name(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Whether each test gets a process. Otherwise one runs them all in order, as their author did.
    fn isolates_tests(&self) -> bool {
        false
    }

    /// The processor time that a run gets besides that of its tests.
    fn start_time(&self) -> Duration {
        Duration::ZERO
    }

    /// How a machine gets it, unless it comes with the language or with these files.
    fn installation(&self, _files: &Files) -> Option<Installation> {
        None
    }

    /// Whether this machine has it. `None` for a framework that has no installation.
    fn probe(&self, _tools: &Toolchains) -> Option<Result<()>> {
        None
    }

    /// Passes a request on to the program.
    fn ask(&self, request: &TestRequest, setup: &mut Setup) {
        channel::ask(request, setup);
    }

    fn read(&self, request: &TestRequest, record: &Record) -> TestReport {
        channel::read(request, record)
    }
}

impl std::fmt::Debug for dyn Framework {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A teacher's files of tests, with all that they need, named from the spec's folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestFiles {
    pub framework: &'static str,
    pub files: Files,
    /// Those that hold tests.
    pub roots: Vec<String>,
}

/// What one run is asked for.
pub struct TestRequest<'a> {
    /// Known to the runner before any of the student's code runs, and so a proof of who is speaking.
    pub secret: String,
    /// `None` asks for the list of the tests, and runs none.
    pub tests: Option<&'a [String]>,
    /// The processor time of each test.
    pub cpu: Duration,
    pub files: &'a Files,
}

/// What a framework said of one run. Tests are named without their file.
#[derive(Debug, Default)]
pub struct TestReport {
    /// Set when a listing got to its end.
    pub listed: Option<Vec<String>>,
    pub results: IndexMap<String, TestResult>,
    /// The test during which the process ended.
    pub unfinished: Option<String>,
    /// Why the file could not be loaded, at the teacher's lines.
    pub misfits: Vec<Finding>,
    /// A fault of the teacher's files, whatever the student wrote.
    pub spec_fault: Option<String>,
    pub is_forged: bool,
}

#[derive(Clone, Debug)]
pub enum TestResult {
    Passed,
    /// By the teacher's file. Any other skip is a failure.
    Skipped,
    Failed(Box<Finding>),
}

impl TestResult {
    pub fn failed(finding: impl Into<Finding>) -> Self {
        Self::Failed(Box::new(finding.into()))
    }
}

impl<'a> TestRequest<'a> {
    pub fn new(tests: Option<&'a [String]>, cpu: Duration, files: &'a Files) -> Self {
        Self {
            secret: format!("{:016x}", RandomState::new().hash_one(0)),
            tests,
            cpu,
            files,
        }
    }

    /// The text of one of the teacher's files, by the name that a framework gives it.
    pub(super) fn teachers_file(&self, path: &str) -> Option<String> {
        let path = teachers_name(path).unwrap_or(path);
        text_of_file(self.files, path)
    }
}

pub fn text_of_file(files: &Files, path: &str) -> Option<String> {
    let (_, content) = files.iter().find(|(name, _)| name == path)?;
    Some(String::from_utf8_lossy(content).into_owned())
}

/// A path under [`TESTS_FOLDER`], as the spec names it.
pub(super) fn teachers_name(path: &str) -> Option<&str> {
    path.rsplit_once(TESTS_FOLDER).map(|(_, name)| name)
}

/// `relative`, as seen from the folder of `file`.
pub(super) fn beside(file: &str, relative: &str) -> String {
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub(super) fn unavailable(framework: &dyn Framework, files: &Files, cause: &str) -> Error {
    let name = framework.name();
    match framework.installation(files) {
        Some(installation) => {
            let how = installation.advice();
            Error::grader(message!(
                "framework-unavailable",
                name = name,
                how = how,
                cause = cause
            ))
        }
        None => Error::spec(
            "tests",
            message!("spec-framework-broken", name = name, cause = cause),
        ),
    }
}

/// A framework's message, on one line.
pub(super) fn failure(message: &str) -> Fact {
    let words: Vec<_> = message.split_whitespace().collect();
    Fact::TestFailed {
        cause: words.join(" "),
    }
}

/// Reads a compiler's errors, written `file:line:column: error…`, and places each at the teacher's
/// line that led to it.
pub(super) fn misfits(output: &str, driver: &Driver, unknown_name: &[(&str, &str)]) -> Refusal {
    const LEADS_TO_NEXT: &[&str] = &["required from"];
    const LED_TO_LAST: &[&str] = &["in expansion of", "requested here"];
    let mut findings = Vec::<Finding>::new();
    let (mut origin, mut is_in_error) = (None, false);
    for (file, line, text) in output.lines().filter_map(diagnostics::place) {
        let place = teachers_name(file).map(|file| (file, line));
        let says = |words: &[&str]| words.iter().any(|word| text.contains(word));
        if text.starts_with("error") || text.starts_with("fatal error") {
            let fact = Finding::from(misfit(text, driver, unknown_name));
            findings.push(match origin.take().or(place) {
                Some((file, line)) => fact.at(file, Some(line)),
                None => fact,
            });
            is_in_error = true;
        } else if text.starts_with("warning") {
            (origin, is_in_error) = (None, false);
        } else if says(LEADS_TO_NEXT) {
            origin = place.or(origin);
        } else if let Some((file, line)) = place
            && is_in_error
            && says(LED_TO_LAST)
            && let Some(last) = findings.last_mut()
        {
            (last.file, last.line) = (Some(file.to_owned()), Some(line));
        }
    }
    if findings.is_empty() {
        findings.push(misfit(output, driver, unknown_name).into());
    }
    Refusal {
        findings,
        ..Refusal::failed(Fact::NotRun)
    }
}

fn misfit(error: &str, driver: &Driver, unknown_name: &[(&str, &str)]) -> Fact {
    const UNKNOWN_NAME: &[(&str, &str)] = &[
        ("unresolved import `", "`"),
        ("unresolved imports `", "`"),
        ("error: '", "' is not a member of"),
        ("has no member named '", "'"),
    ];
    let unknown = UNKNOWN_NAME
        .iter()
        .find_map(|(before, after)| Some(error.split_once(before)?.1.split_once(after)?.0));
    if let Some(name) = unknown.and_then(|path| path.rsplit("::").next()) {
        let name = name.to_owned();
        return Fact::FunctionMissing { name };
    }
    diagnostics::misfit(&error.replace(OWN_NAME, ""), driver, unknown_name)
}
