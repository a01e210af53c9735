//! Reads types from the tree. A scalar is text unless the type asks for something else, so that
//! `no`, `007` and `1.10` stay as they were typed.

use std::fmt;

use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use super::tree::{Content, Node, Style};

#[derive(Debug)]
pub struct Mistake {
    pub problem: Problem,
    pub line: Option<usize>,
    /// The innermost key above the mistake.
    pub key: Option<String>,
}

#[derive(Debug)]
pub enum Problem {
    UnknownKey(String, &'static [&'static str]),
    UnknownValue(String, &'static [&'static str]),
    MissingKey(&'static str),
    Expected(ExpectedType),
    Other(String),
}

#[derive(Debug)]
pub enum ExpectedType {
    Text,
    Boolean,
    Number,
    WholeNumber { least: i128, most: i128 },
    List,
    Mapping,
}

impl From<Problem> for Mistake {
    fn from(problem: Problem) -> Self {
        Self {
            problem,
            line: None,
            key: None,
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.problem)
    }
}

impl std::error::Error for Mistake {}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Problem::Other(cause.to_string()).into()
    }

    /// Only the types that take several shapes get here, and text is one of those for all of them.
    fn invalid_type(_: de::Unexpected, _: &dyn de::Expected) -> Self {
        Problem::Expected(ExpectedType::Text).into()
    }

    fn unknown_field(key: &str, valid: &'static [&'static str]) -> Self {
        Problem::UnknownKey(key.to_owned(), valid).into()
    }

    fn unknown_variant(value: &str, valid: &'static [&'static str]) -> Self {
        Problem::UnknownValue(value.to_owned(), valid).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Problem::MissingKey(key).into()
    }
}

type Result<T> = std::result::Result<T, Mistake>;

fn expected(shape: ExpectedType) -> Mistake {
    Problem::Expected(shape).into()
}

impl Node {
    fn is_null(&self) -> bool {
        matches!(&self.content, Content::Scalar(text, Style::Plain)
            if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    fn whole_number(&self) -> Option<i128> {
        let text = self.text()?;
        match text.split_at_checked(2) {
            Some(("0x", digits)) => i128::from_str_radix(digits, 16).ok(),
            Some(("0o", digits)) => i128::from_str_radix(digits, 8).ok(),
            Some(("0b", digits)) => i128::from_str_radix(digits, 2).ok(),
            _ => text.parse().ok(),
        }
    }

    fn read_with<'de, T: DeserializeSeed<'de>>(&self, seed: T) -> Result<T::Value> {
        seed.deserialize(self).map_err(|mut mistake| {
            mistake.line.get_or_insert(self.line);
            mistake
        })
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let number = self.whole_number().and_then(|number| <$type>::try_from(number).ok());
            let (least, most) = (<$type>::MIN.into(), <$type>::MAX.into());
            visitor.$visit(number.ok_or(expected(ExpectedType::WholeNumber { least, most }))?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &Node {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.content {
            _ if self.is_null() => visitor.visit_unit(),
            Content::Scalar(text, _) => visitor.visit_str(text),
            Content::List(_) => self.deserialize_seq(visitor),
            Content::Mapping(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.text().ok_or(expected(ExpectedType::Text))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let boolean = self
            .text()
            .and_then(|text| text.to_lowercase().parse().ok());
        visitor.visit_bool(boolean.ok_or(expected(ExpectedType::Boolean))?)
    }

    whole_numbers! {
        deserialize_u8 visit_u8 u8, deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.text().and_then(|text| text.parse::<f64>().ok());
        let finite = number.filter(|number| number.is_finite());
        visitor.visit_f64(finite.ok_or(expected(ExpectedType::Number))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if !matches!(self.content, Content::List(_)) && !self.is_null() {
            return Err(expected(ExpectedType::List));
        }
        visitor.visit_seq(Items(self.items().iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if !matches!(self.content, Content::Mapping(_)) && !self.is_null() {
            return Err(expected(ExpectedType::Mapping));
        }
        visitor.visit_map(Entries(self.entries()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(
            self.text()
                .ok_or(expected(ExpectedType::Text))?
                .into_deserializer(),
        )
    }

    serde::forward_to_deserialize_any! {
        i8 i16 u16 f32 char bytes byte_buf unit unit_struct tuple tuple_struct ignored_any
    }
}

struct Items<'a>(std::slice::Iter<'a, Node>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Mistake;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.0.next().map(|item| item.read_with(seed)).transpose()
    }
}

/// Those that are still to be read.
struct Entries<'a>(&'a [(Node, Node)]);

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Mistake;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.0
            .first()
            .map(|(key, _)| key.read_with(seed))
            .transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        let (key, value) = self
            .0
            .split_off_first()
            .ok_or(expected(ExpectedType::Mapping))?;
        value.read_with(seed).map_err(|mut mistake| {
            mistake.key = mistake.key.or(key.text().map(str::to_owned));
            mistake
        })
    }
}
