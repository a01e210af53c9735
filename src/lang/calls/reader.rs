//! Reads a value in one pass, with a stack of its own.

use super::compare::sort;
use super::value::{GroupKind, Notation, Value, ValuePart};

pub(super) struct ValueParser<'t> {
    rest: &'t str,
    notation: &'t Notation,
    /// In a teacher's text, most names are variables or functions, which only a run can work out.
    is_printed: bool,
    value: Value,
}

/// A group whose end has not come yet.
struct Open<'t> {
    shape: GroupKind,
    name: &'t str,
    closing: &'static str,
    items: Vec<u32>,
    has_comma: bool,
    /// What the next value belongs to.
    label: Option<Label<'t>>,
}

enum Label<'t> {
    Field(&'t str),
    Key(u32),
}

enum Start<'t> {
    Whole(ValuePart),
    Group(Open<'t>),
}

fn group<'t>(shape: GroupKind, name: &'t str, closing: &'static str) -> Option<Start<'t>> {
    Some(Start::Group(Open {
        shape,
        name,
        closing,
        items: Vec::new(),
        has_comma: false,
        label: None,
    }))
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'t> ValueParser<'t> {
    pub fn new(text: &'t str, notation: &'t Notation, is_printed: bool) -> Self {
        Self {
            rest: text,
            notation,
            is_printed,
            value: Value { parts: Vec::new() },
        }
    }

    pub fn read(mut self) -> Option<Value> {
        let mut stack: Vec<Open> = Vec::new();
        loop {
            let ended = stack.pop_if(|open| open.label.is_none() && self.eat(open.closing));
            let mut item = if let Some(open) = ended {
                self.close(open)
            } else {
                if let Some(open) = stack.last_mut().filter(|open| open.label.is_none()) {
                    open.label = self.field_name().map(Label::Field);
                }
                match self.start()? {
                    Start::Whole(part) => self.add(part),
                    Start::Group(open) => {
                        stack.push(open);
                        continue;
                    }
                }
            };
            let Some(open) = stack.last_mut() else {
                return self.rest.trim().is_empty().then_some(self.value);
            };
            match open.label.take() {
                Some(Label::Field(name)) => {
                    item = self.add(ValuePart::Group(
                        GroupKind::Field,
                        name.into(),
                        [item].into(),
                    ));
                }
                Some(Label::Key(key)) => {
                    item = self.add(ValuePart::Group(
                        GroupKind::Entry,
                        "".into(),
                        [key, item].into(),
                    ));
                }
                None if self.eat(":") => {
                    open.label = Some(Label::Key(item));
                    continue;
                }
                None => {}
            }
            open.items.push(item);
            if self.eat(",") {
                open.has_comma = true;
            } else if !self.rest.trim_start().starts_with(open.closing) {
                return None;
            }
        }
    }

    fn add(&mut self, part: ValuePart) -> u32 {
        self.value.parts.push(part);
        self.value.root()
    }

    fn close(&mut self, mut open: Open) -> u32 {
        let field = |index: &u32| match self.value.part(*index) {
            ValuePart::Group(GroupKind::Field, name, _) => Some(name),
            _ => None,
        };
        if open.items.iter().any(|item| field(item).is_some()) {
            open.shape = GroupKind::Record;
        }
        match (open.shape, &open.items[..]) {
            (GroupKind::Tuple, &[only]) if open.name.is_empty() && !open.has_comma => return only,
            (GroupKind::Set, _) => sort(&self.value, &mut open.items),
            (GroupKind::Record, _) if !open.name.is_empty() => open.items.sort_by_key(field),
            _ => {}
        }
        self.add(ValuePart::Group(
            open.shape,
            open.name.into(),
            open.items.into(),
        ))
    }

    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(text);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'t str {
        let (taken, after) = self
            .rest
            .split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = after;
        taken
    }

    fn word(&mut self) -> &'t str {
        self.rest = self.rest.trim_start();
        self.take_while(is_word_char)
    }

    fn start(&mut self) -> Option<Start<'t>> {
        if self.is_printed || self.notation.has_variants {
            while self.eat("&") {}
            self.eat("vec!");
        }
        self.rest = self.rest.trim_start();
        let first = self.rest.chars().next()?;
        let part = match first {
            '[' if self.eat("[") => return group(GroupKind::List, "", "]"),
            '(' if self.eat("(") => return group(GroupKind::Tuple, "", ")"),
            '{' if self.eat("{") && self.notation.has_braced_lists => {
                return group(GroupKind::List, "", "}");
            }
            '{' => return group(GroupKind::Set, "", "}"),
            '-' if self.eat("-") => self.negative()?,
            '@' if self.eat("@") => ValuePart::Address(self.word().into()),
            '<' if self.is_printed => self.placeholder()?,
            '.' if self.is_printed && self.eat("..") => ValuePart::Unseen,
            '"' | '\'' => self.quoted(first)?,
            '0'..='9' | '.' => self.number()?,
            _ => return self.named(),
        };
        Some(Start::Whole(part))
    }

    fn negative(&mut self) -> Option<ValuePart> {
        self.rest = self.rest.trim_start();
        if self.eat("inf") || self.eat("INFINITY") {
            return Some(ValuePart::Real(f64::NEG_INFINITY));
        }
        if self.eat("nan") {
            return Some(ValuePart::Real(f64::NAN));
        }
        match self.number()? {
            ValuePart::Integer(number) => Some(ValuePart::Integer(-number)),
            ValuePart::Huge(digits) => Some(ValuePart::Huge(format!("-{digits}").into())),
            ValuePart::Real(number) => Some(ValuePart::Real(-number)),
            _ => None,
        }
    }

    fn placeholder(&mut self) -> Option<ValuePart> {
        let inside = self.take_while(|c| c != '>');
        let part = match inside.strip_prefix("<cycle ") {
            Some(levels) => ValuePart::Cycle(levels.parse().ok()?),
            None if inside == "<empty" => ValuePart::Empty,
            None if inside.starts_with("<object") => ValuePart::Unseen,
            None => return None,
        };
        self.eat(">").then_some(part)
    }

    fn field_name(&mut self) -> Option<&'t str> {
        let before = self.rest;
        let is_designated = self.notation.has_braced_lists && self.eat(".");
        let name = self.word();
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let is_field = if self.notation.has_variants {
            let is_key = name.starts_with(char::is_uppercase) || matches!(name, "true" | "false");
            is_name && !is_key && !self.rest.starts_with("::") && self.eat(":")
        } else {
            is_name && (self.is_printed || is_designated) && self.eat("=")
        };
        if !is_field {
            self.rest = before;
        }
        is_field.then_some(name)
    }

    fn named(&mut self) -> Option<Start<'t>> {
        let mut name = self.word();
        let mut has_path = false;
        while self.notation.has_variants && self.eat("::") {
            (name, has_path) = (self.word(), true);
        }
        let is_variant = self.notation.has_variants
            && name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase);
        let part = match name {
            "true" | "True" if !has_path => ValuePart::Bool(true),
            "false" | "False" if !has_path => ValuePart::Bool(false),
            "inf" | "INFINITY" => ValuePart::Real(f64::INFINITY),
            "nan" | "NaN" | "NAN" => ValuePart::Real(f64::NAN),
            _ if self.notation.nulls.contains(&name) => ValuePart::Null,
            "unordered" if self.eat("{") => return group(GroupKind::Set, "", "}"),
            "void" => ValuePart::Group(GroupKind::Tuple, name.into(), [].into()),
            _ if name.is_empty() || !(self.is_printed || is_variant) => return None,
            _ if self.eat("(") => return group(GroupKind::Tuple, name, ")"),
            _ if self.eat("{") => return group(GroupKind::Set, name, "}"),
            _ => ValuePart::Group(GroupKind::Tuple, name.into(), [].into()),
        };
        Some(Start::Whole(part))
    }

    fn number(&mut self) -> Option<ValuePart> {
        let mut written = self
            .take_while(|c| c.is_ascii_alphanumeric() || "._".contains(c))
            .replace('_', "")
            .to_ascii_lowercase();
        if written.ends_with('e') && !written.starts_with("0x") && self.rest.starts_with(['+', '-'])
        {
            written.extend(self.next_char());
            written += &self.take_while(is_word_char).to_ascii_lowercase();
        }
        let may_be_octal = self.notation.has_bytes_and_octal && !written.contains(['.', 'e']);
        let (radix, digits) = match written.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0b", digits)) => (2, digits),
            Some(("0o", digits)) => (8, digits),
            _ if may_be_octal && written.starts_with('0') => (8, &*written),
            _ => (10, &*written),
        };
        let starts_suffix = |c| "uil".contains(c) || (c == 'f' && radix != 16);
        let (digits, suffix) = digits.split_at(digits.find(starts_suffix).unwrap_or(digits.len()));
        if suffix.contains('.') || !digits.contains(|c: char| c.is_digit(radix)) {
            return None;
        }
        match i128::from_str_radix(digits, radix) {
            Ok(number) if !suffix.starts_with('f') => Some(ValuePart::Integer(number)),
            _ if radix != 10 => None,
            Err(_) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(ValuePart::Huge(digits.trim_start_matches('0').into()))
            }
            _ => digits.parse().ok().map(ValuePart::Real),
        }
    }

    fn quoted(&mut self, quote: char) -> Option<ValuePart> {
        self.next_char();
        let (mut bytes, mut letters) = (Vec::new(), (0, '\0'));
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
            letters = (letters.0 + 1, letter);
        }
        match letters {
            _ if quote == '"' || !self.notation.has_characters => {
                Some(ValuePart::Text(bytes.into()))
            }
            (1, letter) => Some(ValuePart::Character(letter)),
            _ => None,
        }
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    /// Also says whether it stands for one byte.
    fn escape(&mut self) -> Option<(char, bool)> {
        let is_byte = self.notation.has_bytes_and_octal;
        if !self.notation.has_variants && self.rest.starts_with(|c: char| c.is_digit(8)) {
            return Some((self.code(8, 3)?, is_byte));
        }
        let letter = match self.next_char()? {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            '0' => '\0',
            'x' => return Some((self.code(16, 2)?, is_byte)),
            'u' if self.eat("{") => {
                let letter = self.code(16, 6)?;
                self.eat("}").then_some(letter)?
            }
            'u' => self.code(16, 4)?,
            'U' => self.code(16, 8)?,
            plain @ ('\\' | '\'' | '"') => plain,
            _ => return None,
        };
        Some((letter, false))
    }

    fn code(&mut self, radix: u32, most: usize) -> Option<char> {
        let digits = self.rest.chars().take(most);
        let length = digits.take_while(|c| c.is_digit(radix)).count();
        let (digits, rest) = self.rest.split_at(length);
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, radix).ok()?)
    }
}
