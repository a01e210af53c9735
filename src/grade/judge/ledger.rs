//! Collects the verdict on each check, and shows once the cases that fail alike.

use std::collections::BTreeMap;

use crate::model::outcome::{
    Cases, Evidence, Fact, Finding, Kind, Status, Verdict, Visibility, excerpt,
};
use crate::model::source::Step;
use crate::spec::Check;

const MAX_FINDINGS: usize = 3;
const MAX_NOTES: usize = 3;
const MAX_ALIKE_NAMED: usize = 12;
const ALIKE_NAME_LIMIT: usize = 100;
const MAX_FAILED_NAMED: usize = 100;
/// Entries kept of what led up to a finding that is not the first of its check.
const LATER_TRANSCRIPT: usize = 9;

#[derive(Default)]
pub struct Ledger {
    verdicts: BTreeMap<String, Verdict>,
    pub failed_run: Option<super::FailedRun>,
}

impl Verdict {
    pub fn count_case(&mut self, name: &str, credit: f64) {
        self.cases.total += 1;
        self.credit += credit;
        self.status = self.status.max(if credit < 1.0 {
            Status::Failed
        } else {
            Status::Passed
        });
        if credit >= 1.0 {
            self.cases.passed += 1;
        } else if self.cases.failed.len() < MAX_FAILED_NAMED {
            self.cases.failed.push(Cases::short_name(name));
        }
    }

    /// The first finding that costs brings its evidence with it.
    pub fn add(
        &mut self,
        mut finding: Finding,
        case: &str,
        evidence: impl FnOnce() -> Option<Evidence>,
    ) {
        // A case is named as failing "the same way", so it must. Without a name, nothing is claimed.
        let likeness = if case.is_empty() {
            Finding::pattern
        } else {
            Finding::identity
        };
        let wanted = likeness(&finding);
        if let Some(known) = self
            .findings
            .iter_mut()
            .find(|known| likeness(known) == wanted)
        {
            known.alike += usize::from(known.costs());
            if known.costs() && !case.is_empty() && known.alike_cases.len() < MAX_ALIKE_NAMED {
                known.alike_cases.push(excerpt(case, ALIKE_NAME_LIMIT));
            }
            return;
        }
        let costly = self.findings.iter().filter(|known| known.costs()).count();
        if !finding.costs() {
            if self.findings.len() - costly < MAX_NOTES {
                self.findings.push(finding);
            }
        } else if costly < MAX_FINDINGS || self.must_be_told(&finding) {
            let evidence = evidence();
            finding.command = evidence
                .as_ref()
                .and_then(|evidence| evidence.command.clone());
            let is_other_case = self.findings.iter().all(|known| known.case != finding.case);
            if costly == 0 {
                self.evidence = evidence;
            } else if is_other_case && let Some(evidence) = evidence {
                let entries = evidence.up_to_fault();
                finding.transcript =
                    entries[entries.len().saturating_sub(LATER_TRANSCRIPT)..].to_vec();
            }
            self.findings.insert(costly, finding);
        }
    }

    /// Past the first few findings: a missing function, or a failure of a kind not yet shown.
    fn must_be_told(&self, finding: &Finding) -> bool {
        matches!(finding.kind, Kind::Unclear | Kind::NotRun)
            || matches!(finding.fact, Fact::FunctionMissing { .. })
            || self.findings.iter().all(|known| known.kind != finding.kind)
    }

    /// Decides the check as a whole.
    pub fn object(
        &mut self,
        status: Status,
        finding: Finding,
        evidence: impl FnOnce() -> Option<Evidence>,
    ) {
        self.status = self.status.max(status);
        self.forfeited = true;
        self.add(finding, "", evidence);
    }

    /// For a check that draws on all scenarios: keeps a hidden one's evidence hidden.
    pub fn object_from(
        &mut self,
        source: &Check,
        finding: Finding,
        evidence: impl FnOnce() -> Option<Evidence>,
    ) {
        match (
            source.visibility.is_visible(),
            self.status == Status::Failed,
        ) {
            (false, true) => return,
            (false, false) => self.visibility = Visibility::Verdict,
            (true, _) if !self.visibility.is_visible() => *self = Self::default(),
            (true, _) => {}
        }
        self.object(Status::Failed, finding, evidence);
    }

    /// The sandbox refused a call, so a failure may be none of the student's doing.
    pub fn note_refusal(&mut self, call: &str) {
        let call = call.to_owned();
        let refusal = Finding::from(Fact::RefusedCall { call });
        if self.status != Status::Failed {
            return self.add(refusal, "", || None);
        }
        self.status = Status::Review;
        // What it printed is still worth showing. A crash or a hint would name a false cause.
        self.findings
            .retain(|found| found.kind == Kind::WrongOutput);
        self.findings.insert(0, refusal.counted_as(Kind::Forbidden));
    }

    pub fn pass(&mut self) {
        self.status = self.status.max(Status::Passed);
    }
}

impl Ledger {
    pub fn of(&mut self, check: &Check) -> &mut Verdict {
        self.verdicts.entry(check.id.clone()).or_default()
    }

    pub fn conclude(&mut self, check: &Check, status: Status, finding: Finding) {
        self.of(check).object(status, finding, || None);
    }

    /// Gives checks the fate of the step that should have judged them, if that did not get to its end.
    pub fn conclude_if_stopped<'c>(
        &mut self,
        checks: impl IntoIterator<Item = &'c Check>,
        step: Step<()>,
    ) {
        let (status, findings) = match step {
            Ok(Ok(())) => return,
            Ok(Err(refusal)) => (refusal.status, refusal.findings),
            Err(error) => (Status::Error, vec![Finding::from(&error)]),
        };
        for check in checks {
            for finding in &findings {
                self.conclude(check, status, finding.clone());
            }
        }
    }

    pub fn into_verdicts(self) -> BTreeMap<String, Verdict> {
        self.verdicts
    }

    pub fn status(&self, check: &Check) -> Status {
        self.verdicts
            .get(&check.id)
            .map_or(Status::Skipped, |verdict| verdict.status)
    }

    pub fn has_failure(&self) -> bool {
        self.verdicts
            .values()
            .any(|verdict| verdict.status == Status::Failed)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.verdicts.values().flat_map(|verdict| &verdict.findings)
    }
}
