//! A teacher's tools for writing an assignment and proving it sound.

mod export;
mod transcript;

pub use export::{frozen_spec, student_pack};
