//! One seed fixes everything that a program can draw on, and another seed changes it.

use crate::programs::{
    c_desk, check_without, compile, play_c, printed, scenario, shared_cache, with_spec,
};
use crate::support::{Desk, Report};

const ANYTHING: &str = "{{...}}";

#[track_caller]
fn assert_follows_the_seed(desk: &Desk, words: &str, without: &str) {
    let lines = |seed| {
        printed(
            &check_without(desk, without, &format!("{words} --seed {seed}")),
            "it",
        )
    };
    let (first, again, other) = (lines(1), lines(1), lines(2));
    assert_eq!(first, again);
    assert!(!first.is_empty() && first.lines().count() == other.lines().count());
    first
        .lines()
        .zip(other.lines())
        .for_each(|(first, other)| assert_ne!(first, other));
}

#[test]
fn every_source_of_chance_in_c_follows_the_seed() {
    let code = r#"#include <sys/random.h>
        #include <sys/syscall.h>
        #include <sys/time.h>
        // main
        long n; struct timeval tv; struct timespec ts;
        srand(time(0)); printf("rand %d\npid %d\nclock %ld\n", rand(), getpid(), clock());
        gettimeofday(&tv, 0); clock_gettime(CLOCK_MONOTONIC, &ts); printf("%ld\n%ld\n", tv.tv_usec, ts.tv_nsec);
        getrandom(&n, 8, 0); printf("getrandom %ld\n", n);
        syscall(SYS_getrandom, &n, 8, 0); printf("syscall %ld\n", n);
        fread(&n, 8, 1, fopen("/dev/urandom", "r")); printf("fopen %ld\n", n);
        read(open("/dev/random", O_RDONLY), &n, 8); printf("open %ld\n", n);"#;
    let desk = c_desk(code, ANYTHING);
    assert_follows_the_seed(&desk, "spec work", "");
    assert_follows_the_seed(&desk, "spec work", "notify");
}

#[test]
fn a_ready_made_rust_program_that_uses_rand_follows_the_seed() {
    let desk = with_spec(&format!("language: rust, {}", scenario(ANYTHING)));
    desk.write(
        "game/Cargo.toml",
        "[package]\nname = \"game\"\nedition = \"2021\"\n[dependencies]\nrand = \"0.8\"\n[workspace]",
    );
    desk.write("game/src/main.rs", r#"fn main() { println!("{}\n{:?}", rand::random::<u64>(), (0..20).collect::<std::collections::HashSet<_>>()); }"#);
    let target = shared_cache().join("ready-made");
    compile(
        &desk,
        "cargo",
        &format!(
            "build --manifest-path game/Cargo.toml --target-dir '{}'",
            target.display()
        ),
    );
    assert_follows_the_seed(
        &desk,
        &format!("spec --exe '{}/debug/game'", target.display()),
        "",
    );
}

#[test]
fn pinned_draws_come_first() {
    let desk = with_spec("language: c, scenarios: [{id: it, rand: [7, 0], dialogue: \"7 0 1\"}]");
    let code = r#"srand(5); int a = rand(), b = rand(); printf("%d %d %d", a, b, rand() > 0);"#;
    desk.write("work/main.c", crate::programs::c_program(code))
        .check("spec work")
        .assert_status("passed");
}

#[test]
fn sleeps_advance_the_clock_and_a_busy_wait_ends() {
    let code = r#"time_t start = time(0); sleep(1000); usleep(500000); printf("%ld ", (time(0) - start) / 10);
        for (time_t end = time(0) + 30; time(0) < end;); for (clock_t end = clock() + 5 * CLOCKS_PER_SEC; clock() < end;); puts("done");"#;
    play_c(code, "100 done").assert_status("passed");
}

#[test]
fn the_surroundings_are_fixed() {
    let code = r#"#include <sys/ioctl.h>
        // main
        struct winsize size; ioctl(1, TIOCGWINSZ, &size); char here[999];
        printf("%s %s %d %d %s", getenv("TZ"), getenv("LANG"), size.ws_col, !getenv("TEACHERS_TOKEN"), getcwd(here, 999));"#;
    let mut command = c_desk(code, "UTC C.UTF-8 80 1 .");
    let mut check = command.bareme("check spec work");
    check.env("TZ", "Asia/Tokyo").env("TEACHERS_TOKEN", "x");
    Report::of(check).assert_status("passed");
    command = c_desk("kill(getpid(), SIGTERM);", "");
    assert_eq!(
        command.check("spec work").finding("crash")["args"]["signal"],
        15
    );
}

#[test]
fn a_static_program_is_an_error_only_where_the_seed_matters() {
    let desk = with_spec(
        "language: c, rules: [{id: loops, require: loop}], scenarios: [{id: plain, dialogue: hi}, {id: pinned, rand: [1], dialogue: hi}]",
    );
    desk.write(
        "main.c",
        "#include <stdio.h>\nint main(void) { puts(\"hi\"); }",
    );
    compile(&desk, "gcc", "-static main.c -o program");
    let report = desk.check("spec --exe program");
    let statuses =
        ["loops", "plain", "pinned"].map(|id| report.check(id)["status"].as_str().unwrap());
    assert_eq!((statuses, report.exit), (["skipped", "passed", "error"], 3));
    assert_eq!(
        [&report.json["score"], &report.json["pending"]]
            .map(|points| (points.as_f64().unwrap() * 3.0).round()),
        [10.0; 2]
    );
}

#[test]
fn reports_are_the_same_bytes_even_for_garbage_and_panics() {
    let desk = c_desk(
        r#"int unset; printf("%d %s\n", unset, __TIME__); *(volatile int *)0 = 1;"#,
        "1",
    );
    desk.write(
        "rust/assignment.yaml",
        "version: 1\nexercises: [{id: ex, points: 1, language: rust, scenarios: [{id: it, dialogue: a}]}]",
    );
    desk.write("work/main.rs", "fn main() { panic!(\"no\") }");
    for spec in ["spec", "rust"] {
        let [first, second] = [(); 2].map(|()| {
            desk.bareme(&format!("check {spec} work --no-cache --format json"))
                .output()
                .unwrap()
                .stdout
        });
        assert_eq!(
            String::from_utf8(first).unwrap(),
            String::from_utf8(second).unwrap()
        );
    }
}
