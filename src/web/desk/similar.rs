//! Similar programs: the clusters, and a pair side by side, to be dismissed or decided.

use askama::Template;

use super::groups::{GroupMember, given_by, member};
use super::view::View;
use crate::course::decisions::digest;
use crate::course::report::Link;
use crate::course::report::similar::{Clusters, PairLine, SideBySide, name};
use crate::course::similarity::{self, dismissal};
use crate::model::error::{Error, Result};
use crate::model::messages::{message, say};
use crate::model::outcome::decision::Decision;
use crate::model::outcome::similarity::{Author, SimilarPair};
use crate::report::safe;
use crate::web::exchange::Fields;

#[derive(Template)]
#[template(path = "web/desk/templates/similar.html")]
struct PairsPage<'a> {
    view: &'a View<'a>,
    clusters: Clusters,
    dismissed: Vec<PairLine>,
}

#[derive(Template)]
#[template(path = "web/desk/templates/compare.html")]
struct ComparisonPage<'a> {
    view: &'a View<'a>,
    pair: &'a SimilarPair,
    /// Earlier work has an empty address.
    links: [Link; 2],
    /// The id of the action that dismissed it.
    dismissal: Option<&'a str>,
    /// The address of the next pair that is not dismissed.
    next: Option<String>,
    exercises: Vec<PairForm<'a>>,
}

struct PairForm<'a> {
    programs: SideBySide<'a>,
    members: Vec<GroupMember>,
    /// What the form last gave.
    decided: Decision,
}

/// Stands for a pair in addresses.
fn key(pair: &SimilarPair) -> String {
    digest(&pair.ids())
}

fn href(view: &View, pair: &SimilarPair) -> String {
    view.href("/compare", &format!("&pair={}", key(pair)))
}

fn link(view: &View, author: &Author) -> Link {
    let Some(origin) = &author.origin else {
        return view.link_to(author.place);
    };
    Link {
        href: String::new(),
        name: if view.hides_names {
            safe::line(origin)
        } else {
            name(author)
        },
        id: None,
    }
}

fn students(pair: &SimilarPair) -> impl Iterator<Item = &Author> {
    pair.authors.iter().filter(|author| author.origin.is_none())
}

fn line(view: &View, pair: &SimilarPair) -> PairLine {
    let names = pair
        .authors
        .each_ref()
        .map(|author| link(view, author).name);
    let mut line = PairLine::new(pair, names, Some(href(view, pair)), view.lang);
    let standing = students(pair).flat_map(|author| view.desk.log().standing(&author.id));
    let mut groups = standing.filter_map(|entry| entry.change.decision.group.as_ref());
    if groups.any(|group| pair.matches.iter().any(|one| one.key == *group)) {
        line.tags.push(say!(view.lang, "desk-decided"));
    }
    line
}

pub fn pairs(view: &View) -> String {
    let all = view.desk.overview.similar.iter();
    let (open, dismissed): (Vec<_>, _) =
        all.partition(|pair| dismissal(pair, view.desk.log()).is_none());
    let page = PairsPage {
        view,
        clusters: Clusters::new(open.into_iter(), |pair| line(view, pair), view.lang),
        dismissed: dismissed.into_iter().map(|pair| line(view, pair)).collect(),
    };
    view.page("/alike", &view.label("index-look-alikes"), &page)
}

pub fn compare(view: &View, query: &Fields) -> Result<String> {
    let desk = view.desk;
    let mut pairs = desk.overview.similar.iter();
    let pair = pairs.find(|pair| key(pair) == query.get("pair"));
    let pair = pair.ok_or(Error::call(message!("desk-gone")))?;
    let next = pairs.find(|pair| dismissal(pair, desk.log()).is_none());
    let works = similarity::works(pair, &desk.path(""), |place| desk.student(place))?;
    let mut exercises = Vec::new();
    for programs in SideBySide::all(pair, &desk.heading, &works, view.lang) {
        let (mut members, mut decided) = (Vec::new(), None);
        for author in students(pair) {
            let settled = desk.student(author.place)?;
            let mut one = member(view, author.place, &settled, &programs.found.exercise);
            let given = given_by(&programs.found.key, &settled);
            one.is_ticked = given.is_some();
            decided = decided.or(given);
            members.push(one);
        }
        for one in &mut members {
            one.is_ticked |= decided.is_none();
        }
        exercises.push(PairForm {
            programs,
            members,
            decided: decided.unwrap_or_default(),
        });
    }
    let page = ComparisonPage {
        view,
        pair,
        links: pair.authors.each_ref().map(|author| link(view, author)),
        dismissal: dismissal(pair, desk.log()),
        next: next.map(|pair| href(view, pair)),
        exercises,
    };
    let page = view.page("/alike", &view.label("index-look-alikes"), &page);
    Ok(view.without_names(page, &pair.authors.each_ref().map(|author| &*author.name)))
}
