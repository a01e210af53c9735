//! Validates a scenario's `calls`, and writes them out for an export.

use std::collections::HashMap;

use super::cases::{require_count, rows};
use super::kind::Lowering;
use super::reader::SpecReader;
use super::written::{self, Scalar};
use super::{Exercise, Play};
use crate::lang::Key;
use crate::lang::calls::{Call, Expected, Notation, Value};
use crate::model::error::Result;
use crate::model::messages::message;
use crate::text::dialogue::{CaseValues, DialogueTemplate, escape};

/// What the reference answers in a call that leaves it to it.
#[derive(Clone, Debug, Default)]
pub struct Answered {
    /// As its harness printed it.
    pub returns: Option<String>,
    pub prints: Option<String>,
}

pub fn lower(scenario: &Lowering) -> Result<Play> {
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
    name_apart(&mut calls, &rows);
    Ok(Play::Calls(calls))
}

/// Calls that read the same get their row's values, or else a number.
fn name_apart(calls: &mut [Call], rows: &[CaseValues]) {
    let in_a_row = calls.len() / rows.len().max(1);
    let counts = |calls: &[Call]| {
        let mut counts = HashMap::<String, usize>::new();
        for call in calls {
            *counts.entry(call.name.clone()).or_default() += 1;
        }
        counts
    };
    let alike = counts(calls);
    for (call, row) in calls
        .iter_mut()
        .zip(rows.iter().flat_map(|row| [row].repeat(in_a_row)))
    {
        if alike[&call.name] > 1 && rows.len() > 1 {
            let values = row.iter().map(|(name, value)| format!("{name}={value}"));
            call.name += &format!(" ({})", Vec::from_iter(values).join(" "));
        }
    }
    let alike = counts(calls);
    for (nth, call) in calls.iter_mut().enumerate() {
        if alike[&call.name] > 1 {
            call.name += &format!(" (#{})", nth + 1);
        }
    }
}

/// Only with the table's own names, since source text has double braces of its own.
fn filled(text: &str, row: &CaseValues) -> String {
    let fill = |text: String, (name, value): (&String, &String)| {
        text.replace(&format!("{{{{{name}}}}}"), value)
    };
    row.iter().fold(text.to_owned(), fill)
}

/// The same pattern, with no need of the row.
fn filled_pattern(text: &str, row: &CaseValues) -> String {
    let mut pieces = text.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (hole, rest) = piece.split_once("}}").unwrap_or((piece, ""));
        let number = hole.trim().strip_prefix('=').map(str::trim_start);
        let named = number.and_then(|number| {
            let (name, margin) = number.split_at(number.find([' ', '±', '+'])?);
            Some((row.get(name)?, margin))
        });
        filled += &match (row.get(hole.trim()), named) {
            (Some(value), _) => escape(value) + rest,
            (None, Some((value, margin))) => format!("{{{{= {value}{margin}}}}}{rest}"),
            (None, None) => format!("{{{{{piece}"),
        };
    }
    filled
}

fn call(
    reader: &SpecReader,
    written: &written::Call,
    row: &CaseValues,
    exercise: &Exercise,
) -> Result<Call> {
    let cause = message!("spec-missing-key", key = "call");
    reader.require(!written.call.trim().is_empty(), "call", cause)?;
    let prints = written
        .prints
        .as_ref()
        .map(|text| DialogueTemplate::pattern(text, row));
    let prints = reader.blame("prints", prints.transpose())?;
    let expected = expected(reader, written, row, exercise)?;
    let is_free = prints.as_ref().is_some_and(|text| text.accepts_anything());
    let compares_nothing = is_free && matches!(expected, Expected::AnyValue);
    reader.require(
        !compares_nothing,
        "prints",
        message!("spec-call-takes-any-text"),
    )?;
    let input = written.input.as_deref().unwrap_or_default();
    let call = filled(&written.call, row);
    let call = call.trim().trim_end_matches(';');
    Ok(Call {
        name: call.to_owned(),
        setup: filled(written.setup.as_deref().unwrap_or_default(), row),
        call: call.to_owned(),
        input: reader.blame("input", DialogueTemplate::text(input, row))?,
        expected,
        prints: written
            .prints
            .as_ref()
            .map(|text| filled_pattern(text, row))
            .zip(prints),
    })
}

fn expected(
    reader: &SpecReader,
    written: &written::Call,
    row: &CaseValues,
    exercise: &Exercise,
) -> Result<Expected> {
    let language = exercise.recipe.language;
    if let Some(kind) = &written.raises {
        let cause = message!("spec-conflict", key = "raises", other = "returns");
        reader.require(written.returns.is_none(), "raises", cause)?;
        reader.exclude(
            &format!("language: {}", language.name()),
            &[("raises", !language.takes(Key::Raises, &[]))],
        )?;
        let kind = filled(kind, row).trim().to_owned();
        if let Some(only) = language.profile().only_exception {
            let cause = message!("spec-bad-choice", value = kind, valid = only);
            reader.require(kind == only, "raises", cause)?;
        }
        return Ok(Expected::Raises(kind));
    }
    let Some(text) = written.returns.as_ref().map(|text| filled(text, row)) else {
        return Ok(match written.prints {
            Some(_) => Expected::AnyValue,
            None => Expected::Reference,
        });
    };
    let harness = language.calls();
    let literal = harness.and_then(|harness| Value::literal(&text, harness.notation()));
    Ok(match literal {
        Some(value) => Expected::Literal(text, value),
        None => Expected::Computed(text),
    })
}

/// A call as an export writes it: with its row filled in, and with what the reference answers.
pub fn frozen(call: &Call, answered: Answered, notation: &Notation) -> written::Call {
    // A written list would also say how far to follow a pointer.
    let as_written = |text: String| match Value::literal(&text, notation) {
        Some(_) if !(notation.has_braced_lists && text.contains('{')) => text,
        _ => format!("= {text}"),
    };
    let (returns, raises) = match &call.expected {
        Expected::Literal(text, _) | Expected::Computed(text) => (Some(text.clone()), None),
        Expected::Raises(kind) => (None, Some(kind.clone())),
        Expected::Reference => (answered.returns.map(as_written), None),
        Expected::AnyValue => (None, None),
    };
    let own_prints = call.prints.as_ref().map(|(text, _)| text.clone());
    let prints = own_prints.or(answered.prints.map(|text| escape(&text)));
    written::Call {
        setup: (!call.setup.is_empty()).then(|| Scalar(call.setup.clone())),
        call: Scalar(call.call.clone()),
        input: (!call.input.is_empty()).then(|| Scalar(escape(&call.input))),
        returns: returns.map(Scalar),
        raises: raises.map(Scalar),
        prints: prints.map(Scalar),
    }
}
