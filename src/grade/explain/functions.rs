//! The search when only function tests fail. One build holds all the edits of a round, and each is
//! tried on the first test that fails before any other.

use super::candidates;
use super::causes::cause_at;
use super::draft::{PartialRepair, line_at};
use super::evaluator::{COST_OF_A_LIMIT, Evaluator};
use super::search::MAX_STEPS;
use crate::grade::judge::{self, CallRunner};
use crate::lang::Build;
use crate::lang::repair::RepairStep;
use crate::model::launch::Variant;
use crate::model::outcome::{Finding, Status};
use crate::spec::{Play, Scenario};

/// Each takes a build of its own in every round.
const MAX_SCENARIOS: usize = 4;
const MAX_CALLS: usize = 40;
const MAX_LONE_BUILDS: usize = 3;

/// One of a scenario's calls, or else all its tests.
struct Test<'a> {
    scenario: &'a Scenario,
    call: Option<usize>,
}

struct Search<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    /// Of the scenarios that fail. A draft's distances count the cases that fail in each.
    tests: Vec<Test<'a>>,
}

/// `causes` gets that of the best first step.
pub fn search(evaluator: &Evaluator, causes: &mut Vec<Finding>) -> Option<PartialRepair> {
    let search = Search {
        evaluator,
        tests: tests(evaluator),
    };
    let mut draft = PartialRepair::of(evaluator.source, Vec::new());
    while draft.steps.len() < MAX_STEPS && evaluator.has_budget() {
        draft = search.step(&mut draft)?;
        if draft.failures() == 0 {
            return Some(draft);
        }
        if let [(step, _)] = &draft.steps[..] {
            causes.extend(search.cause_of(step));
        }
    }
    None
}

fn tests<'a>(evaluator: &Evaluator<'a>) -> Vec<Test<'a>> {
    let has_failed = |scenario: &&Scenario| {
        let verdict = evaluator.verdicts.checks.get(&scenario.check.id);
        scenario.calls_functions() && verdict.is_some_and(|one| one.status == Status::Failed)
    };
    let failed = evaluator
        .setting
        .exercise
        .scenarios
        .iter()
        .filter(has_failed);
    let tests = failed.take(MAX_SCENARIOS).flat_map(|scenario| {
        let calls = match &scenario.play {
            Play::Calls(calls) if calls.len() <= MAX_CALLS => (0..calls.len()).map(Some).collect(),
            _ => vec![None],
        };
        calls.into_iter().map(move |call| Test { scenario, call })
    });
    tests.collect()
}

impl Search<'_, '_> {
    /// A whole repair, or else the edit that leaves the fewest failures.
    fn step(&self, draft: &mut PartialRepair) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        let slips = candidates::slips(evaluator, &draft.source, None);
        let whole = |slip: &RepairStep, draft: &PartialRepair| {
            let next = draft.after_edit(slip, Vec::new());
            (evaluator.has_budget() && evaluator.is_repaired(&next)).then_some(next)
        };
        // Without variants, each edit takes a whole judging.
        let each = |draft: &PartialRepair| slips.iter().find_map(|slip| whole(slip, draft));
        if self.tests.is_empty() {
            return each(draft);
        }
        let Some(variants) = evaluator.variants(&draft.source, &slips) else {
            return each(draft);
        };
        let build = |variant| variants.with_drivers(variant, &evaluator.build.code);
        if draft.steps.is_empty() {
            let unedited = build(Variant::default());
            let failures = self.tests.iter().map(|test| self.failures(test, &unedited));
            draft.distances = Option::from_iter(failures).unwrap_or_default();
            if draft.failures() == 0 {
                return each(draft);
            }
        }
        let total = |draft: &PartialRepair| draft.distances.iter().sum::<usize>();
        let (mut lead, mut lone) = (None, Vec::new());
        for (at, slip) in slips.iter().enumerate() {
            let Some(variant) = variants.of(at) else {
                lone.push(slip);
                continue;
            };
            if !evaluator.has_budget() {
                break;
            }
            let Some(after) = self.improvement(&build(variant), &draft.distances) else {
                continue;
            };
            let next = draft.after_edit(slip, after);
            if next.failures() == 0 && evaluator.is_repaired(&next) {
                return Some(next);
            }
            if next.failures() > 0 && total(&next) < total(lead.as_ref().unwrap_or(draft)) {
                lead = Some(next);
            }
        }
        let mut lone = lone.into_iter().take(MAX_LONE_BUILDS);
        lead.or_else(|| lone.find_map(|slip| whole(slip, draft)))
    }

    /// The failures of each test, if the first that failed `before` has fewer and none has more.
    fn improvement(&self, build: &Build, before: &[usize]) -> Option<Vec<usize>> {
        let first = before.iter().position(|&failures| failures > 0)?;
        let failures = |at: usize| self.failures(&self.tests[at], build);
        let mut after = before.to_vec();
        after[first] = failures(first).filter(|&failures| failures < before[first])?;
        for at in (0..before.len()).filter(|&at| at != first) {
            after[at] = failures(at).filter(|&failures| failures <= before[at])?;
        }
        Some(after)
    }

    fn failures(&self, test: &Test, build: &Build) -> Option<usize> {
        let setting = self.evaluator.metered();
        let (failures, limit_hits) = match (&test.scenario.play, test.call) {
            (Play::Calls(calls), Some(case)) => {
                let runner = CallRunner::new(setting, test.scenario, calls, build)?;
                let answer = runner.run(case)?;
                let fails = !runner.is_expected(case, &answer);
                (fails.into(), answer.record.hit_limit().into())
            }
            _ => judge::failed_cases(setting, test.scenario, build)?,
        };
        self.evaluator.spend(limit_hits * COST_OF_A_LIMIT);
        Some(failures)
    }

    /// A step mends the first test that fails, so students may be told of it if they see that one.
    fn cause_of(&self, step: &RepairStep) -> Option<Finding> {
        let Evaluator { file, source, .. } = *self.evaluator;
        let first = self.tests.first()?;
        let line = line_at(source, step.edits.first()?.range.start);
        let cause = cause_at(step.cause?, file, line, source);
        first
            .scenario
            .check
            .visibility
            .is_visible()
            .then_some(cause)
    }
}
