//! What each release shipped and stored still works. `tests/released/` has a folder a release.

use std::fs::{self, File};
use std::path::Path;

use flate2::read::GzDecoder;
use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::programs::shared_cache;
use crate::support::{Desk, repository};
use crate::{bareme, test};

const SPECS: [&str; 5] = [
    "specs/cm1",
    "specs/devine",
    "specs/nombre-secret",
    "examples/makefile",
    "examples/python",
];

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::new();
    for entry in fs::read_dir(repository().join("tests/released")).unwrap() {
        let release = entry.unwrap().path();
        let commit = release.file_name().unwrap().to_str().unwrap();
        let mut add = |name: &str, body: Box<dyn FnOnce(&Desk) + Send>| {
            let release = release.clone();
            let name = format!("released::{commit}::{name}");
            tests.push(test(name, move || body(&unpacked(&release))));
        };
        add("stored_results_merge", Box::new(stored_results_merge));
        add("class_is_marked_alike", Box::new(class_is_marked_alike));
        for spec in SPECS {
            add(spec, Box::new(move |desk| spec_is_sound(desk, spec)));
        }
    }
    tests
}

/// The release's specs, examples and solutions, with what it stored under `stored/`.
fn unpacked(release: &Path) -> Desk {
    let desk = Desk::new();
    let specs = GzDecoder::new(File::open(release.join("specs.tar.gz")).unwrap());
    tar::Archive::new(specs).unpack(desk.path("")).unwrap();
    for name in [
        "results.json",
        "overrides.csv",
        "grades.csv",
        "worksheet.csv",
    ] {
        let content = fs::read(release.join(name)).unwrap();
        desk.write(&format!("stored/{name}"), content);
    }
    desk
}

/// The reference earns everything, and each wrong solution fails as it declares.
fn spec_is_sound(desk: &Desk, spec: &str) {
    bareme(desk, &format!("verify {spec} --seeds 1"))
        .env("XDG_CACHE_HOME", shared_cache())
        .assert()
        .success();
}

fn stored_results_merge(desk: &Desk) {
    assert_gives_stored_marks(desk, "merge stored");
    assert_eq!(results(desk, "new"), results(desk, "stored"));
}

fn class_is_marked_alike(desk: &Desk) {
    assert_gives_stored_marks(desk, "grade specs/cm1 examples/class/rendus");
}

fn assert_gives_stored_marks(desk: &Desk, command: &str) {
    let teacher = "--overrides stored/overrides.csv --worksheet examples/class/notes.csv";
    bareme(desk, &format!("{command} {teacher} --out new --lang en"))
        .assert()
        .success();
    let marks = [
        "Id", "exo1", "exo2", "exo3", "exo4", "exo5", "Mark", "Comment",
    ];
    for (table, headers) in [
        ("grades.csv", &marks[..]),
        ("worksheet.csv", &["Identifiant", "Note"]),
    ] {
        for header in headers {
            assert_eq!(
                column(&desk.read(&format!("new/{table}")), header),
                column(&desk.read(&format!("stored/{table}")), header),
                "{table}: {header}"
            );
        }
    }
}

/// Found by its header, since a later release may add columns.
fn column(table: &str, header: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let headers = reader.headers().unwrap();
    let index = headers.iter().position(|name| name == header).unwrap();
    let rows = reader.records();
    rows.map(|row| row.unwrap()[index].to_owned()).collect()
}

/// The verdict and the findings of each exercise and check, without their wording.
fn results(desk: &Desk, folder: &str) -> Vec<Value> {
    let text = desk.read(&format!("{folder}/results.json"));
    let class: Value = serde_json::from_str(&text).unwrap();
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let mut parts = Vec::new();
    for student in items(&class["students"]) {
        for exercise in items(&student["result"]["exercises"]) {
            parts.extend(items(&exercise["checks"]));
            parts.push(exercise);
        }
    }
    assert!(!parts.is_empty());
    let mut results = Vec::new();
    for part in parts {
        results.push(json!([part["id"], part["status"], part["score"]]));
        for finding in items(&part["findings"]) {
            results.push(json!([finding["code"], finding["args"], finding["diff"]]));
        }
    }
    results
}
