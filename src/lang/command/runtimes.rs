//! Runtimes that a spec's own commands often start.

use crate::lang::Runtime;
use crate::lang::crash::{Account, place, said, shows};
use crate::model::launch::CrashSign;
use crate::run::{Record, State};

const JAVA_EXCEPTION: CrashSign = CrashSign {
    status: 1,
    words: "Exception in thread \"",
};
const NODE_EXCEPTION: CrashSign = CrashSign {
    status: 1,
    words: "\n    at ",
};

pub static RUNTIMES: &[Runtime] = &[
    Runtime {
        extensions: &["java", "kt", "scala"],
        interpreters: &["java"],
        symbols: &[],
        crash_signs: &[JAVA_EXCEPTION],
        env: &[],
        steady: None,
        read: read_java,
    },
    Runtime {
        extensions: &["js", "mjs", "cjs", "ts"],
        interpreters: &["node"],
        symbols: &[],
        crash_signs: &[NODE_EXCEPTION],
        env: &[],
        steady: None,
        read: read_node,
    },
];

fn read_java<'a>(record: &Record, words: &'a str) -> Option<Account<'a>> {
    let has_exited = !matches!(record.state, State::Killed(_));
    (has_exited && shows(record, words, JAVA_EXCEPTION)).then(|| java_exception(words))
}

fn read_node<'a>(record: &Record, words: &'a str) -> Option<Account<'a>> {
    let has_exited = !matches!(record.state, State::Killed(_));
    (has_exited && shows(record, words, NODE_EXCEPTION)).then(|| node_exception(words))
}

fn java_exception(words: &str) -> Account<'_> {
    let report = words.split_once(JAVA_EXCEPTION.words).unwrap_or_default().1;
    let cause = report
        .lines()
        .next()
        .and_then(|line| line.split_once("\" "));
    let frames = report
        .lines()
        .filter_map(|line| place(line.rsplit_once('(')?.1.strip_suffix(')')?));
    Account {
        fact: said(cause.map(|(_, cause)| cause)),
        places: frames.collect(),
    }
}

fn node_exception(words: &str) -> Account<'_> {
    let (before, stack) = words.split_once(NODE_EXCEPTION.words).unwrap_or_default();
    let frames = stack.lines().filter_map(|line| {
        let frame = line.rsplit(['(', ' ']).next()?;
        place(frame.trim_start_matches("file://"))
    });
    Account {
        fact: said(before.lines().last()),
        places: frames.collect(),
    }
}
