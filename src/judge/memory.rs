//! The memory check: every run has trapped on a bad index, and a few are now repeated under the
//! address sanitizer, which is slower and also sees through pointers.

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::sanitizer;
use super::trial::{Sample, Trial};
use crate::build::Instrumentation;
use crate::error::Result;
use crate::outcome::{Fact, Finding, Kind, Status};
use crate::spec::Check;

const REPLAYS: usize = 16;

pub fn judge(trial: &mut Trial, check: &Check) -> Result<()> {
    let samples = std::mem::take(&mut trial.samples);
    if trial.ledger.status(check) == Status::Failed {
        return Ok(());
    }
    if trial.build.sources.is_none() {
        trial
            .ledger
            .conclude(check, Status::Skipped, Fact::SkippedNoSource.into());
        return Ok(());
    }
    if samples.is_empty() || trial.is_over() {
        trial
            .ledger
            .conclude(check, Status::Failed, Fact::NotRunEarlierFailure.into());
        return Ok(());
    }
    if !trial.build.may_use_pointers() {
        trial.ledger.of(check).pass();
        return Ok(());
    }
    let mut replayed = false;
    for sample in chosen(&samples) {
        let Some(program) =
            trial.instrumented(Instrumentation::Address, sample.scenario.driver.as_ref())?
        else {
            break;
        };
        let mut record =
            trial
                .setting
                .runner
                .replay(&program, sample.setup.clone(), &sample.inputs)?;
        let found = sanitizer::parse(record.last_words())
            .map(|report| report.finding(trial.build, &program));
        let Some(found) = found else {
            replayed |=
                !record.last_words().contains("Sanitizer") && record.observed.library_loaded;
            continue;
        };
        if let Some(turn) = record.turns.last_mut() {
            turn.output
                .truncate(sanitizer::start_of_report(&turn.output));
        }
        let evidence = || {
            Some(Evidence::of(
                &record,
                Some(usize::MAX),
                sample.scenario.driver.is_none(),
            ))
        };
        trial.ledger.of(check).object_from(
            &sample.scenario.check,
            Finding {
                kind: Kind::MemoryError,
                ..found
            },
            evidence,
        );
        return Ok(());
    }
    if replayed {
        trial.ledger.of(check).pass()
    } else {
        trial
            .ledger
            .conclude(check, Status::Skipped, Fact::SkippedNoSanitizer.into())
    }
    Ok(())
}

/// Evenly spread, with the first, the last and the longest.
fn chosen<'s, 'a>(samples: &'s [Sample<'a>]) -> impl Iterator<Item = &'s Sample<'a>> {
    let count = samples.len().min(REPLAYS);
    let spread = (0..count).map(|nth| nth * (samples.len() - 1) / (count - 1).max(1));
    let longest = (0..samples.len()).max_by_key(|&at| samples[at].inputs.len());
    spread
        .chain(longest)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|at| &samples[at])
}
