//! Copies of an assignment that need no solution beside them: one for students, one for a platform.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::transcript;
use crate::error::{Error, Result};
use crate::grade::{Grader, Marker, Options};
use crate::judge;
use crate::launch::Files;
use crate::messages::message;
use crate::outcome::tidy;
use crate::spec::script::Scripts;
use crate::spec::written::{self, Many, Scalar};
use crate::spec::{Assignment, Check, Exercise, FILE_NAME, Play, SpecFolder, expected_output_of};
use crate::submission::Submission;

/// Where a student's folder keeps its spec. Being hidden, it is never taken for the student's work.
pub const PACK_FOLDER: &str = ".bareme";

/// What students may have: the spec under `.bareme/` without its hidden checks, and the starter code.
pub fn student_pack(grader: &Grader, assignment: &Assignment, seed: u64) -> Result<Files> {
    let mut spec = frozen(grader, assignment, seed)?;
    for (written, exercise) in spec.exercises.iter_mut().zip(&assignment.exercises) {
        if exercise.checks().into_iter().any(is_hidden) {
            remove_hidden(written, exercise);
            spec.points = None;
        }
    }
    let inside = |(name, content)| (format!("{PACK_FOLDER}/{name}"), content);
    let mut files: Files = with_its_files(spec, &assignment.folder)?
        .into_iter()
        .map(inside)
        .collect();
    files.extend(starter(assignment)?);
    refuse_solutions(assignment, &files).map(|()| files)
}

/// The spec with every check, its generated scenarios frozen, and no solution: what a platform needs.
pub fn frozen_spec(grader: &Grader, assignment: &Assignment, seed: u64) -> Result<Files> {
    with_its_files(frozen(grader, assignment, seed)?, &assignment.folder)
}

/// The files that students start from, named from their own folder.
pub fn starter(assignment: &Assignment) -> Result<Files> {
    let Some(under) = assignment.written.starter.as_deref() else {
        return Ok(Files::new());
    };
    let fault = |cause| {
        Error::spec(
            format!("{} > starter", assignment.folder.spec_label()),
            cause,
        )
    };
    let resolved = |name: &str| assignment.folder.path_of(name)?.canonicalize().ok();
    let written = &assignment.written;
    let private = [&written.reference, &written.alternatives, &written.wrong].map(Option::as_deref);
    let holds = |name| {
        resolved(name)
            .zip(resolved(under))
            .is_some_and(|(inner, top)| inner.starts_with(top))
    };
    if private.into_iter().flatten().chain(["."]).any(holds) {
        return Err(fault(message!("starter-holds-answers")));
    }
    let mut files = Files::new();
    for name in assignment.folder.list(under) {
        let inner = name
            .strip_prefix(under)
            .unwrap_or(&name)
            .trim_start_matches('/');
        // A repository's history may well hold the solution, and so may a build or a backup.
        if !inner
            .split('/')
            .any(|part| matches!(part, ".git" | "target") || part.ends_with('~'))
        {
            files.push((inner.to_owned(), read(&assignment.folder, &name)?));
        }
    }
    if files.is_empty() {
        Err(fault(message!("spec-no-match", value = under)))
    } else {
        Ok(files)
    }
}

fn frozen(grader: &Grader, assignment: &Assignment, seed: u64) -> Result<written::Assignment> {
    let marker = grader.marker(
        assignment,
        &[],
        Options {
            seed,
            ..Options::default()
        },
    )?;
    let mut spec = written::Assignment {
        id: Some(Scalar(assignment.id.clone())),
        reference: None,
        alternatives: None,
        wrong: None,
        starter: None,
        ..assignment.written.clone()
    };
    for (written, exercise) in spec.exercises.iter_mut().zip(&assignment.exercises) {
        // It quotes the reference.
        written.free = None;
        freeze_generated(&marker, written, exercise)?;
    }
    Ok(spec)
}

fn freeze_generated(
    marker: &Marker,
    written: &mut written::Exercise,
    exercise: &Exercise,
) -> Result<()> {
    for (written, scenario) in written
        .scenarios
        .iter_mut()
        .flatten()
        .zip(&exercise.scenarios)
    {
        let Play::Generated(generator) = &scenario.play else {
            continue;
        };
        let runs = judge::reference_runs(marker.setting(exercise), scenario, generator)?;
        let run = |(name, record): (String, _)| written::Run {
            name: Some(Scalar(name)),
            ..transcript::as_run(&record, scenario.mode)
        };
        written.runs = Some(runs.into_iter().map(run).collect());
        written.seed = Some(scenario.setup(marker.options.seed).seed);
        (written.generate, written.args) = (None, None);
    }
    Ok(())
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
        weight += checks
            .iter()
            .filter(|_| is_visible)
            .map(|check| check.weight)
            .sum::<f64>();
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
        (written.behaviours, written.memory_checks) = (None, None);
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

/// The spec's text and the files that it names, all moved inside one folder.
fn with_its_files(mut spec: written::Assignment, folder: &SpecFolder) -> Result<Files> {
    let mut names = Vec::new();
    for exercise in &mut spec.exercises {
        for pattern in exercise
            .scenarios
            .iter_mut()
            .flatten()
            .flat_map(|scenario| &mut scenario.io)
        {
            let inputs = folder.matching(pattern).unwrap_or_default();
            names.extend(
                inputs
                    .into_iter()
                    .flat_map(|input| [expected_output_of(&input), input]),
            );
            pattern.0 = moved_inside(pattern);
        }
        for scenario in exercise.scenarios.iter().flatten() {
            names.extend(imported_files(scenario, folder)?);
        }
        for name in file_names(exercise) {
            names.push(std::mem::replace(name, moved_inside(name)));
        }
    }
    let mut files = BTreeMap::new();
    for name in names {
        files.insert(moved_inside(&name), read(folder, &name)?);
    }
    let text = serde_yaml::to_string(&spec).map_err(std::io::Error::other)?;
    files.insert(FILE_NAME.to_owned(), text.as_bytes().into());
    Ok(files.into_iter().collect())
}

fn imported_files(scenario: &written::Scenario, folder: &SpecFolder) -> Result<Vec<String>> {
    let source = |name: &str| Ok(crate::spec::decode(&read(folder, name)?).unwrap_or_default());
    let settings = scenario.settings.clone().unwrap_or_default();
    let scripts = Scripts::load(written::items(&scenario.referee), settings, source)?;
    Ok(scripts.imported_files().cloned().collect())
}

fn file_names(exercise: &mut written::Exercise) -> Vec<&mut String> {
    fn all(list: &mut Option<Many>) -> impl Iterator<Item = &mut String> {
        list.iter_mut().flat_map(|list| &mut list.0)
    }
    let mut names: Vec<_> = all(&mut exercise.provided).collect();
    let crates = exercise.crates.iter_mut().flatten().map(|(_, value)| value);
    let mut scalars: Vec<_> = crates.filter(|value| value.ends_with(".rs")).collect();
    scalars.extend(
        exercise
            .rules
            .iter_mut()
            .flatten()
            .flat_map(|rule| &mut rule.given),
    );
    for scenario in exercise.scenarios.iter_mut().flatten() {
        names.extend(all(&mut scenario.referee));
        scalars.extend(scenario.figure.iter_mut().chain(&mut scenario.driver));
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

fn moved_inside(name: &str) -> String {
    let parts = name.split('/').filter(|part| !matches!(*part, "" | "."));
    parts
        .map(|part| if part == ".." { "_parent" } else { part })
        .collect::<Vec<_>>()
        .join("/")
}

fn read(folder: &SpecFolder, name: &str) -> Result<Arc<[u8]>> {
    Ok(folder
        .read(name)
        .map_err(|cause| Error::unreadable(name.as_ref(), cause))?
        .into())
}

/// A key such as `given` can name the solution itself.
fn refuse_solutions(assignment: &Assignment, files: &Files) -> Result<()> {
    let Some(Ok(reference)) = assignment.reference().map(|path| Submission::load(&path)) else {
        return Ok(());
    };
    for sources in assignment
        .exercises
        .iter()
        .flat_map(|exercise| reference.sources(exercise, assignment, false))
    {
        let is_there = |unit: &String| {
            files
                .iter()
                .find(|(_, content)| sources.content(unit) == Some(content))
        };
        if let Some(copies) = sources
            .units
            .iter()
            .map(is_there)
            .collect::<Option<Vec<_>>>()
            && let Some((name, _)) = copies.first()
        {
            return Err(Error::spec(
                assignment.folder.spec_label(),
                message!("pack-holds-solution", name = name),
            ));
        }
    }
    Ok(())
}
