//! Function tests as a spec gives them, in any language. A language turns some of their cases into a
//! harness: a driver that runs one of them, and reports on a channel of its own.

mod assertions;
mod test_file;
mod value;

pub use assertions::{Comparison, rewrite_comparisons};
pub use test_file::{Item, Test, TestFile};
pub use value::{Braces, Notation, Value};

#[derive(Debug)]
pub enum Suite {
    Calls(Vec<Call>),
    Tests(TestFile),
}

#[derive(Debug)]
pub struct Call {
    /// Statements that come first. May be empty.
    pub setup: String,
    pub call: String,
    pub expected: Expected,
}

#[derive(Debug)]
pub enum Expected {
    /// The grader reads it, so it never comes near the student's code.
    Literal(String, Value),
    /// An expression that the harness evaluates after the call, since it may name the student's own things.
    Computed(String),
    Raises(String),
    /// Whatever the reference returns.
    Reference,
}

impl Suite {
    pub fn case_count(&self) -> usize {
        match self {
            Self::Calls(calls) => calls.len(),
            Self::Tests(file) => file.tests.len(),
        }
    }

    /// What reports call a case.
    pub fn name(&self, case: usize) -> &str {
        match self {
            Self::Calls(calls) => calls[case].call.trim(),
            Self::Tests(file) => &file.test_item(case).name,
        }
    }

    /// What a reader needs besides its name: a call's setup, or a test's text.
    pub fn context(&self, case: usize) -> &str {
        match self {
            Self::Calls(calls) => &calls[case].setup,
            Self::Tests(file) => &file.source[file.test_item(case).range.clone()],
        }
    }

    /// The code of a case that has to build with the student's.
    pub fn code(&self, case: usize) -> String {
        match self {
            Self::Calls(calls) => {
                let Call {
                    setup,
                    call,
                    expected,
                } = &calls[case];
                match expected {
                    Expected::Computed(more) | Expected::Raises(more) => {
                        format!("{setup}\n{call}\n{more}")
                    }
                    Expected::Literal(_, Value::List(_)) => format!("{setup}\n{call}\n{{}}"),
                    _ => format!("{setup}\n{call}"),
                }
            }
            Self::Tests(_) => self.context(case).to_owned(),
        }
    }
}
