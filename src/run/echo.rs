//! A line editor, such as Node's, prints what is typed in the terminal's stead. That is not output.

use super::{Input, Turn};
use crate::text::dialogue::as_seen;

/// Drops the first line of a turn if it shows only what was typed, after the prompt or alone.
pub fn remove(earlier_output: &str, turn: &mut Turn) {
    let (Some(Input::Line(typed)), Some((first, rest))) =
        (&turn.input, turn.output.split_once('\n'))
    else {
        return;
    };
    // Editors add spaces of their own where a line wraps.
    let ink = |text: &str| as_seen(text).replace(char::is_whitespace, "");
    let prompt = earlier_output.rsplit('\n').next().unwrap_or_default();
    let shown = ink(first.trim_end_matches('\r'));
    if shown == ink(typed) || shown == [ink(prompt), ink(typed)].concat() {
        turn.output = rest.to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_echo_is_removed() {
        for (printed, kept) in [
            ("21\r\n42\n", "42\n"),
            ("\r\x1b[Kn? 2\r\x1b[Kn? 21\r\n42\n", "42\n"),
            ("21\n21\n", "21\n"),
            ("You typed 21\n", "You typed 21\n"),
            ("21", "21"),
        ] {
            let mut turn = Turn {
                input: Some(Input::Line("21".to_owned())),
                output: printed.to_owned(),
            };
            remove("Hello\nn? ", &mut turn);
            assert_eq!(turn.output, kept);
        }
    }
}
