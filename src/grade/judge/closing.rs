//! A wait for Enter after the last line, which costs nothing.

use std::io;

use crate::run::{Conversation, Input, RunState};
use crate::text::dialogue::{as_seen, tokens};

const VERBS: &[&str] = &[
    "appuyez", "appuyer", "appuie", "appuies", "appuyes", "appuye", "appuiez", "appui", "press",
    "presse", "pressez", "presser", "tape", "tapez", "taper", "hit",
];
const KEYS: &[&str] = &[
    "entree", "enter", "touche", "key", "return", "retour", "entrer",
];
const PURPOSES: &[&str] = &[
    "quitter",
    "terminer",
    "continuer",
    "fermer",
    "sortir",
    "finir",
    "exit",
    "quit",
    "continue",
    "close",
];
/// What people type to turn down an offer to start again, or to leave a menu: the likeliest first.
pub const REFUSALS: &[&str] = &[
    "n", "non", "no", "N", "", "0", "q", "2", "3", "-1", "quitter", "quit",
];
const MAX_REQUEST_WORDS: usize = 20;
const MAX_BARE_WORDS: usize = 8;

/// Whether a line asks for a key, as in "Appuyez sur Entrée pour quitter".
///
/// A request may also end a program that never waits: its last read takes the newline left by an
/// earlier input, or it calls `system("pause")`. Nothing then shows that the line is a prompt, so it
/// must name the key in a whole request: "press … key", or "key … to quit".
fn asks_for_key(line: &str, waited: bool) -> bool {
    let words: Vec<_> = tokens(line)
        .iter()
        .map(|word| word.replace('\u{fffd}', "e"))
        .collect();
    let place_of = |list: &[&str]| words.iter().position(|word| list.contains(&word.as_str()));
    if words.len() > MAX_REQUEST_WORDS {
        return false;
    }
    match (place_of(VERBS), place_of(KEYS), place_of(PURPOSES)) {
        (Some(verb), Some(key), _) if waited || verb < key => true,
        (_, Some(key), Some(purpose)) => {
            waited || (key + 2 == purpose && matches!(&*words[key + 1], "pour" | "to"))
        }
        (Some(_), None, Some(_)) => waited,
        _ => false,
    }
}

/// The text as seen: all but its last line, and that line.
fn split_last_line(output: &str) -> (String, String) {
    let mut seen = as_seen(output);
    let start = seen.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let line = seen.split_off(start);
    (seen, line)
}

/// The output without its last line, if that asks for a key.
pub fn without_request(output: &str, waited: bool) -> Option<String> {
    let (before, line) = split_last_line(output);
    asks_for_key(&line, waited).then_some(before)
}

/// The output without its last line, if that is a closing prompt. A program that really waits may
/// also leave a bare prompt, such as `>`, open.
pub fn without_prompt(output: &str, waited: bool) -> Option<String> {
    let (before, line) = split_last_line(output);
    let is_bare = waited
        && !before.is_empty()
        && !line.ends_with('\n')
        && (line.trim_end().ends_with([':', '>', '?', '…']) || line.trim_end().ends_with("..."))
        && !line.contains(|c: char| c.is_ascii_digit())
        && tokens(&line).len() <= MAX_BARE_WORDS;
    (is_bare || asks_for_key(&line, waited)).then_some(before)
}

/// Gives one Enter to a program that still waits. True if it then ends with nothing more to say.
pub fn press_enter(session: &mut dyn Conversation) -> io::Result<bool> {
    session.send(Input::Line(String::new()))?;
    let said = without_prompt(session.output(), false).unwrap_or_else(|| as_seen(session.output()));
    Ok(matches!(session.state(), RunState::Exited(_)) && said.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::without_prompt;

    fn is_dropped(line: &str, waited: bool) -> bool {
        without_prompt(&format!("42\n{line}"), waited).is_some()
    }

    #[test]
    fn a_last_line_that_only_holds_such_words_is_output() {
        for line in [
            "Touché !",
            "Touché-coulé !",
            "Hit!",
            "Exit key",
            "Key pressed",
            "Retour : quitter",
        ] {
            assert!(!is_dropped(line, false), "{line}");
        }
        assert!(!is_dropped("Touché !\n", true));
    }

    #[test]
    fn a_whole_request_is_a_prompt_even_if_a_stale_newline_answers_it() {
        for line in [
            "Appuyez sur une touche...",
            "Press any key",
            "Entrée pour quitter",
        ] {
            assert!(is_dropped(line, false), "{line}");
        }
    }

    #[test]
    fn a_loose_request_or_a_bare_prompt_needs_the_wait() {
        for line in ["Quitter : Entrée\n", "> ", "Tapez pour finir\n"] {
            assert!(is_dropped(line, true) && !is_dropped(line, false), "{line}");
        }
    }
}
