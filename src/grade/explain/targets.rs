//! The runs that a search steers by, and how far an output is from what each expects.

use crate::grade::judge::{self, Setting};
use crate::model::launch::Setup;
use crate::model::outcome::{Status, Verdicts};
use crate::run::{Input, Record, State, SweptRun};
use crate::spec::{Case, Play, Scenario, Script};
use crate::text::dialogue::{Matching, Pattern, as_seen, tokens};

/// Cases that are looked at, of which those known to fail come first.
const MAX_CASES: usize = 24;
/// Characters compared one by one, from the first difference.
const WINDOW: usize = 60;
const MAX_EXPECTED: usize = 20_000;
/// What it counts for to crash, or to stop at the wrong time.
const WRONG_ENDING: usize = 40;

#[derive(Clone)]
pub struct Target<'a> {
    pub scenario: &'a Scenario,
    pub setup: Setup,
    pub inputs: Vec<Input>,
    /// For each turn, with its text.
    pub expected: Vec<(Pattern, String)>,
    pub ends_waiting: bool,
}

pub fn find<'a>(setting: Setting<'a>, verdicts: &Verdicts) -> Vec<Target<'a>> {
    let (mut failing, mut others) = (Vec::new(), Vec::new());
    for scenario in &setting.exercise.scenarios {
        let failed = verdicts
            .checks
            .get(&scenario.check.id)
            .filter(|verdict| verdict.status == Status::Failed);
        match (&scenario.play, failed) {
            (Play::Cases(cases), _) => {
                for case in cases {
                    let has_failed =
                        failed.is_some_and(|verdict| verdict.cases.failed.contains(&case.name));
                    let list = if has_failed {
                        &mut failing
                    } else {
                        &mut others
                    };
                    if list.len() < MAX_CASES {
                        list.extend(Target::of_case(scenario, case, setting.seed));
                    }
                }
            }
            (Play::Generated(generator), Some(_)) => {
                let runs = judge::reference_runs(setting, scenario, generator).unwrap_or_default();
                failing.extend(
                    runs.iter()
                        .take(MAX_CASES)
                        .map(|(_, record)| Target::of_record(scenario, record)),
                );
            }
            _ => {}
        }
    }
    failing.extend(others);
    failing.retain(|target| target.expected_length() <= MAX_EXPECTED);
    failing.truncate(MAX_CASES);
    failing
}

fn with_text(pattern: &Pattern) -> (Pattern, String) {
    (
        pattern.clone(),
        pattern.literal().unwrap_or_else(|| pattern.text()),
    )
}

impl<'a> Target<'a> {
    fn of_case(scenario: &'a Scenario, case: &Case, seed: u64) -> Option<Self> {
        let (inputs, expected) = match &case.script {
            Script::Piped { input, output, .. } => {
                (vec![Input::Piped(input.clone())], vec![with_text(output)])
            }
            Script::Dialogue(dialogue) if dialogue.interrupts().is_empty() => {
                let (mut inputs, mut expected) = (Vec::new(), vec![with_text(&dialogue.opening)]);
                for (typed, reply) in &dialogue.steps {
                    inputs.push(typed.into());
                    expected.push(with_text(reply));
                }
                (inputs, expected)
            }
            _ => return None,
        };
        let setup = case.setup(scenario.setup(seed));
        Some(Self {
            scenario,
            setup,
            inputs,
            expected,
            ends_waiting: case.script.ends_waiting(),
        })
    }

    pub fn of_record(scenario: &'a Scenario, reference: &Record) -> Self {
        let turns = reference.turns.iter();
        Self {
            scenario,
            setup: reference.setup.clone(),
            inputs: reference.inputs(),
            expected: turns
                .map(|turn| with_text(&scenario.expecting(&turn.output)))
                .collect(),
            ends_waiting: reference.state == State::Waiting,
        }
    }

    pub fn is_visible(&self) -> bool {
        self.scenario.check.visibility.is_visible()
    }

    pub fn expected_length(&self) -> usize {
        self.expected.iter().map(|(_, text)| text.len()).sum()
    }

    /// What was typed, on one line.
    pub fn input(&self) -> String {
        let mut pieces = self.setup.args.clone();
        for input in &self.inputs {
            match input {
                Input::Line(text) | Input::Keys(text) => pieces.push(text.clone()),
                Input::Piped(bytes) => {
                    pieces.extend(String::from_utf8_lossy(bytes).lines().map(str::to_owned))
                }
                Input::End | Input::Interrupt => {}
            }
        }
        pieces.join(" ⏎ ")
    }

    /// 0 for a run that is right.
    pub fn distance(&self, record: &Record) -> usize {
        let outputs: Vec<_> = record
            .turns
            .iter()
            .map(|turn| turn.output.as_str())
            .collect();
        self.distance_of_run(
            &outputs,
            (!record.died()).then_some(record.state == State::Waiting),
        )
    }

    pub fn distance_of_glimpse(&self, run: SweptRun) -> usize {
        self.distance_of_run(&run.turns(), run.is_waiting)
    }

    fn distance_of_run(&self, outputs: &[impl AsRef<str>], is_waiting: Option<bool>) -> usize {
        let ends_well =
            outputs.len() == self.expected.len() && is_waiting == Some(self.ends_waiting);
        self.distance_of_text(outputs) + if ends_well { 0 } else { WRONG_ENDING }
    }

    pub fn distance_of_text(&self, outputs: &[impl AsRef<str>]) -> usize {
        let mut total = 0;
        for (turn, (pattern, text)) in self.expected.iter().enumerate() {
            let output = outputs.get(turn).map_or("", AsRef::as_ref);
            if output != text {
                total += turn_distance(pattern, text, output, self.scenario.matching);
            }
        }
        total
    }
}

fn turn_distance(pattern: &Pattern, text: &str, output: &str, matching: Matching) -> usize {
    if pattern.matches(output, matching) {
        0
    } else if matching.is_exact() {
        1 + difference(text, output)
    } else {
        1 + difference(&tokens(text).join(" "), &tokens(&as_seen(output)).join(" "))
    }
}

/// An edit distance near the first difference, and a rough one beyond, so that it takes linear time.
fn difference(one: &str, other: &str) -> usize {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum()
    };
    let start = common(&mut one.chars().zip(other.chars()));
    let (one, other) = (&one[start..], &other[start..]);
    let end = common(&mut one.chars().rev().zip(other.chars().rev()));
    let (one, other) = (&one[..one.len() - end], &other[..other.len() - end]);
    let (near, far) = one.split_at(one.floor_char_boundary(WINDOW));
    let (other_near, other_far) = other.split_at(other.floor_char_boundary(WINDOW));
    strsim::levenshtein(near, other_near)
        + far.len().abs_diff(other_far.len())
        + far.len().min(other_far.len()) / 4
}
