//! The files that each platform needs. Its scripts are the templates under `templates/`.

use super::Threshold;
use super::binary::{Binary, Glibc};
use crate::author::archive::{PackedFile, tarred, zipped};
use crate::lang::Installation;
use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::messages::Lang;
use crate::spec::{Assignment, Play};

const IMAGE: &str = "buildpack-deps:bookworm";

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("templates/", $name))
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

pub struct BundlePlan<'a> {
    pub target: Target,
    pub assignment: &'a Assignment,
    pub binary: Option<Binary>,
    pub lang: Lang,
    pub seed: u64,
    pub min_score: Option<Threshold>,
}

impl BundlePlan<'_> {
    /// `spec` is the students' pack for a public target, and the frozen spec for the others.
    pub fn entries(&self, spec: Files) -> Result<Vec<PackedFile>> {
        let (spec_folder, binary_name) = if self.target.is_public() {
            ("", ".bareme/bin/bareme")
        } else {
            ("spec/", "bareme")
        };
        let mut entries: Vec<_> = spec
            .into_iter()
            .map(|(name, content)| PackedFile::data(format!("{spec_folder}{name}"), content))
            .collect();
        entries.extend(
            self.binary
                .iter()
                .map(|binary| PackedFile::program(binary_name, binary.content.clone())),
        );
        match self.target {
            Target::Student => {}
            Target::Github => {
                entries.push(PackedFile::data(
                    ".github/workflows/bareme.yml",
                    self.fill(template!("github.yml")),
                ));
            }
            Target::Gitlab => entries.push(PackedFile::data(
                ".gitlab-ci.yml",
                self.fill(template!("gitlab.yml")),
            )),
            Target::Gradescope => {
                entries.push(PackedFile::program(
                    "setup.sh",
                    self.fill(template!("setup.sh")),
                ));
                entries.push(PackedFile::program(
                    "run_autograder",
                    self.fill(template!("run_autograder.sh")),
                ));
                entries = vec![PackedFile::data("autograder.zip", zipped(&entries)?)];
            }
            Target::Vpl => {
                entries.push(PackedFile::program(
                    "evaluate",
                    self.fill(template!("vpl_execution.sh")),
                ));
                entries = vec![
                    PackedFile::program("vpl_evaluate.sh", self.fill(template!("vpl_evaluate.sh"))),
                    // VPL tells a binary file by its extension, and would send a `.gz` as text.
                    PackedFile::data("bareme.bin", tarred(&entries)?),
                ];
            }
        }
        Ok(entries)
    }

    /// Only numbers and our own words go into a script, so nothing needs quoting.
    fn fill(&self, template: &str) -> Vec<u8> {
        let mut options = format!("--lang {} --seed {}", self.lang.code(), self.seed);
        options.extend(
            self.min_score
                .map(|threshold| format!(" --min-score {threshold}")),
        );
        let mut tools = Vec::new();
        for exercise in &self.assignment.exercises {
            let frameworks =
                exercise
                    .scenarios
                    .iter()
                    .filter_map(|scenario| match &scenario.play {
                        Play::Tests(suite) => suite.installation(),
                        _ => None,
                    });
            for tool in exercise
                .recipe
                .installations()
                .into_iter()
                .chain(frameworks)
            {
                if !tools.contains(&tool) {
                    tools.push(tool);
                }
            }
        }
        let exercises = self.assignment.exercises.iter();
        let packages = exercises.filter_map(|exercise| exercise.recipe.installing_packages());
        let installer = tools.iter().find_map(|tool| tool.installer);
        template
            .replace("@OPTIONS@", &options)
            .replace(
                "# @INSTALL@\n",
                &tools
                    .iter()
                    .map(installing)
                    .chain(packages)
                    .collect::<String>(),
            )
            .replace("@PACKAGES@", &missing_packages(&tools))
            .replace(
                "@IMAGE@",
                installer.map_or(IMAGE, |installer| installer.image),
            )
            .into_bytes()
    }
}

/// Lines of `setup.sh`, which has the function `install`.
fn installing(tool: &Installation) -> String {
    let install = format!("install {}", tool.packages.join(" "));
    let script = tool.installer.map_or("", |installer| installer.script);
    let lines = install.lines().chain(script.lines());
    let body: String = lines.map(|line| format!("    {line}\n")).collect();
    format!(
        "if ! {{ {}; }} >/dev/null 2>&1; then\n{body}fi\n",
        tool.test
    )
}

/// A line of shell that prints the packages that the machine lacks. A CI job's image has the rest.
fn missing_packages(tools: &[Installation]) -> String {
    let packaged = tools.iter().filter(|tool| tool.installer.is_none());
    let tests = packaged.map(|Installation { test, packages, .. }| {
        format!(
            "{{ {test}; }} >/dev/null 2>&1 || echo {}; ",
            packages.join(" ")
        )
    });
    tests.chain(["true".to_owned()]).collect()
}
