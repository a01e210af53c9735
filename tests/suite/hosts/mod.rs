//! The machines that users have: a container, an old kernel, another cargo, a bad scratch folder.

mod rights;
mod runtimes;

use std::os::unix::fs::PermissionsExt;

use assert_cmd::Command;
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules,
};
use predicates::prelude::*;
use predicates::str::contains;

use crate::programs::{c_desk, check_without, compile, printed, scenario, with_spec};
use crate::support::{BAREME, Desk, Report, repository};

fn assert_references_earn_everything(bareme: impl Fn(&str) -> Command) {
    for (name, score) in [("devine", 20.0), ("cm1", 20.0), ("nombre-secret", 22.0)] {
        let folder = repository().join("reference").join(name);
        let report = Report::of(bareme(&format!("check {name} '{}'", folder.display())));
        report.assert_status("passed");
        assert_eq!(
            (report.score(), &report.json["sandbox"]),
            (score, &"full".into())
        );
    }
}

fn docker_desk(flags: &str) -> Desk {
    let desk = Desk::new();
    desk.write("docker.c", include_str!("docker.c"));
    compile(&desk, "gcc", &format!("docker.c {flags} -o docker"));
    desk
}

fn in_docker(desk: &Desk, words: &str) -> Command {
    let mut command = desk.command(desk.path("docker").to_str().unwrap());
    command.arg(BAREME).args(shlex::split(words).unwrap());
    Command::from_std(command)
}

#[test]
fn the_references_pass_under_dockers_default_profile() {
    let desk = docker_desk("");
    assert_references_earn_everything(|words| in_docker(&desk, words));
    let doctor = in_docker(&desk, "doctor").assert().success();
    doctor.stdout(contains("✘ The same addresses"));
}

#[test]
fn where_nothing_can_start_no_one_gets_a_zero_and_doctor_says_why() {
    let desk = docker_desk("-DSTRICTER");
    let folder = repository().join("reference/devine");
    let report = Report::of(in_docker(
        &desk,
        &format!("check devine '{}'", folder.display()),
    ));
    assert_eq!((report.exit, &report.json["pending"]), (3, &20.into()));
    let doctor = in_docker(&desk, "doctor").assert().code(3);
    doctor.stdout(contains("close_range").and(contains("apt install").not()));
}

fn rust_desk_with_a_library() -> Desk {
    let desk = with_spec(&format!(
        "language: rust, crates: {{rand: \"*\"}}, {}",
        scenario("ok")
    ));
    desk.write(
        "work/Cargo.toml",
        "[package]\nname = \"words\"\nedition = \"2021\"",
    )
    .write("work/src/lib.rs", "pub const OK: &str = \"ok\";")
    .write(
        "work/src/main.rs",
        "fn main() { print!(\"{}\", words::OK) }",
    );
    desk
}

#[test]
fn the_first_landlock_still_lets_files_be_moved() {
    check_without(&rust_desk_with_a_library(), "renames", "spec work").assert_status("passed");
    let code = r#"system("mkdir d; echo kept > d/f; echo old > g"); int moved = rename("d/f", "g");
        printf("%d %d %d\n", moved, access("d/f", F_OK), link("g", "d/h")); fflush(stdout); system("cat g");"#;
    check_without(&c_desk(code, "0 -1 -1\nkept"), "renames", "spec work").assert_status("passed");
}

#[test]
fn the_references_pass_when_the_grader_itself_is_under_the_first_landlock() {
    // Rules bind only this thread, and the processes that it starts.
    let test = || {
        let everything = AccessFs::from_all(ABI::V1);
        let ruleset = Ruleset::default()
            .handle_access(everything)
            .unwrap()
            .create()
            .unwrap();
        let ruleset = ruleset
            .add_rules(path_beneath_rules(["/"], everything))
            .unwrap();
        ruleset.restrict_self().unwrap();
        let desk = rust_desk_with_a_library();
        assert!(std::fs::rename(desk.path("work/Cargo.toml"), desk.path("moved")).is_err());
        desk.check("spec work").assert_status("passed");
        assert_references_earn_everything(|words| desk.bareme(words));
    };
    std::thread::spawn(test).join().unwrap();
}

#[test]
fn crates_are_found_when_each_has_its_own_folder() {
    let desk = rust_desk_with_a_library();
    desk.write(
        "work/Cargo.toml",
        "[package]\nname = \"a\"\nedition = \"2021\"\n[dependencies]\nrand = \"0.8\"",
    )
    .write(
        "work/src/main.rs",
        "fn main() { rand::random::<u8>(); print!(\"ok\") }",
    );
    let mut command = desk.bareme("check spec work");
    // What later versions of cargo do unasked.
    command
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true")
        .env("CARGO_UNSTABLE_NO_EMBED_METADATA", "true");
    Report::of(command).assert_status("passed");
    let is_shared_folder = |entry: walkdir::DirEntry| entry.path().ends_with("release/deps");
    let cache = walkdir::WalkDir::new(desk.path("../cache"));
    assert!(!cache.into_iter().flatten().any(is_shared_folder));
}

/// The installed rustc, but for the version that it gives.
fn check_with_rustc(desk: &Desk, version: &str) -> Report {
    let sysroot = desk
        .command("rustc")
        .args(["--print", "sysroot"])
        .output()
        .unwrap()
        .stdout;
    let sysroot = std::path::PathBuf::from(String::from_utf8(sysroot).unwrap().trim());
    let script = format!(
        "#!/bin/sh\ncase $1 in --version) echo rustc {version};; --print) echo /nowhere;; *) exec '{}' \"$@\";; esac",
        sysroot.join("bin/rustc").display()
    );
    desk.write("old/bin/rustc", script);
    std::fs::set_permissions(desk.path("old/bin/rustc"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = desk.bareme("check spec work --no-cache --no-sandbox");
    command.env("PATH", desk.path("old/bin"));
    Report::of(command)
}

#[test]
fn a_rustc_that_may_be_too_old_for_the_work_is_the_machines_fault() {
    let desk = rust_desk_with_a_library();
    check_with_rustc(&desk, "1.63.0").assert_status("passed");
    for file in ["work/src/main.rs", "work/src/lib.rs"] {
        desk.write(file, "pub fn main() { 8u8.of_later_days(); }");
        check_with_rustc(&desk, "1.63.0").assert_status("error");
        check_with_rustc(&desk, "1.75.0").assert_status("failed");
    }
    desk.write(
        "work/Cargo.toml",
        "[package]\nname = \"words\"\nedition = \"2024\"",
    );
    let report = check_with_rustc(&desk, "1.75.0");
    assert_eq!(
        report.assert_status("error").finding("rustc-too-old")["args"]["needed"],
        "1.85.0"
    );
}

#[test]
fn char_and_division_by_zero_are_those_of_x86() {
    let folder = repository().join("tests/hosts");
    let words = format!("verify '{}' --seeds 1", folder.display());
    Desk::new().bareme(&words).assert().success();
}

#[test]
fn addresses_repeat_even_for_root() {
    let desk = c_desk(
        r#"int n; printf("%p %p %p\n", &n, malloc(1), stdout);"#,
        "{{...}}",
    );
    let at = |seed| {
        printed(
            &desk.check(&format!("spec work --no-cache --seed {seed}")),
            "it",
        )
    };
    assert_eq!(at(1), at(1));
    let (first, other) = (at(1), at(2));
    for (first, other) in first.split(' ').zip(other.split(' ')).take(2) {
        assert_ne!(first, other);
    }
}

#[test]
fn a_scratch_folder_that_cannot_serve_is_named() {
    let desk = c_desk("", "");
    desk.write("with space/file", "");
    for name in ["missing", "with space"] {
        let mut command = desk.bareme("check spec work");
        let refusal = command.env("TMPDIR", desk.path(name)).assert().code(3);
        refusal.stderr(contains(desk.path(name).to_str().unwrap()).and(contains("Set TMPDIR")));
    }
}
