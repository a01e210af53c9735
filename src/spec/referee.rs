//! A scenario that a script plays and judges.

use std::sync::Arc;

use indexmap::IndexMap;

use super::kind::Lowering;
use super::script::Scripts;
use super::written::{self, items};
use super::{Check, Play, question};
use crate::model::error::Result;
use crate::model::messages::{Text, message};
use crate::text::reading::words::WordLists;

#[derive(Debug)]
pub struct Referee {
    pub scripts: Scripts,
    pub words: Arc<WordLists>,
    pub reasons: Arc<IndexMap<String, Text>>,
    pub checks: Vec<Check>,
    pub args: Vec<String>,
}

pub fn lower(scenario: &Lowering) -> Result<Play> {
    let Lowering {
        reader,
        written,
        check: own,
        ..
    } = scenario;
    let names = items(&written.referee);
    reader.require(!names.is_empty(), "referee", message!("spec-empty-list"))?;
    if written.checks.is_some() {
        reader.exclude(
            "checks",
            &[
                ("weight", written.weight.is_some()),
                ("cap", written.cap.is_some()),
            ],
        )?;
    }
    let check = |written: &written::RefereeCheck| {
        let check = reader.inside(&written.id).check(written.common())?;
        Ok(Check {
            visibility: check.visibility.max(own.visibility),
            all_or_nothing: own.all_or_nothing,
            hint: check.hint.or(own.hint.clone()),
            ..check
        })
    };
    let settings = written.settings.clone().unwrap_or_default();
    Ok(Play::Referee(Referee {
        scripts: Scripts::load(names, settings, |name| reader.text("referee", name))?,
        words: question::word_lists(reader, &written.words)?.into(),
        reasons: written.reasons.clone().unwrap_or_default().into(),
        checks: written
            .checks
            .iter()
            .flatten()
            .map(check)
            .collect::<Result<_>>()?,
        args: items(&written.args).to_vec(),
    }))
}
