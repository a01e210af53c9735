//! A folder of results, held open for marking: each decision is saved, then shown at once.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::gradebook::Gradebook;
use super::merge::{Results, complete, read_results};
use super::overview::Tally;
use super::teacher::{OVERRIDES, Settled, Teacher};
use super::{OutFolder, RESULTS, Slugs, Spool, publish, row};
use crate::course::decisions::{Action, Change, EVERYONE, History, store};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message};
use crate::model::outcome::class::{Heading, Overview};
use crate::model::outcome::decision::Decision;

pub struct Desk {
    pub heading: Heading,
    pub overview: Overview,
    pub marker: String,
    pub lang: Lang,
    folder: PathBuf,
    spool: Arc<Spool>,
    places: HashMap<String, usize>,
    teacher: Teacher,
    /// The students' feedback stays in the language that the class was graded in.
    output_lang: Lang,
    /// What was read, so that a regrade or a colleague's file is noticed.
    results_stamp: Stamp,
    decisions_stamp: Vec<Stamp>,
    /// Whether the files in the folder may be behind the decisions.
    is_behind: bool,
}

/// One decision to make or to take away.
pub struct Edit {
    /// The student's place in the class. A reusable comment is nobody's.
    pub student: Option<usize>,
    pub decision: Decision,
    pub removes: bool,
}

/// All that writing the outputs needs, so that marking can go on meanwhile.
pub struct Publication {
    folder: PathBuf,
    heading: Heading,
    spool: Arc<Spool>,
    teacher: Teacher,
    lang: Lang,
    results_stamp: Stamp,
}

/// Changes when a file does.
type Stamp = Option<(u64, u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok()?;
    Some((file.ino(), file.len(), file.mtime(), file.mtime_nsec()))
}

fn decisions_stamp(folder: &Path) -> Result<Vec<Stamp>> {
    let mut files = store::files(folder)?;
    files.push(folder.join(OVERRIDES));
    Ok(files.iter().map(|path| stamp(path)).collect())
}

impl Desk {
    pub fn open(folder: &Path, marker: &str, lang: Lang) -> Result<Self> {
        let (results_stamp, decisions_stamp) =
            (stamp(&folder.join(RESULTS)), decisions_stamp(folder)?);
        let Results {
            mut heading,
            lang: written_in,
            students: spool,
        } = read_results(&folder.join(RESULTS))?;
        if heading.shard.is_some() {
            return Err(Error::call(message!(
                "desk-shard",
                path = folder.to_string_lossy()
            )));
        }
        complete(&mut heading, &spool)?;
        let teacher = Teacher::reopen(folder, &heading, &spool)?;
        let (mut tally, mut is_behind) = (Tally::new(lang), false);
        for (place, slug) in Slugs::of_class(&spool.identities()).iter().enumerate() {
            let student = spool.student(place)?;
            let published = (student.mark, student.overrides.clone());
            let settled = teacher.settle(&heading, place, student);
            is_behind |=
                published.0 != settled.student.mark || published.1 != settled.student.overrides;
            tally.add(&settled, slug);
        }
        let ids = spool.identities().into_iter().map(|who| who.id.clone());
        let output_lang = [Lang::Fr, Lang::En]
            .into_iter()
            .find(|one| written_in.as_deref() == Some(one.code()));
        Ok(Self {
            overview: tally.finish(&heading, &teacher),
            heading,
            marker: marker.to_owned(),
            lang,
            folder: folder.to_owned(),
            places: ids.zip(0..).collect(),
            spool: Arc::new(spool),
            teacher,
            output_lang: output_lang.unwrap_or(lang),
            results_stamp,
            decisions_stamp,
            is_behind,
        })
    }

    /// Reads the folder again if anything but this desk has changed it.
    pub fn refresh(&mut self) -> Result<()> {
        if self.results_stamp != stamp(&self.folder.join(RESULTS))
            || self.decisions_stamp != decisions_stamp(&self.folder)?
        {
            *self = Self::open(&self.folder, &self.marker, self.lang)?;
        }
        Ok(())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn history(&self) -> &History {
        &self.teacher.history
    }

    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    pub fn student(&self, place: usize) -> Result<Settled> {
        Ok(self
            .teacher
            .settle(&self.heading, place, self.spool.student(place)?))
    }

    /// The names of the class's tables of marks.
    pub fn gradebooks(&self) -> Vec<&'static str> {
        let all = Gradebook::all(&self.overview, &self.teacher);
        all.iter().map(Gradebook::name).collect()
    }

    /// As it is now, with no wait for the students' pages.
    pub fn gradebook(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let mut all = Gradebook::all(&self.overview, &self.teacher).into_iter();
        let Some(gradebook) = all.find(|one| one.name() == name) else {
            return Ok(None);
        };
        let mut overview = Overview {
            rows: self.overview.rows.clone(),
            ..Overview::default()
        };
        if self.output_lang != self.lang {
            for (place, row) in overview.rows.iter_mut().enumerate() {
                *row = row::of(&self.student(place)?, &row.slug, self.output_lang);
            }
        }
        let mut content = Vec::new();
        gradebook.write(&mut content, &self.heading, &overview, self.output_lang)?;
        Ok(Some(content))
    }

    /// A name that no other marker will give to anything.
    pub fn new_id() -> Result<String> {
        Ok(format!(
            "{:016x}",
            getrandom::u64().map_err(|cause| io::Error::other(cause.to_string()))?
        ))
    }

    /// As one action.
    pub fn decide(&mut self, edits: Vec<Edit>) -> Result<()> {
        let mut changes = Vec::new();
        for Edit {
            student,
            decision,
            removes,
        } in edits
        {
            let mut change = Change {
                student: EVERYONE.to_owned(),
                decision,
                removes,
                ..Change::default()
            };
            if let Some(place) = student {
                let student = self.spool.student(place)?;
                // An extension holds whatever is handed in.
                if change.decision.due.is_none() {
                    change.work = Some(student.digest(change.decision.exercise.as_deref()));
                }
                change.student = student.identity.id;
            }
            change.replaces = self
                .history()
                .replaced_by(&change.student, &change.decision);
            changes.push(change);
        }
        let concerned = self.concerned_by(&changes);
        self.save(
            Action {
                changes,
                ..Action::default()
            },
            concerned,
        )
    }

    /// The actions that can be undone, the latest first. Rows of an overrides file have no time.
    pub fn undoable(&self) -> Vec<&Action> {
        let history = self.history();
        let is_live = |action: &&Action| {
            !action.at.is_empty() && !action.changes.is_empty() && !history.is_undone(action)
        };
        let mut actions: Vec<_> = history.actions().iter().rev().filter(is_live).collect();
        actions.sort_by(|a, b| b.at.cmp(&a.at));
        actions
    }

    /// The action named, or else this marker's last.
    pub fn undo(&mut self, id: Option<&str>) -> Result<()> {
        let is_meant =
            |action: &&Action| id.map_or(action.marker == self.marker, |id| action.id == id);
        let action = self.undoable().into_iter().find(is_meant);
        let action = action.ok_or_else(|| Error::call(message!("desk-nothing-to-undo")))?;
        let (undoes, concerned) = (Some(action.id.clone()), self.concerned_by(&action.changes));
        self.save(
            Action {
                undoes,
                ..Action::default()
            },
            concerned,
        )
    }

    fn concerned_by(&self, changes: &[Change]) -> HashSet<usize> {
        let mut ids = HashSet::new();
        for change in changes {
            match &change.decision.remark {
                Some(remark) if change.student == EVERYONE => {
                    ids.extend(self.history().users_of(remark))
                }
                _ => _ = ids.insert(&*change.student),
            }
        }
        ids.into_iter().filter_map(|id| self.place_of(id)).collect()
    }

    fn save(&mut self, mut action: Action, concerned: HashSet<usize>) -> Result<()> {
        action.id = Self::new_id()?;
        action.marker.clone_from(&self.marker);
        action.at = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true);
        // Distinct names must keep distinct files, even where they have no letter of ASCII.
        let mut name = Slugs::default().next(&self.marker);
        if name.starts_with('_') {
            name = blake3::hash(self.marker.as_bytes()).to_hex()[..8].to_owned();
        }
        store::append(&self.folder, &name, std::slice::from_ref(&action))?;
        self.decisions_stamp = decisions_stamp(&self.folder)?;
        self.teacher.history.add(action);
        self.is_behind = true;
        for place in concerned {
            let slug = &self.overview.rows[place].slug;
            self.overview.rows[place] = row::of(&self.student(place)?, slug, self.lang);
        }
        Ok(())
    }

    /// `None` when the files are up to date.
    pub fn start_publication(&mut self) -> Option<Publication> {
        std::mem::take(&mut self.is_behind).then(|| Publication {
            folder: self.folder.clone(),
            heading: self.heading.clone(),
            spool: Arc::clone(&self.spool),
            teacher: self.teacher.clone(),
            lang: self.output_lang,
            results_stamp: self.results_stamp,
        })
    }

    /// Takes what [`Publication::write`] returned.
    pub fn end_publication(&mut self, written: Result<Stamp>) -> Result<()> {
        self.is_behind |= written.is_err();
        if let Some(stamp) = written? {
            self.results_stamp = Some(stamp);
        }
        Ok(())
    }
}

impl Publication {
    /// Writes nothing over the results of a regrade, which the desk has yet to read.
    pub fn write(self) -> Result<Stamp> {
        let out = OutFolder::open(&self.folder)?;
        if stamp(&out.path(RESULTS)) != self.results_stamp {
            return Ok(None);
        }
        publish(&out, &self.heading, &self.spool, &self.teacher, self.lang)?;
        Ok(stamp(&out.path(RESULTS)))
    }
}
