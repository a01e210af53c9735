//! Turns what a student hands in (a folder, an archive or one file) into files in memory, and finds
//! each exercise's sources among them. Nothing handed in is ever written to, or extracted as it asks.

pub mod archive;
mod collect;
pub mod junk;
mod locate;
mod misnamed;
mod prepare;

use std::fs;
use std::path::Path;

pub use collect::{Collector, MAX_FILE, size_limit};
pub use locate::is_claimed;
pub use misnamed::{meant_name, possible_name};

use crate::model::error::{Error, Result};
use crate::model::outcome::Finding;
use crate::model::source::{File, extension_of};

pub const ARCHIVE_EXTENSIONS: &[&str] =
    &["zip", "tar", "gz", "tgz", "7z", "rar", "xz", "bz2", "zst"];

#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// Sorted by path, without junk.
    pub files: Vec<File>,
    /// Why some of it could not be opened. A missing exercise may be in there.
    pub problems: Vec<Finding>,
    /// Files that were seen and not read, each with the reason.
    left_out: Vec<(String, Finding)>,
    /// It is one source file, named on the command line.
    is_lone_file: bool,
}

impl Submission {
    /// Nothing in it was read, and nothing says why.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.problems.is_empty() && self.left_out.is_empty()
    }

    /// Why each part that is not in `files` could not be read.
    pub fn unread(&self) -> impl Iterator<Item = &Finding> {
        let left_out = self.left_out.iter().map(|(_, reason)| reason);
        self.problems.iter().chain(left_out)
    }

    pub fn load(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::unreadable(path, cause);
        let metadata = fs::metadata(path).map_err(unreadable)?;
        let mut collector = Collector::default();
        if metadata.is_dir() {
            fs::read_dir(path).map_err(unreadable)?;
            collector.add_folder(path);
        } else if metadata.is_file() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            collector.add(
                &name,
                metadata.len(),
                &mut fs::File::open(path).map_err(unreadable)?,
            );
        } else {
            return Err(unreadable(std::io::ErrorKind::InvalidInput.into()));
        }
        let submission = collector.finish();
        Ok(if metadata.is_file() {
            submission.of_one_file()
        } else {
            submission
        })
    }

    /// Marks it as sent in one file. If that file is a source, it is graded whatever its name.
    pub fn of_one_file(self) -> Self {
        Self {
            is_lone_file: self.files.iter().any(|file| file.nesting == 0),
            ..self
        }
    }
}

pub fn has_archive_extension(path: &str) -> bool {
    ARCHIVE_EXTENSIONS.contains(&&*extension_of(path))
}
