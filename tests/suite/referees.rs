//! What a referee can do, what it cannot, and who is blamed when it goes wrong.

use predicates::str::contains;

use crate::programs::{c_program, text_of, with_spec};
use crate::support::{Desk, edited, reference};

const ECHO: &str = r#"int n; srand(time(0)); printf("%d? ", rand()); while (scanf("%d", &n) == 1 && n) printf("Voilà %d,5\n", 100 / (n - 9));"#;

fn with_referee(script: &str) -> Desk {
    let desk = with_spec(
        "language: c, scenarios: [{id: it, referee: [first.rhai, main.rhai], settings: {size: 3}, checks: [{id: a, weight: 3}, {id: b}]}]",
    );
    desk.write("spec/first.rhai", "// Shared.\nfn twice(n) { 2 * n }\n")
        .write("spec/main.rhai", script)
        .write("work/main.c", c_program(ECHO));
    desk
}

#[test]
fn a_referee_plays_reads_and_decides_weighted_checks() {
    let script = r#"
        let game = start();
        let reply = game.send(10);
        let opening = start(1).output;
        let facts = [
            game.waiting, matches(reply, "VOILA {{*}}"), numbers(reply)[0].value == 100.5, words(reply) == ["voila"],
            has(reply, `^voila \d`), start(1).output == opening, start(2).output != opening, twice(setting("size")) == 6,
            start(#{ rand: [7] }).output == "7? ", draw(4, 4) == 4, game.send(0) == "", game.ended,
        ];
        if !facts.contains(false) { pass("a"); }
        fail("b", #{ code: "odd", fr: "Bizarre.", en: "Odd.", args: #{ n: 1 } }, game);"#;
    let desk = with_referee(script);
    let report = desk.check("spec work --lang fr");
    let finding = report.finding("odd");
    assert_eq!(
        (
            report.score(),
            &finding["kind"],
            &finding["message"],
            &finding["args"]["n"]
        ),
        (7.5, &"wrong-output".into(), &"Bizarre.".into(), &1.into())
    );
    assert_eq!(report.check("b")["transcript"][1]["text"], "10\n");
}

#[test]
fn review_leaves_points_pending() {
    let report =
        with_referee(r#"pass("b"); review("a", #{ en: "Cannot tell." });"#).check("spec work");
    assert_eq!(
        (
            report.assert_status("review").score(),
            &report.json["pending"],
            report.exit
        ),
        (2.5, &7.5.into(), 1)
    );
}

#[test]
fn a_crash_that_the_script_overlooks_still_costs() {
    let report = with_referee(r#"start().send(9); pass("a"); pass("b");"#).check("spec work");
    assert_eq!(
        (report.failed_checks(), report.has("crash-division")),
        (vec!["a"], true)
    );
}

#[test]
fn its_own_errors_are_spec_faults_with_a_place() {
    for (script, line) in [
        ("pass(\"a\");\n\npass(\"c\");", Some(3)),
        ("fn broken() {\n [][1] }\nbroken();", Some(2)),
        ("loop {}", Some(1)),
        (
            "let text = \"x\"; for n in 0..28 { text += text; }",
            Some(1),
        ),
        ("fn down(n) { down(n + 1) }\ndown(0);", Some(2)),
        ("pass(\"a\");", None),
    ] {
        let report = with_referee(script).check("spec work");
        assert_eq!(
            (
                report.assert_status("error").exit,
                report.score(),
                &report.json["pending"]
            ),
            (2, 0.0, &10.into()),
            "{script}"
        );
        assert_eq!(report.finding("unclear")["line"].as_u64(), line, "{script}");
        assert!(line.is_none() || report.finding("unclear")["file"] == "main.rhai");
    }
}

#[test]
fn a_script_that_does_not_compile_is_refused_before_any_work_is_read() {
    for (script, cause) in [
        ("pass(\"a\");\nlet x = ;", "main.rhai:2"),
        ("\n\nfn never_called() { unknown }", "main.rhai:3"),
        ("eval(\"1\");", "main.rhai:1"),
        ("import \"broken\" as broken;", "broken.rhai:2"),
        ("import \"absent\" as absent;", "absent.rhai"),
        ("import \"../work/main\" as outside;", "cannot be imported"),
    ] {
        let desk = with_referee(script);
        desk.write("spec/broken.rhai", "\nfn f( {}")
            .write("work/main.c", "does not build");
        desk.bareme("check spec work")
            .assert()
            .code(2)
            .stderr(contains(cause));
    }
}

#[test]
fn imports_and_constants_work_and_travel_with_an_export() {
    let desk = with_referee(
        r#"import "lib/sizes" as sizes;
        const NAMES = ["a", "b"];
        fn name(n) { [n].map(|at| NAMES[at])[0] }
        fn shadowed(SIZE) { SIZE }
        fn copied() { let state = #{ left: SIZE }; state.left -= 1; state.left }
        if sizes::area() == 18 && shadowed(1) == 1 && copied() == 2 { pass(name(0)); pass(name(1)); }"#,
    );
    desk.write(
        "spec/lib/sizes.rhai",
        "import \"first\" as first;\nfn area() { first::twice(SIZE * SIZE) }",
    );
    desk.check("spec work").assert_status("passed");
    desk.bareme("export student spec --out pack")
        .assert()
        .success();
    desk.check("pack/.bareme work").assert_status("passed");
}

#[test]
fn an_error_inside_an_import_names_that_file() {
    for module in ["\nfn f() { [][1] }", "\nimport \"module\" as again;"] {
        let desk = with_referee("import \"module\" as inner; inner::f();");
        let report = desk.write("spec/module.rhai", module).check("spec work");
        let finding = report.assert_status("error").finding("unclear");
        assert_eq!(
            (finding["file"].as_str(), finding["line"].as_u64()),
            (Some("module.rhai"), Some(2))
        );
    }
}

#[test]
fn a_last_line_is_kept_unless_it_asks_for_a_key() {
    let desk = with_referee(r#"if has(start().finish(), "coule") { pass("a"); pass("b"); }"#);
    desk.write("work/main.c", c_program(r#"puts("Touché-coulé !");"#));
    desk.check("spec work").assert_status("passed");
}

#[test]
fn the_command_that_a_failure_prints_plays_the_same_game() {
    let desk = Desk::new();
    desk.write(
        "mon jeu/main.rs",
        edited(
            &reference("nombre-secret/src/main.rs"),
            "coups = 0",
            "coups = 1",
        ),
    );
    let report = desk.check("nombre-secret 'mon jeu'");
    let entries = report.check("count")["transcript"].as_array().unwrap();
    let said = |who: &str| {
        entries
            .iter()
            .filter(|entry| who.is_empty() || entry["from"] == who)
            .map(|entry| entry["text"].as_str().unwrap())
            .collect::<String>()
    };
    let text = text_of(&desk, "check nombre-secret 'mon jeu'");
    let command = text
        .lines()
        .find_map(|line| line.split_once(": bareme "))
        .unwrap()
        .1;
    desk.bareme(command)
        .write_stdin(said("user"))
        .assert()
        .success()
        .stdout(said(""));
}

#[test]
fn play_works_at_a_real_terminal_and_explains_a_crash() {
    let desk = with_referee("");
    let mut command = desk.command(crate::support::BAREME);
    command.args(["play", "spec", "work", "--rand", "42"]);
    let mut game = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    game.exp_string("42? ").unwrap();
    game.send_line("19").unwrap();
    game.exp_string(" 10,5").unwrap();
    game.send_line("9").unwrap();
    game.exp_string("division by zero").unwrap();
    desk.bareme("play cm1")
        .assert()
        .code(2)
        .stderr(contains("--exercise"));
}
