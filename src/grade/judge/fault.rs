//! Says why a run died: the limit that it hit, or the cause and the line of its crash.

use super::context::Judge;
use crate::lang::{Checked, Checking, Driver, SanitizerReport};
use crate::model::error::Result;
use crate::model::outcome::{Fact, Finding};
use crate::run::sandbox::{Limit, MIB};
use crate::run::{Record, RunState};
use crate::spec::Scenario;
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
        RunState::Exceeded(Limit::Memory) => return Ok(Some(out_of_memory(record))),
        RunState::Exceeded(Limit::Cpu) => Fact::LimitCpu {
            seconds: limits.cpu.as_secs_f64(),
        },
        RunState::Exceeded(Limit::Idle) => Fact::LimitIdle,
        RunState::Exceeded(Limit::Tasks) => Fact::LimitProcesses,
        RunState::Exceeded(Limit::Disk) => Fact::LimitDisk,
        RunState::Flooded => Fact::LimitOutput {
            kib: limits.output.div_ceil(1024),
        },
        _ => return crash(judge, driver, record).map(Some),
    };
    Ok(Some(fact.into()))
}

/// Turns an ending on a signal into the status that a shell gives it, and returns that signal, if the
/// scenario asks for that status, or the program ended its own group. Faults stay crashes.
pub fn accept_signal(scenario: &Scenario, record: &mut Record) -> Option<i32> {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    use libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
    let RunState::Killed(signal) = record.state else {
        return None;
    };
    let is_meant = match signal {
        SIGABRT | SIGBUS | SIGFPE | SIGILL | SIGSEGV | SIGSYS | SIGTRAP => false,
        SIGHUP | SIGINT | SIGKILL | SIGTERM if record.observed.group_signal == Some(signal) => true,
        _ => scenario.exit == Some(128 + signal),
    };
    if is_meant {
        record.state = RunState::Exited(128 + signal);
        record.observed.unfreed.clear();
    }
    is_meant.then_some(signal)
}

/// The cause of a child's crash, in a run that went on.
pub fn in_child(
    judge: &mut Judge,
    driver: Option<&Driver>,
    record: &Record,
) -> Result<Option<Finding>> {
    let Some(signal) = record.observed.child_signal else {
        return Ok(None);
    };
    // The output is the parent's too, and says nothing of the cause.
    let child = Record {
        state: RunState::Killed(signal),
        turns: Vec::new(),
        errors: String::new(),
        ..record.without_folder()
    };
    let plain = judge.build.project.crash(&child);
    let report = rerun(judge, driver, record)?.map(|(_, report)| report);
    Ok(Some(report.map_or(plain, |report| report.finding)))
}

/// A note that a child crashed, at the line of its cause.
pub fn child_note(cause: &Finding) -> Finding {
    match &cause.file {
        Some(file) => Fact::ChildCrashed.at(file, cause.line),
        None => Fact::ChildCrashed.into(),
    }
}

/// A signal says little, so the run is repeated in a build that watches itself.
fn rerun(
    judge: &mut Judge,
    driver: Option<&Driver>,
    record: &Record,
) -> Result<Option<(Record, SanitizerReport)>> {
    if judge.setting.fail_fast || judge.crash_reruns >= MAX_RERUNS {
        return Ok(None);
    }
    let Checked::Built(program) = judge.programs.checked(Checking::Crashes, driver)? else {
        return Ok(None);
    };
    judge.crash_reruns += 1;
    let launcher = judge.setting.launcher;
    let rerun = launcher.replay(&program, record.setup.clone(), &record.inputs())?;
    let report = judge.build.project.sanitizer_report(&rerun);
    Ok(report.map(|report| (rerun, report)))
}

fn crash(judge: &mut Judge, driver: Option<&Driver>, record: &Record) -> Result<Finding> {
    let plain = judge.build.project.crash(record);
    if !matches!(record.state, RunState::Killed(_)) {
        return Ok(plain);
    }
    let Some((rerun, report)) = rerun(judge, driver, record)? else {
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
