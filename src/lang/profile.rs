//! What is known of a language without running anything. No field has a default, so a new language
//! cannot leave one out by mistake.

use super::files::Headers;
use super::frameworks::Framework;
use super::repair::{Costs, KnownCause, Repairer};
use super::syntax::Grammar;
use super::{Installation, Key, Runtime};

#[derive(Clone, Copy)]
pub struct Profile {
    /// As a spec writes it.
    pub name: &'static str,
    /// As people write it.
    pub title: &'static str,
    /// The keys of a spec that it takes, of those that only some languages do.
    pub keys: &'static [Key],
    pub layout: Layout,
    /// Whether its compiler refuses a source with a byte that is not UTF-8, even in a comment.
    pub needs_utf8: bool,
    pub grammar: Option<&'static dyn Grammar>,
    /// Those that `tests` may be written for. The last takes the files that no other recognises.
    pub frameworks: &'static [&'static dyn Framework],
    pub runtime: Option<&'static Runtime>,
    pub installation: &'static [Installation],
    /// The programs that lie beside its compiler, where a spec's own commands find them too.
    pub commands: &'static [&'static str],
    /// Words that print without a flush, so that a prompt can stay in a buffer while the program waits.
    pub buffered_prints: &'static [&'static str],
    pub calls: Option<&'static dyn super::calls::CallHarness>,
    /// What `raises` must say, in a language with one way to fail.
    pub only_exception: Option<&'static str>,
    /// What makes any undefined behaviour a crash, in a language that has some.
    pub sanitizer_flags: &'static [&'static str],
    pub known_causes: &'static [KnownCause],
    pub repairer: Option<&'static dyn Repairer>,
    pub recorder: Option<super::recorder::Recorder>,
    /// What the search for a repair pays.
    pub costs: Costs,
    /// A program that does nothing.
    pub empty_program: &'static str,
    /// The start of a function, a statement that does nothing and can be repeated, and its end.
    pub idle_function: [&'static str; 3],
}

/// The files of a project.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Of its sources, the usual one first. None for a language that takes any file.
    pub extensions: &'static [&'static str],
    /// What an editor may name a source instead.
    pub mistaken_extensions: &'static [&'static str],
    pub headers: Option<&'static Headers>,
    /// A file of this name makes its folder one project.
    pub manifest: Option<&'static str>,
    /// Whether code at the second path is part of the program whose root is at the first.
    pub is_part: fn(&str, &str) -> bool,
    pub junk: Junk,
}

/// What a language's tools and editors leave beside the sources.
#[derive(Clone, Copy)]
pub struct Junk {
    /// In lower case.
    pub folders: &'static [&'static str],
    pub extensions: &'static [&'static str],
    pub names: &'static [&'static str],
}

impl Profile {
    /// `code` is empty if unknown.
    pub fn may_flush_late(&self, code: &[(String, String)]) -> bool {
        let is_used =
            |print: &&str| code.is_empty() || code.iter().any(|(_, text)| text.contains(print));
        self.buffered_prints.iter().any(is_used)
    }

    pub fn idle_function(&self, statements: usize) -> String {
        let [start, statement, end] = self.idle_function;
        [start, &statement.repeat(statements), end].concat()
    }
}
