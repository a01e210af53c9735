//! The words of the shell.

use crate::lang::syntax::{Definitions, Lexicon, Phrasing, TokenKind};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "break", "continue", "do", "done", "elif", "else", "esac", "exit", "export", "fi", "function", "in", "local",
    "return", "select", "then",
];

pub const LEXICON: Lexicon = Lexicon {
    keywords: KEYWORDS,
    choices: &["if", "for", "while", "until", "case"],
    phrasing: Phrasing {
        separators: &[
            ";", "|", "for", "while", "until", "do", "done", "then", "else", "fi",
        ],
        lines_end_statements: true,
        fillers: &["!", "$", "{", "}", "[", "]", "test", "local", "function"],
        interpolations: &["${", "$"],
        annotates_types: false,
    },
    imports: &[&["source"]],
    definitions: Definitions {
        naming: &[],
        after_parameters: &["{"],
        name_makers: &[],
    },
    line_comment: "#",
    block_comment: None,
    directive: None,
    indents_blocks: false,
    strings_span_lines: true,
    own_token,
};

fn own_token(rest: &str) -> Option<(usize, TokenKind)> {
    if let Some(sign) = ["$#", "${#"].iter().find(|sign| rest.starts_with(**sign)) {
        return Some((sign.len(), TokenKind::Punctuation));
    }
    if let Some(escaped) = rest.strip_prefix('\\') {
        return Some((
            1 + escaped.chars().next()?.len_utf8(),
            TokenKind::Punctuation,
        ));
    }
    // Between single quotes, a backslash is itself.
    if let Some(inside) = rest.strip_prefix('\'') {
        return Some((
            inside.find('\'').map_or(rest.len(), |end| end + 2),
            TokenKind::Quoted,
        ));
    }
    // Within a word, as in `${name#prefix}`, that sign starts no comment.
    let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_')?;
    let length = rest.len() - rest[end..].trim_start_matches('#').len();
    (0 < end && end < length).then_some((length, TokenKind::Word))
}
