//! Takes one submission through the stages, and turns verdicts into points.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::build::{Build, Toolchains};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::judge::{self, Setting};
use crate::messages::message;
use crate::outcome::{
    Containment, ExerciseOutcome, FORMAT_VERSION, Fact, Finding, Mark, Outcome, Status,
};
use crate::run::Runner;
use crate::sandbox::Level;
use crate::score;
use crate::spec::{Assignment, Exercise, Play};
use crate::submission::{Refusal, Sources, Submission};

pub const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub seed: u64,
    pub sandbox: bool,
    /// Whether results are read from the cache and kept in it.
    pub cache: bool,
    /// Stop an exercise at its first failure: its status is then right, and its score is not.
    pub fail_fast: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: DEFAULT_SEED,
            sandbox: true,
            cache: true,
            fail_fast: false,
        }
    }
}

/// The machine's side of grading: one serves any number of assignments and submissions.
pub struct Grader {
    pub runner: Runner,
    pub toolchains: Toolchains,
    cache: Cache,
}

/// A grader made ready for some exercises of one assignment.
pub struct Marker<'a> {
    grader: &'a Grader,
    pub assignment: &'a Assignment,
    pub exercises: Vec<&'a Exercise>,
    pub options: Options,
    /// The reference of each exercise that has a generated scenario.
    references: HashMap<&'a str, Build<'a>>,
}

impl Grader {
    pub fn new(sandbox: bool) -> Result<Self> {
        let cache = Cache::of_user();
        Ok(Self {
            runner: Runner::new(sandbox)?,
            toolchains: Toolchains::new(cache.folder().map(PathBuf::from)),
            cache,
        })
    }

    pub fn containment(&self) -> Containment {
        match self.runner.sandbox().level() {
            Level::Full => Containment::Full,
            Level::Partial => Containment::Partial,
            Level::None => Containment::None,
        }
    }

    /// `ids` names the exercises to grade; none means all.
    pub fn marker<'a>(
        &'a self,
        assignment: &'a Assignment,
        ids: &[String],
        options: Options,
    ) -> Result<Marker<'a>> {
        let exercises = assignment.select(ids)?;
        let is_generated = |exercise: &&&Exercise| {
            exercise
                .scenarios
                .iter()
                .any(|scenario| matches!(scenario.play, Play::Generated(_)))
        };
        let references = exercises
            .iter()
            .filter(is_generated)
            .map(|exercise| Ok((&*exercise.id, self.reference(assignment, exercise)?)));
        Ok(Marker {
            grader: self,
            assignment,
            references: references.collect::<Result<_>>()?,
            exercises,
            options,
        })
    }

    fn reference<'a>(
        &'a self,
        assignment: &Assignment,
        exercise: &'a Exercise,
    ) -> Result<Build<'a>> {
        let unusable = || {
            Error::spec(
                format!("{} > reference", exercise.id),
                message!("reference-unusable"),
            )
        };
        let submission = Submission::load(&assignment.reference().ok_or_else(unusable)?)
            .map_err(|_| unusable())?;
        self.build(assignment, exercise, &submission)?
            .map_err(|_| unusable())
    }

    /// Finds and builds one exercise of a submission, to run it outside any scenario.
    pub fn build<'a>(
        &'a self,
        assignment: &Assignment,
        exercise: &'a Exercise,
        submission: &Submission,
    ) -> Result<Result<Build<'a>, Refusal>> {
        match submission.sources(exercise, assignment, true) {
            Ok(sources) => self
                .toolchains
                .build(self.runner.sandbox(), exercise, sources),
            Err(refusal) => Ok(Err(refusal)),
        }
    }
}

impl Marker<'_> {
    pub fn grade(&self, submission: &Submission) -> Outcome {
        self.outcome(
            self.exercises
                .par_iter()
                .with_max_len(1)
                .map(|exercise| self.grade_exercise(exercise, submission))
                .collect(),
        )
    }

    /// Grades what lies at a path, or else a ready-built program, on every core.
    pub fn grade_path(&self, submission: &Path, program: Option<&Path>) -> Result<Outcome> {
        workers(None)?.install(|| match program {
            Some(program) => self.grade_program(program),
            None => Ok(self.grade(&Submission::load(submission)?)),
        })
    }

    /// Grades a program that was built elsewhere, for the one exercise selected.
    fn grade_program(&self, path: &Path) -> Result<Outcome> {
        let exercise = self.assignment.select_one(
            &self
                .exercises
                .iter()
                .map(|exercise| exercise.id.clone())
                .collect::<Vec<_>>(),
        )?;
        Ok(self.outcome(vec![self.judge(
            exercise,
            &Build::ready_made(self.grader.runner.sandbox(), path)?,
        )]))
    }

    pub fn grade_exercise(&self, exercise: &Exercise, submission: &Submission) -> ExerciseOutcome {
        match submission.sources(exercise, self.assignment, self.exercises.len() == 1) {
            Ok(sources) => self.grade_sources(exercise, sources),
            Err(refusal) => score::not_run(exercise, refusal),
        }
    }

    pub fn grade_sources(&self, exercise: &Exercise, mut sources: Sources) -> ExerciseOutcome {
        let (folder, notes) = (
            std::mem::take(&mut sources.folder),
            std::mem::take(&mut sources.notes),
        );
        let key = self.cache_key(exercise, &sources);
        let mut outcome = key
            .and_then(|key| self.grader.cache.get(key))
            .unwrap_or_else(|| {
                // A bug of ours that one submission sets off must not take the class down with it.
                let outcome =
                    catch_unwind(AssertUnwindSafe(|| self.build_and_judge(exercise, sources)))
                        .unwrap_or_else(|_| {
                            score::not_run(
                                exercise,
                                Refusal::new(
                                    Status::Error,
                                    Finding::from(&Error::grader(message!("internal-error"))),
                                ),
                            )
                        });
                if let Some(key) = key.filter(|_| outcome.mark.status != Status::Error) {
                    self.grader.cache.put(key, &outcome);
                }
                outcome
            });
        outcome.findings.extend(notes);
        ExerciseOutcome { folder, ..outcome }
    }

    fn build_and_judge(&self, exercise: &Exercise, sources: Sources) -> ExerciseOutcome {
        let files = sources.units.clone();
        match self
            .grader
            .toolchains
            .build(self.grader.runner.sandbox(), exercise, sources)
        {
            Ok(Ok(build)) => self.judge(exercise, &build),
            Ok(Err(refusal)) => ExerciseOutcome {
                files,
                ..score::not_run(exercise, refusal)
            },
            Err(error) => ExerciseOutcome {
                files,
                ..score::not_run(exercise, Refusal::new(Status::Error, Finding::from(&error)))
            },
        }
    }

    pub fn setting<'s>(&'s self, exercise: &'s Exercise) -> Setting<'s> {
        let Options {
            seed, fail_fast, ..
        } = self.options;
        Setting {
            runner: &self.grader.runner,
            exercise,
            seed,
            reference: self.references.get(&*exercise.id),
            fail_fast,
        }
    }

    fn judge(&self, exercise: &Exercise, build: &Build) -> ExerciseOutcome {
        let (ledger, hints) = judge::judge(self.setting(exercise), build);
        score::judged(exercise, build, ledger, hints)
    }

    fn cache_key(&self, exercise: &Exercise, sources: &Sources) -> Option<blake3::Hash> {
        if !self.options.cache || self.options.fail_fast {
            return None;
        }
        let sandbox = self.grader.runner.sandbox();
        let machine = (
            env!("BAREME_BUILD"),
            self.grader.toolchains.identity(exercise)?,
            sandbox.level(),
            sandbox.kernel(),
            std::env::var_os("BAREME_DISABLE"),
        );
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!(
                "{:?}",
                (
                    machine,
                    exercise.fingerprint,
                    self.options.seed,
                    &sources.units,
                    &sources.companions
                )
            )
            .as_bytes(),
        );
        let reference = self
            .references
            .get(&*exercise.id)
            .and_then(|build| build.sources.as_ref());
        for files in [Some(sources), reference]
            .into_iter()
            .flatten()
            .map(|sources| &sources.files)
        {
            hasher.update(&files.len().to_le_bytes());
            files.iter().for_each(|(name, content)| {
                _ = hasher
                    .update(format!("{:?}", (name, content.len())).as_bytes())
                    .update(content)
            });
        }
        Some(hasher.finalize())
    }

    pub fn outcome(&self, exercises: Vec<ExerciseOutcome>) -> Outcome {
        let sandbox = self.grader.containment();
        let is_watched = !self.grader.runner.sandbox().kernel().notify;
        let warnings = [
            (sandbox != Containment::Full, Fact::SandboxIncomplete.into()),
            (is_watched, Fact::WaitingWatched.into()),
        ];
        let mut outcome = Outcome {
            version: FORMAT_VERSION,
            assignment: self.assignment.id.clone(),
            title: self.assignment.title.clone(),
            seed: self.options.seed,
            mark: Mark::default(),
            sandbox,
            findings: warnings
                .into_iter()
                .filter_map(|(applies, note)| applies.then_some(note))
                .collect(),
            exercises,
        };
        outcome.add_up();
        outcome
    }
}

/// Threads to grade on: `count` of them, or one a core.
pub fn workers(count: Option<usize>) -> Result<rayon::ThreadPool> {
    // A referee's interpreter recurses deeply.
    let builder = rayon::ThreadPoolBuilder::new()
        .num_threads(count.unwrap_or(0))
        .stack_size(64 << 20);
    Ok(builder.build().map_err(std::io::Error::other)?)
}
