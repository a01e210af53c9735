//! What students are given, and what they hand in.

use std::fs;

use predicates::str::contains;
use rexpect::session::spawn_command;
use walkdir::WalkDir;

use super::{BIG, SMALL, SOLUTION, lab, spec};
use crate::support::{BAREME, Desk, edited, reference};

#[test]
fn a_pack_holds_no_answer_and_grades_without_the_reference() {
    let scenarios = [
        "{id: shown, io: ../shared/*.in}",
        r#"{id: drawn, generate: {values: {n: 0..20}, type: "{{n}}"}}"#,
        "{id: SECRET-files, hidden: true, io: private/*.in}",
        r#"{id: SECRET-details, hidden: details, dialogue: "Number? [[77]]big"}"#,
        "{id: judged, referee: judge.rhai, checks: [{id: open, weight: 0}, {id: SECRET-check, hidden: true}]}",
    ];
    let desk = lab(&(spec("free: ['n >= 10']", &scenarios) + "starter: starter\nwrong: wrong\n"));
    desk.write("shared/a.in", "3")
        .write("shared/a.out", "Number? small")
        .write("lab/judge.rhai", "// SECRET");
    desk.write("lab/private/b.in", "50 SECRET")
        .write("lab/private/b.out", "Number? big");
    desk.write("lab/wrong/a.yaml", "# SECRET")
        .write("lab/starter/size.c", "int main(void) {}")
        .write("lab/starter/.git/x", "SECRET");
    desk.bareme("export student lab --out pack")
        .assert()
        .success();
    for file in WalkDir::new(desk.path("pack"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let text = fs::read_to_string(file.path()).unwrap();
        assert!(
            !["SECRET", "n >= 10", "77"]
                .iter()
                .any(|secret| text.contains(secret)),
            "{file:?}"
        );
    }

    ["lab", "shared"]
        .iter()
        .for_each(|name| fs::remove_dir_all(desk.path(name)).unwrap());
    assert_eq!(desk.check("pack/.bareme pack").score(), 0.0);
    let report = desk
        .write("pack/size.c", SOLUTION)
        .check("pack/.bareme pack");
    assert_eq!(
        (report.exit, report.score(), &report.json["assignment"]),
        (0, 4.0, &"lab".into())
    );
    desk.write("pack/size.c", edited(SOLUTION, "n >= 10", "0"));
    assert_eq!(desk.check("pack/.bareme pack").failed_checks(), ["drawn"]);
}

#[test]
fn an_exercise_that_is_all_hidden_can_still_be_handed_in() {
    let desk = lab(&spec("", &[&edited(BIG, "big,", "big, hidden: true,")]));
    desk.bareme("export student lab --out pack")
        .assert()
        .success();
    desk.write("pack/size.c", SOLUTION);
    desk.bareme("pack pack/.bareme pack")
        .assert()
        .success()
        .stdout(contains("lab.tar.gz"));
}

#[test]
fn a_pack_that_would_hold_the_solution_is_refused() {
    for text in [
        spec("rules: [{id: g, given: reference/size.c}]", &[BIG]),
        spec("", &[BIG]) + "starter: .\n",
    ] {
        let desk = lab(&text);
        desk.bareme("export student lab --out pack")
            .assert()
            .code(2)
            .stderr(contains("solution"));
        assert!(!desk.path("pack").exists());
    }
}

#[test]
fn pack_writes_the_archive_of_the_sheet_without_junk() {
    let desk = Desk::new();
    for name in ["exo1.c", "exo2.c", "exo3.c"] {
        desk.write(&format!("tp/{name}"), reference(&format!("cm1/{name}")));
    }
    desk.write("tp/a.out", b"\x7fELF")
        .write("tp/exo1.c~", "")
        .write("tp/.DS_Store", "")
        .write("diary.txt", "");
    desk.bareme("pack cm1")
        .assert()
        .code(2)
        .stderr(contains("--name"));
    desk.bareme("pack cm1 --name ../up").assert().code(2);
    desk.bareme("pack cm1 --name dummy")
        .assert()
        .code(1)
        .stdout(contains("not everything passes"));
    // The first archive still holds it.
    fs::remove_file(desk.path("tp/exo3.c")).unwrap();
    desk.bareme("pack cm1 --name dummy").assert().code(1);
    let listing = desk
        .command("tar")
        .args(["tzf", "dummy_CM1.tar.gz"])
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&listing.stdout),
        "CM1/exo1.c\nCM1/exo2.c\n"
    );
}

#[test]
fn pack_writes_a_zip_and_never_an_empty_one() {
    let desk = lab(&(spec("", &[BIG]) + "archive: {name: '{{name}}.zip', folder: tp}\n"));
    desk.write("work/notes.txt", "")
        .bareme("pack lab work --name É")
        .assert()
        .code(1);
    assert!(!desk.path("É.zip").exists());
    desk.write("work/size.c", SOLUTION)
        .bareme("pack lab work --name É")
        .assert()
        .success();
    assert_eq!(
        desk.check("lab É.zip").assert_status("passed").exercises()[0]["folder"],
        "É.zip/tp/"
    );
}

#[test]
fn watch_regrades_on_each_save_and_outlives_a_broken_spec() {
    let text = spec("", &[SMALL, BIG]);
    let desk = lab(&text);
    desk.write("work/size.c", edited(SOLUTION, "10", "11"));
    let mut command = desk.command(BAREME);
    command
        .args(["check", "lab", "work", "--watch"])
        .env("NO_COLOR", "1");
    let mut terminal = spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("Mark: 5 / 10").unwrap();
    desk.write("work/size.c", SOLUTION);
    terminal.exp_string("Mark: 10 / 10").unwrap();
    desk.write("lab/assignment.yaml", "version: 2");
    terminal.exp_string("reads only").unwrap();
    desk.write(
        "lab/assignment.yaml",
        edited(&text, "points: 10", "points: 4"),
    );
    terminal.exp_string("Mark: 4 / 4").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
}

#[test]
fn a_pack_holds_the_files_that_its_visible_cases_name() {
    let table = "each: {n: [9, 10]}, input: '{{n}}', output_file: '../outputs/{{n}}.txt'";
    let drawn = "generate: {count: 3, values: {n: 1..20}, pipe: '{{n}}'}";
    let desk = lab(&spec(
        "strict: [case, spaces]\ntolerance: 0",
        &[
            &format!("{{id: table, {table}}}"),
            &format!("{{id: drawn, {drawn}, order: any}}"),
            "{id: secret, hidden: true, input: '11', output_file: secret.txt}",
        ],
    ));
    desk.write("outputs/9.txt", "Number? small")
        .write("outputs/10.txt", "Number? big")
        .write("lab/secret.txt", "Number? big");
    desk.bareme("export student lab --out pack")
        .assert()
        .success();
    std::fs::remove_dir_all(desk.path("outputs")).unwrap();
    desk.check("pack/.bareme lab/reference")
        .assert_status("passed");
    assert!(!desk.path("pack/.bareme/secret.txt").exists());
}
