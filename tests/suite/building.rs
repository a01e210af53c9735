//! Rescues, source rules, drivers, and the ways in which Rust projects are laid out.

use crate::programs::{bundled, c_program, play_c, scenario, shared_cache, text_of, with_spec};
use crate::support::{Desk, Report, edited, reference};

#[test]
fn a_rescue_halves_the_points_and_names_only_the_repairs_needed() {
    let source = edited(
        &reference("cm1/exo3.c"),
        "c = getchar();",
        "{ char k;\u{a0}scanf_s(\"%c\", &k, 1); c = k; }",
    );
    let report = bundled("cm1", "exo3", "exo3.c", &edited(&source, "'z'", "'x'"));
    let adjustment = &report.exercises()[0]["adjustments"][0];
    assert_eq!(
        (report.score(), &adjustment["cause"]),
        (2.0, &serde_json::json!(["spaces", "windows"]))
    );
}

#[test]
fn the_lowest_adjustment_applies_and_they_do_not_multiply() {
    let report = bundled(
        "cm1",
        "exo4",
        "exo4.c",
        "#include <stdio.h>\nint main(void) { puts(\"20/216\"); return 0; } // fin\n",
    );
    assert_eq!(
        (
            report.score(),
            report.exercises()[0]["adjustments"]
                .as_array()
                .unwrap()
                .len()
        ),
        (1.25, 2)
    );
}

#[test]
fn a_class_on_visual_studio_can_rescue_at_full_marks() {
    let desk = with_spec(&format!(
        "language: c, rescue: {{allow: [windows], rate: 100%}}, {}",
        scenario("[[ab 7]]\n7 ab")
    ));
    let code = "#include <conio.h>\n// main\nchar word[9]; int n; scanf_s(\"%s %d\", word, 9, &n); printf(\"%d %s\", n, word); getch();";
    assert_eq!(
        desk.write("work/main.c", c_program(code))
            .check("spec work")
            .assert_status("passed")
            .score(),
        10.0
    );
}

#[test]
#[ignore = "needs clang, which .ci/run installs"]
fn gcc_and_clang_accept_the_same_old_habits() {
    let desk = with_spec(&format!(
        "language: c, flags: [-ansi, -pedantic], {}",
        scenario("2")
    ));
    desk.write("work/main.c", "/* a /* b */ enum { A, };\nint one() { return; }\nmain() { int x = 2; int t[1] = {x}; char *p = x; printf(\"%d\", t[0]); }");
    for compiler in ["gcc", "clang"] {
        let mut command = desk.bareme("check spec work");
        command.env("CC", compiler);
        Report::of(command).assert_status("passed");
    }
}

#[test]
fn a_failed_build_is_shown_once() {
    let desk = Desk::new();
    let text = text_of(
        desk.write("exo3.c", "int main(void) { return oups; }"),
        "check cm1 --exercise exo3",
    );
    assert_eq!(
        (text.matches("error:").count(), text.matches('✘').count()),
        (1, 0),
        "{text}"
    );
    let report = desk.check("cm1 --exercise exo3");
    assert_eq!(
        (
            &report.finding("build-failed")["line"],
            &report.check("vowels")["findings"][0]["kind"]
        ),
        (&1.into(), &"not-run".into())
    );
}

#[test]
fn a_missing_or_broken_compiler_is_never_the_students_fault() {
    let desk = Desk::new();
    desk.write("exo1.c", reference("cm1/exo1.c"));
    for compiler in ["no-such-compiler", "true"] {
        let mut command = desk.bareme("check cm1 --exercise exo1");
        command.env("CC", compiler);
        let report = Report::of(command);
        assert_eq!(
            (report.assert_status("error").exit, &report.json["pending"]),
            (3, &2.into())
        );
    }
    let desk = with_spec(&format!(
        "language: c, flags: [-no-such-flag], {}",
        scenario("")
    ));
    assert_eq!(
        desk.write("work/main.c", c_program(""))
            .check("spec work")
            .exit,
        2
    );
}

#[test]
fn libraries_that_the_quick_link_leaves_out_are_still_found() {
    for code in [
        "#include <math.h>\n// main\nvolatile double x = 49; printf(\"%g\", sqrt(x));",
        "double sqrt(double);\n// main\nvolatile double x = 49; printf(\"%g\", sqrt(x));",
        "volatile __int128 x = 49, y = 7; printf(\"%d\", (int) (x / y));",
    ] {
        play_c(code, "7").assert_status("passed");
    }
}

#[test]
fn rules_see_the_code_that_is_compiled() {
    let desk = with_spec(
        "language: c, rules: [{id: loops, require: [loop, recursion]}, {id: clean, forbid: [goto, global, \"system()\"]}]",
    );
    for (code, failed) in [
        (
            "#define TWICE for (int i = 0; i < 2; i++)\n// main\nTWICE;",
            vec![],
        ),
        (
            "int b(int); int a(int n) { return n ? b(n - 1) : 0; } int b(int n) { return a(n); }\n// main\na(2);",
            vec![],
        ),
        (
            "\n#if 0\nfor (;;) system(\"\");\n#endif\nputs(\"while goto\"); /* for (;;) */ do {} while (0);",
            vec!["loops"],
        ),
        (
            "#define AGAIN 0\n// main\ndo {} while (AGAIN);",
            vec!["loops"],
        ),
        (
            "#define TIMES 2\n// main\nfor (int i = 0; i < TIMES; i++);",
            vec![],
        ),
        ("void unused(void) { for (;;); }\n// main\n", vec!["loops"]),
        ("int n = 0; again: if (++n < 3) goto again;", vec!["clean"]),
        (
            "#define RUN system\n// main\nfor (int i = 0; i < 1; i++) RUN(\"cls\");",
            vec!["clean"],
        ),
        ("int total;\n// main\nwhile (total) total--;", vec!["clean"]),
    ] {
        assert_eq!(
            desk.write("work/main.c", c_program(code))
                .check("spec work")
                .failed_checks(),
            failed,
            "{code}"
        );
    }
}

#[test]
fn given_code_is_compared_by_tokens_as_compiled() {
    let source = reference("devine/devine.c");
    let (head, jeu) = source.split_at(source.rfind("int jeu").unwrap());
    let changed = edited(head, "return 0;", "return 1;");
    for (code, score) in [
        (
            format!(
                "#define MAXIMUM 1000\n{head}\n#define printf(...) fprintf(stdout, __VA_ARGS__)\n{jeu}"
            ),
            20.0,
        ),
        (
            format!("#if 0\n{changed}\n#else\n{head}\n#endif\n{jeu}"),
            20.0,
        ),
        (
            format!("#if 0\n{head}\n#else\n{changed}\n#endif\n{jeu}"),
            10.0,
        ),
        (
            edited(&source, "int main", "#define do do if (1)\nint main"),
            10.0,
        ),
        (
            edited(
                &source,
                "int main",
                "#undef NULL\n#define NULL 0L\nint main",
            ),
            10.0,
        ),
    ] {
        assert_eq!(
            bundled("devine", "jeu", "dé vine.c", &code).score(),
            score,
            "{code}"
        );
    }
}

#[test]
fn a_driver_calls_functions_in_c_and_in_rust() {
    let desk = with_spec("language: c, scenarios: [{id: it, driver: driver.c, dialogue: \"9\"}]");
    desk.write(
        "spec/driver.c",
        c_program("int square(int);\n// main\nprintf(\"%d\", square(3));"),
    );
    desk.write("work/square.c", "int square(int n) { return n * n; }")
        .check("spec work")
        .assert_status("passed");
    desk.write("work/square.c", "int carre(int n) { return n * n; }")
        .check("spec work")
        .finding("driver-mismatch");

    let desk = with_spec(
        "language: rust, scenarios: [{id: it, driver: driver.rs, dialogue: \"9\"}, {id: own, dialogue: hi}]",
    );
    desk.write("spec/driver.rs", "fn main() { print!(\"{}\", square(3)) }");
    desk.write(
        "work/main.rs",
        "fn square(n: i32) -> i32 { n * n }\nfn main() { print!(\"hi\") }",
    )
    .check("spec work")
    .assert_status("passed");
}

#[test]
fn a_class_shares_a_driver_and_each_student_keeps_their_own_code() {
    let desk = with_spec("language: c, scenarios: [{id: it, driver: driver.c, dialogue: \"9\"}]");
    desk.write(
        "spec/driver.c",
        c_program("int square(int);\n// main\nprintf(\"%d\", square(3));"),
    );
    for (student, sign) in [("a", '*'), ("b", '+'), ("c", '*')] {
        desk.write(
            &format!("class/{student}/square.c"),
            format!("int square(int n) {{ return n {sign} n; }} /* {student} */"),
        );
    }
    desk.bareme("grade spec class --out out -j1")
        .assert()
        .success();
    let results: serde_json::Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let earns = [0, 1, 2].map(|at| results["students"][at]["final"]["score"] != 0);
    assert_eq!(earns, [true, false, true]);
}

#[test]
fn a_program_may_span_files_beside_drafts() {
    let desk = with_spec(&format!("language: c, {}", scenario("7")));
    desk.write(
        "work/src/main.c",
        c_program("#include \"seven.h\"\n// main\nprintf(\"%d\", seven());"),
    )
    .write("work/include/seven.h", "int seven(void);");
    desk.write("work/src/seven.c", "int seven(void) { return 7; }")
        .check("spec work")
        .assert_status("passed");
    desk.write("work/src/main.c", c_program("puts(\"7\");"))
        .write("work/src/seven.c", "not C")
        .check("spec work")
        .assert_status("passed");
    let two = desk
        .write("work/old/main.c", c_program(""))
        .check("spec work");
    assert_eq!(
        two.assert_status("review").finding("several-candidates")["args"]["files"],
        serde_json::json!(["old/main.c", "src/main.c"])
    );
}

fn rust_desk() -> Desk {
    with_spec(&format!(
        "language: rust, crates: {{rand: \"*\"}}, {}",
        scenario("ok")
    ))
}

fn check_rust(desk: &Desk) -> Report {
    let mut command = desk.bareme("check spec work --no-cache");
    command.env("XDG_CACHE_HOME", shared_cache());
    Report::of(command)
}

#[test]
fn a_workspace_with_its_own_library_builds_and_nothing_of_it_runs() {
    let desk = rust_desk();
    let marker = desk.path("ran");
    desk.write(
        "work/Cargo.toml",
        "[workspace]\nmembers = [\"app\", \"words\"]\n[workspace.package]\nedition = \"2021\"",
    );
    desk.write("work/app/Cargo.toml", "[package]\nname = \"app\"\nedition.workspace = true\n[dependencies]\nwords = { path = \"../words\" }");
    desk.write(
        "work/app/build.rs",
        format!("fn main() {{ std::fs::write({marker:?}, \"\").unwrap() }}"),
    );
    desk.write(
        "work/app/src/main.rs",
        "mod say;\nfn main() { say::it(words::OK) }",
    )
    .write(
        "work/app/src/say.rs",
        "pub fn it(word: &str) { println!(\"{word}\") }",
    );
    desk.write("work/words/Cargo.toml", "[package]\nname = \"words\"")
        .write("work/words/src/lib.rs", "pub const OK: &str = \"ok\";");
    check_rust(&desk).assert_status("passed");
    assert!(!marker.exists());
}

#[test]
fn an_open_version_follows_the_lock_file_or_else_the_code() {
    let desk = rust_desk();
    desk.write("work/src/main.rs", "use rand::Rng;\nfn main() { let _: f64 = rand::thread_rng().sample(rand::distributions::Standard); print!(\"ok\") }");
    check_rust(&desk).assert_status("passed");
    desk.write(
        "work/Cargo.toml",
        "[package]\nname = \"a\"\nedition = \"2021\"\n[dependencies]\nrand = \"*\"",
    );
    check_rust(desk.write(
        "work/Cargo.lock",
        "[[package]]\nname = \"rand\"\nversion = \"0.8.5\"",
    ))
    .assert_status("passed");
    check_rust(desk.write(
        "work/Cargo.lock",
        "[[package]]\nname = \"rand\"\nversion = \"0.9.0\"",
    ))
    .finding("build-failed");
}

#[test]
fn a_crate_that_is_not_allowed_goes_to_review() {
    let desk = rust_desk();
    desk.write(
        "work/src/main.rs",
        "use colored::Colorize;\nfn main() { print!(\"{}\", \"ok\".red()) }",
    );
    assert_eq!(
        check_rust(&desk).assert_status("review").finding("unclear")["args"]["name"],
        "colored"
    );
    desk.write(
        "work/Cargo.toml",
        "[package]\nname = \"a\"\n[dependencies]\ncolored = \"2\"",
    );
    assert_eq!(
        check_rust(&desk).assert_status("review").finding("unclear")["args"]["name"],
        "colored"
    );
}

#[test]
fn an_unreachable_registry_is_the_graders_fault_until_the_crate_is_cached() {
    let desk = rust_desk();
    desk.write(
        "work/Cargo.toml",
        "[package]\nname = \"a\"\nedition = \"2021\"\n[dependencies]\nrand = \"0.8\"",
    );
    check_rust(desk.write(
        "work/src/main.rs",
        "fn main() { rand::random::<u8>(); print!(\"ok\") }",
    ))
    .assert_status("passed");
    for (cache, exit) in [(desk.path("empty-cache"), 3), (shared_cache(), 0)] {
        let mut command = desk.bareme("check spec work --no-cache");
        command
            .env("CARGO_HOME", desk.path("cargo"))
            .env("CARGO_NET_OFFLINE", "true")
            .env("XDG_CACHE_HOME", cache);
        assert_eq!(Report::of(command).exit, exit);
    }
}

#[test]
fn a_panic_is_a_crash_with_its_message_and_line() {
    let report = check_rust(rust_desk().write(
        "work/main.rs",
        "fn main() {\n    \"x\".parse::<u8>().expect(\"pas un nombre\");\n}",
    ));
    let crash = report.finding("crash");
    assert_eq!(
        (&crash["file"], &crash["line"]),
        (&"main.rs".into(), &2.into())
    );
    assert!(
        crash["args"]["cause"]
            .as_str()
            .unwrap()
            .starts_with("pas un nombre")
    );
}
