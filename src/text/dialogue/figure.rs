//! Compares figures, where every character counts but the margins do not.

use std::collections::BTreeSet;

use similar::{DiffOp, DiffTag};

use super::screen::as_seen;
use crate::model::outcome::{Diff, Span};
use crate::text::diff::diff;

/// Lines and columns looked at beyond the expected figure.
const SLACK: usize = 40;

type FigureRow = Vec<char>;

#[derive(Debug)]
pub struct FigureMatch {
    pub lines: usize,
    /// Lines that differ, are missing or are in excess.
    pub wrong_lines: usize,
    /// One wrong line, or one mistake however often it recurs.
    pub is_slip: bool,
    pub diff: Diff,
}

pub fn compare_figure(expected: &str, output: &str) -> FigureMatch {
    let expected = lines(expected);
    let expected = shifted(&expected, margin(&expected));
    let mut printed = lines(&as_seen(output));
    printed.truncate(2 * expected.len() + SLACK);
    let width = expected.iter().map(Vec::len).max().unwrap_or(0);

    // One line pushed to the left must not put all the others in the wrong.
    let least = margin(&printed);
    let candidates = (least..=least + SLACK)
        .map(|by| shifted(&printed, by))
        .map(|mut lines| {
            lines
                .iter_mut()
                .for_each(|line| line.truncate(width + SLACK));
            (aligned(&expected, &lines), lines)
        });
    let (ops, actual) = candidates
        .enumerate()
        // Marks in the margin would only deform a figure that is mostly wrong anyway.
        .filter(|(shift, (ops, _))| *shift == 0 || 2 * wrong_lines(ops) <= expected.len())
        .map(|(_, candidate)| candidate)
        .min_by_key(|(ops, _)| wrong_lines(ops))
        .unwrap_or_default();

    let (mut left, mut right, mut mistakes) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (_, old, new) in ops.iter().map(DiffOp::as_tag_tuple) {
        for row in 0..old.len().max(new.len()) {
            let (old, new) = (expected[old.clone()].get(row), actual[new.clone()].get(row));
            mark_line(old, new, [&mut left, &mut right], &mut mistakes);
        }
    }
    let wrong_lines = wrong_lines(&ops);
    let recurring = mistakes.len() == 1 && !actual.is_empty();
    let is_slip = (wrong_lines == 1 && expected.len() > 1) || recurring;
    FigureMatch {
        lines: expected.len(),
        wrong_lines: wrong_lines.min(expected.len().max(actual.len())),
        is_slip,
        diff: Diff {
            spaces: true,
            ..Diff::new(left, right)
        },
    }
}

/// Row against row, unless a missing or an extra line explains more.
fn aligned(expected: &[FigureRow], printed: &[FigureRow]) -> Vec<DiffOp> {
    let shortest = diff(expected, printed);
    if expected.len() != printed.len() {
        return shortest;
    }
    let mut by_rows = Vec::new();
    for (row, (old, new)) in expected.iter().zip(printed).enumerate() {
        let (old_index, new_index) = (row, row);
        by_rows.push(if old == new {
            DiffOp::Equal {
                old_index,
                new_index,
                len: 1,
            }
        } else {
            DiffOp::Replace {
                old_index,
                old_len: 1,
                new_index,
                new_len: 1,
            }
        });
    }
    std::cmp::min_by_key(by_rows, shortest, |ops| wrong_lines(ops))
}

fn wrong_lines(ops: &[DiffOp]) -> usize {
    let changed = ops.iter().filter(|op| op.tag() != DiffTag::Equal);
    changed
        .map(|op| op.old_range().len().max(op.new_range().len()))
        .sum()
}

/// Adds a pair of lines to the two sides of the diff, and each of its mistakes to `mistakes`.
fn mark_line(
    old: Option<&FigureRow>,
    new: Option<&FigureRow>,
    mut sides: [&mut Vec<Span>; 2],
    mistakes: &mut BTreeSet<[String; 2]>,
) {
    let with_break =
        |line: Option<&FigureRow>| line.map_or(Vec::new(), |line| [line, &['\n'][..]].concat());
    let lines = [with_break(old), with_break(new)];
    let in_place = lines[0].len() == lines[1].len();
    let ranges: Vec<_> = if in_place {
        (0..lines[0].len())
            .map(|at| [at..at + 1, at..at + 1])
            .collect()
    } else {
        let ops = diff(&lines[0], &lines[1]);
        ops.iter()
            .map(|op| [op.old_range(), op.new_range()])
            .collect()
    };
    for pair in ranges {
        let texts = [0, 1].map(|side| lines[side][pair[side].clone()].iter().collect::<String>());
        let changed = texts[0] != texts[1];
        sides
            .iter_mut()
            .zip(&texts)
            .for_each(|(spans, text)| Span::push(spans, text, changed));
        if changed {
            mistakes.insert(texts.map(|text| without_repeats(&text)));
        }
    }
}

fn without_repeats(text: &str) -> String {
    let mut chars: FigureRow = text.chars().collect();
    // One space too many and three too many are two mistakes.
    chars.dedup_by(|second, first| second == first && *first != ' ');
    chars.into_iter().collect()
}

/// The lines as a terminal shows them, without trailing spaces or the blank lines around them.
fn lines(text: &str) -> Vec<FigureRow> {
    let expand_tabs = |line: &str| {
        line.trim_end()
            .chars()
            .fold(FigureRow::new(), |mut line, c| {
                if c == '\t' {
                    line.resize(line.len() / 8 * 8 + 8, ' ')
                } else {
                    line.push(c)
                }
                line
            })
    };
    text.trim_end()
        .lines()
        .map(expand_tabs)
        .skip_while(Vec::is_empty)
        .collect()
}

fn indentation(line: &FigureRow) -> usize {
    line.iter().take_while(|c| c.is_whitespace()).count()
}

fn margin(lines: &[FigureRow]) -> usize {
    lines
        .iter()
        .filter(|line| !line.is_empty())
        .map(indentation)
        .min()
        .unwrap_or(0)
}

/// Removes `by` columns of margin. A line that starts inside that margin gets a mark for each
/// column that it lacks.
fn shifted(lines: &[FigureRow], by: usize) -> Vec<FigureRow> {
    let shift = |line: &FigureRow| {
        let removed = indentation(line).min(by);
        let lacking = if line.is_empty() { 0 } else { by - removed };
        [&vec!['←'; lacking], &line[removed..]].concat()
    };
    lines.iter().map(shift).collect()
}
