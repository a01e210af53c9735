//! Values as harnesses print them and as teachers write them, and when two are the same.

use crate::lang::syntax::Lexicon;

const MAX_DEPTH: usize = 100;

/// How a language writes values, and which it takes for the same.
#[derive(Clone, Copy)]
pub struct Notation {
    /// What may come before a value, and changes nothing to it.
    pub prefixes: &'static [&'static str],
    pub braces: Braces,
    /// Between a type and one of its variants, which is then a literal.
    pub path_separator: Option<&'static str>,
    /// `x: 1`, and not `x=1`.
    pub fields_take_colon: bool,
    /// Whether single quotes make a character, and not a text.
    pub has_characters: bool,
    /// Whether false is 0, and true is 1.
    pub truth_is_number: bool,
    /// Whether a character and a null pointer are numbers too, and any number but 0 is true.
    pub all_is_number: bool,
    pub zero_starts_octal: bool,
    pub octal_escapes: bool,
    /// Whether an escape stands for a byte, and not for a character.
    pub escapes_are_bytes: bool,
}

/// What `{1, 2}` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    List,
    Unordered,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Integer(i128),
    Real(f64),
    Bool(bool),
    Character(char),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// The items of a set, the entries of a map, or the named fields of a record.
    Unordered(Vec<Value>),
    /// `None`, `Some(3)`, `Point { x: 1 }`
    Named(String, Option<Box<Value>>),
    /// Its address, where it has a meaning.
    Pointer(String),
    /// What could be printed and not read.
    Opaque(String),
}

impl Value {
    /// What a harness printed.
    pub fn printed(text: &str, lexicon: &Lexicon) -> Self {
        Reader::new(text, lexicon, true)
            .whole()
            .unwrap_or_else(|| Self::Opaque(text.to_owned()))
    }

    /// A teacher's text, if it is a value and not an expression that has to be run.
    pub fn literal(text: &str, lexicon: &Lexicon) -> Option<Self> {
        Reader::new(text, lexicon, false).whole()
    }

    /// Whether it is only a placeholder, such as `<object>`, which says nothing of the value.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Opaque(text) if text.contains("<object>"))
    }

    /// As the language's user would have it. `tolerance` is for reals, relative above 1.
    pub fn matches(&self, expected: &Self, lexicon: &Lexicon, tolerance: f64) -> bool {
        let same = |one: &Self, other: &Self| one.matches(other, lexicon, tolerance);
        let notation = &lexicon.notation;
        match (self, expected) {
            (Self::Integer(number), Self::Bool(truth)) if notation.all_is_number => {
                (*number != 0) == *truth
            }
            (Self::List(own), Self::List(items)) | (Self::Tuple(own), Self::Tuple(items)) => {
                own.len() == items.len()
                    && own.iter().zip(items).all(|(one, other)| same(one, other))
            }
            (Self::Unordered(own), Self::Unordered(items)) => same_in_any_order(own, items, same),
            (Self::Unordered(own), Self::List(items)) if notation.braces == Braces::List => {
                same_in_any_order(own, items, same)
            }
            (Self::Named(own, Some(inside)), Self::Named(name, Some(wanted))) => {
                own == name && same(inside, wanted)
            }
            // In another program, an address says only that there is one.
            (Self::Pointer(_), Self::Pointer(address)) if address.is_empty() => true,
            (Self::Real(_), _) | (_, Self::Real(_)) => match (self.real(), expected.real()) {
                (Some(own), Some(wanted)) => {
                    own == wanted
                        || (own.is_nan() && wanted.is_nan())
                        || (wanted.is_finite()
                            && (own - wanted).abs() <= tolerance * wanted.abs().max(1.0))
                }
                _ => false,
            },
            _ => match (self.integer(notation), expected.integer(notation)) {
                (Some(own), Some(wanted)) => own == wanted,
                _ => self == expected,
            },
        }
    }

    fn real(&self) -> Option<f64> {
        match *self {
            Self::Real(number) => Some(number),
            Self::Integer(number) => Some(number as f64),
            _ => None,
        }
    }

    fn integer(&self, notation: &Notation) -> Option<i128> {
        match self {
            Self::Integer(number) => Some(*number),
            Self::Bool(truth) if notation.truth_is_number => Some((*truth).into()),
            Self::Character(letter) if notation.all_is_number => Some(u32::from(*letter).into()),
            Self::Named(name, None) if notation.all_is_number && name == "NULL" => Some(0),
            _ => None,
        }
    }
}

fn same_in_any_order(
    own: &[Value],
    wanted: &[Value],
    same: impl Fn(&Value, &Value) -> bool,
) -> bool {
    let mut left: Vec<_> = own.iter().rev().collect();
    own.len() == wanted.len()
        && wanted.iter().all(|item| {
            let found = left.iter().rposition(|one| same(one, item));
            found.map(|at| left.remove(at)).is_some()
        })
}

struct Reader<'t> {
    rest: &'t str,
    notation: Notation,
    /// In a teacher's text, most names are variables or functions.
    takes_any_name: bool,
    depth: usize,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str, lexicon: &Lexicon, takes_any_name: bool) -> Self {
        Self {
            rest: text,
            notation: lexicon.notation,
            takes_any_name,
            depth: 0,
        }
    }

    fn whole(mut self) -> Option<Value> {
        self.value().filter(|_| self.rest.trim().is_empty())
    }

    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(text);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest.trim_start();
        let (taken, after) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
        self.rest = after;
        taken
    }

    fn word(&mut self) -> &'t str {
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    fn value(&mut self) -> Option<Value> {
        self.depth += 1;
        let value = (self.depth <= MAX_DEPTH).then(|| self.bare_value())?;
        self.depth -= 1;
        value
    }

    fn bare_value(&mut self) -> Option<Value> {
        for prefix in self.notation.prefixes {
            self.eat(prefix);
        }
        if self.eat("-") {
            return match self.value()? {
                Value::Integer(number) => Some(Value::Integer(-number)),
                Value::Real(number) => Some(Value::Real(-number)),
                _ => None,
            };
        }
        if self.eat("[") {
            return self.items("]").map(|(items, _)| Value::List(items));
        }
        if self.eat("(") {
            return match self.items(")")? {
                (mut items, false) if items.len() == 1 => items.pop(),
                (items, _) => Some(Value::Tuple(items)),
            };
        }
        if self.eat("{") {
            let (items, _) = self.items("}")?;
            return Some(if self.notation.braces == Braces::List {
                Value::List(items)
            } else {
                Value::Unordered(items)
            });
        }
        if self.eat("@") {
            return Some(Value::Pointer(self.word().to_owned()));
        }
        match self.rest.trim_start().chars().next()? {
            quote @ ('"' | '\'') => self.quoted(quote),
            '0'..='9' | '.' => self.number(),
            _ => self.named(),
        }
    }

    /// Also says whether there was a comma. A key or a field's name makes a pair with its value.
    fn items(&mut self, closing: &str) -> Option<(Vec<Value>, bool)> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.eat(closing) {
            let mut item = match self.field_name() {
                Some(name) => {
                    Value::Tuple(vec![Value::Named(name.to_owned(), None), self.value()?])
                }
                None => self.value()?,
            };
            if self.eat(":") {
                item = Value::Tuple(vec![item, self.value()?]);
            }
            items.push(item);
            if self.eat(",") {
                has_comma = true;
            } else if !self.rest.trim_start().starts_with(closing) {
                return None;
            }
        }
        Some((items, has_comma))
    }

    fn field_name(&mut self) -> Option<&'t str> {
        let before = self.rest;
        let name = self.word();
        let is_field = name.starts_with(|c: char| c.is_lowercase() || c == '_')
            && !matches!(name, "true" | "false")
            && if self.notation.fields_take_colon {
                !self.rest.starts_with("::") && self.eat(":")
            } else {
                self.takes_any_name && self.eat("=")
            };
        if !is_field {
            self.rest = before;
        }
        is_field.then_some(name)
    }

    fn named(&mut self) -> Option<Value> {
        let mut name = self.word();
        while self
            .notation
            .path_separator
            .is_some_and(|separator| self.eat(separator))
        {
            name = self.word();
        }
        let is_variant = self.notation.path_separator.is_some()
            && name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase);
        let name = match name {
            "true" | "True" => return Some(Value::Bool(true)),
            "false" | "False" => return Some(Value::Bool(false)),
            "inf" | "INFINITY" => return Some(Value::Real(f64::INFINITY)),
            "nan" | "NaN" | "NAN" => return Some(Value::Real(f64::NAN)),
            "NULL" | "nullptr" => "NULL",
            "None" | "void" | "nullopt" | "unordered" => name,
            _ if !name.is_empty() && (self.takes_any_name || is_variant) => name,
            _ => return None,
        };
        let inside = if self.eat("(") {
            let (items, _) = self.items(")")?;
            Some(Value::Tuple(items))
        } else if self.eat("{") {
            Some(Value::Unordered(self.items("}")?.0))
        } else {
            None
        };
        match name {
            "unordered" => inside,
            _ => Some(Value::Named(name.to_owned(), inside.map(Box::new))),
        }
    }

    fn number(&mut self) -> Option<Value> {
        let mut written = self
            .take_while(|c| c.is_ascii_alphanumeric() || "._".contains(c))
            .replace('_', "")
            .to_lowercase();
        if written.ends_with('e') && !written.starts_with("0x") {
            written += self.take_while(|c| c.is_ascii_alphanumeric() || "+-".contains(c));
        }
        let (radix, digits) = match written.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0b", digits)) => (2, digits),
            Some(("0o", digits)) => (8, digits),
            _ if self.notation.zero_starts_octal
                && written.starts_with('0')
                && !written.contains(['.', 'e']) =>
            {
                (8, &*written)
            }
            _ => (10, &*written),
        };
        let suffix_starts: &[char] = if radix == 16 {
            &['u', 'i', 'l']
        } else {
            &['u', 'i', 'l', 'f']
        };
        let (digits, suffix) = digits.split_at(digits.find(suffix_starts).unwrap_or(digits.len()));
        if suffix.contains('.') {
            return None;
        }
        match i128::from_str_radix(digits, radix) {
            Ok(number) if !suffix.starts_with('f') => Some(Value::Integer(number)),
            // An integer may have no bound, and must then be equal digit for digit.
            Err(_) if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(Value::Named(digits.to_owned(), None))
            }
            _ => digits.parse().ok().map(Value::Real),
        }
    }

    fn quoted(&mut self, quote: char) -> Option<Value> {
        self.rest = &self.rest.trim_start()[1..];
        let mut bytes = Vec::new();
        let mut last = None;
        loop {
            let (letter, is_byte) = match self.next_char()? {
                closing if closing == quote => break,
                '\\' => self.escape()?,
                letter => (letter, false),
            };
            match u8::try_from(letter) {
                Ok(byte) if is_byte => bytes.push(byte),
                _ => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
            }
            last = Some(letter);
        }
        if quote == '\'' && self.notation.has_characters {
            return last.map(Value::Character);
        }
        Some(Value::Text(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    /// Also says whether it stands for one byte, as in C.
    fn escape(&mut self) -> Option<(char, bool)> {
        let is_byte = self.notation.escapes_are_bytes;
        if self.notation.octal_escapes && self.rest.starts_with(|c: char| c.is_digit(8)) {
            return Some((self.code(8, 3)?, is_byte));
        }
        let letter = match self.next_char()? {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            '0' => '\0',
            'x' => return Some((self.code(16, 2)?, is_byte)),
            'u' if self.eat("{") => self.code(16, 6).filter(|_| self.eat("}"))?,
            'u' => self.code(16, 4)?,
            'U' => self.code(16, 8)?,
            plain @ ('\\' | '\'' | '"') => plain,
            _ => return None,
        };
        Some((letter, false))
    }

    fn code(&mut self, radix: u32, most: usize) -> Option<char> {
        let length = self
            .rest
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix))
            .count();
        let (digits, rest) = self.rest.split_at(length);
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, radix).ok()?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Value;

    const C: &str = "c";
    const RUST: &str = "rust";
    const PYTHON: &str = "python";

    fn lexicon_of(language: &str) -> &'static crate::lang::syntax::Lexicon {
        crate::lang::named(language)
            .unwrap()
            .grammar()
            .unwrap()
            .lexicon()
    }

    fn matches(language: &str, printed: &str, written: &str) -> bool {
        let lexicon = lexicon_of(language);
        let expected =
            Value::literal(written, lexicon).unwrap_or_else(|| panic!("{written} is no literal"));
        Value::printed(printed, lexicon).matches(&expected, lexicon, 1e-9)
    }

    #[test]
    fn a_value_is_the_same_however_it_is_written() {
        for (lexicon, printed, written) in [
            (C, "255", "0xFFu"),
            (C, "97", "'a'"),
            (C, "2", "true"),
            (C, "NULL", "0"),
            (C, "0.30000000000000004", "3e-1"),
            (C, r#""é\n""#, r#""\xc3\xa9\012""#),
            (C, "unordered{2, 1}", "{1, 2}"),
            (RUST, "[Some(-1), None]", "vec![Some(-1i32), None]"),
            (
                RUST,
                "Ok(Point { x: 1.0, y: 2.0 })",
                "Ok(geo::Point { y: 2., x: 1.0 })",
            ),
            (RUST, r#"{"b": 2, "a": 1}"#, r#"{"a": 1, "b": 2}"#),
            (PYTHON, "(1, {'a': [2.0]})", r#"(True, {"a": [2]})"#),
            (PYTHON, "nan", "nan"),
        ] {
            assert!(
                matches(lexicon, printed, written),
                "{printed} and {written}"
            );
        }
    }

    #[test]
    fn other_values_differ() {
        for (lexicon, printed, written) in [
            (C, "@0x1", "NULL"),
            (C, "void", "0"),
            (C, r#""6""#, "6"),
            (C, "1000000001", "1000000000"),
            (C, "1.0e300", "INFINITY"),
            (RUST, "Some(1)", "1"),
            (RUST, "1", "true"),
            (PYTHON, "5", "True"),
            (PYTHON, "[1, 2]", "(1, 2)"),
            (PYTHON, "{1, 1}", "{1, 2}"),
            (PYTHON, "None", "0"),
            (
                PYTHON,
                "10000000000000000000000000000000000000001",
                "10000000000000000000000000000000000000000",
            ),
        ] {
            assert!(
                !matches(lexicon, printed, written),
                "{printed} and {written}"
            );
        }
    }

    #[test]
    fn an_expression_is_no_literal() {
        for (lexicon, written) in [
            (C, "1 + 2"),
            (C, "RED"),
            (C, "1e-3-1"),
            (RUST, "i32::MAX"),
            (RUST, "Point::new(1)"),
            (RUST, "2f64.sqrt()"),
            (PYTHON, "Point(1)"),
        ] {
            assert_eq!(
                Value::literal(written, lexicon_of(lexicon)),
                None,
                "{written}"
            );
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn whatever_is_printed_matches_itself(text in r#"[-\[\](){},:=@'"\\ 0-9a-fxué.]{0,24}"#) {
            for lexicon in [C, RUST, PYTHON].map(lexicon_of) {
                let value = Value::printed(&text, lexicon);
                prop_assert!(value.matches(&value, lexicon, 0.0));
            }
        }
    }
}
