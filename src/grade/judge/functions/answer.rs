//! What a harness wrote on its channel: one line a fact, each led by a tag. Each language has its harness under `assets/`.

use std::collections::HashMap;

use crate::model::launch::Setup;
use crate::model::outcome::Fact;
use crate::run::Record;

const CASE_FILE: &str = ".bareme-case";
const ANSWER_FILE: &str = ".bareme-answer";
const MAX_ANSWER: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Answer(HashMap<String, String>);

/// The conditions under which a harness runs this case.
pub fn asking_for(case: usize, mut setup: Setup) -> Setup {
    setup
        .files
        .push((CASE_FILE.to_owned(), case.to_string().as_bytes().into()));
    setup
}

impl Answer {
    pub fn of(record: &Record) -> Self {
        let bytes = record
            .folder
            .as_ref()
            .and_then(|folder| folder.read(ANSWER_FILE))
            .unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_ANSWER)]);
        let mut lines = HashMap::new();
        // A line without its end was cut short by a crash.
        for line in text
            .split_inclusive('\n')
            .filter_map(|line| line.strip_suffix('\n'))
        {
            let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
            lines
                .entry(tag.to_owned())
                .or_insert_with(|| rest.to_owned());
        }
        Self(lines)
    }

    fn get(&self, tag: &str) -> Option<&str> {
        self.0.get(tag).map(String::as_str)
    }

    /// Whether the case got to its end, and did not leave by `exit`.
    pub fn is_complete(&self) -> bool {
        self.0.contains_key("done")
    }

    pub fn value(&self) -> Option<&str> {
        self.get("value")
    }

    /// The value of a `returns` that had to be computed.
    pub fn expected(&self) -> Option<&str> {
        self.get("expected")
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

    pub fn message(&self) -> &str {
        self.get("message").unwrap_or_default()
    }

    pub fn false_assertion(&self) -> Option<Fact> {
        let expression = self.get("assertion")?.to_owned();
        Some(match self.get("left").zip(self.get("right")) {
            Some((left, right)) => Fact::ComparisonFalse {
                expression,
                left: left.to_owned(),
                right: right.to_owned(),
            },
            None => Fact::AssertionFalse { expression },
        })
    }

    /// In a language that finds out only when it runs: why the case could not call the student's code.
    pub fn misfit(&self) -> Option<Fact> {
        if let Some(name) = self.get("missing") {
            return Some(Fact::FunctionMissing {
                name: name.to_owned(),
            });
        }
        let cause = self.get("mismatch")?.to_owned();
        Some(Fact::DriverMismatch { cause })
    }
}
