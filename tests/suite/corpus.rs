//! Every labelled submission gets the mark that its label asks for.

use std::fs;

use rayon::prelude::*;

use crate::programs::shared_cache;
use crate::support::{Desk, Report, repository};

fn meets(label: &str, status: &str, share: f64) -> bool {
    let failed = status == "failed" && share < 1.0;
    match label {
        "full" => status == "passed" && share == 1.0,
        "slip" => failed && share >= 0.5,
        "wrong" => failed,
        "half" => failed && share > 0.0 && share <= 0.5,
        "low" => failed && share <= 1.0 / 3.0,
        _ => status == label,
    }
}

fn disagreement(row: &[&str], compiler: &str) -> Option<String> {
    let [assignment, exercise, case, label, kinds, _] = row[..] else {
        panic!("{row:?}")
    };
    let (desk, folder) = (
        Desk::new(),
        repository()
            .join("tests/corpus")
            .join(assignment)
            .join(case),
    );
    for file in walkdir::WalkDir::new(&folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let name = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        desk.write(name.trim_end_matches(".in"), fs::read(file.path()).unwrap());
    }
    let mut command = desk.bareme(&format!(
        "check {assignment} --exercise {exercise} --no-cache"
    ));
    command
        .env("XDG_CACHE_HOME", shared_cache())
        .env("CC", compiler);
    let report = Report::of(command);
    let graded = &report.exercises()[0];
    let (status, share) = (
        graded["status"].as_str().unwrap(),
        report.score() / graded["max"].as_f64().unwrap(),
    );
    let agrees = label.split('|').any(|label| meets(label, status, share))
        && (kinds == "-" || kinds.split(',').any(|kind| report.has(kind)));
    (!agrees).then(|| format!("{case}: {status} with {share:.2}, labelled {label} ({kinds})"))
}

fn assert_agrees(compiler: &str, selects: fn(&[&str]) -> bool) {
    let labels = fs::read_to_string(repository().join("tests/corpus/labels.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = labels
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    let rows: Vec<_> = rows.into_iter().filter(|row| selects(row)).collect();
    assert!(rows.len() > 10);
    let disagreements: Vec<_> = rows
        .par_iter()
        .filter_map(|row| disagreement(row, compiler))
        .collect();
    assert!(disagreements.is_empty(), "{disagreements:#?}");
}

#[test]
fn devine() {
    assert_agrees("gcc", |row| row[0] == "devine");
}

#[test]
fn cm1() {
    assert_agrees("gcc", |row| row[0] == "cm1");
}

#[test]
fn nombre_secret() {
    assert_agrees("gcc", |row| row[0] == "nombre-secret");
}

#[test]
#[ignore = "needs clang, which .ci/run installs"]
fn clang_agrees_where_compilers_could_differ() {
    assert_agrees("clang", |row| {
        row[0] != "nombre-secret"
            && (row[1] == "exo2"
                || ["build", "memory", "source"]
                    .iter()
                    .any(|kind| row[4].contains(kind)))
    });
}
