//! The expected text or the printed one, as a diff reads and shows it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::hole::Part;
use super::matching::Matching;
use super::numbers::numbers;
use super::pattern::Pattern;
use super::words::{fold_but, token_ranges, tokens};
use crate::model::messages::Lang;
use crate::model::outcome::{Placeholder, Span};

/// In the expected text, a wildcard or an expression is one private-use character: this one, plus
/// its index among the pattern's parts.
pub const FIRST_HOLE: u32 = 0x10_0000;

pub struct Side<'a> {
    pub text: String,
    /// What its holes stand for.
    parts: &'a [Part],
    pub ranges: Vec<Range<usize>>,
    /// Each token as it is compared.
    pub keys: Vec<String>,
    pub changed: Vec<bool>,
}

impl<'a> Side<'a> {
    pub fn new(text: String, parts: &'a [Part], matching: Matching) -> Self {
        let ranges = ranges(&text, matching);
        let key = |range: &Range<usize>| match &text[range.clone()] {
            token if matching.is_exact() || token == "\t" => token.to_owned(),
            token if token.is_ascii() => fold_but(token, matching.strict),
            token => fold_but(&token.nfc().collect::<String>(), matching.strict),
        };
        Self {
            keys: ranges.iter().map(key).collect(),
            changed: vec![false; ranges.len()],
            text,
            parts,
            ranges,
        }
    }

    fn hole(&self, c: char) -> Option<&'a Part> {
        let part = self
            .parts
            .get(u32::from(c).checked_sub(FIRST_HOLE)? as usize)?;
        matches!(part, Part::AnyInLine | Part::Anything | Part::Regex(_)).then_some(part)
    }

    pub fn hole_at(&self, token: usize) -> Option<&'a Part> {
        self.hole(self.keys[token].chars().next()?)
    }

    pub fn is_wildcard(&self, token: usize) -> bool {
        matches!(self.hole_at(token), Some(Part::AnyInLine | Part::Anything))
    }

    pub fn passage(&self, tokens: Range<usize>) -> &str {
        if tokens.is_empty() {
            return "";
        }
        &self.text[self.ranges[tokens.start].start..self.ranges[tokens.end - 1].end]
    }

    pub fn as_pattern(&self, tokens: Range<usize>) -> Pattern {
        let part = |c: char| self.hole(c).cloned().unwrap_or(Part::Text(c.to_string()));
        Pattern::new(self.passage(tokens).chars().map(part).collect())
    }

    /// The token as a student reads it.
    fn in_words(&self, token: usize) -> String {
        match self.hole_at(token) {
            Some(Part::Regex(expression)) => expression.in_words(),
            Some(_) => "…".to_owned(),
            None => self.text[self.ranges[token].clone()].to_owned(),
        }
    }

    /// The token as behaviours read it. An expression's words and numbers are theirs to claim.
    pub fn folded(&self, token: usize) -> Vec<String> {
        if self.hole_at(token).is_none() {
            return vec![self.keys[token].clone()];
        }
        let mut words = self.in_words(token);
        for number in [Placeholder::Number, Placeholder::Digit] {
            words = words.replace(&number.say(Lang::En), "0");
        }
        tokens(&words)
    }

    pub fn spans(&self, window: Range<usize>) -> Vec<Span> {
        let mut spans = Vec::new();
        if window.start > 0 {
            Span::push(&mut spans, "… ", false);
        } else if let Some(first) = self.ranges.first() {
            let indentation = self.text[..first.start].rsplit('\n').next();
            Span::push(&mut spans, indentation.unwrap_or_default(), false);
        }
        for index in window.clone() {
            if index > window.start {
                let gap = &self.text[self.ranges[index - 1].end..self.ranges[index].start];
                Span::push(
                    &mut spans,
                    gap,
                    self.changed[index - 1] && self.changed[index],
                );
            }
            Span::push(&mut spans, &self.in_words(index), self.changed[index]);
        }
        if window.end < self.ranges.len() {
            Span::push(&mut spans, " …", false);
        }
        spans
    }
}

/// Where the tokens that count lie.
fn ranges(text: &str, matching: Matching) -> Vec<Range<usize>> {
    let is_break = |range: &Range<usize>| &text[range.clone()] == "\n";
    let spaces = |gap: Range<usize>| {
        let spaces = text[gap.clone()].char_indices();
        spaces.map(move |(at, space)| gap.start + at..gap.start + at + space.len_utf8())
    };
    let (mut ranges, mut end) = (Vec::new(), 0);
    for range in token_ranges(text) {
        if matching.is_exact() || (matching.strict.spaces && !is_break(&range)) {
            ranges.extend(spaces(end..range.start));
        }
        end = range.end;
        ranges.push(range);
    }
    if matching.is_exact() {
        ranges.extend(spaces(end..text.len()));
    } else {
        ranges.dedup_by(|second, first| is_break(first) && is_break(second));
        ranges.pop_if(|range| is_break(range));
        if ranges.first().is_some_and(is_break) {
            ranges.remove(0);
        }
    }
    if matching.tolerance.is_some() {
        join_exponents(text, &mut ranges);
    }
    ranges
}

/// Makes one token of `1.5e-07`.
fn join_exponents(text: &str, ranges: &mut Vec<Range<usize>>) {
    let numbers = numbers(text);
    ranges.dedup_by(|second, first| {
        let index = numbers.partition_point(|number| number.range.end <= second.start);
        let is_inside = numbers
            .get(index)
            .is_some_and(|number| number.range.start < second.start);
        if is_inside {
            first.end = second.end;
        }
        is_inside
    });
}
