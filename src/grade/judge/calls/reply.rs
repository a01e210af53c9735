//! What a harness wrote on its channel, which [`crate::lang::calls`] describes.

use std::collections::HashMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::lang::calls::{ANSWER_FILE, MAX_VALUE, OUTPUT_MARK};
use crate::model::outcome::{Fact, Finding};
use crate::run::Record;

/// Two values, and a few short lines.
const MAX_ANSWER: usize = 3 * MAX_VALUE;

#[derive(Clone, Debug, Default)]
pub struct HarnessReply {
    lines: HashMap<String, String>,
    /// The tag and the start of a last line that has no end.
    unfinished: Option<(String, String)>,
    /// What the call itself printed, if it was watched.
    pub printed: String,
}

/// A top-level statement that did not run to its end.
#[derive(Deserialize)]
struct Unset {
    name: String,
    file: String,
    line: u32,
    cause: Option<String>,
    module: Option<String>,
}

impl HarnessReply {
    pub fn of(record: &Record) -> Self {
        let folder = record.folder.as_ref();
        let bytes = folder.and_then(|folder| folder.read(ANSWER_FILE));
        let bytes = bytes.unwrap_or_default();
        let output = record.turns.first().map_or("", |turn| &turn.output);
        Self::read(&bytes[..bytes.len().min(MAX_ANSWER)], output)
    }

    fn read(bytes: &[u8], output: &str) -> Self {
        let mut reply = Self::default();
        for line in escaping_stray_bytes(bytes).split_inclusive('\n') {
            let (tag, text) = line.split_once(' ').unwrap_or((line.trim_end(), ""));
            if line.ends_with('\n') {
                let text = text.trim_end_matches('\n').to_owned();
                reply.lines.entry(tag.to_owned()).or_insert(text);
            } else {
                reply.unfinished = Some((tag.to_owned(), text.to_owned()));
            }
        }
        let from_call = output.split_once(OUTPUT_MARK).map_or("", |(_, rest)| rest);
        let to_end = from_call.rsplit_once(OUTPUT_MARK);
        reply.printed = to_end.map_or(from_call, |(text, _)| text).to_owned();
        reply
    }

    fn get(&self, tag: &str) -> Option<&str> {
        self.lines.get(tag).map(String::as_str)
    }

    /// Whether the case got to its end, and did not leave by `exit`.
    pub fn is_complete(&self) -> bool {
        self.get("done").is_some()
    }

    /// Whether the run ended while the harness wrote a value down.
    pub fn was_showing(&self) -> bool {
        self.unfinished.is_some()
    }

    /// The start of a value whose end never came.
    pub fn start_of_value(&self) -> Option<&str> {
        let (tag, text) = self.unfinished.as_ref()?;
        (tag == "value").then_some(text)
    }

    pub fn value(&self) -> Option<&str> {
        self.get("value")
    }

    pub fn is_void(&self) -> bool {
        self.get("void").is_some()
    }

    pub fn is_single_precision(&self) -> bool {
        self.get("single").is_some()
    }

    /// The value of a `returns` that had to be computed.
    pub fn expected(&self) -> Option<&str> {
        self.get("expected")
    }

    pub fn why_no_expected(&self) -> Option<&str> {
        self.get("no-expected")
    }

    pub fn is_unequal(&self) -> bool {
        self.get("unequal").is_some()
    }

    pub fn raised(&self) -> Option<&str> {
        self.get("raised")
    }

    /// Whether it raised an exception of this type, or of one derived from it.
    pub fn has_raised(&self, wanted: &str) -> bool {
        let kinds = self.get("kinds").unwrap_or_default();
        let last_part = wanted.rsplit('.').next().unwrap_or(wanted);
        self.raised() == Some(wanted)
            || kinds == wanted
            || kinds.split(' ').any(|kind| kind == last_part)
    }

    /// In a language that finds out only when it runs: why the case could not call the student's code.
    pub fn misfit(&self) -> Option<Finding> {
        if let Some(Ok(unset)) = self.get("unset").map(serde_json::from_str::<Unset>) {
            let name = unset.name;
            let fact = match (unset.module, unset.cause) {
                (Some(name), _) => Fact::ModuleAbsent { name },
                (None, Some(cause)) => Fact::NameNotSet { name, cause },
                (None, None) => Fact::NameNeedsInput { name },
            };
            return Some(fact.at(&unset.file, Some(unset.line)));
        }
        if let Some(name) = self.get("missing") {
            let name = name.to_owned();
            return Some(Fact::FunctionMissing { name }.into());
        }
        let cause = self.get("mismatch")?.to_owned();
        Some(Fact::DriverMismatch { cause }.into())
    }
}

/// Two strings that differ only in bytes that are not UTF-8 must still differ.
fn escaping_stray_bytes(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            let _ = write!(text, "\\{byte:03o}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_without_its_end_is_no_value() {
        let reply = HarnessReply::read(b"void \nvalue [1, 2", "");
        assert_eq!((reply.value(), reply.is_void()), (None, true));
        assert_eq!(reply.start_of_value(), Some("[1, 2"));
    }

    #[test]
    fn only_what_the_call_printed_is_kept() {
        let output = ["setup", "call\n", "after"].join(OUTPUT_MARK);
        assert_eq!(HarnessReply::read(b"", &output).printed, "call\n");
    }
}
