//! Turns failed verdicts into causes: those that the tools' own words give away, and a small repair
//! that is seen to pass. An explanation is a note, and never changes a mark.

mod candidates;
mod causes;
mod draft;
mod evaluator;
mod fit;
mod meter;
mod probes;
mod reconcile;
mod round;
mod search;
mod signs;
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

/// `sources` are given if the search for a repair is on.
pub fn explain(
    setting: Setting,
    tools: &Toolchains,
    build: &Build,
    sources: Option<&Sources>,
    verdicts: &mut Verdicts,
) {
    let exercise = setting.exercise;
    if setting.fail_fast
        || !verdicts
            .checks
            .values()
            .any(|verdict| verdict.status == Status::Failed)
    {
        return;
    }
    let mut found = Vec::from_iter(causes::of_crashes(exercise, &build.code, verdicts));
    let is_cause = |finding: &mut Finding| finding.fact.cause().is_some();
    found.extend(verdicts.findings.extract_if(.., is_cause));
    if let Some(sources) = sources
        && let Some((file, source)) = build.code.first()
        && source.len() <= MAX_SOURCE
        && build.repairs.is_empty()
        && only_runs_went_wrong(exercise, verdicts)
    {
        let evaluator = Evaluator::new(setting, tools, sources, file, build, verdicts);
        found.extend(search::search(
            &evaluator,
            source,
            build,
            students_get(exercise, verdicts),
        ));
    }
    reconcile::lead_with(found, &mut verdicts.findings);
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
