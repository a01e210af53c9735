//! Validates a rule on the source.

use super::reader::SpecReader;
use super::written::{self, Many, items};
use super::{Given, Hole, Rule, RuleKind};
use crate::lang::syntax::{Construct, Grammar, Token};
use crate::model::error::Result;
use crate::model::messages::{Message, message};

pub fn lower(
    reader: &SpecReader,
    written: &written::Rule,
    grammar: Option<&dyn Grammar>,
) -> Result<Rule> {
    let reader = &reader.inside(&written.id);
    let key = reader.one_of(&[
        ("given", written.given.is_some()),
        ("require", written.require.is_some()),
        ("forbid", written.forbid.is_some()),
        ("lint", written.lint.is_some()),
    ])?;
    let misplaced = [
        ("only", written.only.is_some() && key != "given"),
        ("holes", written.holes.is_some() && key != "given"),
        (
            "in",
            written.function.is_some() && matches!(key, "given" | "lint"),
        ),
    ];
    reader.exclude(key, &misplaced)?;
    let kind = match (&written.lint, &written.given, grammar) {
        (Some(command), ..) => {
            let is_sound = shlex::split(command).is_some_and(|words| !words.is_empty());
            let cause = message!("spec-bad-command", value = command.0);
            reader.require(is_sound && !command.contains('\0'), key, cause)?;
            RuleKind::Lint(command.0.clone())
        }
        (.., None) => {
            return Err(reader.error(key, message!("spec-conflict", key = key, other = "run")));
        }
        (_, Some(file), Some(grammar)) => {
            RuleKind::Given(given(reader, written, reader.text(key, file)?, grammar)?)
        }
        _ if key == "require" => RuleKind::Require(constructs(reader, key, &written.require)?),
        _ => RuleKind::Forbid(constructs(reader, key, &written.forbid)?),
    };
    Ok(Rule {
        check: reader.check(written.common())?,
        function: reader.optional("in", &written.function, function_name)?,
        kind,
    })
}

/// As `name` or `Type.name`, however the language joins those.
fn function_name(written: &str) -> Result<String, Message> {
    let name = written.trim().trim_end_matches("()").replace("::", ".");
    let is_word = |part: &str| !part.is_empty() && !part.contains([' ', ',', '(', ')']);
    if name.split('.').all(is_word) && name.matches('.').count() <= 1 {
        Ok(name)
    } else {
        Err(message!("spec-bad-function", value = written))
    }
}

fn constructs(reader: &SpecReader, key: &str, names: &Option<Many>) -> Result<Vec<Construct>> {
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
    reader: &SpecReader,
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
