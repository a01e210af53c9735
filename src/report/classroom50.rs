//! Classroom 50's `result.json`. Its scores are whole numbers, so they count hundredths of a point.

use serde::Serialize;

use super::{CiHost, Context, pretty, rows, share_to_publish};
use crate::model::outcome::{ExerciseOutcome, Mark, Outcome, Status};

/// Whose work this is, as the platform's runner tells it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RunnerContext {
    pub classroom: String,
    pub assignment: String,
    pub assignment_type: String,
    pub owner: String,
    pub submission: String,
    pub commit: String,
    pub release: String,
    pub review: String,
    pub datetime: String,
}

#[derive(Serialize)]
struct Document<'a> {
    schema: &'static str,
    #[serde(flatten)]
    identity: &'a RunnerContext,
    /// Without them the runner refuses the file, and replaces the report with its own error.
    #[serde(flatten)]
    points: Option<Points>,
    tests: Vec<RunnerTest>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct RunnerTest {
    test_name: String,
    passed: bool,
    #[serde(flatten)]
    points: Option<Points>,
    output: String,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct Points {
    score: u64,
    max_score: u64,
}

impl Points {
    fn new(score: f64, max: f64) -> Self {
        let hundredths = |points: f64| (points * 100.0).round() as u64;
        Self {
            score: hundredths(crate::model::outcome::rounded(score, max)),
            max_score: hundredths(max),
        }
    }

    /// Out of the points that could be judged, so that those under review are not counted as lost.
    fn judged(mark: Mark) -> Self {
        let max = (mark.max - mark.pending).max(0.0);
        Self::new(mark.score.min(max), max)
    }
}

pub fn render(outcome: &Outcome, context: &Context, host: &CiHost) -> String {
    let total = match share_to_publish(outcome) {
        Some(share) => Some(Points::new(share * host.full_marks, host.full_marks)),
        None if outcome.mark.status == Status::Review => Some(Points::judged(outcome.mark)),
        None => None,
    };
    // A test is an exercise: no score may be negative, so a cap could not be shown beside its checks.
    let tests = outcome
        .exercises
        .iter()
        .filter(|exercise| exercise.counts())
        .map(|exercise| RunnerTest {
            test_name: rows::exercise_name(exercise, context.lang),
            passed: exercise.mark.status <= Status::Passed,
            points: total.as_ref().map(|_| Points::judged(exercise.mark)),
            output: account(exercise, context),
        });
    pretty(&Document {
        schema: "classroom50/result/v1",
        identity: &host.identity,
        tests: tests.collect(),
        points: total,
    })
}

fn account(exercise: &ExerciseOutcome, context: &Context) -> String {
    let lang = context.lang;
    let told = rows::of(exercise, context)
        .into_iter()
        .filter(|row| !row.blocks.is_empty());
    told.map(|row| {
        format!(
            "{}\n{}\n",
            rows::heading(&row.name, row.mark, lang),
            row.text(lang)
        )
    })
    .collect()
}
