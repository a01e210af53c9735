//! Validates function tests: a scenario's `calls`, or its file of `tests`.

use super::cases::{require_count, rows};
use super::kind::Lowering;
use super::reader::Reader;
use super::written::{self, Scalar};
use super::{Exercise, Play};
use crate::lang::functions::{Call, Expected, Suite, Value};
use crate::lang::{Key, Support};
use crate::model::error::Result;
use crate::model::messages::message;
use crate::text::dialogue::Variables;

pub fn lower_tests(scenario: &Lowering) -> Result<Play> {
    let Lowering {
        reader,
        written,
        exercise,
        ..
    } = scenario;
    let name = written.tests.as_deref().unwrap_or_default();
    let file = exercise
        .recipe
        .language
        .test_file(reader.text("tests", name)?);
    let file = file.filter(|file| !file.tests.is_empty());
    let file = file.ok_or_else(|| reader.error("tests", message!("spec-no-tests", name = name)))?;
    Ok(Play::Functions(Suite::Tests(file)))
}

pub fn lower_calls(scenario: &Lowering) -> Result<Play> {
    let Lowering {
        reader,
        written,
        exercise,
        ..
    } = scenario;
    let listed = written.calls.as_deref().unwrap_or_default();
    let rows = rows(reader, written)?;
    require_count(reader, "calls", rows.len() * listed.len())?;
    let mut calls = Vec::new();
    for row in &rows {
        for (index, one) in listed.iter().enumerate() {
            calls.push(call(&reader.item("calls", index), one, row, exercise)?);
        }
    }
    Ok(Play::Functions(Suite::Calls(calls)))
}

fn call(
    reader: &Reader,
    written: &written::Call,
    row: &Variables,
    exercise: &Exercise,
) -> Result<Call> {
    let language = exercise.recipe.language;
    // Only the table's own names, since source text has double braces of its own.
    let filled = |text: &Scalar| {
        let mut text = text.0.clone();
        for (name, value) in row {
            text = text.replace(&format!("{{{{{name}}}}}"), value);
        }
        text
    };
    reader.require(
        !written.call.trim().is_empty(),
        "call",
        message!("spec-missing-key", key = "call"),
    )?;
    let expected = match (&written.returns, &written.raises) {
        (Some(_), Some(_)) => {
            return Err(reader.error(
                "raises",
                message!("spec-conflict", key = "raises", other = "returns"),
            ));
        }
        (Some(text), None) => {
            let text = filled(text);
            match language
                .grammar()
                .and_then(|grammar| Value::literal(&text, grammar.lexicon()))
            {
                Some(value) => Expected::Literal(text, value),
                None => Expected::Computed(text),
            }
        }
        (None, Some(kind)) => {
            let is_known = language.support(Key::Raises, &[]) == Support::Honoured;
            reader.exclude(
                &format!("language: {}", language.name()),
                &[("raises", !is_known)],
            )?;
            let kind = filled(kind).trim().to_owned();
            if let Some(only) = language.only_exception() {
                reader.require(
                    kind == only,
                    "raises",
                    message!("spec-bad-choice", value = kind, valid = only),
                )?;
            }
            Expected::Raises(kind)
        }
        (None, None) => Expected::Reference,
    };
    Ok(Call {
        setup: written.setup.as_ref().map(filled).unwrap_or_default(),
        call: filled(&written.call)
            .trim()
            .trim_end_matches(';')
            .to_owned(),
        expected,
    })
}

/// A call as an export writes it: with its table filled in, and with the reference's value if it had none.
pub fn frozen(call: &Call, from_reference: Option<String>) -> written::Call {
    let (returns, raises) = match &call.expected {
        Expected::Literal(text, _) | Expected::Computed(text) => (Some(text.clone()), None),
        Expected::Raises(kind) => (None, Some(kind.clone())),
        Expected::Reference => (from_reference, None),
    };
    written::Call {
        setup: (!call.setup.is_empty()).then(|| Scalar(call.setup.clone())),
        call: Scalar(call.call.clone()),
        returns: returns.map(Scalar),
        raises: raises.map(Scalar),
    }
}
