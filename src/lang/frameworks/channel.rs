//! How a framework's listener and the grader talk.
//!
//! The request is a file that the listener reads and removes before any of the student's code runs:
//! the secret, the microseconds of each test, `list` or `run`, then the tests, each ended by a null byte.
//!
//! The report is a file of events, each ended by a null byte. An event's fields are parted by
//! `\x1f`, and the first is the secret.
//!
//! | Event | Fields | Says that |
//! |---|---|---|
//! | `test` | name | The test exists |
//! | `listed` | | There is no other |
//! | `start`, `end` | name | It starts or ends, and passes if nothing comes between |
//! | `problem` | kind, file, line, texts | The test fails. Outside a test, the file does not load. |
//! | `skip` | file, line | That line skips the test |
//! | `fatal` | cause | The teacher's files are at fault |
//! | `forged` | | A test that must fail has passed |
//!
//! A test whose time is up is ended by `SIGPROF`.

use super::{OWN_NAME, TestReport, TestRequest, TestResult, failure};
use crate::model::launch::Setup;
use crate::model::outcome::{Fact, Finding};
use crate::run::{Record, RunState};

const REQUEST_FILE: &str = ".bareme-request";
const REPORT_FILE: &str = ".bareme-report";

pub(super) fn ask(request: &TestRequest, setup: &mut Setup) {
    let mode = request.tests.map_or("list", |_| "run");
    let mut text = format!("{}\0{}\0{mode}\0", request.secret, request.cpu.as_micros());
    text.extend(
        request
            .tests
            .into_iter()
            .flatten()
            .flat_map(|name| [name, "\0"]),
    );
    setup
        .files
        .push((REQUEST_FILE.to_owned(), text.as_bytes().into()));
}

pub(super) fn read(request: &TestRequest, record: &Record) -> TestReport {
    let events = record
        .folder
        .as_ref()
        .and_then(|folder| folder.read(REPORT_FILE));
    let mut report = parse(
        request,
        &String::from_utf8_lossy(&events.unwrap_or_default()),
    );
    if record.state == RunState::Killed(libc::SIGPROF)
        && let Some(name) = report.unfinished.take()
    {
        report
            .results
            .insert(name, TestResult::failed(out_of_time(request)));
    }
    report
}

fn parse(request: &TestRequest, events: &str) -> TestReport {
    let mut report = TestReport::default();
    let (mut listed, mut result) = (Vec::new(), TestResult::Passed);
    for event in events.split_terminator('\0') {
        let mut fields = event.split('\x1f');
        if fields.next() != Some(&request.secret) {
            report.is_forged = true;
            break;
        }
        let mut next = || fields.next().unwrap_or_default();
        let has_failed = matches!(result, TestResult::Failed(_));
        match next() {
            "test" => listed.push(next().to_owned()),
            "listed" => report.listed = Some(listed.clone()),
            "start" => (report.unfinished, result) = (Some(next().to_owned()), TestResult::Passed),
            "end" => conclude(&mut report, result.clone()),
            "problem" if report.unfinished.is_none() => report.misfits.push(problem(request, next)),
            "problem" if !has_failed => result = TestResult::failed(problem(request, next)),
            "skip" if !has_failed => result = skip(request, next(), next()),
            "fatal" => report.spec_fault = Some(next().to_owned()),
            "forged" => report.is_forged = true,
            _ => {}
        }
    }
    // What a test said before it ended the process is the better account.
    if matches!(result, TestResult::Failed(_)) {
        conclude(&mut report, result);
    }
    report
}

/// A test that runs twice must pass twice.
fn conclude(report: &mut TestReport, result: TestResult) {
    if let Some(name) = report.unfinished.take()
        && !matches!(report.results.get(&name), Some(TestResult::Failed(_)))
    {
        report.results.insert(name, result);
    }
}

/// A framework that knows no file but the test's gives a line, which must then be one that skips.
fn skip(request: &TestRequest, file: &str, line: &str) -> TestResult {
    let is_teachers = request
        .teachers_file(file)
        .is_some_and(|text| match line.parse::<usize>() {
            Ok(line) => text
                .lines()
                .nth(line.saturating_sub(1))
                .is_some_and(|text| {
                    let text = text.to_lowercase();
                    text.contains("ignore") || text.contains("skip")
                }),
            Err(_) => true,
        });
    if is_teachers {
        TestResult::Skipped
    } else {
        TestResult::failed(Fact::TestSkipped)
    }
}

fn problem<'e>(request: &TestRequest, mut next: impl FnMut() -> &'e str) -> Finding {
    let (kind, file, line) = (next(), next(), next());
    let mut text = || next().replace(OWN_NAME, "");
    let fact = match kind {
        "comparison" => Fact::ComparisonFalse {
            expression: text(),
            left: text(),
            right: text(),
        },
        "assertion" => Fact::AssertionFalse { expression: text() },
        "raised" => Fact::CrashPanic { cause: text() },
        "missing" => Fact::FunctionMissing { name: text() },
        "misfit" => Fact::DriverMismatch { cause: text() },
        "import" => Fact::ModuleAbsent { name: text() },
        "unread" => Fact::NameNeedsInput { name: text() },
        "unset" => Fact::NameNotSet {
            name: text(),
            cause: text(),
        },
        "exit" => Fact::EndedInCall,
        "time" => out_of_time(request),
        _ => failure(&text()),
    };
    match line.parse() {
        Ok(line) => fact.at(file, Some(line)),
        Err(_) => fact.into(),
    }
}

fn out_of_time(request: &TestRequest) -> Fact {
    Fact::LimitCpu {
        seconds: request.cpu.as_secs_f64(),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// `S` stands for the secret, `|` for what parts fields, and `;` for what ends an event.
    fn parsed(events: &str) -> TestReport {
        let files = vec![("t.c".to_owned(), b"a();\nTEST_IGNORE();\n"[..].into())];
        let request = TestRequest::new(None, Duration::ZERO, &files);
        let events = events.replace('|', "\x1f").replace(';', "\0");
        parse(&request, &events.replace('S', &request.secret))
    }

    #[test]
    fn an_event_without_the_secret_is_a_forgery() {
        assert!(!parsed("S|start|a;S|end;").is_forged);
        for events in [
            "S|start|a;x|end;",
            "done\nS|start|a;",
            "S|start|a;S|end;passed",
        ] {
            assert!(parsed(events).is_forged, "{events}");
        }
    }

    #[test]
    fn only_a_test_that_ends_passes() {
        let report = parsed("S|start|a;S|end;S|start|b;");
        assert!(matches!(report.results["a"], TestResult::Passed));
        assert_eq!(
            (report.results.len(), report.unfinished),
            (1, Some("b".to_owned()))
        );
    }

    #[test]
    fn a_failure_is_never_undone() {
        for events in [
            "S|start|a;S|problem|failed|||no;S|skip|t.c|2;S|end;",
            "S|start|a;S|problem|failed|||no;S|end;S|start|a;S|end;",
            "S|start|a;S|problem|failed|||no;",
        ] {
            assert!(
                matches!(parsed(events).results["a"], TestResult::Failed(_)),
                "{events}"
            );
        }
    }

    #[test]
    fn only_the_teachers_line_skips() {
        let result =
            |place| parsed(&format!("S|start|a;S|skip|{place};S|end;")).results["a"].clone();
        assert!(matches!(result("t.c|2"), TestResult::Skipped));
        assert!(matches!(result("t.c|1"), TestResult::Failed(_)));
        assert!(matches!(result("m.c|"), TestResult::Failed(_)));
    }
}
