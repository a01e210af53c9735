//! However a submission is packed, it gets the mark of a clean one or a message that names the cause.

use tar::EntryType;

use super::fixtures::*;
use crate::support::Desk;

/// Packed by the real 7-Zip, in one solid block whose first entry is junk.
fn packed_by_7z(name: &str, options: &[&str]) -> Vec<u8> {
    let desk = Desk::new();
    desk.write("TP/a.o", [7; 5000])
        .write("TP/one.c", ONE)
        .write("TP/two.c", TWO);
    let packed = desk
        .command("7z")
        .args(["a", name, "TP"])
        .args(options)
        .output()
        .expect("7z is installed");
    assert!(packed.status.success());
    std::fs::read(desk.path(name)).unwrap()
}

/// Checks each file alone, then grades them all as a class, and expects the same of both.
#[track_caller]
fn expect(hand_ins: &[(&str, Vec<u8>, Result<f64, &str>)]) {
    let desk = desk();
    let paths: Vec<_> = hand_ins
        .iter()
        .zip(100..)
        .map(|((name, ..), id)| format!("Test_{id}_assignsubmission_file/{name}"))
        .collect();
    let files: Vec<_> = paths
        .iter()
        .zip(hand_ins)
        .map(|(path, (_, bytes, _))| (&**path, &**bytes))
        .collect();
    desk.write("class.zip", zip(&files));
    grade(&desk, "class.zip").success();
    let students = students(&desk);
    assert_eq!(students.len(), hand_ins.len());
    for ((name, bytes, expected), student) in hand_ins.iter().zip(students) {
        let report = desk.write(name, bytes).check(&format!("spec '{name}'"));
        assert_eq!(report.json, student["result"], "{name}");
        match expected {
            Ok(score) => assert_eq!(report.score(), *score, "{name}: {}", report.json),
            Err(code) => assert!(
                report.assert_status("review").has(code),
                "{name}: {}",
                report.json
            ),
        }
    }
    assert_eq!(std::fs::read_dir(desk.scratch()).unwrap().count(), 0);
}

#[test]
#[ignore = "needs 7z, which .ci/run installs"]
fn archives_are_recognised_by_their_content() {
    expect(&[
        ("a.tar.gz", gzip(&tar(BOTH)), Ok(10.0)),
        ("b.tgz", gzip(&tar(BOTH)), Ok(10.0)),
        ("without z.tar.gz", tar(BOTH), Ok(10.0)),
        ("twice.tar.gz", gzip(&gzip(&tar(BOTH))), Ok(10.0)),
        ("zip.tar.gz", zip(BOTH), Ok(10.0)),
        ("no-extension", zip(BOTH), Ok(10.0)),
        ("solid.7z", packed_by_7z("a.7z", &[]), Ok(10.0)),
        (
            "nested.zip",
            zip(&[("inner.tar.gz", &gzip(&tar(BOTH)))]),
            Ok(10.0),
        ),
        (
            "windows.zip",
            zip(&[("TP\\one.c", ONE), ("TP\\two.c", TWO)]),
            Ok(10.0),
        ),
    ]);
}

#[test]
fn clutter_and_letter_case_change_nothing() {
    let cluttered: Files = &[
        ("Mon dossier/é/TP/One.C", ONE),
        ("Mon dossier/é/TP/TWO.c", TWO),
        ("Mon dossier/é/TP/one.c~", TWO),
        ("Mon dossier/é/TP/one.c.bak", TWO),
        ("Mon dossier/é/TP/._one.c", b"\0\x05\x16\x07"),
        ("Mon dossier/é/TP/a.out", b"\x7fELF"),
        ("__MACOSX/TP/one.c", TWO),
        ("target/debug/one.c", TWO),
        (".git/one.c", TWO),
        ("sujet.docx", &zip(&[("one.c", TWO)])),
    ];
    expect(&[
        ("cluttered.zip", zip(cluttered), Ok(10.0)),
        (
            "copies.zip",
            zip(&[("one.c", ONE), ("copy/one.c", ONE)]),
            Ok(8.0),
        ),
        (
            "attempts.zip",
            zip(&[("v1/one.c", TWO), ("v2/one.c", ONE)]),
            Err("several-candidates"),
        ),
    ]);
}

#[test]
#[ignore = "needs 7z, which .ci/run installs"]
fn what_cannot_be_opened_goes_to_review() {
    let (whole, zipped) = (gzip(&tar(BOTH)), zip(BOTH));
    expect(&[
        (
            "cut.tar.gz",
            whole[..whole.len() / 2].to_vec(),
            Err("archive-corrupt"),
        ),
        ("cut.tar", tar(BOTH)[..540].to_vec(), Err("archive-corrupt")),
        (
            "cut.zip",
            zipped[..zipped.len() / 2].to_vec(),
            Err("archive-corrupt"),
        ),
        (
            "text.zip",
            b"not an archive".to_vec(),
            Err("archive-corrupt"),
        ),
        ("nothing.tar.gz", Vec::new(), Err("archive-empty")),
        ("empty.tar.gz", gzip(&tar(&[])), Err("archive-empty")),
        ("empty.zip", zip(&[]), Err("archive-empty")),
        (
            "locked.zip",
            packed_by_7z("a.zip", &["-psecret"]),
            Err("archive-encrypted"),
        ),
        (
            "locked.7z",
            packed_by_7z("a.7z", &["-psecret"]),
            Err("archive-encrypted"),
        ),
        (
            "sealed.7z",
            packed_by_7z("a.7z", &["-psecret", "-mhe=on"]),
            Err("archive-encrypted"),
        ),
        (
            "tp.rar",
            b"Rar!\x1a\x07\x00".to_vec(),
            Err("archive-unsupported"),
        ),
    ]);
}

#[test]
fn links_devices_and_climbing_names_are_never_followed() {
    let special = |kind| [header("one.c", kind, 0).as_bytes(), &[0; 1024][..]].concat();
    expect(&[
        ("link.tar", special(EntryType::Symlink), Err("file-is-link")),
        ("fifo.tar", special(EntryType::Fifo), Err("file-is-link")),
        ("device.tar", special(EntryType::Char), Err("file-is-link")),
        (
            "climbs.tar",
            tar(&[("../one.c", ONE)]),
            Err("file-climbs-out"),
        ),
        (
            "climbs.zip",
            zip(&[("a/../../one.c", ONE)]),
            Err("file-climbs-out"),
        ),
    ]);
}

#[test]
fn a_submission_past_a_limit_is_refused() {
    let names: Vec<_> = (0..20_001).map(|number| format!("{number}.o")).collect();
    let many: Vec<_> = names.iter().map(|name| (&**name, &b""[..])).collect();
    let deep = (0..4).fold(zip(BOTH), |inner, _| zip(&[("inner.zip", &inner)]));
    let declares_much = header("data.txt", EntryType::Regular, 2 << 30)
        .as_bytes()
        .to_vec();
    expect(&[
        ("many.tar.gz", gzip(&tar(&many)), Err("too-many-files")),
        ("many.zip", zip(&many), Err("too-many-files")),
        ("deep.zip", deep, Err("archive-too-deep")),
        (
            "large.zip",
            zip(&[("one.c", &vec![b' '; 2 << 20])]),
            Err("file-too-large"),
        ),
        ("huge.tar", declares_much, Err("archive-too-large")),
    ]);
}

#[test]
fn a_zip_s_list_of_entries_is_not_loaded_past_a_limit() {
    let names: Vec<_> = (0..300).map(|number| format!("{number:030000}")).collect();
    let listed = zip(&names
        .iter()
        .map(|name| (&**name, &b""[..]))
        .collect::<Vec<_>>());
    let cut = listed[..listed.len() - 100].to_vec();
    expect(&[
        ("listed.zip", listed, Err("too-many-files")),
        ("cut.zip", cut, Err("archive-corrupt")),
    ]);
}

#[test]
#[ignore = "needs 7z, which .ci/run installs"]
fn one_damaged_byte_never_gives_another_mark() {
    let desk = desk();
    let kinds = [("tgz", gzip(&tar(BOTH))), ("7z", packed_by_7z("a.7z", &[]))];
    for (extension, whole) in &kinds {
        for at in (0..whole.len()).step_by(3) {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x10;
            desk.write(&format!("class/{extension}-{at}.{extension}"), damaged);
        }
    }
    grade(&desk, "class").success();
    let marks = marks(&desk);
    assert!(marks.len() > 50);
    assert_eq!(
        marks
            .iter()
            .find(|mark| !mark.ends_with("|10") && !mark.ends_with("|?")),
        None
    );
}
