//! The words of C and C++.

use crate::lang::syntax::{BlockComment, Definitions, Lexicon, Phrasing};

#[rustfmt::skip]
const C_KEYWORDS: &[&str] = &[
    "else", "do", "case", "default", "break", "continue", "return", "goto", "int", "char", "short", "long",
    "float", "double", "void", "signed", "unsigned", "const", "static", "struct", "enum", "typedef", "sizeof",
    "extern", "union", "volatile", "register", "inline", "bool", "true", "false",
];
#[rustfmt::skip]
const CPP_KEYWORDS: &[&str] = &[
    "else", "do", "case", "default", "break", "continue", "return", "goto", "int", "char", "short", "long",
    "float", "double", "void", "signed", "unsigned", "const", "static", "struct", "enum", "typedef", "sizeof",
    "extern", "union", "volatile", "register", "inline", "bool", "true", "false", "auto", "catch", "class",
    "constexpr", "delete", "explicit", "friend", "namespace", "new", "noexcept", "nullptr", "operator",
    "override", "private", "protected", "public", "template", "this", "throw", "try", "typename", "using",
    "virtual",
];

pub const C: Lexicon = Lexicon {
    keywords: C_KEYWORDS,
    choices: &["if", "for", "while", "switch"],
    phrasing: Phrasing {
        separators: &[";", "{", "}", "for", "while", "do", "else"],
        lines_end_statements: false,
        fillers: &["!", "const", "static"],
        interpolations: &[],
        annotates_types: false,
    },
    imports: &[&["#", "include"]],
    definitions: Definitions {
        naming: &[
            "define", "class", "struct", "enum", "using", "static", "const",
        ],
        after_parameters: &["{", "const", "noexcept", "->", "try"],
        name_makers: &["##"],
    },
    line_comment: "//",
    block_comment: Some(BlockComment {
        start: "/*",
        end: "*/",
        nests: false,
    }),
    directive: Some('#'),
    indents_blocks: false,
    strings_span_lines: false,
    own_token: |_| None,
};

pub const CPP: Lexicon = Lexicon {
    keywords: CPP_KEYWORDS,
    ..C
};
