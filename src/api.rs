//! The library's public face: grade one submission, from a test.

use std::fmt;
use std::path::PathBuf;

use crate::grade::{Machine, Options};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message};
use crate::model::outcome::{self, Kind, Outcome, Status};
use crate::report::{self, Context, terminal};
use crate::spec::Assignment;

/// One run of `bareme check`, set up step by step.
#[derive(Clone, Debug)]
#[must_use = "nothing is graded until `run` is called"]
pub struct Check {
    assignment: PathBuf,
    submission: PathBuf,
    program: Option<PathBuf>,
    exercises: Vec<String>,
    options: Options,
    lang: Lang,
}

impl Check {
    /// `assignment` is a bundled name, or the path of an `assignment.yaml` or of its folder.
    pub fn new(assignment: impl Into<PathBuf>) -> Self {
        Self {
            assignment: assignment.into(),
            submission: ".".into(),
            program: None,
            exercises: Vec::new(),
            options: Options::default(),
            lang: Lang::from_locale(),
        }
    }

    /// The folder, archive or source file to grade. The default is the current folder, which under
    /// `cargo test` is the root of the package.
    pub fn submission(self, path: impl Into<PathBuf>) -> Self {
        Self {
            submission: path.into(),
            ..self
        }
    }

    /// Grades a program that is already built, such as `env!("CARGO_BIN_EXE_name")`, instead of the
    /// submission. Checks on the source are skipped.
    pub fn program(self, path: impl Into<PathBuf>) -> Self {
        Self {
            program: Some(path.into()),
            ..self
        }
    }

    /// Grades only this exercise, and those of other calls. The default is all of them.
    pub fn exercise(mut self, id: impl Into<String>) -> Self {
        self.exercises.push(id.into());
        self
    }

    /// Fixes the clocks and every random draw. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Whether results are read from the user's cache and kept in it, as they are by default.
    pub fn cache(mut self, cache: bool) -> Self {
        self.options.cache = cache;
        self
    }

    /// Whether a failing program is searched for a small repair, as `bareme check` does. It takes up to
    /// a few seconds and never changes the mark. The default is not to.
    pub fn explain(mut self, explain: bool) -> Self {
        self.options.explain = explain;
        self
    }

    /// The language of the report. The default follows the locale.
    pub fn lang(self, lang: Lang) -> Self {
        Self { lang, ..self }
    }

    /// Builds the work and grades it, inside the sandbox.
    ///
    /// # Errors
    ///
    /// When the call or the spec is wrong, or the machine could not judge the work. A wrong program
    /// is not an error: it gives a [`Report`] that has not passed.
    pub fn run(&self) -> Result<Report, Error> {
        let assignment = Assignment::load(&self.assignment)?;
        let machine = Machine::new(self.options.sandbox)?;
        let grader = machine.grader(&assignment, &self.exercises, self.options)?;
        let outcome = grader.grade_path(&self.submission, self.program.as_deref())?;
        if let Some(fault) = outcome.fault() {
            return Err(Error::grader(message!(
                "not-judged",
                cause = fault.say(Lang::En)
            )));
        }
        Ok(Report {
            outcome: outcome.for_student(),
            lang: self.lang,
        })
    }
}

/// One thing that the grader found: a fault of the work, or a remark that costs nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The id of its exercise. `None` for what concerns the whole submission.
    pub exercise: Option<String>,
    /// The id of its check. `None` for what concerns a whole exercise, such as a failed build or a repair.
    pub check: Option<String>,
    /// What sort of finding it is.
    pub kind: Kind,
    /// Its name in the JSON report, such as `wrong-reply`.
    pub code: String,
    /// The sentence that the report shows, in the report's language.
    pub message: String,
    /// The student's file, where one is known.
    pub file: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
}

/// The result of a [`Check`], without the details of hidden checks. It displays as the text report.
#[derive(Clone, Debug)]
#[must_use = "a report that failed does not fail a test until it is asserted on"]
pub struct Report {
    outcome: Outcome,
    lang: Lang,
}

impl Report {
    /// The verdict on the submission as a whole.
    pub fn status(&self) -> Status {
        self.outcome.mark.status
    }

    /// Whether every check that ran has passed. A bonus that was not attempted does not count.
    pub fn passed(&self) -> bool {
        self.status() == Status::Passed
    }

    /// The points confirmed, bonuses included.
    pub fn score(&self) -> f64 {
        self.outcome.mark.score
    }

    /// The points on offer, without bonuses and skipped checks.
    pub fn max(&self) -> f64 {
        self.outcome.mark.max
    }

    /// The points that await a teacher's decision.
    pub fn pending(&self) -> f64 {
        self.outcome.mark.pending
    }

    /// All that was found, exercise by exercise.
    pub fn findings(&self) -> Vec<Finding> {
        let mut all = Vec::new();
        let mut add =
            |exercise: Option<&String>, check: Option<&String>, found: &[outcome::Finding]| {
                all.extend(found.iter().map(|finding| Finding {
                    exercise: exercise.cloned(),
                    check: check.cloned(),
                    kind: finding.kind,
                    code: finding.fact.message().code,
                    message: finding.say(self.lang),
                    file: finding.file.clone(),
                    line: finding.line,
                }));
            };
        add(None, None, &self.outcome.findings);
        for exercise in &self.outcome.exercises {
            add(Some(&exercise.id), None, &exercise.findings);
            for check in &exercise.checks {
                add(Some(&exercise.id), Some(&check.id), &check.findings);
            }
        }
        all
    }

    /// Every exercise, check and finding, as `bareme check --format json` prints them.
    pub fn to_json(&self) -> String {
        report::json(&self.outcome, self.lang)
    }

    /// Fails the calling test unless the work has passed.
    ///
    /// # Panics
    ///
    /// With the text report as its message.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "\n{self}");
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = terminal::render(
            &self.outcome,
            &Context {
                lang: self.lang,
                play: None,
            },
        );
        formatter.write_str(&report::without_colour(&text))
    }
}
