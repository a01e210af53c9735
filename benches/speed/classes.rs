//! Classes whose submissions all differ, and the plain tool's work on each. `classes.yaml` describes them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use serde::Deserialize;

use super::workload::ROOT;

#[derive(Deserialize)]
struct Description {
    spec: String,
    reference: String,
    comment: String,
    files: BTreeMap<String, Variations>,
    plain: PlainTool,
}

#[derive(Deserialize)]
struct Variations {
    #[serde(default)]
    rename: Vec<String>,
    rewrite: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct PlainTool {
    name: String,
    /// A shell command that prints the tool's own path, past any version manager.
    path: String,
    /// The assignment's files that it needs.
    #[serde(default)]
    copy: Vec<String>,
    /// Texts to add at the end of a file, which may be new.
    #[serde(default)]
    append: BTreeMap<String, String>,
    calls: Vec<String>,
}

#[derive(Deserialize)]
struct Fault {
    exercise: String,
    #[serde(default)]
    replace: BTreeMap<String, String>,
}

pub struct Class {
    pub folder: PathBuf,
    description: Description,
    size: usize,
    is_right: bool,
}

impl Class {
    pub fn right(name: &str, size: usize, folder: PathBuf) -> Self {
        Self::write(name, size, folder, &[])
    }

    /// Each exercise of `cm1` is right one time in four, and otherwise one of the known-wrong solutions.
    pub fn mostly_faulty(size: usize, folder: PathBuf) -> Self {
        Self::write("cm1", size, folder, &known_faults())
    }

    fn write(name: &str, size: usize, folder: PathBuf, faults: &[Fault]) -> Self {
        let mut all: BTreeMap<String, Description> =
            serde_yaml::from_str(include_str!("classes.yaml")).expect("a bad classes.yaml");
        let description = all.remove(name).expect("no such class");
        for (at, (file, variations)) in description.files.iter().enumerate() {
            let reference = read(&Path::new(ROOT).join(&description.reference).join(file));
            for (from, _) in &variations.rewrite {
                assert!(reference.contains(from), "{file} no longer has {from:?}");
            }
            let own = faults.iter().filter(|one| file.starts_with(&one.exercise));
            let own = Vec::from_iter(own);
            for number in 0..size {
                let mut text = reference.clone();
                if !own.is_empty() && !(number + at + 1).is_multiple_of(4) {
                    for (from, to) in &own[number / 4 % own.len()].replace {
                        text = text.replace(from, to);
                    }
                }
                text = variations.of_student(number, text);
                text += &description.comment.replace("NUMBER", &number.to_string());
                write(&student(&folder, number).join(file), &text);
            }
        }
        Self {
            folder,
            description,
            size,
            is_right: faults.is_empty(),
        }
    }

    pub fn spec(&self) -> String {
        format!("{ROOT}/{}", self.description.spec)
    }

    pub fn tool(&self) -> &str {
        &self.description.plain.name
    }

    /// The plain tool's calls on each submission, in copies under `scratch`.
    pub fn plain_jobs(&self, scratch: &Path) -> Vec<Vec<Command>> {
        let plain = &self.description.plain;
        let found = Command::new("sh").args(["-c", &plain.path]).output();
        let path = String::from_utf8(found.expect("no shell").stdout).expect("a bad path");
        assert!(!path.trim().is_empty(), "this row needs {}", plain.name);
        let job = |number| {
            let folder = student(scratch, number);
            for file in self.description.files.keys() {
                write(
                    &folder.join(file),
                    &read(&student(&self.folder, number).join(file)),
                );
            }
            for file in &plain.copy {
                write(
                    &folder.join(file),
                    &read(&Path::new(&self.spec()).join(file)),
                );
            }
            for (file, text) in &plain.append {
                let before = fs::read_to_string(folder.join(file)).unwrap_or_default();
                write(&folder.join(file), &(before + text));
            }
            let call = |line: &String| {
                let mut words = line.split_whitespace();
                let mut command = match words.next().expect("an empty call") {
                    "TOOL" => Command::new(path.trim()),
                    sibling => Command::new(Path::new(path.trim()).with_file_name(sibling)),
                };
                command.args(words).current_dir(&folder);
                command
            };
            plain.calls.iter().map(call).collect()
        };
        (0..self.size).map(job).collect()
    }

    /// Everyone has full marks in a right class, and not in the other.
    pub fn assert_marks(&self, out: &Path) {
        let results: serde_json::Value =
            serde_json::from_str(&read(&out.join("results.json"))).expect("bad results");
        let students = results["students"].as_array().expect("no students");
        let has_passed = |student: &serde_json::Value| student["final"]["status"] == "passed";
        assert_eq!(students.len(), self.size);
        assert_eq!(
            students.iter().all(has_passed),
            self.is_right,
            "wrong marks"
        );
    }
}

impl Variations {
    /// The bits of a student's number choose the rewrites, and the number ends each of their names.
    fn of_student(&self, number: usize, mut text: String) -> String {
        for (bit, (from, to)) in self.rewrite.iter().enumerate() {
            if (number >> bit) & 1 == 1 {
                text = text.replace(from, to);
            }
        }
        for name in &self.rename {
            // What is in quotes keeps its words.
            let pattern = Regex::new(&format!(r#""[^"\n]*"|\b({name})\b"#)).expect("a bad name");
            let renamed = |found: &regex::Captures| match found.get(1) {
                Some(_) => format!("{name}{number}"),
                None => found[0].to_owned(),
            };
            text = pattern.replace_all(&text, renamed).into_owned();
        }
        text
    }
}

fn student(class: &Path, number: usize) -> PathBuf {
    class.join(format!("student-{number}"))
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().expect("no parent"))
        .and_then(|()| fs::write(path, text))
        .expect("cannot write a submission");
}

/// Those of `reference/wrong/cm1` that are edits of the reference.
fn known_faults() -> Vec<Fault> {
    let entries = walkdir::WalkDir::new(Path::new(ROOT).join("reference/wrong/cm1"));
    let paths = entries.sort_by_file_name().into_iter().flatten();
    let paths = paths.filter(|entry| entry.path().extension().is_some_and(|it| it == "yaml"));
    let faults = paths.map(|entry| serde_yaml::from_str(&read(entry.path())).expect("a bad fault"));
    faults
        .filter(|fault: &Fault| !fault.replace.is_empty())
        .collect()
}
