//! Finds a first dialogue for a solution that has none.

use crate::grade::DEFAULT_SEED;
use crate::model::error::Result;
use crate::model::launch::{Limits, Program, Setup};
use crate::run::{Input, Launcher, Record, RunState, Runner};

/// Whether a program ends at once without a word, as a script does that only defines functions.
pub fn is_idle(runner: &Runner, program: &Program, limits: Limits) -> Result<bool> {
    let setup = Setup {
        limits,
        ..Setup::default()
    };
    let record = runner.replay(program, setup, &[])?;
    let is_silent = record
        .turns
        .iter()
        .all(|turn| turn.output.trim().is_empty());
    Ok(record.state == RunState::Exited(0) && is_silent)
}

/// Plays a program to its end: with the teacher's lines, or else with the first sample input that gets there.
pub fn first_run(
    runner: &Runner,
    program: &Program,
    limits: Limits,
    typed: &[String],
) -> Result<Option<Record>> {
    let lines = |text: &str| {
        text.split(' ')
            .map(|line| Input::Line(line.to_owned()))
            .collect::<Vec<_>>()
    };
    let samples = if typed.is_empty() {
        let counting = (0..=1000).map(|number| Input::Line(number.to_string()));
        vec![
            lines("5 3 8 2 7 4 9 1 6 10 12 11"),
            lines("5 3 0"),
            lines("5 3 -1"),
            lines("5 3 q"),
            [lines("5 3"), vec![Input::End]].concat(),
            lines("5").into_iter().chain(counting).collect(),
        ]
    } else {
        vec![
            typed
                .iter()
                .cloned()
                .map(Input::Line)
                .chain([Input::End])
                .collect(),
        ]
    };
    for inputs in samples {
        let setup = Setup {
            seed: DEFAULT_SEED,
            limits,
            ..Setup::default()
        };
        let record = runner.replay(program, setup, &inputs)?;
        let speaks = record
            .turns
            .iter()
            .any(|turn| !turn.output.trim().is_empty());
        if record.state == RunState::Exited(0) && speaks {
            return Ok(Some(record));
        }
    }
    Ok(None)
}
