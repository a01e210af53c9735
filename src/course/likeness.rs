//! Reduces a program to what renaming, commenting and laying out cannot change.

use std::collections::{HashMap, HashSet};

use crate::lang::syntax::{Token, TokenKind};
use crate::model::outcome::class::Source;
use crate::spec::Exercise;

/// This many tokens in a row, found in the given code, are taken to come from it.
const GIVEN_RUN: usize = 8;
/// Shorter programs are alike by chance.
const LEAST_TOKENS: usize = 60;
/// A program that makes no choice, such as one that prints a figure, has one right form.
const CHOICES: &[&str] = &["if", "for", "while", "switch", "match", "loop"];
#[rustfmt::skip]
const OTHER_KEYWORDS: &[&str] = &[
    "else", "do", "case", "default", "break", "continue", "return", "goto", "int", "char", "short", "long", "float",
    "double", "void", "signed", "unsigned", "const", "static", "struct", "enum", "typedef", "sizeof", "fn", "let",
    "mut", "in", "as", "impl", "use",
];

/// A digest of the student's own code, or `None` where a likeness would mean nothing.
pub fn shape(exercise: &Exercise, sources: &[Source]) -> Option<String> {
    let grammar = exercise.recipe.language.grammar()?;
    let mut code: Vec<_> = sources
        .iter()
        .flat_map(|source| grammar.tokens(&source.text))
        .collect();
    drop_includes(&mut code);
    let own = without_given(&code, exercise);
    if own.len() < LEAST_TOKENS || !own.iter().any(|token| CHOICES.contains(&&*token.text)) {
        return None;
    }
    let (mut names, mut hasher) = (HashMap::new(), blake3::Hasher::new());
    for Token { kind, text, .. } in own {
        if *kind == TokenKind::Word
            && !CHOICES.contains(&&**text)
            && !OTHER_KEYWORDS.contains(&&**text)
        {
            let next = names.len();
            hasher.update(format!("@{}", names.entry(text).or_insert(next)).as_bytes());
        } else {
            hasher.update(text.as_bytes());
        }
        hasher.update(&[0]);
    }
    Some(hasher.finalize().to_hex()[..16].to_owned())
}

fn drop_includes(code: &mut Vec<Token>) {
    let mut dropped_line = None;
    let starts: Vec<_> = code
        .windows(2)
        .map(|pair| pair[0].text == "#" && pair[1].text == "include")
        .collect();
    let mut starts = starts.into_iter();
    code.retain(|token| {
        if starts.next() == Some(true) {
            dropped_line = Some(token.line);
        }
        !(token.in_directive && dropped_line == Some(token.line))
    });
}

fn without_given<'a>(code: &'a [Token], exercise: &'a Exercise) -> Vec<&'a Token> {
    let texts =
        |run: &'a [Token]| -> [&'a str; GIVEN_RUN] { std::array::from_fn(|at| &*run[at].text) };
    let runs: HashSet<_> = exercise
        .given()
        .flat_map(|given| given.tokens.windows(GIVEN_RUN))
        .map(texts)
        .collect();
    let mut given_until = 0;
    let is_own = |&(at, _): &(usize, &Token)| {
        if code
            .get(at..at + GIVEN_RUN)
            .is_some_and(|run| runs.contains(&texts(run)))
        {
            given_until = at + GIVEN_RUN;
        }
        at >= given_until
    };
    code.iter()
        .enumerate()
        .filter(is_own)
        .map(|(_, token)| token)
        .collect()
}
