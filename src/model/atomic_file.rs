//! Writes a result file whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::model::error::{Error, Result};

/// A kill or a full disk leaves the earlier file as it was.
pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let attempt = || {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        let mut writer = BufWriter::new(draft.as_file());
        fill(&mut writer)?;
        writer.flush()?;
        drop(writer);
        draft.as_file().sync_data()?;
        draft
            .persist(path)
            .map(drop)
            .map_err(|refused| refused.error)
    };
    attempt().map_err(|cause| Error::unwritable(path, cause))
}

pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    replace_with(path, |writer| writer.write_all(content))
}
