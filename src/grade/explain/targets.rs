//! The runs that a search steers by, and how far an output is from what each expects.

use std::collections::HashSet;

use crate::grade::judge::{self, Setting};
use crate::model::launch::Setup;
use crate::model::outcome::{Status, Verdicts};
use crate::run::{Input, Record, RunState, SweptRun};
use crate::spec::{Case, Play, Scenario, Script};
use crate::text::dialogue::{Matching, Pattern, as_seen, tokens};

/// Cases that are looked at, of which those known to fail come first.
const MAX_CASES: usize = 24;
/// Characters compared one by one, from the first difference.
const WINDOW: usize = 60;
/// Characters of an output in which a passage is looked for.
const MAX_SEARCHED: usize = 600;
const MAX_EXPECTED: usize = 20_000;
/// What it counts for to crash, or to stop at the wrong time.
const WRONG_ENDING: usize = 40;

#[derive(Clone)]
pub struct RepairTarget<'a> {
    pub scenario: &'a Scenario,
    pub setup: Setup,
    pub inputs: Vec<Input>,
    /// For each turn, with its text.
    pub expected: Vec<(Pattern, String)>,
    pub ends_waiting: bool,
}

pub fn find<'a>(setting: Setting<'a>, verdicts: &Verdicts) -> Vec<RepairTarget<'a>> {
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
                        failed.is_some_and(|verdict| verdict.cases.has_failed(&case.name));
                    let list = if has_failed {
                        &mut failing
                    } else {
                        &mut others
                    };
                    if list.len() < MAX_CASES {
                        list.extend(RepairTarget::of_case(scenario, case, setting.seed));
                    }
                }
            }
            (Play::Generated(generator), Some(_)) => {
                let runs = judge::reference_runs(setting, scenario, generator).unwrap_or_default();
                failing.extend(
                    runs.iter()
                        .take(MAX_CASES)
                        .map(|(_, record)| RepairTarget::of_record(scenario, record)),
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

/// The folded words that these targets expect, and all that the exercise's cases expect.
pub fn expected_words(setting: Setting, searched: &[RepairTarget]) -> HashSet<String> {
    let texts = searched.iter().flat_map(|target| &target.expected);
    let mut all = Vec::from_iter(texts.flat_map(|(_, text)| tokens(text)));
    for scenario in &setting.exercise.scenarios {
        let Play::Cases(cases) = &scenario.play else {
            continue;
        };
        let targets = cases
            .iter()
            .flat_map(|case| RepairTarget::of_case(scenario, case, setting.seed));
        all.extend(
            targets
                .flat_map(|target| target.expected)
                .flat_map(|(pattern, _)| pattern.tokens()),
        );
    }
    let words = all
        .iter()
        .flat_map(|token| token.split(|c: char| !c.is_alphabetic()));
    words.map(str::to_owned).collect()
}

fn with_text(pattern: &Pattern) -> (Pattern, String) {
    (
        pattern.clone(),
        pattern.literal().unwrap_or_else(|| pattern.text()),
    )
}

impl<'a> RepairTarget<'a> {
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
            ends_waiting: reference.state == RunState::Waiting,
        }
    }

    pub fn is_visible(&self) -> bool {
        self.scenario.check.visibility.is_visible()
    }

    pub fn expected_length(&self) -> usize {
        self.expected.iter().map(|(_, text)| text.len()).sum()
    }

    pub fn has_holes(&self) -> bool {
        self.expected
            .iter()
            .any(|(pattern, _)| pattern.literal().is_none())
    }

    /// All that the program is given to read.
    pub fn read(&self) -> Vec<u8> {
        self.inputs.iter().flat_map(Input::as_read).collect()
    }

    /// Arguments that are not numbers may be the names of files or of options.
    fn varies_by_arguments(&self) -> bool {
        let args = &self.setup.args;
        !args.is_empty()
            && self.read().is_empty()
            && args.iter().all(|arg| arg.parse::<f64>().is_ok())
    }

    /// The part of its input that can be varied.
    pub fn varying_text(&self) -> String {
        if self.varies_by_arguments() {
            self.setup.args.join(" ")
        } else {
            String::from_utf8_lossy(&self.read()).into_owned()
        }
    }

    /// It still expects what it did.
    pub fn with_varying_text(&self, text: &str) -> Self {
        let mut target = self.clone();
        if self.varies_by_arguments() {
            target.setup.args = text.split_whitespace().map(str::to_owned).collect();
        } else if let [Input::Piped(bytes)] = &mut target.inputs[..] {
            *bytes = text.as_bytes().into();
        } else {
            target.inputs = text
                .lines()
                .map(|line| Input::Line(line.to_owned()))
                .collect();
            target.inputs.extend(
                self.inputs
                    .last()
                    .filter(|last| **last == Input::End)
                    .cloned(),
            );
        }
        target
    }

    /// The turns that differ, or that only one of the two has.
    pub fn wrong_turns(&self, record: &Record) -> usize {
        let pairs = self.expected.iter().zip(&record.turns);
        let same = pairs
            .filter(|((pattern, _), turn)| pattern.matches(&turn.output, self.scenario.matching));
        self.expected.len().max(record.turns.len()) - same.count()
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
        let outputs = Vec::from_iter(record.outputs());
        self.distance_of_run(
            &outputs,
            (!record.died()).then_some(record.state == RunState::Waiting),
        )
    }

    /// For a run that is not made, since it would most likely hit a limit.
    pub fn distance_of_silence(&self) -> usize {
        self.distance_of_run(&[""; 0], None)
    }

    pub fn distance_of_swept(&self, run: SweptRun) -> usize {
        // A wildcard would take that byte, and a student should not be told to print it.
        let distance = self.distance_of_run(&run.turns(), run.is_waiting);
        distance.max(usize::from(run.prints_eof()))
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
            if output != text || pattern.literal().is_none() {
                total += turn_distance(pattern, text, output, self.scenario.matching);
            }
        }
        total
    }
}

fn turn_distance(pattern: &Pattern, text: &str, output: &str, matching: Matching) -> usize {
    if pattern.matches(output, matching) {
        return 0;
    }
    let compared = |text: &str| {
        if matching.is_exact() {
            text.to_owned()
        } else {
            let seen = as_seen(text);
            let lines = seen.lines().map(|line| tokens(line).join(" "));
            Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
        }
    };
    let output = compared(output);
    if pattern.literal().is_some() {
        return 1 + difference(&compared(text), &output);
    }
    // What a wildcard takes costs nothing, so that no edit comes nearer by dropping a prompt.
    let passages = pattern.passages().into_iter();
    1 + passages
        .map(|passage| difference_within(&compared(passage), &output))
        .sum::<usize>()
}

/// How far a passage is from the part of the output that is most like it.
fn difference_within(passage: &str, output: &str) -> usize {
    let ends = Vec::from_iter(passage.char_indices().map(|(at, c)| at + c.len_utf8()));
    let found = ends.partition_point(|&end| output.contains(&passage[..end]));
    if found == ends.len() {
        return 0;
    }
    // The window starts a little before the first difference, which ties it to its place.
    let skipped = found.saturating_sub(WINDOW / 3);
    let start = skipped.checked_sub(1).map_or(0, |last| ends[last]);
    let after = output.find(&passage[..ends.get(found.wrapping_sub(1)).copied().unwrap_or(0)]);
    let from = if skipped > 0 {
        after.unwrap_or(0) + start
    } else {
        0
    };
    let wanted = Vec::from_iter(passage[start..].chars().take(WINDOW));
    let mut costs = Vec::from_iter(0..=wanted.len());
    let mut least = wanted.len();
    for printed in output[from..].chars().take(MAX_SEARCHED) {
        let mut diagonal = 0;
        for (at, c) in wanted.iter().enumerate() {
            let cost = (diagonal + usize::from(*c != printed))
                .min(costs[at] + 1)
                .min(costs[at + 1] + 1);
            diagonal = std::mem::replace(&mut costs[at + 1], cost);
        }
        least = least.min(costs[wanted.len()]);
    }
    least + (ends.len() - skipped - wanted.len()) / 4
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_around_a_passage_costs_nothing() {
        assert_eq!(difference_within("366 days", "365 days"), 1);
        assert_eq!(
            difference_within("366 days", "type a year : 365 days , bye"),
            1
        );
        assert_eq!(difference_within("366 days", "é 366 days"), 0);
        assert_eq!(difference_within("366", ""), 3);
    }

    #[test]
    fn a_later_difference_in_a_long_passage_is_nearer() {
        let passage = String::from_iter((0..90).map(|n| format!("{n}é")));
        let cut = |at: usize| format!("? {}", &passage[..passage.floor_char_boundary(at)]);
        assert!(difference_within(&passage, &cut(250)) < difference_within(&passage, &cut(100)));
    }

    #[test]
    fn a_difference_skips_what_both_texts_start_and_end_with() {
        let long = "é".repeat(500);
        assert_eq!(
            difference(&format!("{long}ab{long}"), &format!("{long}b{long}")),
            1
        );
    }
}
