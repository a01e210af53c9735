//! Plays `tests`: runs a teacher's suite in its own framework, and makes a case of each test.

mod command;
mod reference;
mod session;

pub use reference::{TestLists, listed_tests};

use super::context::Judge;
use super::leaks;
use crate::lang::frameworks::{TestResult, imitates_a_report, text_of_file};
use crate::model::error::Error;
use crate::model::messages::message;
use crate::model::outcome::{Cases, Fact, Finding, Kind, Status};
use crate::model::source::{Refusal, Step, name_of};
use crate::spec::{Scenario, TestSuite};

pub fn play<'a>(judge: &mut Judge<'a>, scenario: &'a Scenario, suite: &'a TestSuite) -> Step<()> {
    if !judge.build.has_source() {
        return Ok(Err(Refusal::new(Status::Skipped, Fact::SkippedNoSource)));
    }
    if judge.has_failed_fast() {
        return Ok(Err(Refusal::failed(Fact::NotRunEarlierFailure)));
    }
    let list = reference::list(judge.setting, scenario, suite)?;
    let is_reference_alike = list.as_ref().is_some_and(|list| list.imitates_a_report);
    if suite.command.is_some() && imitates_a_report(judge.build) && !is_reference_alike {
        return Ok(Err(Refusal::new(Status::Review, Fact::ReportForged)));
    }
    let mut has_a_case = false;
    for file in session::files_to_run(suite) {
        let wanted = list.as_ref().map(|list| list.tests_of(file));
        if judge.has_failed_fast() || wanted.as_ref().is_some_and(Vec::is_empty) {
            continue;
        }
        let played = session::play(judge, scenario, suite, file, wanted)?;
        let is_reference_alike = list.as_ref().is_some_and(|list| list.ignores_renaming);
        if played.is_forged || (played.ignores_renaming && !is_reference_alike) {
            return Ok(Err(Refusal::new(Status::Review, Fact::ReportForged)));
        }
        for (name, result) in played.results {
            let failure = match result {
                TestResult::Passed => None,
                TestResult::Skipped if list.is_none() => continue,
                TestResult::Skipped => Some(Fact::TestSkipped.into()),
                TestResult::Failed(finding) => Some(*finding),
            };
            let has_reference = list.is_some() && suite.listed.is_none();
            let failure = failure.map(|finding| blame_absent_module(finding, has_reference));
            enter(judge, scenario, suite, (file, &name), failure);
            has_a_case = true;
        }
        for (subject, record) in &played.leaking_runs {
            if !list
                .as_ref()
                .is_some_and(|list| list.leaks_in(file, subject))
            {
                leaks::observe(judge, scenario, subject, record);
            }
        }
    }
    if !has_a_case && !judge.has_failed_fast() {
        return Err(Error::spec(
            &scenario.check.id,
            message!("spec-no-test-ran"),
        ));
    }
    Ok(Ok(()))
}

/// A module that the tests import, and that the reference has, was the student's to write.
fn blame_absent_module(finding: Finding, has_reference: bool) -> Finding {
    match &finding.fact {
        Fact::ModuleAbsent { name } if has_reference && finding.file.is_none() => {
            Fact::FunctionMissing { name: name.clone() }.into()
        }
        _ => finding,
    }
}

fn enter(
    judge: &mut Judge,
    scenario: &Scenario,
    suite: &TestSuite,
    (file, name): (&str, &str),
    failure: Option<Finding>,
) {
    let case = match session::files_to_run(suite) {
        [_] => name.to_owned(),
        _ => format!("{}::{name}", name_of(file)),
    };
    let verdict = judge.ledger.of(&scenario.check);
    verdict.count_case(&case, if failure.is_none() { 1.0 } else { 0.0 });
    let Some(mut finding) = failure else {
        return;
    };
    if finding.kind == Kind::Unclear {
        verdict.status = verdict.status.max(Status::Review);
    }
    let case = Cases::short_name(&case);
    finding.case = Some(case.clone());
    if !matches!(finding.fact, Fact::FunctionMissing { .. }) && finding.detail.is_none() {
        finding = finding.with_detail(&source_of(suite, file, name).unwrap_or_default());
    }
    verdict.add(finding, &case, || None);
}

/// The text of a test, which says what it asked for.
fn source_of(suite: &TestSuite, file: &str, name: &str) -> Option<String> {
    let (source, declared) = (
        text_of_file(&suite.files.files, file)?,
        suite.framework.declared_name(name),
    );
    let items = suite.framework.items(file, &source);
    let range = items
        .into_iter()
        .find(|item| item.test() == Some(&declared))?
        .range;
    let indent = source[..range.start]
        .rsplit('\n')
        .next()
        .filter(|lead| lead.trim().is_empty());
    let lines = source[range].lines().map(|line| {
        line.strip_prefix(indent.unwrap_or_default())
            .unwrap_or(line)
    });
    Some(lines.collect::<Vec<_>>().join("\n"))
}
