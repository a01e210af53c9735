//! Exercises that `run:` and `build:` start.

use crate::support::{Desk, Report, edited, repository};

fn example(name: &str) -> String {
    std::fs::read_to_string(repository().join("examples").join(name)).unwrap()
}

fn check(keys: &str, dialogue: &str, desk: &Desk) -> Report {
    let exercise =
        format!("{{id: a, points: 1, {keys}, scenarios: [{{id: s, dialogue: '{dialogue}'}}]}}");
    desk.write(
        "lab/assignment.yaml",
        format!("version: 1\nexercises: [{exercise}]\n"),
    )
    .check("lab work")
}

const PYTHON: &str = "source: '*.py', run: 'python3 {{source}}'";

#[test]
fn a_python_exception_is_a_crash_at_its_line() {
    let desk = Desk::new();
    desk.write("work/a.py", "n = int(input())\nprint(1 // n)\n");
    check(PYTHON, "[[1]]1", &desk).assert_status("passed");
    assert_eq!(check(PYTHON, "[[0]]0", &desk).finding("crash")["line"], 2);
}

#[test]
fn a_script_reads_only_the_folders_that_the_spec_opens() {
    let desk = Desk::new();
    desk.write("data/word.txt", "hello");
    desk.write(
        "work/a.py",
        format!("print(open({:?}).read())", desk.path("data/word.txt")),
    );
    check(PYTHON, "hello", &desk)
        .assert_status("review")
        .finding("refused-call");
    check(
        &format!("{PYTHON}, readable: {:?}", desk.path("data")),
        "hello",
        &desk,
    )
    .assert_status("passed");
}

#[test]
fn a_makefile_project_is_built_by_its_own_rules() {
    let desk = Desk::new();
    for name in ["Makefile", "main.c", "gcd.c", "gcd.h"] {
        desk.write(
            &format!("work/project/{name}"),
            example(&format!("makefile/reference/{name}")),
        );
    }
    let check = |run: &str| {
        check(
            &format!("source: main.c, build: make, run: {run}"),
            "[[4 6]]2[[^D]]",
            &desk,
        )
    };
    check("./gcd").assert_status("passed");
    assert!(check("./other").has("build-left-no-program"));
    assert!(check("./gcd.h").has("build-left-no-program"));
    desk.write(
        "work/project/gcd.c",
        edited(&example("makefile/reference/gcd.c"), ";", ""),
    );
    assert_eq!(check("./gcd").finding("build-failed")["file"], "gcd.c");
}

#[test]
fn the_name_of_a_file_is_never_shell_code() {
    let desk = Desk::new();
    desk.write("work/a b;exit 1;$(false).sh", "echo hello");
    check(
        "source: '*.sh', build: 'cp {{source}} copy', run: sh copy",
        "hello",
        &desk,
    )
    .assert_status("passed");
}

#[test]
fn a_command_that_is_not_installed_is_the_fault_of_the_machine() {
    let desk = Desk::new();
    desk.write("work/a.py", "print(1)");
    for keys in [
        "run: no-such-interpreter",
        "build: no-such-compiler, run: ./a",
    ] {
        assert_eq!(check(keys, "1", &desk).assert_status("error").exit, 3);
    }
}
