//! The value of `language`: any name that `lang` knows.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lang::{self, Language};

static NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| lang::NAMED.iter().map(|language| language.name()).collect());

#[derive(Clone, Copy, Debug)]
pub struct LanguageName(pub &'static dyn Language);

impl Serialize for LanguageName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

impl<'de> Deserialize<'de> for LanguageName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(NameVisitor)
    }
}

struct NameVisitor;

impl Visitor<'_> for NameVisitor {
    type Value = LanguageName;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the name of a language")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<LanguageName, E> {
        lang::named(name)
            .map(LanguageName)
            .ok_or_else(|| E::unknown_variant(name, &NAMES))
    }
}

impl JsonSchema for LanguageName {
    fn schema_name() -> Cow<'static, str> {
        "Language".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": *NAMES})
    }
}
