//! Joins the shards of a class into what a single run would have given.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::copies;
use super::decisions::migrate;
use super::results::RESULTS;
use super::spool::Spool;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::FORMAT_VERSION;
use crate::model::outcome::class::Heading;

#[derive(Deserialize)]
pub struct Results {
    #[serde(flatten)]
    pub heading: Heading,
    /// The code of the language that it was written in.
    pub lang: Option<String>,
    pub students: Spool,
}

/// Each path is a `results.json` or its folder: shards, or copies of a whole class.
pub fn merge(
    first: &Path,
    others: &[PathBuf],
    out: &Path,
    has_a_worksheet: bool,
) -> Result<(Heading, Spool)> {
    let mut results = read_results(first)?;
    let Some(shard) = results.heading.shard.take() else {
        let newest = copies::newest((first, results), others, out, has_a_worksheet)?;
        return Ok((newest.heading, newest.students));
    };
    let (heading, mut spool) = (results.heading, results.students);
    let mut seen = BTreeSet::from([shard.index]);
    for path in others {
        let Results {
            heading: mut other,
            students,
            ..
        } = read_results(path)?;
        let (path, first) = (path.to_string_lossy(), first.to_string_lossy());
        let other_shard = other.shard.take().filter(|one| one.count == shard.count);
        let (Some(other_shard), true) = (other_shard, same_run(&heading, &other)) else {
            return Err(Error::call(message!(
                "merge-mismatch",
                path = path,
                first = first
            )));
        };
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
    Ok((heading, spool))
}

/// Whether both come from one spec, one seed and one list of students.
pub fn same_run(one: &Heading, other: &Heading) -> bool {
    *other
        == Heading {
            ignored: other.ignored.clone(),
            kept: other.kept.clone(),
            ..one.clone()
        }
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
    let mut results: Results = serde_json::from_reader(BufReader::new(file)).map_err(|cause| {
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
    migrate::complete(&mut results.heading, &results.students)?;
    Ok(results)
}
