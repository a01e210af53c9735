//! Validates what is no verdict of the grader's: rubrics, lateness and the scale.

use super::reader::SpecReader;
use super::{Exercise, values, written};
use crate::model::error::Result;
use crate::model::messages::{Lang, Text, message};
use crate::model::outcome::class::Level;
use crate::model::outcome::decision::{Late, Scale};
use crate::model::outcome::{Moment, tidy};

/// The part of an exercise that a person marks.
#[derive(Debug)]
pub struct Rubric {
    pub exercise: String,
    pub title: Option<Text>,
    pub bonus: bool,
    /// The exercise has no program, and so is not among the assignment's `exercises`.
    pub stands_alone: bool,
    /// The exercise's place in the spec.
    pub place: usize,
    pub criteria: Vec<Criterion>,
}

#[derive(Debug)]
pub struct Criterion {
    pub id: String,
    pub title: Option<Text>,
    pub points: f64,
    pub levels: Vec<Level>,
}

impl Rubric {
    pub fn points(&self) -> f64 {
        self.criteria.iter().map(|criterion| criterion.points).sum()
    }
}

/// Whether an exercise is a rubric and nothing else.
pub fn stands_alone(written: &written::Exercise) -> bool {
    written.rubric.is_some()
        && written.source.is_none()
        && written.scenarios.is_none()
        && written.rules.is_none()
}

/// Takes each rubric's share out of its exercise's points, which then are those of the checks.
pub fn rubrics(
    reader: &SpecReader,
    written: &written::Assignment,
    exercises: &mut [Exercise],
) -> Result<Vec<Rubric>> {
    let mut rubrics = Vec::new();
    for (place, written) in written.exercises.iter().enumerate() {
        let Some(criteria) = &written.rubric else {
            continue;
        };
        let reader = &reader.inside(&written.id);
        let exercise = exercises.iter_mut().find(|one| one.id == *written.id);
        let checks = exercise
            .as_ref()
            .map(|one| one.checks())
            .unwrap_or_default();
        let ids = checks.iter().map(|check| &*check.id);
        reader.distinct_ids(ids.chain(criteria.iter().map(|criterion| &*criterion.id)))?;
        let mut weights = Vec::new();
        for criterion in criteria {
            let weight = reader.inside(&criterion.id).optional(
                "weight",
                &criterion.weight,
                values::points,
            )?;
            weights.push(weight.unwrap_or(1.0));
        }
        let by_hand: f64 = weights.iter().sum();
        reader.require(by_hand > 0.0, "rubric", message!("spec-empty-rubric"))?;
        let automatic: f64 = checks.iter().map(|check| check.weight).sum();
        // A cap is a share of the checks' points, so it needs some.
        let is_sound = checks.is_empty() || automatic > 0.0;
        reader.require(is_sound, "rubric", message!("spec-nothing-to-earn"))?;
        let unit = reader.blame("points", values::points(&written.points))? / (automatic + by_hand);
        let criterion = |(written, weight): (&written::Criterion, f64)| {
            Ok(Criterion {
                id: written.id.0.clone(),
                title: written.title.clone(),
                points: weight * unit,
                levels: levels(&reader.inside(&written.id), written)?,
            })
        };
        rubrics.push(Rubric {
            exercise: written.id.0.clone(),
            title: written.title.clone(),
            bonus: written.bonus.unwrap_or(false),
            stands_alone: exercise.is_none(),
            place,
            criteria: criteria
                .iter()
                .zip(weights)
                .map(criterion)
                .collect::<Result<_>>()?,
        });
        if let Some(exercise) = exercise {
            exercise.points = tidy(automatic * unit);
        }
    }
    Ok(rubrics)
}

/// In the order that they are written, which is that of their keys at the desk.
fn levels(reader: &SpecReader, criterion: &written::Criterion) -> Result<Vec<Level>> {
    let Some(written) = &criterion.levels else {
        return Ok(Vec::new());
    };
    reader.require(!written.is_empty(), "levels", message!("spec-bad-levels"))?;
    let mut levels: Vec<Level> = Vec::new();
    for (share, words) in written {
        let share = reader.blame("levels", values::share(share))?;
        let is_new = levels.iter().all(|level| level.share != share);
        let has_words = [Lang::Fr, Lang::En]
            .iter()
            .all(|&lang| !words.get(lang).trim().is_empty());
        reader.require(is_new && has_words, "levels", message!("spec-bad-levels"))?;
        levels.push(Level {
            share,
            words: words.clone(),
        });
    }
    Ok(levels)
}

pub fn late(reader: &SpecReader, written: &written::Late) -> Result<Late> {
    let due =
        Moment::parse(&written.due).ok_or_else(|| message!("bad-date", value = written.due.0));
    Ok(Late {
        due: reader.blame("due", due)?,
        per_day: reader.blame("per_day", values::daily_share(&written.per_day))?,
        at_most: reader
            .optional("at_most", &written.at_most, values::share)?
            .unwrap_or(1.0),
        zone: reader.optional("zone", &written.zone, values::zone)?,
        grace: reader
            .optional("grace", &written.grace, values::minutes)?
            .unwrap_or(0),
    })
}

pub fn scale(reader: &SpecReader, written: &written::Scale) -> Result<Scale> {
    let from = reader
        .optional("from", &written.from, values::points)?
        .unwrap_or(0.0);
    let to = reader.blame("to", values::points(&written.to))?;
    let step = reader
        .optional("step", &written.step, values::points)?
        .unwrap_or(0.01);
    let is_sound = (0.01..=(to - from).abs()).contains(&step);
    reader.require(is_sound, "step", message!("spec-bad-scale"))?;
    Ok(Scale { from, to, step })
}
