//! Runtimes with files, threads and timers of their own.

use crate::programs::{c_program, play_c, printed, scenario, with_spec};
use crate::support::Desk;

#[track_caller]
fn assert_passes_without_remark(keys: &str, file: &str, source: &str, dialogue: &str) {
    let desk = with_spec(&format!("source: {file}, {keys}, {}", scenario(dialogue)));
    let report = desk
        .write(&format!("work/{file}"), source)
        .check("spec work");
    report.assert_status("passed");
    assert_eq!(
        report.findings().collect::<Vec<_>>(),
        Vec::<&serde_json::Value>::new()
    );
}

#[test]
#[ignore = "needs javac"]
fn java_starts_and_sleeps() {
    let source = r#"public class Main { public static void main(String[] a) throws Exception {
        java.nio.file.Files.writeString(java.nio.file.Path.of("f"), "x");
        Thread.sleep(5000); System.out.print("n? ");
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }"#;
    let keys = "build: javac Main.java, run: java Main";
    assert_passes_without_remark(keys, "Main.java", source, "n? [[2]]\n4\n");
}

#[test]
#[ignore = "needs node"]
fn node_starts_sleeps_and_edits_its_own_line() {
    let source = r#"setTimeout(() => {
        const lines = require("readline").createInterface({input: process.stdin, output: process.stdout});
        lines.question("n? ", n => { console.log(2 * n); lines.close(); }); }, 5000);"#;
    assert_passes_without_remark("run: node m.js", "m.js", source, "n? [[21]]\n42\n");
}

#[test]
fn a_build_command_may_add_sanitizers() {
    let right = c_program(r#"char *text = strdup("ok"); puts(realloc(text, 9));"#);
    for sanitizers in ["address,leak", "leak", "undefined"] {
        let keys = format!("build: \"cc -fsanitize={sanitizers} m.c -o p\", run: ./p");
        assert_passes_without_remark(&keys, "m.c", &right, "ok");
    }
    let keys = "source: m.c, build: cc -fsanitize=address m.c -o p, run: ./p";
    let overflow = c_program(r#"puts("ok"); volatile char *block = malloc(1); block[1] = 0;"#);
    with_spec(&format!("{keys}, {}", scenario("ok")))
        .write("work/m.c", overflow)
        .check("spec work")
        .assert_status("failed");
}

#[test]
fn looking_up_a_user_is_not_opening_a_socket() {
    let report = play_c(
        "#include <pwd.h>\n// main\ngetpwuid(getuid()); puts(\"ok\");",
        "ok",
    );
    assert_eq!(report.assert_status("passed").findings().count(), 0);
}

#[test]
fn a_timed_wait_ends_at_its_deadline_on_the_programs_clock() {
    let code = r#"#include <pthread.h>
        #include <semaphore.h>
        pthread_cond_t never = PTHREAD_COND_INITIALIZER; pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
        // main
        struct timespec start, until; clock_gettime(CLOCK_REALTIME, &start); until = start; until.tv_sec += 10;
        pthread_mutex_lock(&lock); while (pthread_cond_timedwait(&never, &lock, &until) != ETIMEDOUT);
        sem_t empty; sem_init(&empty, 0, 0); until.tv_sec += 10; int result = sem_timedwait(&empty, &until);
        printf("%d %ld\n", result, (time(0) - start.tv_sec) / 2);"#;
    play_c(code, "-1 10").assert_status("passed");

    let source = r#"fn main() { let (_sender, receiver) = std::sync::mpsc::channel::<()>();
        println!("{:?}", receiver.recv_timeout(std::time::Duration::from_secs(10))); }"#;
    assert_passes_without_remark("language: rust", "main.rs", source, "Err(Timeout)");
}

#[test]
fn results_of_own_commands_are_cached_until_what_they_can_read_changes() {
    let desk = Desk::new();
    let library = desk.path("library");
    // The id of the shell's child is the kernel's, so it tells one run from the next.
    let spec = format!(
        "version: 1\nexercises: [{{id: ex, points: 1, source: m.sh, run: sh m.sh, readable: [{library:?}], {}}}]",
        scenario("{{...}}")
    );
    desk.write("spec/assignment.yaml", spec)
        .write("work/m.sh", "true & echo $!")
        .write("library/a/b/c/helper", "one");
    let run = || printed(&desk.check("spec work"), "it");
    // Once more, should a package be installed on the machine meanwhile.
    assert!(run() == run() || run() == run());
    let before = run();
    desk.write("library/a/b/c/helper", "two");
    assert_ne!(run(), before);
}
