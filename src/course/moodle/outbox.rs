//! What a folder of results has for each student of a pulled class.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::manifest::{MANIFEST, Manifest};
use crate::course::marking::Marking;
use crate::course::merge::read_results;
use crate::course::report::gradebook_entry;
use crate::course::worksheet::as_html;
use crate::course::{OutFolder, row};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message};
use crate::report::html;

pub struct Outbox {
    pub manifest: Manifest,
    pub(super) folder: PathBuf,
    /// By user, for each who handed something in: nothing while a review is open.
    pub(super) marks: BTreeMap<u64, Option<Outgoing>>,
    /// The top of the spec's scale, if it has one.
    pub(super) best_grade: Option<f64>,
    /// No regrade and no other push may run meanwhile.
    _lock: OutFolder,
}

pub struct Outgoing {
    pub grade: f64,
    /// As HTML.
    pub comment: String,
    pub page: String,
}

impl Outbox {
    /// With the decisions that were made since the results were written, and in the results' language.
    pub fn open(folder: &Path, lang: Lang) -> Result<Self> {
        let not_pulled =
            || Error::call(message!("push-not-pulled", path = folder.to_string_lossy()));
        if !folder.join(MANIFEST).exists() {
            read_results(folder)?;
            return Err(not_pulled());
        }
        let lock = OutFolder::open(folder)?;
        let results = read_results(folder)?;
        let is_theirs = |lang: &Lang| results.lang.as_deref() == Some(lang.code());
        let lang = [Lang::En, Lang::Fr]
            .into_iter()
            .find(is_theirs)
            .unwrap_or(lang);
        let (heading, marking) = (&results.heading, Marking::open(folder, &results)?);
        let roster = marking.worksheet.as_deref().ok_or_else(not_pulled)?;
        let mut marks = BTreeMap::new();
        for (place, student) in results.students.students().enumerate() {
            let settled = marking.settle(heading, place, student?);
            let (team, page) = (
                row::of(&settled, "", lang),
                html::for_student(settled.subject(heading), lang),
            );
            for participant in roster.participants_of(place) {
                let own = team
                    .members
                    .iter()
                    .find(|row| row.identity.id == participant.number);
                let entry =
                    gradebook_entry(heading, own.unwrap_or(&team), participant.maximum, lang);
                let mark = entry.map(|(grade, comment)| Outgoing {
                    grade,
                    comment: as_html(&comment),
                    page: page.clone(),
                });
                marks.extend(participant.account.user.map(|user| (user, mark)));
            }
        }
        let manifest = roster.manifest().ok_or_else(not_pulled)?.clone();
        Ok(Self {
            manifest,
            folder: folder.to_owned(),
            marks,
            best_grade: heading.scale.map(|scale| scale.from.max(scale.to)),
            _lock: lock,
        })
    }
}
