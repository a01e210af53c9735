//! The result model for a class. A [`Student`] is large, and is handled one at a time; the
//! [`Overview`] holds the little that class reports need of each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::decision::{Amount, Decision, Late, Scale};
use super::similarity::SimilarPair;
use super::timing::{Timing, is_default};
use super::{ExerciseOutcome, Mark, Moment, Outcome, tidy};
use crate::model::messages::Text;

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    /// What lay among the submissions and was nobody's.
    #[serde(default)]
    pub ignored: Vec<String>,
    /// The ids of those who were not in the last input, and keep their earlier results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<String>,
    /// The ids of those who joined the folder after its first grading, in that order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub latecomers: Vec<String>,
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// An exercise, as the spec sets it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub id: String,
    #[serde(serialize_with = "super::points")]
    pub max: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bonus: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The code that every student was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<Source>,
    /// The code that students start from, which they may change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starter: Vec<Source>,
    /// The names or patterns of its files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
    #[serde(default)]
    pub checks: Vec<CheckScheme>,
    /// Changes with all in the spec that can change its verdicts. Earlier releases wrote none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checks_digest: Option<String>,
}

/// A check or a criterion, as the spec sets it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckScheme {
    pub id: String,
    #[serde(serialize_with = "super::points")]
    pub max: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cap: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<Level>,
}

/// A share of a criterion's points, with the words that the student reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub share: f64,
    pub words: Text,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub timing: Timing,
    #[serde(flatten)]
    pub account: Account,
    /// How many the download holds beside the one that is graded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier_attempts: usize,
}

/// What tells a person from one assignment to the next.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub email: Option<String>,
    /// The user's id on Moodle, which only its web services give.
    pub user: Option<u64>,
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
    pub overrides: Vec<Decision>,
    #[serde(rename = "final", default)]
    pub mark: Final,
    /// Those of a team, from the worksheet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
    /// A digest of what was handed in, where some of it could not be opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unopened: Option<String>,
    /// By exercise.
    #[serde(default)]
    pub work: BTreeMap<String, Work>,
    /// By exercise, the sources that a resubmission replaced.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub earlier_work: BTreeMap<String, Vec<Source>>,
    #[serde(default)]
    pub versions: Versions,
    /// By exercise, where no file could be chosen for it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub candidates: BTreeMap<String, Vec<Candidate>>,
}

/// Digests that tell one of a student's hand-ins from another, whatever the spec makes of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Versions {
    /// Of the one that is graded. Empty in the results of earlier releases.
    pub present: String,
    /// Of those that it has replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<String>,
    /// Once it has replaced one: of the path of the last input that held it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// What [`Student::digest`] gave for it under earlier specs or releases.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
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
    /// A digest of the whole text, where `sources` leave some of it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole: Option<String>,
}

/// The mark once decisions and lateness are applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Final {
    #[serde(flatten)]
    pub mark: Mark,
    /// On the spec's scale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grade: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days_late: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    pub name: String,
    #[serde(flatten)]
    pub account: Account,
    #[serde(rename = "final")]
    pub mark: Final,
}

impl Column {
    pub fn is_only_a_rubric(&self) -> bool {
        !self.checks.is_empty() && self.checks.iter().all(|check| check.by_hand)
    }

    pub fn check(&self, id: &str) -> Option<&CheckScheme> {
        self.checks.iter().find(|check| check.id == id)
    }
}

impl Heading {
    pub fn column(&self, id: &str) -> Option<&Column> {
        self.exercises.iter().find(|column| column.id == id)
    }

    /// That of the total, the exercise or the check that a decision is on, if the spec has it.
    pub fn max_of(&self, decision: &Decision) -> Option<f64> {
        let Some(exercise) = &decision.exercise else {
            return Some(self.max());
        };
        let column = self.column(exercise)?;
        match &decision.check {
            Some(id) => Some(column.check(id)?.max),
            None => Some(column.max),
        }
    }

    /// The words of the level that a criterion's mark is.
    pub fn level_of(&self, decision: &Decision) -> Option<&Text> {
        let column = self.column(decision.exercise.as_ref()?)?;
        let check = column.check(decision.check.as_ref()?)?;
        let mark = match decision.mark {
            Amount::Passes(passes) => Amount::Points(f64::from(passes) * check.max),
            other => other,
        };
        let is_given = |level: &&Level| mark.is_close_to(Amount::Points(level.share * check.max));
        Some(&check.levels.iter().find(is_given)?.words)
    }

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
    pub fn candidate(&self, exercise: &str, path: &str) -> Option<&Candidate> {
        self.candidates
            .get(exercise)?
            .iter()
            .find(|candidate| candidate.path == path)
    }

    /// Whether a decision on this exercise, or on the total, that saw `work` judged the present work.
    pub fn has_work(&self, exercise: Option<&str>, work: &str) -> bool {
        self.digest(exercise) == work || self.versions.aliases.iter().any(|one| one == work)
    }

    /// Changes with the work that a decision on this exercise, or on the total, judges.
    pub fn digest(&self, exercise: Option<&str>) -> String {
        // A rubric with no program of its own judges all the others.
        let has_program = |outcome: &ExerciseOutcome| {
            outcome.checks.is_empty() || !outcome.checks.iter().all(|check| check.is_by_hand())
        };
        let exercises = &self.result.exercises;
        let only = exercise.filter(|id| {
            exercises
                .iter()
                .any(|one| one.id == *id && has_program(one))
        });
        let is_judged = |id: &String| only.is_none_or(|only| only == id);
        let graded = self.work.iter().filter(|(id, _)| is_judged(id));
        let candidates = self.candidates.iter().filter(|(id, _)| is_judged(id));
        let candidates = candidates.flat_map(|(_, all)| all).map(|one| &one.work);
        let mut hasher = blake3::Hasher::new();
        for work in graded.map(|(_, work)| work).chain(candidates) {
            for source in &work.sources {
                hasher.update(source.text.as_bytes()).update(&[0]);
            }
            hasher.update(work.whole.as_deref().unwrap_or_default().as_bytes());
        }
        if only.is_none_or(|id| !self.work.contains_key(id)) {
            hasher.update(self.unopened.as_deref().unwrap_or_default().as_bytes());
        }
        hasher.finalize().to_hex()[..16].to_owned()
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
    pub fn points(&self) -> Option<f64> {
        (!self.mark.status.is_pending()).then(|| self.mark.rounded().min(self.mark.max))
    }
}

/// Students are named by their place in `rows`. Text is already worded.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    pub rows: Vec<Row>,
    /// What the whole class fails, which is more likely a fault of the spec.
    pub alarms: Vec<String>,
    pub checks: Vec<PassRate>,
    /// The most costly first.
    pub causes: Vec<FailureGroup>,
    /// Why programs could not be judged, likewise.
    pub review_causes: Vec<FailureGroup>,
    /// The most alike first.
    pub similar: Vec<SimilarPair>,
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
    /// Zeros that a person may want to undo, by picking a file.
    pub strays: Vec<String>,
    /// What regrades did to its decisions: the key that dismisses each, and its sentence.
    pub effects: Vec<(String, String)>,
    /// Whether it needs a person now, or would without the decisions already made.
    pub is_queued: bool,
    /// On the spec's scale.
    pub grade: Option<f64>,
    pub days_late: Option<u64>,
    /// The members of a team who have a decision of their own.
    pub members: Vec<Row>,
}

impl Row {
    pub fn is_open(&self) -> bool {
        self.total.points().is_none() || self.members.iter().any(Self::is_open)
    }

    pub fn needs_a_person(&self) -> bool {
        self.is_open() || !self.strays.is_empty()
    }
}

/// Where a failure can be seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    pub student: usize,
    /// Its place among the exercise's checks. None where the whole exercise is concerned.
    pub check: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct PassRate {
    pub exercise: String,
    pub check: String,
    pub passed: usize,
    /// Those who handed the exercise in, and got a verdict.
    pub judged: usize,
    pub failed_by: Vec<Sighting>,
}

#[derive(Clone, Debug, Default)]
pub struct FailureGroup {
    /// The points that its students lose through it, in all.
    pub lost: f64,
    /// One for each of its students.
    pub sightings: Vec<Sighting>,
    pub exercise: String,
    pub students: Vec<usize>,
    /// All that is found in just these students' work, as it is told to the first of them.
    pub symptoms: Vec<Symptom>,
    /// The id and name of each check that none of them passes.
    pub checks: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Symptom {
    /// Set where the sentence does not stand alone.
    pub check: Option<String>,
    pub sentence: String,
    pub diff: Option<super::Diff>,
    pub is_review: bool,
}

impl Overview {
    /// Those that await no review, in rising order.
    pub fn grades(&self) -> Vec<f64> {
        let mut grades: Vec<_> = self
            .rows
            .iter()
            .filter_map(|row| row.total.points())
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
        self.rows.iter().filter(|row| row.is_open())
    }
}
