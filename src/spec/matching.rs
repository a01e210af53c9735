//! Validates the keys that say how output is compared.

use super::reader::SpecReader;
use super::values;
use super::written::{Many, Scalar};
use crate::model::error::Result;
use crate::model::messages::message;
use crate::text::dialogue::{Matching, Mode, Strict};

/// `match`, `strict` and `tolerance`, each of which replaces what was inherited.
pub fn lower(
    reader: &SpecReader,
    inherited: Matching,
    mode: Option<Mode>,
    strict: &Option<Many>,
    tolerance: &Option<Scalar>,
) -> Result<Matching> {
    let mut matching = inherited;
    matching.mode = mode.unwrap_or(inherited.mode);
    if matching.is_exact() {
        reader.exclude("match: exact", &[("strict", strict.is_some())])?;
    }
    if let Some(names) = strict {
        matching.strict = strictness(reader, &names.0)?;
    }
    if let Some(tolerance) = reader.optional("tolerance", tolerance, values::tolerance)? {
        matching.tolerance = Some(tolerance);
    }
    Ok(matching)
}

fn strictness(reader: &SpecReader, names: &[String]) -> Result<Strict> {
    let mut strict = Strict::default();
    for name in names {
        match &*name.to_lowercase() {
            "case" => strict.case = true,
            "accents" => strict.accents = true,
            "spaces" => strict.spaces = true,
            _ => {
                let valid = ["case", "accents", "spaces"];
                let cause = message!("spec-bad-choice", value = name, valid = valid);
                return Err(reader.error("strict", cause));
            }
        }
    }
    Ok(strict)
}
