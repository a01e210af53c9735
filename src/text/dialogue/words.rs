//! Splits text into words, numbers and punctuation, and folds away what a teacher would not mark.

use std::ops::Range;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::matching::Strict;
use crate::text::stray_byte;

/// A byte that is not UTF-8, or what an editor has left of one in a source.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// Lower case, without accents, and with one kind of apostrophe and of space.
pub fn fold(text: &str) -> String {
    fold_but(text, Strict::default())
}

/// Folds all but what `strict` names.
pub fn fold_but(text: &str, strict: Strict) -> String {
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        fold_char(c, strict, |plain| folded.push(plain));
    }
    folded
}

pub fn fold_char(c: char, strict: Strict, mut emit: impl FnMut(char)) {
    let mut emit_letter = |letter: char| {
        if strict.case {
            emit(letter);
        } else if letter.is_ascii() {
            emit(letter.to_ascii_lowercase());
        } else {
            letter.to_lowercase().for_each(&mut emit);
        }
    };
    match c {
        '\n' => emit('\n'),
        '’' | '‘' | '`' | '´' | 'ʼ' => emit('\''),
        '−' => emit('-'),
        '…' => "...".chars().for_each(emit),
        _ if c.is_whitespace() => emit(' '),
        _ if stray_byte::of_tag(c).is_some() => {}
        _ if c.is_ascii() || strict.accents => emit_letter(c),
        'œ' => "oe".chars().for_each(emit_letter),
        'Œ' => "OE".chars().for_each(emit_letter),
        'æ' => "ae".chars().for_each(emit_letter),
        'Æ' => "AE".chars().for_each(emit_letter),
        _ if is_combining_mark(c) => {}
        _ if c.is_alphabetic() => decompose_canonical(c, |part| {
            if !is_combining_mark(part) {
                emit_letter(part);
            }
        }),
        _ => emit(c),
    }
}

/// Whether a Latin-1 or CP850 byte can stand for this folded letter.
pub fn may_be_accented(letter: char, strict: Strict) -> bool {
    if strict.accents {
        letter.is_alphabetic() && !letter.is_ascii()
    } else {
        "aeiouycn".contains(letter.to_ascii_lowercase())
            || (letter.is_alphanumeric() && is_one_foreign_byte(letter))
    }
}

/// Whether a source saved on Windows spells this character with one byte that is not UTF-8.
pub fn is_one_foreign_byte(c: char) -> bool {
    let (_, _, is_unmappable) = encoding_rs::WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4]));
    !c.is_ascii() && !is_unmappable
}

pub fn is_word_char(c: char) -> bool {
    (c.is_alphanumeric() && c != 'ʼ') || c == UNREADABLE || (!c.is_ascii() && is_combining_mark(c))
}

/// The folded words, numbers and punctuation marks of a text.
pub fn tokens(text: &str) -> Vec<String> {
    let text = fold(text);
    token_ranges(&text)
        .into_iter()
        .map(|range| text[range].to_owned())
        .filter(|token| token != "\n")
        .collect()
}

/// Where each word, number, punctuation mark and line break lies. A number keeps its sign and its
/// decimal mark, but `1,2,3` is a list.
pub fn token_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let mut end = at + c.len_utf8();
        if is_word_char(c) || is_minus_sign(text, at) {
            end = end_of_word(text, end);
            if let Some(after) = end_of_decimals(text, end)
                && !continues_list(text, at)
            {
                let same_mark_again = text[after..].starts_with(&text[end..=end]);
                end = if same_mark_again && end_of_decimals(text, after).is_some() {
                    end
                } else {
                    after
                };
            }
        }
        if c == '\n' || !c.is_whitespace() {
            ranges.push(at..end);
        }
        at = end;
    }
    ranges
}

fn end_of_word(text: &str, from: usize) -> usize {
    text[from..]
        .find(|c| !is_word_char(c))
        .map_or(text.len(), |length| from + length)
}

fn ends_in_digit(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit())
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn end_of_decimals(text: &str, at: usize) -> Option<usize> {
    let decimals = text[at..].strip_prefix(['.', ','])?;
    (ends_in_digit(&text[..at]) && starts_with_digit(decimals)).then(|| end_of_word(text, at + 1))
}

/// `1.5,2.5` is two decimals; in `1,2,3` the `2` starts none.
fn continues_list(text: &str, at: usize) -> bool {
    let mark = text[end_of_word(text, at)..].chars().next();
    mark.and_then(|mark| text[..at].strip_suffix(mark))
        .is_some_and(ends_in_digit)
}

/// A dash before a digit, unless it subtracts, joins or underlines.
pub fn is_minus_sign(text: &str, at: usize) -> bool {
    text[at..]
        .strip_prefix(['-', '−'])
        .is_some_and(starts_with_digit)
        && !text[..at].ends_with(|c| {
            let is_space = stray_byte::of_tag(c) == Some(stray_byte::NO_BREAK_SPACE);
            (is_word_char(c) && !is_space) || matches!(c, ')' | '-')
        })
}
