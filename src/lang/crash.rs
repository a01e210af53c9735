//! Reads a crash from its signal, or from what the program's runtime said of it. Which runtime to
//! believe is settled by the build, so that no program crashes merely by printing another's words.

use super::c::sanitizer;
use crate::model::launch::CrashSign;
use crate::model::outcome::{Fact, Finding};
use crate::run::{Record, State};
use crate::text::dialogue::as_seen;

const MAX_FILE_NAME: usize = 200;

pub const PANIC: CrashSign = CrashSign {
    status: 101,
    words: "panicked at ",
};
pub const TRACEBACK: CrashSign = CrashSign {
    status: 1,
    words: "  File \"",
};
pub const JAVA_EXCEPTION: CrashSign = CrashSign {
    status: 1,
    words: "Exception in thread \"",
};
pub const NODE_EXCEPTION: CrashSign = CrashSign {
    status: 1,
    words: "\n    at ",
};
pub const SANITIZERS: [CrashSign; 2] = [
    CrashSign {
        status: 1,
        words: "ERROR: AddressSanitizer",
    },
    CrashSign {
        status: 1,
        words: ": runtime error: ",
    },
];

/// What a runtime says: the cause, and the places on the stack, the innermost first.
struct Account<'a> {
    fact: Fact,
    places: Vec<(&'a str, &'a str)>,
}

fn holds(content: &[u8], text: &str) -> bool {
    content
        .windows(text.len())
        .any(|bytes| bytes == text.as_bytes())
}

/// A program that was built with it names its entry point.
pub fn has_address_sanitizer(executable: &[u8]) -> bool {
    holds(executable, "__asan_init")
}

/// Those of the runtime that a source of this extension runs on.
pub fn signs_of_extension(extension: &str) -> Vec<CrashSign> {
    match extension {
        "py" => vec![TRACEBACK],
        "rs" => vec![PANIC],
        "java" | "kt" | "scala" => vec![JAVA_EXCEPTION],
        "js" | "mjs" | "cjs" | "ts" => vec![NODE_EXCEPTION],
        _ => Vec::new(),
    }
}

pub fn signs_of_executable(content: &[u8]) -> Vec<CrashSign> {
    if content.starts_with(b"#!") {
        return signs_of_interpreter(
            content
                .split(|byte| *byte == b'\n')
                .next()
                .unwrap_or_default(),
        );
    }
    let mut signs = Vec::new();
    if holds(content, "RUST_BACKTRACE") {
        signs.push(PANIC);
    }
    if has_address_sanitizer(content) || holds(content, "__ubsan_handle") {
        signs.extend(SANITIZERS);
    }
    signs
}

/// By the name of the command that runs the program.
pub fn signs_of_interpreter(command: &[u8]) -> Vec<CrashSign> {
    let interpreters = [("python", "py"), ("java", "java"), ("node", "js")];
    let named = interpreters
        .into_iter()
        .find(|(name, _)| holds(command, name));
    named.map_or(Vec::new(), |(_, extension)| signs_of_extension(extension))
}

/// `own_file` gives the name of the student's file that a runtime means, if it is one of theirs.
pub fn explain(record: &Record, own_file: impl Fn(&str) -> Option<String>) -> Finding {
    let words = as_seen(record.last_words());
    let Account { fact, places } = account(record, &words);
    for (file, line) in places {
        let file =
            own_file(file.trim_start_matches("./")).filter(|file| file.len() < MAX_FILE_NAME);
        if let (Some(file), Ok(line)) = (file, line.parse()) {
            return fact.at(&file, Some(line));
        }
    }
    fact.into()
}

/// For [`explain`]: a runtime may name a file by less than its path.
pub fn among(code: &[(String, String)]) -> impl Fn(&str) -> Option<String> {
    move |file| {
        let file = file
            .rsplit("../")
            .next()
            .unwrap_or(file)
            .trim_start_matches("./");
        let mut names = code.iter().map(|(name, _)| name);
        let is_meant = |name: &&String| *name == file || name.ends_with(&format!("/{file}"));
        names.find(is_meant).cloned()
    }
}

fn account<'a>(record: &Record, words: &'a str) -> Account<'a> {
    let has =
        |sign: CrashSign| record.program.crash_signs.contains(&sign) && words.contains(sign.words);
    let unplaced = |fact| Account {
        fact,
        places: Vec::new(),
    };
    match record.state {
        _ if has(PANIC) => panic(words),
        _ if has(SANITIZERS[0]) && words.contains("AddressSanitizer: ABRT") => abort(words),
        State::Killed(libc::SIGABRT) => abort(words),
        State::Killed(libc::SIGSEGV | libc::SIGBUS) => unplaced(Fact::CrashSegfault),
        State::Killed(libc::SIGFPE) => unplaced(Fact::CrashDivision),
        State::Killed(signal) => unplaced(Fact::CrashSignal { signal }),
        _ if has(TRACEBACK) => traceback(words),
        _ if has(JAVA_EXCEPTION) => java_exception(words),
        _ if has(NODE_EXCEPTION) => node_exception(words),
        _ => match sanitizer::parse(words) {
            Some(report) => unplaced(report.fact()),
            None => unplaced(said(words.trim_end().lines().last())),
        },
    }
}

fn said(cause: Option<&str>) -> Fact {
    let cause = cause.unwrap_or_default().trim().to_owned();
    Fact::CrashPanic { cause }
}

/// `file:line`, with anything after a further colon.
fn place(text: &str) -> Option<(&str, &str)> {
    let mut parts = text.split(':');
    parts.next().zip(parts.next())
}

fn panic(words: &str) -> Account<'_> {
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
    Account {
        fact: said(cause),
        places: Vec::from_iter(place(at)),
    }
}

/// The C library writes "name: file:line: function: Assertion `expression' failed."
fn abort(words: &str) -> Account<'_> {
    let assertion = words.lines().rev().find_map(|line| {
        let (lead, rest) = line
            .split_once(": Assertion `")
            .or(line.split_once(": Assertion '"))?;
        // A function's name may hold colons in C++, and the program's own name may be missing.
        let at = lead
            .split(": ")
            .filter_map(place)
            .find(|(_, line)| line.parse::<u32>().is_ok());
        Some((rest.strip_suffix("' failed.")?, at))
    });
    let (fact, at) = match assertion {
        // The C++ library checks its own containers so.
        Some((_, Some((file, _)))) if file.contains("/c++/") => {
            (Fact::MemoryOutsideContainer, None)
        }
        Some((expression, at)) => {
            let expression = expression.to_owned();
            (Fact::CrashAssertion { expression }, at)
        }
        None if words.contains("has overflowed its stack") => (Fact::CrashStackOverflow, None),
        None => (uncaught_exception(words).unwrap_or(Fact::CrashAbort), None),
    };
    Account {
        fact,
        places: Vec::from_iter(at),
    }
}

fn uncaught_exception(words: &str) -> Option<Fact> {
    let (kind, rest) = words
        .split_once("terminate called after throwing an instance of '")?
        .1
        .split_once('\'')?;
    let what = rest
        .lines()
        .nth(1)
        .and_then(|line| line.trim().strip_prefix("what():"));
    Some(said(Some(&what.map_or(kind.to_owned(), |what| {
        format!("{kind}: {}", what.trim())
    }))))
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
