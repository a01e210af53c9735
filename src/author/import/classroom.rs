//! GitHub Classroom's `autograding.json`. A test gives the program an input, or starts a test runner.

use serde::Deserialize;
use serde_yaml::Mapping;

use super::{FOLDER, Imported, NewScenario, is_of_tests, placed, regex_hole, searching};
use crate::model::launch::Files;
use crate::model::messages::{Message, message};
use crate::model::source::name_of;
use crate::text::dialogue::escape;

pub const FILE: &str = "autograding.json";
/// Words of a command that runs a framework's tests.
const RUNNERS: &[&str] = &["pytest", "py.test", "unittest", "test", "ctest"];

#[derive(Deserialize)]
struct Autograding {
    tests: Vec<ClassroomTest>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClassroomTest {
    name: String,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    /// A number, a text or null.
    points: serde_json::Value,
}

/// `repository` holds the files that the commands name.
pub fn import(text: &str, repository: &Files) -> Result<Imported, Message> {
    let autograding: Autograding = serde_json::from_str(text)
        .map_err(|cause| message!("import-bad-json", cause = cause.to_string()))?;
    let points = |test: &ClassroomTest| {
        test.points
            .as_f64()
            .or(test.points.as_str().and_then(|text| text.parse().ok()))
    };
    let has_points = autograding
        .tests
        .iter()
        .any(|test| points(test).is_some_and(|points| points > 0.0));
    let mut imported = Imported::default();
    let mut has_framework = false;
    for test in &autograding.tests {
        let last_command = test.run.rsplit("&&").next().unwrap_or_default();
        let words = shlex::split(last_command).unwrap_or_default();
        let is_runner = words
            .iter()
            .take(3)
            .any(|word| RUNNERS.contains(&name_of(word)));
        let scenario = imported.titled(&test.name);
        let scenario = if is_runner && test.output.as_deref().is_none_or(str::is_empty) {
            let scenario = of_runner(scenario, &words, repository);
            has_framework |= scenario.is_some();
            scenario
        } else {
            of_program(scenario, test, &words, repository)
        };
        match scenario {
            Some(scenario) if has_points => {
                imported
                    .scenarios
                    .push(scenario.with("weight", points(test).unwrap_or(0.0)));
            }
            Some(scenario) => imported.scenarios.push(scenario),
            None => imported
                .notes
                .push(message!("import-left-out", name = test.name)),
        }
    }
    let items: String = imported
        .scenarios
        .iter()
        .map(NewScenario::as_item)
        .collect();
    let is_needed =
        |name: &str| (has_framework && is_of_tests(name)) || items.contains(&placed(name));
    let needed = repository.iter().filter(|(name, _)| is_needed(name));
    imported.files = needed
        .map(|(name, content)| (placed(name), content.clone()))
        .collect();
    Ok(imported)
}

/// The runner's other words name a file of tests, a test, or both. As there, all must pass.
fn of_runner(scenario: NewScenario, words: &[String], repository: &Files) -> Option<NewScenario> {
    let files: Vec<_> = repository
        .iter()
        .map(|(name, _)| &**name)
        .filter(|name| is_of_tests(name))
        .collect();
    let after = words
        .iter()
        .skip_while(|word| !RUNNERS.contains(&name_of(word)))
        .skip(1);
    let (mut target, mut only) = (format!("{FOLDER}/"), Vec::new());
    for word in after.map(|word| word.strip_prefix("-Dtest=").unwrap_or(word)) {
        let word = word.trim_start_matches("./").trim_end_matches('/');
        if word.starts_with('-')
            || files
                .iter()
                .any(|file| file.starts_with(&format!("{word}/")))
        {
            continue;
        }
        // A filter such as `a and not b` is the runner's own language.
        if word.contains(' ') {
            return None;
        }
        let parts: Vec<_> = word
            .split(['/', '.', ':', '#', '*'])
            .filter(|part| !part.is_empty())
            .collect();
        let stem = |file: &str| {
            name_of(file)
                .split('.')
                .next()
                .unwrap_or_default()
                .to_owned()
        };
        let named = files
            .iter()
            .find_map(|file| Some((file, parts.iter().position(|part| *part == stem(file))?)));
        let mut names = parts.clone();
        if let Some((file, at)) = named {
            target = placed(file);
            names.drain(..=at);
            names.retain(|part| !file.ends_with(&format!(".{part}")));
        }
        match (names.is_empty(), named) {
            (true, _) => {}
            (false, Some(_))
                if names
                    .last()
                    .is_some_and(|name| name.starts_with(char::is_lowercase)) =>
            {
                only.push(format!("*{}", names.join("*")));
            }
            (false, _) => only.push(format!("*{}*", names.join("*"))),
        }
    }
    let mut scenario = scenario
        .with("tests", target)
        .with("credit", "all-or-nothing");
    if !only.is_empty() {
        scenario.set("only", only);
    }
    (!files.is_empty()).then_some(scenario)
}

/// `None` for a command that does more than start the program and check what it prints.
fn of_program(
    mut scenario: NewScenario,
    test: &ClassroomTest,
    words: &[String],
    repository: &Files,
) -> Option<NewScenario> {
    let expected = test
        .output
        .as_deref()
        .unwrap_or_default()
        .replace("\r\n", "\n");
    let expected = Some(expected.trim()).filter(|text| !text.is_empty())?;
    let mut input = test.input.clone().unwrap_or_default();
    let words = match words {
        [echo, text, pipe, rest @ ..] if echo == "echo" && pipe == "|" => {
            input = format!("{text}\n");
            rest
        }
        [rest @ .., from, file] if from == "<" => {
            let (_, content) = repository
                .iter()
                .find(|(name, _)| name == file.trim_start_matches("./"))?;
            input = String::from_utf8_lossy(content).into_owned();
            rest
        }
        all => all,
    };
    if words
        .iter()
        .any(|word| word.starts_with(['|', '<', '>', '$']) || word.ends_with(';'))
    {
        return None;
    }
    let args = arguments(words);
    if !args.is_empty() {
        scenario.set("args", args.to_vec());
    }
    let given = repository.iter().filter(|(name, _)| args.contains(name));
    let given =
        Mapping::from_iter(given.map(|(name, _)| (name.as_str().into(), placed(name).into())));
    if !given.is_empty() {
        scenario.set("files", given);
    }
    if !input.is_empty() {
        scenario.set("input", escape(&input.replace("\r\n", "\n")));
    }
    Some(match test.comparison.as_deref().unwrap_or("included") {
        "exact" => scenario
            .with("strict", vec!["case", "accents", "spaces"])
            .with("output", escape(expected)),
        "regex" => scenario
            .with("match", "exact")
            .with("output", regex_hole(&searching(expected, false))),
        _ => scenario.with("strict", vec!["case", "accents"]).with(
            "output",
            format!("{{{{...}}}}{}{{{{...}}}}", escape(expected)),
        ),
    })
}

/// What follows the program in a command, which may start with an interpreter or a build tool.
fn arguments(words: &[String]) -> &[String] {
    let program = match words.first().map(String::as_str) {
        Some(first) if first.contains('/') => Some(0),
        _ if words.get(1).is_some_and(|second| second == "run") => {
            words.iter().position(|word| word == "--")
        }
        _ => (1..words.len()).find(|&at| {
            !words[at].starts_with('-') && !matches!(&*words[at - 1], "-cp" | "-classpath")
        }),
    };
    program.map_or(&[], |program| &words[program + 1..])
}
