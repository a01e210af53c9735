//! Writing an assignment, proving it sound, and handing it out.

mod commands;
mod docs;
mod generated;
mod keys;
mod mutate;
mod new;
mod record;
mod spec_errors;
mod students;
mod tolerance;
mod verify;

use serde_json::Value;

use crate::support::{Desk, Report};

/// Says whether a number is big.
const SOLUTION: &str = r#"#include <stdio.h>
int main(void) {
    int n;
    printf("Number? ");
    scanf("%d", &n);
    puts(n >= 10 ? "big" : "small");
}
"#;

const SMALL: &str = r#"{id: small, dialogue: "Number? [[9]]small"}"#;
const BIG: &str = r#"{id: big, dialogue: "Number? [[10]]big"}"#;

/// A spec of one C exercise worth 10 points. `keys` are the exercise's other lines.
fn spec(keys: &str, scenarios: &[&str]) -> String {
    let keys: String = keys.lines().map(|line| format!("    {line}\n")).collect();
    let scenarios: String = scenarios
        .iter()
        .map(|scenario| format!("      - {scenario}\n"))
        .collect();
    format!(
        "version: 1\nreference: reference\nexercises:\n  - id: size\n    points: 10\n    language: c\n{keys}    scenarios:\n{scenarios}"
    )
}

/// A desk with the assignment `lab`, whose reference is [`SOLUTION`].
fn lab(spec: &str) -> Desk {
    let desk = Desk::new();
    desk.write("lab/assignment.yaml", spec)
        .write("lab/reference/size.c", SOLUTION);
    desk
}

#[track_caller]
fn verify(desk: &Desk, words: &str) -> Report {
    Report::of(desk.bareme(&format!("verify --seeds 2 {words}")))
}

fn proofs(report: &Report) -> &[Value] {
    report.json["proofs"].as_array().unwrap()
}

/// The codes of the proofs with this status.
fn codes<'a>(report: &'a Report, status: &str) -> Vec<&'a str> {
    let proofs = proofs(report)
        .iter()
        .filter(|proof| proof["status"] == status);
    proofs
        .map(|proof| proof["code"].as_str().unwrap())
        .collect()
}
