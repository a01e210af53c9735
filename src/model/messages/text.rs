//! A teacher's own words, in one language or in both.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Lang, Message};

/// Text for the reader: one string, or `{fr: ..., en: ...}`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Text {
    Single(String),
    Both { fr: String, en: String },
}

impl Text {
    pub fn get(&self, lang: Lang) -> &str {
        match (self, lang) {
            (Self::Single(text), _) | (Self::Both { fr: text, .. }, Lang::Fr) => text,
            (Self::Both { en, .. }, Lang::En) => en,
        }
    }
}

impl From<Message> for Text {
    fn from(message: Message) -> Self {
        Self::Both {
            fr: message.say(Lang::Fr),
            en: message.say(Lang::En),
        }
    }
}

// By hand, because `untagged` would lose the position of a mistake.
impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text (put a bare number in quotes), or {fr: ..., en: ...}")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Text, E> {
        Ok(Text::Single(text.to_owned()))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Text, E> {
        Ok(Text::Single(number.to_string()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Text, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Languages {
            fr: Option<String>,
            en: Option<String>,
        }
        let Languages { fr, en } = Languages::deserialize(MapAccessDeserializer::new(map))?;
        match (fr, en) {
            (Some(fr), Some(en)) => Ok(Text::Both { fr, en }),
            (Some(only), None) | (None, Some(only)) => Ok(Text::Single(only)),
            (None, None) => Err(de::Error::missing_field("fr")),
        }
    }
}
