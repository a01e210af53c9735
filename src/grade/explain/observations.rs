//! Lists the inputs that a student may see, with whether their program fails on each.

use super::common_ground::Observation;
use super::evaluator::Evaluator;
use super::fresh_calls::function_of;
use super::inputs::{InputFamily, InputForm};
use super::probes::{self, Reach};
use super::targets::RepairTarget;
use crate::lang::calls::Call;
use crate::model::outcome::Fact;
use crate::spec::Play;

/// The tests, and the probes that the exercise surely allows.
pub fn of_runs(evaluator: &Evaluator) -> Option<(InputFamily, Vec<Observation>)> {
    evaluator
        .targets
        .first()
        .filter(|first| first.is_visible())?;
    let observed = |target: &RepairTarget, distance: usize, is_fresh| Observation {
        text: target.varying_text(),
        shown: target.input(),
        fails: distance > 0,
        is_fresh,
    };
    let tests = evaluator.targets.iter().zip(&evaluator.distances);
    let tests = tests.filter(|(target, _)| target.is_visible());
    let mut all =
        Vec::from_iter(tests.map(|(target, distance)| observed(target, *distance, false)));
    for probe in evaluator.probes() {
        // A probe gets less time than a test does.
        let is_known = probe.has_ended() || (evaluator.hit_a_limit && probe.was_run());
        if probe.reach == Reach::Within && is_known {
            all.push(observed(&probe.target, probe.distance, true));
        }
    }
    Some((probes::family(&probes::seeds(evaluator.tests())), all))
}

/// The calls as the judge found them, and fresh ones.
pub fn of_calls(evaluator: &Evaluator) -> Option<(InputFamily, Vec<Observation>)> {
    let mut all = Vec::new();
    for scenario in &evaluator.setting.exercise.scenarios {
        let verdict = evaluator.verdicts.checks.get(&scenario.check.id)?;
        let Play::Calls(calls) = &scenario.play else {
            continue;
        };
        let fails = |call: &Call| verdict.cases.has_failed(&call.name);
        let observed = |call: &Call| Observation::of_call(&call.call, fails(call), false);
        let own = Vec::from_iter(calls.iter().map(observed));
        // Only the first failures are named, a setup holds part of the input, and a case that was not run shows nothing.
        let is_known = own.iter().filter(|one| one.fails).count()
            == verdict.cases.total - verdict.cases.passed
            && calls
                .iter()
                .all(|call| call.setup.is_empty() && call.input.is_empty())
            && verdict
                .findings
                .iter()
                .all(|finding| finding.fact != Fact::NotRunLimits);
        if scenario.check.visibility.is_visible() {
            all.extend(is_known.then_some(own)?);
        }
    }
    if let Some(probes) = evaluator.call_probes() {
        let fresh = probes.outcomes(evaluator).into_iter();
        all.extend(fresh.map(|(call, fails)| Observation::of_call(call, fails, true)));
    }
    of_one_function(all)
}

/// The calls of the one function that fails. The tests say which, if any is among them.
pub fn of_one_function(mut all: Vec<Observation>) -> Option<(InputFamily, Vec<Observation>)> {
    let has_tests = all.iter().any(|one| !one.is_fresh);
    let failing = all
        .iter()
        .filter(|one| one.fails && one.is_fresh != has_tests);
    let mut functions = failing.map(|one| function_of(&one.text));
    let function = functions.next()?.to_owned();
    if functions.any(|other| other != function) {
        return None;
    }
    all.retain(|one| function_of(&one.text) == function);
    let calls = Vec::from_iter(all.iter().map(|one| one.text.clone()));
    Some((InputFamily::of(&calls, InputForm::Call), all))
}
