//! Pages that work offline.

use super::Context;
use crate::outcome::Outcome;

/// One submission's report, as a page that needs no other file.
pub fn render(_outcome: &Outcome, _context: &Context) -> String {
    String::new()
}
