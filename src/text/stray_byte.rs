//! A byte that is not UTF-8. In a text it is `�`, then an invisible tag that keeps its value.

use std::ops::Range;

/// Variation selectors, which no font draws.
const TAGS: Range<u32> = 0xe0100..0xe0180;
const FIRST: u8 = 0x80;
/// In Windows-1252.
pub const NO_BREAK_SPACE: u8 = 0xa0;

pub fn mark(byte: u8) -> impl Iterator<Item = char> {
    let tag = char::from_u32(TAGS.start + u32::from(byte % FIRST));
    std::iter::once(char::REPLACEMENT_CHARACTER).chain(tag)
}

pub fn of_tag(tag: char) -> Option<u8> {
    let code = u32::from(tag);
    TAGS.contains(&code)
        .then(|| FIRST + (code - TAGS.start) as u8)
}

pub fn restored(text: &str) -> Vec<u8> {
    let mut pieces = text.split(char::REPLACEMENT_CHARACTER);
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let mut rest = piece.chars();
        match rest.next().and_then(of_tag) {
            Some(byte) => bytes.extend([byte].into_iter().chain(rest.as_str().bytes())),
            None => bytes.extend("\u{fffd}".bytes().chain(piece.bytes())),
        }
    }
    bytes
}

/// The no-break space of CP850 is the byte of `EOF`, and only a source that holds it means the former.
pub fn filter_for(code: &[(String, String)]) -> Option<fn(String) -> String> {
    let space = String::from_iter(mark(u8::MAX));
    let holds_it = code.iter().any(|(_, text)| text.contains(&space));
    holds_it.then_some(with_console_spaces)
}

fn with_console_spaces(output: String) -> String {
    let [console, usual] = [u8::MAX, NO_BREAK_SPACE].map(|byte| String::from_iter(mark(byte)));
    output.replace(&console, &usual)
}

/// For those who count its characters.
pub fn untagged(text: &str) -> String {
    text.replace(|c| of_tag(c).is_some(), "")
}

/// What it spells in the two encodings of a French Windows.
pub fn readings(byte: u8) -> impl Iterator<Item = char> {
    // See `filter_for`.
    let console = (byte != u8::MAX).then(|| yore::code_pages::CP850.decode_byte(byte));
    std::iter::once(yore::code_pages::CP1252.decode_byte(byte)).chain(console)
}

/// As Windows-1252 would have it, if that differs: with real no-break spaces, and with each character of
/// another alphabet taken apart, since `É` and such a space are UTF-8 by chance.
pub fn as_windows(text: &str) -> Option<String> {
    let is_foreign = |c| matches!(c, '\u{250}'..'\u{2000}' | '\u{2c00}'..'\u{fe00}');
    let apart = |c: char| match is_foreign(c) {
        true => String::from_iter(c.to_string().bytes().flat_map(mark)),
        false => c.to_string(),
    };
    let differs = text.contains(|c| is_foreign(c) || of_tag(c) == Some(NO_BREAK_SPACE));
    let apart = differs.then(|| String::from_iter(text.chars().map(apart)))?;
    Some(apart.replace(&String::from_iter(mark(NO_BREAK_SPACE)), "\u{a0}"))
}
