//! The first failing run that a student may see, kept so that it can be recorded.

use super::attempt::Attempt;
use crate::model::outcome::{Finding, Kind};
use crate::run::Record;
use crate::spec::{Check, Scenario};

pub struct FailedRun {
    /// The id of the check that played it.
    pub check: String,
    pub record: Record,
    pub finding: Finding,
    pub turn: usize,
    /// Where the first wrong character lies in that turn's output, if it has one.
    pub first_wrong: Option<usize>,
    /// Whether that place counts the bytes printed, and not the text that a terminal shows.
    pub is_exact: bool,
}

impl FailedRun {
    /// `None` for a run that passed, is hidden, or has a teacher's `main`.
    pub fn of(attempt: &Attempt, scenario: &Scenario, check: &Check) -> Option<Self> {
        let objection = attempt.objections.first()?;
        let is_visible = check.visibility.is_visible() && scenario.check.visibility.is_visible();
        // Memory is counted from time to time, so the step at which it runs out differs between runs.
        let repeats = objection.finding.kind != Kind::MemoryLimit;
        (is_visible && repeats && scenario.driver.is_none()).then(|| Self {
            check: check.id.clone(),
            record: attempt.record.without_folder(),
            finding: objection.finding.clone(),
            turn: objection.turn,
            first_wrong: objection
                .comparison
                .as_ref()
                .and_then(|one| one.first_wrong),
            is_exact: scenario.matching.is_exact(),
        })
    }
}
