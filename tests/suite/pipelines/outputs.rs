//! Several reports from one run, hidden checks, and the exit status.

use predicates::str::contains;

use super::*;
use crate::support::edited;

#[test]
fn one_run_writes_every_format_and_still_tells_the_terminal() {
    let desk = course(SQUARE);
    let (exit, shown) = check(&desk, &every_format());
    assert_eq!(exit, 1);
    assert!(shown.ends_with("Mark: 4 / 10\n"), "{shown}");
    // Classroom 50 alone carries a date.
    for format in FORMATS
        .into_iter()
        .filter(|&format| format != "classroom50")
    {
        assert_eq!(
            desk.read(&format!("out/{format}")),
            check(&desk, &format!("--format {format}")).1,
            "{format}"
        );
    }
}

#[test]
fn no_format_shows_a_hidden_check_unless_asked() {
    let desk = course(SQUARE);
    check(&desk, &every_format());
    for format in FORMATS {
        let report = desk.read(&format!("out/{format}"));
        assert!(
            report.contains("Negative") && report.contains("Hidden check 1"),
            "{format}: {report}"
        );
        assert_eq!(
            SECRETS.iter().find(|secret| report.contains(*secret)),
            None,
            "{format}"
        );
    }
    check(&desk, &format!("--reveal {}", every_format()));
    for format in FORMATS {
        assert!(
            desk.read(&format!("out/{format}")).contains("Secret title"),
            "{format}"
        );
    }
}

#[test]
fn reports_that_would_collide_are_refused_before_grading() {
    let desk = course(RIGHT);
    for (words, complaint) in [
        ("--format json --format junit", "only one report"),
        (
            "--format json=a --format junit=./a",
            "cannot both be written",
        ),
        ("--format json=work/main.c", "is a source file"),
        ("--format xml", "possible values"),
        ("--format json=", "a value is required"),
    ] {
        desk.bareme(&format!("check spec work {words}"))
            .assert()
            .code(2)
            .stdout("")
            .stderr(contains(complaint));
    }
}

#[test]
fn a_report_that_cannot_be_written_is_the_graders_fault_and_spares_the_others() {
    let desk = course(RIGHT);
    let mut command =
        desk.bareme("check spec work --format junit=work/main.c/x --format json=r.json");
    command
        .assert()
        .code(3)
        .stderr(contains("cannot write work/main.c/x"));
    assert_eq!(json(&desk.read("r.json"))["score"], 10);
}

#[test]
fn min_score_lets_a_job_pass_below_full_marks() {
    let desk = course(SQUARE);
    for (threshold, exit) in [
        ("0", 0),
        ("4", 0),
        ("3,5", 0),
        ("40%", 0),
        ("4.01", 1),
        ("41%", 1),
        ("10.5", 2),
        ("nan", 2),
        ("-1", 2),
    ] {
        assert_eq!(
            check(&desk, &format!("--min-score={threshold}")).0,
            exit,
            "{threshold}"
        );
    }
}

#[test]
fn min_score_does_not_excuse_a_fault_of_the_grader() {
    course(RIGHT)
        .bareme("check spec work --min-score 0")
        .env("CC", "no-such-compiler")
        .assert()
        .code(3);
}

#[test]
fn a_check_that_the_machine_skips_costs_a_right_program_nothing() {
    let desk = course(RIGHT);
    let spec = edited(
        SPEC,
        "    scenarios:",
        "    rules: [{id: rule, weight: 10, forbid: goto}]\n    scenarios:",
    );
    desk.write("spec/assignment.yaml", spec);
    assert!(
        desk.command("cc")
            .args(["work/main.c", "-o", "built"])
            .status()
            .unwrap()
            .success()
    );
    let (exit, report) = check(
        &desk,
        "--exe built --min-score 9 --format gradescope --format json=r.json",
    );
    assert_eq!(json(&desk.read("r.json"))["max"], 5);
    assert_eq!((exit, json(&report)["score"].as_f64()), (0, Some(10.0)));
}
