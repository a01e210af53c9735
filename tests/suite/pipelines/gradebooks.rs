//! Gradescope, Moodle VPL and Classroom 50: the formats whose number becomes a student's grade.

use super::*;
use crate::support::edited;

const ALL: &str = "--format gradescope=g.json --format classroom50=c.json --format vpl=v.txt";

#[test]
fn all_three_publish_the_same_mark() {
    let desk = course(SQUARE);
    desk.write(
        "spec/assignment.yaml",
        edited(SPEC, "points: 10", "points: 3"),
    );
    check(&desk, ALL);
    assert_eq!(json(&desk.read("g.json"))["score"], 1.2);
    assert_eq!(vpl_grades(&desk.read("v.txt")), ["1.2"]);
    let result = json(&desk.read("c.json"));
    assert_eq!(
        (result["score"].as_u64(), result["max-score"].as_u64()),
        (Some(120), Some(300))
    );
}

#[test]
fn a_bonus_is_clamped_to_the_maximum() {
    let desk = course(RIGHT);
    let bonus = r#"  - {id: more, points: 2, bonus: true, language: c, source: more.c, scenarios: [{id: s, dialogue: "[[1]]\n2"}]}"#;
    desk.write(
        "spec/assignment.yaml",
        edited(SPEC, "*.c", "main.c") + bonus,
    )
    .write("work/more.c", program(RIGHT));
    assert!(check(&desk, ALL).1.ends_with("12 / 10\n"));
    assert_eq!(json(&desk.read("g.json"))["score"], 10.0);
    assert_eq!(json(&desk.read("c.json"))["score"], 1000);
    assert_eq!(vpl_grades(&desk.read("v.txt")), ["10"]);
}

#[track_caller]
fn assert_no_grade(desk: &Desk) {
    for name in ["g.json", "c.json"] {
        assert!(
            json(&desk.read(name)).is_object() && !desk.read(name).contains("score\""),
            "{}",
            desk.read(name)
        );
    }
    assert_eq!(vpl_grades(&desk.read("v.txt")), [""; 0]);
    assert!(desk.read("v.txt").contains("No grade is recorded"));
}

#[test]
fn a_fault_of_the_grader_publishes_no_grade() {
    let desk = course(RIGHT);
    desk.bareme(&format!("check spec work {ALL}"))
        .env("CC", "no-such-compiler")
        .assert()
        .code(3);
    assert_no_grade(&desk);
}

#[test]
fn work_that_is_all_under_review_is_no_zero() {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC)
        .write("work/all.rar", b"Rar!\x1a\x07\x00 cannot be opened");
    assert_eq!(
        json(&check(&desk, &format!("{ALL} --format json")).1)["status"],
        "review"
    );
    assert!(!desk.read("g.json").contains("score\""));
    assert_eq!(vpl_grades(&desk.read("v.txt")), [""; 0]);
    assert!(desk.read("v.txt").contains("all.rar"));
    // Classroom 50's runner replaces a report that lacks any of these numbers.
    let result = json(&desk.read("c.json"));
    for part in [&result, &result["tests"][0]] {
        assert_eq!([&part["score"], &part["max-score"]], [0, 0]);
    }
    assert!(desk.read("c.json").contains("all.rar"));
}

#[test]
fn work_that_is_partly_under_review_keeps_its_feedback_and_the_points_confirmed() {
    let desk = course(RIGHT);
    let more = r#"  - {id: more, points: 5, language: c, source: more.c, scenarios: [{id: s, dialogue: "1"}]}"#;
    desk.write("spec/assignment.yaml", edited(SPEC, "*.c", "main.c") + more)
        .write("work/a/more.c", "one")
        .write("work/b/more.c", "another");
    check(&desk, ALL);
    let results = json(&desk.read("g.json"));
    assert_eq!(results["score"], 10.0);
    assert!(results["output"].as_str().unwrap().contains("provisional"));
    let pending = results["tests"].as_array().unwrap().last().unwrap();
    assert!(pending["score"].is_null() && pending["output"].to_string().contains("b/more.c"));
    let result = json(&desk.read("c.json"));
    assert_eq!([&result["score"], &result["max-score"]], [1000, 1000]);
    assert_eq!(result["tests"][1]["passed"], false);
    assert_eq!(vpl_grades(&desk.read("v.txt")), [""; 0]);
}

#[test]
fn a_missing_file_is_a_real_zero() {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC)
        .write("work/notes.txt", "");
    check(&desk, ALL);
    assert_eq!(json(&desk.read("g.json"))["score"], 0.0);
    assert_eq!(vpl_grades(&desk.read("v.txt")), ["0"]);
}

#[test]
fn vpl_gets_the_activitys_scale_with_a_decimal_point_in_french_too() {
    let desk = course(SQUARE);
    let mut command = desk.bareme("check spec work --format vpl --lang fr");
    let output = finished(
        command
            .env("VPL_GRADEMIN", "1.00000")
            .env("VPL_GRADEMAX", "7.00000")
            .output()
            .unwrap(),
    )
    .1;
    assert!(
        output.starts_with("<|--\n-Note : 4 / 10\n") && output.ends_with("\n--|>\nGrade :=>>3.4\n"),
        "{output}"
    );
}

#[test]
fn gradescope_tests_add_up_under_a_cap_and_revealed_ones_wait_for_publication() {
    let desk = course(SQUARE);
    desk.write(
        "spec/assignment.yaml",
        edited(SPEC, "weight: 2,", "weight: 2, cap: 10%,"),
    );
    let results = json(&check(&desk, "--format gradescope --reveal").1);
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(results["score"], 1.0);
    assert_eq!(
        tests
            .iter()
            .filter_map(|test| test["score"].as_f64())
            .sum::<f64>(),
        1.0
    );
    let visibilities: Vec<_> = tests.iter().map(|test| &test["visibility"]).collect();
    assert_eq!(
        visibilities,
        ["visible", "visible", "after_published", "after_published"]
    );
}

#[test]
fn classroom50_gets_exactly_the_fields_of_its_schema() {
    let desk = course(RIGHT);
    let mut command = desk.bareme("check spec work --format classroom50");
    command.envs([
        ("CLASSROOM", "c1"),
        ("ASSIGNMENT", "lab"),
        ("OWNER", "student-1"),
        ("SUBMISSION_TAG", "submit/1"),
    ]);
    command.envs([
        ("COMMIT_URL", "commit"),
        ("RELEASE_URL", "release"),
        ("ASSIGNMENT_TYPE", "group"),
    ]);
    let mut result = json(&finished(command.output().unwrap()).1);
    let date = result.as_object_mut().unwrap().remove("datetime").unwrap();
    assert!(
        regex::Regex::new(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
            .unwrap()
            .is_match(date.as_str().unwrap())
    );
    let expected = serde_json::json!({
        "schema": "classroom50/result/v1", "classroom": "c1", "assignment": "lab", "assignment_type": "group",
        "owner": "student-1", "submission": "submit/1", "commit": "commit", "release": "release", "review": "commit",
        "score": 1000, "max-score": 1000,
        "tests": [{"test-name": "double", "passed": true, "score": 1000, "max-score": 1000, "output": ""}]
    });
    assert_eq!(result, expected);
}
