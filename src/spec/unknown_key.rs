//! Works out what was meant by a key that does not exist where it stands.

use serde_json::Value;

use super::written;
use crate::model::messages::{Message, message};

/// Past this many, a list of the valid keys helps nobody.
const MAX_LISTED: usize = 8;

/// The words of other graders, and the French ones, each with our keys that may be meant.
#[rustfmt::skip]
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["stdin", "in", "entree", "entrée"], &["input"]),
    (&["stdout", "out", "sortie", "expected_output"], &["output", "prints"]),
    (&["expected", "expect", "result", "return", "attendu"], &["returns", "output"]),
    (&["throws", "exception"], &["raises"]),
    (&["arguments", "argv"], &["args"]),
    (&["exit_code", "exitcode", "returncode", "status"], &["exit"]),
    (&["timeout", "time", "time_limit"], &["cpu", "limits"]),
    (&["points", "score", "max_score", "marks", "grade", "poids"], &["points", "weight"]),
    (&["name", "description", "nom", "titre"], &["title"]),
    (&["tests", "testcases", "test_cases", "checks", "cases"], &["scenarios"]),
    (&["problems", "questions", "tasks"], &["exercises"]),
    (&["solution", "solutions"], &["reference"]),
    (&["file", "files", "filename", "fichier"], &["source"]),
    (&["lang"], &["language"]),
    (&["cflags", "compiler_flags", "options"], &["flags"]),
    (&["compile"], &["build"]),
    (&["cmd", "command"], &["run"]),
    (&["deadline"], &["due", "late"]),
    (&["secret", "visibility"], &["hidden"]),
    (&["feedback", "conseil"], &["hint"]),
];

pub fn advise(key: &str, valid: &[&'static str]) -> Message {
    let owners = owners(key);
    let meant = synonym(key, valid).or_else(|| {
        // A key that exists elsewhere is misplaced, not mistyped.
        if owners.is_empty() {
            nearest(key, valid)
        } else {
            None
        }
    });
    if let Some(meant) = meant {
        return message!("spec-unknown-key", key = key, nearest = meant);
    }
    // Of the places where it may stand, those just below this one are the likeliest.
    let below: Vec<_> = owners
        .iter()
        .filter(|owner| valid.contains(&owner.as_str()))
        .collect();
    match &owners[..] {
        _ if !below.is_empty() => message!("spec-key-misplaced", key = key, owners = quoted(below)),
        [top, ..] if top.is_empty() => message!("spec-key-at-the-top", key = key),
        [_, ..] => message!("spec-key-misplaced", key = key, owners = quoted(&owners)),
        [] if valid.len() <= MAX_LISTED => {
            message!("spec-unknown-key-among", key = key, valid = valid)
        }
        [] => message!("spec-unknown-key-anywhere", key = key),
    }
}

/// The word that this one is a slip for: in another case, with a letter or two wrong, or cut short.
pub fn nearest(word: &str, valid: &[&'static str]) -> Option<&'static str> {
    let word = plain(word);
    let distance = |own: &&str| strsim::damerau_levenshtein(&plain(own), &word);
    let is_near = |own: &&str| {
        distance(own) <= own.len().div_ceil(4) || (word.len() >= 3 && own.starts_with(&word))
    };
    valid.iter().copied().filter(is_near).min_by_key(distance)
}

fn synonym(key: &str, valid: &[&'static str]) -> Option<&'static str> {
    let key = plain(key);
    let rows = SYNONYMS
        .iter()
        .filter(|(theirs, _)| theirs.contains(&&*key));
    rows.flat_map(|(_, ours)| *ours)
        .copied()
        .find(|own| valid.contains(own))
}

fn plain(word: &str) -> String {
    word.to_lowercase().replace(['-', ' '], "_")
}

fn quoted<'a>(keys: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    keys.into_iter().map(|key| format!("`{key}`")).collect()
}

/// The keys under which this one may stand, by the schema. The top of the spec is the empty one, and comes first.
fn owners(key: &str) -> Vec<String> {
    let schema: Value = serde_json::from_str(&written::schema()).unwrap_or_default();
    let has_key = |mapping: &Value| mapping["properties"].get(key).is_some();
    let mut owners = Vec::from_iter(has_key(&schema).then(String::new));
    let definitions = &schema["definitions"];
    let mappings = definitions
        .as_object()
        .into_iter()
        .flat_map(|all| all.values());
    for mapping in mappings.chain([&schema]) {
        for (owner, value) in mapping["properties"].as_object().into_iter().flatten() {
            let is_owner = definition_name(value).is_some_and(|name| has_key(&definitions[name]));
            if is_owner && !owners.contains(owner) {
                owners.push(owner.clone());
            }
        }
    }
    owners
}

/// The definition that a part of the schema stands for, alone, optionally or as a list's item.
fn definition_name(schema: &Value) -> Option<&str> {
    match schema["$ref"].as_str() {
        Some(path) => path.rsplit('/').next(),
        None => definition_name(schema.get("items").or(schema["anyOf"].get(0))?),
    }
}
