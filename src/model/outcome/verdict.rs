//! What was found in an exercise, before any of it is worth points. This is what the cache holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cases, Entry, Finding, Replay, Status, Visibility};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verdicts {
    /// Set when the exercise could not be run at all. `findings` then says why.
    pub refused: Option<Status>,
    /// The files that were graded.
    pub files: Vec<String>,
    /// What the build needed, by name.
    pub allowances: Vec<String>,
    /// About the exercise as a whole.
    pub findings: Vec<Finding>,
    /// By the id of their check.
    pub checks: BTreeMap<String, Verdict>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    pub findings: Vec<Finding>,
    pub evidence: Option<Evidence>,
    pub cases: Cases,
    /// The sum of what each case earned, out of one.
    pub credit: f64,
    /// Raised when the evidence comes from a hidden scenario.
    pub visibility: Visibility,
    /// Something other than a case failed, so the cases earn nothing.
    pub forfeited: bool,
}

/// The run that shows a verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub transcript: Vec<Entry>,
    /// How many entries of the transcript lead up to the fault.
    pub fault_at: Option<usize>,
    /// How the program was started, when it was given arguments.
    pub command: Option<String>,
    pub replay: Option<Replay>,
}

impl Verdicts {
    pub fn refused(status: Status, findings: Vec<Finding>) -> Self {
        Self {
            refused: Some(status),
            findings,
            ..Self::default()
        }
    }

    /// Whether the spec or the machine kept something from being judged.
    pub fn has_error(&self) -> bool {
        let mut statuses = self.checks.values().map(|verdict| verdict.status);
        self.refused == Some(Status::Error) || statuses.any(|status| status == Status::Error)
    }
}

impl Evidence {
    pub fn up_to_fault(&self) -> &[Entry] {
        &self.transcript[..self.fault_at.unwrap_or(0).min(self.transcript.len())]
    }
}
