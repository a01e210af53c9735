//! Decides whether printed text fits a pattern.
//!
//! Both sides become a row of cells, one a character. Tolerant matching keeps no cell for a space:
//! each cell only knows whether it starts a token. So space is free beside punctuation, and never
//! joins or splits a word or a number. The set of positions reached is carried from part to part,
//! so wildcards need no backtracking.

use super::hole::{Expression, Part, Value};
use super::numbers::numbers;
use super::screen::as_seen;
use super::words::{UNREADABLE, fold_char, is_word_char, token_ranges};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Tolerant,
    Exact,
}

/// What a program must print in one turn.
#[derive(Clone, Debug, Default)]
pub struct Pattern(pub(super) Vec<Part>);

#[derive(Clone, Copy, Debug)]
struct Cell {
    c: char,
    starts_token: bool,
    after_space: bool,
    offset: usize,
}

impl Pattern {
    pub(super) fn new(parts: Vec<Part>) -> Self {
        let mut merged = Vec::new();
        for part in parts {
            match (merged.last_mut(), part) {
                (_, Part::Text(text)) if text.is_empty() => {}
                (Some(Part::Text(before)), Part::Text(text)) => before.push_str(&text),
                (_, part) => merged.push(part),
            }
        }
        Self(merged)
    }

    /// A pattern for this very text.
    pub fn of_text(text: &str) -> Self {
        Self::new(vec![Part::Text(text.to_owned())])
    }

    /// Its text, if it has no hole.
    pub fn literal(&self) -> Option<String> {
        match &self.0[..] {
            [] => Some(String::new()),
            [Part::Text(text)] => Some(text.clone()),
            _ => None,
        }
    }

    /// The folded tokens of its text and of its alternatives.
    pub fn tokens(&self) -> Vec<String> {
        let texts = self.0.iter().flat_map(|part| match part {
            Part::Text(text) => std::slice::from_ref(text),
            Part::OneOf(options) => options,
            _ => &[],
        });
        texts.flat_map(|text| super::tokens(text)).collect()
    }

    /// Whether every output fits.
    pub fn accepts_anything(&self) -> bool {
        let is_blank = |part: &Part| matches!(part, Part::Text(text) if text.trim().is_empty());
        self.0.iter().any(|part| matches!(part, Part::Anything))
            && self
                .0
                .iter()
                .all(|part| is_blank(part) || matches!(part, Part::Anything | Part::AnyInLine))
    }

    /// Splits off the last line, which is the prompt.
    pub fn split_prompt(&self) -> (Self, Self) {
        let last_break = |(index, part): (usize, &Part)| match part {
            Part::Text(text) => text
                .rfind('\n')
                .map(|at| (index, text[..=at].to_owned(), text[at + 1..].to_owned())),
            _ => None,
        };
        let mut parts = self.0.clone();
        if let Some(Part::Text(text)) = parts.last_mut() {
            *text = format!("{} ", text.trim_end());
        }
        let (mut lines, mut prompt) = (Vec::new(), parts.clone());
        if let Some((index, before, after)) = parts.iter().enumerate().rev().find_map(last_break) {
            lines = [&parts[..index], &[Part::Text(before)]].concat();
            prompt = [&[Part::Text(after)], &parts[index + 1..]].concat();
        }
        // A prompt is one line, however free its wording.
        let in_line = |part| {
            if matches!(part, Part::Anything) {
                Part::AnyInLine
            } else {
                part
            }
        };
        (
            Self::new(lines),
            Self::new(prompt.into_iter().map(in_line).collect()),
        )
    }

    pub fn followed_by(&self, next: &Self) -> Self {
        Self::new([&self.0[..], &next.0].concat())
    }

    pub fn matches(&self, output: &str, mode: Mode) -> bool {
        let text = if mode == Mode::Exact {
            output.to_owned()
        } else {
            as_seen(output)
        };
        let mut cells = cells(&text, mode);
        if mode == Mode::Tolerant {
            cells.pop_if(|cell| cell.c == '\n');
            cells.drain(..usize::from(cells.first().is_some_and(|cell| cell.c == '\n')));
        }
        let subject = Subject {
            text: &text,
            cells,
            mode,
        };
        let mut reached = vec![0];
        // Whether the pattern leaves no space, and no wildcard, before the next part.
        let mut glued = false;
        for part in &self.0 {
            reached = subject.advance(part, reached, glued);
            glued = match part {
                Part::Text(text) => !text.ends_with(char::is_whitespace),
                part => !matches!(part, Part::AnyInLine | Part::Anything),
            };
        }
        reached
            .iter()
            .any(|&at| (at..subject.cells.len()).all(|at| subject.may_be_space(at)))
    }
}

fn cells(text: &str, mode: Mode) -> Vec<Cell> {
    if mode == Mode::Exact {
        return text
            .char_indices()
            .map(|(offset, c)| Cell {
                c,
                starts_token: true,
                after_space: false,
                offset,
            })
            .collect();
    }
    let mut cells: Vec<Cell> = Vec::new();
    let mut previous_end = 0;
    for range in token_ranges(text) {
        let (first, spaced) = (cells.len(), range.start > previous_end);
        previous_end = range.end;
        if &text[range.clone()] == "\n" && cells.last().is_some_and(|cell| cell.c == '\n') {
            continue;
        }
        for (at, original) in text[range.clone()].char_indices() {
            fold_char(original, |c| {
                let leads = cells.len() == first;
                let starts_token = leads || original == '…';
                cells.push(Cell {
                    c,
                    starts_token,
                    after_space: leads && spaced,
                    offset: range.start + at,
                });
            });
        }
    }
    cells
}

/// The printed text. A position is the index of the next cell to match.
struct Subject<'a> {
    text: &'a str,
    cells: Vec<Cell>,
    mode: Mode,
}

impl Subject<'_> {
    fn advance(&self, part: &Part, from: Vec<usize>, glued: bool) -> Vec<usize> {
        let mut reached = match part {
            Part::Text(text) => self.literal(text, &from, glued),
            Part::OneOf(options) => options
                .iter()
                .flat_map(|text| self.literal(text, &from, glued))
                .collect(),
            Part::Anything => from
                .first()
                .map_or(Vec::new(), |&first| (first..=self.cells.len()).collect()),
            Part::AnyInLine => self.rest_of_lines(&from),
            Part::Regex(expression) => self.regex(expression, &from),
            Part::Value(value) => self.value(value, &from),
        };
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    fn is_unreadable(&self, cell: &Cell) -> bool {
        self.mode == Mode::Tolerant && cell.c == UNREADABLE
    }

    /// An unreadable byte passes for a no-break space only where one belongs: inside a line, or after
    /// a prompt's last sign. Elsewhere it is the garbage of an unterminated string, or a printed `EOF`.
    fn may_be_space(&self, at: usize) -> bool {
        if !self
            .cells
            .get(at)
            .is_some_and(|cell| self.is_unreadable(cell))
        {
            return false;
        }
        let Some(before) = self.previous(at).filter(|cell| cell.c != '\n') else {
            return false;
        };
        let mut rest_of_line = self.cells[at + 1..]
            .iter()
            .take_while(|cell| cell.c != '\n')
            .take(2)
            .peekable();
        if rest_of_line.peek().is_none() {
            !is_word_char(before.c)
        } else {
            rest_of_line.any(|cell| cell.c != UNREADABLE)
        }
    }

    fn previous(&self, at: usize) -> Option<&Cell> {
        self.cells.get(at.checked_sub(1)?)
    }

    fn is_boundary(&self, at: usize) -> bool {
        self.cells
            .get(at)
            .is_none_or(|cell| cell.starts_token || self.is_unreadable(cell))
            || self
                .previous(at)
                .is_some_and(|cell| self.is_unreadable(cell))
    }

    fn splits_words(&self, at: usize) -> bool {
        self.cells
            .get(at)
            .is_some_and(|cell| cell.after_space && is_word_char(cell.c))
            && self.previous(at).is_some_and(|cell| is_word_char(cell.c))
    }

    fn literal(&self, text: &str, from: &[usize], glued: bool) -> Vec<usize> {
        let wanted = cells(text, self.mode);
        let (space_before, space_after) = (
            text.starts_with(char::is_whitespace),
            text.ends_with(char::is_whitespace),
        );
        let can_start = |&at: &usize| match space_before {
            true => self.is_boundary(at),
            false => !(glued && !wanted.is_empty() && self.splits_words(at)),
        };
        // Each state is a position, and whether an unreadable byte has just stood for a separator.
        let mut states: Vec<_> = from
            .iter()
            .copied()
            .filter(can_start)
            .map(|at| (at, false))
            .collect();
        let mut next = Vec::new();
        for (index, wanted) in wanted.iter().enumerate() {
            for (at, separated) in states.drain(..) {
                self.step(wanted, index == 0, at, separated, &mut next);
            }
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut states, &mut next);
        }
        states
            .into_iter()
            .map(|(at, _)| at)
            .filter(|&at| !space_after || self.is_boundary(at))
            .collect()
    }

    fn step(
        &self,
        wanted: &Cell,
        leads: bool,
        mut at: usize,
        mut separated: bool,
        next: &mut Vec<(usize, bool)>,
    ) {
        loop {
            let cell = self.cells.get(at);
            if self.mode == Mode::Tolerant && wanted.c == '\n' {
                match cell {
                    Some(cell) if cell.c == '\n' => next.push((at + 1, false)),
                    Some(_) if self.previous(at).is_some_and(|before| before.c != '\n') => {}
                    _ => next.push((at, false)),
                }
            } else if let Some(cell) = cell {
                let placed_alike = leads || wanted.starts_token == (cell.starts_token || separated);
                let unreadable = self.is_unreadable(cell);
                if placed_alike
                    && (cell.c == wanted.c || (unreadable && "aeiouycn".contains(wanted.c)))
                {
                    next.push((at + 1, false));
                } else if unreadable && wanted.c == '\'' {
                    next.push((at + 1, true));
                }
            }
            if !self.may_be_space(at) {
                break;
            }
            (at, separated) = (at + 1, true);
        }
    }

    fn rest_of_lines(&self, from: &[usize]) -> Vec<usize> {
        let mut reached: Vec<usize> = Vec::new();
        for &start in from {
            if reached.last().is_none_or(|&covered| start > covered) {
                let length = self.cells[start..]
                    .iter()
                    .take_while(|cell| cell.c != '\n')
                    .count();
                reached.extend(start..=start + length);
            }
        }
        reached
    }

    fn regex(&self, expression: &Expression, from: &[usize]) -> Vec<usize> {
        let mut scanner = expression.scanner(self.mode == Mode::Exact);
        let mut reached = Vec::new();
        for at in from.first().copied().unwrap_or(usize::MAX)..=self.cells.len() {
            let ends_before_space = scanner.can_end();
            if self
                .cells
                .get(at)
                .is_some_and(|cell| cell.after_space && cell.c != '\n')
            {
                scanner.feed(' ');
            }
            if from.binary_search(&at).is_ok() {
                scanner.begin();
            }
            if ends_before_space || scanner.can_end() {
                reached.push(at);
            }
            scanner.feed(self.cells.get(at).map_or('\n', |cell| cell.c));
        }
        reached
    }

    fn value(&self, value: &Value, from: &[usize]) -> Vec<usize> {
        let position = |offset| self.cells.partition_point(|cell| cell.offset < offset);
        let fitting = numbers(self.text)
            .into_iter()
            .filter(|number| value.accepts(number.value));
        let in_place =
            fitting.filter(|number| from.binary_search(&position(number.range.start)).is_ok());
        in_place.map(|number| position(number.range.end)).collect()
    }
}
