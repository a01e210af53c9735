//! Joins the shards of a class into what a single run would have given.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::decisions::migrate;
use super::results::RESULTS;
use super::spool::Spool;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::FORMAT_VERSION;
use crate::model::outcome::class::{Heading, Shard};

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
    let (heading, shard, mut spool) = read(first)?;
    let mut seen = BTreeSet::from([shard.index]);
    for path in others {
        let (other_heading, other_shard, students) = read(path)?;
        let (path, first) = (path.to_string_lossy(), first.to_string_lossy());
        if other_shard.count != shard.count
            || other_heading
                != (Heading {
                    ignored: other_heading.ignored.clone(),
                    kept: other_heading.kept.clone(),
                    ..heading.clone()
                })
        {
            return Err(Error::call(message!(
                "merge-mismatch",
                path = path,
                first = first
            )));
        }
        // Two markers' copies of one class differ only in their decisions.
        if shard.count == 1 {
            if is_same_class(&spool, &students)? {
                continue;
            }
            return Err(Error::call(message!(
                "merge-copies-differ",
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
    Ok((heading, spool))
}

fn is_same_class(one: &Spool, other: &Spool) -> Result<bool> {
    for (one, other) in one.students().zip(other.students()) {
        let (one, other) = (one?, other?);
        if one.result.mark != other.result.mark || one.digest(None) != other.digest(None) {
            return Ok(false);
        }
    }
    Ok(one.identities().len() == other.identities().len())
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
