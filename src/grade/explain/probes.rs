//! Fresh inputs, with what the reference prints for them. They tell a repair from a change that merely
//! fits the tests.

use super::evaluator::Evaluator;
use super::inputs::{InputFamily, InputForm, numbers_in};
use super::targets::RepairTarget;
use crate::run::{Input, Record, RunState};
use crate::text::dialogue::{Pattern, tokens};

/// For a program whose runs are cheap, and for any other.
const COUNTS: (usize, usize) = (60, 20);
const MORE: usize = 200;
/// Each takes a whole time limit.
const MAX_LIMIT_HITS: usize = 3;

pub struct Probe<'a> {
    pub target: RepairTarget<'a>,
    /// The exercise may not allow this input.
    pub is_beyond: bool,
    /// What the student's own program does with it, unless that has already hit too many limits.
    pub own_run: Option<Record>,
    pub distance: usize,
}

impl Probe<'_> {
    pub fn has_ended(&self) -> bool {
        self.own_run.as_ref().is_some_and(|run| !run.hit_limit())
    }
}

/// Visible ones if there are any, so that a probe can be shown.
pub fn seeds<'t, 'a>(mut tests: Vec<&'t RepairTarget<'a>>) -> Vec<&'t RepairTarget<'a>> {
    if tests.iter().any(|test| test.is_visible()) {
        tests.retain(|test| test.is_visible());
    }
    tests
}

pub fn family(seeds: &[&RepairTarget]) -> InputFamily {
    InputFamily::of(
        &Vec::from_iter(seeds.iter().map(|seed| seed.varying_text())),
        InputForm::Typed,
    )
}

pub fn find<'a>(evaluator: &Evaluator<'a>) -> Vec<Probe<'a>> {
    let count = if evaluator.costs.run > 1 {
        COUNTS.1
    } else {
        COUNTS.0
    };
    let mut limits_hit = 0;
    let probe = |(target, is_beyond): (RepairTarget<'a>, bool)| {
        let may_run = limits_hit < MAX_LIMIT_HITS;
        let own_run = may_run.then(|| evaluator.run_free(&evaluator.build.program, &target));
        let own_run = own_run.flatten();
        limits_hit += usize::from(own_run.as_ref().is_some_and(is_out_of_time));
        Probe {
            distance: match &own_run {
                Some(own_run) => target.distance(own_run),
                None => target.distance_of_silence(),
            },
            target,
            is_beyond,
            own_run,
        }
    };
    let answered = answered(evaluator, count, evaluator.setting.seed, true);
    answered.into_iter().map(probe).collect()
}

/// Others, all of which the exercise allows.
pub fn find_more<'a>(evaluator: &Evaluator<'a>) -> Vec<RepairTarget<'a>> {
    let seed = evaluator.setting.seed.wrapping_add(1);
    let answered = answered(evaluator, MORE, seed, false).into_iter();
    let seeds = seeds(evaluator.tests()).into_iter();
    let broken = seeds.filter_map(|seed| on_two_lines(evaluator, seed));
    broken.chain(answered.map(|(target, _)| target)).collect()
}

/// The same words with a line break before the last, if the reference makes the same of them.
fn on_two_lines<'a>(evaluator: &Evaluator, seed: &RepairTarget<'a>) -> Option<RepairTarget<'a>> {
    let mut text = seed.varying_text();
    let space = text.trim_end().rfind(' ')?;
    text.replace_range(space..=space, "\n");
    let asked = seed.with_varying_text(&text);
    let reference = &evaluator.setting.reference?.build()?.program;
    let known = evaluator.run_free(reference, seed)?;
    let answer = evaluator.run_free(reference, &asked)?;
    let is_same =
        is_an_answer(&answer, &asked.inputs, false) && printed(&known) == printed(&answer);
    is_same.then(|| expecting(asked, &known, &answer))?
}

fn printed(record: &Record) -> Vec<String> {
    Vec::from_iter(record.turns.iter().flat_map(|turn| tokens(&turn.output)))
}

fn is_out_of_time(record: &Record) -> bool {
    matches!(record.state, RunState::Exceeded(_))
}

/// Each with whether it is beyond the tests.
fn answered<'a>(
    evaluator: &Evaluator<'a>,
    count: usize,
    seed: u64,
    may_be_beyond: bool,
) -> Vec<(RepairTarget<'a>, bool)> {
    let seeds = seeds(evaluator.tests());
    let Some(reference) = evaluator
        .setting
        .reference
        .and_then(|reference| reference.build())
    else {
        return Vec::new();
    };
    let known = Vec::from_iter(
        seeds
            .iter()
            .map(|seed| evaluator.run_free(&reference.program, seed)),
    );
    let landmarks = Vec::from_iter(numbers_in(evaluator.source));
    let mut family = family(&seeds);
    family.add_signs(evaluator.source);
    let mut all = family.fresh(count, &landmarks, seed);
    all.retain(|fresh| may_be_beyond || !fresh.is_beyond);
    let (mut answered, mut limits_hit) = (Vec::new(), 0);
    for fresh in all {
        let asked = seeds[fresh.seed].with_varying_text(&fresh.text);
        let (Some(known), Some(answer)) = (
            &known[fresh.seed],
            evaluator.run_free(&reference.program, &asked),
        ) else {
            continue;
        };
        limits_hit += usize::from(is_out_of_time(&answer));
        if is_an_answer(&answer, &asked.inputs, fresh.is_beyond) {
            let target = expecting(asked, known, &answer);
            answered.extend(target.map(|target| (target, fresh.is_beyond)));
        }
        if limits_hit > MAX_LIMIT_HITS {
            break;
        }
    }
    answered
}

/// An input that the reference refuses, or has nothing to say about, is outside the exercise.
fn is_an_answer(record: &Record, inputs: &[Input], is_beyond: bool) -> bool {
    let words = printed(record);
    record.state == RunState::Exited(0)
        && record.inputs() == inputs
        && !(is_beyond && words.is_empty())
        && !words.iter().any(|word| matches!(&**word, "nan" | "inf"))
}

/// What the spec leaves free on the seed's input stays free on this one.
fn expecting<'a>(
    asked: RepairTarget<'a>,
    known: &Record,
    answer: &Record,
) -> Option<RepairTarget<'a>> {
    if asked
        .expected
        .iter()
        .all(|(pattern, _)| pattern.literal().is_some())
    {
        return Some(RepairTarget::of_record(asked.scenario, answer));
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
    Some(RepairTarget {
        expected,
        ends_waiting: false,
        ..asked
    })
}
