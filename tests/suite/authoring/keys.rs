//! The keys of a spec do what the manual says. Those of `verify`, of packs and of commands have their own modules.

use super::{BIG, SMALL, SOLUTION, lab, spec};
use crate::support::{Desk, Report, edited};

fn grade(keys: &str, scenarios: &[&str]) -> Report {
    lab(&spec(keys, scenarios)).check("lab lab/reference")
}

#[test]
fn weights_share_the_points_and_the_lowest_cap_applies() {
    let failing = |keys: &str| format!("{{id: bad, dialogue: other, {keys}}}");
    let heavy = edited(BIG, "big,", "big, weight: 3,");
    let report = grade(
        "",
        &[
            &failing("title: T, hint: {fr: Relisez, en: Read again}"),
            SMALL,
            &heavy,
        ],
    );
    assert_eq!(
        (report.score(), &report.check("bad")["title"]),
        (8.0, &"T".into())
    );
    assert_eq!(report.finding("hint")["message"], "Read again");
    assert_eq!(
        grade("", &[&failing("weight: 1, cap: 1/2"), SMALL, &heavy]).score(),
        5.0
    );
}

#[test]
fn a_bonus_adds_to_the_score_alone() {
    let bonus = format!(
        "  - {{id: more, points: '1,5', bonus: true, language: c, scenarios: [{BIG}]}}\nid: tp\ntitle: Lab\n"
    );
    let json = lab(&(spec("", &[BIG]) + bonus.as_str()))
        .check("lab lab/reference")
        .json;
    assert_eq!((&json["score"], &json["max"]), (&11.5.into(), &10.into()));
    assert_eq!(
        (&json["assignment"], &json["title"]),
        (&"tp".into(), &"Lab".into())
    );
}

#[test]
fn hidden_checks_show_less_until_revealed() {
    let desk = lab(&spec(
        "",
        &[
            "{id: a, hidden: details, dialogue: SECRET}",
            "{id: SECRET, hidden: true, dialogue: SECRET}",
        ],
    ));
    let report = desk.check("lab lab/reference");
    assert_eq!(report.failed_checks(), ["a", "hidden-1"]);
    assert!(!report.json.to_string().contains("SECRET"));
    assert_eq!(
        desk.check("lab lab/reference --reveal").failed_checks(),
        ["a", "SECRET"]
    );
}

#[test]
fn cases_earn_one_by_one_unless_told_otherwise() {
    let dialogue = r#"dialogue: "Number? [[{{n}}]]small""#;
    let runs =
        r#"runs: [{dialogue: "Number? [[1]]small"}, {name: ten, input: "10", output: small}]"#;
    for (keys, score) in [
        (format!("cases: [{{n: 007}}, {{n: 10}}], {dialogue}"), 5.0),
        (format!("each: {{n: [1, 8 .. 10]}}, {dialogue}"), 7.5),
        (
            format!("each: {{n: [1, 8..10]}}, credit: all-or-nothing, {dialogue}"),
            0.0,
        ),
        (runs.to_owned(), 5.0),
    ] {
        assert_eq!(
            grade("", &[&format!("{{id: s, {keys}}}")]).score(),
            score,
            "{keys}"
        );
    }
}

#[test]
fn values_stay_as_typed() {
    let desk = lab(&spec(
        "match: exact",
        &[
            r#"{id: s, cases: [{v: no}, {v: 007}, {v: 1.10}, {v: ~}], args: ["{{v}}"], output: "{{v}}"}"#,
        ],
    ));
    let report = desk
        .write("silent.c", "int main(void) {}")
        .check("lab silent.c");
    assert_eq!(
        report.check("s")["cases"]["failed"],
        serde_json::json!(["no", "007", "1.10", "~"])
    );
}

#[test]
fn match_and_limits_pass_from_the_exercise_to_its_scenarios() {
    let loose = |keys: &str| format!(r#"{{dialogue: "NUMBER ? [[10]]big", {keys}}}"#);
    let report = grade(
        "match: exact",
        &[&loose("id: a"), &loose("id: b, match: tolerant")],
    );
    assert_eq!(report.failed_checks(), ["a"]);
    let report = grade(
        "limits: {output: 5B}",
        &[&loose("id: a"), &loose("id: b, limits: {output: 1KiB}")],
    );
    assert_eq!(
        (report.failed_checks(), report.has("output-limit")),
        (vec!["a"], true)
    );

    let desk = lab(&spec(
        "limits: {cpu: 50ms, memory: 16MiB}",
        &["{id: a, output: ''}"],
    ));
    desk.write(
        "slow.c",
        "int main(void) { for (volatile long n = 0; n < 2000000000; n++); }",
    );
    desk.write(
        "large.c",
        "#include <stdlib.h>\nint main(void) { *(volatile char *) malloc(64 << 20) = 1; }",
    );
    assert!(
        desk.check("lab slow.c").has("time-limit") && desk.check("lab large.c").has("memory-limit")
    );
}

#[test]
fn a_scenario_sets_arguments_files_draws_and_the_exit_status() {
    let copy = "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **args) { fputc(fgetc(fopen(args[1], \"r\")), fopen(\"out\", \"w\")); return rand(); }";
    let scenario = |id, file, exit| {
        format!(
            "{{id: {id}, output: '', args: in, files: {{in: x}}, writes: {{out: {file}}}, rand: [4], exit: {exit}}}"
        )
    };
    let desk = lab(&spec(
        "",
        &[
            &scenario("right", "x", 4),
            &scenario("file", "y", 4),
            &scenario("status", "x", 0),
        ],
    ));
    desk.write("lab/x", "x")
        .write("lab/y", "y")
        .write("copy.c", copy);
    assert_eq!(desk.check("lab copy.c").failed_checks(), ["file", "status"]);
}

#[test]
fn functions_are_built_with_flags_and_provided_files_and_called_by_a_driver() {
    let desk = lab(&spec(
        "source: draw.c\nflags: -DWIDTH=2\nprovided: lib/star.c",
        &["{id: s, driver: main.c, figure: row.txt}"],
    ));
    desk.write(
        "lab/lib/star.c",
        "#include <stdio.h>\nvoid star(void) { putchar('*'); }",
    )
    .write("lab/row.txt", "**\n");
    desk.write(
        "lab/main.c",
        "void draw(void);\nint main(void) { draw(); return 0; }",
    );
    let draw = "void star(void);\nvoid draw(void) { for (int n = 0; n < WIDTH; n++) star(); }";
    desk.write("work/draw.c", draw)
        .write("work/draft.c", "broken")
        .check("lab work")
        .assert_status("passed");
    desk.write("work/draw.c", edited(draw, "<", "<="))
        .check("lab work")
        .assert_status("failed");
}

#[test]
fn a_rescue_uses_only_the_repairs_allowed_and_keeps_its_rate() {
    let score = |allow: &str| {
        let desk = lab(&spec(
            &format!("flags: [-ansi, -pedantic]\nrescue: {{allow: [{allow}], rate: 80%}}"),
            &[BIG],
        ));
        desk.write("a.c", edited(SOLUTION, "int n;", "int n; // read"))
            .check("lab a.c")
            .score()
    };
    assert_eq!([score("c99"), score("spaces, windows")], [8.0, 0.0]);
}

#[test]
fn memory_checks_catch_a_bad_index() {
    let grade = |value: &str| {
        let desk = lab(&spec(&format!("memory_checks: {value}"), &[SMALL, BIG]));
        desk.write(
            "a.c",
            edited(
                SOLUTION,
                "    puts",
                "    volatile int grid[2][10] = {0};\n    grid[0][n];\n    puts",
            ),
        )
        .check("lab a.c")
    };
    grade("false").assert_status("passed");
    let report = grade("20%");
    assert_eq!(
        (report.failed_checks(), report.score()),
        (vec!["big", "memory"], 2.0)
    );
}

#[test]
fn rules_read_the_source() {
    let rules = "rules:
  - {id: kept, given: given.c, holes: [{id: number, types: [signed int]}]}
  - {id: alone, given: given.c, only: true, holes: [{id: wide, types: long}]}
  - {id: loops, require: [loop, recursion]}
  - {id: reads, require: 'scanf()'}
  - {id: by-hand, forbid: [goto, 'puts()']}";
    let desk = lab(&spec(
        &rules.replace("given.c, only", "other.c, only"),
        &[BIG],
    ));
    desk.write("lab/given.c", edited(SOLUTION, "int n", "{{number}} n"))
        .write("lab/other.c", edited(SOLUTION, "int n", "{{wide}} n"));
    desk.write("a.c", format!("{SOLUTION}int extra;\n"));
    assert_eq!(
        desk.check("lab a.c").failed_checks(),
        ["alone", "wide", "loops", "by-hand"]
    );
}

#[test]
fn a_behaviour_takes_charge_of_its_kind_of_mistake() {
    let keys = "behaviours: [{id: way, words: [up, down]}, {id: count, numbers: true}, {id: text, except: [go]}]";
    let desk = lab(&spec(
        keys,
        &["{id: s, dialogue: 'Now go up by 3 more steps'}"],
    ));
    for (said, check) in [
        ("go down by 3", "way"),
        ("go up by 4", "count"),
        ("go up for 3", "text"),
        ("run up by 3", "s"),
    ] {
        desk.write(
            "a.c",
            format!("#include <stdio.h>\nint main(void) {{ puts(\"Now {said} more steps\"); }}"),
        );
        assert_eq!(desk.check("lab a.c").failed_checks()[0], check);
    }
}

#[test]
fn a_referee_reads_its_settings_and_decides_its_checks_with_a_stand_in_crate() {
    let scenario = "{id: s, referee: [a.rhai, b.rhai], settings: {word: hello}, checks: [{id: good, weight: 4}, {id: bad}]}";
    let desk = Desk::new();
    desk.write(
        "lab/assignment.yaml",
        edited(
            &spec("crates: {course: course.rs}", &[scenario]),
            "language: c",
            "language: rust",
        ),
    );
    desk.write(
        "lab/a.rhai",
        r#"if start().output.contains(setting("word")) { pass("good"); }"#,
    );
    desk.write("lab/b.rhai", r#"fail("bad", #{ en: "No." });"#)
        .write("lab/course.rs", r#"pub const WORD: &str = "hello";"#);
    desk.write("a.rs", r#"fn main() { println!("{}", course::WORD); }"#);
    assert_eq!(desk.check("lab a.rs").score(), 8.0);
}
