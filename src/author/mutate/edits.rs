//! The small faults that can be made in a C or Rust source.

use std::ops::Range;

use serde::Serialize;
use tree_sitter::Node;

use crate::syntax::{Language, descendants, parse, text_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Comparison,
    Constant,
    Operator,
    Statement,
    Message,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub fault: Fault,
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
pub fn edits(source: &str, language: Language) -> Vec<Edit> {
    let Some(tree) = parse(source, language) else {
        return Vec::new();
    };
    let of_node = |node: Node| {
        let (fault, replacements) = replacements(node, source, language)?;
        let range = node.byte_range();
        Some(replacements.into_iter().map(move |replacement| Edit {
            fault,
            range: range.clone(),
            replacement,
        }))
    };
    descendants(tree.root_node())
        .filter_map(of_node)
        .flatten()
        .collect()
}

fn replacements(node: Node, source: &str, language: Language) -> Option<(Fault, Vec<String>)> {
    let (text, parent) = (text_of(node, source), node.parent()?.kind());
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    Some(match (node.kind(), parent) {
        (_, "preproc_include" | "preproc_call") => return None,
        ("number_literal" | "integer_literal" | "float_literal" | "preproc_arg", _) => {
            (Fault::Constant, neighbours(text.trim())?)
        }
        ("char_literal", _) => (Fault::Constant, vec![next_character(text)?]),
        ("true", _) => (Fault::Constant, owned(&["false"])),
        ("false", _) => (Fault::Constant, owned(&["true"])),
        ("string_literal", _) => (Fault::Message, vec![reworded(text, language)?]),
        (
            "expression_statement" | "break_statement" | "continue_statement" | "return_statement",
            _,
        ) if text != ";" => (Fault::Statement, owned(&[";"])),
        // A macro's arguments are mere tokens to the parser.
        (_, "binary_expression" | "token_tree") if !node.is_named() => match text {
            "<" => (Fault::Comparison, owned(&["<=", ">"])),
            "<=" => (Fault::Comparison, owned(&["<", ">"])),
            ">" => (Fault::Comparison, owned(&[">=", "<"])),
            ">=" => (Fault::Comparison, owned(&[">", "<"])),
            "==" => (Fault::Comparison, owned(&["!="])),
            "!=" => (Fault::Comparison, owned(&["=="])),
            _ => (Fault::Operator, owned(&[other_operator(text)?])),
        },
        (
            _,
            "update_expression"
            | "assignment_expression"
            | "compound_assignment_expr"
            | "range_expression",
        ) if !node.is_named() => (Fault::Operator, owned(&[other_operator(text)?])),
        ("!" | "-", "unary_expression") => (Fault::Operator, owned(&[""])),
        _ => return None,
    })
}

fn other_operator(operator: &str) -> Option<&'static str> {
    #[rustfmt::skip]
    const OPPOSITES: [(&str, &str); 10] = [
        ("+", "-"), ("*", "/"), ("%", "/"), ("&&", "||"), ("&", "|"), ("<<", ">>"), ("++", "--"), ("+=", "-="),
        ("*=", "/="), ("..", "..="),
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
fn reworded(literal: &str, language: Language) -> Option<String> {
    let kept = match language {
        Language::C => r#"^\w*"|"$|\\(?:x\w\w|\d+|.)|%[-+ #0-9.*]*[hlLzjt]*(?:\[[^\]]*\]|.)"#,
        Language::Rust => r#"^\w*"|"$|\\(?:x\w\w|u\{\w*\}|.)|\{[^{}]*\}"#,
    };
    let pieces = regex::Regex::new(&format!(r"{kept}|(\p{{L}}+|\S)")).ok()?;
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

    fn mutants(source: &str, language: Language) -> Vec<String> {
        edits(source, language)
            .iter()
            .map(|edit| edit.applied_to(source))
            .collect()
    }

    #[test]
    fn c_gets_every_kind_of_fault_outside_comments_and_includes() {
        let source = "#include \"a.h\"\n#define N 6\n/* 1 < 2 */ int f(int a) { if (a-0 < N) puts(\"%d essais\\n\"); }";
        let mutants = mutants(source, Language::C);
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
            Language::Rust,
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
