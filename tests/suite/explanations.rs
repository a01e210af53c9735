//! A repair's edits, as a script reads them, and repairs across a class.

use crate::programs::with_spec;
use crate::support::{Desk, Report};

const SPEC: &str = r#"language: c, scenarios: [{id: a, input: "3", output: "6"}, {id: b, input: "1", output: "1"}]"#;

fn sum(condition: &str, counter: &str) -> String {
    format!(
        "#include <stdio.h>\r\nint main(void) {{\r\n  int n, {counter}, s = 0;\r\n  scanf(\"%d\", &n);\r\n  \
         for ({counter} = 1; {counter} {condition} n; {counter}++) s += {counter};\r\n  printf(\"%d\", s);\r\n}}\r\n"
    )
}

fn searching(desk: &Desk, words: &str) -> assert_cmd::Command {
    let mut command = desk.bareme(words);
    command.env_remove("BAREME_DISABLE");
    command
}

#[test]
fn applying_the_edits_makes_the_exercise_pass_and_the_search_changes_no_mark() {
    let desk = with_spec(SPEC);
    let mut source = sum("<", "i");
    desk.write("work/main.c", &source);
    let report = Report::of(searching(&desk, "check spec work --reveal"));
    assert_eq!(report.score(), desk.check("spec work --no-explain").score());
    let student = Report::of(searching(&desk, "check spec work"));
    assert!(student.finding("repair")["args"].get("edits").is_none());

    for edit in report.finding("repair")["args"]["edits"]
        .as_array()
        .unwrap()
    {
        let (before, after) = (
            edit["before"].as_str().unwrap(),
            edit["after"].as_str().unwrap(),
        );
        let line = edit["line"].as_u64().unwrap() as usize;
        assert_eq!(
            (source.lines().nth(line - 1), &edit["file"]),
            (Some(before), &"main.c".into())
        );
        source = source.replace(before, after);
    }
    desk.write("work/main.c", &source);
    desk.check("spec work").assert_status("passed");
}

#[test]
fn a_class_is_grouped_by_repair_and_feedback_keeps_the_fix_back() {
    let desk = with_spec(SPEC);
    desk.write("class/ada/main.c", sum("<", "i"))
        .write("class/bob/main.c", sum("<", "k"))
        .write("class/eve/main.c", sum("<=", "j"));
    searching(&desk, "grade spec class --out out")
        .output()
        .unwrap();
    assert!(
        desk.read("out/index.html")
            .contains("One small change is enough")
    );
    let archive = std::fs::File::open(desk.path("out/feedback.zip")).unwrap();
    let mut archive = zip::ZipArchive::new(archive).unwrap();
    let mut pages = String::new();
    for index in 0..archive.len() {
        pages += &std::io::read_to_string(archive.by_index(index).unwrap()).unwrap();
    }
    assert!(pages.contains("look at this line") && !pages.contains("becomes"));
}
