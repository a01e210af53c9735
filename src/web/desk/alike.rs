//! Look-alikes, pair by pair and side by side.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;

use super::view::{View, key, places};
use crate::course::report::Link;
use crate::model::error::Result;
use crate::model::messages::say;
use crate::model::outcome::class::Work;
use crate::report::html::Listing;
use crate::web::exchange::Fields;

const MOST_PAIRS: usize = 200;

#[derive(Template)]
#[template(path = "web/desk/templates/alike.html")]
struct Pairs<'a> {
    view: &'a View<'a>,
    /// The address of each comparison, the two names, and the exercises.
    pairs: Vec<(String, String, String)>,
    more: Option<String>,
}

/// Those that match on the most exercises come first: chance explains one, but hardly three.
pub fn pairs(view: &View) -> String {
    let overview = &view.desk.overview;
    let mut shared: BTreeMap<[usize; 2], Vec<&str>> = BTreeMap::new();
    for group in overview.look_alikes.iter().filter(|group| !group.is_common) {
        for (at, &first) in group.students.iter().enumerate() {
            for &second in &group.students[at + 1..] {
                let exercises = group.exercises.iter().map(String::as_str);
                shared.entry([first, second]).or_default().extend(exercises);
            }
        }
    }
    let mut shared: Vec<_> = shared.into_iter().collect();
    shared.sort_by_key(|(_, exercises)| Reverse(exercises.len()));
    let more = shared.len().saturating_sub(MOST_PAIRS);
    let mut pairs = Vec::new();
    for (students, mut exercises) in shared.into_iter().take(MOST_PAIRS) {
        let [first, second] = students.map(|place| &overview.rows[place]);
        let href = view.href(
            "/compare",
            &format!("&student={}&student={}", key(first), key(second)),
        );
        exercises.sort_unstable();
        let names = format!("{} · {}", view.link(first).name, view.link(second).name);
        pairs.push((href, names, exercises.join(", ")));
    }
    let more = (more > 0).then(|| say!(view.lang, "class-and-more", count = more));
    view.page(
        "/alike",
        &view.label("index-look-alikes"),
        &Pairs { view, pairs, more },
    )
}

#[derive(Template)]
#[template(path = "web/desk/templates/compare.html")]
struct Comparison<'a> {
    view: &'a View<'a>,
    links: Vec<Link>,
    /// Each exercise, whether its sources are alike, and each student's.
    exercises: Vec<(&'a str, bool, Vec<Vec<Listing>>)>,
}

pub fn compare(view: &View, query: &Fields) -> Result<String> {
    let desk = view.desk;
    let places = places(desk, query.all("student").take(2))?;
    let students = places.iter().map(|&place| desk.student(place));
    let students = students.collect::<Result<Vec<_>>>()?;
    let mut exercises = Vec::new();
    for column in &desk.heading.exercises {
        let works: Vec<_> = students
            .iter()
            .filter_map(|one| one.marked.work.get(&column.id))
            .collect();
        let [first, second] = works[..] else {
            continue;
        };
        let is_alike = first.shape.is_some() && first.shape == second.shape;
        let side = |(side, work): (usize, &&Work)| {
            Listing::all(&work.sources, &format!("{}.{side}", column.id), is_alike)
        };
        exercises.push((
            &*column.id,
            is_alike,
            works.iter().enumerate().map(side).collect(),
        ));
    }
    exercises.sort_by_key(|(_, is_alike, _)| !is_alike);
    let links = places
        .iter()
        .map(|&place| view.link(&desk.overview.rows[place]))
        .collect();
    let page = view.page(
        "/alike",
        &view.label("index-look-alikes"),
        &Comparison {
            view,
            links,
            exercises,
        },
    );
    let names: Vec<_> = students
        .iter()
        .map(|one| &*one.student.identity.name)
        .collect();
    Ok(view.without_names(page, &names))
}
