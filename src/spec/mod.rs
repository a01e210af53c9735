//! Reads an `assignment.yaml` into a validated [`Assignment`]. [`written`] is the format as a
//! teacher writes it; the types here are what the other stages rely on.

mod exercise;
mod folder;
mod reader;
mod rules;
mod scenario;
pub mod script;
mod values;
pub mod written;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use folder::{SpecFolder, bundled_names, decode};
pub use scenario::{expected_output_of, typeable};
pub use values::Domain;
pub use written::Repair;
pub use yaml::typed as parse_yaml;

use crate::dialogue::{Dialogue, Mode, Pattern, Template, as_seen};
use crate::error::Result;
use crate::launch::{Files, Limits, Setup};
use crate::messages::{Text, message};
use crate::outcome::Visibility;
use crate::syntax::{Construct, Language, Token};
use reader::Reader;

pub const FILE_NAME: &str = "assignment.yaml";
pub const VERSION: &str = "1";
/// The id of the check that `memory_checks` adds.
pub const MEMORY_CHECK: &str = "memory";

#[derive(Debug)]
pub struct Assignment {
    pub id: String,
    pub title: Text,
    pub exercises: Vec<Exercise>,
    /// The total that the sheet announces.
    pub announced_points: Option<f64>,
    pub folder: SpecFolder,
    pub written: written::Assignment,
}

#[derive(Debug)]
pub struct Exercise {
    pub id: String,
    pub title: Option<Text>,
    pub points: f64,
    pub bonus: bool,
    /// File names or patterns.
    pub sources: Vec<String>,
    pub recipe: Recipe,
    /// The teacher's files, put beside the student's.
    pub provided: Files,
    pub limits: Limits,
    pub rules: Vec<Rule>,
    pub scenarios: Vec<Scenario>,
    pub behaviours: Vec<Behaviour>,
    pub memory_check: Option<Check>,
    /// Whether an index out of bounds stops a C program.
    pub traps: bool,
    /// Changes with anything in the spec that can change this exercise's result.
    pub fingerprint: blake3::Hash,
}

/// How sources become a program.
#[derive(Debug)]
pub enum Recipe {
    C {
        flags: Vec<String>,
        repairs: Vec<Repair>,
        rescue_rate: f64,
    },
    Rust {
        flags: Vec<String>,
        crates: BTreeMap<String, Crate>,
    },
    Commands {
        build: Option<String>,
        run: Vec<String>,
        readable: Vec<PathBuf>,
    },
}

#[derive(Debug)]
pub enum Crate {
    Registry(semver::VersionReq),
    /// The source of a crate that the teacher supplies.
    StandIn(String),
}

/// One line of a report, and what it is worth.
#[derive(Clone, Debug)]
pub struct Check {
    pub id: String,
    pub title: Option<Text>,
    pub weight: f64,
    /// The share of the exercise that can still be earned when this check fails.
    pub cap: Option<f64>,
    pub hint: Option<Text>,
    pub visibility: Visibility,
}

#[derive(Debug)]
pub struct Rule {
    pub check: Check,
    pub kind: RuleKind,
}

#[derive(Debug)]
pub enum RuleKind {
    Given(Given),
    /// One of these, at least.
    Require(Vec<Construct>),
    Forbid(Vec<Construct>),
}

#[derive(Debug)]
pub struct Given {
    pub text: String,
    /// A hole is one token, whose text is `{{id}}`.
    pub tokens: Vec<Token>,
    /// Nothing may be added to it.
    pub only: bool,
    pub holes: Vec<Hole>,
}

#[derive(Debug)]
pub struct Hole {
    pub check: Check,
    pub types: Vec<String>,
}

/// A check that takes charge of one kind of mistake, in all dialogues at once.
#[derive(Debug)]
pub struct Behaviour {
    pub check: Check,
    pub scope: Scope,
}

/// Words are folded.
#[derive(Debug)]
pub enum Scope {
    Words(Vec<String>),
    Numbers,
    /// All other text, but for words that stay the scenario's own business.
    Rest {
        except: Vec<String>,
    },
}

#[derive(Debug)]
pub struct Scenario {
    pub check: Check,
    pub mode: Mode,
    pub limits: Limits,
    pub seed: Option<u64>,
    pub rand: Vec<u32>,
    pub files: Files,
    pub exit: Option<i32>,
    /// Each file that the program must write, with its expected text.
    pub writes: Vec<(String, Pattern)>,
    /// The name and source of a teacher's `main`, which stands in for the student's.
    pub driver: Option<(String, String)>,
    pub all_or_nothing: bool,
    pub play: Play,
}

#[derive(Debug)]
pub enum Play {
    Cases(Vec<Case>),
    Generated(Generator),
    Referee(Referee),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub args: Vec<String>,
    pub script: Script,
}

#[derive(Clone, Debug)]
pub enum Script {
    Dialogue(Dialogue),
    /// `bytes` is the expected output when it comes from a file, for exact matching.
    Piped {
        input: Arc<[u8]>,
        output: Pattern,
        bytes: Option<Arc<[u8]>>,
    },
    Figure(String),
}

#[derive(Debug)]
pub struct Generator {
    pub count: usize,
    pub values: Vec<(String, Domain)>,
    pub input: Template,
    pub args: Vec<Template>,
    pub piped: bool,
}

#[derive(Debug)]
pub struct Referee {
    pub scripts: script::Scripts,
    pub checks: Vec<Check>,
    pub args: Vec<String>,
}

impl Assignment {
    /// `name` is a bundled assignment, or the path of a spec or of its folder.
    pub fn load(name: &Path) -> Result<Self> {
        Self::read(SpecFolder::find(name)?)
    }

    pub fn read(folder: SpecFolder) -> Result<Self> {
        let source = folder.spec_text()?;
        let assignment = Self::draft(folder, &source)?;
        let reader = Reader::new(&assignment.folder, &source);
        for exercise in &assignment.exercises {
            let checks = exercise.checks();
            // With neither points nor checks, an exercise only has to be there and to build.
            let is_sound = checks.iter().any(|check| check.weight > 0.0)
                || (checks.is_empty() && exercise.points == 0.0);
            reader.inside(&exercise.id).require(
                is_sound,
                "scenarios",
                message!("spec-nothing-to-earn"),
            )?;
        }
        Ok(assignment)
    }

    /// A spec that is still being written, whose exercises may have nothing to earn yet.
    pub fn draft(folder: SpecFolder, source: &str) -> Result<Self> {
        let written = yaml::parse(source, &folder.spec_label())?;
        let reader = Reader::new(&folder, source);
        reader.require(
            !written.exercises.is_empty(),
            "exercises",
            message!("spec-empty-list"),
        )?;
        reader.distinct_ids(written.exercises.iter().map(|exercise| &*exercise.id))?;
        let exercises = written
            .exercises
            .iter()
            .map(|exercise| exercise::lower(&reader, exercise, &written));
        let exercises = exercises.collect::<Result<_>>()?;
        let announced_points = reader.optional("points", &written.points, values::points)?;
        if let Some(archive) = &written.archive {
            reader.blame("archive", values::archive_name(&archive.name))?;
            archive
                .folder
                .as_ref()
                .map(|name| reader.inner_name("folder", name))
                .transpose()?;
        }
        let id = written
            .id
            .as_ref()
            .map_or_else(|| folder.name(), |id| id.0.clone());
        let title = written
            .title
            .clone()
            .unwrap_or_else(|| Text::Single(id.clone()));
        Ok(Self {
            id,
            title,
            exercises,
            announced_points,
            folder,
            written,
        })
    }

    /// All exercises, or those named.
    pub fn select(&self, ids: &[String]) -> Result<Vec<&Exercise>> {
        let known: Vec<_> = self.exercises.iter().map(|exercise| &exercise.id).collect();
        if let Some(unknown) = ids.iter().find(|id| !known.contains(id)) {
            return Err(crate::Error::call(message!(
                "unknown-exercise",
                id = unknown,
                known = known
            )));
        }
        Ok(self
            .exercises
            .iter()
            .filter(|exercise| ids.is_empty() || ids.contains(&exercise.id))
            .collect())
    }

    /// The exercise named, or the only one that is not a bonus.
    pub fn select_one(&self, ids: &[String]) -> Result<&Exercise> {
        let mut selected = self.select(ids)?;
        let known: Vec<_> = selected.iter().map(|exercise| &exercise.id).collect();
        selected.retain(|exercise| !exercise.bonus || known.len() == 1);
        if let [only] = selected[..] {
            Ok(only)
        } else {
            Err(crate::Error::call(message!(
                "choose-one-exercise",
                known = known
            )))
        }
    }

    /// The folder of right solutions, when the spec names one and is on disk.
    pub fn reference(&self) -> Option<PathBuf> {
        self.folder.path_of(self.written.reference.as_ref()?)
    }
}

impl Exercise {
    pub fn language(&self) -> Option<Language> {
        match self.recipe {
            Recipe::C { .. } => Some(Language::C),
            Recipe::Rust { .. } => Some(Language::Rust),
            Recipe::Commands { .. } => None,
        }
    }

    /// False when it asks only for functions, which drivers call.
    pub fn needs_main(&self) -> bool {
        self.scenarios.is_empty()
            || self
                .scenarios
                .iter()
                .any(|scenario| scenario.driver.is_none())
    }

    /// Every check, in the order of the report.
    pub fn checks(&self) -> Vec<&Check> {
        let rules = self.rules.iter().flat_map(Rule::checks);
        let scenarios = self.scenarios.iter().flat_map(Scenario::checks);
        let behaviours = self.behaviours.iter().map(|behaviour| &behaviour.check);
        rules
            .chain(scenarios)
            .chain(behaviours)
            .chain(&self.memory_check)
            .collect()
    }

    pub fn given(&self) -> impl Iterator<Item = &Given> {
        self.rules.iter().filter_map(|rule| {
            if let RuleKind::Given(given) = &rule.kind {
                Some(given)
            } else {
                None
            }
        })
    }
}

impl Rule {
    pub fn checks(&self) -> Vec<&Check> {
        let holes = if let RuleKind::Given(given) = &self.kind {
            &given.holes[..]
        } else {
            &[]
        };
        [&self.check]
            .into_iter()
            .chain(holes.iter().map(|hole| &hole.check))
            .collect()
    }
}

impl Scenario {
    /// What to expect of a student when the reference printed this.
    pub fn expecting(&self, output: &str) -> Pattern {
        if self.mode == Mode::Exact {
            Pattern::of_text(output)
        } else {
            Pattern::of_text(&as_seen(output))
        }
    }

    /// The conditions of its runs, under the call's seed.
    pub fn setup(&self, seed: u64) -> Setup {
        let seed = self.seed.unwrap_or(seed);
        Setup {
            seed,
            rand: self.rand.clone(),
            args: Vec::new(),
            files: self.files.clone(),
            limits: self.limits,
        }
    }

    pub fn checks(&self) -> Vec<&Check> {
        match &self.play {
            Play::Referee(referee) if !referee.checks.is_empty() => referee.checks.iter().collect(),
            _ => vec![&self.check],
        }
    }
}

impl Script {
    /// How many times the program speaks: once at first, and once after each typed line.
    pub fn turn_count(&self) -> usize {
        if let Self::Dialogue(dialogue) = self {
            dialogue.steps.len() + 1
        } else {
            1
        }
    }
}
