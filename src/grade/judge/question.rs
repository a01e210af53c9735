//! Judges output whose wording is free: the number that it states, the list that it belongs to, or
//! the draws that it shows across seeds.

use std::sync::LazyLock;

use regex::Regex;

use super::attempt::{Attempt, Ending, Objection};
use super::context::Judge;
use super::referee::nth_seed;
use super::{case, closing};
use crate::lang::{self, Build};
use crate::model::error::Result;
use crate::model::launch::{Program, Setup};
use crate::model::outcome::{Evidence, Fact, Finding, Kind, Status};
use crate::run::{Input, Record};
use crate::spec::{Case, Expectation, Question, Scenario, Script};
use crate::text::dialogue::{Dialogue, Pattern, Typed, as_seen, numbers};
use crate::text::reading::answer::{Answer, Stated};
use crate::text::reading::draws::{Draws, Flaw};
use crate::text::reading::words::{Sorting, WordLists};

/// Calls of `rand()` from which a value counts as estimated by chance, and not as shown beside a few draws.
const SAMPLING: u64 = 100;
/// Rounding a percentage to two decimals takes no larger number.
const LARGE_NUMBER: f64 = 10_000.0;
/// The runs that show which number of the output is the one drawn.
const FIRST_DRAWS: u64 = 24;
const MAX_NUMBERS: usize = 50;

/// A run, and what it said after the last line typed.
struct AnsweredRun {
    attempt: Attempt,
    said: String,
}

impl AnsweredRun {
    fn has_ended_well(&self) -> bool {
        self.attempt.objections.is_empty()
    }
}

pub fn play<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    questions: &[Question],
    program: &Program,
) -> Result<()> {
    for question in questions {
        if judge.is_over() {
            case::record(judge, scenario, &scenario.check, &question.name, None);
            continue;
        }
        let build = judge.build;
        let mut ask = |nth| ask(judge, scenario, question, program, nth);
        let mut reply = ask(0)?;
        let fact = match &question.expects {
            _ if !reply.has_ended_well() => None,
            Expectation::Answer {
                answer,
                may_estimate,
            } => judge_answer(answer, *may_estimate, &reply, build),
            Expectation::Reply { lists, list } => judge_words(lists, list, &reply.said),
            Expectation::Draw { low, high } => judge_draws(*low, *high, &mut reply, ask)?,
        };
        enter(judge, scenario, question, reply.attempt, fact);
    }
    Ok(())
}

fn enter(
    judge: &mut Judge,
    scenario: &Scenario,
    question: &Question,
    mut attempt: Attempt,
    fact: Option<Fact>,
) {
    let turn = question.input.len();
    match fact.map(Finding::from) {
        Some(finding) if finding.kind == Kind::Unclear => {
            let evidence = || Some(Evidence::of_scenario(&attempt.record, Some(turn), scenario));
            let verdict = judge.ledger.of(&scenario.check);
            verdict.object(Status::Review, finding, evidence);
            return;
        }
        Some(finding) => attempt.objections.push(Objection {
            finding,
            turn,
            comparison: None,
        }),
        None => {}
    }
    case::record(
        judge,
        scenario,
        &scenario.check,
        &question.name,
        Some(attempt),
    );
}

fn ask<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    question: &Question,
    program: &Program,
    nth: u64,
) -> Result<AnsweredRun> {
    let mut setup = judge.setup(scenario);
    setup.seed = nth_seed(setup.seed, nth);
    setup.args = question.args.clone();
    let needs_seed = scenario.needs_seed(&setup) || nth > 0;
    let (record, ending) = run(judge, program, setup, &question.input)?;
    let death = judge.observe(scenario, &record, needs_seed)?;
    let mut said = String::new();
    for turn in record.turns.iter().skip(question.input.len()) {
        said += &as_seen(&turn.output);
    }
    let said = closing::without_request(&said, ending == Ending::AfterEnter).unwrap_or(said);
    let mut attempt = Attempt::new(record, Vec::new());
    attempt.judge_ending(scenario, &as_case(question), ending, death);
    Ok(AnsweredRun { attempt, said })
}

/// What is typed, with no text expected: enough to judge how the run ends.
fn as_case(question: &Question) -> Case {
    let step = |line: &String| (Typed::Line(line.clone()), Pattern::default());
    let dialogue = Dialogue {
        opening: Pattern::default(),
        steps: question.input.iter().map(step).collect(),
        ends_waiting: false,
    };
    Case::new(String::new(), Vec::new(), Script::Dialogue(dialogue))
}

fn run(
    judge: &Judge,
    program: &Program,
    setup: Setup,
    input: &[String],
) -> Result<(Record, Ending)> {
    let mut session = judge.setting.launcher.converse(program, setup)?;
    for line in input {
        session.send(Input::Line(line.clone()))?;
    }
    // Unless it asks for a key, it may be reading up to the end of its input.
    let is_reading_on =
        !input.is_empty() && closing::without_request(session.output(), true).is_none();
    let ending = case::bring_to_end(&mut *session, is_reading_on, is_reading_on)?;
    Ok((session.finish()?, ending))
}

/// Only the C library's draws are counted. Any other generator shows in the source: by its name, or by a
/// number as large as its constants and its count of trials are.
fn may_sample(build: &Build) -> bool {
    static GENERATOR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(?i)^(s|[dlmenj]|arc4|get)?rand(om|int|range|48|_r|_uniform)?$|^"/dev/u?random"$"#,
        )
        .expect("the pattern is a tested constant")
    });
    let is_large = |text: &str| {
        let digits = text.trim_end_matches(['u', 'U', 'l', 'L']).replace('_', "");
        let value = match digits.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(hex, 16).ok().map(|value| value as f64),
            None => digits.parse().ok(),
        };
        text.starts_with(|c: char| c.is_ascii_digit())
            && value.is_some_and(|value| value > LARGE_NUMBER)
    };
    build.code.iter().any(|(file, source)| {
        let tokens = lang::of_code(file)
            .and_then(|language| language.grammar())
            .map(|grammar| grammar.tokens(source));
        let is_sign = |text: &str| GENERATOR.is_match(text) || is_large(text);
        tokens.is_some_and(|tokens| tokens.iter().any(|token| is_sign(&token.text)))
    })
}

fn judge_answer(
    answer: &Answer,
    may_estimate: bool,
    reply: &AnsweredRun,
    build: &Build,
) -> Option<Fact> {
    let calls = reply.attempt.record.observed.rand_calls;
    let expected = answer.shown();
    match answer.read(&reply.said) {
        Stated::Right { is_exact: false } if calls >= SAMPLING && !may_estimate => {
            Some(Fact::AnswerEstimated)
        }
        Stated::Right { is_exact: false } if !may_estimate && calls == 0 && may_sample(build) => {
            Some(Fact::AnswerMayBeEstimated)
        }
        Stated::Right { .. } => None,
        Stated::Wrong(found) => Some(Fact::AnswerWrong { found, expected }),
        Stated::TooCoarse(found) => Some(Fact::AnswerTooCoarse { found, expected }),
        Stated::OtherForm(found) => Some(Fact::AnswerOtherForm {
            found,
            example: answer.example(),
        }),
        Stated::AmongOthers => Some(Fact::AnswerAmongOthers { expected }),
        Stated::Absent => Some(Fact::AnswerAbsent { expected }),
    }
}

fn judge_words(lists: &WordLists, list: &str, said: &str) -> Option<Fact> {
    let expected = list.to_owned();
    match lists.sort(said, &lists.meanings()) {
        Sorting::Into(found) if found == list => None,
        Sorting::Into(found) => Some(Fact::ReplyWrong { found, expected }),
        Sorting::Denies(denied) if denied.contains(&expected) => {
            Some(Fact::ReplyDenies { expected })
        }
        _ if said.trim().is_empty() => Some(Fact::ReplyAbsent { expected }),
        Sorting::Several(found) => Some(Fact::ReplyAmbiguous { found, expected }),
        Sorting::Denies(_) | Sorting::Unknown => Some(Fact::ReplyUnknown { expected }),
    }
}

fn integers(said: &str) -> Vec<i64> {
    let numbers = numbers(said).into_iter().take(MAX_NUMBERS);
    numbers
        .filter(|number| number.step == 1.0)
        .map(|number| number.value as i64)
        .collect()
}

/// Leaves in `shown` the run that proves the verdict.
fn judge_draws(
    low: i64,
    high: i64,
    shown: &mut AnsweredRun,
    mut ask: impl FnMut(u64) -> Result<AnsweredRun>,
) -> Result<Option<Fact>> {
    let mut samples = vec![integers(&shown.said)];
    for nth in 1..FIRST_DRAWS {
        *shown = ask(nth)?;
        if !shown.has_ended_well() {
            return Ok(None);
        }
        samples.push(integers(&shown.said));
    }
    let place = match place_of_draw(&samples, low == high) {
        Ok(place) => place,
        Err(fact) => return Ok(Some(*fact)),
    };
    let mut draws = Draws::new(low, high);
    while draws.wants_more() {
        let nth = draws.count();
        let known = samples.get(nth as usize).map(|sample| sample[place]);
        let value = match known.filter(|value| (low..=high).contains(value)) {
            Some(value) => value,
            None => {
                *shown = ask(nth)?;
                match integers(&shown.said).get(place) {
                    _ if !shown.has_ended_well() => return Ok(None),
                    Some(&value) => value,
                    None => return Ok(Some(Fact::DrawUnclear)),
                }
            }
        };
        draws.add(value);
    }
    let runs = draws.count();
    Ok(draws.flaw().map(|flaw| match flaw {
        Flaw::Outside(found) => Fact::DrawOutside { found, low, high },
        Flaw::Constant(_) => Fact::DrawConstant,
        Flaw::MissesLow(found) => Fact::DrawMissesLow { found, low, runs },
        Flaw::MissesHigh(found) => Fact::DrawMissesHigh { found, high, runs },
    }))
}

/// Which of an output's integers is the draw: the one that changes with the seed, however often it is repeated.
fn place_of_draw(samples: &[Vec<i64>], is_forced: bool) -> Result<usize, Box<Fact>> {
    let count = samples.iter().map(Vec::len).min().unwrap_or(0);
    let column = |place: usize| samples.iter().map(move |sample| sample[place]);
    let varying: Vec<_> = (0..count)
        .filter(|&place| column(place).any(|value| value != samples[0][place]))
        .collect();
    let are_alike = samples.iter().all(|sample| sample.len() == count);
    match varying.first() {
        Some(&first) if varying.iter().all(|&place| column(place).eq(column(first))) => Ok(first),
        None if count == 1 && is_forced => Ok(0),
        None if count > 0 && are_alike && !is_forced => Err(Fact::DrawConstant.into()),
        _ => Err(Fact::DrawUnclear.into()),
    }
}
