//! Where a file cannot be renamed into another folder, tools get a library that copies it instead
//! (`run/preload/moves.c`).

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::Kernel;

/// Writes that library under `root`, if this machine needs it.
pub fn library(root: &Path, kernel: &Kernel) -> io::Result<Option<PathBuf>> {
    if kernel.landlock != 1 && grader_can_rename(root)? {
        return Ok(None);
    }
    let path = root.join("moves.so");
    fs::write(&path, include_bytes!(concat!(env!("OUT_DIR"), "/moves.so")))?;
    Ok(Some(path))
}

/// The grader may itself have been started under such rules, whatever the kernel's version.
fn grader_can_rename(root: &Path) -> io::Result<bool> {
    let folder = tempfile::tempdir_in(root)?;
    let file = tempfile::NamedTempFile::new_in(root)?;
    Ok(fs::rename(&file, folder.path().join("moved")).is_ok())
}
