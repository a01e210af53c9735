//! The dialogue syntax, and how printed text is compared with what is expected.

mod compare;
mod figure;
mod hole;
mod matcher;
mod numbers;
mod screen;
mod syntax;
mod words;

pub use compare::{Change, Comparison, is_misspelling};
pub use figure::compare_figure;
pub use matcher::{Mode, Pattern};
pub use numbers::{Number, numbers};
pub use screen::as_seen;
pub use syntax::{Dialogue, Template, Typed, Variables, escape};
pub use words::{fold, tokens};

#[cfg(test)]
mod tests;
