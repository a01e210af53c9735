//! `bareme play`

use std::path::PathBuf;
use std::sync::Arc;

use super::ExitStatus;
use super::by_hand::{self, GameArgs};
use crate::grade::Machine;
use crate::grade::submission::Submission;
use crate::model::error::Result;
use crate::model::messages::Lang;
use crate::spec::{Assignment, Scenario};

/// Play a program by hand, under the seed of a game that failed
#[derive(clap::Args)]
pub struct Args {
    /// A bundled assignment, or the path of an assignment.yaml or of its folder
    assignment: PathBuf,
    /// A folder, an archive or one source file
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let assignment = Assignment::load(&args.assignment)?;
    let exercise = assignment.select_one(args.game.exercise.as_slice())?;
    let scenarios = exercise.select_scenarios(args.game.scenario.as_deref())?;
    let files = by_hand::first_of_each(scenarios.iter().copied().flat_map(files_of));
    let machine = Machine::new(true)?;
    let Some(build) = by_hand::build(
        &machine,
        &assignment,
        exercise,
        &Submission::load(&args.path)?,
        lang,
    )?
    else {
        return Ok(ExitStatus::NotPassed);
    };
    let record = by_hand::play(
        &machine.runner,
        &build.program,
        args.game.setup(exercise, &scenarios, files),
        lang,
    )?;
    let ended_well = by_hand::ended_well(&machine, exercise, &build, &record, lang)?;
    Ok(if ended_well {
        ExitStatus::Success
    } else {
        ExitStatus::NotPassed
    })
}

/// A scenario's own, and those of its first case.
fn files_of(scenario: &Scenario) -> impl Iterator<Item = &(String, Arc<[u8]>)> {
    let first = scenario.cases().iter().take(1);
    scenario
        .files
        .iter()
        .chain(first.flat_map(|case| &case.files))
}
