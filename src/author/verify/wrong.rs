//! Proofs that wrong solutions, the starter code and an empty program are seen for what they are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;

use super::{Proof, ProofStatus, Verifier};
use crate::author::export;
use crate::grade::Grader;
use crate::grade::submission::{Collector, Submission};
use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};
use crate::model::outcome::{ExerciseOutcome, Status};
use crate::model::source::{Sources, extension_of};
use crate::spec::{self, Exercise, Many, items};
use crate::text::decode;

/// The share of an exercise that counts as next to nothing.
const NEXT_TO_NOTHING: f64 = 0.1;
/// A declared score is written with two decimals at most.
const ROUNDING: f64 = 0.0051;

/// The `NAME.yaml` of a known-wrong solution.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declaration {
    exercise: Option<String>,
    fails: Option<Many>,
    review: Option<Many>,
    score: Option<f64>,
    /// Passages of the reference, or of the solution beside this file, each with what replaces it.
    replace: Option<IndexMap<String, String>>,
}

/// The files that share a name in the folder of wrong solutions.
#[derive(Default)]
struct WrongSolution {
    declaration: Option<PathBuf>,
    solution: Option<PathBuf>,
}

pub fn declared(verifier: &Verifier) -> Result<Vec<Proof>> {
    let mut entries = BTreeMap::<String, WrongSolution>::new();
    for path in verifier.entries(verifier.assignment.folders.wrong.as_deref())? {
        let name = if path.is_dir() {
            path.file_name()
        } else {
            path.file_stem()
        };
        let entry = entries
            .entry(name.unwrap_or_default().to_string_lossy().into_owned())
            .or_default();
        let is_declaration = matches!(&*extension_of(&path.to_string_lossy()), "yaml" | "yml");
        let slot = if is_declaration {
            &mut entry.declaration
        } else {
            &mut entry.solution
        };
        if let Some(other) = slot.replace(path.clone()) {
            let cause = message!("wrong-same-name", other = other.to_string_lossy());
            return Err(Error::spec(path.to_string_lossy(), cause));
        }
    }
    if entries.is_empty() {
        return Ok(vec![ProofStatus::Skipped.since(message!("wrong-none"))]);
    }
    let grader = verifier.grader(verifier.assignment)?;
    let proofs: Vec<_> = entries
        .par_iter()
        .map(|(name, entry)| prove(verifier, &grader, name, entry))
        .collect();
    proofs.into_iter().filter_map(Result::transpose).collect()
}

/// `None` when its exercise is not among those being verified.
fn prove(
    verifier: &Verifier,
    grader: &Grader,
    name: &str,
    entry: &WrongSolution,
) -> Result<Option<Proof>> {
    let Some(path) = &entry.declaration else {
        return Ok(Some(
            ProofStatus::Failed.since(message!("wrong-undeclared", name = name)),
        ));
    };
    let fault = |cause| Error::spec(path.to_string_lossy(), cause);
    let declaration = read(path)?;
    let exercise = declared_exercise(verifier, &declaration).map_err(fault)?;
    if !grader
        .exercises
        .iter()
        .any(|selected| selected.id == exercise.id)
    {
        return Ok(None);
    }
    let solution = entry
        .solution
        .as_deref()
        .map(Submission::load)
        .transpose()?;
    let sources = solution.as_ref().unwrap_or(&verifier.reference).sources(
        exercise,
        verifier.assignment,
        true,
    );
    let mut sources =
        sources.map_err(|_| fault(message!("wrong-no-source", name = exercise.sources)))?;
    for (old, new) in declaration.replace.iter().flatten() {
        replace_once(&mut sources, old, new).map_err(fault)?;
    }
    Ok(Some(compare(
        name,
        &declaration,
        grader.grade_sources(exercise, sources),
    )))
}

fn read(path: &Path) -> Result<Declaration> {
    let label = path.to_string_lossy();
    let bytes = std::fs::read(path).map_err(|cause| Error::unreadable(path, cause))?;
    spec::parse_yaml(
        &decode::text(&bytes).ok_or_else(|| Error::spec(&*label, message!("not-utf8")))?,
        &label,
    )
}

fn declared_exercise<'a>(
    verifier: &'a Verifier,
    declaration: &Declaration,
) -> Result<&'a Exercise, Message> {
    let exercise = verifier
        .assignment
        .select_one(declaration.exercise.as_slice())
        .map_err(|error| {
            if declaration.exercise.is_some() {
                error.message().clone()
            } else {
                message!("spec-missing-key", key = "exercise")
            }
        })?;
    let known: Vec<_> = exercise.checks().iter().map(|check| &check.id).collect();
    match items(&declaration.fails)
        .iter()
        .chain(items(&declaration.review))
        .find(|id| !known.contains(id))
    {
        Some(unknown) => Err(message!("spec-bad-choice", value = unknown, valid = known)),
        None => Ok(exercise),
    }
}

fn replace_once(sources: &mut Sources, old: &str, new: &str) -> Result<(), Message> {
    let text = |content: &[u8]| String::from_utf8_lossy(content).into_owned();
    // The exercise's own files come first: the folder may also hold another exercise's program.
    let is_in_unit = sources
        .units
        .iter()
        .flat_map(|unit| sources.content(unit))
        .any(|content| text(content).contains(old));
    let mut files: Vec<_> = sources
        .files
        .iter_mut()
        .filter(|(name, _)| !is_in_unit || sources.units.contains(name))
        .collect();
    let count: usize = files
        .iter()
        .map(|(_, content)| text(content).matches(old).count())
        .sum();
    match files
        .iter_mut()
        .find(|(_, content)| text(content).contains(old))
    {
        Some((_, content)) if count == 1 => {
            *content = text(content).replace(old, new).as_bytes().into();
            Ok(())
        }
        _ => Err(message!(
            "wrong-passage-count",
            passage = old,
            count = count
        )),
    }
}

fn compare(name: &str, declaration: &Declaration, outcome: ExerciseOutcome) -> Proof {
    let with_status = |status| {
        let checks = outcome
            .checks
            .iter()
            .filter(|check| check.mark.status == status);
        checks.map(|check| &check.id).collect::<BTreeSet<_>>()
    };
    let (fails, review) = (with_status(Status::Failed), with_status(Status::Review));
    let (score, max) = (outcome.mark.score, outcome.mark.max);
    let is_as_declared = fails == items(&declaration.fails).iter().collect()
        && review == items(&declaration.review).iter().collect();
    let objection = match declaration.score {
        _ if outcome.mark.status <= Status::Passed => message!("wrong-passes", name = name),
        _ if !is_as_declared || outcome.mark.status == Status::Error => message!(
            "wrong-differs",
            name = name,
            declared = as_yaml(items(&declaration.fails), items(&declaration.review)),
            found = as_yaml(fails, review)
        ),
        Some(declared) if (declared - score).abs() > ROUNDING => {
            message!(
                "wrong-score",
                name = name,
                score = score,
                declared = declared
            )
        }
        _ => {
            let found = as_yaml(fails, review);
            return ProofStatus::Passed.since(message!(
                "wrong-caught",
                name = name,
                found = found,
                score = score,
                max = max
            ));
        }
    };
    ProofStatus::Failed.since(objection).shown_by(vec![outcome])
}

/// As a declaration would write it, so that it can be pasted there.
fn as_yaml<'a, List: IntoIterator<Item = &'a String>>(fails: List, review: List) -> String {
    let [fails, review] =
        [fails, review].map(|ids| ids.into_iter().cloned().collect::<Vec<_>>().join(", "));
    if review.is_empty() {
        format!("fails: [{fails}]")
    } else {
        format!("fails: [{fails}], review: [{review}]")
    }
}

pub fn starter(verifier: &Verifier) -> Result<Vec<Proof>> {
    let files = export::starter(verifier.assignment)?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let mut collector = Collector::default();
    files
        .iter()
        .for_each(|(name, content)| collector.add(name, content.len() as u64, &mut &content[..]));
    let outcome = verifier
        .grader(verifier.assignment)?
        .grade(&collector.finish());
    Ok(earns_little("starter", outcome.exercises))
}

pub fn empty(verifier: &Verifier) -> Result<Vec<Proof>> {
    let grader = verifier.grader(verifier.assignment)?;
    let grade = |exercise: &&Exercise| {
        let mut sources = verifier
            .reference
            .sources(exercise, verifier.assignment, true)
            .ok()?;
        let main = sources.main().to_owned();
        for (name, content) in sources
            .files
            .iter_mut()
            .filter(|(name, _)| sources.units.contains(name))
        {
            let program = match crate::lang::of_file(name) {
                Some(language) if *name == main => language.profile().empty_program,
                _ => "\n",
            };
            *content = program.as_bytes().into();
        }
        Some(grader.grade_sources(exercise, sources))
    };
    Ok(earns_little(
        "empty",
        grader.exercises.par_iter().filter_map(grade).collect(),
    ))
}

fn earns_little(subject: &str, exercises: Vec<ExerciseOutcome>) -> Vec<Proof> {
    let total: f64 = exercises.iter().map(|exercise| exercise.mark.score).sum();
    let objection = |exercise: ExerciseOutcome| {
        let (score, max) = (exercise.mark.score, exercise.mark.max);
        if exercise.mark.status == Status::Error {
            return Some(
                ProofStatus::Failed
                    .since(message!(format!("{subject}-error")))
                    .shown_by(vec![exercise]),
            );
        }
        let checks: Vec<_> = exercise
            .checks
            .iter()
            .filter(|check| check.mark.score > 0.0)
            .map(|check| &check.id)
            .collect();
        let cause = message!(
            format!("{subject}-earns"),
            exercise = exercise.id,
            score = score,
            max = max,
            checks = checks
        );
        (score > max * NEXT_TO_NOTHING + f64::EPSILON).then(|| ProofStatus::Failed.since(cause))
    };
    let mut proofs: Vec<_> = exercises.into_iter().filter_map(objection).collect();
    if proofs.is_empty() {
        proofs.push(
            ProofStatus::Passed.since(message!(format!("{subject}-earns-little"), score = total)),
        );
    }
    proofs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources() -> Sources {
        let file = |name: &str, text: &str| (name.to_owned(), text.as_bytes().into());
        Sources {
            units: vec!["own.c".to_owned()],
            files: vec![
                file("other.c", "a < b; only"),
                file("own.c", "a < b; x; x;"),
            ],
            ..Sources::default()
        }
    }

    #[test]
    fn a_passage_is_replaced_in_the_exercises_own_file_first() {
        let mut sources = sources();
        replace_once(&mut sources, "a < b", "a > b").unwrap();
        replace_once(&mut sources, "only", "else").unwrap();
        assert_eq!(sources.text("own.c").unwrap(), "a > b; x; x;");
        assert_eq!(sources.text("other.c").unwrap(), "a < b; else");
    }

    #[test]
    fn a_passage_must_stand_exactly_once() {
        for (passage, count) in [("x;", 2), ("absent", 0)] {
            let refusal = replace_once(&mut sources(), passage, "").unwrap_err();
            assert_eq!(refusal.args["count"], count);
        }
    }
}
