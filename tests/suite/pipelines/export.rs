//! Each export, laid out as its platform would and started by its own entry script.

use std::fs;
use std::process::Command;

use predicates::str::contains;
use walkdir::WalkDir;

use super::*;
use crate::support::{BAREME, edited};

/// A container whose kernel offers nothing that the sandbox would like.
const POOR_KERNEL: &str = "landlock,seccomp,notify,sanitizers";
/// A small Linux program, for tests that never start what they export.
const STAND_IN: &str = "--binary /bin/sh";

/// With the system's tools only: no Rust toolchain, and no other bareme.
fn on_platform(desk: &Desk, folder: &str, script: &str) -> Command {
    let mut command = desk.command("/bin/bash");
    command
        .current_dir(desk.path(folder))
        .env("PATH", "/usr/bin:/bin")
        .args(["-ec", script]);
    command
}

fn run(command: &mut Command) -> (i32, String) {
    finished(command.output().unwrap())
}

fn yaml(desk: &Desk, name: &str) -> Value {
    serde_yaml::from_str(&desk.read(name)).unwrap()
}

#[test]
fn gradescope() {
    let desk = course(RIGHT);
    desk.bareme("export gradescope spec")
        .assert()
        .success()
        .stdout("spec-gradescope/autograder.zip\n");
    fs::remove_dir_all(desk.path("spec")).unwrap();
    let bundle = fs::File::open(desk.path("spec-gradescope/autograder.zip")).unwrap();
    zip::ZipArchive::new(bundle)
        .unwrap()
        .extract(desk.path("autograder/source"))
        .unwrap();
    let build = "mkdir results; bash source/setup.sh; cp -p source/run_autograder .";
    assert_eq!(run(&mut on_platform(&desk, "autograder", build)).0, 0);

    let mut entry = on_platform(&desk, "autograder", "./run_autograder");
    for (statement, disabled, score) in [
        (RIGHT, "", 10.0),
        (SQUARE, "", 4.0),
        (RIGHT, POOR_KERNEL, 10.0),
    ] {
        desk.write("autograder/submission/main.c", program(statement));
        assert_eq!(run(entry.env("BAREME_DISABLE", disabled)).0, 0);
        let results = desk.read("autograder/results/results.json");
        assert_eq!(json(&results)["score"], score);
        assert_eq!(results.contains("not fully confined"), !disabled.is_empty());
        assert!(!SECRETS.iter().any(|secret| results.contains(secret)));
    }
    assert_eq!(run(entry.env("CC", "no-such-compiler")).0, 3);
    assert!(!desk.path("autograder/results/results.json").exists());
}

#[test]
fn vpl() {
    let desk = course(RIGHT);
    desk.bareme("export vpl spec --out upload --lang fr")
        .assert()
        .success();
    fs::remove_dir_all(desk.path("spec")).unwrap();
    desk.write(
        "jail/vpl_environment.sh",
        "export VPL_GRADEMIN='0.00000'\nexport VPL_GRADEMAX='100.00000'\n",
    );
    desk.write("jail/main.c", program(SQUARE))
        .write("jail/vpl_execution", "echo 'Grade :=>>100'");
    let first_phase = "cp ../upload/* .; ./vpl_evaluate.sh; rm -f vpl_evaluate.sh bareme.bin";
    assert_eq!(
        run(&mut on_platform(&desk, "jail", first_phase)),
        (0, String::new())
    );

    let mut entry = on_platform(&desk, "jail", "./vpl_execution 2>&1");
    entry.env("HOME", desk.path("jail"));
    for disabled in ["", POOR_KERNEL] {
        let output = run(entry.env("BAREME_DISABLE", disabled)).1;
        assert!(
            output.contains("Note : 4 / 10") && output.ends_with("\nGrade :=>>40\n"),
            "{output}"
        );
    }
    let output = run(entry.env("CC", "no-such-compiler")).1;
    assert!(
        vpl_grades(&output).is_empty() && output.contains("Aucune note"),
        "{output}"
    );
}

#[test]
#[ignore = "needs actionlint, which .ci/run installs"]
fn github() {
    let desk = course(SQUARE);
    desk.bareme("export github spec --out work --min-score 50%")
        .assert()
        .success();
    let workflow = yaml(&desk, "work/.github/workflows/bareme.yml");
    let steps = workflow["jobs"]["check"]["steps"].as_array().unwrap();
    let mut job = on_platform(
        &desk,
        "work",
        steps
            .iter()
            .find(|step| step["name"] == "bareme check")
            .unwrap()["run"]
            .as_str()
            .unwrap(),
    );
    job.env("RUNNER_TEMP", desk.scratch())
        .env("GITHUB_STEP_SUMMARY", desk.path("summary"));
    job.env("GITHUB_WORKSPACE", desk.path("work"));
    assert_eq!(run(&mut job).0, 0);
    assert!(desk.read("summary").contains("4 / 4") && desk.scratch().join("bareme.html").exists());

    desk.write("work/main.c", program("return missing;"));
    let (exit, log) = run(&mut job);
    assert_eq!(exit, 1);
    assert!(
        workflow_commands(&log)[0].starts_with("::error file=main.c,line=5,"),
        "{log}"
    );
    assert_eq!(
        run(desk
            .command("actionlint")
            .arg("work/.github/workflows/bareme.yml")),
        (0, String::new())
    );
}

#[test]
fn gitlab() {
    let desk = course(r#"puts("five");"#);
    desk.bareme("export gitlab spec --out work")
        .assert()
        .success();
    let job = &yaml(&desk, "work/.gitlab-ci.yml")["bareme"];
    let lines: Vec<_> = job["script"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect();
    // A repository that went through Windows has lost its permissions.
    let script = format!("chmod -x .bareme/bin/bareme\n{}", lines.join("\n"));
    assert_eq!(run(&mut on_platform(&desk, "work", &script)).0, 1);
    assert_eq!(job["artifacts"]["when"], "always");
    let xml = desk.read(&format!(
        "work/{}",
        job["artifacts"]["reports"]["junit"].as_str().unwrap()
    ));
    assert_eq!(
        roxmltree::Document::parse(&xml)
            .unwrap()
            .root_element()
            .attribute("failures"),
        Some("1")
    );
}

fn contents(desk: &Desk, folder: &str) -> String {
    let files = WalkDir::new(desk.path(folder))
        .into_iter()
        .flatten()
        .flat_map(|file| fs::read(file.path()));
    files
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .collect()
}

#[test]
fn what_students_get_holds_no_hidden_check() {
    let desk = course(RIGHT);
    for target in ["github", "gitlab", "student"] {
        desk.bareme(&format!("export {target} spec {STAND_IN}"))
            .assert()
            .success();
        let all = contents(&desk, &format!("spec-{target}"));
        assert!(all.contains("Small, 100%"), "{target}");
        assert_eq!(
            SECRETS.iter().find(|secret| all.contains(*secret)),
            None,
            "{target}"
        );
        desk.check(&format!("spec-{target}/.bareme work"))
            .assert_status("passed");
    }
}

#[test]
fn nothing_is_replaced_without_force_which_also_removes_what_is_now_hidden() {
    let desk = course(RIGHT);
    let spec = format!("{SPEC}      - {{id: files, io: tests/*.in}}\n");
    desk.write("spec/assignment.yaml", &spec)
        .write("spec/tests/a.in", "777777")
        .write("spec/tests/a.out", "1555554");
    let export = format!("export gitlab spec --out work {STAND_IN}");
    desk.write("work/.gitlab-ci.yml", "mine");
    desk.bareme(&export)
        .assert()
        .code(2)
        .stderr(contains("work/.gitlab-ci.yml"));
    assert!(desk.read("work/.gitlab-ci.yml") == "mine" && !desk.path("work/.bareme").exists());

    desk.bareme(&format!("{export} --force")).assert().success();
    desk.bareme(&export).assert().success();
    assert!(contents(&desk, "work").contains("777777"));
    desk.write(
        "spec/assignment.yaml",
        edited(&spec, "id: files,", "id: files, hidden: true,"),
    );
    desk.bareme(&format!("{export} --force")).assert().success();
    assert!(!contents(&desk, "work").contains("777777") && desk.path("work/main.c").exists());

    desk.bareme("export student work/.bareme --out work --force")
        .assert()
        .code(2)
        .stderr(contains("own source"));
}

#[test]
fn a_job_that_could_never_pass_or_start_is_refused() {
    let desk = course(RIGHT);
    for (words, complaint) in [
        (
            "github spec --min-score 5",
            "the most that can be earned is 4",
        ),
        ("vpl spec --min-score 5", "writes none"),
        (
            "vpl spec --binary work/main.c",
            "not a 64-bit Linux program",
        ),
        ("vpl spec --binary nowhere", "cannot read nowhere"),
    ] {
        desk.bareme(&format!("export {words} --out out"))
            .assert()
            .code(2)
            .stderr(contains(complaint));
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn only_a_binary_that_needs_a_recent_c_library_gets_a_warning() {
    let desk = course(RIGHT);
    // glibc 2.28 brought this function.
    desk.write(
        "recent.c",
        "#include <threads.h>\nint main(void) { thrd_yield(); }",
    );
    for (flags, warns) in [(&["-pthread"][..], true), (&["-pthread", "-static"], false)] {
        assert_eq!(
            run(desk
                .command("cc")
                .args(["recent.c", "-o", "built"])
                .args(flags))
            .0,
            0
        );
        let output = desk
            .command(BAREME)
            .args("export vpl spec --binary built --force".split(' '))
            .output()
            .unwrap();
        assert!(output.status.success());
        assert_eq!(
            String::from_utf8_lossy(&output.stderr).contains("needs glibc 2."),
            warns
        );
    }
}
