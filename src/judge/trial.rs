//! One program on trial: what all the scenarios of an exercise share.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::evidence::Evidence;
use super::{Ledger, Setting, fault};
use crate::build::{Build, Driver, Instrumentation};
use crate::error::{Error, Result};
use crate::launch::{Program, Setup};
use crate::messages::message;
use crate::outcome::{Finding, Kind};
use crate::run::{Input, Record, State};
use crate::spec::Scenario;

/// After this many runs have hit a limit, the rest are not run.
pub const LIMIT_HITS: usize = 3;

/// A run that is worth repeating under the address sanitizer.
pub struct Sample<'a> {
    pub scenario: &'a Scenario,
    pub setup: Setup,
    pub inputs: Vec<Input>,
}

/// What the runs showed, for the hints.
#[derive(Default)]
pub struct Signs {
    pub rand_without_srand: bool,
    pub waited_without_prompt: bool,
    pub repeated_itself: bool,
    pub printed_zero: bool,
}

pub struct Trial<'a> {
    pub setting: Setting<'a>,
    pub build: &'a Build<'a>,
    pub ledger: Ledger,
    pub limit_hits: usize,
    pub signs: Signs,
    /// The longest run that ended on each distinct input.
    pub samples: Vec<Sample<'a>>,
    /// For each behaviour, by index: the turns that tested it, less those that should have and went astray.
    pub behaviours_tested: HashMap<usize, isize>,
    pub vocabulary: OnceCell<HashSet<String>>,
    pub explanations: Vec<(State, Finding)>,
    instrumented: HashMap<(bool, Option<&'a str>), Option<Program>>,
}

impl<'a> Trial<'a> {
    pub fn new(setting: Setting<'a>, build: &'a Build<'a>) -> Self {
        Self {
            setting,
            build,
            ledger: Ledger::default(),
            limit_hits: 0,
            signs: Signs::default(),
            samples: Vec::new(),
            behaviours_tested: HashMap::new(),
            vocabulary: OnceCell::new(),
            explanations: Vec::new(),
            instrumented: HashMap::new(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.limit_hits >= LIMIT_HITS || (self.setting.fail_fast && self.ledger.has_failure())
    }

    pub fn setup(&self, scenario: &Scenario) -> Setup {
        scenario.setup(self.setting.seed)
    }

    pub fn instrumented(
        &mut self,
        level: Instrumentation,
        driver: Option<&'a Driver>,
    ) -> Result<Option<Program>> {
        let key = (
            level == Instrumentation::Verbose,
            driver.map(|(name, _)| name.as_str()),
        );
        if let Some(known) = self.instrumented.get(&key) {
            return Ok(known.clone());
        }
        let built = self.build.instrumented(level, driver)?;
        Ok(self.instrumented.entry(key).or_insert(built).clone())
    }

    /// Takes note of a finished run, and returns its crash or the limit that it hit.
    pub fn observe(
        &mut self,
        scenario: &'a Scenario,
        record: &Record,
        needs_seed: bool,
    ) -> Result<Option<Finding>> {
        let fault = fault::explain(self, scenario.driver.as_ref(), record)?;
        let never_started = fault
            .as_ref()
            .is_some_and(|fault| fault.kind == Kind::MemoryLimit);
        if needs_seed && !record.observed.library_loaded && !never_started {
            return Err(Error::grader(message!("seed-not-fixed")));
        }
        self.limit_hits += usize::from(fault::hit_limit(record));
        self.signs.rand_without_srand |= record.observed.rand_without_srand;
        let before_input = &record.turns[..record.turns.len().saturating_sub(1)];
        self.signs.waited_without_prompt |= before_input
            .iter()
            .any(|turn| turn.output.is_empty() || turn.output.ends_with('\n'));

        let Some(check) = &self.setting.exercise.memory_check else {
            return Ok(fault);
        };
        match &fault {
            Some(fault) if (fault.kind == Kind::MemoryError || fault.fact.is_about_memory()) => {
                let evidence = || {
                    Some(Evidence::of(
                        record,
                        Some(usize::MAX),
                        scenario.driver.is_none(),
                    ))
                };
                self.ledger
                    .of(check)
                    .object_from(&scenario.check, fault.clone(), evidence);
            }
            Some(_) => {}
            None => self.keep_sample(Sample {
                scenario,
                setup: record.setup.clone(),
                inputs: record.inputs(),
            }),
        }
        Ok(fault)
    }

    fn keep_sample(&mut self, sample: Sample<'a>) {
        match self
            .samples
            .iter_mut()
            .find(|known| known.inputs.last() == sample.inputs.last())
        {
            Some(known) if known.inputs.len() < sample.inputs.len() => *known = sample,
            Some(_) => {}
            None => self.samples.push(sample),
        }
    }
}
