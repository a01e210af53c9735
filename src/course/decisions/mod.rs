//! What people decide of a student's work, and the final mark that follows. Only [`store`] reads or
//! writes anything.

mod draft;
mod history;
mod settle;
pub mod store;

pub use draft::Draft;
pub use history::{Action, Change, EVERYONE, History};
pub use settle::settle;
