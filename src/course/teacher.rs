//! All that people bring to a class's results: the worksheet, overrides files and the desk's decisions.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::merge::read_results;
use super::out_folder::OutFolder;
use super::overrides::{self, People};
use super::spool::Spool;
use super::worksheet::Worksheet;
use crate::course::decisions::{Action, History, settle, store};
use crate::model::error::Result;
use crate::model::outcome::class::{Heading, Identity, Member, Student};
use crate::model::outcome::decision::{Decision, Marked, Recorded};
use crate::report::html::Subject;

pub const WORKSHEET: &str = "worksheet.csv";
pub const OVERRIDES: &str = "overrides.csv";
/// An overrides file is never rewritten, so the work that each row judged is noted here.
const MEMORY: &str = ".bareme-overrides.json";

#[derive(Clone, Default, Serialize, Deserialize)]
struct Rows {
    /// They came from `--overrides`, where the desk cannot read them again.
    were_given: bool,
    actions: Vec<Action>,
}

#[derive(Clone)]
pub struct Teacher {
    pub overrides_path: PathBuf,
    pub worksheet: Option<Arc<Worksheet>>,
    /// Complete once [`Self::recall`] has run.
    pub history: History,
    rows: Rows,
    folder: PathBuf,
}

/// A student with all that is decided applied.
pub struct Settled {
    pub student: Student,
    pub marked: Marked,
    /// The members of a team who have a decision of their own.
    pub members: Vec<(Identity, Marked)>,
}

impl Settled {
    pub fn subject<'a>(&'a self, heading: &'a Heading) -> Subject<'a> {
        Subject {
            heading,
            student: &self.student,
            marked: &self.marked,
            members: &self.members,
        }
    }
}

impl Teacher {
    /// Checks the files against the class. Where none is given, the folder's own is used: an earlier
    /// worksheet must not keep stale marks.
    pub fn read(
        folder: &Path,
        overrides: &[PathBuf],
        worksheet: Option<&Path>,
        heading: &Heading,
        class: &[&Identity],
    ) -> Result<Self> {
        let own = |name| Some(folder.join(name)).filter(|path| path.exists());
        let worksheet = worksheet.map(PathBuf::from).or(own(WORKSHEET));
        let worksheet = worksheet
            .map(|path| Worksheet::read(&path, heading, class))
            .transpose()?;
        let people = People {
            class,
            worksheet: worksheet.as_ref(),
        };
        let mut rows = Rows {
            were_given: overrides.iter().any(|path| *path != folder.join(OVERRIDES)),
            actions: Vec::new(),
        };
        for path in overrides
            .iter()
            .chain(&own(OVERRIDES).filter(|_| overrides.is_empty()))
        {
            rows.actions.extend(overrides::read(path, heading, people)?);
        }
        let mut history = History::default();
        for path in store::files(folder)? {
            store::read(&path)?
                .into_iter()
                .for_each(|action| history.add(action));
        }
        Ok(Self {
            overrides_path: overrides.first().cloned().unwrap_or(folder.join(OVERRIDES)),
            worksheet: worksheet.map(Arc::new),
            history,
            rows,
            folder: folder.to_owned(),
        })
    }

    /// With the overrides that the last `grade` or `merge` was given.
    pub fn reopen(folder: &Path, heading: &Heading, spool: &Spool) -> Result<Self> {
        let mut teacher = Self::read(folder, &[], None, heading, &spool.identities())?;
        match teacher.remembered() {
            Some(rows) if rows.were_given => teacher.rows = rows,
            None if !teacher.overrides_path.exists() => teacher.rows = stored_rows(spool)?,
            _ => {}
        }
        teacher.recall(heading, spool)?;
        Ok(teacher)
    }

    fn remembered(&self) -> Option<Rows> {
        serde_json::from_slice(&fs::read(self.folder.join(MEMORY)).ok()?).ok()
    }

    /// Tells which work each row of the overrides judged, and adds the rows to the history. A row that
    /// is unchanged judged what it did before; one that was edited, the present work; and a new one,
    /// the work in the results that its author had open.
    pub fn recall(&mut self, heading: &Heading, spool: &Spool) -> Result<()> {
        let remembered = self.remembered().unwrap_or_default().actions;
        let by_id: HashMap<_, _> = remembered
            .iter()
            .map(|action| (&action.id, action))
            .collect();
        let mut subjects = History::default();
        remembered
            .iter()
            .for_each(|action| subjects.add(action.clone()));
        let earlier = std::cell::LazyCell::new(|| {
            let results = read_results(&self.folder).ok();
            results.filter(|results| results.heading.assignment == heading.assignment)
        });
        for action in &mut self.rows.actions {
            if let Some(known) = by_id.get(&action.id) {
                action.changes.clone_from(&known.changes);
                continue;
            }
            for change in action
                .changes
                .iter_mut()
                .filter(|one| one.decision.due.is_none())
            {
                let Some(present) = student_of(spool, &change.student)? else {
                    continue;
                };
                let exercise = change.decision.exercise.as_deref();
                change.work = Some(present.digest(exercise));
                if subjects
                    .replaced_by(&change.student, &change.decision)
                    .is_empty()
                    && let Some(earlier) = &*earlier
                    && let Some(past) = student_of(&earlier.students, &change.student)?
                    && past.work != present.work
                {
                    change.work = Some(past.digest(exercise));
                }
            }
        }
        for action in &self.rows.actions {
            self.history.add(action.clone());
        }
        Ok(())
    }

    pub(super) fn draft_memory(&self, out: &OutFolder) -> io::Result<()> {
        out.write(MEMORY, |file| {
            file.write_all(&serde_json::to_vec(&self.rows)?)
        })
    }

    /// `place` is the student's in the class.
    pub fn settle(&self, heading: &Heading, place: usize, mut student: Student) -> Settled {
        let rows: Vec<_> = self
            .worksheet
            .iter()
            .flat_map(|sheet| sheet.participants_of(place))
            .collect();
        if let Some(worksheet) = &self.worksheet {
            worksheet.describe(place, &mut student.identity);
        }
        let recorded = self.history.of(&student.identity.id);
        let marked = settle(&student, heading, &recorded, None);
        let decisions = |recorded: &[Recorded]| -> Vec<Decision> {
            recorded.iter().map(|one| one.decision.clone()).collect()
        };
        student.mark = marked.final_mark();
        student.overrides = decisions(&marked.applied);
        student.members.clear();
        let mut members = Vec::new();
        for row in rows.into_iter().filter(|row| row.is_member) {
            let (id, name) = (row.number.clone(), row.name.clone());
            let mut mark = student.mark;
            if recorded
                .iter()
                .any(|one| one.decision.member.as_ref() == Some(&id))
            {
                let own = settle(&student, heading, &recorded, Some(&id));
                let applied = decisions(&own.applied).into_iter();
                student
                    .overrides
                    .extend(applied.filter(|one| one.member.is_some()));
                mark = own.final_mark();
                let who = Identity {
                    id: id.clone(),
                    name: name.clone(),
                    ..Identity::default()
                };
                members.push((who, own));
            }
            student.members.push(Member {
                id,
                name,
                account: row.account.clone(),
                mark,
            });
        }
        Settled {
            student,
            marked,
            members,
        }
    }
}

fn student_of(spool: &Spool, id: &str) -> Result<Option<Student>> {
    Ok(spool
        .place_of(id)
        .map(|place| spool.student(place))
        .transpose()?)
}

/// Results that have no memory beside them still list the overrides that they were made with.
fn stored_rows(spool: &Spool) -> Result<Rows> {
    let mut actions = Vec::new();
    for student in spool.students() {
        let student = student?;
        for decision in student.overrides {
            actions.push(overrides::action(OVERRIDES, &student.identity.id, decision));
        }
    }
    Ok(Rows {
        were_given: true,
        actions,
    })
}

/// Brings the decisions kept in `from` to the results that are made of it.
pub fn carry_decisions(from: &Path, to: &Path) -> Result<()> {
    let mut known = std::collections::HashSet::new();
    for path in store::files(to)? {
        known.extend(store::read(&path)?.into_iter().map(|action| action.id));
    }
    for path in store::files(from)? {
        let mut actions = store::read(&path)?;
        actions.retain(|action| known.insert(action.id.clone()));
        if !actions.is_empty() {
            store::append(
                to,
                &path.file_stem().unwrap_or_default().to_string_lossy(),
                &actions,
            )?;
        }
    }
    Ok(())
}
