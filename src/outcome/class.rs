//! The result model for a class. A [`Student`] is large, and is handled one at a time; the
//! [`Overview`] holds the little that class reports need of each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ExerciseOutcome, Mark, Moment, Outcome, Status, tidy};
use crate::messages::Text;

/// What `results.json` says beside its students.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub version: u32,
    pub assignment: String,
    pub title: Text,
    pub seed: u64,
    /// A digest of the spec, so that shards graded against different ones are never merged.
    pub spec: String,
    /// A digest of the list of students, for the same reason.
    pub roster: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub exercises: Vec<Column>,
    /// What lay among the submissions and was nobody's.
    #[serde(default)]
    pub ignored: Vec<String>,
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// An exercise, as the spec sets it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub id: String,
    #[serde(serialize_with = "super::points")]
    pub max: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bonus: bool,
    /// The code that every student was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub id: String,
    pub name: String,
    /// How the paths of this student's files begin in a Moodle download.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moodle: Option<String>,
    /// Canvas says so. It costs nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<Platform>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handed_in: Option<Moment>,
    /// How many the download holds beside the one that is graded.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub earlier_attempts: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Where a download comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Student {
    #[serde(flatten)]
    pub identity: Identity,
    /// The grader's own result, which no override changes.
    pub result: Outcome,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
    /// The mark once the overrides are applied.
    #[serde(rename = "final", default)]
    pub mark: Mark,
    /// By exercise.
    #[serde(default)]
    pub work: BTreeMap<String, Work>,
    /// By exercise, where no file could be chosen for it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub candidates: BTreeMap<String, Vec<Candidate>>,
}

/// A file that a teacher may pick for an exercise, with what it would earn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub path: String,
    pub work: Work,
    pub result: ExerciseOutcome,
}

/// What a student wrote for an exercise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub sources: Vec<Source>,
    /// The same for sources that differ only in names, comments and layout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
}

/// The teacher's word on an exercise or, without one, on the whole submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub exercise: Option<String>,
    pub score: Option<f64>,
    pub comment: String,
}

impl Heading {
    pub fn max(&self) -> f64 {
        tidy(
            self.exercises
                .iter()
                .filter(|column| !column.bonus)
                .map(|column| column.max)
                .sum(),
        )
    }
}

impl Student {
    pub fn override_of(&self, exercise: Option<&str>) -> Option<&Override> {
        self.overrides
            .iter()
            .find(|one| one.exercise.as_deref() == exercise)
    }

    pub fn standing_in(&self, exercise: &ExerciseOutcome) -> Standing {
        let score = self
            .override_of(Some(&exercise.id))
            .and_then(|one| one.score);
        let mark = score.map_or(exercise.mark, |score| settled(exercise.mark, score));
        Standing {
            mark,
            automatic: score.map(|_| exercise.mark),
        }
    }

    pub fn standing(&self) -> Standing {
        let is_overridden = self.overrides.iter().any(|one| one.score.is_some());
        Standing {
            mark: self.mark,
            automatic: is_overridden.then_some(self.result.mark),
        }
    }

    pub fn apply(&mut self, overrides: Vec<Override>) {
        self.overrides = overrides;
        let marks: Vec<_> = self
            .result
            .exercises
            .iter()
            .map(|one| self.standing_in(one).mark)
            .collect();
        let counted = self.result.exercises.iter().zip(&marks);
        let counted =
            counted.filter(|(exercise, mark)| !(exercise.bonus && mark.status == Status::Missing));
        let sum = Mark {
            status: counted
                .map(|(_, mark)| mark.status)
                .max()
                .unwrap_or_default(),
            score: tidy(marks.iter().map(|mark| mark.score).sum()),
            max: self.result.mark.max,
            pending: tidy(marks.iter().map(|mark| mark.pending).sum()),
        };
        self.mark = self
            .override_of(None)
            .and_then(|one| one.score)
            .map_or(sum, |score| settled(sum, score));
    }
}

fn settled(mark: Mark, score: f64) -> Mark {
    let status = if score >= mark.max {
        Status::Passed
    } else {
        Status::Failed
    };
    Mark {
        status,
        score,
        max: mark.max,
        pending: 0.0,
    }
}

/// The mark that counts and, where the teacher set it, the grader's.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub mark: Mark,
    pub automatic: Option<Mark>,
}

impl Standing {
    /// What a gradebook gets: nothing while a review is open, and never more than the maximum.
    pub fn grade(&self) -> Option<f64> {
        (!self.mark.status.is_pending()).then(|| self.mark.score.min(self.mark.max))
    }
}

/// Students are named by their place in `rows`. Text is already worded.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    pub rows: Vec<Row>,
    /// What the whole class fails, which is more likely a fault of the spec.
    pub alarms: Vec<String>,
    pub checks: Vec<PassRate>,
    /// The most common first.
    pub causes: Vec<Cause>,
    pub look_alikes: Vec<LookAlike>,
    /// What the teacher should know of the inputs.
    pub notices: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub identity: Identity,
    /// Unique in the class, and safe in a path or a link.
    pub slug: String,
    pub total: Standing,
    pub exercises: Vec<Standing>,
    pub comments: Vec<String>,
    /// Each open review: the exercises, and the reason.
    pub reviews: Vec<(Vec<String>, String)>,
}

#[derive(Clone, Debug)]
pub struct PassRate {
    pub exercise: String,
    pub check: String,
    pub passed: usize,
    /// Those who handed the exercise in, and got a verdict.
    pub judged: usize,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub exercise: String,
    pub students: Vec<usize>,
    /// All that is found in just these students' work, as it is told to the first of them.
    pub symptoms: Vec<Symptom>,
}

#[derive(Clone, Debug)]
pub struct Symptom {
    /// Set where the sentence does not stand alone.
    pub check: Option<String>,
    pub sentence: String,
    pub diff: Option<super::Diff>,
}

#[derive(Clone, Debug)]
pub struct LookAlike {
    pub exercises: Vec<String>,
    pub students: Vec<usize>,
    /// So many share it that it is more likely the natural answer than a copy.
    pub is_common: bool,
}

impl Overview {
    /// Those that await no review, in rising order.
    pub fn grades(&self) -> Vec<f64> {
        let mut grades: Vec<_> = self
            .rows
            .iter()
            .filter_map(|row| row.total.grade())
            .collect();
        grades.sort_by(f64::total_cmp);
        grades
    }

    pub fn mean_and_median(&self) -> Option<(f64, f64)> {
        let grades = self.grades();
        let median =
            (grades.get(grades.len().checked_sub(1)? / 2)? + grades.get(grades.len() / 2)?) / 2.0;
        Some((grades.iter().sum::<f64>() / grades.len() as f64, median))
    }

    pub fn awaiting_review(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.total.grade().is_none())
    }
}
