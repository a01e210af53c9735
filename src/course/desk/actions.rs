//! What a marker does at the desk. Each is one action of the log, on the disk before it returns.

use std::collections::{BTreeSet, HashSet};
use std::io;

use super::Desk;
use crate::course::Slugs;
use crate::course::decisions::bank::{self, BankComment};
use crate::course::decisions::{
    Action, BANK, Change, DecisionForm, DeskCommand, Editor, LostPlace, standing,
};
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::decision::{Amount, Decision, LoggedDecision};

/// The page that a marker acts from, which may be older than the folder.
#[derive(Clone, Default)]
pub struct Viewed<'a> {
    /// The places of the students to decide for.
    pub students: Vec<usize>,
    /// The `version` of each student that it showed. With none, the present ones.
    pub versions: Vec<&'a str>,
    /// [`Desk::revision`] when it was made. With none, the marker has seen everything.
    pub revision: Option<usize>,
    /// Those who have the first student's code in this exercise get the same decisions.
    pub with_same_code: Option<usize>,
}

fn gone() -> Error {
    Error::call(message!("desk-gone"))
}

/// One that no other marker will give to anything.
fn new_id() -> Result<String> {
    let number = getrandom::u64().map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(format!("{number:016x}"))
}

impl Desk {
    pub fn decide(&mut self, viewed: &Viewed, command: &DeskCommand) -> Result<()> {
        let changes = self.changes(viewed, command)?;
        self.save_changes(changes)
    }

    fn changes(&self, viewed: &Viewed, command: &DeskCommand) -> Result<Vec<Change>> {
        let versions: HashSet<_> = viewed.versions.iter().copied().collect();
        let is_as_shown = |&place: &usize| versions.contains(&*self.summaries[place].version);
        if !versions.is_empty() && !viewed.students.iter().all(is_as_shown) {
            return Err(Error::call(message!("desk-work-changed")));
        }
        let mut places = viewed.students.clone();
        if let (Some(exercise), &[place]) = (viewed.with_same_code, &places[..])
            && command.is_on_code()
        {
            places.extend(self.marked_with(place, exercise));
        }
        let mut changes = Vec::new();
        for place in places {
            let student = self.spool.student(place)?;
            let has_seen = |action: &Action| self.has_seen(viewed.revision, action);
            let editor = Editor::new(self.log(), &self.heading, &student, has_seen);
            changes.extend(editor.changes(command).map_err(Error::call)?);
        }
        Ok(changes)
    }

    fn has_seen(&self, revision: Option<usize>, action: &Action) -> bool {
        let arrival = self.arrivals.get(&action.id);
        revision
            .zip(arrival)
            .is_none_or(|(shown, &arrival)| arrival <= shown)
    }

    /// The student's decision that has this among its ids.
    pub fn decision(&self, place: usize, id: &str) -> Result<LoggedDecision> {
        let mut all = standing(self.log(), &self.heading, &self.spool.student(place)?).into_iter();
        all.find(|one| one.ids.iter().any(|own| own == id))
            .ok_or_else(gone)
    }

    /// Uses the reusable comment that was chosen, or that has the form's words and points, or a new one.
    pub fn comment(
        &mut self,
        viewed: &Viewed,
        form: DecisionForm,
        chosen: Option<&str>,
    ) -> Result<()> {
        let form = match chosen {
            Some(_) => DecisionForm {
                mark: "",
                comment: "",
                ..form
            },
            None => form,
        };
        let mut decision = form.decision(&self.heading).map_err(Error::call)?;
        let mark_of = |known: &BankComment| known.mark_at(&self.heading, &decision);
        let is_meant = |known: &BankComment| match chosen {
            Some(id) => known.id == id,
            None => known.words == decision.comment && mark_of(known) == decision.mark,
        };
        let mut definition = Vec::new();
        if let Some(known) = bank::all(self.log()).into_iter().find(is_meant) {
            decision = Decision {
                mark: mark_of(&known),
                comment: known.words.to_owned(),
                remark: Some(known.id.to_owned()),
                ..decision
            };
        } else if chosen.is_some() {
            return Err(gone());
        } else {
            let id = decision.remark.insert(new_id()?);
            let content = (&*decision.comment, decision.mark);
            definition = bank::define(&self.heading, id, content, &[]).map_err(Error::call)?;
        }
        let changes = self.changes(viewed, &DeskCommand::Comment(decision))?;
        // It has no time, so no undo takes it from those who use it later.
        let definition = Action {
            id: new_id()?,
            changes: definition,
            ..Action::new(&self.marker)
        };
        let mut actions = vec![definition, self.action(changes)?];
        actions.retain(|action| !action.changes.is_empty());
        self.save(actions)
    }

    fn bank_comment(&self, id: &str) -> Result<BankComment<'_>> {
        bank::get(self.log(), id).ok_or_else(gone)
    }

    /// Changes a reusable comment for everyone who has it.
    pub fn reword(&mut self, revision: Option<usize>, id: &str, form: DecisionForm) -> Result<()> {
        let Decision { comment, mark, .. } = form.decision(&self.heading).map_err(Error::call)?;
        let mut seen = self.bank_comment(id)?.versions;
        seen.retain(|version| self.has_seen(revision, version.action));
        let content: (&str, Amount) = (&comment, mark);
        let changes = bank::define(&self.heading, id, content, &seen).map_err(Error::call)?;
        self.save_changes(changes)
    }

    pub fn delete_comment(&mut self, id: &str) -> Result<()> {
        let changes = bank::delete(self.log(), &self.bank_comment(id)?);
        self.save_changes(changes)
    }

    pub fn merge_comments(&mut self, dropped: &str, kept: &str) -> Result<()> {
        if dropped == kept {
            return Err(gone());
        }
        let (dropped, kept) = (self.bank_comment(dropped)?, self.bank_comment(kept)?);
        let changes = bank::merge(self.log(), &dropped, &kept);
        self.save_changes(changes)
    }

    /// For the whole class. See [`DeskCommand::Adopt`].
    pub fn adopt(
        &mut self,
        revision: Option<usize>,
        lost: &LostPlace,
        to: Option<DecisionForm>,
    ) -> Result<()> {
        let viewed = Viewed {
            students: self.lost_places().remove(lost).ok_or_else(gone)?,
            revision,
            ..Viewed::default()
        };
        self.decide(&viewed, &DeskCommand::Adopt(lost, to))
    }

    /// Stops listing these effects of a regrade, or these similar programs.
    pub fn dismiss(&mut self, keys: Vec<String>) -> Result<()> {
        let action = Action {
            dismisses: keys,
            ..self.action(Vec::new())?
        };
        self.save(vec![action])
    }

    /// What people did at a desk and have not undone, the latest first.
    pub fn undoable(&self) -> Vec<&Action> {
        let mut actions: Vec<_> = self.log().actions().iter().rev().collect();
        actions.retain(|action| self.can_undo(action));
        actions.sort_by(|a, b| b.at.cmp(&a.at));
        actions
    }

    fn can_undo(&self, action: &Action) -> bool {
        !action.at.is_empty() && action.undoes.is_none() && !self.log().is_undone(&action.id)
    }

    /// This marker's actions, the latest first. With a student, only those that bear on that student.
    fn own_actions(&self, student: Option<usize>) -> impl Iterator<Item = &Action> {
        let id = student.map(|place| &self.overview.rows[place].identity.id);
        let bears_on = move |action: &&Action| {
            let mut changes = self.origin(action).changes.iter();
            id.is_none_or(|id| changes.any(|change| change.student == *id))
        };
        let all = self.log().actions().iter().rev();
        all.filter(|one| one.marker == self.marker && !one.at.is_empty())
            .filter(bears_on)
    }

    /// The action that an undo or a redo is about, or else this one.
    fn origin<'a>(&'a self, action: &'a Action) -> &'a Action {
        let target = |action: &'a Action| self.log().action(action.undoes.as_ref()?);
        let undone = target(action).unwrap_or(action);
        target(undone).unwrap_or(undone)
    }

    /// Undoes the action named, or else this marker's last, and returns it.
    pub fn undo(&mut self, id: Option<&str>, student: Option<usize>) -> Result<Action> {
        let action = match id {
            Some(id) => self.log().action(id).filter(|action| self.can_undo(action)),
            None => self
                .own_actions(student)
                .find(|action| self.can_undo(action)),
        };
        let nothing = match student {
            Some(_) => message!("desk-nothing-to-undo-here"),
            None => message!("desk-nothing-to-undo"),
        };
        self.cancel(action.cloned().ok_or(Error::call(nothing))?)
    }

    /// Cancels this marker's last undo, unless they have decided something since. Returns the action.
    pub fn redo(&mut self, student: Option<usize>) -> Result<Action> {
        let recent = self
            .own_actions(student)
            .take_while(|one| one.undoes.is_some());
        let mut undos = recent.filter(|one| one.undoes.as_ref() == Some(&self.origin(one).id));
        let undo = undos.find(|undo| !self.log().is_undone(&undo.id)).cloned();
        drop(undos);
        self.cancel(undo.ok_or(Error::call(message!("desk-nothing-to-redo")))?)
    }

    fn cancel(&mut self, cancelled: Action) -> Result<Action> {
        let action = Action {
            undoes: Some(cancelled.id.clone()),
            ..self.action(Vec::new())?
        };
        self.save(vec![action])?;
        Ok(self.origin(&cancelled).clone())
    }

    fn action(&self, changes: Vec<Change>) -> Result<Action> {
        Ok(Action {
            id: new_id()?,
            at: chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true),
            changes,
            ..Action::new(&self.marker)
        })
    }

    fn save_changes(&mut self, changes: Vec<Change>) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        self.save(vec![self.action(changes)?])
    }

    fn save(&mut self, actions: Vec<Action>) -> Result<()> {
        if actions.is_empty() {
            return Ok(());
        }
        // Distinct names must keep distinct files, even where they have no letter of ASCII.
        let mut name = Slugs::default().next(&self.marker);
        if name.starts_with('_') {
            name = blake3::hash(self.marker.as_bytes()).to_hex()[..8].to_owned();
        }
        let concerned = actions.iter().flat_map(|action| self.concerned_by(action));
        let concerned: BTreeSet<_> = concerned.collect();
        let ids: Vec<_> = actions.iter().map(|action| action.id.clone()).collect();
        let file = self.marking.save(&name, actions)?;
        self.arrivals.extend(ids.into_iter().map(|id| (id, 0)));
        self.note_own_writing(file);
        concerned
            .into_iter()
            .try_for_each(|place| self.update(place))
    }

    fn concerned_by(&self, action: &Action) -> Vec<usize> {
        let action = self.origin(action);
        if !action.dismisses.is_empty() {
            return Vec::from_iter(0..self.summaries.len());
        }
        let mut ids = Vec::new();
        for change in &action.changes {
            if change.student == BANK {
                let uses = bank::uses(self.log()).into_iter();
                let uses = uses.filter(|(id, _)| Some(*id) == change.decision.remark.as_deref());
                ids.extend(uses.map(|(_, entry)| &entry.change.student));
            } else {
                ids.push(&change.student);
            }
        }
        ids.into_iter().filter_map(|id| self.place_of(id)).collect()
    }
}
