//! How Rust's standard library stops a program.

use std::sync::LazyLock;

use regex::Regex;

use crate::lang::Runtime;
use crate::lang::crash::{CrashReport, ended_by, place, said, shows};
use crate::model::launch::{CrashProof, CrashSign};
use crate::model::outcome::Fact;
use crate::run::{Record, RunState};

const PANIC: CrashSign = CrashSign {
    status: 101,
    words: "panicked at ",
    proof: CrashProof::UnwoundReturn,
};

/// The id of a thread that dies, which changes from run to run.
static THREAD_ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(thread '[^'\n]*') \([0-9]+\)").expect("the pattern is a tested constant")
});

pub static RUNTIME: Runtime = Runtime {
    extensions: &["rs"],
    interpreters: &[],
    symbols: &["RUST_BACKTRACE"],
    crash_signs: &[PANIC],
    env: &[],
    steady: Some(without_thread_ids),
    watch: None,
    read,
};

fn without_thread_ids(text: String) -> String {
    if text.contains("thread '") {
        THREAD_ID.replace_all(&text, "$1").into_owned()
    } else {
        text
    }
}

fn read<'a>(record: &Record, words: &'a str) -> Option<CrashReport<'a>> {
    if shows(record, words, PANIC) {
        return Some(panic(words));
    }
    if ended_by(record, PANIC) {
        return Some(said(Some("panic")).into());
    }
    let has_overflowed = record.state == RunState::Killed(libc::SIGABRT)
        && words.contains("has overflowed its stack");
    has_overflowed.then(|| Fact::CrashStackOverflow.into())
}

fn panic(words: &str) -> CrashReport<'_> {
    let panic = words.split_once(PANIC.words).unwrap_or_default().1;
    let mut lines = panic.lines();
    let first = lines.next().unwrap_or_default();
    // Before Rust 1.73, the cause came first, in quotes.
    let (cause, at) = match first
        .strip_prefix('\'')
        .and_then(|rest| rest.rsplit_once("', "))
    {
        Some((cause, at)) => (Some(cause), at),
        None => (lines.next(), first),
    };
    // A failed `assert_eq!` gives its two values on the lines that follow.
    let values = lines
        .map(str::trim)
        .take(2)
        .take_while(|line| line.starts_with("left: ") || line.starts_with("right: "));
    let cause = Vec::from_iter(cause.into_iter().chain(values)).join(", ");
    CrashReport {
        fact: said(Some(&cause)),
        places: Vec::from_iter(place(at)),
    }
}
