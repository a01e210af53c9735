//! Text: decoding it, the dialogue syntax, matching, and what free wording means.

pub mod decode;
pub mod dialogue;
pub mod diff;
pub mod reading;
pub mod stray_byte;
