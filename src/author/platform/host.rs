//! What a platform tells a run through its environment, and the files in which GitHub expects answers.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::model::error::{Error, Result};
use crate::model::outcome::{Outcome, Status};
use crate::report::{CiHost, Context, RunnerContext, markdown};

/// GitHub refuses a step's summary above this size.
const SUMMARY_LIMIT: u64 = 1 << 20;

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// `submission` is the path that was graded.
pub fn describe(outcome: &Outcome, submission: &Path, full_marks: f64, revealed: bool) -> CiHost {
    let number = |name| {
        variable(name)?
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
    };
    let scale =
        number("VPL_GRADEMAX").map(|highest| (number("VPL_GRADEMIN").unwrap_or(0.0), highest));
    CiHost {
        full_marks,
        scale: scale.filter(|(lowest, highest)| lowest < highest),
        paths: repository_paths(outcome, submission),
        revealed,
        identity: identity(outcome),
    }
}

/// Files inside an archive, and the teacher's own, are not in the repository and get no path.
fn repository_paths(outcome: &Outcome, submission: &Path) -> BTreeMap<String, String> {
    let roots: Vec<PathBuf> = [
        variable("GITHUB_WORKSPACE"),
        variable("CI_PROJECT_DIR"),
        Some(".".into()),
    ]
    .iter()
    .flatten()
    .flat_map(fs::canonicalize)
    .collect();
    let folder = if submission.is_dir() {
        submission
    } else {
        submission.parent().unwrap_or(submission)
    };
    let names = outcome.exercises.iter().flat_map(|exercise| {
        let cited = exercise
            .all_findings()
            .filter_map(|finding| finding.file.as_ref());
        exercise
            .files
            .iter()
            .chain(cited)
            .map(|file| format!("{}{file}", exercise.folder))
    });
    let located = names.filter_map(|name| {
        let path = folder.join(&name).canonicalize().ok()?;
        if !path.starts_with(submission.canonicalize().ok()?) {
            return None;
        }
        let inner = roots
            .iter()
            .find_map(|root| path.strip_prefix(root).ok())
            .unwrap_or(&path);
        Some((name, inner.to_str()?.to_owned()))
    });
    located.collect()
}

fn identity(outcome: &Outcome) -> RunnerContext {
    let first_of = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| variable(name))
            .unwrap_or_default()
    };
    RunnerContext {
        classroom: first_of(&["CLASSROOM"]),
        assignment: variable("ASSIGNMENT").unwrap_or_else(|| outcome.assignment.clone()),
        assignment_type: variable("ASSIGNMENT_TYPE").unwrap_or_else(|| "individual".to_owned()),
        owner: first_of(&["OWNER", "USERNAME"]),
        submission: first_of(&["SUBMISSION_TAG"]),
        commit: first_of(&["COMMIT_URL"]),
        release: first_of(&["RELEASE_URL"]),
        review: first_of(&["REVIEW_URL", "COMMIT_URL"]),
        // The runner replaces it with the date of the commit.
        datetime: chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
    }
}

/// Adds the job summary and the step's outputs. Outside GitHub Actions, does nothing.
pub fn answer_github(outcome: &Outcome, context: &Context) -> Result<()> {
    let mark = outcome.mark;
    append("GITHUB_OUTPUT", |_| {
        let score = if mark.status == Status::Error {
            String::new()
        } else {
            mark.score.to_string()
        };
        format!(
            "status={}\nscore={score}\nmax={}\npending={}\n",
            mark.status.name(),
            mark.max,
            mark.pending
        )
    })?;
    append("GITHUB_STEP_SUMMARY", |used| {
        let separator = if used > 0 { "\n" } else { "" };
        let room = SUMMARY_LIMIT.saturating_sub(used + separator.len() as u64);
        let summary = markdown::render(outcome, context, room as usize);
        if summary.is_empty() {
            summary
        } else {
            format!("{separator}{summary}")
        }
    })
}

/// `text` is told the size of the file so far.
fn append(file_variable: &str, text: impl FnOnce(u64) -> String) -> Result<()> {
    let Some(path) = variable(file_variable).map(PathBuf::from) else {
        return Ok(());
    };
    let attempt = || {
        let mut file = OpenOptions::new().append(true).create(true).open(&path)?;
        file.write_all(text(file.metadata()?.len()).as_bytes())
    };
    attempt().map_err(|cause| Error::unwritable(&path, cause))
}
