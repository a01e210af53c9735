//! Takes one submission through the stages: sources, a build, verdicts, and then marks.

pub mod cache;
mod explain;
pub mod judge;
pub mod points;
mod recording;
pub mod submission;
mod unset;

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::lang::{Build, Recipe, Toolchains};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::{
    Containment, ExerciseOutcome, FORMAT_VERSION, Fact, Finding, Outcome, Status, Verdicts,
};
use crate::model::source::{Refusal, Sources, Step};
use crate::run::sandbox::SandboxLevel;
use crate::run::{Launcher, Runner};
use crate::spec::{Assignment, Exercise, Rubric};
use cache::Cache;
use judge::Setting;
use points::Scheme;
use submission::Submission;

pub const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub seed: u64,
    pub sandbox: bool,
    /// Whether results are read from the cache and kept in it.
    pub cache: bool,
    /// Stop an exercise at its first failure: its status is then right, and its score is not.
    pub fail_fast: bool,
    /// Whether a failing program is searched for a small repair.
    pub explain: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: DEFAULT_SEED,
            sandbox: true,
            cache: true,
            fail_fast: false,
            explain: false,
        }
    }
}

/// The machine's side of grading: one serves any number of assignments and submissions.
pub struct Machine {
    pub runner: Runner,
    pub launcher: Arc<dyn Launcher>,
    pub toolchains: Toolchains,
    cache: Cache,
}

/// A grader made ready for some exercises of one assignment.
pub struct Grader<'a> {
    machine: &'a Machine,
    pub assignment: &'a Assignment,
    pub exercises: Vec<&'a Exercise>,
    rubrics: Vec<&'a Rubric>,
    pub options: Options,
    /// By exercise, where the spec has one.
    references: HashMap<&'a str, LazyReference<'a>>,
}

/// The teacher's solution to an exercise, built only if something asks for it.
struct LazyReference<'a> {
    tools: &'a Toolchains,
    recipe: &'a Recipe,
    sources: Sources,
    built: OnceLock<Step<Build<'a>>>,
    calls: judge::ReferenceCalls,
    test_lists: judge::TestLists,
}

impl<'a> LazyReference<'a> {
    fn built(&self) -> &Step<Build<'a>> {
        self.built
            .get_or_init(|| self.tools.build(self.recipe, self.sources.clone()))
    }

    /// A build that fails on the reference with the same error is the spec's fault.
    fn failing_alike(&self, refusal: &Refusal) -> Option<String> {
        let error = refusal.build_error()?;
        match self.built() {
            Ok(Err(own)) if own.build_error().as_ref() == Some(&error) => Some(error),
            _ => None,
        }
    }
}

impl judge::Reference for LazyReference<'_> {
    fn build(&self) -> Option<&Build<'_>> {
        self.built().as_ref().ok()?.as_ref().ok()
    }

    fn calls(&self) -> &judge::ReferenceCalls {
        &self.calls
    }

    fn test_lists(&self) -> &judge::TestLists {
        &self.test_lists
    }
}

impl Machine {
    pub fn new(sandbox: bool) -> Result<Self> {
        let (cache, runner) = (Cache::of_user(), Runner::new(sandbox)?);
        Ok(Self {
            launcher: Arc::new(runner.clone()),
            toolchains: Toolchains::new(runner.clone(), cache.folder().map(PathBuf::from)),
            runner,
            cache,
        })
    }

    pub fn containment(&self) -> Containment {
        match self.runner.sandbox().level() {
            SandboxLevel::Full => Containment::Full,
            SandboxLevel::Partial => Containment::Partial,
            SandboxLevel::None => Containment::None,
        }
    }

    /// `ids` names the exercises to grade; none means all.
    pub fn grader<'a>(
        &'a self,
        assignment: &'a Assignment,
        ids: &[String],
        options: Options,
    ) -> Result<Grader<'a>> {
        let exercises = assignment.select(ids)?;
        let solution = assignment
            .reference()
            .and_then(|path| Submission::load(&path).ok());
        let mut references = HashMap::new();
        for exercise in &exercises {
            let sources = solution
                .as_ref()
                .and_then(|solution| solution.sources(exercise, assignment, true).ok());
            let reference = sources.map(|sources| LazyReference {
                tools: &self.toolchains,
                recipe: &exercise.recipe,
                sources,
                built: OnceLock::new(),
                calls: Default::default(),
                test_lists: Default::default(),
            });
            if exercise.needs_reference() {
                require_usable(exercise, reference.as_ref())?;
            }
            if let Some(reference) = reference {
                references.insert(&*exercise.id, reference);
            }
        }
        Ok(Grader {
            machine: self,
            assignment,
            references,
            exercises,
            rubrics: assignment
                .rubrics
                .iter()
                .filter(|rubric| ids.is_empty() || ids.contains(&rubric.exercise))
                .collect(),
            options,
        })
    }

    /// Finds and builds one exercise of a submission, to run it outside any scenario.
    pub fn build<'a>(
        &'a self,
        assignment: &Assignment,
        exercise: &'a Exercise,
        submission: &Submission,
    ) -> Step<Build<'a>> {
        match submission.sources(exercise, assignment, true) {
            Ok(sources) => self.toolchains.build(&exercise.recipe, sources),
            Err(refusal) => Ok(Err(refusal)),
        }
    }
}

fn require_usable(exercise: &Exercise, reference: Option<&LazyReference>) -> Result<()> {
    match reference.map(LazyReference::built) {
        Some(Ok(Ok(_))) => Ok(()),
        Some(Err(error)) => Err(error.clone()),
        _ => {
            let place = format!("{} > reference", exercise.id);
            Err(Error::spec(place, message!("reference-unusable")))
        }
    }
}

/// The marks of an exercise that could not be run.
pub fn not_run(exercise: &Exercise, refusal: Refusal) -> ExerciseOutcome {
    points::mark(
        &Scheme::of(exercise),
        Verdicts::refused(refusal.status, refusal.findings),
    )
}

impl Grader<'_> {
    pub fn grade(&self, submission: &Submission) -> Outcome {
        // A referee plays hundreds of turns: started last, it would leave the other cores idle.
        let mut exercises = Vec::from_iter(self.exercises.iter().enumerate());
        exercises.sort_by_key(|(_, exercise)| !exercise.has_referee());
        let grade =
            |(at, exercise): (_, &&Exercise)| (at, self.grade_exercise(exercise, submission));
        let graded: BTreeMap<_, _> = exercises
            .into_par_iter()
            .with_max_len(1)
            .map(grade)
            .collect();
        self.outcome(graded.into_values().collect())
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
        let ids: Vec<_> = self
            .exercises
            .iter()
            .map(|exercise| exercise.id.clone())
            .collect();
        let exercise = self.assignment.select_one(&ids)?;
        let build = Build::ready_made(&self.machine.toolchains, &exercise.recipe, path)?;
        Ok(self.outcome(vec![self.grade_build(exercise, &build)]))
    }

    pub fn grade_build(&self, exercise: &Exercise, build: &Build) -> ExerciseOutcome {
        let mut verdicts = judge::judge(self.setting(exercise), build);
        judge::lint(self.toolchains(), exercise, build, None, &mut verdicts);
        points::mark(&Scheme::of(exercise), verdicts)
    }

    pub fn toolchains(&self) -> &Toolchains {
        &self.machine.toolchains
    }

    pub fn grade_exercise(&self, exercise: &Exercise, submission: &Submission) -> ExerciseOutcome {
        match submission.sources(exercise, self.assignment, self.exercises.len() == 1) {
            Ok(sources) => self.grade_sources(exercise, sources),
            Err(refusal) => not_run(exercise, refusal),
        }
    }

    pub fn grade_sources(&self, exercise: &Exercise, mut sources: Sources) -> ExerciseOutcome {
        let folder = std::mem::take(&mut sources.folder);
        let notes = std::mem::take(&mut sources.notes);
        let mut verdicts = self.verdicts(exercise, sources);
        for finding in &mut verdicts.findings {
            finding.tell_at_most(self.assignment.explain);
        }
        verdicts.findings.extend(notes);
        ExerciseOutcome {
            folder,
            ..points::mark(&Scheme::of(exercise), verdicts)
        }
    }

    fn verdicts(&self, exercise: &Exercise, sources: Sources) -> Verdicts {
        let key = self.cache_key(exercise, &sources);
        if let Some(known) = key.and_then(|key| self.machine.cache.get(key)) {
            return known;
        }
        let files = sources.units.clone();
        // A bug of ours that one submission sets off must not take the class down with it.
        let judged = catch_unwind(AssertUnwindSafe(|| self.build_and_judge(exercise, sources)))
            .unwrap_or_else(|_| Err(Error::grader(message!("internal-error"))))
            .unwrap_or_else(|error| Err(Refusal::new(Status::Error, &error)));
        let verdicts = judged.unwrap_or_else(|refusal| Verdicts {
            files,
            ..Verdicts::refused(refusal.status, refusal.findings)
        });
        if let Some(key) = key
            && !verdicts.has_error()
        {
            self.machine.cache.put(key, &verdicts);
        }
        verdicts
    }

    fn build_and_judge(&self, exercise: &Exercise, sources: Sources) -> Step<Verdicts> {
        let (tools, setting) = (&self.machine.toolchains, self.setting(exercise));
        let mut refusal = match tools.build(&exercise.recipe, sources.clone())? {
            Ok(build) => {
                let (mut verdicts, failed_run) = judge::judge_and_keep_failure(setting, &build);
                judge::lint(tools, exercise, &build, Some(sources.main()), &mut verdicts);
                let searches = self.options.explain;
                explain::explain(setting, tools, &build, &sources, searches, &mut verdicts);
                if searches {
                    let failed = failed_run.as_ref();
                    recording::attach(setting, tools, &sources, &build, failed, &mut verdicts);
                }
                unset::expose(setting, tools, &sources, &build, &mut verdicts);
                return Ok(Ok(verdicts));
            }
            Err(refusal) => refusal,
        };
        let reference = self.references.get(&*exercise.id);
        match reference.and_then(|reference| reference.failing_alike(&refusal)) {
            Some(cause) => Err(Error::spec(
                &exercise.id,
                message!("spec-build-fails-reference", cause = cause),
            )),
            None => {
                explain::explain_build(&sources, &mut refusal.findings);
                Ok(Err(refusal))
            }
        }
    }

    pub fn build<'s>(&'s self, exercise: &'s Exercise, sources: Sources) -> Step<Build<'s>> {
        self.machine.toolchains.build(&exercise.recipe, sources)
    }

    pub fn setting<'s>(&'s self, exercise: &'s Exercise) -> Setting<'s> {
        let reference = self.references.get(&*exercise.id);
        Setting {
            launcher: &self.machine.launcher,
            exercise,
            seed: self.options.seed,
            reference: reference.map(|reference| reference as _),
            fail_fast: self.options.fail_fast,
        }
    }

    /// Of all that verdicts depend on. Points, weights and titles are not part of it.
    fn cache_key(&self, exercise: &Exercise, sources: &Sources) -> Option<blake3::Hash> {
        if !self.options.cache || self.options.fail_fast {
            return None;
        }
        let (sandbox, recipe) = (self.machine.runner.sandbox(), &exercise.recipe);
        let conditions = (
            env!("BAREME_BUILD"),
            recipe
                .language
                .tools_identity(&self.machine.toolchains, recipe)?,
            sandbox.level(),
            sandbox.kernel(),
            std::env::var_os("BAREME_DISABLE"),
            exercise.checks_fingerprint,
            self.options.seed,
            self.options.explain,
        );
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{conditions:?}").as_bytes());
        hasher.update(sources.fingerprint().as_bytes());
        for (_, command) in exercise.linters() {
            hasher.update(self.toolchains().linter_identity(command)?.as_bytes());
        }
        if let Some(reference) = self.references.get(&*exercise.id) {
            hasher.update(reference.sources.fingerprint().as_bytes());
        }
        Some(hasher.finalize())
    }

    pub fn outcome(&self, mut exercises: Vec<ExerciseOutcome>) -> Outcome {
        points::rubric::list(&self.rubrics, &mut exercises);
        let sandbox = self.machine.containment();
        let mut findings = Vec::<Finding>::new();
        if sandbox != Containment::Full {
            findings.push(Fact::SandboxIncomplete.into());
        }
        if !self.machine.runner.sandbox().kernel().notify {
            findings.push(Fact::WaitingWatched.into());
        }
        Outcome {
            version: FORMAT_VERSION,
            assignment: self.assignment.id.clone(),
            title: self.assignment.title.clone(),
            seed: self.options.seed,
            mark: points::total(&exercises),
            sandbox,
            toolchains: self.toolchains_behind(&exercises),
            findings,
            exercises,
        }
    }

    fn toolchains_behind(&self, graded: &[ExerciseOutcome]) -> BTreeMap<String, String> {
        let mut versions = BTreeMap::new();
        for exercise in &self.exercises {
            let language = exercise.recipe.language;
            if graded
                .iter()
                .any(|one| one.id == exercise.id && !one.files.is_empty())
                && let Ok(toolchain) = language.toolchain(self.toolchains())
                && !toolchain.version.is_empty()
            {
                versions.insert(language.name().to_owned(), toolchain.version);
            }
        }
        versions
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
