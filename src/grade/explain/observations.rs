//! Lists the inputs that a student may see, with whether their program fails on each.

use super::common_ground::Observation;
use super::evaluator::Evaluator;
use super::inputs::{Family, Form};
use super::probes;
use super::targets::Target;
use crate::model::outcome::Fact;
use crate::spec::Play;

/// The tests, and the probes that the exercise surely allows.
pub fn of_runs(evaluator: &Evaluator) -> Option<(Family, Vec<Observation>)> {
    evaluator
        .targets
        .first()
        .filter(|first| first.is_visible())?;
    let observed = |target: &Target, distance: usize, is_fresh| Observation {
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
        if !probe.is_beyond && (evaluator.hit_a_limit || !probe.own_run.hit_limit()) {
            all.push(observed(
                &probe.target,
                probe.target.distance(&probe.own_run),
                true,
            ));
        }
    }
    Some((probes::family(&probes::seeds(&evaluator.targets)), all))
}

/// The calls of the one function that fails, as the judge found them.
pub fn of_calls(evaluator: &Evaluator) -> Option<(Family, Vec<Observation>)> {
    let mut all = Vec::new();
    for scenario in &evaluator.setting.exercise.scenarios {
        let verdict = evaluator.verdicts.checks.get(&scenario.check.id)?;
        let Play::Calls(calls) = &scenario.play else {
            continue;
        };
        let failed = &verdict.cases.failed;
        let own = Vec::from_iter(calls.iter().map(|call| Observation {
            text: call.call.trim().to_owned(),
            shown: call.call.trim().to_owned(),
            fails: failed.contains(&call.name),
            is_fresh: false,
        }));
        // A long name is cut short, a setup holds part of the input, and a case that was not run shows nothing.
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
    let function = |one: &Observation| one.text.split('(').next().map(str::to_owned);
    let failing = function(all.iter().find(|one| one.fails)?);
    if all.iter().any(|one| one.fails && function(one) != failing) {
        return None;
    }
    all.retain(|one| function(one) == failing);
    let calls = Vec::from_iter(all.iter().map(|one| one.text.clone()));
    Some((Family::of(&calls, Form::Call), all))
}
