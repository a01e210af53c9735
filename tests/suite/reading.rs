//! The report as a student reads it.

use predicates::prelude::*;
use predicates::str::contains;

use crate::programs::{c_desk, c_program, text_of, with_spec};
use crate::support::{Desk, edited, reference};

#[test]
fn the_language_follows_the_flag_then_the_locale() {
    let desk = c_desk("puts(\"b\");", "a");
    desk.bareme("check spec work")
        .env("LC_ALL", "fr_CH.UTF-8")
        .assert()
        .code(1)
        .stdout(contains("attendu"))
        .stdout(contains("Note : 0 / 10"));
    desk.bareme("check spec work --lang en")
        .env("LC_ALL", "fr_CH.UTF-8")
        .assert()
        .stdout(contains("Mark: 0 / 10"));
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let desk = c_desk("puts(\"b\");", "a");
    desk.bareme("check spec work")
        .assert()
        .stdout(contains("\x1b").not());
    for (no_color, coloured) in [("", true), ("1", false)] {
        let mut command = desk.command(crate::support::BAREME);
        command
            .args(["check", "spec", "work"])
            .env("TERM", "xterm")
            .env("NO_COLOR", no_color);
        assert_eq!(
            rexpect::session::spawn_command(command, Some(60_000))
                .unwrap()
                .exp_eof()
                .unwrap()
                .contains('\x1b'),
            coloured
        );
    }
}

#[test]
fn a_students_escapes_never_reach_the_reader() {
    let desk = with_spec("language: c, match: exact, scenarios: [{id: it, dialogue: a}]");
    desk.write(
        "work/\x1b]0;x\x07.c",
        c_program(
            "#warning \x1b[5m\n// main\nputs(\"\\033]0;title\\007\\033[2J\\u202e\\n::error::100% ##[x]\");",
        ),
    );
    let output = desk
        .bareme("check spec work")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains('␛') && text.contains("100"), "{text}");
    for hostile in ["\x1b]", "\x1b[2J", "\x1b[5m", "\x07", "\u{202e}", "##["] {
        assert!(!text.contains(hostile), "{hostile:?}");
    }
    assert!(
        text.lines()
            .all(|line| !line.trim_start().starts_with("::"))
    );
}

#[test]
fn cases_that_fail_alike_are_shown_once_in_each_check() {
    let desk = Desk::new();
    let text = text_of(
        desk.write(
            "exo3.c",
            edited(&reference("cm1/exo3.c"), "\"autre\"", "\"minuscule\""),
        ),
        "check cm1 --exercise exo3",
    );
    assert_eq!(text.matches("expected │").count(), 4, "{text}");
    assert!(
        text.contains("The same in 25 other cases") && !text.contains("Same cause"),
        "{text}"
    );
}

#[test]
fn an_absent_bonus_is_no_failure() {
    let report = Desk::new()
        .write("main.rs", reference("nombre-secret/src/main.rs"))
        .check("nombre-secret");
    assert_eq!(
        (
            report.assert_status("passed").exit,
            &report.exercises()[1]["status"]
        ),
        (0, &"missing".into())
    );
}

#[test]
fn a_hidden_scenario_does_not_show_through_a_behaviour() {
    let desk = with_spec(
        "language: c, behaviours: [{id: wording}], scenarios: [{id: private, hidden: true, dialogue: \"[[1234]]\\nthe answer is here\"}]",
    );
    desk.write(
        "work/main.c",
        c_program("getchar(); puts(\"the answer is there\");"),
    );
    let report = desk.check("spec work");
    assert_eq!(report.failed_checks(), ["wording"]);
    assert!(
        ["1234", "private", "the answer"]
            .iter()
            .all(|hidden| !report.json.to_string().contains(hidden))
    );
    assert!(
        desk.check("spec work --reveal")
            .json
            .to_string()
            .contains("1234")
    );
}

#[test]
fn a_wrong_call_exits_2_and_says_what_would_do() {
    let desk = Desk::new();
    desk.write("notes.txt", "");
    for (words, complaint) in [
        ("cm2", "cm1"),
        ("notes.txt", "cm1"),
        ("cm1 nowhere", "nowhere"),
        ("cm1 --exercise exo9", "exo5"),
        ("devine --exe notes.txt", "without --exe"),
    ] {
        desk.bareme(&format!("check {words}"))
            .assert()
            .code(2)
            .stdout("")
            .stderr(contains(complaint));
    }
}

#[test]
fn a_comma_that_yaml_takes_for_the_end_of_a_value_is_refused() {
    let desk =
        with_spec("language: c, scenarios: [{id: it, cases: [{v: 3,5}], dialogue: \"{{v}}\"}]");
    desk.bareme("check spec")
        .assert()
        .code(2)
        .stderr(contains("in quotes"));
}
