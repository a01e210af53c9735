//! One program being judged: what all the scenarios of an exercise share.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{Ledger, Programs, Setting, fault, leaks, loops};
use crate::lang::{Build, Driver, Symptoms};
use crate::model::error::{Error, Result};
use crate::model::launch::Setup;
use crate::model::messages::message;
use crate::model::outcome::{Evidence, Fact, Finding, Kind, Status};
use crate::model::source::Refusal;
use crate::run::{Input, Record};
use crate::spec::Scenario;

/// After this many runs of a scenario have hit a limit, its other cases are not run.
pub const LIMIT_HITS: usize = 3;

/// What a run calls the student's code through, if not their own `main`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Caller {
    pub driver: Option<Driver>,
    /// The name of a function test.
    pub case: Option<String>,
}

/// All that tells one run from another, and that is needed to repeat it.
#[derive(PartialEq, Eq, Hash)]
pub struct PlayedRun {
    pub subject: Caller,
    pub setup: Setup,
    pub inputs: Vec<Input>,
}

pub struct Judge<'a> {
    pub setting: Setting<'a>,
    pub build: &'a Build<'a>,
    pub programs: &'a Programs<'a>,
    pub ledger: Ledger,
    /// In the scenario that is being played.
    pub limit_hits: usize,
    /// Likewise: the first call that the sandbox refused.
    pub refused_call: Option<&'static str>,
    pub crash_reruns: usize,
    /// Why a child crashed in the last run, if one did and the run went on.
    pub child_crash: Option<Finding>,
    pub has_examined_a_loop: bool,
    /// Whether a run has ended whose leaks, had it any, would be known.
    pub has_watched_heap: bool,
    pub may_flush_late: bool,
    pub symptoms: Symptoms,
    /// Causes that a rerun has shown, in any language.
    pub hints: Vec<Finding>,
    /// Each distinct run that did not die, for the memory and race checks, with the least hidden scenario that played it.
    pub runs: IndexMap<PlayedRun, &'a Scenario>,
    /// For each behaviour, by index: one more for each turn that tested it, and one less for each turn
    /// that should have, but failed for another reason.
    pub behaviours_tested: HashMap<usize, isize>,
    pub vocabulary: OnceCell<HashSet<String>>,
}

impl<'a> Judge<'a> {
    pub fn new(programs: &'a Programs<'a>) -> Self {
        let (setting, build) = (programs.setting, programs.build);
        Self {
            setting,
            build,
            programs,
            ledger: Ledger::default(),
            limit_hits: 0,
            refused_call: None,
            crash_reruns: 0,
            child_crash: None,
            has_examined_a_loop: false,
            has_watched_heap: false,
            may_flush_late: setting
                .exercise
                .recipe
                .language
                .profile()
                .may_flush_late(&build.code),
            symptoms: Symptoms::default(),
            hints: Vec::new(),
            runs: IndexMap::new(),
            behaviours_tested: HashMap::new(),
            vocabulary: OnceCell::new(),
        }
    }

    /// Ends a scenario. Its limits cost no other, and what failed after a refusal is for a teacher to judge.
    pub fn close(&mut self, scenario: &Scenario) {
        self.limit_hits = 0;
        if let Some(call) = self.refused_call.take() {
            for check in scenario.checks() {
                self.ledger.of(check).note_refusal(call);
            }
        }
    }

    pub fn is_over(&self) -> bool {
        self.limit_hits >= LIMIT_HITS || self.has_failed_fast()
    }

    pub fn has_failed_fast(&self) -> bool {
        self.setting.fail_fast && self.ledger.has_failure()
    }

    /// For a check that draws on runs and got none: the fate of the scenarios, if that is the reason.
    pub fn why_nothing_ran(&self) -> Option<Refusal> {
        let checks = self
            .setting
            .exercise
            .scenarios
            .iter()
            .flat_map(Scenario::checks);
        let worst = checks.map(|check| self.ledger.status(check)).max()?;
        (worst > Status::Passed || self.is_over())
            .then(|| Refusal::new(worst.max(Status::Failed), Fact::NotRunEarlierFailure))
    }

    pub fn setup(&self, scenario: &Scenario) -> Setup {
        scenario.setup(self.setting.seed)
    }

    pub fn hint(&mut self, fact: Fact) {
        if self.hints.iter().all(|known| known.fact != fact) {
            self.hints.push(fact.into());
        }
    }

    /// Takes note of a finished run, and returns its crash or the limit that it hit.
    pub fn observe(
        &mut self,
        scenario: &'a Scenario,
        record: &Record,
        needs_seed: bool,
    ) -> Result<Option<Finding>> {
        let subject = Caller {
            driver: scenario.driver.clone(),
            case: None,
        };
        let fault = self.observe_memory(scenario, &subject, record)?;
        if leaks::would_count(self, record) {
            leaks::observe(self, scenario, &subject, record);
        }
        let never_started = fault
            .as_ref()
            .is_some_and(|fault| fault.kind == Kind::MemoryLimit);
        if needs_seed && !record.observed.library_loaded && !never_started {
            return Err(Error::grader(message!("seed-not-fixed")));
        }
        self.limit_hits += usize::from(record.hit_limit());
        if record.refused_call.is_some() {
            return Ok(fault);
        }
        self.symptoms.rand_without_srand |=
            record.observed.rand_without_srand && record.setup.rand.is_empty();
        let before_input = &record.turns[..record.turns.len().saturating_sub(1)];
        self.symptoms.waited_without_prompt |= before_input
            .iter()
            .any(|turn| turn.output.is_empty() || turn.output.ends_with('\n'));
        if scenario.check.visibility.is_visible() {
            loops::examine(self, record)?;
        }
        Ok(fault)
    }

    /// The part of [`Self::observe`] that any run needs: why it died, and what it means for the memory check.
    pub fn observe_memory(
        &mut self,
        scenario: &'a Scenario,
        subject: &Caller,
        record: &Record,
    ) -> Result<Option<Finding>> {
        let fault = fault::explain(self, subject.driver.as_ref(), record)?;
        self.refused_call = self.refused_call.or(record.refused_call);
        self.child_crash = match (&fault, record.refused_call) {
            (None, None) => fault::in_child(self, subject.driver.as_ref(), record)?,
            _ => None,
        };
        if fault.is_some() && record.refused_call.is_some() {
            return Ok(fault);
        }
        let Some(check) = &self.setting.exercise.memory_check else {
            if fault.is_none() && self.setting.exercise.race_check.is_some() {
                self.keep_run(scenario, subject, record);
            }
            return Ok(fault);
        };
        let is_about_memory =
            |cause: &Finding| cause.kind == Kind::MemoryError || cause.fact.is_about_memory();
        let in_child = self.child_crash.clone().filter(is_about_memory);
        match fault.as_ref().or(in_child.as_ref()) {
            Some(fault) if is_about_memory(fault) => {
                let evidence = || {
                    Some(Evidence::of(
                        record,
                        Some(usize::MAX),
                        subject.driver.is_none(),
                    ))
                };
                self.ledger.of(check).object_from(
                    &scenario.check,
                    Finding {
                        case: subject.case.clone(),
                        ..fault.clone()
                    },
                    evidence,
                );
            }
            Some(_) => {}
            None => self.keep_run(scenario, subject, record),
        }
        Ok(fault)
    }

    fn keep_run(&mut self, scenario: &'a Scenario, subject: &Caller, record: &Record) {
        let run = PlayedRun {
            subject: subject.clone(),
            setup: record.setup.clone(),
            inputs: record.inputs(),
        };
        let known = self.runs.entry(run).or_insert(scenario);
        if scenario.check.visibility < known.check.visibility {
            *known = scenario;
        }
    }
}
