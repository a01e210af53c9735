//! Moves a diff's marks to where a reader looks for them. The shortest edit is not always the clearest.

use std::ops::Range;

use similar::{DiffOp, DiffTag};

use super::side::Side;
use crate::text::diff::diff;

/// How many more tokens may be marked, to keep each line beside its like.
const PRICE_OF_LINES: usize = 2;

/// Of the printed tokens that stand in the place of expected ones, those that no wildcard accounts for.
pub fn beyond_wildcards(
    expected: &Side,
    wanted: Range<usize>,
    printed: Range<usize>,
) -> Range<usize> {
    let words = wanted.clone().filter(|&at| !expected.is_wildcard(at));
    let count = words.count().min(printed.len());
    match wanted.len() {
        0 | 1 => printed,
        _ if expected.is_wildcard(wanted.start) && expected.is_wildcard(wanted.end - 1) => 0..0,
        _ if expected.is_wildcard(wanted.start) => printed.end - count..printed.end,
        _ if expected.is_wildcard(wanted.end - 1) => printed.start..printed.start + count,
        _ => printed,
    }
}

/// Marks the two windows again, line against line, unless a line break is itself the fault.
pub fn prefer_whole_lines(sides: [&mut Side; 2], windows: [Range<usize>; 2]) {
    let has_holes = windows[0].clone().any(|at| sides[0].hole_at(at).is_some());
    if has_holes {
        return;
    }
    let lines = [0, 1].map(|side| lines(sides[side], windows[side].clone()));
    let keys = |side: usize, line: &Range<usize>| &sides[side].keys[line.clone()];
    let texts =
        [0, 1].map(|side| -> Vec<_> { lines[side].iter().map(|line| keys(side, line)).collect() });
    let mut marks = [0, 1].map(|side| vec![false; sides[side].keys.len()]);
    for [old, new] in changes(&texts[0], &texts[1]) {
        for row in 0..old.len().max(new.len()) {
            let pair = [
                lines[0][old.clone()].get(row),
                lines[1][new.clone()].get(row),
            ];
            let pair = pair.map(|line| line.cloned().unwrap_or_default());
            for change in changes(keys(0, &pair[0]), keys(1, &pair[1])) {
                for side in [0, 1] {
                    marks[side][pair[side].clone()][change[side].clone()].fill(true);
                }
            }
        }
    }
    let by_lines = marks
        .iter()
        .flatten()
        .filter(|&&is_marked| is_marked)
        .count();
    let tokens = sides
        .iter()
        .flat_map(|side| side.keys.iter().zip(&side.changed));
    let by_tokens = tokens
        .filter(|(key, is_marked)| **is_marked && *key != "\n")
        .count();
    if by_tokens > 0 && (1..=by_tokens + PRICE_OF_LINES).contains(&by_lines) {
        for (side, marks) in sides.into_iter().zip(marks) {
            side.changed = marks;
        }
    }
}

/// The tokens of each line, without its break.
fn lines(side: &Side, window: Range<usize>) -> Vec<Range<usize>> {
    let mut start = window.start;
    let mut lines = Vec::new();
    for line in side.keys[window].split(|key| key == "\n") {
        lines.push(start..start + line.len());
        start += line.len() + 1;
    }
    lines
}

fn changes<T: std::hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<[Range<usize>; 2]> {
    let mut ops = diff(old, new);
    ops.retain(|op| op.tag() != DiffTag::Equal);
    let ranges = |op: &DiffOp| [op.old_range(), op.new_range()];
    ops.iter().map(ranges).collect()
}
