//! Brings the rows of overrides files into the log. A row that leaves a file which is read again is
//! withdrawn, and nothing else withdraws it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::log::{Action, Change, Log, Seen, digest};
use super::past::{PastResults, backdate};
use super::standing::{Graded, standing};
use crate::course::overrides::{OverrideRow, OverridesFile};
use crate::course::spool::Spool;
use crate::model::error::Result;
use crate::model::messages::message;
use crate::model::outcome::class::Heading;
use crate::model::outcome::decision::Decision;

pub const OVERRIDES: &str = "overrides.csv";

/// What an overrides file held when it was last read. It decides nothing, and stays out of the log
/// because a colleague's copy of the folder has an `overrides.csv` of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// Absolute. Empty where only the file's name is known, or not even that.
    pub path: PathBuf,
    /// From the folder of results, which may have moved together with the file.
    pub relative: PathBuf,
    /// By the fingerprint of each row, the ids of its actions.
    pub rows: BTreeMap<String, Vec<String>>,
}

impl Bookmark {
    /// With no rows. A pipe has none, since it is never the same file twice.
    pub fn of(file: &Path, folder: &Path) -> Option<Self> {
        let folder = folder.canonicalize().ok()?;
        let file = std::path::absolute(file).ok()?;
        let path = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
        let shared = path.components().zip(folder.components());
        let shared = shared.take_while(|(a, b)| a == b).count();
        let up = folder.components().skip(shared);
        let up = up.map(|_| Component::ParentDir);
        let relative = up.chain(path.components().skip(shared)).collect();
        (path.is_file() && path.to_str().is_some()).then(|| Self {
            relative,
            path,
            rows: BTreeMap::new(),
        })
    }

    /// Whether it is of the folder's own `overrides.csv`.
    pub fn is_own(&self) -> bool {
        !self.has_only_a_name() && self.relative == Path::new(OVERRIDES)
    }

    fn has_only_a_name(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    fn is_of(&self, file: &Self) -> bool {
        if self.has_only_a_name() {
            !file.is_own() && file.path.file_name() == Some(self.relative.as_os_str())
        } else {
            self.path == file.path || self.relative == file.relative
        }
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        self.rows.values().flatten()
    }
}

/// A class's results, for finding what a row judged.
pub struct Class<'a> {
    heading: &'a Heading,
    students: Option<&'a Spool>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Class<'a> {
    /// Without students, rows can only be checked.
    pub fn new(heading: &'a Heading, students: Option<&'a Spool>) -> Self {
        let identities = students.into_iter().flat_map(Spool::identities);
        Self {
            heading,
            students,
            places: identities.map(|who| &*who.id).zip(0..).collect(),
        }
    }

    fn seen(&self, log: &Log, student: &str, decision: &Decision) -> Result<Option<Seen>> {
        let Some((students, &place)) = self.students.zip(self.places.get(student)) else {
            return Ok(None);
        };
        let student = students.student(place)?;
        let graded = Graded::new(&student, &standing(log, self.heading, &student));
        Ok(Some(graded.seen(&student, self.heading, decision)))
    }
}

pub struct Importer<'a> {
    pub log: &'a mut Log,
    pub bookmarks: &'a mut Vec<Bookmark>,
    pub folder: &'a Path,
    pub present: &'a Class<'a>,
    /// The results that the author of a new row had open, where a regrade is replacing them.
    pub earlier: Option<&'a Class<'a>>,
}

/// One file as it is being read.
struct Reading {
    name: String,
    /// The ids of what it held last time.
    held: HashSet<String>,
    added: Vec<Action>,
    /// The results that have been replaced since it was saved.
    past: Vec<PastResults>,
}

impl Importer<'_> {
    /// Returns the actions that it has added to the log.
    pub fn read(&mut self, file: &OverridesFile) -> Result<Vec<Action>> {
        let mut bookmark = Bookmark::of(&file.path, self.folder);
        let is_this_file = |old: &mut Bookmark| bookmark.as_ref().is_some_and(|new| old.is_of(new));
        let before: Vec<_> = self.bookmarks.extract_if(.., is_this_file).collect();
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let mut reading = Reading {
            name: name.into_owned(),
            held: before.iter().flat_map(Bookmark::ids).cloned().collect(),
            added: Vec::new(),
            past: PastResults::since(&file.path, self.folder),
        };
        let fingerprints = file.rows.iter().map(|row| digest(&row.normalised()));
        let fingerprints: Vec<_> = fingerprints.collect();
        let mut origins = before.clone();
        origins.extend(self.under_other_names(&fingerprints));
        let (mut rows, mut lines) = (BTreeMap::new(), HashMap::new());
        for (row, fingerprint) in file.rows.iter().zip(fingerprints) {
            // An unchanged row is not read again: the spec may no longer have its check, or its points.
            let mut known = origins.iter().filter_map(|old| old.rows.get(&fingerprint));
            let live = known.find(|ids| ids.iter().all(|id| self.is_live(id)));
            // It is still in this copy of the file, and was withdrawn from a colleague's.
            let mut own = before.iter().filter_map(|old| old.rows.get(&fingerprint));
            let has_stayed = before.iter().all(|old| old.rows.contains_key(&fingerprint));
            let withdrawn =
                own.find(|ids| has_stayed && ids.iter().all(|id| self.log.is_undone(id)));
            let logged = || self.logged_row(&row.student, &fingerprint, &reading.name);
            let ids = match live.cloned().or_else(logged).or(withdrawn.cloned()) {
                Some(ids) => ids,
                None => self.add_row(file, row, &fingerprint, &mut reading)?,
            };
            let actions = ids.iter().filter_map(|id| self.log.action(id));
            for change in actions.flat_map(|action| &action.changes) {
                let subject = (change.student.clone(), change.decision.subject());
                if let Some(line) = lines
                    .insert(subject, row.line)
                    .filter(|line| *line != row.line)
                {
                    return Err(file.fault(row, message!("overrides-twice", line = line)));
                }
            }
            rows.insert(fingerprint, ids);
        }
        let elsewhere = self.bookmarks.iter().filter(|other| other.path.exists());
        let still_held = rows.values().flatten();
        let still_held: HashSet<_> = still_held
            .chain(elsewhere.flat_map(Bookmark::ids))
            .collect();
        for id in before.iter().flat_map(Bookmark::ids) {
            if !still_held.contains(id) && self.is_live(id) {
                let withdrawal = Action {
                    imported: true,
                    undoes: Some(id.clone()),
                    ..Action::new(&reading.name)
                };
                reading.added.push(withdrawal.named_by_content());
            }
        }
        for action in &reading.added {
            self.log.add(action.clone());
        }
        if let Some(mut bookmark) = bookmark.take() {
            bookmark.rows = rows;
            self.bookmarks.push(bookmark);
        }
        Ok(reading.added)
    }

    /// The files that one with these rows may be, renamed or copied: those that are gone, and those
    /// whose rows it has to the last.
    fn under_other_names(&self, fingerprints: &[String]) -> Vec<Bookmark> {
        let rows: HashSet<_> = fingerprints.iter().collect();
        let may_be_it = |other: &&Bookmark| {
            !other.path.exists() || other.rows.keys().all(|row| rows.contains(row))
        };
        self.bookmarks.iter().filter(may_be_it).cloned().collect()
    }

    /// The actions of this very row, where the log and the file came into the folder without a bookmark.
    fn logged_row(&self, student: &str, fingerprint: &str, name: &str) -> Option<Vec<String>> {
        let actions = self.log.all(student).map(|entry| entry.action);
        let same = actions.filter(|one| one.row == fingerprint && one.marker == name);
        let ids = same.map(|one| one.id.clone());
        let ids: Vec<_> = ids.filter(|id| self.is_live(id)).collect();
        (!ids.is_empty()).then_some(ids)
    }

    fn is_live(&self, id: &str) -> bool {
        self.log.action(id).is_some() && !self.log.is_undone(id)
    }

    /// The live rows of this student on the subject of `decision`, from this file or one of its name.
    fn earlier_rows(&self, student: &str, decision: &Decision, file: &Reading) -> Vec<&Action> {
        let subject = decision.subject();
        let entries = self.log.all(student);
        let entries = entries.filter(|entry| entry.change.decision.subject() == subject);
        let actions = entries.map(|entry| entry.action);
        let is_a_row = |one: &&Action| {
            let is_its_own = one.marker == file.name || file.held.contains(&one.id);
            one.imported && is_its_own && self.is_live(&one.id)
        };
        actions.filter(is_a_row).collect()
    }

    /// What this very row judged before it was withdrawn, unless it once judged what it would `now`.
    fn seen_before(&self, student: &str, decision: &Decision, now: &Seen) -> Option<Seen> {
        let mut same: Vec<_> = self.log.all(student).collect();
        same.retain(|one| {
            let is_withdrawn = one.action.imported && self.log.is_undone(&one.action.id);
            is_withdrawn && one.change.decision == *decision
        });
        if same.iter().any(|one| one.change.seen == *now) {
            return None;
        }
        let entry = same.into_iter().min_by_key(|one| one.id())?;
        Some(entry.change.seen.clone())
    }

    fn add_row(
        &mut self,
        file: &OverridesFile,
        row: &OverrideRow,
        fingerprint: &str,
        reading: &mut Reading,
    ) -> Result<Vec<String>> {
        let (student, form) = (&row.student, row.form());
        let now = form.decisions(self.present.heading);
        let then = self
            .earlier
            .and_then(|class| form.decisions(class.heading).ok());
        let (decisions, was_valid, is_valid) = match (then, now) {
            (Some(then), Ok(now)) if then != now => (now, false, true),
            (Some(then), now) => (then, true, now.is_ok()),
            (None, now) => (now.map_err(|why| file.fault(row, why))?, false, true),
        };
        let mut ids = Vec::new();
        for decision in decisions {
            let rows = self.earlier_rows(student, &decision, reading);
            // The file may have moved, or come with a colleague's copy of the folder.
            if let Some(same) = rows.iter().find(|one| one.changes[0].decision == decision) {
                ids.push(same.id.clone());
                continue;
            }
            let edited = rows.iter().find(|one| reading.held.contains(&one.id));
            // The old row may stay in a colleague's copy of the file, and is no rival there.
            let replaces = edited
                .iter()
                .flat_map(|old| old.changes[0].replaces.iter().chain([&old.id]));
            let replaces = replaces.cloned().collect();
            let edited = edited.map(|action| &action.changes[0]);
            // Editing a row is how its author confirms it on the present work.
            let mut seen = None;
            if let Some(earlier) = self.earlier
                && was_valid
                && (edited.is_none() || !is_valid)
            {
                seen = earlier.seen(self.log, student, &decision)?;
            }
            if seen.is_none() {
                seen = self.present.seen(self.log, student, &decision)?;
            }
            let mut seen = seen.unwrap_or_default();
            if edited.is_none() {
                backdate(&mut seen, student, &decision, &reading.past);
            }
            // New words alone must not change what the mark is out of.
            if let Some(edited) = edited.filter(|old| old.decision.mark == decision.mark) {
                seen.out_of = edited.seen.out_of.or(seen.out_of);
            }
            // An older file that is put back was not written for the present work or points.
            let seen = self.seen_before(student, &decision, &seen).unwrap_or(seen);
            let change = Change {
                student: student.clone(),
                decision,
                seen,
                replaces,
                ..Change::default()
            };
            let action = self.new_action(&reading.name, fingerprint, change);
            ids.push(action.id.clone());
            if self.log.action(&action.id).is_none() {
                self.log.add(action.clone());
                reading.added.push(action);
            }
        }
        Ok(ids)
    }

    fn new_action(&self, name: &str, fingerprint: &str, change: Change) -> Action {
        let mut action = Action {
            imported: true,
            row: fingerprint.to_owned(),
            changes: vec![change],
            ..Action::new(name)
        }
        .named_by_content();
        // A row that comes back after it was withdrawn is a new action.
        while self.log.is_undone(&action.id) {
            action = action.named_by_content();
        }
        action
    }
}
