//! A folder that `files` or `writes` names.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::SpecFolder;
use super::reader::SpecReader;
use crate::model::error::Result;
use crate::model::messages::message;
use crate::model::tree::{self, Node, Tree};

/// An export holds plain files only, so it keeps the rest of each tree in this one, at the tree's root.
pub const OUTLINE: &str = ".bareme-tree.json";
/// A run may hold 2,000 entries, which must leave room for a copy.
const MAX_ENTRIES: usize = 900;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outlined {
    Folder,
    File,
    Executable,
    Link(String),
}

type TreeOutline = BTreeMap<String, Outlined>;

pub fn is_folder(reader: &SpecReader, path: &str) -> bool {
    (reader.folder.path_of(path)).is_some_and(|path| path.is_dir())
}

/// The text of a folder's [`OUTLINE`].
pub fn outline(folder: &SpecFolder, path: &str) -> io::Result<Vec<u8>> {
    let root = folder.path_of(path).ok_or(io::ErrorKind::NotFound)?;
    if root.join(OUTLINE).is_file() {
        return std::fs::read(root.join(OUTLINE));
    }
    let mut outline = TreeOutline::new();
    for (name, node) in tree::read(&root, MAX_ENTRIES, |_| io::Result::Ok([].into()))? {
        let outlined = match node {
            Node::Folder => Outlined::Folder,
            Node::File { is_executable, .. } if is_executable => Outlined::Executable,
            Node::File { .. } => Outlined::File,
            Node::Link(target) => Outlined::Link(target),
            Node::Special => return Err(io::Error::other(format!("{name}: pipe or device"))),
        };
        outline.insert(name, outlined);
    }
    Ok(serde_json::to_vec(&outline)?)
}

/// What lies under the folder at `path`, by its name there.
pub fn read(reader: &SpecReader, key: &str, path: &str) -> Result<Tree> {
    let path = path.trim_end_matches('/');
    let outline = reader.bytes(key, &format!("{path}/{OUTLINE}"))?;
    let unreadable =
        |cause: serde_json::Error| message!("cannot-read", path = path, cause = cause.to_string());
    let outline: TreeOutline =
        reader.blame(key, serde_json::from_slice(&outline).map_err(unreadable))?;
    let mut tree = Tree::new();
    for (name, outlined) in outline {
        let is_in_folder = Path::new(&name).parent().and_then(Path::to_str);
        let is_in_folder = is_in_folder
            .is_some_and(|parent| parent.is_empty() || tree.get(parent) == Some(&Node::Folder));
        reader.require(
            is_in_folder,
            key,
            message!("spec-bad-file-name", name = name),
        )?;
        let node = match outlined {
            Outlined::Folder => Node::Folder,
            Outlined::Link(target) => Node::Link(target),
            file => Node::File {
                content: reader.bytes(key, &format!("{path}/{name}"))?,
                is_executable: matches!(file, Outlined::Executable),
            },
        };
        tree.insert(reader.inner_name(key, &name)?, node);
    }
    Ok(tree)
}
