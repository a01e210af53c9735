//! Cuts a source into lines of coloured stretches.

use crate::lang::syntax::{Token, TokenKind};
use crate::report::safe;

/// Those of every language that we read. Colouring one as a variable's name does no harm.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "as", "bool", "break", "case", "char", "class", "const", "continue", "def", "default", "do", "double", "elif",
    "else", "enum", "extern", "false", "float", "fn", "for", "goto", "if", "impl", "import", "in", "int", "let", "long",
    "loop", "match", "mod", "mut", "pub", "return", "short", "signed", "sizeof", "static", "struct", "switch", "true",
    "typedef", "union", "unsigned", "use", "void", "while",
];

/// Each stretch has its class in the style sheet, or none.
pub type Stretches = Vec<(&'static str, String)>;

pub fn lines(name: &str, source: &str) -> Vec<Stretches> {
    let source = source
        .trim_start_matches('\u{feff}')
        .trim_end()
        .replace("\r\n", "\n");
    let mut lines = vec![Stretches::new()];
    let Some(tokens) = tokens_of(name, &source) else {
        push(&mut lines, "", &source);
        return lines;
    };
    // What lies between tokens is layout or comments.
    let between = |text: &str| {
        if text.trim().is_empty() {
            ""
        } else {
            "comment"
        }
    };
    let mut at = 0;
    for token in &tokens {
        let gap = source.get(at..token.range.start).unwrap_or_default();
        push(&mut lines, between(gap), gap);
        push(
            &mut lines,
            class(token),
            source.get(token.range.clone()).unwrap_or_default(),
        );
        at = token.range.end;
    }
    let rest = source.get(at..).unwrap_or_default();
    push(&mut lines, between(rest), rest);
    lines
}

fn tokens_of(name: &str, source: &str) -> Option<Vec<Token>> {
    Some(crate::lang::of_file(name)?.grammar()?.tokens(source))
}

fn class(token: &Token) -> &'static str {
    match token.kind {
        _ if token.in_directive => "directive",
        TokenKind::Word if KEYWORDS.contains(&&*token.text) => "keyword",
        TokenKind::Number => "literal",
        TokenKind::Quoted => "quoted",
        _ => "",
    }
}

fn push(lines: &mut Vec<Stretches>, class: &'static str, text: &str) {
    for (index, part) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(Stretches::new());
        }
        let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) else {
            continue;
        };
        match line.last_mut() {
            Some((last, text)) if *last == class => text.push_str(&safe::text(part)),
            _ => line.push((class, safe::text(part))),
        }
    }
}
