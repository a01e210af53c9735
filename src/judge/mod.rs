//! Turns a built program and its source into a verdict on each check.

mod attempt;
mod behaviours;
mod case;
mod closing;
mod drivers;
mod evidence;
mod fault;
mod generated;
mod given;
mod hints;
mod ledger;
mod memory;
mod referee;
mod rules;
mod sanitizer;
mod trial;

pub use generated::reference_runs;
pub use ledger::{Ledger, Verdict};

use crate::build::Build;
use crate::error::Result;
use crate::launch::Program;
use crate::outcome::{Fact, Finding, Status};
use crate::run::{Record, Runner};
use crate::spec::{Exercise, Play, Scenario};
use drivers::Drivers;
use trial::Trial;

/// What judging needs besides the student's work.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub runner: &'a Runner,
    pub exercise: &'a Exercise,
    pub seed: u64,
    /// The teacher's solution, for generated scenarios.
    pub reference: Option<&'a Build<'a>>,
    /// Whether to stop at the first failure, when only pass or fail matters.
    pub fail_fast: bool,
}

/// The verdicts, and the hints that concern the exercise as a whole.
pub fn judge(setting: Setting, build: &Build) -> (Ledger, Vec<Finding>) {
    let mut trial = Trial::new(setting, build);
    if let Err(error) = rules::judge(setting.exercise, build, &mut trial.ledger) {
        let checks = setting.exercise.rules.iter().flat_map(|rule| rule.checks());
        checks.for_each(|check| {
            trial
                .ledger
                .conclude(check, Status::Error, Finding::from(&error))
        });
    }
    let drivers = Drivers::new(setting.exercise, build);
    drivers.prepared_during(|| {
        for scenario in &setting.exercise.scenarios {
            if let Err(error) = play(&mut trial, scenario, &drivers) {
                scenario.checks().iter().for_each(|check| {
                    trial
                        .ledger
                        .conclude(check, Status::Error, Finding::from(&error))
                });
            }
        }
    });
    behaviours::conclude(&mut trial);
    if let Some(check) = &setting.exercise.memory_check
        && let Err(error) = memory::judge(&mut trial, check)
    {
        trial
            .ledger
            .conclude(check, Status::Error, Finding::from(&error));
    }
    let hints = hints::find(&trial);
    (trial.ledger, hints)
}

/// Why a run that belongs to no scenario died, if it did.
pub fn cause_of_death(setting: Setting, build: &Build, record: &Record) -> Result<Option<Finding>> {
    fault::explain(&mut Trial::new(setting, build), None, record)
}

fn play<'a>(trial: &mut Trial<'a>, scenario: &'a Scenario, drivers: &Drivers) -> Result<()> {
    let program = match program_for(trial, scenario, drivers)? {
        Ok(program) => program,
        Err((status, reason)) => {
            scenario
                .checks()
                .iter()
                .for_each(|check| trial.ledger.conclude(check, status, reason.clone()));
            return Ok(());
        }
    };
    match &scenario.play {
        Play::Cases(cases) => cases.iter().try_for_each(|case| {
            case::play_and_record(
                trial,
                scenario,
                &scenario.check,
                &program,
                case,
                trial.setup(scenario),
            )
        }),
        Play::Generated(generator) => generated::play(trial, scenario, generator, &program),
        Play::Referee(referee) => referee::play(trial, scenario, referee, &program),
    }
}

fn program_for(
    trial: &Trial,
    scenario: &Scenario,
    drivers: &Drivers,
) -> Result<Result<Program, (Status, Finding)>> {
    Ok(match &scenario.driver {
        _ if trial.is_over() => Err((Status::Failed, Fact::NotRunLimits.into())),
        None => Ok(trial.build.program.clone()),
        Some(_) if trial.build.sources.is_none() => {
            Err((Status::Skipped, Fact::SkippedNoSource.into()))
        }
        Some(driver) => drivers
            .program(driver)?
            .map_err(|mismatch| (Status::Failed, mismatch)),
    })
}
