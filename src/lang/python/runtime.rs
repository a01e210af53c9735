//! How Python stops a program.

use crate::lang::Runtime;
use crate::lang::crash::{CrashReport, said, shows};
use crate::lang::tool::PRODUCTS;
use crate::model::launch::{CrashProof, CrashSign, Program};
use crate::model::outcome::Fact;
use crate::run::{Record, RunState};

pub const TRACEBACK: CrashSign = CrashSign {
    status: 1,
    words: "  File \"",
    proof: CrashProof::Words,
};

/// No exit status is taken for a crash.
const ABORTED: CrashSign = CrashSign {
    status: -1,
    words: "",
    proof: CrashProof::Words,
};

pub static RUNTIME: Runtime = Runtime {
    extensions: &["py"],
    interpreters: &["python"],
    symbols: &[],
    crash_signs: &[TRACEBACK],
    env: &[
        ("PYTHON_COLORS", "0"),
        // Each version has new ones, which would count as output. The build reports those of syntax.
        (
            "PYTHONWARNINGS",
            "ignore::SyntaxWarning,ignore::DeprecationWarning,ignore::FutureWarning",
        ),
    ],
    steady: None,
    watch: Some(aborting_under_own_flags),
    read,
};

/// Has an uncaught exception end the program on a signal, so that no words are taken for a crash and
/// none are needed.
pub fn aborting(mut program: Program, flags: &[String]) -> Program {
    // These keep Python from reading our file.
    let is_isolating = |flag: &String| {
        let letters = flag
            .strip_prefix('-')
            .filter(|letters| !letters.starts_with(['W', 'X', '-']));
        letters.is_some_and(|letters| letters.contains(['I', 'E', 'S']))
    };
    if !flags.iter().any(is_isolating) {
        let folder = format!("{PRODUCTS}/site");
        let hook = include_str!("assets/sitecustomize.py").as_bytes();
        program
            .files
            .push((format!("{folder}/sitecustomize.py"), hook.into()));
        program.env.push(("PYTHONPATH".to_owned(), folder));
        program.crash_signs = vec![ABORTED];
    }
    program
}

fn aborting_under_own_flags(program: Program) -> Program {
    // What follows a module or a script is its own.
    let is_pythons =
        |word: &&String| !word.starts_with("-m") && *word != "-c" && !word.ends_with(".py");
    let flags = Vec::from_iter(program.args.iter().take_while(is_pythons).cloned());
    aborting(program, &flags)
}

fn read<'a>(record: &Record, words: &'a str) -> Option<CrashReport<'a>> {
    match record.state {
        RunState::Killed(libc::SIGABRT) if shows(record, words, ABORTED) => {
            Some(if words.contains(TRACEBACK.words) {
                traceback(words)
            } else {
                said(words.trim_end().lines().last()).into()
            })
        }
        RunState::Killed(_) => None,
        _ => shows(record, words, TRACEBACK).then(|| traceback(words)),
    }
}

fn traceback(words: &str) -> CrashReport<'_> {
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
    CrashReport {
        fact,
        places: frames.collect(),
    }
}
