//! Explains a mismatch word by word. What the matcher tolerates is left unmarked.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::hole::Part;
use super::matcher::{Mode, Pattern};
use super::screen::as_seen;
use super::words::{UNREADABLE, fold, is_word_char, token_ranges};
use crate::outcome::{Diff, Span};

/// Stands for a wildcard in the expected text. No program prints it.
const WILDCARD: &str = "\u{10fffd}";
/// Tokens compared from the first difference on.
const WINDOW: usize = 300;
/// Tokens shown before the first difference.
const CONTEXT: usize = 40;

/// Folded tokens that were expected, and those printed in their place.
#[derive(Debug, Default)]
pub struct Change {
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}

#[derive(Debug)]
pub struct Comparison {
    pub diff: Diff,
    pub changes: Vec<Change>,
    /// The expected tokens that were printed.
    pub kept: Vec<String>,
}

impl Comparison {
    /// The share of words that the two texts have in common; a misspelt word counts.
    pub fn likeness(&self) -> f64 {
        let words = |tokens: &[String]| {
            tokens
                .iter()
                .filter(|token| token.starts_with(is_word_char))
                .count()
        };
        let (mut common, mut other) = (2 * words(&self.kept), 0);
        for change in &self.changes {
            let misspelt = is_misspelling(&change.expected.concat(), &change.actual.concat());
            *(if misspelt { &mut common } else { &mut other }) +=
                words(&change.expected) + words(&change.actual);
        }
        if other == 0 {
            1.0
        } else {
            common as f64 / (common + other) as f64
        }
    }
}

/// Whether one word is a slip of the pen for the other. A number never is.
pub fn is_misspelling(expected: &str, actual: &str) -> bool {
    let allowed = if expected.len() > 6 { 2 } else { 1 };
    (3..60).contains(&expected.len())
        && actual.len().abs_diff(expected.len()) <= allowed
        && !expected.contains(|c: char| c.is_ascii_digit())
        && strsim::osa_distance(expected, actual) <= allowed
}

struct Side {
    text: String,
    ranges: Vec<Range<usize>>,
    keys: Vec<String>,
    changed: Vec<bool>,
}

impl Side {
    fn new(text: String, mode: Mode) -> Self {
        let mut ranges = token_ranges(&text);
        if mode == Mode::Exact {
            let spaces = text.match_indices(|c: char| c != '\n' && c.is_whitespace());
            ranges.extend(spaces.map(|(at, space)| at..at + space.len()));
            ranges.sort_by_key(|range| range.start);
        } else {
            let is_break = |range: &Range<usize>| &text[range.clone()] == "\n";
            ranges.dedup_by(|second, first| is_break(first) && is_break(second));
            ranges.pop_if(|range| is_break(range));
            ranges.drain(..usize::from(ranges.first().is_some_and(is_break)));
        }
        let key = |token: &str| {
            if mode == Mode::Exact {
                token.to_owned()
            } else {
                fold(token)
            }
        };
        let keys = ranges
            .iter()
            .map(|range| key(&text[range.clone()]))
            .collect();
        Self {
            changed: vec![false; ranges.len()],
            text,
            ranges,
            keys,
        }
    }

    fn spans(&self, window: Range<usize>) -> Vec<Span> {
        let mut spans = Vec::new();
        if window.start > 0 {
            Span::push(&mut spans, "… ", false);
        }
        for index in window.clone() {
            let range = self.ranges[index].clone();
            if index > window.start {
                let gap = &self.text[self.ranges[index - 1].end..range.start];
                Span::push(
                    &mut spans,
                    gap,
                    self.changed[index - 1] && self.changed[index],
                );
            }
            Span::push(
                &mut spans,
                &self.text[range].replace(WILDCARD, "…"),
                self.changed[index],
            );
        }
        if window.end < self.ranges.len() {
            Span::push(&mut spans, " …", false);
        }
        spans
    }
}

impl Pattern {
    pub fn compare(&self, output: &str, mode: Mode) -> Comparison {
        let mut actual = Side::new(
            if mode == Mode::Exact {
                output.to_owned()
            } else {
                as_seen(output)
            },
            mode,
        );
        let mut expected = Side::new(self.closest_text(&actual), mode);
        if mode == Mode::Tolerant {
            read_unreadable_words(&mut actual.keys, &expected.keys);
        }
        let same = expected
            .keys
            .iter()
            .zip(&actual.keys)
            .take_while(|(a, b)| a == b)
            .count();
        let start = same.saturating_sub(CONTEXT);
        let (old, new) = (
            start..expected.keys.len().min(same + WINDOW),
            start..actual.keys.len().min(same + WINDOW),
        );

        let (mut changes, mut kept) = (Vec::new(), expected.keys[..start].to_vec());
        for op in capture_diff_slices(
            Algorithm::Myers,
            &expected.keys[old.clone()],
            &actual.keys[new.clone()],
        ) {
            let (tag, from, to) = op.as_tag_tuple();
            let (from, to) = (
                from.start + start..from.end + start,
                to.start + start..to.end + start,
            );
            let missed: Vec<usize> = from
                .clone()
                .filter(|&at| expected.keys[at] != WILDCARD)
                .collect();
            let absorbed =
                missed.len() < from.len() && missed.iter().all(|&at| expected.keys[at] == "\n");
            if tag == DiffTag::Equal {
                kept.extend_from_slice(&expected.keys[from]);
            } else if !absorbed {
                missed.iter().for_each(|&at| expected.changed[at] = true);
                actual.changed[to.clone()].fill(true);
                let missed = missed.iter().map(|&at| expected.keys[at].clone()).collect();
                changes.push(Change {
                    expected: missed,
                    actual: actual.keys[to].to_vec(),
                });
            }
        }
        Comparison {
            diff: Diff::new(expected.spans(old), actual.spans(new)),
            changes,
            kept,
        }
    }

    /// The expected text, with each hole filled as the program filled it where that is allowed.
    fn closest_text(&self, actual: &Side) -> String {
        let printed = format!(" {} ", actual.keys.join(" "));
        let token_fitting = |part: &Part| {
            let alone = Self(vec![part.clone()]);
            let mut tokens = actual
                .ranges
                .iter()
                .take(WINDOW)
                .map(|range| &actual.text[range.clone()]);
            tokens
                .find(|token| alone.matches(token, Mode::Tolerant))
                .map(str::to_owned)
        };
        let fill = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::AnyInLine | Part::Anything => WILDCARD.to_owned(),
            Part::OneOf(options) => {
                let is_printed = |option: &&String| {
                    printed.contains(&format!(" {} ", super::tokens(option).join(" ")))
                };
                options
                    .iter()
                    .find(is_printed)
                    .or(options.first())
                    .cloned()
                    .unwrap_or_default()
            }
            Part::Regex(expression) => {
                token_fitting(part).unwrap_or_else(|| format!("/{}/", expression.written))
            }
            Part::Value(value) => token_fitting(part).unwrap_or_else(|| value.written.clone()),
        };
        self.0.iter().map(fill).collect()
    }
}

/// Gives a word with an unreadable byte the spelling of the expected word that it can stand for.
fn read_unreadable_words(actual: &mut [String], expected: &[String]) {
    for word in actual
        .iter_mut()
        .filter(|word| word.contains(UNREADABLE))
        .take(WINDOW)
    {
        let fits = |known: &&String| {
            !known.is_empty() && Pattern::of_text(known).matches(word, Mode::Tolerant)
        };
        if !expected.contains(word)
            && let Some(known) = expected.iter().take(WINDOW).find(fits)
        {
            word.clone_from(known);
        }
    }
}
