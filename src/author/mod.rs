//! A teacher's tools for writing an assignment and proving it sound.

pub mod archive;
mod export;
mod first_calls;
mod first_run;
pub mod first_scenarios;
pub mod hand_in;
pub mod import;
pub mod mutate;
pub mod platform;
pub mod scaffold;
pub mod transcript;
pub mod verify;

pub use export::{PACK_FOLDER, frozen_spec, reopen, starter, student_pack};

use crate::grade::submission::Submission;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::spec::Assignment;

/// The teacher's solution, for a command that cannot do without it.
pub fn reference(assignment: &Assignment) -> Result<Submission> {
    let absent = || {
        Error::spec(
            assignment.folder.spec_label(),
            message!("verify-needs-reference"),
        )
    };
    Submission::load(&assignment.reference().ok_or_else(absent)?)
}
