//! `--against`: earlier work to compare a class with. It is kept in the folder of results, a file an
//! author, so that the desk and later gradings have it too.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Submitted;
use crate::course::merge::read_results;
use crate::course::{Intake, OutFolder, RESULTS, grading};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::class::{Heading, Identity};
use crate::spec::Assignment;

const FOLDER: &str = ".bareme-against";

#[derive(Serialize, Deserialize)]
pub struct EarlierWork {
    pub id: String,
    pub name: String,
    /// The name of the folder or the archive that it was in.
    pub origin: String,
    /// By exercise.
    pub work: BTreeMap<String, Submitted>,
}

fn file(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number}.json"))
}

/// From a folder of results.
pub fn read(results: &Path, number: usize) -> io::Result<EarlierWork> {
    let bytes = fs::read(file(&results.join(FOLDER), number))?;
    Ok(serde_json::from_slice(&bytes)?)
}

pub fn all(results: &Path) -> impl Iterator<Item = io::Result<EarlierWork>> {
    let numbers = (0..).take_while(|&number| file(&results.join(FOLDER), number).exists());
    numbers.map(|number| read(results, number))
}

/// Replaces the earlier work that the folder keeps, if any is named. Each path is a folder of results
/// or, given the assignment, a class's submissions.
pub fn keep(
    out: &OutFolder,
    paths: &[PathBuf],
    heading: &Heading,
    assignment: Option<&Assignment>,
) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let unwritable = |cause| Error::unwritable(&out.path(""), cause);
    let (folder, mut count) = (out.draft_folder(FOLDER).map_err(unwritable)?, 0);
    for path in paths {
        let (before, shown) = (count, path.to_string_lossy());
        let whole = path
            .canonicalize()
            .map_err(|cause| Error::unreadable(path, cause))?;
        if out
            .path("")
            .canonicalize()
            .is_ok_and(|own| whole.starts_with(own))
        {
            return Err(Error::call(message!("against-itself", path = shown)));
        }
        let origin = whole.file_name().unwrap_or_default().to_string_lossy();
        for_each_author(path, assignment, |who, mut work| {
            work.retain(|exercise, _| heading.column(exercise).is_some());
            if !work.is_empty() {
                let earlier = EarlierWork {
                    id: who.id.clone(),
                    name: who.name.clone(),
                    origin: origin.to_string(),
                    work,
                };
                let json = serde_json::to_vec(&earlier).map_err(io::Error::from)?;
                fs::write(file(&folder, count), json).map_err(unwritable)?;
                count += 1;
            }
            Ok(())
        })?;
        if count == before {
            let exercises = Vec::from_iter(heading.exercises.iter().map(|one| &*one.id));
            return Err(Error::call(message!(
                "against-nothing",
                path = shown,
                exercises = exercises
            )));
        }
    }
    out.commit().map_err(unwritable)
}

/// Brings along the earlier work of the first merged folder that has any, unless `out` has its own.
pub fn inherit(out: &OutFolder, merged: &[PathBuf]) -> io::Result<()> {
    let has_some = |results: &Path| results.join(FOLDER).is_dir();
    match merged.iter().find(|one| has_some(one)) {
        Some(source) if !has_some(&out.path("")) => {
            let folder = out.draft_folder(FOLDER)?;
            for (number, earlier) in all(source).enumerate() {
                fs::write(file(&folder, number), serde_json::to_vec(&earlier?)?)?;
            }
            out.commit()
        }
        _ => Ok(()),
    }
}

fn for_each_author(
    path: &Path,
    assignment: Option<&Assignment>,
    mut take: impl FnMut(&Identity, BTreeMap<String, Submitted>) -> Result<()>,
) -> Result<()> {
    let is_results = path.ends_with(RESULTS) || path.join(RESULTS).is_file();
    let (Some(assignment), false) = (assignment, is_results) else {
        for student in read_results(path)?.students.students() {
            let student = student?;
            take(
                &student.identity,
                Submitted::all(&student.work, &student.result),
            )?;
        }
        return Ok(());
    };
    let intake = Intake::open(path, &[], assignment)?;
    for hand_in in &intake.hand_ins {
        let (submission, mut all) = (intake.load(hand_in), BTreeMap::new());
        for exercise in &assignment.exercises {
            if let Some(work) = grading::work(assignment, exercise, &submission) {
                let submitted = Submitted {
                    sources: work.sources,
                    wrong_answers: None,
                };
                all.insert(exercise.id.clone(), submitted);
            }
        }
        take(&hand_in.identity, all)?;
    }
    Ok(())
}
