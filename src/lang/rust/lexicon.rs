//! The words of Rust.

use crate::lang::syntax::{BlockComment, Definitions, Lexicon, Phrasing, TokenKind};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern", "false",
    "fn", "impl", "in", "let", "mod", "move", "mut", "pub", "ref", "return", "self", "Self", "static", "struct",
    "super", "trait", "true", "type", "unsafe", "use", "where", "bool", "char",
];

pub const LEXICON: Lexicon = Lexicon {
    keywords: KEYWORDS,
    choices: &["if", "for", "while", "match", "loop"],
    phrasing: Phrasing {
        separators: &[";", "{", "}", "=>", "for", "while", "loop", "else"],
        lines_end_statements: false,
        fillers: &["!", "mut", "pub"],
        interpolations: &["{"],
        annotates_types: true,
    },
    imports: &[&["use"]],
    definitions: Definitions {
        naming: &["struct", "enum", "as", "type", "static", "const"],
        after_parameters: &["{", "->"],
        name_makers: &["macro_rules"],
    },
    line_comment: "//",
    block_comment: Some(BlockComment {
        start: "/*",
        end: "*/",
        nests: true,
    }),
    directive: None,
    indents_blocks: false,
    strings_span_lines: true,
    own_token,
};

fn own_token(rest: &str) -> Option<(usize, TokenKind)> {
    if rest.starts_with('\'') && is_lifetime(rest) {
        return Some((1, TokenKind::Punctuation));
    }
    Some((raw_string(rest)?, TokenKind::Quoted))
}

fn is_lifetime(rest: &str) -> bool {
    let mut after = rest.chars().skip(1);
    after.next() != Some('\\') && after.next() != Some('\'')
}

fn raw_string(rest: &str) -> Option<usize> {
    let fenced = rest.strip_prefix('r').or(rest.strip_prefix("br"))?;
    let body = fenced.trim_start_matches('#').strip_prefix('"')?;
    let closing = format!("\"{}", &fenced[..fenced.len() - body.len() - 1]);
    Some(body.find(&closing).map_or(rest.len(), |end| {
        rest.len() - body.len() + end + closing.len()
    }))
}
