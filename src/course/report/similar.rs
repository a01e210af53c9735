//! Similar programs on a page: the list of clusters, and two programs side by side. The report and the
//! desk share both.

use std::collections::BTreeMap;
use std::io;

use askama::Template;
use indexmap::IndexMap;
use serde::Serialize;

use super::Link;
use crate::course::similarity::{self, Submitted};
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Overview};
use crate::model::outcome::similarity::{Author, Match, SimilarPair, clusters};
use crate::report::html::{Listing, label};
use crate::report::safe::line;

/// The report has a page for so many pairs. The desk shows any.
pub const MOST_PAGES: usize = 200;
/// A cluster's other pairs are folded away.
const PAIRS_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "course/report/templates/clusters.html")]
pub struct Clusters {
    lang: Lang,
    clusters: Vec<Cluster>,
}

impl askama::filters::HtmlSafe for Clusters {}

struct Cluster {
    members: Vec<String>,
    pairs: Vec<PairLine>,
}

pub struct PairLine {
    pub names: [String; 2],
    pub href: Option<String>,
    /// Each exercise with its score, and what else is known of the pair.
    pub tags: Vec<String>,
}

impl PairLine {
    pub fn new(pair: &SimilarPair, names: [String; 2], href: Option<String>, lang: Lang) -> Self {
        let tag = |one: &Match| format!("{} {}", line(&one.exercise), percent(one, lang));
        let mut tags: Vec<_> = pair.matches.iter().map(tag).collect();
        if pair.matches.iter().any(|one| one.wrong_answers.is_some()) {
            tags.push(say!(lang, "similar-same-answers"));
        }
        Self { names, href, tags }
    }
}

fn percent(one: &Match, lang: Lang) -> String {
    say!(
        lang,
        "similar-percent",
        percent = (one.score * 100.0).round()
    )
}

impl Clusters {
    pub fn new<'a>(
        pairs: impl Iterator<Item = &'a SimilarPair> + Clone,
        line_of: impl Fn(&SimilarPair) -> PairLine,
        lang: Lang,
    ) -> Self {
        let cluster = |pairs: Vec<&SimilarPair>| {
            let (mut members, mut lines) = (IndexMap::new(), Vec::new());
            for pair in pairs {
                let line = line_of(pair);
                members.extend(
                    pair.authors
                        .iter()
                        .map(|one| &one.id)
                        .zip(line.names.clone()),
                );
                lines.push(line);
            }
            Cluster {
                members: members.into_values().collect(),
                pairs: lines,
            }
        };
        Self {
            lang,
            clusters: clusters(pairs).into_iter().map(cluster).collect(),
        }
    }

    /// With links to the report's own pages.
    pub fn of_report(overview: &Overview, lang: Lang) -> Self {
        let numbered = overview.similar.iter().take(MOST_PAGES).zip(1..);
        let pages: BTreeMap<_, usize> = numbered
            .map(|(pair, number)| (pair.ids(), number))
            .collect();
        let line_of = |pair: &SimilarPair| {
            let page = pages.get(&pair.ids());
            let href = page.map(|number| format!("similar/{number}.html"));
            PairLine::new(pair, pair.authors.each_ref().map(name), href, lang)
        };
        Self::new(overview.similar.iter(), line_of, lang)
    }

    fn label(&self, code: &str) -> String {
        label(&self.lang, code)
    }
}

/// With the id where it says more, and where earlier work comes from.
pub fn name(author: &Author) -> String {
    line(&match &author.origin {
        Some(origin) => format!("{} ({origin})", author.name),
        None => super::called(&author.name, &author.id),
    })
}

/// Two programs for one exercise, with the passages that match marked.
#[derive(Template)]
#[template(path = "course/report/templates/side_by_side.html")]
pub struct SideBySide<'a> {
    pub found: &'a Match,
    percent: String,
    evidence: Vec<String>,
    sides: [Vec<Listing>; 2],
}

impl askama::filters::HtmlSafe for SideBySide<'_> {}

impl<'a> SideBySide<'a> {
    /// The closest exercise first.
    pub fn all(
        pair: &'a SimilarPair,
        heading: &Heading,
        works: &[BTreeMap<String, Submitted>; 2],
        lang: Lang,
    ) -> Vec<Self> {
        let compare = |found: &'a Match| {
            let id = &found.exercise;
            let sources = [&*works[0].get(id)?.sources, &*works[1].get(id)?.sources];
            let mut sides =
                [0, 1].map(|side| Listing::all(sources[side], &format!("{id}.{side}"), true));
            let passages = similarity::passages(heading.column(id)?, sources);
            let mut evidence = vec![say!(lang, "similar-passages", count = passages.len())];
            for (number, passage) in (1..).zip(passages) {
                for (listings, (file, lines)) in sides.iter_mut().zip(passage) {
                    listings[file].mark_passage(lines, number);
                }
            }
            let others = found.wrong_answers.map(|count| count.saturating_sub(2));
            evidence
                .extend(others.map(|others| say!(lang, "similar-wrong-answers", others = others)));
            Some(Self {
                found,
                percent: percent(found, lang),
                evidence,
                sides,
            })
        };
        let mut all: Vec<_> = pair.matches.iter().filter_map(compare).collect();
        all.sort_by(|one, other| other.found.score.total_cmp(&one.found.score));
        all
    }
}

#[derive(Template)]
#[template(path = "course/report/templates/pair.html")]
struct PairPage<'a> {
    lang: Lang,
    title: String,
    /// Earlier work has an empty address.
    links: [Link; 2],
    exercises: Vec<SideBySide<'a>>,
}

pub fn pair_page(
    pair: &SimilarPair,
    (heading, overview): (&Heading, &Overview),
    works: &[BTreeMap<String, Submitted>; 2],
    lang: Lang,
) -> String {
    let link = |author: &Author| Link {
        href: match author.origin {
            None => format!("../students/{}.html", overview.rows[author.place].slug),
            Some(_) => String::new(),
        },
        name: name(author),
        id: None,
    };
    PairPage {
        lang,
        title: pair.authors.each_ref().map(name).join(" · "),
        links: pair.authors.each_ref().map(link),
        exercises: SideBySide::all(pair, heading, works, lang),
    }
    .to_string()
}

#[derive(Serialize)]
struct Listed<'a> {
    exercise: &'a str,
    a: &'a str,
    b: &'a str,
    score: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    same_wrong_answers: bool,
}

/// The list `similar` of `results.json`.
pub fn write_similar(file: impl io::Write, pairs: &[SimilarPair]) -> io::Result<()> {
    let mut list = Vec::new();
    for SimilarPair {
        authors: [a, b],
        matches,
    } in pairs
    {
        list.extend(matches.iter().map(|one| Listed {
            exercise: &one.exercise,
            a: &a.id,
            b: &b.id,
            score: one.score,
            against: b.origin.as_deref(),
            same_wrong_answers: one.wrong_answers.is_some(),
        }));
    }
    list.sort_by(|one, other| other.score.total_cmp(&one.score));
    Ok(serde_json::to_writer(file, &list)?)
}
