//! Annotations, the job summary and the step's outputs.

use super::*;

fn annotations(desk: &Desk, words: &str) -> Vec<String> {
    let mut command = desk.bareme(&format!("check {words} --format github"));
    let log = finished(
        command
            .env("GITHUB_WORKSPACE", desk.path(""))
            .output()
            .unwrap(),
    )
    .1;
    workflow_commands(&log)
        .into_iter()
        .map(str::to_owned)
        .collect()
}

#[test]
fn an_error_is_placed_on_its_file_and_line_from_the_root_of_the_repository() {
    let desk = Desk::new();
    desk.write("spec/assignment.yaml", SPEC)
        .write("work/lab 1, été/main.c", program("return missing;"));
    let absolute = format!("'{}'", desk.path("work").display());
    for path in [".", "./work/", &absolute, "'work/lab 1, été/main.c'"] {
        let all = annotations(&desk, &format!("spec {path}"));
        assert!(
            all[0].starts_with("::error file=work/lab 1%2C été/main.c,line=5,title=double::"),
            "{all:?}"
        );
    }
}

#[test]
fn a_file_inside_an_archive_is_given_no_place() {
    let desk = course("return missing;");
    assert!(
        desk.command("tar")
            .args(["-czf", "work.tar.gz", "work"])
            .status()
            .unwrap()
            .success()
    );
    assert!(annotations(&desk, "spec work.tar.gz")[0].starts_with("::error title=double::"));
}

#[test]
fn titles_and_messages_are_escaped() {
    let all = annotations(&course(r#"puts("100%0A");"#), "spec work");
    let (head, message) = all[0][2..].split_once("::").unwrap();
    assert_eq!(
        head,
        "error file=work/main.c,title=double · Small%2C 100%25%3A easy"
    );
    assert!(
        message.contains("100%250A") && message.contains("%0A  "),
        "{message}"
    );
}

#[test]
fn ten_errors_are_shared_among_the_exercises() {
    let desk = course(RIGHT);
    let scenarios: Vec<_> = (0..12)
        .map(|n| format!(r#"{{id: s{n}, dialogue: "[[{n}]]\nno"}}"#))
        .collect();
    let exercise = |id| {
        format!(
            "  - {{id: {id}, points: 1, language: c, source: {id}.c, scenarios: [{}]}}\n",
            scenarios.join(",")
        )
    };
    desk.write(
        "spec/assignment.yaml",
        format!(
            "version: 1\nexercises:\n{}{}",
            exercise("main"),
            exercise("last")
        ),
    );
    desk.write("work/last.c", program(RIGHT));
    let all = annotations(&desk, "spec work");
    assert_eq!(
        all.iter()
            .filter(|line| line.starts_with("::error"))
            .count(),
        10
    );
    assert_eq!(
        all.iter()
            .filter(|line| line.contains("file=work/last.c"))
            .count(),
        5
    );
}

#[test]
fn the_summary_and_the_outputs_are_appended() {
    let desk = course(SQUARE);
    desk.write("summary", "Earlier\n")
        .write("outputs", "earlier=1\n");
    let mut command = desk.bareme("check spec work --format github");
    command
        .env("GITHUB_STEP_SUMMARY", "summary")
        .env("GITHUB_OUTPUT", "outputs")
        .assert()
        .code(1);
    assert_eq!(
        desk.read("summary"),
        format!("Earlier\n\n{}", check(&desk, "--format markdown").1)
    );
    assert_eq!(
        desk.read("outputs"),
        "earlier=1\nstatus=failed\nscore=4\nmax=10\npending=0\n"
    );

    command.env("CC", "no-such-compiler").assert().code(3);
    assert!(
        desk.read("outputs")
            .ends_with("status=error\nscore=\nmax=10\npending=10\n")
    );
}

#[test]
fn the_summary_stays_within_a_mebibyte_and_keeps_the_mark() {
    const LIMIT: usize = 1 << 20;
    let desk = course(r#"puts("five");"#);
    for room in [0, 10, 150, 300] {
        desk.write("summary", "\n".repeat(LIMIT - room));
        desk.bareme("check spec work --format github")
            .env("GITHUB_STEP_SUMMARY", "summary")
            .assert()
            .code(1);
        let summary = desk.read("summary");
        assert!(summary.len() <= LIMIT);
        assert_eq!(
            summary.contains("0 / 10") && summary.contains("is cut here"),
            room >= 150
        );
        assert_eq!(summary.matches("```").count() % 2, 0);
    }
}
