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
fn another_zone_changes_no_mark_at_the_edge_of_a_grace_or_of_an_extension() {
    // Moodle shows due dates only where somebody has an override.
    let without_due_dates = |sheet: &str| sheet.replace("\"Due date\"", "Other");
    for (grace, extension, days) in [
        ("2041min", "", [0; 6]),
        ("601min", "", [0, 0, 0, 1, 0, 0]),
        ("0min", "7,2026-12-22T10:00", [0; 6]),
    ] {
        for sheet in [PARIS, TOKYO, &without_due_dates(TOKYO)] {
            let desk = class(&format!("{DUE}, grace: {grace}"));
            desk.write("out/overrides.csv", format!("student,due\n{extension}\n"));
            with_sheet(&desk, sheet);
            assert_eq!(days_late(&desk), days, "{grace} {sheet}");
        }
    }
}

#[test]
fn an_extension_on_top_of_moodle_s_own_is_on_the_course_s_clock() {
    // At 22:00 on the 28th in Paris.
    let sheet = TOKYO.replacen(
        "Wednesday, 23 December 2026, 6:00 PM",
        "Tuesday, 29 December 2026, 6:00 AM",
        1,
    );
    let sheet = sheet.replace(
        "- Extension granted",
        "- 22 hours 1 min late - Extension granted",
    );
    for sheet in [sheet.replace("\"Due date\"", "Other"), sheet] {
        let desk = class(DUE);
        for (extension, days) in [("21:00", 1), ("23:59", 0)] {
            let row = format!("student,due\n6,2026-12-28T{extension}\n");
            with_sheet(desk.write("out/overrides.csv", row), &sheet);
            assert_eq!(days_late(&desk)[2], days, "{extension}");
        }
    }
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
fn old_work_does_not_take_the_time_of_a_new_worksheet() {
    let desk = class(DUE);
    with_sheet(&desk, PARIS);
    let merge = |sheet: &str| {
        desk.write("sheet.csv", sheet);
        let mut merge = desk.bareme("merge out --out out --worksheet sheet.csv");
        merge.assert().success()
    };
    merge(TOKYO).stdout(contains("another hand-in").not());
    merge(PARIS).stdout(contains("another hand-in").not());
    let again = PARIS
        .replacen("for grading -", "for grading - 2 days 10 hours late -", 1)
        .replacen("Saturday, 19 December", "Wednesday, 23 December", 1);
    let listed = || contains("with that worksheet: Ontime Élève (1)\n");
    merge(&again).stdout(listed());
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
    grade(&desk, "class").success().stdout(listed());
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
    desk.write("class/Ontime Élève_1_assignsubmission_file/two.c", TWO);
    with_sheet(&desk, &again).stdout(listed().not());
    assert_eq!(days_late(&desk), [0, 0, 0, 2, 3, 0]);
}

#[test]
fn the_copy_with_the_newer_worksheet_counts_in_either_order() {
    let desk = class(DUE);
    with_sheet(&desk, PARIS);
    let merge = |words: &str| desk.bareme(&format!("merge {words}")).assert();
    for (copy, day) in [("x", "Sunday, 27"), ("y", "Monday, 21")] {
        let extension = format!("Extension granted until: {day} December 2026, 11:59 PM");
        desk.write(
            "sheet.csv",
            PARIS.replace("1 day 10 hours late", &extension),
        );
        merge(&format!("out --out {copy} --worksheet sheet.csv")).success();
    }
    merge("x y --out z").code(2).stderr(contains("--worksheet"));
    merge("out x --out z").success();
    merge("x out --out out").success();
    assert_eq!(days_late(&desk), [0; 6]);
    assert_eq!(desk.read("z/grades.csv"), desk.read("out/grades.csv"));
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

#[test]
fn unchanged_work_keeps_its_time_under_another_group_s_worksheet() {
    let desk = class(DUE);
    with_sheet(&desk, PARIS);
    let others = PARIS.lines().filter(|row| !row.contains("Late Élève"));
    with_sheet(&desk, &Vec::from_iter(others).join("\n"));
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
    grade(&desk, "class").success();
    assert_eq!(days_late(&desk), ONLY_LATE_IS_LATE);
}
