//! Every action of every marker, and the changes that stand after them.
//!
//! A change names the actions that it replaces: those on its subject that its marker had seen. Two
//! changes made apart therefore both stand, in whatever order the files are read.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::model::messages::Text;
use crate::model::outcome::class::Heading;
use crate::model::outcome::decision::Decision;

/// Of the lines that are written. `docs/formats.md` describes each version.
pub const VERSION: u32 = 2;
/// In place of a student, in the changes that define reusable comments.
pub const BANK: &str = "";

/// One thing that a marker did, which is undone as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// 0 where the line has none, as in the first format.
    #[serde(default)]
    pub version: u32,
    pub id: String,
    /// A person or, for an imported row, the name of its file.
    pub marker: String,
    /// In UTC, and empty unless a person did it at the desk. Clocks never settle a disagreement.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub at: String,
    /// It comes from a row of an overrides file.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub imported: bool,
    /// The fingerprint of that row as it was written.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub row: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// The id of the action that it cancels. Cancelling an undo is a redo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
    /// The keys of the effects of a regrade that the marker has read, or of similar programs that
    /// they find innocent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismisses: Vec<String>,
    /// What the marks in lines of the first format were out of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maxima: Option<Maxima>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub student: String,
    #[serde(flatten)]
    pub decision: Decision,
    /// It only takes away what it replaces.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub removes: bool,
    #[serde(flatten)]
    pub seen: Seen,
    /// Ids of actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

/// What a marker had in front of them, and so what their decision means.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// The digest of the work.
    pub work: Option<String>,
    /// The maximum of what was marked.
    pub out_of: Option<f64>,
    /// The share of that maximum which the grader gave.
    pub automatic: Option<f64>,
    /// The words of the rubric's level that the mark is.
    pub level: Option<Text>,
    /// For a comment on lines: the digest of their file, and their text.
    pub source: Option<String>,
    pub quote: Option<String>,
    /// For a reusable comment, which may be used anywhere: every maximum.
    pub maxima: Option<Maxima>,
}

/// By place: `""` for the total, `EXERCISE`, or `EXERCISE/CHECK`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Maxima(BTreeMap<String, f64>);

impl Maxima {
    pub fn of(heading: &Heading) -> Self {
        let mut maxima = BTreeMap::from([(String::new(), heading.max())]);
        for column in &heading.exercises {
            maxima.insert(column.id.clone(), column.max);
            for check in &column.checks {
                maxima.insert(format!("{}/{}", column.id, check.id), check.max);
            }
        }
        Self(maxima)
    }

    pub fn at(&self, decision: &Decision) -> Option<f64> {
        let parts = [&decision.exercise, &decision.check].into_iter().flatten();
        let place = parts.cloned().collect::<Vec<_>>().join("/");
        self.0.get(&place).copied()
    }
}

impl Action {
    pub fn new(marker: &str) -> Self {
        Self {
            version: VERSION,
            marker: marker.to_owned(),
            ..Self::default()
        }
    }

    /// Gives it an id drawn from its content, so that two copies of a folder make the same action.
    pub fn named_by_content(mut self) -> Self {
        self.id = digest(&self);
        self
    }
}

/// 16 hexadecimal digits.
pub fn digest(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).unwrap_or_default();
    blake3::hash(&json).to_hex()[..16].to_owned()
}

/// A change, with the action that made it.
#[derive(Clone, Copy)]
pub struct LogEntry<'a> {
    pub action: &'a Action,
    pub change: &'a Change,
    index: usize,
}

impl LogEntry<'_> {
    pub fn id(&self) -> String {
        format!("{}.{}", self.action.id, self.index)
    }

    /// The change that takes this one away.
    pub fn removal(&self) -> Change {
        let mut replaces = self.change.replaces.clone();
        replaces.push(self.action.id.clone());
        Change {
            student: self.change.student.clone(),
            decision: self.change.decision.clone(),
            removes: true,
            seen: Seen::default(),
            replaces,
        }
    }
}

#[derive(Clone, Default)]
pub struct Log {
    actions: Vec<Action>,
    indices: HashMap<String, usize>,
    /// By the id of an action, the ids of those that undo it.
    undos: HashMap<String, Vec<String>>,
    /// By the key of an effect, the ids of the actions that dismiss it.
    dismissals: HashMap<String, Vec<String>>,
    /// By student, then by subject: the index of each change's action, and its own.
    changes: HashMap<String, BTreeMap<String, Vec<(usize, usize)>>>,
}

impl FromIterator<Action> for Log {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        let mut log = Self::default();
        actions.into_iter().for_each(|action| log.add(action));
        log
    }
}

impl Log {
    /// An action that is already there, from a second copy of a file, is passed over.
    pub fn add(&mut self, action: Action) {
        if self.indices.contains_key(&action.id) {
            return;
        }
        let (id, index) = (&action.id, self.actions.len());
        self.indices.insert(id.clone(), index);
        if let Some(undone) = action.undoes.clone() {
            self.undos.entry(undone).or_default().push(id.clone());
        }
        for key in action.dismisses.clone() {
            self.dismissals.entry(key).or_default().push(id.clone());
        }
        for (place, change) in action.changes.iter().enumerate() {
            let subjects = self.changes.entry(change.student.clone()).or_default();
            let entries = subjects.entry(change.decision.subject()).or_default();
            entries.push((index, place));
        }
        self.actions.push(action);
    }

    /// Each marker's are in the order that they were made in.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn action(&self, id: &str) -> Option<&Action> {
        self.indices.get(id).map(|&index| &self.actions[index])
    }

    /// A redo is never undone: the action is undone afresh.
    pub fn is_undone(&self, id: &str) -> bool {
        let mut undos = self.undos.get(id).into_iter().flatten();
        undos.any(|undo| !self.undos.contains_key(undo))
    }

    /// The id of an action that dismisses this key, and is not undone.
    pub fn dismissal(&self, key: &str) -> Option<&str> {
        let mut dismissals = self.dismissals.get(key)?.iter().map(String::as_str);
        dismissals.find(|id| !self.is_undone(id))
    }

    /// The ids of all who have had a decision, in no order.
    pub fn students(&self) -> impl Iterator<Item = &str> {
        let ids = self.changes.keys().map(String::as_str);
        ids.filter(|id| *id != BANK)
    }

    /// Every change ever made to this student.
    pub fn all(&self, student: &str) -> impl Iterator<Item = LogEntry<'_>> {
        let entries = self.subjects(student).flatten();
        entries.map(|&place| self.entry(place))
    }

    /// The changes that nobody has replaced or undone, in an order that the files' does not affect.
    pub fn standing(&self, student: &str) -> Vec<LogEntry<'_>> {
        let subjects = self.subjects(student);
        subjects.flat_map(|places| self.latest(places)).collect()
    }

    /// The ids of the actions that have a change standing.
    pub fn standing_ids(&self) -> HashSet<&str> {
        let entries = self
            .changes
            .keys()
            .flat_map(|student| self.standing(student));
        entries.map(|entry| &*entry.action.id).collect()
    }

    /// The changes that stand on the subject of this decision.
    pub fn standing_on(&self, student: &str, decision: &Decision) -> Vec<LogEntry<'_>> {
        let subjects = self.changes.get(student);
        let places = subjects.and_then(|subjects| subjects.get(&decision.subject()));
        places.map(|places| self.latest(places)).unwrap_or_default()
    }

    fn subjects(&self, student: &str) -> impl Iterator<Item = &Vec<(usize, usize)>> {
        let subjects = self.changes.get(student).into_iter();
        subjects.flat_map(BTreeMap::values)
    }

    fn entry(&self, (action, index): (usize, usize)) -> LogEntry<'_> {
        let action = &self.actions[action];
        let change = &action.changes[index];
        LogEntry {
            action,
            change,
            index,
        }
    }

    fn latest(&self, places: &[(usize, usize)]) -> Vec<LogEntry<'_>> {
        let mut live: Vec<_> = places.iter().map(|&place| self.entry(place)).collect();
        live.retain(|entry| !self.is_undone(&entry.action.id));
        let replaced = live.iter().flat_map(|entry| &entry.change.replaces);
        let replaced: HashSet<_> = replaced.collect();
        live.retain(|entry| !entry.change.removes && !replaced.contains(&entry.action.id));
        live.sort_by_key(|entry| (&entry.action.marker, &entry.action.at, &entry.action.id));
        live
    }
}

/// The changes that put `new`, if any, in the place of `old`. What `old` had replaced stays replaced
/// even if `old` is later undone.
pub fn replace(old: &[LogEntry], mut new: Option<Change>) -> Vec<Change> {
    let mut changes = Vec::new();
    for removal in old.iter().map(LogEntry::removal) {
        match &mut new {
            Some(new) if new.decision.subject() == removal.decision.subject() => {
                new.replaces.extend(removal.replaces);
                new.replaces.sort();
                new.replaces.dedup();
            }
            _ => changes.push(removal),
        }
    }
    changes.extend(new);
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Comments on student 1's total, and returns the action as another marker would be sent it.
    fn decide(log: &mut Log, id: &str) -> Action {
        let decision = Decision {
            comment: id.to_owned(),
            ..Decision::default()
        };
        let change = Change {
            student: "1".into(),
            decision,
            ..Change::default()
        };
        let action = Action {
            id: id.into(),
            changes: replace(&log.standing("1"), Some(change)),
            ..Action::default()
        };
        log.add(action.clone());
        action
    }

    fn undo(log: &mut Log, id: &str, undone: &str) {
        log.add(Action {
            id: id.into(),
            undoes: Some(undone.into()),
            ..Action::default()
        });
    }

    fn standing(log: &Log) -> Vec<String> {
        let entries = log.standing("1").into_iter();
        entries.map(|entry| entry.action.id.clone()).collect()
    }

    #[test]
    fn an_undo_brings_the_earlier_decision_back_and_a_redo_the_later() {
        let mut log = Log::default();
        for id in ["a", "b", "c"] {
            decide(&mut log, id);
        }
        undo(&mut log, "not b", "b");
        assert_eq!(standing(&log), ["c"]);
        undo(&mut log, "not c", "c");
        assert_eq!(standing(&log), ["a"]);
        undo(&mut log, "c again", "not c");
        assert_eq!(standing(&log), ["c"]);
        undo(&mut log, "not c after all", "c");
        assert_eq!(standing(&log), ["a"]);
    }

    #[test]
    fn changes_made_apart_both_stand_until_one_replaces_them() {
        let mut log = Log::default();
        let theirs = decide(&mut Log::default(), "a");
        decide(&mut log, "b");
        log.add(theirs.clone());
        log.add(theirs);
        assert_eq!(standing(&log), ["a", "b"]);
        decide(&mut log, "c");
        assert_eq!(standing(&log), ["c"]);
    }
}
