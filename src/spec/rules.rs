//! Validates a rule on the source.

use super::reader::Reader;
use super::written::{self, Many, items};
use super::{Given, Hole, Rule, RuleKind};
use crate::lang::syntax::{Construct, Grammar, Token};
use crate::model::error::Result;
use crate::model::messages::message;

pub fn lower(reader: &Reader, written: &written::Rule, grammar: &dyn Grammar) -> Result<Rule> {
    let reader = &reader.inside(&written.id);
    let kinds = [
        ("given", written.given.is_some()),
        ("require", written.require.is_some()),
        ("forbid", written.forbid.is_some()),
    ];
    let key = reader.one_of(&kinds)?;
    let kind = if let Some(file) = &written.given {
        RuleKind::Given(given(
            reader,
            written,
            reader.text("given", file)?,
            grammar,
        )?)
    } else {
        reader.exclude(
            key,
            &[
                ("only", written.only.is_some()),
                ("holes", written.holes.is_some()),
            ],
        )?;
        match key {
            "require" => RuleKind::Require(constructs(reader, key, &written.require)?),
            _ => RuleKind::Forbid(constructs(reader, key, &written.forbid)?),
        }
    };
    Ok(Rule {
        check: reader.check(written.common())?,
        kind,
    })
}

fn constructs(reader: &Reader, key: &str, names: &Option<Many>) -> Result<Vec<Construct>> {
    reader.require(!items(names).is_empty(), key, message!("spec-empty-list"))?;
    let unknown = |name| {
        reader.error(
            key,
            message!(
                "spec-bad-construct",
                value = name,
                valid = Construct::names()
            ),
        )
    };
    items(names)
        .iter()
        .map(|name| Construct::parse(name).ok_or_else(|| unknown(name)))
        .collect()
}

fn given(
    reader: &Reader,
    written: &written::Rule,
    text: String,
    grammar: &dyn Grammar,
) -> Result<Given> {
    let (mut holes, mut lexable) = (Vec::new(), text.clone());
    let stand_in = |index: usize| format!("bareme_hole_{index}");
    for (index, hole) in written.holes.iter().flatten().enumerate() {
        let (reader, mark) = (reader.inside(&hole.id), format!("{{{{{}}}}}", hole.id.0));
        reader.require(
            text.matches(&mark).count() == 1,
            "id",
            message!("spec-hole-not-found", mark = mark),
        )?;
        lexable = lexable.replace(&mark, &stand_in(index));
        holes.push(Hole {
            check: reader.check(hole.common())?,
            types: hole.types.0.clone(),
        });
    }
    let restore = |token: Token| match (0..holes.len()).find(|&index| token.text == stand_in(index))
    {
        Some(index) => Token {
            text: format!("{{{{{}}}}}", holes[index].check.id),
            ..token
        },
        None => token,
    };
    let tokens: Vec<_> = grammar.tokens(&lexable).into_iter().map(restore).collect();
    reader.require(!tokens.is_empty(), "given", message!("spec-empty-file"))?;
    Ok(Given {
        text,
        tokens,
        only: written.only.unwrap_or(false),
        holes,
    })
}
