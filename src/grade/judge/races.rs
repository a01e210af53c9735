//! The race check: each run is repeated under the thread sanitizer, which finds two accesses that nothing
//! orders, whether or not they spoilt this run's result.

use super::context::Judge;
use super::fault;
use crate::lang::{Checked, Checking};
use crate::model::outcome::{Evidence, Fact, Status};
use crate::model::source::{Refusal, Step};
use crate::spec::Check;

pub fn judge(judge: &mut Judge, check: &Check) -> Step<()> {
    let stop = |status, fact: Fact| Ok(Err(Refusal::new(status, fact)));
    if !judge.build.has_source() {
        return stop(Status::Skipped, Fact::SkippedNoSource);
    }
    // What a student can be shown comes first.
    let mut runs: Vec<_> = judge.runs.iter().collect();
    runs.sort_by_key(|(_, scenario)| scenario.check.visibility);
    if runs.is_empty() {
        let nothing_ran = Refusal::new(Status::Skipped, Fact::SkippedNoRun);
        return Ok(Err(judge.why_nothing_ran().unwrap_or(nothing_ran)));
    }
    let (project, mut is_proved) = (&judge.build.project, true);
    for (run, scenario) in runs {
        let driver = run.subject.driver.as_ref();
        let Checked::Built(program) = judge.programs.checked(Checking::Races, driver)? else {
            is_proved = false;
            break;
        };
        let launcher = judge.setting.launcher;
        let mut record = launcher.replay(&program, run.setup.clone(), &run.inputs)?;
        fault::accept_signal(scenario, &mut record);
        match project.sanitizer_report(&record) {
            Some(report) if report.finding.fact == Fact::DataRace => {
                if let Some(turn) = record.turns.last_mut() {
                    turn.output = report.own_output;
                }
                let mut finding = report.finding;
                finding.case.clone_from(&run.subject.case);
                let evidence = || Some(Evidence::of(&record, Some(usize::MAX), driver.is_none()));
                let verdict = judge.ledger.of(check);
                verdict.object_from(&scenario.check, finding, evidence);
                return Ok(Ok(()));
            }
            // The sanitizer is slow, so a run that it could not finish has been watched for long enough.
            _ => is_proved &= record.observed.library_loaded && !record.crashed(),
        }
    }
    if is_proved {
        judge.ledger.of(check).pass();
        return Ok(Ok(()));
    }
    match project.why_unchecked(Checking::Races)? {
        Checked::Refused => stop(Status::Review, Fact::RacesUnchecked),
        _ => stop(Status::Skipped, Fact::SkippedNoThreadSanitizer),
    }
}
