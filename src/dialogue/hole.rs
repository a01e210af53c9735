//! What can stand between `{{` and `}}`.

use std::sync::Arc;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::primitives::StateID;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use super::numbers::numbers;
use super::words::fold;
use crate::messages::{Message, message};

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    /// `{{*}}`
    AnyInLine,
    /// `{{...}}`
    Anything,
    /// `{{a|b}}`
    OneOf(Vec<String>),
    /// `{{/regex/}}`
    Regex(Arc<Expression>),
    /// `{{= 3.14 ± 0.01}}`
    Value(Value),
}

#[derive(Clone, Debug)]
pub struct Value {
    pub written: String,
    value: f64,
    margin: f64,
}

impl Value {
    pub fn parse(written: &str, margin: &str) -> Result<Self, Message> {
        let number = |text: &str| match &numbers(text.trim())[..] {
            [only] if only.range.len() == text.trim().len() => Ok(only.value),
            _ => Err(message!("dialogue-not-a-number", text = text.trim())),
        };
        let value = match written.split_once('/') {
            Some((numerator, denominator)) => number(numerator)? / number(denominator)?,
            None => number(written)?,
        };
        Ok(Self {
            written: written.trim().to_owned(),
            value,
            margin: number(margin)?,
        })
    }

    pub fn accepts(&self, value: f64) -> bool {
        (value - self.value).abs() <= self.margin * (1.0 + 1e-9) + self.value.abs() * 1e-15
    }
}

/// A regular expression, stepped a character at a time so that the matcher learns every place
/// where it can end, in one pass.
#[derive(Debug)]
pub struct Expression {
    pub written: String,
    exact: dense::DFA<Vec<u32>>,
    tolerant: dense::DFA<Vec<u32>>,
}

impl Expression {
    pub fn parse(written: &str) -> Result<Self, Message> {
        const SIZE_LIMIT: Option<usize> = Some(16 << 20);
        let build = |source: &str, any_case: bool| {
            let config = dense::Config::new()
                .match_kind(MatchKind::All)
                .start_kind(StartKind::Anchored);
            dense::Builder::new()
                .configure(
                    config
                        .dfa_size_limit(SIZE_LIMIT)
                        .determinize_size_limit(SIZE_LIMIT),
                )
                .syntax(syntax::Config::new().case_insensitive(any_case))
                .build(source)
                .map_err(|error| {
                    let cause = regex::Regex::new(written)
                        .err()
                        .map_or(error.to_string(), |cause| cause.to_string());
                    message!("dialogue-bad-regex", regex = written, cause = cause)
                })
        };
        let without_accents: String = written
            .chars()
            .map(|c| {
                if c.is_ascii() {
                    c.to_string()
                } else {
                    fold(&c.to_string())
                }
            })
            .collect();
        Ok(Self {
            written: written.to_owned(),
            exact: build(written, false)?,
            tolerant: build(&without_accents, true)?,
        })
    }

    pub fn scanner(&self, exact: bool) -> Scanner<'_> {
        Scanner {
            automaton: if exact { &self.exact } else { &self.tolerant },
            live: Vec::new(),
        }
    }
}

pub struct Scanner<'a> {
    automaton: &'a dense::DFA<Vec<u32>>,
    live: Vec<StateID>,
}

impl Scanner<'_> {
    /// Lets a match start here.
    pub fn begin(&mut self) {
        self.live.extend(
            self.automaton
                .start_state(&start::Config::new().anchored(Anchored::Yes)),
        );
    }

    pub fn feed(&mut self, c: char) {
        for byte in c.encode_utf8(&mut [0; 4]).bytes() {
            self.live
                .iter_mut()
                .for_each(|state| *state = self.automaton.next_state(*state, byte));
        }
        self.live
            .retain(|&state| !self.automaton.is_dead_state(state));
        self.live.sort_unstable();
        self.live.dedup();
    }

    pub fn can_end(&self) -> bool {
        self.live.iter().any(|&state| {
            self.automaton
                .is_match_state(self.automaton.next_eoi_state(state))
        })
    }
}
