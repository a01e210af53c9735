//! A scratch folder, and how much a process has put in it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::Access;

use super::metadata::Held;
use crate::model::tree::{self, Node, Tree};

const MAX_ENTRIES: usize = 2000;
/// Ends the name of a run's temporary folder, which lies beside its working one.
pub const TEMPORARY: &str = ".tmp";

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    has_temporary: bool,
}

impl Folder {
    pub(super) fn create(path: PathBuf) -> io::Result<Self> {
        create_folder(&path).map(|()| Self {
            path,
            has_temporary: false,
        })
    }

    /// Adds what stands for `/tmp` in a run.
    pub fn with_temporary(mut self) -> io::Result<Self> {
        create_folder(&self.temporary())?;
        self.has_temporary = true;
        Ok(self)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn temporary(&self) -> PathBuf {
        temporary_of(&self.path)
    }

    /// Writes a file under a relative name, with the folders that lead to it.
    pub fn write(&self, name: &str, content: &[u8]) -> io::Result<PathBuf> {
        self.write_with_mode(name, content, 0o644)
    }

    pub fn write_executable(&self, name: &str, content: &[u8]) -> io::Result<PathBuf> {
        self.write_with_mode(name, content, 0o755)
    }

    fn write_with_mode(&self, name: &str, content: &[u8], mode: u32) -> io::Result<PathBuf> {
        let path = self.path.join(name);
        self.create_parents(&path)?;
        fs::write(&path, content)?;
        fs::set_permissions(&path, Permissions::from_mode(mode)).map(|()| path)
    }

    fn create_parents(&self, path: &Path) -> io::Result<()> {
        match path.parent() {
            Some(parent) if parent != self.path && !parent.is_dir() => {
                self.create_parents(parent)?;
                create_folder(parent).or_else(|error| parent.is_dir().then_some(()).ok_or(error))
            }
            _ => Ok(()),
        }
    }

    /// Links come last, so that nothing is written through one. No file may be written here afterwards.
    pub fn write_tree(&self, tree: &Tree) -> io::Result<()> {
        let is_link = |(_, node): &(_, &Node)| matches!(node, Node::Link(_));
        let (links, others): (Vec<_>, Vec<_>) = tree.iter().partition(is_link);
        for (name, node) in others.into_iter().chain(links) {
            let path = self.path.join(name);
            self.create_parents(&path)?;
            match node {
                Node::Folder if !path.is_dir() => create_folder(&path)?,
                Node::File {
                    content,
                    is_executable,
                } => {
                    let mode = if *is_executable { 0o755 } else { 0o644 };
                    self.write_with_mode(name, content, mode)?;
                }
                Node::Link(target) => std::os::unix::fs::symlink(target, path)?,
                Node::Folder | Node::Special => {}
            }
        }
        Ok(())
    }

    /// Reads a folder that a process left here. A link to a folder is none.
    pub fn read_tree(&self, name: &str) -> Option<Tree> {
        let root = self.path.join(name);
        (root.canonicalize().ok()? == root && root.is_dir()).then_some(())?;
        let content = |inner: &str| {
            let bytes = self.read(&format!("{name}/{inner}"));
            io::Result::Ok(bytes.unwrap_or_default().into())
        };
        tree::read(&root, MAX_ENTRIES, content).ok()
    }

    /// Reads a regular file that a process left here, whatever its mode. A link that points out leads nowhere.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.path.join(name).canonicalize().ok()?;
        let file = path.metadata().ok()?;
        if !path.starts_with(&self.path) || !file.is_file() {
            return None;
        }
        if file.mode() & 0o400 == 0 {
            fs::set_permissions(&path, Permissions::from_mode(file.mode() | 0o400)).ok();
        }
        fs::read(path).ok()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let temporary = self.has_temporary.then(|| self.temporary());
        for path in temporary.iter().chain([&self.path]) {
            if fs::remove_dir(path).is_err() && fs::remove_dir_all(path).is_err() {
                usage(path, Closed::Reopen);
                fs::remove_dir_all(path).ok();
            }
        }
    }
}

/// With the same mode under any umask.
fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub(super) fn temporary_of(folder: &Path) -> PathBuf {
    let mut path = folder.as_os_str().to_owned();
    path.push(TEMPORARY);
    path.into()
}

/// What to do with a folder that a program has closed to its owner.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Closed {
    /// The program still runs, and must find it closed again.
    LookInside,
    Reopen,
}

/// The bytes under a folder, or `u64::MAX` if it holds too many entries or is too deep to measure.
pub(super) fn usage(root: &Path, closed: Closed) -> u64 {
    let mut opened = Vec::new();
    let needed = match closed {
        Closed::LookInside => Access::READ_OK | Access::EXEC_OK,
        Closed::Reopen => Access::READ_OK | Access::EXEC_OK | Access::WRITE_OK,
    };
    let bytes = measure(root, |folder| {
        // The program may put a link in its place at any moment.
        if rustix::fs::access(folder, needed).is_err()
            && let Ok(Some(held)) = Held::open(folder, false, &[root])
            && let Some(mode) = held.mode_of_folder()
            && held.set_mode(mode | 0o700).is_ok()
            && closed == Closed::LookInside
        {
            opened.push((held, mode));
        }
    });
    for (held, mode) in opened {
        held.set_mode(mode).ok();
    }
    bytes
}

fn measure(root: &Path, mut open: impl FnMut(&Path)) -> u64 {
    let (mut bytes, mut entries) = (0u64, 0);
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        open(&folder);
        let listing = match fs::read_dir(&folder) {
            Ok(listing) => listing,
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return u64::MAX,
            Err(_) => continue,
        };
        for (path, metadata) in listing
            .flatten()
            .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
        {
            entries += 1;
            if entries > MAX_ENTRIES {
                return u64::MAX;
            }
            bytes = bytes.saturating_add(metadata.len());
            if metadata.is_dir() {
                folders.push(path);
            }
        }
    }
    bytes
}
