//! Proves a spec sound: right solutions earn everything, and nothing else does.

mod all_answers;
mod all_replies;
mod emptied;
mod lint;
mod proof;
mod right;
mod tolerance;
mod wrong;

use std::path::PathBuf;

use rayon::prelude::*;

pub use proof::{Proof, ProofStatus, Verification};

use super::mutate::{self, Mutants};
use crate::grade::submission::Submission;
use crate::grade::{Grader, Machine, Options, not_run};
use crate::model::error::{Error, Result};
use crate::model::launch::Limits;
use crate::model::messages::message;
use crate::model::outcome::{ExerciseOutcome, FORMAT_VERSION, Status};
use crate::spec::{Assignment, Check, Exercise};

pub struct VerifyOptions {
    /// None means all.
    pub exercises: Vec<String>,
    /// The first is the one that wrong solutions and mutants are graded under.
    pub seeds: Vec<u64>,
    /// The percentage of mutants that must be killed, if any are to be made.
    pub least_killed: Option<u8>,
}

/// An assignment under examination, with its reference.
pub struct Verifier<'a> {
    machine: &'a Machine,
    pub assignment: &'a Assignment,
    pub reference: Submission,
    request: &'a VerifyOptions,
}

pub fn verify(
    machine: &Machine,
    assignment: &Assignment,
    request: &VerifyOptions,
) -> Result<Verification> {
    let verifier = Verifier {
        machine,
        assignment,
        reference: super::reference(assignment)?,
        request,
    };
    let (mut proofs, mut mutants) = (vec![right::reference(&verifier)?], None);
    // Every other proof compares something with a reference that passes.
    if proofs[0].status == ProofStatus::Passed {
        let steps = [
            right::repeats,
            right::sanitized,
            right::margin,
            right::alternatives,
            wrong::declared,
            wrong::starter,
            wrong::empty,
            emptied::functions,
            all_answers::at_once,
        ];
        let found: Vec<_> = steps
            .par_iter()
            .with_max_len(1)
            .map(|step| step(&verifier))
            .collect();
        proofs.extend(
            found
                .into_iter()
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten(),
        );
        proofs.extend(lint::lint(&verifier));
        if let Some(least) = request.least_killed {
            let mut found = mutate::run(&verifier)?;
            proofs.append(&mut found.unjudged);
            proofs.push(mutation_proof(&found, least));
            mutants = Some(found);
        }
    } else {
        proofs.push(ProofStatus::Skipped.since(message!("verify-rest-skipped")));
        proofs.extend(lint::lint(&verifier));
    }
    let has_failure = proofs
        .iter()
        .any(|proof| proof.status == ProofStatus::Failed);
    Ok(Verification {
        version: FORMAT_VERSION,
        assignment: assignment.id.clone(),
        status: if has_failure {
            ProofStatus::Failed
        } else {
            ProofStatus::Passed
        },
        seeds: request.seeds.clone(),
        proofs,
        mutants,
    })
}

/// For the checks that a program passes without doing the work. A few are worth a look, since "no" is
/// the right answer to some questions; most of an exercise is a fault.
fn undeserved(code: &str, exercise: &Exercise, checks: &[&Check]) -> Option<Proof> {
    let weight = |checks: &[&Check]| checks.iter().map(|check| check.weight).sum::<f64>();
    let ids = checks.iter().filter(|check| check.weight > 0.0);
    let ids: Vec<_> = ids.map(|check| &check.id).collect();
    let status = if 2.0 * weight(checks) > weight(&exercise.checks()) {
        ProofStatus::Failed
    } else {
        ProofStatus::Warning
    };
    (!ids.is_empty()).then(|| status.since(message!(code, exercise = exercise.id, checks = ids)))
}

fn mutation_proof(mutants: &Mutants, least: u8) -> Proof {
    let Mutants {
        total,
        killed,
        free,
        ..
    } = *mutants;
    let Some(percent) = (100 * killed).checked_div(total) else {
        return ProofStatus::Skipped.since(message!("mutants-none"));
    };
    let (verdict, code) = match percent {
        100 => (ProofStatus::Passed, "mutants-all-killed"),
        _ if percent >= least.into() => (ProofStatus::Warning, "mutants-some-survive"),
        _ => (ProofStatus::Failed, "mutants-too-many-survive"),
    };
    verdict.since(message!(
        code,
        killed = killed,
        total = total,
        percent = percent,
        free = free,
        least = least
    ))
}

impl Verifier<'_> {
    pub fn exercises(&self) -> Result<Vec<&Exercise>> {
        self.assignment.select(&self.request.exercises)
    }

    /// Nothing comes from the cache: a proof is about what happens now.
    pub fn grader<'a>(&'a self, assignment: &'a Assignment) -> Result<Grader<'a>> {
        let seed = self.request.seeds.first().copied().unwrap_or_default();
        self.machine.grader(
            assignment,
            &self.request.exercises,
            Options {
                seed,
                cache: false,
                ..Options::default()
            },
        )
    }

    /// A copy of the assignment, with a change to each exercise.
    pub fn variant(&self, change: impl Fn(&mut Exercise)) -> Result<Assignment> {
        let mut variant = Assignment::read(self.assignment.folder.clone())?;
        variant.exercises.iter_mut().for_each(change);
        Ok(variant)
    }

    /// The exercises in which the reference falls short, under some variant of the assignment.
    pub fn shortfalls(&self, assignment: &Assignment) -> Result<Vec<ExerciseOutcome>> {
        Ok(not_passed(
            self.grader(assignment)?.grade(&self.reference).exercises,
        ))
    }

    /// The exercises whose reference does not build. No grader could say so, since making one for a
    /// generated scenario needs that build.
    fn unbuilt(&self) -> Result<Vec<ExerciseOutcome>> {
        let refusal = |exercise: &Exercise| {
            let built = self
                .machine
                .build(self.assignment, exercise, &self.reference)?;
            Ok(built.err().map(|refusal| not_run(exercise, refusal)))
        };
        self.exercises()?
            .into_par_iter()
            .filter_map(|exercise| refusal(exercise).transpose())
            .collect()
    }

    /// What lies in one of the spec's folders of solutions, sorted.
    fn entries(&self, folder: Option<&str>) -> Result<Vec<PathBuf>> {
        let Some(folder) = folder.and_then(|name| self.assignment.folder.path_of(name)) else {
            return Ok(Vec::new());
        };
        let listing = folder
            .read_dir()
            .map_err(|cause| Error::unreadable(&folder, cause))?;
        let is_solution = |name: &str| {
            !name.starts_with(['.', '#']) && !name.ends_with('~') && !name.ends_with(".md")
        };
        let entries = listing
            .flatten()
            .filter(|entry| is_solution(&entry.file_name().to_string_lossy()));
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        Ok(paths)
    }
}

fn not_passed(mut exercises: Vec<ExerciseOutcome>) -> Vec<ExerciseOutcome> {
    exercises.retain(|exercise| exercise.mark.status > Status::Passed);
    exercises
}

pub fn change_limits(exercise: &mut Exercise, change: impl Fn(&mut Limits)) {
    let of_scenarios = exercise
        .scenarios
        .iter_mut()
        .map(|scenario| &mut scenario.limits);
    of_scenarios.chain([&mut exercise.limits]).for_each(change);
}
