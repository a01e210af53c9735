//! Turns verdicts into points: weights, then caps and rescues.

pub mod rubric;
#[cfg(test)]
mod tests;

use crate::model::messages::Text;
use crate::model::outcome::{
    Adjustment, AdjustmentKind, CheckOutcome, ExerciseOutcome, Fact, Kind, Mark, Status, Verdict,
    Verdicts, tidy,
};
use crate::spec::{Check, Exercise};

/// What the checks of an exercise are worth.
pub struct Scheme<'a> {
    pub id: &'a str,
    pub title: Option<&'a Text>,
    pub points: f64,
    pub bonus: bool,
    /// The share of its points that a rescued program keeps.
    pub rescue_rate: f64,
    /// In the order of the report.
    pub checks: Vec<&'a Check>,
}

impl<'a> Scheme<'a> {
    pub fn of(exercise: &'a Exercise) -> Self {
        Self {
            id: &exercise.id,
            title: exercise.title.as_ref(),
            points: exercise.points,
            bonus: exercise.bonus,
            rescue_rate: exercise.rescue_rate,
            checks: exercise.checks(),
        }
    }
}

pub fn mark(scheme: &Scheme, mut verdicts: Verdicts) -> ExerciseOutcome {
    let total_weight: f64 = scheme.checks.iter().map(|check| check.weight).sum();
    let mut checks = Vec::new();
    for check in &scheme.checks {
        let verdict = take_verdict(&mut verdicts, check);
        checks.push(mark_check(
            check,
            verdict,
            check.weight * (scheme.points / total_weight),
        ));
    }
    let caps: Vec<_> = scheme.checks.iter().map(|check| check.cap).collect();
    let rescue =
        (!verdicts.allowances.is_empty()).then_some((&*verdicts.allowances, scheme.rescue_rate));
    let (mut mark, adjustments) = add_up(&checks, &caps, rescue);
    mark.status = verdicts.refused.unwrap_or(mark.status);
    for check in &mut checks {
        check.mark = tidied(check.mark);
    }
    // At full rate the failed build costs nothing, and is only worth a note.
    if !verdicts.allowances.is_empty() && scheme.rescue_rate == 1.0 {
        for finding in &mut verdicts.findings {
            finding.kind = Kind::Note;
        }
    }
    ExerciseOutcome {
        id: scheme.id.to_owned(),
        title: scheme.title.cloned(),
        mark: tidied(mark),
        bonus: scheme.bonus,
        folder: String::new(),
        files: verdicts.files,
        adjustments,
        findings: verdicts.findings,
        checks,
    }
}

/// The mark of a whole submission. A bonus adds to the score and not to the maximum.
pub fn total(exercises: &[ExerciseOutcome]) -> Mark {
    let mut total = Mark::default();
    for exercise in exercises.iter().filter(|exercise| exercise.counts()) {
        let max = if exercise.bonus {
            0.0
        } else {
            exercise.mark.max
        };
        add(
            &mut total,
            Mark {
                max,
                ..exercise.mark
            },
        );
    }
    tidied(total)
}

/// In an exercise that was never run, every check shares its fate.
fn take_verdict(verdicts: &mut Verdicts, check: &Check) -> Verdict {
    let Some(status) = verdicts.refused else {
        return verdicts.checks.remove(&check.id).unwrap_or_default();
    };
    let is_unbuilt = verdicts
        .findings
        .iter()
        .any(|finding| finding.kind == Kind::BuildFailed);
    let reason = if is_unbuilt {
        Fact::NotRunNoBuild
    } else {
        Fact::NotRun
    };
    Verdict {
        status: if status == Status::Missing {
            Status::Failed
        } else {
            status
        },
        findings: vec![reason.into()],
        ..Verdict::default()
    }
}

fn mark_check(check: &Check, verdict: Verdict, worth: f64) -> CheckOutcome {
    let status = verdict.status;
    let max = if status == Status::Skipped {
        0.0
    } else {
        worth
    };
    let share = match status {
        Status::Passed => 1.0,
        Status::Failed if !check.all_or_nothing && !verdict.forfeited => {
            verdict.credit / verdict.cases.total.max(1) as f64
        }
        _ => 0.0,
    };
    let mut findings = verdict.findings;
    let was_run = findings.iter().any(|finding| finding.kind != Kind::NotRun);
    if let Some(advice) = &check.hint
        && status == Status::Failed
        && was_run
    {
        findings.push(Fact::Advice(advice.clone()).into());
    }
    let evidence = verdict.evidence.unwrap_or_default();
    CheckOutcome {
        id: check.id.clone(),
        title: check.title.clone(),
        mark: Mark {
            status,
            score: max * share,
            max,
            pending: if status.is_pending() { max } else { 0.0 },
        },
        visibility: check.visibility.max(verdict.visibility),
        cases: (verdict.cases.total > 1).then_some(verdict.cases),
        findings,
        transcript: evidence.transcript,
        fault_at: evidence.fault_at,
        replay: if status > Status::Passed {
            evidence.replay
        } else {
            None
        },
    }
}

/// The sum of the checks under the lowest of its ceilings, and all of those. They do not multiply.
/// `caps` has each check's; `rescue` has the repairs, and the share of its points that the program keeps.
fn add_up(
    checks: &[CheckOutcome],
    caps: &[Option<f64>],
    rescue: Option<(&[String], f64)>,
) -> (Mark, Vec<Adjustment>) {
    let mut mark = Mark::default();
    for check in checks {
        add(&mut mark, check.mark);
    }
    let ceiling = |kind, cause, rate: f64, of: f64| Adjustment {
        kind,
        cause,
        rate,
        limit: tidy(rate * of),
        applied: false,
    };
    let earned = mark.score;
    // The score if every pending check goes against the student, and if none does.
    let (mut at_worst, mut at_best) = (earned, earned + mark.pending);
    let mut adjustments = Vec::new();
    if let Some((_, rate)) = rescue {
        at_worst *= rate;
        at_best *= rate;
    }
    for (cap, outcome) in caps.iter().zip(checks) {
        let Some(rate) = *cap else { continue };
        let cap = ceiling(
            AdjustmentKind::Cap,
            vec![outcome.id.clone()],
            rate,
            mark.max,
        );
        if outcome.mark.status.is_pending() {
            at_worst = at_worst.min(cap.limit);
        } else if found_fault(outcome) {
            at_worst = at_worst.min(cap.limit);
            at_best = at_best.min(cap.limit);
            adjustments.push(cap);
        }
    }
    if let Some((repairs, rate)) = rescue {
        adjustments.push(ceiling(
            AdjustmentKind::Rescue,
            repairs.to_vec(),
            rate,
            earned,
        ));
    }
    if let Some(lowest) = adjustments
        .iter_mut()
        .min_by(|a, b| a.limit.total_cmp(&b.limit))
        && lowest.limit < tidy(earned)
    {
        lowest.applied = true;
        mark.status = mark.status.max(Status::Failed);
    }
    (mark.score, mark.pending) = (at_worst, at_best - at_worst);
    (mark, adjustments)
}

/// A check that another failure kept from running has found nothing that calls for its cap.
fn found_fault(check: &CheckOutcome) -> bool {
    let mut findings = check.findings.iter();
    check.mark.status == Status::Failed
        && findings.any(|finding| finding.costs() && finding.kind != Kind::NotRun)
}

fn add(sum: &mut Mark, part: Mark) {
    sum.status = sum.status.max(part.status);
    sum.score += part.score;
    sum.max += part.max;
    sum.pending += part.pending;
}

fn tidied(mark: Mark) -> Mark {
    Mark {
        status: mark.status,
        score: tidy(mark.score),
        max: tidy(mark.max),
        pending: tidy(mark.pending),
    }
}
