//! The small faults that can be made in a source.

use std::ops::Range;

use regex::Regex;
use serde::Serialize;

use super::{Grammar, parse, text_of, walk};

/// A place where a fault can be made.
#[derive(Clone, Copy, Debug)]
pub enum MutationSite {
    Number,
    Character,
    Text,
    /// A truth value, with its opposite.
    Boolean(&'static str),
    /// With the statement that does nothing.
    Statement(&'static str),
    /// An operator between two values.
    Binary,
    /// An operator that assigns, counts or makes a range.
    Step,
    Negation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MutationKind {
    Comparison,
    Constant,
    Operator,
    Statement,
    Message,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub fault: MutationKind,
    pub range: Range<usize>,
    pub replacement: String,
}

impl Edit {
    pub fn applied_to(&self, source: &str) -> String {
        [
            &source[..self.range.start],
            &self.replacement,
            &source[self.range.end..],
        ]
        .concat()
    }
}

/// In source order.
pub fn edits(source: &str, grammar: &dyn Grammar) -> Vec<Edit> {
    let mut edits = Vec::new();
    let pieces = Regex::new(&format!(r"{}|(\p{{L}}+|\S)", grammar.string_syntax()));
    let (Some(tree), Ok(pieces)) = (parse(source, grammar), pieces) else {
        return edits;
    };
    walk(&tree, |here, above| {
        let site = above
            .last()
            .and_then(|parent| grammar.site(here.node, parent.node));
        let text = text_of(here.node, source);
        let Some((fault, replacements)) = site.and_then(|site| replacements(site, text, &pieces))
        else {
            return;
        };
        for replacement in replacements {
            edits.push(Edit {
                fault,
                range: here.node.byte_range(),
                replacement,
            });
        }
    });
    edits
}

fn replacements(
    site: MutationSite,
    text: &str,
    pieces: &Regex,
) -> Option<(MutationKind, Vec<String>)> {
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    Some(match (site, text) {
        (MutationSite::Number, _) => (MutationKind::Constant, neighbours(text.trim())?),
        (MutationSite::Character, _) => (MutationKind::Constant, vec![next_character(text)?]),
        (MutationSite::Boolean(opposite), _) => (MutationKind::Constant, owned(&[opposite])),
        (MutationSite::Text, _) => (MutationKind::Message, vec![reworded(text, pieces)?]),
        (MutationSite::Statement(empty), _) if text == empty => return None,
        (MutationSite::Statement(empty), _) => (MutationKind::Statement, owned(&[empty])),
        (MutationSite::Binary, "<") => (MutationKind::Comparison, owned(&["<=", ">"])),
        (MutationSite::Binary, "<=") => (MutationKind::Comparison, owned(&["<", ">"])),
        (MutationSite::Binary, ">") => (MutationKind::Comparison, owned(&[">=", "<"])),
        (MutationSite::Binary, ">=") => (MutationKind::Comparison, owned(&[">", "<"])),
        (MutationSite::Binary, "==") => (MutationKind::Comparison, owned(&["!="])),
        (MutationSite::Binary, "!=") => (MutationKind::Comparison, owned(&["=="])),
        (MutationSite::Binary | MutationSite::Step, _) => {
            (MutationKind::Operator, owned(&[other_operator(text)?]))
        }
        (MutationSite::Negation, _) => (MutationKind::Operator, owned(&[""])),
    })
}

fn other_operator(operator: &str) -> Option<&'static str> {
    #[rustfmt::skip]
    const OPPOSITES: [(&str, &str); 12] = [
        ("+", "-"), ("*", "/"), ("%", "/"), ("&&", "||"), ("&", "|"), ("<<", ">>"), ("++", "--"), ("+=", "-="),
        ("*=", "/="), ("..", "..="), ("and", "or"), ("//", "*"),
    ];
    OPPOSITES
        .iter()
        .flat_map(|&(one, other)| [(one, other), (other, one)])
        .find(|pair| pair.0 == operator)
        .map(|pair| pair.1)
}

/// One more and one less, with any suffix kept.
fn neighbours(literal: &str) -> Option<Vec<String>> {
    let is_numeric = |c: char| c.is_ascii_digit() || "._-".contains(c);
    let (number, suffix) =
        literal.split_at(literal.find(|c| !is_numeric(c)).unwrap_or(literal.len()));
    let number = number.replace('_', "");
    if suffix.starts_with(|c| !"uUlLfFi".contains(c)) {
        return None;
    }
    let values = match number.parse::<i64>() {
        Ok(integer) => [1, -1].map(|step| (i128::from(integer) + step).to_string()),
        Err(_) => number
            .parse::<f64>()
            .ok()
            .map(|real| [1.0, -1.0].map(|step| format!("{:?}", real + step)))?,
    };
    // `a-0` must not become `a--1`.
    let written = |value: &String| {
        if value.starts_with('-') {
            format!("({value}{suffix})")
        } else {
            format!("{value}{suffix}")
        }
    };
    Some(values.iter().map(written).collect())
}

fn next_character(literal: &str) -> Option<String> {
    match literal.as_bytes() {
        [b'\'', b'&' | b'[' | b'~', b'\''] | [b'\'', b'\\', _, b'\''] => Some("'?'".to_owned()),
        &[b'\'', c, b'\''] if c.is_ascii_graphic() || c == b' ' => {
            Some(format!("'{}'", char::from(c + 1)))
        }
        _ => None,
    }
}

/// Changes the longest word of a string or, failing that, one of its signs. Escapes and placeholders stay.
fn reworded(literal: &str, pieces: &Regex) -> Option<String> {
    let words = pieces
        .captures_iter(literal)
        .filter_map(|piece| piece.get(1));
    let word =
        words.max_by_key(|word| (word.as_str().starts_with(char::is_alphabetic), word.len()))?;
    let other = match word.as_str() {
        "x" | "X" => "z",
        text if text.chars().count() == 1 => "x",
        _ => "xyz",
    };
    Some([&literal[..word.start()], other, &literal[word.end()..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::c::CGrammar;
    use crate::lang::rust::RustGrammar;

    fn mutants(source: &str, grammar: &dyn Grammar) -> Vec<String> {
        edits(source, grammar)
            .iter()
            .map(|edit| edit.applied_to(source))
            .collect()
    }

    #[test]
    fn c_gets_every_kind_of_fault_outside_comments_and_includes() {
        let source = "#include \"a.h\"\n#define N 6\n/* 1 < 2 */ int f(int a) { if (a-0 < N) puts(\"%d essais\\n\"); }";
        let mutants = mutants(source, &CGrammar);
        for expected in [
            "N 7",
            "N 5",
            "a+0",
            "a-(-1)",
            "0 <= N",
            "0 > N",
            "N) ; }",
            "\"%d xyz\\n\"",
        ] {
            assert!(
                mutants.iter().any(|mutant| mutant.contains(expected)),
                "{expected}"
            );
        }
        assert!(
            mutants
                .iter()
                .all(|mutant| mutant.contains("\"a.h\"") && mutant.contains("/* 1 < 2 */"))
        );
    }

    #[test]
    fn rust_is_mutated_inside_macros_and_ranges() {
        let mutants = mutants(
            "fn f() { for i in 0..3u8 { println!(\"{value} é{}\", i + 1_000); } }",
            &RustGrammar,
        );
        for expected in [
            "0..=3u8",
            "0..4u8",
            "i - 1_000",
            "i + 1001",
            "\"{value} x{}\"",
        ] {
            assert!(
                mutants.iter().any(|mutant| mutant.contains(expected)),
                "{expected}"
            );
        }
    }
}
