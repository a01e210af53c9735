//! Gathers a submission's files, opening the archives among them, within fixed limits.

use std::fs;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::archive::{self, ArchiveEntry, ArchiveFormat, ArchiveProblem, EntryContent};
use super::{Submission, has_archive_extension, junk};
use crate::model::outcome::{Fact, Finding, excerpt};
use crate::model::source::File;

const MIB: u64 = 1 << 20;
const MAX_ENTRIES: usize = 20_000;
pub const MAX_FILE: u64 = MIB;
const MAX_KEPT: u64 = 32 * MIB;
const MAX_ARCHIVE: u64 = 256 * MIB;
/// Counting junk: a Rust `target/` folder is large.
const MAX_UNPACKED: u64 = 1024 * MIB;
const MAX_NESTING: usize = 3;
const MAX_PATH: usize = 1024;
const MAX_SHOWN_NAME: usize = 400;

/// The size past which a file that begins so is refused unread.
pub fn size_limit(head: &[u8]) -> u64 {
    if archive::format_of(head).is_some() {
        MAX_ARCHIVE
    } else {
        MAX_FILE
    }
}

#[derive(Default)]
pub struct Collector {
    submission: Submission,
    entries: usize,
    kept: u64,
    unpacked: u64,
    /// The limit that ended the collection.
    overrun: Option<Finding>,
}

impl Collector {
    /// Adds a file under a plain relative path.
    pub fn add(&mut self, path: &str, size: u64, content: &mut dyn Read) {
        if self.count_entry().is_continue() && !junk::is_junk(path) {
            self.read_file(path, size, content, 0)
                .unwrap_or_else(|_| self.note_unreadable(path));
        }
    }

    pub fn add_file(&mut self, path: &str, on_disk: &Path) {
        match fs::File::open(on_disk).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, mut file)) => self.add(path, size, &mut file),
            Err(_) => self.note_unreadable(path),
        }
    }

    pub fn add_folder(&mut self, root: &Path) {
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || !junk::is_junk_folder(&entry.file_name().to_string_lossy())
        };
        let relative = |path: &Path| {
            path.strip_prefix(root)
                .unwrap_or(path)
                .to_string_lossy()
                .into_owned()
        };
        for entry in WalkDir::new(root)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
        {
            match entry {
                _ if self.overrun.is_some() => break,
                Err(error) => self.note_unreadable(&error.path().map(relative).unwrap_or_default()),
                Ok(entry) if entry.file_type().is_dir() || entry.depth() == 0 => {
                    _ = self.count_entry()
                }
                Ok(entry) if !entry.file_type().is_file() => {
                    self.leave_out_link(&relative(entry.path()))
                }
                Ok(entry) => self.add_file(&relative(entry.path()), entry.path()),
            }
        }
    }

    pub fn finish(mut self) -> Submission {
        if let Some(overrun) = self.overrun {
            return Submission {
                problems: vec![overrun],
                ..Submission::default()
            };
        }
        // A later entry of an archive replaces an earlier one of the same name.
        self.submission.files.reverse();
        self.submission.files.sort_by(|a, b| a.path.cmp(&b.path));
        self.submission.files.dedup_by(|a, b| a.path == b.path);
        self.submission
    }

    fn count_entry(&mut self) -> ControlFlow<()> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            self.overrun
                .get_or_insert(Fact::TooManyFiles { most: MAX_ENTRIES }.into());
        }
        if self.overrun.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub fn note_unreadable(&mut self, path: &str) {
        self.submission.problems.push(
            Fact::FileUnreadable {
                name: path.to_owned(),
            }
            .into(),
        );
    }

    pub fn leave_out_climber(&mut self, name: &str) {
        let reason = Fact::FileClimbsOut {
            name: name.to_owned(),
        }
        .into();
        self.submission
            .left_out
            .push((excerpt(&name.replace('\\', "/"), MAX_SHOWN_NAME), reason));
    }

    pub fn leave_out_link(&mut self, path: &str) {
        if self.count_entry().is_continue() {
            self.submission.left_out.push((
                path.to_owned(),
                Fact::FileIsLink {
                    name: path.to_owned(),
                }
                .into(),
            ));
        }
    }

    fn read_file(
        &mut self,
        path: &str,
        size: u64,
        content: &mut dyn Read,
        nesting: usize,
    ) -> io::Result<()> {
        let path: String = path.nfc().collect();
        let mut bytes = Vec::new();
        content.take(archive::HEAD_SIZE).read_to_end(&mut bytes)?;
        if let Some(format) = archive::format_of(&bytes) {
            return self.read_archive(&path, format, size, &mut bytes.chain(content), nesting + 1);
        }
        if has_archive_extension(&path) {
            let is_empty = bytes.iter().all(|&byte| byte == 0);
            let fact = if is_empty {
                Fact::ArchiveEmpty { name: path }
            } else {
                Fact::ArchiveCorrupt { name: path }
            };
            self.submission.problems.push(fact.into());
            return Ok(());
        }
        if junk::is_executable(&bytes) {
            return Ok(());
        }
        if size <= MAX_FILE {
            content.take(MAX_FILE).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > MAX_FILE {
            let reason = Fact::FileTooLarge {
                name: path.to_owned(),
                mib: MAX_FILE / MIB,
            }
            .into();
            self.submission.left_out.push((path, reason));
            return Ok(());
        }
        self.kept += bytes.len() as u64;
        if self.kept > MAX_KEPT {
            self.overrun.get_or_insert(
                Fact::SubmissionTooLarge {
                    mib: MAX_KEPT / MIB,
                }
                .into(),
            );
        }
        self.submission.files.push(File {
            path,
            content: bytes.into(),
            nesting,
        });
        Ok(())
    }

    fn read_archive(
        &mut self,
        path: &str,
        format: ArchiveFormat,
        size: u64,
        content: &mut dyn Read,
        nesting: usize,
    ) -> io::Result<()> {
        let problem = if nesting > MAX_NESTING {
            Some(
                Fact::ArchiveTooDeep {
                    name: path.to_owned(),
                    most: MAX_NESTING,
                }
                .into(),
            )
        } else if size > MAX_ARCHIVE {
            Some(
                Fact::FileTooLarge {
                    name: path.to_owned(),
                    mib: MAX_ARCHIVE / MIB,
                }
                .into(),
            )
        } else {
            let mut copy = tempfile::spooled_tempfile(4 * MIB as usize);
            io::copy(&mut content.take(size), &mut copy)?;
            copy.rewind()?;
            self.open_archive(path, format, copy, nesting)
        };
        self.submission.problems.extend(problem);
        Ok(())
    }

    /// Takes all of an archive's files, or none and says why.
    fn open_archive(
        &mut self,
        path: &str,
        format: ArchiveFormat,
        source: impl Read + Seek,
        nesting: usize,
    ) -> Option<Finding> {
        let (files_before, mut has_files, mut damaged) =
            (self.submission.files.len(), false, false);
        let walked = archive::walk(format, source, MAX_ENTRIES, &mut |entry| {
            has_files |= !matches!(entry.content, EntryContent::Folder);
            self.unpacked = self.unpacked.saturating_add(entry.size);
            if self.unpacked > MAX_UNPACKED {
                self.overrun.get_or_insert(
                    Fact::ArchiveTooLarge {
                        name: path.to_owned(),
                        mib: MAX_UNPACKED / MIB,
                    }
                    .into(),
                );
            }
            self.count_entry()?;
            damaged = self.read_entry(path, entry, nesting).is_err();
            if damaged {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let problem = match walked.and(if damaged {
            Err(ArchiveProblem::Corrupt)
        } else {
            Ok(())
        }) {
            Ok(()) if has_files => return None,
            Ok(()) => Fact::ArchiveEmpty {
                name: path.to_owned(),
            }
            .into(),
            Err(problem) => problem.finding(path),
        };
        self.submission.files.truncate(files_before);
        Some(problem)
    }

    fn read_entry(&mut self, archive: &str, entry: ArchiveEntry, nesting: usize) -> io::Result<()> {
        let Some(inner) = archive::inner_path(entry.name) else {
            self.leave_out_climber(entry.name);
            return Ok(());
        };
        let path = format!("{archive}/{inner}");
        match entry.content {
            _ if inner.is_empty() || junk::is_junk(&inner) => {}
            _ if path.len() > MAX_PATH => self.note_unreadable(&excerpt(&path, MAX_SHOWN_NAME)),
            EntryContent::File(content) => self.read_file(&path, entry.size, content, nesting)?,
            EntryContent::Special => self.leave_out_link(&path),
            EntryContent::Folder => {}
        }
        Ok(())
    }
}

impl ArchiveProblem {
    pub fn finding(&self, name: &str) -> Finding {
        match self {
            Self::Corrupt => Fact::ArchiveCorrupt {
                name: name.to_owned(),
            }
            .into(),
            Self::TooMany(most) => Fact::TooManyFiles { most: *most }.into(),
            Self::Encrypted => Fact::ArchiveEncrypted {
                name: name.to_owned(),
            }
            .into(),
            Self::Unsupported(format) => Fact::ArchiveUnsupported {
                name: name.to_owned(),
                format: (*format).to_owned(),
            }
            .into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, content) in files {
            zip.start_file(*name, zip::write::SimpleFileOptions::DEFAULT)
                .unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    /// The paths that were read, and the codes of the reasons for the rest.
    fn collect(files: &[(&str, &[u8])]) -> (Vec<String>, Vec<String>) {
        let mut collector = Collector::default();
        for (path, content) in files {
            collector.add(path, content.len() as u64, &mut &content[..]);
        }
        let submission = collector.finish();
        let codes = submission
            .unread()
            .map(|why| why.fact.message().code)
            .collect();
        (
            submission.files.into_iter().map(|file| file.path).collect(),
            codes,
        )
    }

    #[test]
    fn junk_goes_in_silence_and_anything_else_with_a_reason() {
        let large = vec![b'x'; MAX_FILE as usize + 1];
        let archive = zip(&[
            ("b.txt", b"b"),
            ("../out.txt", b""),
            (".git/HEAD", b""),
            ("large.txt", &large),
        ]);
        let (paths, reasons) = collect(&[
            ("work.zip", &archive),
            ("a.out", b"\x7fELF"),
            ("e\u{301}.txt", b""),
            ("sheet.PDF", b""),
            ("tp.rar", b"Rar!"),
        ]);
        assert_eq!(paths, ["work.zip/b.txt", "é.txt"]);
        assert_eq!(
            reasons,
            ["archive-unsupported", "file-climbs-out", "file-too-large"]
        );
    }

    #[test]
    fn an_archive_that_is_cut_short_or_too_deep_gives_no_file() {
        let whole = zip(&[("a.txt", b"a")]);
        let cut = &whole[..whole.len() - 30];
        assert_eq!(
            collect(&[("a.zip", cut)]),
            (vec![], vec!["archive-corrupt".into()])
        );
        let deep = (0..MAX_NESTING).fold(whole, |inner, _| zip(&[("a.zip", &inner)]));
        assert_eq!(
            collect(&[("a.zip", &deep)]),
            (vec![], vec!["archive-too-deep".into()])
        );
    }
}
