//! Reduces a program to what renaming, commenting and laying out cannot change.

use std::collections::{HashMap, HashSet};

use crate::lang::syntax::{Token, TokenKind};
use crate::model::outcome::class::Source;
use crate::spec::Exercise;

/// This many tokens in a row, found in the given code, are taken to come from it.
const GIVEN_RUN: usize = 8;
/// Shorter programs are alike by chance.
const LEAST_TOKENS: usize = 60;

/// A digest of the student's own code, or `None` where a likeness would mean nothing.
pub fn shape(exercise: &Exercise, sources: &[Source]) -> Option<String> {
    let grammar = exercise.recipe.language.grammar()?;
    let lexicon = grammar.lexicon();
    let code: Vec<_> = sources
        .iter()
        .flat_map(|source| lexicon.without_imports(grammar.tokens(&source.text)))
        .collect();
    let own = without_given(&code, exercise);
    // A program that makes no choice, such as one that prints a figure, has one right form.
    if own.len() < LEAST_TOKENS
        || !own
            .iter()
            .any(|token| lexicon.choices.contains(&&*token.text))
    {
        return None;
    }
    let (mut names, mut hasher) = (HashMap::new(), blake3::Hasher::new());
    for Token { kind, text, .. } in own {
        if *kind == TokenKind::Word && !lexicon.is_keyword(text) {
            let next = names.len();
            hasher.update(format!("@{}", names.entry(text).or_insert(next)).as_bytes());
        } else {
            hasher.update(text.as_bytes());
        }
        hasher.update(&[0]);
    }
    Some(hasher.finalize().to_hex()[..16].to_owned())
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
