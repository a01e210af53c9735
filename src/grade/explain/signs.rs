//! The known causes that only a run of our own brings to light.

use super::causes::{cause_at, look_up};
use super::draft::line_at;
use super::evaluator::{Evaluator, Flags};
use super::fit::Fit;
use super::trace::Trace;
use crate::lang::Build;
use crate::model::outcome::Cause;
use crate::model::outcome::{Fact, Finding};

const FILLER: &str = "\u{fffd}\u{fffd}\u{fffd}\u{fffd}";

pub fn of_trace(
    evaluator: &Evaluator,
    source: &str,
    build: &Build,
    trace: &Trace,
    sure: Option<&Fit>,
) -> Vec<Finding> {
    let cause = |cause: Cause, name: &str, at| {
        cause_at(
            cause.about(name, ""),
            evaluator.file,
            line_at(source, at),
            source,
        )
    };
    let mut causes = Vec::new();
    let mut end_of_line = vec![0];
    end_of_line.extend(source.match_indices('\n').map(|(at, _)| at));
    for warning in &build.findings {
        if let (Fact::CompilerWarning { text }, Some(line)) = (&warning.fact, warning.line)
            && warning.file.as_deref() == Some(evaluator.file)
            && trace.passes_by(
                end_of_line
                    .get(line as usize)
                    .copied()
                    .unwrap_or(source.len()),
            )
        {
            causes.extend(look_up(text, evaluator.file, line, source));
        }
    }
    if let Some((place, variables)) = trace
        .endless_loop
        .as_ref()
        .filter(|_| evaluator.hit_a_limit)
    {
        let id = if variables.is_empty() {
            Cause::EndlessLoop
        } else {
            Cause::EndlessLoopWith
        };
        causes.push(cause(id, variables, trace.places[*place].start));
    }
    // The filler of a local array is not UTF-8, so it shows when a string runs on into it.
    let mut chunks = trace.outputs[0].iter().flatten();
    if let Some(place) = chunks
        .find(|chunk| chunk.text.contains(FILLER))
        .and_then(|chunk| chunk.place)
    {
        causes.push(cause(
            Cause::UnterminatedString,
            "",
            trace.places[place].start,
        ));
    }
    // A wording may have been drawn from any target.
    let sure = sure.filter(|_| evaluator.targets.iter().all(|target| target.is_visible()));
    for step in sure.iter().flat_map(|fit| &fit.steps) {
        if let (Some(id), Some(edit)) = (step.cause, step.edits.first()) {
            causes.push(cause(id, "", edit.range.start));
        }
    }
    if let Some(place) = trace
        .wrong_spacing(&evaluator.targets[0])
        .filter(|_| causes.is_empty())
    {
        causes.push(cause(Cause::WrongSpacing, "", trace.places[place].start));
    }
    causes
}

/// A build of its own, made only if the failing run prints a number that could have wrapped round.
pub fn overflow(evaluator: &Evaluator, source: &str, build: &Build) -> Option<Finding> {
    let target = evaluator
        .targets
        .first()
        .filter(|target| target.is_visible() && evaluator.repairer.is_some())?;
    let words = |record: &crate::run::Record| {
        let turns = record.turns.iter().map(|turn| turn.output.as_str());
        turns
            .chain([record.errors.as_str()])
            .collect::<Vec<_>>()
            .join("\n")
    };
    let printed = crate::text::dialogue::numbers(&words(&evaluator.run(&build.program, target)?));
    printed.iter().find(|number| number.value.abs() >= 1e6)?;
    let checked = evaluator.build(source, Flags::Overflow)?;
    let said = words(&evaluator.run(&checked.program, target)?);
    let (place, report) = said.split_once(": runtime error: ")?;
    let line = place.rsplit(':').nth(1)?.parse().ok()?;
    // Such an operand is the filler of a variable that was never set, which has its own hint.
    let is_unset = ["-16843010", "-1431655766"]
        .iter()
        .any(|filler| report.contains(filler));
    look_up(
        report.lines().next().filter(|_| !is_unset)?,
        evaluator.file,
        line,
        source,
    )
}
