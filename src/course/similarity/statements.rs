//! Cuts a source into statements, and reduces each to what a disguise leaves alone. It works on
//! tokens, so code that does not compile is read too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use super::spelling::Atom::{self, Name, Sign, Text};
use super::spelling::spell;
use crate::lang::syntax::{Lexicon, Token, TokenKind};

/// A longer run of tokens is a table of data, and is cut.
const MOST_TOKENS: usize = 60;

pub struct Statement {
    /// The same whatever the names, the strings and the order of the operands.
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

pub fn statements(tokens: &[Token], lexicon: &Lexicon) -> Vec<Statement> {
    let mut all = Vec::new();
    for run in runs(tokens, lexicon) {
        let (Some(first), Some(last)) = (run.first(), run.last()) else {
            continue;
        };
        for atoms in spell(run, lexicon) {
            all.extend(Statement::new(atoms, first.line..=last.line));
        }
    }
    all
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
            let lines_count = lexicon.phrasing.lines_end_statements && brackets.is_empty();
            before.line < token.line && (lines_count || before.in_directive || token.in_directive)
        });
        let starts_statement =
            token.kind == TokenKind::Word || matches!(&*token.text, "*" | "++" | "--");
        let is_body = ended_a_condition && starts_statement;
        let is_separator = lexicon.phrasing.separators.contains(&&*token.text);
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

impl Statement {
    /// None for what does nothing, such as a string that documents a function.
    fn new(atoms: Vec<Atom>, lines: RangeInclusive<u32>) -> Option<Self> {
        if atoms.len() < 3 && atoms.iter().all(|atom| matches!(atom, Text(_) | Sign(_))) {
            return None;
        }
        let (mut uses, mut strings, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for &atom in &atoms {
            match atom {
                Name(name) => uses.push(hash(name)),
                Text(text) => strings.push(hash(text)),
                other => others.push(other),
            }
        }
        let target = match atoms[0] {
            Name(name) if !others.contains(&Sign("<")) && !others.contains(&Sign("==")) => {
                Some(hash(name))
            }
            _ => None,
        };
        // How a message is put together says nothing.
        if !strings.is_empty() {
            others.retain(|atom| !matches!(atom, Sign("," | "+" | "." | "%" | "<<")));
        }
        others.sort_unstable();
        uses.sort_unstable();
        let names: Vec<_> = uses
            .chunk_by(u64::eq)
            .map(|same| {
                (
                    same[0],
                    2 * same.len() + usize::from(Some(same[0]) == target),
                )
            })
            .collect();
        let mut roles = Vec::from_iter(names.iter().map(|(_, role)| *role));
        roles.sort_unstable();
        Some(Self {
            shape: hash((others, roles, strings.is_empty())),
            names,
            strings,
            lines,
            size: atoms.len(),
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
                "a.c",
                "if (n == 0) v[i + 1] = n - 1 - i;",
                "if (!m) *(t + j + 1) = m - j - 1;",
            ),
            (
                "a.sh",
                "if [ \"$a\" -gt 1 ]; then b=$((a + 1)); fi",
                "if test ${x} -gt 1\nthen y=$(($x + 1))\nfi",
            ),
            (
                "a.py",
                "def f(a, b):\n    c = 'n: ' + a\n",
                "def g(x: list[int], y: int) -> str:\n    z: str = f'{x} items'\n",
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
