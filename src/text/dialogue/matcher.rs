//! Decides whether printed text fits a pattern. The set of places reached is carried from part to
//! part, so wildcards need no backtracking.

use super::expression::Expression;
use super::hole::{NumberHole, Part};
use super::matching::Matching;
use super::row::{Character, Cut, FoldedText, PlacedNumber};
use super::words::{is_one_foreign_byte, is_word_char, may_be_accented};

pub fn fits(parts: &[Part], printed: &FoldedText, matching: Matching) -> bool {
    let matcher = Matcher { printed, matching };
    let mut reached = vec![Cursor::glued(0)];
    for part in parts {
        reached = matcher.advance(part, &reached);
        if reached.is_empty() {
            return false;
        }
    }
    let end = printed.cells.len();
    reached
        .iter()
        .any(|place| (place.at..end).all(|at| printed.may_be_space(at)))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cursor {
    /// The index of the next cell to match.
    at: usize,
    /// The pattern has allowed for a space here.
    spaced: bool,
}

impl Cursor {
    fn glued(at: usize) -> Self {
        Self { at, spaced: false }
    }

    fn spaced(at: usize) -> Self {
        Self { at, spaced: true }
    }
}

struct Matcher<'a> {
    printed: &'a FoldedText,
    matching: Matching,
}

impl Matcher<'_> {
    /// `from` is sorted, and so is the result.
    fn advance(&self, part: &Part, from: &[Cursor]) -> Vec<Cursor> {
        let mut reached = match part {
            Part::Text(text) => self.literal(text, from),
            Part::OneOf(options) => options
                .iter()
                .flat_map(|text| self.literal(text, from))
                .collect(),
            Part::Anything => self.wildcard(from, true),
            Part::AnyInLine => self.wildcard(from, false),
            Part::Regex(expression) => self.regex(expression, from),
            Part::Value(value) => self.value(value, from),
        };
        reached.sort_unstable();
        reached.dedup();
        reached
    }

    fn literal(&self, text: &str, from: &[Cursor]) -> Vec<Cursor> {
        if text.is_empty() {
            return from.to_vec();
        }
        let wanted = FoldedText::of_passage(text, self.matching);
        let can_start = |place: &&Cursor| {
            if text.starts_with(char::is_whitespace) {
                self.printed.is_between_tokens(place.at)
            } else {
                place.spaced || !self.printed.splits_words(place.at)
            }
        };
        // From here on, `spaced` says that an unreadable byte has just stood for a separator.
        let starts = from.iter().filter(can_start);
        let mut places: Vec<_> = starts.map(|place| Cursor::glued(place.at)).collect();
        let has_free_numbers = self.matching.tolerance.is_some() || text.contains('0');
        // Where a wanted number ends, and the places after the printed numbers that can stand for it.
        let (mut number_end, mut after_number) = (0, Vec::new());
        let mut next = Vec::new();
        for (index, cell) in wanted.cells.iter().enumerate() {
            if has_free_numbers && let Some(number) = wanted.number_at(index) {
                (number_end, after_number) = (number.end, self.skip_number(number, &places));
            }
            for place in places.drain(..) {
                // One unreadable byte has stood for the whole of an `œ` or of an `…`.
                if wanted.continues_character(index)
                    && place.at > 0
                    && self.printed.is_unreadable(place.at - 1)
                {
                    next.push(place);
                }
                self.step(cell, index == 0, place, &mut next);
            }
            if index + 1 == number_end {
                next.append(&mut after_number);
            }
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut places, &mut next);
            if places.is_empty() && after_number.is_empty() {
                break;
            }
        }
        let ends_with_space = text.ends_with(char::is_whitespace);
        if ends_with_space {
            places.retain(|place| self.printed.is_between_tokens(place.at));
        }
        for place in &mut places {
            place.spaced = ends_with_space && !text.ends_with('\n');
        }
        places
    }

    fn skip_number(&self, wanted: &PlacedNumber, from: &[Cursor]) -> Vec<Cursor> {
        let mut reached = Vec::new();
        if wanted.is_in_word || (self.matching.tolerance.is_none() && wanted.number.value != 0.0) {
            return reached;
        }
        for place in from {
            let at = place.at + usize::from(self.printed.may_be_space(place.at));
            if let Some(printed) = self.printed.number_at(at)
                && !printed.is_in_word
                && self.matching.accepts(&wanted.number, &printed.number)
            {
                reached.push(Cursor::glued(printed.end));
            }
        }
        reached
    }

    /// Adds to `next` the places that one wanted cell leads to.
    fn step(&self, wanted: &Character, leads: bool, mut place: Cursor, next: &mut Vec<Cursor>) {
        let printed = self.printed;
        // Such a sign parts two tokens, where the byte that stands for it joins them.
        let is_separator = || {
            matches!(wanted.c, '\'' | ' ')
                || (!is_word_char(wanted.c) && is_one_foreign_byte(wanted.original))
        };
        let is_tolerant = !self.matching.is_exact();
        loop {
            let at = place.at;
            let cell = printed.cells.get(at);
            if is_tolerant && wanted.c == '\n' {
                match cell {
                    Some(cell) if cell.c == '\n' => next.push(Cursor::glued(at + 1)),
                    Some(_) if printed.previous(at).is_some_and(|before| before.c != '\n') => {}
                    _ => next.push(Cursor::glued(at)),
                }
            } else if is_tolerant && wanted.c.is_whitespace() && printed.is_end_of_line(at) {
                next.push(Cursor::glued(at));
            } else if let Some(cell) = cell {
                let is_placed_alike =
                    leads || wanted.starts_token == (cell.starts_token || place.spaced);
                let stands_for_it = printed.may_stand_for(at, wanted.c);
                let is_alike = cell.c == wanted.c
                    || (stands_for_it && may_be_accented(wanted.c, self.matching.strict));
                if is_placed_alike && is_alike {
                    next.push(Cursor::glued(at + 1));
                } else if stands_for_it && is_separator() {
                    next.push(Cursor::spaced(at + 1));
                }
            }
            // As in `5 €`, where two lost bytes in a row are no garbage.
            let is_wanted_space = printed.is_unreadable(at)
                && printed.byte_at(at).is_none()
                && !place.spaced
                && wanted.after_space
                && is_one_foreign_byte(wanted.original);
            if !printed.may_be_space(at) && !is_wanted_space {
                break;
            }
            place = Cursor::spaced(at + 1);
        }
    }

    /// A wildcard never cuts a number. It may finish a word, but what follows it starts a word, unless
    /// the wildcard lies wholly inside one.
    fn wildcard(&self, from: &[Cursor], crosses_lines: bool) -> Vec<Cursor> {
        let mut reached = Vec::new();
        let (mut is_open, mut began_in_this_word) = (false, false);
        let mut rest = from;
        for (at, cut) in self.printed.cuts().into_iter().enumerate() {
            let begins = !take_places(&mut rest, at).is_empty() && cut != Cut::Number;
            is_open |= begins;
            match cut {
                Cut::Nothing => began_in_this_word = false,
                Cut::Word => began_in_this_word |= begins,
                Cut::Number => continue,
            }
            if is_open && (cut == Cut::Nothing || began_in_this_word) {
                reached.push(Cursor::spaced(at));
            }
            if !crosses_lines && self.printed.is_end_of_line(at) {
                is_open = false;
            }
        }
        reached
    }

    /// An expression reads a gap between two cells as it was printed, or as one space.
    fn regex(&self, expression: &Expression, from: &[Cursor]) -> Vec<Cursor> {
        let Some(mut scanner) = expression.scanner(self.matching) else {
            return Vec::new();
        };
        let mut reached = Vec::new();
        if scanner.takes_empty_text() {
            reached.extend_from_slice(from);
        }
        let (mut rest, end) = (from, self.printed.cells.len());
        for at in from.first().map_or(end, |first| first.at)..=end {
            let starts = take_places(&mut rest, at);
            if scanner.can_end() {
                reached.push(Cursor::glued(at));
            }
            let gap = self.printed.gap_before(at);
            if !gap.is_empty() {
                // A space that the pattern has already taken is not the expression's.
                if starts.iter().any(|start| !start.spaced) {
                    scanner.begin();
                }
                let unseen = if self.printed.is_end_of_line(at) {
                    ""
                } else {
                    " "
                };
                scanner.feed_any(&[gap, " ", unseen]);
                if scanner.can_end() {
                    reached.push(Cursor::spaced(at));
                }
            }
            if !starts.is_empty() && at < end {
                scanner.begin();
            }
            scanner.feed(self.printed.cells.get(at).map_or('\n', |cell| cell.c));
        }
        // Tolerant matching has dropped the last line break, which the expression may ask for.
        if !self.matching.is_exact() && scanner.can_end() {
            reached.push(Cursor::glued(end));
        }
        reached
    }

    fn value(&self, value: &NumberHole, from: &[Cursor]) -> Vec<Cursor> {
        let numbers = from
            .iter()
            .flat_map(|place| self.printed.number_at(place.at));
        numbers
            .filter(|printed| value.accepts(printed.number.value))
            .map(|printed| Cursor::glued(printed.end))
            .collect()
    }
}

/// Splits off the places at this cell, from a sorted list that holds no earlier one.
fn take_places<'a>(places: &mut &'a [Cursor], at: usize) -> &'a [Cursor] {
    let count = places.iter().take_while(|place| place.at == at).count();
    let (taken, rest) = places.split_at(count);
    *places = rest;
    taken
}
