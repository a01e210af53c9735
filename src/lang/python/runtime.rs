//! How Python stops a program.

use crate::lang::Runtime;
use crate::lang::crash::{Account, said, shows};
use crate::model::launch::CrashSign;
use crate::model::outcome::Fact;
use crate::run::{Record, State};

pub const TRACEBACK: CrashSign = CrashSign {
    status: 1,
    words: "  File \"",
};

pub static RUNTIME: Runtime = Runtime {
    extensions: &["py"],
    interpreters: &["python"],
    symbols: &[],
    crash_signs: &[TRACEBACK],
    env: &[("PYTHON_COLORS", "0")],
    steady: None,
    read,
};

fn read<'a>(record: &Record, words: &'a str) -> Option<Account<'a>> {
    let has_exited = !matches!(record.state, State::Killed(_));
    (has_exited && shows(record, words, TRACEBACK)).then(|| traceback(words))
}

fn traceback(words: &str) -> Account<'_> {
    let frames = words.rsplit(TRACEBACK.words).filter_map(|frame| {
        let (file, rest) = frame.split_once("\", line ")?;
        Some((file, rest.split([',', '\n']).next()?))
    });
    let after_frames = words.rsplit(TRACEBACK.words).next().unwrap_or_default();
    let cause = after_frames
        .lines()
        .skip(1)
        .find(|line| !line.starts_with(' '));
    let statement = after_frames.lines().nth(1).unwrap_or_default();
    let fact = match statement.split_once("assert ") {
        Some((_, expression)) if cause == Some("AssertionError") => Fact::CrashAssertion {
            expression: expression.to_owned(),
        },
        _ => said(cause),
    };
    Account {
        fact,
        places: frames.collect(),
    }
}
