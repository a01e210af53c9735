//! A text as the matcher reads it: a row of cells, one a character.
//!
//! Tolerant matching keeps no cell for a space: each cell only knows whether it starts a token. So
//! space is free beside punctuation, and never joins or splits a word or a number.

use std::cell::OnceCell;

use unicode_normalization::UnicodeNormalization;

use super::matching::Matching;
use super::numbers::{Number, numbers};
use super::screen::as_seen;
use super::words::{UNREADABLE, fold_char, is_word_char, token_ranges};
use crate::text::stray_byte;

#[derive(Clone, Copy, Debug)]
pub struct Character {
    pub c: char,
    pub starts_token: bool,
    /// Space that has no cell stands before it.
    pub after_space: bool,
    /// The character that it was folded from, and where that lies.
    pub original: char,
    offset: usize,
}

/// What cutting the text just before a cell would cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Nothing,
    Word,
    Number,
}

/// A number, with the cells that spell it.
pub struct PlacedNumber {
    pub start: usize,
    pub end: usize,
    pub number: Number,
    /// It ends a word, as in `x1`.
    pub is_in_word: bool,
}

/// A position in a row is the index of the next cell.
pub struct FoldedText {
    text: String,
    pub cells: Vec<Character>,
    matching: Matching,
    numbers: OnceCell<Vec<PlacedNumber>>,
}

impl FoldedText {
    /// A passage of a pattern.
    pub fn of_passage(text: &str, matching: Matching) -> Self {
        let text: String = if matching.strict.accents && !matching.is_exact() {
            text.nfc().collect()
        } else {
            text.to_owned()
        };
        let cells = if matching.is_exact() {
            text.char_indices().map(Character::alone).collect()
        } else {
            tolerant_cells(&text, matching)
        };
        Self {
            text,
            cells,
            matching,
            numbers: OnceCell::new(),
        }
    }

    /// All that a program printed.
    pub fn of_output(output: &str, matching: Matching) -> Self {
        if matching.is_exact() {
            return Self::of_passage(output, matching);
        }
        let mut row = Self::of_passage(&as_seen(output), matching);
        while row.cells.pop_if(|cell| cell.c.is_whitespace()).is_some() {}
        if row.cells.first().is_some_and(|cell| cell.c == '\n') {
            row.cells.remove(0);
        }
        row
    }

    /// The same for two rows that match letter for letter.
    pub fn key(&self) -> String {
        let mut key = String::new();
        for cell in &self.cells {
            if cell.starts_token {
                key.push(' ');
            }
            key.push(cell.c);
        }
        key
    }

    pub fn previous(&self, at: usize) -> Option<&Character> {
        self.cells.get(at.checked_sub(1)?)
    }

    /// Whether this cell comes from the same character as the one before, as the `e` of `œ` does.
    pub fn continues_character(&self, at: usize) -> bool {
        let pair = self.previous(at).zip(self.cells.get(at));
        pair.is_some_and(|(before, cell)| before.offset == cell.offset)
    }

    pub fn is_end_of_line(&self, at: usize) -> bool {
        self.cells.get(at).is_none_or(|cell| cell.c == '\n')
    }

    /// The space before a position that has no cell, as it was printed.
    pub fn gap_before(&self, at: usize) -> &str {
        if self.matching.counts_spaces() {
            return "";
        }
        let end = match self.cells.get(at) {
            Some(cell) if cell.after_space => cell.offset,
            Some(_) => return "",
            None => self.text.trim_end_matches('\n').len(),
        };
        let is_space = |c: char| c.is_whitespace() && c != '\n';
        &self.text[self.text[..end].trim_end_matches(is_space).len()..end]
    }

    pub fn is_unreadable(&self, at: usize) -> bool {
        !self.matching.is_exact() && self.cells.get(at).is_some_and(|cell| cell.c == UNREADABLE)
    }

    /// Of an unreadable cell, unless an editor had already lost it.
    pub fn byte_at(&self, at: usize) -> Option<u8> {
        let after = self.text[self.cells.get(at)?.offset..].strip_prefix(UNREADABLE)?;
        stray_byte::of_tag(after.chars().next()?)
    }

    pub fn may_stand_for(&self, at: usize, wanted: char) -> bool {
        let spells = |reading| {
            let mut first = None;
            fold_char(reading, self.matching.strict, |c| {
                _ = first.get_or_insert(c)
            });
            first == Some(wanted)
        };
        self.is_unreadable(at)
            && (self.byte_at(at)).is_none_or(|byte| stray_byte::readings(byte).any(spells))
    }

    /// A byte that was lost passes for a no-break space only where one belongs: inside a line, or after
    /// a prompt's last sign.
    pub fn may_be_space(&self, at: usize) -> bool {
        if !self.is_unreadable(at) {
            return false;
        }
        if let Some(byte) = self.byte_at(at) {
            return byte == stray_byte::NO_BREAK_SPACE;
        }
        let Some(before) = self.previous(at).filter(|cell| cell.c != '\n') else {
            return false;
        };
        if self.is_end_of_line(at + 1) {
            return matches!(before.c, ':' | '?' | '>' | '=');
        }
        !self.is_unreadable(at + 1) || !(self.is_end_of_line(at + 2) || self.is_unreadable(at + 2))
    }

    fn touches_unreadable(&self, at: usize) -> bool {
        self.is_unreadable(at) || (at > 0 && self.is_unreadable(at - 1))
    }

    pub fn is_between_tokens(&self, at: usize) -> bool {
        self.cells.get(at).is_none_or(|cell| cell.starts_token) || self.touches_unreadable(at)
    }

    /// Whether there is a letter or a digit on both sides, with or without space between them.
    fn is_between_word_chars(&self, at: usize) -> bool {
        let is_in_word = |cell: &Character| is_word_char(cell.c);
        self.cells.get(at).is_some_and(is_in_word) && self.previous(at).is_some_and(is_in_word)
    }

    pub fn splits_words(&self, at: usize) -> bool {
        self.is_between_word_chars(at) && self.cells[at].after_space
    }

    pub fn numbers(&self) -> &[PlacedNumber] {
        self.numbers.get_or_init(|| {
            let position = |offset| self.cells.partition_point(|cell| cell.offset < offset);
            let place = |number: Number| PlacedNumber {
                start: position(number.range.start),
                end: position(number.range.end),
                is_in_word: self.text[..number.range.start].ends_with(char::is_alphabetic),
                number,
            };
            numbers(&self.text).into_iter().map(place).collect()
        })
    }

    pub fn number_at(&self, at: usize) -> Option<&PlacedNumber> {
        let numbers = self.numbers();
        let index = numbers.binary_search_by_key(&at, |number| number.start);
        numbers.get(index.ok()?)
    }

    /// One for each position.
    pub fn cuts(&self) -> Vec<Cut> {
        let mut cuts = vec![Cut::Nothing; self.cells.len() + 1];
        for (at, cell) in self.cells.iter().enumerate() {
            if self.is_between_word_chars(at) && !cell.after_space && !self.touches_unreadable(at) {
                cuts[at] = Cut::Word;
            }
        }
        for number in self.numbers() {
            cuts[number.start + 1..number.end].fill(Cut::Number);
            // The unit of `5km` is a word of its own.
            if !number.is_in_word {
                cuts[number.end] = Cut::Nothing;
            }
        }
        cuts
    }
}

impl Character {
    fn alone((offset, c): (usize, char)) -> Self {
        Self {
            c,
            starts_token: true,
            after_space: false,
            original: c,
            offset,
        }
    }
}

fn tolerant_cells(text: &str, matching: Matching) -> Vec<Character> {
    let strict = matching.strict;
    let mut cells: Vec<Character> = Vec::new();
    let push_spaces = |cells: &mut Vec<Character>, start: usize, end: usize| {
        for (at, space) in text[start..end].char_indices() {
            let c = if space == '\t' { '\t' } else { ' ' };
            cells.push(Character::alone((start + at, c)));
        }
    };
    let mut previous_end = 0;
    for range in token_ranges(text) {
        let token = &text[range.clone()];
        // Space that ends a line cannot be seen, so it never counts.
        if strict.spaces && token != "\n" {
            push_spaces(&mut cells, previous_end, range.start);
        }
        let spaced = range.start > previous_end && !strict.spaces;
        previous_end = range.end;
        if token == "\n" && cells.last().is_some_and(|cell| cell.c == '\n') {
            continue;
        }
        let first = cells.len();
        for (at, original) in token.char_indices() {
            fold_char(original, strict, |c| {
                let leads = cells.len() == first;
                cells.push(Character {
                    c,
                    starts_token: leads || original == '…',
                    after_space: leads && spaced,
                    original,
                    offset: range.start + at,
                });
            });
        }
    }
    if strict.spaces {
        push_spaces(&mut cells, previous_end, text.len());
    }
    cells
}
