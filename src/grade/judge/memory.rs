//! The memory check: every run has trapped on a bad index, and each is now repeated under the address
//! sanitizer, which is slower and also sees through pointers.

use super::context::{Judge, PlayedRun};
use super::fault;
use crate::lang::{Checked, Checking};
use crate::model::outcome::{Evidence, Fact, Kind, Status};
use crate::model::source::{Refusal, Step};
use crate::run::Record;
use crate::spec::{Check, Scenario};

pub fn judge(judge: &mut Judge, check: &Check) -> Step<()> {
    let stop = |status, fact: Fact| Ok(Err(Refusal::new(status, fact)));
    let runs = std::mem::take(&mut judge.runs);
    if judge.ledger.status(check) == Status::Failed {
        return Ok(Ok(()));
    }
    if !judge.build.has_source() {
        return stop(Status::Skipped, Fact::SkippedNoSource);
    }
    if runs.is_empty() || judge.is_over() {
        return Ok(Err(judge
            .why_nothing_ran()
            .unwrap_or(Refusal::new(Status::Skipped, Fact::SkippedNoRun))));
    }
    if judge.build.project.may_use_pointers() {
        // What a student can be shown comes first.
        let mut runs: Vec<_> = runs.into_iter().collect();
        runs.sort_by_key(|(_, scenario)| scenario.check.visibility);
        for (run, scenario) in runs {
            let mut record = match repeat(judge, scenario, &run)? {
                Ok(record) => record,
                Err(refusal) => return Ok(Err(refusal)),
            };
            let Some(report) = judge.build.project.sanitizer_report(&record) else {
                continue;
            };
            // A child may be ended by a signal on purpose. A true fault has shown in the plain run.
            if !record.died() && report.finding.fact.kind() != Kind::MemoryError {
                continue;
            }
            if let Some(turn) = record.turns.last_mut() {
                turn.output = report.own_output;
            }
            let evidence = || {
                Some(Evidence::of(
                    &record,
                    Some(usize::MAX),
                    run.subject.driver.is_none(),
                ))
            };
            let mut finding = report.finding.counted_as(Kind::MemoryError);
            finding.case.clone_from(&run.subject.case);
            judge
                .ledger
                .of(check)
                .object_from(&scenario.check, finding, evidence);
            return Ok(Ok(()));
        }
    }
    judge.ledger.of(check).pass();
    Ok(Ok(()))
}

/// The machine is blamed for a sanitizer that does not start only if it fails a right program too.
fn repeat(judge: &mut Judge, scenario: &Scenario, run: &PlayedRun) -> Step<Record> {
    let mut checked = judge
        .programs
        .checked(Checking::Addresses, run.subject.driver.as_ref())?;
    if let Checked::Built(program) = &checked {
        let mut record = judge
            .setting
            .launcher
            .replay(program, run.setup.clone(), &run.inputs)?;
        fault::accept_signal(scenario, &mut record);
        let has_report = || judge.build.project.sanitizer_report(&record).is_some();
        if (record.observed.library_loaded && !record.crashed()) || has_report() {
            return Ok(Ok(record));
        }
        checked = judge.build.project.why_unchecked(Checking::Addresses)?;
    }
    Ok(Err(match checked {
        Checked::Refused => Refusal::new(Status::Review, Fact::MemoryUnchecked),
        _ => Refusal::new(Status::Skipped, Fact::SkippedNoSanitizer),
    }))
}
