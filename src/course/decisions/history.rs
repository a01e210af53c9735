//! Every marker's changes, and the decisions that stand after them.
//!
//! A change names the changes that it replaces: all that its marker knew of on that subject. Two
//! changes made apart therefore both stand, in whatever order the files are read.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::model::outcome::decision::{Amount, Decision, Recorded};

/// In place of a student, for the changes that define reusable comments.
pub const EVERYONE: &str = "";

/// One thing that a marker did, which is undone as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub id: String,
    pub marker: String,
    /// In UTC. It is only shown: clocks never settle a disagreement.
    pub at: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub student: String,
    #[serde(flatten)]
    pub decision: Decision,
    /// It takes the decision away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removes: bool,
    /// The digest of the work that it judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<String>,
    /// Ids of actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

#[derive(Clone, Default)]
pub struct History {
    actions: Vec<Action>,
    ids: HashSet<String>,
    undone: HashSet<String>,
    /// By student, then by subject: the place of each change, as its action's and its own.
    changes: HashMap<String, BTreeMap<String, Vec<(usize, usize)>>>,
}

impl History {
    /// An action that is already there, from a second copy of a file, is passed over.
    pub fn add(&mut self, action: Action) {
        if !self.ids.insert(action.id.clone()) {
            return;
        }
        self.undone.extend(action.undoes.clone());
        for (place, change) in action.changes.iter().enumerate() {
            let subjects = self.changes.entry(change.student.clone()).or_default();
            let places = subjects.entry(change.decision.subject()).or_default();
            places.push((self.actions.len(), place));
        }
        self.actions.push(action);
    }

    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn is_undone(&self, action: &Action) -> bool {
        self.undone.contains(&action.id)
    }

    /// What a new decision on this subject replaces.
    pub fn replaced_by(&self, student: &str, decision: &Decision) -> Vec<String> {
        let subjects = self.changes.get(student);
        let places = subjects.and_then(|subjects| subjects.get(&decision.subject()));
        let ids = places
            .into_iter()
            .flatten()
            .map(|&(action, _)| &self.actions[action].id);
        ids.cloned().collect()
    }

    /// The students who have, or once had, this reusable comment.
    pub fn users_of(&self, remark: &str) -> HashSet<&str> {
        let changes = self.actions.iter().flat_map(|action| &action.changes);
        changes
            .filter(|change| change.decision.remark.as_deref() == Some(remark))
            .map(|change| &*change.student)
            .collect()
    }

    /// The reusable comments.
    pub fn remarks(&self) -> Vec<Recorded> {
        self.standing(EVERYONE)
    }

    /// With each reusable comment's present words and points.
    pub fn of(&self, student: &str) -> Vec<Recorded> {
        let mut recorded = Vec::new();
        for one in self.standing(student) {
            let Some(id) = &one.decision.remark else {
                recorded.push(one);
                continue;
            };
            let subject = Decision {
                remark: Some(id.clone()),
                ..Decision::default()
            }
            .subject();
            for remark in self.on_subject(EVERYONE, &subject) {
                let mut one = one.clone();
                one.decision.comment = remark.decision.comment;
                one.decision.mark = remark.decision.mark;
                one.is_disputed |= remark.is_disputed;
                recorded.push(one);
            }
        }
        recorded
    }

    fn standing(&self, student: &str) -> Vec<Recorded> {
        let subjects = self
            .changes
            .get(student)
            .into_iter()
            .flat_map(BTreeMap::keys);
        subjects
            .flat_map(|subject| self.on_subject(student, subject))
            .collect()
    }

    fn on_subject(&self, student: &str, subject: &str) -> Vec<Recorded> {
        let places = self
            .changes
            .get(student)
            .and_then(|subjects| subjects.get(subject));
        let mut live = Vec::new();
        for &(action, change) in places.into_iter().flatten() {
            if !self.is_undone(&self.actions[action]) {
                live.push((&self.actions[action], change));
            }
        }
        let replaced: HashSet<_> = live
            .iter()
            .flat_map(|(action, change)| &action.changes[*change].replaces)
            .collect();
        let mut standing = Vec::new();
        for &(action, place) in &live {
            let change = &action.changes[place];
            if !change.removes && !replaced.contains(&action.id) {
                standing.push(Recorded {
                    id: format!("{}.{place}", action.id),
                    marker: action.marker.clone(),
                    decision: change.decision.clone(),
                    work: change.work.clone(),
                    is_disputed: false,
                });
            }
        }
        reconcile(standing)
    }
}

/// Markers who agree count once, with all their comments. A comment alone disagrees with nothing.
fn reconcile(mut standing: Vec<Recorded>) -> Vec<Recorded> {
    let mut rulings = Vec::new();
    for Recorded { decision, .. } in &standing {
        let ruling = (decision.mark, decision.due, decision.pick.clone());
        if ruling != (Amount::Kept, None, None) && !rulings.contains(&ruling) {
            rulings.push(ruling);
        }
    }
    if rulings.len() > 1 {
        standing.iter_mut().for_each(|one| one.is_disputed = true);
        return standing;
    }
    let mut agreed: Vec<Recorded> = Vec::new();
    for one in standing {
        let Some(known) = agreed.iter_mut().find(|known| known.work == one.work) else {
            agreed.push(one);
            continue;
        };
        if known.decision.mark == Amount::Kept {
            known.decision.mark = one.decision.mark;
        }
        if !known.decision.comment.contains(&one.decision.comment) {
            let both = format!("{}\n{}", known.decision.comment, one.decision.comment);
            known.decision.comment = both.trim().to_owned();
        }
    }
    agreed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Decides a total for student 1, and returns the action as another marker would be sent it.
    fn decide(history: &mut History, id: &str, mark: &str, comment: &str) -> Action {
        let decision = Decision {
            mark: Amount::parse(mark).unwrap(),
            comment: comment.to_owned(),
            ..Decision::default()
        };
        let replaces = history.replaced_by("1", &decision);
        let change = Change {
            student: "1".into(),
            decision,
            replaces,
            ..Change::default()
        };
        let action = Action {
            id: id.into(),
            changes: vec![change],
            ..Action::default()
        };
        history.add(action.clone());
        action
    }

    fn undo(history: &mut History, id: &str) {
        history.add(Action {
            id: format!("not {id}"),
            undoes: Some(id.into()),
            ..Action::default()
        });
    }

    fn marks(history: &History) -> Vec<(Amount, bool)> {
        let standing = history.of("1").into_iter();
        standing
            .map(|one| (one.decision.mark, one.is_disputed))
            .collect()
    }

    #[test]
    fn a_later_decision_replaces_and_an_undo_brings_the_earlier_back() {
        let mut history = History::default();
        for (id, mark) in [("a", "1"), ("b", "2"), ("c", "3")] {
            decide(&mut history, id, mark, "");
        }
        undo(&mut history, "b");
        assert_eq!(marks(&history), [(Amount::Points(3.0), false)]);
        undo(&mut history, "c");
        assert_eq!(marks(&history), [(Amount::Points(1.0), false)]);
    }

    #[test]
    fn markers_who_disagree_apart_are_in_conflict_until_one_decides_again() {
        let mut history = History::default();
        let theirs = decide(&mut History::default(), "b", "2", "");
        decide(&mut history, "a", "1", "");
        history.add(theirs.clone());
        history.add(theirs);
        assert_eq!(
            marks(&history),
            [(Amount::Points(1.0), true), (Amount::Points(2.0), true)]
        );
        decide(&mut history, "c", "2", "");
        assert_eq!(marks(&history), [(Amount::Points(2.0), false)]);
    }

    #[test]
    fn markers_who_agree_count_once_and_keep_their_comments() {
        let mut history = History::default();
        for (id, mark, comment) in [
            ("a", "", "Slow."),
            ("b", "-1", "Long."),
            ("c", "-1", "Long."),
        ] {
            history.add(decide(&mut History::default(), id, mark, comment));
        }
        assert_eq!(marks(&history), [(Amount::Change(-1.0), false)]);
        assert_eq!(history.of("1")[0].decision.comment, "Slow.\nLong.");
    }
}
