//! `bareme new`

use predicates::str::contains;

use super::{SOLUTION, verify};
use crate::support::{Desk, edited, repository};

#[test]
fn each_kind_of_solution_gives_a_sound_assignment() {
    let desk = Desk::new();
    desk.write(
        "Mon corrigé.c",
        format!("\u{feff}{}", SOLUTION.replace('\n', "\r\n")),
    );
    desk.write(
        "script/main.py",
        "import words\nprint(words.HELLO, input())",
    )
    .write("script/words.py", "HELLO = 'Hi'");
    let make = repository().join("examples/makefile/reference");
    for (name, from) in [
        ("c", "Mon corrigé.c".as_ref()),
        ("python", "script".as_ref()),
        ("make", make.as_path()),
    ] {
        desk.bareme(&format!("new {name} --from"))
            .arg(from)
            .assert()
            .success();
        verify(&desk, name).assert_status("passed");
    }
    assert!(desk.read("make/assignment.yaml").contains("run: ./gcd"));
    assert_eq!(desk.check("python script").exercises().len(), 1);
    desk.write("wrong.c", edited(SOLUTION, "small", "tiny"))
        .check("c wrong.c")
        .assert_status("failed");
}

#[test]
fn several_programs_share_the_points() {
    let desk = Desk::new();
    ["a", "b", "c"]
        .iter()
        .for_each(|name| _ = desk.write(&format!("work/{name}.c"), SOLUTION));
    desk.bareme("new lab --from work --type -3")
        .assert()
        .success();
    let report = desk.check("lab work");
    assert_eq!((report.exercises().len(), report.score()), (3, 20.0));
    assert!(desk.read("lab/assignment.yaml").contains("Number? [[-3]]"));
}

#[test]
fn a_program_that_trial_input_cannot_finish_is_left_for_record() {
    let desk = Desk::new();
    desk.write("door.c", "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != '!') if (c < 0) return 1; puts(\"open\"); }");
    desk.bareme("new lab --from door.c")
        .assert()
        .success()
        .stderr(contains("bareme record lab"));
    desk.bareme("record lab")
        .write_stdin("!\n")
        .assert()
        .success();
    desk.check("lab door.c").assert_status("passed");
}

#[test]
fn a_refusal_leaves_nothing_behind_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.write("broken.c", "int main(void) {")
        .write("notes.txt", "")
        .write("a.c", SOLUTION)
        .write("taken/mine", "kept");
    desk.bareme("new lab --from broken.c")
        .assert()
        .code(1)
        .stdout(contains("does not build"));
    desk.bareme("new lab --from notes.txt")
        .assert()
        .code(2)
        .stderr(contains("no program"));
    desk.bareme("new taken --from a.c")
        .assert()
        .code(2)
        .stderr(contains("already exists"));
    assert_eq!(
        (
            desk.path("").read_dir().unwrap().count(),
            desk.read("taken/mine")
        ),
        (4, "kept".to_owned())
    );
}

#[test]
fn a_solution_with_only_functions_gets_calls() {
    let desk = Desk::new();
    let c = "int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }\nvoid twice(int *v, int n) { while (n--) v[n] *= 2; }\n";
    let python = "def shout(text):\n    return text.upper()\ndef order(items):\n    items.sort()\n";
    let rust =
        "pub fn total(v: &[f64], from: usize) -> f64 { v.iter().sum::<f64>() + from as f64 }\n";
    for (name, source, old, new) in [
        ("a.c", c, "*= 2", "+= 2"),
        ("b.py", python, "sort", "reverse"),
        ("c.rs", rust, " + ", " - "),
    ] {
        let lab = &name[..1];
        desk.write(name, source);
        let made = desk.bareme(&format!("new {lab} --from {name}")).assert();
        made.success().stderr("");
        verify(&desk, lab).assert_status("passed");
        desk.write(name, edited(source, old, new));
        desk.check(&format!("{lab} {name}")).assert_status("failed");
    }
}

#[test]
fn a_courses_own_tests_become_scenarios() {
    let desk = Desk::new();
    let classroom = r#"{"tests": [
        {"name": "Small", "run": "./a.out", "input": "9", "output": "small", "comparison": "included", "points": 1},
        {"name": "Big", "run": "./a.out", "input": "10", "output": "b.g\\s*$", "comparison": "regex", "points": 1}]}"#;
    desk.write("size.c", SOLUTION)
        .write("wrong.c", edited(SOLUTION, ">= 10", "> 10"))
        .write("pairs/1.in", "9\n")
        .write("pairs/1.ans", "Number? small\n")
        .write("pairs/2.in", "10\n")
        .write("pairs/2.out", "Number? big\r\n")
        .write("vpl/vpl_evaluate.cases", "\u{feff}Case = Small\r\nInput = 9\r\nOutput = small\r\n\r\ncase=Big\r\ninput=10\r\noutput=\"big\"\r\n")
        .write("repository/.github/classroom/autograding.json", classroom);
    for tests in ["pairs", "vpl/vpl_evaluate.cases", "repository"] {
        let lab = format!("lab-{}", &tests[..3]);
        let made = desk
            .bareme(&format!("new {lab} --from size.c --tests {tests}"))
            .assert();
        made.success().stderr("");
        let scores = ["size.c", "wrong.c"].map(|work| desk.check(&format!("{lab} {work}")).score());
        assert_eq!(scores, [20.0, 10.0], "{tests}");
    }
    desk.bareme("new doubtful --from wrong.c --tests pairs")
        .assert()
        .success()
        .stderr(contains("The solution does not pass: tests."));
}
