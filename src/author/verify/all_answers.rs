//! Proves that a program cannot pass by printing every expected answer at once, whatever it is asked.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{Proof, Verifier, all_replies, undeserved};
use crate::lang::calls::Expected;
use crate::model::error::Result;
use crate::model::launch::{Program, Setup};
use crate::run::{Input, Launcher};
use crate::spec::{Case, Exercise, Play, Scenario, Script};
use crate::text::dialogue::{Matching, Pattern, Typed};

/// Answers are pooled among the cases that a program could not tell apart without reading.
#[derive(Clone, PartialEq, Eq, Hash)]
enum PoolKey {
    Piped,
    /// After this many lines have been typed.
    Turn(usize),
    /// What this function prints.
    Function(String),
}

/// One text that a case expects, and a right answer to it.
struct ExpectedText<'a> {
    place: PoolKey,
    pattern: &'a Pattern,
    answer: String,
}

#[derive(Default)]
struct Pool {
    answers: IndexSet<String>,
    patterns: IndexSet<String>,
}

pub fn at_once(verifier: &Verifier) -> Result<Vec<Proof>> {
    let mut proofs = Vec::new();
    for exercise in verifier.exercises()? {
        // Only a wildcard can take in the other answers.
        let mut asked = Vec::new();
        for scenario in &exercise.scenarios {
            asked.push(questions(scenario, |_| Ok(Vec::new()))?);
        }
        let mut fooled = all_replies::fooled_checks(verifier, exercise)?;
        if asked
            .iter()
            .flatten()
            .any(|one| one.pattern.literal().is_none())
        {
            fooled.extend(fooled_checks(verifier, exercise)?);
        }
        let mut checks = exercise.checks();
        checks.retain(|check| fooled.contains(&check.id));
        proofs.extend(undeserved("all-answers-pass", exercise, &checks));
    }
    Ok(proofs)
}

fn fooled_checks(verifier: &Verifier, exercise: &Exercise) -> Result<Vec<String>> {
    let (machine, assignment) = (verifier.machine, verifier.assignment);
    let Ok(build) = machine.build(assignment, exercise, &verifier.reference)? else {
        return Ok(Vec::new());
    };
    let seed = verifier.request.seeds.first().copied().unwrap_or_default();
    let mut asked = Vec::new();
    for scenario in &exercise.scenarios {
        let play = |case: &Case| match scenario.driver {
            Some(_) => Ok(Vec::new()),
            None => outputs(&machine.runner, &build.program, scenario.setup(seed), case),
        };
        asked.push((scenario, questions(scenario, play)?));
    }
    let pools = pools(asked.iter().flat_map(|(_, questions)| questions));
    let fooled = asked.iter().filter(|(scenario, questions)| {
        only_compares_text(scenario) && is_fooled(questions, &pools, scenario.matching)
    });
    Ok(fooled
        .map(|(scenario, _)| scenario.check.id.clone())
        .collect())
}

/// What the reference prints in each turn of a case.
fn outputs(
    runner: &dyn Launcher,
    program: &Program,
    mut setup: Setup,
    case: &Case,
) -> Result<Vec<String>> {
    let inputs = match &case.script {
        Script::Piped { input, .. } => vec![Input::Piped(input.clone())],
        Script::Dialogue(dialogue) => {
            let lines = dialogue.steps.iter().map(|(typed, _)| match typed {
                Typed::Line(line) => Input::Line(line.clone()),
                Typed::End | Typed::Interrupt => Input::End,
            });
            lines.collect()
        }
        _ => return Ok(Vec::new()),
    };
    setup.args.clone_from(&case.args);
    setup.files.extend(case.files.iter().cloned());
    let record = runner.replay(program, setup, &inputs)?;
    Ok(record.turns.into_iter().map(|turn| turn.output).collect())
}

/// Where `play` gives no output, a pattern's own words stand for the answer.
fn questions<'a>(
    scenario: &'a Scenario,
    play: impl Fn(&Case) -> Result<Vec<String>>,
) -> Result<Vec<ExpectedText<'a>>> {
    let mut questions = Vec::new();
    let mut ask = |place, pattern: &'a Pattern, output: Option<&String>| {
        let answer = output.cloned().unwrap_or_else(|| pattern.text());
        questions.push(ExpectedText {
            place,
            pattern,
            answer,
        });
    };
    for case in scenario.cases() {
        let outputs = play(case)?;
        match &case.script {
            Script::Piped { output, .. } => ask(PoolKey::Piped, output, outputs.first()),
            Script::Dialogue(dialogue) => {
                let replies = dialogue.steps.iter().map(|(_, reply)| reply);
                for (turn, reply) in [&dialogue.opening].into_iter().chain(replies).enumerate() {
                    ask(PoolKey::Turn(turn), reply, outputs.get(turn));
                }
            }
            _ => {}
        }
    }
    if let Play::Calls(calls) = &scenario.play {
        for call in calls {
            if let Some((_, pattern)) = &call.prints {
                let function = call.call.split('(').next().unwrap_or_default();
                ask(PoolKey::Function(function.to_owned()), pattern, None);
            }
        }
    }
    Ok(questions)
}

fn pools<'a>(questions: impl Iterator<Item = &'a ExpectedText<'a>>) -> HashMap<PoolKey, Pool> {
    let mut pools = HashMap::<_, Pool>::new();
    for question in questions {
        let pool = pools.entry(question.place.clone()).or_default();
        pool.answers.insert(question.answer.clone());
        pool.patterns.insert(format!("{:?}", question.pattern));
    }
    pools
}

fn only_compares_text(scenario: &Scenario) -> bool {
    let is_text = |case: &Case| case.writes.is_empty() && !matches!(case.script, Script::Figure(_));
    match &scenario.play {
        _ if scenario.exit.is_some_and(|status| status != 0) || !scenario.writes.is_empty() => {
            false
        }
        Play::Calls(calls) => calls
            .iter()
            .all(|call| matches!(call.expected, Expected::AnyValue)),
        _ => scenario.cases().iter().all(is_text),
    }
}

/// Whether all the answers, on their own lines or on one, pass wherever one is expected.
fn is_fooled(
    questions: &[ExpectedText],
    pools: &HashMap<PoolKey, Pool>,
    matching: Matching,
) -> bool {
    let has_choice = |question: &ExpectedText| {
        let pool = &pools[&question.place];
        pool.answers.len() > 1 && pool.patterns.len() > 1
    };
    let passes = |question: &ExpectedText, separator: &str| {
        let answers = pools[&question.place].answers.iter();
        let all = match answers.len() {
            1 => question.answer.clone(),
            _ => Vec::from_iter(answers.map(|answer| answer.trim())).join(separator),
        };
        question.pattern.matches(&all, matching)
    };
    questions.iter().any(has_choice)
        && ["\n", " "]
            .iter()
            .any(|separator| questions.iter().all(|question| passes(question, separator)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::dialogue::{CaseValues, DialogueTemplate};

    fn fools(patterns: [&str; 2]) -> bool {
        let patterns =
            patterns.map(|text| DialogueTemplate::pattern(text, &CaseValues::new()).unwrap());
        let ask = |pattern| ExpectedText {
            place: PoolKey::Piped,
            pattern,
            answer: Pattern::text(pattern),
        };
        let questions = patterns.each_ref().map(ask);
        is_fooled(&questions, &pools(questions.iter()), Matching::default())
    }

    #[test]
    fn a_wildcard_on_each_side_takes_in_the_other_answers() {
        assert!(fools(["{{...}}even{{...}}", "{{...}}odd{{...}}"]));
        assert!(fools(["{{*}}even{{*}}", "{{*}}odd{{*}}"]));
    }

    #[test]
    fn an_answer_that_must_come_last_or_is_the_only_one_is_safe() {
        assert!(!fools(["{{...}}even", "{{...}}odd"]));
        assert!(!fools(["{{...}}Hello{{...}}", "{{...}}Hello{{...}}"]));
    }
}
