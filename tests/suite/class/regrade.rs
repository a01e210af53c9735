//! What `grade` and `merge` do to a folder that already holds results and decisions.

use std::time::{Duration, SystemTime};

use predicates::prelude::*;
use predicates::str::contains;

use super::fixtures::*;
use crate::support::{Desk, edited};

const RUBRIC: &str = "  - id: quality
    points: 6
    rubric:
      - {id: names, levels: {0%: They mislead, 50%: Most are clear, 100%: All are clear}}
      - {id: structure, weight: 2}
";

/// `a` and `b` both earn 8 of 10.
fn pair() -> Desk {
    let desk = desk();
    desk.write("class/a/one.c", ONE).write("class/b/one.c", ONE);
    desk
}

fn with_spec<'a>(desk: &'a Desk, spec: &str) -> &'a Desk {
    desk.write("spec/assignment.yaml", spec)
}

fn merge(desk: &Desk, words: &str) {
    desk.bareme(&format!("merge {words}")).assert().success();
}

#[test]
fn a_mark_keeps_its_share_and_an_orphan_waits_for_its_name() {
    let (desk, spec) = (pair(), format!("{SPEC}{RUBRIC}"));
    let rows =
        "student,exercise,check,mark\na,quality,names,1\na,quality,structure,4\na,one,,-2\nb,,,8\n";
    grade(
        with_spec(&desk, &spec).write("out/overrides.csv", rows),
        "class",
    )
    .success();
    assert_eq!(marks(&desk), ["a|a|11", "b|b|8"]);
    assert!(
        unzip(&desk, "out/feedback.zip")[0]
            .1
            .contains("Most are clear")
    );

    let halved = edited(
        &edited(&spec, "points: 6", "points: 3"),
        "points: 8",
        "points: 4",
    );
    let said = grade(with_spec(&desk, &halved), "class").success();
    said.stdout(contains(
        "a: quality · structure was out of 4, and is now out of 2",
    ));
    assert_eq!(marks(&desk), ["a|a|5.5", "b|b|4.5"]);

    for (from, to) in [
        ("id: names", "id: words"),
        ("id: quality", "id: style"),
        ("id: one", "id: first"),
    ] {
        let said = grade(with_spec(&desk, &edited(&spec, from, to)), "class").success();
        said.stdout(contains("which the assignment no longer has"));
        assert_eq!(marks(&desk)[0], "a|a|?");
    }
    let said = grade(with_spec(&desk, &spec), "class").success();
    said.stdout(contains("Since these").not());
    assert_eq!(marks(&desk), ["a|a|11", "b|b|8"]);

    let said = grade(with_spec(&desk, &edited(&spec, "50%", "60%")), "class").success();
    said.stdout(contains("the level that was given has changed"));
}

#[test]
fn a_row_stays_whatever_the_flags_until_it_leaves_a_file_that_is_read_again() {
    let desk = pair();
    desk.write("mine.csv", "student,mark\na,3\n")
        .write("out/overrides.csv", "student,mark\nb,4\n");
    grade(&desk, "class --overrides mine.csv").success();
    grade(desk.write("mine.csv", "student,mark\n"), "class").success();
    merge(&desk, "out --out out");
    for _ in 0..2 {
        merge(&desk, "out --out new");
        merge(&desk, "new --out new");
    }
    assert_eq!(marks(&desk), ["a|a|3", "b|b|4"]);
    assert_eq!(desk.read("new/grades.csv"), desk.read("out/grades.csv"));

    std::fs::remove_file(desk.path("out/overrides.csv")).unwrap();
    for _ in 0..2 {
        grade(&desk, "class --overrides mine.csv").success();
        assert_eq!(marks(&desk), ["a|a|8", "b|b|4"]);
    }
    grade(
        desk.write("mine.csv", "student,mark\na,3\n"),
        "class --overrides mine.csv",
    )
    .success();
    assert_eq!(marks(&desk), ["a|a|3", "b|b|4"]);
}

#[test]
fn two_markers_copies_merge_in_either_order() {
    let desk = pair();
    grade(&desk, "class").success();
    for (copy, rows) in [("x", "a,1\nb,5\n"), ("y", "a,2\n")] {
        merge(&desk, &format!("out --out {copy}"));
        desk.write(
            &format!("{copy}/overrides.csv"),
            format!("student,mark\n{rows}"),
        );
    }
    merge(&desk, "x y --out out");
    merge(&desk, "y x --out other");
    assert_eq!(marks(&desk), ["a|a|?", "b|b|5"]);
    assert_eq!(
        desk.read("other/results.json"),
        desk.read("out/results.json")
    );
}

#[test]
fn one_resubmission_leaves_the_class_and_another_assignment_or_a_shard_is_refused() {
    let desk = pair();
    grade(&desk, "class").success();
    desk.write("late/b/one.c", ONE).write("late/b/two.c", TWO);
    grade(&desk, "late")
        .success()
        .stdout(contains("keep their earlier results: a\n"));
    assert_eq!(marks(&desk), ["a|a|8", "b|b|10"]);
    grade(
        with_spec(&desk, &edited(SPEC, "points: 8", "points: 4")),
        "late",
    )
    .success();
    assert_eq!(marks(&desk), ["a|a|4", "b|b|6"]);

    let before = desk.read("out/results.json");
    grade(&desk, "class --shard 1/2")
        .code(2)
        .stderr(contains("a shard would replace"));
    let other = grade(with_spec(&desk, &format!("{SPEC}id: other\n")), "class");
    other.code(2).stderr(contains("another assignment"));
    assert_eq!(desk.read("out/results.json"), before);
}

#[test]
fn a_hand_mark_that_the_automatic_one_overtakes_is_listed() {
    let desk = pair();
    desk.write(
        "out/overrides.csv",
        "student,exercise,mark\na,one,5\nb,one,+2\n",
    );
    let strict = grade(
        with_spec(&desk, &edited(SPEC, "one\\n", "uno dos\\n")),
        "class",
    )
    .success();
    strict.stdout(contains("by hand").not());
    grade(with_spec(&desk, SPEC), "class")
        .success()
        .stdout(contains(
            "a: one has 5 by hand, which is now below the automatic 8 / 8",
        ))
        .stdout(contains("b: one has +2 by hand"));
}

#[test]
fn a_change_in_the_middle_of_a_long_source_is_other_work() {
    let (desk, filler) = (desk(), "/* filler */\n".repeat(6000));
    let source = |middle| format!("{filler}{middle}{filler}{}", String::from_utf8_lossy(ONE));
    desk.write("out/overrides.csv", "student,exercise,mark\na,one,5\n");
    grade(desk.write("class/a/one.c", source("int a;\n")), "class").success();
    grade(desk.write("class/a/one.c", source("int b;\n")), "class").success();
    assert_eq!(marks(&desk), ["a|a|?"]);
}

#[test]
fn a_student_reads_only_the_points_that_were_taken_and_no_cross_for_a_good_rubric() {
    let desk = pair();
    let rows = "student,exercise,check,mark,comment\na,two,,-1,Absent.\na,quality,names,1,\na,quality,structure,4,\n";
    with_spec(&desk, &format!("{SPEC}{RUBRIC}")).write("out/overrides.csv", rows);
    grade(&desk, "class").success();
    let page = &unzip(&desk, "out/feedback.zip")[0].1;
    for text in [page, &desk.read("out/grades.csv")] {
        assert!(text.contains("Absent.") && !text.contains("(-1)"));
    }
    let rubric = page.split("id=\"quality\"").nth(1).unwrap();
    assert!(
        !rubric
            .split("</section>")
            .next()
            .unwrap()
            .contains("class=\"failed\"")
    );
}

#[test]
fn wrong_levels_are_a_fault_of_the_spec() {
    let desk = pair();
    for (levels, cause) in [
        ("{150%: A}", "150%"),
        ("{50%: A, 0.5: B}", "share of its own"),
        ("{}", "share of its own"),
    ] {
        let rubric = format!("  - {{id: q, points: 2, rubric: [{{id: n, levels: {levels}}}]}}\n");
        grade(with_spec(&desk, &format!("{SPEC}{rubric}")), "class")
            .code(2)
            .stderr(contains(cause));
    }
}

#[test]
fn a_row_that_is_put_back_judges_what_it_judged_before() {
    let (desk, rows) = (pair(), "student,exercise,mark\na,one,4\nb,one,6\n");
    grade(desk.write("out/overrides.csv", rows), "class").success();
    desk.write("out/overrides.csv", "student,mark\n")
        .write("class/b/one.c", TWO);
    let doubled = edited(SPEC, "points: 8", "points: 16");
    grade(with_spec(&desk, &doubled), "class").success();
    assert_eq!(marks(&desk), ["a|a|16", "b|b|0"]);
    merge(desk.write("out/overrides.csv", rows), "out --out out");
    assert_eq!(marks(&desk), ["a|a|8", "b|b|?"]);
}

#[test]
fn an_older_file_that_is_swapped_in_keeps_its_meaning_and_what_it_withdraws_is_said() {
    let (desk, old) = (pair(), "student,exercise,mark\na,one,4\n");
    grade(desk.write("out/overrides.csv", old), "class").success();
    let new = "student,exercise,mark,comment\na,one,5,\nb,one,6,Terse.\n";
    merge(desk.write("out/overrides.csv", new), "out --out out");
    let doubled = edited(SPEC, "points: 8", "points: 16");
    grade(with_spec(&desk, &doubled), "class")
        .success()
        .stdout(contains("withdrawn").not());
    let said = "2 rows are no longer in overrides.csv as they were, and are withdrawn. \
        a: one · 5; b: one · 6 · Terse.";
    grade(desk.write("out/overrides.csv", old), "class")
        .success()
        .stdout(contains(said));
    assert_eq!(marks(&desk), ["a|a|8", "b|b|16"]);
    assert!(desk.read("out/index.html").contains(said));
}

#[test]
fn a_file_that_is_renamed_or_copied_keeps_its_rows() {
    for (from, is_copied) in [
        ("mine.csv", false),
        ("mine.csv", true),
        ("out/overrides.csv", false),
    ] {
        let (desk, rows) = (pair(), "student,exercise,mark\na,one,4\nb,one,6\n");
        grade(desk.write(from, rows), &format!("class --overrides {from}")).success();
        let doubled = edited(SPEC, "points: 8", "points: 16");
        grade(with_spec(&desk, &doubled), "class").success();
        if !is_copied {
            std::fs::remove_file(desk.path(from)).unwrap();
            grade(&desk, "class").success();
        }
        grade(desk.write("final.csv", rows), "class --overrides final.csv").success();
        assert_eq!(marks(&desk), ["a|a|8", "b|b|12"], "{from}");
        if !is_copied {
            desk.write("final.csv", "student,exercise,mark\na,one,9\n");
            grade(&desk, "class --overrides final.csv").success();
            assert_eq!(marks(&desk), ["a|a|9", "b|b|16"], "{from}");
        }
    }
}

#[test]
fn an_older_copy_brings_its_decisions_and_never_its_work_or_its_points() {
    let desk = pair();
    grade(&desk, "class").success();
    merge(&desk, "out --out theirs");
    desk.write("theirs/overrides.csv", "student,exercise,mark\na,one,4\n");
    grade(desk.write("class/b/one.c", TWO), "class")
        .success()
        .stdout(contains("and are now graded on it: b\n"));
    desk.write("class/b/one.c", [TWO, b"\n"].concat())
        .write("class/b/two.c", TWO);
    let doubled = edited(SPEC, "points: 8", "points: 16");
    grade(with_spec(&desk, &doubled), "class").success();
    for folders in ["theirs", "theirs out", "out theirs"] {
        let said = desk.bareme(&format!("merge {folders} --out out")).assert();
        said.success()
            .stdout(contains("theirs dates from before a regrade"));
        assert_eq!(marks(&desk), ["a|a|8", "b|b|2"], "{folders}");
    }
    merge(&desk, "theirs out --out new");
    merge(&desk, "out --out theirs");
    for copy in ["theirs", "new"] {
        let grades = desk.read(&format!("{copy}/grades.csv"));
        assert_eq!(grades, desk.read("out/grades.csv"), "{copy}");
    }
}

#[test]
fn copies_that_were_graded_apart_on_other_work_are_not_merged() {
    let desk = pair();
    let old = desk.bareme("grade spec class --out old").assert();
    old.success();
    grade(desk.write("class/b/two.c", TWO), "class").success();
    for folders in ["old", "old out", "out old"] {
        let said = desk.bareme(&format!("merge {folders} --out out")).assert();
        said.code(2).stderr(contains("were graded apart"));
    }
    assert_eq!(marks(&desk), ["a|a|8", "b|b|10"]);
}

#[test]
fn a_number_that_moodle_gives_to_someone_else_is_refused() {
    let desk = desk();
    let download = |name: &str| {
        let path = format!("{name}_1_assignsubmission_file/one.c");
        grade(desk.write("class.zip", zip(&[(&path, ONE)])), "class.zip")
    };
    for name in ["Participant", "Alpha Exemple", "Alpha Essai"] {
        download(name).success();
    }
    download("Beta Test")
        .code(2)
        .stderr(contains("is Alpha Essai there, and Beta Test here"));
    assert_eq!(marks(&desk), ["1|Alpha Essai|8"]);
}

#[test]
fn the_first_download_does_not_undo_a_resubmission_but_its_student_may() {
    let desk = pair();
    grade(&desk, "class").success();
    grade(desk.write("late/b/two.c", TWO), "late").success();
    grade(desk.write("late/b/one.c", ONE), "late").success();
    let halved = edited(SPEC, "points: 8", "points: 4");
    grade(with_spec(&desk, &halved), "class")
        .success()
        .stdout(contains("grade the resubmission again too: b\n"));
    assert_eq!(marks(&desk), ["a|a|4", "b|b|6"]);
    std::fs::remove_file(desk.path("late/b/two.c")).unwrap();
    grade(&desk, "late").success();
    assert_eq!(marks(&desk), ["a|a|4", "b|b|4"]);
}

#[test]
fn renaming_or_removing_an_exercise_changes_nobody_s_work() {
    let (desk, spec) = (desk(), format!("{SPEC}{RUBRIC}"));
    let rows = "student,exercise,check,mark\na,quality,names,1\na,quality,structure,4\n";
    desk.write("class/a/one.c", ONE)
        .write("class/a/two.c", TWO)
        .write("out/overrides.csv", rows);
    grade(with_spec(&desk, &spec), "class").success();
    let renamed = edited(&spec, "id: two", "id: about");
    grade(with_spec(&desk, &renamed), "class").success();
    assert_eq!(marks(&desk), ["a|a|15"]);
    let (without, _) = SPEC.split_once("  - id: two").unwrap();
    grade(with_spec(&desk, &format!("{without}{RUBRIC}")), "class").success();
    assert_eq!(marks(&desk), ["a|a|13"]);
    grade(desk.write("class/a/one.c", TWO), "class").success();
    assert_eq!(marks(&desk), ["a|a|?"]);
}

#[test]
fn a_row_that_one_copy_corrects_is_no_conflict_with_the_other() {
    for is_read_first in [false, true] {
        let desk = pair();
        desk.write("out/overrides.csv", "student,mark\na,4\n");
        grade(&desk, "class").success();
        let mut copy = desk.command("cp");
        assert!(
            copy.args(["-r", "out", "theirs"])
                .status()
                .unwrap()
                .success()
        );
        desk.write("out/overrides.csv", "student,mark\na,1\n");
        if is_read_first {
            merge(&desk, "out --out out");
        }
        merge(&desk, "theirs out --out out");
        assert_eq!(marks(&desk), ["a|a|1", "b|b|8"]);
    }
}

#[test]
fn the_log_and_its_overrides_file_may_be_copied_to_a_new_folder() {
    let desk = pair();
    desk.write("old/overrides.csv", "student,exercise,mark\na,one,6\n");
    desk.bareme("grade spec class --out old").assert().success();
    let mut copy = desk.command("cp");
    std::fs::create_dir(desk.path("out")).unwrap();
    copy.args(["-r", "old/decisions", "old/overrides.csv", "out"]);
    assert!(copy.status().unwrap().success());
    let halved = edited(SPEC, "points: 8", "points: 4");
    grade(with_spec(&desk, &halved), "class").success();
    assert_eq!(marks(&desk), ["a|a|3", "b|b|4"]);
}

#[test]
fn a_header_that_the_last_release_did_not_keep_is_no_new_work() {
    let desk = pair();
    grade(desk.write("class/a/one.h", "// Unused.\n"), "class").success();
    let mut results: serde_json::Value =
        serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let stored = results["students"][0].as_object_mut().unwrap();
    stored.remove("versions").unwrap();
    let header = stored["work"]["one"]["sources"]
        .as_array_mut()
        .unwrap()
        .pop();
    assert_eq!(header.unwrap()["name"], "one.h");
    desk.write("out/results.json", results.to_string());
    merge(
        desk.write("out/overrides.csv", "student,exercise,mark\na,one,5\n"),
        "out --out out",
    );
    for _ in 0..2 {
        grade(&desk, "class").success();
        assert_eq!(marks(&desk), ["a|a|5", "b|b|8"]);
    }
    grade(desk.write("class/a/one.h", "// Changed.\n"), "class").success();
    assert_eq!(marks(&desk)[0], "a|a|?");
}

#[test]
fn a_file_that_was_saved_before_a_regrade_judges_the_work_and_the_points_of_then() {
    let rows = "student,exercise,mark\na,one,4\nb,one,6\n";
    for (hours_old, expected) in [(1, ["a|a|8", "b|b|?"]), (0, ["a|a|4", "b|b|6"])] {
        let desk = pair();
        grade(&desk, "class").success();
        desk.write("class/b/one.c", [ONE, b"\n"].concat());
        let doubled = edited(SPEC, "points: 8", "points: 16");
        grade(with_spec(&desk, &doubled), "class").success();
        let file = std::fs::File::open(desk.write("theirs.csv", rows).path("theirs.csv"));
        let saved = SystemTime::now() - Duration::from_secs(3600 * hours_old);
        file.unwrap().set_modified(saved).unwrap();
        merge(&desk, "out --out out --overrides theirs.csv");
        assert_eq!(marks(&desk), expected);
    }
}

#[test]
fn a_student_who_is_kept_does_not_keep_the_verdict_of_a_check_that_was_mended() {
    let desk = pair();
    let wrong = edited(SPEC, "one\\n", "uno dos\\n");
    grade(with_spec(&desk, &wrong), "class").success();
    grade(with_spec(&desk, SPEC).write("late/b/one.c", ONE), "late").success();
    assert_eq!(marks(&desk), ["a|a|?", "b|b|8"]);
    grade(&desk, "class").success();
    assert_eq!(marks(&desk), ["a|a|8", "b|b|8"]);
}
