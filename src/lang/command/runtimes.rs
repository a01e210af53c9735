//! Runtimes that a spec's own commands often start, and that no language of ours has.

use crate::lang::Runtime;
use crate::lang::crash::{CrashReport, place, said, shows};
use crate::model::launch::{CrashProof, CrashSign};
use crate::run::{Record, RunState};

const NODE_EXCEPTION: CrashSign = CrashSign {
    status: 1,
    words: "\n    at ",
    proof: CrashProof::Words,
};

pub static RUNTIMES: &[Runtime] = &[Runtime {
    extensions: &["js", "mjs", "cjs", "ts"],
    interpreters: &["node"],
    symbols: &[],
    crash_signs: &[NODE_EXCEPTION],
    env: &[],
    steady: None,
    watch: None,
    read: node_exception,
}];

fn node_exception<'a>(record: &Record, words: &'a str) -> Option<CrashReport<'a>> {
    if matches!(record.state, RunState::Killed(_)) || !shows(record, words, NODE_EXCEPTION) {
        return None;
    }
    let (before, stack) = words.split_once(NODE_EXCEPTION.words)?;
    let frames = stack.lines().filter_map(|line| {
        let frame = line.rsplit(['(', ' ']).next()?;
        place(frame.trim_start_matches("file://"))
    });
    Some(CrashReport {
        fact: said(before.lines().last()),
        places: frames.collect(),
    })
}
