//! Reads what earlier releases stored in a folder of results. No other file knows their formats.
//!
//! - The first release kept decisions only as `overrides` in `results.json`, which listed no checks.
//! - The second kept the desk's as lines with no `version`, and imported rows in a file of their own.
//!   Neither said what a mark was out of.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::import::{Bookmark, OVERRIDES};
use super::log::{Action, BANK, Change, Maxima, VERSION};
use super::standing::Graded;
use crate::course::spool::Spool;
use crate::model::error::{Error, Result};
use crate::model::outcome::AdjustmentKind;
use crate::model::outcome::class::{CheckScheme, Heading, Source, Student};
use crate::model::source::extension_of;

const ROWS: &str = ".bareme-overrides.json";

#[derive(Deserialize)]
struct StoredRows {
    /// They came from `--overrides`, and only the names of those files are known.
    were_given: bool,
    actions: Vec<Action>,
}

/// Lists the spec's checks from the students' results, where the heading has none.
pub fn complete(heading: &mut Heading, students: &Spool) -> Result<()> {
    let mut columns = heading.exercises.iter();
    if columns.any(|column| !column.checks.is_empty()) {
        return Ok(());
    }
    for student in students.students() {
        for (column, exercise) in heading.exercises.iter_mut().zip(student?.result.exercises) {
            for check in &exercise.checks {
                if column.check(&check.id).is_none() {
                    column.checks.push(CheckScheme {
                        id: check.id.clone(),
                        max: check.mark.max,
                        ..CheckScheme::default()
                    });
                }
            }
            let adjustments = exercise.adjustments.iter();
            for cap in adjustments.filter(|one| one.kind == AdjustmentKind::Cap) {
                let checks = column.checks.iter_mut();
                for check in checks.filter(|check| cap.cause.contains(&check.id)) {
                    check.cap = Some(cap.rate);
                }
            }
        }
    }
    Ok(())
}

/// Earlier releases kept other files beside a program's own: no `.hpp`, and any `.h`. Where `now` is the
/// same work but for that, the `stored` student takes its sources, and what was decided of theirs holds.
pub fn sources(stored: &mut Student, now: &Student) {
    if !stored.versions.present.is_empty() {
        return;
    }
    let exercises = stored.work.keys().map(|id| Some(&**id));
    let mut digests: Vec<_> = exercises
        .chain([None])
        .map(|id| stored.digest(id))
        .collect();
    for (id, work) in &mut stored.work {
        let (Some(present), Some(main)) = (now.work.get(id), work.sources.first()) else {
            continue;
        };
        let is_own = |one: &&Source| extension_of(&one.name) == extension_of(&main.name);
        let is_kept = |old: &Source| {
            let mut same_name = present.sources.iter().filter(|new| new.name == old.name);
            same_name.all(|new| new == old)
        };
        let [before, after] = [&*work, present].map(|one| one.sources.iter().filter(is_own));
        if before.eq(after) && work.sources.iter().all(is_kept) {
            work.clone_from(present);
        }
    }
    let exercises = stored.work.keys().map(|id| Some(&**id));
    let unchanged: Vec<_> = exercises
        .chain([None])
        .map(|id| stored.digest(id))
        .collect();
    digests.retain(|digest| !unchanged.contains(digest));
    stored.versions.aliases.extend(digests);
}

/// The decisions that lie outside the log of a folder which has no bookmarks yet, and those bookmarks.
/// Without a folder, `results` stand alone.
pub fn rows(
    folder: Option<&Path>,
    (heading, students): (&Heading, &Spool),
    has_log: bool,
) -> Result<(Vec<Action>, Vec<Bookmark>)> {
    let own = folder.and_then(|folder| Bookmark::of(&folder.join(OVERRIDES), folder));
    let stored = folder.map(|folder| folder.join(ROWS));
    let (mut actions, own) = match stored.filter(|path| path.exists()) {
        Some(path) => {
            let bytes = std::fs::read(&path).map_err(|cause| Error::unreadable(&path, cause))?;
            let rows: StoredRows =
                serde_json::from_slice(&bytes).map_err(|cause| Error::unreadable(&path, cause))?;
            (rows.actions, if rows.were_given { None } else { own })
        }
        None if has_log => return Ok(Default::default()),
        // A file with only its header cannot be where the overrides came from.
        None => (listed(heading, students)?, own.filter(has_rows)),
    };
    let mut bookmarks: Vec<Bookmark> = Vec::new();
    for action in &mut actions {
        action.imported = true;
        let mut bookmark = own.clone().unwrap_or_else(|| Bookmark {
            relative: PathBuf::from(&action.marker),
            ..Bookmark::default()
        });
        let known = bookmarks
            .iter()
            .position(|one| one.relative == bookmark.relative);
        bookmark = known.map_or(bookmark, |index| bookmarks.remove(index));
        let id = action.id.clone();
        bookmark.rows.insert(id.clone(), vec![id]);
        bookmarks.push(bookmark);
    }
    Ok((actions, bookmarks))
}

fn has_rows(file: &Bookmark) -> bool {
    let bytes = std::fs::read(&file.path).unwrap_or_default();
    bytes.trim_ascii().contains(&b'\n')
}

/// Results that have no log beside them still list the decisions that they were made with.
fn listed(heading: &Heading, students: &Spool) -> Result<Vec<Action>> {
    let mut actions = Vec::new();
    for student in students.students() {
        let student = student?;
        for decision in &student.overrides {
            let mut seen = Graded::new(&student, &[]).seen(&student, heading, decision);
            (seen.source, seen.quote) = (None, None);
            let change = Change {
                student: student.identity.id.clone(),
                decision: decision.clone(),
                seen,
                ..Change::default()
            };
            let action = Action {
                imported: true,
                changes: vec![change],
                ..Action::new(OVERRIDES)
            };
            actions.push(action.named_by_content());
        }
    }
    Ok(actions)
}

/// Notes what the old lines' marks were out of, before a regrade changes it. A folder of the second
/// release needs this even with no such line, since a colleague's may come later.
pub fn maxima<'a>(
    folder: Option<&Path>,
    heading: &Heading,
    mut actions: impl Iterator<Item = &'a Action> + Clone,
) -> Option<Action> {
    let is_old = folder.is_some_and(|folder| folder.join(ROWS).exists())
        || actions.clone().any(|action| action.version < VERSION);
    let note = Action {
        maxima: Some(Maxima::of(heading)),
        ..Action::new("bareme")
    };
    (is_old && actions.all(|action| action.maxima.is_none())).then(|| note.named_by_content())
}

/// The same decisions, as today's lines would give them. The files are never rewritten.
pub fn upgrade(actions: Vec<Action>) -> Vec<Action> {
    let notes = actions.iter().filter(|action| action.maxima.is_some());
    let note = notes.min_by_key(|action| &action.id);
    let maxima = note.and_then(|action| action.maxima.clone());
    let mut upgraded = Vec::new();
    for mut action in actions {
        if action.version >= VERSION {
            upgraded.push(action);
            continue;
        }
        let definition = |id: &String| format!("{id}-comment");
        for change in &mut action.changes {
            if change.student == BANK {
                change.seen.maxima.clone_from(&maxima);
                let split: Vec<_> = change.replaces.iter().map(definition).collect();
                change.replaces.extend(split);
            } else {
                change.seen.out_of = maxima.as_ref().and_then(|all| all.at(&change.decision));
            }
        }
        // A reusable comment was defined by the action of its first use, and undone with it.
        let is_definition = |change: &mut Change| change.student == BANK;
        let mut apart = Action {
            id: definition(&action.id),
            undoes: action.undoes.as_ref().map(definition),
            ..Action::new(&action.marker)
        };
        if action.changes.len() > 1 {
            apart.changes = action.changes.extract_if(.., is_definition).collect();
        }
        if apart.undoes.is_some() || !apart.changes.is_empty() {
            upgraded.push(apart);
        }
        upgraded.push(action);
    }
    upgraded
}
