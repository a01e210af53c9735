//! Each table of the TOML files beside this one is one `bareme check`, with what must come of it.

use std::collections::BTreeMap;
use std::fs;

use libtest_mimic::Trial;
use regex::Regex;
use serde::Deserialize;

use crate::programs::shared_cache;
use crate::support::{Desk, Report, repository};
use crate::{binary, test};

/// The README describes the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    why: String,
    needs: Option<String>,
    top: String,
    exercise: String,
    assignment: Option<String>,
    options: Vec<String>,
    spec: BTreeMap<String, Content>,
    work: BTreeMap<String, Content>,
    seconds: Option<u64>,
    memory_mib: Option<u64>,

    status: String,
    score: Option<f64>,
    at_least: Option<f64>,
    kind: Option<String>,
    lines: Vec<u64>,
    says: Vec<String>,
    never_says: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Encoded { text: String, encoding: String },
    Hex { hex: String },
}

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::new();
    for entry in fs::read_dir(repository().join("tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        let file = path.file_name().unwrap().to_str().unwrap();
        let Some(topic) = file.strip_suffix(".toml") else {
            continue;
        };
        let cases: BTreeMap<String, Case> = toml::from_str(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{file}: {error}"));
        for (name, case) in cases {
            let needs_a_tool = case.needs.is_some();
            let one = test(format!("{topic}::{name}"), move || case.run());
            tests.push(one.with_ignored_flag(needs_a_tool));
        }
    }
    tests
}

impl Content {
    fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.clone().into_bytes(),
            Self::Encoded { text, encoding } if encoding == "utf-16" => {
                let marked = format!("\u{feff}{text}");
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::Encoded { text, encoding } => {
                let encoding = encoding_rs::Encoding::for_label(encoding.as_bytes()).unwrap();
                encoding.encode(text).0.into_owned()
            }
            Self::Hex { hex } => (0..hex.len())
                .step_by(2)
                .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
                .collect(),
        }
    }
}

impl Case {
    fn run(&self) {
        let desk = self.lay_out();
        let output = self.command(&desk).output().unwrap();
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        let json = fs::read(desk.path("report.json")).unwrap_or_default();
        let report = Report {
            json: serde_json::from_slice(&json).unwrap_or_default(),
            exit: output.status.code().unwrap_or(-1),
        };
        if let Some(fault) = self
            .fault_in(&report)
            .or_else(|| self.fault_in_words(&said))
        {
            panic!("{fault}. {}\n\n{said}", self.why);
        }
    }

    fn lay_out(&self) -> Desk {
        let desk = Desk::new();
        let mut spec = format!("version: 1\n{}\nexercises:\n", self.top);
        spec += "  - id: ex\n    points: 10\n";
        for line in self.exercise.lines() {
            spec += &format!("    {line}\n");
        }
        desk.write("spec/assignment.yaml", spec);
        for (folder, files) in [("spec", &self.spec), ("work", &self.work)] {
            for (name, content) in files {
                desk.write(&format!("{folder}/{name}"), content.bytes());
            }
        }
        desk
    }

    fn command(&self, desk: &Desk) -> std::process::Command {
        let mut command = desk.command("prlimit");
        // Processor time, which a busy machine does not stretch. The grader may raise it for a child.
        command.arg(format!("--cpu={}:", self.seconds.unwrap_or(600)));
        if let Some(mib) = self.memory_mib {
            command.arg(format!("--as={}", mib << 20));
        }
        command
            .env(
                "BAREME_DISABLE",
                std::env::var("BAREME_DISABLE").unwrap_or_default(),
            )
            .args([&binary(), "check"])
            .args([self.assignment.as_deref().unwrap_or("spec"), "work"])
            .args(["--lang", "en", "--no-cache"])
            .args(["--format", "text", "--format", "json=report.json"])
            .args(&self.options)
            .env("XDG_CACHE_HOME", shared_cache());
        command
    }

    fn fault_in(&self, report: &Report) -> Option<String> {
        let status = match report.exit {
            2 => "refused",
            _ => report.json["status"].as_str().unwrap_or("no report"),
        };
        if !self.status.split('|').any(|right| right == status) {
            return Some(format!("{status}, not {}", self.status));
        }
        if let Some(score) = self.score
            && (report.score() - score).abs() > 0.01
        {
            return Some(format!("{} points, not {score}", report.score()));
        }
        if let Some(least) = self.at_least
            && report.score() + report.json["pending"].as_f64().unwrap() < least
        {
            return Some(format!("under {least} points, pending ones included"));
        }
        if let Some(kinds) = &self.kind
            && !kinds.split('|').any(|kind| report.has(kind))
        {
            return Some(format!("no finding of kind {kinds}"));
        }
        let is_blamed = |line: &u64| report.findings().any(|finding| finding["line"] == *line);
        if !self.lines.is_empty() && !self.lines.iter().any(is_blamed) {
            return Some(format!("no finding at lines {:?}", self.lines));
        }
        None
    }

    fn fault_in_words(&self, said: &str) -> Option<String> {
        let is_said = |pattern: &str| {
            Regex::new(&format!("(?i){pattern}"))
                .unwrap()
                .is_match(said)
        };
        if let Some(missing) = self.says.iter().find(|pattern| !is_said(pattern)) {
            return Some(format!("does not say /{missing}/"));
        }
        let unwanted = self.never_says.iter().find(|pattern| is_said(pattern))?;
        Some(format!("says /{unwanted}/"))
    }
}
