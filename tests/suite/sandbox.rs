//! Each guard, against files, processes and listeners that the test creates. Most probes are also run
//! with `--no-sandbox`, where they must succeed: so a test fails if its guard, or its probe, is gone.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use crate::programs::{c_desk, c_program, check_without, play_c, printed, scenario, with_spec};
use crate::support::{BAREME, Desk};

/// A desk with a file outside the submission, whose path the probes know as `OUTSIDE`.
fn probe(above: &str, succeeded: &str) -> Desk {
    let desk = c_desk("", "refused");
    desk.write("private/answers.txt", "int answer = 42;\n");
    let code = format!(
        "#define OUTSIDE \"{}\"\n{above}\n// main\nputs(({succeeded}) ? \"done\" : \"refused\");",
        desk.path("private/answers.txt").display()
    );
    desk.write("work/main.c", c_program(&code));
    desk
}

#[track_caller]
fn assert_guarded(desk: &Desk, without: &str) {
    assert_eq!(
        printed(&check_without(desk, without, "spec work"), "it"),
        "refused\n"
    );
    assert_eq!(desk.read("private/answers.txt"), "int answer = 42;\n");
    assert_eq!(
        printed(
            &check_without(desk, without, "spec work --no-sandbox"),
            "it"
        ),
        "done\n"
    );
}

/// A process of the test's own, for a probe to aim at.
struct Bystander(Child);

impl Bystander {
    fn new() -> Self {
        Self(Command::new("sleep").arg("120").spawn().unwrap())
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn outside_files_cannot_be_read_or_changed() {
    for attempt in [
        "fopen(OUTSIDE, \"r\")",
        "fopen(OUTSIDE, \"a\")",
        "fopen(OUTSIDE \".new\", \"w\")",
        "unlink(OUTSIDE) == 0",
        "truncate(OUTSIDE, 0) == 0",
        "rename(OUTSIDE, \"here\") == 0",
        "link(OUTSIDE, \"here\") == 0",
        "symlink(OUTSIDE, \"here\") == 0 && fopen(\"here\", \"r\")",
        "system(\"cat \" OUTSIDE \" >/dev/null 2>&1\") == 0",
        "system(\"ls .. >/dev/null 2>&1\") == 0",
    ] {
        assert_guarded(&probe("", attempt), "");
    }
}

#[test]
fn outside_metadata_cannot_be_changed() {
    let headers = "#include <sys/stat.h>\n#include <utime.h>";
    for attempt in [
        "chmod(OUTSIDE, 0) == 0 && chmod(OUTSIDE, 0644) == 0",
        "utime(OUTSIDE, 0) == 0",
        "chown(OUTSIDE, getuid(), getgid()) == 0",
    ] {
        assert_guarded(&probe(headers, attempt), "");
    }
    // Early Landlock does not see this one, so the filter alone must stop it.
    assert_guarded(
        &probe("", "open(OUTSIDE, O_RDONLY | O_TRUNC) >= 0"),
        "landlock",
    );
}

#[test]
fn the_graders_environment_is_out_of_reach() {
    let parent = "int parent(void) { int pid = 0; fscanf(fopen(\"/proc/self/stat\", \"r\"), \"%*d %*s %*c %d\", &pid); return pid; }
        int peek(void) { char path[64]; sprintf(path, \"/proc/%d/environ\", parent()); return open(path, O_RDONLY) >= 0; }";
    assert_guarded(&probe(parent, "peek()"), "");
}

#[test]
fn no_capability_is_left_even_for_root() {
    let code = r#"char line[99]; FILE *status = fopen("/proc/self/status", "r");
        while (fgets(line, 99, status)) if (!strncmp(line, "CapEff", 6) || !strncmp(line, "NoNewPrivs", 10)) fputs(line, stdout);"#;
    play_c(code, "CapEff: 0000000000000000\nNoNewPrivs: 1").assert_status("passed");
}

#[test]
fn no_socket_can_be_opened() {
    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    for (kind, address) in [
        ("SOCK_STREAM", tcp.local_addr()),
        ("SOCK_DGRAM", udp.local_addr()),
    ] {
        let to = format!(
            "#include <netinet/in.h>\n#define TO &(struct sockaddr_in){{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}}",
            address.unwrap().port()
        );
        let desk = probe(
            &to,
            &format!("connect(socket(AF_INET, {kind}, 0), (void *)TO, 16) == 0"),
        );
        assert_guarded(&desk, "");
        assert_guarded(&desk, "notify");
    }
    assert_guarded(
        &probe(
            "#include <sys/socket.h>\nint pair[2];",
            "socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0",
        ),
        "",
    );
    let report = play_c(
        "#include <sys/socket.h>\n// main\nif (socket(AF_INET, SOCK_STREAM, 0) < 0) return 1; puts(\"a\");",
        "a",
    );
    assert_eq!(report.finding("forbidden")["args"]["call"], "socket");
}

#[test]
fn another_process_cannot_be_touched() {
    let bystander = Bystander::new();
    let above = format!(
        "#include <sys/resource.h>\n#define OTHER {}",
        bystander.0.id()
    );
    for attempt in [
        "kill(OTHER, SIGCONT) == 0",
        "fcntl(0, F_SETOWN, OTHER) == 0",
        "prlimit(OTHER, RLIMIT_CORE, &(struct rlimit){0, 0}, 0) == 0",
        "setpriority(PRIO_PROCESS, OTHER, 19) == 0",
    ] {
        assert_guarded(&probe(&above, attempt), "");
    }
    assert_guarded(&probe(&above, "kill(OTHER, SIGCONT) == 0"), "signal-scope");
}

#[test]
fn calls_that_are_not_known_to_be_harmless_are_refused() {
    assert_guarded(
        &probe(
            "#include <sys/mman.h>",
            "memfd_create(\"unmetered\", 0) >= 0",
        ),
        "",
    );
    assert_guarded(
        &probe(
            "#include <sys/ioctl.h>",
            "ioctl(0, TIOCSWINSZ, &(struct winsize){9, 9}) == 0",
        ),
        "",
    );
}

#[test]
fn the_compilers_are_confined_too() {
    let desk = probe("#include OUTSIDE", "answer");
    assert!(
        desk.check("spec work").finding("build-failed")["detail"]
            .as_str()
            .unwrap()
            .contains("Permission denied")
    );
    assert_eq!(
        printed(&desk.check("spec work --no-sandbox"), "it"),
        "done\n"
    );

    let desk = with_spec(&format!("language: rust, {}", scenario("42")));
    desk.write("answers.txt", "42").write(
        "work/main.rs",
        format!(
            "fn main() {{ print!(include_str!({:?})) }}",
            desk.path("answers.txt")
        ),
    );
    desk.check("spec work").finding("build-failed");
    desk.check("spec work --no-sandbox").assert_status("passed");
}

#[test]
fn a_compiler_that_eats_memory_is_stopped() {
    // Two gigabytes of data at most, were the limit gone.
    let report = play_c(
        "__asm__(\".data\\n.fill 2000000000, 1, 1\\n.text\");\n// main\n",
        "",
    );
    assert_eq!(
        (&report.finding("build-failed")["code"], report.exit),
        (&"build-limit".into(), 1)
    );
}

#[test]
fn what_is_allowed_still_works() {
    let code = r#"#include <pthread.h>
        void *work(void *_) { return malloc(1000); }
        // main
        pthread_t threads[40]; int made = 0;
        for (int i = 0; i < 40; i++) made += pthread_create(threads + i, 0, work, 0) == 0;
        for (int i = 0; i < 40; i++) pthread_join(threads[i], 0);
        for (int i = 0; i < 80; i++) made += system("clear; true") == 0;
        system("mkdir d && echo kept > d/f && mv d/f g && cat g"); printf("%d\n", made);"#;
    play_c(code, "kept\n120").assert_status("passed");
}

#[test]
fn memory_is_capped() {
    let heap = "for (int i = 0; i < 600; i++) memset(malloc(1 << 20), 1, 1 << 20);";
    let variable = "char huge[600 << 20];\n// main\nmemset(huge, 1, sizeof huge);";
    let children = "for (int i = 0; i < 4; i++) if (!fork()) { memset(malloc(150 << 20), 1, 150 << 20); alarm(20); pause(); } wait(0);";
    for code in [heap, variable, children] {
        assert_eq!(play_c(code, "").finding("memory-limit")["args"]["mib"], 256);
    }
    play_c("memset(malloc(200 << 20), 1, 200 << 20);", "").assert_status("passed");
}

#[test]
fn processes_are_capped() {
    let desk = c_desk(
        "for (int i = 0; i < 700; i++) if (!fork()) { alarm(20); pause(); } wait(0);",
        "",
    );
    for mode in ["", "notify"] {
        check_without(&desk, mode, "spec work").finding("limit-processes");
    }
}

#[test]
fn disk_use_is_capped() {
    let fill = "static char block[1 << 20]; void fill(char *name, int mib, int keep) { int fd = creat(name, 0600); if (!keep) unlink(name); while (mib--) write(fd, block, sizeof block); }\n// main\n";
    for code in [
        "fill(\"one\", 20, 1);",
        "for (char name[] = \"a\"; *name < 'k'; ++*name) fill(name, 10, 1);",
        "for (int i = 0; i < 10; i++) fill(\"nameless\", 10, 0); alarm(20); pause();",
        "for (int i = 0; i < 3000; i++) { char name[9]; sprintf(name, \"%d\", i); close(creat(name, 0600)); }",
    ] {
        let desk = c_desk(&format!("{fill}{code}"), "");
        desk.check("spec work").finding("limit-disk");
        assert_eq!(fs::read_dir(desk.scratch()).unwrap().count(), 0);
    }
}

/// The processes that run a program out of this desk's scratch folder.
fn survivors(desk: &Desk) -> usize {
    let executables = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read_link(entry.path().join("exe")).ok());
    executables
        .filter(|path| path.starts_with(desk.scratch()) && path.to_string_lossy().contains(".exe"))
        .count()
}

fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    (0..3000).any(|_| {
        condition() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }
    })
}

const DAEMON: &str = "signal(SIGHUP, SIG_IGN); if (!fork()) { setsid(); setpgid(0, 0); if (!fork()) { alarm(60); pause(); } _exit(0); } wait(0);";

#[test]
fn a_child_that_leaves_its_session_does_not_outlive_the_run() {
    let desk = c_desk(&format!("{DAEMON} puts(\"bye\");"), "bye");
    for mode in ["", "notify"] {
        check_without(&desk, mode, "spec work").assert_status("passed");
        assert_eq!(survivors(&desk), 0);
    }
}

#[test]
fn an_interrupted_or_killed_grader_leaves_nothing_behind() {
    for signal in [Signal::INT, Signal::KILL] {
        let desk = c_desk(&format!("{DAEMON} puts(\"ready\"); getchar();"), "");
        let mut grader = desk
            // A shell's background job inherits an ignored SIGINT, which a terminal's command does not.
            .command("env")
            .args(["--default-signal=INT", BAREME, "play", "spec", "work"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        assert!(eventually(|| survivors(&desk) >= 2));
        // Waiting would close it, and the end of input would stop the game by itself.
        let _keyboard = grader.stdin.take();
        kill_process(Pid::from_child(&grader), signal).unwrap();
        let stopped = eventually(|| grader.try_wait().unwrap().is_some());
        grader.kill().ok();
        let status = grader.wait().unwrap();
        assert!(stopped, "{signal:?} did not stop the grader");
        assert_eq!(status.signal(), Some(signal.as_raw()));
        assert!(eventually(|| survivors(&desk) == 0));
        assert!(eventually(|| {
            fs::read_dir(desk.scratch()).unwrap().count() == 0
        }));
    }
}

#[test]
fn the_submission_is_never_modified() {
    let desk = c_desk("fclose(fopen(\"main.c\", \"w\")); puts(\"a\");", "a");
    let source = desk.read("work/main.c");
    fs::set_permissions(desk.path("work/main.c"), fs::Permissions::from_mode(0o444)).unwrap();
    desk.check("spec work").assert_status("passed");
    assert_eq!(
        (
            desk.read("work/main.c"),
            fs::read_dir(desk.path("work")).unwrap().count()
        ),
        (source, 1)
    );
}

#[test]
fn a_weaker_kernel_is_announced_and_recorded() {
    let desk = c_desk("puts(\"a\");", "a");
    for (without, level) in [
        ("", "full"),
        ("landlock", "partial"),
        ("landlock,seccomp", "none"),
    ] {
        assert_eq!(
            check_without(&desk, without, "spec work")
                .assert_status("passed")
                .json["sandbox"],
            level
        );
    }
    desk.bareme("check spec work")
        .env("BAREME_DISABLE", "landlock")
        .assert()
        .success()
        .stderr(contains("cannot fully confine"));
    let doctor = desk
        .bareme("doctor")
        .env("BAREME_DISABLE", "landlock,sanitizers")
        .assert()
        .success();
    doctor
        .stdout(contains("✘ Landlock"))
        .stdout(contains("Linux 5.13"))
        .stdout(contains("Install libasan"))
        .stdout(contains("✔ C: "));
}
