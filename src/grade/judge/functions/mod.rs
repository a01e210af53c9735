//! Plays function tests. Each case runs alone, and its value is compared here, outside the student's process.

mod answer;
mod harnesses;
mod reference;

pub use reference::ReferenceRuns;

use super::context::{Judge, LIMIT_HITS, Subject};
use super::leaks;
use crate::lang::Driver;
use crate::lang::functions::{Call, Expected, Suite, Value};
use crate::model::error::{Error, Result};
use crate::model::launch::Program;
use crate::model::messages::message;
use crate::model::outcome::{Diff, Evidence, Fact, Finding, Span, Status, excerpt};
use crate::model::source::{Refusal, Step};
use crate::spec::Scenario;
use answer::{Answer, asking_for};

const DEFAULT_TOLERANCE: f64 = 1e-9;
/// Longer values are also shown one above the other.
const SHORT_VALUE: usize = 40;
const CASE_NAME_LIMIT: usize = 200;

/// One case of a suite.
#[derive(Clone, Copy)]
struct Case<'a> {
    scenario: &'a Scenario,
    suite: &'a Suite,
    index: usize,
}

/// What became of a case. No findings means that it passed.
#[derive(Default)]
struct Played {
    findings: Vec<Finding>,
    evidence: Option<Evidence>,
    hit_limit: bool,
}

pub fn play<'a>(judge: &mut Judge<'a>, scenario: &'a Scenario, suite: &'a Suite) -> Step<()> {
    if !judge.build.has_source() {
        return Ok(Err(Refusal::new(Status::Skipped, Fact::SkippedNoSource)));
    }
    if judge.has_failed_fast() {
        return Ok(Err(Refusal::failed(Fact::NotRunEarlierFailure)));
    }
    let language = judge.setting.exercise.recipe.language;
    let families = harnesses::families(suite, language);
    let harnesses = harnesses::build(suite, &families, language, judge.build)?;
    let mut order = Vec::new();
    for (family, members) in families.iter().enumerate() {
        order.extend(members.cases.iter().map(|&index| (index, family)));
    }
    order.sort_unstable();
    // A function that loops uses up the patience of its own cases, and of no other.
    let mut limit_hits = vec![0; families.len()];
    for (index, family) in order {
        let case = Case {
            scenario,
            suite,
            index,
        };
        let played = match &harnesses[family] {
            _ if limit_hits[family] >= LIMIT_HITS || judge.has_failed_fast() => {
                Played::failed(Fact::NotRunLimits)
            }
            Ok((driver, program)) => case.run(judge, driver, program)?,
            Err(refusal) => case.misfit(judge, refusal.findings.clone())?,
        };
        limit_hits[family] += usize::from(played.hit_limit);
        case.enter(judge, played);
    }
    Ok(Ok(()))
}

impl Played {
    fn failed(finding: impl Into<Finding>) -> Self {
        Self {
            findings: vec![finding.into()],
            ..Self::default()
        }
    }
}

impl<'a> Case<'a> {
    fn name(&self) -> String {
        excerpt(self.suite.name(self.index), CASE_NAME_LIMIT)
    }

    fn reference_run(&self, judge: &Judge) -> Result<Option<reference::ReferenceRun>> {
        reference::run(judge.setting, self.scenario, self.suite, self.index)
    }

    /// The case cannot call the student's code, which is their fault only if it can call the reference.
    fn misfit(&self, judge: &Judge, findings: Vec<Finding>) -> Result<Played> {
        if let Some(run) = self.reference_run(judge)? {
            reference::require_fit(self.scenario, self.suite, self.index, &run)?;
        }
        Ok(Played {
            findings,
            ..Played::default()
        })
    }

    fn run(&self, judge: &mut Judge<'a>, driver: &Driver, program: &Program) -> Result<Played> {
        let setup = asking_for(self.index, judge.setup(self.scenario));
        let record = judge.setting.launcher.pipe(program, setup, [].into())?;
        let answer = Answer::of(&record);
        if let Some(misfit) = answer.misfit() {
            return self.misfit(judge, vec![misfit.into()]);
        }
        let subject = Subject {
            driver: Some(driver.clone()),
            case: Some(self.name()),
        };
        let death = judge.observe_memory(self.scenario, &subject, &record)?;
        let objection = match (answer.false_assertion(), death) {
            (Some(assertion), _) if !answer.is_complete() => Some(assertion.into()),
            (_, Some(death)) => Some(death),
            _ if !answer.is_complete() => Some(Fact::EndedInCall.into()),
            _ => self.objection(judge, &answer)?,
        };
        if answer.is_complete()
            && leaks::would_count(judge, &record)
            && judge.setting.exercise.leak_check.is_some()
            && !self.reference_run(judge)?.is_some_and(|run| run.leaks)
        {
            leaks::observe(judge, self.scenario, &subject, &record);
        }
        Ok(Played {
            findings: Vec::from_iter(objection),
            evidence: Some(Evidence::of(&record, record.died().then_some(0), false)),
            hit_limit: record.hit_limit(),
        })
    }

    /// For a case that got to its end.
    fn objection(&self, judge: &Judge, answer: &Answer) -> Result<Option<Finding>> {
        let file = match self.suite {
            Suite::Calls(calls) => {
                return self.objection_to_call(judge, &calls[self.index], answer);
            }
            Suite::Tests(file) => file,
        };
        Ok(match &file.tests[self.index].panics_with {
            Some(message) if answer.raised().is_none() || !answer.message().contains(message) => {
                Some(
                    Fact::PanicExpected {
                        message: message.clone(),
                    }
                    .into(),
                )
            }
            _ => None,
        })
    }

    fn objection_to_call(
        &self,
        judge: &Judge,
        call: &Call,
        answer: &Answer,
    ) -> Result<Option<Finding>> {
        let grammar = judge.setting.exercise.recipe.language.grammar();
        let lexicon = grammar
            .ok_or_else(|| Error::grader(message!("internal-error")))?
            .lexicon();
        let actual = answer.value().unwrap_or_default().to_owned();
        let printed = |text: String| {
            let value = Value::printed(&text, lexicon);
            (text, value)
        };
        let (expected, wanted) = match &call.expected {
            Expected::Raises(kind) => return Ok(self.objection_to_raise(kind, actual, answer)),
            Expected::Literal(text, value) => (text.trim().to_owned(), value.clone()),
            Expected::Computed(_) => {
                let own = printed(answer.expected().unwrap_or_default().to_owned());
                // The student's type may be the only one that cannot be shown.
                match own.1.is_unknown().then(|| self.reference_run(judge)) {
                    Some(run) => run?
                        .and_then(|run| run.answer.expected().map(str::to_owned))
                        .map_or(own, printed),
                    None => own,
                }
            }
            Expected::Reference => printed(reference::value(
                judge.setting,
                self.scenario,
                self.suite,
                self.index,
            )?),
        };
        if wanted.is_unknown() {
            return Err(Error::spec(
                &self.scenario.check.id,
                message!("spec-value-unknown", case = self.name()),
            ));
        }
        let tolerance = self
            .scenario
            .matching
            .tolerance
            .unwrap_or(DEFAULT_TOLERANCE);
        if Value::printed(&actual, lexicon).matches(&wanted, lexicon, tolerance) {
            return Ok(None);
        }
        let call = self.name();
        if expected.len().max(actual.len()) > SHORT_VALUE {
            return Ok(Some(
                Fact::WrongLongValue { call }.with_diff(difference(&expected, &actual)),
            ));
        }
        Ok(Some(
            Fact::WrongValue {
                call,
                expected,
                actual,
            }
            .into(),
        ))
    }

    fn objection_to_raise(&self, kind: &str, actual: String, answer: &Answer) -> Option<Finding> {
        let (call, expected) = (self.name(), kind.to_owned());
        let fact = match answer.raised() {
            _ if answer.has_raised(kind) => return None,
            Some(raised) => Fact::WrongException {
                call,
                expected,
                actual: raised.to_owned(),
            },
            None => Fact::NoException {
                call,
                expected,
                actual,
            },
        };
        Some(fact.into())
    }

    fn enter(&self, judge: &mut Judge, played: Played) {
        let (name, verdict) = (self.name(), judge.ledger.of(&self.scenario.check));
        verdict.count_case(&name, if played.findings.is_empty() { 1.0 } else { 0.0 });
        for mut finding in played.findings {
            if !finding.costs() || finding.fact == Fact::NotRunLimits {
                verdict.add(finding, "", || None);
                continue;
            }
            if !finding.fact.names_its_call() {
                finding.case = Some(name.clone());
            }
            if !matches!(finding.fact, Fact::FunctionMissing { .. }) {
                finding = finding.with_detail(self.suite.context(self.index));
            }
            verdict.add(finding, &name, || played.evidence.clone());
        }
    }
}

/// Marks what lies between the two texts' common start and common end.
fn difference(expected: &str, actual: &str) -> Diff {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs
            .take_while(|(one, other)| one == other)
            .map(|(one, _)| one.len_utf8())
            .sum()
    };
    let start = common(&mut expected.chars().zip(actual.chars()));
    let end = common(
        &mut expected[start..]
            .chars()
            .rev()
            .zip(actual[start..].chars().rev()),
    );
    let side = |text: &str| {
        let mut spans = Vec::new();
        Span::push(&mut spans, &text[..start], false);
        Span::push(&mut spans, &text[start..text.len() - end], true);
        Span::push(&mut spans, &text[text.len() - end..], false);
        spans
    };
    Diff::new(side(expected), side(actual))
}
