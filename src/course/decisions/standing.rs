//! Reads a student's decisions against the spec and the work as they are now: which count, for how
//! much, and which need a person again.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::log::{Log, LogEntry, Seen, digest};
use super::{bank, lines};
use crate::grade::points::total;
use crate::model::outcome::class::{Heading, Student, Work};
use crate::model::outcome::decision::{Amount, Decision, Doubt, LoggedDecision, RegradeEffect};
use crate::model::outcome::{Mark, Outcome, Status, tidy};

/// What the grader found, with the files that were picked.
pub struct Graded {
    pub outcome: Outcome,
    pub work: BTreeMap<String, Work>,
}

impl Graded {
    pub fn new(student: &Student, decisions: &[LoggedDecision]) -> Self {
        let (mut outcome, mut work) = (student.result.clone(), student.work.clone());
        for exercise in &mut outcome.exercises {
            let picks = decisions.iter().filter(|one| one.doubt.is_none());
            let picks = picks.filter(|one| one.decision.exercise.as_ref() == Some(&exercise.id));
            let mut paths = picks.filter_map(|one| one.decision.pick.as_ref());
            if let Some(picked) = paths.find_map(|path| student.candidate(&exercise.id, path)) {
                work.insert(exercise.id.clone(), picked.work.clone());
                *exercise = picked.result.clone();
            }
        }
        outcome.mark = total(&outcome.exercises);
        Self { outcome, work }
    }

    /// The grader's mark on the place of this decision.
    pub fn mark_at(&self, decision: &Decision) -> Option<Mark> {
        let Some(id) = &decision.exercise else {
            return Some(self.outcome.mark);
        };
        let exercise = self.outcome.exercises.iter().find(|one| one.id == *id)?;
        let Some(id) = &decision.check else {
            return Some(exercise.mark);
        };
        Some(exercise.checks.iter().find(|one| one.id == *id)?.mark)
    }

    pub fn work_of(&self, decision: &Decision) -> Option<&Work> {
        self.work.get(decision.exercise.as_ref()?)
    }

    /// What a marker who makes this decision now has in front of them.
    pub fn seen(&self, student: &Student, heading: &Heading, decision: &Decision) -> Seen {
        // An extension or a note holds whatever is handed in.
        if decision.due.is_some() || decision.private {
            return Seen::default();
        }
        let (source, quote) = lines::quote(self.work_of(decision), decision).unzip();
        let mut seen = Seen {
            work: Some(student.digest(decision.exercise.as_deref())),
            source,
            quote,
            ..Seen::default()
        };
        if decision.mark != Amount::Kept {
            seen.out_of = heading.max_of(decision);
            seen.automatic = self.mark_at(decision).map(share);
            seen.level = heading.level_of(decision).cloned();
        }
        seen
    }
}

/// A check with no points only passes or fails.
fn share(mark: Mark) -> f64 {
    if mark.max > 0.0 {
        tidy(mark.score / mark.max)
    } else {
        f64::from(mark.status == Status::Passed)
    }
}

pub fn standing(log: &Log, heading: &Heading, student: &Student) -> Vec<LoggedDecision> {
    among(log, heading, student, &log.standing(&student.identity.id))
}

/// As if these were the student's only changes.
pub fn among(
    log: &Log,
    heading: &Heading,
    student: &Student,
    entries: &[LogEntry],
) -> Vec<LoggedDecision> {
    let assess = |graded: &Graded, picks: bool| {
        let present = Present {
            log,
            heading,
            student,
            graded,
        };
        let entries = entries.iter();
        let entries = entries.filter(|entry| entry.change.decision.pick.is_some() == picks);
        reconcile(entries.filter_map(|entry| present.assess(entry)).collect())
    };
    if entries.is_empty() {
        return Vec::new();
    }
    // The other decisions are read against the files that were picked.
    let mut decisions = assess(&Graded::new(student, &[]), true);
    decisions.extend(assess(&Graded::new(student, &decisions), false));
    decisions
}

struct Present<'a> {
    log: &'a Log,
    heading: &'a Heading,
    student: &'a Student,
    graded: &'a Graded,
}

impl Present<'_> {
    fn assess(&self, entry: &LogEntry) -> Option<LoggedDecision> {
        let seen = &entry.change.seen;
        let mut one = LoggedDecision {
            ids: vec![entry.id()],
            marker: entry.action.marker.clone(),
            decision: entry.change.decision.clone(),
            ..LoggedDecision::default()
        };
        let mut out_of = seen.out_of;
        // A use whose comment is not in this log keeps the words and points that its marker saw.
        if let Some(id) = one.decision.remark.clone() {
            if let Some(comment) = bank::get(self.log, &id) {
                (one.decision.comment, one.decision.mark) = (comment.words.into(), comment.mark);
                out_of = comment
                    .maxima
                    .and_then(|all| all.at(&one.decision))
                    .or(out_of);
                one.doubt = comment.is_disputed().then_some(Doubt::CommentDisputed);
            } else if one.decision.comment.is_empty() {
                return None;
            }
        }
        let Some(max) = self.heading.max_of(&one.decision) else {
            one.doubt = Some(Doubt::Orphaned);
            return Some(one);
        };
        let mut effects = Vec::new();
        let (mark, from) = (one.decision.mark, out_of.unwrap_or(max));
        match mark.rescaled(from, max) {
            Some(rescaled) if rescaled == mark => {}
            Some(rescaled) => {
                one.decision.mark = rescaled;
                effects.push(RegradeEffect::Rescaled { from, to: max });
            }
            None => one.doubt = Some(Doubt::HadNoPoints),
        }
        if self.is_unused_pick(&one.decision) {
            one.is_aside = true;
            effects.push(RegradeEffect::PickUnused);
        } else {
            self.compare_work(&mut one, seen);
        }
        one.is_aside |= one.decision.private;
        effects.extend(self.overtaken(&one.decision, seen));
        if seen.level.is_some() && seen.level.as_ref() != self.heading.level_of(&one.decision) {
            effects.push(RegradeEffect::LevelChanged);
        }
        for effect in effects {
            let key = digest(&(entry.id(), &effect));
            if one.doubt.is_none() && self.log.dismissal(&key).is_none() {
                one.effects.push((key, effect));
            }
        }
        Some(one)
    }

    fn is_unused_pick(&self, decision: &Decision) -> bool {
        let pick = decision.exercise.as_ref().zip(decision.pick.as_ref());
        pick.is_some_and(|(exercise, path)| self.student.candidate(exercise, path).is_none())
    }

    fn compare_work(&self, one: &mut LoggedDecision, seen: &Seen) {
        let exercise = one.decision.exercise.as_deref();
        let is_stale =
            (seen.work.as_ref()).is_some_and(|work| !self.student.has_work(exercise, work));
        if one.decision.line.is_some() && (is_stale || seen.quote.is_some()) {
            let mut moved = one.decision.clone();
            if lines::follow(self.graded.work_of(&moved), &mut moved, seen) {
                one.decision = moved;
            } else {
                one.doubt = Some(Doubt::LineGone);
                return;
            }
        }
        if is_stale {
            one.doubt = Some(Doubt::OtherWork);
        }
    }

    /// The grader now gives more than it did, so a mark set by hand may be too low, and points added
    /// to make up for a wrong check may be given twice.
    fn overtaken(&self, decision: &Decision, seen: &Seen) -> Option<RegradeEffect> {
        let automatic = self.graded.mark_at(decision)?;
        let has_risen = seen.automatic.map(|then| share(automatic) > then + 1e-6);
        let is_overtaken = match decision.mark {
            Amount::Points(points) => has_risen != Some(false) && points < automatic.score - 1e-6,
            Amount::Passes(false) => has_risen != Some(false) && share(automatic) > 0.0,
            Amount::Change(more) | Amount::Share(more) => has_risen == Some(true) && more > 0.0,
            Amount::Kept | Amount::Passes(true) => false,
        };
        is_overtaken.then_some(RegradeEffect::Overtaken {
            automatic: automatic.score,
            max: automatic.max,
        })
    }
}

/// Equal for decisions of which only one may count. Unlike a subject, it is the same for a comment
/// whether it comes from a row, or from either of two markers' banks.
pub fn slot(decision: &Decision) -> String {
    let mut decision = decision.clone();
    let words = decision.comment.to_lowercase();
    let words: Vec<_> = words.trim_end_matches('.').split_whitespace().collect();
    if decision.remark.is_some() || decision.is_on_source() {
        decision.remark = Some(words.join(" "));
        decision.last_line = None;
    }
    if decision.line.is_some() {
        decision.check = None;
    }
    decision.subject()
}

/// Markers who agree count once, with all their comments. A comment alone disagrees with nothing.
fn reconcile(decisions: Vec<LoggedDecision>) -> Vec<LoggedDecision> {
    let mut slots: IndexMap<_, Vec<LoggedDecision>> = IndexMap::new();
    let mut reconciled = Vec::new();
    for one in decisions {
        if one.doubt.is_some() || (one.is_aside && !one.decision.private) {
            reconciled.push(one);
            continue;
        }
        let sides = slots.entry(slot(&one.decision)).or_default();
        match sides.iter_mut().find(|side| agree(side, &one)) {
            Some(side) => absorb(side, one),
            None => sides.push(one),
        }
    }
    for mut sides in slots.into_values() {
        let is_silent = |side: &mut LoggedDecision| !side.decision.rules();
        let words = sides.extract_if(.., is_silent).next();
        match (&mut sides[..], words) {
            ([only], Some(words)) => absorb(only, words),
            (sides, words) => {
                if sides.len() > 1 {
                    for side in sides {
                        side.doubt = Some(Doubt::Conflict);
                    }
                }
                reconciled.extend(words);
            }
        }
        reconciled.extend(sides);
    }
    reconciled
}

fn agree(one: &LoggedDecision, other: &LoggedDecision) -> bool {
    let (one, other) = (&one.decision, &other.decision);
    one.mark.is_close_to(other.mark) && one.due == other.due && one.pick == other.pick
}

fn absorb(side: &mut LoggedDecision, other: LoggedDecision) {
    let (words, more) = (&mut side.decision, &other.decision.comment);
    let has_own_words = words.remark.is_none() && !words.is_on_source();
    if has_own_words && !words.comment.contains(more) {
        words.comment = format!("{}\n{more}", words.comment).trim().to_owned();
    }
    side.ids.extend(other.ids);
    side.effects.extend(other.effects);
}
