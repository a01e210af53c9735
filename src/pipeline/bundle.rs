//! The files that each platform needs. Its scripts are the templates under `assets/pipeline`.

use std::io::{self, Cursor, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

use super::Threshold;
use super::binary::{Binary, Glibc};
use crate::error::Result;
use crate::launch::Files;
use crate::messages::Lang;
use crate::spec::Assignment;
use crate::syntax::Language;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../assets/pipeline/", $name))
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    Github,
    Gitlab,
    Gradescope,
    Vpl,
    Student,
}

impl Target {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether students can read what is exported, which must then hold no hidden check.
    pub fn is_public(self) -> bool {
        !matches!(self, Self::Gradescope | Self::Vpl)
    }

    /// The oldest C library to expect there, or `None` if no binary goes there.
    pub fn glibc(self) -> Option<Glibc> {
        match self {
            // Ubuntu 24.04 and Debian 12, which the templates name.
            Self::Github => Some((2, 39)),
            Self::Gitlab => Some((2, 36)),
            // Ubuntu 18.04: the teacher or the school chooses the system.
            Self::Gradescope | Self::Vpl => Some((2, 27)),
            Self::Student => None,
        }
    }
}

pub struct Entry {
    pub name: String,
    pub content: Arc<[u8]>,
    pub mode: u32,
}

impl Entry {
    fn data(name: impl Into<String>, content: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.into(), content: content.into(), mode: 0o644 }
    }

    fn program(name: &str, content: impl Into<Arc<[u8]>>) -> Self {
        Self { mode: 0o755, ..Self::data(name, content) }
    }
}

pub struct Plan<'a> {
    pub target: Target,
    pub assignment: &'a Assignment,
    pub binary: Option<Binary>,
    pub lang: Lang,
    pub seed: u64,
    pub min_score: Option<Threshold>,
}

impl Plan<'_> {
    /// `spec` is the students' pack for a public target, and the frozen spec for the others.
    pub fn entries(&self, spec: Files) -> Result<Vec<Entry>> {
        let (spec_folder, binary_name) =
            if self.target.is_public() { ("", ".bareme/bin/bareme") } else { ("spec/", "bareme") };
        let mut entries: Vec<_> = spec
            .into_iter()
            .map(|(name, content)| Entry::data(format!("{spec_folder}{name}"), content))
            .collect();
        entries.extend(self.binary.iter().map(|binary| Entry::program(binary_name, binary.content.clone())));
        match self.target {
            Target::Student => {}
            Target::Github => {
                entries.push(Entry::data(".github/workflows/bareme.yml", self.fill(template!("github.yml"))));
            }
            Target::Gitlab => entries.push(Entry::data(".gitlab-ci.yml", self.fill(template!("gitlab.yml")))),
            Target::Gradescope => {
                entries.push(Entry::program("setup.sh", self.fill(template!("setup.sh"))));
                entries.push(Entry::program("run_autograder", self.fill(template!("run_autograder.sh"))));
                entries = vec![Entry::data("autograder.zip", zipped(&entries)?)];
            }
            Target::Vpl => {
                entries.push(Entry::program("evaluate", self.fill(template!("vpl_execution.sh"))));
                entries = vec![
                    Entry::program("vpl_evaluate.sh", self.fill(template!("vpl_evaluate.sh"))),
                    // VPL tells a binary file by its extension, and would send a `.gz` as text.
                    Entry::data("bareme.bin", tarred(&entries)?),
                ];
            }
        }
        Ok(entries)
    }

    /// Only numbers and our own words go into a script, so nothing needs quoting.
    fn fill(&self, template: &str) -> Vec<u8> {
        let mut options = format!("--lang {} --seed {}", self.lang.code(), self.seed);
        options.extend(self.min_score.map(|threshold| format!(" --min-score {threshold}")));
        let needs_rust =
            self.assignment.exercises.iter().any(|exercise| exercise.language() == Some(Language::Rust));
        template
            .replace("@OPTIONS@", &options)
            .replace("@NEEDS_RUST@", &needs_rust.to_string())
            .replace("@IMAGE@", if needs_rust { "rust:1-bookworm" } else { "buildpack-deps:bookworm" })
            .into_bytes()
    }
}

fn zipped(entries: &[Entry]) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        archive.start_file(&entry.name, SimpleFileOptions::DEFAULT.unix_permissions(entry.mode))?;
        archive.write_all(&entry.content)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn tarred(entries: &[Entry]) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for entry in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(entry.content.len() as u64);
        header.set_mode(entry.mode);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, &entry.name, &*entry.content)?;
    }
    archive.into_inner()?.finish()
}
