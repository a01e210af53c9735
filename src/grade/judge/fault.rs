//! Says why a run died: the limit that it hit, or the cause and the line of its crash.

use super::context::Judge;
use crate::lang::{Checked, Checking, Driver};
use crate::model::error::Result;
use crate::model::outcome::{Fact, Finding};
use crate::run::sandbox::{Limit, MIB};
use crate::run::{Record, State};
use crate::text::dialogue::as_seen;

/// Crashes that are each repeated in a checked build. Later ones go without their line.
const MAX_RERUNS: usize = 200;

pub fn out_of_memory(record: &Record) -> Finding {
    let mib = record.setup.limits.memory / MIB;
    Fact::LimitMemory { mib }.into()
}

pub fn explain(
    judge: &mut Judge,
    driver: Option<&Driver>,
    record: &Record,
) -> Result<Option<Finding>> {
    if !record.died() {
        return Ok(None);
    }
    // Variables too large to fit stop a program before any of its code runs.
    let is_too_large = judge.build.has_source() && record.died_loading();
    if record.observed.allocation_failed || is_too_large {
        return Ok(Some(out_of_memory(record)));
    }
    let limits = record.setup.limits;
    let fact = match record.state {
        State::Exceeded(Limit::Memory) => return Ok(Some(out_of_memory(record))),
        State::Exceeded(Limit::Cpu) => Fact::LimitCpu {
            seconds: limits.cpu.as_secs_f64(),
        },
        State::Exceeded(Limit::Idle) => Fact::LimitIdle,
        State::Exceeded(Limit::Tasks) => Fact::LimitProcesses,
        State::Exceeded(Limit::Disk) => Fact::LimitDisk,
        State::Flooded => Fact::LimitOutput {
            kib: limits.output.div_ceil(1024),
        },
        _ => return crash(judge, driver, record).map(Some),
    };
    Ok(Some(fact.into()))
}

/// A signal says little, so the run is repeated in a build that watches itself.
fn crash(judge: &mut Judge, driver: Option<&Driver>, record: &Record) -> Result<Finding> {
    let plain = judge.build.project.crash(record);
    let is_signal = matches!(record.state, State::Killed(_));
    if !is_signal || judge.setting.fail_fast || judge.crash_reruns >= MAX_RERUNS {
        return Ok(plain);
    }
    let Checked::Built(program) = judge.programs.checked(Checking::Crashes, driver)? else {
        return Ok(plain);
    };
    judge.crash_reruns += 1;
    let rerun = judge
        .setting
        .launcher
        .replay(&program, record.setup.clone(), &record.inputs())?;
    let Some(report) = judge.build.project.sanitizer_report(&rerun) else {
        return Ok(plain);
    };
    if rerun.turns.len() == record.turns.len() && lost_text(record, &report.own_output) {
        judge.hint(Fact::HintLostOutput);
    }
    if plain.line.is_some() {
        return Ok(plain);
    }
    Ok(report.finding.counted_as(plain.kind))
}

/// Whether the last turn, with nothing kept in a buffer, goes further than it did.
fn lost_text(record: &Record, unbuffered: &str) -> bool {
    let printed = as_seen(record.turns.last().map_or("", |turn| &turn.output));
    let unbuffered = as_seen(unbuffered);
    unbuffered
        .strip_prefix(&printed)
        .is_some_and(|rest| !rest.trim().is_empty())
}
