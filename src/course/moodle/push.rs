//! Sends marks and feedback back. Each save notifies a student and replaces what Moodle has, so one is
//! made only where it changes something that nobody else has changed.

use std::collections::{BTreeMap, BTreeSet};

use super::api::{self, Assignment, Flags, Grade, Save};
use super::manifest::{Manifest, Person};
use super::outbox::{Outbox, Outgoing};
use super::push_action::{Known, PushAction, words};
use super::sent::{Journal, Sent};
use super::site::MoodleClient;
use crate::course::report::called;
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};

const PAGE_NAME: &str = "feedback.html";

struct PlanLine<'a> {
    person: &'a Person,
    mark: Option<&'a Outgoing>,
    step: PushAction,
    /// They may have a comment or a file that these results did not send.
    has_other_feedback: bool,
}

/// What Moodle has at one moment.
struct RemoteState {
    /// The version of each participant's hand-in, by user.
    hand_ins: BTreeMap<u64, Option<String>>,
    grades: BTreeMap<u64, Grade>,
    flags: BTreeMap<u64, Flags>,
    unlisted: Vec<u64>,
    /// The ids of the hand-ins whose lateness may no longer be what was pulled. A team shares its
    /// members' extensions.
    redated: BTreeSet<String>,
}

impl RemoteState {
    fn read(session: &MoodleClient, assignment: &Assignment, pulled: &Manifest) -> Result<Self> {
        let users = session.users(assignment.id)?;
        let attempts = session.attempts(assignment.id)?;
        let unlisted = api::unlisted(assignment, &users, &attempts);
        let attempts = api::by_hand_in(assignment, attempts);
        let version = |user| {
            attempts
                .get(&api::hand_in_id(assignment, user))
                .map(|one| one.version())
        };
        let (flags, mut redated) = (session.flags(assignment.id)?, BTreeSet::new());
        let is_enrolled = |person: &&Person| users.iter().any(|user| user.id == person.user);
        for person in pulled.people.iter().filter(is_enrolled) {
            let Some(hand_in) = pulled.hand_ins.get(&person.hand_in) else {
                continue;
            };
            let (before, is_late) = (
                person.due.unwrap_or(0),
                person.due.is_some_and(|due| hand_in.time > due),
            );
            // An override takes a request a student, and matters to few.
            let due = if is_late || person.due != pulled.due {
                session.due_date(assignment.id, person.user)?
            } else {
                assignment.duedate
            };
            let now = due.max(
                flags
                    .get(&person.user)
                    .map_or(0, |one| one.extensionduedate),
            );
            if now != before && (is_late || (1..hand_in.time).contains(&now)) {
                redated.insert(person.hand_in.clone());
            }
        }
        Ok(Self {
            redated,
            hand_ins: users.iter().map(|user| (user.id, version(user))).collect(),
            flags,
            grades: session.grades(assignment.id, &unlisted)?,
            unlisted,
        })
    }

    fn grade(&self, user: u64) -> Grade {
        self.grades.get(&user).copied().unwrap_or_default()
    }
}

pub struct PushPlan<'a> {
    session: &'a MoodleClient,
    manifest: &'a Manifest,
    assignment: Assignment,
    /// The top of the spec's scale, if it has one.
    best_grade: Option<f64>,
    journal: Journal,
    state: RemoteState,
    entries: Vec<PlanLine<'a>>,
}

impl<'a> PushPlan<'a> {
    pub fn new(session: &'a MoodleClient, outbox: &'a Outbox) -> Result<Self> {
        let Outbox {
            manifest,
            folder,
            marks,
            ..
        } = outbox;
        let assignment = session.assignment(manifest.module)?;
        if assignment.grade != manifest.maximum {
            return Err(Error::call(message!(
                "push-other-maximum",
                before = manifest.maximum,
                now = assignment.grade
            )));
        }
        if assignment.has_grading_form {
            return Err(Error::call(message!("push-grading-form")));
        }
        let entry = |person: &'a Person| {
            Some(PlanLine {
                person,
                mark: marks.get(&person.user)?.as_ref(),
                step: PushAction::Send,
                has_other_feedback: false,
            })
        };
        let mut plan = Self {
            session,
            manifest,
            best_grade: outbox.best_grade,
            journal: Journal::read(folder, format!("{} {}", manifest.site, manifest.module))?,
            state: RemoteState::read(session, &assignment, manifest)?,
            assignment,
            entries: manifest.people.iter().filter_map(entry).collect(),
        };
        plan.entries
            .sort_by_cached_key(|entry| crate::course::sort_key(&entry.person.name));
        for at in 0..plan.entries.len() {
            plan.entries[at].step = plan.step(&plan.entries[at])?;
            plan.entries[at].has_other_feedback = plan.replaces_feedback(&plan.entries[at])?;
        }
        Ok(plan)
    }

    fn pulled_version(&self, person: &Person) -> Option<&String> {
        Some(&self.manifest.hand_ins.get(&person.hand_in)?.version)
    }

    fn digest(&self, person: &Person, mark: &Outgoing) -> String {
        let version = self.pulled_version(person).map_or("", String::as_str);
        api::digest(&[&mark.grade.to_string(), &mark.comment, &mark.page, version])
    }

    fn step(&self, PlanLine { person, mark, .. }: &PlanLine) -> Result<PushAction> {
        let Some(version) = self.state.hand_ins.get(&person.user) else {
            return Ok(PushAction::LeftTheCourse);
        };
        let Some(mark) = mark else {
            let has_mark = self.state.grade(person.user).value.is_some();
            return Ok(if has_mark {
                PushAction::KeepsEarlierMark
            } else {
                PushAction::AwaitsReview
            });
        };
        let is_redated = self.state.redated.contains(&person.hand_in);
        if is_redated || version.as_ref() != self.pulled_version(person) {
            return Ok(PushAction::HandInChanged);
        }
        if self.state.unlisted.contains(&person.user) && self.is_unreleased(person.user) {
            return Ok(PushAction::Hidden);
        }
        let known = Known {
            pulled: person.grade,
            sent: self.journal.get(person.user),
            now: self.state.grade(person.user),
        };
        known.step(mark, &self.digest(person, mark), || {
            self.feedback(person.user)
        })
    }

    /// Until a marking workflow releases it, Moodle's services show no feedback, even to a teacher.
    fn is_unreleased(&self, user: u64) -> bool {
        let flags = self.state.flags.get(&user);
        self.assignment.markingworkflow != 0
            && flags.and_then(|flags| flags.workflowstate.as_deref()) != Some("released")
    }

    /// The words of the comment on Moodle. They are empty, and so none of ours, where it cannot be read or
    /// comes with somebody's file.
    fn feedback(&self, user: u64) -> Result<Option<String>> {
        if self.is_unreleased(user) {
            return Ok(Some(String::new()));
        }
        let feedback = self.session.feedback(self.assignment.id, user)?;
        if feedback.files.iter().any(|name| name != PAGE_NAME) {
            return Ok(Some(String::new()));
        }
        Ok(feedback.comment.map(|html| words(&html)))
    }

    fn replaces_feedback(&self, entry: &PlanLine) -> Result<bool> {
        let user = entry.person.user;
        let (now, sent) = (self.state.grade(user), self.journal.get(user));
        let is_as_left = sent.is_some_and(|sent| sent.after == Some(now));
        if entry.step != PushAction::Send || now.time == 0 || is_as_left {
            return Ok(false);
        }
        let is_ours = |text: &String| sent.is_some_and(|sent| sent.comments.contains(text));
        Ok(self.feedback(user)?.is_some_and(|text| !is_ours(&text)))
    }

    pub fn count_to_send(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.step == PushAction::Send)
            .count()
    }

    /// Whether a final mark is kept from Moodle by something that the teacher must see to.
    pub fn has_refusals(&self) -> bool {
        self.entries.iter().any(|entry| {
            matches!(
                entry.step,
                PushAction::HandInChanged
                    | PushAction::MarkChanged
                    | PushAction::Hidden
                    | PushAction::Dropped
            )
        })
    }

    /// `progress` is told how many saves are done, and out of how many.
    pub fn send(&mut self, progress: &dyn Fn(usize, usize)) -> Result<()> {
        let waiting: Vec<_> = (0..self.entries.len())
            .filter(|&at| self.entries[at].step == PushAction::Send)
            .collect();
        // The question may have waited for hours.
        self.state = RemoteState::read(self.session, &self.assignment, self.manifest)?;
        for (done, &at) in waiting.iter().enumerate() {
            progress(done, waiting.len());
            let user = self.entries[at].person.user;
            if self.state.unlisted.contains(&user) {
                let grades = self.session.grades(self.assignment.id, &[user])?;
                self.state.grades.extend(grades);
            }
            self.entries[at].step = match self.step(&self.entries[at])? {
                PushAction::Send => self.send_one(at)?,
                other => other,
            };
        }
        Ok(())
    }

    fn send_one(&mut self, at: usize) -> Result<PushAction> {
        let PlanLine {
            person,
            mark: Some(mark),
            ..
        } = &self.entries[at]
        else {
            return Ok(PushAction::AwaitsReview);
        };
        let (session, id, user) = (self.session, self.assignment.id, person.user);
        let file = if self.assignment.takes_feedback("file") {
            Some(session.upload(PAGE_NAME, &mark.page)?)
        } else {
            None
        };
        // Until this save is read back, Moodle may still have the comment before it.
        let earlier = self.journal.get(user).map(|sent| match sent.after {
            Some(_) => Vec::from_iter(sent.comments.last().cloned()),
            None => sent.comments.clone(),
        });
        let mut sent = Sent {
            grade: mark.grade,
            digest: self.digest(person, mark),
            before: self.state.grade(user),
            after: None,
            comments: earlier
                .into_iter()
                .flatten()
                .chain([words(&mark.comment)])
                .collect(),
        };
        self.journal.note(user, sent.clone())?;
        let workflow_state = self
            .state
            .flags
            .get(&user)
            .and_then(|flags| flags.workflowstate.as_deref());
        let save = Save {
            user,
            grade: mark.grade,
            comment: &mark.comment,
            file,
            workflow_state: workflow_state.unwrap_or_default(),
        };
        session.save(id, &save)?;
        // This also shows what a colleague has changed meanwhile, before the next save.
        let unlisted = Vec::from_iter(self.state.unlisted.contains(&user).then_some(user));
        self.state.grades.extend(session.grades(id, &unlisted)?);
        let after = self.state.grade(user);
        sent.after = Some(after);
        self.journal.note(user, sent)?;
        Ok(if after.is(Some(mark.grade)) {
            PushAction::Sent
        } else {
            PushAction::Dropped
        })
    }

    /// What would be sent, a line each.
    pub fn changes(&self, lang: Lang) -> Vec<String> {
        let manifest = self.manifest;
        let mut lines = vec![say!(
            lang,
            "push-heading",
            title = manifest.title,
            site = manifest.site,
            maximum = manifest.maximum
        )];
        for entry in self
            .entries
            .iter()
            .filter(|entry| entry.step == PushAction::Send)
        {
            let Some(mark) = &entry.mark else { continue };
            let (name, now) = (name(entry.person), self.state.grade(entry.person.user));
            let change = match now.value {
                None => say!(lang, "push-new", name = name, grade = mark.grade),
                Some(_) if now.is(Some(mark.grade)) => {
                    say!(lang, "push-feedback", name = name, grade = mark.grade)
                }
                Some(before) => say!(
                    lang,
                    "push-replace",
                    name = name,
                    before = before,
                    grade = mark.grade
                ),
            };
            lines.push(format!("  • {change}"));
        }
        let replaced = self.entries.iter().filter(|entry| entry.has_other_feedback);
        let names: Vec<_> = replaced.map(|entry| name(entry.person)).collect();
        if !names.is_empty() {
            lines.push(say!(lang, "push-replaces-feedback", names = names));
        }
        if let Some(best) = self.best_grade.filter(|best| *best < manifest.maximum) {
            lines.push(say!(
                lang,
                "push-smaller-scale",
                best = best,
                maximum = manifest.maximum
            ));
        }
        for (plugin, code) in [("comments", "push-no-comments"), ("file", "push-no-files")] {
            lines.extend((!self.assignment.takes_feedback(plugin)).then(|| say!(lang, code)));
        }
        lines
    }

    /// What became of the others or, once they are sent, of all.
    pub fn outcomes(&self, lang: Lang) -> Vec<String> {
        let mut names: BTreeMap<PushAction, Vec<String>> = BTreeMap::new();
        for entry in &self.entries {
            names
                .entry(entry.step)
                .or_default()
                .push(name(entry.person));
        }
        let word = |(step, names): (PushAction, Vec<String>)| {
            let code = match step {
                PushAction::Send => return None,
                PushAction::Sent => "push-sent",
                PushAction::Unchanged => "push-unchanged",
                PushAction::AwaitsReview => "push-awaits-review",
                PushAction::KeepsEarlierMark => "push-keeps-earlier",
                PushAction::HandInChanged => "push-hand-in-changed",
                PushAction::MarkChanged => "push-mark-changed",
                PushAction::Corrected => "push-corrected",
                PushAction::Hidden => "push-hidden",
                PushAction::LeftTheCourse => "push-left",
                PushAction::Dropped => "push-dropped",
            };
            Some(say!(lang, code, count = names.len(), names = names))
        };
        names.into_iter().filter_map(word).collect()
    }
}

fn name(person: &Person) -> String {
    called(&person.name, &person.user.to_string())
}
