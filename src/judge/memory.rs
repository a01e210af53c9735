//! The memory check: every run has trapped on a bad index, and a few are now repeated under the
//! address sanitizer, which is slower and also sees through pointers.

use super::evidence::Evidence;
use super::sanitizer;
use super::trial::Trial;
use crate::build::Instrumentation;
use crate::error::Result;
use crate::outcome::{Finding, Kind, Status, finding};
use crate::spec::Check;

const REPLAYS: usize = 4;

pub fn judge(trial: &mut Trial, check: &Check) -> Result<()> {
    let samples = std::mem::take(&mut trial.samples);
    if trial.ledger.status(check) == Status::Failed {
        return Ok(());
    }
    if trial.build.sources.is_none() {
        trial.ledger.conclude(check, Status::Skipped, finding!(Note, "skipped-no-source"));
        return Ok(());
    }
    if samples.is_empty() || trial.is_over() {
        trial.ledger.conclude(check, Status::Failed, finding!(NotRun, "not-run-earlier-failure"));
        return Ok(());
    }
    let count = samples.len().min(REPLAYS);
    let mut replayed = false;
    // Evenly spread, with the first and the last.
    for sample in (0..count).map(|nth| &samples[nth * (samples.len() - 1) / (count - 1).max(1)]) {
        let Some(program) = trial.instrumented(Instrumentation::Address, sample.scenario.driver.as_ref())?
        else {
            break;
        };
        let mut record = trial.setting.runner.replay(&program, sample.setup.clone(), &sample.inputs)?;
        let found = sanitizer::parse(record.last_words()).map(|report| report.finding(trial.build, &program));
        let Some(found) = found else {
            replayed |= !record.last_words().contains("Sanitizer") && record.observed.library_loaded;
            continue;
        };
        if let Some(turn) = record.turns.last_mut() {
            turn.output.truncate(sanitizer::start_of_report(&turn.output));
        }
        let evidence = || Some(Evidence::of(&record, Some(usize::MAX), sample.scenario.driver.is_none()));
        trial.ledger.of(check).object_from(
            &sample.scenario.check,
            Finding { kind: Kind::MemoryError, ..found },
            evidence,
        );
        return Ok(());
    }
    if replayed {
        trial.ledger.of(check).pass()
    } else {
        trial.ledger.conclude(check, Status::Skipped, finding!(Note, "skipped-no-sanitizer"))
    }
    Ok(())
}
