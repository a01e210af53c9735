//! A failing run, statement by statement, for a reader to step through.

use serde::{Deserialize, Serialize};

use super::Entry;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The name and the text of each of the student's files.
    pub files: Vec<(String, String)>,
    /// How many steps came before those that are kept.
    pub skipped: usize,
    /// What was typed and printed before the first of them.
    pub console: Vec<Entry>,
    pub steps: Vec<RecordedStep>,
    /// The index of the step to show first.
    pub focus: usize,
    pub event: Event,
}

/// What happens at the step that is shown first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// It prints the first wrong character.
    WrongOutput,
    /// It starts to print what a referee objects to.
    Reply,
    Crash,
    /// The program waits for input, and its reply is over.
    Wait,
    End,
    /// The recording stops while the program still runs.
    Cut,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedStep {
    /// An index in `files`.
    pub file: usize,
    pub line: u32,
    /// Empty at the top level.
    pub function: String,
    /// Each name and value, before the line runs. `?` stands for what was never set.
    pub variables: Vec<(String, String)>,
    /// What the line prints, and what is typed for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<Entry>,
}

impl Recording {
    /// `None` only for a stored one that was damaged.
    pub fn focused(&self) -> Option<(&RecordedStep, &str)> {
        let step = self.steps.get(self.focus)?;
        Some((step, &self.files.get(step.file)?.0))
    }
}
