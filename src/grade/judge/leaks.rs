//! The blocks that a run never freed: a failure under `leak_checks`, and otherwise a note.

use super::context::{Judge, Subject};
use crate::model::outcome::{Evidence, Fact, Kind, Status};
use crate::model::source::{Refusal, Step};
use crate::run::{Record, State};
use crate::spec::{Check, Scenario};

/// Only a program that ended by itself has had its chance to free them.
fn is_over(record: &Record) -> bool {
    matches!(record.state, State::Exited(_)) && !record.died()
}

pub fn would_count(judge: &mut Judge, record: &Record) -> bool {
    judge.has_watched_heap |=
        is_over(record) && record.program.watches_heap && record.observed.library_loaded;
    // After a refusal, a program may have left by a way that it never takes.
    is_over(record) && !record.observed.unfreed.is_empty() && record.refused_call.is_none()
}

pub fn observe(judge: &mut Judge, scenario: &Scenario, subject: &Subject, record: &Record) {
    let Some(check) = &judge.setting.exercise.leak_check else {
        // Without lines, the student's blocks cannot be told from a driver's.
        if subject.driver.is_none()
            && judge
                .hints
                .iter()
                .all(|hint| !matches!(hint.fact, Fact::Leak { .. }))
        {
            let blocks = record
                .observed
                .unfreed
                .iter()
                .map(|unfreed| unfreed.blocks)
                .sum();
            judge.hints.push(
                crate::model::outcome::Finding::from(Fact::Leak { blocks }).counted_as(Kind::Note),
            );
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

pub fn conclude(judge: &mut Judge, check: &Check) -> Step<()> {
    if judge.ledger.status(check) != Status::Failed && !judge.has_watched_heap {
        return Ok(Err(judge
            .why_nothing_ran()
            .unwrap_or(Refusal::new(Status::Skipped, Fact::SkippedNoRun))));
    }
    judge.ledger.of(check).pass();
    Ok(Ok(()))
}
