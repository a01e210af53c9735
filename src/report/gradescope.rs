//! Gradescope's `results.json`.

use serde::Serialize;

use super::{
    CiHost, Context, conclusion, graded_conclusion, part_of, pretty, rows, safe, share_confirmed,
    share_to_publish, to_hundredths,
};
use crate::model::messages::say;
use crate::model::outcome::{CheckOutcome, Outcome, Status};

/// The default for the top level, `simple_format`, would render HTML.
const PLAIN: &str = "text";

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct GradescopeResults {
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<GradescopeTest>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct GradescopeTest {
    number: String,
    name: String,
    /// None for a criterion that a person is yet to mark.
    status: Option<&'static str>,
    score: Option<f64>,
    max_score: Option<f64>,
    output: String,
    visibility: &'static str,
}

pub fn render(outcome: &Outcome, context: &Context, host: &CiHost) -> String {
    let lang = context.lang;
    // Gradescope shows no feedback without a score, and has no way to say that one is not final.
    let provisional = share_confirmed(outcome).filter(|share| *share > 0.0);
    let share = share_to_publish(outcome).or(provisional);
    let mut output = graded_conclusion(outcome, lang);
    if provisional.is_some() {
        output = conclusion(outcome, lang);
        output.push(say!(lang, "grade-provisional"));
    }
    let mut tests = Vec::new();
    for (major, exercise) in (1..).zip(&outcome.exercises) {
        for (minor, row) in (1..).zip(rows::of(exercise, context)) {
            // Without a total, Gradescope would add up the tests' scores instead.
            let has_points = share.is_some()
                && !row.mark.status.is_pending()
                && (row.mark.max > 0.0 || row.mark.score != 0.0);
            let is_secret = host.revealed
                && row
                    .check
                    .is_some_and(|check| !check.visibility.is_visible());
            tests.push(GradescopeTest {
                number: format!("{major}.{minor}"),
                name: format!("{} · {}", safe::line(&exercise.id), row.name),
                status: match row.mark.status {
                    Status::Skipped if row.check.is_some_and(CheckOutcome::is_by_hand) => None,
                    status if status <= Status::Passed => Some("passed"),
                    _ => Some("failed"),
                },
                score: has_points.then(|| row.mark.rounded()),
                max_score: has_points.then(|| to_hundredths(row.mark.max)),
                output: row.text(lang),
                visibility: if is_secret {
                    "after_published"
                } else {
                    "visible"
                },
            });
        }
    }
    pretty(&GradescopeResults {
        score: share.map(|share| part_of(host.full_marks, share)),
        output: output.join("\n"),
        output_format: PLAIN,
        test_output_format: PLAIN,
        test_name_format: PLAIN,
        stdout_visibility: "hidden",
        tests,
    })
}
