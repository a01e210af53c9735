//! The rules of marking: what each thing that a marker asks for changes of one student's decisions.

use super::bank;
use super::form::DecisionForm;
use super::log::{Action, Change, Log, LogEntry, replace};
use super::standing::{Graded, among, slot};
use crate::model::messages::{Message, message};
use crate::model::outcome::class::{Heading, Student};
use crate::model::outcome::decision::{Amount, Decision, Doubt, LoggedDecision};

#[derive(Clone)]
pub enum DeskCommand<'a> {
    /// Sets the mark of a check, an exercise or the total, or its comment. What was not typed stays.
    Mark {
        form: DecisionForm<'a>,
        sets_mark: bool,
        sets_comment: bool,
    },
    /// Uses a reusable comment.
    Comment(Decision),
    /// Decides for one of a group, in the place of what that group's form gave before.
    Group(DecisionForm<'a>, &'a str),
    /// Chooses the file to grade.
    Pick(DecisionForm<'a>, &'a str),
    Extend(DecisionForm<'a>),
    /// Sets the note that only markers read.
    Note(DecisionForm<'a>),
    /// Makes a doubted decision count.
    Keep(LoggedDecision),
    Remove(LoggedDecision),
    /// Keeps all that was decided on earlier work.
    KeepAll,
    /// Moves the decisions on a place that is gone to the form's or, with no form, removes them.
    Adopt(&'a LostPlace, Option<DecisionForm<'a>>),
}

/// An exercise, or a check of one, that decisions name and the spec no longer has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LostPlace {
    pub exercise: String,
    pub check: Option<String>,
}

impl LostPlace {
    pub fn of(one: &LoggedDecision, heading: &Heading) -> Option<Self> {
        let exercise = one.decision.exercise.clone()?;
        let check = heading.column(&exercise).and(one.decision.check.clone());
        (one.doubt == Some(Doubt::Orphaned)).then_some(Self { exercise, check })
    }
}

impl DeskCommand<'_> {
    /// Whether it holds for anyone who handed in the same code.
    pub fn is_on_code(&self) -> bool {
        match self {
            Self::Mark { form, .. } => !form.exercise.is_empty(),
            Self::Comment(decision) => decision.exercise.is_some(),
            Self::Keep(one) | Self::Remove(one) => one.decision.exercise.is_some(),
            _ => false,
        }
    }
}

pub struct Editor<'a> {
    log: &'a Log,
    heading: &'a Heading,
    student: &'a Student,
    /// Only those that the marker has seen, and so may replace.
    entries: Vec<LogEntry<'a>>,
    decisions: Vec<LoggedDecision>,
    graded: Graded,
}

impl<'a> Editor<'a> {
    pub fn new(
        log: &'a Log,
        heading: &'a Heading,
        student: &'a Student,
        has_seen: impl Fn(&Action) -> bool,
    ) -> Self {
        let mut entries = log.standing(&student.identity.id);
        entries.retain(|entry| has_seen(entry.action));
        let decisions = among(log, heading, student, &entries);
        Self {
            log,
            heading,
            student,
            graded: Graded::new(student, &decisions),
            entries,
            decisions,
        }
    }

    /// None if the command would change nothing.
    pub fn changes(&self, command: &DeskCommand) -> Result<Vec<Change>, Message> {
        match command {
            DeskCommand::Mark {
                form,
                sets_mark,
                sets_comment,
            } => self.mark(form.decision(self.heading)?, *sets_mark, *sets_comment),
            DeskCommand::Comment(decision) => self.comment(decision),
            DeskCommand::Group(form, key) => self.group(form.decision(self.heading)?, key),
            DeskCommand::Pick(form, path) => self.pick(form.decision(self.heading)?, path),
            DeskCommand::Extend(form) => self.extend(form),
            DeskCommand::Note(form) => {
                let note = Decision {
                    comment: form.decision(self.heading)?.comment,
                    private: true,
                    ..Decision::default()
                };
                Ok(self.put(&self.rivals(&note), note))
            }
            DeskCommand::Keep(one) => self.keep(self.find(one)?),
            DeskCommand::Remove(one) => Ok(self.put(&[self.find(one)?], Decision::default())),
            DeskCommand::KeepAll => {
                let all = self.decisions.iter();
                let stale = all.filter(|one| one.doubt == Some(Doubt::OtherWork));
                let kept = stale.flat_map(|one| self.put(&[one], one.decision.clone()));
                Ok(kept.collect())
            }
            DeskCommand::Adopt(lost, form) => self.adopt(lost, form.as_ref()),
        }
    }

    /// That decision or, for a student with the same code as its own, the equal one.
    fn find(&self, wanted: &LoggedDecision) -> Result<&LoggedDecision, Message> {
        let mut all = self.decisions.iter();
        let same = |one: &&LoggedDecision| one.ids.iter().any(|id| wanted.ids.contains(id));
        let equal =
            |one: &&LoggedDecision| one.decision == wanted.decision && one.doubt == wanted.doubt;
        let found = all.clone().find(same).or_else(|| all.find(equal));
        found.ok_or(message!("desk-gone"))
    }

    /// The decisions that cannot count beside this one.
    fn rivals(&self, decision: &Decision) -> Vec<&LoggedDecision> {
        let (wanted, all) = (slot(decision), self.decisions.iter());
        all.filter(|one| slot(&one.decision) == wanted).collect()
    }

    fn entries_of(&self, decisions: &[&LoggedDecision]) -> Vec<LogEntry<'a>> {
        let is_among = |id: String| decisions.iter().any(|one| one.ids.contains(&id));
        let entries = self.entries.iter().copied();
        entries.filter(|entry| is_among(entry.id())).collect()
    }

    /// Puts `new` in the place of `old`. A decision that says nothing only removes.
    fn put(&self, old: &[&LoggedDecision], new: Decision) -> Vec<Change> {
        if matches!(old, [only] if only.doubt.is_none() && only.decision == new) {
            return Vec::new();
        }
        let new = (new.rules() || !new.comment.is_empty()).then(|| Change {
            student: self.student.identity.id.clone(),
            seen: self.graded.seen(self.student, self.heading, &new),
            decision: new,
            ..Change::default()
        });
        replace(&self.entries_of(old), new)
    }

    fn mark(
        &self,
        mut new: Decision,
        sets_mark: bool,
        sets_comment: bool,
    ) -> Result<Vec<Change>, Message> {
        self.require_a_base(&new)?;
        let mut old = self.rivals(&new);
        // Only a mark answers a doubt: a comment or an empty field leaves both sides of a conflict.
        if !sets_mark || new.mark == Amount::Kept {
            old.retain(|one| one.doubt.is_none());
        }
        if !sets_mark && let Some(counted) = old.first() {
            new.mark = counted.decision.mark;
            new.group.clone_from(&counted.decision.group);
        }
        if !sets_comment {
            let of_this_work = |one: &&&LoggedDecision| one.doubt != Some(Doubt::OtherWork);
            let comments = old.iter().filter(of_this_work);
            let mut comments: Vec<_> = comments.map(|one| &*one.decision.comment).collect();
            comments.retain(|comment| !comment.is_empty());
            comments.dedup();
            new.comment = comments.join("\n");
        }
        Ok(self.put(&old, new))
    }

    /// A change such as -1 would leave a criterion, or a check under review, with no mark.
    fn require_a_base(&self, decision: &Decision) -> Result<(), Message> {
        match self.graded.mark_at(decision) {
            Some(mark)
                if decision.check.is_some()
                    && decision.mark.is_relative()
                    && mark.status.is_pending() =>
            {
                Err(message!("decision-needs-points", max = mark.max))
            }
            _ => Ok(()),
        }
    }

    fn comment(&self, decision: &Decision) -> Result<Vec<Change>, Message> {
        let seen = self.graded.seen(self.student, self.heading, decision);
        if decision.line.is_some() && seen.quote.is_none() {
            return Err(message!("decision-no-such-line"));
        }
        Ok(self.put(&self.rivals(decision), decision.clone()))
    }

    /// A mark replaces the student's, and keeps its comment. Words and a change stand beside it.
    fn group(&self, mut new: Decision, key: &str) -> Result<Vec<Change>, Message> {
        self.require_a_base(&new)?;
        new.group = Some(key.to_owned());
        let is_earlier = |one: &&LoggedDecision| one.decision.group == new.group;
        let earlier = self.decisions.iter().filter(is_earlier);
        let (marks, additions): (Vec<_>, Vec<_>) = earlier.partition(|one| one.decision.is_mark());
        let (mut changes, mut marked) = (Vec::new(), None);
        if new.mark.is_absolute() {
            marked = Some(slot(&new));
            changes = self.mark(new.clone(), true, false)?;
            new.mark = Amount::Kept;
        }
        for one in marks {
            if marked != Some(slot(&one.decision)) {
                let words = Decision {
                    mark: Amount::Kept,
                    group: None,
                    ..one.decision.clone()
                };
                changes.extend(self.put(&[one], words));
            }
        }
        changes.extend(self.put(&additions, new));
        Ok(changes)
    }

    fn pick(&self, mut new: Decision, path: &str) -> Result<Vec<Change>, Message> {
        let exercise = new.exercise.as_deref().unwrap_or_default();
        let candidate = self.student.candidate(exercise, path);
        new.pick = Some(candidate.ok_or(message!("desk-gone"))?.path.clone());
        Ok(self.put(&self.rivals(&new), new))
    }

    fn extend(&self, form: &DecisionForm) -> Result<Vec<Change>, Message> {
        let due = form.extension(self.heading)?;
        if let Some((due, late)) = due.zip(self.heading.late.as_ref())
            && due < late.due
        {
            let due = late.due.to_string();
            return Err(message!("decision-early-extension", due = due));
        }
        let new = Decision {
            due,
            member: form.member.map(str::to_owned),
            ..Decision::default()
        };
        let is_replaced = |one: &&LoggedDecision| {
            let is_extension = one.decision.due.is_some() && one.decision.member == new.member;
            is_extension && (due.is_some() || one.doubt.is_none())
        };
        let old: Vec<_> = self.decisions.iter().filter(is_replaced).collect();
        Ok(self.put(&old, new))
    }

    fn keep(&self, kept: &LoggedDecision) -> Result<Vec<Change>, Message> {
        let (mut new, mut old) = (kept.decision.clone(), vec![kept]);
        match kept.doubt {
            None => {}
            Some(Doubt::Conflict) => {
                old = self.rivals(&new);
                old.retain(|one| one.doubt == kept.doubt);
            }
            Some(Doubt::OtherWork) => {}
            Some(Doubt::LineGone) => self.detach(&mut new),
            Some(_) => return Err(message!("desk-gone")),
        }
        Ok(self.put(&old, new))
    }

    /// Makes a comment on a line one on the main file as a whole.
    fn detach(&self, decision: &mut Decision) {
        let work = self.graded.work_of(decision);
        let main = work.and_then(|work| Some(work.sources.first()?.name.clone()));
        decision.file = main.or(decision.file.take()).or(decision.exercise.clone());
        (decision.line, decision.last_line) = (None, None);
    }

    /// What the marker saw goes with each, so that it keeps its share, and is doubted on other work.
    fn adopt(&self, lost: &LostPlace, form: Option<&DecisionForm>) -> Result<Vec<Change>, Message> {
        let place = form.map(|form| form.decision(self.heading)).transpose()?;
        let is_there =
            |one: &&LoggedDecision| LostPlace::of(one, self.heading).as_ref() == Some(lost);
        let orphans: Vec<_> = self.decisions.iter().filter(is_there).collect();
        let mut changes = Vec::new();
        for entry in self.entries_of(&orphans) {
            let moved = place.as_ref().map(|place| {
                let mut moved = entry.change.clone();
                // A reusable comment knows its maxima by the old name alone.
                let remark = moved.decision.remark.as_deref();
                if let Some(comment) = remark.and_then(|id| bank::get(self.log, id))
                    && let Some(then) = comment.maxima.and_then(|all| all.at(&moved.decision))
                {
                    (moved.decision.mark, moved.seen.out_of) = (comment.mark, Some(then));
                }
                moved.decision.exercise.clone_from(&place.exercise);
                if lost.check.is_some() {
                    moved.decision.check.clone_from(&place.check);
                }
                moved.replaces.clear();
                moved
            });
            changes.extend(replace(&[entry], moved));
        }
        Ok(changes)
    }
}
