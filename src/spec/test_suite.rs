//! Validates `tests`: gathers a teacher's suite, and finds which framework it is written for.

use std::sync::Arc;

use regex::Regex;

use super::kind::Lowering;
use super::written::items;
use super::{Play, export::moved_inside};
use crate::lang::frameworks::{COMMAND, Framework, TestFiles};
use crate::lang::{self, Installation};
use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::messages::{Message, message};
use crate::model::source::{extension_of, is_pattern, name_of};
use crate::text::decode;

/// A run's folder holds 2,000 entries.
const MAX_FILES: usize = 1000;
const MAX_NAMES_SHOWN: usize = 5;
const BACKUPS: [&str; 7] = ["bak", "backup", "old", "orig", "rej", "save", "swp"];
const SOLUTION_KEYS: [&str; 4] = ["reference", "alternatives", "wrong", "starter"];

#[derive(Clone, Debug)]
pub struct TestSuite {
    pub framework: &'static dyn Framework,
    /// For a check that students see, without the hidden tests.
    pub files: Arc<TestFiles>,
    pub command: Option<String>,
    /// Each pattern as it is written, and compiled.
    pub only: Vec<(String, Regex)>,
    /// The whole names of its tests, when an export has fixed them.
    pub listed: Option<Vec<String>>,
    /// The files that `tests` names or matches, and not just holds in a folder.
    pub(super) named: Vec<String>,
    /// Why its files may still give a hidden test away, and so cannot go to students.
    pub doubt: Option<Message>,
}

impl TestSuite {
    /// What `only` matches. A command names its tests as it likes.
    pub fn whole_name(&self, file: &str, name: &str) -> String {
        match self.command {
            Some(_) => name.to_owned(),
            None => format!("{file}::{name}"),
        }
    }

    pub fn matches(&self, pattern: &Regex, file: &str, name: &str) -> bool {
        let declared = self.framework.declared_name(name);
        [name, &declared]
            .iter()
            .any(|name| pattern.is_match(&self.whole_name(file, name)))
    }

    pub fn selects(&self, file: &str, name: &str) -> bool {
        self.only.is_empty()
            || self
                .only
                .iter()
                .any(|(_, pattern)| self.matches(pattern, file, name))
    }

    /// The file and the name of each test that can be read in the source, selected or not.
    pub fn declared(&self) -> Vec<(String, String)> {
        let mut tests = Vec::new();
        for (path, content) in self
            .files
            .files
            .iter()
            .filter(|(path, _)| self.files.roots.contains(path))
        {
            let items = self
                .framework
                .items(path, &String::from_utf8_lossy(content));
            tests.extend(
                items
                    .iter()
                    .filter_map(|item| Some((path.clone(), item.test()?.to_owned()))),
            );
        }
        tests
    }

    pub fn installation(&self) -> Option<Installation> {
        self.framework.installation(&self.files.files)
    }
}

pub fn lower(scenario: &Lowering) -> Result<Play> {
    let Lowering {
        reader,
        written,
        exercise,
        ..
    } = scenario;
    let (named, around) = named_files(scenario)?;
    let mut files = Files::new();
    for path in named.iter().chain(&around) {
        add(scenario, path, &mut files)?;
    }
    let framework = framework(scenario, &files)?;
    add_what_they_need(scenario, framework, &mut files)?;

    let holds_tests = |path: &&String, is_named| {
        let content = files
            .iter()
            .find(|(known, _)| known == *path)
            .map(|(_, content)| &**content);
        framework.holds_tests(
            path,
            &String::from_utf8_lossy(content.unwrap_or_default()),
            is_named,
        )
    };
    let mut roots: Vec<_> = named
        .iter()
        .filter(|path| holds_tests(path, true))
        .collect();
    roots.extend(around.iter().filter(|path| holds_tests(path, false)));
    if roots.is_empty() {
        roots.extend(around.iter().filter(|path| holds_tests(path, true)));
    }
    let name = items(&written.tests).join(", ");
    reader.require(
        !roots.is_empty(),
        "tests",
        message!("spec-no-tests", name = name),
    )?;
    if let Some(objection) = framework.objection(&files, &exercise.recipe) {
        return Err(reader.error("tests", objection));
    }

    let mut roots: Vec<_> = roots.into_iter().map(|path| moved_inside(path)).collect();
    roots.sort();
    roots.dedup();
    for (path, _) in &mut files {
        *path = moved_inside(path);
    }
    let suite = TestSuite {
        framework,
        files: Arc::new(TestFiles {
            framework: framework.name(),
            files,
            roots,
        }),
        command: written.command.as_deref().map(str::to_owned),
        only: items(&written.only)
            .iter()
            .map(|text| compile(scenario, text))
            .collect::<Result<_>>()?,
        listed: written.listed.as_ref().map(|names| names.0.clone()),
        named: named.iter().map(|path| moved_inside(path)).collect(),
        doubt: None,
    };
    let has_list = reader.top_level("reference").is_some() || suite.listed.is_some();
    reader.require(
        has_list || suite.command.is_none(),
        "command",
        message!("spec-command-needs-reference"),
    )?;
    reader.require(
        written.only.is_none() || !suite.only.is_empty(),
        "only",
        message!("spec-empty-list"),
    )?;
    require_matches(scenario, &suite)?;
    Ok(Play::Tests(suite))
}

/// The files that the spec names or matches, and those of the folders that it names.
fn named_files(scenario: &Lowering) -> Result<(Vec<String>, Vec<String>)> {
    let reader = scenario.reader;
    let (mut named, mut around) = (Vec::new(), Vec::new());
    for written in items(&scenario.written.tests) {
        let path = written.trim_start_matches("./").trim_end_matches('/');
        let path = if path == "." { "" } else { path };
        let is_file = reader.folder.read(path).is_ok();
        let (mut found, list) = if is_file {
            (vec![path.to_owned()], &mut named)
        } else if is_pattern(path) {
            (
                reader.blame("tests", reader.folder.matching(path))?,
                &mut named,
            )
        } else {
            (reader.folder.list(path), &mut around)
        };
        if !is_file {
            found.retain(|file| !is_leftover(file) && !is_solution(scenario, file));
        }
        reader.require(
            !found.is_empty(),
            "tests",
            message!("spec-no-match", value = written),
        )?;
        list.extend(found);
    }
    reader.require(
        !(named.is_empty() && around.is_empty()),
        "tests",
        message!("spec-empty-list"),
    )?;
    Ok((named, around))
}

/// What an editor or a run of the tests leaves beside them.
fn is_leftover(path: &str) -> bool {
    let is_junk = |part: &str| {
        let mut profiles = lang::profiles().chain([lang::BY_COMMANDS.profile()]);
        (part.starts_with('.') && part != "..")
            || profiles.any(|profile| profile.layout.junk.folders.contains(&&*part.to_lowercase()))
    };
    let is_backup = path.ends_with(['~', '#']) || BACKUPS.contains(&&*extension_of(path));
    path.split('/').any(is_junk) || is_backup || name_of(path) == super::FILE_NAME
}

/// Such a file would answer in the student's place, and reach them in an export.
fn is_solution(scenario: &Lowering, path: &str) -> bool {
    let folders = SOLUTION_KEYS
        .iter()
        .filter_map(|key| scenario.reader.top_level(key));
    let mut folders = folders.map(|folder| folder.trim_start_matches("./").trim_end_matches('/'));
    let is_named = |file: &String| name_of(file) == name_of(path);
    let holds_tests = |folder: &str| {
        let mut written = items(&scenario.written.tests).iter();
        written.any(|tests| {
            tests
                .trim_start_matches("./")
                .starts_with(&format!("{folder}/"))
        })
    };
    scenario.exercise.sources.iter().any(is_named)
        || folders.any(|folder| path.starts_with(&format!("{folder}/")) && !holds_tests(folder))
}

/// Whether a file that a test merely names could be the teacher's answer to the exercise.
fn may_be_solution(scenario: &Lowering, path: &str, tests: &str) -> bool {
    let Lowering {
        reader,
        written,
        exercise,
        ..
    } = scenario;
    let stem = |path: &'_ str| name_of(path).split('.').next().map(str::to_owned);
    if is_solution(scenario, path)
        || exercise
            .sources
            .iter()
            .any(|source| stem(source) == stem(path))
    {
        return true;
    }
    let in_folder = |path: &str| {
        path.rsplit_once('/')
            .map(|(folder, _)| format!("{folder}/"))
    };
    let is_among_tests =
        in_folder(tests).is_some_and(|folder| folder.contains("test") && path.starts_with(&folder));
    match reader.top_level("reference") {
        _ if is_among_tests => false,
        Some(reference) => reader
            .folder
            .list(reference)
            .iter()
            .any(|file| name_of(file) == name_of(path)),
        None => written.listed.is_none() && !path.contains("test") && !path.contains("common"),
    }
}

/// These are no part of [`Assignment::files_read`](super::Assignment): an export takes them from the
/// suite, where no hidden test is left.
fn add(scenario: &Lowering, path: &str, files: &mut Files) -> Result<()> {
    let reader = scenario.reader;
    if files.iter().any(|(known, _)| known == path) {
        return Ok(());
    }
    reader.require(
        files.len() < MAX_FILES,
        "tests",
        message!("too-many-files", most = MAX_FILES),
    )?;
    let unreadable =
        |cause: std::io::Error| message!("cannot-read", path = path, cause = cause.to_string());
    let mut content = reader.blame("tests", reader.folder.read(path).map_err(unreadable))?;
    if lang::files::is_code(path) {
        content = decode::source(&content);
    }
    reader.absorb(path.as_bytes());
    reader.absorb(&content);
    files.push((path.to_owned(), content.into()));
    Ok(())
}

fn add_what_they_need(
    scenario: &Lowering,
    framework: &dyn Framework,
    files: &mut Files,
) -> Result<()> {
    let mut all = scenario.reader.folder.list("");
    let outside = files.iter().filter(|(path, _)| path.starts_with("../"));
    let mut outside: Vec<_> = outside
        .map(|(path, _)| crate::model::source::folder_of(path))
        .collect();
    outside.dedup();
    all.extend(
        outside
            .iter()
            .flat_map(|folder| scenario.reader.folder.list(folder)),
    );
    all.retain(|path| !is_leftover(path));
    let mut next = 0;
    while let Some((path, content)) = files.get(next).cloned() {
        for needed in framework.needs(&path, &String::from_utf8_lossy(&content), &all) {
            if framework.owns(&needed) || !may_be_solution(scenario, &needed, &path) {
                add(scenario, &needed, files)?;
            }
        }
        next += 1;
    }
    Ok(())
}

fn framework(scenario: &Lowering, files: &Files) -> Result<&'static dyn Framework> {
    let Lowering {
        reader,
        written,
        exercise,
        ..
    } = scenario;
    if written.command.is_some() {
        reader.exclude("command", &[("framework", written.framework.is_some())])?;
        return Ok(COMMAND);
    }
    let known = exercise.recipe.language.profile().frameworks;
    let Some(last) = known.last() else {
        return Err(reader.error("tests", message!("spec-tests-need-command")));
    };
    let Some(name) = written.framework.as_deref() else {
        let is_used = |framework: &&&dyn Framework| {
            files
                .iter()
                .any(|(_, content)| framework.recognises(&String::from_utf8_lossy(content)))
        };
        return Ok(*known.iter().find(is_used).unwrap_or(last));
    };
    let found = known
        .iter()
        .find(|framework| framework.name().eq_ignore_ascii_case(name));
    let valid: Vec<_> = known.iter().map(|framework| framework.name()).collect();
    reader.blame(
        "framework",
        found
            .copied()
            .ok_or(message!("spec-bad-choice", value = name, valid = valid)),
    )
}

/// Only `*` and `?` are special, since brackets hold a test's parameters.
fn compile(scenario: &Lowering, text: &str) -> Result<(String, Regex)> {
    let expression = regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".");
    let compiled = Regex::new(&format!("(?s)^{expression}$"))
        .map_err(|_| message!("spec-bad-pattern", value = text));
    Ok((text.to_owned(), scenario.reader.blame("only", compiled)?))
}

/// A pattern that could match a name that only a run gives, such as a parameter's, is checked then.
fn require_matches(scenario: &Lowering, suite: &TestSuite) -> Result<()> {
    let declared = suite.declared();
    let files = &suite.files.files;
    let is_somewhere = |word: &str| {
        files.iter().any(|(path, content)| {
            path.contains(word) || String::from_utf8_lossy(content).contains(word)
        })
    };
    if suite.command.is_some() {
        return Ok(());
    }
    for (text, pattern) in &suite.only {
        let before_parameters = text.split('[').next().unwrap_or(text);
        let start = text.split(['*', '?', ':']).next().unwrap_or(text);
        let may_match = suite.files.roots.iter().any(|root| root.starts_with(start))
            && text.contains(['*', '?', ':'])
            && before_parameters
                .split(|c: char| !c.is_alphabetic() && c != '_')
                .all(is_somewhere);
        if !may_match
            && !declared
                .iter()
                .any(|(file, name)| suite.matches(pattern, file, name))
        {
            let names = declared.iter().take(MAX_NAMES_SHOWN);
            let names: Vec<_> = names
                .map(|(file, name)| suite.whole_name(file, name))
                .collect();
            return Err(scenario.reader.error(
                "only",
                message!("spec-only-no-match", pattern = text, names = names),
            ));
        }
    }
    Ok(())
}
