//! Turns the verdicts on an exercise into its points: weights, then caps and rescues.

use crate::build::Build;
use crate::judge::{Ledger, Verdict};
use crate::outcome::{
    Adjustment, AdjustmentKind, CheckOutcome, ExerciseOutcome, Fact, Finding, Kind, Mark, Status,
    tidy,
};
use crate::spec::{Check, Exercise, Recipe};
use crate::submission::Refusal;

/// An exercise that was never run: every check shares its fate.
pub fn not_run(exercise: &Exercise, refusal: Refusal) -> ExerciseOutcome {
    let mut ledger = Ledger::default();
    let code = if refusal
        .findings
        .iter()
        .any(|finding| finding.kind == Kind::BuildFailed)
    {
        Fact::NotRunNoBuild
    } else {
        Fact::NotRun
    };
    let status = if refusal.status == Status::Missing {
        Status::Failed
    } else {
        refusal.status
    };
    exercise
        .checks()
        .iter()
        .for_each(|check| ledger.conclude(check, status, code.clone().into()));
    let mut outcome = add_up(exercise, ledger, None);
    outcome.mark.status = refusal.status;
    ExerciseOutcome {
        findings: refusal.findings,
        adjustments: Vec::new(),
        ..outcome
    }
}

pub fn judged(
    exercise: &Exercise,
    build: &Build,
    ledger: Ledger,
    hints: Vec<Finding>,
) -> ExerciseOutcome {
    let mut findings = build.findings.clone();
    let rescue = match exercise.recipe {
        Recipe::C { rescue_rate, .. } if !build.repairs.is_empty() => {
            let repairs: Vec<_> = build
                .repairs
                .iter()
                .map(|repair| format!("{repair:?}").to_lowercase())
                .collect();
            // At full rate the failed build costs nothing, and is only worth a note.
            findings
                .iter_mut()
                .filter(|_| rescue_rate == 1.0)
                .for_each(|finding| finding.kind = Kind::Note);
            Some((repairs, rescue_rate))
        }
        _ => None,
    };
    findings.extend(hints);
    let files = build.code().into_iter().map(|(name, _)| name).collect();
    ExerciseOutcome {
        findings,
        files,
        ..add_up(exercise, ledger, rescue)
    }
}

fn add_up(
    exercise: &Exercise,
    mut ledger: Ledger,
    rescue: Option<(Vec<String>, f64)>,
) -> ExerciseOutcome {
    let specs = exercise.checks();
    let unit = exercise.points / specs.iter().map(|check| check.weight).sum::<f64>();
    let checks: Vec<_> = specs
        .iter()
        .map(|check| check_outcome(exercise, check, ledger.take(check), unit))
        .collect();
    let sum = |of: fn(&Mark) -> f64| checks.iter().map(|check| of(&check.mark)).sum::<f64>();
    let (earned, max, pending) = (
        sum(|mark| mark.score),
        sum(|mark| mark.max),
        sum(|mark| mark.pending),
    );

    let ceiling = |kind, cause, rate: f64, of: f64| Adjustment {
        kind,
        cause,
        rate,
        limit: tidy(rate * of),
        applied: false,
    };
    let caps_where = |applies: fn(&CheckOutcome) -> bool| {
        let capped = specs
            .iter()
            .zip(&checks)
            .filter(move |(_, outcome)| applies(outcome));
        capped.filter_map(|(check, _)| {
            Some(ceiling(
                AdjustmentKind::Cap,
                vec![check.id.clone()],
                check.cap?,
                max,
            ))
        })
    };
    // A check that another failure kept from running has found nothing that calls for its cap.
    let found_fault = |check: &CheckOutcome| {
        check.mark.status == Status::Failed
            && check
                .findings
                .iter()
                .any(|finding| finding.costs() && finding.kind != Kind::NotRun)
    };
    let mut adjustments: Vec<_> = caps_where(found_fault).collect();
    let lowest_cap = adjustments.iter().map(|cap| cap.limit).fold(max, f64::min);
    let rescue_rate = rescue.as_ref().map_or(1.0, |(_, rate)| *rate);
    adjustments.extend(
        rescue.map(|(repairs, rate)| ceiling(AdjustmentKind::Rescue, repairs, rate, earned)),
    );
    if let Some(lowest) = adjustments
        .iter_mut()
        .min_by(|a, b| a.limit.total_cmp(&b.limit))
    {
        lowest.applied = lowest.limit < tidy(earned);
    }
    let at_best = lowest_cap.min((earned + pending) * rescue_rate);
    // Nor are points confirmed that a check still under review could take away.
    let score = caps_where(|check| check.mark.status.is_pending())
        .map(|cap| cap.limit)
        .fold(lowest_cap.min(earned * rescue_rate), f64::min);

    let mut status = checks
        .iter()
        .map(|check| check.mark.status)
        .max()
        .unwrap_or_default();
    if adjustments.iter().any(|adjustment| adjustment.applied) {
        status = status.max(Status::Failed);
    }
    let tidied = |mark: Mark| Mark {
        score: tidy(mark.score),
        max: tidy(mark.max),
        pending: tidy(mark.pending),
        ..mark
    };
    ExerciseOutcome {
        id: exercise.id.clone(),
        title: exercise.title.clone(),
        mark: tidied(Mark {
            status,
            score,
            max,
            pending: at_best - score,
        }),
        bonus: exercise.bonus,
        folder: String::new(),
        files: Vec::new(),
        adjustments,
        findings: Vec::new(),
        checks: checks
            .into_iter()
            .map(|check| CheckOutcome {
                mark: tidied(check.mark),
                ..check
            })
            .collect(),
    }
}

fn check_outcome(exercise: &Exercise, check: &Check, verdict: Verdict, unit: f64) -> CheckOutcome {
    let all_or_nothing = exercise.scenarios.iter().any(|scenario| {
        scenario.all_or_nothing && scenario.checks().iter().any(|own| own.id == check.id)
    });
    let share = verdict.share(all_or_nothing);
    let Verdict {
        status,
        mut findings,
        evidence,
        cases,
        visibility,
        ..
    } = verdict;
    let max = if status == Status::Skipped {
        0.0
    } else {
        check.weight * unit
    };
    if let Some(hint) = check.hint.as_ref().filter(|_| {
        status == Status::Failed && findings.iter().any(|finding| finding.kind != Kind::NotRun)
    }) {
        findings.push(Fact::Advice(hint.clone()).into());
    }
    let (transcript, fault_at, replay) = evidence
        .map(|evidence| (evidence.transcript, evidence.fault_at, evidence.replay))
        .unwrap_or_default();
    CheckOutcome {
        id: check.id.clone(),
        title: check.title.clone(),
        mark: Mark {
            status,
            score: max * share,
            max,
            pending: if status.is_pending() { max } else { 0.0 },
        },
        visibility: check.visibility.max(visibility),
        cases: (cases.total > 1).then_some(cases),
        findings,
        transcript,
        fault_at,
        replay: replay.filter(|_| status > Status::Passed),
    }
}
