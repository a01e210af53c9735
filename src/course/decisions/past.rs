//! What each regrade replaced, and when. A colleague's overrides file may be read days after it was
//! written, and its rows must not be taken to judge work or points that came in between.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::log::{Maxima, Seen};
use crate::model::atomic_file;
use crate::model::error::Result;
use crate::model::outcome::class::{Heading, Student};
use crate::model::outcome::decision::Decision;

const FILE: &str = ".bareme-regrades.json";
/// FAT and zip round the time of a file by this much.
const ROUNDING: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub struct PastResults {
    until: SystemTime,
    maxima: Maxima,
    /// By student, the digest of each exercise's work, and of all of it under `""`. Only those whose
    /// work was replaced are here.
    work: BTreeMap<String, BTreeMap<String, String>>,
}

impl PastResults {
    /// Those that are being replaced now.
    pub fn new(heading: &Heading) -> Self {
        Self {
            until: SystemTime::now(),
            maxima: Maxima::of(heading),
            work: BTreeMap::new(),
        }
    }

    pub fn add_work(&mut self, student: &Student) {
        let ids = student.result.exercises.iter().map(|one| Some(&*one.id));
        let entry = |id: Option<&str>| (id.unwrap_or_default().to_owned(), student.digest(id));
        let digests = ids.chain([None]).map(entry).collect();
        self.work.insert(student.identity.id.clone(), digests);
    }

    /// Adds them to the folder's, unless the `present` results have the same work and points.
    pub fn save(self, folder: &Path, present: &Heading) -> Result<()> {
        if self.work.is_empty() && self.maxima == Maxima::of(present) {
            return Ok(());
        }
        let mut all = Self::read(folder);
        all.push(self);
        let json = serde_json::to_vec(&all).map_err(io::Error::from)?;
        atomic_file::replace(&folder.join(FILE), &json)
    }

    fn read(folder: &Path) -> Vec<Self> {
        let bytes = fs::read(folder.join(FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Those that the folder has replaced since `file` was last saved, the oldest first.
    pub fn since(file: &Path, folder: &Path) -> Vec<Self> {
        let Ok(saved) = fs::metadata(file).and_then(|file| file.modified()) else {
            return Vec::new();
        };
        let mut all = Self::read(folder);
        all.retain(|one| (one.until.duration_since(saved)).is_ok_and(|gap| gap > ROUNDING));
        all
    }
}

/// Makes `seen` what the author of a decision had in front of them before all those regrades.
pub fn backdate(seen: &mut Seen, student: &str, decision: &Decision, past: &[PastResults]) {
    let max = past.first().and_then(|first| first.maxima.at(decision));
    if seen.out_of.is_some() && max.is_some() && max != seen.out_of {
        (seen.out_of, seen.level) = (max, None);
    }
    let work = past.iter().find_map(|one| one.work.get(student));
    let work = work.and_then(|all| all.get(decision.exercise.as_deref().unwrap_or_default()));
    if seen.work.is_some() && work.is_some() && work != seen.work.as_ref() {
        seen.work = work.cloned();
        (seen.automatic, seen.source, seen.quote) = (None, None, None);
    }
}
