//! Throwaway folders, and the real binary run inside them.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::Value;
use tempfile::TempDir;

pub const BAREME: &str = env!("CARGO_BIN_EXE_bareme");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The text of a file under `reference/`.
pub fn reference(name: &str) -> String {
    fs::read_to_string(repository().join("reference").join(name)).unwrap()
}

/// A text with one passage replaced, which must be there.
#[track_caller]
pub fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from:?} is not in the text");
    text.replace(from, to)
}

/// A working folder, with a cache and a scratch space of its own beside it.
pub struct Desk {
    root: TempDir,
    /// For `BAREME_DISABLE`.
    disabled: &'static str,
}

impl Desk {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        ["work", "cache", "tmp"]
            .iter()
            .for_each(|name| fs::create_dir(root.path().join(name)).unwrap());
        Self { root, disabled: "" }
    }

    /// For a test of a hundred faulty programs, which would spend minutes on the search for repairs.
    pub fn without_repairs(self) -> Self {
        Self {
            disabled: "repair",
            ..self
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn scratch(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `BAREME_DISABLE`, with these features beside the desk's own and those of the whole run.
    pub fn disabled_with(&self, features: &str) -> String {
        let always = std::env::var("BAREME_DISABLE").unwrap_or_default();
        [features, self.disabled, &always].join(",")
    }

    /// Any program, started here, in English and without colour.
    pub fn command(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command
            .current_dir(self.path(""))
            .env("XDG_CACHE_HOME", self.root.path().join("cache"));
        command
            .env("TMPDIR", self.scratch())
            .env("LC_ALL", "C.UTF-8");
        command.env("BAREME_DISABLE", self.disabled_with(""));
        for name in [
            "CLICOLOR_FORCE",
            "CLICOLOR",
            "NO_COLOR",
            "GITHUB_STEP_SUMMARY",
            "GITHUB_OUTPUT",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// `bareme` with these words, split as a shell would.
    pub fn bareme(&self, words: &str) -> Command {
        let mut command = Command::from_std(self.command(BAREME));
        command.args(shlex::split(words).unwrap());
        command
    }

    /// `bareme check` with these words.
    #[track_caller]
    pub fn check(&self, words: &str) -> Report {
        Report::of(self.bareme(&format!("check {words}")))
    }
}

/// A JSON report, with the exit status that came with it.
pub struct Report {
    pub json: Value,
    pub exit: i32,
}

impl Report {
    #[track_caller]
    pub fn of(mut command: Command) -> Self {
        let output = command.args(["--format", "json"]).output().unwrap();
        let json = serde_json::from_slice(&output.stdout);
        let json = json
            .unwrap_or_else(|_| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)));
        Self {
            json,
            exit: output.status.code().unwrap(),
        }
    }

    pub fn score(&self) -> f64 {
        self.json["score"].as_f64().unwrap()
    }

    pub fn exercises(&self) -> &[Value] {
        self.json["exercises"].as_array().unwrap()
    }

    fn checks(&self) -> impl Iterator<Item = &Value> {
        self.exercises()
            .iter()
            .flat_map(|exercise| exercise["checks"].as_array().unwrap())
    }

    #[track_caller]
    pub fn check(&self, id: &str) -> &Value {
        self.checks().find(|check| check["id"] == id).unwrap()
    }

    pub fn failed_checks(&self) -> Vec<&str> {
        self.checks()
            .filter(|check| check["status"] == "failed")
            .map(|check| check["id"].as_str().unwrap())
            .collect()
    }

    /// Those of the exercises, then those of the checks.
    pub fn findings(&self) -> impl Iterator<Item = &Value> {
        self.exercises()
            .iter()
            .chain(self.checks())
            .flat_map(|part| part["findings"].as_array().unwrap())
    }

    pub fn has(&self, kind_or_code: &str) -> bool {
        self.findings()
            .any(|finding| finding["kind"] == kind_or_code || finding["code"] == kind_or_code)
    }

    /// The first finding of this kind or with this code, which must exist.
    #[track_caller]
    pub fn finding(&self, kind_or_code: &str) -> &Value {
        let found = self
            .findings()
            .find(|finding| finding["kind"] == kind_or_code || finding["code"] == kind_or_code);
        found.unwrap_or_else(|| panic!("no {kind_or_code} among {}", self.summary()))
    }

    #[track_caller]
    pub fn assert_status(&self, status: &str) -> &Self {
        assert_eq!(self.json["status"], status, "{}", self.summary());
        self
    }

    fn summary(&self) -> String {
        self.findings()
            .map(|finding| format!("\n{}: {}", finding["code"], finding["message"]))
            .collect()
    }
}

/// Each fenced block of a Markdown page, with its language.
pub fn blocks(page: &str) -> Vec<(String, String)> {
    let events: Vec<_> = Parser::new(page).collect();
    let block = |pair: &[Event]| match pair {
        [
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))),
            Event::Text(text),
        ] => Some((language.to_string(), text.to_string())),
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}
