//! Collects the verdict on each check, and shows once the cases that fail alike.

use std::collections::HashMap;

use super::evidence::Evidence;
use crate::outcome::{Cases, Finding, Kind, Status, Visibility};
use crate::spec::Check;

const MAX_FINDINGS: usize = 3;
const MAX_NOTES: usize = 3;
const MAX_ALIKE_NAMED: usize = 12;
const MAX_FAILED_NAMED: usize = 100;

#[derive(Debug, Default)]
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
    forfeited: bool,
}

#[derive(Debug, Default)]
pub struct Ledger(HashMap<String, Verdict>);

impl Verdict {
    /// The share of its points that the check earns.
    pub fn share(&self, all_or_nothing: bool) -> f64 {
        match self.status {
            Status::Passed => 1.0,
            Status::Failed if !all_or_nothing && !self.forfeited => {
                self.credit / self.cases.total.max(1) as f64
            }
            _ => 0.0,
        }
    }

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
            self.cases.failed.push(crate::outcome::excerpt(name, 40));
        }
    }

    /// The first finding that costs brings its evidence with it.
    pub fn add(
        &mut self,
        finding: Finding,
        case: &str,
        evidence: impl FnOnce() -> Option<Evidence>,
    ) {
        let cause = finding.pattern();
        if let Some(known) = self
            .findings
            .iter_mut()
            .find(|known| known.pattern() == cause)
        {
            known.alike += usize::from(known.costs());
            if known.costs() && !case.is_empty() && known.alike_cases.len() < MAX_ALIKE_NAMED {
                known.alike_cases.push(crate::outcome::excerpt(case, 40));
            }
            return;
        }
        let costly = self.findings.iter().filter(|known| known.costs()).count();
        if !finding.costs() {
            self.findings
                .extend((self.findings.len() - costly < MAX_NOTES).then_some(finding));
        } else if costly < MAX_FINDINGS || matches!(finding.kind, Kind::Unclear | Kind::NotRun) {
            if costly == 0 {
                self.evidence = evidence();
            }
            self.findings.insert(costly, finding);
        }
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

    pub fn pass(&mut self) {
        self.status = self.status.max(Status::Passed);
    }
}

impl Ledger {
    pub fn of(&mut self, check: &Check) -> &mut Verdict {
        self.0.entry(check.id.clone()).or_default()
    }

    pub fn conclude(&mut self, check: &Check, status: Status, finding: Finding) {
        self.of(check).object(status, finding, || None);
    }

    pub fn take(&mut self, check: &Check) -> Verdict {
        self.0.remove(&check.id).unwrap_or_default()
    }

    pub fn status(&self, check: &Check) -> Status {
        self.0
            .get(&check.id)
            .map_or(Status::Skipped, |verdict| verdict.status)
    }

    pub fn has_failure(&self) -> bool {
        self.0
            .values()
            .any(|verdict| verdict.status == Status::Failed)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.0.values().flat_map(|verdict| &verdict.findings)
    }
}
