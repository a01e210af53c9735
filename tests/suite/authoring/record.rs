//! `bareme record`

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use predicates::str::contains;
use rexpect::session::spawn_command;

use super::{BIG, SOLUTION, lab, spec};
use crate::support::{BAREME, edited};

#[test]
fn a_game_at_a_terminal_becomes_a_scenario_with_its_seed() {
    let before = "# Lab 1\nversion: 1  # the format\nreference: reference\nexercises:\n  - id: size\n    points: 10\n    language: c\n";
    let after = "\n# The end\n";
    let desk = lab(&format!("{before}{after}"));
    let dice = edited(
        SOLUTION,
        "    puts",
        "    srand(time(NULL));\n    printf(\"%d \", rand());\n    puts",
    );
    desk.write(
        "lab/reference/size.c",
        format!("#include <stdlib.h>\n#include <time.h>\n{dice}"),
    );
    let mut command = desk.command(BAREME);
    command.args(["record", "lab", "--seed", "42"]);
    let mut terminal = spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("Number? ").unwrap();
    terminal.send_line("12").unwrap();
    terminal.exp_string("big").unwrap();
    assert!(terminal.exp_eof().unwrap().contains("recorded-1 is added"));

    let text = desk.read("lab/assignment.yaml");
    assert!(
        text.starts_with(before) && text.ends_with(&format!("seed: 42\n{after}")),
        "{text}"
    );
    assert!(
        text.contains("dialogue: |\n          Number? [[12]]\n"),
        "{text}"
    );
    desk.check("lab lab/reference --seed 7")
        .assert_status("passed");
}

#[test]
fn every_other_byte_stays_in_any_layout() {
    let first = "version: 1\nreference: reference\nexercises:\n- id: one\n  points: 1\n  language: c\n  scenarios:  # mine\n  - id: art\n    weight: 0\n    dialogue: |\n      #\n      ##\n";
    let rest = "\n  # The rules\n  rules: [{id: r, require: 'puts()'}]\n# The second\n- {id: two, points: 0, language: c}";
    for (bom, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let [first, rest] = [first, rest].map(|part| part.replace('\n', newline));
        let desk = lab(&format!("{bom}{first}{rest}"));
        fs::set_permissions(
            desk.path("lab/assignment.yaml"),
            Permissions::from_mode(0o600),
        )
        .unwrap();
        desk.bareme("record lab --exercise one --id nine --hidden")
            .write_stdin("9\n")
            .assert()
            .success();
        let added = "  - id: nine\n    hidden: 'true'\n    dialogue: |\n      Number? [[9]]\n      small\n    seed: 1\n";
        assert_eq!(
            desk.read("lab/assignment.yaml"),
            format!("{bom}{first}{}{rest}", added.replace('\n', newline))
        );
        assert_eq!(
            desk.path("lab/assignment.yaml")
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
    }
}

#[test]
fn text_that_looks_like_syntax_and_the_end_of_input_replay_as_they_were() {
    let echo = "#include <stdio.h>\nint main(int n, char **args) { int c; printf(\"  %s \\n\", args[1]); while ((c = getchar()) >= 0) putchar(c); }";
    for keys in ["", "match: exact"] {
        let desk = lab(&spec(keys, &[]));
        desk.write("lab/reference/size.c", echo);
        desk.bareme("record lab -- {{x}}")
            .write_stdin("[[a]]\n{{*}} # b: 'c'\n^D\n\n\té]\n")
            .assert()
            .success();
        desk.check("lab lab/reference").assert_status("passed");
        desk.write(
            "wrong.c",
            edited(echo, "putchar(c)", "putchar(c == '*' ? '+' : c)"),
        );
        desk.check("lab wrong.c").assert_status("failed");
    }
}

#[test]
fn a_refusal_changes_nothing() {
    let text = spec("", &[BIG]);
    let desk = lab(&text);
    desk.bareme("record lab --id big")
        .write_stdin("1\n")
        .assert()
        .code(2)
        .stdout("")
        .stderr(contains("twice"));
    desk.write("lab/reference/size.c", edited(SOLUTION, "&n", "(int *) 0"));
    desk.bareme("record lab")
        .write_stdin("1\n")
        .assert()
        .code(1)
        .stderr(contains("Nothing is recorded"));
    assert_eq!(desk.read("lab/assignment.yaml"), text);

    let inline = edited(&text, &format!("\n      - {BIG}"), &format!(" [{BIG}]"));
    let desk = lab(&inline);
    desk.bareme("record lab")
        .write_stdin("1\n")
        .assert()
        .code(2)
        .stdout(contains("Number? [[1]]"));
    assert_eq!(desk.read("lab/assignment.yaml"), inline);
}

#[test]
fn play_and_record_lay_out_a_scenarios_files() {
    let scenarios = [
        "{id: secret, hidden: true, files: {in.txt: secret.txt}, output: three}",
        "{id: first, files: {in.txt: one.txt}, output: one}",
        "{id: second, files: {in.txt: two.txt}, output: two}",
    ];
    let desk = lab(&spec("", &scenarios));
    let reader = "char word[9] = \"none\"; FILE *file = fopen(\"in.txt\", \"r\"); if (file) fscanf(file, \"%8s\", word); puts(word);";
    desk.write("lab/reference/size.c", crate::programs::c_program(reader));
    for (name, text) in [
        ("one", "one"),
        ("two", "two"),
        ("secret", "three"),
        ("new", "four"),
    ] {
        desk.write(&format!("lab/{name}.txt"), text);
    }
    for (words, printed) in [
        ("play lab lab/reference", "one\n"),
        ("play lab lab/reference --scenario second", "two\n"),
        ("record lab", "one\n"),
        ("record lab --scenario second", "two\n"),
        ("record lab --file in.txt=new.txt", "four\n"),
    ] {
        desk.bareme(words).assert().success().stdout(printed);
    }
    assert!(desk.read("lab/assignment.yaml").contains("in.txt: new.txt"));
    desk.write("mute.c", crate::programs::c_program(""))
        .bareme("check lab mute.c")
        .assert()
        .stdout(predicates::str::contains("--seed 1 --scenario recorded-3"));
    desk.check("lab lab/reference").assert_status("passed");
    desk.bareme("play lab lab/reference --scenario third")
        .assert()
        .code(2);
}
