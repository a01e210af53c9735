//! Reads an `assignment.yaml` into a validated [`Assignment`]. [`written`] is the format as a
//! teacher writes it, which only this module reads and rewrites; the types here are what the other
//! stages rely on.

pub mod append;
mod assignment;
mod calls;
mod cases;
mod exercise;
mod export;
mod files;
mod fingerprint;
mod folder;
mod generator;
mod hidden_tests;
mod kind;
mod language_name;
mod matching;
mod model;
mod policy;
mod question;
mod reader;
mod recorded;
mod referee;
mod rules;
mod scenario;
pub mod script;
mod statement;
mod test_suite;
#[cfg(test)]
mod tests;
mod tree;
mod unknown_key;
mod values;
mod written;
mod yaml;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use calls::Answered;
pub use cases::typeable;
pub use export::Export;
pub use files::{ExpectedFile, ExpectedTree};
pub use folder::{SpecFolder, bundled_names};
pub use generator::Generator;
pub use model::Model;
pub use policy::Rubric;
pub use question::{Expectation, Question};
pub use recorded::{RecordedRun, RecordedScenario};
pub use referee::Referee;
pub use statement::ProblemStatement;
pub use test_suite::TestSuite;
pub use values::Domain;
pub use written::{Many, items, schema};
pub use yaml::from_str as parse_yaml;

use crate::lang::calls::{Call, Expected};
use crate::lang::syntax::{Construct, Token};
use crate::lang::{Driver, Recipe};
use crate::model::error::Result;
use crate::model::launch::{Files, Limits, Setup};
use crate::model::messages::{Text, message};
use crate::model::outcome::Visibility;
use crate::model::outcome::decision::{Late, Scale};
use crate::model::tree::Tree;
use crate::text::dialogue::{Dialogue, Matching, Pattern, as_seen};

pub const FILE_NAME: &str = "assignment.yaml";
pub const VERSION: &str = "1";

#[derive(Debug)]
pub struct Assignment {
    pub id: String,
    pub title: Text,
    pub statement: Option<ProblemStatement>,
    /// Those that have a program.
    pub exercises: Vec<Exercise>,
    pub rubrics: Vec<Rubric>,
    pub late: Option<Late>,
    pub scale: Option<Scale>,
    /// The total that the sheet announces.
    pub announced_points: Option<f64>,
    /// The most that students are told of a repair.
    pub explain: crate::model::outcome::Telling,
    pub folder: SpecFolder,
    /// Whether `title` is the teacher's, and not merely the id.
    pub has_title: bool,
    pub folders: Folders,
    pub archive: Option<Archive>,
    /// Keys that have no effect, and that a released version accepted.
    pub warnings: Vec<crate::Error>,
    document: yaml::Node,
    written: written::Assignment,
    /// The names of the files that it needs beside the spec.
    files_read: BTreeSet<String>,
}

/// The folders of solutions, as the spec names them.
#[derive(Debug)]
pub struct Folders {
    pub reference: Option<String>,
    pub alternatives: Option<String>,
    pub wrong: Option<String>,
    pub starter: Option<String>,
}

/// What `bareme pack` writes.
#[derive(Debug)]
pub struct Archive {
    pub name: String,
    pub folder: Option<String>,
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
    /// The share of its points that a rescued program keeps.
    pub rescue_rate: f64,
    pub limits: Limits,
    /// How its scenarios compare output, unless they say otherwise.
    pub matching: Matching,
    /// Passages of the reference that a right answer may write otherwise.
    pub free: Vec<String>,
    pub rules: Vec<Rule>,
    pub scenarios: Vec<Scenario>,
    pub behaviours: Vec<Behaviour>,
    pub memory_check: Option<Check>,
    pub leak_check: Option<Check>,
    pub race_check: Option<Check>,
    pub warning_check: Option<Check>,
    /// Changes with anything in the spec that can change this exercise's result.
    pub fingerprint: blake3::Hash,
    /// The same for its verdicts, which points, weights and titles do not change.
    pub checks_fingerprint: blake3::Hash,
}

/// One line of a report, and what it is worth.
#[derive(Clone, Debug, Default)]
pub struct Check {
    pub id: String,
    pub title: Option<Text>,
    pub weight: f64,
    /// The share of the exercise that can still be earned when this check fails.
    pub cap: Option<f64>,
    /// Its cases earn their points only all together.
    pub all_or_nothing: bool,
    pub hint: Option<Text>,
    pub visibility: Visibility,
}

#[derive(Debug)]
pub struct Rule {
    pub check: Check,
    /// The only one that it reads, as `name` or `Type.name`.
    pub function: Option<String>,
    pub kind: RuleKind,
}

#[derive(Debug)]
pub enum RuleKind {
    Given(Given),
    /// One of these, at least.
    Require(Vec<Construct>),
    Forbid(Vec<Construct>),
    /// A shell command.
    Lint(String),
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
    pub matching: Matching,
    pub limits: Limits,
    pub seed: Option<u64>,
    pub rand: Vec<u32>,
    pub files: Files,
    /// The folders among its `files`.
    pub tree: Tree,
    pub env: Vec<(String, String)>,
    /// The folders that the program must write.
    pub trees: Vec<ExpectedTree>,
    /// The name of each of `files`, with the path that it was read from.
    pub file_paths: Vec<(String, String)>,
    pub exit: Option<i32>,
    /// The files that the program must write.
    pub writes: Vec<ExpectedFile>,
    pub driver: Option<Driver>,
    pub play: Play,
}

#[derive(Debug)]
pub enum Play {
    Cases(Vec<Case>),
    Calls(Vec<Call>),
    Tests(TestSuite),
    Generated(Generator),
    Questions(Vec<Question>),
    Model(Model),
    Referee(Referee),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub args: Vec<String>,
    /// Beside the scenario's own, those whose names hold this case's values.
    pub files: Files,
    pub tree: Tree,
    pub env: Vec<(String, String)>,
    pub writes: Vec<ExpectedFile>,
    pub trees: Vec<ExpectedTree>,
    /// What it must write to standard error.
    pub errors: Option<Pattern>,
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
    Figure(Figure),
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub picture: String,
    /// The lines to type.
    pub typed: Vec<String>,
}

impl Assignment {
    /// The lines of the dialogues that are in a `>` block, whose lines YAML joins.
    pub fn folded_dialogues(&self) -> Vec<usize> {
        self.document.folded_lines("dialogue")
    }

    /// Where an exercise stands in the spec, among those that are only a rubric too.
    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.written.exercises.iter().position(|one| *one.id == *id)
    }

    /// All exercises, or those named.
    pub fn select(&self, ids: &[String]) -> Result<Vec<&Exercise>> {
        let known: Vec<_> = self.written.exercises.iter().map(|one| &one.id.0).collect();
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
        self.folder.path_of(self.folders.reference.as_ref()?)
    }
}

impl Exercise {
    /// Whether it expects what the reference does.
    pub fn needs_reference(&self) -> bool {
        self.scenarios.iter().any(Scenario::needs_reference)
    }

    pub fn has_referee(&self) -> bool {
        let mut plays = self.scenarios.iter().map(|scenario| &scenario.play);
        plays.any(|play| matches!(play, Play::Referee(_)))
    }

    /// Those that one key adds, and that we word.
    pub fn built_in_checks(&self) -> impl Iterator<Item = &Check> {
        [
            &self.memory_check,
            &self.leak_check,
            &self.race_check,
            &self.warning_check,
        ]
        .into_iter()
        .flatten()
    }

    /// Every check, in the order of the report.
    pub fn checks(&self) -> Vec<&Check> {
        let rules = self.rules.iter().flat_map(Rule::checks);
        let scenarios = self.scenarios.iter().flat_map(Scenario::checks);
        let behaviours = self.behaviours.iter().map(|behaviour| &behaviour.check);
        rules
            .chain(scenarios)
            .chain(behaviours)
            .chain(self.built_in_checks())
            .collect()
    }

    /// The scenario with this id or, with none, all those that students may see.
    pub fn select_scenarios(&self, id: Option<&str>) -> Result<Vec<&Scenario>> {
        let scenarios = self.scenarios.iter();
        let visible = scenarios
            .clone()
            .filter(|one| one.check.visibility.is_visible());
        let Some(id) = id else {
            return Ok(visible.collect());
        };
        match scenarios.into_iter().find(|one| one.check.id == id) {
            Some(scenario) => Ok(vec![scenario]),
            None => {
                let known: Vec<_> = visible.map(|one| &one.check.id).collect();
                let cause = message!("unknown-scenario", id = id, known = known);
                Err(crate::Error::call(cause))
            }
        }
    }

    /// The rules that a linter decides, each with its command.
    pub fn linters(&self) -> impl Iterator<Item = (&Check, &str)> {
        self.rules.iter().filter_map(|rule| match &rule.kind {
            RuleKind::Lint(command) => Some((&rule.check, &**command)),
            _ => None,
        })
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
    pub fn needs_reference(&self) -> bool {
        match &self.play {
            Play::Calls(calls) => calls
                .iter()
                .any(|call| matches!(call.expected, Expected::Reference)),
            Play::Generated(_) => true,
            Play::Tests(suite) => suite.command.is_some() && suite.listed.is_none(),
            Play::Cases(_) | Play::Questions(_) | Play::Model(_) | Play::Referee(_) => false,
        }
    }

    /// Whether the student's own `main` has no part in it.
    pub fn calls_functions(&self) -> bool {
        self.driver.is_some() || matches!(self.play, Play::Calls(_) | Play::Tests(_))
    }

    /// The texts of its code that calls the student's.
    fn callers(&self) -> Vec<String> {
        match (&self.play, &self.driver) {
            (Play::Calls(calls), _) => vec![calls.iter().map(|call| call.code() + ";\n").collect()],
            (Play::Tests(suite), _) => {
                let (files, roots) = (&suite.files.files, &suite.files.roots);
                let tests = files.iter().filter(|(name, _)| roots.contains(name));
                tests
                    .map(|(_, content)| String::from_utf8_lossy(content).into_owned())
                    .collect()
            }
            (_, Some(driver)) => vec![driver.source.to_string()],
            _ => Vec::new(),
        }
    }

    /// Those that the spec lists. None when they are drawn, or a script plays.
    pub fn cases(&self) -> &[Case] {
        match &self.play {
            Play::Cases(cases) => cases,
            _ => &[],
        }
    }

    /// What to expect of a student when the reference printed this.
    pub fn expecting(&self, output: &str) -> Pattern {
        if self.matching.is_exact() {
            Pattern::of_text(output)
        } else {
            Pattern::of_text(&as_seen(output))
        }
    }

    /// Whether a run means nothing unless its draws are the grader's.
    pub fn needs_seed(&self, setup: &Setup) -> bool {
        self.seed.is_some() || !setup.rand.is_empty()
    }

    /// The conditions of its runs, under the call's seed.
    pub fn setup(&self, seed: u64) -> Setup {
        let seed = self.seed.unwrap_or(seed);
        Setup {
            seed,
            rand: self.rand.clone(),
            files: self.files.clone(),
            tree: self.tree.clone(),
            env: self.env.clone(),
            limits: self.limits,
            ..Setup::default()
        }
    }

    pub fn checks(&self) -> Vec<&Check> {
        match &self.play {
            Play::Referee(referee) if !referee.checks.is_empty() => referee.checks.iter().collect(),
            _ => vec![&self.check],
        }
    }
}

impl Case {
    /// With no files of its own.
    pub fn new(name: String, args: Vec<String>, script: Script) -> Self {
        Self {
            name,
            args,
            files: Files::new(),
            tree: Tree::new(),
            env: Vec::new(),
            writes: Vec::new(),
            trees: Vec::new(),
            errors: None,
            script,
        }
    }

    /// Adds its own conditions to its scenario's.
    pub fn setup(&self, mut setup: Setup) -> Setup {
        setup.args.clone_from(&self.args);
        setup.files.extend_from_slice(&self.files);
        setup.tree.extend(self.tree.clone());
        setup.env.extend_from_slice(&self.env);
        if let Script::Dialogue(dialogue) = &self.script {
            setup.interrupts = dialogue.interrupts();
            setup.last_turn = (!dialogue.ends_waiting).then_some(dialogue.steps.len());
        }
        setup
    }
}

impl Script {
    /// How many times the program speaks: once at first, and once after each typed line.
    pub fn turn_count(&self) -> usize {
        match self {
            Self::Dialogue(dialogue) => dialogue.steps.len() + 1,
            Self::Figure(figure) => figure.typed.len() + 1,
            Self::Piped { .. } => 1,
        }
    }

    pub fn ends_waiting(&self) -> bool {
        matches!(self, Self::Dialogue(dialogue) if dialogue.ends_waiting)
    }
}
