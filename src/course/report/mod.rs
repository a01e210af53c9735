//! The outputs for a whole class.

mod canvas;
mod feedback;
mod grades;
mod index;
pub mod similar;
mod summary;
mod table;

pub use canvas::{canvas_csv, is_in_canvas};
pub use feedback::Feedback;
pub use grades::{
    Cell, gradebook_entry, grades_csv, grades_xlsx, spreadsheet_text, write_csv, write_xlsx,
};
pub use index::index;
pub use summary::summary;
pub use table::{Link, MarksTable, SearchStatus};

use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{FailureGroup, Heading, Overview, Row, Symptom};
use crate::model::outcome::{Diff, Status};
use crate::report::{safe, story};

const GIST_LIMIT: usize = 24;

/// `Name (123)`, or whichever of the two there is.
pub fn called(name: &str, id: &str) -> String {
    if name == id || name.is_empty() {
        id.to_owned()
    } else {
        format!("{name} ({id})")
    }
}

/// What the teacher should know of the inputs, with the zeros that picking a file may undo.
fn notices(overview: &Overview) -> Vec<String> {
    let mut notices = Vec::new();
    for row in &overview.rows {
        let who = called(&row.identity.name, &row.identity.id);
        notices.extend(row.strays.iter().map(|stray| format!("{who} {stray}")));
    }
    notices.extend_from_slice(&overview.notices);
    notices
}

/// A row's open reviews, but for its rubric: everyone has one, and it would bury the rest.
pub fn own_reviews(row: &Row, lang: Lang) -> impl Iterator<Item = &(Vec<String>, String)> {
    let rubric = say!(lang, "review-rubric");
    row.reviews
        .iter()
        .filter(move |(_, reason)| *reason != rubric)
}

/// How many students have a rubric left to mark, if any do.
fn rubrics(overview: &Overview, lang: Lang) -> Option<String> {
    let has_one = |row: &&Row| own_reviews(row, lang).count() < row.reviews.len();
    let count = overview.awaiting_review().filter(has_one).count();
    (count > 0).then(|| say!(lang, "class-rubric", students = students(count, lang)))
}

/// A student who loses a point has not "failed", nor is one who skips an exercise "missing".
fn status(status: Status, lang: Lang) -> String {
    match status {
        Status::Passed => say!(lang, "standing-perfect"),
        Status::Failed => say!(lang, "standing-graded"),
        Status::Missing => say!(lang, "standing-incomplete"),
        other => story::status(other, lang),
    }
}

pub fn students(count: usize, lang: Lang) -> String {
    say!(lang, "student-count", count = count)
}

pub fn headline(heading: &Heading, overview: &Overview, lang: Lang) -> String {
    let students = students(overview.rows.len(), lang);
    match overview.mean_and_median() {
        Some((mean, median)) => {
            say!(
                lang,
                "class-graded",
                students = students,
                mean = mean,
                median = median,
                max = heading.max()
            )
        }
        None => say!(lang, "class-graded-none", students = students),
    }
}

/// The exercise, with the check where the sentence needs it, and the sentence.
pub fn telling(cause: &FailureGroup, symptom: &Symptom, lang: Lang) -> (String, String) {
    let check = symptom
        .check
        .as_ref()
        .map(|check| format!(" · {check}"))
        .unwrap_or_default();
    // Two causes may share a sentence, and differ only in what was printed.
    let gist = symptom
        .diff
        .as_ref()
        .map(Diff::marked)
        .filter(|sides| sides.iter().all(|side| side.len() <= GIST_LIMIT));
    let gist = gist
        .filter(|[expected, actual]| expected != actual)
        .map(|sides| {
            let [expected, actual] = sides.map(|side| {
                if side.is_empty() {
                    say!(lang, "nothing")
                } else {
                    safe::with_spaces_shown(&side).replace('\n', "")
                }
            });
            format!(
                " {}",
                say!(lang, "cause-gist", expected = expected, actual = actual)
            )
        });
    (
        safe::line(&format!("{}{check}", cause.exercise)),
        safe::line(&(symptom.sentence.clone() + gist.as_deref().unwrap_or_default())),
    )
}
