//! What people decide of a student's work, and the final mark that follows.
//!
//! [`Editor`] and [`import`] turn what people do into actions, which [`store`] keeps and the [`Log`]
//! indexes. [`standing`] reads them against today's spec and work, and [`settle`] gives the mark.

pub mod bank;
mod editor;
mod form;
pub mod import;
mod lines;
mod log;
pub mod migrate;
pub mod past;
#[cfg(test)]
pub mod samples;
mod settle;
mod standing;
pub mod store;

pub use editor::{DeskCommand, Editor, LostPlace};
pub use form::DecisionForm;
pub use log::{Action, BANK, Change, Log, digest};
pub use settle::settle;
pub use standing::standing;
