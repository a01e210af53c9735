//! Finds the programs of a solution, and the keys of a spec that would build each.

use super::{BY_COMMANDS, NAMED, of_file};
use crate::model::launch::Files;
use crate::model::source::{File, extension_of};

/// How surely a file is a program. Only the surest of a solution are drafted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It has only functions.
    Library,
    /// No other file takes it in.
    Script,
    Main,
    /// The solution's own build makes it.
    Built,
}

/// One program of a solution.
pub struct Draft<'f> {
    pub root: &'f File,
    pub evidence: Certainty,
    pub language: Option<&'static str>,
    /// Whether it is the only one, so that a file of any name will do.
    pub is_alone: bool,
    /// Other keys of the exercise, as lines of YAML.
    pub keys: Vec<String>,
    /// Files that those keys name.
    pub files: Files,
}

/// `stand_ins` are the libraries that we have a copy of.
pub fn drafts<'f>(solution: &'f [File], stand_ins: &Files) -> Vec<Draft<'f>> {
    let languages = NAMED.iter().chain([&BY_COMMANDS]);
    let mut drafts: Vec<_> = languages
        .flat_map(|language| language.drafts(solution, stand_ins))
        .collect();
    drafts.extend(library(solution));
    let surest = drafts.iter().map(|draft| draft.evidence).max();
    drafts.retain(|draft| Some(draft.evidence) == surest);
    if let [only] = &mut drafts[..]
        && only.evidence == Certainty::Main
    {
        only.is_alone = true;
    }
    drafts
}

/// The likeliest root among the files that `calls` could test.
fn library(solution: &[File]) -> Option<Draft<'_>> {
    let rank = |file: &File| {
        let language = of_file(&file.path).filter(|language| language.calls().is_some())?;
        Some((language.rank(file), file.content.len()))
    };
    let ranked = solution.iter().filter_map(|file| Some((rank(file)?, file)));
    let (_, root) = ranked.max_by_key(|(rank, _)| *rank)?;
    Some(Draft {
        is_alone: solution.len() == 1,
        ..Draft::of(root, Certainty::Library)
    })
}

impl<'f> Draft<'f> {
    pub fn has_only_functions(&self) -> bool {
        self.evidence == Certainty::Library
    }

    pub fn of(root: &'f File, evidence: Certainty) -> Self {
        Self {
            root,
            evidence,
            language: of_file(&root.path).map(|language| language.name()),
            is_alone: false,
            keys: Vec::new(),
            files: Files::new(),
        }
    }
}

/// The files with one of these extensions that have a `main`.
pub fn programs<'f>(
    solution: &'f [File],
    extensions: &[&str],
    has_main: impl Fn(&File) -> bool,
) -> Vec<Draft<'f>> {
    let is_program =
        |file: &&File| extensions.contains(&&*extension_of(&file.path)) && has_main(file);
    let roots = solution.iter().filter(is_program);
    roots.map(|root| Draft::of(root, Certainty::Main)).collect()
}

/// The files of this extension that no other takes in, on a line with one of the words `imports`.
pub fn scripts<'f>(solution: &'f [File], extension: &str, imports: &[&str]) -> Vec<Draft<'f>> {
    let mut scripts: Vec<_> = solution.iter().collect();
    scripts.retain(|file| extension_of(&file.path) == extension);
    let is_alone = scripts.len() == 1;
    let is_imported = |module: &File| {
        let stem = module.name().split('.').next().unwrap_or_default();
        let takes_it =
            |line: &str| line.contains(stem) && imports.iter().any(|word| line.contains(word));
        scripts
            .iter()
            .any(|script| script.text().lines().any(takes_it))
    };
    let roots = scripts
        .iter()
        .filter(|script| is_alone || !is_imported(script));
    roots
        .map(|root| Draft {
            is_alone,
            ..Draft::of(root, Certainty::Script)
        })
        .collect()
}
