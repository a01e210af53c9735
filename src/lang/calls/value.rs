//! A value as a harness prints it or a teacher writes it. Its parts lie in one list and name each
//! other by index, so that no depth can overflow the stack.

use super::reader::ValueParser;

/// How a language writes values. All write numbers, quoted texts, `true`, `[lists]`, `(tuples)` and
/// `{key: value}`. A harness may also print `Name(1)`, `Name(field=1)` and `unordered{1, 2}`.
#[derive(Debug)]
pub struct Notation {
    /// Whether `{1, 2}` is a list, and `{.x = 1}` a record. Otherwise it is a set.
    pub has_braced_lists: bool,
    /// Whether `'a'` is a character. Otherwise it is a text.
    pub has_characters: bool,
    /// Whether `\xe9` in a text is one byte, and `010` is eight.
    pub has_bytes_and_octal: bool,
    /// Whether a literal may be `Some(1)`, `geo::Point { x: 1 }`, `&[1]` or `vec![1]`.
    pub has_variants: bool,
    pub truth: Truth,
    /// Its names for no value.
    pub nulls: &'static [&'static str],
}

/// Which numbers equal a truth value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    NoNumber,
    ZeroAndOne,
    /// Any but 0 is true. Characters and the null pointer are numbers too.
    AnyNumber,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// The whole comes last.
    pub(super) parts: Vec<ValuePart>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ValuePart {
    Integer(i128),
    /// The sign and digits of a whole number past 128 bits.
    Huge(Box<str>),
    Real(f64),
    Bool(bool),
    Character(char),
    Text(Box<[u8]>),
    Null,
    /// Empty for any but null.
    Address(Box<str>),
    Cycle(u32),
    /// The inside of an object that holds nothing.
    Empty,
    Unseen,
    /// What was printed in no known notation.
    Unread(Box<str>),
    Group(GroupKind, Box<str>, Box<[u32]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GroupKind {
    List,
    /// With a name, a variant or an object: `Red`, `Some(3)`.
    Tuple,
    /// Sorted. A map is a set of entries.
    Set,
    Entry,
    /// Of fields. Sorted by their names if it has a name itself.
    Record,
    Field,
}

impl Value {
    /// What a harness printed.
    pub fn printed(text: &str, notation: &Notation) -> Self {
        ValueParser::new(text, notation, true)
            .read()
            .unwrap_or_else(|| {
                let hides_a_part = text.contains("<object>") || text.contains(".. }");
                let part = if hides_a_part {
                    ValuePart::Unseen
                } else {
                    ValuePart::Unread(text.into())
                };
                Self { parts: vec![part] }
            })
    }

    /// A teacher's text, if it is a value and not an expression that has to be run. After `=` it is
    /// what a harness printed, which is how an export keeps the reference's objects.
    pub fn literal(text: &str, notation: &Notation) -> Option<Self> {
        match text.trim_start().strip_prefix('=') {
            Some(printed) => Some(Self::printed(printed.trim(), notation)),
            None => ValueParser::new(text, notation, false).read(),
        }
    }

    pub(super) fn root(&self) -> u32 {
        self.parts.len() as u32 - 1
    }

    pub(super) fn part(&self, index: u32) -> &ValuePart {
        &self.parts[index as usize]
    }

    fn whole(&self) -> &ValuePart {
        self.part(self.root())
    }

    pub fn is_unseen(&self) -> bool {
        *self.whole() == ValuePart::Unseen
    }

    pub fn is_address(&self) -> bool {
        matches!(self.whole(), ValuePart::Address(_))
    }

    pub fn is_null(&self) -> bool {
        *self.whole() == ValuePart::Null
    }

    pub fn has_text(&self) -> bool {
        self.parts
            .iter()
            .any(|part| matches!(part, ValuePart::Text(_)))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.whole(), ValuePart::Text(_))
    }

    /// Of a list, then of its items for as long as they are lists of one length: how far to follow pointers.
    pub fn lengths(&self) -> Vec<usize> {
        let (mut lengths, mut level) = (Vec::new(), vec![self.root()]);
        while !level.is_empty() {
            let (mut length, mut next) = (None, Vec::new());
            for &index in &level {
                let items = match self.part(index) {
                    ValuePart::Group(GroupKind::List, _, items) => items,
                    ValuePart::Group(GroupKind::Record, _, items) if !lengths.is_empty() => items,
                    _ => return lengths,
                };
                if *length.get_or_insert(items.len()) != items.len() {
                    return lengths;
                }
                next.extend(items);
            }
            lengths.extend(length);
            level = next;
        }
        lengths
    }
}
