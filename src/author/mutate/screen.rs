//! Most mutants fail a scenario, and need no build of their own to show it.

use crate::grade::Marker;
use crate::lang::syntax::Edit;
use crate::lang::{Merged, Variants};
use crate::outcome::Status;

use super::Original;

/// Enough to share the cost of a build, and few enough to spread over the cores.
pub const BATCH: usize = 32;
/// Fewer are as quickly built one by one.
const SMALLEST_BATCH: usize = 4;

/// For each edit, whether it was seen to fail. The others must still be graded in full.
pub fn fail_at_once(marker: &Marker, original: &Original, edits: &[Edit]) -> Vec<bool> {
    let mut fails = vec![false; edits.len()];
    if edits.len() < SMALLEST_BATCH {
        return fails;
    }
    let exercise = original.exercise;
    let (tools, recipe) = (marker.toolchains(), &exercise.recipe);
    match Variants::build(tools, recipe, &original.sources, &original.name, edits) {
        Ok(Merged::Built(variants)) => {
            let status = |number| {
                marker
                    .grade_build(exercise, &variants.get(number))
                    .mark
                    .status
            };
            // Unless the copies without an edit pass, a failure proves nothing.
            if status(0) == Status::Passed {
                for &number in &variants.held {
                    let at = number as usize - 1;
                    // A free mutant is likely to pass, and would then be played twice.
                    fails[at] = !original.is_free(&edits[at]) && status(number) == Status::Failed;
                }
            }
            fails
        }
        Ok(Merged::NotCompiled) => edits
            .chunks(edits.len().div_ceil(2))
            .flat_map(|half| fail_at_once(marker, original, half))
            .collect(),
        Ok(Merged::Impossible) | Err(_) => fails,
    }
}
