//! JUnit XML, read back by `junitparser` (from PyPI) and `roxmltree`.

use serde_json::json;

use super::*;
use crate::support::edited;

/// Each case as `[class, name, kind of result]`.
fn parsed(desk: &Desk) -> Value {
    const SCRIPT: &str = "import json, junitparser
suites = junitparser.JUnitXml.fromfile('r.xml')
print(json.dumps([[c.classname, c.name, ''.join(type(r).__name__ for r in c.result)] for s in suites for c in s]))";
    json(
        &finished(
            desk.command("python3")
                .args(["-c", SCRIPT])
                .output()
                .unwrap(),
        )
        .1,
    )
}

#[test]
#[ignore = "needs junitparser, which .ci/run installs"]
fn each_check_is_a_case_with_its_verdict() {
    let desk = course(SQUARE);
    check(&desk, "--format junit=r.xml");
    let expected = json!([
        ["spec.double", "Small, 100%: easy", ""],
        ["spec.double", "Negative", "Failure"],
        ["spec.double", "Hidden check 1", "Failure"]
    ]);
    assert_eq!(parsed(&desk), expected);
}

#[test]
fn gitlab_finds_the_explanation_in_the_body_and_no_two_cases_alike() {
    let desk = course(r#"puts("five");"#);
    desk.write(
        "spec/assignment.yaml",
        edited(SPEC, "title: Negative", r#"title: "Small, 100%: easy""#),
    );
    let xml = check(&desk, "--format junit").1;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .collect();
    assert_ne!(cases[0].attribute("name"), cases[1].attribute("name"));
    assert_eq!(cases[0].attribute("file"), Some("work/main.c"));
    let body = cases[0].first_element_child().unwrap().text().unwrap();
    assert!(body.contains("0 / 4") && body.contains("five"), "{body}");
}

#[test]
#[ignore = "needs junitparser, which .ci/run installs"]
fn a_rescued_build_fails_a_case_although_every_check_passes() {
    let desk = course(&format!("{RIGHT} return 0; // comment"));
    desk.write(
        "spec/assignment.yaml",
        edited(
            SPEC,
            "    scenarios:",
            "    flags: [-ansi, -pedantic]\n    rescue: {rate: 50%}\n    scenarios:",
        ),
    );
    assert_eq!(check(&desk, "--format junit=r.xml").0, 1);
    assert_eq!(
        parsed(&desk)[0],
        json!(["spec.double", "The exercise as a whole", "Failure"])
    );
    assert_eq!(parsed(&desk)[1][2], "");
}

#[test]
#[ignore = "needs junitparser, which .ci/run installs"]
fn a_fault_of_the_grader_is_an_error_and_not_a_failure() {
    let desk = course(RIGHT);
    desk.bareme("check spec work --format junit=r.xml")
        .env("CC", "no-such-compiler")
        .assert()
        .code(3);
    assert_eq!(
        parsed(&desk),
        json!([["spec.double", "The exercise as a whole", "Error"]])
    );
}
