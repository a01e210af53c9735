//! Reads a teacher's YAML. It is parsed once, into a tree that keeps each value's text and line.
//! Types are then read from that tree, and a mistake found later is placed by it.

mod advice;
mod deserialize;
mod position;
#[cfg(test)]
mod tests;
mod tree;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use position::PathStep;
pub use tree::Node;

use crate::model::error::{Error, Result};

/// `label` names the file in errors.
pub fn parse(source: &str, label: &str) -> Result<Node> {
    tree::parse(source).map_err(|(line, cause)| Error::spec(format!("{label}:{line}"), cause))
}

/// Parses a file and reads a type from it.
pub fn from_str<T: DeserializeOwned>(source: &str, label: &str) -> Result<T> {
    parse(source, label)?.read(label)
}

/// Text that [`from_str`] reads back as the same value.
pub fn to_string(value: &impl Serialize) -> String {
    let text = serde_yaml::to_string(value).unwrap_or_default();
    // The writer follows YAML 1.1, which takes these for line breaks. JSON is YAML too, and does not.
    if text.contains(['\u{2028}', '\u{2029}']) {
        return serde_json::to_string_pretty(value).unwrap_or_default();
    }
    text
}

impl Node {
    pub fn read<T: DeserializeOwned>(&self, label: &str) -> Result<T> {
        T::deserialize(self).map_err(|mistake| {
            let line = mistake.line.unwrap_or(self.line);
            Error::spec(format!("{label}:{line}"), advice::for_value(mistake))
        })
    }
}
