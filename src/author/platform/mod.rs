//! The platforms that courses already use: what is exported to them, and what they tell a run.

pub mod binary;
pub mod bundle;
pub mod host;
pub mod install;
mod threshold;

pub use threshold::{Threshold, full_marks};
