//! How a program is made to tell its own steps. It prints them among its output, so that their order
//! against what it prints and reads is certain.
//!
//! A step is [`START`], fields joined by [`SEPARATOR`], and [`END`]. The fields are a tag, the index of
//! the file, the line, the function, and then each variable's name and value. The tag is `s`, or `x`
//! where an exception was raised. Past 5,000 steps or 2 MiB of them, the program prints a step whose
//! only field is `cut`, and ends.

use crate::model::source::Sources;
use crate::text::stray_byte;

pub const START: char = '\x01';
pub const END: char = '\x02';
pub const SEPARATOR: char = '\x03';

/// Rewrites the student's `code` among the sources, with every line in its place. `None` for a
/// program that cannot be recorded truthfully.
pub type Recorder = fn(sources: &Sources, code: &[(String, String)]) -> Option<Sources>;

/// The sources with these files replaced or added.
pub(super) fn with_files(sources: &Sources, files: Vec<(String, String)>) -> Sources {
    let mut sources = sources.clone();
    for (name, text) in files {
        sources.files.retain(|(known, _)| *known != name);
        sources
            .files
            .push((name, stray_byte::restored(&text).into()));
    }
    sources
}
