//! The known causes that only a run of our own brings to light.

use super::causes::{cause_at, look_up};
use super::draft::line_at;
use super::evaluator::{Evaluator, Flags};
use super::fit::Fit;
use super::trace::Trace;
use crate::model::outcome::Cause;
use crate::model::outcome::Finding;
use crate::text::stray_byte;

const UNREADABLE: &str = "\u{fffd}\u{fffd}\u{fffd}\u{fffd}";

pub fn of_trace(evaluator: &Evaluator, trace: &Trace, sure: Option<&Fit>) -> Vec<Finding> {
    let source = evaluator.source;
    let cause = |cause: Cause, name: &str, at| {
        cause_at(
            cause.about(name, ""),
            evaluator.file,
            line_at(source, at),
            source,
        )
    };
    let mut causes = Vec::new();
    if evaluator.hit_a_limit
        && let Some((place, variables)) = &trace.endless_loop
    {
        let id = if variables.is_empty() {
            Cause::EndlessLoop
        } else {
            Cause::EndlessLoopWith
        };
        causes.push(cause(id, variables, trace.places[*place].start));
    }
    // What fills memory that was never set is not UTF-8, so it shows when a string runs on into it.
    let mut chunks = trace.outputs[0].iter().flatten();
    if let Some(place) = chunks
        .find(|chunk| stray_byte::untagged(&chunk.text).contains(UNREADABLE))
        .and_then(|chunk| chunk.place)
    {
        let line = line_at(source, trace.places[place].start);
        causes.extend(look_up("unset-bytes-printed", evaluator.file, line, source));
    }
    // A wording may have been drawn from any target.
    let steps = match sure {
        Some(fit) if evaluator.targets.iter().all(|target| target.is_visible()) => &fit.steps[..],
        _ => &[],
    };
    for step in steps {
        if let (Some(id), Some(edit)) = (step.cause, step.edits.first()) {
            causes.push(cause(id, "", edit.range.start));
        }
    }
    if causes.is_empty()
        && let Some(place) = trace.wrong_spacing(&evaluator.targets[0])
    {
        causes.push(cause(Cause::WrongSpacing, "", trace.places[place].start));
    }
    causes
}

/// A build of its own, made only if the failing run prints a number that could have wrapped round.
pub fn overflow(evaluator: &Evaluator) -> Option<Finding> {
    let (source, build) = (evaluator.source, evaluator.build);
    let target = evaluator
        .targets
        .first()
        .filter(|target| target.is_visible() && evaluator.tracer.is_some())?;
    let words = |record: &crate::run::Record| {
        let turns = record.outputs();
        turns
            .chain([record.errors.as_str()])
            .collect::<Vec<_>>()
            .join("\n")
    };
    let printed = crate::text::dialogue::numbers(&words(&evaluator.run(&build.program, target)?));
    printed.iter().find(|number| number.value.abs() >= 1e6)?;
    let checked = evaluator.build_copy(source, Flags::Overflow)?;
    let said = words(&evaluator.run(&checked.program, target)?);
    let (line, report) = evaluator.tracer?.overflow(&said)?;
    look_up(report, evaluator.file, line, source)
}
