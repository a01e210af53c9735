//! `term`, on folders that `grade` wrote.

use predicates::str::contains;
use serde_json::Value;

use crate::class::fixtures::*;
use crate::support::Desk;

const COURSE: &str = "version: 1
scale: {from: 0, to: 20, step: 0.1}
groups:
  - {id: labs, weight: 40, drop_lowest: 1, results: [out/tp1, out/tp2, out/tp3]}
  - {id: exam, weight: 60, results: [out/exam]}
";
const UNBUILT: &[u8] = b"int main(void) { return 0 }\n";

/// Each row is a name, an address, a group, and what was handed in: 10 points, 8, none that builds, one
/// to review, or nothing. Participants are numbered afresh.
fn assignment(desk: &Desk, id: &str, rows: &[(&str, &str, &str, &str)]) {
    let mut sheet = "Identifier,Full name,Email address,Group,Grade,Maximum grade\n".to_owned();
    for (number, (name, email, group, work)) in (1..).zip(rows) {
        sheet += &format!("Participant {number},{name},{email},{group},,10\n");
        let owner = if group.is_empty() {
            format!("{name}_{number}")
        } else {
            format!("{group}_99")
        };
        let files: Files = match *work {
            "10" => BOTH,
            "8" => &[("one.c", ONE)],
            "0" => &[("one.c", UNBUILT)],
            "?" => &[("tp.rar", b"Rar!\x1a\x07\x00")],
            _ => &[],
        };
        for (path, content) in files {
            desk.write(
                &format!("{id}/{owner}_assignsubmission_file/{path}"),
                content,
            );
        }
    }
    desk.write("sheet.csv", sheet);
    desk.bareme(&format!(
        "grade spec {id} --worksheet sheet.csv --out course/out/{id}"
    ))
    .assert()
    .success();
}

fn grades(desk: &Desk) -> Vec<String> {
    let term: Value = serde_json::from_str(&desk.read("term/term.json")).unwrap();
    let line = |one: &Value| {
        format!(
            "{} {} {}",
            one["name"].as_str().unwrap(),
            one["status"].as_str().unwrap(),
            one["grade"]
        )
    };
    term["students"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn a_term_adds_up_whoever_is_joined_for_sure() {
    let desk = desk();
    let (anne, bea, carl) = ("anne@example.com", "bea@example.com", "carl@example.com");
    assignment(
        &desk,
        "tp1",
        &[
            ("Anne Essai", anne, "", "10"),
            ("Bea <Test>", bea, "", "?"),
            ("Carl Exemple", carl, "", "10"),
        ],
    );
    assignment(
        &desk,
        "tp2",
        &[
            ("Carl Exemple", carl, "", "8"),
            ("Anne Mariée", "ANNE@example.com", "Rouge", "10"),
            ("Bea <Test>", bea, "Rouge", "10"),
        ],
    );
    assignment(
        &desk,
        "tp3",
        &[
            ("Bea <Test>", bea, "", "10"),
            ("Carl Exemple", carl, "", "0"),
            ("Anne Mariée", anne, "", "-"),
            ("Dan Absent", "", "", "-"),
        ],
    );
    assignment(
        &desk,
        "exam",
        &[
            ("Anne Mariée", anne, "", "?"),
            ("TEST Bea", "", "", "8"),
            ("Carl Exemlpe", "", "", "0"),
        ],
    );
    let term = || desk.bareme("term course/course.yaml --out term").assert();
    desk.write("course/course.yaml", COURSE);
    term().success().stdout(contains(
        "settled: Carl Exemlpe (out/exam#3), Carl Exemple (carl@example.com)",
    ));
    // The review in tp1 is dropped, whatever comes of it.
    let expected = [
        "Anne Mariée review null",
        "Bea <Test> graded 17.6",
        "Carl Exemlpe review null",
        "Carl Exemple review null",
        "Dan Absent graded 0.0",
    ];
    assert_eq!(grades(&desk), expected);

    desk.write(
        "course/course.yaml",
        format!("{COURSE}same: [[{carl}, out/exam#3]]\n"),
    );
    desk.write("course/out/exam/overrides.csv", "student,mark\n1,7.5\n");
    term()
        .success()
        .stdout(contains("Slipping: Carl Exemple\n"));
    insta::assert_snapshot!(desk.read("term/grades.csv").replace(['\r', '\u{feff}', '"'], ""), @r"
    Name,E-mail,tp1 (%),tp2 (%),tp3 (%),exam (%),labs (%),exam (%),Grade,Status
    Anne Mariée,anne@example.com,100,100,0,75,100,75,17,graded
    Bea <Test>,bea@example.com,,100,100,80,100,80,17.6,graded
    Carl Exemple,carl@example.com,100,80,0,0,90,0,7.2,graded
    Dan Absent,,0,0,0,0,0,0,0,graded
    ");
    let page = desk.read("term/index.html");
    assert!(page.contains("Carl Exemple (tp3, exam)") && !page.contains("<Test>"));
    assert!(desk.path("term/grades.xlsx").exists());

    let into_results = desk
        .bareme("term course/course.yaml --out course/out/tp1")
        .assert();
    into_results
        .code(2)
        .stderr(contains("would be overwritten"));
    desk.write(
        "course/course.yaml",
        COURSE.replace("drop_lowest", "drop_lowst"),
    );
    term()
        .code(2)
        .stderr(contains("course.yaml:4"))
        .stderr(contains("drop_lowest"));
}

#[test]
fn under_blind_marking_a_participant_s_number_joins_nobody() {
    let desk = desk();
    for id in ["tp1", "tp2"] {
        let mut sheet = "Identifier,Grade,Maximum grade\n".to_owned();
        for number in 1..=4 {
            sheet += &format!("Participant {number},,10\n");
        }
        for number in 1..=2 {
            desk.write(
                &format!("{id}/Participant_{number}_assignsubmission_file/one.c"),
                ONE,
            );
        }
        desk.write("sheet.csv", sheet);
        desk.bareme(&format!(
            "grade spec {id} --worksheet sheet.csv --out out/{id}"
        ))
        .assert()
        .success();
    }
    desk.write(
        "course.yaml",
        "version: 1\ngroups: [{id: labs, results: [out/tp1, out/tp2]}]\n",
    );
    desk.bareme("term course.yaml --out term")
        .assert()
        .success();
    assert_eq!(grades(&desk), ["Participant review null"; 8]);
}

#[test]
fn a_scale_may_count_down_and_work_that_is_listed_twice_is_named() {
    let desk = desk();
    for id in ["tp1", "copy"] {
        assignment(&desk, id, &[("Anne Essai", "anne@example.com", "", "8")]);
    }
    let term = |second: &str| {
        let groups = format!("groups: [{{id: labs, results: [out/tp1, {second}]}}]");
        let course = format!("version: 1\nscale: {{from: 6, to: 1}}\n{groups}\n");
        desk.write("course/course.yaml", course);
        desk.bareme("term course/course.yaml --out term").assert()
    };
    term("out/copy")
        .success()
        .stdout(contains("mean 2, on a scale from 6 to 1."))
        .stdout(contains("out/tp1 and out/copy hold the same work"));
    assert!(desk.read("term/index.html").contains("6 → 1"));
    for second in ["./out/tp1/", "out/tp1/results.json"] {
        term(second).code(2).stderr(contains("is listed twice"));
    }
}

#[test]
fn a_folder_named_by_an_address_is_its_owners() {
    let desk = desk();
    assignment(&desk, "tp1", &[("Anne Essai", "u4@example.com", "", "10")]);
    desk.write("mail/U4@example.com/one.c", ONE);
    desk.bareme("grade spec mail --out course/out/tp2")
        .assert()
        .success();
    let course =
        "version: 1\nscale: {to: 20}\ngroups: [{id: labs, weight: 1, results: [out/tp1, out/tp2]}]";
    desk.write("course/course.yaml", course);
    desk.bareme("term course/course.yaml --out term")
        .assert()
        .success();
    assert_eq!(grades(&desk), ["Anne Essai graded 18.0"]);
}
