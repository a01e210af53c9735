//! A teacher's tools for writing an assignment and proving it sound.

pub mod append;
mod export;
pub mod hand_in;
pub mod mutate;
pub mod scaffold;
pub mod transcript;
pub mod verify;

pub use export::{PACK_FOLDER, frozen_spec, student_pack};
