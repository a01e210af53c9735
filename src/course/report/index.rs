//! `index.html`: the class at a glance.

use std::collections::{BTreeSet, HashMap};

use askama::Template;

use super::similar::Clusters;
use super::{Link, MarksTable, called, headline, notices, own_reviews, rubrics, students, telling};
use crate::course::words_of;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{
    FailureGroup, Heading, Overview, PassRate, Row, Sighting, Symptom,
};
use crate::report::html::{Piece, Sentence, label};
use crate::report::safe::line;
use crate::report::story::Block;

const CAUSES_SHOWN: usize = 8;
const CHECKS_SHOWN: usize = 3;
const MOST_BARS: f64 = 20.0;

#[derive(Template)]
#[template(path = "course/report/templates/index.html")]
struct IndexPage<'a> {
    lang: Lang,
    title: String,
    heading: &'a Heading,
    overview: &'a Overview,
    name_counts: HashMap<BTreeSet<String>, usize>,
}

struct Bar {
    label: String,
    count: usize,
    percent: usize,
}

pub fn index(heading: &Heading, overview: &Overview, lang: Lang) -> String {
    let mut name_counts = HashMap::new();
    for row in &overview.rows {
        *name_counts.entry(words_of(&row.identity.name)).or_default() += 1;
    }
    IndexPage {
        name_counts,
        lang,
        title: line(heading.title.get(lang)),
        heading,
        overview,
    }
    .to_string()
}

impl IndexPage<'_> {
    fn headline(&self) -> String {
        headline(self.heading, self.overview, self.lang)
    }

    fn waiting(&self) -> Vec<&Row> {
        self.overview.awaiting_review().collect()
    }

    fn count(&self, places: &[usize]) -> String {
        students(places.len(), self.lang)
    }

    /// A bar holds the marks from its label up to the next, so the last holds the full marks alone.
    fn histogram(&self) -> Vec<Bar> {
        let max = self.heading.max();
        let step = [0.25, 0.5, 1.0]
            .into_iter()
            .find(|step| max / step <= MOST_BARS)
            .unwrap_or((max / MOST_BARS).ceil());
        let bar_of = |grade: f64| ((grade / step + 1e-9) as usize).min(MOST_BARS as usize);
        let mut counts = vec![0; bar_of(max) + 1];
        self.overview
            .grades()
            .into_iter()
            .for_each(|grade| counts[bar_of(grade.min(max))] += 1);
        let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
        let bar = |(at, count)| Bar {
            label: self.lang.points(at as f64 * step),
            count,
            percent: 100 * count / tallest,
        };
        counts.into_iter().enumerate().map(bar).collect()
    }

    fn common_causes(&self) -> Vec<&FailureGroup> {
        fold_rare(&self.overview.causes).0
    }

    fn rare_causes(&self) -> Vec<&FailureGroup> {
        fold_rare(&self.overview.causes).1
    }

    /// A check may fail many students, each in a way of their own.
    fn most_failed(&self) -> Vec<&PassRate> {
        let mut rates: Vec<_> = self.overview.checks.iter().collect();
        rates.retain(|rate| rate.failed_by.len() > 1);
        rates.sort_by_key(|rate| std::cmp::Reverse(rate.failed_by.len()));
        rates.truncate(CHECKS_SHOWN);
        rates
    }

    fn lost(&self, cause: &FailureGroup) -> String {
        say!(self.lang, "index-lost", points = cause.lost)
    }

    /// With the id, where another student has the same name.
    fn name(&self, row: &Row) -> String {
        let who = &row.identity;
        if self.name_counts[&words_of(&who.name)] > 1 {
            line(&called(&who.name, &who.id))
        } else {
            line(&who.name)
        }
    }

    /// Reviews also list the total, which is at the top of the page.
    fn first_anchor(&self, exercises: &[String]) -> String {
        let first = exercises.first().and_then(|id| self.heading.column(id));
        first
            .map(|column| format!("#{}", column.id))
            .unwrap_or_default()
    }

    fn diff(&self, symptom: &Symptom) -> Option<Piece> {
        symptom
            .diff
            .as_ref()
            .map(|diff| Piece::new(&Block::Diff(diff), self.lang))
    }

    fn rates(&self) -> Vec<&[PassRate]> {
        self.overview
            .checks
            .chunk_by(|a, b| a.exercise == b.exercise)
            .collect()
    }

    fn similar(&self) -> Clusters {
        Clusters::of_report(self.overview, self.lang)
    }

    fn table(&self) -> MarksTable<'_> {
        let rows = self.overview.rows.iter();
        let rows = rows.map(|row| (Link::to(format!("students/{}.html", row.slug), row), row));
        MarksTable {
            lang: self.lang,
            heading: self.heading,
            rows: rows.collect(),
        }
    }

    fn label(&self, code: &str) -> String {
        label(&self.lang, code)
    }
}

/// Those that are shown, and those that are folded away. The costliest are shown, and so is any
/// that more students share than one of those.
fn fold_rare(causes: &[FailureGroup]) -> (Vec<&FailureGroup>, Vec<&FailureGroup>) {
    let (costliest, others) = causes.split_at(causes.len().min(CAUSES_SHOWN));
    let fewest = costliest.iter().map(|cause| cause.students.len()).min();
    let (common, rare): (Vec<_>, _) = others
        .iter()
        .partition(|cause| Some(cause.students.len()) > fewest);
    (costliest.iter().chain(common).collect(), rare)
}

fn anchor(exercise: &str, sighting: &Sighting) -> String {
    match sighting.check {
        Some(place) => format!("#{exercise}.check{place}"),
        None => format!("#{exercise}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cheap_cause_that_many_share_is_not_folded_away() {
        let cause = |students| FailureGroup {
            students: vec![0; students],
            ..FailureGroup::default()
        };
        let causes = [3, 2, 2, 2, 2, 2, 2, 2, 2, 30, 1].map(cause);
        let (shown, folded) = fold_rare(&causes);
        let sizes = |causes: Vec<&FailureGroup>| {
            Vec::from_iter(causes.iter().map(|one| one.students.len()))
        };
        assert_eq!((sizes(shown).pop(), sizes(folded)), (Some(30), vec![2, 1]));
    }
}
