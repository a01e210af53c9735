//! The cache holds verdicts, so that only a change that could alter one builds anything again.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::programs::c_program;
use crate::support::{Desk, Report, edited};

const SPEC: &str = "version: 1
exercises:
  - id: ex
    points: 10
    language: c
    scenarios:
      - {id: right, title: First, output: a}
      - {id: wrong, weight: 1, cases: [{title: b}], output: '{{title}}'}
";

/// A compiler that prints gcc's version, and passes gcc these flags.
fn write_compiler(desk: &Desk, name: &str, flags: &str) {
    desk.write(name, format!("#!/bin/sh\nexec gcc {flags} \"$@\"\n"));
    fs::set_permissions(desk.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn stored_verdicts(desk: &Desk) -> usize {
    fs::read_dir(desk.path("../cache/bareme/results"))
        .unwrap()
        .count()
}

#[test]
fn new_weights_and_titles_are_marked_from_stored_verdicts() {
    let desk = Desk::new();
    desk.write("work/main.c", c_program("puts(\"a\");"));
    let check = |spec: &str| desk.write("spec/assignment.yaml", spec).check("spec work");
    assert_eq!(check(SPEC).score(), 5.0);

    let reweighed = edited(SPEC, "weight: 1", "weight: 3, hint: Look again, cap: 10%");
    let report = check(&edited(
        &edited(&reweighed, "First", "Premier"),
        "10\n",
        "20\n",
    ));
    assert_eq!((report.score(), stored_verdicts(&desk)), (2.0, 1));
    assert!(report.has("hint") && report.check("right")["title"] == "Premier");

    let report = check(&edited(SPEC, "{title: b}", "{title: a}"));
    assert_eq!((report.score(), stored_verdicts(&desk)), (10.0, 2));
}

#[test]
fn another_compiler_of_the_same_version_is_not_served_the_verdicts_of_the_first() {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC)
        .write("work/main.c", c_program("puts(WORD ? \"a\" : \"c\");"));
    for (name, flags, score) in [("bin/one", "-DWORD=1", 5.0), ("bin/other", "-DWORD=0", 0.0)] {
        write_compiler(&desk, name, flags);
        let mut command = desk.bareme("check spec work");
        command.env("CC", desk.path(name));
        assert_eq!(Report::of(command).score(), score);
    }
}
