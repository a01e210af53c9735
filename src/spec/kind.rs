//! The table of the kinds of scenario: the key that names each, the keys that may stand beside it,
//! and what validates it.

use super::reader::SpecReader;
use super::{
    Check, Exercise, Play, calls, cases, files, generator, model, question, referee, test_suite,
    written,
};
use crate::model::error::Result;
use crate::text::dialogue::Matching;

/// A scenario that is being validated, with what is already known of it.
pub struct Lowering<'a> {
    pub reader: &'a SpecReader<'a>,
    pub written: &'a written::Scenario,
    pub exercise: &'a Exercise,
    pub check: &'a Check,
    pub matching: Matching,
}

struct ScenarioKind {
    key: &'static str,
    /// Groups of keys, besides [`COMMON`]. Any other key is refused, since it would have no effect.
    takes: &'static [&'static [&'static str]],
    lower: fn(&Lowering) -> Result<Play>,
}

#[rustfmt::skip]
const COMMON: &[&str] = &[
    "id", "title", "weight", "cap", "hint", "hidden", "credit", "files", "env", "rand", "seed", "match", "limits",
];
/// How a whole program is started.
const START: &[&str] = &["args", "driver"];
/// What a run must leave behind.
const END: &[&str] = &["exit", "writes"];
/// How text is compared.
const TEXT: &[&str] = &["strict", "tolerance"];
const TABLE: &[&str] = &["cases", "each"];

#[rustfmt::skip]
const KINDS: &[ScenarioKind] = &[
    ScenarioKind { key: "dialogue", takes: &[START, END, TEXT, TABLE, &["ends"]], lower: cases::lower_table },
    ScenarioKind { key: "io", takes: &[START, END, TEXT, &["order", "stderr"]], lower: cases::lower_files },
    ScenarioKind { key: "output", takes: &[START, END, TEXT, TABLE, &["input", "order", "stderr"]], lower: cases::lower_table },
    ScenarioKind { key: "output_file", takes: &[START, END, TEXT, TABLE, &["input", "order", "stderr"]], lower: cases::lower_table },
    ScenarioKind { key: "figure", takes: &[START, END, TABLE, &["input"]], lower: cases::lower_table },
    ScenarioKind { key: "referee", takes: &[START, TEXT, &["checks", "settings", "words", "reasons"]], lower: referee::lower },
    ScenarioKind { key: "answer", takes: &[START, END, TABLE, &["input"]], lower: question::lower },
    ScenarioKind { key: "reply", takes: &[START, END, TABLE, &["input", "words"]], lower: question::lower },
    ScenarioKind { key: "draw", takes: &[START, END, TABLE, &["input"]], lower: question::lower },
    ScenarioKind { key: "model", takes: &[START, END, TEXT, &["settings"]], lower: model::lower },
    ScenarioKind { key: "generate", takes: &[START, END, TEXT, &["order"]], lower: generator::lower },
    ScenarioKind { key: "runs", takes: &[START, END, TEXT, &["order", "ends"]], lower: cases::lower_runs },
    ScenarioKind { key: "calls", takes: &[TABLE, TEXT], lower: calls::lower },
    ScenarioKind { key: "tests", takes: &[&["framework", "only", "command", "listed", "tolerance"]], lower: test_suite::lower },
];

/// With none of those keys, each of these makes a piped run whose standard output is free.
#[rustfmt::skip]
const WITHOUT_OUTPUT: &[ScenarioKind] = &[
    ScenarioKind { key: "stderr", takes: &[START, END, TEXT, TABLE, &["input"]], lower: cases::lower_table },
    ScenarioKind { key: "writes", takes: &[START, END, TEXT, TABLE, &["input"]], lower: cases::lower_table },
    ScenarioKind { key: "exit", takes: &[START, TABLE, &["input"]], lower: cases::lower_table },
];

impl ScenarioKind {
    fn takes(&self, key: &str) -> bool {
        key == self.key
            || COMMON.contains(&key)
            || self.takes.iter().any(|keys| keys.contains(&key))
    }
}

pub fn lower(scenario: &Lowering) -> Result<Play> {
    let Lowering {
        reader, written, ..
    } = scenario;
    let present = present_keys(written);
    let has = |key| present.iter().any(|own| own == key);
    let kind = match WITHOUT_OUTPUT.iter().find(|kind| has(kind.key)) {
        // An `output` left empty is a slip, and must not leave the output free.
        Some(kind)
            if !KINDS
                .iter()
                .any(|kind| has(kind.key) || reader.has_key(kind.key)) =>
        {
            kind
        }
        _ => reader.only_one(KINDS, |kind| (kind.key, has(kind.key)))?,
    };
    let misplaced = present.iter().map(|key| (&**key, !kind.takes(key)));
    reader.exclude(kind.key, &Vec::from_iter(misplaced))?;
    if has("ends") {
        reader.exclude(
            "ends: waiting",
            &Vec::from_iter(END.iter().map(|&key| (key, has(key)))),
        )?;
    }
    let play = (kind.lower)(scenario)?;
    // Only a table of whole runs can give each case files of its own.
    if !(kind.takes("cases") && matches!(play, Play::Cases(_))) {
        files::refuse_values(reader, written)?;
    }
    Ok(play)
}

fn present_keys(written: &written::Scenario) -> Vec<String> {
    let keys = serde_json::json!(written);
    keys.as_object()
        .into_iter()
        .flatten()
        .map(|(key, _)| key.clone())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_and_the_format_have_the_same_keys() {
        let schema: serde_json::Value = serde_json::from_str(&written::schema()).unwrap();
        let keys = schema["definitions"]["Scenario"]["properties"]
            .as_object()
            .unwrap();
        for key in keys.keys() {
            assert!(
                KINDS.iter().any(|kind| kind.takes(key)),
                "no kind takes `{key}`"
            );
        }
        for key in KINDS
            .iter()
            .flat_map(|kind| kind.takes.concat())
            .chain(COMMON.to_vec())
        {
            assert!(keys.contains_key(key), "`{key}` is no key");
        }
    }
}
