//! The page of reusable comments.

use std::collections::{BTreeSet, HashMap};

use askama::Template;

use super::view::View;
use crate::course::decisions::bank::{self, BankComment};
use crate::course::report::{Link, students};
use crate::model::outcome::decision::Decision;

#[derive(Template)]
#[template(path = "web/desk/templates/comments.html")]
struct CommentsPage<'a> {
    view: &'a View<'a>,
    comments: Vec<UsedComment<'a>>,
}

struct UsedComment<'a> {
    comment: BankComment<'a>,
    rescaled: String,
    count: String,
    students: Vec<Link>,
}

pub fn page<'a>(view: &'a View) -> String {
    let desk = view.desk;
    let mut users = HashMap::<_, BTreeSet<_>>::new();
    for (id, entry) in bank::uses(desk.log()) {
        users
            .entry(id)
            .or_default()
            .extend(desk.place_of(&entry.change.student));
    }
    let used = |comment: BankComment<'a>| {
        let links = view.links_to(users.remove(comment.id).unwrap_or_default());
        UsedComment {
            rescaled: rescaled(view, &comment),
            comment,
            count: students(links.len(), view.lang),
            students: links,
        }
    };
    let comments = bank::all(desk.log()).into_iter().map(used).collect();
    view.page(
        "/comments",
        &view.label("desk-comments"),
        &CommentsPage { view, comments },
    )
}

/// What its points come to in each exercise whose maximum has changed since, as in `(sum: -2)`.
pub fn rescaled(view: &View, comment: &BankComment) -> String {
    let (heading, mut parts) = (&view.desk.heading, Vec::new());
    for column in heading
        .exercises
        .iter()
        .filter(|one| !one.is_only_a_rubric())
    {
        let place = Decision {
            exercise: Some(column.id.clone()),
            ..Decision::default()
        };
        let mark = comment.mark_at(heading, &place);
        if mark != comment.mark {
            parts.push(format!("({}: {})", column.id, view.written(&mark)));
        }
    }
    parts.join(" ")
}
