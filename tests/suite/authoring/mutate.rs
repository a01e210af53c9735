//! `bareme verify --mutate`

use predicates::str::contains;

use super::{BIG, SMALL, codes, lab, spec, verify};
use crate::support::{Desk, Report, edited};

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

#[test]
fn mutants_that_share_a_build_meet_the_same_fates() {
    let desk = Desk::new();
    desk.write(
        "sum.c",
        r#"#include <stdio.h>
        #define LAST 4
        static int sum(int n) { return n < 1 ? 0 : n + sum(n - 1); }
        void show(const char *name, int values[], int (*f)(int)) { static int calls; printf("%s %d %d\n", name, f(values[1]), ++calls); }
        int main(int count, char **words) {
            int values[] = {7, LAST, 9}, *last = values + 2, i = 0;
        again:
            show("sum", values, sum);
            if (++i < 2) goto again;
            printf("%d\n", (int)(last - values));
        }"#,
    );
    desk.bareme("new lab --from sum.c").assert().success();
    let [shared, apart] = ["", "variants"].map(|without| {
        let mut command = desk.bareme("verify lab --seeds 1 --mutate --min-killed 0");
        command.env("BAREME_DISABLE", without);
        Report::of(command).json["mutants"].clone()
    });
    assert_eq!(shared, apart);
    assert!(shared["killed"].as_u64() > Some(20) && shared["not_compiled"].as_u64() > Some(0));
    assert!(!shared["survivors"].as_array().unwrap().is_empty());
}

#[test]
fn a_survivor_comes_with_a_scenario_that_kills_it() {
    let survivors = |scenarios: &[&str]| {
        let report = verify(&lab(&spec("", scenarios)), "lab --mutate");
        report.json["mutants"]["survivors"]
            .as_array()
            .unwrap()
            .clone()
    };
    let is_nine =
        |survivor: &serde_json::Value| survivor["diff"].as_str().unwrap().contains(">= 9");
    let before = survivors(&[BIG]);
    let item = before.iter().find(|one| is_nine(one)).unwrap()["scenario"]
        .as_str()
        .unwrap();
    let [scenario]: [serde_json::Value; 1] = serde_yaml::from_str(item).unwrap();
    assert!(!survivors(&[BIG, &scenario.to_string()]).iter().any(is_nine));
}
