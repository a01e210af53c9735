//! The files that a run finds in its folder, and those that it must leave there.

use std::sync::Arc;

use super::reader::SpecReader;
use super::tree;
use super::written::{self, Settings};
use crate::model::error::Result;
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::tree::{Node, Tree};
use crate::text::decode;
use crate::text::dialogue::{CaseValues, DialogueTemplate, Pattern};

#[derive(Clone, Debug)]
pub struct ExpectedTree {
    pub name: String,
    pub tree: Tree,
}

#[derive(Clone, Debug)]
pub struct ExpectedFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// `None` for a file that is not text, which is compared byte for byte.
    pub text: Option<Pattern>,
}

/// A name and a path from `files` or `writes`.
pub type NamedPath = (String, String);

/// Whether a name or a path holds a case's `{{values}}`.
fn depends_on_case(text: &str) -> bool {
    text.contains("{{")
}

/// A name or a path, with a case's values put in.
pub fn filled(reader: &SpecReader, key: &str, text: &str, row: &CaseValues) -> Result<String> {
    if !depends_on_case(text) {
        return Ok(text.to_owned());
    }
    reader.blame(key, DialogueTemplate::text(text, row))
}

fn entries(written: &Option<Settings>, of_case: bool) -> Vec<NamedPath> {
    let mut entries = Vec::new();
    for (name, path) in written.iter().flatten() {
        if of_case == (depends_on_case(name) || depends_on_case(path)) {
            entries.push((name.clone(), path.0.clone()));
        }
    }
    entries
}

/// The entries that all the cases of a scenario share.
pub fn shared(written: &Option<Settings>) -> Vec<NamedPath> {
    entries(written, false)
}

/// The other entries, for one case.
pub fn of_case(
    reader: &SpecReader,
    key: &str,
    written: &Option<Settings>,
    row: &CaseValues,
) -> Result<Vec<NamedPath>> {
    let fill = |text: &str| filled(reader, key, text, row);
    let entries = entries(written, true).into_iter();
    entries
        .map(|(name, path)| Ok((fill(&name)?, fill(&path)?)))
        .collect()
}

/// Refuses a case's values in a scenario that has no table to take them from.
pub fn refuse_values(reader: &SpecReader, written: &written::Scenario) -> Result<()> {
    of_case(reader, "files", &written.files, &CaseValues::new())?;
    of_case(reader, "writes", &written.writes, &CaseValues::new())?;
    of_case(reader, "env", &written.env, &CaseValues::new())?;
    Ok(())
}

pub fn given(reader: &SpecReader, entries: &[NamedPath]) -> Result<Files> {
    let mut files = Files::new();
    for (name, path) in entries
        .iter()
        .filter(|(_, path)| !tree::is_folder(reader, path))
    {
        let name = reader.inner_name("files", name)?;
        files.push((name, reader.bytes("files", path)?));
    }
    Ok(files)
}

pub fn expected(reader: &SpecReader, entries: &[NamedPath]) -> Result<Vec<ExpectedFile>> {
    let mut files = Vec::new();
    for (name, path) in entries
        .iter()
        .filter(|(_, path)| !tree::is_folder(reader, path))
    {
        let name = reader.inner_name("writes", name)?;
        let bytes = reader.bytes("writes", path)?;
        let text = decode::readable_text(&bytes).map(|text| Pattern::of_text(&text));
        files.push(ExpectedFile { name, bytes, text });
    }
    Ok(files)
}

fn trees(reader: &SpecReader, key: &str, entries: &[NamedPath]) -> Result<Vec<ExpectedTree>> {
    let folders = entries
        .iter()
        .filter(|(_, path)| tree::is_folder(reader, path));
    let read = |(name, path): &NamedPath| {
        Ok(ExpectedTree {
            name: reader.inner_name(key, name.trim_end_matches('/'))?,
            tree: tree::read(reader, key, path)?,
        })
    };
    folders.map(read).collect()
}

/// The folders among `files`, as one tree.
pub fn given_tree(reader: &SpecReader, entries: &[NamedPath]) -> Result<Tree> {
    let mut whole = Tree::new();
    for ExpectedTree { name: root, tree } in trees(reader, "files", entries)? {
        let nodes = tree.into_iter();
        whole.extend(nodes.map(|(name, node)| (format!("{root}/{name}"), node)));
        whole.insert(root, Node::Folder);
    }
    Ok(whole)
}

pub fn expected_trees(reader: &SpecReader, entries: &[NamedPath]) -> Result<Vec<ExpectedTree>> {
    trees(reader, "writes", entries)
}

/// The entries of `env`, if a process can be given them.
pub fn variables(reader: &SpecReader, entries: Vec<NamedPath>) -> Result<Vec<NamedPath>> {
    for (name, value) in &entries {
        let is_name = !matches!(&**name, "" | "LD_PRELOAD") && !name.contains(['=', '\0']);
        reader.require(is_name, "env", message!("spec-bad-variable", name = name))?;
        reader.require(
            !value.contains('\0'),
            "env",
            message!("typed-control-character"),
        )?;
    }
    Ok(entries)
}
