//! The words of Java.

use crate::lang::syntax::{BlockComment, Definitions, Lexicon, Phrasing, fenced};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "abstract", "assert", "boolean", "break", "byte", "case", "catch", "char", "class", "continue", "default", "do",
    "double", "else", "enum", "extends", "false", "final", "finally", "float", "implements", "import", "instanceof",
    "int", "interface", "long", "new", "null", "package", "private", "protected", "public", "record", "return",
    "short", "static", "super", "synchronized", "this", "throw", "throws", "true", "try", "var", "void", "yield",
];

pub const LEXICON: Lexicon = Lexicon {
    keywords: KEYWORDS,
    choices: &["if", "for", "while", "switch"],
    phrasing: Phrasing {
        separators: &[";", "{", "}", "for", "while", "do", "else"],
        lines_end_statements: false,
        fillers: &["!", "final"],
        interpolations: &[],
        annotates_types: false,
    },
    imports: &[&["import"], &["package"]],
    definitions: Definitions {
        naming: &["class", "enum", "static"],
        after_parameters: &["{"],
        name_makers: &[],
    },
    line_comment: "//",
    block_comment: Some(BlockComment {
        start: "/*",
        end: "*/",
        nests: false,
    }),
    directive: None,
    indents_blocks: false,
    strings_span_lines: false,
    own_token: |rest| fenced(rest, "\"\"\""),
};
