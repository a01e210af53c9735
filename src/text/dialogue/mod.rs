//! The dialogue syntax, and how printed text is compared with what is expected.

mod compare;
mod expression;
mod figure;
mod hole;
mod lines;
mod marks;
mod matcher;
mod matching;
mod numbers;
mod pattern;
mod row;
mod screen;
mod side;
mod syntax;
mod transpose;
mod words;

pub use compare::{Comparison, Substitution, is_misspelling};
pub use figure::compare_figure;
pub use matching::{Matching, Mode, Strict};
pub use numbers::{Number, numbers};
pub use pattern::Pattern;
pub use screen::as_seen;
pub use syntax::{CaseValues, Dialogue, DialogueTemplate, Typed, escape};
pub use words::{fold, tokens};

#[cfg(test)]
mod tests;
