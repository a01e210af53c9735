//! A student's files in memory: all of them, and those that one exercise's build needs.

use std::sync::Arc;

use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::messages::Lang;
use crate::model::outcome::{Finding, Kind, Status};

#[derive(Clone, Debug)]
pub struct File {
    /// From the top of the submission. An archive counts as a folder.
    pub path: String,
    pub content: Arc<[u8]>,
    /// How many archives hold it.
    pub nesting: usize,
}

/// What a build needs, and no more: verdicts are cached under this content.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Where they lie in the submission. The names below start from there.
    pub folder: String,
    /// The files that the spec asks for. The first is the program's root.
    pub units: Vec<String>,
    /// Other files of code that may be part of the program.
    pub companions: Vec<String>,
    /// Among the files below, those that another exercise asks for.
    pub claimed: Vec<String>,
    /// All of these, with the headers, modules and manifests around them.
    pub files: Files,
    /// Code beside the program that the spec does not ask for. It can explain a failed build.
    pub unused: Files,
    pub notes: Vec<Finding>,
}

/// Why an exercise cannot be run at all.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: Status,
    pub findings: Vec<Finding>,
}

/// A product, or why the student's work stops there. An error is never the student's fault.
pub type Step<T> = Result<Result<T, Refusal>>;

impl File {
    pub fn name(&self) -> &str {
        name_of(&self.path)
    }
}

impl Sources {
    /// Changes with anything that a build reads.
    pub fn fingerprint(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let roles = (&self.units, &self.companions, &self.claimed);
        hasher.update(format!("{:?}", (roles, self.files.len())).as_bytes());
        for (name, content) in self.files.iter().chain(&self.unused) {
            hasher.update(format!("{:?}", (name, content.len())).as_bytes());
            hasher.update(content);
        }
        hasher.finalize()
    }

    pub fn main(&self) -> &str {
        self.units.first().map_or("", String::as_str)
    }

    pub fn content(&self, name: &str) -> Option<&Arc<[u8]>> {
        self.files
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, content)| content)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.content(name)
            .map(|content| String::from_utf8_lossy(content).into_owned())
    }
}

impl Refusal {
    /// The first error of a failed build, without the place where it stands.
    pub fn build_error(&self) -> Option<String> {
        let failure = self
            .findings
            .iter()
            .find(|finding| finding.kind == Kind::BuildFailed)?;
        let Some(detail) = &failure.detail else {
            return Some(failure.say(Lang::En));
        };
        let line = detail.lines().next().unwrap_or_default();
        Some(line.find("error").map_or(line, |at| &line[at..]).to_owned())
    }

    pub fn new(status: Status, finding: impl Into<Finding>) -> Self {
        Self {
            status,
            findings: vec![finding.into()],
        }
    }

    pub fn failed(finding: impl Into<Finding>) -> Self {
        Self::new(Status::Failed, finding)
    }
}

pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// With its final slash, or empty at the top.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - name_of(path).len()]
}

/// In lower case, without the dot.
pub fn extension_of(path: &str) -> String {
    name_of(path)
        .rsplit_once('.')
        .map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

/// Whether a spec's `source` stands for files of several names.
pub fn is_pattern(source: &str) -> bool {
    source.contains(['*', '?', '[', '{'])
}
