//! How the virtual machine stops a program.

use crate::lang::Runtime;
use crate::lang::crash::{CrashReport, ended_by, place, said, shows};
use crate::model::launch::{CrashProof, CrashSign};
use crate::model::outcome::Fact;
use crate::run::sandbox::MIB;
use crate::run::{Record, RunState};

const EXCEPTION: CrashSign = CrashSign {
    status: 1,
    words: "Exception in thread \"",
    proof: CrashProof::Return,
};

pub static RUNTIME: Runtime = Runtime {
    extensions: &["java", "kt", "scala"],
    interpreters: &["java"],
    symbols: &[],
    crash_signs: &[EXCEPTION],
    env: &[],
    steady: None,
    watch: None,
    read,
};

fn read<'a>(record: &Record, words: &'a str) -> Option<CrashReport<'a>> {
    if matches!(record.state, RunState::Killed(_)) || !shows(record, words, EXCEPTION) {
        // The launcher found no class to start, or the program kept the exception from being printed.
        let cause = words.lines().find(|line| line.starts_with("Error: "));
        return ended_by(record, EXCEPTION).then(|| said(cause.or(Some("Exception"))).into());
    }
    let mut report = words.rsplit_once(EXCEPTION.words)?.1.split_once("\" ")?.1;
    // That one only wraps what a field's initial value threw.
    if report.starts_with("java.lang.ExceptionInInitializerError") {
        report = report
            .split_once("Caused by: ")
            .map_or(report, |(_, cause)| cause);
    }
    let cause = report.lines().next().unwrap_or_default();
    let fact = if cause.starts_with("java.lang.StackOverflowError") {
        Fact::CrashStackOverflow
    } else if cause.starts_with("java.lang.OutOfMemoryError") {
        let mib = record.setup.limits.memory / MIB;
        Fact::LimitMemory { mib }
    } else {
        said(Some(cause.strip_prefix("java.lang.").unwrap_or(cause)))
    };
    // The library's frames start with their module and a slash.
    let frames = report.lines().filter(|line| !line.contains('/'));
    let places = frames.filter_map(|line| place(line.rsplit_once('(')?.1.strip_suffix(')')?));
    Some(CrashReport {
        fact,
        places: places.collect(),
    })
}
