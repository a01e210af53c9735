//! An input, read as numbers with the text around them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// A longer number is a string of digits, whose value may not fit.
const MAX_DIGITS: usize = 9;

/// A quoted text, or a number that is no part of a name.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|'[^']*'|[A-Za-z_]\w*|-?\d+(?:\.\d+)?"#)
        .expect("the pattern is a tested constant")
});

/// Where an input's values are found.
#[derive(Clone, Copy, PartialEq)]
pub enum InputForm {
    /// What a program reads: numbers alone, or any text.
    Typed,
    /// A call in source code, with its literals.
    Call,
}

/// An input as values, with the text around them.
#[derive(Clone, Default)]
pub struct Values {
    /// The text before each number, and after the last.
    pub(super) pieces: Vec<String>,
    pub(super) numbers: Vec<f64>,
    /// In a call, whether each was written with a point, which may be what gives it its type.
    pub(super) points: Vec<bool>,
    pub(super) decimals: usize,
    /// The stretches of `numbers` whose order could be another.
    pub(super) lists: Vec<Range<usize>>,
    /// The first number says how many follow.
    pub(super) is_counted: bool,
    /// The last number ends the list.
    pub(super) has_sentinel: bool,
    pub(super) can_shrink: bool,
}

pub fn numbers_in(text: &str) -> impl Iterator<Item = f64> {
    let literals = LITERAL.find_iter(text).map(|literal| literal.as_str());
    literals
        .filter(|text| !text.starts_with(char::is_alphabetic))
        .filter_map(|text| text.parse().ok())
}

impl Values {
    pub(super) fn parse(text: &str, form: InputForm) -> Self {
        let (mut values, mut at) = (Self::default(), 0);
        for literal in LITERAL.find_iter(text) {
            let digits = literal.as_str().trim_start_matches('-');
            let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
            let is_plain = whole.starts_with(|c: char| c.is_ascii_digit())
                && whole.len() <= MAX_DIGITS
                && (whole == "0" || !whole.starts_with('0'));
            if is_plain && let Ok(number) = literal.as_str().parse() {
                values.pieces.push(text[at..literal.start()].to_owned());
                values.numbers.push(number);
                values
                    .points
                    .extend((form == InputForm::Call).then_some(!decimals.is_empty()));
                values.decimals = values.decimals.max(decimals.len());
                at = literal.end();
            }
        }
        values.pieces.push(text[at..].to_owned());
        match form {
            InputForm::Call => values.find_lists(),
            InputForm::Typed if values.pieces.iter().all(|piece| piece.trim().is_empty()) => {
                values.lists.push(0..values.numbers.len())
            }
            InputForm::Typed => {
                return Self {
                    pieces: vec![text.to_owned()],
                    ..Self::default()
                };
            }
        }
        values
    }

    /// The numbers that stand together between square brackets, or parentheses that are no call's.
    fn find_lists(&mut self) {
        let mut start = None;
        for at in 0..self.numbers.len() {
            let (before, after) = (self.pieces[at].trim(), self.pieces[at + 1].trim());
            let is_tuple = before
                .strip_suffix('(')
                .is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == '_'));
            if before.ends_with('[') || is_tuple {
                start = Some(at);
            } else if before != "," {
                start = None;
            }
            if after.starts_with([']', ')'])
                && let Some(start) = start.take()
            {
                self.lists.push(start..at + 1);
            }
        }
        self.can_shrink = self.lists.len() == 1;
    }

    /// The indexes of the numbers that are data, and not a count or a sentinel.
    pub(super) fn free(&self) -> Range<usize> {
        usize::from(self.is_counted)..self.numbers.len() - usize::from(self.has_sentinel)
    }

    pub fn data(&self) -> &[f64] {
        &self.numbers[self.free()]
    }

    /// Its one list, if it has exactly one.
    pub fn list(&self) -> Option<&[f64]> {
        match &self.lists[..] {
            [list] => Some(&self.numbers[list.clone()]),
            _ => None,
        }
    }

    pub fn has_any_length(&self) -> bool {
        self.can_shrink
    }

    /// Its quoted texts, or all of it if that is text.
    pub fn texts(&self, form: InputForm) -> Vec<&str> {
        let texts = self.pieces.iter().flat_map(|piece| {
            text_ranges(piece, form)
                .into_iter()
                .map(|range| &piece[range])
        });
        texts.collect()
    }

    pub fn is_empty(&self, form: InputForm) -> bool {
        let empty = ["[]", "{}", "\"\"", "''", " ()", ",()", "(()"];
        match form {
            InputForm::Call => self
                .pieces
                .iter()
                .any(|piece| empty.iter().any(|sign| piece.contains(sign))),
            InputForm::Typed => self.data().is_empty() && self.pieces.concat().trim().is_empty(),
        }
    }

    pub fn text(&self) -> String {
        let mut text = self.pieces[0].clone();
        for (at, (number, piece)) in self.numbers.iter().zip(&self.pieces[1..]).enumerate() {
            let is_whole = match self.points.get(at) {
                Some(has_point) => !has_point,
                None => number.fract() == 0.0 || !self.free().contains(&at),
            };
            let decimals = if is_whole { 0 } else { self.decimals };
            text += &format!("{:.decimals$}{piece}", number + 0.0);
        }
        text
    }

    /// Keeps the first items of its one list.
    pub(super) fn shrink(&mut self, length: usize) {
        let [list] = &mut self.lists[..] else { return };
        // Between parentheses, one item is no list.
        let least = if self.pieces[list.start].ends_with('(') {
            2
        } else {
            usize::from(self.is_counted)
        };
        let end = list.start + length.max(least);
        if !self.can_shrink || end >= list.end {
            return;
        }
        self.numbers.drain(end..list.end);
        if !self.points.is_empty() {
            self.points.drain(end..list.end);
        }
        let before: Vec<_> = self.pieces.drain(end..list.end).collect();
        if end == list.start {
            self.pieces[end].insert_str(0, &before[0]);
        }
        list.end = end;
        if self.is_counted {
            self.numbers[0] = list.len() as f64;
        }
    }
}

pub fn text_ranges(piece: &str, form: InputForm) -> Vec<Range<usize>> {
    match form {
        InputForm::Typed if piece.trim().is_empty() => Vec::new(),
        InputForm::Typed => std::iter::once(0..piece.trim_end().len()).collect(),
        InputForm::Call => {
            let quoted = LITERAL
                .find_iter(piece)
                .filter(|literal| literal.as_str().starts_with(['"', '\'']));
            quoted
                .map(|literal| literal.start() + 1..literal.end() - 1)
                .collect()
        }
    }
}
