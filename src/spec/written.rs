//! The spec as a teacher writes it. The comments here are the descriptions in `bareme schema`.
//!
//! No `flatten` or `untagged`: both would retype scalars and lose the position of a mistake.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use indexmap::IndexMap;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::language_name::LanguageName;
use crate::lang::Allowance;
use crate::model::messages::Text;
use crate::text::dialogue::Mode;

/// Declares a mapping of the spec. `check` adds the keys that every check shares.
macro_rules! mapping {
    ($(#[$meta:meta])* check $name:ident { $($fields:tt)* }) => {
        mapping! {
            $(#[$meta])* struct $name {
                /// A short name, unique within the exercise.
                pub id: Scalar,
                /// The sentence that reports show.
                pub title: Option<Text>,
                /// Its share of the exercise, against the other weights. 1 by default, or 0 with `cap`.
                pub weight: Option<Scalar>,
                /// The most that the exercise can earn when this check fails, such as `50%`.
                pub cap: Option<Scalar>,
                /// Advice shown when it fails.
                pub hint: Option<Text>,
                /// `true` hides the check from students; `details` shows only its verdict.
                pub hidden: Option<Scalar>,
                $($fields)*
            }
        }

        impl $name {
            pub fn common(&self) -> Common<'_> {
                let Self { id, title, weight, cap, hint, hidden, .. } = self;
                Common { id, title, weight, cap, hint, hidden }
            }
        }
    };
    ($(#[$meta:meta])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$meta])*
        #[serde_with::skip_serializing_none]
        #[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $($fields)* }
    };
}

pub struct Common<'a> {
    pub id: &'a Scalar,
    pub title: &'a Option<Text>,
    pub weight: &'a Option<Scalar>,
    pub cap: &'a Option<Scalar>,
    pub hint: &'a Option<Text>,
    pub hidden: &'a Option<Scalar>,
}

pub type Settings = IndexMap<String, Scalar>;

mapping! {
    /// An assignment for bareme.
    struct Assignment {
        /// The version of this format: 1.
        pub version: Scalar,
        /// The assignment's name in reports. By default, that of its folder.
        pub id: Option<Scalar>,
        /// The heading of reports.
        pub title: Option<Text>,
        /// A Markdown file, or one a language, that students see on their page and get in their pack.
        pub statement: Option<Text>,
        /// The total that the sheet announces; `verify` checks that the exercises add up to it.
        pub points: Option<Scalar>,
        /// The folder of right solutions, laid out as a student would hand them in.
        pub reference: Option<Scalar>,
        /// The folder of other right solutions, one subfolder or file each.
        pub alternatives: Option<Scalar>,
        /// The folder of known-wrong solutions, each declared by a `NAME.yaml`.
        pub wrong: Option<Scalar>,
        /// The folder of files that students start from.
        pub starter: Option<Scalar>,
        /// The archive that `bareme pack` writes.
        pub archive: Option<Archive>,
        /// What lateness costs, under `bareme grade`.
        pub late: Option<Late>,
        /// The school's own marks, which the worksheet gets.
        pub scale: Option<Scale>,
        /// What students are told of a repair: nothing, its line (the default), or the fix.
        pub explain: Option<crate::model::outcome::Telling>,
        /// The programs to hand in.
        pub exercises: Vec<Exercise>,
    }
}

mapping! {
    struct Late {
        /// Such as `2026-03-02T23:59`, on the course's clock.
        pub due: Scalar,
        /// The share of the points earned that each day begun takes, such as `10%`.
        pub per_day: Scalar,
        /// The most that lateness takes. 100% by default.
        pub at_most: Option<Scalar>,
        /// The zone of `due`, and of any time that has none, such as `Europe/Paris`.
        pub zone: Option<Scalar>,
        /// A delay that costs nothing, such as `15min`.
        pub grace: Option<Scalar>,
    }
}

mapping! {
    struct Scale {
        /// The grade for no points. 0 by default.
        pub from: Option<Scalar>,
        /// The grade for full marks.
        pub to: Scalar,
        /// Grades are rounded to the nearest multiple of this. 0.01 by default.
        pub step: Option<Scalar>,
    }
}

mapping! {
    struct Criterion {
        /// A short name, unique within the exercise.
        pub id: Scalar,
        /// The sentence that markers and students read.
        pub title: Option<Text>,
        /// Its share of the exercise, against the other weights. 1 by default.
        pub weight: Option<Scalar>,
        /// Shares of its points, such as `50%`, each with the words that the student reads.
        pub levels: Option<IndexMap<String, Text>>,
    }
}

mapping! {
    struct Archive {
        /// Its file name, ending in `.tar.gz` or `.zip`. `{{name}}` is the student's name.
        pub name: Scalar,
        /// The folder that holds the files inside it.
        pub folder: Option<Scalar>,
    }
}

mapping! {
    struct Exercise {
        /// A short name, unique within the assignment.
        pub id: Scalar,
        /// The heading that reports show.
        pub title: Option<Text>,
        /// What the exercise is worth.
        pub points: Scalar,
        /// Its points add to the score and not to the maximum.
        pub bonus: Option<bool>,
        /// Needed unless `run` is given.
        pub language: Option<LanguageName>,
        /// The file to grade: a name or a pattern, or a list of them.
        pub source: Option<Many>,
        /// Options for the compiler.
        pub flags: Option<Many>,
        /// The teacher's files, put beside the student's before building.
        pub provided: Option<Many>,
        /// The Rust crates allowed: each with a version requirement, or the `.rs` file that stands in for it.
        pub crates: Option<Settings>,
        /// Python: requirements, installed once into the cache.
        pub packages: Option<Many>,
        /// A shell command that builds the program, for use with `run`.
        pub build: Option<Scalar>,
        /// The command that starts the program, for any other language. `{{source}}` is its file.
        pub run: Option<Scalar>,
        /// Folders outside the system's own that `build` and `run` need to read.
        pub readable: Option<Many>,
        /// Repairs to try when a C program does not build.
        pub rescue: Option<Rescue>,
        /// Catches out-of-bounds accesses in C and C++. Its value is the cap when one is found, `true` for 75%,
        /// or `indexes` to make a bad index a crash, with no check of its own.
        pub memory_checks: Option<Scalar>,
        /// Catches blocks that C or C++ never frees. Its value is the cap when one is found, or `true` for 75%.
        pub leak_checks: Option<Scalar>,
        /// Catches data races between threads in C and C++. Its value is the cap when one is found, or `true` for 75%.
        pub race_checks: Option<Scalar>,
        /// The cap when the compiler warns of the student's code, or `true` for 75%.
        pub warnings: Option<Scalar>,
        /// How output is compared, for all scenarios.
        #[serde(rename = "match")]
        pub mode: Option<Mode>,
        /// What tolerant matching must not ignore, for all scenarios: any of `case`, `accents`, `spaces`.
        pub strict: Option<Many>,
        /// How far a number may be from the expected one, for all scenarios, such as `1e-6`.
        pub tolerance: Option<Scalar>,
        /// The limits of each run, for all scenarios.
        pub limits: Option<Limits>,
        /// Checks on the source.
        pub rules: Option<Vec<Rule>>,
        /// Checks on the running program.
        pub scenarios: Option<Vec<Scenario>>,
        /// Checks that each take charge of one kind of mistake across all dialogues.
        pub behaviours: Option<Vec<Behaviour>>,
        /// Criteria that a person marks. An exercise may have nothing else.
        pub rubric: Option<Vec<Criterion>>,
        /// Passages of the reference that a right answer may write otherwise, for `verify --mutate`.
        pub free: Option<Many>,
    }
}

mapping! {
    struct Rescue {
        /// The repairs allowed. By default, all.
        pub allow: Option<Vec<Allowance>>,
        /// The share of its points that a rescued program keeps. 50% by default.
        pub rate: Option<Scalar>,
    }
}

mapping! {
    struct Limits {
        /// Processor time, such as `1s` (the default) or `250ms`.
        pub cpu: Option<Scalar>,
        /// Memory, such as `256MiB` (the default).
        pub memory: Option<Scalar>,
        /// Bytes printed, such as `1MiB` (the default).
        pub output: Option<Scalar>,
        /// For an exercise: the processor time of each step of a build, such as `20s` (the default).
        pub build: Option<Scalar>,
    }
}

mapping! {
    check Rule {
        /// A file of code that the student must keep, token for token.
        pub given: Option<Scalar>,
        /// Nothing may be added to the given code.
        pub only: Option<bool>,
        /// The types to fill in, each written `{{id}}` in the given code.
        pub holes: Option<Vec<Hole>>,
        /// Constructs, or calls such as `malloc()`, of which one at least must be used.
        pub require: Option<Many>,
        /// Constructs, or calls such as `gets()`, that must not be used.
        pub forbid: Option<Many>,
        /// The one function, with those that it calls, that `require` or `forbid` reads.
        #[serde(rename = "in")]
        pub function: Option<Scalar>,
        /// A linter's command, whose `FILE:LINE: MESSAGE` lines fail the rule. `{{source}}` is the main file.
        pub lint: Option<Scalar>,
    }
}

mapping! {
    check Hole {
        /// The types accepted, however the student spells them.
        pub types: Many,
    }
}

mapping! {
    check Behaviour {
        /// The words that it takes charge of.
        pub words: Option<Many>,
        /// It takes charge of the numbers.
        pub numbers: Option<bool>,
        /// Without `words` or `numbers` it takes all other text, except these words.
        pub except: Option<Many>,
    }
}

mapping! {
    check Scenario {
        /// The transcript to play under a terminal. `[[text]]` is typed.
        pub dialogue: Option<Scalar>,
        /// A pattern of `.in` files: each is piped in, and the `.out` beside it is expected.
        pub io: Option<Scalar>,
        /// Text to pipe in for `output` or `output_file`, or to type for `figure`.
        pub input: Option<Scalar>,
        /// The standard output expected of a piped run.
        pub output: Option<Scalar>,
        /// A file holding that output, as plain text.
        pub output_file: Option<Scalar>,
        /// A file holding the figure to print.
        pub figure: Option<Scalar>,
        /// A Rhai script that plays and judges, or several to be run as one.
        pub referee: Option<Many>,
        /// The checks that the referee decides. By default, one with the scenario's id.
        pub checks: Option<Vec<RefereeCheck>>,
        /// Values that the referee reads with `setting`.
        pub settings: Option<Settings>,
        /// The referee's messages, by name. `{{fact}}` is filled in by the script.
        pub reasons: Option<IndexMap<String, Text>>,
        /// Named lists of phrases, for `reply` or for the referee.
        pub words: Option<IndexMap<String, Many>>,
        /// The list of `words` that the reply must belong to.
        pub reply: Option<Scalar>,
        /// A number that the output must state, in any words.
        pub answer: Option<Answer>,
        /// The bounds of a whole number that the program draws at random and shows.
        pub draw: Option<Draw>,
        /// A script that gives the reply to each input, from which games are played.
        pub model: Option<Model>,
        /// Calls of the student's functions, each a case.
        pub calls: Option<Vec<Call>>,
        /// A course's own tests, each a case: a file, a folder or a pattern.
        pub tests: Option<Many>,
        /// What `tests` are written for, if their imports do not say.
        pub framework: Option<Scalar>,
        /// Patterns on a test's whole name, file and class included.
        pub only: Option<Many>,
        /// With `tests`: any other runner. It prints TAP, or writes JUnit XML to `report.xml`.
        pub command: Option<Scalar>,
        /// The whole names of the tests, which an export writes in the place of the reference.
        pub listed: Option<Many>,
        /// Draws inputs, and expects what the reference prints for them.
        pub generate: Option<Generate>,
        /// Several dialogues or piped runs, which count as the cases of one check.
        pub runs: Option<Vec<Run>>,
        /// A table: the scenario is played once a row, with `{{name}}` replaced.
        pub cases: Option<Vec<Settings>>,
        /// Lists and ranges such as `a..z`: the scenario is played for every combination.
        pub each: Option<IndexMap<String, Many>>,
        /// Whether cases earn their points one by one (the default) or only all together.
        pub credit: Option<Credit>,
        /// The program's arguments.
        pub args: Option<Many>,
        /// Files put in the program's folder: each name, with the file or the folder to copy.
        pub files: Option<Settings>,
        /// Files that the program must write: each name, with the file or the folder that it must match.
        pub writes: Option<Settings>,
        /// More environment variables: each name, with its value.
        pub env: Option<Settings>,
        /// The text expected on standard error, in a piped run. By default it is not marked.
        pub stderr: Option<Scalar>,
        /// The exit status required. By default it is not marked.
        pub exit: Option<i32>,
        /// What the first calls of C's `rand()` return.
        pub rand: Option<Vec<u32>>,
        /// The seed of this scenario, whatever the call's.
        pub seed: Option<u64>,
        /// A file with a `main` that calls the student's functions, in place of the student's own.
        pub driver: Option<Scalar>,
        /// How output is compared.
        #[serde(rename = "match")]
        pub mode: Option<Mode>,
        /// What tolerant matching must not ignore: any of `case`, `accents`, `spaces`.
        pub strict: Option<Many>,
        /// Two numbers match when they differ by at most this times the larger of 1 and the expected one's size.
        pub tolerance: Option<Scalar>,
        /// `any` lets the lines of a piped output come in any order.
        pub order: Option<Order>,
        /// `waiting` says that the program must still be waiting for input where the dialogue stops.
        pub ends: Option<Ends>,
        /// The limits of each run.
        pub limits: Option<Limits>,
    }
}

mapping! {
    struct Run {
        /// What reports call this run.
        pub name: Option<Scalar>,
        /// The program's arguments, in place of the scenario's.
        pub args: Option<Many>,
        /// The transcript to play under a terminal.
        pub dialogue: Option<Scalar>,
        /// Text to pipe in, for use with `output`.
        pub input: Option<Scalar>,
        /// The standard output expected of a piped run.
        pub output: Option<Scalar>,
        /// A file holding that output, as plain text.
        pub output_file: Option<Scalar>,
    }
}

mapping! {
    struct Call {
        /// Statements that come first.
        pub setup: Option<Scalar>,
        /// An expression that calls the student's code.
        pub call: Scalar,
        /// Its value, as source text. By default, whatever the reference returns.
        pub returns: Option<Scalar>,
        /// The exception that it must raise instead, or `panic`.
        pub raises: Option<Scalar>,
        /// Standard input, for the setup and the call.
        pub input: Option<Scalar>,
        /// What the call must print, matched as `output` is.
        pub prints: Option<Scalar>,
    }
}

mapping! {
    check RefereeCheck {}
}

mapping! {
    struct Answer {
        /// Such as `42`, `1.5`, `25%` or `3/8`.
        pub value: Scalar,
        /// The forms accepted. By default, all that suit the value.
        #[serde(rename = "as")]
        pub forms: Option<Vec<crate::text::reading::answer::NumberForm>>,
        /// The fewest decimals of a rounded value: 2 by default below one, else 1.
        pub decimals: Option<u8>,
        /// The numbers of the question, which the output may repeat.
        pub given: Option<Many>,
        /// Words that label this value, where the output holds other results too.
        pub about: Option<Many>,
        /// `false` refuses a rounded value that comes from calls of `rand()`.
        pub estimate: Option<bool>,
    }
}

mapping! {
    struct Draw {
        /// The lowest value that can be drawn.
        pub from: Scalar,
        /// The highest value that can be drawn.
        pub to: Scalar,
    }
}

mapping! {
    struct Model {
        /// The Rhai script, with the functions `begin`, `step` and `pick`.
        pub script: Scalar,
        /// Games of your own.
        pub games: Option<Vec<Game>>,
        /// How many random games to play: 10 by default, or none with `games`.
        pub random: Option<usize>,
        /// The most inputs of a random game. 20 by default.
        pub turns: Option<usize>,
    }
}

mapping! {
    struct Game {
        /// What the script's `this` holds when `begin` is called.
        pub with: Option<Settings>,
        /// The lines to type.
        #[serde(rename = "type")]
        pub typed: Many,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Credit {
    PerCase,
    AllOrNothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ends {
    Waiting,
}

mapping! {
    struct Generate {
        /// How many inputs to draw. 20 by default.
        pub count: Option<usize>,
        /// Each name, with the lists and ranges to draw it from.
        pub values: IndexMap<String, Many>,
        /// The lines to type under a terminal, with `{{name}}` replaced.
        #[serde(rename = "type")]
        pub typed: Option<Scalar>,
        /// The text to pipe in instead.
        pub pipe: Option<Scalar>,
    }
}

/// Text as typed: `no`, `007` and `1.10` stay so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scalar(pub String);

impl Deref for Scalar {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl JsonSchema for Scalar {
    fn schema_name() -> Cow<'static, str> {
        "Scalar".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean"]})
    }
}

/// A list, or its only item.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Many(pub Vec<String>);

impl JsonSchema for Many {
    fn schema_name() -> Cow<'static, str> {
        "Many".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "array"], "items": generator.subschema_for::<Scalar>()})
    }
}

impl<'de> Deserialize<'de> for Many {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ManyVisitor)
    }
}

struct ManyVisitor;

impl<'de> Visitor<'de> for ManyVisitor {
    type Value = Many;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list, such as [1, 2]")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Many, E> {
        Ok(Many(vec![text.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Many, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Many)
    }
}

/// The items of a list that may be absent.
pub fn items(list: &Option<Many>) -> &[String] {
    list.as_ref().map_or(&[], |list| &list.0)
}

/// The JSON Schema of a spec, in the draft that editors know best.
pub fn schema() -> String {
    let schema = SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Assignment>();
    serde_json::to_string_pretty(&schema).unwrap_or_default() + "\n"
}
