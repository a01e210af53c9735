//! Turns a built program and its source into a verdict on each check.

mod attempt;
mod behaviours;
mod calls;
mod case;
mod closing;
mod context;
mod evidence;
mod failed_run;
mod fault;
mod files;
mod frameworks;
mod generated;
mod given;
mod interrupt;
mod leaks;
mod ledger;
mod lint;
mod loops;
mod memory;
mod pause;
mod programs;
mod question;
mod races;
mod referee;
mod remarks;
mod rules;
mod symptoms;
#[cfg(test)]
mod tests;
mod trees;

pub use calls::{Answer, CallRunner, ReferenceCalls, reference_answers, visible_failed_calls};
pub use failed_run::{FailedRun, FaultInTurn};
pub use frameworks::{TestLists, listed_tests};
pub use generated::reference_runs;
pub use lint::lint;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::lang::Build;
use crate::model::error::Result;
use crate::model::launch::Program;
use crate::model::outcome::{Fact, Finding, Kind, Verdict, Verdicts};
use crate::model::source::{Refusal, Step};
use crate::run::{Launcher, Record};
use crate::spec::{Exercise, Play, Scenario};
use context::Judge;
use ledger::Ledger;
use programs::Programs;

/// What judging needs besides the student's work.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub launcher: &'a Arc<dyn Launcher>,
    pub exercise: &'a Exercise,
    pub seed: u64,
    pub reference: Option<&'a dyn Reference>,
    /// Whether to stop at the first failure, when only pass or fail matters.
    pub fail_fast: bool,
}

/// The teacher's solution: it answers generated scenarios, and tells whose fault a failed build is.
pub trait Reference: Sync {
    /// Built when first asked for. `None` if it does not build.
    fn build(&self) -> Option<&Build<'_>>;

    fn calls(&self) -> &ReferenceCalls;

    fn test_lists(&self) -> &TestLists;
}

pub fn judge(setting: Setting, build: &Build) -> Verdicts {
    judge_and_keep_failure(setting, build).0
}

pub fn judge_and_keep_failure(setting: Setting, build: &Build) -> (Verdicts, Option<FailedRun>) {
    let exercise = setting.exercise;
    let programs = Programs::new(setting, build);
    let mut judge = Judge::new(&programs);
    programs.prepared_during(|| {
        let judged = rules::judge(exercise, build, &mut judge.ledger);
        let rules = exercise.rules.iter().flat_map(|rule| rule.checks());
        judge.ledger.conclude_if_stopped(rules, judged);
        play_all(&mut judge);
    });
    if let Some(check) = &exercise.race_check {
        let judged = races::judge(&mut judge, check);
        judge.ledger.conclude_if_stopped([check], judged);
    }
    if let Some(check) = &exercise.memory_check {
        let judged = memory::judge(&mut judge, check);
        judge.ledger.conclude_if_stopped([check], judged);
    }
    if let Some(check) = &exercise.leak_check {
        let judged = leaks::conclude(&mut judge, check);
        judge.ledger.conclude_if_stopped([check], judged);
    }
    let mut findings = build.findings.clone();
    if let Some(check) = &exercise.warning_check {
        rules::judge_warnings(check, build, &mut findings, &mut judge.ledger);
    }
    findings.extend(symptoms::hints(&judge));
    let failed_run = judge.ledger.failed_run.take();
    let verdicts = Verdicts {
        refused: None,
        files: build.code.iter().map(|(name, _)| name.clone()).collect(),
        allowances: build
            .allowances
            .iter()
            .map(|repair| format!("{repair:?}").to_lowercase())
            .collect(),
        findings,
        checks: judge.ledger.into_verdicts(),
    };
    (verdicts, failed_run)
}

/// The verdicts that plain runs give, by check, with no rule judged and no sanitized build.
pub fn judge_runs(setting: Setting, build: &Build) -> BTreeMap<String, Verdict> {
    let programs = Programs::new(setting, build);
    let mut judge = Judge::new(&programs);
    play_all(&mut judge);
    judge.ledger.into_verdicts()
}

/// Whether a program passes the scenarios that run it by itself, and how many of its runs hit a limit.
pub fn try_scenarios(setting: Setting, build: &Build) -> (bool, usize) {
    let programs = Programs::new(setting, build);
    let mut judge = Judge::new(&programs);
    let scenarios = setting.exercise.scenarios.iter();
    let mut by_itself = scenarios.filter(|scenario| !scenario.calls_functions());
    let passes = by_itself.all(|scenario| {
        matches!(play(&mut judge, scenario), Ok(Ok(()))) && !judge.ledger.has_failure()
    });
    (passes, judge.limit_hits)
}

/// How many cases of one scenario a program fails, and how many of those by running out of time.
pub fn failed_cases(
    setting: Setting,
    scenario: &Scenario,
    build: &Build,
) -> Option<(usize, usize)> {
    let programs = Programs::new(setting, build);
    let mut judge = Judge::new(&programs);
    play(&mut judge, scenario).ok()?.ok()?;
    let verdict = judge.ledger.of(&scenario.check);
    let late = verdict
        .findings
        .iter()
        .filter(|finding| finding.kind == Kind::TimeLimit);
    Some((
        verdict.cases.total - verdict.cases.passed,
        late.map(|finding| 1 + finding.alike).sum(),
    ))
}

/// Why a run that belongs to no scenario died, if it did.
pub fn cause_of_death(setting: Setting, build: &Build, record: &Record) -> Result<Option<Finding>> {
    fault::explain(
        &mut Judge::new(&Programs::new(setting, build)),
        None,
        record,
    )
}

fn play_all(judge: &mut Judge) {
    for scenario in &judge.setting.exercise.scenarios {
        let played = play(judge, scenario);
        judge.ledger.conclude_if_stopped(scenario.checks(), played);
        judge.close(scenario);
    }
    behaviours::conclude(judge);
}

fn play<'a>(judge: &mut Judge<'a>, scenario: &'a Scenario) -> Step<()> {
    if let Play::Calls(calls) = &scenario.play {
        return calls::play(judge, scenario, calls);
    }
    if let Play::Tests(suite) = &scenario.play {
        return frameworks::play(judge, scenario, suite);
    }
    let program = match program_for(judge, scenario)? {
        Ok(program) => program,
        Err(refusal) => return Ok(Err(refusal)),
    };
    match &scenario.play {
        Play::Cases(cases) => {
            for case in cases {
                let setup = judge.setup(scenario);
                case::play_and_record(judge, scenario, &scenario.check, &program, case, setup)?;
            }
        }
        Play::Calls(_) | Play::Tests(_) => {}
        Play::Generated(generator) => generated::play(judge, scenario, generator, &program)?,
        Play::Questions(questions) => question::play(judge, scenario, questions, &program)?,
        Play::Model(model) => referee::model::play(judge, scenario, model, &program)?,
        Play::Referee(referee) => referee::play(judge, scenario, referee, &program)?,
    }
    Ok(Ok(()))
}

fn program_for(judge: &Judge, scenario: &Scenario) -> Step<Program> {
    match &scenario.driver {
        _ if judge.is_over() => Ok(Err(Refusal::failed(Fact::NotRunLimits))),
        Some(driver) => judge.programs.under_driver(driver),
        None => Ok(Ok(judge.build.program.clone())),
    }
}
