//! A last wait for Enter in a piped run, where it shows as a stray prompt, or as a crash on ended input.

use std::io;

use super::closing;
use crate::run::{Input, Launcher, Record, RunState};
use crate::text::dialogue::as_seen;

/// If the output `fits` but for such a wait, makes the record what it would be without, and returns true.
pub fn forgive(
    launcher: &dyn Launcher,
    record: &mut Record,
    fits: impl Fn(&str) -> bool,
) -> io::Result<bool> {
    // An exception that nothing catches ends in one of these ways.
    let has_crashed = matches!(
        record.state,
        RunState::Exited(_) | RunState::Killed(libc::SIGABRT)
    ) && record.died();
    let printed = &record.turns[0].output;
    let answer = match closing::without_prompt(printed, true) {
        _ if fits(printed) && has_crashed => printed.clone(),
        Some(answer)
            if !fits(printed) && fits(&answer) && (has_crashed || !record.state.is_fault()) =>
        {
            answer
        }
        _ => return Ok(false),
    };
    let Some(lines) = record.as_typed_lines() else {
        return Ok(false);
    };
    // A pause ends on any line. A loop that stops at an empty one has not handled the end of its input.
    let mut state = record.state;
    for key in ["", "x"] {
        let inputs = [&lines[..], &[Input::Line(key.to_owned())]].concat();
        let rerun = launcher.replay(&record.program, record.setup.clone(), &inputs)?;
        let is_silent = rerun
            .turns
            .get(inputs.len())
            .is_some_and(|turn| as_seen(&turn.output).trim().is_empty());
        if !is_silent || rerun.state == RunState::Waiting || rerun.died() {
            return Ok(false);
        }
        state = rerun.state;
    }
    if answer != *printed {
        record.raw_output = answer.clone().into_bytes();
    }
    (record.turns[0].output, record.state) = (answer, state);
    record.errors.clear();
    Ok(true)
}
