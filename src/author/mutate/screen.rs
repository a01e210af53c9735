//! Most mutants fail a scenario, and need no build of their own to show it.

use rayon::prelude::*;

use crate::grade::Grader;
use crate::lang::Variants;
use crate::lang::repair::RepairStep;
use crate::lang::syntax::Edit;
use crate::model::launch::Variant;
use crate::model::outcome::Status;

use super::Original;

/// For each edit, whether it was seen to fail. The others must still be graded in full.
pub fn fail_at_once(grader: &Grader, original: &Original, edits: &[Edit]) -> Option<Vec<bool>> {
    let exercise = original.exercise;
    // Where a warning stops a build, only the edited source itself can tell whether it builds.
    let is_strict = |flag: &String| flag.starts_with("-Werror") || flag == "-pedantic-errors";
    if exercise.recipe.flags.iter().any(is_strict) {
        return None;
    }
    // With no tracer, each variant is a copy of a whole function, and few would be held.
    if !exercise.recipe.needs_main || exercise.recipe.language.repairer()?.tracer().is_none() {
        return None;
    }
    let (tools, recipe) = (grader.toolchains(), exercise.recipe.lenient());
    let changes: Vec<_> = edits.iter().cloned().map(RepairStep::from).collect();
    let variants = Variants::build(tools, &recipe, &original.sources, &original.name, &changes)?;
    let status = |variant| {
        grader
            .grade_build(exercise, &variants.get(variant))
            .mark
            .status
    };
    let fails = |(at, edit)| {
        // A free mutant is likely to pass, and would then be played twice.
        !original.is_free(edit)
            && variants
                .of(at)
                .is_some_and(|variant| status(variant) == Status::Failed)
    };
    // Unless the program without an edit passes, a failure proves nothing.
    (status(Variant::default()) == Status::Passed)
        .then(|| edits.par_iter().enumerate().map(fails).collect())
}
