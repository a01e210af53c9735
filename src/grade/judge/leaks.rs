//! The blocks that a run never freed: a failure under `leak_checks`, and otherwise a note.

use std::mem::discriminant;

use super::context::{Caller, Judge};
use crate::model::outcome::{Evidence, Fact, Finding, Kind, Status};
use crate::model::source::{Refusal, Step};
use crate::run::{Record, RunState};
use crate::spec::{Check, Scenario};

/// Only a program that ended by itself has had its chance to free them.
fn is_over(record: &Record) -> bool {
    matches!(record.state, RunState::Exited(_)) && !record.died()
}

pub fn would_count(judge: &mut Judge, record: &Record) -> bool {
    judge.has_watched_heap |=
        is_over(record) && record.program.watches_heap && record.observed.library_loaded;
    // After a refusal, a program may have left by a way that it never takes.
    is_over(record) && !record.observed.unfreed.is_empty() && record.refused_call.is_none()
}

pub fn observe(judge: &mut Judge, scenario: &Scenario, subject: &Caller, record: &Record) {
    let Some(check) = &judge.setting.exercise.leak_check else {
        // Without lines, the student's blocks cannot be told from a driver's. A count drawn from a hidden
        // run could spell out its input.
        if subject.driver.is_none() && scenario.check.visibility.is_visible() {
            note(judge, record);
        }
        return;
    };
    for mut leak in judge.build.project.leaks(record) {
        leak.case.clone_from(&subject.case);
        let evidence = || {
            Some(Evidence::of(
                record,
                Some(usize::MAX),
                subject.driver.is_none(),
            ))
        };
        judge
            .ledger
            .of(check)
            .object_from(&scenario.check, leak, evidence);
    }
}

/// Once for blocks and once for files, from the first run that leaves any.
fn note(judge: &mut Judge, record: &Record) {
    let unfreed = &record.observed.unfreed;
    let blocks = unfreed.iter().filter(|one| !one.are_files);
    let blocks = blocks.fold(0, |sum, one| one.blocks.saturating_add(sum));
    let has_file = unfreed.iter().any(|one| one.are_files);
    for (applies, fact) in [
        (blocks > 0, Fact::Leak { blocks }),
        (has_file, Fact::FileLeftOpen),
    ] {
        let is_alike = |hint: &Finding| discriminant(&hint.fact) == discriminant(&fact);
        if applies && !judge.hints.iter().any(is_alike) {
            judge.hints.push(Finding::from(fact).counted_as(Kind::Note));
        }
    }
}

pub fn conclude(judge: &mut Judge, check: &Check) -> Step<()> {
    if judge.ledger.status(check) != Status::Failed && !judge.has_watched_heap {
        return Ok(Err(judge
            .why_nothing_ran()
            .unwrap_or(Refusal::new(Status::Skipped, Fact::SkippedNoRun))));
    }
    judge.ledger.of(check).pass();
    Ok(Ok(()))
}
