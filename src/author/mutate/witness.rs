//! Looks for an input that tells a surviving mutant from the reference: one of the spec's own inputs,
//! with one value changed.

use std::collections::HashSet;

use crate::author::transcript;
use crate::grade::judge::Setting;
use crate::model::launch::{Program, Setup, check_line};
use crate::run::{Input, RunState};
use crate::spec::{Case, RecordedScenario, Scenario, Script, append};
use crate::text::dialogue::{Typed, numbers};

const MAX_INPUTS: usize = 400;
const CASES_A_SCENARIO: usize = 4;
const NUMBERS_A_CASE: usize = 8;

/// The scenario to paste. `near` is the mutated line: faults show at the values that it names.
pub fn find(
    setting: Setting,
    mutant: &Program,
    id: &str,
    near: &str,
    source: &str,
) -> Option<String> {
    let reference = &setting.reference?.build()?.program;
    let mut tried = HashSet::new();
    for value in values(near, source) {
        for scenario in setting
            .exercise
            .scenarios
            .iter()
            .filter(|scenario| is_plain(scenario))
        {
            for case in scenario.cases().iter().take(CASES_A_SCENARIO) {
                for inputs in with_value(case, &value) {
                    let setup = Setup {
                        args: case.args.clone(),
                        ..scenario.setup(setting.seed)
                    };
                    if tried.len() == MAX_INPUTS {
                        return None;
                    }
                    if !tried.insert((setup.clone(), inputs.clone())) {
                        continue;
                    }
                    let right = setting
                        .launcher
                        .replay(reference, setup.clone(), &inputs)
                        .ok()?;
                    // An input that the reference refuses, or does not finish on, is outside the exercise.
                    if right.state != RunState::Exited(0) {
                        continue;
                    }
                    let wrong = setting
                        .launcher
                        .replay(mutant, setup, &right.inputs())
                        .ok()?;
                    let mut turns = right.turns.iter().zip(&wrong.turns);
                    let reads_alike = turns.all(|(right, wrong)| {
                        scenario
                            .expecting(&right.output)
                            .matches(&wrong.output, scenario.matching)
                    });
                    if !reads_alike
                        || wrong.died()
                        || wrong.state == RunState::Waiting
                        || wrong.turns.len() < right.turns.len()
                    {
                        return Some(append::as_item(&RecordedScenario {
                            id: id.to_owned(),
                            seed: right.setup.seed,
                            rand: scenario.rand.clone(),
                            run: transcript::as_run(&right, scenario.matching),
                            ..RecordedScenario::default()
                        }));
                    }
                }
            }
        }
    }
    None
}

/// Whether its input is all that a run needs: no driver, and no file.
fn is_plain(scenario: &Scenario) -> bool {
    !scenario.calls_functions() && scenario.files.is_empty()
}

/// The numbers and characters of the line and then of the whole source, each with its neighbours.
fn values(near: &str, source: &str) -> Vec<String> {
    let mut values = Vec::new();
    for text in [near, "0 2 10 100", source] {
        for number in numbers(text).iter().filter(|number| number.step == 1.0) {
            values.extend([0.0, -1.0, 1.0].map(|step| (number.value + step).to_string()));
        }
        for quoted in text.as_bytes().windows(3) {
            if let &[b'\'', c @ b'"'..=b'}', b'\''] = quoted {
                values.extend([c, c - 1, c + 1].map(|c| char::from(c).to_string()));
            }
        }
    }
    let mut seen = HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    values
}

/// The case's input with this value in the place of each number in turn, or of a lone character.
fn with_value(case: &Case, value: &str) -> Vec<Vec<Input>> {
    let text = match &case.script {
        Script::Piped { input, .. } => String::from_utf8_lossy(input).into_owned(),
        Script::Dialogue(dialogue) => {
            let lines = dialogue.steps.iter().map_while(|(typed, _)| match typed {
                Typed::Line(line) => Some(format!("{line}\n")),
                Typed::End | Typed::Interrupt => None,
            });
            lines.collect()
        }
        Script::Figure(_) => return Vec::new(),
    };
    let mut places = Vec::new();
    if text.trim_end().chars().count() == 1 && value.len() == 1 {
        places.push(0..text.trim_end().len());
    } else if value.parse::<f64>().is_ok() {
        places.extend(
            numbers(&text)
                .into_iter()
                .take(NUMBERS_A_CASE)
                .map(|number| number.range),
        );
    }
    let mut inputs = Vec::new();
    for place in places {
        let changed = [&text[..place.start], value, &text[place.end..]].concat();
        if matches!(case.script, Script::Piped { .. }) {
            inputs.push(vec![Input::Piped(changed.as_bytes().into())]);
        } else if changed.lines().all(|line| check_line(line).is_ok()) {
            inputs.push(
                changed
                    .lines()
                    .map(|line| Input::Line(line.to_owned()))
                    .collect(),
            );
        }
    }
    inputs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_of_the_mutated_line_come_first_with_their_neighbours() {
        let values = values("n < 7 && c != 'b'", "return 40;");
        assert_eq!(values[..6], ["7", "6", "8", "b", "a", "c"]);
        assert_eq!(values[values.len() - 3..], ["40", "39", "41"]);
    }
}
