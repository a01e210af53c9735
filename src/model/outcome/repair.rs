//! A repair that was verified, and how much of it a student is told.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fact, Finding};
use crate::model::messages::{Message, message};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Telling {
    None,
    #[default]
    Line,
    Fix,
}

/// `before` and `after` are the whole text of the line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineEdit {
    pub file: String,
    pub line: u32,
    pub before: String,
    pub after: String,
}

/// The `cause` of a repair that mends none of the known ones.
pub const NO_CAUSE: &str = "none";

impl Fact {
    pub fn is_explanation(&self) -> bool {
        matches!(self, Self::KnownCause { .. } | Self::Repair { .. })
    }

    pub fn names_a_cause(&self) -> bool {
        match self {
            Self::Repair { cause, .. } => cause != NO_CAUSE,
            other => other.is_explanation(),
        }
    }

    /// A repair in words that hold for every student who needs one like it.
    pub fn of_a_class(&self) -> Option<Message> {
        let Self::Repair {
            shown,
            before,
            after,
            cause,
            ..
        } = self
        else {
            return None;
        };
        Some(if self.names_a_cause() {
            message!("known-cause", cause = cause)
        } else if shown == "swap" {
            message!("class-repair", before = before, after = after)
        } else {
            message!("class-repair-other")
        })
    }
}

/// A line of source as a report quotes it.
pub fn quoted(line: u32, text: &str) -> String {
    format!("{line:>4} | {}", text.trim_end())
}

impl Finding {
    /// A hint would only repeat the cause that a repair of its line names. It stays in the results, for the
    /// students who are not shown that repair.
    pub fn is_superseded_among(&self, findings: &[Self]) -> bool {
        let names_the_cause = |other: &Self| {
            matches!(other.fact, Fact::Repair { .. })
                && other.fact.names_a_cause()
                && (&other.file, other.line) == (&self.file, self.line)
        };
        self.fact.is_hint() && findings.iter().any(names_the_cause)
    }

    /// Tells students no more of a repair than this.
    pub fn tell_at_most(&mut self, most: Telling) {
        if let Fact::Repair { students_get, .. } = &mut self.fact {
            *students_get = most.min(*students_get);
        }
    }

    /// What is left of it for a student, if anything.
    pub(super) fn for_student(mut self) -> Option<Self> {
        if let Fact::Repair {
            students_get,
            edits,
            shown,
            before,
            after,
            ..
        } = &mut self.fact
        {
            match students_get {
                Telling::None => return None,
                Telling::Fix => {}
                Telling::Line => {
                    let lines: Vec<_> = edits
                        .drain(..)
                        .map(|edit| quoted(edit.line, &edit.before))
                        .collect();
                    *shown = if lines.len() == 1 { "line" } else { "lines" }.to_owned();
                    before.clear();
                    after.clear();
                    self.detail = Some(lines.join("\n"));
                }
            }
        }
        Some(self)
    }
}
