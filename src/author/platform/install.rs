//! Puts an export in a folder that may be a course's repository, without losing what is there.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::author::PACK_FOLDER;
use crate::author::archive::PackedFile;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::spec::SpecFolder;

/// Nothing is written if a file would be changed or removed, unless `force` allows it.
pub fn write(entries: &[PackedFile], out: &Path, spec: &SpecFolder, force: bool) -> Result<()> {
    let has_own_folder = entries
        .iter()
        .any(|entry| Path::new(&entry.name).starts_with(PACK_FOLDER));
    let own_folder = out.join(PACK_FOLDER);
    if let (true, SpecFolder::Disk(spec), Ok(own)) =
        (has_own_folder, spec, own_folder.canonicalize())
        && spec.canonicalize().is_ok_and(|spec| spec.starts_with(own))
    {
        return Err(Error::call(message!(
            "export-over-spec",
            path = own_folder.to_string_lossy()
        )));
    }

    // What an earlier export left may belong to a check that has been hidden since.
    let leftovers: Vec<PathBuf> = (WalkDir::new(&own_folder).min_depth(1).into_iter().flatten())
        .filter(|found| has_own_folder && !found.file_type().is_dir())
        .map(walkdir::DirEntry::into_path)
        .filter(|path| !entries.iter().any(|entry| out.join(&entry.name) == *path))
        .collect();
    let changed = entries.iter().filter_map(|entry| {
        let path = out.join(&entry.name);
        (path.exists() && !fs::read(&path).is_ok_and(|content| *content == *entry.content))
            .then_some(path)
    });
    let at_stake: Vec<_> = changed
        .chain(leftovers.clone())
        .map(|path| path.display().to_string())
        .collect();
    if !force && !at_stake.is_empty() {
        return Err(Error::call(message!(
            "export-would-replace",
            paths = at_stake
        )));
    }

    for entry in entries {
        let path = out.join(&entry.name);
        atomic_file::replace(&path, &entry.content)?;
        fs::set_permissions(&path, Permissions::from_mode(entry.mode))
            .map_err(|cause| Error::unwritable(&path, cause))?;
    }
    leftovers
        .iter()
        .try_for_each(|path| fs::remove_file(path).map_err(|cause| Error::unwritable(path, cause)))
}
