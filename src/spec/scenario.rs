//! Validates a scenario.

use super::kind::{self, Lowering};
use super::reader::SpecReader;
use super::written::{self, Credit, items};
use super::{Check, Exercise, Scenario, files, matching};
use crate::lang::Driver;
use crate::model::error::Result;
use crate::model::launch::MAX_PINNED;
use crate::model::messages::message;
use crate::text::dialogue::Matching;

pub fn lower(
    reader: &SpecReader,
    written: &written::Scenario,
    exercise: &Exercise,
) -> Result<Scenario> {
    let check = Check {
        all_or_nothing: written.credit == Some(Credit::AllOrNothing),
        ..reader.check(written.common())?
    };
    let rand = written.rand.clone().unwrap_or_default();
    let fits_rand =
        rand.len() <= MAX_PINNED && rand.iter().all(|&draw| i32::try_from(draw).is_ok());
    reader.require(
        fits_rand,
        "rand",
        message!("spec-bad-rand", most = MAX_PINNED),
    )?;
    let exit = written.exit.unwrap_or_default();
    reader.require(
        (0..=255).contains(&exit),
        "exit",
        message!("spec-bad-choice", value = exit, valid = "0..255"),
    )?;
    let has_nul = items(&written.args).concat().contains('\0');
    reader.require(!has_nul, "args", message!("typed-control-character"))?;
    let driver = written.driver.as_ref().map(|name| {
        reader.text("driver", name).map(|source| Driver {
            name: name.0.clone(),
            source: source.into(),
            is_harness: false,
            tests: None,
        })
    });
    let (strict, tolerance) = (&written.strict, &written.tolerance);
    let matching = Matching {
        any_order: written.order.is_some(),
        ..matching::lower(reader, exercise.matching, written.mode, strict, tolerance)?
    };
    let has_build_limit = (written.limits.as_ref()).is_some_and(|limits| limits.build.is_some());
    reader.require(
        !has_build_limit,
        "limits",
        message!("spec-build-limit-in-scenario"),
    )?;
    let file_paths = files::shared(&written.files);
    Ok(Scenario {
        play: kind::lower(&Lowering {
            reader,
            written,
            exercise,
            check: &check,
            matching,
        })?,
        check,
        matching,
        limits: reader.limits(&written.limits, exercise.limits)?,
        seed: written.seed,
        rand,
        files: files::given(reader, &file_paths)?,
        tree: files::given_tree(reader, &file_paths)?,
        file_paths,
        env: files::variables(reader, files::shared(&written.env))?,
        trees: files::expected_trees(reader, &files::shared(&written.writes))?,
        exit: written.exit,
        writes: files::expected(reader, &files::shared(&written.writes))?,
        driver: driver.transpose()?,
    })
}
