//! The words of Python.

use crate::lang::syntax::{Definitions, Lexicon, Phrasing, fenced};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "case", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "from", "global", "import", "in", "is", "lambda",
    "nonlocal", "not", "or", "pass", "raise", "return", "try", "with", "yield",
];

pub const LEXICON: Lexicon = Lexicon {
    keywords: KEYWORDS,
    choices: &["if", "for", "while", "match"],
    phrasing: Phrasing {
        separators: &[";", "for", "while", "else"],
        lines_end_statements: true,
        fillers: &["not"],
        interpolations: &["{"],
        annotates_types: true,
    },
    imports: &[&["import"], &["from"]],
    definitions: Definitions {
        naming: &["class", "as", "type"],
        after_parameters: &["->"],
        name_makers: &["globals"],
    },
    line_comment: "#",
    block_comment: None,
    directive: None,
    indents_blocks: true,
    strings_span_lines: false,
    own_token: |rest| fenced(rest, "\"\"\"").or_else(|| fenced(rest, "'''")),
};
