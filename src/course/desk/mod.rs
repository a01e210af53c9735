//! A folder of results, held open for marking: each decision is saved, then shown at once.

mod actions;
#[cfg(test)]
mod model;
mod summary;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use actions::Viewed;

use super::decisions::import::OVERRIDES;
use super::decisions::{Log, store};
use super::gradebook::Gradebook;
use super::marking::{Marking, Settled};
use super::merge::{Results, read_results};
use super::overview::Tally;
use super::similarity::Corpus;
use super::{OutFolder, RESULTS, Slugs, Spool, publish, row};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message};
use crate::model::outcome::class::{Heading, Overview};
use summary::StudentSummary;

pub struct Desk {
    pub heading: Heading,
    pub overview: Overview,
    /// In the order of the overview's rows.
    pub summaries: Vec<StudentSummary>,
    pub marker: String,
    pub lang: Lang,
    folder: PathBuf,
    spool: Arc<Spool>,
    places: HashMap<String, usize>,
    marking: Marking,
    /// The students' feedback stays in the language that the class was graded in.
    pub output_lang: Lang,
    /// What was read, so that a regrade or a colleague's file is noticed.
    results_stamp: Stamp,
    decisions_stamp: BTreeMap<PathBuf, Stamp>,
    revision: usize,
    /// By id, the revision that brought each action. Those made here have 0.
    arrivals: HashMap<String, usize>,
    /// Whether the files in the folder may be behind the decisions.
    is_behind: bool,
}

/// All that writing the outputs needs, so that marking can go on meanwhile.
pub struct Publication {
    folder: PathBuf,
    heading: Heading,
    spool: Arc<Spool>,
    marking: Marking,
    lang: Lang,
    results_stamp: Stamp,
}

/// Changes when a file does.
type Stamp = Option<(u64, u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok()?;
    Some((file.ino(), file.len(), file.mtime(), file.mtime_nsec()))
}

fn decisions_stamp(folder: &Path) -> Result<BTreeMap<PathBuf, Stamp>> {
    let mut files = store::files(folder)?;
    files.push(folder.join(OVERRIDES));
    Ok(files
        .iter()
        .map(|path| (path.clone(), stamp(path)))
        .collect())
}

impl Desk {
    pub fn open(folder: &Path, marker: &str, lang: Lang) -> Result<Self> {
        store::restore(folder)?;
        let (results_stamp, decisions_stamp) =
            (stamp(&folder.join(RESULTS)), decisions_stamp(folder)?);
        let results = read_results(&folder.join(RESULTS))?;
        if results.heading.shard.is_some() {
            let path = folder.to_string_lossy();
            return Err(Error::call(message!("desk-shard", path = path)));
        }
        let marking = Marking::open(folder, &results)?;
        let Results {
            heading,
            lang: written_in,
            students: spool,
        } = results;
        let (mut summaries, mut corpus) = (Vec::new(), Corpus::new(&heading));
        let (mut tally, mut is_behind) = (Tally::new(lang), false);
        for (place, slug) in Slugs::of_class(&spool.identities()).iter().enumerate() {
            let student = spool.student(place)?;
            let published = (student.mark, student.overrides.clone());
            let settled = marking.settle(&heading, place, student);
            is_behind |=
                published.0 != settled.student.mark || published.1 != settled.student.overrides;
            tally.add(&settled, slug);
            corpus.add(&settled);
            summaries.push(StudentSummary::of(&settled, &heading));
        }
        let similar = corpus.pairs(folder, marking.worksheet.as_deref())?;
        let ids = spool.identities().into_iter().map(|who| who.id.clone());
        let output_lang = [Lang::Fr, Lang::En]
            .into_iter()
            .find(|one| written_in.as_deref() == Some(one.code()));
        Ok(Self {
            overview: tally.finish(&heading, &marking, similar),
            heading,
            summaries,
            revision: 0,
            arrivals: marking
                .log
                .actions()
                .iter()
                .map(|one| (one.id.clone(), 0))
                .collect(),
            marker: marker.to_owned(),
            lang,
            folder: folder.to_owned(),
            places: ids.zip(0..).collect(),
            spool: Arc::new(spool),
            marking,
            output_lang: output_lang.unwrap_or(lang),
            results_stamp,
            decisions_stamp,
            is_behind,
        })
    }

    /// Reads the folder again if anything but this desk has changed it.
    pub fn refresh(&mut self) -> Result<()> {
        if self.results_stamp == stamp(&self.folder.join(RESULTS))
            && self.decisions_stamp == decisions_stamp(&self.folder)?
        {
            return Ok(());
        }
        let mut fresh = Self::open(&self.folder, &self.marker, self.lang)?;
        fresh.revision = self.revision + 1;
        let (before, now) = (self.log().standing_ids(), fresh.marking.log.standing_ids());
        for (id, arrival) in &mut fresh.arrivals {
            // A colleague's undo can bring back a decision that open pages do not show.
            let is_back = now.contains(&**id) && !before.contains(&**id);
            let known = self.arrivals.get(id).copied();
            *arrival = if is_back {
                fresh.revision
            } else {
                known.unwrap_or(fresh.revision)
            };
        }
        fresh.is_behind |= self.is_behind;
        *self = fresh;
        Ok(())
    }

    /// How many times the folder has been read again. A page that bears this number shows every
    /// decision that had come by then.
    pub fn revision(&self) -> usize {
        self.revision
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn log(&self) -> &Log {
        &self.marking.log
    }

    pub fn place_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    pub fn student(&self, place: usize) -> Result<Settled> {
        Ok(self
            .marking
            .settle(&self.heading, place, self.spool.student(place)?))
    }

    /// The names of the class's tables of marks.
    pub fn gradebooks(&self) -> Vec<&'static str> {
        let all = Gradebook::all(&self.overview, &self.marking);
        all.iter().map(Gradebook::name).collect()
    }

    /// As it is now, with no wait for the students' pages.
    pub fn gradebook(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let mut all = Gradebook::all(&self.overview, &self.marking).into_iter();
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

    /// Brings what is held of a student up to date with the log.
    fn update(&mut self, place: usize) -> Result<()> {
        let (settled, slug) = (self.student(place)?, &self.overview.rows[place].slug);
        self.overview.rows[place] = row::of(&settled, slug, self.lang);
        self.summaries[place] = StudentSummary::of(&settled, &self.heading);
        Ok(())
    }

    /// Only that file's stamp is taken again: a colleague's may have come meanwhile.
    fn note_own_writing(&mut self, file: PathBuf) {
        let written = stamp(&file);
        self.decisions_stamp.insert(file, written);
        self.is_behind = true;
    }

    /// `None` when the files are up to date.
    pub fn start_publication(&mut self) -> Option<Publication> {
        std::mem::take(&mut self.is_behind).then(|| Publication {
            folder: self.folder.clone(),
            heading: self.heading.clone(),
            spool: Arc::clone(&self.spool),
            marking: self.marking.clone(),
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
    pub fn write(mut self) -> Result<Stamp> {
        let out = OutFolder::open(&self.folder)?;
        if stamp(&out.path(RESULTS)) != self.results_stamp {
            return Ok(None);
        }
        self.marking.commit()?;
        publish(&out, &self.heading, &self.spool, &self.marking, self.lang)?;
        Ok(stamp(&out.path(RESULTS)))
    }
}
