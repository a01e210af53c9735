//! Cuts a source into lines of coloured stretches.

use crate::lang::syntax::{Lexicon, Token, TokenKind};
use crate::report::safe;

/// Each stretch has its class in the style sheet, or none.
pub type Stretches = Vec<(&'static str, String)>;

pub fn lines(name: &str, source: &str) -> Vec<Stretches> {
    let source = source
        .trim_start_matches('\u{feff}')
        .trim_end()
        .replace("\r\n", "\n");
    let mut lines = vec![Stretches::new()];
    let Some(grammar) = crate::lang::of_code(name).and_then(|language| language.grammar()) else {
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
    for token in &grammar.tokens(&source) {
        let gap = source.get(at..token.range.start).unwrap_or_default();
        push(&mut lines, between(gap), gap);
        push(
            &mut lines,
            class(token, grammar.lexicon()),
            source.get(token.range.clone()).unwrap_or_default(),
        );
        at = token.range.end;
    }
    let rest = source.get(at..).unwrap_or_default();
    push(&mut lines, between(rest), rest);
    lines
}

fn class(token: &Token, lexicon: &Lexicon) -> &'static str {
    match token.kind {
        _ if token.in_directive => "directive",
        TokenKind::Word if lexicon.is_keyword(&token.text) => "keyword",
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
        if part.is_empty() {
            continue;
        }
        let Some(line) = lines.last_mut() else {
            continue;
        };
        match line.last_mut() {
            Some((last, text)) if *last == class => text.push_str(&safe::text(part)),
            _ => line.push((class, safe::text(part))),
        }
    }
}
