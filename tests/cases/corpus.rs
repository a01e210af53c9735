//! Every labelled submission gets the mark that its label asks for, and the result on record.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use libtest_mimic::Trial;
use walkdir::WalkDir;

use crate::programs::shared_cache;
use crate::support::{Desk, Report, repository};
use crate::{bareme, test};

const SNAPSHOT_HEADER: &str = "case\tstatus\tscore\tfailing checks\n";

/// Tests run side by side, and each may rewrite its line of the snapshot.
static SNAPSHOT_LOCK: Mutex<()> = Mutex::new(());

#[derive(Clone)]
struct Case {
    assignment: String,
    exercise: String,
    /// Its folder under `tests/corpus`.
    folder: String,
    labels: String,
    kinds: String,
}

pub fn tests() -> Vec<Trial> {
    let cases = cases();
    let mut tests = Vec::new();
    for case in &cases {
        let name = case.folder.replace('/', "::");
        if compilers_could_differ(case) {
            let case = case.clone();
            let with_clang = test(format!("clang::{name}"), move || {
                assert_meets_label(&case, &grade(&case, "clang"));
            });
            tests.push(with_clang.with_ignored_flag(true));
        }
        let case = case.clone();
        tests.push(test(format!("corpus::{name}"), move || {
            let report = grade(&case, "gcc");
            assert_meets_label(&case, &report);
            assert_matches_snapshot(&case, &report);
        }));
    }
    tests.push(test("snapshot_has_no_other_case".to_owned(), move || {
        for folder in snapshot().keys() {
            assert!(cases.iter().any(|case| case.folder == *folder), "{folder}");
        }
    }));
    tests
}

fn path(name: &str) -> PathBuf {
    repository().join("tests/corpus").join(name)
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for row in fs::read_to_string(path("labels.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let cells: Vec<&str> = row.split('\t').collect();
        let [assignment, exercise, name, labels, kinds, _why] = cells[..] else {
            panic!("labels.tsv: {row}");
        };
        cases.push(Case {
            assignment: assignment.to_owned(),
            exercise: exercise.to_owned(),
            folder: format!("{assignment}/{name}"),
            labels: labels.to_owned(),
            kinds: kinds.to_owned(),
        });
    }
    cases
}

fn compilers_could_differ(case: &Case) -> bool {
    let kinds = ["build", "memory", "source"];
    case.assignment != "nombre-secret"
        && (case.exercise == "exo2" || kinds.iter().any(|kind| case.kinds.contains(kind)))
}

fn grade(case: &Case, compiler: &str) -> Report {
    let desk = Desk::new().without_repairs();
    let folder = path(&case.folder);
    for entry in WalkDir::new(&folder) {
        let file = entry.unwrap().into_path();
        if file.is_file() {
            let name = file.strip_prefix(&folder).unwrap().to_str().unwrap();
            desk.write(name.trim_end_matches(".in"), fs::read(&file).unwrap());
        }
    }
    let mut command = bareme(&desk, "check --no-cache");
    command
        .args([&case.assignment, "--exercise", &case.exercise])
        .env("XDG_CACHE_HOME", shared_cache())
        .env("CC", compiler);
    Report::of(command)
}

fn status(report: &Report) -> &str {
    report.exercises()[0]["status"].as_str().unwrap()
}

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

fn assert_meets_label(case: &Case, report: &Report) {
    let Case { labels, kinds, .. } = case;
    let status = status(report);
    let share = report.score() / report.exercises()[0]["max"].as_f64().unwrap();
    assert!(
        labels.split('|').any(|label| meets(label, status, share)),
        "{status} with {share:.2} of the points, and labelled {labels}"
    );
    assert!(
        kinds == "-" || kinds.split(',').any(|kind| report.has(kind)),
        "no finding of kind {kinds}"
    );
}

/// Each case's folder, with the rest of its line.
fn snapshot() -> BTreeMap<String, String> {
    let text = fs::read_to_string(path("snapshot.tsv")).unwrap();
    let rows = text
        .lines()
        .skip(1)
        .map(|row| row.split_once('\t').unwrap());
    rows.map(|(folder, result)| (folder.to_owned(), result.to_owned()))
        .collect()
}

fn assert_matches_snapshot(case: &Case, report: &Report) {
    let mut failing = report.failed_checks().join(",");
    if failing.is_empty() {
        failing.push('-');
    }
    let result = format!("{}\t{}\t{failing}", status(report), report.score());

    let lock = SNAPSHOT_LOCK.lock().unwrap();
    let mut results = snapshot();
    if std::env::var_os("BAREME_RECORD").is_some() {
        results.insert(case.folder.clone(), result);
        let mut text = SNAPSHOT_HEADER.to_owned();
        for (folder, result) in results {
            text += &format!("{folder}\t{result}\n");
        }
        fs::write(path("snapshot.tsv"), text).unwrap();
        return;
    }
    drop(lock);
    assert_eq!(
        Some(&result),
        results.get(&case.folder),
        "if the result on the left is right, run this test again with BAREME_RECORD=1"
    );
}
