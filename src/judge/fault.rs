//! Says why a run died: the limit that it hit, or the cause and the line of its crash.

use super::sanitizer;
use super::trial::Trial;
use crate::build::{Driver, Instrumentation};
use crate::dialogue::as_seen;
use crate::error::Result;
use crate::outcome::{Fact, Finding};
use crate::run::{Record, State};
use crate::sandbox::{Limit, MIB};

const RUST_PANIC_STATUS: i32 = 101;
/// Crashes that each get a sanitized rerun.
const MAX_RERUNS: usize = 12;

pub fn hit_limit(record: &Record) -> bool {
    matches!(record.state, State::Exceeded(_) | State::Flooded)
        || (record.observed.allocation_failed && died(record))
}

/// Whether the program crashed or was stopped, whatever its exit status says.
pub fn died(record: &Record) -> bool {
    is_death(record.state, record.last_words())
}

pub fn is_death(state: State, last_words: &str) -> bool {
    let has = |sign| last_words.contains(sign);
    match state {
        State::Exited(RUST_PANIC_STATUS) => has("panicked at"),
        State::Exited(1) => {
            has("Traceback (most recent call last)")
                || has("SyntaxError: ")
                || has("ERROR: AddressSanitizer")
        }
        State::Exited(127) => has("failed to map segment") || has("cannot allocate"),
        state => state.is_fault(),
    }
}

pub fn out_of_memory(record: &Record) -> Finding {
    Fact::LimitMemory {
        mib: record.setup.limits.memory / MIB,
    }
    .into()
}

pub fn explain<'a>(
    trial: &mut Trial<'a>,
    driver: Option<&'a Driver>,
    record: &Record,
) -> Result<Option<Finding>> {
    if !died(record) {
        return Ok(None);
    }
    // Variables too large to fit stop a program before any of its code runs.
    let too_large = !record.observed.library_loaded
        && trial.build.sources.is_some()
        && matches!(
            record.state,
            State::Killed(libc::SIGSEGV) | State::Exited(127)
        );
    let limits = record.setup.limits;
    Ok(Some(match record.state {
        _ if record.observed.allocation_failed || too_large => out_of_memory(record),
        State::Exceeded(Limit::Memory) => out_of_memory(record),
        State::Exceeded(Limit::Cpu) => Fact::LimitCpu {
            seconds: limits.cpu.as_secs_f64(),
        }
        .into(),
        State::Exceeded(Limit::Idle) => Fact::LimitIdle.into(),
        State::Exceeded(Limit::Tasks) => Fact::LimitProcesses.into(),
        State::Exceeded(Limit::Disk) => Fact::LimitDisk.into(),
        State::Flooded => Fact::LimitOutput {
            kib: limits.output.div_ceil(1024),
        }
        .into(),
        State::Killed(signal) if !record.last_words().contains("panicked at") => {
            signal_crash(trial, driver, record, signal)?
        }
        _ => own_account(trial, &as_seen(record.last_words())),
    }))
}

/// A program whose runtime said why it stopped.
fn own_account(trial: &Trial, words: &str) -> Finding {
    if let Some(report) = sanitizer::parse(words) {
        return report.finding(trial.build, &trial.build.program);
    }
    let (cause, place) = match words.split_once("panicked at ") {
        Some((_, panic)) => {
            let mut place = panic.split(':');
            (
                panic.lines().nth(1).unwrap_or_default(),
                place.next().zip(place.next()),
            )
        }
        None => {
            let frame = words
                .rsplit_once("File \"")
                .and_then(|(_, frame)| frame.split_once("\", line "));
            let place =
                frame.and_then(|(file, rest)| Some((file, rest.split([',', '\n']).next()?)));
            (words.trim_end().lines().last().unwrap_or_default(), place)
        }
    };
    let finding: Finding = Fact::CrashPanic {
        cause: cause.to_owned(),
    }
    .into();
    let is_own = |file: &str| {
        trial
            .build
            .sources
            .as_ref()
            .is_none_or(|sources| sources.content(file).is_some())
    };
    match place
        .map(|(file, line)| (file.trim_start_matches("./"), line))
        .filter(|(file, _)| is_own(file) && file.len() < 200)
    {
        Some((file, line)) => finding.at(file, line.parse().ok()),
        None => finding,
    }
}

fn signal_crash<'a>(
    trial: &mut Trial<'a>,
    driver: Option<&'a Driver>,
    record: &Record,
    signal: i32,
) -> Result<Finding> {
    let has_traps = trial.setting.exercise.traps && trial.build.sources.is_some();
    let is_trap = has_traps && matches!(signal, libc::SIGILL | libc::SIGTRAP);
    let plain = match signal {
        _ if is_trap => Fact::MemoryOutsideArray.into(),
        _ if record.last_words().contains("has overflowed its stack") => {
            Fact::CrashStackOverflow.into()
        }
        libc::SIGSEGV | libc::SIGBUS => Fact::CrashSegfault.into(),
        libc::SIGFPE => Fact::CrashDivision.into(),
        libc::SIGABRT => Fact::CrashAbort.into(),
        _ => Fact::CrashSignal { signal }.into(),
    };
    if trial.setting.fail_fast {
        return Ok(plain);
    }
    if trial.explanations.len() >= MAX_RERUNS {
        let (state, first) = &trial.explanations[0];
        let all_alike = trial
            .explanations
            .iter()
            .all(|(_, known)| known.cause() == first.cause());
        return Ok(if all_alike && *state == record.state {
            first.clone()
        } else {
            plain
        });
    }
    let mut explained = plain.clone();
    if let Some(program) = trial.instrumented(Instrumentation::Verbose, driver)? {
        let rerun =
            trial
                .setting
                .runner
                .replay(&program, record.setup.clone(), &record.inputs())?;
        if let Some(report) = sanitizer::parse(rerun.last_words()) {
            explained = Finding {
                kind: plain.kind,
                ..report.finding(trial.build, &program)
            };
        }
    }
    trial.explanations.push((record.state, explained.clone()));
    Ok(explained)
}
