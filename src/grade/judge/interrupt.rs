//! A dialogue that ends after Ctrl-C does not say whether the key is to end the program, or to be ignored
//! while it runs to its end: both print the same. The clock tells what a program did, and the reference what it should.

use super::context::Judge;
use crate::model::error::Result;
use crate::model::outcome::Fact;
use crate::run::{Input, Launcher, Record, RunState};
use crate::spec::Scenario;

/// What is wrong or doubtful with a run whose text was as expected.
pub fn fault_in(judge: &Judge, scenario: &Scenario, record: &Record) -> Result<Option<Fact>> {
    let launcher = &**judge.setting.launcher;
    if !ran_on(launcher, record)? {
        return Ok(None);
    }
    let reference = judge.setting.reference.and_then(|it| it.build());
    let program = match (reference, &scenario.driver) {
        (Some(reference), Some(driver)) => reference.project.with_driver(driver)?.ok(),
        (reference, _) => reference.map(|it| it.program.clone()),
    };
    let Some(program) = program else {
        return Ok(Some(Fact::InterruptPerhapsIgnored));
    };
    let expected = launcher.replay(&program, record.setup.clone(), &record.inputs())?;
    Ok((!ran_on(launcher, &expected)?).then_some(Fact::InterruptIgnored))
}

/// Whether a run whose last input was Ctrl-C took about as long to end as it does without the key.
fn ran_on(launcher: &dyn Launcher, record: &Record) -> Result<bool> {
    let mut inputs = record.inputs();
    let has_ended = |record: &Record| matches!(record.state, RunState::Exited(_));
    let pressed = record.last_turn_span.start;
    let with_key = record.last_turn_span.end - pressed;
    if inputs.pop() != Some(Input::Interrupt) || !has_ended(record) || with_key.is_zero() {
        return Ok(false);
    }
    let mut setup = record.setup.clone();
    // A turn that never comes, so that the clock is kept in the same way.
    setup.interrupts.pop();
    setup.interrupts.push(usize::MAX);
    let alone = launcher.replay(&record.program, setup, &inputs)?;
    let without_key = alone.last_turn_span.end.saturating_sub(pressed);
    // A handler that does nothing still cuts one sleep short.
    Ok(has_ended(&alone) && with_key >= without_key * 3 / 4)
}
