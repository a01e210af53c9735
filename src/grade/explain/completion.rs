//! The steps that no distance leads to: after a counterexample, and where a run depends on fresh memory.

use super::candidates;
use super::draft::PartialRepair;
use super::evaluator::{Evaluator, Flags};
use super::search::MAX_STEPS;
use super::soundness::Soundness;
use crate::lang::repair::RepairStep;
use crate::model::outcome::Cause;

/// Variables that are each tried alone, once a value for all has been seen to do.
const MAX_ALONE: usize = 3;

pub enum Completion {
    Repaired(PartialRepair),
    /// With its distance from the fresh input that it fails on.
    Lead(PartialRepair),
    Refused,
}

pub fn complete(evaluator: &Evaluator, draft: PartialRepair) -> Completion {
    match evaluator.soundness(&draft) {
        Soundness::Sound => Completion::Repaired(draft),
        Soundness::Incomplete(distances) if distances.iter().any(|distance| *distance > 0) => {
            Completion::Lead(PartialRepair { distances, ..draft })
        }
        Soundness::Lucky if draft.steps.len() < MAX_STEPS && evaluator.has_budget() => {
            with_first_values(evaluator, &draft).map_or(Completion::Refused, Completion::Repaired)
        }
        _ => Completion::Refused,
    }
}

/// The draft with a first value in each variable that may lack one, if any run then changes. Garbage can be
/// nearer to the expected text than what it hides.
pub fn without_garbage(evaluator: &Evaluator, draft: &PartialRepair) -> Option<PartialRepair> {
    let mut next = draft.after_edit(
        &RepairStep::together(&first_values(evaluator, &draft.source))?,
        Vec::new(),
    );
    let build = evaluator.build_copy(&next.source, Flags::Lenient)?;
    next.distances = evaluator.distances_of(&build.program)?;
    (next.failures() > 0 && !next.distances.starts_with(&draft.distances)).then_some(next)
}

/// No run comes nearer by this step, so no round would take it.
fn with_first_values(evaluator: &Evaluator, draft: &PartialRepair) -> Option<PartialRepair> {
    let steps = first_values(evaluator, &draft.source);
    let repaired_by = |step: &RepairStep| {
        let next = draft.after_edit(step, draft.distances.clone());
        evaluator.is_repaired(&next).then_some(next)
    };
    let by_all = repaired_by(&RepairStep::together(&steps)?)?;
    let mut alone = steps.iter().take(MAX_ALONE).filter(|_| steps.len() > 1);
    alone.find_map(repaired_by).or(Some(by_all))
}

/// The pattern in an unset variable can come nearer than the wrong value that the student gave it.
pub fn unsets_a_variable(evaluator: &Evaluator, [before, after]: [&PartialRepair; 2]) -> bool {
    let count = |draft: &PartialRepair| {
        let steps = first_values(evaluator, &draft.source).into_iter();
        steps
            .filter(|step| step.cause == Some(Cause::UnsetVariable))
            .count()
    };
    evaluator.tracer.is_some() && count(after) > count(before)
}

/// The likeliest for each variable.
fn first_values(evaluator: &Evaluator, source: &str) -> Vec<RepairStep> {
    let causes = [
        Cause::UnsetVariable,
        Cause::UnsetArray,
        Cause::UnterminatedString,
    ];
    let mut steps = candidates::classic(evaluator, source);
    steps.retain(|step| {
        step.edits.len() == 1 && step.cause.is_some_and(|cause| causes.contains(&cause))
    });
    steps.dedup_by_key(|step| step.edits[0].range.start);
    steps
}
