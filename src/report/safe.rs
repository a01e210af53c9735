//! Makes any text harmless to show: nothing in it can move a cursor, reorder a line or give a command.

use crate::text::stray_byte;

/// Keeps line breaks and tabs.
pub fn text(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => safe.push(c),
            '\0'..='\x1f' => safe.extend(char::from_u32(0x2400 + u32::from(c))),
            _ if is_unprintable(c) => safe.push_str(&format!("<U+{:04X}>", u32::from(c))),
            _ if stray_byte::of_tag(c).is_some() => {}
            _ => safe.push(c),
        }
    }
    // GitHub obeys this old form of command anywhere in a line of a log.
    safe.replace("##[", "#\\#[")
}

/// On one line.
pub fn line(line: &str) -> String {
    text(line).replace('\n', "⏎").replace('\t', "→")
}

/// With its spaces and line ends made visible.
pub fn with_spaces_shown(spaced: &str) -> String {
    text(spaced)
        .replace(' ', "·")
        .replace('\t', "→")
        .replace(['\u{a0}', '\u{202f}'], "⍽")
        .replace('\n', "⏎\n")
}

fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
