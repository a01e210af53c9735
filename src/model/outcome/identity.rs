//! When two findings are the same.

use serde_json::Value;

use super::{Diff, Fact, Finding, Kind};
use crate::model::messages::Lang;

/// What a finding says, without the case and the turn that showed it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FindingKey {
    kind: Kind,
    code: String,
    file: Option<String>,
    line: Option<u32>,
    /// The arguments, in the order of their names, then a referee's or a teacher's own words.
    values: Vec<Value>,
    /// What is marked in the expected text, and in the actual one.
    marked: [String; 2],
}

impl Finding {
    /// Equal for findings that are the same but for the case that showed them.
    pub fn identity(&self) -> FindingKey {
        let message = self.fact.message();
        let mut values = Vec::new();
        if !self.fact.only_says_when() {
            values.extend(message.args.into_values());
        }
        if let Some(text) = self.fact.text() {
            values.extend([Lang::Fr, Lang::En].map(|lang| text.get(lang).into()));
        }
        FindingKey {
            kind: self.kind,
            code: message.code,
            file: self.file.clone(),
            line: self.line,
            values,
            marked: self.diff.as_ref().map(Diff::marked).unwrap_or_default(),
        }
    }

    /// Equal for findings that differ only in their numbers, as a count that is always one too high
    /// does. That is enough to show only one, and not to tell the reader that they are the same.
    pub fn pattern(&self) -> FindingKey {
        let mut identity = self.identity();
        if self.fact.is_named_objection() {
            identity.values.clear();
        }
        identity.values = identity.values.iter().map(without_numbers).collect();
        identity.marked = identity.marked.map(|text| words_of(&text));
        identity
    }
}

impl Fact {
    /// Whether its arguments only say at which turn of a dialogue it was seen.
    fn only_says_when(&self) -> bool {
        matches!(
            self,
            Self::WrongOutput { .. }
                | Self::WrongReply { .. }
                | Self::WantsInput { .. }
                | Self::WantsInputNoReply { .. }
                | Self::WrongOrder { .. }
                | Self::EndedNotWaiting { .. }
                | Self::EndedEarly { .. }
        )
    }
}

fn without_numbers(value: &Value) -> Value {
    match value {
        Value::Number(_) => Value::Null,
        Value::String(text) => words_of(text).into(),
        Value::Array(items) => items.iter().map(without_numbers).collect(),
        other => other.clone(),
    }
}

fn words_of(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
        .to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(index: i64, name: &str, line: u32) -> Finding {
        let name = name.to_owned();
        Fact::MemoryIndex { index, name }.at("m.c", Some(line))
    }

    #[test]
    fn the_turn_is_no_part_of_an_identity() {
        let at = |turn| Finding::from(Fact::WrongOutput { turn }).identity();
        assert_eq!(at(0), at(3));
    }

    #[test]
    fn a_pattern_forgets_values_but_keeps_names_and_lines() {
        assert_ne!(index(4, "a", 7).identity(), index(-1, "a", 7).identity());
        assert_eq!(index(4, "a", 7).pattern(), index(-1, "a", 7).pattern());
        assert_ne!(index(4, "a", 7).pattern(), index(4, "b", 7).pattern());
        assert_ne!(index(4, "a", 7).pattern(), index(4, "a", 8).pattern());
    }
}
