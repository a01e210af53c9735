//! The known causes of scripts, by the words of bash or dash. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;
use crate::model::outcome::Cause::*;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new(UnclosedQuote, r#"unexpected EOF while looking for matching `["']|Unterminated quoted string"#),
    Row::new(UnclosedBlock, r"syntax error: unexpected end of file|end of file unexpected"),
    Row::new(SpaceInAssignment, r"^\w+: (command )?not found").on(r"^\s*\w+ += "),
    Row::new(BracketWithoutSpace, r"^\[\[?[^\[ :].*: (command )?not found|^\[: missing `?\]").on(r"\[[^\[\s]|[^\]\s;]\]"),
    Row::new(OnlyInBash, r"^(?<name>\[\[|source|let|declare|function|shopt): not found"),
    Row::new(EmptyInTest, r"^\[: .*unary operator expected").on(r"\[ +\$|[^\s]+ +\$[\w{}]+ +\]"),
];
