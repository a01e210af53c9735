//! Lateness, on worksheets that a real Moodle wrote. Each first name says the case.

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;

use super::fixtures::*;
use crate::support::Desk;

const PARIS: &str = include_str!("../../moodle/lateness.csv");
const TOKYO: &str = include_str!("../../moodle/lateness-tokyo.csv");
const DUE: &str = "due: 2026-12-20T23:59, per_day: 10%";
/// Draft, Evening, Extension, Late, Ontime and Override.
const ONLY_LATE_IS_LATE: [u64; 6] = [0, 0, 0, 2, 0, 0];

fn class(late: &str) -> Desk {
    let desk = desk();
    desk.write("spec/assignment.yaml", format!("{SPEC}late: {{{late}}}\n"));
    for (name, number) in [
        ("Draft", 5),
        ("Evening", 8),
        ("Extension", 6),
        ("Late", 7),
        ("Ontime", 1),
        ("Override", 4),
    ] {
        desk.write(
            &format!("class/{name} Élève_{number}_assignsubmission_file/one.c"),
            ONE,
        );
    }
    desk
}

#[track_caller]
fn with_sheet(desk: &Desk, sheet: &str) -> Assert {
    grade(
        desk.write("sheet.csv", sheet),
        "class --worksheet sheet.csv",
    )
    .success()
}

fn days_late(desk: &Desk) -> Vec<u64> {
    let days = |student: &serde_json::Value| student["final"]["days_late"].as_u64().unwrap_or(0);
    students(desk).iter().map(days).collect()
}

#[test]
fn moodle_s_extensions_and_due_dates_count_and_a_draft_is_named() {
    let desk = class(DUE);
    with_sheet(&desk, PARIS)
        .stdout(contains("never submitted: Draft Élève (5)\n"))
        .stdout(contains("Moodle finds").not());
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
    assert!(
        unzip(&desk, "out/feedback.zip")[0]
            .1
            .contains("This is a draft")
    );
}

#[test]
fn a_worksheet_from_another_zone_gives_the_same_marks() {
    let desk = class(&format!("{DUE}, zone: europe/paris"));
    with_sheet(&desk, TOKYO).stdout(contains("is another: Evening Élève (8)\n"));
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
}

#[test]
fn a_german_worksheet_is_read_and_filled() {
    let german = [
        (
            "Identifier,\"Full name\",\"Email address\",Status",
            "ID,Name,E-Mail,Stand",
        ),
        ("\"Due date\"", "Fällig"),
        (",Grade,\"Maximum grade\"", ",Bewertung,Bestwertung"),
        ("Participant ", "Teilnehmer/in"),
        ("20.00", "\"20,00\""),
        ("Draft (not submitted)", "Entwurf (nicht abgegeben)"),
        ("1 day 10 hours late", "1 Tag 10 Stunden zu spät"),
        (" December", ". Dezember"),
        ("Sunday", "Sonntag"),
        ("11:59 PM", "23:59"),
    ];
    let sheet = german.iter().fold(PARIS.to_owned(), |sheet, (from, to)| {
        sheet.replace(from, to)
    });
    let desk = class(DUE);
    with_sheet(&desk, &sheet).stdout(contains("never submitted: Draft"));
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
    let late = &cells(&desk.read("out/worksheet.csv"), b',')[2];
    assert_eq!(late[7], "12.8");
    assert!(late[12].contains("2 days late"));
}

#[test]
fn a_deadline_that_passes_an_extension_replaces_it() {
    let desk = class("due: 2026-12-23, per_day: 10%");
    desk.write("out/overrides.csv", "student,due\n7,2026-12-21\n");
    with_sheet(&desk, PARIS).stdout(contains("is another: Late Élève (7)\n"));
    assert_eq!(days_late(&desk), [0; 6]);
}

#[test]
fn new_work_does_not_take_the_time_of_an_old_worksheet() {
    let desk = class(DUE);
    with_sheet(&desk, PARIS);
    grade(&desk, "class").success();
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
    desk.write("class/Late Élève_7_assignsubmission_file/two.c", TWO);
    for _ in 0..2 {
        grade(&desk, "class")
            .success()
            .stdout(contains("--worksheet: Late Élève (7)\n"));
        assert_eq!(days_late(&desk), [0; 6]);
    }
    with_sheet(&desk, PARIS);
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
}

#[test]
fn the_grace_comes_off_every_delay() {
    let desk = class(&format!("{DUE}, grace: 12h"));
    with_sheet(&desk, PARIS).stdout(contains("Moodle finds").not());
    assert_eq!(days_late(&desk), [0, 0, 0, 1, 0, 0]);
}

#[test]
fn two_commits_at_one_instant_get_one_mark() {
    let desk = desk();
    for (name, date) in [
        ("a", "2026-12-20T23:30:00+0100"),
        ("b", "2026-12-21T07:30:00+0900"),
    ] {
        desk.write(&format!("class/{name}/one.c"), ONE);
        for words in [
            "init -q",
            "add .",
            "-c user.name=a -c user.email=a@example.com commit -qm work",
        ] {
            let mut git = desk.command("git");
            git.args(["-C", &format!("class/{name}")])
                .args(words.split(' '));
            assert!(
                git.env("GIT_COMMITTER_DATE", date)
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }
    desk.write("spec/assignment.yaml", format!("{SPEC}late: {{{DUE}}}\n"));
    grade(&desk, "class")
        .success()
        .stdout(contains("at UTC+01:00"));
    assert_eq!(days_late(&desk), [0, 0]);
    desk.write(
        "spec/assignment.yaml",
        format!("{SPEC}late: {{{DUE}, zone: Europe/Athens}}\n"),
    );
    grade(&desk, "class")
        .success()
        .stdout(contains("UTC").not());
    assert_eq!(days_late(&desk), [1, 1]);
}

#[test]
fn a_policy_that_can_be_misread_is_refused() {
    for (late, cause) in [
        ("due: 2026-12-20, per_day: 1", "could mean points"),
        (
            "due: 2026-12-20, per_day: 10%, zone: Paris",
            "not a time zone",
        ),
        ("due: 2026-12-20, per_day: 10%, grace: 15", "not a delay"),
    ] {
        grade(&class(late), "class").code(2).stderr(contains(cause));
    }
}
