//! Fresh calls of the student's functions, made from those of `calls` and from those that are
//! written out in files of `tests`.

use indexmap::IndexMap;

use super::evaluator::Evaluator;
use super::inputs::{InputFamily, InputForm, gives_a_length, numbers_in};
use crate::lang::calls::names::Defined;
use crate::lang::calls::{Call, Expected};
use crate::lang::syntax::{Token, TokenKind};
use crate::model::source::name_of;
use crate::spec::{Play, Scenario};

/// Of each function.
const MAX_SEEDS: usize = 16;
const MIN_FRESH: usize = 12;
const MAX_FUNCTIONS: usize = 8;
/// Between a setup and its call, while they are varied as one text.
const SEPARATOR: char = '\u{1}';

#[derive(Clone)]
pub struct FreshCall {
    pub setup: String,
    pub call: String,
    /// The exercise may not allow it.
    pub is_beyond: bool,
    /// It comes from calls that students see, and needs no setup to be understood.
    pub can_be_shown: bool,
}

pub fn function_of(call: &str) -> &str {
    call.split('(').next().unwrap_or_default()
}

/// About `count` in all.
pub fn draw(evaluator: &Evaluator, count: usize) -> Vec<FreshCall> {
    let mut families = IndexMap::<_, Vec<_>>::new();
    for seed in seeds(evaluator) {
        let key = (function_of(&seed.call).to_owned(), needs_setup(&seed));
        families.entry(key).or_default().push(seed);
    }
    families.truncate(MAX_FUNCTIONS);
    let count = count.div_ceil(families.len().max(1)).max(MIN_FRESH);
    let landmarks = Vec::from_iter(numbers_in(evaluator.source));
    let mut all = Vec::new();
    for ((_, has_setup), mut seeds) in families {
        if seeds.iter().any(|seed| seed.can_be_shown) {
            seeds.retain(|seed| seed.can_be_shown);
        }
        seeds.truncate(MAX_SEEDS);
        let texts = Vec::from_iter(seeds.iter().map(|seed| match has_setup {
            true => format!("{}{SEPARATOR}{}", seed.setup, seed.call),
            false => seed.call.clone(),
        }));
        let mut family = InputFamily::of(&texts, InputForm::Call);
        if has_setup || texts.iter().all(|call| gives_a_length(call)) {
            family.keep_lengths();
        }
        for fresh in family.fresh(count, &landmarks, evaluator.setting.seed) {
            let seed = &seeds[fresh.seed];
            let parts = fresh.text.split_once(SEPARATOR);
            let (setup, call) = parts.unwrap_or((&seed.setup, &fresh.text));
            all.push(FreshCall {
                setup: setup.to_owned(),
                call: call.to_owned(),
                is_beyond: fresh.is_beyond,
                can_be_shown: seed.can_be_shown && !has_setup,
            });
        }
    }
    all
}

/// Whether its arguments come from its setup.
fn needs_setup(seed: &FreshCall) -> bool {
    let words = |text: &str| {
        let code = text.split(['"', '\'']).step_by(2);
        let words = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let names = words.filter(|word| word.starts_with(char::is_alphabetic));
        Vec::from_iter(names.map(str::to_owned))
    };
    let known = words(&seed.setup);
    words(&seed.call).iter().any(|word| known.contains(word))
}

fn seeds(evaluator: &Evaluator) -> Vec<FreshCall> {
    let mut seeds = Vec::new();
    for scenario in &evaluator.setting.exercise.scenarios {
        let seed = |setup: &str, call: &str| FreshCall {
            setup: setup.to_owned(),
            call: call.trim().to_owned(),
            is_beyond: false,
            can_be_shown: scenario.check.visibility.is_visible(),
        };
        if let Play::Calls(calls) = &scenario.play {
            let is_plain = |call: &&Call| {
                call.input.is_empty()
                    && call.prints.is_none()
                    && !matches!(call.expected, Expected::Raises(_))
            };
            let plain = calls.iter().filter(is_plain);
            seeds.extend(plain.map(|call| seed(&call.setup, &call.call)));
        }
        for tests in test_sources(scenario) {
            let written = written_calls(evaluator, &tests).unwrap_or_default();
            seeds.extend(written.iter().map(|call| seed("", call)));
        }
    }
    seeds
}

/// The texts of a scenario's files of tests.
pub fn test_sources(scenario: &Scenario) -> Vec<String> {
    let Play::Tests(suite) = &scenario.play else {
        return Vec::new();
    };
    let files = suite.files.files.iter();
    let roots = files.filter(|(name, _)| suite.files.roots.contains(name));
    roots
        .map(|(_, content)| String::from_utf8_lossy(content).into_owned())
        .collect()
}

/// What tests import the student's main file as.
pub fn module_name<'a>(evaluator: &Evaluator<'a>) -> &'a str {
    name_of(evaluator.file)
        .split('.')
        .next()
        .unwrap_or_default()
}

/// The calls of the student's functions that have only literals for arguments.
fn written_calls(evaluator: &Evaluator, tests: &str) -> Option<Vec<String>> {
    let language = evaluator.setting.exercise.recipe.language;
    let (grammar, keyword) = (language.grammar()?, language.calls()?.function_keyword());
    let defined = Defined::in_code([evaluator.source], grammar, keyword);
    let (tokens, nulls) = (grammar.tokens(tests), language.calls()?.notation().nulls);
    let text = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
    let calls = (0..tokens.len()).filter_map(|at| {
        let is_method =
            text(at.wrapping_sub(1)) == "." && text(at.wrapping_sub(2)) != module_name(evaluator);
        if !defined.has_function(text(at)) || text(at + 1) != "(" || is_method {
            return None;
        }
        let end = end_of_literals(&tokens[at + 1..], nulls)?;
        Some(tests[tokens[at].range.start..end].to_owned())
    });
    Some(calls.collect())
}

/// Where the parenthesis that starts these tokens closes, if it holds some literal and no variable.
fn end_of_literals(tokens: &[Token], nulls: &[&str]) -> Option<usize> {
    let (mut depth, mut has_literal) = (0, false);
    for (at, token) in tokens.iter().enumerate() {
        match (token.kind, &*token.text) {
            (TokenKind::Number | TokenKind::Quoted, _) => has_literal = true,
            (TokenKind::Word, word)
                if word.to_lowercase().parse::<bool>().is_ok() || nulls.contains(&word) => {}
            // It builds a value, or names an argument.
            (TokenKind::Word, _) => {
                let next = &*tokens.get(at + 1)?.text;
                matches!(next, "!" | "(" | "::" | "=").then_some(())?;
            }
            (_, "(") => depth += 1,
            (_, ")") if depth == 1 => return has_literal.then_some(token.range.end),
            (_, ")") => depth -= 1,
            _ => {}
        }
    }
    None
}
