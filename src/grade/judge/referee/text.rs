//! The functions by which a referee reads what a program said. See `docs/referees.md`.

use std::cell::RefCell;
use std::collections::HashMap;

use regex::Regex;
use rhai::{Array, Dynamic, Engine, EvalAltResult, Map};

use crate::model::messages::{Lang, Message};
use crate::spec::script::MAX_TEXT;
use crate::text::dialogue::{
    CaseValues, DialogueTemplate, Mode, Number, Pattern, fold, is_misspelling, numbers, tokens,
};

pub type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// Text kept on each side of a number.
const AROUND: usize = 120;
const MAX_REGEXES: usize = 200;

thread_local! {
    /// A class runs the same script a hundred times.
    static REGEXES: RefCell<HashMap<String, Regex>> = RefCell::default();
}

pub fn refusal(message: Message) -> Box<EvalAltResult> {
    message.say(Lang::En).into()
}

pub fn pattern(source: &str) -> Fallible<Pattern> {
    DialogueTemplate::pattern(source, &CaseValues::new()).map_err(refusal)
}

fn with_regex<T>(source: &str, action: impl FnOnce(&Regex) -> T) -> Fallible<T> {
    REGEXES.with_borrow_mut(|known| {
        if !known.contains_key(source) {
            if known.len() >= MAX_REGEXES {
                known.clear();
            }
            known.insert(
                source.to_owned(),
                Regex::new(&with_ascii_classes(source)).map_err(|error| error.to_string())?,
            );
        }
        Ok(action(&known[source]))
    })
}

/// Folded text has no accents, and the Unicode classes take a hundred times longer to compile.
fn with_ascii_classes(source: &str) -> String {
    let classes = [
        (r"\b", r"(?-u:\b)"),
        (r"\w", "[[:word:]]"),
        (r"\W", "[[:^word:]]"),
        (r"\d", "[0-9]"),
        (r"\s", "[[:space:]]"),
    ];
    let convert = |piece: &str| {
        classes
            .iter()
            .fold(piece.to_owned(), |piece, (unicode, ascii)| {
                piece.replace(unicode, ascii)
            })
    };
    source
        .split(r"\\")
        .map(convert)
        .collect::<Vec<_>>()
        .join(r"\\")
}

pub fn array<T: Into<Dynamic>>(items: impl IntoIterator<Item = T>) -> Array {
    items.into_iter().map(Into::into).collect()
}

pub fn register(engine: &mut Engine) {
    engine.register_fn("matches", |text: &str, source: &str| {
        pattern(source).map(|pattern| pattern.matches(text, Mode::Tolerant))
    });
    engine.register_fn("fold", fold);
    engine.register_fn("misspelt", |word: &str, right: &str| {
        word != right && is_misspelling(right, word)
    });
    engine.register_fn("lines", |text: &str| {
        array(text.lines().map(str::trim).filter(|line| !line.is_empty()))
    });
    engine.register_fn("words", |text: &str| {
        array(
            tokens(text)
                .into_iter()
                .filter(|token| token.starts_with(|c: char| c.is_alphabetic() || c == '\u{fffd}')),
        )
    });
    engine.register_fn(
        "join",
        |items: Array, separator: &str| -> Fallible<String> {
            let pieces: Vec<_> = items.iter().map(Dynamic::to_string).collect();
            if pieces.len().saturating_mul(separator.len()) > MAX_TEXT {
                Err("join: too long".into())
            } else {
                Ok(pieces.join(separator))
            }
        },
    );
    engine.register_fn("has", |text: &str, regex: &str| {
        with_regex(regex, |regex| regex.is_match(&fold(text)))
    });
    engine.register_fn("capture", |text: &str, regex: &str| {
        let groups = |found: regex::Captures| {
            array(
                found
                    .iter()
                    .map(|group| group.map_or("", |group| group.as_str())),
            )
        };
        with_regex(regex, |regex| {
            regex
                .captures(&fold(text))
                .map_or(Dynamic::UNIT, |found| groups(found).into())
        })
    });
    engine.register_fn("first_match", |text: &str, regex: &str| {
        with_regex(regex, |regex| {
            regex
                .find(&fold(text))
                .map_or(Dynamic::UNIT, |found| found.as_str().into())
        })
    });
    engine.register_fn("split_at_each", |text: &str, regex: &str| {
        with_regex(regex, |regex| {
            array(
                regex
                    .split(&fold(text))
                    .map(str::trim)
                    .filter(|piece| !piece.is_empty()),
            )
        })
    });
    engine.register_fn("without", |text: &str, regex: &str| {
        with_regex(regex, |regex| {
            regex.replace_all(&fold(text), "").into_owned()
        })
    });
    engine.register_fn("integers", |text: &str| {
        // A comma between digits may as well separate two of them.
        array(
            numbers(&text.replace(',', " "))
                .iter()
                .filter(|number| number.value.fract() == 0.0)
                .map(|number| number.value as i64),
        )
    });
    engine.register_fn("numbers", |text: &str| {
        array(numbers(text).iter().map(|number| describe(number, text)))
    });
    engine.register_fn("shows", |number: Map, exact: f64| -> Fallible<bool> {
        let field = |name: &str| {
            number
                .get(name)
                .and_then(|field| field.as_float().ok())
                .ok_or("shows: that is not an item of numbers()")
        };
        Ok(Number {
            range: 0..0,
            value: field("value")?,
            step: field("step")?,
        }
        .shows(exact))
    });
}

fn describe(number: &Number, text: &str) -> Map {
    let (start, end) = (number.range.start, number.range.end);
    let before = &text[text.floor_char_boundary(start.saturating_sub(AROUND))..start];
    let after = &text[end..text.floor_char_boundary(end + AROUND)];
    let fields: [(&str, Dynamic); 5] = [
        ("value", number.value.into()),
        ("step", number.step.into()),
        ("text", text[start..end].into()),
        ("before", before.into()),
        ("after", after.into()),
    ];
    fields
        .into_iter()
        .map(|(name, value)| (name.into(), value))
        .collect()
}
