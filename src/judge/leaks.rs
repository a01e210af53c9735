//! The blocks that a run never freed: a failure under `leak_checks`, and otherwise a note.

use super::trial::{Subject, Trial};
use crate::outcome::{Evidence, Fact, Kind, Status};
use crate::run::{Record, State};
use crate::source::{Refusal, Step};
use crate::spec::{Check, Scenario};

/// Only a program that ended by itself has had its chance to free them.
fn is_over(record: &Record) -> bool {
    matches!(record.state, State::Exited(_)) && !record.died()
}

pub fn would_count(trial: &mut Trial, record: &Record) -> bool {
    trial.has_watched_heap |=
        is_over(record) && record.program.watches_heap && record.observed.library_loaded;
    is_over(record) && !record.observed.unfreed.is_empty()
}

pub fn observe(trial: &mut Trial, scenario: &Scenario, subject: &Subject, record: &Record) {
    let Some(check) = &trial.setting.exercise.leak_check else {
        // Without lines, the student's blocks cannot be told from a driver's.
        if subject.driver.is_none()
            && trial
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
            trial
                .hints
                .push(crate::outcome::Finding::from(Fact::Leak { blocks }).counted_as(Kind::Note));
        }
        return;
    };
    for mut leak in trial.build.project.leaks(record) {
        leak.case.clone_from(&subject.case);
        let evidence = || {
            Some(Evidence::of(
                record,
                Some(usize::MAX),
                subject.driver.is_none(),
            ))
        };
        trial
            .ledger
            .of(check)
            .object_from(&scenario.check, leak, evidence);
    }
}

pub fn conclude(trial: &mut Trial, check: &Check) -> Step<()> {
    if trial.ledger.status(check) != Status::Failed && !trial.has_watched_heap {
        return Ok(Err(trial
            .why_nothing_ran()
            .unwrap_or(Refusal::new(Status::Skipped, Fact::SkippedNoRun))));
    }
    trial.ledger.of(check).pass();
    Ok(Ok(()))
}
