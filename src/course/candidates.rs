//! Where no file could be chosen for an exercise, grades each that might be meant. A teacher's pick
//! then needs neither the submissions nor a compiler.

use std::collections::{BTreeMap, HashSet};

use super::grading::work;
use super::intake::ONLINE_TEXT;
use crate::grade::Grader;
use crate::grade::submission::{Submission, is_claimed};
use crate::model::outcome::class::Candidate;
use crate::model::outcome::{ExerciseOutcome, Fact, Outcome, Status};
use crate::model::source::{File, extension_of, folder_of, name_of};
use crate::spec::Exercise;

/// For one exercise. Each costs a build.
const MOST_CANDIDATES: usize = 4;

/// `aside` loads what was handed in and is not part of the submission.
pub fn of(
    grader: &Grader,
    result: &Outcome,
    submission: &Submission,
    aside: impl FnOnce() -> Submission,
) -> BTreeMap<String, Vec<Candidate>> {
    let lacks_a_file = |(_, outcome): &(&&Exercise, &ExerciseOutcome)| {
        matches!(outcome.mark.status, Status::Missing | Status::Review)
            && outcome.files.is_empty()
            && outcome.counts()
    };
    let outcome_of = |id: &str| result.exercises.iter().find(|one| one.id == id);
    let pairs = grader
        .exercises
        .iter()
        .filter_map(|one| Some((one, outcome_of(&one.id)?)));
    let open: Vec<_> = pairs.filter(lacks_a_file).collect();
    if open.is_empty() {
        return BTreeMap::new();
    }
    let mut graded = HashSet::new();
    for exercise in &result.exercises {
        graded.extend(
            exercise
                .files
                .iter()
                .map(|file| format!("{}{file}", exercise.folder)),
        );
    }
    let aside = aside();
    let files = submission.files.iter().chain(&aside.files);
    let free: Vec<_> = files.filter(|file| !graded.contains(&file.path)).collect();

    let mut all = BTreeMap::new();
    for (exercise, outcome) in open {
        let files = likely(grader, exercise, outcome, &free);
        let candidates: Vec<_> = files
            .iter()
            .take(MOST_CANDIDATES)
            .filter_map(|file| grade(grader, exercise, submission, file, &files))
            .collect();
        if !candidates.is_empty() {
            all.insert(exercise.id.clone(), candidates);
        }
    }
    all
}

/// The files that the findings name, or else those of the right kind that no other exercise asks for.
fn likely<'a>(
    grader: &Grader,
    exercise: &Exercise,
    outcome: &ExerciseOutcome,
    free: &[&'a File],
) -> Vec<&'a File> {
    let wanted = name_of(&exercise.sources[0]);
    let is_named = |file: &File| {
        outcome.findings.iter().any(|finding| match &finding.fact {
            Fact::SeveralCandidates { files } => files.contains(&file.path),
            Fact::HintMisnamed { found, .. } => *found == file.path,
            _ => false,
        })
    };
    let could_be = |file: &File| {
        let is_of_the_kind = extension_of(&file.path) == extension_of(wanted);
        file.path == ONLINE_TEXT
            || name_of(&file.path).eq_ignore_ascii_case(wanted)
            || (is_of_the_kind && !is_claimed(&file.path, grader.assignment))
    };
    let mut files: Vec<_> = free.iter().copied().filter(|file| is_named(file)).collect();
    if files.is_empty() {
        files.extend(free.iter().filter(|file| could_be(file)));
    }
    files
}

/// Grades the submission with `file` as the only one under the name that the exercise asks for.
fn grade(
    grader: &Grader,
    exercise: &Exercise,
    submission: &Submission,
    file: &File,
    rivals: &[&File],
) -> Option<Candidate> {
    let pattern = name_of(&exercise.sources[0]);
    let wanted = pattern.replace('*', "main");
    let mut chosen = file.clone();
    chosen.path = format!("{}{wanted}", folder_of(&file.path));
    let mut trial = submission.clone();
    // Under a pattern, other programs go by any name.
    let is_rival = |other: &File| {
        let name = name_of(&other.path);
        let is_other_program = pattern != wanted && rivals.iter().any(|one| one.path == other.path);
        other.path == file.path || name.eq_ignore_ascii_case(&wanted) || is_other_program
    };
    trial.files.retain(|other| !is_rival(other));
    trial.files.push(chosen);
    trial.files.sort_by(|a, b| a.path.cmp(&b.path));
    // As part of an outcome, it gets its rubric's criteria.
    let outcome = grader.outcome(vec![grader.grade_exercise(exercise, &trial)]);
    Some(Candidate {
        path: file.path.clone(),
        work: work(grader.assignment, exercise, &trial)?,
        result: outcome
            .exercises
            .into_iter()
            .find(|one| one.id == exercise.id)?,
    })
}
