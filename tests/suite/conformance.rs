//! What every language must do. A new one adds a [`Sample`] and a line to [`conform!`].

use serde_json::Value;

use crate::programs::with_spec;
use crate::support::{Desk, Report, edited};

/// A program that reads a number and prints its square.
struct Sample {
    /// The keys that say how it is built and run.
    keys: &'static str,
    /// The same, with a typo of the teacher's.
    bad_keys: &'static str,
    file: &'static str,
    /// Its second line is `square`, and holds `n * n` once.
    source: &'static str,
    /// In place of `n * n`: what does not build, what crashes, and what asserts `n == 2`.
    unbuilt: &'static str,
    crashes: &'static str,
    asserts: &'static str,
    /// A `main` that prints `square(4)`. Without one, the language must refuse drivers and calls.
    driver: Option<&'static str>,
    /// A function of the library that it calls. Without one, the language must refuse rules.
    calls: &'static str,
    /// The kind of the finding for a line that fails as it runs.
    crash: &'static str,
}

const C: Sample = Sample {
    keys: "language: c",
    bad_keys: "language: c, flags: [-std=c71]",
    file: "m.c",
    source: "#include <assert.h>\nint square(int n) { return n * n; }\n#include <stdio.h>
int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", square(n)); }\n",
    unbuilt: "n *",
    crashes: "*(volatile int *)0",
    asserts: "(assert(n == 2), 9)",
    driver: Some(
        "#include <stdio.h>\nint square(int);\nint main(void) { printf(\"%d\", square(4)); }",
    ),
    calls: "scanf()",
    crash: "crash",
};

const RUST: Sample = Sample {
    keys: "language: rust",
    bad_keys: "language: rust, flags: [--opt-level=2]",
    file: "m.rs",
    source:
        "use std::io::stdin;\nfn square(n: i32) -> i32 { n * n }
fn main() { println!(\"{}\", square(stdin().lines().next().unwrap().unwrap().parse().unwrap())) }\n",
    unbuilt: "n *",
    crashes: "[0][n as usize]",
    asserts: "assert!(n == 2); 9",
    driver: Some("fn main() { print!(\"{}\", square(4)) }"),
    calls: "parse()",
    crash: "crash",
};

const CPP: Sample = Sample {
    keys: "language: cpp",
    bad_keys: "language: cpp, flags: [-std=c++71]",
    file: "m.cpp",
    ..C
};

const MAKE: Sample = Sample {
    keys: "language: c, source: m.c, build: make m, run: ./m",
    bad_keys: "language: c, source: m.c, build: make m CFLAGS=-std=c71, run: ./m",
    ..C
};

const PYTHON: Sample = Sample {
    keys: "language: python",
    bad_keys: "language: python, flags: [--opt-level=2]",
    file: "m.py",
    source: "import sys\ndef square(n): n = n * n; return n\nprint(square(int(input())))\n",
    unbuilt: "n *",
    crashes: "[0][n]",
    asserts: "9; assert n == 2",
    driver: Some("print(square(4))"),
    calls: "int()",
    crash: "crash",
};

const JAVA: Sample = Sample {
    keys: "language: java",
    bad_keys: "language: java, flags: [--opt-level=2]",
    file: "M.java",
    source: "public class M {\nstatic int square(int n) { n = n * n; return n; }
public static void main(String[] a) { System.out.println(square(new java.util.Scanner(System.in).nextInt())); } }\n",
    unbuilt: "n *",
    crashes: "(new int[1])[n]",
    asserts: "n; assert n == 2",
    driver: Some("class D { public static void main(String[] a) { System.out.print(M.square(4)); } }"),
    calls: "nextInt()",
    crash: "crash",
};

const SHELL: Sample = Sample {
    keys: "language: shell",
    bad_keys: "language: shell, flags: [-e]",
    file: "m.sh",
    source: "#!/bin/bash\nsquare() { echo $((n * n)); }\nread -r n\nsquare\n",
    unbuilt: "n)); fi; : $((n",
    crashes: "n / 0",
    asserts: "${unset:?n == 2}",
    driver: None,
    calls: "read()",
    crash: "note",
};

const COMMANDS: Sample = Sample {
    keys: "source: m.rs, build: 'rustc --edition=2021 m.rs', run: ./m",
    bad_keys: "source: m.rs, build: 'rustc --opt-level=2 m.rs', run: ./m",
    driver: None,
    calls: "",
    ..RUST
};

const SQUARES: &str = "scenarios: [{id: it, dialogue: '[[3]] 9'}]";

impl Sample {
    /// The spec has the sample as its reference, and `work/` holds it with this in place of `n * n`.
    fn desk(&self, keys: &str, body: &str) -> Desk {
        let desk = with_spec(keys);
        desk.write(
            "spec/assignment.yaml",
            desk.read("spec/assignment.yaml") + "reference: right\n",
        )
        .write(&format!("spec/right/{}", self.file), self.source)
        .write(
            &format!("work/{}", self.file),
            edited(self.source, "n * n", body),
        );
        desk
    }

    fn check(&self, body: &str) -> Report {
        self.desk(&format!("{}, {SQUARES}", self.keys), body)
            .check("spec work")
    }

    #[track_caller]
    fn assert_on_its_line(&self, finding: &Value) {
        assert_eq!(
            (&finding["file"], &finding["line"]),
            (&self.file.into(), &2.into()),
            "{finding}"
        );
    }
}

fn a_right_program_passes_and_a_wrong_one_does_not(sample: &Sample) {
    sample.check("n * n").assert_status("passed");
    sample
        .check("n + n")
        .assert_status("failed")
        .finding("wrong-output");
}

fn a_failed_build_is_the_students(sample: &Sample) {
    sample
        .check(sample.unbuilt)
        .assert_status("failed")
        .finding("build-failed");
}

fn a_bad_flag_is_the_specs(sample: &Sample) {
    let desk = sample.desk(&format!("{}, {SQUARES}", sample.bad_keys), "n * n");
    desk.bareme("check spec work").assert().code(2);
}

fn a_bad_driver_is_the_specs(sample: &Sample) {
    let keys = format!(
        "{}, scenarios: [{{id: it, driver: driver, output: '16'}}]",
        sample.keys
    );
    let desk = sample.desk(&keys, "n * n");
    if let Some(driver) = sample.driver {
        desk.write("spec/driver", driver)
            .check("spec work")
            .assert_status("passed");
        desk.write(
            &format!("other/{}", sample.file),
            edited(sample.source, "square", "carre"),
        );
        desk.check("spec other").assert_status("failed");
    }
    desk.write(
        "spec/driver",
        sample
            .driver
            .unwrap_or_default()
            .replace("square(4)", "sqare(4)"),
    );
    desk.bareme("check spec work").assert().code(2);
}

fn a_crash_has_its_line(sample: &Sample) {
    sample.assert_on_its_line(sample.check(sample.crashes).finding(sample.crash));
}

fn a_failed_assertion_is_quoted(sample: &Sample) {
    let report = sample.check(sample.asserts);
    sample.assert_on_its_line(report.finding(sample.crash));
    assert!(
        report.finding(sample.crash)["message"]
            .as_str()
            .unwrap()
            .contains("n == 2")
    );
}

fn a_rule_reads_the_code(sample: &Sample) {
    let rules = format!(
        "rules: [{{id: has, require: [function]}}, {{id: lacks, require: [loop]}}, {{id: uses, forbid: ['{}']}}, {{id: flat, forbid: [recursion]}}]",
        sample.calls
    );
    let desk = sample.desk(&format!("{}, {rules}", sample.keys), "n * n");
    if !sample.calls.is_empty() {
        assert_eq!(desk.check("spec work").failed_checks(), ["lacks", "uses"]);
    } else {
        desk.bareme("check spec work").assert().code(2);
    }
}

fn a_function_is_called_alone(sample: &Sample) {
    let calls =
        "scenarios: [{id: has, calls: [{call: 'square(3)', returns: '9'}, {call: 'square(5)'}]}]";
    let keys = format!("{}, {calls}", sample.keys);
    if sample.driver.is_none() {
        let desk = sample.desk(&keys, "n * n");
        desk.bareme("check spec work").assert().code(2);
        return;
    }
    let check = |body| sample.desk(&keys, body).check("spec work");
    check("n * n").assert_status("passed");
    let said = check("n * 3").finding("wrong-value")["message"].to_string();
    assert!(
        said.contains("`square(5)` returns 15 instead of 25"),
        "{said}"
    );
    sample.assert_on_its_line(check(sample.crashes).finding("crash"));
}

fn a_mutant_is_made_and_killed(sample: &Sample) {
    let desk = sample.desk(&format!("{}, {SQUARES}", sample.keys), "n * n");
    let report = Report::of(desk.bareme("verify spec --mutate --seeds 1"));
    assert!(
        report.json["mutants"]["killed"].as_u64().unwrap() > 0,
        "{}",
        report.json
    );
}

macro_rules! conform {
    ($($(#[$ignore:meta])? $language:ident: $sample:expr,)*) => {
        $(mod $language {
            conform!(@tests [$(#[$ignore])?] $sample;
                a_right_program_passes_and_a_wrong_one_does_not a_failed_build_is_the_students
                a_bad_flag_is_the_specs a_bad_driver_is_the_specs a_crash_has_its_line
                a_failed_assertion_is_quoted a_rule_reads_the_code a_function_is_called_alone
                a_mutant_is_made_and_killed);
        })*
    };
    (@tests $marks:tt $sample:expr; $($test:ident)*) => {
        $(conform!(@test $marks $sample; $test);)*
    };
    (@test [$($mark:tt)*] $sample:expr; $test:ident) => {
        #[test]
        $($mark)*
        fn $test() {
            super::$test(&$sample);
        }
    };
}

conform! {
    c: super::C,
    cpp: super::CPP,
    make: super::MAKE,
    python: super::PYTHON,
    rust: super::RUST,
    #[ignore = "needs a JDK"]
    java: super::JAVA,
    shell: super::SHELL,
    commands: super::COMMANDS,
}
