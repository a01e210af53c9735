//! Removes from an outcome what the spec hides from students. Reports show all that they are given.

use super::{CheckOutcome, Fact, Kind, Outcome, Status, Visibility};
use crate::model::messages::message;

impl Outcome {
    pub fn for_student(&self) -> Self {
        let mut outcome = self.clone();
        for exercise in &mut outcome.exercises {
            let findings = std::mem::take(&mut exercise.findings).into_iter();
            exercise.findings = findings.filter_map(super::Finding::for_student).collect();
            let mut hidden_count = 0;
            for check in exercise
                .checks
                .iter_mut()
                .filter(|check| !check.visibility.is_visible())
            {
                remove_evidence(check);
                if check.visibility == Visibility::Hidden {
                    hidden_count += 1;
                    let id = std::mem::replace(&mut check.id, format!("hidden-{hidden_count}"));
                    check.title = Some(message!("hidden-check", number = hidden_count).into());
                    let causes = exercise
                        .adjustments
                        .iter_mut()
                        .flat_map(|adjustment| &mut adjustment.cause);
                    causes
                        .filter(|cause| **cause == id)
                        .for_each(|cause| cause.clone_from(&check.id));
                }
            }
        }
        outcome
    }
}

fn remove_evidence(check: &mut CheckOutcome) {
    let first = check.findings.iter().find(|finding| finding.costs());
    let (kind, blame) = first.map_or((Kind::Note, None), |finding| (finding.kind, finding.blame));
    check.findings.clear();
    if check.mark.status > Status::Passed {
        check.findings.push(super::Finding {
            kind,
            blame,
            ..Fact::HiddenDetails.into()
        });
    }
    check.transcript.clear();
    check.replay = None;
    check.cases = None;
    check.fault_at = None;
}
