//! Tells what in an exercise can change its verdicts from what only changes their marks.

use serde_json::Value;

use super::written;

/// The keys of an exercise or a check that no verdict depends on.
const MARKING_KEYS: &[&str] = &[
    "title", "points", "bonus", "rubric", "weight", "cap", "hint", "credit", "free", "rate",
];
/// The keys under which checks, and so more of those, stand. Under any other, names are the teacher's own.
const NESTING_KEYS: &[&str] = &[
    "rules",
    "holes",
    "scenarios",
    "checks",
    "behaviours",
    "rescue",
];
/// The keys whose value is a cap, if it is a number.
const CAP_KEYS: &[&str] = &["memory_checks", "leak_checks", "race_checks", "warnings"];

pub fn without_marking(exercise: &written::Exercise) -> String {
    let mut value = serde_json::json!(exercise);
    remove_marking(&mut value);
    value.to_string()
}

pub fn with_marking(exercise: &written::Exercise, of_checks: blake3::Hash) -> blake3::Hash {
    blake3::hash(format!("{of_checks} {}", serde_json::json!(exercise)).as_bytes())
}

fn remove_marking(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_marking),
        Value::Object(keys) => {
            keys.retain(|key, _| !MARKING_KEYS.contains(&&**key));
            for (key, value) in keys {
                let is_number = value
                    .as_str()
                    .is_some_and(|text| text.contains(|c: char| c.is_ascii_digit()));
                if NESTING_KEYS.contains(&&**key) {
                    remove_marking(value);
                } else if CAP_KEYS.contains(&&**key) && is_number {
                    *value = "true".into();
                }
            }
        }
        _ => {}
    }
}
