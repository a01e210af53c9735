//! Brings new results into a folder that may hold earlier ones. It keeps every decision, and every
//! student who is not among the new.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::copies::{History, folder_of};
use super::decisions::digest;
use super::decisions::import::{Class, OVERRIDES};
use super::decisions::migrate;
use super::decisions::past::PastResults;
use super::decisions::store::Store;
use super::marking::Marking;
use super::merge::{Results, read_results};
use super::overrides::OverridesFile;
use super::report::called;
use super::resubmission::{
    clock_shift, has_other_work, is_superseded, remember_versions, remember_work,
};
use super::spool::{Spool, sort_key};
use super::worksheet::Worksheet;
use super::{RESULTS, lateness, words_of};
use crate::grade::points::{rubric, total};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::class::{CheckScheme, Column, Heading, Identity, Student};
use crate::model::outcome::{CheckOutcome, ExerciseOutcome, Fact, Mark, Status, Visibility, tidy};

/// The files that a command names beside the class.
#[derive(Clone, Copy, Default)]
pub struct MarkingFiles<'a> {
    pub overrides: &'a [PathBuf],
    pub worksheet: Option<&'a Path>,
    /// The results that are being merged, whose decisions come along.
    pub merged: &'a [PathBuf],
    /// The submissions that are being graded.
    pub input: Option<&'a Path>,
}

pub struct Regrade {
    earlier: Option<Results>,
    marking: Marking,
    overrides: Vec<OverridesFile>,
    /// The ids of the whole class, in order.
    class: Vec<String>,
    has_new_worksheet: bool,
    /// The times that the results have were read on a worksheet.
    had_a_worksheet: bool,
    /// The new results are a whole class's, and nobody's files were read.
    is_copy: bool,
    /// A digest of the path of the submissions.
    input: String,
    history: History,
    folder: PathBuf,
}

/// The finished class that lies in the folder, if the new results may join it.
pub fn earlier_results(folder: &Path, heading: &Heading) -> Result<Option<Results>> {
    if !folder.join(RESULTS).is_file() {
        return Ok(None);
    }
    let (earlier, path) = (read_results(folder)?, folder.to_string_lossy());
    let before = &earlier.heading;
    let mut columns = before.exercises.iter();
    let is_unrelated =
        before.title != heading.title && columns.all(|one| heading.column(&one.id).is_none());
    if before.assignment != heading.assignment || is_unrelated {
        let other = message!(
            "regrade-other-assignment",
            path = path,
            id = before.assignment
        );
        return Err(Error::call(other));
    }
    match (before.shard, heading.shard) {
        (Some(_), _) => Ok(None),
        (None, Some(_)) => Err(Error::call(message!("regrade-shard", path = path))),
        (None, None) => Ok(Some(earlier)),
    }
}

impl Regrade {
    /// Reads and checks all that people wrote, before any grading. It writes nothing.
    pub fn begin(
        folder: &Path,
        heading: &Heading,
        graded: &[&Identity],
        files: MarkingFiles,
    ) -> Result<Self> {
        let earlier = earlier_results(folder, heading)?;
        if let Some(earlier) = &earlier
            && let Some((before, now)) = renumbered(&earlier.students.identities(), graded)
        {
            return Err(Error::call(message!(
                "regrade-other-class",
                path = folder.to_string_lossy(),
                id = now.id,
                before = before.name,
                now = now.name
            )));
        }
        let ids: HashSet<_> = graded.iter().map(|who| &who.id).collect();
        let known = earlier.iter().flat_map(|one| one.students.identities());
        let mut class: Vec<_> = known.filter(|who| !ids.contains(&who.id)).collect();
        class.extend(graded);
        class.sort_by_cached_key(|who| sort_key(who));

        let mut store = Store::open(folder, earlier.as_ref())?;
        let own = earlier.as_ref().map(|one| History::of(folder, one));
        let mut folders = vec![(folder, own.transpose()?.unwrap_or_default())];
        let (mut is_copy, mut withdrawn) = (false, Vec::new());
        for path in files.merged {
            let source = folder_of(path);
            if source.is_some_and(|source| source.canonicalize().ok() == folder.canonicalize().ok())
            {
                is_copy |= earlier.is_some();
                continue;
            }
            let results = read_results(path)?;
            is_copy |= results.heading.shard.is_none();
            let theirs = match source {
                // The rows of a copy's overrides were written for that copy's results.
                Some(source) if results.heading.shard.is_none() => {
                    let theirs = Marking::open(source, &results)?;
                    withdrawn.extend_from_slice(&theirs.withdrawn);
                    theirs.into_store()
                }
                Some(source) => Store::open(source, Some(&results))?,
                None => Store::of_results(&results)?,
            };
            store.absorb(theirs, folder);
            if let Some(source) = source {
                folders.push((source, History::of(source, &results)?));
            }
        }
        let (older, newest): (Vec<_>, Vec<_>) = folders
            .iter()
            .partition(|(_, one)| folders.iter().any(|(_, other)| other.is_newer_than(one)));
        // An earlier worksheet must not keep stale marks.
        let mut holders = newest.iter().chain(&older);
        let kept = holders.find_map(|(one, _)| Worksheet::kept_in(one));
        let had_a_worksheet = kept.is_some();
        let worksheet = files.worksheet.map(PathBuf::from).or(kept);
        let mut marking = Marking::new(folder, store, worksheet.as_deref(), heading, &class)?;
        marking.withdrawn = withdrawn;
        for (path, _) in older.iter().filter(|(path, _)| *path != folder) {
            let notice = message!("merge-older-copy", path = path.to_string_lossy());
            marking.notices.push(notice);
        }
        let mut histories = newest.iter().map(|(_, history)| history);
        let history = histories.find(|one| !one.is_empty()).cloned();
        let lying = folders.iter().map(|(one, _)| one.join(OVERRIDES));
        let paths: Vec<_> = files
            .overrides
            .iter()
            .cloned()
            .chain(lying.filter(|path| path.exists()))
            .collect();
        let overrides = marking.read_overrides(&paths, &class)?;
        if let Some(first) = files.overrides.first() {
            marking.overrides_path.clone_from(first);
        }
        let before = earlier.as_ref().map(|one| Class::new(&one.heading, None));
        (marking.clone()).import(&overrides, &Class::new(heading, None), before.as_ref())?;
        Ok(Self {
            class: class.iter().map(|who| who.id.clone()).collect(),
            earlier,
            marking,
            overrides,
            has_new_worksheet: files.worksheet.is_some(),
            had_a_worksheet,
            is_copy,
            input: digest(&files.input.and_then(|path| path.canonicalize().ok())),
            history: history.unwrap_or_default(),
            folder: folder.to_owned(),
        })
    }

    /// Returns the whole class, once the log holds all that was imported.
    pub fn finish(mut self, heading: &mut Heading, graded: Spool) -> Result<(Spool, Marking)> {
        let earlier = self.earlier.take();
        let earlier = earlier.as_ref();
        let mut past = earlier.map(|one| PastResults::new(&one.heading));
        let mut spool = match earlier.zip(past.as_mut()) {
            Some((earlier, past)) => self.join(heading, &graded, earlier, past)?,
            None => graded,
        };
        if self.had_a_worksheet {
            self.keep_times(heading, &mut spool, earlier)?;
        }
        let before = earlier.map(|one| Class::new(&one.heading, Some(&one.students)));
        let present = Class::new(heading, Some(&spool));
        self.marking
            .import(&self.overrides, &present, before.as_ref())?;
        self.marking.commit()?;
        // The results that a copy brings were there for its markers long before now.
        if let Some(past) = past
            && !self.is_copy
        {
            past.save(&self.folder, heading)?;
        }
        if !self.history.is_empty() {
            self.history.save(&self.folder)?;
        }
        Ok((spool, self.marking))
    }

    fn join(
        &mut self,
        heading: &mut Heading,
        graded: &Spool,
        earlier: &Results,
        past: &mut PastResults,
    ) -> Result<Spool> {
        let places = |spool: &Spool| -> HashMap<String, usize> {
            let ids = spool.identities().into_iter().map(|who| who.id.clone());
            ids.zip(0..).collect()
        };
        let (new, old) = (places(graded), places(&earlier.students));
        let (mut spool, mut replaced, mut superseded) = (Spool::new()?, Vec::new(), Vec::new());
        heading.latecomers.clone_from(&earlier.heading.latecomers);
        for (place, id) in self.class.iter().enumerate() {
            let before = old.get(id).map(|&place| earlier.students.student(place));
            let now = new.get(id).map(|&place| graded.student(place));
            let (before, mut now) = (before.transpose()?, now.transpose()?);
            if let Some((student, before)) = now.as_ref().zip(before.as_ref())
                && !self.is_copy
            {
                let worksheet = self.marking.worksheet.as_ref();
                let time = worksheet.and_then(|sheet| sheet.handed_in(place));
                let time = if self.has_new_worksheet { time } else { None };
                if is_superseded(
                    student,
                    before,
                    &self.input,
                    time.or(student.identity.handed_in),
                ) {
                    superseded.push(called(&student.identity.name, id));
                    now = None;
                }
            }
            match (before, now) {
                (Some(mut before), Some(mut student)) => {
                    migrate::sources(&mut before, &student);
                    let is_new = has_other_work(&student, &before);
                    if is_new {
                        replaced.push(called(&student.identity.name, id));
                        past.add_work(&before);
                    }
                    // A copy comes with all that it knows of its students' earlier work.
                    if !self.is_copy {
                        // The worksheet may be another group's.
                        let sheet = self.marking.worksheet.as_ref();
                        let has_no_row = sheet
                            .is_some_and(|sheet| sheet.participants_of(place).next().is_none());
                        let who = &mut student.identity;
                        if has_no_row && !is_new && who.handed_in.is_none() {
                            (who.handed_in, who.timing) =
                                (before.identity.handed_in, before.identity.timing);
                        }
                        if !self.has_new_worksheet {
                            lateness::doubt_old_time(
                                &mut student.identity,
                                &before.identity,
                                is_new,
                            );
                        }
                        remember_versions(&mut student, &before, &self.input);
                    }
                    remember_work(&mut student, before, &self.marking.log, &earlier.heading);
                    spool.add(&student)?;
                }
                (Some(mut student), None) => {
                    reweigh(&mut student, &earlier.heading, heading);
                    heading.kept.push(id.clone());
                    spool.add(&student)?;
                }
                (None, Some(student)) => {
                    heading.latecomers.push(id.clone());
                    spool.add(&student)?;
                }
                (None, None) => {}
            }
        }
        self.notice("class-superseded", superseded);
        self.notice("class-replaced-work", replaced);
        Ok(spool)
    }

    fn notice(&mut self, code: &str, names: Vec<String>) {
        if !names.is_empty() {
            self.marking.notices.push(message!(code, names = names));
        }
    }

    /// Where the worksheet has another time for work that has not changed, it dates another hand-in. The
    /// work then keeps its own time, unless it has just been given together with that worksheet.
    fn keep_times(
        &mut self,
        heading: &Heading,
        spool: &mut Spool,
        earlier: Option<&Results>,
    ) -> Result<()> {
        let Some(worksheet) = self.marking.worksheet.clone() else {
            return Ok(());
        };
        let graded = match earlier {
            Some(earlier) if !self.is_copy => &earlier.students,
            None if !self.is_copy => return Ok(()),
            _ => &*spool,
        };
        let ids = graded.identities().into_iter().map(|who| &who.id);
        let places: HashMap<_, usize> = ids.zip(0..).collect();
        let identities = graded.identities();
        let gap = |(place, id): (usize, &String)| {
            let old = *places.get(id)?;
            let gap = worksheet
                .handed_in(place)?
                .minutes_after(identities[old].handed_in?);
            Some((place, old, gap))
        };
        let gaps: Vec<_> = self.class.iter().enumerate().filter_map(gap).collect();
        let shift = clock_shift(gaps.iter().map(|(.., gap)| *gap));
        let (mut dated_apart, mut redated) = (Vec::new(), Vec::new());
        for (place, old, _) in gaps
            .into_iter()
            .filter(|(.., gap)| ![0, shift].contains(gap))
        {
            let (mut student, before) = (spool.student(place)?, graded.student(old)?);
            let was_read = !self.is_copy && !heading.kept.contains(&student.identity.id);
            if was_read && has_other_work(&student, &before) {
                continue;
            }
            let who = &mut student.identity;
            if was_read && self.has_new_worksheet {
                redated.push(called(&who.name, &who.id));
                continue;
            }
            (who.handed_in, who.timing) = (before.identity.handed_in, before.identity.timing);
            who.timing.other_hand_in = worksheet.handed_in(place);
            dated_apart.push((place, student));
        }
        for (place, student) in dated_apart {
            spool.replace(place, &student)?;
        }
        // A pull brings the work and its times together.
        if worksheet.manifest().is_none() {
            self.notice("class-redated", redated);
        }
        Ok(())
    }
}

/// Two people who have one number. Moodle may number each activity afresh, and the newcomer would
/// take the other's place, with their comments and their extension.
fn renumbered<'a>(
    earlier: &[&'a Identity],
    graded: &[&'a Identity],
) -> Option<(&'a Identity, &'a Identity)> {
    let earlier: HashMap<_, _> = named(earlier).map(|who| (&who.id, who)).collect();
    let mut pairs = named(graded).filter_map(|now| Some((*earlier.get(&now.id)?, now)));
    pairs.find(|(before, now)| words_of(&before.name).is_disjoint(&words_of(&now.name)))
}

/// Those whom a Moodle download names. Under blind marking, all are called by one word.
fn named<'a>(class: &[&'a Identity]) -> impl Iterator<Item = &'a Identity> {
    let is_blind = class.len() > 1 && class.iter().all(|who| who.name == class[0].name);
    class.iter().copied().filter(move |who| {
        let is_nameless =
            who.name == "Participant" || who.name == who.id || words_of(&who.name).is_empty();
        who.moodle.is_some() && !is_blind && !is_nameless
    })
}

/// Gives the verdicts of a student who was not graded again the points that the spec now has. What
/// they were never tested on, as it now is, goes to review.
fn reweigh(student: &mut Student, before: &Heading, heading: &Heading) {
    if before.exercises == heading.exercises {
        return;
    }
    let mut old = std::mem::take(&mut student.result.exercises);
    for column in &heading.exercises {
        let known = old.extract_if(.., |one| one.id == column.id).next();
        let mut exercise = known.unwrap_or_else(|| ExerciseOutcome {
            id: column.id.clone(),
            title: None,
            mark: Mark::default(),
            bonus: column.bonus,
            folder: String::new(),
            files: Vec::new(),
            adjustments: Vec::new(),
            findings: Vec::new(),
            checks: Vec::new(),
        });
        let earlier = before.column(&column.id);
        if earlier != Some(column) {
            let digests = earlier.and_then(|one| {
                one.checks_digest
                    .as_ref()
                    .zip(column.checks_digest.as_ref())
            });
            let has_other_checks = digests.is_some_and(|(then, now)| then != now);
            let candidates = student.candidates.get_mut(&column.id).into_iter().flatten();
            for outcome in candidates.map(|one| &mut one.result).chain([&mut exercise]) {
                if has_other_checks && outcome.mark.status != Status::Missing {
                    outcome.checks.retain(CheckOutcome::is_by_hand);
                }
                reweigh_exercise(outcome, column);
            }
        }
        student.result.exercises.push(exercise);
    }
    student.result.mark = total(&student.result.exercises);
}

fn reweigh_exercise(exercise: &mut ExerciseOutcome, column: &Column) {
    let mut old = std::mem::take(&mut exercise.checks);
    for scheme in &column.checks {
        let is_it =
            |one: &mut CheckOutcome| one.id == scheme.id && one.is_by_hand() == scheme.by_hand;
        let known = old.extract_if(.., is_it).next();
        let mut check = known.unwrap_or_else(|| untested(scheme, exercise.mark.status));
        let Mark {
            status, score, max, ..
        } = check.mark;
        let share = if max > 0.0 {
            score / max
        } else {
            f64::from(status == Status::Passed)
        };
        if status != Status::Skipped {
            check.mark.score = tidy(share * scheme.max);
            check.mark.max = scheme.max;
            check.mark.pending = if status.is_pending() { scheme.max } else { 0.0 };
        }
        exercise.checks.push(check);
    }
    exercise.bonus = column.bonus;
    rubric::add_up_again(exercise, column);
}

fn untested(scheme: &CheckScheme, of_exercise: Status) -> CheckOutcome {
    let (status, reason) = match of_exercise {
        Status::Missing => (Status::Failed, Fact::NotRun),
        _ => (Status::Review, Fact::NotRegraded),
    };
    let reason = if scheme.by_hand { Fact::ByHand } else { reason };
    CheckOutcome {
        id: scheme.id.clone(),
        mark: Mark {
            status,
            ..Mark::default()
        },
        // The spec may hide it.
        visibility: if scheme.by_hand {
            Visibility::Visible
        } else {
            Visibility::Hidden
        },
        findings: vec![reason.into()],
        ..CheckOutcome::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::decisions::samples::{heading, student};

    #[test]
    fn a_student_who_is_kept_has_the_marks_that_a_regrade_would_give() {
        let (before, now) = (heading(6.0, "names", 4.0), heading(10.0, "words", 2.0));
        let mut kept = student(&before, "a", "x", 0.5);
        reweigh(&mut kept, &before, &now);
        assert_eq!(kept.result, student(&now, "a", "x", 0.5).result);
    }

    #[test]
    fn a_check_that_a_kept_student_never_met_goes_to_review() {
        let before = heading(6.0, "names", 4.0);
        let (mut now, mut kept) = (before.clone(), student(&before, "a", "x", 1.0));
        now.exercises[0].checks[0].id = "new".into();
        reweigh(&mut kept, &before, &now);
        let mark = kept.result.exercises[0].mark;
        assert_eq!((mark.status, mark.pending), (Status::Review, 6.0));
    }
}
