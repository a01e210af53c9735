//! Rewrites a spec so that it needs no solution beside it, and gathers the files that it names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::written::{self, Many, Scalar};
use super::{Answered, Assignment, Check, Exercise, FILE_NAME, Play, RecordedRun, calls, yaml};
use crate::lang::calls::Call;
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::{Message, Text, message};
use crate::model::outcome::tidy;
use crate::model::source::is_pattern;

/// A copy of a spec, without its folders of solutions.
pub struct Export<'a> {
    assignment: &'a Assignment,
    written: written::Assignment,
}

impl<'a> Export<'a> {
    pub fn new(assignment: &'a Assignment) -> Self {
        let mut written = written::Assignment {
            id: Some(Scalar(assignment.id.clone())),
            reference: None,
            alternatives: None,
            wrong: None,
            starter: None,
            ..assignment.written.clone()
        };
        for exercise in &mut written.exercises {
            // It quotes the reference.
            exercise.free = None;
        }
        Self {
            assignment,
            written,
        }
    }

    fn scenario(&mut self, exercise: &str, id: &str) -> Option<&mut written::Scenario> {
        let mut exercises = self.written.exercises.iter_mut();
        let exercise = exercises.find(|one| *one.id == *exercise)?;
        let mut scenarios = exercise.scenarios.iter_mut().flatten();
        scenarios.find(|one| *one.id == *id)
    }

    /// Puts named runs of the reference in the place of a generated scenario.
    pub fn freeze(
        &mut self,
        exercise: &str,
        id: &str,
        seed: u64,
        runs: Vec<(String, RecordedRun)>,
    ) {
        let Some(scenario) = self.scenario(exercise, id) else {
            return;
        };
        let named = |(name, run): (String, RecordedRun)| written::Run {
            name: Some(Scalar(name)),
            ..run.written()
        };
        scenario.runs = Some(runs.into_iter().map(named).collect());
        scenario.seed = Some(seed);
        (scenario.generate, scenario.args) = (None, None);
    }

    /// Writes out each call, with what the reference returns where the spec left that to it.
    pub fn freeze_calls(
        &mut self,
        exercise: &Exercise,
        id: &str,
        calls: &[Call],
        answers: Vec<Answered>,
    ) {
        if let Some(harness) = exercise.recipe.language.calls()
            && let Some(scenario) = self.scenario(&exercise.id, id)
        {
            let answered = calls.iter().zip(answers);
            let frozen =
                answered.map(|(call, answer)| calls::frozen(call, answer, harness.notation()));
            (scenario.calls, scenario.cases, scenario.each) = (Some(frozen.collect()), None, None);
        }
    }

    /// Writes down which tests the reference ran.
    pub fn freeze_tests(&mut self, exercise: &str, id: &str, names: Vec<String>) {
        if let Some(scenario) = self.scenario(exercise, id) {
            scenario.listed = Some(Many(names));
        }
    }

    /// The files of the suites that are left. Those of a visible check hold no hidden test, and a hidden
    /// check's copy of one takes its place.
    fn test_files(&mut self) -> BTreeMap<String, Arc<[u8]>> {
        let mut suites = Vec::new();
        for exercise in &self.assignment.exercises {
            for scenario in &exercise.scenarios {
                if let Play::Tests(suite) = &scenario.play
                    && let Some(written) = self.scenario(&exercise.id, &scenario.check.id)
                {
                    let is_left = |name: &String| {
                        let is_there =
                            |(path, _): &(String, _)| path.starts_with(&moved_inside(name));
                        is_pattern(name) || suite.files.files.iter().any(is_there)
                    };
                    written
                        .tests
                        .iter_mut()
                        .for_each(|names| names.0.retain(is_left));
                    suites.push((is_hidden(&scenario.check), &suite.files.files));
                }
            }
        }
        suites.sort_by_key(|(is_hidden, _)| *is_hidden);
        suites
            .into_iter()
            .flat_map(|(_, files)| files.clone())
            .collect()
    }

    /// Why the files of the visible checks may give a hidden test away. The frozen lists show the tests
    /// that only a run names, such as a parameter that a hidden pattern picks.
    pub fn doubt(&mut self) -> Option<Message> {
        let (mut shown, mut declared, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for exercise in &self.assignment.exercises {
            for scenario in &exercise.scenarios {
                let Play::Tests(suite) = &scenario.play else {
                    continue;
                };
                let written = self.scenario(&exercise.id, &scenario.check.id);
                let listed = written.and_then(|written| written.listed.clone());
                let listed = listed.map(|names| names.0).unwrap_or_default();
                if suite.doubt.is_some() {
                    return suite.doubt.clone();
                } else if is_hidden(&scenario.check) {
                    hidden.extend(listed.into_iter().map(|name| (suite, name)));
                } else {
                    shown.extend(listed);
                    declared.extend(suite.declared());
                }
            }
        }
        let (_, name) = hidden.into_iter().find(|(suite, whole)| {
            whole.split_once("::").is_some_and(|(file, name)| {
                let source = suite.framework.declared_name(name);
                let is_picked_alone = !suite.selects(file, &source);
                (is_picked_alone || !shown.contains(whole))
                    && declared.contains(&(file.to_owned(), source))
            })
        })?;
        Some(message!("hidden-test-not-apart", name = name))
    }

    pub fn remove_hidden_checks(&mut self) {
        let exercises = self.written.exercises.iter_mut();
        let exercises = exercises.filter(|one| !super::policy::stands_alone(one));
        for (written, exercise) in exercises.zip(&self.assignment.exercises) {
            if exercise.checks().into_iter().any(is_hidden) {
                // The points that stay are the visible checks' alone.
                written.rubric = None;
                remove_hidden(written, exercise);
                self.written.points = None;
            }
        }
    }

    /// The spec's text and the files that it still needs, all moved inside one folder.
    pub fn into_files(mut self) -> Result<Files> {
        let folder = &self.assignment.folder;
        let mut files = BTreeMap::new();
        for name in Assignment::draft(folder.clone(), &self.text())?.files_read {
            let content = folder.read(&name);
            let content = content.map_err(|cause| Error::unreadable(name.as_ref(), cause))?;
            files.insert(moved_inside(&name), content.into());
        }
        files.extend(self.test_files());
        for name in self.written.exercises.iter_mut().flat_map(file_names) {
            *name = moved_inside(name);
        }
        self.written.statement = self.written.statement.map(|names| match names {
            Text::Single(name) => Text::Single(moved_inside(&name)),
            Text::Both { fr, en } => Text::Both {
                fr: moved_inside(&fr),
                en: moved_inside(&en),
            },
        });
        files.insert(FILE_NAME.to_owned(), self.text().as_bytes().into());
        Ok(files.into_iter().collect())
    }

    fn text(&self) -> String {
        yaml::to_string(&self.written)
    }
}

fn is_hidden(check: &Check) -> bool {
    !check.visibility.is_visible()
}

/// A rule or a referee with one hidden check goes whole, since its text would give that check away.
/// The checks that stay keep their worth.
fn remove_hidden(written: &mut written::Exercise, exercise: &Exercise) {
    let mut weight = 0.0;
    let mut stays = |checks: Vec<&Check>| {
        let is_visible = !checks.iter().copied().any(is_hidden);
        if is_visible {
            weight += checks.iter().map(|check| check.weight).sum::<f64>();
        }
        is_visible
    };
    keep(
        &mut written.rules,
        exercise.rules.iter().map(|rule| stays(rule.checks())),
    );
    keep(
        &mut written.scenarios,
        exercise
            .scenarios
            .iter()
            .map(|scenario| stays(scenario.checks())),
    );
    if written.scenarios.is_none() {
        (
            written.behaviours,
            written.memory_checks,
            written.leak_checks,
        ) = (None, None, None);
        written.race_checks = None;
    }
    keep(
        &mut written.behaviours,
        exercise
            .behaviours
            .iter()
            .map(|behaviour| stays(vec![&behaviour.check])),
    );
    if weight == 0.0 {
        (
            written.rules,
            written.scenarios,
            written.behaviours,
            written.memory_checks,
        ) = (None, None, None, None);
        (written.leak_checks, written.race_checks, written.warnings) = (None, None, None);
    }
    let total: f64 = exercise.checks().iter().map(|check| check.weight).sum();
    written.points = Scalar(tidy(exercise.points * weight / total).to_string());
}

fn keep<T>(list: &mut Option<Vec<T>>, stays: impl Iterator<Item = bool>) {
    let kept = list
        .take()
        .into_iter()
        .flatten()
        .zip(stays)
        .filter_map(|(item, stays)| stays.then_some(item));
    *list = Some(kept.collect::<Vec<_>>()).filter(|kept| !kept.is_empty());
}

/// The values that are paths, or patterns of paths.
fn file_names(exercise: &mut written::Exercise) -> Vec<&mut String> {
    fn all(list: &mut Option<Many>) -> impl Iterator<Item = &mut String> {
        list.iter_mut().flat_map(|list| &mut list.0)
    }
    let mut names: Vec<_> = all(&mut exercise.provided).collect();
    let crates = exercise.crates.iter_mut().flatten().map(|(_, value)| value);
    let mut scalars: Vec<_> = crates
        .filter(|value| crate::lang::Crate::is_file(value))
        .collect();
    scalars.extend(
        exercise
            .rules
            .iter_mut()
            .flatten()
            .flat_map(|rule| &mut rule.given),
    );
    for scenario in exercise.scenarios.iter_mut().flatten() {
        names.extend(all(&mut scenario.referee));
        scalars.extend(scenario.model.iter_mut().map(|model| &mut model.script));
        scalars.extend(scenario.figure.iter_mut().chain(&mut scenario.driver));
        scalars.extend(scenario.io.iter_mut().chain(&mut scenario.output_file));
        names.extend(all(&mut scenario.tests));
        let runs = scenario.runs.iter_mut().flatten();
        scalars.extend(runs.flat_map(|run| &mut run.output_file));
        scalars.extend(
            scenario
                .files
                .iter_mut()
                .chain(&mut scenario.writes)
                .flatten()
                .map(|(_, file)| file),
        );
    }
    names.extend(scalars.into_iter().map(|scalar| &mut scalar.0));
    names
}

pub fn moved_inside(name: &str) -> String {
    let parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
    parts
        .map(|part| if part == ".." { "_parent" } else { part })
        .collect::<Vec<_>>()
        .join("/")
}
