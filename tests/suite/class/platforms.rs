//! Canvas, Blackboard, Brightspace, layouts that nobody knows, and the plagiarism tools.

use std::io::{Cursor, Write};

use predicates::str::contains;

use super::fixtures::*;
use crate::support::{Desk, reference};

#[test]
fn canvas_gets_a_file_that_its_gradebook_imports() {
    let desk = desk();
    let class: Files = &[
        ("tp_1_4521_99812_one.c", ONE),
        ("tp_2_LATE_4522_99813_two.c", TWO),
        ("testalpha_4523_99814_20260302_tp.zip", &zip(BOTH)),
        ("tp_3_4524_text.html", b"<p>ill</p>"),
    ];
    grade(desk.write("class.zip", zip(class)), "class.zip --lang fr").success();
    assert_eq!(marks(&desk)[3], "4524|tp_3|?");
    assert_eq!(
        desk.read("out/canvas.csv"),
        "Student,ID,Section,Sums\nPoints Possible,,,10\n\
        testalpha,4523,,10\ntp_1,4521,,8\ntp_2,4522,,2\n"
    );
    std::fs::remove_dir_all(desk.path("out")).unwrap();
    grade(desk.write("class.zip", zip(&class[..1])), "class.zip").success();
    assert_eq!(marks(&desk), ["4521|tp_1|8"]);
}

#[test]
fn blackboard_s_last_attempt_counts() {
    let desk = desk();
    let class: Files = &[
        ("Lab_1_s_01_attempt_2026-03-01-10-00-00_one.c", ONE),
        ("Lab_1_s_01_attempt_2026-03-01-10-00-00.txt", b""),
        ("Lab_1_s_01_attempt_2026-03-01-10-00-30_two.c", TWO),
        (
            "Lab_1_s_01_attempt_2026-03-01-10-00-30.txt",
            b"Name: Test Alpha (s_01)\r\nAssignment: Lab_1\r\n",
        ),
        (
            "Lab_1_s_02_attempt_2026-03-02-08-00-00_my_tp.zip",
            &zip(BOTH),
        ),
        (
            "Lab_1_s_02_attempt_2026-03-02-08-00-00.txt",
            b"Name: Test Beta (s_02)",
        ),
        (
            "Lab_1_s_03_attempt_2026-03-02-08-00-00.txt",
            b"Name: Test Gamma (s_03)",
        ),
    ];
    grade(desk.write("class.zip", zip(class)), "class.zip")
        .success()
        .stdout(contains("only the last is graded: Test Alpha (s_01)\n"));
    assert_eq!(
        marks(&desk),
        [
            "s_01|Test Alpha|2",
            "s_02|Test Beta|10",
            "s_03|Test Gamma|?"
        ]
    );
    let first = &students(&desk)[0];
    assert_eq!(first["handed_in"], "2026-03-01T10:00");
    assert_eq!(first["candidates"]["one"][0]["result"]["score"], 8);
}

#[test]
fn brightspace_s_last_attempt_counts_and_none_is_dropped_when_their_order_is_unknown() {
    let desk = desk();
    let class: Files = &[
        ("Lab/11-500 - Test Alpha - Sep 24, 2026 926 PM/one.c", TWO),
        ("Lab/11-500 - Test Alpha - Oct 1, 2026 1022 AM/one.c", ONE),
        (
            "Lab/12-500 - Anne - Marie Test - 2 mars 2026 0905 - two.c",
            TWO,
        ),
        ("Lab/13-500 - Test Gamma - 2 Lenz 2026 905/one.c", ONE),
        ("Lab/13-500 - Test Gamma - 3 Lenz 2026 905/one.c", TWO),
        ("Lab/index.html", b"<html>"),
    ];
    grade(desk.write("class.zip", zip(class)), "class.zip")
        .success()
        .stdout(contains("only the last is graded: Test Alpha (11)\n"));
    assert_eq!(
        marks(&desk),
        [
            "12|Anne - Marie Test|2",
            "11|Test Alpha|8",
            "13|Test Gamma|?"
        ]
    );
    std::fs::remove_dir_all(desk.path("out")).unwrap();
    grade(desk.write("class.zip", zip(&class[1..2])), "class.zip").success();
    assert_eq!(marks(&desk), ["11|Test Alpha|8"]);
}

#[test]
fn an_unknown_layout_is_never_a_class_of_zeros() {
    let desk = desk();
    for name in ["Alpha-v1-one.c", "Alpha-v1-two.c", "Beta-v1-one.c"] {
        desk.write(&format!("class/{name}"), ONE);
    }
    grade(&desk, "class")
        .code(2)
        .stderr(contains("“Alpha-v1-one” was taken for a student"));
    assert!(!desk.path("out").exists());
    grade(desk.write("class/gamma/one.c", ONE), "class")
        .success()
        .stdout(contains("3 students to review"));
}

#[test]
fn a_source_file_each_is_graded_when_one_file_is_asked_for() {
    let desk = Desk::new();
    desk.write(
        "spec/assignment.yaml",
        SPEC.split("  - id: two").next().unwrap(),
    )
    .write("class/alpha.c", ONE)
    .write("class/beta.c", TWO);
    grade(&desk, "class").success();
    assert_eq!(marks(&desk), ["alpha|alpha|8", "beta|beta|0"]);
}

#[test]
fn a_zip_may_be_compressed_with_bzip2_and_another_method_is_not_called_damage() {
    let desk = desk();
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::DEFAULT;
    let options = options.compression_method(zip::CompressionMethod::Bzip2);
    writer.start_file("one.c", options).unwrap();
    writer.write_all(ONE).unwrap();
    let mut bytes = writer.finish().unwrap().into_inner();
    desk.write("class/a.zip", &bytes);
    // The method's number, in the entry and in the list of entries. 14 is LZMA.
    let list = bytes.windows(4).position(|mark| mark == b"PK\x01\x02");
    (bytes[8], bytes[list.unwrap() + 10]) = (14, 14);
    grade(desk.write("class/b.zip", bytes), "class")
        .success()
        .stdout(contains("LZMA"));
    assert_eq!(marks(&desk), ["a|a|8", "b|b|?"]);
}

#[test]
fn base_code_is_a_real_program_that_dolos_is_told_to_ignore() {
    let desk = Desk::new();
    desk.write("class/a/exo2.c", reference("cm1/exo2.c"));
    desk.bareme("grade cm1 class --out out").assert().success();
    let list = cells(&desk.read("out/sources/exo2/info.csv"), b',');
    assert_eq!(list[0], ["filename", "full_name", "ignored"]);
    assert_eq!([&list[1][2], &list[2][2]], ["true", "false"]);
    for file in [&format!("exo2/{}", list[1][0]), "exo2.given/padding.c"] {
        let mut compiler = desk.command("cc");
        compiler.args(["-fsyntax-only", &format!("out/sources/{file}")]);
        assert!(compiler.status().unwrap().success(), "{file}");
    }
}
