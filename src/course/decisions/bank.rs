//! The reusable comments. Each exists apart from its uses, which take its present words and points.

use super::log::{BANK, Change, Log, LogEntry, Maxima, Seen, replace};
use crate::model::messages::{Message, message};
use crate::model::outcome::class::Heading;
use crate::model::outcome::decision::{Amount, Decision};

pub struct BankComment<'a> {
    pub id: &'a str,
    pub words: &'a str,
    pub mark: Amount,
    /// What its points were out of when they were set.
    pub maxima: Option<&'a Maxima>,
    /// More than one where markers changed it apart.
    pub versions: Vec<LogEntry<'a>>,
}

impl BankComment<'_> {
    pub fn is_disputed(&self) -> bool {
        let mut versions = self.versions.iter();
        versions.any(|version| version.change.decision.mark != self.mark)
    }

    /// What it adds or takes on the place of `decision`, as the spec now stands.
    pub fn mark_at(&self, heading: &Heading, decision: &Decision) -> Amount {
        let then = self.maxima.and_then(|maxima| maxima.at(decision));
        let maxima = then.zip(heading.max_of(decision));
        let rescaled = maxima.and_then(|(then, now)| self.mark.rescaled(then, now));
        rescaled.unwrap_or(self.mark)
    }
}

fn subject(id: &str) -> Decision {
    Decision {
        remark: Some(id.to_owned()),
        ..Decision::default()
    }
}

pub fn get<'a>(log: &'a Log, id: &str) -> Option<BankComment<'a>> {
    let versions = log.standing_on(BANK, &subject(id));
    let Change { decision, seen, .. } = versions.first()?.change;
    Some(BankComment {
        id: decision.remark.as_deref()?,
        words: &decision.comment,
        mark: decision.mark,
        maxima: seen.maxima.as_ref(),
        versions,
    })
}

/// In the order of their words.
pub fn all(log: &Log) -> Vec<BankComment<'_>> {
    let entries = log.standing(BANK).into_iter();
    let ids = entries.filter_map(|entry| entry.change.decision.remark.as_deref());
    let mut ids: Vec<_> = ids.collect();
    ids.dedup();
    let mut comments: Vec<_> = ids.into_iter().filter_map(|id| get(log, id)).collect();
    comments.sort_by_cached_key(|comment| comment.words.to_lowercase());
    comments
}

/// Every use of a reusable comment, with that comment's id.
pub fn uses(log: &Log) -> Vec<(&str, LogEntry<'_>)> {
    let mut students: Vec<_> = log.students().collect();
    students.sort_unstable();
    let entries = students.into_iter().flat_map(|id| log.standing(id));
    let uses = entries.filter_map(|entry| Some((entry.change.decision.remark.as_deref()?, entry)));
    uses.collect()
}

fn uses_of<'a>(log: &'a Log, id: &str) -> impl Iterator<Item = LogEntry<'a>> {
    let uses = uses(log).into_iter();
    uses.filter_map(move |(used, entry)| (used == id).then_some(entry))
}

/// Sets a comment's words and points, in the place of the versions in `seen`.
pub fn define(
    heading: &Heading,
    id: &str,
    (words, mark): (&str, Amount),
    seen: &[LogEntry],
) -> Result<Vec<Change>, Message> {
    if words.is_empty() || mark.is_absolute() {
        return Err(message!("desk-bad-comment"));
    }
    // New words alone must not change what the points are worth.
    let same_points = seen.iter().find(|one| one.change.decision.mark == mark);
    let maxima = same_points.and_then(|one| one.change.seen.maxima.clone());
    let change = Change {
        student: BANK.to_owned(),
        decision: Decision {
            comment: words.to_owned(),
            mark,
            ..subject(id)
        },
        seen: Seen {
            maxima: maxima.or_else(|| Some(Maxima::of(heading))),
            ..Seen::default()
        },
        ..Change::default()
    };
    Ok(replace(seen, Some(change)))
}

/// Takes it from the bank, and from every student who has it.
pub fn delete(log: &Log, comment: &BankComment) -> Vec<Change> {
    let entries = uses_of(log, comment.id).chain(comment.versions.iter().copied());
    entries.map(|entry| entry.removal()).collect()
}

/// Gives `kept` to every student who has `dropped`, and deletes that one.
pub fn merge(log: &Log, dropped: &BankComment, kept: &BankComment) -> Vec<Change> {
    let moved = uses_of(log, dropped.id).map(|entry| {
        let mut change = entry.change.clone();
        change.decision.remark = Some(kept.id.to_owned());
        change.decision.comment = kept.words.to_owned();
        change.decision.mark = kept.mark;
        change.seen.out_of = kept.maxima.and_then(|all| all.at(&change.decision));
        change.replaces.clear();
        change
    });
    moved.chain(delete(log, dropped)).collect()
}
