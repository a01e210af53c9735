//! Runs a suite through the spec's own command, which can be given no secret and no test of ours.

use indexmap::IndexMap;

use super::session::{MAX_OUTPUT_SHARES, SuiteResults};
use crate::grade::judge::context::Judge;
use crate::grade::judge::fault;
use crate::lang::frameworks::{
    TestRequest, TestResult, command_program, own_name, takes_a_test, with_tests_renamed,
};
use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::outcome::{Fact, Finding};
use crate::run::Record;
use crate::spec::{Scenario, TestSuite};

/// How many tests a whole run is given the time of.
const TESTS_OF_A_RUN: u32 = 20;
/// After so many tests in a row that give no result alone, the fault is not theirs.
const MAX_SILENT_RUNS: usize = 4;

type Results = IndexMap<String, TestResult>;

struct Runs<'r, 'a> {
    judge: &'r mut Judge<'a>,
    scenario: &'a Scenario,
    suite: &'a TestSuite,
    command: &'r str,
    is_forged: bool,
}

/// With no list of `wanted` tests, those that it reports make one.
pub fn play<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    suite: &'a TestSuite,
    command: &str,
    wanted: Option<Vec<String>>,
) -> Result<SuiteResults> {
    let mut runs = Runs {
        judge,
        scenario,
        suite,
        command,
        is_forged: false,
    };
    let mut played = SuiteResults::default();
    let (mut results, record) = runs.run(&suite.files.files, wanted.as_deref(), None)?;
    let wanted = match wanted {
        Some(wanted) => wanted,
        None if results.is_empty() => {
            played.first_misfit = Some(runs.cause_of_silence(&record)?);
            return Ok(played);
        }
        None => Vec::from_iter(
            results
                .keys()
                .filter(|name| suite.selects("", name))
                .cloned(),
        ),
    };
    runs.is_forged |= wanted
        .iter()
        .any(|name| is_contradicted(name, &results, &wanted));

    let (mut cause, mut silent_runs) = (None, 0);
    for name in &wanted {
        let result = match results.swap_remove(name) {
            Some(result) => result,
            None if takes_a_test(command) && silent_runs < MAX_SILENT_RUNS => {
                let (mut alone, record) = runs.run(&suite.files.files, None, Some(name))?;
                silent_runs = if alone.contains_key(name) {
                    0
                } else {
                    silent_runs + 1
                };
                match alone.swap_remove(name) {
                    Some(result) => result,
                    None => TestResult::failed(runs.cause_of_silence(&record)?),
                }
            }
            None => TestResult::failed(match cause.clone() {
                Some(cause) => cause,
                None => cause.insert(runs.cause_of_silence(&record)?).clone(),
            }),
        };
        played.results.insert(name.clone(), result);
    }
    played.ignores_renaming = runs.ignores_renaming(&played.results)?;
    played.is_forged = runs.is_forged;
    Ok(played)
}

/// Whether a test that is listed once passed, and then failed.
fn is_contradicted(name: &str, results: &Results, listed: &[String]) -> bool {
    let again = format!("{name} (2)");
    matches!(results.get(name), Some(TestResult::Passed))
        && matches!(results.get(&again), Some(TestResult::Failed(_)))
        && !listed.contains(&again)
}

impl Runs<'_, '_> {
    /// `alone` is the one test to ask the command for.
    fn run(
        &mut self,
        files: &Files,
        listed: Option<&[String]>,
        alone: Option<&str>,
    ) -> Result<(Results, Record)> {
        let (framework, setting) = (self.suite.framework, self.judge.setting);
        let mut program = command_program(
            self.judge.build,
            &setting.exercise.recipe,
            self.command,
            files,
        );
        program.args.push(alone.map_or("", own_name).to_owned());
        let mut setup = self.judge.setup(self.scenario);
        let request = TestRequest::new(listed, setup.limits.cpu, files);
        let shares = if alone.is_some() { 1 } else { TESTS_OF_A_RUN };
        setup.limits.cpu = framework.start_time() + setup.limits.cpu * shares;
        setup.limits.output *= MAX_OUTPUT_SHARES;
        let record = setting.launcher.pipe(&program, setup, [].into())?;
        let report = framework.read(&request, &record);
        self.is_forged |= report.is_forged && listed.is_some();
        self.judge.refused_call = self.judge.refused_call.or(record.refused_call);
        Ok((report.results, record))
    }

    fn cause_of_silence(&mut self, record: &Record) -> Result<Finding> {
        let fault = fault::explain(self.judge, None, record)?;
        Ok(fault.unwrap_or_else(|| Fact::TestSilent.with_detail(&record.errors)))
    }

    /// Runs the command again with other names for the tests that passed. That run gives no verdict.
    fn ignores_renaming(&mut self, results: &Results) -> Result<bool> {
        let passed = results
            .iter()
            .filter(|(_, result)| matches!(result, TestResult::Passed));
        let passed: Vec<_> = passed.map(|(name, _)| name.as_str()).collect();
        let (files, renamed) = with_tests_renamed(&self.suite.files.files, self.command, &passed);
        if renamed.is_empty() || self.is_forged {
            return Ok(false);
        }
        let (again, _) = self.run(&files, None, None)?;
        let still_passes = |name: &&str| matches!(again.get(*name), Some(TestResult::Passed));
        Ok(renamed.iter().any(still_passes))
    }
}
