//! French and English. Everything that a student or a teacher reads is worded here, from the
//! Fluent files beside this module.

mod text;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use include_dir::{Dir, include_dir};
use serde_json::Value;

pub use text::Text;

static FRENCH_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/model/messages/fr");
static ENGLISH_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/model/messages/en");
static FRENCH: LazyLock<FluentBundle<FluentResource>> =
    LazyLock::new(|| bundle("fr", &FRENCH_FILES));
static ENGLISH: LazyLock<FluentBundle<FluentResource>> =
    LazyLock::new(|| bundle("en", &ENGLISH_FILES));

/// The facts that fill a message's blanks.
pub type Args = BTreeMap<String, Value>;

/// Builds a [`Message`]: `message!("missing-file", name = "exo1.c")`.
macro_rules! message {
    ($code:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::model::messages::Message {
            code: String::from($code),
            args: [$((String::from(stringify!($name)), serde_json::json!($value))),*].into(),
        }
    };
}

/// Words a message at once: `say!(lang, "missing-file", name = "exo1.c")`.
macro_rules! say {
    ($lang:expr, $($message:tt)*) => { $crate::model::messages::message!($($message)*).say($lang) };
}

pub(crate) use {message, say};

/// The language of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Lang {
    /// French.
    Fr,
    /// English.
    En,
}

impl Lang {
    pub(crate) fn from_locale() -> Self {
        let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .flat_map(std::env::var);
        match settings.find(|value| !value.is_empty()) {
            Some(locale) if locale.starts_with("fr") => Self::Fr,
            _ => Self::En,
        }
    }

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Fr => "fr",
            Self::En => "en",
        }
    }

    /// Points to two decimals at most, with the language's decimal mark.
    pub(crate) fn points(self, points: f64) -> String {
        let rounded = ((points * 100.0).round() / 100.0 + 0.0).to_string();
        if self == Self::Fr {
            rounded.replace('.', ",")
        } else {
            rounded
        }
    }

    pub(crate) fn word(self, code: &str, args: &Args) -> String {
        let bundle = if self == Self::Fr { &FRENCH } else { &ENGLISH };
        let Some(pattern) = bundle.get_message(code).and_then(|message| message.value()) else {
            return code.to_owned();
        };
        let mut values = FluentArgs::new();
        for (name, value) in args {
            match value {
                Value::Number(number) if number.is_f64() => {
                    values.set(name, self.points(number.as_f64().unwrap_or_default()));
                }
                Value::Number(number) => values.set(name, number.as_f64()),
                other => values.set(name, plain(other)),
            }
        }
        bundle
            .format_pattern(pattern, Some(&values), &mut Vec::new())
            .into_owned()
    }
}

/// A spec needs both languages as it loads, so an idle core reads them meanwhile.
#[cfg(feature = "cli")]
pub fn load_in_background() {
    let load = || _ = [&FRENCH, &ENGLISH].map(LazyLock::force);
    // If no thread can be had, each is read when it is needed.
    std::thread::Builder::new().spawn(load).ok();
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn bundle(locale: &str, files: &Dir) -> FluentBundle<FluentResource> {
    let locales = locale
        .parse::<unic_langid::LanguageIdentifier>()
        .into_iter()
        .collect();
    let mut bundle = FluentBundle::new_concurrent(locales);
    bundle.set_use_isolating(false);
    for source in files.files().filter_map(|file| file.contents_utf8()) {
        let resource =
            FluentResource::try_new(source.to_owned()).unwrap_or_else(|(partial, _)| partial);
        bundle.add_resource_overriding(resource);
    }
    bundle
}

/// Something to say, not yet worded.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub code: String,
    pub args: Args,
}

impl Message {
    pub fn say(&self, lang: Lang) -> String {
        lang.word(&self.code, &self.args)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use regex::Regex;

    use super::*;

    /// Each message's name, with the variables that it uses.
    fn catalogue(files: &Dir) -> BTreeMap<String, BTreeSet<String>> {
        let entry = Regex::new(r"(?m)^([a-z][\w-]*) =(.*(?:\n+ .*)*)").unwrap();
        let variable = Regex::new(r"\{ *\$(\w+)").unwrap();
        let mut catalogue = BTreeMap::new();
        for source in files.files().map(|file| file.contents_utf8().unwrap()) {
            assert_eq!(
                FluentResource::try_new(source.to_owned())
                    .err()
                    .map(|(_, errors)| errors),
                None
            );
            for found in entry.captures_iter(source) {
                let variables = variable
                    .captures_iter(&found[2])
                    .map(|name| name[1].to_owned())
                    .collect();
                assert!(
                    catalogue.insert(found[1].to_owned(), variables).is_none(),
                    "twice: {}",
                    &found[1]
                );
            }
        }
        catalogue
    }

    #[test]
    fn both_languages_hold_the_same_messages_and_variables() {
        let (french, english) = (catalogue(&FRENCH_FILES), catalogue(&ENGLISH_FILES));
        for name in french.keys().chain(english.keys()) {
            assert_eq!(french.get(name), english.get(name), "{name}");
        }
    }

    #[test]
    fn every_message_named_in_the_source_exists() {
        let used = Regex::new(r#"(?:message!\(|say!\(\s*[\w.()]+,)\s*"([\w-]+)""#).unwrap();
        let known = catalogue(&ENGLISH_FILES);
        let mut unknown = BTreeSet::new();
        for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")) {
            let source = std::fs::read_to_string(entry.unwrap().path()).unwrap_or_default();
            unknown.extend(used.captures_iter(&source).map(|found| found[1].to_owned()));
        }
        unknown.retain(|name| !known.contains_key(name));
        assert_eq!(unknown, BTreeSet::new());
    }
}
