//! Validates a scenario's file of `tests`.

use super::Play;
use super::kind::Lowering;
use crate::lang::functions::Suite;
use crate::model::error::Result;
use crate::model::messages::message;

pub fn lower_tests(scenario: &Lowering) -> Result<Play> {
    let Lowering {
        reader,
        written,
        exercise,
        ..
    } = scenario;
    let name = written.tests.as_deref().unwrap_or_default();
    let file = exercise
        .recipe
        .language
        .test_file(reader.text("tests", name)?);
    let file = file.filter(|file| !file.tests.is_empty());
    let file = file.ok_or_else(|| reader.error("tests", message!("spec-no-tests", name = name)))?;
    Ok(Play::Functions(Suite::Tests(file)))
}
