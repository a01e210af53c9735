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
    pub fault: FaultInTurn,
}

/// Where in its output the turn goes wrong.
#[derive(Clone, Copy)]
pub enum FaultInTurn {
    /// The offset of the first wrong character, among the bytes printed if the match is exact, and
    /// otherwise in the text that a terminal shows.
    At {
        offset: usize,
        is_exact: bool,
    },
    /// A referee objects to it as a whole.
    Reply,
    Ending,
}

impl FailedRun {
    /// `None` for a run that passed.
    pub fn of(attempt: &Attempt, scenario: &Scenario, check: &Check) -> Option<Self> {
        let objection = attempt.objections.first()?;
        let offset = (objection.comparison.as_ref()).and_then(|one| one.first_wrong);
        let is_exact = scenario.matching.is_exact();
        let run = Self {
            check: check.id.clone(),
            record: attempt.record.without_folder(),
            finding: objection.finding.clone(),
            turn: objection.turn,
            fault: offset.map_or(FaultInTurn::Ending, |offset| FaultInTurn::At {
                offset,
                is_exact,
            }),
        };
        run.if_shown(scenario, check)
    }

    /// `None` for a run that is hidden, or has a teacher's `main`.
    pub fn if_shown(self, scenario: &Scenario, check: &Check) -> Option<Self> {
        let is_visible = check.visibility.is_visible() && scenario.check.visibility.is_visible();
        // Memory is counted from time to time, so the step at which it runs out differs between runs.
        let repeats = self.finding.kind != Kind::MemoryLimit;
        (is_visible && repeats && scenario.driver.is_none()).then_some(self)
    }
}
