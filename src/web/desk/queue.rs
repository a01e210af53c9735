//! The desk's first page: who needs a person and why, and what a regrade did to earlier decisions.

use askama::Template;

use super::FEEDBACK;
use super::view::View;
use crate::course::decisions::LostPlace;
use crate::course::regrade_effects;
use crate::course::report::{Link, MarksTable, headline, own_reviews, students};
use crate::model::messages::say;
use crate::model::outcome::class::Row;
use crate::report::html::Sentence;

const MOST_QUEUED: usize = 12;

#[derive(Template)]
#[template(path = "web/desk/templates/queue.html")]
struct QueuePage<'a> {
    view: &'a View<'a>,
    title: &'a str,
    headline: String,
    done: usize,
    queued: usize,
    progress: String,
    /// The first that need a person, each with the reasons.
    waiting: Vec<(Link, Vec<Sentence>)>,
    more: Option<String>,
    orphans: Vec<Orphans<'a>>,
    effects: Vec<EffectNotice>,
    /// Each exercise's id, its first page, and how much of it is left.
    exercises: Vec<(&'a str, String, String)>,
    notes: Vec<(Link, String)>,
    downloads: Vec<&'static str>,
    table: MarksTable<'a>,
}

/// The decisions on a place that the spec no longer has.
struct Orphans<'a> {
    lost: LostPlace,
    sentence: String,
    /// The ids of the checks or exercises that they could move to.
    targets: Vec<&'a str>,
}

struct EffectNotice {
    sentence: String,
    count: String,
    students: Vec<Link>,
    keys: Vec<String>,
}

pub fn page(view: &View) -> String {
    let (desk, lang, share) = (view.desk, view.lang, view.students());
    let rows: Vec<_> = share
        .iter()
        .map(|&place| &desk.overview.rows[place])
        .collect();
    let queued = rows.iter().filter(|row| row.is_queued).count();
    let mut waiting: Vec<_> = rows.iter().filter(|row| row.needs_a_person()).collect();
    // Everybody has a rubric to mark, so those who have more come first.
    waiting
        .sort_by_cached_key(|row| row.strays.is_empty() && own_reviews(row, lang).next().is_none());
    let (done, more) = (
        queued.saturating_sub(waiting.len()),
        waiting.len().saturating_sub(MOST_QUEUED),
    );
    let note = |&place: &usize| {
        let (note, row) = (
            desk.summaries[place].note.as_ref()?,
            &desk.overview.rows[place],
        );
        Some((view.link(row), view.blotted(note, &[&row.identity.name])))
    };
    let title = desk.heading.title.get(lang);
    let first = waiting.iter().take(MOST_QUEUED);
    let page = QueuePage {
        view,
        title,
        headline: headline(&desk.heading, &desk.overview, lang),
        done,
        queued,
        progress: say!(lang, "desk-progress", done = done, total = queued),
        waiting: first
            .map(|row| (view.link(row), reasons(view, row)))
            .collect(),
        more: (more > 0).then(|| say!(lang, "class-and-more", count = more)),
        orphans: orphans(view),
        effects: effects(view),
        exercises: exercises(view),
        notes: share.iter().filter_map(note).collect(),
        downloads: [desk.gradebooks(), vec![FEEDBACK]].concat(),
        table: MarksTable {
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

fn orphans<'a>(view: &View<'a>) -> Vec<Orphans<'a>> {
    let (heading, mut all) = (&view.desk.heading, Vec::new());
    for (lost, places) in view.desk.lost_places() {
        let targets = match heading.column(&lost.exercise) {
            Some(column) => column.checks.iter().map(|check| &*check.id).collect(),
            None => heading.exercises.iter().map(|column| &*column.id).collect(),
        };
        let place = lost
            .check
            .iter()
            .fold(lost.exercise.clone(), |id, check| format!("{id} · {check}"));
        let count = students(places.len(), view.lang);
        all.push(Orphans {
            sentence: say!(view.lang, "desk-orphans", place = place, students = count),
            lost,
            targets,
        });
    }
    all
}

fn effects(view: &View) -> Vec<EffectNotice> {
    let all = regrade_effects::by_sentence(&view.desk.overview.rows).into_iter();
    let notices = all.map(|(sentence, shared)| EffectNotice {
        sentence: sentence.to_owned(),
        count: students(shared.students.len(), view.lang),
        students: view.links_to(shared.students),
        keys: shared.keys,
    });
    notices.collect()
}

fn exercises<'a>(view: &View<'a>) -> Vec<(&'a str, String, String)> {
    let (rows, mut all) = (&view.desk.overview.rows, Vec::new());
    for (index, column) in view.desk.heading.exercises.iter().enumerate() {
        let pass = View {
            exercise: Some(index),
            ..*view
        };
        let pages = pass.students();
        let open: Vec<_> = pages
            .iter()
            .filter(|&&place| pass.is_to_do(place))
            .collect();
        if let Some(&first) = open.first().copied().or(pages.first()) {
            let left = say!(
                view.lang,
                "desk-pages-left",
                open = open.len(),
                pages = pages.len()
            );
            all.push((&*column.id, pass.link(&rows[first]).href, left));
        }
    }
    all
}
