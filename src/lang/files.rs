//! What the files of a project are to one another, in the languages that we know.

use super::of_file;
use crate::source::{extension_of, name_of};

pub fn is_header(path: &str) -> bool {
    matches!(&*extension_of(path), "h" | "hh" | "hpp")
}

fn is_makefile(path: &str) -> bool {
    name_of(path).eq_ignore_ascii_case("Makefile")
}

/// Whether a build reads it as code. Any other file may be data, whose bytes count.
pub fn is_code(path: &str) -> bool {
    of_file(path).is_some() || is_header(path) || is_makefile(path)
}

/// The words of a command that could be the names of files.
pub fn names_in_command(command: &str) -> impl Iterator<Item = &str> {
    let words = command.split(|c: char| !c.is_alphanumeric() && !"._-+".contains(c));
    words.filter(|word| word.contains('.'))
}

/// Those by which a file of code asks for others: in a directive, or anywhere in a Makefile.
pub fn names_in_code<'a>(path: &str, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let is_makefile = is_makefile(path);
    let lines = text.lines();
    let lines = lines.filter(move |line| line.trim_start().starts_with('#') != is_makefile);
    lines.flat_map(names_in_command)
}

/// What to put under a second name of a file. A header is not copied, or `#pragma once` would see two.
pub fn alias_of(path: &str, content: &[u8]) -> Vec<u8> {
    if is_header(path) {
        format!("#include \"{}\"\n", name_of(path)).into_bytes()
    } else {
        content.to_vec()
    }
}
