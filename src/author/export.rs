//! Copies of an assignment that need no solution beside them: one for students, one for a platform.

use std::sync::Arc;

use super::transcript;
use crate::grade::judge;
use crate::grade::submission::Submission;
use crate::grade::{Machine, Options};
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::spec::{Assignment, Export, Play, SpecFolder};
use crate::text::decode;

/// Where a student's folder keeps its spec. Being hidden, it is never taken for the student's work.
pub const PACK_FOLDER: &str = ".bareme";

/// What students may have: the spec under `.bareme/` without its hidden checks, the starter code
/// and the statement.
pub fn student_pack(machine: &Machine, assignment: &Assignment, seed: u64) -> Result<Files> {
    let mut spec = frozen(machine, assignment, seed)?;
    if let Some(doubt) = spec.doubt() {
        return Err(Error::spec(assignment.folder.spec_label(), doubt));
    }
    spec.remove_hidden_checks();
    let inside = |(name, content)| (format!("{PACK_FOLDER}/{name}"), content);
    let mut files: Files = spec.into_files()?.into_iter().map(inside).collect();
    files.extend(starter(assignment)?);
    for file in assignment.statement.iter().flat_map(|one| &one.files) {
        if files.iter().all(|(name, _)| *name != file.0) {
            files.push(file.clone());
        }
    }
    refuse_solutions(assignment, &files).map(|()| files)
}

/// The assignment that a students' pack holds.
pub fn reopen(pack: &Files) -> Result<Assignment> {
    let folder = tempfile::tempdir()?;
    pack.iter()
        .try_for_each(|(name, content)| atomic_file::replace(&folder.path().join(name), content))?;
    Assignment::load(&folder.path().join(PACK_FOLDER))
}

/// The spec with every check, its generated scenarios frozen, and no solution: what a platform needs.
pub fn frozen_spec(machine: &Machine, assignment: &Assignment, seed: u64) -> Result<Files> {
    frozen(machine, assignment, seed)?.into_files()
}

/// The files that students start from, named from their own folder.
pub fn starter(assignment: &Assignment) -> Result<Files> {
    let Some(under) = assignment.folders.starter.as_deref() else {
        return Ok(Files::new());
    };
    let fault = |cause| {
        Error::spec(
            format!("{} > starter", assignment.folder.spec_label()),
            cause,
        )
    };
    let resolved = |name: &str| assignment.folder.path_of(name)?.canonicalize().ok();
    let folders = &assignment.folders;
    let private = [&folders.reference, &folders.alternatives, &folders.wrong].map(Option::as_deref);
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

fn frozen<'a>(machine: &Machine, assignment: &'a Assignment, seed: u64) -> Result<Export<'a>> {
    let options = Options {
        seed,
        ..Options::default()
    };
    let grader = machine.grader(assignment, &[], options)?;
    let mut spec = Export::new(assignment);
    for exercise in &assignment.exercises {
        for scenario in &exercise.scenarios {
            if let Play::Calls(calls) = &scenario.play
                && scenario.needs_reference()
            {
                let answers = judge::reference_answers(grader.setting(exercise), scenario, calls)?;
                spec.freeze_calls(exercise, &scenario.check.id, calls, answers);
            }
            if let Play::Tests(suite) = &scenario.play
                && let Some(names) = judge::listed_tests(grader.setting(exercise), scenario, suite)?
            {
                spec.freeze_tests(&exercise.id, &scenario.check.id, names);
            }
            let Play::Generated(generator) = &scenario.play else {
                continue;
            };
            let mut runs = Vec::new();
            for (name, record) in
                judge::reference_runs(grader.setting(exercise), scenario, generator)?
            {
                runs.push((name, transcript::as_run(&record, scenario.matching)));
            }
            spec.freeze(
                &exercise.id,
                &scenario.check.id,
                scenario.setup(seed).seed,
                runs,
            );
        }
    }
    Ok(spec)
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
            files.iter().find(|(_, content)| {
                sources
                    .content(unit)
                    .is_some_and(|own| **own == decode::source(content))
            })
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
