//! The terms that every other folder shares: results and findings, sources, messages and errors.

pub mod atomic_file;
pub mod error;
pub mod launch;
pub mod messages;
pub mod outcome;
pub mod source;
pub mod tree;
