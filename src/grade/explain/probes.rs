//! Fresh inputs, with what the reference prints for them. They tell a repair from a change that merely
//! fits the tests.

use std::sync::OnceLock;

use super::evaluator::Evaluator;
use super::inputs::{InputFamily, InputForm, numbers_in, with_signs_of};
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
    pub reach: Reach,
    /// What the student's own program does with it. Once that has hit a few limits, it is run only at need.
    own_run: OnceLock<Option<Record>>,
    pub distance: usize,
}

/// How a fresh input stands to the tests.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Within,
    /// No test has its like, but the reference provides for it. It is never shown.
    Foreseen,
    /// The exercise may not allow it.
    Beyond,
}

impl Probe<'_> {
    pub fn was_run(&self) -> bool {
        matches!(self.own_run.get(), Some(Some(_)))
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.own_run.get(), Some(Some(run)) if !run.hit_limit())
    }

    pub fn own_run(&self, evaluator: &Evaluator) -> Option<&Record> {
        let run = || evaluator.run_free(&evaluator.build.program, &self.target);
        self.own_run.get_or_init(run).as_ref()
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
    let probe = |(target, reach): (RepairTarget<'a>, Reach)| {
        let mut probe = Probe {
            distance: target.distance_of_silence(),
            target,
            reach,
            own_run: OnceLock::new(),
        };
        if limits_hit < MAX_LIMIT_HITS
            && let Some(run) = probe.own_run(evaluator)
        {
            limits_hit += usize::from(is_out_of_time(run));
            probe.distance = probe.target.distance(run);
        }
        probe
    };
    let answered = answered(evaluator, count, evaluator.setting.seed, true);
    let foreseen = foreseen(evaluator).into_iter().flatten();
    let foreseen = foreseen.map(|target| (target, Reach::Foreseen));
    answered.into_iter().chain(foreseen).map(probe).collect()
}

/// Others, all of which the reference takes as it does the tests.
pub fn find_more<'a>(evaluator: &Evaluator<'a>) -> Vec<RepairTarget<'a>> {
    let seed = evaluator.setting.seed.wrapping_add(1);
    let answered = answered(evaluator, MORE, seed, false).into_iter();
    let seeds = seeds(evaluator.tests()).into_iter();
    let broken = seeds.filter_map(|seed| on_two_lines(evaluator, seed, 0));
    broken.chain(answered.map(|(target, _)| target)).collect()
}

/// Tests with a sign that the reference looks out for, or with a line break that it passes on.
fn foreseen<'a>(evaluator: &Evaluator<'a>) -> Option<Vec<RepairTarget<'a>>> {
    let reference = evaluator.setting.reference?.build()?;
    let seeds = seeds(evaluator.tests());
    let texts = Vec::from_iter(seeds.iter().map(|seed| seed.varying_text()));
    let source = String::from_iter(reference.code.iter().map(|(_, text)| &**text));
    let signed = with_signs_of(&source, &texts).into_iter();
    let signed = signed.filter_map(|(seed, text)| {
        let (asked, known, answer) = ask(evaluator, seeds[seed], &text)?;
        expecting(asked, &known, &answer)
    });
    let broken = seeds
        .iter()
        .filter_map(|seed| on_two_lines(evaluator, seed, 1));
    Some(broken.chain(signed).collect())
}

/// The same words with a line break before the last, if the reference prints the same of them, on so many more lines.
fn on_two_lines<'a>(
    evaluator: &Evaluator,
    seed: &RepairTarget<'a>,
    more_lines: usize,
) -> Option<RepairTarget<'a>> {
    let mut text = seed.varying_text();
    let space = text.trim_end().rfind(' ')?;
    text.replace_range(space..=space, "\n");
    let (asked, known, answer) = ask(evaluator, seed, &text)?;
    let lines = |run: &Record| String::from_iter(run.outputs()).lines().count();
    let is_same =
        printed(&known) == printed(&answer) && lines(&answer) == lines(&known) + more_lines;
    is_same.then(|| expecting(asked, &known, &answer))?
}

/// The seed with another text, and the reference's runs on both, unless it refuses that text.
fn ask<'a>(
    evaluator: &Evaluator,
    seed: &RepairTarget<'a>,
    text: &str,
) -> Option<(RepairTarget<'a>, Record, Record)> {
    let reference = &evaluator.setting.reference?.build()?.program;
    let asked = seed.with_varying_text(text);
    let known = evaluator.run_free(reference, seed)?;
    let answer = evaluator.run_free(reference, &asked)?;
    is_an_answer(&answer, &asked.inputs, true).then_some((asked, known, answer))
}

fn printed(record: &Record) -> Vec<String> {
    Vec::from_iter(record.outputs().flat_map(tokens))
}

fn is_out_of_time(record: &Record) -> bool {
    matches!(record.state, RunState::Exceeded(_))
}

fn answered<'a>(
    evaluator: &Evaluator<'a>,
    count: usize,
    seed: u64,
    may_be_beyond: bool,
) -> Vec<(RepairTarget<'a>, Reach)> {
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
            let reach = if fresh.is_beyond {
                Reach::Beyond
            } else {
                Reach::Within
            };
            answered.extend(target.map(|target| (target, reach)));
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
