//! Brings new results into a folder that may hold earlier ones. It keeps every decision, and every
//! student who is not among the new.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::decisions::import::{Class, OVERRIDES};
use super::decisions::store::Store;
use super::decisions::{Log, standing};
use super::marking::Marking;
use super::merge::{Results, read_results};
use super::overrides::OverridesFile;
use super::spool::{Spool, sort_key};
use super::worksheet::Worksheet;
use super::{RESULTS, lateness, words_of};
use crate::grade::points::{rubric, total};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::class::{CheckScheme, Column, Heading, Identity, Student};
use crate::model::outcome::decision::Doubt;
use crate::model::outcome::{CheckOutcome, ExerciseOutcome, Fact, Mark, Status, Visibility, tidy};

/// The files that a command names beside the class.
#[derive(Clone, Copy, Default)]
pub struct MarkingFiles<'a> {
    pub overrides: &'a [PathBuf],
    pub worksheet: Option<&'a Path>,
    /// The results that are being merged, whose decisions come along.
    pub merged: &'a [PathBuf],
}

pub struct Regrade {
    earlier: Option<Results>,
    marking: Marking,
    overrides: Vec<OverridesFile>,
    /// The ids of the whole class, in order.
    class: Vec<String>,
    has_new_worksheet: bool,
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
        let mut folders = vec![folder.to_owned()];
        for path in files.merged {
            let source = folder_of(path);
            if source.is_some_and(|source| source.canonicalize().ok() == folder.canonicalize().ok())
            {
                continue;
            }
            let results = read_results(path)?;
            if let Some(earlier) = &earlier
                && let Some(name) = replaced_work(&results, earlier)?
            {
                return Err(Error::call(message!(
                    "regrade-older-copy",
                    copy = path.to_string_lossy(),
                    path = folder.to_string_lossy(),
                    name = name
                )));
            }
            let theirs = match source {
                Some(source) => Store::open(source, Some(&results))?,
                None => Store::of_results(&results)?,
            };
            store.absorb(theirs, folder);
            folders.extend(source.map(Path::to_owned));
        }
        let lying = |name| {
            folders
                .iter()
                .map(move |one| one.join(name))
                .filter(|path| path.exists())
        };
        // An earlier worksheet must not keep stale marks.
        let worksheet = files
            .worksheet
            .map(PathBuf::from)
            .or(folders.iter().find_map(|one| Worksheet::kept_in(one)));
        let mut marking = Marking::new(folder, store, worksheet.as_deref(), heading, &class)?;
        let paths: Vec<_> = files
            .overrides
            .iter()
            .cloned()
            .chain(lying(OVERRIDES))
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
        })
    }

    /// Returns the whole class, once the log holds all that was imported.
    pub fn finish(mut self, heading: &mut Heading, graded: Spool) -> Result<(Spool, Marking)> {
        let spool = match &self.earlier {
            Some(earlier) => self.join(heading, &graded, earlier)?,
            None => graded,
        };
        let earlier = self.earlier.as_ref();
        let before = earlier.map(|one| Class::new(&one.heading, Some(&one.students)));
        let present = Class::new(heading, Some(&spool));
        self.marking
            .import(&self.overrides, &present, before.as_ref())?;
        self.marking.commit()?;
        Ok((spool, self.marking))
    }

    fn join(&self, heading: &mut Heading, graded: &Spool, earlier: &Results) -> Result<Spool> {
        let places = |spool: &Spool| -> HashMap<String, usize> {
            let ids = spool.identities().into_iter().map(|who| who.id.clone());
            ids.zip(0..).collect()
        };
        let (new, old) = (places(graded), places(&earlier.students));
        let mut spool = Spool::new()?;
        heading.latecomers.clone_from(&earlier.heading.latecomers);
        for id in &self.class {
            let before = old.get(id).map(|&place| earlier.students.student(place));
            let now = new.get(id).map(|&place| graded.student(place));
            match (before.transpose()?, now.transpose()?) {
                (Some(before), Some(mut student)) => {
                    if !self.has_new_worksheet {
                        lateness::doubt_old_time(&mut student, &before);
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
        Ok(spool)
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

/// The name of a student whose work in a copy of the class is what a resubmission has replaced in `own`.
fn replaced_work(copy: &Results, own: &Results) -> Result<Option<String>> {
    if copy.heading.shard.is_some() {
        return Ok(None);
    }
    let ids = own.students.identities().into_iter().map(|who| &who.id);
    let places: HashMap<_, usize> = ids.zip(0..).collect();
    for theirs in copy.students.students() {
        let theirs = theirs?;
        let Some(&place) = places.get(&theirs.identity.id) else {
            continue;
        };
        let ours = own.students.student(place)?;
        let mut replaced = ours.earlier_work.iter();
        if replaced.any(|(id, old)| theirs.work.get(id).is_some_and(|work| work.sources == *old)) {
            return Ok(Some(ours.identity.name));
        }
    }
    Ok(None)
}

/// The folder of results that `merge` was given, by its name or by its `results.json`.
fn folder_of(path: &Path) -> Option<&Path> {
    if path.is_dir() {
        return Some(path);
    }
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    path.ends_with(RESULTS)
        .then(|| parent.unwrap_or(Path::new(".")))
}

/// Keeps the sources that a resubmission replaces, so that the desk can show what changed.
fn remember_work(student: &mut Student, before: Student, log: &Log, heading: &Heading) {
    let decisions = standing(log, heading, &before);
    let mut doubts = decisions.iter().filter_map(|one| one.doubt);
    // After two resubmissions, what matters is the work that was marked.
    let awaits_a_look = doubts.any(|doubt| matches!(doubt, Doubt::OtherWork | Doubt::LineGone));
    if student.earlier_work.is_empty() {
        student.earlier_work = before.earlier_work;
    }
    for (id, work) in before.work {
        let now = student.work.get(&id).map(|now| &now.sources);
        let is_held = awaits_a_look && student.earlier_work.contains_key(&id);
        if now != Some(&work.sources) && !is_held {
            student.earlier_work.insert(id, work.sources);
        }
    }
    let Student {
        work,
        earlier_work,
        result,
        ..
    } = student;
    earlier_work.retain(|id, sources| {
        let is_asked = result.exercises.iter().any(|one| one.id == *id);
        is_asked && work.get(id).is_none_or(|now| now.sources != *sources)
    });
}

/// Gives the verdicts of a student who was not graded again the points that the spec now has. What
/// they were never tested on goes to review.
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
        if before.column(&column.id) != Some(column) {
            let candidates = student.candidates.get_mut(&column.id).into_iter().flatten();
            for outcome in candidates.map(|one| &mut one.result).chain([&mut exercise]) {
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
