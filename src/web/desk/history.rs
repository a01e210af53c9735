//! The page of all markers' last actions.

use std::collections::HashSet;

use askama::Template;

use super::view::View;
use crate::course::decisions::{Action, BANK, bank};
use crate::course::report::{Link, students};
use crate::course::similarity::KEY_PREFIX;
use crate::model::messages::say;
use crate::report::html::summary;

const MOST_ACTIONS: usize = 200;

#[derive(Template)]
#[template(path = "web/desk/templates/history.html")]
struct HistoryPage<'a> {
    view: &'a View<'a>,
    lines: Vec<HistoryLine<'a>>,
}

struct HistoryLine<'a> {
    action: &'a Action,
    time: String,
    link: Option<Link>,
    what: String,
}

pub fn page<'a>(view: &'a View) -> String {
    let line = |action: &'a Action| {
        let (link, what) = describe(view, action);
        let time = action.at.get(..16).unwrap_or_default().replace('T', " ");
        HistoryLine {
            action,
            time,
            link,
            what,
        }
    };
    let actions = view.desk.undoable().into_iter().take(MOST_ACTIONS);
    let lines = actions.map(line).collect();
    view.page(
        "/history",
        &view.label("desk-history"),
        &HistoryPage { view, lines },
    )
}

/// The student, if there is only one, and what was done.
pub fn describe(view: &View, action: &Action) -> (Option<Link>, String) {
    let (desk, lang) = (view.desk, view.lang);
    let made = action.changes.iter().find(|change| !change.removes);
    let Some(change) = made.or(action.changes.last()) else {
        let is_pair = action
            .dismisses
            .iter()
            .any(|key| key.starts_with(KEY_PREFIX));
        let code = if is_pair {
            "similar-was-dismissed"
        } else {
            "desk-dismissed"
        };
        return (None, say!(lang, code));
    };
    let mut decision = change.decision.clone();
    // Lines of the first format hold only the id of a reusable comment.
    if decision.comment.is_empty()
        && let Some(used) = decision
            .remark
            .as_ref()
            .and_then(|id| bank::get(desk.log(), id))
    {
        (decision.comment, decision.mark) = (used.words.to_owned(), used.mark);
    }
    let mut what = summary(&decision, lang);
    if change.removes {
        what = say!(lang, "desk-removed", what = what);
    }
    let ids = action.changes.iter().map(|change| &*change.student);
    let ids: HashSet<_> = ids.filter(|id| *id != BANK).collect();
    if ids.len() > 1 {
        return (None, format!("{} · {what}", students(ids.len(), lang)));
    }
    let place = ids.into_iter().find_map(|id| desk.place_of(id));
    (place.map(|place| view.link_to(place)), what)
}
