//! Turns failed verdicts into causes: those that the tools' own words give away, and a small repair
//! that is seen to pass. An explanation is a note, and never changes a mark.

mod batch;
mod call_probes;
mod candidates;
mod causes;
mod common_ground;
mod completion;
mod crashes;
mod draft;
mod evaluator;
mod fit;
mod fresh_calls;
mod functions;
mod inputs;
mod meter;
mod observations;
mod probes;
mod reconcile;
mod round;
mod roundabout;
mod search;
mod signs;
mod soundness;
mod suspects;
mod sweeps;
mod targets;
mod trace;

use crate::grade::judge::Setting;
use crate::lang::{Build, Toolchains};
use crate::model::outcome::{Finding, Kind, Status, Telling, Verdicts};
use crate::model::source::Sources;
use crate::spec::Exercise;
pub use causes::explain_build;
use evaluator::Evaluator;

/// The size of a beginner's file. A longer one is not searched.
const MAX_SOURCE: usize = 30_000;

/// With `searches`, it also looks for a repair.
pub fn explain(
    setting: Setting,
    tools: &Toolchains,
    build: &Build,
    sources: &Sources,
    searches: bool,
    verdicts: &mut Verdicts,
) {
    let exercise = setting.exercise;
    let mut statuses = verdicts.checks.values().map(|verdict| verdict.status);
    if setting.fail_fast || !statuses.any(|status| status == Status::Failed) {
        return;
    }
    let is_cause = |finding: &mut Finding| finding.fact.cause().is_some();
    let raised = verdicts.findings.extract_if(.., is_cause);
    let (observed, mut suspected): (Vec<_>, Vec<_>) = raised.partition(suspects::is_observed);
    let (mut proved, mut searched) = (Vec::new(), Vec::new());
    let is_small = build
        .code
        .iter()
        .take(1)
        .all(|(_, source)| source.len() <= MAX_SOURCE);
    let searches = searches && is_small;
    if (searches || !suspected.is_empty())
        && let Some(evaluator) = Evaluator::new(setting, tools, sources, build, verdicts)
    {
        let students_get = students_get(exercise, verdicts);
        if searches && students_get != Telling::None {
            suspected.extend(suspects::of_warnings(build));
            suspected.extend(signs::overflow(&evaluator));
        }
        proved = suspects::confirmed(&evaluator, suspected);
        if searches && build.allowances.is_empty() && only_runs_went_wrong(exercise, verdicts) {
            searched = search::search(&evaluator, students_get);
        }
        if searches && observed.is_empty() && !searched.iter().any(suspects::is_explained_loop) {
            proved.extend(suspects::endless_loop(&evaluator));
        }
    }
    let crash = Vec::from_iter(crashes::explain(exercise, build, sources, verdicts));
    reconcile::lead_with(
        [proved, crash, searched, observed].concat(),
        &mut verdicts.findings,
    );
}

fn visible_findings<'v>(
    exercise: &'v Exercise,
    verdicts: &'v Verdicts,
) -> impl Iterator<Item = &'v Finding> {
    let checks = exercise
        .checks()
        .into_iter()
        .filter(|check| check.visibility.is_visible());
    let verdicts = checks.filter_map(|check| verdicts.checks.get(&check.id));
    verdicts
        .filter(|verdict| verdict.visibility.is_visible())
        .flat_map(|verdict| &verdict.findings)
}

/// A broken rule, or a check that awaits a teacher, is nothing that a small edit could be seen to mend.
fn only_runs_went_wrong(exercise: &Exercise, verdicts: &Verdicts) -> bool {
    let keeps_rules = exercise
        .rules
        .iter()
        .flat_map(|rule| rule.checks())
        .all(|check| {
            verdicts
                .checks
                .get(&check.id)
                .is_none_or(|verdict| verdict.status <= Status::Passed)
        });
    let mut findings = verdicts
        .checks
        .values()
        .flat_map(|verdict| &verdict.findings);
    keeps_rules
        && verdicts
            .checks
            .values()
            .all(|verdict| verdict.status <= Status::Failed)
        && !findings.any(|finding| matches!(finding.kind, Kind::BuildFailed | Kind::Forbidden))
}

/// A repair may draw on a hidden check that fails, and then its text would give that check away.
fn students_get(exercise: &Exercise, verdicts: &Verdicts) -> Telling {
    let (mut visible, mut hidden) = (false, false);
    for check in exercise.checks() {
        if let Some(verdict) = verdicts.checks.get(&check.id)
            && verdict.status == Status::Failed
        {
            if check.visibility.is_visible() && verdict.visibility.is_visible() {
                visible = true;
            } else {
                hidden = true;
            }
        }
    }
    match (visible, hidden) {
        (false, _) => Telling::None,
        (true, true) => Telling::Line,
        (true, false) => Telling::Fix,
    }
}
