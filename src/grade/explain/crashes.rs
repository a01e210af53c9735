//! Names the causes of crashes. One leads the report only if that crash is what costs most.

use super::causes::look_up_in;
use crate::lang::Build;
use crate::model::outcome::{Fact, Finding, Status, Verdict, Verdicts};
use crate::model::source::Sources;
use crate::spec::Exercise;

/// Returns the cause of the main crash. That of a lesser one goes under it, in its check.
pub fn explain(
    exercise: &Exercise,
    build: &Build,
    sources: &Sources,
    verdicts: &mut Verdicts,
) -> Option<Finding> {
    let (mut lost, mut crashes) = (0.0, Vec::new());
    for check in exercise.checks() {
        let Some(verdict) = verdicts
            .checks
            .get(&check.id)
            .filter(|verdict| verdict.status == Status::Failed)
        else {
            continue;
        };
        let failed = failed_cases(verdict);
        let case_weight = check.weight.max(f64::EPSILON) / verdict.cases.total.max(1) as f64;
        lost += case_weight * failed as f64;
        if check.visibility.is_visible() && verdict.visibility.is_visible() {
            for (at, finding) in verdict.findings.iter().enumerate() {
                let cost = case_weight * (1 + finding.alike).min(failed) as f64;
                crashes.extend(
                    cause_of(finding, build, sources).map(|cause| (cause, cost, &check.id, at)),
                );
            }
        }
    }
    let cost_of = |cause: &Finding| -> f64 {
        let same = crashes
            .iter()
            .filter(|(other, ..)| (&other.file, other.line) == (&cause.file, cause.line));
        same.map(|(_, cost, ..)| cost).sum()
    };
    // Of equals, the first.
    let (cause, _, check, at) = crashes
        .iter()
        .rev()
        .max_by(|one, other| cost_of(&one.0).total_cmp(&cost_of(&other.0)))?;
    if 2.0 * cost_of(cause) >= lost * (1.0 - 1e-9) {
        return Some(cause.clone());
    }
    let findings = &mut verdicts.checks.get_mut(*check)?.findings;
    let costly = findings
        .iter()
        .take_while(|finding| finding.costs())
        .count();
    findings.insert(costly.max(at + 1), cause.clone());
    None
}

fn failed_cases(verdict: &Verdict) -> usize {
    if verdict.forfeited {
        verdict.cases.total.max(1)
    } else {
        (verdict.cases.total - verdict.cases.passed).max(1)
    }
}

fn cause_of(finding: &Finding, build: &Build, sources: &Sources) -> Option<Finding> {
    let (file, source) = build
        .code
        .iter()
        .find(|(name, _)| Some(name) == finding.file.as_ref())?;
    let said = match &finding.fact {
        Fact::CrashPanic { cause } | Fact::LineFailed { cause } => cause.clone(),
        other => other.message().code,
    };
    look_up_in(sources, &said, file, finding.line?, source)
}
