//! A scenario's `calls`, in any language. A language wraps some of them in a harness: a driver that
//! runs one, and writes down what came of it. The grader compares, outside the student's process.
//!
//! # The channel
//!
//! A harness reads the number of its case in the file `.bareme-case`, and writes lines of UTF-8 to
//! `.bareme-answer`. Each line is a tag, a space and a text.
//!
//! | Tag | Text |
//! |---|---|
//! | `value` | What the call gave, in the language's [`Notation`] |
//! | `void` | None. The function is one that returns nothing. |
//! | `single` | None. The value holds floats of single precision. |
//! | `expected` | The value of an [`Expected::Computed`], worked out after the call |
//! | `no-expected` | Why that could not be worked out: it names something that the student's code lacks |
//! | `unequal` | None. The two values read the same, and the language's own equality tells them apart. |
//! | `raised`, `kinds` | Under [`Expected::Raises`]: the type that the call raised, then those that it derives from |
//! | `missing`, `mismatch` | Where only a run can tell: the name that the student lacks, or why the call does not fit |
//! | `unset` | A JSON object that says which top-level statement should have set a name: `name`, `file`, `line`, and a `cause` or an absent `module`. With neither, it reads the input. |
//! | `done` | None. It comes last. |
//!
//! A value is written whole or not at all. A harness writes its tag at once, and if the rest passes
//! [`MAX_VALUE`] bytes, it exits and leaves the line unfinished. `<object>` stands for a part that it
//! cannot see, `<empty>` for the inside of an object that holds nothing, `<cycle 2>` for the object two
//! levels up, and `@1f40` for an address.
//!
//! Where [`Call::watches_output`], it flushes standard output and prints [`OUTPUT_MARK`] there, just
//! before the call and just after it.

mod compare;
pub mod names;
mod reader;
#[cfg(test)]
mod tests;
mod value;

pub use compare::{ExpectedFrom, Likeness, Terms};
pub use value::{Notation, Truth, Value};

use tree_sitter::Node;

use crate::text::dialogue::Pattern;

pub const CASE_FILE: &str = ".bareme-case";
pub const ANSWER_FILE: &str = ".bareme-answer";
pub const MAX_VALUE: usize = 4 << 20;
/// Control characters that a terminal ignores, so that transcripts need no cleaning.
pub const OUTPUT_MARK: &str = "\x1e\x1f\x1e";

/// What a language needs for `calls`.
pub trait CallHarness: Sync {
    fn notation(&self) -> &'static Notation;

    /// The word before a function's name where it is defined. `None` if that is its type.
    fn function_keyword(&self) -> Option<&'static str>;

    /// The body that does least and still builds, if this node defines a function. `verify` tries it.
    fn empty_body(&self, node: Node, source: &str) -> Option<String>;

    /// What `new` may pass for a parameter, given its declaration: the likeliest first, or none.
    fn samples(&self, parameter: &str, sample: &Sample) -> Vec<Argument>;

    /// The source of a [`Driver`](super::Driver) that can run any of these calls, each under its number.
    fn source(&self, calls: &[(usize, &Call)]) -> String;
}

/// The makings of one argument.
pub struct Sample {
    /// For a variable that holds it.
    pub name: String,
    /// After a list, its length.
    pub number: usize,
    pub word: &'static str,
    /// Such as `3, 1, 2`.
    pub items: &'static str,
}

#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub text: String,
    /// The statement that declares [`Sample::name`], for a list that the function may change.
    pub setup: String,
}

impl Argument {
    pub fn plain(text: impl ToString) -> Self {
        Self {
            text: text.to_string(),
            setup: String::new(),
        }
    }
}

#[derive(Debug)]
pub struct Call {
    /// What tells it from the other cases of its scenario.
    pub name: String,
    /// Statements that come first. May be empty.
    pub setup: String,
    pub call: String,
    /// Standard input, for the setup and the call.
    pub input: String,
    pub expected: Expected,
    /// As written, and as parsed.
    pub prints: Option<(String, Pattern)>,
}

#[derive(Debug)]
pub enum Expected {
    /// The grader reads it, so it never comes near the student's code.
    Literal(String, Value),
    /// An expression that the harness evaluates after the call, since it may name the student's own things.
    Computed(String),
    Raises(String),
    /// What the reference returns, or prints if it returns nothing.
    Reference,
    /// Only what it prints counts.
    AnyValue,
}

impl Call {
    pub fn watches_output(&self) -> bool {
        self.prints.is_some() || matches!(self.expected, Expected::Reference)
    }

    /// All that has to build with the student's code.
    pub fn code(&self) -> String {
        let more = match &self.expected {
            Expected::Computed(text) | Expected::Raises(text) => text.clone(),
            Expected::Literal(_, value) => "{}".repeat(value.lengths().len()),
            Expected::Reference | Expected::AnyValue => String::new(),
        };
        format!("{}\n;{}\n;{more}", self.setup, self.call)
    }
}
