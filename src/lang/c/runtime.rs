//! How the C library, the C++ library and the sanitizers stop a program.

use super::sanitizer;
use crate::lang::Runtime;
use crate::lang::crash::{CrashReport, place, said, shows};
use crate::model::launch::{CrashProof, CrashSign};
use crate::model::outcome::Fact;
use crate::run::{Record, RunState};

const SANITIZERS: [CrashSign; 3] = [
    CrashSign {
        status: 1,
        words: "ERROR: AddressSanitizer",
        proof: CrashProof::Words,
    },
    CrashSign {
        status: 1,
        words: ": runtime error: ",
        proof: CrashProof::Words,
    },
    CrashSign {
        status: 66,
        words: sanitizer::RACE,
        proof: CrashProof::Words,
    },
];

/// Only a program that is built with sanitizers carries it. Any program can abort.
pub static RUNTIME: Runtime = Runtime {
    extensions: &[],
    interpreters: &[],
    symbols: &["__asan_init", "__ubsan_handle", "__tsan_init"],
    crash_signs: &SANITIZERS,
    env: &[
        (
            "ASAN_OPTIONS",
            "detect_leaks=0:verify_asan_link_order=0:symbolize=0:color=never:handle_abort=1:max_malloc_fill_size=16777216",
        ),
        // The leak checker needs `ptrace`, and would fail a right program.
        ("LSAN_OPTIONS", "detect_leaks=0"),
        (
            "TSAN_OPTIONS",
            "symbolize=0:color=never:halt_on_error=1:atexit_sleep_ms=0:die_after_fork=0:detect_deadlocks=0:report_thread_leaks=0:report_signal_unsafe=0:report_mutex_bugs=0:report_destroy_locked=0",
        ),
        ("UBSAN_OPTIONS", "color=never:symbolize=0"),
    ],
    steady: None,
    watch: None,
    read,
};

fn read<'a>(record: &Record, words: &'a str) -> Option<CrashReport<'a>> {
    let has_aborted =
        shows(record, words, SANITIZERS[0]) && words.contains("AddressSanitizer: ABRT");
    match record.state {
        _ if has_aborted => Some(abort(words)),
        RunState::Killed(libc::SIGABRT) => Some(abort(words)),
        RunState::Killed(_) => None,
        _ => Some(sanitizer::parse(words)?.fact().into()),
    }
}

/// The C library writes "name: file:line: function: Assertion `expression' failed."
fn abort(words: &str) -> CrashReport<'_> {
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
        None => (uncaught_exception(words).unwrap_or(Fact::CrashAbort), None),
    };
    CrashReport {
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
