//! Warns when matching forgives the very thing that a scenario seems to be about.

use std::collections::BTreeSet;

use crate::model::messages::{Message, message};
use crate::run::{Input, Record};
use crate::spec::{Case, Scenario, Script};
use crate::text::decode;
use crate::text::dialogue::{Matching, Pattern, Strict, Typed, as_seen, numbers};

/// Only the first cases and lines are examined: a fault of matching shows in those too.
const MAX_CASES: usize = 50;
const MAX_LINES: usize = 30;

type Tighten = fn(&mut Strict);

const ASPECTS: [(&str, Tighten); 3] = [
    ("case", |strict| strict.case = true),
    ("accents", |strict| strict.accents = true),
    ("spaces", |strict| strict.spaces = true),
];

/// `check` names the scenario to the teacher. `drawn` are the reference's runs, if it is generated.
pub fn warnings(check: &str, scenario: &Scenario, drawn: &[(String, Record)]) -> Vec<Message> {
    let matching = Matching {
        any_order: false,
        ..scenario.matching
    };
    let listed = scenario
        .cases()
        .iter()
        .map(|case| Texts::of(scenario, case));
    let drawn = drawn.iter().map(|(_, record)| Texts::of_run(record));
    let cases: Vec<_> = listed.chain(drawn).take(MAX_CASES).collect();
    let mut warnings = Vec::new();
    for (aspect, tighten) in ASPECTS {
        let mut tight = matching;
        tighten(&mut tight.strict);
        if matching.is_exact() || tight == matching {
            continue;
        }
        let echo = cases.iter().find_map(|case| case.echo(matching, tight));
        if let Some((given, expected)) = echo {
            warnings.push(message!(
                "lint-forgives-echo",
                check = check,
                aspect = aspect,
                given = given,
                expected = expected
            ));
        } else if aspect == "spaces" && cases.iter().any(Texts::is_picture) {
            warnings.push(message!("lint-forgives-picture", check = check));
        }
    }
    if let Some(tolerance) = matching.tolerance
        && let Some((number, wrong)) = cases.iter().find_map(|case| case.loose_number(tolerance))
    {
        warnings.push(message!(
            "lint-forgives-number",
            check = check,
            number = number,
            wrong = wrong
        ));
    }
    warnings
}

/// The lines that a case gives the program, and those that it expects back.
struct Texts {
    given: Vec<String>,
    expected: Vec<String>,
}

impl Texts {
    fn of(scenario: &Scenario, case: &Case) -> Self {
        let mut given = case.args.clone();
        for (_, content) in scenario.files.iter().chain(&case.files) {
            given.extend(decode::readable_text(content));
        }
        let writes = scenario.writes.iter().chain(&case.writes);
        let mut expected: Vec<&Pattern> = writes.flat_map(|file| &file.text).collect();
        match &case.script {
            Script::Piped { input, output, .. } => {
                given.extend(decode::readable_text(input));
                expected.push(output);
            }
            Script::Dialogue(dialogue) => {
                for (typed, reply) in &dialogue.steps {
                    if let Typed::Line(line) = typed {
                        given.push(line.clone());
                    }
                    expected.push(reply);
                }
                if dialogue.steps.is_empty() {
                    expected.push(&dialogue.opening);
                }
            }
            Script::Figure(_) => {}
        }
        let expected: Vec<_> = expected.into_iter().map(Pattern::text).collect();
        Self {
            given: first_lines(&given),
            expected: first_lines(&expected),
        }
    }

    fn of_run(record: &Record) -> Self {
        let (mut given, mut expected) = (record.setup.args.clone(), Vec::new());
        for turn in &record.turns {
            match &turn.input {
                Some(Input::Line(line)) => given.push(line.clone()),
                Some(Input::Piped(input)) => given.extend(decode::readable_text(input)),
                _ => continue,
            }
            expected.push(as_seen(&turn.output));
        }
        Self {
            given: first_lines(&given),
            expected: first_lines(&expected),
        }
    }

    /// A given line that passes for the answer made from it, and would not under `tight`.
    fn echo(&self, matching: Matching, tight: Matching) -> Option<(&str, &str)> {
        for given in &self.given {
            // One letter is likelier a menu's key than a text to work on.
            let is_long = given.trim().chars().count() > 1;
            let whole = Pattern::of_text(given);
            let ending = Pattern::any_in_line().followed_by(&whole);
            for expected in &self.expected {
                let is_whole = whole.matches(expected, matching);
                let echo = if is_whole { &whole } else { &ending };
                if (is_whole || (is_long && ending.matches(expected, matching)))
                    && !echo.matches(expected, tight)
                {
                    return Some((given, expected));
                }
            }
        }
        None
    }

    /// Lines without a letter, which are not all indented alike.
    fn is_picture(&self) -> bool {
        let is_drawn = |line: &&String| !line.contains(char::is_alphabetic);
        let indentation = |line: &String| line.len() - line.trim_start().len();
        let drawn: Vec<_> = self
            .expected
            .iter()
            .filter(is_drawn)
            .map(indentation)
            .collect();
        drawn.len() >= 2 && BTreeSet::from_iter(drawn).len() >= 2
    }

    /// An expected number for which zero would pass or, for a whole number, the next one.
    fn loose_number(&self, tolerance: f64) -> Option<(&str, String)> {
        for line in &self.expected {
            for number in numbers(line) {
                let (written, size) = (&line[number.range], number.value.abs());
                if size > 0.0 && size <= tolerance {
                    return Some((written, "0".to_owned()));
                }
                if number.step == 1.0 && size * tolerance >= 1.0 {
                    return Some((written, (number.value + 1.0).to_string()));
                }
            }
        }
        None
    }
}

fn first_lines(texts: &[String]) -> Vec<String> {
    let lines = texts.iter().flat_map(|text| text.lines());
    let lines = lines.filter(|line| !line.trim().is_empty() && line.len() < 200);
    lines.take(MAX_LINES).map(str::to_owned).collect()
}
