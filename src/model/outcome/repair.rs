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

impl LineEdit {
    /// Whether the line stays as it is, with a statement before it or after it.
    fn adds_a_statement(&self) -> bool {
        let (before, after) = (self.before.trim(), self.after.trim());
        let added = after.strip_prefix(before).or(after.strip_suffix(before));
        added.is_some_and(|added| added.contains([';', '\n']))
    }
}

/// What the inputs that a program fails on can have in common. Its name in kebab case picks its
/// words under `fails-only-property` in `causes.ftl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Property {
    #[default]
    Empty,
    OneItem,
    AllNegative,
    Negative,
    Zero,
    AllEqual,
    Tie,
    Decimals,
    Even,
    Odd,
    AtLeast,
    AtMost,
    LargestFirst,
    LargestLast,
    SmallestFirst,
    SmallestLast,
    Capitals,
    Spaces,
    Digits,
}

impl Fact {
    pub fn is_explanation(&self) -> bool {
        matches!(
            self,
            Self::KnownCause { .. } | Self::Repair { .. } | Self::FailsOnly { .. }
        )
    }

    /// What the search found, in words that hold for every student with the same.
    pub fn of_a_class(&self) -> Option<Message> {
        if let Self::FailsOnly {
            property, bound, ..
        } = self
        {
            return Some(message!(
                "class-fails-only",
                property = property,
                bound = bound
            ));
        }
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
        Some(if let Some(cause) = cause {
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
    /// Tells students no more of a repair than this.
    pub fn tell_at_most(&mut self, most: Telling) {
        if let Fact::Repair { students_get, .. } | Fact::FailsOnly { students_get, .. } =
            &mut self.fact
        {
            *students_get = most.min(*students_get);
        }
    }

    /// What is left of it for a student, if anything.
    pub(super) fn for_student(mut self) -> Option<Self> {
        if let Fact::FailsOnly {
            students_get: Telling::None,
            ..
        } = self.fact
        {
            return None;
        }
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
                    *shown = match &edits[..] {
                        [edit] if edit.adds_a_statement() => "gap",
                        [_] => "line",
                        _ => "lines",
                    }
                    .to_owned();
                    let lines: Vec<_> = edits
                        .drain(..)
                        .map(|edit| quoted(edit.line, &edit.before))
                        .collect();
                    before.clear();
                    after.clear();
                    self.detail = Some(lines.join("\n"));
                }
            }
        }
        Some(self)
    }
}
