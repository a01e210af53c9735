//! What the files of a project are to one another, in the languages that we know.

use super::of_file;
use crate::model::source::{extension_of, name_of};

pub fn is_header(path: &str) -> bool {
    super::c::CPP.is_header(path)
}

pub fn is_makefile(path: &str) -> bool {
    name_of(path).to_lowercase().ends_with("makefile") || extension_of(path) == "mk"
}

/// Whether a build reads it as code. Any other file may be data, whose bytes count.
pub fn is_code(path: &str) -> bool {
    of_file(path).is_some() || is_header(path) || is_makefile(path)
}

/// A file that code asks for.
pub struct Mention {
    pub name: String,
    /// False for `<time.h>`, which is likelier the system's than the student's `Time.h`.
    pub is_own: bool,
}

/// In a command, or on a line of code.
pub fn mentions_in_line(line: &str) -> impl Iterator<Item = Mention> {
    let is_own = !(line.trim_start().starts_with('#') && line.contains('<'));
    let words = line.split(|c: char| !c.is_alphanumeric() && !"._-+".contains(c));
    let names = words.filter(|word| word.contains('.')).map(str::to_owned);
    names.map(move |name| Mention { name, is_own })
}

/// In a directive, or anywhere in a Makefile but its comments.
pub fn mentions_in_code(path: &str, content: &[u8]) -> Vec<Mention> {
    let (text, is_makefile) = (String::from_utf8_lossy(content), is_makefile(path));
    let lines = text.lines();
    let lines = lines.filter(|line| line.trim_start().starts_with('#') != is_makefile);
    lines.flat_map(mentions_in_line).collect()
}

/// What to put under a second name of a file. A header is not copied, or `#pragma once` would see two.
pub fn alias_of(path: &str, content: &[u8]) -> Vec<u8> {
    if is_header(path) {
        format!("#include \"{}\"\n", name_of(path)).into_bytes()
    } else {
        content.to_vec()
    }
}
