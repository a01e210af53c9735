//! Joins the shards of a class into what a single run would have given.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::results::RESULTS;
use super::spool::Spool;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::class::{CheckScheme, Heading, Shard};
use crate::model::outcome::{AdjustmentKind, FORMAT_VERSION};

#[derive(Deserialize)]
pub struct Results {
    #[serde(flatten)]
    pub heading: Heading,
    /// The code of the language that it was written in.
    pub lang: Option<String>,
    pub students: Spool,
}

/// Each path is a `results.json` or its folder. That of a whole class counts as shard 1 of 1.
pub fn merge(first: &Path, others: &[PathBuf]) -> Result<(Heading, Spool)> {
    let (mut heading, shard, mut spool) = read(first)?;
    let mut seen = BTreeSet::from([shard.index]);
    for path in others {
        let (other_heading, other_shard, students) = read(path)?;
        let (path, first) = (path.to_string_lossy(), first.to_string_lossy());
        if other_shard.count != shard.count
            || other_heading
                != (Heading {
                    ignored: other_heading.ignored.clone(),
                    ..heading.clone()
                })
        {
            return Err(Error::call(message!(
                "merge-mismatch",
                path = path,
                first = first
            )));
        }
        if !seen.insert(other_shard.index) {
            return Err(Error::call(message!(
                "merge-twice",
                index = other_shard.index,
                path = path
            )));
        }
        students
            .students()
            .try_for_each(|student| spool.add(&student?))?;
    }
    let missing: Vec<_> = (1..=shard.count)
        .filter(|index| !seen.contains(index))
        .take(20)
        .collect();
    if !missing.is_empty() {
        return Err(Error::call(message!(
            "merge-missing",
            count = shard.count,
            missing = missing
        )));
    }
    spool.sort();
    complete(&mut heading, &spool)?;
    Ok((heading, spool))
}

fn read(path: &Path) -> Result<(Heading, Shard, Spool)> {
    let Results {
        mut heading,
        students,
        ..
    } = read_results(path)?;
    let shard = heading.shard.take().unwrap_or(Shard { index: 1, count: 1 });
    Ok((heading, shard, students))
}

/// From a `results.json` or its folder.
pub fn read_results(path: &Path) -> Result<Results> {
    let path = &if path.is_dir() {
        path.join(RESULTS)
    } else {
        path.to_owned()
    };
    let shown = path.to_string_lossy();
    let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
    let results: Results = serde_json::from_reader(BufReader::new(file)).map_err(|cause| {
        Error::call(message!(
            "merge-not-results",
            path = shown,
            cause = cause.to_string()
        ))
    })?;
    let version = results.heading.version;
    if version > FORMAT_VERSION {
        return Err(Error::call(message!(
            "merge-newer",
            path = shown,
            version = version
        )));
    }
    Ok(results)
}

/// Results of the first release do not list the spec's checks, which their students still show.
pub fn complete(heading: &mut Heading, spool: &Spool) -> Result<()> {
    if heading
        .exercises
        .iter()
        .any(|column| !column.checks.is_empty())
    {
        return Ok(());
    }
    for student in spool.students() {
        for (column, exercise) in heading.exercises.iter_mut().zip(student?.result.exercises) {
            for check in &exercise.checks {
                if column.check(&check.id).is_none() {
                    column.checks.push(CheckScheme {
                        id: check.id.clone(),
                        max: check.mark.max,
                        cap: None,
                        by_hand: false,
                    });
                }
            }
            for cap in exercise
                .adjustments
                .iter()
                .filter(|one| one.kind == AdjustmentKind::Cap)
            {
                let causes = column
                    .checks
                    .iter_mut()
                    .filter(|check| cap.cause.contains(&check.id));
                causes.for_each(|check| check.cap = Some(cap.rate));
            }
        }
    }
    Ok(())
}
