//! Tells, by trying other input, whether an endless loop comes from input that has ended or that is
//! never read.

use std::time::Duration;

use super::context::Judge;
use crate::model::error::Result;
use crate::model::outcome::Fact;
use crate::run::sandbox::Limit;
use crate::run::{Input, Record, RunState};

/// A rerun that loops too must not cost the whole limit again.
const PATIENCE: Duration = Duration::from_millis(200);

fn loops(record: &Record) -> bool {
    matches!(
        record.state,
        RunState::Flooded | RunState::Exceeded(Limit::Cpu)
    )
}

pub fn examine(judge: &mut Judge, record: &Record) -> Result<()> {
    if !loops(record) || judge.setting.fail_fast || judge.has_examined_a_loop {
        return Ok(());
    }
    judge.has_examined_a_loop = true;
    let Some(mut lines) = record.as_typed_lines() else {
        return Ok(());
    };
    let mut setup = record.setup.clone();
    setup.limits.cpu = setup.limits.cpu.min(PATIENCE);
    let launcher = judge.setting.launcher;
    let replay = |lines: &[Input]| launcher.replay(&record.program, setup.clone(), lines);

    if matches!(record.inputs().last(), Some(Input::End | Input::Piped(_))) {
        let without_end = replay(&lines)?;
        if without_end.state == RunState::Waiting {
            judge.hint(Fact::HintEndedInput);
        }
        if !loops(&without_end) {
            return Ok(());
        }
        lines = without_end.inputs();
    }
    let Some(Input::Line(text)) = lines.pop() else {
        return Ok(());
    };
    if text
        .split_whitespace()
        .all(|word| word.parse::<i64>().is_ok())
    {
        return Ok(());
    }
    let instead = |line: &str| replay(&[&lines[..], &[Input::Line(line.to_owned())]].concat());
    if loops(&instead("~")?) && !loops(&instead("1")?) {
        judge.symptoms.loops_after = Some(text);
    }
    Ok(())
}
