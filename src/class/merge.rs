//! Joins the shards of a class into what a single run would have given.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::results::RESULTS;
use super::roll::Roll;
use crate::error::{Error, Result};
use crate::messages::message;
use crate::outcome::FORMAT_VERSION;
use crate::outcome::class::{Heading, Shard};

#[derive(Deserialize)]
struct Results {
    #[serde(flatten)]
    heading: Heading,
    students: Roll,
}

/// Each path is a `results.json` or its folder. That of a whole class counts as shard 1 of 1.
pub fn merge(first: &Path, others: &[PathBuf]) -> Result<(Heading, Roll)> {
    let (heading, shard, mut roll) = read(first)?;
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
            .try_for_each(|student| roll.add(&student?))?;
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
    roll.sort();
    Ok((heading, roll))
}

fn read(path: &Path) -> Result<(Heading, Shard, Roll)> {
    let path = &if path.is_dir() {
        path.join(RESULTS)
    } else {
        path.to_owned()
    };
    let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
    let Results {
        mut heading,
        students,
    } = serde_json::from_reader(BufReader::new(file)).map_err(|cause| {
        Error::call(message!(
            "merge-not-results",
            path = path.to_string_lossy(),
            cause = cause.to_string()
        ))
    })?;
    if heading.version > FORMAT_VERSION {
        return Err(Error::call(message!(
            "merge-newer",
            path = path.to_string_lossy(),
            version = heading.version
        )));
    }
    let shard = heading.shard.take().unwrap_or(Shard { index: 1, count: 1 });
    Ok((heading, shard, students))
}
