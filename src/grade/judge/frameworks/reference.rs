//! The list of a suite's tests, which a run of the reference fixes once for a whole class.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::session::{self, files_to_run};
use crate::grade::judge::context::{Caller, Judge};
use crate::grade::judge::{Programs, Setting};
use crate::lang::Build;
use crate::lang::frameworks::{TestResult, imitates_a_report};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message};
use crate::model::outcome::{Fact, Kind};
use crate::spec::{Scenario, TestSuite};

#[derive(Default)]
pub struct TestList {
    /// By file and name.
    tests: Vec<(String, String)>,
    /// The runs that leave blocks unfreed whoever's code they call, by file and case.
    leaking: Vec<(String, Option<String>)>,
    pub imitates_a_report: bool,
    pub ignores_renaming: bool,
}

type LazyList = Arc<OnceLock<Result<Arc<TestList>>>>;

/// By scenario.
#[derive(Default)]
pub struct TestLists(Mutex<HashMap<String, LazyList>>);

impl TestList {
    pub fn tests_of(&self, file: &str) -> Vec<String> {
        let tests = self.tests.iter().filter(|(own, _)| own == file);
        tests.map(|(_, name)| name.clone()).collect()
    }

    pub fn leaks_in(&self, file: &str, subject: &Caller) -> bool {
        let is_alike = |case: &Option<String>| {
            case.is_none() || subject.case.is_none() || *case == subject.case
        };
        self.leaking
            .iter()
            .any(|(own, case)| own == file && is_alike(case))
    }
}

/// `None` when there is no reference, and the teacher's files have the last word.
pub fn list(
    setting: Setting,
    scenario: &Scenario,
    suite: &TestSuite,
) -> Result<Option<Arc<TestList>>> {
    if let Some(names) = &suite.listed {
        let mut list = TestList::default();
        for file in files_to_run(suite) {
            let start = suite.whole_name(file, "");
            let own = names.iter().filter_map(|name| name.strip_prefix(&start));
            list.tests
                .extend(own.map(|name| (file.clone(), name.to_owned())));
        }
        return Ok(Some(list.into()));
    }
    let Some((reference, build)) = setting
        .reference
        .and_then(|reference| Some((reference, reference.build()?)))
    else {
        return Ok(None);
    };
    let mut slots = reference
        .test_lists()
        .0
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let slot = slots.entry(scenario.check.id.clone()).or_default().clone();
    drop(slots);
    slot.get_or_init(|| run(setting, scenario, suite, build).map(Arc::new))
        .clone()
        .map(Some)
}

/// The whole names of the tests, for an export that goes without the reference.
pub fn listed_tests(
    setting: Setting,
    scenario: &Scenario,
    suite: &TestSuite,
) -> Result<Option<Vec<String>>> {
    let names = |list: Arc<TestList>| {
        list.tests
            .iter()
            .map(|(file, name)| suite.whole_name(file, name))
            .collect()
    };
    Ok(list(setting, scenario, suite)?.map(names))
}

fn run(
    setting: Setting,
    scenario: &Scenario,
    suite: &TestSuite,
    build: &Build,
) -> Result<TestList> {
    let setting = Setting {
        fail_fast: false,
        ..setting
    };
    let programs = Programs::new(setting, build);
    let mut judge = Judge::new(&programs);
    let fault = |cause| Error::spec(&scenario.check.id, cause);
    let mut list = TestList {
        imitates_a_report: imitates_a_report(build),
        ..TestList::default()
    };
    let mut seen = Vec::new();
    for file in files_to_run(suite) {
        let played = session::play(&mut judge, scenario, suite, file, None)?;
        list.ignores_renaming |= played.ignores_renaming;
        let misfit = |case: &str, cause: String| {
            fault(message!(
                "spec-case-fails-reference",
                case = case,
                cause = cause
            ))
        };
        if let Some(finding) = played.first_misfit {
            // What a command wrote on its standard error.
            let errors = suite.command.as_ref().and(finding.detail.as_deref());
            let first = errors
                .and_then(|text| text.lines().next())
                .unwrap_or_default();
            let cause = format!("{} {first}", finding.say(Lang::En));
            return Err(misfit(file, cause.trim_end().to_owned()));
        }
        if played.is_forged {
            return Err(misfit(file, Fact::ReportForged.message().say(Lang::En)));
        }
        for (name, result) in played.results {
            seen.push((file, name.clone()));
            match result {
                TestResult::Skipped => {}
                TestResult::Failed(finding) if finding.fact == Fact::TestSkipped => {}
                TestResult::Failed(finding)
                    if matches!(finding.kind, Kind::BuildFailed | Kind::Unclear) =>
                {
                    return Err(misfit(&name, finding.say(Lang::En)));
                }
                _ => list.tests.push((file.clone(), name)),
            }
        }
        let leaking = played
            .leaking_runs
            .into_iter()
            .filter(|(_, record)| !build.project.leaks(record).is_empty());
        list.leaking
            .extend(leaking.map(|(subject, _)| (file.clone(), subject.case)));
    }
    for (text, pattern) in &suite.only {
        if !seen
            .iter()
            .any(|(file, name)| suite.matches(pattern, file, name))
        {
            return Err(fault(message!("spec-only-no-run", pattern = text)));
        }
    }
    Ok(list)
}
