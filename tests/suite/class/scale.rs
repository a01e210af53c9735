//! A full class, at any number of jobs and shards.

use std::collections::BTreeMap;
use std::path::PathBuf;

use predicates::str::contains;

use super::fixtures::*;
use crate::support::{Desk, edited, reference};

fn tree(desk: &Desk, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let root = desk.path(folder);
    let entries = walkdir::WalkDir::new(&root)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file());
    entries
        .map(|entry| {
            (
                entry.path().strip_prefix(&root).unwrap().into(),
                std::fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

/// Each exercise is right, wrong or absent, by the digits of the number.
fn hand_in(number: usize) -> Vec<u8> {
    let slips = [
        ("printf", "print f"),
        ("unsigned int", "int"),
        ("'u'", "'U'"),
        ("int ", "for (;;) "),
        ("tours = 0", "tours = 1"),
    ];
    let files = slips.iter().zip(1..).filter_map(|((from, to), exercise)| {
        let right = reference(&format!("cm1/exo{exercise}.c"));
        let source = [Some(right.replace(from, to)), Some(right), None]
            .into_iter()
            .nth(number * 2 / 3_usize.pow(exercise - 1) % 3)?;
        Some((format!("CM1/exo{exercise}.c"), source?))
    });
    let files: Vec<_> = files.collect();
    let files: Vec<_> = files
        .iter()
        .map(|(name, source)| (&**name, source.as_bytes()))
        .collect();
    match number % 40 {
        7 => gzip(&tar(&files))[..60].to_vec(),
        rest if rest % 4 == 0 => zip(&files),
        rest if rest % 4 == 1 => tar(&files),
        _ => gzip(&tar(&files)),
    }
}

#[test]
fn each_of_120_students_gets_the_result_that_check_gives_them_alone() {
    let desk = Desk::new().without_repairs();
    let path = |number| {
        format!(
            "Élève d'Essai {}_{number}_assignsubmission_file/ESSAI_CM1.tar.gz",
            number / 2
        )
    };
    let class: Vec<_> = (0..120)
        .map(|number| (path(number), hand_in(number)))
        .collect();
    desk.write(
        "class.zip",
        zip(&class
            .iter()
            .map(|(path, bytes)| (&**path, &**bytes))
            .collect::<Vec<_>>()),
    );
    desk.bareme("grade cm1 class.zip --out out")
        .assert()
        .success();
    let students = students(&desk);
    assert_eq!(students.len(), 120);
    let mut scores = std::collections::BTreeSet::new();
    for student in students {
        let number: usize = student["id"].as_str().unwrap().parse().unwrap();
        let alone = desk
            .write("ESSAI_CM1.tar.gz", &class[number].1)
            .check("cm1 ESSAI_CM1.tar.gz --reveal --no-cache");
        assert_eq!(student["result"], alone.json, "student {number}");
        scores.insert(alone.json["score"].to_string());
    }
    assert!(scores.len() > 20);
}

#[test]
fn jobs_and_shards_leave_no_trace() {
    let desk = desk_with_class();
    desk.write(
        "sheet.csv",
        "Identifier,Grade,Maximum grade\nParticipant 12,,20\n",
    )
    .write("mine.csv", "student,mark\n13,4\n");
    let teacher = "--worksheet sheet.csv --overrides mine.csv";
    grade(&desk, &format!("class.zip -j 1 {teacher}")).success();
    desk.bareme(&format!(
        "grade spec class.zip -j 5 --no-cache --out wide {teacher}"
    ))
    .assert()
    .success();
    for index in 1..=4 {
        desk.bareme(&format!(
            "grade spec class.zip --shard {index}/4 --out s{index} --lang fr"
        ))
        .assert()
        .success();
    }
    desk.bareme(&format!(
        "merge s3 s1/results.json s4 s2 --out merged {teacher}"
    ))
    .assert()
    .success();
    assert!(tree(&desk, "out").len() > 10);
    assert!(tree(&desk, "out") == tree(&desk, "wide"));
    assert!(tree(&desk, "out") == tree(&desk, "merged"));
}

#[test]
fn shards_that_do_not_make_one_class_are_refused() {
    let desk = desk_with_class();
    for words in ["1/2 --out s1", "2/2 --out s2", "2/2 --out seeded --seed 2"] {
        desk.bareme(&format!("grade spec class.zip --shard {words}"))
            .assert()
            .success();
    }
    desk.write("spec/assignment.yaml", edited(SPEC, "two\\n", "deux\\n"));
    desk.bareme("grade spec class.zip --shard 2/2 --out changed")
        .assert()
        .success();
    desk.write("cut.json", &desk.read("s2/results.json")[..300]);
    for (words, cause) in [
        ("s1", "are missing: 2"),
        ("s1 s2 s2", "given twice"),
        ("s1 seeded", "do not come from the same"),
        ("s1 changed", "do not come from the same"),
        ("s1 cut.json", "cut.json is not a results.json"),
    ] {
        desk.bareme(&format!("merge {words} --out out"))
            .assert()
            .code(2)
            .stderr(contains(cause));
    }
    grade(&desk, "class.zip --shard 0/2").code(2);
}

#[test]
fn a_changed_spec_regrades_only_the_exercise_that_it_touches() {
    let desk = desk_with_class();
    let cached = || tree(&desk, "../cache/bareme/results").len();
    grade(&desk, "class.zip").success();
    assert_eq!(cached(), 2);
    grade(
        desk.write("spec/assignment.yaml", edited(SPEC, "two\\n", "deux\\n")),
        "class.zip",
    )
    .success();
    assert_eq!((cached(), &*marks(&desk)[0]), (3, "11|Élève d'Essai|8"));
}
