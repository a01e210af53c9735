//! Folders with all that is in them, as a run is given them or must leave them.

use std::collections::BTreeMap;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

/// By relative name, so that a folder comes before what it holds.
pub type Tree = BTreeMap<String, Node>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Folder,
    File {
        content: Arc<[u8]>,
        is_executable: bool,
    },
    /// With its target, as it is written.
    Link(String),
    /// A pipe, a socket or a device.
    Special,
}

/// What lies under a folder, links not followed. `read` gives a file's bytes from its name in the tree.
pub fn read<E: From<io::Error>>(
    root: &Path,
    most: usize,
    mut read: impl FnMut(&str) -> Result<Arc<[u8]>, E>,
) -> Result<Tree, E> {
    let mut tree = Tree::new();
    for entry in WalkDir::new(root).min_depth(1) {
        let entry = entry.map_err(io::Error::from)?;
        if tree.len() == most {
            return Err(io::Error::other(format!("over {most} entries")).into());
        }
        let (path, kind) = (entry.path(), entry.file_type());
        let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        let node = if kind.is_dir() {
            Node::Folder
        } else if kind.is_symlink() {
            Node::Link(path.read_link()?.to_string_lossy().into_owned())
        } else if kind.is_file() {
            Node::File {
                is_executable: path.metadata()?.permissions().mode() & 0o100 != 0,
                content: read(&name)?,
            }
        } else {
            Node::Special
        };
        tree.insert(name.into_owned(), node);
    }
    Ok(tree)
}
