//! The rules that a course's own linter decides. They are judged apart from the others, since the
//! edited copies of a program that explanations try are not held to them.

use super::Ledger;
use crate::lang::{Build, Remark, Toolchains};
use crate::model::outcome::{Fact, Status, Verdicts};
use crate::model::source::{Refusal, Step};
use crate::spec::{Check, Exercise};

/// More would bury the rest of the report.
const MAX_REMARKS: usize = 30;

/// `main` is the student's main file, or `None` for a program that came ready-built.
pub fn lint(
    tools: &Toolchains,
    exercise: &Exercise,
    build: &Build,
    main: Option<&str>,
    verdicts: &mut Verdicts,
) {
    let mut ledger = Ledger::default();
    for (check, command) in exercise.linters() {
        let mut judge = || -> Step<()> {
            let Some(main) = main else {
                return Ok(Err(Refusal::new(Status::Skipped, Fact::SkippedNoSource)));
            };
            let remarks = tools.lint(command, &exercise.recipe, main, build)?;
            Ok(remarks.map(|remarks| enter(&mut ledger, check, remarks)))
        };
        let judged = judge();
        ledger.conclude_if_stopped([check], judged);
    }
    verdicts.checks.extend(ledger.into_verdicts());
}

/// Each remark is kept for its own line, where the ledger would fold those that are alike.
fn enter(ledger: &mut Ledger, check: &Check, remarks: Vec<Remark>) {
    let verdict = ledger.of(check);
    if remarks.is_empty() {
        return verdict.pass();
    }
    (verdict.status, verdict.forfeited) = (Status::Failed, true);
    let count = remarks.len().saturating_sub(MAX_REMARKS);
    for remark in remarks.into_iter().take(MAX_REMARKS) {
        let fact = Fact::LinterRemark {
            remark: remark.text,
        };
        verdict
            .findings
            .push(fact.at(&remark.file, Some(remark.line)));
    }
    if count > 0 {
        verdict
            .findings
            .push(Fact::LinterMoreRemarks { count }.into());
    }
}
