//! `bareme verify --mutate`

use predicates::str::contains;

use super::{BIG, SMALL, codes, lab, spec, verify};
use crate::support::{Desk, edited};

#[test]
fn a_weak_spec_lists_its_survivors_as_diffs() {
    let desk = lab(&spec("", &[BIG]));
    let output = desk
        .bareme("verify lab --seeds 1 --mutate")
        .assert()
        .code(1);
    output
        .stdout(contains(r#"+    puts(n >= 9 ? "big" : "small");"#))
        .stdout(contains(r#""big" : "xyz""#));
}

#[test]
fn free_passages_leave_the_count() {
    let scenarios = [SMALL, BIG].map(|scenario| edited(scenario, "Number? ", "{{...}}"));
    let desk = lab(&spec(
        "free: ['printf({{...}});']",
        &[&scenarios[0], &scenarios[1]],
    ));
    let report = verify(&desk, "lab --mutate --min-killed 100");
    let mutants = &report.json["mutants"];
    assert_eq!(
        (report.exit, &mutants["killed"], &mutants["free"]),
        (0, &mutants["total"], &2.into())
    );
    assert!(mutants["total"].as_u64().unwrap() >= 8);
}

#[test]
fn rust_mutants_that_do_not_compile_are_not_counted_and_endless_ones_die() {
    let desk = Desk::new();
    desk.write(
        "count.rs",
        r#"fn main() { let mut n: u8; n = 0; while n < 2 { n += 1; } println!("{n}"); }"#,
    );
    desk.bareme("new lab --from count.rs").assert().success();
    let report = verify(&desk, "lab --mutate --min-killed 0");
    let mutants = &report.json["mutants"];
    assert!(mutants["not_compiled"].as_u64().unwrap() >= 2);
    let survivors = mutants["survivors"].as_array().unwrap();
    assert!(
        survivors
            .iter()
            .all(|survivor| survivor["fault"] == "constant"),
        "{survivors:?}"
    );
    assert_eq!(
        mutants["killed"].as_u64().unwrap() + survivors.len() as u64,
        mutants["total"]
    );
}

#[test]
fn a_referee_that_breaks_on_a_mutant_has_not_killed_it() {
    let desk = lab(&spec("", &["{id: judged, referee: judge.rhai}"]));
    let script = r#"let run = start();
        if run.send(10).contains("xyz") { throw "lost"; }
        if run.output.contains("big") { pass("judged") } else { fail("judged", #{ en: "Not big." }) }"#;
    desk.write("lab/judge.rhai", script);
    let report = verify(&desk, "lab --mutate --min-killed 0");
    assert_eq!(
        (report.exit, codes(&report, "failed")),
        (2, vec!["mutant-unjudged"])
    );
}
