//! Writes an outcome for a reader or a program. Reports read outcomes and nothing else.

mod classroom50;
mod github;
mod gradescope;
pub mod html;
mod junit;
pub mod markdown;
mod rows;
pub mod safe;
pub mod story;
pub mod terminal;
#[cfg(test)]
mod tests;
mod vpl;

use std::collections::BTreeMap;

pub use classroom50::RunnerContext;

use crate::model::messages::{Lang, say};
use crate::model::outcome::{ExerciseOutcome, Outcome, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Json,
    Junit,
    Markdown,
    Html,
    Github,
    Gradescope,
    Vpl,
    Classroom50,
}

/// What a report needs to know of the call.
#[derive(Clone, Debug)]
pub struct Context {
    pub lang: Lang,
    /// The words after `bareme play` that name the assignment and the submission, if it can be played.
    pub play: Option<Vec<String>>,
}

/// What a report needs to know of the platform that will publish it.
#[derive(Clone, Debug, Default)]
pub struct CiHost {
    /// What the exercises graded are worth in the spec. Skipped checks bring an outcome's `max` below it.
    pub full_marks: f64,
    /// The lowest and highest grade of the platform, when it has its own.
    pub scale: Option<(f64, f64)>,
    /// Where each source of the submission lies in the repository.
    pub paths: BTreeMap<String, String>,
    /// Hidden checks were left whole, so it falls to the platform to hide them.
    pub revealed: bool,
    pub identity: RunnerContext,
}

impl CiHost {
    /// The repository's path for one of an exercise's files, or else for its main one.
    fn path_of<'a>(&'a self, exercise: &ExerciseOutcome, file: Option<&str>) -> Option<&'a str> {
        let file = file.or(exercise.files.first().map(String::as_str))?;
        self.paths
            .get(&format!("{}{file}", exercise.folder))
            .map(String::as_str)
    }
}

/// Text comes with its colours, which the stream that it is written to may strip.
pub fn render(outcome: &Outcome, format: Format, context: &Context, host: &CiHost) -> String {
    match format {
        Format::Text => terminal::render(outcome, context),
        Format::Json => json(outcome, context.lang),
        Format::Junit => junit::render(outcome, context, host),
        Format::Markdown => markdown::render(outcome, context, usize::MAX),
        Format::Html => html::render(outcome, context),
        Format::Github => github::render(outcome, context, host),
        Format::Gradescope => gradescope::render(outcome, context, host),
        Format::Vpl => vpl::render(outcome, context, host),
        Format::Classroom50 => classroom50::render(outcome, context, host),
    }
}

pub fn json(outcome: &Outcome, lang: Lang) -> String {
    let mut worded = outcome.clone();
    worded.word(lang);
    pretty(&worded)
}

pub fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

fn pretty(document: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}

/// The share of full marks that a gradebook may record. There is none while points are pending:
/// the rest would be read as the final mark.
fn share_to_publish(outcome: &Outcome) -> Option<f64> {
    let mark = outcome.mark;
    (!mark.status.is_pending() && mark.max > 0.0).then(|| (mark.score / mark.max).min(1.0))
}

/// The share of full marks that work under review is sure of.
fn share_confirmed(outcome: &Outcome) -> Option<f64> {
    let mark = outcome.mark;
    (mark.status == Status::Review && mark.max > 0.0).then(|| (mark.score / mark.max).min(1.0))
}

fn part_of(full_marks: f64, share: f64) -> f64 {
    crate::model::outcome::rounded(share * full_marks, full_marks)
}

fn to_hundredths(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

/// The mark, then what must be said of it and of the submission as a whole: a safe line each.
fn conclusion(outcome: &Outcome, lang: Lang) -> Vec<String> {
    let status = outcome.mark.status;
    let mut lines = vec![say!(lang, "mark", mark = story::points(outcome.mark, lang))];
    lines.extend(
        status
            .is_pending()
            .then(|| say!(lang, format!("mark-{}", status.name()))),
    );
    lines.extend(
        outcome
            .findings
            .iter()
            .map(|finding| safe::line(&finding.say(lang))),
    );
    lines
}

/// The conclusion, on a platform that keeps a gradebook.
fn graded_conclusion(outcome: &Outcome, lang: Lang) -> Vec<String> {
    let mut lines = conclusion(outcome, lang);
    lines.extend(
        share_to_publish(outcome)
            .is_none()
            .then(|| say!(lang, "grade-withheld")),
    );
    lines
}
