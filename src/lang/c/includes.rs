//! Which files a source includes.

use std::collections::HashSet;

use super::CGrammar;
use crate::lang::Recipe;
use crate::lang::syntax::{Grammar, TokenKind};
use crate::model::source::{File, name_of};

/// The name, without its folders, of each file that is included in quotes.
fn quoted_includes(source: &str) -> impl Iterator<Item = String> {
    let tokens = CGrammar.tokens(source).into_iter();
    let quoted = tokens.filter(|token| token.in_directive && token.kind == TokenKind::Quoted);
    let names =
        quoted.map(|token| name_of(&token.text.trim_matches('"').replace('\\', "/")).to_owned());
    names.filter(|name| name.contains('.'))
}

pub fn named_by(units: &[&File]) -> HashSet<String> {
    reached_from(units, &[])
}

/// The names that the units include, and that those of the `others` which they reach include in turn.
pub fn reached_from(units: &[&File], others: &[&File]) -> HashSet<String> {
    let (mut names, mut pending) = (HashSet::new(), units.to_vec());
    while let Some(file) = pending.pop() {
        for name in quoted_includes(&file.text()) {
            if names.insert(name.clone()) {
                pending.extend(others.iter().filter(|other| other.name() == name));
            }
        }
    }
    names
}

/// Whether a teacher's file needs none of the student's, so that only its author can have broken it.
pub fn stands_alone(source: &str, recipe: &Recipe) -> bool {
    let is_provided = |source: &str| quoted_includes(source).all(|name| recipe.provides(&name));
    let mut provided = recipe.provided.iter();
    is_provided(source)
        && provided.all(|(_, content)| is_provided(&String::from_utf8_lossy(content)))
}

/// The name, without its folders, of the file that a line includes.
pub fn named_in_line(line: &str) -> Option<&str> {
    path_in_line(line).map(name_of)
}

/// The file that a line includes, as it is written.
pub fn path_in_line(line: &str) -> Option<&str> {
    let path = line
        .trim_start()
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("include")?;
    path.trim_start().get(1..)?.split(['"', '>']).next()
}

/// Adds a file's name to those included, then the names of all that it includes in turn.
pub fn add_with_its_own(path: &str, files: &[(&str, &[u8])], included: &mut HashSet<String>) {
    let mut pending = vec![name_of(path).to_owned()];
    while let Some(name) = pending.pop() {
        if let Some((_, content)) = files.iter().find(|(path, _)| name_of(path) == name)
            && included.insert(name)
        {
            pending.extend(
                String::from_utf8_lossy(content)
                    .lines()
                    .filter_map(named_in_line)
                    .map(str::to_owned),
            );
        }
    }
}
