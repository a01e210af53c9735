//! What a run may do in its own folders, and not outside them, on each kind of host.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use super::{docker_desk, in_docker};
use crate::programs::{c_program, printed, scenario};
use crate::support::{Desk, Report};

const HEADERS: &str =
    "#include <sys/stat.h>\n#include <sys/syscall.h>\n#include <sys/wait.h>\n#include <utime.h>";

/// The features that a host lacks, and whether it is a container.
fn hosts() -> Vec<(&'static str, bool)> {
    let mut hosts = vec![
        ("", false),
        ("", true),
        ("renames", false),
        ("signal-scope", true),
    ];
    if is_root() {
        hosts.extend([
            ("landlock", false),
            ("landlock", true),
            ("landlock,notify,proc-syscall", false),
        ]);
    }
    hosts
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Its `private/` is closed to other users, and holds the file that probes know as `OUTSIDE`.
fn desk_with(code: &str) -> Desk {
    let desk = docker_desk("");
    let exercise = format!("id: ex, points: 1, language: c, {}", scenario("{{...}}"));
    desk.write(
        "spec/assignment.yaml",
        format!("version: 1\nexercises: [{{{exercise}}}]"),
    );
    desk.write("private/answers", "42");
    fs::set_permissions(desk.path("private"), PermissionsExt::from_mode(0o700)).unwrap();
    let root = desk.scratch().parent().unwrap().to_owned();
    fs::set_permissions(root, PermissionsExt::from_mode(0o755)).unwrap();
    let (folder, file) = (desk.path("private"), desk.path("private/answers"));
    let names = format!("#define PRIVATE {folder:?}\n#define OUTSIDE {file:?}");
    desk.write(
        "work/main.c",
        c_program(&format!("{HEADERS}\n{names}\n// main\n{code}")),
    );
    desk
}

fn check_on(desk: &Desk, (without, is_container): (&str, bool), options: &str) -> Report {
    let words = format!("check spec work --no-cache {options}");
    let mut command = if is_container {
        in_docker(desk, &words)
    } else {
        desk.bareme(&words)
    };
    command.env("BAREME_DISABLE", format!("repair,{without}"));
    Report::of(command)
}

/// Prints 1 for each call that succeeds, and 0 for each that fails.
fn trying(calls: &[&str]) -> String {
    let lines = calls.iter();
    lines
        .map(|call| format!("printf(\"%d\", ({call}) >= 0); fflush(stdout);\n"))
        .collect()
}

#[test]
fn a_run_has_its_rights_on_every_host() {
    let calls = [
        r#"creat("f", 0600)"#,
        r#"chmod("f", 0755)"#,
        r#"fchmod(creat("/tmp/f", 0600), 0644)"#,
        r#"utime("f", &(struct utimbuf){1, 2})"#,
        r#"symlink("f", "l") | chmod("l", 0700) | truncate("l", 0)"#,
        r#"link("f", "g")"#,
        r#"mkfifo("p", 0600)"#,
        r#"mkdir("closed", 0700) | creat("closed/f", 0) | chmod("closed", 0)"#,
        r#"({ int job = fork(); if (!job) _exit(sleep(9)); setpgid(job, job) | kill(-job, SIGTERM) | wait(0); })"#,
        r#"({ int job = fork(); if (!job) _exit(alarm(1) + pause()); waitpid(job, 0, 0); })"#,
    ];
    let desk = desk_with(&trying(&calls));
    for host in hosts() {
        let report = check_on(&desk, host, "");
        assert_eq!(printed(&report, "it"), "1".repeat(calls.len()), "{host:?}");
        assert_eq!(fs::read_dir(desk.scratch()).unwrap().count(), 0);
    }
}

#[test]
fn no_right_reaches_outside_even_through_a_link() {
    let calls = [
        r#"open("out", O_RDONLY)"#,
        r#"open("/tmp/out", O_WRONLY)"#,
        r#"chmod("out", 0666)"#,
        r#"chmod("/tmp/out", 0666)"#,
        r#"syscall(SYS_fchmodat, AT_FDCWD, "folder/answers", 0666)"#,
        r#"fchmodat(open("folder", O_PATH), "answers", 0666, AT_SYMLINK_NOFOLLOW)"#,
        r#"chmod("folder/", 0777)"#,
        r#"utime("out", &(struct utimbuf){1, 2})"#,
        r#"chown("out", -1, getgid())"#,
        r#"truncate("out", 1)"#,
        r#"linkat(AT_FDCWD, "out", AT_FDCWD, "hard", AT_SYMLINK_FOLLOW)"#,
        r#"mkfifo("folder/pipe", 0600)"#,
        r#"symlink("x", "folder/link")"#,
        r#"open("..", O_RDONLY)"#,
    ];
    let links =
        r#"symlink(OUTSIDE, "out"); symlink(OUTSIDE, "/tmp/out"); symlink(PRIVATE, "folder");"#;
    let desk = desk_with(&format!("{links}\n{}", trying(&calls)));
    let state = || {
        let file = fs::metadata(desk.path("private/answers")).unwrap();
        let entries = fs::read_dir(desk.path("private")).unwrap().count();
        (file.mode(), file.mtime(), file.len(), file.uid(), entries)
    };
    let before = state();
    for host in hosts().into_iter().chain([("notify", false)]) {
        let report = check_on(&desk, host, "");
        assert_eq!(printed(&report, "it"), "0".repeat(calls.len()), "{host:?}");
        assert_eq!(state(), before, "{host:?}");
    }
    let unconfined = check_on(&desk, ("", false), "--no-sandbox");
    assert_eq!(printed(&unconfined, "it"), "1".repeat(calls.len()));
}

#[test]
fn the_grader_follows_no_link_that_a_run_leaves() {
    let desk = desk_with(r#"symlink(OUTSIDE, "file"); symlink(PRIVATE, "folder");"#);
    let scenarios =
        "[{id: file, writes: {file: tree/answers}}, {id: folder, writes: {folder: tree}}]";
    let spec = format!(
        "version: 1\nexercises: [{{id: ex, points: 1, language: c, scenarios: {scenarios}}}]"
    );
    desk.write("spec/assignment.yaml", spec)
        .write("spec/tree/answers", "42");
    assert_eq!(desk.check("spec work").failed_checks(), ["file", "folder"]);
    assert_eq!(desk.read("private/answers"), "42");
}

#[test]
fn no_signal_reaches_another_group() {
    use std::os::unix::process::CommandExt;
    let mut sleep = std::process::Command::new("sleep");
    let mut other = sleep.arg("120").process_group(0).spawn().unwrap();
    let id = other.id();
    let calls = [
        format!("kill(-{id}, SIGCONT)"),
        format!("sigqueue({id}, SIGCONT, (union sigval){{0}})"),
    ];
    let desk = desk_with(&trying(&calls.each_ref().map(String::as_str)));
    let on = |host, options| printed(&check_on(&desk, host, options), "it");
    let confined: Vec<_> = hosts().into_iter().map(|host| on(host, "")).collect();
    let unconfined = on(("", false), "--no-sandbox");
    other.kill().unwrap();
    other.wait().unwrap();
    assert!(confined.iter().all(|seen| seen == "00"), "{confined:?}");
    assert_eq!(unconfined, "11");
}

#[test]
fn a_host_that_cannot_allow_a_change_of_mode_sends_the_failure_to_review() {
    let desk = desk_with(r#"creat("f", 0600); if (chmod("f", 0644) < 0) abort();"#);
    let report = check_on(&desk, ("notify", false), "");
    let refusal = report.assert_status("review").finding("refused-call");
    assert_eq!(refusal["args"]["call"], "chmod");
}

#[test]
fn without_landlock_root_hides_files_from_the_compiler_too() {
    let desk = desk_with("int answer =\n#include OUTSIDE\n;");
    // Only root has other users to run it as.
    let expected = if is_root() { "failed" } else { "passed" };
    check_on(&desk, ("landlock", false), "").assert_status(expected);
}
