//! Criteria that a person marks. They stand beside an exercise's checks, out of reach of its caps.

use super::{add, add_up, tidied};
use crate::model::outcome::class::Column;
use crate::model::outcome::{AdjustmentKind, CheckOutcome, ExerciseOutcome, Fact, Mark, Status};
use crate::spec::Rubric;

/// Lists the criteria as skipped, which is all that can be said of them without a teacher.
pub fn list(rubrics: &[&Rubric], exercises: &mut Vec<ExerciseOutcome>) {
    for rubric in rubrics {
        if rubric.stands_alone {
            let exercise = ExerciseOutcome {
                id: rubric.exercise.clone(),
                title: rubric.title.clone(),
                mark: Mark::default(),
                bonus: rubric.bonus,
                folder: String::new(),
                files: Vec::new(),
                adjustments: Vec::new(),
                findings: Vec::new(),
                checks: Vec::new(),
            };
            exercises.insert(rubric.place.min(exercises.len()), exercise);
        }
        let Some(exercise) = exercises.iter_mut().find(|one| one.id == rubric.exercise) else {
            continue;
        };
        for criterion in &rubric.criteria {
            exercise.checks.push(CheckOutcome {
                id: criterion.id.clone(),
                title: criterion.title.clone(),
                findings: vec![Fact::ByHand.into()],
                ..CheckOutcome::default()
            });
        }
    }
}

/// Gives the listed criteria their points, and sends them to review. Where the exercise was not
/// handed in there is nothing to read, and they fail.
pub fn open(exercise: &mut ExerciseOutcome, column: &Column) {
    let is_missing = exercise.mark.status == Status::Missing;
    for check in exercise
        .checks
        .iter_mut()
        .filter(|check| check.is_by_hand())
    {
        let max = column.check(&check.id).map_or(0.0, |scheme| scheme.max);
        check.mark = if is_missing {
            Mark {
                status: Status::Failed,
                score: 0.0,
                max,
                pending: 0.0,
            }
        } else {
            Mark {
                status: Status::Review,
                score: 0.0,
                max,
                pending: max,
            }
        };
        add(&mut exercise.mark, check.mark);
    }
    exercise.mark = tidied(exercise.mark);
}

/// After the marks of some checks or criteria have changed.
pub fn add_up_again(exercise: &mut ExerciseOutcome, column: &Column) {
    let checks = std::mem::take(&mut exercise.checks);
    let criteria: Vec<_>;
    (criteria, exercise.checks) = checks.into_iter().partition(CheckOutcome::is_by_hand);
    let was_missing = exercise.mark.status == Status::Missing;
    let caps: Vec<_> = exercise
        .checks
        .iter()
        .map(|check| column.check(&check.id)?.cap)
        .collect();
    let rescue = exercise
        .adjustments
        .iter()
        .find(|one| one.kind == AdjustmentKind::Rescue);
    let rescue = rescue.map(|rescue| (&*rescue.cause, rescue.rate));
    (exercise.mark, exercise.adjustments) = add_up(&exercise.checks, &caps, rescue);
    for criterion in &criteria {
        add(&mut exercise.mark, criterion.mark);
    }
    exercise.mark = tidied(exercise.mark);
    if was_missing && exercise.mark.score == 0.0 {
        exercise.mark.status = Status::Missing;
    }
    exercise.checks.extend(criteria);
}
