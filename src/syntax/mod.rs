//! C and Rust source as tokens and as syntax, so that no rule ever looks at raw text.

mod constructs;
mod lexer;
mod pointers;
mod preprocessed;
mod types;

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

pub use constructs::{Construct, Usage};
pub use pointers::may_use_pointers;
pub use preprocessed::{Preprocessed, needs_preprocessor};
pub use types::canonical_type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    pub line: u32,
    pub range: Range<usize>,
    /// Part of a C preprocessor line.
    pub in_directive: bool,
}

/// Without comments or layout.
pub fn tokens(source: &str, language: Language) -> Vec<Token> {
    lexer::lex(source, language)
}

/// Whether these texts follow one another somewhere, and where first.
pub fn find_sequence(tokens: &[Token], texts: &[&str]) -> Option<usize> {
    tokens.windows(texts.len()).position(|window| {
        window
            .iter()
            .map(|token| &*token.text)
            .eq(texts.iter().copied())
    })
}

fn is_plain_literal(tokens: &[Token]) -> bool {
    matches!(tokens, [only] if only.kind == TokenKind::Number || only.text.starts_with('\''))
}

pub fn defines_main(source: &str, language: Language) -> bool {
    let tokens = tokens(source, language);
    match language {
        Language::C => find_sequence(&tokens, &["main", "("]).is_some(),
        Language::Rust => find_sequence(&tokens, &["fn", "main", "("]).is_some(),
    }
}

pub fn parse(source: &str, language: Language) -> Option<Tree> {
    let grammar = match language {
        Language::C => tree_sitter_c::LANGUAGE,
        Language::Rust => tree_sitter_rust::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    parser.parse(source, None)
}

/// A node and all below it, in source order. No recursion: the depth is the student's to choose.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = Some(root.walk());
    std::iter::from_fn(move || {
        let walker = cursor.as_mut()?;
        let node = walker.node();
        if !walker.goto_first_child() {
            while !walker.goto_next_sibling() {
                if !walker.goto_parent() {
                    cursor = None;
                    break;
                }
            }
        }
        Some(node)
    })
}

pub fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

pub fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}
