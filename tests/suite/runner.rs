//! Input is typed when the program waits for it, however it waits and however the kernel tells us.

use crate::programs::{c_desk, c_program, check_without, play_c, printed, with_spec};
use crate::support::{Desk, reference};

const MODES: &[&str] = &["", "notify", "seccomp,proc-syscall"];
const DOUBLING: &str = "? [[4]]\n8\n? [[21]]\n42\n";

#[track_caller]
fn assert_passes_in_every_mode(code: &str, dialogue: &str) {
    let desk = c_desk(code, dialogue);
    for mode in MODES {
        let report = check_without(&desk, mode, "spec work");
        assert_eq!(
            report.json["status"],
            "passed",
            "without {mode:?}: {}",
            report.check("it")
        );
    }
}

fn doubling(above: &str, read: &str) -> String {
    format!(
        "{above}\n// main\nfor (int i = 0; i < 2; i++) {{ char line[32] = \"\"; printf(\"? \"); fflush(stdout); {read}; printf(\"%d\\n\", 2 * atoi(line)); }}"
    )
}

#[test]
fn every_way_of_reading_the_terminal_is_seen() {
    for (above, read) in [
        ("", "fgets(line, 32, stdin)"),
        (
            "",
            "for (int n = 0; read(0, line + n, 1) == 1 && line[n] != '\\n';) n++",
        ),
        (
            "#include <sys/uio.h>",
            "readv(0, &(struct iovec){line, 31}, 1)",
        ),
        ("", "read(open(\"/dev/tty\", O_RDONLY), line, 31)"),
        ("", "read(open(\"/dev/stdin\", O_RDONLY), line, 31)"),
        (
            "#include <poll.h>",
            "if (poll(&(struct pollfd){0, POLLIN}, 1, 1) == 1) read(0, line, 31)",
        ),
        (
            "#include <poll.h>",
            "while (!poll(&(struct pollfd){0, POLLIN}, 1, 0)); read(0, line, 31)",
        ),
        (
            "#include <sys/select.h>",
            "fd_set set; FD_ZERO(&set); FD_SET(0, &set); select(1, &set, 0, 0, 0); read(0, line, 31)",
        ),
        ("", "fgets(line, 32, popen(\"head -n 1\", \"r\"))"),
    ] {
        assert_passes_in_every_mode(&doubling(above, read), DOUBLING);
    }
}

#[test]
fn descriptor_zero_is_not_always_the_terminal() {
    assert_passes_in_every_mode(
        &doubling(
            "",
            "system(\"echo a | cat > /dev/null\"); scanf(\"%s\", line)",
        ),
        DOUBLING,
    );
    let from_file = r#"FILE *f = fopen("data", "w"); fputs("7", f); fclose(f); freopen("data", "r", stdin); putchar(getchar());"#;
    assert_passes_in_every_mode(from_file, "7");
}

#[test]
fn a_turn_waits_for_the_thread_that_is_still_printing() {
    let code = r#"#include <pthread.h>
        void *ask(void *_) { for (volatile int i = 0; i < 2000000; i++); write(1, "? ", 2); return 0; }
        // main
        pthread_t thread; char line[9] = ""; pthread_create(&thread, 0, ask, 0); read(0, line, 8); printf("got %s", line);"#;
    assert_passes_in_every_mode(code, "? [[a]]\ngot a");
}

#[test]
fn a_long_computation_is_not_taken_for_a_wait() {
    assert_passes_in_every_mode(
        r#"for (volatile int i = 0; i < 20000000; i++); puts("ready"); putchar(getchar());"#,
        "ready\n[[x]]\nx",
    );
}

#[test]
fn raw_mode_and_echo_change_nothing() {
    let code = r#"#include <termios.h>
        // main
        struct termios mode; tcgetattr(0, &mode); mode.c_lflag = (mode.c_lflag & ~ICANON) | ECHO; tcsetattr(0, TCSANOW, &mode);
        printf("<%c>", getchar());"#;
    assert_passes_in_every_mode(code, "[[k]]\n<k>");
}

#[test]
fn the_fallback_gives_the_same_result_and_says_so() {
    let desk = Desk::new();
    desk.write(
        "devine.c",
        reference("devine/devine.c").replace("x < n", "x > n"),
    );
    let [notified, watched] = ["", "notify"].map(|mode| check_without(&desk, mode, "devine"));
    assert_eq!(notified.json["exercises"], watched.json["exercises"]);
    assert_eq!(notified.json["findings"], serde_json::json!([]));
    assert_eq!(watched.json["findings"][0]["code"], "waiting-watched");
}

#[test]
fn a_wrong_ending_is_reported_at_its_turn() {
    let early = play_c(
        r#"int n; printf("? "); scanf("%d", &n); printf("%d\n? ", 2 * n);"#,
        DOUBLING,
    );
    assert_eq!(early.finding("ended-early")["args"]["turn"], 1);
    let endless = play_c(
        r#"for (int n, i = 0; i < 99; i++) { if (i < 2) printf("? "); scanf("%d", &n); printf("%d\n", 2 * n); }"#,
        DOUBLING,
    );
    assert_eq!(endless.finding("wants-input")["args"]["turn"], 2);
}

#[test]
fn a_closing_wait_is_only_a_note() {
    for closing in [
        "getchar();",
        r#"puts("Appuyez sur Entrée pour quitter"); getchar();"#,
        r#"system("pause"); system("cls");"#,
    ] {
        play_c(&format!("puts(\"fin\"); {closing}"), "fin").assert_status("passed");
    }
    for not_closing in [
        r#"puts("autre"); getchar();"#,
        r#"getchar(); puts("autre");"#,
        "getchar(); getchar();",
        r#"printf("ou 3."); getchar();"#,
    ] {
        play_c(&format!("puts(\"fin\"); {not_closing}"), "fin").assert_status("failed");
    }
}

#[test]
fn end_of_input_is_sent_only_where_the_dialogue_asks() {
    let sum = r#"int n, sum = 0; while (scanf("%d", &n) == 1) sum += n; printf("%d\n", sum);"#;
    assert_passes_in_every_mode(sum, "[[1]]\n[[2]]\n[[^D]]\n3");
    play_c(sum, "[[1]]\n[[2]]\n3").finding("wants-input");
}

#[test]
fn limits_are_in_processor_time_and_keep_the_output_so_far() {
    let desk =
        with_spec("language: c, scenarios: [{id: it, limits: {cpu: 100ms}, dialogue: \"a\\nb\"}]");
    let report = desk
        .write(
            "work/main.c",
            c_program(r#"puts("a"); for (volatile long i = 0; i < 20000000000; i++);"#),
        )
        .check("spec work");
    assert_eq!(report.finding("time-limit")["args"]["seconds"], 0.1);
    assert_eq!(printed(&report, "it"), "a\n");
}

#[test]
fn a_program_that_is_stuck_is_stopped() {
    play_c(
        "sigset_t none = {0}; sigtimedwait(&none, 0, &(struct timespec){4000000000, 0});",
        "a",
    )
    .finding("limit-idle");
}

#[test]
fn batch_scenarios_go_through_pipes() {
    let desk = with_spec("language: c, match: exact, scenarios: [{id: it, io: tests/*.in}]");
    let large = "0123456789\n".repeat(40_000);
    desk.write("spec/tests/large.in", &large)
        .write("spec/tests/large.out", format!("0\n{large}"));
    desk.write("spec/tests/empty.in", "")
        .write("spec/tests/empty.out", "0\n");
    let cat = r#"fputs("ignored", stderr); printf("%d\n", isatty(0) + isatty(1)); for (int c; (c = getchar()) != EOF;) putchar(c);"#;
    desk.write("work/main.c", c_program(cat))
        .check("spec work")
        .assert_status("passed");
    let report = desk
        .write("work/main.c", c_program("puts(\"0\");"))
        .check("spec work");
    assert_eq!(
        (report.score(), &report.check("it")["cases"]["failed"]),
        (5.0, &serde_json::json!(["large"]))
    );
}

#[test]
fn after_three_limits_the_rest_of_a_check_is_not_run_and_reports_stay_small() {
    let desk = Desk::new();
    for number in 1..=5 {
        desk.write(&format!("exo{number}.c"), "#include <stdio.h>\nint main(void) { long i; for (i = 0; i < 9000000; i++) puts(\"encore\"); return 0; }");
    }
    let report = desk.check("cm1");
    assert!(
        report
            .exercises()
            .iter()
            .all(|exercise| exercise["status"] == "failed")
    );
    assert_eq!(report.check("vowels")["findings"][0]["alike"], 2);
    assert_eq!(report.check("vowels")["findings"][1]["kind"], "not-run");
    assert_eq!(
        report.check("digits")["findings"][0]["kind"],
        "output-limit"
    );
    for format in ["text", "json"] {
        assert!(
            desk.bareme(&format!("check cm1 --format {format}"))
                .output()
                .unwrap()
                .stdout
                .len()
                < 200_000
        );
    }
}
