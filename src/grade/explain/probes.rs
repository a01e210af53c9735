//! Fresh inputs, with what the reference prints for them. They tell a repair from a change that merely
//! fits the tests.

use super::evaluator::Evaluator;
use super::inputs::{Family, Form, numbers_in};
use super::targets::Target;
use crate::run::{Input, Record, State};
use crate::text::dialogue::{Pattern, tokens};

/// For a program whose runs are cheap, and for any other.
const COUNTS: (usize, usize) = (60, 20);

pub struct Probe<'a> {
    pub target: Target<'a>,
    /// The exercise may not allow this input.
    pub is_beyond: bool,
    /// What the student's own program does with it.
    pub own_run: Record,
}

/// Visible ones if there are any, so that a probe can be shown.
pub fn seeds<'t, 'a>(targets: &'t [Target<'a>]) -> Vec<&'t Target<'a>> {
    let has_visible = targets.iter().any(Target::is_visible);
    targets
        .iter()
        .filter(|target| target.is_visible() || !has_visible)
        .collect()
}

pub fn family(seeds: &[&Target]) -> Family {
    Family::of(
        &Vec::from_iter(seeds.iter().map(|seed| seed.varying_text())),
        Form::Typed,
    )
}

pub fn find<'a>(evaluator: &Evaluator<'a>) -> Vec<Probe<'a>> {
    let seeds = seeds(&evaluator.targets);
    let Some(reference) = evaluator
        .setting
        .reference
        .and_then(|reference| reference.build())
    else {
        return Vec::new();
    };
    let count = if evaluator.costs.run > 1 {
        COUNTS.1
    } else {
        COUNTS.0
    };
    let known = Vec::from_iter(
        seeds
            .iter()
            .map(|seed| evaluator.run_free(&reference.program, seed)),
    );
    let landmarks = Vec::from_iter(numbers_in(evaluator.source));
    let is_out_of_time = |record: &Record| matches!(record.state, State::Exceeded(_));
    let (mut probes, mut limits_hit) = (Vec::new(), 0);
    for fresh in family(&seeds).fresh(count, &landmarks, evaluator.setting.seed) {
        let asked = seeds[fresh.seed].with_varying_text(&fresh.text);
        let (Some(known), Some(answer)) = (
            &known[fresh.seed],
            evaluator.run_free(&reference.program, &asked),
        ) else {
            continue;
        };
        limits_hit += usize::from(is_out_of_time(&answer));
        if is_an_answer(&answer, &asked.inputs, fresh.is_beyond)
            && let Some(target) = expecting(asked, known, &answer)
            && let Some(own_run) = evaluator.run_free(&evaluator.build.program, &target)
        {
            limits_hit += usize::from(is_out_of_time(&own_run));
            probes.push(Probe {
                target,
                is_beyond: fresh.is_beyond,
                own_run,
            });
        }
        // Each takes a whole time limit.
        if limits_hit > 5 {
            break;
        }
    }
    probes
}

/// An input that the reference refuses, or has nothing to say about, is outside the exercise.
fn is_an_answer(record: &Record, inputs: &[Input], is_beyond: bool) -> bool {
    let words = Vec::from_iter(record.turns.iter().flat_map(|turn| tokens(&turn.output)));
    record.state == State::Exited(0)
        && record.inputs() == inputs
        && !(is_beyond && words.is_empty())
        && !words.iter().any(|word| matches!(&**word, "nan" | "inf"))
}

/// What the spec leaves free on the seed's input stays free on this one.
fn expecting<'a>(asked: Target<'a>, known: &Record, answer: &Record) -> Option<Target<'a>> {
    if asked
        .expected
        .iter()
        .all(|(pattern, _)| pattern.literal().is_some())
    {
        return Some(Target::of_record(asked.scenario, answer));
    }
    if answer.turns.len() != asked.expected.len() {
        return None;
    }
    let mut expected = Vec::new();
    for ((pattern, _), (known, answer)) in asked
        .expected
        .iter()
        .zip(known.turns.iter().zip(&answer.turns))
    {
        let pattern: Pattern = match pattern.literal() {
            Some(_) => asked.scenario.expecting(&answer.output),
            None if pattern.accepts_anything() => pattern.clone(),
            None => pattern.transposed(&known.output, &answer.output, asked.scenario.matching)?,
        };
        let text = pattern.text();
        expected.push((pattern, text));
    }
    Some(Target {
        expected,
        ends_waiting: false,
        ..asked
    })
}
