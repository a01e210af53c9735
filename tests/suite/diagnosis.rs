//! The ways in which other graders have hurt their users, and the classic mistakes with their hints.

use predicates::str::contains;

use crate::programs::{
    bundled, c_desk, c_program, check_without, play_c, printed, scenario, text_of, with_spec,
};
use crate::support::{Desk, Report, edited, reference};

fn devine(from: &str, to: &str) -> Report {
    bundled(
        "devine",
        "jeu",
        "devine.c",
        &edited(&reference("devine/devine.c"), from, to),
    )
}

fn cm1(exercise: &str, from: &str, to: &str) -> Report {
    let file = format!("{exercise}.c");
    bundled(
        "cm1",
        exercise,
        &file,
        &edited(&reference(&format!("cm1/{file}")), from, to),
    )
}

#[test]
fn a_flood_is_an_output_limit_with_a_short_excerpt() {
    let report = play_c("for (long i = 0; i < 100000000; i++) puts(\"\");", "a");
    report.finding("output-limit");
    assert!(printed(&report, "it").len() < 2000);
    let desk = with_spec(
        "language: c, limits: {cpu: 300ms, output: 16MiB}, scenarios: [{id: it, dialogue: a}]",
    );
    desk.write(
        "work/main.c",
        c_program("for (long i = 0; i < 100000000; i++) write(1, \".\", 1);"),
    );
    desk.check("spec work").finding("output-limit");
}

#[test]
fn waiting_is_told_from_looping() {
    let report = play_c(
        r#"int x; printf("? "); scanf("%d\n", &x); printf("%d\n", x);"#,
        "? [[5]]\n5",
    );
    assert_eq!(report.finding("wants-input")["args"]["input"], "5");
    assert!(report.finding("known-cause")["line"].is_u64() && !report.has("time-limit"));
    assert_eq!(
        report.finding("known-cause")["args"]["cause"],
        "scanf-trailing-space"
    );
    assert_eq!(
        devine(" && x != 0)", ")").check("abandon")["findings"][1]["kind"],
        "wants-input"
    );
}

#[test]
fn a_crash_has_its_cause_its_line_and_the_output_so_far() {
    let source = reference("devine/devine.c");
    let line = source
        .lines()
        .position(|line| line.contains("Abandon"))
        .unwrap()
        + 1;
    for (statement, code) in [
        ("*(volatile int *)0 = 1;", "memory-null"),
        ("printf(\"%d\", n / x);", "crash-division"),
    ] {
        let report = devine("printf(\"Abandon !\\n\");", statement);
        let crash = report.finding("crash");
        assert_eq!(
            (&crash["code"], &crash["file"], &crash["line"]),
            (&code.into(), &"devine.c".into(), &line.into())
        );
        assert!(printed(&report, "abandon").ends_with("Il te reste 8 essais...\n"));
    }
    play_c(
        "int down(int n) { return down(n + 1) + 1; }\n// main\ndown(0);",
        "",
    )
    .finding("crash-stack-overflow");
}

#[test]
fn a_counter_off_by_one_is_shown_with_the_digit_marked() {
    let desk = Desk::new();
    desk.write(
        "devine.c",
        edited(
            &reference("devine/devine.c"),
            "\", nbEssais - 1)",
            "\", nbEssais)",
        ),
    );
    let text = text_of(&desk, "check devine");
    let row = "actual   │ C'est plus ! Il te reste 10 essais...\n";
    assert!(
        text.contains(&format!("{row}               │ {}^^\n", " ".repeat(25))),
        "{text}"
    );
    assert_eq!(text.matches("actual   │").count(), 1);
}

#[test]
fn a_slip_is_charged_once_and_less_than_inverted_hints() {
    let (misspelt, inverted) = (
        devine("C'est moins", "C'est moin"),
        devine("x < n", "x > n"),
    );
    assert_eq!(
        (misspelt.failed_checks(), misspelt.score()),
        (vec!["wording"], 19.0)
    );
    assert_eq!(devine("C'est gagne", "Bravo").failed_checks(), ["wording"]);
    assert!(
        devine("C'est gagne", "Abandon")
            .failed_checks()
            .contains(&"victory")
    );
    assert!(devine("if (x == n) {", "if (x == n); {").score() < 3.0);
    assert_eq!(
        (inverted.failed_checks(), inverted.score()),
        (vec!["hints"], 13.0)
    );
}

#[test]
fn both_hints_at_once_is_wrong() {
    devine("C'est plus ! ", "C'est plus ! C'est moins ! ")
        .assert_status("failed")
        .finding("wrong-output");
}

#[test]
fn a_free_prompt_may_be_absent() {
    cm1("exo3", "printf(\"Entrez un caractère : \");", "").assert_status("passed");
}

#[test]
fn an_unflushed_prompt_is_a_note() {
    let source = r#"fn main() { let mut name = String::new(); print!("Nom ? "); std::io::stdin().read_line(&mut name).unwrap(); println!("Bonjour {}", name.trim()); }"#;
    for dialogue in ["Nom ? [[Zoé]]\nBonjour Zoé", "{{...}}[[Zoé]]\nBonjour Zoé"] {
        let desk = with_spec(&format!("language: rust, {}", scenario(dialogue)));
        let report = desk.write("work/main.rs", source).check("spec work");
        assert_eq!(
            report.assert_status("passed").finding("hint-flush")["kind"],
            "note"
        );
        desk.write("work/main.rs", edited(source, "Bonjour", "Salut"))
            .check("spec work")
            .assert_status("failed");
    }
}

#[test]
fn stray_bytes_and_line_ends_are_tolerated() {
    cm1(
        "exo5",
        "puts(\"Bloqué\");",
        "printf(\"Bloqu\\xe9\\n\"); putchar(0);",
    )
    .assert_status("passed");
    cm1("exo3", "puts(\"voyelle\")", "printf(\"voyelle \\r\\n\")").assert_status("passed");
    let desk = c_desk(r#"char line[9]; printf("%d", (int)read(0, line, 9));"#, "");
    let spec = "\u{feff}version: 1\nexercises:\n  - id: ex\n    points: 1\n    language: c\n    scenarios:\n      - id: it\n        dialogue: |\n          [[a]]\n          2\n";
    desk.write("spec/assignment.yaml", spec.replace('\n', "\r\n"))
        .check("spec work")
        .assert_status("passed");
}

#[test]
fn other_numbers_are_not_taken_for_the_answer() {
    cm1("exo4", "Probabilité : ", "Avec 3 dés, seuil 15 : ").assert_status("passed");
}

#[test]
fn the_secret_is_judged_on_its_behaviour() {
    let source = reference("nombre-secret/src/main.rs");
    let game = |draw| {
        bundled(
            "nombre-secret",
            "jeu",
            "main.rs",
            &edited(&source, "rust_hepia_lib::gen(0, maximum + 1)", draw),
        )
    };
    game("std::process::id() as i64 % (maximum + 1)").assert_status("passed");
    let short = game("rust_hepia_lib::gen(0, maximum)");
    assert_eq!(
        (short.failed_checks(), short.has("maximum-never-drawn")),
        (vec!["range"], true)
    );
}

#[test]
fn sleeping_costs_nothing() {
    devine(
        "int x) {\n",
        "int x) {\n unsigned sleep(unsigned); sleep(1000);\n",
    )
    .assert_status("passed");
}

#[test]
fn a_shifted_figure_shows_its_spaces() {
    let desk = Desk::new();
    desk.write(
        "exo1.c",
        edited(
            &reference("cm1/exo1.c"),
            "\"  \\\\ .-. /",
            "\"   \\\\ .-. /",
        ),
    );
    desk.bareme("check cm1 --exercise exo1")
        .assert()
        .code(1)
        .stdout(contains("│ ··\\·.-.·/"))
        .stdout(contains("│ ···\\·.-.·/"));
}

#[test]
fn a_line_is_typed_whole_or_the_spec_is_refused() {
    let length =
        r#"static char line[9000]; fgets(line, 9000, stdin); printf("%d", (int)strlen(line));"#;
    play_c(length, &format!("[[{}]]\n4096", "x".repeat(4095))).assert_status("passed");
    c_desk(length, &format!("[[{}]]\n5001", "x".repeat(5000)))
        .bareme("check spec work")
        .assert()
        .code(2)
        .stderr(contains("4095"));
}

#[test]
fn a_bad_index_is_named_in_one_sentence() {
    let report = cm1(
        "exo5",
        "if (l < 0 ||",
        "if (grille[l][c] == '?' || l < 0 ||",
    );
    let finding = report.finding("memory-error");
    assert!(
        regex::Regex::new(r"^exo5\.c line \d+: index -1 is outside `grille`\.$")
            .unwrap()
            .is_match(finding["message"].as_str().unwrap())
    );
    assert!(
        !report.json.to_string().contains("Sanitizer")
            && report.failed_checks().contains(&"memory")
    );
}

#[test]
fn an_overflow_through_a_pointer_needs_the_address_sanitizer() {
    let desk = Desk::new();
    let overflow = "{ char one[1]; char spare[16]; scanf(\"%3s\", one); c = *one; (void)spare; }";
    desk.write(
        "exo3.c",
        edited(&reference("cm1/exo3.c"), "c = getchar();", overflow),
    );
    let report = desk.check("cm1 --exercise exo3");
    assert_eq!(
        report.finding("memory-outside-variable")["args"]["name"],
        "one"
    );
    assert!(!report.json.to_string().contains("0x"));

    let without = check_without(&desk, "sanitizers", "cm1 --exercise exo3");
    assert_eq!(
        without.assert_status("passed").check("memory")["status"],
        "skipped"
    );
}

#[test]
fn code_without_pointers_needs_no_sanitizer_unless_a_format_is_wrong() {
    let desk = Desk::new();
    desk.write("exo3.c", reference("cm1/exo3.c"));
    assert_eq!(
        check_without(&desk, "sanitizers", "cm1 --exercise exo3").check("memory")["status"],
        "passed"
    );

    let too_wide = "{ char small; scanf(\"%d\", &small); c = getchar(); }";
    desk.write(
        "exo3.c",
        edited(&reference("cm1/exo3.c"), "c = getchar();", too_wide),
    );
    assert_eq!(
        check_without(&desk, "sanitizers", "cm1 --exercise exo3").check("memory")["status"],
        "skipped"
    );
}

#[test]
fn each_classic_mistake_gets_its_hint_and_no_other() {
    let hints = |report: Report| {
        let ids = report
            .findings()
            .filter_map(|finding| match finding["code"].as_str()? {
                "known-cause" => finding["args"]["cause"].as_str(),
                code => code.starts_with("hint-").then_some(code),
            });
        ids.map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(
        hints(cm1("exo5", "\" %c\"", "\"%c\"")),
        ["scanf-reads-newline"]
    );
    assert_eq!(
        hints(cm1("exo3", "c = getchar();", "c = 0; scanf(\"%c\", c);")),
        ["missing-ampersand"]
    );
    assert_eq!(
        hints(cm1(
            "exo4",
            "(double) favorables / total",
            "(double) (favorables / total)"
        )),
        ["integer-division"]
    );
    assert_eq!(
        hints(cm1("exo1", "  return", "  // fin\n  return")),
        ["hint-line-comment"]
    );
    assert_eq!(
        hints(cm1("exo1", "  return", "\u{a0} return")),
        ["hint-no-break-space"]
    );
    assert_eq!(
        hints(bundled("cm1", "exo1", "Exercice 1.c", "")),
        ["hint-misnamed"]
    );
    assert_eq!(
        hints(play_c("printf(\"%d\", rand() % 7 + 1);", "0")),
        ["rand-without-srand"]
    );
    assert_eq!(
        hints(cm1("exo4", "favorables = 0", "favorables")),
        ["read-before-set"]
    );

    // The same constructs, where they are not the cause.
    assert!(hints(cm1("exo4", "SEUIL 15", "SEUIL (32 / 2)")).is_empty());
    assert!(
        hints(cm1(
            "exo3",
            "c = getchar();",
            "c = 0; scanf(\"%c\", (char *)&c); c++;"
        ))
        .is_empty()
    );
    assert_eq!(
        hints(cm1(
            "exo1",
            "  return",
            "  /* http://a */ puts(\"//\") return"
        )),
        ["missing-semicolon"]
    );
    assert!(hints(bundled("cm1", "exo1", "exo2.c", "")).is_empty());
}

#[test]
fn warnings_are_shown_and_cost_nothing() {
    let report = c_desk("", "a")
        .write(
            "work/main.c",
            c_program("int n = 1; if (n = 2) puts(\"a\");"),
        )
        .check("spec work");
    assert!(
        report.assert_status("passed").finding("compiler-warning")["message"]
            .as_str()
            .unwrap()
            .contains("parentheses")
    );
}
