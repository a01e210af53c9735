//! `bareme verify`, on sound specs and on each way of being unsound.

use predicates::str::contains;

use super::{BIG, SMALL, SOLUTION, codes, lab, proofs, spec, verify};
use crate::support::{Desk, Report, edited, repository};

#[track_caller]
fn assert_sound(assignment: &str, wrong_solutions: usize) {
    let desk = Desk::new();
    let mut command = desk.bareme(&format!("verify {assignment} --seeds 2"));
    command.current_dir(repository().join("docs"));
    let report = Report::of(command);
    let doubts: Vec<_> = proofs(&report)
        .iter()
        .filter(|proof| proof["status"] != "passed")
        .map(|proof| &proof["message"])
        .collect();
    assert_eq!((report.exit, doubts), (0, Vec::new()));
    assert!(
        codes(&report, "passed")
            .iter()
            .filter(|code| **code == "wrong-caught")
            .count()
            >= wrong_solutions
    );
}

#[test]
fn devine_is_sound() {
    assert_sound("devine", 8);
}

#[test]
fn cm1_is_sound() {
    assert_sound("cm1", 15);
}

#[test]
fn nombre_secret_is_sound() {
    assert_sound("nombre-secret", 7);
}

#[test]
fn the_examples_are_sound() {
    assert_sound("../examples/python", 1);
    assert_sound("../examples/makefile", 1);
    assert_sound("../examples/filter", 5);
    assert_sound("../examples/minishell", 4);
    assert_sound("../examples/copier", 5);
}

#[test]
fn the_examples_of_function_tests_are_sound() {
    assert_sound("../examples/stack", 5);
    assert_sound("../examples/matrix", 4);
    assert_sound("../examples/intervals", 4);
    assert_sound("../examples/polynomial", 3);
    assert_sound("../examples/words", 4);
}

#[test]
fn the_example_in_shell_is_sound() {
    assert_sound("../examples/script", 4);
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn the_example_in_java_is_sound() {
    assert_sound("../examples/bank", 3);
}

#[test]
fn it_says_where_to_find_the_solutions() {
    let desk = Desk::new();
    desk.bareme("verify devine")
        .assert()
        .code(2)
        .stderr(contains("checkout"));
    desk.bareme("verify")
        .assert()
        .code(2)
        .stderr(contains("no assignment.yaml"));
    desk.write(
        "assignment.yaml",
        edited(&spec("", &[BIG]), "reference: reference\n", ""),
    );
    desk.bareme("verify")
        .assert()
        .code(2)
        .stderr(contains("add `reference:`"));
}

#[test]
fn a_reference_that_fails_is_shown_with_its_fault() {
    let desk = lab(&spec(
        "",
        &[r#"{id: typo, dialogue: "Number? [[10]]huge"}"#],
    ));
    desk.bareme("verify lab")
        .assert()
        .code(1)
        .stdout(contains("size > typo"))
        .stdout(contains("huge"));
    desk.write("lab/reference/size.c", "int main(void) {");
    desk.bareme("verify lab --lang fr")
        .assert()
        .code(1)
        .stdout(contains("ne compile pas"));
}

#[test]
fn a_reference_that_passes_by_luck_fails_under_another_seed() {
    let desk = Desk::new();
    desk.write(
        "clock.c",
        "#include <stdio.h>\n#include <time.h>\nint main(void) { printf(\"%ld\", time(NULL)); }",
    );
    desk.bareme("new lab --from clock.c").assert().success();
    desk.write(
        "lab/assignment.yaml",
        edited(&desk.read("lab/assignment.yaml"), "        seed: 1\n", ""),
    );
    let report = verify(&desk, "lab");
    assert_eq!(codes(&report, "failed"), ["reference-loses"]);
    assert_eq!(proofs(&report)[0]["args"]["seed"], "2");
}

#[test]
fn a_reference_that_does_not_repeat_is_caught() {
    let desk = lab(&spec("", &[r#"{id: pid, dialogue: "pid {{*}}"}"#]));
    desk.write(
        "lab/reference/size.c",
        "#include <stdio.h>\n#include <sys/syscall.h>\n#include <unistd.h>\nint main(void) { printf(\"pid %ld\", syscall(SYS_getpid)); }",
    );
    assert_eq!(codes(&verify(&desk, "lab"), "failed"), ["reference-varies"]);
}

#[test]
fn undefined_behaviour_in_the_reference_is_caught() {
    let desk = lab(&spec("", &[BIG]));
    desk.write(
        "lab/reference/size.c",
        edited(
            SOLUTION,
            "    puts",
            "    volatile int sum = n + 2147483647;\n    puts",
        ),
    );
    assert_eq!(
        codes(&verify(&desk, "lab"), "failed"),
        ["sanitizers-object"]
    );
}

#[test]
fn a_wrong_solution_must_fail_exactly_what_it_declares() {
    let desk = lab(&(spec("", &[SMALL, BIG]) + "wrong: wrong\n"));
    let off_by_one = "replace: {'>=': '>'}\n";
    desk.write(
        "lab/wrong/a.yaml",
        format!("\u{feff}fails: [big]\nscore: 5\n{off_by_one}").replace('\n', "\r\n"),
    );
    desk.write("lab/wrong/b.yaml", "fails: big")
        .write("lab/wrong/b.c", edited(SOLUTION, "10", "11"));
    desk.write(
        "lab/wrong/c.yaml",
        format!("fails: [big, small]\n{off_by_one}"),
    );
    desk.write("lab/wrong/d.yaml", "fails: [big]\nreplace: {Number: Count}");
    desk.write(
        "lab/wrong/e.yaml",
        "fails: [big]\nreplace: {'>= 10': '== 10'}",
    );
    desk.write(
        "lab/wrong/f.yaml",
        format!("fails: [big]\nscore: 4\n{off_by_one}"),
    );
    desk.write("lab/wrong/g/size.c", SOLUTION);
    let report = verify(&desk, "lab");
    assert_eq!(
        codes(&report, "failed"),
        [
            "wrong-differs",
            "wrong-differs",
            "wrong-passes",
            "wrong-score",
            "wrong-undeclared"
        ]
    );
    assert_eq!(
        codes(&report, "passed")
            .iter()
            .filter(|code| **code == "wrong-caught")
            .count(),
        2
    );
    assert_eq!(report.exit, 1);
}

#[test]
fn a_bad_declaration_names_its_file() {
    let desk = lab(&(spec("", &[BIG]) + "wrong: wrong\n"));
    for (declaration, cause) in [
        ("fails: [bug]", "`bug` is not one of: big"),
        ("replace: {while: if}", "0 times"),
        ("fail: [big]", "`fails`"),
    ] {
        desk.write("lab/wrong/a.yaml", declaration);
        desk.bareme("verify lab --seeds 1")
            .assert()
            .code(2)
            .stderr(contains("a.yaml"))
            .stderr(contains(cause));
    }
}

#[test]
fn other_right_solutions_must_earn_everything() {
    let desk = lab(&(spec("", &[BIG]) + "alternatives: right\n"));
    desk.write("lab/right/a.c", edited(SOLUTION, "n >= 10", "n > 9"));
    desk.write(
        "lab/right/b/main.c",
        edited(SOLUTION, "Number?", "Your number?"),
    );
    let report = verify(&desk, "lab");
    assert!(codes(&report, "passed").contains(&"alternative-earns"));
    assert_eq!(codes(&report, "failed"), ["alternative-loses"]);
}

#[test]
fn the_starter_and_an_empty_program_must_earn_next_to_nothing() {
    let desk = lab(&(spec("rules: [{id: tidy, forbid: goto}]", &[BIG]) + "starter: starter\n"));
    desk.write("lab/starter/size.c", edited(SOLUTION, "n >= 10", "1"));
    assert_eq!(
        codes(&verify(&desk, "lab"), "failed"),
        ["starter-earns", "empty-earns"]
    );
}

#[test]
fn the_spec_is_linted() {
    let keys = "title: Size\nlimits: {output: 20B}\nfree: [while]\nbehaviours: [{id: unsaid, words: [huge]}]";
    let desk = lab(&(spec(
        keys,
        &[BIG, r#"{id: open, dialogue: "{{...}}[[1]]{{...}}"}"#],
    ) + "points: 20\ntitle: {fr: Taille, en: Size}\n"));
    let report = verify(&desk, "lab");
    assert_eq!(
        codes(&report, "failed"),
        ["lint-points", "lint-cannot-fail", "lint-cannot-fail"]
    );
    assert_eq!(
        codes(&report, "warning"),
        [
            "limits-close",
            "all-answers-pass",
            "lint-stale-passage",
            "lint-translation"
        ]
    );
}

#[test]
fn a_folded_dialogue_is_pointed_out() {
    let desk = lab(
        "version: 1\nreference: reference\nexercises:\n- id: size\n  points: 1\n  language: c\n  scenarios:\n  - id: big\n    dialogue: >\n      one\n      two\n",
    );
    assert_eq!(codes(&verify(&desk, "lab"), "warning"), ["lint-folded"]);
}

#[test]
fn a_function_that_could_be_empty_is_reported() {
    let calls = |call| {
        format!("{{id: a, calls: [{{setup: 'int v[2] = {{2, 1}}; flip(v);', call: '{call}'}}]}}")
    };
    let desk = lab(&spec("", &[&calls("v[0] + v[1]")]));
    let flip = "void flip(int *v) { int t = v[0]; v[0] = v[1]; v[1] = t; }";
    desk.write("lab/reference/size.c", flip);
    let report = verify(&desk, "lab");
    assert_eq!(
        codes(&report, "failed"),
        ["emptied-unnoticed", "emptied-passes"]
    );
    desk.write("lab/assignment.yaml", spec("", &[&calls("v")]));
    verify(&desk, "lab").assert_status("passed");
}

#[test]
fn checks_that_every_answer_at_once_would_pass_are_reported() {
    let open = [SMALL, BIG].map(|one| one.replace("]]", "]]{{...}}").replace("\"}", "{{...}}\"}"));
    let desk = lab(&spec("", &open.each_ref().map(String::as_str)));
    assert_eq!(codes(&verify(&desk, "lab"), "failed"), ["all-answers-pass"]);
}

#[test]
fn a_referee_that_every_answer_at_once_would_please_is_reported() {
    let desk = lab(&spec("", &["{id: a, referee: a.rhai}"]));
    let referee = |test: &str| {
        format!(
            r#"for turn in [[1, "small", "big"], [100, "big", "small"]] {{
                let game = start();
                let said = game.send(turn[0]);
                if !({test}) {{ object("a", game); }}
            }}
            pass("a");"#
        )
    };
    desk.write("lab/a.rhai", referee("said.contains(turn[1])"));
    assert_eq!(codes(&verify(&desk, "lab"), "failed"), ["all-answers-pass"]);
    desk.write(
        "lab/a.rhai",
        referee("said.contains(turn[1]) && !said.contains(turn[2])"),
    );
    verify(&desk, "lab").assert_status("passed");
}
