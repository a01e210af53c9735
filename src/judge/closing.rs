//! A wait for Enter after the last line, which costs nothing.

use std::io;

use crate::dialogue::{as_seen, tokens};
use crate::run::{Input, Session, State};

const VERBS: &[&str] = &["appuy", "appui", "press", "tape", "hit", "touch"];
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

/// Whether a line asks for a key, as in "Appuyez sur Entrée pour quitter".
fn asks_for_key(line: &str) -> bool {
    let words = tokens(line);
    let has = |list: &[&str]| {
        words
            .iter()
            .any(|word| list.contains(&&*word.replace('\u{fffd}', "e")))
    };
    let has_verb = words
        .iter()
        .any(|word| VERBS.iter().any(|verb| word.starts_with(verb)));
    words.len() <= 20
        && [has_verb, has(KEYS), has(PURPOSES)]
            .iter()
            .filter(|&&sign| sign)
            .count()
            >= 2
}

/// The output without its last line, if that is a closing prompt. A program that really waits may
/// also leave a bare prompt, such as `>`, open.
pub fn without_prompt(output: &str, waited: bool) -> Option<String> {
    let seen = as_seen(output);
    let start = seen.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let line = &seen[start..];
    let is_bare = waited
        && !line.ends_with('\n')
        && [":", ">", "?", "…", "..."]
            .iter()
            .any(|mark| line.trim_end().ends_with(mark))
        && !line.contains(|c: char| c.is_ascii_digit());
    (asks_for_key(line) || (is_bare && start > 0 && tokens(line).len() <= 8))
        .then(|| seen[..start].to_owned())
}

/// Gives one Enter to a program that still waits. True if it then ends with nothing more to say.
pub fn press_enter(session: &mut Session) -> io::Result<bool> {
    session.send(Input::Line(String::new()))?;
    let said = without_prompt(session.output(), false).unwrap_or_else(|| as_seen(session.output()));
    Ok(matches!(session.state(), State::Exited(_)) && said.trim().is_empty())
}
