//! Gives a statement one spelling, of the several that mean the same.

use crate::lang::syntax::{Lexicon, Phrasing, Token, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term<'a> {
    Name(&'a str),
    Keyword(&'a str),
    Text(&'a str),
    /// A number, a character or an operator.
    Sign(&'a str),
}

use Term::{Keyword, Name, Sign, Text};

/// A declaration may be several statements.
pub fn spell<'a>(tokens: &'a [Token], lexicon: &Lexicon) -> Vec<Vec<Term<'a>>> {
    let mut terms = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let text = &*token.text;
        let is_prefix =
            |next: &Token| next.kind == TokenKind::Quoted && next.range.start == token.range.end;
        match token.kind {
            _ if lexicon.phrasing.fillers.contains(&text) => {}
            TokenKind::Word if lexicon.is_keyword(text) => terms.push(Keyword(text)),
            TokenKind::Word if tokens.get(at + 1).is_some_and(is_prefix) => {}
            TokenKind::Word => terms.push(Name(text)),
            // A single character is a value, as a number is.
            TokenKind::Quoted if text.ends_with('"') || text.len() > r"'\n'".len() => {
                terms.extend(string(text, &lexicon.phrasing));
            }
            _ => terms.push(Sign(text)),
        }
    }
    if lexicon.phrasing.annotates_types {
        terms = without_types(terms, lexicon);
    }
    let statements = without_declarations(&terms, lexicon).into_iter();
    statements
        .map(|one| with_plain_steps(with_plain_tests(with_indices(one))))
        .collect()
}

/// The variables that it holds, and its text unless it has nothing else.
fn string<'a>(text: &'a str, phrasing: &Phrasing) -> Vec<Term<'a>> {
    let (mut terms, mut has_words) = (Vec::new(), false);
    let is_between = |c: char| !c.is_alphanumeric() && c != '_';
    let mut at = 0;
    for piece in text.split_inclusive(is_between) {
        let is_variable = phrasing
            .interpolations
            .iter()
            .any(|mark| text[..at].ends_with(mark));
        match piece.trim_end_matches(is_between) {
            "" => {}
            word if is_variable && word.starts_with(char::is_numeric) => terms.push(Sign(word)),
            word if is_variable => terms.push(Name(word)),
            _ => has_words = true,
        }
        at += piece.len();
    }
    terms.extend((has_words || terms.is_empty()).then_some(Text(text)));
    terms
}

fn depth_change(term: &Term) -> i32 {
    i32::from(matches!(term, Sign("(" | "["))) - i32::from(matches!(term, Sign(")" | "]")))
}

/// Those of a function's heading, or of a variable that is given a value.
fn without_types<'a>(mut terms: Vec<Term<'a>>, lexicon: &Lexicon) -> Vec<Term<'a>> {
    let is_annotated = match terms[..] {
        [Keyword(word), Name(_), Sign("(" | ":"), ..] => {
            word != "return" && !lexicon.choices.contains(&word)
        }
        [Name(_), Sign(":"), ..] => terms.contains(&Sign("=")),
        _ => false,
    };
    // The depth at which the type that is being dropped began.
    let (mut depth, mut in_type) = (0, None);
    terms.retain(|term| {
        depth += depth_change(term);
        match (term, in_type) {
            (_, Some(start)) if depth < start => in_type = None,
            (Sign("," | "="), Some(start)) if depth == start => in_type = None,
            (Sign(":" | "->"), None) if is_annotated => in_type = Some(depth),
            _ => {}
        }
        in_type.is_none()
    });
    terms
}

/// `int a, b = 1` is `int a`, `int b` and `b = 1`.
fn without_declarations<'a>(terms: &[Term<'a>], lexicon: &Lexicon) -> Vec<Vec<Term<'a>>> {
    let is_word = |term: &&Term| matches!(term, Name(_) | Keyword(_));
    let words = terms.iter().take_while(is_word).count();
    let declares = words >= 2
        && !lexicon.phrasing.lines_end_statements
        && matches!(terms.get(words), Some(Sign("=" | "," | "[")))
        && !matches!(terms[0], Keyword(word) if word == "return" || lexicon.choices.contains(&word));
    if !declares {
        return vec![terms.to_vec()];
    }
    let (kind, declared) = terms.split_at(words - 1);
    let mut depth = 0;
    let is_comma = |term: &Term| {
        depth += depth_change(term);
        depth == 0 && *term == Sign(",")
    };
    let mut parts = Vec::new();
    for one in declared.split(is_comma) {
        let value = one.iter().position(|term| *term == Sign("="));
        parts.push([kind, &one[..value.unwrap_or(one.len())]].concat());
        parts.extend(value.map(|_| one.to_vec()));
    }
    parts
}

/// `*(v + i)` is `v[i]`. Closing brackets and parentheses are then dropped.
fn with_indices(mut terms: Vec<Term>) -> Vec<Term> {
    for at in 0..terms.len() {
        let is_product = at > 0 && matches!(terms[at - 1], Name(_) | Sign(")" | "]"));
        if let [Sign("*"), Sign("("), Name(_), Sign("+"), ..] = terms[at..]
            && !is_product
        {
            (terms[at], terms[at + 3]) = (Sign("("), Sign("["));
        }
    }
    terms.retain(|term| !matches!(term, Sign("(" | ")" | "]" | ":")));
    terms
}

/// A test and its opposite are one, and so are `n` and `n != 0`.
fn with_plain_tests(terms: Vec<Term>) -> Vec<Term> {
    let mut plain = Vec::new();
    for term in terms {
        match term {
            Sign("<" | "<=" | ">" | ">=") => plain.push(Sign("<")),
            Sign("==" | "!=") => plain.push(Sign("==")),
            Sign("0") if plain.last() == Some(&Sign("==")) => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// `++i`, `i += 1` and `i = i + 1` are one.
fn with_plain_steps(mut terms: Vec<Term>) -> Vec<Term> {
    let assigns = |term: &Term| matches!(term, Sign("+=" | "-=" | "*=" | "/=" | "%="));
    let step = terms
        .iter()
        .position(|term| matches!(term, Sign("++" | "--")));
    let is_alone = |at: usize| at + 1 == terms.len() || (at == 0 && terms.len() == 2);
    if let Some(at) = step.filter(|&at| is_alone(at) && !terms.contains(&Sign("="))) {
        let sign = if terms.remove(at) == Sign("++") {
            "+"
        } else {
            "-"
        };
        return [&terms[..], &[Sign("=")], &terms, &[Sign(sign), Sign("1")]].concat();
    }
    if let Some(at) = terms.iter().position(assigns)
        && let Sign(sign) = terms[at]
    {
        let (target, value) = (&terms[..at], &terms[at + 1..]);
        return [target, &[Sign("=")], target, &[Sign(&sign[..1])], value].concat();
    }
    terms
}
