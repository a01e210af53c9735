//! Proofs that right solutions earn everything, every time.

use rayon::prelude::*;

use super::{Proof, ProofStatus, Verifier, change_limits, not_passed};
use crate::grade::submission::Submission;
use crate::lang::{Checked, Checking};
use crate::model::error::Result;
use crate::model::messages::message;
use crate::model::outcome::{ExerciseOutcome, Status};
use crate::spec::Exercise;

pub fn reference(verifier: &Verifier) -> Result<Proof> {
    let unbuilt = verifier.unbuilt()?;
    if !unbuilt.is_empty() {
        return Ok(ProofStatus::Failed
            .since(message!("reference-unbuilt"))
            .shown_by(unbuilt));
    }
    Ok(match first_bad_seed(verifier, &verifier.reference, true)? {
        Some((seed, evidence)) => ProofStatus::Failed
            .since(message!("reference-loses", seed = seed.to_string()))
            .shown_by(evidence),
        None => ProofStatus::Passed.since(message!(
            "reference-earns",
            count = verifier.request.seeds.len()
        )),
    })
}

pub fn alternatives(verifier: &Verifier) -> Result<Vec<Proof>> {
    let prove = |path: std::path::PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let solution = Submission::load(&path)?;
        let assignment = verifier.assignment;
        let answers = |exercise| {
            solution
                .sources(exercise, assignment, assignment.exercises.len() == 1)
                .is_ok()
        };
        // One that answers no exercise at all is graded in full, to show what it lacks.
        Ok(
            match first_bad_seed(
                verifier,
                &solution,
                !assignment.exercises.iter().any(answers),
            )? {
                Some((seed, evidence)) => ProofStatus::Failed
                    .since(message!(
                        "alternative-loses",
                        name = name,
                        seed = seed.to_string()
                    ))
                    .shown_by(evidence),
                None => ProofStatus::Passed.since(message!("alternative-earns", name = name)),
            },
        )
    };
    verifier
        .entries(verifier.assignment.folders.alternatives.as_deref())?
        .into_iter()
        .map(prove)
        .collect()
}

fn first_bad_seed(
    verifier: &Verifier,
    solution: &Submission,
    must_be_whole: bool,
) -> Result<Option<(u64, Vec<ExerciseOutcome>)>> {
    let shortfalls = |&seed: &u64| {
        let mut grader = verifier.grader(verifier.assignment)?;
        grader.options.seed = seed;
        let mut exercises = not_passed(grader.grade(solution).exercises);
        exercises.retain(|exercise| must_be_whole || exercise.mark.status != Status::Missing);
        Ok((!exercises.is_empty()).then_some((seed, exercises)))
    };
    verifier
        .request
        .seeds
        .par_iter()
        .find_map_first(|seed| shortfalls(seed).transpose())
        .transpose()
}

pub fn repeats(verifier: &Verifier) -> Result<Vec<Proof>> {
    let grader = verifier.grader(verifier.assignment)?;
    let [first, second] = [(); 2].map(|()| grader.grade(&verifier.reference).exercises);
    let mut changed = Vec::new();
    for (one, other) in first.iter().zip(&second) {
        let checks = one
            .checks
            .iter()
            .zip(&other.checks)
            .filter(|(one, other)| one != other);
        changed.extend(checks.map(|(check, _)| format!("{} > {}", one.id, check.id)));
    }
    Ok(vec![if changed.is_empty() {
        ProofStatus::Passed.since(message!("reference-repeats"))
    } else {
        ProofStatus::Failed.since(message!("reference-varies", checks = changed))
    }])
}

/// Every run of the spec, with undefined behaviour of any kind made a crash.
pub fn sanitized(verifier: &Verifier) -> Result<Vec<Proof>> {
    let has_sanitizers = |exercise: &&Exercise| {
        !exercise
            .recipe
            .language
            .profile()
            .sanitizer_flags
            .is_empty()
    };
    let Some(exercise) = verifier.exercises()?.into_iter().find(has_sanitizers) else {
        return Ok(Vec::new());
    };
    let checked =
        match verifier
            .machine
            .build(verifier.assignment, exercise, &verifier.reference)?
        {
            Ok(build) => build.project.why_unchecked(Checking::Crashes)?,
            Err(_) => Checked::Unavailable,
        };
    if matches!(checked, Checked::Unavailable) {
        return Ok(vec![
            ProofStatus::Skipped.since(message!("sanitizers-absent")),
        ]);
    }
    let variant = verifier.variant(|exercise| {
        let flags = exercise.recipe.language.profile().sanitizer_flags;
        exercise
            .recipe
            .flags
            .extend(flags.iter().map(|flag| (*flag).to_owned()));
        if flags.is_empty() {
            return;
        }
        // A trap would hide what the sanitizer has to say.
        (
            exercise.memory_check,
            exercise.leak_check,
            exercise.recipe.traps,
        ) = (None, None, false);
        exercise.race_check = None;
    })?;
    let mut grader = verifier.grader(&variant)?;
    grader.exercises.retain(has_sanitizers);
    let evidence = not_passed(grader.grade(&verifier.reference).exercises);
    Ok(vec![if evidence.is_empty() {
        ProofStatus::Passed.since(message!("sanitizers-clean"))
    } else {
        ProofStatus::Failed
            .since(message!("sanitizers-object"))
            .shown_by(evidence)
    }])
}

/// A student's program is seldom as lean as the teacher's, and the next machine may be slower.
pub fn margin(verifier: &Verifier) -> Result<Vec<Proof>> {
    let halved = verifier.variant(|exercise| {
        change_limits(exercise, |limits| {
            limits.cpu /= 2;
            limits.memory /= 2;
            limits.output /= 2;
        })
    })?;
    // The reference that generates expectations runs under the same limits, and is the first to meet them.
    let close: Vec<_> = verifier
        .shortfalls(&halved)?
        .into_iter()
        .map(|exercise| exercise.id)
        .collect();
    Ok(vec![if close.is_empty() {
        ProofStatus::Passed.since(message!("limits-roomy"))
    } else {
        ProofStatus::Warning.since(message!("limits-close", exercises = close))
    }])
}
