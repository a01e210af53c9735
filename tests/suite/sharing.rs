//! What a class shares to save time changes no result, and carries nothing from one run to another.

use std::os::fd::AsRawFd;

use rustix::process::{PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};
use serde_json::Value;

use crate::programs::{check_without, printed, with_spec};
use crate::support::{Desk, edited};

/// Grades `class/` one student at a time, with a feature and without, and returns their statuses.
#[track_caller]
fn statuses_either_way(desk: &Desk, feature: &str) -> Vec<String> {
    let [with, without] = [("with", ""), ("without", feature)].map(|(out, disabled)| {
        let words = format!("grade spec class --out {out} --jobs 1 --no-cache --no-explain");
        let mut command = desk.bareme(&words);
        command.env("BAREME_DISABLE", disabled).assert().success();
        desk.read(&format!("{out}/results.json"))
    });
    assert_eq!(with, without);
    let results: Value = serde_json::from_str(&with).unwrap();
    let students = results["students"].as_array().unwrap().iter();
    let status = |student: &Value| student["final"]["status"].as_str().unwrap().to_owned();
    students.map(status).collect()
}

#[test]
fn precompiled_headers_hide_no_missing_include() {
    let desk = with_spec(
        "language: cpp, source: [a.cpp, a.hpp], scenarios: [{id: it, calls: [{call: 'first()', returns: '1'}]}]",
    );
    let header = "#pragma once\n#include <utility>\nstd::pair<int, int> both();\n";
    let source = "#include \"a.hpp\"\n#include <limits>\nint first() { return std::numeric_limits<int>::is_signed; }\n";
    let late =
        "#include \"a.hpp\"\n#include <utility>\n#include <limits>\nint first() { return 1; }\n";
    let works = [
        (header, source),
        (header, source),
        (header, source),
        (header, &edited(source, "{ return", "{ int unused; return")),
        (header, &edited(source, "#include <limits>", "")),
        (&edited(header, "#include <utility>", ""), late),
    ];
    for (at, (header, source)) in works.into_iter().enumerate() {
        desk.write(&format!("class/s{at}/a.hpp"), header);
        desk.write(&format!("class/s{at}/a.cpp"), format!("{source}// {at}\n"));
    }
    assert_eq!(
        statuses_either_way(&desk, "precompiled-headers"),
        ["passed", "passed", "passed", "passed", "failed", "failed"]
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_running_compiler_knows_no_class_of_an_earlier_student() {
    let desk = with_spec("language: java, source: Main.java, scenarios: [{id: it, output: '7'}]");
    let main =
        "public class Main { public static void main(String[] a) { System.out.println(Help.N); } }";
    let helps = ["N = 7", "N = 7, M = 1 / 0", "N = 8", "", "N = 7"];
    for (at, help) in helps.into_iter().enumerate() {
        desk.write(
            &format!("class/s{at}/Main.java"),
            format!("{main}// é{at}\n"),
        );
        if !help.is_empty() {
            let text = format!("class Help {{ static final int {help}; }}");
            desk.write(&format!("class/s{at}/Help.java"), text);
        }
    }
    assert_eq!(
        statuses_either_way(&desk, "compile-server"),
        ["passed", "passed", "failed", "failed", "passed"]
    );
}

#[test]
fn the_harness_of_visible_calls_holds_no_hidden_one() {
    let desk = with_spec(
        r#"language: c, scenarios: [
            {id: a, calls: [{call: 'holds("apple")', returns: '1'}]},
            {id: b, calls: [{call: 'holds("")', returns: '0'}]},
            {id: c, hidden: true, calls: [{call: 'holds("zebra")', returns: '2'}]}]"#,
    );
    let source = r#"#define _GNU_SOURCE
        #include <stdio.h>
        #include <string.h>
        static char own[1 << 20], word[] = "Zebra";
        int holds(const char *text) {
            size_t size = fread(own, 1, sizeof own, fopen("/proc/self/exe", "rb"));
            word[0] = 'z';
            return memmem(own, size, word, 5) ? 2 : *text != 0;
        }"#;
    desk.write("work/main.c", source);
    desk.check("spec work").assert_status("passed");
}

/// What each of two calls of `f` prints, with the harness forked and then started afresh.
fn printed_by_calls(source: &str) -> [[String; 2]; 2] {
    let calls = "calls: [{call: 'f()', returns: '1'}]";
    let desk = with_spec(&format!(
        "language: python, scenarios: [{{id: a, {calls}}}, {{id: b, {calls}}}]"
    ));
    let outside = desk.write("outside", "").path("outside");
    desk.write(
        "work/main.py",
        source.replace("OUTSIDE", &format!("{outside:?}")),
    );
    ["", "forks"].map(|without| {
        let report = check_without(&desk, without, "spec work --no-explain");
        ["a", "b"].map(|check| printed(&report, check))
    })
}

#[test]
fn a_forked_harness_starts_as_a_fresh_one_and_keeps_nothing() {
    let source = "import json, os, random, sys, tempfile, time
def f():
    print(hasattr(json, 'left'), os.listdir(tempfile.gettempdir()), sorted(os.listdir()), sys.argv)
    print(hash('a'), random.random(), time.time(), os.getpid(), os.environ['HOME'] == os.getcwd())
    json.left = open('left', 'w'), open('/tmp/left', 'w')
";
    let [forked, fresh] = printed_by_calls(source);
    assert!(forked[0].starts_with("False [] "), "{forked:?}");
    assert_eq!((&forked[0], &forked), (&forked[1], &fresh));
}

#[test]
fn a_forked_harness_is_confined_as_a_fresh_one() {
    let source = "import os, resource
def f():
    for line in open('/proc/self/status'):
        if line.startswith(('Cap', 'NoNewPrivs', 'Seccomp', 'SigBlk', 'SigIgn', 'Umask')): print(line.split())
    print([resource.getrlimit(kind) for kind in range(16)], os.listdir('/proc/self/fd'), os.getsid(0) == os.getpid())
    try: os.open(os.path.relpath(OUTSIDE), os.O_RDONLY)
    except PermissionError: print('closed')
";
    let [forked, fresh] = printed_by_calls(source);
    assert!(forked[0].contains("['NoNewPrivs:', '1']"), "{forked:?}");
    assert_eq!(forked, fresh);
}

#[test]
fn calls_share_one_interpreter() {
    // The kernel draws these bytes at each `exec`.
    let source = "import ctypes
def f():
    where = ctypes.CDLL(None).getauxval
    where.restype = ctypes.c_void_p
    print(ctypes.string_at(where(25), 16).hex())
";
    let [forked, fresh] = printed_by_calls(source);
    // Docker refuses this call, and each run then starts afresh.
    let own = pidfd_open(getpid(), PidfdFlags::empty()).unwrap();
    let can_share = pidfd_getfd(&own, own.as_raw_fd(), PidfdGetfdFlags::empty()).is_ok();
    assert!(
        (forked[0] == forked[1]) == can_share && fresh[0] != fresh[1],
        "{forked:?} {fresh:?}"
    );
}
