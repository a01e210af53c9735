//! Rubrics, lateness, scales, and the decisions that an overrides file can hold.

use predicates::prelude::*;
use predicates::str::contains;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::fixtures::*;
use crate::support::{Desk, edited};

const RUBRIC: &str = "  - id: quality
    points: 6
    rubric:
      - {id: names, title: Names say what things are, weight: 1}
      - {id: structure, weight: 2}
";
const LATE: &str = "late: {due: 2026-03-02T23:59, per_day: 10%, at_most: 50%}\n";
const SHEET: &str =
    "Identifier,Full name,Grade,Maximum grade,Last modified (submission),Feedback comments
Participant 11,Élève d'Essai,,6,\"Wednesday, 4 March 2026, 5:50 PM\",
Participant 12,Test Beta,,6,\"lundi 2 mars 2026, 23:59\",
";

fn with_keys(desk: &Desk, keys: &str) {
    desk.write("spec/assignment.yaml", format!("{SPEC}{keys}"));
}

#[test]
fn a_rubric_is_skipped_by_check_and_verify_and_open_under_grade() {
    let desk = desk_with_class();
    with_keys(&desk, &format!("{RUBRIC}points: 16\nreference: right\n"));
    desk.write("spec/right/one.c", ONE)
        .write("spec/right/two.c", TWO);
    let report = desk.check("spec spec/right");
    assert_eq!((report.exit, report.score()), (0, 10.0));
    assert_eq!(report.json["max"], 10);
    assert_eq!(report.check("names")["status"], "skipped");
    desk.bareme("verify spec").assert().success();
    let text = desk.bareme("check spec spec/right").assert();
    text.stdout(contains("\nquality\n"));
    let gradescope = desk
        .bareme("check spec spec/right --format gradescope")
        .output()
        .unwrap();
    let results: serde_json::Value = serde_json::from_slice(&gradescope.stdout).unwrap();
    let criterion = results["tests"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&criterion["name"], criterion.get("status")),
        (&"quality · structure".into(), None)
    );

    grade(&desk, "class.zip")
        .success()
        .stdout(contains("The rubric is to be marked for"));
    let mark = &students(&desk)[0]["final"];
    assert_eq!(
        [&mark["score"], &mark["pending"], &mark["max"]],
        [10, 6, 16]
    );
    desk.write(
        "out/overrides.csv",
        "student,exercise,check,mark,comment\n11,quality,names,1.5,Terse.\n11,,structure,4,\n12,quality,names,2,\n",
    );
    grade(&desk, "class.zip").success();
    assert_eq!(
        marks(&desk)[..2],
        ["11|Élève d'Essai|15.5", "12|Test Beta|?"]
    );
    let page = &unzip(&desk, "out/feedback.zip")[0].1;
    for shown in ["Names say what things are", "1.5 / 2", "Terse."] {
        assert!(page.contains(shown), "{shown}");
    }
}

#[test]
fn a_rubric_may_share_an_exercise_with_its_checks() {
    let desk = desk_with_class();
    let rubric = "source: two.c\n    rubric: [{id: style, weight: 3}]";
    desk.write(
        "spec/assignment.yaml",
        edited(SPEC, "source: two.c", rubric),
    )
    .write("out/overrides.csv", "student,check,mark\n11,style,1\n");
    grade(&desk, "class.zip").success();
    // The second student has no two.c, and so nothing to mark by hand.
    assert_eq!(
        marks(&desk)[..2],
        ["11|Élève d'Essai|9.5", "12|Test Beta|8"]
    );
    assert_eq!(students(&desk)[1]["final"]["max"], 10);
}

#[test]
fn lateness_and_the_scale_reach_the_results_the_worksheet_and_the_feedback() {
    let desk = desk_with_class();
    with_keys(
        &desk,
        &format!("{LATE}scale: {{from: 1, to: 6, step: 0.1}}\n"),
    );
    // As an East Asian keyboard types brackets.
    desk.write("sheet.csv", edited(SHEET, "(submission)", "（submission）"))
        .write("out/overrides.csv", "student,exercise,mark\n11,one,-1\n");
    grade(&desk, "class.zip --worksheet sheet.csv")
        .success()
        .stdout(contains("lateness costs them nothing: Test Gamma"));
    let mark = &students(&desk)[0]["final"];
    assert_eq!([&mark["score"], &mark["grade"]], [7.2, 4.6]);
    let rows = cells(&desk.read("out/worksheet.csv"), b',');
    assert_eq!([&rows[1][2], &rows[2][2]], ["4.6", "5"]);
    assert!(rows[1][5].contains("2 days late"));
    let page = &unzip(&desk, "out/feedback.zip")[0].1;
    for shown in ["2 days late", "20% off", "Grade: 4.6", "by -1"] {
        assert!(page.contains(shown), "{shown}");
    }

    grade(
        desk.write("out/overrides.csv", "student,due\n11,2026-03-04\n"),
        "class.zip",
    )
    .success();
    assert_eq!(students(&desk)[0]["final"]["grade"], 6.0);
    assert!(
        unzip(&desk, "out/feedback.zip")[0]
            .1
            .contains("Extension until 2026-03-04 23:59")
    );

    for (from, to, cause) in [
        ("lundi 2 mars", "Duodi, 2 Ventôse", "sheet.csv:3: “Duodi"),
        (",6,", ",5,", "scale reaches 6"),
    ] {
        desk.write("sheet.csv", edited(SHEET, from, to));
        grade(&desk, "class.zip --worksheet sheet.csv")
            .code(2)
            .stderr(contains(cause));
    }
}

#[test]
fn without_a_worksheet_the_time_is_the_download_s_or_the_last_commit_s() {
    let desk = desk();
    with_keys(&desk, LATE);
    desk.write("class/Lab_a_attempt_2026-04-01-10-00-00_one.c", ONE)
        .write("class/b/src/one.c", ONE);
    for words in [
        "init -q",
        "add .",
        "-c user.name=b -c user.email=b@example.com commit -qm work",
    ] {
        let mut git = desk.command("git");
        git.args(["-C", "class/b"]).args(words.split(' '));
        assert!(
            git.env("GIT_COMMITTER_DATE", "2026-03-03T00:30:00+0100")
                .status()
                .unwrap()
                .success()
        );
    }
    grade(&desk, "class").success();
    assert_eq!(marks(&desk), ["a|a|4", "b|b|7.2"]);
}

#[test]
fn a_wrong_policy_is_a_fault_of_the_spec() {
    let desk = desk_with_class();
    for (keys, cause) in [
        ("late: {due: 02/03/2026, per_day: 10%}", "in one way only"),
        ("scale: {from: 6, to: 6}", "must differ"),
        (
            "  - {id: quality, points: 6, rubric: []}",
            "needs a criterion",
        ),
    ] {
        with_keys(&desk, keys);
        grade(&desk, "class.zip").code(2).stderr(contains(cause));
    }
}

#[test]
fn comments_stand_beside_their_lines_and_their_points_add_up() {
    let desk = desk_with_class();
    desk.write(
        "out/overrides.csv",
        "student,file,line,mark,comment\n11,one.c,2,-0,5,One <line>.\n11,one.c,2,-25%,No newline.\n",
    );
    grade(&desk, "class.zip").success();
    assert_eq!(marks(&desk)[0], "11|Élève d'Essai|7.5");
    let page = &unzip(&desk, "out/feedback.zip")[0].1;
    let line = page
        .split("id=\"one.0.L2\"")
        .nth(1)
        .unwrap()
        .split("</div>")
        .next()
        .unwrap();
    assert!(line.contains("One &#60;line&#62;. (-0.5)") && line.contains("No newline. (-25%)"));
}

#[test]
fn a_workbook_s_percentages_and_dates_are_read_as_they_were_typed() {
    let desk = desk_with_class();
    with_keys(&desk, LATE);
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["student", "mark", "due"])
        .unwrap()
        .write(1, 0, 11)
        .unwrap();
    sheet
        .write_with_format(1, 1, -0.2, &Format::new().set_num_format_index(9))
        .unwrap();
    let date = ExcelDateTime::from_ymd(2026, 3, 4).unwrap();
    sheet
        .write_with_format(1, 2, &date, &Format::new().set_num_format("dd/mm/yyyy"))
        .unwrap();
    workbook.save(desk.path("mine.xlsx")).unwrap();
    desk.write("sheet.csv", SHEET);
    grade(
        &desk,
        "class.zip --worksheet sheet.csv --overrides mine.xlsx",
    )
    .success();
    assert_eq!(marks(&desk)[0], "11|Élève d'Essai|8");
}

#[test]
fn one_member_of_a_team_may_have_another_mark_which_the_team_does_not_see() {
    let desk = desk();
    let sheet = "Identifier,Full name,Group,Grade,Maximum grade,Feedback comments\n\
        Participant 1,Test One,Red,,10,\nParticipant 2,Test Two,Red,,10,\n";
    desk.write("class/Red_2_assignsubmission_file/one.c", ONE)
        .write("sheet.csv", sheet);
    for member in ["Test Two", "Participant 2"] {
        desk.write(
            "mine.csv",
            format!("student,mark,comment\n2,+1,\n{member},-3,Absent.\n"),
        );
        grade(&desk, "class --worksheet sheet.csv --overrides mine.csv").success();
        let rows = cells(&desk.read("out/worksheet.csv"), b',');
        assert_eq!([&rows[1][3], &rows[2][3]], ["9", "6"]);
        assert!(rows[2][5].contains("Absent.") && !rows[1][5].contains("Absent."));
    }
    assert_eq!(students(&desk)[0]["members"][1]["final"]["score"], 6);
    let page = &unzip(&desk, "out/feedback.zip")[0].1;
    assert!(page.contains("Not all members") && !page.contains("Absent."));
}

#[test]
fn overrides_files_add_up_and_those_that_disagree_are_in_conflict() {
    let desk = desk_with_class();
    desk.write("a.csv", "student,mark\n11,3\n13,1\n")
        .write("b.csv", "student,mark\n12,4\n13,2\n");
    grade(&desk, "class.zip --overrides a.csv --overrides b.csv")
        .success()
        .stdout(contains("Two markers disagree"));
    assert_eq!(
        marks(&desk),
        ["11|Élève d'Essai|3", "12|Test Beta|4", "13|Test Gamma|?"]
    );
    assert!(
        desk.read("out/students/test-gamma-13.html")
            .contains("b.csv decided: 2")
    );
}

#[test]
fn an_override_on_other_work_comes_back_to_review_until_it_is_written_again() {
    let desk = desk();
    desk.write("class/a/one.c", TWO)
        .write("class/b.rar", "Rar!\x1a\x07 first");
    grade(&desk, "class").success();
    grade(
        desk.write(
            "out/overrides.csv",
            "student,exercise,mark\na,one,2\nb,,1\n",
        ),
        "class",
    )
    .success();
    // Another exercise is no other work.
    grade(desk.write("class/a/two.c", TWO), "class").success();
    assert_eq!(marks(&desk), ["a|a|4", "b|b|1"]);
    desk.write("class/a/one.c", ONE)
        .write("class/b.rar", "Rar!\x1a\x07 second");
    for _ in 0..2 {
        grade(&desk, "class")
            .success()
            .stdout(contains("has changed since it was marked"));
        assert_eq!(marks(&desk), ["a|a|?", "b|b|?"]);
    }
    desk.write(
        "out/overrides.csv",
        "student,exercise,mark,comment\na,one,2,Copied.\nb,,0,\n",
    );
    grade(&desk, "class")
        .success()
        .stdout(contains("to review").not());
    assert_eq!(marks(&desk), ["a|a|4", "b|b|0"]);
}

#[test]
fn an_override_written_just_before_a_resubmission_judged_the_earlier_work() {
    let desk = desk();
    grade(desk.write("class/a/one.c", TWO), "class").success();
    desk.write("out/overrides.csv", "student,mark\na,2\n")
        .write("class/a/one.c", ONE);
    grade(&desk, "class").success();
    assert_eq!(marks(&desk), ["a|a|?"]);
}
