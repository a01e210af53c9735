//! What the terminal says once a class is graded.

use std::path::Path;

use super::{called, headline, notices, own_reviews, rubrics, students, telling};
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{FailureGroup, Heading, Overview, Row};
use crate::model::outcome::excerpt;
use crate::model::outcome::similarity::clusters;
use crate::report::safe;

const MOST_REVIEWS: usize = 10;
const MOST_CAUSES: usize = 3;
const LINE_LIMIT: usize = 600;

pub fn summary(
    heading: &Heading,
    overview: &Overview,
    [index, overrides]: [&Path; 2],
    lang: Lang,
) -> String {
    let item = |place: String, cause: &str| {
        format!(
            "  • {}",
            say!(lang, "located", place = place, cause = cause)
        )
    };
    let mut paragraphs = Vec::new();
    if !overview.alarms.is_empty() {
        paragraphs.push(overview.alarms.clone());
    }
    paragraphs.push(vec![headline(heading, overview, lang)]);

    let has_own = |row: &&Row| own_reviews(row, lang).next().is_some();
    let waiting: Vec<_> = overview.awaiting_review().filter(has_own).collect();
    if !waiting.is_empty() {
        let path = overrides.to_string_lossy();
        let mut lines = vec![say!(
            lang,
            "class-to-review",
            students = students(waiting.len(), lang),
            path = path
        )];
        for row in waiting.iter().take(MOST_REVIEWS) {
            let who = called(&row.identity.name, &row.identity.id);
            let programs = heading
                .exercises
                .iter()
                .filter(|column| !column.is_only_a_rubric())
                .count();
            for (ids, reason) in own_reviews(row, lang) {
                if ids.len() == programs {
                    lines.push(item(who.clone(), reason));
                } else {
                    lines.push(item(format!("{who}, {}", ids.join(", ")), reason));
                }
            }
        }
        let more = waiting.len().saturating_sub(MOST_REVIEWS);
        lines.extend(
            (more > 0).then(|| format!("  • {}", say!(lang, "class-and-more", count = more))),
        );
        paragraphs.push(lines);
    }

    let shared = overview
        .causes
        .iter()
        .filter(|cause| cause.students.len() > 1)
        .take(MOST_CAUSES);
    let tell = |cause: &FailureGroup| {
        let (place, sentence) = telling(cause, cause.symptoms.first()?, lang);
        Some(item(
            format!("{}, {place}", students(cause.students.len(), lang)),
            &sentence,
        ))
    };
    let causes: Vec<_> = shared.filter_map(tell).collect();
    paragraphs.extend(
        (!causes.is_empty()).then(|| [vec![say!(lang, "class-common-causes")], causes].concat()),
    );

    let mut closing = notices(overview);
    let groups = clusters(overview.similar.iter()).len();
    closing.extend((groups > 0).then(|| say!(lang, "class-look-alikes", count = groups)));
    closing.extend(rubrics(overview, lang));
    if overview.rows.iter().any(Row::needs_a_person) {
        let folder = index.parent().unwrap_or(index).to_string_lossy();
        let folder = shlex::try_quote(&folder).unwrap_or_default();
        closing.push(say!(lang, "class-desk", path = folder));
    }
    closing.push(say!(lang, "class-open", path = index.to_string_lossy()));
    paragraphs.push(closing);

    let paragraph = |lines: &Vec<String>| {
        lines
            .iter()
            .map(|line| safe::line(&excerpt(line, LINE_LIMIT)) + "\n")
            .collect::<String>()
    };
    paragraphs
        .iter()
        .map(paragraph)
        .collect::<Vec<_>>()
        .join("\n")
}
