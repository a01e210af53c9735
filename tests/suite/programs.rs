//! One-exercise assignments around a small program, for tests of a single behaviour.

use std::path::{Path, PathBuf};

use crate::support::{Desk, Report};

const HEADERS: &[&str] = &[
    "stdio", "stdlib", "string", "time", "unistd", "fcntl", "signal", "errno",
];

/// Keeps the crates that Rust submissions need from one test run to the next.
pub fn shared_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("cache-{}", rustix::process::getuid().as_raw()))
}

/// A C program from the body of its `main`. What comes before `// main` goes above it.
pub fn c_program(code: &str) -> String {
    let (above, body) = code.split_once("// main").unwrap_or(("", code));
    let includes: String = HEADERS
        .iter()
        .map(|name| format!("#include <{name}.h>\n"))
        .collect();
    format!("#define _GNU_SOURCE\n{includes}{above}\nint main(void) {{ {body}\nreturn 0; }}\n")
}

/// `spec/` holds an exercise with these keys, in YAML's flow style.
pub fn with_spec(keys: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "spec/assignment.yaml",
        format!("version: 1\nexercises:\n  - {{id: ex, points: 10, {keys}}}\n"),
    );
    desk
}

pub fn scenario(dialogue: &str) -> String {
    format!(
        "scenarios: [{{id: it, dialogue: {}}}]",
        serde_json::json!(dialogue)
    )
}

/// `spec/` plays this dialogue, and `work/` holds this C program.
pub fn c_desk(code: &str, dialogue: &str) -> Desk {
    let desk = with_spec(&format!("language: c, {}", scenario(dialogue)));
    desk.write("work/main.c", c_program(code));
    desk
}

#[track_caller]
pub fn play_c(code: &str, dialogue: &str) -> Report {
    c_desk(code, dialogue).check("spec work")
}

/// Checks `work/` as on a machine that lacks these features.
#[track_caller]
pub fn check_without(desk: &Desk, features: &str, words: &str) -> Report {
    let mut command = desk.bareme(&format!("check {words} --no-cache"));
    command.env("BAREME_DISABLE", desk.disabled_with(features));
    Report::of(command)
}

/// One exercise of a bundled assignment, from one file.
#[track_caller]
pub fn bundled(assignment: &str, exercise: &str, file: &str, source: &str) -> Report {
    Desk::new()
        .without_repairs()
        .write(file, source)
        .check(&format!("{assignment} --exercise {exercise}"))
}

/// What the program printed in the run that a check shows.
pub fn printed(report: &Report, check: &str) -> String {
    let entries = report.check(check)["transcript"].as_array().unwrap().iter();
    entries
        .filter(|entry| entry["from"] == "program")
        .map(|entry| entry["text"].as_str().unwrap())
        .collect()
}

pub fn text_of(desk: &Desk, words: &str) -> String {
    String::from_utf8(desk.bareme(words).output().unwrap().stdout).unwrap()
}

#[track_caller]
pub fn compile(desk: &Desk, compiler: &str, args: &str) {
    let output = desk
        .command(compiler)
        .args(shlex::split(args).unwrap())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
