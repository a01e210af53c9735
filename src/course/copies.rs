//! Tells which of several copies of one class's results is the newest, so that merging them never
//! undoes a regrade. Clocks are not asked: a folder lists the results that it has held.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::RESULTS;
use super::decisions::digest;
use super::merge::{Results, read_results, same_run};
use super::regrade::earlier_results;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::class::{Heading, Identity};

const HISTORY: &str = ".bareme-history";

/// A digest of each set of results that a folder has held, the present one last.
#[derive(Clone, Default)]
pub struct History(Vec<String>);

impl History {
    /// `results` are those at `path`. A shard has none.
    pub fn of(path: &Path, results: &Results) -> Result<Self> {
        if results.heading.shard.is_some() {
            return Ok(Self::default());
        }
        let text = folder_of(path).and_then(|dir| std::fs::read_to_string(dir.join(HISTORY)).ok());
        let text = text.unwrap_or_default();
        let mut states: Vec<_> = text.split_whitespace().map(str::to_owned).collect();
        states.push(state(results)?);
        states.dedup();
        Ok(Self(states))
    }

    pub fn is_newer_than(&self, other: &Self) -> bool {
        self.0.len() > other.0.len() && other.0.last().is_some_and(|last| self.0.contains(last))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        atomic_file::replace(&folder.join(HISTORY), self.0.join("\n").as_bytes())
    }
}

/// A digest of all that `grade` gave, and of nothing that a marker decides.
pub fn state(results: &Results) -> Result<String> {
    let mut parts = vec![scheme(&results.heading)];
    for student in results.students.students() {
        let student = student?;
        let who = &student.identity;
        let time = (who.handed_in, who.timing);
        let work = (student.digest(None), student.result.mark);
        parts.push(digest(&(&who.id, time, work)));
    }
    Ok(digest(&parts))
}

fn scheme(heading: &Heading) -> String {
    let policy = (&heading.exercises, heading.late, heading.scale);
    digest(&(&heading.assignment, heading.seed, policy))
}

/// The folder of results that `merge` was given, by its name or by its `results.json`.
pub fn folder_of(path: &Path) -> Option<&Path> {
    if path.is_dir() {
        return Some(path);
    }
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    path.ends_with(RESULTS)
        .then(|| parent.unwrap_or(Path::new(".")))
}

struct ClassCopy<'a> {
    path: &'a Path,
    results: Results,
    history: History,
}

impl<'a> ClassCopy<'a> {
    fn new(path: &'a Path, results: Results) -> Result<Self> {
        Ok(Self {
            path,
            history: History::of(path, &results)?,
            results,
        })
    }

    /// Whether the students who are in both have the same work and the same automatic marks. So
    /// must their dates be, unless the command `has_a_worksheet` that settles them.
    fn agrees_with(&self, other: &Self, has_a_worksheet: bool) -> Result<bool> {
        let dates = |who: &Identity| (who.handed_in, who.timing.due);
        let ids = self.results.students.identities().into_iter();
        let places: HashMap<_, usize> = ids.map(|who| &who.id).zip(0..).collect();
        for theirs in other.results.students.students() {
            let theirs = theirs?;
            if let Some(&place) = places.get(&theirs.identity.id) {
                let own = self.results.students.student(place)?;
                if own.result.mark != theirs.result.mark
                    || own.digest(None) != theirs.digest(None)
                    || (!has_a_worksheet && dates(&own.identity) != dates(&theirs.identity))
                {
                    return Ok(false);
                }
            }
        }
        Ok(scheme(&self.results.heading) == scheme(&other.results.heading))
    }

    fn refusal(&self, code: &str, other: &Self) -> Error {
        let (path, first) = (other.path.to_string_lossy(), self.path.to_string_lossy());
        Error::call(message!(code, path = path, first = first))
    }
}

/// The results that count among those at `first`, the `others`, and those that `out` already holds.
pub fn newest(
    first: (&Path, Results),
    others: &[PathBuf],
    out: &Path,
    has_a_worksheet: bool,
) -> Result<Results> {
    let mut copies = vec![ClassCopy::new(first.0, first.1)?];
    for path in others {
        copies.push(ClassCopy::new(path, read_results(path)?)?);
    }
    copies.sort_by_key(|copy| Reverse(copy.history.0.len()));
    let newest = copies.remove(0);
    for other in &copies {
        if newest.history.is_newer_than(&other.history) {
            continue;
        }
        let [one, two] = [&newest, other].map(|copy| &copy.results);
        if two.heading.shard.is_some() || one.heading.assignment != two.heading.assignment {
            return Err(newest.refusal("merge-mismatch", other));
        }
        let is_same_class = same_run(&one.heading, &two.heading)
            && one.students.identities().len() == two.students.identities().len();
        if !is_same_class || !newest.agrees_with(other, has_a_worksheet)? {
            return Err(newest.refusal("merge-copies-differ", other));
        }
    }
    if let Some(own) = earlier_results(out, &newest.results.heading)? {
        let own = ClassCopy::new(out, own)?;
        if own.history.is_newer_than(&newest.history) {
            return Ok(own.results);
        }
        if !newest.history.is_newer_than(&own.history)
            && !own.agrees_with(&newest, has_a_worksheet)?
        {
            return Err(own.refusal("merge-copies-differ", &newest));
        }
    }
    Ok(newest.results)
}
