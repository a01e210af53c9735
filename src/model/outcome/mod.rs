//! The result model. Every report and `results.json` are views of it.

mod cause;
pub mod class;
pub mod decision;
mod evidence;
mod fact;
mod finding;
mod identity;
mod migration;
mod moment;
mod placeholder;
mod recording;
mod redact;
mod repair;
pub mod similarity;
pub mod timing;
mod verdict;

use serde::{Deserialize, Serialize, Serializer};

pub use cause::Cause;
pub use evidence::{Diff, Entry, Replay, Span, Speaker, excerpt};
pub use fact::{Fact, UNNAMED_OBJECTION};
pub use finding::{Finding, Kind};
pub use identity::FindingKey;
pub use moment::Moment;
pub use placeholder::Placeholder;
pub use recording::{Event, RecordedStep, Recording};
pub use repair::{LineEdit, Property, Telling, quoted};
pub use verdict::{Evidence, Verdict, Verdicts};

use crate::model::error::Blame;
use crate::model::messages::{Lang, Text};

pub const FORMAT_VERSION: u32 = 1;

/// The verdict on a check, an exercise or a submission. A later variant prevails over an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Ruled out by the call or the machine.
    #[default]
    Skipped,
    /// Right.
    Passed,
    /// Wrong, in part at least.
    Failed,
    /// Not handed in.
    Missing,
    /// A teacher must decide.
    Review,
    /// The spec or the grader is at fault.
    Error,
}

impl Status {
    pub(crate) fn is_pending(self) -> bool {
        self >= Self::Review
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Missing => "missing",
            Self::Review => "review",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub status: Status,
    /// The points confirmed.
    #[serde(serialize_with = "points")]
    pub score: f64,
    #[serde(serialize_with = "points")]
    pub max: f64,
    /// The points under review or error.
    #[serde(default, serialize_with = "points")]
    pub pending: f64,
}

impl Mark {
    /// Whether points were lost, beyond the noise of adding fractions.
    pub fn falls_short(self) -> bool {
        self.score < self.max - 1e-6
    }

    /// The score to the hundredth, as it is shown and sent.
    pub fn rounded(self) -> f64 {
        rounded(self.score, self.max)
    }
}

/// To the hundredth, but never up to full marks.
pub fn rounded(score: f64, max: f64) -> f64 {
    let (exact, full) = (tidy(score * 100.0), (max * 100.0).round());
    let would_reach = score < max - 1e-6 && exact.round() >= full;
    // A marker who types 0.33 out of a third of a point has given all of it.
    if would_reach && exact.fract() != 0.0 {
        (full - 1.0).max(0.0) / 100.0
    } else {
        exact.round() / 100.0 + 0.0
    }
}

/// Writes `5`, not `5.0`.
pub fn points<S: Serializer>(points: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if points.fract() == 0.0 {
        serializer.serialize_i64(*points as i64)
    } else {
        serializer.serialize_f64(*points)
    }
}

/// Rounds away the noise of adding fractions.
pub fn tidy(points: f64) -> f64 {
    (points * 1e9).round() / 1e9 + 0.0
}

/// The result for one submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub version: u32,
    pub assignment: String,
    pub title: Text,
    pub seed: u64,
    #[serde(flatten)]
    pub mark: Mark,
    pub sandbox: Containment,
    /// The compiler or interpreter of each language that was built, with its version.
    #[serde(default, skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub toolchains: std::collections::BTreeMap<String, String>,
    /// About the submission as a whole, or the machine.
    pub findings: Vec<Finding>,
    pub exercises: Vec<ExerciseOutcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Containment {
    Full,
    Partial,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExerciseOutcome {
    pub id: String,
    pub title: Option<Text>,
    #[serde(flatten)]
    pub mark: Mark,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bonus: bool,
    /// Where the sources lie in the submission. `files`, and the `file` of a finding, start from there.
    pub folder: String,
    /// The files that were graded.
    pub files: Vec<String>,
    pub adjustments: Vec<Adjustment>,
    pub findings: Vec<Finding>,
    pub checks: Vec<CheckOutcome>,
}

/// A ceiling on an exercise's score. The lowest applies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub kind: AdjustmentKind,
    /// The check that set the cap, or the repairs that the build needed.
    pub cause: Vec<String>,
    /// Of the exercise's points for a cap; of the points earned for a rescue.
    pub rate: f64,
    #[serde(serialize_with = "points")]
    pub limit: f64,
    /// Whether this is the one that cost points.
    pub applied: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AdjustmentKind {
    Cap,
    Rescue,
}

/// How much of a check students may see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Visibility {
    #[default]
    Visible,
    /// Its title and verdict, without the evidence.
    Verdict,
    Hidden,
}

impl Visibility {
    pub fn is_visible(&self) -> bool {
        *self == Self::Visible
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckOutcome {
    pub id: String,
    pub title: Option<Text>,
    #[serde(flatten)]
    pub mark: Mark,
    #[serde(default, skip_serializing_if = "Visibility::is_visible")]
    pub visibility: Visibility,
    /// Set when the check has several cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<Cases>,
    pub findings: Vec<Finding>,
    /// The run that shows the first finding, or else the first run.
    pub transcript: Vec<Entry>,
    /// How many entries of the transcript lead up to the first finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault_at: Option<usize>,
    /// How to start that run again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cases {
    pub total: usize,
    pub passed: usize,
    /// The names of the first that failed.
    pub failed: Vec<String>,
}

impl Cases {
    /// A case's name as results hold it. A call is named by its text, which may be of any length.
    pub fn short_name(name: &str) -> String {
        excerpt(name, 200)
    }

    pub fn has_failed(&self, name: &str) -> bool {
        self.failed.contains(&Self::short_name(name))
    }
}

impl CheckOutcome {
    /// Whether it is a criterion of a rubric.
    pub fn is_by_hand(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.fact == Fact::ByHand)
    }

    pub fn name(&self, lang: Lang) -> &str {
        self.title
            .as_ref()
            .map_or(&self.id, |title| title.get(lang))
    }
}

impl ExerciseOutcome {
    /// Its id, and its title if it has one.
    pub fn name(&self, lang: Lang) -> String {
        self.title.as_ref().map_or(self.id.clone(), |title| {
            format!("{} · {}", self.id, title.get(lang))
        })
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .chain(self.checks.iter().flat_map(|check| &check.findings))
    }

    /// False for a bonus that was not attempted.
    pub fn counts(&self) -> bool {
        !(self.bonus && self.mark.status == Status::Missing)
    }
}

impl Outcome {
    /// The first finding that is no fault of the student's.
    pub fn fault(&self) -> Option<&Finding> {
        self.exercises
            .iter()
            .flat_map(ExerciseOutcome::all_findings)
            .find(|finding| finding.blame.is_some())
    }

    /// Who is at fault when the status is `error`.
    pub fn blame(&self) -> Option<Blame> {
        let findings = self
            .exercises
            .iter()
            .flat_map(ExerciseOutcome::all_findings);
        let blames: Vec<_> = findings.filter_map(|finding| finding.blame).collect();
        let spec_only = !blames.is_empty() && !blames.contains(&Blame::Grader);
        (self.mark.status == Status::Error).then_some(if spec_only {
            Blame::Spec
        } else {
            Blame::Grader
        })
    }

    /// Fills in every finding's `message`, for the formats that carry one.
    pub fn word(&mut self, lang: Lang) {
        let of_exercises = self.exercises.iter_mut().flat_map(|exercise| {
            exercise.findings.iter_mut().chain(
                exercise
                    .checks
                    .iter_mut()
                    .flat_map(|check| &mut check.findings),
            )
        });
        for finding in self.findings.iter_mut().chain(of_exercises) {
            finding.message = finding.say(lang);
            finding.diff = finding.diff.as_ref().map(|diff| diff.worded(lang));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_reaches_full_marks() {
        for (score, max, shown) in [
            (299.0 / 300.0, 1.0, 0.99),
            (19.9999, 20.0, 19.99),
            (0.331, 1.0 / 3.0, 0.32),
            (0.33, 1.0 / 3.0, 0.33),
            (0.999_999_999, 1.0, 1.0),
            (2.0 / 3.0, 1.0, 0.67),
            (20.999, 20.0, 21.0),
            (0.001, 0.002, 0.0),
        ] {
            assert_eq!(rounded(score, max), shown, "{score} / {max}");
        }
    }
}
