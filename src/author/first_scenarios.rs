//! Gives each exercise of a new assignment its first scenarios: the course's tests, a dialogue, or calls.

use std::path::Path;

use super::first_run::{first_run, is_idle};
use super::import::NewScenario;
use super::{first_calls, scaffold, transcript};
use crate::grade::{Machine, Options};
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};
use crate::model::outcome::Status;
use crate::spec::{Assignment, RecordedScenario, SpecFolder, append};

pub struct Wishes<'a> {
    /// The lines of the first dialogue, if the teacher gave any.
    pub typed: &'a [String],
    pub tests: &'a [NewScenario],
    /// For each exercise.
    pub have_only_functions: &'a [bool],
}

/// Whether the solution builds for this exercise. If not, it tells the user why.
pub type Builds<'a> = &'a dyn Fn(&Assignment, usize) -> Result<bool>;

struct NewSpec<'a> {
    machine: &'a Machine,
    folder: SpecFolder,
    text: String,
    builds: Builds<'a>,
    /// What the teacher has still to see to.
    gaps: Vec<Message>,
}

/// Returns what is left to do, or `None` if the solution does not build.
pub fn add(
    machine: &Machine,
    path: &Path,
    wishes: &Wishes,
    builds: Builds,
) -> Result<Option<Vec<Message>>> {
    let folder = SpecFolder::Disk(path.to_owned());
    let mut spec = NewSpec {
        machine,
        text: folder.spec_text()?,
        folder,
        builds,
        gaps: Vec::new(),
    };
    for (index, &has_only_functions) in wishes.have_only_functions.iter().enumerate() {
        let has_built = match wishes.tests {
            [] if has_only_functions => spec.add_calls(index)?,
            [] => spec.add_dialogue(index, wishes.typed)?,
            tests => spec.add_tests(index, tests.to_vec())?,
        };
        if !has_built {
            return Ok(None);
        }
    }
    atomic_file::replace(path, spec.text.as_bytes())?;
    Ok(Some(spec.gaps))
}

impl NewSpec<'_> {
    /// The text is ours, so the place of a mistake in it would mean nothing to the user.
    fn with(&self, index: usize, scenarios: &[NewScenario]) -> Result<Assignment> {
        let text = scaffold::with_scenarios(&self.text, index, scenarios);
        Assignment::draft(self.folder.clone(), &text)
            .map_err(|error| Error::call(error.message().clone()))
    }

    /// The ids of the scenarios that the solution does not pass.
    fn failed(&self, index: usize, scenarios: &[NewScenario]) -> Result<Vec<String>> {
        let assignment = self.with(index, scenarios)?;
        let options = Options {
            cache: false,
            ..Options::default()
        };
        let id = [assignment.exercises[index].id.clone()];
        let grader = self.machine.grader(&assignment, &id, options)?;
        let outcome = grader.grade(&super::reference(&assignment)?);
        let passes = |id: &String| {
            let mut checks = outcome
                .exercises
                .iter()
                .flat_map(|exercise| &exercise.checks);
            checks.any(|check| check.id == *id && check.mark.status == Status::Passed)
        };
        let ids = scenarios.iter().map(|scenario| scenario.id.clone());
        Ok(ids.filter(|id| !passes(id)).collect())
    }

    fn add_tests(&mut self, index: usize, mut tests: Vec<NewScenario>) -> Result<bool> {
        if !(self.builds)(&self.with(index, &tests)?, index)? {
            return Ok(false);
        }
        let mut failed = self.failed(index, &tests)?;
        let mut lenient = tests.clone();
        lenient.retain_mut(|test| failed.contains(&test.id) && test.relax());
        if !lenient.is_empty() {
            let still_failed = self.failed(index, &lenient)?;
            lenient.retain(|test| !still_failed.contains(&test.id));
        }
        for relaxed in lenient {
            failed.retain(|id| *id != relaxed.id);
            if let Some(test) = tests.iter_mut().find(|test| test.id == relaxed.id) {
                *test = relaxed;
            }
        }
        if !failed.is_empty() {
            self.gaps
                .push(message!("import-solution-fails", checks = failed));
        }
        self.text = scaffold::with_scenarios(&self.text, index, &tests);
        Ok(true)
    }

    fn add_calls(&mut self, index: usize) -> Result<bool> {
        // A call that needs nothing, so that the solution is built without a `main`.
        let idle = serde_yaml::Mapping::from_iter([("call".into(), "0".into())]);
        let assignment = self.with(index, &[NewScenario::new("idle").with("calls", vec![idle])])?;
        if !(self.builds)(&assignment, index)? {
            return Ok(false);
        }
        let exercise = &assignment.exercises[index];
        let sources = super::reference(&assignment)?.sources(exercise, &assignment, true);
        let sources = sources.unwrap_or_default();
        let root = sources.text(sources.main()).unwrap_or_default();
        let candidates = first_calls::candidates(exercise.recipe.language, &root);
        let all = Vec::from_iter(candidates.iter().flat_map(|(_, tries)| tries.clone()));
        let failed = if all.is_empty() {
            Vec::new()
        } else {
            self.failed(index, &all)?
        };
        let (mut kept, mut uncalled) = (Vec::new(), Vec::new());
        for (name, tries) in candidates {
            match tries.into_iter().find(|one| !failed.contains(&one.id)) {
                Some(scenario) => kept.push(scenario.named_after(&name)),
                None => uncalled.push(name),
            }
        }
        if kept.is_empty() {
            self.gaps
                .push(message!("new-no-call", exercise = exercise.id));
            return Ok(true);
        }
        if !uncalled.is_empty() {
            self.gaps.push(message!("new-uncalled", names = uncalled));
        }
        self.text = scaffold::with_scenarios(&self.text, index, &kept);
        Ok(true)
    }

    fn add_dialogue(&mut self, index: usize, typed: &[String]) -> Result<bool> {
        let blank = RecordedScenario {
            id: "first".to_owned(),
            ..RecordedScenario::default()
        };
        let drafted = Assignment::draft(self.folder.clone(), &self.text)?;
        let assignment = append::preview(&drafted, index, &blank)?;
        let (exercise, runner) = (&assignment.exercises[index], &self.machine.runner);
        let reference = super::reference(&assignment)?;
        let Ok(build) = self.machine.build(&assignment, exercise, &reference)? else {
            return (self.builds)(&assignment, index);
        };
        if exercise.recipe.language.calls().is_some()
            && is_idle(runner, &build.program, exercise.limits)?
        {
            return self.add_calls(index);
        }
        let scenario = first_run(runner, &build.program, exercise.limits, typed)?.map(|record| {
            RecordedScenario {
                seed: record.setup.seed,
                run: transcript::as_run(&record, exercise.matching),
                ..blank.clone()
            }
        });
        match scenario.and_then(|scenario| append::with_scenario(&self.text, index, &scenario)) {
            Some(edited) => self.text = edited,
            None => self
                .gaps
                .push(message!("new-unplayed", exercise = exercise.id)),
        }
        Ok(true)
    }
}
