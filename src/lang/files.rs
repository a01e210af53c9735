//! What the files of a project are to one another, in the languages that we know.

use super::command::is_makefile;
use super::{BY_COMMANDS, FileRole, Language, Layout, of_code, profiles};
use crate::model::source::{File, extension_of, folder_of, name_of};

/// Files that other files take in by name.
pub struct Headers {
    pub extensions: &'static [&'static str],
    /// The files that a source takes in.
    pub mentions: fn(&str) -> Vec<Mention>,
    /// A header that only takes in the one of this name.
    pub forward: fn(&str) -> String,
}

/// A file that code asks for.
pub struct Mention {
    pub name: String,
    /// False for a name that is likelier the system's than the student's.
    pub is_own: bool,
}

impl Headers {
    pub fn holds(&self, path: &str) -> bool {
        self.extensions.contains(&&*extension_of(path))
    }
}

fn layouts() -> impl Iterator<Item = &'static Layout> {
    let all = profiles().chain([BY_COMMANDS.profile()]);
    all.map(|profile| &profile.layout)
}

fn headers_like(path: &str) -> Option<&'static Headers> {
    let mut headers = layouts().filter_map(|layout| layout.headers);
    headers.find(|headers| headers.holds(path))
}

pub fn is_header(path: &str) -> bool {
    headers_like(path).is_some()
}

/// Whether a build reads it as code. Any other file may be data, whose bytes count.
pub fn is_code(path: &str) -> bool {
    of_code(path).is_some() || is_makefile(path)
}

/// Of the files that may be a whole program.
pub fn source_extensions() -> impl Iterator<Item = &'static str> {
    layouts().flat_map(|layout| layout.extensions).copied()
}

/// Whether a file of this name makes its folder one project.
pub fn is_manifest(name: &str) -> bool {
    layouts().any(|layout| layout.manifest == Some(name))
}

/// Whether a file with one extension may have been meant to have the other.
pub fn is_mistaken_for(found: &str, wanted: &str) -> bool {
    let mut layouts = layouts().filter(|layout| layout.extensions.contains(&wanted));
    found == wanted || layouts.any(|layout| layout.mistaken_extensions.contains(&found))
}

/// Whether a file holds code of the program whose root is `root`, which a reader should see.
pub fn is_part(language: &dyn Language, root: &str, path: &str) -> bool {
    let (layout, extension) = (&language.profile().layout, extension_of(path));
    let takes_headers = layout.headers.is_some() || layout.extensions.is_empty();
    let is_code = extension == extension_of(root)
        || layout.extensions.contains(&&*extension)
        || (takes_headers && is_header(path));
    is_code && (layout.is_part)(root, path)
}

/// For [`Layout::is_part`]: a program's files lie beside its root or below it.
pub fn is_beside(root: &str, path: &str) -> bool {
    path.starts_with(folder_of(root))
}

/// For [`Language::parts`], where any file may be read.
pub fn all_needed<'f>(near: &[&'f File]) -> Vec<(&'f File, FileRole)> {
    near.iter().map(|file| (*file, FileRole::Needed)).collect()
}

pub fn junk() -> impl Iterator<Item = &'static super::Junk> {
    layouts().map(|layout| &layout.junk)
}

/// The words of a command, or of a line of code, that may name a file.
pub fn mentions_in_line(line: &str) -> impl Iterator<Item = Mention> {
    let words = line.split(|c: char| !c.is_alphanumeric() && !"._-+".contains(c));
    let names = words.filter(|word| word.contains('.')).map(str::to_owned);
    names.map(|name| Mention { name, is_own: true })
}

/// What a source takes in, or what a Makefile names outside its comments.
pub fn mentions_in_code(path: &str, content: &[u8]) -> Vec<Mention> {
    let text = String::from_utf8_lossy(content);
    if is_makefile(path) {
        let lines = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        return lines.flat_map(mentions_in_line).collect();
    }
    // A driver may have any name.
    let headers = match of_code(path) {
        Some(language) => language.profile().layout.headers,
        None => layouts().find_map(|layout| layout.headers),
    };
    headers.map_or(Vec::new(), |headers| (headers.mentions)(&text))
}

/// What to put under a second name of a file. A header is not copied, or it could be read twice.
pub fn alias_of(path: &str, content: &[u8]) -> Vec<u8> {
    match headers_like(path) {
        Some(headers) => (headers.forward)(name_of(path)).into_bytes(),
        None => content.to_vec(),
    }
}
