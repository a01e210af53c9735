//! A scratch folder, and how much a process has put in it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

const MAX_ENTRIES: usize = 2000;

#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub(super) fn create(path: PathBuf) -> io::Result<Self> {
        fs::create_dir(&path).map(|()| Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Writes a file under a relative name, with the folders that lead to it.
    pub fn write(&self, name: &str, content: &[u8]) -> io::Result<PathBuf> {
        let path = self.0.join(name);
        if let Some(parent) = path.parent().filter(|parent| *parent != self.0) {
            fs::create_dir_all(parent)?;
        }
        fs::write(&path, content).map(|()| path)
    }

    pub fn write_executable(&self, name: &str, content: &[u8]) -> io::Result<PathBuf> {
        let path = self.write(name, content)?;
        fs::set_permissions(&path, Permissions::from_mode(0o755)).map(|()| path)
    }

    /// Reads a regular file that a process left here. A link leads nowhere.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.0.join(name).canonicalize().ok()?;
        (path.starts_with(&self.0) && path.is_file()).then(|| fs::read(path).ok())?
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if fs::remove_dir(&self.0).is_err() && fs::remove_dir_all(&self.0).is_err() {
            // Measuring reopens the folders that a program made unreadable.
            usage(&self.0);
            fs::remove_dir_all(&self.0).ok();
        }
    }
}

/// The bytes under a folder, or `u64::MAX` if it holds too many entries or is too deep to measure.
pub(super) fn usage(root: &Path) -> u64 {
    let (mut bytes, mut entries) = (0u64, 0);
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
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
                if metadata.mode() & 0o700 != 0o700 {
                    fs::set_permissions(&path, Permissions::from_mode(0o700)).ok();
                }
                folders.push(path);
            }
        }
    }
    bytes
}
