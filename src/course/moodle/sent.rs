//! `moodle-sent.json`: what `push` has sent. A save is noted before it is made, so that the next run can
//! tell its own marks from a colleague's, wherever this one was cut off.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::api::Grade;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};

const SENT: &str = "moodle-sent.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    pub grade: f64,
    /// Of the grade, the comment, the page and the hand-in.
    pub digest: String,
    /// What Moodle had just before.
    pub before: Grade,
    /// What was read back.
    pub after: Option<Grade>,
    /// The words of the comments that were sent, this one last.
    pub comments: Vec<String>,
}

impl Sent {
    /// Whether Moodle took it, given what Moodle has `now`.
    pub fn has_arrived(&self, now: Grade) -> bool {
        match self.after {
            Some(after) => after.is(Some(self.grade)),
            None => now.is(Some(self.grade)) && now != self.before,
        }
    }
}

pub struct Journal {
    path: PathBuf,
    assignment: String,
    /// By assignment, then by user.
    all: BTreeMap<String, BTreeMap<u64, Sent>>,
}

impl Journal {
    /// `assignment` tells it from any other that these results were once made for.
    pub fn read(folder: &Path, assignment: String) -> Result<Self> {
        let path = folder.join(SENT);
        let all = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => BTreeMap::new(),
            Err(cause) => return Err(Error::unreadable(&path, cause)),
            Ok(bytes) => {
                serde_json::from_slice(&bytes).map_err(|cause| Error::unreadable(&path, cause))?
            }
        };
        Ok(Self {
            path,
            assignment,
            all,
        })
    }

    pub fn get(&self, user: u64) -> Option<&Sent> {
        self.all.get(&self.assignment)?.get(&user)
    }

    pub fn note(&mut self, user: u64, sent: Sent) -> Result<()> {
        self.all
            .entry(self.assignment.clone())
            .or_default()
            .insert(user, sent);
        atomic_file::replace_with(&self.path, |out| Ok(serde_json::to_writer(out, &self.all)?))
    }
}
