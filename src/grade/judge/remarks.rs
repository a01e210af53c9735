//! What a failed run shows besides its fault: where its text went, and bytes that are not text.

use super::attempt::Attempt;
use crate::model::outcome::{Fact, Finding, excerpt};
use crate::text::dialogue::as_seen;

const ERRORS_SHOWN: usize = 600;

/// `fits` says whether a text is the output that was expected.
pub fn on(attempt: &Attempt, fits: impl Fn(&str) -> bool) -> Vec<Finding> {
    let (record, mut remarks) = (&attempt.record, Vec::new());
    let Some(objection) = attempt.objections.first() else {
        return remarks;
    };
    let errors = as_seen(&record.errors);
    if !errors.trim().is_empty() && !record.died() && objection.finding.fact != Fact::WrongErrors {
        let printed = record.turns.first().map_or("", |turn| &turn.output);
        let is_misplaced = !fits(printed) && (fits(&errors) || fits(&format!("{printed}{errors}")));
        let fact = if is_misplaced {
            Fact::HintWrongStream
        } else {
            Fact::StandardError
        };
        remarks.push(fact.with_detail(&excerpt(&errors, ERRORS_SHOWN)));
    }
    if let Some(turn) = record.turns.first()
        && !fits(&turn.output)
        && after_prompt(&turn.output).any(&fits)
    {
        remarks.push(Fact::HintPrompt.into());
    }
    if let Some(diff) = &objection.finding.diff
        && diff.marked()[1].contains(char::REPLACEMENT_CHARACTER)
    {
        remarks.push(Fact::HintNotUtf8.into());
    }
    remarks
}

/// What is left of a text that opens with a prompt: with the space after that, and without.
pub fn after_prompt(text: &str) -> impl Iterator<Item = &str> {
    let first_line = text.lines().next().unwrap_or_default();
    let ends = first_line.match_indices(['?', ':', '>']).take(4);
    let ends = ends.filter(|(at, _)| text[..*at].contains(char::is_alphabetic));
    ends.flat_map(|(at, _)| {
        let rest = &text[at + 1..];
        [Some(rest), rest.strip_prefix(' ')].into_iter().flatten()
    })
}
