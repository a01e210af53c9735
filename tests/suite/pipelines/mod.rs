//! Reports for other programs, exports to platforms, the library and the help.

mod export;
mod forgery;
mod github;
mod gradebooks;
mod help;
mod junit;
mod library;
mod outputs;
mod workflows;

use serde_json::Value;

use crate::support::Desk;

/// Ten points: 4 in plain sight, 2 that show only their verdict, and 4 hidden.
const SPEC: &str = r#"version: 1
title: Doubling
exercises:
  - id: double
    points: 10
    language: c
    source: "*.c"
    scenarios:
      - {id: small, title: "Small, 100%: easy", weight: 4, dialogue: "[[2]]\n4"}
      - {id: negative, title: Negative, weight: 2, hidden: details, dialogue: "[[-31337]]\n-62674"}
      - {id: secret-name, title: Secret title, weight: 4, hidden: true, dialogue: "[[424242]]\n848484"}
"#;
const SECRETS: [&str; 6] = [
    "31337",
    "62674",
    "secret-name",
    "Secret title",
    "424242",
    "848484",
];
const FORMATS: [&str; 9] = [
    "text",
    "json",
    "junit",
    "markdown",
    "html",
    "github",
    "gradescope",
    "vpl",
    "classroom50",
];

const RIGHT: &str = r#"printf("%d\n", 2 * n);"#;
/// Earns the 4 visible points only.
const SQUARE: &str = r#"printf("%u\n", (unsigned) n * n);"#;

/// A program that reads `n`, and has this statement on line 5.
fn program(statement: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\nint n;\nif (scanf(\"%d\", &n) != 1) return 1;\n{statement}\n}}\n"
    )
}

/// `spec/assignment.yaml`, and a submission in `work/`.
fn course(statement: &str) -> Desk {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC)
        .write("work/main.c", program(statement));
    desk
}

/// The exit status and standard output of `bareme check spec work` with these words.
fn check(desk: &Desk, words: &str) -> (i32, String) {
    finished(
        desk.bareme(&format!("check spec work {words}"))
            .output()
            .unwrap(),
    )
}

/// The words that write each format to `out/FORMAT`.
fn every_format() -> String {
    FORMATS
        .map(|format| format!("--format {format}=out/{format}"))
        .join(" ")
}

fn finished(output: std::process::Output) -> (i32, String) {
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

#[track_caller]
fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Every grade that VPL would read. It keeps the last.
fn vpl_grades(output: &str) -> Vec<&str> {
    output
        .lines()
        .filter_map(|line| line.strip_prefix("Grade :=>>"))
        .collect()
}

/// The lines that GitHub's runner would obey, but for those that stop and resume commands.
fn workflow_commands(log: &str) -> Vec<&str> {
    let mut resume = None;
    let mut obeyed = Vec::new();
    for line in log.split(['\n', '\r']).map(str::trim_start) {
        if let Some(token) = &resume {
            resume = resume.clone().filter(|_| line != token);
        } else if let Some(token) = line.strip_prefix("::stop-commands::") {
            resume = Some(format!("::{token}::"));
        } else if line.starts_with("::") || line.contains("##[") {
            obeyed.push(line);
        }
    }
    assert_eq!(resume, None, "commands were left off");
    obeyed
}
