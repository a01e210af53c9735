//! Judges scripted programs: nothing here is compiled or started.

use std::io;
use std::sync::{Arc, Mutex};

use super::{Setting, judge};
use crate::lang::{Build, Checked, Checking, Driver, Project};
use crate::model::launch::{Program, Setup};
use crate::model::outcome::{Fact, Finding, Status, Verdicts};
use crate::run::sandbox::Limit;
use crate::run::{Conversation, Input, Launcher, Observed, Record, RunState, Turn};
use crate::spec::{Assignment, SpecFolder};

/// What a program prints once it has had these lines, and how it then stands.
type Script = fn(&[String]) -> (String, RunState);

struct Scripted {
    script: Script,
    /// The arguments of each run of the checked build.
    checked_runs: Mutex<Vec<Vec<String>>>,
}

struct Playing {
    script: Script,
    record: Record,
}

impl Launcher for Scripted {
    fn converse(&self, program: &Program, setup: Setup) -> io::Result<Box<dyn Conversation>> {
        if program.address_sanitizer {
            self.checked_runs.lock().unwrap().push(setup.args.clone());
        }
        let (output, state) = (self.script)(&[]);
        let record = Record {
            program: program.clone(),
            setup,
            turns: vec![Turn {
                input: None,
                output,
            }],
            state,
            raw_output: Vec::new(),
            errors: String::new(),
            observed: Observed {
                library_loaded: true,
                ..Observed::default()
            },
            last_turn_span: Default::default(),
            refused_call: None,
            folder: None,
        };
        let script = self.script;
        Ok(Box::new(Playing { script, record }))
    }

    fn pipe(&self, _: &Program, _: Setup, _: Arc<[u8]>) -> io::Result<Record> {
        Err(io::Error::other("no pipes on this machine"))
    }
}

impl Conversation for Playing {
    fn state(&self) -> RunState {
        self.record.state
    }

    fn turns(&self) -> &[Turn] {
        &self.record.turns
    }

    fn send(&mut self, input: Input) -> io::Result<()> {
        if self.state() == RunState::Waiting {
            let text = |input: Input| match input {
                Input::Line(line) => line,
                _ => "^D".to_owned(),
            };
            let lines: Vec<_> = self
                .record
                .inputs()
                .into_iter()
                .chain([input.clone()])
                .map(text)
                .collect();
            let (output, state) = (self.script)(&lines);
            let input = Some(input);
            self.record.turns.push(Turn { input, output });
            self.record.state = state;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<Record> {
        Ok(self.record)
    }
}

struct Unbuilt;

impl Project for Unbuilt {
    fn checked(&self, _: Checking, _: Option<&Driver>) -> crate::model::error::Result<Checked> {
        Ok(Checked::Built(Program {
            address_sanitizer: true,
            ..Program::default()
        }))
    }

    fn crash(&self, _: &Record) -> Finding {
        Fact::CrashSegfault.into()
    }
}

/// Also returns the arguments of each checked run.
fn judged(keys: &str, script: Script) -> (Verdicts, Vec<Vec<String>>) {
    let source = format!("version: 1\nexercises: [{{id: ex, points: 1, language: c, {keys}}}]");
    let assignment = Assignment::draft(SpecFolder::Disk("spec.yaml".into()), &source).unwrap();
    let scripted = Arc::new(Scripted {
        script,
        checked_runs: Mutex::default(),
    });
    let launcher: Arc<dyn Launcher> = scripted.clone();
    let setting = Setting {
        launcher: &launcher,
        exercise: &assignment.exercises[0],
        seed: 1,
        reference: None,
        fail_fast: false,
    };
    let code = vec![("main.c".to_owned(), String::new())];
    let verdicts = judge(setting, &Build::new(Program::default(), code, Unbuilt));
    let checked_runs = scripted.checked_runs.lock().unwrap().clone();
    (verdicts, checked_runs)
}

fn doubles(lines: &[String]) -> (String, RunState) {
    match lines.first().map(|line| line.parse::<i32>()) {
        None => ("n? ".to_owned(), RunState::Waiting),
        Some(Ok(number)) => (format!("{}\n", 2 * number), RunState::Exited(0)),
        Some(Err(_)) => (String::new(), RunState::Exceeded(Limit::Cpu)),
    }
}

#[test]
fn cases_are_called_alike_only_when_their_diffs_are() {
    let table = "cases: [{n: 1, r: 2}, {n: 2, r: 5}, {n: 3, r: 7}, {n: '+3', r: 7}]";
    let (verdicts, _) = judged(
        &format!("scenarios: [{{id: a, {table}, dialogue: 'n? [[{{{{n}}}}]] {{{{r}}}}'}}]"),
        doubles,
    );
    let verdict = &verdicts.checks["a"];
    let alike: Vec<_> = verdict
        .findings
        .iter()
        .map(|finding| finding.alike_cases.join(" "))
        .collect();
    assert_eq!(
        (verdict.credit, alike),
        (1.0, vec![String::new(), "+3".to_owned()])
    );
    assert!(
        verdict.findings[1]
            .transcript
            .iter()
            .any(|entry| entry.text == "3\n")
    );
}

#[test]
fn after_three_limits_the_rest_of_that_check_alone_is_not_run() {
    let (verdicts, _) = judged(
        "scenarios: [{id: a, each: {c: [a..d]}, dialogue: 'n? [[{{c}}]] 0'}, {id: b, dialogue: 'n? [[1]] 2'}]",
        doubles,
    );
    let last = verdicts.checks["a"].findings.last().unwrap();
    assert_eq!(last.fact, Fact::NotRunLimits);
    assert_eq!(verdicts.checks["b"].status, Status::Passed);
}

#[test]
fn a_loop_that_needs_the_end_of_input_is_named() {
    let (verdicts, _) = judged("scenarios: [{id: a, dialogue: 'n? [[^D]] bye'}]", doubles);
    assert_eq!(verdicts.findings[0].fact, Fact::HintEndedInput);
    let (verdicts, _) = judged("scenarios: [{id: a, dialogue: 'n? [[x]] bye'}]", doubles);
    assert_eq!(verdicts.findings, []);
}

#[test]
fn the_memory_check_repeats_each_distinct_run_once() {
    let scenario =
        |id: &str, arg: &str| format!("{{id: {id}, args: [{arg}], dialogue: 'n? [[1]] 2'}}");
    let scenarios = [scenario("a", "x"), scenario("b", "y"), scenario("c", "x")].join(", ");
    let (verdicts, runs) = judged(
        &format!("memory_checks: true, scenarios: [{scenarios}]"),
        doubles,
    );
    assert_eq!(verdicts.checks["memory"].status, Status::Passed);
    assert_eq!(runs, [["x"], ["y"]]);
}

#[test]
fn a_launch_that_fails_is_an_error_of_that_check_alone() {
    let (verdicts, _) = judged(
        "scenarios: [{id: a, output: x}, {id: b, dialogue: 'n? [[1]] 2'}]",
        doubles,
    );
    let statuses = ["a", "b"].map(|id| verdicts.checks[id].status);
    assert_eq!(statuses, [Status::Error, Status::Passed]);
    assert!(verdicts.has_error());
}
