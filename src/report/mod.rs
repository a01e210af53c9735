//! Writes an outcome for a reader or a program. Reports read outcomes and nothing else.

pub mod class;
pub mod html;
pub mod safe;
pub mod story;
pub mod terminal;

use crate::messages::Lang;
use crate::outcome::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// What a report needs to know of the call.
#[derive(Clone, Debug)]
pub struct Context {
    pub lang: Lang,
    /// The words after `bareme play` that name the assignment and the submission, if it can be played.
    pub play: Option<Vec<String>>,
}

/// Text comes with its colours, which the stream that it is written to may strip.
pub fn render(outcome: &Outcome, format: Format, context: &Context) -> String {
    match format {
        Format::Text => terminal::render(outcome, context),
        Format::Json => json(outcome, context.lang),
    }
}

fn json(outcome: &Outcome, lang: Lang) -> String {
    let mut worded = outcome.clone();
    worded.word(lang);
    serde_json::to_string_pretty(&worded).unwrap_or_default() + "\n"
}
