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
    let mut add = |name: &str, body: Box<dyn FnOnce(&Desk) + Send>| {
        let release = repository().join("tests/released/986ef26");
        let name = format!("released::986ef26::{name}");
        tests.push(test(name, move || body(&unpacked(&release))));
    };
    add("stored_results_merge", Box::new(stored_results_merge));
    add(
        "results_alone_keep_their_overrides",
        Box::new(results_alone_keep_their_overrides),
    );
    add("class_is_marked_alike", Box::new(class_is_marked_alike));
    for spec in SPECS {
        add(spec, Box::new(move |desk| spec_is_sound(desk, spec)));
    }
    let mut add = |name: &str, body: fn(&Desk)| {
        let name = format!("released::e054e22::{name}");
        tests.push(test(name, move || body(&copied("e054e22"))));
    };
    add(
        "decisions_give_the_same_marks",
        decisions_give_the_same_marks,
    );
    add("decisions_keep_their_share", decisions_keep_their_share);
    add("a_row_is_withdrawn", a_row_is_withdrawn);
    tests
}

/// With the release's own tables also under `stored/`.
fn copied(commit: &str) -> Desk {
    let (desk, release) = (
        Desk::new(),
        repository().join("tests/released").join(commit),
    );
    for entry in walkdir::WalkDir::new(&release).into_iter().flatten() {
        if let Ok(content) = fs::read(entry.path()) {
            let name = entry.path().strip_prefix(&release).unwrap();
            desk.write(name.to_str().unwrap(), content);
        }
    }
    for table in ["grades.csv", "worksheet.csv"] {
        desk.write(
            &format!("stored/{table}"),
            desk.read(&format!("results/{table}")),
        );
    }
    desk
}

/// Runs the command, and returns a column of the table that it writes in the folder that it ends with.
fn column_after(desk: &Desk, command: &str, header: &str) -> Vec<String> {
    bareme(desk, command).assert().success();
    let folder = command.rsplit(' ').next().unwrap();
    column(&desk.read(&format!("{folder}/grades.csv")), header)
}

fn decisions_give_the_same_marks(desk: &Desk) {
    let log = desk.read("results/decisions/alpha.jsonl");
    for command in [
        "merge results --out new",
        "merge results --out results",
        "grade spec class --out results",
        "grade spec class --out new",
    ] {
        let marks = column_after(desk, command, "Mark");
        assert_eq!(marks, ["18", "10.8", "18.5", "4", "18"], "{command}");
    }
    for folder in ["new", "results"] {
        for table in ["grades.csv", "worksheet.csv"] {
            for header in [
                "Grade",
                if table == "grades.csv" {
                    "Comment"
                } else {
                    "Feedback comments"
                },
            ] {
                let cells = |folder| column(&desk.read(&format!("{folder}/{table}")), header);
                assert_eq!(cells(folder), cells("stored"), "{folder}/{table}");
            }
        }
    }
    assert_eq!(desk.read("results/decisions/alpha.jsonl"), log);
}

/// The very first command of this release changes every maximum, and a colleague's file comes after it.
fn decisions_keep_their_share(desk: &Desk) {
    let spec = desk.read("spec/assignment.yaml");
    let spec = spec
        .replace("points: 14", "points: 7")
        .replace("points: 6", "points: 3");
    let theirs = desk.read("results/decisions/beta.jsonl");
    desk.write("spec/assignment.yaml", spec)
        .write("results/decisions/beta.jsonl", "");
    bareme(desk, "grade spec class --out results")
        .assert()
        .success();
    desk.write("results/decisions/beta.jsonl", theirs);
    let marks = column_after(desk, "merge results --out results", "Mark");
    assert_eq!(marks, ["9", "5.4", "9.25", "2", "9"]);
}

fn a_row_is_withdrawn(desk: &Desk) {
    desk.write(
        "results/overrides.csv",
        "student,exercise,mark\n105,quality,1\n",
    );
    assert_eq!(
        column_after(desk, "merge results --out results", "Mark")[3],
        "1"
    );
}

fn results_alone_keep_their_overrides(desk: &Desk) {
    fs::remove_file(desk.path("stored/overrides.csv")).unwrap();
    let stored = column(&desk.read("stored/grades.csv"), "Mark");
    for command in [
        "merge stored --out new",
        "merge new --out new",
        "merge stored --out stored",
    ] {
        assert_eq!(column_after(desk, command, "Mark"), stored, "{command}");
    }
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
            // Two of that release's hints are now known causes.
            let cause = match finding["code"].as_str() {
                Some("hint-ampersand") => json!("missing-ampersand"),
                Some("hint-getchar-newline") => json!("getchar-reads-newline"),
                Some("known-cause") => finding["args"]["cause"].clone(),
                _ => json!([finding["code"], finding["args"]]),
            };
            results.push(json!([cause, finding["diff"]]));
        }
    }
    results
}
