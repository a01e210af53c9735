//! What is timed: submissions, each with sources of its own, and caches that start empty.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::timing::time;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Bench {
    scratch: tempfile::TempDir,
    folders_made: Cell<usize>,
    binary: PathBuf,
    checks: Option<PathBuf>,
}

impl Bench {
    pub fn new(binary: PathBuf, checks: Option<PathBuf>) -> Self {
        Self {
            scratch: tempfile::tempdir().expect("no scratch folder"),
            folders_made: Cell::new(0),
            binary,
            checks,
        }
    }

    pub fn has_check50(&self) -> bool {
        self.checks.is_some()
    }

    pub fn fresh_folder(&self) -> PathBuf {
        let folder = self.scratch.path().join(
            self.folders_made
                .replace(self.folders_made.get() + 1)
                .to_string(),
        );
        fs::create_dir(&folder).expect("cannot make a folder");
        folder
    }

    pub fn bareme(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .args(args)
            .env("XDG_CACHE_HOME", self.fresh_folder());
        command
    }

    pub fn check50(&self, assignment: &str, submission: &Path) -> Command {
        let mut command = Command::new("check50");
        let checks = self.checks.as_ref().expect("no checks").join(assignment);
        command
            .arg("--dev")
            .arg(checks)
            .args(["-o", "json"])
            .current_dir(submission)
            .env("LC_ALL", "C.UTF-8");
        command
    }

    pub fn submission(&self, assignment: &str) -> PathBuf {
        let folder = self.fresh_folder();
        copy_reference(assignment, &folder);
        folder
    }

    pub fn compiled(&self, source: &str) -> PathBuf {
        let program = self.fresh_folder().join("program");
        time(
            Command::new("gcc")
                .arg(Path::new(ROOT).join("reference").join(source))
                .arg("-o")
                .arg(&program),
        );
        program
    }

    pub fn sheet_dialogues_only(&self) -> String {
        self.spec("language: c", &sheet_dialogues())
    }

    pub fn ten_turn_dialogues(&self, count: usize) -> String {
        let mut defeat = sheet_dialogues().remove(0);
        defeat["each"] = serde_json::json!({"round": [format!("1..{count}")]});
        self.spec("language: c", &[defeat])
    }

    pub fn rust_build_only(&self) -> String {
        let stand_in = format!("{ROOT}/specs/nombre-secret/rust_hepia_lib.rs");
        let first_prompt =
            serde_json::json!({"id": "start", "dialogue": "{{...}}[[0]]\n{{...}}[[0]]\n{{...}}"});
        self.spec(
            &format!("language: rust, crates: {{rust_hepia_lib: {stand_in:?}}}"),
            &[first_prompt],
        )
    }

    fn spec(&self, keys: &str, scenarios: &[serde_json::Value]) -> String {
        let path = self.fresh_folder().join("assignment.yaml");
        let text = format!(
            "version: 1\nexercises: [{{id: jeu, points: 1, {keys}, scenarios: {}}}]",
            serde_json::json!(scenarios)
        );
        fs::write(&path, text).expect("cannot write the spec");
        path.to_string_lossy().into_owned()
    }
}

fn sheet_dialogues() -> Vec<serde_json::Value> {
    let spec: serde_json::Value =
        serde_yaml::from_str(include_str!("../../specs/devine/assignment.yaml"))
            .expect("a bad spec");
    spec["exercises"][0]["scenarios"]
        .as_array()
        .expect("no scenarios")[..3]
        .to_vec()
}

/// A comment that names the folder makes every source differ from every other.
fn copy_reference(assignment: &str, to: &Path) {
    let from = Path::new(ROOT).join("reference").join(assignment);
    for file in walkdir::WalkDir::new(&from)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let copy = to.join(
            file.path()
                .strip_prefix(&from)
                .expect("outside the reference"),
        );
        let mut text = fs::read_to_string(file.path()).expect("cannot read the reference");
        if copy
            .extension()
            .is_some_and(|extension| extension != "toml")
        {
            text.push_str(&format!("/* {} */\n", to.display()));
        }
        fs::create_dir_all(copy.parent().expect("no parent"))
            .and_then(|()| fs::write(&copy, text))
            .expect("cannot copy");
    }
}
