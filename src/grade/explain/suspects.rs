//! A warning or a symptom only points to a cause. It is told if mending it changes the failure.

use std::collections::HashSet;

use super::causes::{cause_at, look_up};
use super::draft::line_at;
use super::evaluator::Evaluator;
use crate::lang::repair::{Mend, Suspect, edited};
use crate::lang::{self, Build};
use crate::model::outcome::{Cause, Fact, Finding, FindingKey, Kind, Status, Verdict, Verdicts};

/// Each mend costs a build, and a run of every case.
const MAX_SUSPECTS: usize = 4;
const MAX_MENDS: usize = 3;

/// The runs showed these themselves.
pub fn is_observed(finding: &Finding) -> bool {
    matches!(
        finding.fact.cause(),
        Some(Cause::RandWithoutSrand | Cause::UnreadInput)
    )
}

/// Whether it makes a look for an endless loop needless.
pub fn is_explained_loop(finding: &Finding) -> bool {
    matches!(finding.fact, Fact::Repair { .. })
        || matches!(
            finding.fact.cause(),
            Some(Cause::EndlessLoop | Cause::EndlessLoopWith)
        )
}

pub fn of_warnings(build: &Build) -> Vec<Finding> {
    let suspects = build.findings.iter().filter_map(|warning| {
        let Fact::CompilerWarning { text } = &warning.fact else {
            return None;
        };
        let (file, source) = build
            .code
            .iter()
            .find(|(name, _)| Some(name) == warning.file.as_ref())?;
        look_up(text, file, warning.line?, source)
    });
    suspects.collect()
}

pub fn confirmed(evaluator: &Evaluator, mut suspects: Vec<Finding>) -> Vec<Finding> {
    let mut known = HashSet::new();
    suspects.retain(|suspect| known.insert((suspect.fact.cause(), suspect.line)));
    suspects.truncate(MAX_SUSPECTS);
    suspects.retain(|suspect| is_confirmed(evaluator, suspect).unwrap_or(false));
    suspects
}

fn is_confirmed(evaluator: &Evaluator, finding: &Finding) -> Option<bool> {
    let Fact::KnownCause { cause, name, other } = &finding.fact else {
        return None;
    };
    let (file, source) = evaluator
        .build
        .code
        .iter()
        .find(|(name, _)| Some(name) == finding.file.as_ref())?;
    let suspect = Suspect {
        cause: *cause,
        line: finding.line?,
        name,
        other,
    };
    let mends = lang::of_code(file)?.repairer()?.mends(source, &suspect);
    Some(
        mends
            .iter()
            .take(MAX_MENDS)
            .any(|mend| changes_the_failure(evaluator, file, source, mend)),
    )
}

/// The loop that a visible run is stuck in. A loop that is only slow is never named.
pub fn endless_loop(evaluator: &Evaluator) -> Option<Finding> {
    let mut shown = super::visible_findings(evaluator.setting.exercise, evaluator.verdicts);
    shown.find(|finding| is_limit(finding))?;
    let (file, source) = (evaluator.file, evaluator.source);
    let mut exits = evaluator
        .repairer?
        .loop_exits(source)
        .into_iter()
        .take(MAX_MENDS);
    let limits = |verdicts: &Verdicts| -> usize {
        failures(verdicts)
            .filter(|finding| is_limit(finding))
            .map(|finding| 1 + finding.alike)
            .sum()
    };
    let exit = exits.find(|exit| {
        let build = evaluator.build_mended(file, &edited(source, [exit]));
        build.is_some_and(|build| {
            let after = evaluator.judge(&build);
            limits(&after) == 0
                && after
                    .checks
                    .values()
                    .all(|verdict| verdict.status <= Status::Failed)
        })
    })?;
    Some(cause_at(
        Cause::EndlessLoop,
        file,
        line_at(source, exit.range.start),
        source,
    ))
}

fn is_limit(finding: &Finding) -> bool {
    matches!(finding.kind, Kind::TimeLimit | Kind::OutputLimit)
}

fn changes_the_failure(evaluator: &Evaluator, file: &str, source: &str, mend: &Mend) -> bool {
    let Some(build) = evaluator.build_mended(file, &edited(source, &mend.edits)) else {
        return false;
    };
    let effect = if evaluator.targets.is_empty() {
        Effect::on_verdicts(evaluator.verdicts, &evaluator.judge(&build), evaluator)
    } else {
        evaluator.effect_on_targets(&build)
    };
    effect == Effect::Better || (effect == Effect::Different && mend.is_harmless)
}

/// What an edit does to a failing program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    None,
    Better,
    /// A failing run is further off.
    Further,
    /// A failing run fails in another way.
    Different,
    /// What passed now fails.
    Worse,
}

impl Effect {
    /// On one run, by its distances from what is expected.
    pub fn on_run(before: usize, after: usize, is_same_output: bool) -> Self {
        match (before, after) {
            (0, 1..) => Self::Worse,
            _ if after < before => Self::Better,
            _ if after > before => Self::Further,
            _ if before > 0 && !is_same_output => Self::Different,
            _ => Self::None,
        }
    }

    /// A case that is mended outweighs another that fails in a new way.
    pub fn overall(effects: &[Self], mends_a_case: bool) -> Self {
        match effects.iter().copied().max().unwrap_or(Self::None) {
            Self::Further | Self::Different if mends_a_case => Self::Better,
            worst => worst,
        }
    }

    fn on_verdicts(before: &Verdicts, after: &Verdicts, evaluator: &Evaluator) -> Self {
        let exercise = evaluator.setting.exercise;
        // A mended copy is not held to these.
        let on_source = exercise
            .rules
            .iter()
            .flat_map(|rule| rule.checks())
            .chain(&exercise.warning_check);
        let on_source = HashSet::<_>::from_iter(on_source.map(|check| &check.id));
        let runs = before
            .checks
            .iter()
            .filter(|(id, _)| !on_source.contains(id));
        let effects = Vec::from_iter(
            runs.filter_map(|(id, before)| Some(Self::on_check(before, after.checks.get(id)?))),
        );
        Self::overall(&effects, effects.contains(&Self::Better))
    }

    fn on_check(before: &Verdict, after: &Verdict) -> Self {
        let standing = |verdict: &Verdict| (verdict.status == Status::Passed, verdict.cases.passed);
        // A copy has less time, so that only the kind of its limit can be compared.
        let faults = |verdict: &Verdict| -> Vec<(Kind, Option<FindingKey>)> {
            let costly = verdict.findings.iter().filter(|finding| finding.costs());
            costly
                .map(|finding| {
                    (
                        finding.kind,
                        (!is_limit(finding)).then(|| finding.identity()),
                    )
                })
                .collect()
        };
        match standing(after).cmp(&standing(before)) {
            std::cmp::Ordering::Less => Self::Worse,
            std::cmp::Ordering::Greater => Self::Better,
            _ if faults(before) != faults(after) => Self::Different,
            _ => Self::None,
        }
    }
}

fn failures(verdicts: &Verdicts) -> impl Iterator<Item = &Finding> {
    verdicts
        .checks
        .values()
        .flat_map(|verdict| &verdict.findings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overall(runs: &[(usize, usize)]) -> Effect {
        let effects = Vec::from_iter(
            runs.iter()
                .map(|&(before, after)| Effect::on_run(before, after, before == after)),
        );
        Effect::overall(
            &effects,
            runs.iter().any(|&(before, after)| before > 0 && after == 0),
        )
    }

    #[test]
    fn an_edit_that_breaks_a_passing_case_is_worse_whatever_it_mends() {
        assert_eq!(overall(&[(0, 2), (9, 0)]), Effect::Worse);
    }

    #[test]
    fn an_edit_is_better_if_it_mends_a_case_or_takes_none_further() {
        assert_eq!(overall(&[(4, 6), (9, 0)]), Effect::Better);
        assert_eq!(overall(&[(4, 4), (9, 3)]), Effect::Better);
        assert_eq!(overall(&[(4, 6), (9, 3)]), Effect::Further);
        assert_eq!(overall(&[(4, 4), (0, 0)]), Effect::None);
    }
}
