//! Explains a mismatch word by word. What the matcher tolerates is left unmarked.

use std::ops::Range;

use similar::DiffTag;

use super::hole::Part;
use super::marks;
use super::matching::{Matching, Mode};
use super::numbers::{Number, numbers};
use super::pattern::Pattern;
use super::screen::as_seen;
use super::side::{FIRST_HOLE, Side};
use super::words::{UNREADABLE, is_word_char, tokens};
use crate::model::outcome::Diff;
use crate::text::diff::diff;

/// How many numbers a missing or an extra line may have shifted the others by.
const NUMBER_SHIFT: usize = 12;
/// Tokens compared from the first difference on.
const WINDOW: usize = 300;
/// Tokens shown before the first difference.
const CONTEXT: usize = 40;

/// Folded tokens that were expected, and those printed in their place.
#[derive(Debug, Default)]
pub struct Substitution {
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}

#[derive(Debug)]
pub struct Comparison {
    pub diff: Diff,
    pub changes: Vec<Substitution>,
    /// The expected tokens that were printed.
    pub kept: Vec<String>,
    /// Where the first wrong character lies in the compared text. `None` if that text only stops short.
    pub first_wrong: Option<usize>,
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

impl Pattern {
    pub fn compare(&self, output: &str, matching: impl Into<Matching>) -> Comparison {
        let matching = matching.into();
        let in_order = Matching {
            any_order: false,
            ..matching
        };
        if !matching.any_order {
            return self.compare_in_order(output, in_order);
        }
        // The lines that found a partner say nothing of the fault.
        let unpaired = self.unpaired_lines(output, matching);
        let mut missing = Self::default();
        for line in &unpaired.missing {
            missing = missing.followed_by(line);
        }
        Comparison {
            first_wrong: None,
            ..missing.compare_in_order(&unpaired.extra.concat(), in_order)
        }
    }

    fn compare_in_order(&self, output: &str, matching: Matching) -> Comparison {
        let seen = if matching.is_exact() {
            output.to_owned()
        } else {
            as_seen(output)
        };
        let mut actual = Side::new(seen, &[], matching);
        let mut expected = Side::new(self.closest_text(&actual), &self.0, matching);
        if !matching.is_exact() {
            read_unreadable_words(&mut actual, &expected.keys, matching);
        }
        read_close_numbers(&mut actual.keys, &expected.keys, matching);
        let pairs = expected.keys.iter().zip(&actual.keys);
        let same = pairs.take_while(|(a, b)| a == b).count();
        let start = same.saturating_sub(CONTEXT);
        let old = start..expected.keys.len().min(same + WINDOW);
        let new = start..actual.keys.len().min(same + WINDOW);

        let (mut changes, mut kept) = (Vec::new(), expected.keys[..start].to_vec());
        let mut first_wrong = None;
        for op in diff(&expected.keys[old.clone()], &actual.keys[new.clone()]) {
            let (tag, from, to) = op.as_tag_tuple();
            let from = from.start + start..from.end + start;
            let to = to.start + start..to.end + start;
            if tag == DiffTag::Equal {
                kept.extend_from_slice(&expected.keys[from]);
            } else if !is_taken_by_holes(
                &expected,
                from.clone(),
                actual.passage(to.clone()),
                matching,
            ) {
                let mut missed = Vec::new();
                for at in from.clone() {
                    if !expected.is_wildcard(at) {
                        expected.changed[at] = true;
                        missed.extend(expected.folded(at));
                    }
                }
                let wrong = marks::beyond_wildcards(&expected, from, to.clone());
                if changes.is_empty() {
                    // A line too many is the fault of what prints it, and not of the break before it.
                    let is_free_break =
                        wrong.len() > 1 && actual.keys[wrong.start] == "\n" && !matching.is_exact();
                    let first = actual.ranges.get(wrong.start + usize::from(is_free_break));
                    first_wrong = first.map(|token| token.start);
                }
                actual.changed[wrong].fill(true);
                changes.push(Substitution {
                    expected: missed,
                    actual: actual.keys[to].to_vec(),
                });
            }
        }
        marks::prefer_whole_lines([&mut expected, &mut actual], [old.clone(), new.clone()]);
        Comparison {
            diff: Diff::new(expected.spans(old), actual.spans(new)),
            changes,
            kept,
            first_wrong,
        }
    }

    /// The expected text, with each choice and value filled as the program filled it, if it may be.
    fn closest_text(&self, actual: &Side) -> String {
        let printed = format!(" {} ", tokens(&actual.text).join(" "));
        let is_printed =
            |option: &&String| printed.contains(&format!(" {} ", tokens(option).join(" ")));
        let mut text = String::new();
        for (part, code) in self.0.iter().zip(FIRST_HOLE..) {
            match part {
                Part::Text(passage) => text += passage,
                Part::OneOf(options) => {
                    let closest = options.iter().find(is_printed).or(options.first());
                    text += closest.map_or("", String::as_str);
                }
                Part::Value(value) => {
                    let alone = Self(vec![part.clone()]);
                    let ranges = actual.ranges.iter().take(WINDOW);
                    let mut tokens = ranges.map(|range| &actual.text[range.clone()]);
                    let fitting = tokens.find(|token| alone.matches(token, Mode::Tolerant));
                    text += fitting.unwrap_or(&value.written);
                }
                Part::AnyInLine | Part::Anything | Part::Regex(_) => {
                    text.push(char::from_u32(code).unwrap_or('…'));
                }
            }
        }
        text
    }
}

/// Whether expected tokens differ from the printed passage only because some of them are holes.
fn is_taken_by_holes(
    expected: &Side,
    tokens: Range<usize>,
    printed: &str,
    matching: Matching,
) -> bool {
    if !tokens.clone().any(|at| expected.hole_at(at).is_some()) {
        return false;
    }
    let is_open = |at: usize| expected.is_wildcard(at) || expected.keys[at] == "\n";
    // An expression may have taken the space around it, which the passage has lost.
    let pattern = expected.as_pattern(tokens.clone());
    tokens.into_iter().all(is_open)
        || [["", ""], [" ", ""], ["", " "], [" ", " "]]
            .iter()
            .any(|[before, after]| pattern.matches(&format!("{before}{printed}{after}"), matching))
}

/// Gives a word with an unreadable byte the spelling of the expected word that it can stand for.
fn read_unreadable_words(actual: &mut Side, expected: &[String], matching: Matching) {
    let words = actual.keys.iter_mut().zip(&actual.ranges);
    let unreadable = words.filter(|(word, _)| word.contains(UNREADABLE));
    for (word, range) in unreadable.take(WINDOW) {
        let printed = &actual.text[range.clone()];
        let fits = |known: &&String| {
            !known.is_empty() && Pattern::of_text(known).matches(printed, matching)
        };
        if !expected.contains(word)
            && let Some(known) = expected.iter().take(WINDOW).find(fits)
        {
            word.clone_from(known);
        }
    }
}

/// Gives a number that is close enough the spelling of the one expected in its place, or near there.
fn read_close_numbers(actual: &mut [String], expected: &[String], matching: Matching) {
    let leading_number = |token: &str| -> Option<Number> {
        if !token.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            return None;
        }
        numbers(token).into_iter().next()
    };
    let wanted: Vec<_> = expected
        .iter()
        .filter_map(|token| Some((token, leading_number(token)?)))
        .collect();
    let printed = actual
        .iter_mut()
        .filter_map(|token| Some((leading_number(token)?, token)));
    for (rank, (number, token)) in printed.enumerate() {
        let near = rank.saturating_sub(NUMBER_SHIFT)..=rank + NUMBER_SHIFT;
        let mut candidates = [rank].into_iter().chain(near).flat_map(|at| wanted.get(at));
        let fitting = candidates.find(|(known, value)| {
            let is_same_unit = known[value.range.end..] == token[number.range.end..];
            *known == &*token || (is_same_unit && matching.accepts(value, &number))
        });
        if let Some((known, _)) = fitting {
            token.clone_from(known);
        }
    }
}
