//! Any other runner: the spec's command, which prints TAP or writes JUnit XML.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::{
    Framework, Item, ItemKind, TestReport, TestRequest, TestResult, junit_xml, mentions, tap,
};
use crate::lang::{Build, Recipe};
use crate::model::launch::{Files, Program, Setup};
use crate::run::{Record, RunState};

const REPORT_FILE: &str = "report.xml";
/// In a command: the name of one test.
const ONE_TEST: &str = "{{test}}";
const RENAMED: &str = "_bis";

pub static COMMAND: &dyn Framework = &ByCommand;

/// A report's own words, in a string.
static REPORT_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(["'`]|\\n)(not )?ok (\d|["'`$%{])|["'`]1\.\.\d|TAP version|report\.xml|<testcase"#,
    )
    .expect("the pattern is a tested constant")
});

static WORD_WITH_TEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[^\s;&|]*\{\{test\}\}[^\s;&|]*").expect("the pattern is a tested constant")
});

struct ByCommand;

impl Framework for ByCommand {
    fn name(&self) -> &'static str {
        "command"
    }

    /// Nothing is known of a file's inside, so it is one test with no name.
    fn items(&self, _path: &str, source: &str) -> Vec<Item> {
        let whole = ItemKind::Test(String::new());
        vec![Item::new("", whole, 0..source.len(), source, "#")]
    }

    /// The command may have to compile.
    fn start_time(&self) -> Duration {
        Duration::from_secs(10)
    }

    fn ask(&self, _request: &TestRequest, _setup: &mut Setup) {}

    fn read(&self, request: &TestRequest, record: &Record) -> TestReport {
        let xml = record
            .folder
            .as_ref()
            .and_then(|folder| folder.read(REPORT_FILE));
        let tests = match xml {
            Some(xml) => junit_xml::read(&String::from_utf8_lossy(&xml)),
            None => tap::read(record.turns.last().map_or("", |turn| &turn.output)),
        };
        let mut report = TestReport::default();
        let mut counts = HashMap::<String, usize>::new();
        for (name, result) in tests {
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            let name = if *count > 1 {
                format!("{name} ({count})")
            } else {
                name
            };
            report.results.insert(name, result);
        }
        // A runner that fails has seen a failure that its report does not show.
        let mut results = report.results.values();
        let mut asked = request.tests.into_iter().flatten();
        report.is_forged = !report.results.is_empty()
            && asked.all(|test| report.results.contains_key(test))
            && matches!(record.state, RunState::Exited(1..))
            && !results.any(|result| matches!(result, TestResult::Failed(_)));
        report.listed = Some(report.results.keys().cloned().collect());
        report
    }
}

/// Whether a command can be asked for one test.
pub fn takes_a_test(command: &str) -> bool {
    command.contains(ONE_TEST)
}

/// A test's name without those of its groups.
pub fn own_name(test: &str) -> &str {
    test.rsplit(" > ").next().unwrap_or(test)
}

/// The teacher's files with other names for these tests, and the tests that they thus no longer have. A
/// report that still gives one of those was not written from these files.
pub fn with_tests_renamed<'t>(
    files: &Files,
    command: &str,
    tests: &[&'t str],
) -> (Files, Vec<&'t str>) {
    let (mut files, mut renamed) = (files.clone(), Vec::new());
    let mut tests = tests.to_vec();
    // A name may stand inside a longer one.
    tests.sort_by_key(|test| usize::MAX - own_name(test).len());
    for test in tests {
        let name = own_name(test);
        // A runner may get a name from a number, a file or its own arguments.
        let has_other_source = name.chars().filter(|c| c.is_alphabetic()).count() < 3
            || command.contains(name)
            || files
                .iter()
                .any(|(path, _)| path.contains(name) || name.contains(path));
        let mut texts = files
            .iter()
            .filter_map(|(_, content)| str::from_utf8(content).ok());
        if has_other_source || !texts.any(|text| mentions(text, name)) {
            continue;
        }
        for (_, content) in &mut files {
            if let Ok(text) = str::from_utf8(content) {
                *content = text
                    .replace(name, &format!("{name}{RENAMED}"))
                    .as_bytes()
                    .into();
            }
        }
        renamed.push(test);
    }
    (files, renamed)
}

/// The command, in a folder with the student's files, what their build left, and the teacher's. Its
/// first argument is the test to run, if any.
pub fn command_program(build: &Build, recipe: &Recipe, command: &str, tests: &Files) -> Program {
    let mut files = build.program.files.clone();
    for (name, text) in &build.code {
        if files.iter().all(|(known, _)| known != name) {
            files.push((name.clone(), text.as_bytes().into()));
        }
    }
    files.retain(|(name, _)| name != REPORT_FILE);
    files.extend(recipe.provided.iter().chain(tests).cloned());

    let mut readable = build.program.readable.clone();
    let mut folders = Vec::from_iter(build.program.path.parent().map(PathBuf::from));
    folders.retain(|folder| folder.is_absolute() && folder.ends_with("bin"));
    for name in crate::lang::command::programs_named(command) {
        // A word of the shell's own, such as `echo`, may have no file.
        let Ok(path) = crate::lang::tool::find(name) else {
            continue;
        };
        readable.extend(crate::lang::tool::installation_of(&path));
        folders.extend(path.parent().map(PathBuf::from));
    }
    let folders: String = folders
        .iter()
        .map(|folder| format!("{}:", folder.display()))
        .collect();
    let command = WORD_WITH_TEST.replace_all(command, |found: &regex::Captures| {
        let word = found[0].replace(['"', '\''], "");
        let filled = word.replace(ONE_TEST, "\"$bareme_test\"");
        // A runner may refuse an option with no value.
        match word == ONE_TEST {
            true => filled,
            false => format!("${{bareme_test:+{filled}}}"),
        }
    });
    let script = format!("PATH=\"$1$PATH\" bareme_test=$2; set --\n{command}");
    Program {
        path: "/bin/sh".into(),
        args: ["sh", "-c", &script, "sh", &folders]
            .map(str::to_owned)
            .into(),
        readable,
        files,
        reserves_memory: true,
        ..Program::default()
    }
}

/// Whether the student's code holds the words of a report. A command's runner cannot be given a secret.
pub fn imitates_a_report(build: &Build) -> bool {
    build
        .code
        .iter()
        .any(|(_, text)| REPORT_WORDS.is_match(text))
}
