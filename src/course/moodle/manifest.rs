//! `moodle.json`: what `pull` saw. It stands for the worksheet under `grade`, which copies it among the
//! results, where `push` compares it with the site.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use chrono::FixedOffset;
use serde::{Deserialize, Serialize};

use super::api::Grade;
use crate::course::RESULTS;
use crate::course::merge::read_results;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::Moment;
use crate::model::outcome::class::Identity;
use crate::model::outcome::timing::{Delay, Late, Timing};

pub const MANIFEST: &str = "moodle.json";
pub(super) const VERSION: u32 = 1;
const DAY: i64 = 24 * 60;
/// The easternmost clocks, in minutes from UTC.
const MOST_EAST: i64 = 14 * 60;

/// Times are in seconds since 1970.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub site: String,
    /// The number in the assignment's address.
    pub module: u64,
    pub title: String,
    pub maximum: f64,
    pub due: Option<i64>,
    /// False while a pull is changing the files.
    pub complete: bool,
    pub people: Vec<Person>,
    /// By id.
    pub hand_ins: BTreeMap<String, Download>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Person {
    pub user: u64,
    pub name: String,
    pub email: Option<String>,
    /// The id that their hand-in has, or would have.
    pub hand_in: String,
    /// With their extension or their override.
    pub due: Option<i64>,
    pub grade: Grade,
}

/// One hand-in, as it lies in the folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Download {
    /// The student's or the team's.
    pub name: String,
    pub folder: String,
    pub time: i64,
    pub draft: bool,
    /// Of the last attempt, to tell when it changes.
    pub version: String,
    /// Each file's version, by its path in the folder.
    pub files: BTreeMap<String, String>,
    /// The files that could not be fetched.
    pub missing: Vec<String>,
}

impl Download {
    /// It lies beside the folder, where no file of the student's can have its name.
    pub fn online_text(&self) -> String {
        format!("{}.html", self.folder)
    }
}

impl Person {
    pub fn is_in_a_team(&self) -> bool {
        self.hand_in != self.user.to_string()
    }
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let manifest = Self::read_unfinished(path)?;
        if !manifest.complete {
            return Err(Error::call(message!(
                "pull-unfinished",
                path = path.to_string_lossy()
            )));
        }
        Ok(manifest)
    }

    pub(super) fn read_unfinished(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(|cause| Error::unreadable(path, cause))?;
        let manifest: Self =
            serde_json::from_slice(&bytes).map_err(|cause| Error::unreadable(path, cause))?;
        if manifest.version > VERSION {
            return Err(Error::call(message!(
                "merge-newer",
                path = path.to_string_lossy(),
                version = manifest.version
            )));
        }
        Ok(manifest)
    }

    /// When a person's work was handed in, on the course's clock, and what Moodle makes of it.
    pub fn timing(&self, person: &Person, late: Option<Late>) -> (Option<Moment>, Timing) {
        let Some(download) = self.hand_ins.get(&person.hand_in) else {
            return (None, Timing::default());
        };
        let (zone, offset) = (
            late.and_then(|late| late.zone),
            late.and_then(|late| self.offset(late.due)),
        );
        let on_clock = |seconds| match zone {
            Some(zone) => Moment::at(seconds, &zone),
            None => Moment::at(seconds, &FixedOffset::east_opt(offset.unwrap_or(0) * 60)?),
        };
        let time = on_clock(download.time);
        let could_be_late = late
            .zip(time)
            .is_some_and(|(late, time)| time.minutes_after(late.due) > -MOST_EAST);
        let own_due = if person.due == self.due {
            None
        } else {
            person.due
        };
        let delay = match (person.due, self.due) {
            (Some(due), _) => Some(Delay::exactly((download.time / 60 - due / 60).max(0) as u64)),
            // An override has lifted their due date.
            (None, Some(_)) => Some(Delay::exactly(0)),
            (None, None) => None,
        };
        let timing = Timing {
            due: own_due.and_then(on_clock),
            delay,
            draft: download.draft,
            assumed_offset: (zone.is_none() && offset.is_none() && could_be_late).then_some(0),
            ..Timing::default()
        };
        (time, timing)
    }

    /// The clock on which Moodle's due date shows the spec's time of day, in minutes east of UTC.
    fn offset(&self, due: Moment) -> Option<i32> {
        let gap = due.minutes_after(Moment::at(self.due?, &chrono::Utc)?);
        let offset = MOST_EAST - (MOST_EAST - gap).rem_euclid(DAY);
        (offset % 15 == 0).then_some(offset as i32)
    }
}

/// Refuses to add a class to results in which the same ids mean other people, whose marks it would take.
pub fn check_same_source(results: &Path, pulled: Option<&Path>, class: &[&Identity]) -> Result<()> {
    let source =
        |path: &Path| Manifest::read(path).map(|manifest| (manifest.site, manifest.module));
    let own = results.join(MANIFEST);
    let is_same = match pulled {
        Some(pulled) if own.exists() => source(pulled)? == source(&own)?,
        Some(_) if results.join(RESULTS).exists() => read_results(results)?.heading.shard.is_some(),
        Some(_) => true,
        None => !own.exists() || class.iter().all(|who| who.moodle.is_none()),
    };
    if is_same {
        return Ok(());
    }
    Err(Error::call(message!(
        "pull-other-source",
        path = results.to_string_lossy()
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2026-12-20 at 23:59 in Paris.
    const DUE: i64 = 1_797_807_540;

    /// For work that came eleven minutes after Moodle's due date.
    fn timing(due: &str, zone: Option<chrono_tz::Tz>) -> (String, Option<i32>) {
        let download = Download {
            time: DUE + 11 * 60 + 30,
            ..Download::default()
        };
        let manifest = Manifest {
            due: Some(DUE),
            hand_ins: [(String::new(), download)].into(),
            ..Manifest::default()
        };
        let late = Late {
            due: Moment::parse(due).unwrap(),
            per_day: 0.1,
            at_most: 1.0,
            zone,
            grace: 0,
        };
        let (time, timing) = manifest.timing(
            &Person {
                due: Some(DUE),
                ..Person::default()
            },
            Some(late),
        );
        assert_eq!((timing.delay, timing.due), (Some(Delay::exactly(11)), None));
        (time.unwrap().to_string(), timing.assumed_offset)
    }

    #[test]
    fn without_a_zone_the_two_due_dates_give_the_clock() {
        assert_eq!(
            timing("2026-12-20T23:59", None),
            ("2026-12-21 00:10".into(), None)
        );
        assert_eq!(
            timing("2026-12-22T23:59", None),
            ("2026-12-21 00:10".into(), None)
        );
        assert_eq!(
            timing("2026-12-20T17:59", None),
            ("2026-12-20 18:10".into(), None)
        );
        assert_eq!(
            timing("2026-12-20T20:00", None),
            ("2026-12-20 23:10".into(), Some(0))
        );
        assert_eq!(
            timing("2026-12-20T20:00", Some(chrono_tz::Asia::Tokyo)),
            ("2026-12-21 08:10".into(), None)
        );
    }
}
