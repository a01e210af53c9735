//! Runs one file of tests on one program, as many times as it takes for a function that is missing,
//! crashes or loops to cost only its own tests.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::grade::judge::context::{Caller, Judge};
use crate::grade::judge::{fault, leaks};
use crate::lang::Driver;
use crate::lang::frameworks::{
    Item, ItemKind, TestFiles, TestReport, TestRequest, TestResult, cut, mentions,
};
use crate::model::error::{Error, Result};
use crate::model::launch::Program;
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding, Kind};
use crate::run::Record;
use crate::spec::{Scenario, TestSuite};

/// Each build that fails leaves more of the file out. After these, what is left fails too.
const MAX_BUILDS: usize = 60;
pub const MAX_OUTPUT_SHARES: usize = 16;

struct SuiteRun<'s, 'a> {
    judge: &'s mut Judge<'a>,
    scenario: &'a Scenario,
    suite: &'a TestSuite,
    /// Holds the teacher's files, less what the student's code does not fit.
    driver: Driver,
    /// The tests that were left out, and why, by their declared names.
    tests_left_out: IndexMap<String, Finding>,
    helpers_left_out: IndexMap<String, Finding>,
    played: SuiteResults,
}

#[derive(Default)]
pub struct SuiteResults {
    pub results: IndexMap<String, TestResult>,
    pub is_forged: bool,
    /// A command's report gave a test that its files no longer had.
    pub ignores_renaming: bool,
    /// Why the whole file could not be run as it is.
    pub first_misfit: Option<Finding>,
    pub leaking_runs: Vec<(Caller, Record)>,
}

/// Why the file does not build or load.
type Misfits = Vec<Finding>;

/// A command runs all its files at once.
pub fn files_to_run(suite: &TestSuite) -> &[String] {
    let roots = &suite.files.roots;
    &roots[..if suite.command.is_some() {
        roots.len().min(1)
    } else {
        roots.len()
    }]
}

/// With no list of `wanted` tests, the framework is asked for one.
pub fn play<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    suite: &'a TestSuite,
    file: &str,
    wanted: Option<Vec<String>>,
) -> Result<SuiteResults> {
    match &suite.command {
        Some(command) => super::command::play(judge, scenario, suite, command, wanted),
        None => SuiteRun::new(judge, scenario, suite, file).play(wanted),
    }
}

impl<'s, 'a> SuiteRun<'s, 'a> {
    fn new(
        judge: &'s mut Judge<'a>,
        scenario: &'a Scenario,
        suite: &'a TestSuite,
        file: &str,
    ) -> Self {
        Self {
            judge,
            scenario,
            suite,
            driver: Driver::of_tests(file, suite.files.clone()),
            tests_left_out: IndexMap::new(),
            helpers_left_out: IndexMap::new(),
            played: SuiteResults::default(),
        }
    }

    fn play(mut self, mut wanted: Option<Vec<String>>) -> Result<SuiteResults> {
        let has_list = wanted.is_some();
        let mut cause = Finding::from(Fact::TestSilent);
        for _ in 0..MAX_BUILDS {
            let Err(misfits) = self.build_and_run(&mut wanted)? else {
                cause = Fact::TestSilent.into();
                break;
            };
            cause = misfits.first().map_or(cause, unplaced);
            self.played.first_misfit.get_or_insert(cause.clone());
            if cause.kind == Kind::Unclear || !self.leave_out(&misfits) {
                break;
            }
        }
        let file = &self.driver.name;
        let mut names = wanted.unwrap_or_else(|| {
            let declared = self.suite.declared().into_iter();
            declared
                .filter(|(own, _)| own == file)
                .map(|(_, name)| name)
                .collect()
        });
        if !has_list {
            names.extend(self.tests_left_out.keys().cloned());
            names.retain(|name| self.suite.selects(file, name));
            // Tests that a macro or a base class holds must not vanish with a file that does not load.
            if names.is_empty()
                && self.played.first_misfit.is_some()
                && self.suite.declared().is_empty()
            {
                names.push(file.clone());
            }
        }
        let mut reported = std::mem::take(&mut self.played.results);
        for name in names {
            let result = reported.swap_remove(&name).unwrap_or_else(|| {
                TestResult::failed(self.why_left_out(&name).unwrap_or(&cause).clone())
            });
            self.played.results.entry(name).or_insert(result);
        }
        Ok(self.played)
    }

    fn why_left_out(&self, name: &str) -> Option<&Finding> {
        self.tests_left_out
            .get(&self.suite.framework.declared_name(name))
    }

    fn build_and_run(&mut self, wanted: &mut Option<Vec<String>>) -> Result<Result<(), Misfits>> {
        let program = match self.judge.build.project.with_driver(&self.driver)? {
            Ok(program) => program,
            Err(refusal) => return Ok(Err(refusal.findings)),
        };
        if wanted.is_none() {
            let (mut report, record) = self.ask(&program, None)?;
            let (Some(mut listed), []) = (report.listed.take(), &report.misfits[..]) else {
                report.misfits.push(self.cause_of_silence(&record)?);
                return Ok(Err(report.misfits));
            };
            listed.retain(|name| self.suite.selects(&self.driver.name, name));
            *wanted = Some(listed);
        }
        let wanted = wanted.get_or_insert_default();
        if let Err(misfits) = self.run_all(&program, wanted)? {
            return Ok(Err(misfits));
        }
        self.follow_renamed_instances(&program, wanted)?;
        self.run_all(&program, wanted)
    }

    /// The student's code may have a hand in the name of a parameter: a function's, or a random number.
    /// The instances that only this program lists then stand for those that it lacks.
    fn follow_renamed_instances(
        &mut self,
        program: &Program,
        wanted: &mut Vec<String>,
    ) -> Result<()> {
        let framework = self.suite.framework;
        let is_instance = |name: &str| framework.declared_name(name) != name;
        let mut lacking = wanted.clone();
        lacking.retain(|name| {
            let result = self.played.results.get(name);
            is_instance(name)
                && matches!(result, Some(TestResult::Failed(why)) if why.fact == Fact::TestSilent)
        });
        if lacking.is_empty() {
            return Ok(());
        }
        let mut listed = self.ask(program, None)?.0.listed.unwrap_or_default();
        lacking.retain(|name| !listed.contains(name));
        listed.retain(|name| {
            is_instance(name)
                && !wanted.contains(name)
                && self.suite.selects(&self.driver.name, name)
        });
        let renamed: Vec<_> = lacking
            .iter()
            .map(|name| framework.declared_name(name))
            .collect();
        for name in listed {
            let declared = framework.declared_name(&name);
            if let Some(at) = lacking
                .iter()
                .position(|old| framework.declared_name(old) == declared)
            {
                let old = lacking.remove(at);
                self.played.results.swap_remove(&old);
                wanted
                    .iter_mut()
                    .filter(|one| **one == old)
                    .for_each(|one| one.clone_from(&name));
            } else if renamed.contains(&declared) {
                wanted.push(name);
            }
        }
        Ok(())
    }

    /// Those that have no result yet.
    fn run_all(&mut self, program: &Program, wanted: &[String]) -> Result<Result<(), Misfits>> {
        let mut pending = wanted.to_vec();
        pending.retain(|name| self.why_left_out(name).is_none());
        loop {
            pending.retain(|name| !self.played.results.contains_key(name));
            let has_failure = || {
                self.played
                    .results
                    .values()
                    .any(|result| matches!(result, TestResult::Failed(_)))
            };
            if pending.is_empty()
                || self.played.is_forged
                || (self.judge.setting.fail_fast && has_failure())
            {
                return Ok(Ok(()));
            }
            let count = if self.suite.framework.isolates_tests() {
                1
            } else {
                pending.len()
            };
            let misfits = self.run(program, &pending[..count])?;
            if !misfits.is_empty() {
                return Ok(Err(misfits));
            }
        }
    }

    /// Unless the file does not load, at least one of these tests then has a result.
    fn run(&mut self, program: &Program, tests: &[String]) -> Result<Misfits> {
        let (mut report, record) = self.ask(program, Some(tests))?;
        if !report.misfits.is_empty() && report.results.is_empty() {
            return Ok(report.misfits);
        }
        let subject = Caller {
            driver: Some(self.driver.clone()),
            case: (tests.len() == 1).then(|| tests[0].clone()),
        };
        let is_explained =
            record.died() && report.unfinished.is_none() && !report.results.is_empty();
        let death = match is_explained {
            true => None,
            false => self
                .judge
                .observe_memory(self.scenario, &subject, &record)?,
        };
        if let Some(name) = report.unfinished {
            let finding = death.clone().unwrap_or(Fact::EndedInCall.into());
            report.results.insert(name, TestResult::failed(finding));
        }
        let has_failed = |result: &TestResult| matches!(result, TestResult::Failed(_));
        // A test that fails leaves early, and frees nothing.
        if !report.results.values().any(has_failed)
            && leaks::would_count(self.judge, &record)
            && self.judge.setting.exercise.leak_check.is_some()
        {
            self.played
                .leaking_runs
                .push((subject, record.without_folder()));
        }
        report.results.retain(|name, _| tests.contains(name));
        if report.results.is_empty() {
            let cause = match death {
                Some(death) => death,
                None => self.cause_of_silence(&record)?,
            };
            for name in tests {
                report
                    .results
                    .entry(name.clone())
                    .or_insert(TestResult::failed(cause.clone()));
            }
        }
        for (name, result) in report.results {
            let result = match result {
                TestResult::Failed(finding) => TestResult::failed(self.first_cause(*finding)),
                other => other,
            };
            self.played.results.insert(name, result);
        }
        Ok(Misfits::new())
    }

    fn ask(&mut self, program: &Program, tests: Option<&[String]>) -> Result<(TestReport, Record)> {
        let (framework, mut setup) = (self.suite.framework, self.judge.setup(self.scenario));
        let request = TestRequest::new(tests, setup.limits.cpu, &self.suite.files.files);
        let count = tests.map_or(1, <[_]>::len);
        // A framework that runs several tests bounds each itself, and this is only a backstop.
        let shares = if framework.isolates_tests() {
            count
        } else {
            2 * count + 1
        };
        setup.limits.cpu =
            framework.start_time() + setup.limits.cpu * u32::try_from(shares).unwrap_or(u32::MAX);
        setup.limits.output *= count.min(MAX_OUTPUT_SHARES);
        framework.ask(&request, &mut setup);
        let record = self
            .judge
            .setting
            .launcher
            .pipe(program, setup, [].into())?;
        let mut report = framework.read(&request, &record);
        if let Some(cause) = report.spec_fault.take() {
            return Err(Error::spec(
                &self.driver.name,
                message!("spec-tests-broken", cause = cause),
            ));
        }
        self.played.is_forged |= report.is_forged;
        self.judge.refused_call = self.judge.refused_call.or(record.refused_call);
        Ok((report, record))
    }

    fn cause_of_silence(&mut self, record: &Record) -> Result<Finding> {
        let fault = fault::explain(self.judge, Some(&self.driver), record)?;
        Ok(fault.unwrap_or(Fact::TestSilent.into()))
    }

    /// A helper that is missing because we left it out is not the student's to write.
    fn first_cause(&self, finding: Finding) -> Finding {
        match &finding.fact {
            Fact::FunctionMissing { name } => {
                self.helpers_left_out.get(name).cloned().unwrap_or(finding)
            }
            _ => finding,
        }
    }

    /// Cuts what each finding points at. False if that is nothing.
    fn leave_out(&mut self, misfits: &[Finding]) -> bool {
        let Some(before) = self.driver.tests.clone() else {
            return false;
        };
        let mut files = before.files.clone();
        for (path, content) in &mut files {
            let own: Vec<_> = misfits
                .iter()
                .filter(|finding| finding.file.as_ref() == Some(path))
                .collect();
            if own.is_empty() {
                continue;
            }
            let source = String::from_utf8_lossy(content).into_owned();
            let items = self.suite.framework.items(path, &source);
            let mut gone = Vec::new();
            for finding in own {
                for item in with_what_they_fill(blamed(&items, &source, finding), &items) {
                    let text = &source[item.range.clone()];
                    let inherited = self
                        .helpers_left_out
                        .iter()
                        .find(|(name, _)| mentions(text, name) && **name != item.name);
                    let cause =
                        inherited.map_or_else(|| unplaced(finding), |(_, cause)| cause.clone());
                    for test in items
                        .iter()
                        .filter(|inner| item.holds(inner) && *path == self.driver.name)
                    {
                        if let Some(name) = test.test() {
                            self.tests_left_out
                                .entry(name.to_owned())
                                .or_insert(cause.clone());
                        }
                    }
                    if item.test().is_none() {
                        self.helpers_left_out
                            .entry(item.name.clone())
                            .or_insert(cause);
                    }
                    gone.push(item);
                }
            }
            *content = cut(&source, &items, &gone).as_bytes().into();
        }
        let has_changed = files != before.files;
        self.driver.tests = Some(Arc::new(TestFiles {
            files,
            ..(*before).clone()
        }));
        has_changed
    }
}

/// The innermost items on a finding's line or, in a list of imports, the one that it names.
fn blamed<'i>(items: &'i [Item], source: &str, finding: &Finding) -> Vec<&'i Item> {
    let lines_before = finding.line.unwrap_or(0).saturating_sub(1) as usize;
    let mut lines = source.split_inclusive('\n');
    let start: usize = lines.by_ref().take(lines_before).map(str::len).sum();
    let end = start + lines.next().map_or(0, str::len);
    let is_there = |item: &&Item| {
        !matches!(item.kind, ItemKind::Import | ItemKind::Detail)
            && item.range.start < end
            && start < item.range.end
    };
    let there: Vec<_> = items.iter().filter(is_there).collect();
    let is_missing = |item: &&Item| {
        item.kind == ItemKind::Import
            && matches!(&finding.fact, Fact::FunctionMissing { name } if *name == item.name)
            && there
                .iter()
                .any(|holder| holder.kind == ItemKind::Helper && holder.holds(item))
    };
    if let Some(import) = items.iter().find(is_missing) {
        return vec![import];
    }
    let is_innermost = |item: &&Item| {
        !there
            .iter()
            .any(|inner| inner.range != item.range && item.holds(inner))
    };
    there.iter().copied().filter(is_innermost).collect()
}

/// A test that goes through a table would pass if the table stayed empty.
fn with_what_they_fill<'i>(mut blamed: Vec<&'i Item>, items: &'i [Item]) -> Vec<&'i Item> {
    let fillers = blamed.iter().filter(|item| item.kind == ItemKind::Filler);
    let filled: Vec<_> = fillers.copied().flat_map(|item| &item.defines).collect();
    blamed.extend(items.iter().filter(|item| {
        matches!(item.kind, ItemKind::Helper | ItemKind::Filler)
            && item.defines.iter().any(|name| filled.contains(&name))
    }));
    blamed
}

/// A line of the teacher's file is no place in the student's work.
fn unplaced(finding: &Finding) -> Finding {
    Finding {
        file: None,
        line: None,
        ..finding.clone()
    }
}
