//! Gives a statement one spelling, of the several that mean the same.

use crate::lang::syntax::{Lexicon, Phrasing, Token, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom<'a> {
    Name(&'a str),
    Keyword(&'a str),
    Text(&'a str),
    /// A number, a character or an operator.
    Sign(&'a str),
}

use Atom::{Keyword, Name, Sign, Text};

/// A declaration may be several statements.
pub fn spell<'a>(tokens: &'a [Token], lexicon: &Lexicon) -> Vec<Vec<Atom<'a>>> {
    let mut atoms = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let text = &*token.text;
        let is_prefix =
            |next: &Token| next.kind == TokenKind::Quoted && next.range.start == token.range.end;
        match token.kind {
            _ if lexicon.phrasing.fillers.contains(&text) => {}
            TokenKind::Word if lexicon.is_keyword(text) => atoms.push(Keyword(text)),
            TokenKind::Word if tokens.get(at + 1).is_some_and(is_prefix) => {}
            TokenKind::Word => atoms.push(Name(text)),
            // A single character is a value, as a number is.
            TokenKind::Quoted if text.ends_with('"') || text.len() > r"'\n'".len() => {
                atoms.extend(string(text, &lexicon.phrasing));
            }
            _ => atoms.push(Sign(text)),
        }
    }
    if lexicon.phrasing.annotates_types {
        atoms = without_types(atoms, lexicon);
    }
    let statements = without_declarations(&atoms, lexicon).into_iter();
    statements
        .map(|one| with_plain_steps(with_plain_tests(with_indices(one))))
        .collect()
}

/// The variables that it holds, and its text unless it has nothing else.
fn string<'a>(text: &'a str, phrasing: &Phrasing) -> Vec<Atom<'a>> {
    let (mut atoms, mut has_words) = (Vec::new(), false);
    let is_between = |c: char| !c.is_alphanumeric() && c != '_';
    let mut at = 0;
    for piece in text.split_inclusive(is_between) {
        let is_variable = phrasing
            .interpolations
            .iter()
            .any(|mark| text[..at].ends_with(mark));
        match piece.trim_end_matches(is_between) {
            "" => {}
            word if is_variable && word.starts_with(char::is_numeric) => atoms.push(Sign(word)),
            word if is_variable => atoms.push(Name(word)),
            _ => has_words = true,
        }
        at += piece.len();
    }
    atoms.extend((has_words || atoms.is_empty()).then_some(Text(text)));
    atoms
}

fn depth_change(atom: &Atom) -> i32 {
    i32::from(matches!(atom, Sign("(" | "["))) - i32::from(matches!(atom, Sign(")" | "]")))
}

/// Those of a function's heading, or of a variable that is given a value.
fn without_types<'a>(mut atoms: Vec<Atom<'a>>, lexicon: &Lexicon) -> Vec<Atom<'a>> {
    let is_annotated = match atoms[..] {
        [Keyword(word), Name(_), Sign("(" | ":"), ..] => {
            word != "return" && !lexicon.choices.contains(&word)
        }
        [Name(_), Sign(":"), ..] => atoms.contains(&Sign("=")),
        _ => false,
    };
    // The depth at which the type that is being dropped began.
    let (mut depth, mut in_type) = (0, None);
    atoms.retain(|atom| {
        depth += depth_change(atom);
        match (atom, in_type) {
            (_, Some(start)) if depth < start => in_type = None,
            (Sign("," | "="), Some(start)) if depth == start => in_type = None,
            (Sign(":" | "->"), None) if is_annotated => in_type = Some(depth),
            _ => {}
        }
        in_type.is_none()
    });
    atoms
}

/// `int a, b = 1` is `int a`, `int b` and `b = 1`.
fn without_declarations<'a>(atoms: &[Atom<'a>], lexicon: &Lexicon) -> Vec<Vec<Atom<'a>>> {
    let is_word = |atom: &&Atom| matches!(atom, Name(_) | Keyword(_));
    let words = atoms.iter().take_while(is_word).count();
    let declares = words >= 2
        && !lexicon.phrasing.lines_end_statements
        && matches!(atoms.get(words), Some(Sign("=" | "," | "[")))
        && !matches!(atoms[0], Keyword(word) if word == "return" || lexicon.choices.contains(&word));
    if !declares {
        return vec![atoms.to_vec()];
    }
    let (kind, declared) = atoms.split_at(words - 1);
    let mut depth = 0;
    let is_comma = |atom: &Atom| {
        depth += depth_change(atom);
        depth == 0 && *atom == Sign(",")
    };
    let mut parts = Vec::new();
    for one in declared.split(is_comma) {
        let value = one.iter().position(|atom| *atom == Sign("="));
        parts.push([kind, &one[..value.unwrap_or(one.len())]].concat());
        parts.extend(value.map(|_| one.to_vec()));
    }
    parts
}

/// `*(v + i)` is `v[i]`. Closing brackets and parentheses are then dropped.
fn with_indices(mut atoms: Vec<Atom>) -> Vec<Atom> {
    for at in 0..atoms.len() {
        let is_product = at > 0 && matches!(atoms[at - 1], Name(_) | Sign(")" | "]"));
        if let [Sign("*"), Sign("("), Name(_), Sign("+"), ..] = atoms[at..]
            && !is_product
        {
            (atoms[at], atoms[at + 3]) = (Sign("("), Sign("["));
        }
    }
    atoms.retain(|atom| !matches!(atom, Sign("(" | ")" | "]" | ":")));
    atoms
}

/// A test and its opposite are one, and so are `n` and `n != 0`.
fn with_plain_tests(atoms: Vec<Atom>) -> Vec<Atom> {
    let mut plain = Vec::new();
    for atom in atoms {
        match atom {
            Sign("<" | "<=" | ">" | ">=") => plain.push(Sign("<")),
            Sign("==" | "!=") => plain.push(Sign("==")),
            Sign("0") if plain.last() == Some(&Sign("==")) => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// `++i`, `i += 1` and `i = i + 1` are one.
fn with_plain_steps(mut atoms: Vec<Atom>) -> Vec<Atom> {
    let assigns = |atom: &Atom| matches!(atom, Sign("+=" | "-=" | "*=" | "/=" | "%="));
    let step = atoms
        .iter()
        .position(|atom| matches!(atom, Sign("++" | "--")));
    let is_alone = |at: usize| at + 1 == atoms.len() || (at == 0 && atoms.len() == 2);
    if let Some(at) = step.filter(|&at| is_alone(at) && !atoms.contains(&Sign("="))) {
        let sign = if atoms.remove(at) == Sign("++") {
            "+"
        } else {
            "-"
        };
        return [&atoms[..], &[Sign("=")], &atoms, &[Sign(sign), Sign("1")]].concat();
    }
    if let Some(at) = atoms.iter().position(assigns)
        && let Sign(sign) = atoms[at]
    {
        let (target, value) = (&atoms[..at], &atoms[at + 1..]);
        return [target, &[Sign("=")], target, &[Sign(&sign[..1])], value].concat();
    }
    atoms
}
