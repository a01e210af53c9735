//! A course's own tests, beyond one `check`: exports, the teacher's Python, and `doctor`.

mod hiding;

use predicates::str::contains;
use walkdir::WalkDir;

use crate::programs::shared_cache;
use crate::support::{Desk, Report};

const SPEC: &str = "version: 1
reference: reference
exercises:
  - id: twice
    points: 4
    language: c
    source: twice.c
    scenarios:
      - {id: basics, tests: tests/, only: ['*test_small*']}
      - {id: edges, tests: tests/, only: ['*test_zq*'], hidden: true}
";
const TESTS: &str = "#include <assert.h>
static int zq_largest(void) { return 7331; }
void test_small(void) { assert(twice(2) == 4); }
/* zq: no table holds it. */
void test_zq_large(void) { assert(twice(zq_largest()) == 14662); }
int main(void) { test_small(); test_zq_large(); return 0; }
";

fn lab() -> Desk {
    let desk = Desk::new();
    desk.write("lab/assignment.yaml", SPEC)
        .write(
            "lab/reference/twice.c",
            "int twice(int n) { return 2 * n; }\n",
        )
        .write("lab/tests/test_twice.c", TESTS)
        .write(
            "lab/tests/test_more.c",
            "void test_zq_zero(void) { assert(twice(0) == 0); }\n",
        )
        .write("work/twice.c", "int twice(int n) { return n * n; }\n");
    desk
}

#[test]
fn no_hidden_test_reaches_a_students_pack() {
    let desk = lab();
    desk.bareme("export student lab --out pack")
        .assert()
        .success();
    for entry in WalkDir::new(desk.path("pack")).into_iter().flatten() {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        for secret in ["zq", "7331", "test_more"] {
            assert!(!text.contains(secret), "{secret} is in {:?}", entry.path());
        }
    }
    assert!(!desk.path("pack/.bareme/tests/test_more.c").exists());
    desk.check("pack/.bareme work").assert_status("passed");
    assert_eq!(desk.check("lab work").score(), 3.0);
}

#[test]
fn an_exported_command_needs_no_reference() {
    let desk = Desk::new();
    let spec = "version: 1\nreference: reference\nexercises:
  - {id: a, points: 2, source: f.sh, run: sh f.sh, scenarios: [{id: unit, tests: t.sh, command: sh t.sh}]}";
    desk.write("lab/assignment.yaml", spec)
        .write("lab/reference/f.sh", "f() { :; }\n")
        .write(
            "lab/t.sh",
            ". ./f.sh\necho ok - first\nf && echo ok - second\n",
        )
        .write("work/f.sh", "f() { false; }\n");
    desk.bareme("export student lab --out pack")
        .assert()
        .success();
    assert_eq!(desk.check("pack/.bareme work").score(), 1.0);
}

#[test]
fn python_is_the_one_on_the_path_with_its_packages() {
    let desk = Desk::new();
    let made = desk
        .command("python3")
        .args(["-m", "venv", "--without-pip", "env"])
        .status();
    assert!(made.unwrap().success());
    let version = std::fs::read_dir(desk.path("env/lib"))
        .unwrap()
        .flatten()
        .next();
    let packages = version.unwrap().path().join("site-packages");
    desk.write(packages.join("course.py").to_str().unwrap(), "FACTOR = 2\n");
    let spec = "version: 1\nexercises:
  - {id: a, points: 2, language: python, scenarios: [{id: run, output: '4'}, {id: unit, tests: t.py}]}";
    desk.write("lab/assignment.yaml", spec)
        .write(
            "lab/t.py",
            "import m\ndef test_a(): assert m.twice(3) == 6\n",
        )
        .write(
            "work/m.py",
            "import course\ndef twice(n): return course.FACTOR * n\nprint(twice(2))\n",
        );
    let mut command = desk.bareme("check lab work");
    command.env(
        "PATH",
        format!("{}:/usr/bin:/bin", desk.path("env/bin").display()),
    );
    Report::of(command).assert_status("passed");
    assert!(!packages.join("pytest").exists());
}

#[test]
fn a_package_that_cannot_be_had_is_nobodys_failure() {
    let desk = Desk::new();
    let spec = "version: 1\nexercises:
  - {id: a, points: 2, language: python, packages: [absent-package], scenarios: [{id: run, output: '4'}]}";
    desk.write("lab/assignment.yaml", spec)
        .write("work/m.py", "print(4)\n");
    let mut command = desk.bareme("check lab work");
    command.env("PIP_NO_INDEX", "1");
    let report = Report::of(command);
    let remedy = &report
        .assert_status("error")
        .finding("packages-unavailable")["message"];
    assert!(
        remedy
            .as_str()
            .unwrap()
            .contains("-m pip install absent-package")
    );
}

#[test]
fn doctor_names_the_frameworks() {
    let desk = Desk::new();
    let mut command = desk.bareme("doctor");
    command.env("XDG_CACHE_HOME", shared_cache());
    command
        .assert()
        .stdout(contains("pytest"))
        .stdout(contains("googletest"));
}
