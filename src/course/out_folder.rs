//! The folder of results. Outputs are all written aside first, then moved in, so a kill or a full
//! disk leaves the earlier ones whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::model::error::{Error, Result};
use crate::model::messages::message;

const DRAFT: &str = ".bareme-draft";
/// Lies in each folder that we made, and may therefore replace.
const STAMP: &str = ".bareme-output";
/// An open desk holds the lock while it writes the outputs, which a regrade can wait out.
const LOCK_WAIT: Duration = Duration::from_secs(3);
pub const PAGES: &str = "students";
pub const SIMILAR: &str = "similar";
pub const SOURCES: &str = "sources";

pub struct OutFolder {
    path: PathBuf,
    /// Holds the lock.
    handle: File,
}

impl OutFolder {
    /// Fails now, before any grading, if the results could not be written later.
    pub fn open(path: &Path) -> Result<Self> {
        let unwritable = |cause| Error::unwritable(path, cause);
        let handle = fs::create_dir_all(path)
            .and_then(|()| File::open(path))
            .map_err(unwritable)?;
        if is_locked_for_long(&handle) {
            return Err(Error::call(message!(
                "class-out-busy",
                path = path.to_string_lossy()
            )));
        }
        let is_foreign =
            |folder: &PathBuf| folder.symlink_metadata().is_ok() && !folder.join(STAMP).exists();
        if let Some(folder) = [PAGES, SIMILAR, SOURCES]
            .map(|name| path.join(name))
            .into_iter()
            .find(is_foreign)
        {
            return Err(Error::call(message!(
                "class-folder-in-the-way",
                path = folder.to_string_lossy()
            )));
        }
        let out = Self {
            path: path.to_owned(),
            handle,
        };
        fs::remove_dir_all(out.draft("")).ok();
        fs::create_dir(out.draft("")).map_err(unwritable)?;
        Ok(out)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    fn draft(&self, name: &str) -> PathBuf {
        self.path.join(DRAFT).join(name)
    }

    pub(super) fn draft_folder(&self, name: &str) -> io::Result<PathBuf> {
        fs::create_dir(self.draft(name))?;
        File::create(self.draft(name).join(STAMP)).map(|_| self.draft(name))
    }

    pub(super) fn draft_file(&self, name: &str) -> io::Result<BufWriter<File>> {
        File::create(self.draft(name)).map(BufWriter::new)
    }

    pub(super) fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = self.draft_file(name)?;
        fill(&mut file)?;
        seal(file)
    }

    /// Moves in all that was drafted.
    pub(super) fn commit(&self) -> io::Result<()> {
        for entry in fs::read_dir(self.draft(""))?.collect::<io::Result<Vec<_>>>()? {
            let (new, old) = (entry.path(), self.path.join(entry.file_name()));
            if !(new.is_dir() && old.is_dir()) {
                fs::rename(new, old)?;
            } else if renameat_with(CWD, &new, CWD, &old, RenameFlags::EXCHANGE).is_err() {
                // NFS cannot exchange two folders.
                fs::rename(&old, new.with_extension("old"))?;
                fs::rename(new, old)?;
            }
        }
        self.handle.sync_all().ok();
        // It now holds the old folders, which a second commit would move back.
        fs::remove_dir_all(self.draft("")).ok();
        fs::create_dir_all(self.draft(""))
    }
}

/// Takes the lock if it can. Some network file systems have none, which is no reason to stop.
fn is_locked_for_long(handle: &File) -> bool {
    let start = Instant::now();
    while let Err(TryLockError::WouldBlock) = handle.try_lock() {
        if start.elapsed() > LOCK_WAIT {
            return true;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    false
}

impl Drop for OutFolder {
    fn drop(&mut self) {
        fs::remove_dir_all(self.draft("")).ok();
    }
}

pub fn seal(mut file: BufWriter<File>) -> io::Result<()> {
    file.flush()?;
    file.get_ref().sync_data()
}
