//! Whose each file is, in every layout that a class comes in.

use predicates::str::contains;

use super::fixtures::*;

/// The same class as a zip and as a folder.
#[track_caller]
fn expect(files: Files, expected: &[&str]) {
    let desk = desk();
    desk.write("class.zip", zip(files));
    files
        .iter()
        .for_each(|(name, content)| _ = desk.write(&format!("class/{name}"), content));
    for input in ["class.zip", "class"] {
        grade(&desk, input).success();
        assert_eq!(marks(&desk), expected, "{input}");
    }
}

#[test]
fn moodle_in_all_its_layouts() {
    expect(
        &[
            ("Élève d'Essai_1_assignsubmission_file/sub/one.c", ONE),
            ("E\u{301}lève d'Essai_2_assignsubmission_file_/two.c", TWO),
            ("Test Flat_3_assignsubmission_file_one.c", ONE),
            (
                "Test Flat_3_assignsubmission_file_my_tp.zip",
                &zip(&[("two.c", TWO)]),
            ),
            (
                "Test Online_4_assignsubmission_onlinetext/onlinetext.html",
                b"<p>sorry</p>",
            ),
            ("Participant_5_assignsubmission_file/one.c", ONE),
            ("Default team_assignsubmission_file/one.c", ONE),
            ("Test Pdf_6_assignsubmission_file/tp.pdf", b"%PDF"),
            (". Dotted_7_assignsubmission_file/one.c", ONE),
            ("__MACOSX/Test Flat_3_assignsubmission_file/._one.c", b"\0"),
        ],
        &[
            "7|. Dotted|8",
            "Default team|Default team|8",
            "1|Élève d'Essai|8",
            "2|Élève d'Essai|2",
            "5|Participant|8",
            "3|Test Flat|10",
            "4|Test Online|?",
            "6|Test Pdf|?",
        ],
    );
}

#[test]
fn a_download_zipped_again_with_a_late_folder() {
    expect(
        &[
            ("cm/rendus/Test A_1_assignsubmission_file/one.c", ONE),
            ("cm/rendus/late/two.c", TWO),
            ("cm/.DS_Store", b""),
        ],
        &["late|late|2", "1|Test A|8"],
    );
}

#[test]
fn canvas() {
    expect(
        &[
            ("essaiélève_LATE_41_901_one-2.c", ONE),
            ("essaiélève_LATE_41_902_two.c", TWO),
            ("testbeta_42_903_tp_1_2_final.zip", &zip(BOTH)),
            ("testgamma_43_904_one.c", ONE),
            ("testgamma_43_905_one-1.c", TWO),
            ("testtext_44_text.html", b"<p></p>"),
            ("LATE_anon_aB3x_906_one.c", ONE),
        ],
        &[
            "aB3x|anon|8",
            "41|essaiélève|10",
            "42|testbeta|10",
            "43|testgamma|?",
            "44|testtext|?",
        ],
    );
}

#[test]
fn dated_names_are_not_taken_for_canvas() {
    expect(
        &[
            ("alpha_2026_01_tp.zip", &zip(BOTH)),
            ("beta_2026_01_tp.zip", &zip(&BOTH[..1])),
        ],
        &[
            "alpha_2026_01_tp|alpha_2026_01_tp|10",
            "beta_2026_01_tp|beta_2026_01_tp|8",
        ],
    );
}

#[test]
fn folders_archives_and_clones() {
    expect(
        &[
            ("rendus/test.alpha.tar.gz", &gzip(&tar(BOTH))),
            ("rendus/beta/.git/HEAD", b"ref"),
            ("rendus/beta/src/one.c", ONE),
            ("rendus/gamma/.git/HEAD", b"ref"),
            ("rendus/liste.txt", b"names"),
        ],
        &["beta|beta|8", "gamma|gamma|?", "test.alpha|test.alpha|10"],
    );
}

#[test]
fn a_class_of_one_keeps_its_name() {
    expect(
        &[("alpha/TP/one.c", ONE), ("alpha/TP/two.c", TWO)],
        &["alpha|alpha|10"],
    );
    expect(
        &[("alpha/one/one.c", ONE), ("alpha/two/two.c", TWO)],
        &["alpha|alpha|10"],
    );
}

#[test]
fn the_teacher_s_own_copy_is_no_student() {
    let class = [
        "a/one.c", "b/one.c", "c/one.c", "d/one.c", "e/one.c", "one.c",
    ]
    .map(|path| format!("tp/{path}"));
    expect(
        &class.each_ref().map(|path| (&**path, ONE)),
        &["a|a|8", "b|b|8", "c|c|8", "d|d|8", "e|e|8"],
    );
}

#[test]
fn a_class_archive_s_climbing_entries_are_never_written() {
    let desk = desk();
    desk.write(
        "class.zip",
        zip(&[
            ("a/one.c", ONE),
            ("b/../../one.c", ONE),
            ("../escaped/one.c", ONE),
        ]),
    );
    grade(&desk, "class.zip")
        .success()
        .stdout(contains("not graded: ../escaped/one.c"));
    assert_eq!(marks(&desk), ["a|a|8", "b|b|?"]);
    assert!(!desk.path("../escaped").exists() && !desk.path("escaped").exists());
}

#[test]
fn a_linked_folder_is_not_followed_and_is_no_zero() {
    let desk = desk();
    desk.write("class/a/one.c", ONE);
    std::os::unix::fs::symlink("a", desk.path("class/b")).unwrap();
    grade(&desk, "class")
        .success()
        .stdout(contains("b is a link"));
    assert_eq!(marks(&desk), ["a|a|8", "b|b|?"]);
}

#[test]
fn the_outputs_may_lie_among_the_submissions() {
    let desk = desk();
    desk.write("class/alpha/one.c", ONE)
        .write("class/sujet.pdf", "%PDF");
    for _ in 0..2 {
        let run = desk
            .bareme("grade spec class --out class/out")
            .assert()
            .success();
        run.stdout(contains("1 student:"))
            .stdout(contains("not graded: sujet.pdf"));
    }
}

#[test]
fn what_is_no_class_is_refused() {
    let desk = desk();
    desk.write("alone/one.c", ONE)
        .write("nobody/notes.txt", "")
        .write("cut.zip", &zip(BOTH)[..40]);
    grade(&desk, "alone")
        .code(2)
        .stderr(contains("looks like one submission"));
    grade(&desk, "alone/one.c")
        .code(2)
        .stderr(contains("neither a folder nor an archive"));
    grade(&desk, "nobody")
        .code(2)
        .stderr(contains("no submission was found"));
    grade(&desk, "cut.zip").code(2).stderr(contains("damaged"));
    grade(&desk, "absent")
        .code(2)
        .stderr(contains("cannot read absent"));
    assert!(!desk.path("out").exists());
}

#[test]
fn a_class_is_not_run_unconfined_unless_asked() {
    let desk = desk_with_class();
    let run = |words: &str| {
        desk.bareme(words)
            .env("BAREME_DISABLE", "landlock")
            .assert()
    };
    run("grade spec class.zip --out out")
        .code(3)
        .stderr(contains("--no-sandbox"));
    run("grade spec class.zip --out out --no-sandbox")
        .success()
        .stdout(contains("not fully confined"));
}
