//! Parses the YAML, and rewords the parser's complaints for a teacher.

use regex::Regex;
use serde::de::DeserializeOwned;
use serde_yaml::Value;

use super::{VERSION, written};
use crate::error::{Error, Result};
use crate::messages::{Message, message};

pub fn parse(source: &str, label: &str) -> Result<written::Assignment> {
    let untyped: Value = read(source, label)?;
    // A later format may have keys that we do not know; its version is then the better complaint.
    if let Some(version) = untyped.get("version") {
        let version =
            version.as_u64().map(|number| number.to_string()).or(version.as_str().map(str::to_owned));
        if version.as_deref() != Some(VERSION) {
            return Err(Error::spec(
                format!("{label}: version"),
                message!("spec-version", supported = VERSION),
            ));
        }
    }
    read(source, label)
}

/// Any other YAML file of a teacher's.
pub fn typed<T: DeserializeOwned>(source: &str, label: &str) -> Result<T> {
    // Read untyped first: that refuses a repeated key, which a typed map would let win in silence.
    read::<Value>(source, label).and_then(|_| read(source, label))
}

fn read<T: DeserializeOwned>(source: &str, label: &str) -> Result<T> {
    serde_yaml::from_str(source).map_err(|error| {
        let place = error.location().map_or(label.to_owned(), |at| format!("{label}:{}", at.line()));
        Error::spec(place, explain(&error.to_string()))
    })
}

fn explain(complaint: &str) -> Message {
    let capture = |pattern: &str| Regex::new(pattern).ok()?.captures(complaint);
    let quoted: Vec<&str> = complaint.split('`').skip(1).step_by(2).collect();
    let path = capture(r"^([\w.\[\]-]+): ").map_or(String::new(), |found| found[1].to_owned());
    match &quoted[..] {
        [name, valid @ ..]
            if complaint.contains("unknown field") || complaint.contains("unknown variant") =>
        {
            let name_in_lower_case = name.to_lowercase();
            let nearness = |key: &&&str| (strsim::jaro_winkler(key, &name_in_lower_case) * 1000.0) as u32;
            let nearest = valid.iter().max_by_key(nearness).unwrap_or(&"");
            if complaint.contains("unknown field") {
                message!("spec-unknown-key", key = name, nearest = nearest, valid = valid)
            } else {
                message!("spec-unknown-value", key = path, value = name, nearest = nearest, valid = valid)
            }
        }
        [name, ..] if complaint.contains("missing field") => message!("spec-missing-key", key = name),
        _ => match capture(r"duplicate entry with key (\S+)") {
            Some(found) => message!("spec-repeated-key", key = found[1].trim_matches('"')),
            None => message!("spec-yaml", cause = complaint),
        },
    }
}
