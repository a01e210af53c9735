//! The desk's pages on the whole class: the queue, the groups, the comments and the history.

use askama::Template;

use super::FEEDBACK;
use super::view::{View, key};
use crate::course::decisions::{Action, EVERYONE};
use crate::course::report::{Link, Table, headline, own_reviews, students, telling};
use crate::model::messages::say;
use crate::model::outcome::class::{FailureGroup, Row};
use crate::model::outcome::decision::{Decision, Recorded};
use crate::report::html::{Piece, Sentence, summary};
use crate::report::story::Block;

const MOST_QUEUED: usize = 12;
const MOST_GROUPS: usize = 60;
const MOST_ACTIONS: usize = 200;

#[derive(Template)]
#[template(path = "web/desk/templates/queue.html")]
struct Queue<'a> {
    view: &'a View<'a>,
    title: &'a str,
    headline: String,
    done: usize,
    queued: usize,
    progress: String,
    /// The first that need a person, each with the reasons.
    waiting: Vec<(Link, Vec<Sentence>)>,
    more: Option<String>,
    downloads: Vec<&'static str>,
    table: Table<'a>,
}

pub fn queue(view: &View) -> String {
    let (desk, lang, rows) = (view.desk, view.lang, view.rows());
    let queued = rows.iter().filter(|row| row.is_queued).count();
    let mut waiting: Vec<_> = rows.iter().filter(|row| row.needs_a_person()).collect();
    // A rubric is everybody's lot, so those who have more come first.
    waiting
        .sort_by_cached_key(|row| row.strays.is_empty() && own_reviews(row, lang).next().is_none());
    let (done, more) = (
        queued.saturating_sub(waiting.len()),
        waiting.len().saturating_sub(MOST_QUEUED),
    );
    let title = desk.heading.title.get(lang);
    let page = Queue {
        view,
        title,
        headline: headline(&desk.heading, &desk.overview, lang),
        done,
        queued,
        progress: say!(lang, "desk-progress", done = done, total = queued),
        waiting: waiting
            .iter()
            .take(MOST_QUEUED)
            .map(|row| (view.link(row), reasons(view, row)))
            .collect(),
        more: (more > 0).then(|| say!(lang, "class-and-more", count = more)),
        downloads: [desk.gradebooks(), vec![FEEDBACK]].concat(),
        table: Table {
            lang,
            heading: &desk.heading,
            rows: rows.iter().map(|row| (view.link(row), *row)).collect(),
        },
    };
    view.page("/", title, &page)
}

fn reasons(view: &View, row: &Row) -> Vec<Sentence> {
    let mut reasons = row.strays.clone();
    let mut reviews: Vec<_> = own_reviews(row, view.lang).collect();
    if reasons.is_empty() && reviews.is_empty() {
        reviews.extend(&row.reviews);
    }
    for (exercises, reason) in reviews {
        reasons.push(say!(
            view.lang,
            "located",
            place = exercises,
            cause = reason
        ));
    }
    let sentence = |reason: &String| Sentence::new(&view.blotted(reason, &[&row.identity.name]));
    reasons.iter().map(sentence).collect()
}

#[derive(Template)]
#[template(path = "web/desk/templates/groups.html")]
struct Groups<'a> {
    view: &'a View<'a>,
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    number: usize,
    cause: &'a FailureGroup,
    count: String,
    symptoms: Vec<(String, Sentence)>,
    diff: Option<Piece>,
    /// Each with their key, and their points in the exercise.
    students: Vec<(Link, String, String)>,
}

/// Over the whole class, whatever the share: one cause should cost everybody the same.
pub fn groups(view: &View) -> String {
    let (desk, lang) = (view.desk, view.lang);
    let causes = desk
        .overview
        .review_causes
        .iter()
        .chain(&desk.overview.causes);
    let shared = causes.filter(|cause| cause.students.len() > 1);
    let mut groups = Vec::new();
    for (number, cause) in shared.take(MOST_GROUPS).enumerate() {
        let column = desk
            .heading
            .exercises
            .iter()
            .position(|column| column.id == cause.exercise);
        let student = |&place: &usize| {
            let row = &desk.overview.rows[place];
            let points = column.and_then(|column| row.exercises.get(column)?.points());
            (
                view.link(row),
                key(row),
                points.map_or("?".to_owned(), |points| lang.points(points)),
            )
        };
        let mut members: Vec<_> = cause.students.iter().map(student).collect();
        if view.hides_names {
            members.sort_by(|a, b| a.1.cmp(&b.1));
        }
        let symptoms = cause
            .symptoms
            .iter()
            .map(|symptom| telling(cause, symptom, lang));
        let diff = cause
            .symptoms
            .first()
            .and_then(|symptom| symptom.diff.as_ref());
        groups.push(Group {
            number,
            cause,
            count: students(members.len(), lang),
            symptoms: symptoms
                .map(|(place, words)| (place, Sentence::new(&words)))
                .collect(),
            diff: diff.map(|diff| Piece::new(&Block::Diff(diff), lang)),
            students: members,
        });
    }
    view.page(
        "/groups",
        &view.label("desk-groups"),
        &Groups { view, groups },
    )
}

#[derive(Template)]
#[template(path = "web/desk/templates/comments.html")]
struct Comments<'a> {
    view: &'a View<'a>,
    /// Each with its id, and how many students have it.
    remarks: Vec<(Recorded, String, String)>,
}

pub fn comments(view: &View) -> String {
    let history = view.desk.history();
    let mut remarks = Vec::new();
    for remark in history.remarks() {
        let id = remark.decision.remark.clone().unwrap_or_default();
        let has_it = |student: &&str| {
            *student != EVERYONE
                && history
                    .of(student)
                    .iter()
                    .any(|one| one.decision.remark == remark.decision.remark)
        };
        let count = history.users_of(&id).into_iter().filter(has_it).count();
        remarks.push((remark, id, students(count, view.lang)));
    }
    view.page(
        "/comments",
        &view.label("desk-comments"),
        &Comments { view, remarks },
    )
}

#[derive(Template)]
#[template(path = "web/desk/templates/history.html")]
struct History<'a> {
    view: &'a View<'a>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    action: &'a Action,
    time: String,
    /// The student, if there is only one.
    link: Option<Link>,
    what: String,
}

pub fn history(view: &View) -> String {
    let remarks = view.desk.history().remarks();
    let actions = view.desk.undoable().into_iter().take(MOST_ACTIONS);
    let entries = actions
        .filter_map(|action| entry(view, action, &remarks))
        .collect();
    view.page(
        "/history",
        &view.label("desk-history"),
        &History { view, entries },
    )
}

fn entry<'a>(view: &View, action: &'a Action, remarks: &[Recorded]) -> Option<Entry<'a>> {
    let (desk, last) = (view.desk, action.changes.last()?);
    let mut decision = last.decision.clone();
    let is_used =
        |one: &&Recorded| last.student != EVERYONE && one.decision.remark == decision.remark;
    if let Some(Recorded {
        decision: Decision { comment, mark, .. },
        ..
    }) = remarks.iter().find(is_used)
    {
        (decision.comment, decision.mark) = (comment.clone(), *mark);
    }
    let mut what = summary(&decision, view.lang);
    if last.removes {
        what = say!(view.lang, "desk-removed", what = what);
    }
    let concerned = action
        .changes
        .iter()
        .filter(|change| change.student != EVERYONE)
        .count();
    let mut link = desk
        .place_of(&last.student)
        .map(|place| view.link(&desk.overview.rows[place]));
    if concerned > 1 {
        (link, what) = (None, format!("{} · {what}", students(concerned, view.lang)));
    }
    let time = action.at.get(..16).unwrap_or_default().replace('T', " ");
    Some(Entry {
        action,
        time,
        link,
        what,
    })
}
