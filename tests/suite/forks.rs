//! A run that is forked from a loaded program cannot be told from one that is started afresh.

use serde_json::{Value, json};

use crate::programs::{c_program, check_without, printed, with_spec};
use crate::support::{BAREME, Desk, Report, repository};

/// Three scenarios, `a`, `b` and `c`, which each type their own name and accept any output.
fn three_runs(flags: &[&str], code: &str) -> Desk {
    let scenarios = ["a", "b", "c"]
        .map(|id| json!({"id": id, "dialogue": format!("{{{{...}}}}[[{id}]]\n{{{{...}}}}")}));
    let desk = with_spec(&format!(
        "language: c, flags: {}, scenarios: {}",
        json!(flags),
        json!(scenarios)
    ));
    desk.write("work/main.c", c_program(code));
    desk
}

#[track_caller]
fn same_by_either_path(desk: &Desk) -> Report {
    let [forked, fresh] = ["", "forks"].map(|without| check_without(desk, without, "spec work"));
    assert_eq!(forked.json, fresh.json);
    forked
}

/// A fork has its template's secret bytes, which the kernel draws at each `exec`.
#[track_caller]
fn is_forked(flags: &[&str], above: &str, without: &str) -> bool {
    let code = format!(
        "#include <sys/auxv.h>\n{above}\n// main\nprintf(\"%lx\\n\", *(long *)getauxval(AT_RANDOM)); getchar();"
    );
    let report = check_without(&three_runs(flags, &code), without, "spec work");
    report.assert_status("passed");
    printed(&report, "a") == printed(&report, "c")
}

#[test]
fn plain_and_sanitized_programs_are_forked() {
    assert!(is_forked(
        &[],
        "__attribute__((constructor)) void early(void) { fputs(\"\", stderr); }",
        ""
    ));
    assert!(is_forked(&["-fsanitize=address"], "", ""));
    assert!(!is_forked(&[], "", "forks"));
}

#[test]
fn a_program_with_code_that_the_loader_would_run_is_not() {
    let preinit = "void early(void) {} __attribute__((section(\".preinit_array\"))) void (*hook)(void) = early;";
    let resolver =
        "static void chosen(void) {} static void (*choose(void))(void) { return chosen; }
        void f(void) __attribute__((ifunc(\"choose\"))); void user(void) { f(); }";
    let replacement = "void free(void *block) {}";
    for above in [preinit, resolver, replacement] {
        assert!(!is_forked(&[], above, ""), "{above}");
    }
    assert!(!is_forked(&["-fsanitize=address"], preinit, ""));
}

#[test]
fn memory_clock_and_draws_start_anew_and_alike() {
    let code = r#"#include <sys/random.h>
        int runs;
        // main
        long *heap = malloc(8), drawn; getrandom(&drawn, 8, 0);
        printf("%d %p %p %ld %d %d %ld %ld\n", ++runs, &heap, heap, time(0), rand(), getpid(), drawn, ++*heap);
        for (long *below = (long *)__builtin_frame_address(0) + 2, i = 0; i < 2; i++) printf("%lx ", below[i]);
        getchar();"#;
    let report = same_by_either_path(&three_runs(&[], code));
    assert!(printed(&report, "a").starts_with("1 "));
    assert_eq!(printed(&report, "a"), printed(&report, "c"));
}

#[test]
fn what_a_run_does_to_its_surroundings_does_not_reach_the_next() {
    for spoil in [
        "",
        "for (int i = 0; i < 200000; i++) puts(\"more than the limit\");",
        "*(volatile int *)0 = 1;",
        "abort();",
        "fclose(fopen(\"left\", \"w\"));",
        "fcntl(0, F_SETFL, O_NONBLOCK);",
        "struct termios mode; tcgetattr(0, &mode); mode.c_oflag |= OPOST | OLCUC; tcsetattr(0, TCSANOW, &mode);",
        "if (!fork()) _exit(0);",
        "kill(0, SIGKILL);",
    ] {
        // Reading one byte leaves the end of the line in the terminal.
        let code = format!(
            "#include <sys/stat.h>\n#include <termios.h>\n// main
            struct stat file; char typed; printf(\"%d\\n\", stat(\"left\", &file)); read(0, &typed, 1);
            printf(\"got %c\\n\", typed); if (typed == 'a') {{ {spoil} }}"
        );
        let report = same_by_either_path(&three_runs(&[], &code));
        assert_eq!(printed(&report, "b"), "-1\ngot b\n", "after {spoil}");
        assert_eq!(printed(&report, "c"), "-1\ngot c\n", "after {spoil}");
    }
}

#[test]
fn a_run_that_strays_late_goes_on_as_if_it_had_started_afresh() {
    let code = r#"int n; while (scanf("%d", &n) == 1 && n) printf("%d\n", 2 * n);
        FILE *file = fopen("out", "w"); fputs("saved", file); fclose(file);"#;
    let typed = r#"dialogue: "[[1]]\n2\n[[2]]\n4\n[[0]]\n""#;
    for script in [typed, r#"input: "1 2 0", output: "2\n4""#] {
        let desk = with_spec(&format!(
            "language: c, scenarios: [{{id: it, {script}, writes: {{out: saved}}}}]"
        ));
        desk.write("spec/saved", "saved");
        desk.write("work/main.c", c_program(code));
        same_by_either_path(&desk).assert_status("passed");
    }
}

#[test]
fn a_fork_reads_and_prints_as_on_a_real_terminal() {
    for code in [
        // Only on a terminal does a line come out before what goes to standard error after it.
        r#"puts("one"); fputs("two\n", stderr); printf("three? "); getchar(); puts("four");"#,
        r#"char part[1]; for (int i = 0; i < 2; i++) printf("%zd\n", read(0, part, 1));"#,
        r#"printf("%d %d %d\n", isatty(0), isatty(1), isatty(2)); getchar();"#,
        r#"for (int i = 0; i < 20000; i++) puts("more than a pipe holds"); getchar();"#,
        r#"printf("%zd\n", read(0, (char *)8, 1));"#,
        r#"char line[9]; write(0, "back\n", 5); printf("%zd\n", read(1, line, 9));"#,
    ] {
        same_by_either_path(&three_runs(&[], code)).assert_status("passed");
    }
}

#[test]
fn limits_hold_for_each_fork() {
    for (code, finding) in [
        (
            "for (volatile long i = 0; i < 20000000000; i++);",
            "limit-cpu",
        ),
        (
            "for (int i = 0; i < 600; i++) memset(malloc(1 << 20), 1, 1 << 20);",
            "limit-memory",
        ),
    ] {
        let mut desk = three_runs(&[], &format!("if (getchar() == 'b') {{ {code} }}"));
        // Filling the memory takes about the time that the search gives a run, so a repair would come and go.
        if finding == "limit-memory" {
            desk = desk.without_repairs();
        }
        let report = same_by_either_path(&desk);
        report.finding(finding);
        assert_eq!(report.failed_checks(), ["b"]);
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_whole_c_corpus_gets_the_same_results_by_either_path() {
    let desk = Desk::new();
    for assignment in ["cm1", "devine"] {
        let corpus = repository().join("tests/corpus").join(assignment);
        let [forked, fresh] = ["", "forks"].map(|without| {
            let out = format!("{assignment}-{without}");
            let mut grade = desk.bareme(&format!(
                "grade {assignment} '{}' --out {out}",
                corpus.display()
            ));
            grade.env("BAREME_DISABLE", format!("repair,{without}"));
            grade.assert().success();
            let results: Value =
                serde_json::from_str(&desk.read(&format!("{out}/results.json"))).unwrap();
            results["students"].as_array().unwrap().clone()
        });
        assert!(forked.len() > 50);
        for (forked, fresh) in forked.iter().zip(&fresh) {
            assert_eq!(forked, fresh);
        }
    }
}

#[test]
fn loaded_programs_do_not_exhaust_a_low_allowance_of_open_files() {
    let desk = three_runs(&[], "getchar();");
    let script = "ulimit -Sn 16; exec \"$0\" check spec work";
    let mut check = desk.command("bash");
    let output = check.args(["-c", script, BAREME]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}
