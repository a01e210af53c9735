//! Cuts a source into statements, and reduces each to what a disguise leaves alone. It works on
//! tokens, so code that does not compile is read too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use crate::lang::syntax::{Lexicon, Token, TokenKind};

/// A longer run of tokens is a table of data, and is cut.
const MOST_TOKENS: usize = 60;

pub struct Statement {
    /// The same whatever the names and the strings, and whichever way round a comparison is.
    pub shape: u64,
    /// Each name, with a number for the part that it plays in the statement.
    pub names: Vec<(u64, usize)>,
    pub strings: Vec<u64>,
    pub lines: RangeInclusive<u32>,
    pub size: usize,
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Term<'a> {
    Name(&'a str),
    Keyword(&'a str),
    Text(&'a str),
    /// A number, a character or an operator.
    Sign(&'a str),
    /// In a shape, the name that plays this part.
    Role(usize),
}

use Term::{Keyword, Name, Role, Sign, Text};

pub fn statements(tokens: &[Token], lexicon: &Lexicon) -> Vec<Statement> {
    let mut all = Vec::new();
    for run in runs(tokens, lexicon) {
        let (Some(first), Some(last)) = (run.first(), run.last()) else {
            continue;
        };
        let terms: Vec<_> = run.iter().map(|token| term(token, lexicon)).collect();
        for part in without_declarations(&terms, lexicon) {
            all.extend(Statement::new(
                in_one_spelling(part),
                first.line..=last.line,
            ));
        }
    }
    all
}

fn term<'a>(token: &'a Token, lexicon: &Lexicon) -> Term<'a> {
    let text = &*token.text;
    match token.kind {
        TokenKind::Word if lexicon.is_keyword(text) => Keyword(text),
        TokenKind::Word => Name(text),
        // A single character is a value, as a number is.
        TokenKind::Quoted if text.ends_with('"') || text.len() > r"'\n'".len() => Text(text),
        _ => Sign(text),
    }
}

/// The tokens of each statement, and of each condition.
fn runs<'a>(tokens: &'a [Token], lexicon: &Lexicon) -> Vec<&'a [Token]> {
    let (mut runs, mut start) = (Vec::new(), 0);
    // For each open bracket, whether it holds the condition of a choice or a loop.
    let mut brackets = Vec::new();
    let mut ended_a_condition = false;
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| &tokens[at]);
        let starts_line = before.is_some_and(|before| {
            let lines_count = lexicon.lines_end_statements && brackets.is_empty();
            before.line < token.line && (lines_count || before.in_directive || token.in_directive)
        });
        let is_body = ended_a_condition && token.kind == TokenKind::Word;
        let is_separator = lexicon.separators.contains(&&*token.text);
        if is_separator || starts_line || is_body || at - start >= MOST_TOKENS {
            runs.push(&tokens[start..at]);
            start = at + usize::from(is_separator);
        }
        ended_a_condition = false;
        match &*token.text {
            "(" | "[" => {
                brackets.push(before.is_some_and(|one| lexicon.choices.contains(&&*one.text)));
            }
            ")" | "]" => ended_a_condition = brackets.pop() == Some(true),
            _ => {}
        }
    }
    runs.push(&tokens[start..]);
    runs
}

/// `int a, b = 1` is `int a`, `int b` and `b = 1`.
fn without_declarations<'a>(terms: &[Term<'a>], lexicon: &Lexicon) -> Vec<Vec<Term<'a>>> {
    let is_word = |term: &&Term| matches!(term, Name(_) | Keyword(_));
    let words = terms.iter().take_while(is_word).count();
    let declares = words >= 2
        && !lexicon.lines_end_statements
        && matches!(terms.get(words), Some(Sign("=" | "," | "[")))
        && !matches!(terms[0], Keyword(word) if word == "return" || lexicon.choices.contains(&word));
    if !declares {
        return vec![terms.to_vec()];
    }
    let (kind, declared) = terms.split_at(words - 1);
    let mut depth = 0;
    let is_comma = |term: &Term| {
        depth +=
            i32::from(matches!(term, Sign("(" | "["))) - i32::from(matches!(term, Sign(")" | "]")));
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

/// `++i`, `i += 1` and `i = i + 1` are one, and parentheses are nothing.
fn in_one_spelling(mut terms: Vec<Term>) -> Vec<Term> {
    terms.retain(|term| !matches!(term, Sign("(" | ")" | ":")));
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

impl Statement {
    /// None for what does nothing, such as a string that documents a function.
    fn new(terms: Vec<Term>, lines: RangeInclusive<u32>) -> Option<Self> {
        if terms.len() < 3 && terms.iter().all(|term| matches!(term, Text(_) | Sign(_))) {
            return None;
        }
        let is_comparison =
            |term: &Term| matches!(term, Sign("<" | "<=" | ">" | ">=" | "==" | "!="));
        let compares = terms.iter().any(is_comparison);
        let (mut names, mut strings, mut shape) = (Vec::new(), Vec::new(), Vec::new());
        for &term in &terms {
            shape.push(match term {
                Name(name) => {
                    let name = hash(name);
                    let known = names.iter().find(|(known, _)| *known == name).copied();
                    let (_, role) = known.unwrap_or((name, if compares { 0 } else { names.len() }));
                    names.extend(known.is_none().then_some((name, role)));
                    Role(role)
                }
                Text(text) => {
                    strings.push(hash(text));
                    Text("")
                }
                Sign(">") => Sign("<"),
                Sign(">=") => Sign("<="),
                other => other,
            });
        }
        if compares {
            shape.sort_unstable();
        }
        Some(Self {
            shape: hash((shape, names.len())),
            names,
            strings,
            lines,
            size: terms.len(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes(file: &str, source: &str) -> Vec<u64> {
        let grammar = crate::lang::of_code(file).unwrap().grammar().unwrap();
        let all = statements(&grammar.tokens(source), grammar.lexicon());
        let mut shapes = Vec::from_iter(all.iter().map(|one| one.shape));
        shapes.sort_unstable();
        shapes
    }

    #[test]
    fn a_disguise_leaves_the_shapes() {
        for (file, original, copy) in [
            (
                "a.c",
                "int s = 0, i; for (i = 0; i < n; i++) if (t[i]) s += t[i]; puts(\"a\");",
                "int k; int u; u = 0; k = 0; while (m > k) { if (v[k]) { u = u + v[k]; } ++k; } puts(\"b\");",
            ),
            (
                "a.py",
                "def f(a):\n    'Says what.'\n    a += g(a,\n      2)\n    return a\n",
                "def h(z):\n    z = z + g(z, 2)  # mine\n\n    return (z)\n",
            ),
            (
                "a.sh",
                "for f in a b; do echo \"$f\"; done",
                "for g in c d\ndo\n  echo \"<$g>\"\ndone",
            ),
            (
                "a.rs",
                "let mut a = 1; a *= 2;",
                "let mut b; b = 1; b = b * 2;",
            ),
            ("A.java", "if (a >= 3) b--;", "if (3 <= x) { y -= 1; }"),
        ] {
            assert_eq!(shapes(file, original), shapes(file, copy), "{copy}");
        }
    }

    #[test]
    fn other_operators_numbers_and_uses_of_a_name_are_other_shapes() {
        let all = shapes(
            "a.c",
            "a = a + 1; a = b + 1; a = a * 1; a = a + 2; a = b + b;",
        );
        assert!(all.len() == 5 && all.windows(2).all(|two| two[0] != two[1]));
    }
}
