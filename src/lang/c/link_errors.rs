//! Finds, among the files that were left out of a build, the function that the linker missed.

use super::CGrammar;
use crate::lang::syntax::{Grammar, Token};
use crate::model::outcome::{Fact, Finding};
use crate::model::source::Sources;

pub fn left_out_file(output: &str, sources: &Sources) -> Option<Finding> {
    let quoted = output.split_once("undefined reference to ")?.1.get(1..)?;
    let name = quoted.split(['\'', '(']).next()?;
    let mut unused = sources.unused.iter();
    let (found, _) = unused
        .find(|(_, content)| defines(&CGrammar.tokens(&String::from_utf8_lossy(content)), name))?;
    let fact = Fact::HintLeftOut {
        found: found.clone(),
        name: name.to_owned(),
        built: sources.units.clone(),
    };
    Some(fact.into())
}

/// The name, at the top level, before a body or a value.
fn defines(tokens: &[Token], name: &str) -> bool {
    let (mut depth, mut is_named) = (0usize, false);
    for token in tokens.iter().filter(|token| !token.in_directive) {
        match &*token.text {
            "{" | "=" if depth == 0 && is_named => return true,
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            ";" => is_named = false,
            word => is_named |= depth == 0 && word == name,
        }
    }
    false
}
