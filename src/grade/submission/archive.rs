//! Walks the entries of an archive, recognised by its content. Nothing is written to disk.

use std::cell::Cell;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow;

use flate2::read::MultiGzDecoder;

/// Enough of a file to tell its format.
pub const HEAD_SIZE: u64 = 512;
/// A tar header, with its long name and attributes.
const TAR_HEADER_LIMIT: u64 = 1 << 20;
/// What a zip file's list may spend on each entry, on average.
const ZIP_ENTRY_SIZE: u64 = 400;
const SEVEN_ZIP_MEMORY_KIB: usize = 128 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArchiveFormat {
    Zip,
    Tar,
    TarGz,
    SevenZip,
    Unsupported(&'static str),
}

#[derive(Debug)]
pub enum ArchiveProblem {
    Corrupt,
    Encrypted,
    Unsupported(&'static str),
    /// It lists far more than this many entries.
    TooMany(usize),
}

pub enum EntryContent<'a> {
    File(&'a mut dyn Read),
    Folder,
    /// A link or a device.
    Special,
}

pub struct ArchiveEntry<'a> {
    /// As the archive spells it: see [`inner_path`].
    pub name: &'a str,
    /// As the archive declares it.
    pub size: u64,
    pub content: EntryContent<'a>,
}

type Visit<'v> = &'v mut dyn FnMut(ArchiveEntry) -> ControlFlow<()>;

pub fn format_of(head: &[u8]) -> Option<ArchiveFormat> {
    Some(match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => ArchiveFormat::Zip,
        [0x1f, 0x8b, ..] => ArchiveFormat::TarGz,
        [b'7', b'z', 0xbc, 0xaf, ..] => ArchiveFormat::SevenZip,
        [b'R', b'a', b'r', b'!', ..] => ArchiveFormat::Unsupported("rar"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => ArchiveFormat::Unsupported("xz"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => ArchiveFormat::Unsupported("bzip2"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => ArchiveFormat::Unsupported("zstd"),
        _ if head.get(257..262) == Some(b"ustar") => ArchiveFormat::Tar,
        _ => return None,
    })
}

/// An entry's name as a plain relative path, or `None` if it climbs out of the archive.
pub fn inner_path(name: &str) -> Option<String> {
    let parts: Vec<_> = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let is_plain = |part: &&str| *part != ".." && part.len() <= 255 && !part.contains('\0');
    (parts.iter().all(is_plain) && name.len() <= 2048).then(|| parts.join("/"))
}

/// Calls `visit` on each entry until it breaks, as it should past `most` entries.
pub fn walk(
    format: ArchiveFormat,
    source: impl Read + Seek,
    most: usize,
    visit: Visit,
) -> Result<(), ArchiveProblem> {
    match format {
        ArchiveFormat::Zip => walk_zip(source, most, visit),
        ArchiveFormat::Tar => walk_tar(source, visit).map_err(|_| ArchiveProblem::Corrupt),
        ArchiveFormat::TarGz => walk_gzip(source, visit).map_err(|_| ArchiveProblem::Corrupt),
        ArchiveFormat::SevenZip => walk_seven_zip(source, visit),
        ArchiveFormat::Unsupported(name) => Err(ArchiveProblem::Unsupported(name)),
    }
}

fn walk_zip(source: impl Read + Seek, most: usize, visit: Visit) -> Result<(), ArchiveProblem> {
    // The zip crate loads the whole list of entries before the first can be counted.
    let allowance = Cell::new(most as u64 * ZIP_ENTRY_SIZE);
    let opened = zip::ZipArchive::new(LimitedReader {
        source,
        allowance: &allowance,
    });
    let is_spent = allowance.replace(u64::MAX) == 0;
    let mut archive = opened.map_err(|_| {
        if is_spent {
            ArchiveProblem::TooMany(most)
        } else {
            ArchiveProblem::Corrupt
        }
    })?;
    for index in 0..archive.len() {
        if let Ok(file) = archive.by_index_raw(index) {
            if file.encrypted() {
                return Err(ArchiveProblem::Encrypted);
            }
            if !zip::SUPPORTED_COMPRESSION_METHODS.contains(&file.compression()) {
                return Err(ArchiveProblem::Unsupported("zip (LZMA, PPMd, xz, zstd…)"));
            }
        }
        let mut file = archive
            .by_index(index)
            .map_err(|_| ArchiveProblem::Corrupt)?;
        let (name, size) = (
            file.name()
                .map_err(|_| ArchiveProblem::Corrupt)?
                .into_owned(),
            file.size(),
        );
        let is_regular = file
            .unix_mode()
            .is_none_or(|mode| matches!(mode & libc::S_IFMT, 0 | libc::S_IFREG));
        let content = match () {
            () if file.is_dir() => EntryContent::Folder,
            () if is_regular => EntryContent::File(&mut file),
            () => EntryContent::Special,
        };
        if visit(ArchiveEntry {
            name: &name,
            size,
            content,
        })
        .is_break()
        {
            break;
        }
    }
    Ok(())
}

/// Some browsers and servers compress a `.tar.gz` once more on its way.
fn walk_gzip(source: impl Read, visit: Visit) -> io::Result<()> {
    let (mut inner, mut head) = (MultiGzDecoder::new(source), Vec::new());
    inner.by_ref().take(HEAD_SIZE).read_to_end(&mut head)?;
    match format_of(&head) {
        Some(ArchiveFormat::TarGz) => walk_tar(MultiGzDecoder::new(head.chain(inner)), visit),
        _ => walk_tar(head.chain(inner), visit),
    }
}

fn walk_tar(source: impl Read, visit: Visit) -> io::Result<()> {
    // The tar crate reads a long name whole, so it may read only a little past the declared content.
    let allowance = Cell::new(TAR_HEADER_LIMIT);
    let mut archive = tar::Archive::new(LimitedReader {
        source,
        allowance: &allowance,
    });
    for entry in archive.entries()? {
        let mut entry = entry?;
        let (name, size) = (
            String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
            entry.size(),
        );
        allowance.set(size.saturating_add(TAR_HEADER_LIMIT));
        let content = match entry.header().entry_type() {
            tar::EntryType::Regular => EntryContent::File(&mut entry),
            tar::EntryType::Directory | tar::EntryType::XGlobalHeader => EntryContent::Folder,
            _ => EntryContent::Special,
        };
        if visit(ArchiveEntry {
            name: &name,
            size,
            content,
        })
        .is_break()
        {
            return Ok(());
        }
    }
    // The checksum of a gzip stream comes last. What follows the stream is padding, and harmless.
    match io::copy(&mut archive.into_inner(), &mut io::sink()) {
        Err(error) if error.to_string().contains("checksum") => Err(error),
        _ => Ok(()),
    }
}

struct LimitedReader<'a, R> {
    source: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.unwrap_or(0));
        left.map(|_| count).ok_or(io::ErrorKind::InvalidData.into())
    }
}

impl<R: Seek> Seek for LimitedReader<'_, R> {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.source.seek(position)
    }
}

fn walk_seven_zip(source: impl Read + Seek, visit: Visit) -> Result<(), ArchiveProblem> {
    use sevenz_rust2::{ArchiveReader, Error, Password};
    let problem = |error| match error {
        Error::PasswordRequired | Error::MaybeBadPassword(_) => ArchiveProblem::Encrypted,
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => {
            ArchiveProblem::Encrypted
        }
        _ => ArchiveProblem::Corrupt,
    };
    let mut archive =
        ArchiveReader::new_with_memory_limit(source, Password::empty(), SEVEN_ZIP_MEMORY_KIB)
            .map_err(problem)?;
    archive.set_thread_count(1);
    let mut stopped = false;
    let walked = archive.for_each_entries(|entry, reader| {
        // p7zip keeps the Unix mode in the upper half of the attributes.
        let content = match (entry.windows_attributes >> 16) & libc::S_IFMT {
            _ if entry.is_directory => EntryContent::Folder,
            0 | libc::S_IFREG => EntryContent::File(reader),
            _ => EntryContent::Special,
        };
        stopped = visit(ArchiveEntry {
            name: &entry.name,
            size: entry.size,
            content,
        })
        .is_break();
        // Entries share one stream, so what the visitor left unread must be passed over.
        if !stopped {
            io::copy(reader, &mut io::sink())?;
        }
        // Returning false would skip only the current block.
        if stopped {
            Err(Error::FileNotFound)
        } else {
            Ok(true)
        }
    });
    if stopped {
        Ok(())
    } else {
        walked.map_err(problem)
    }
}

#[cfg(test)]
mod tests {
    use super::inner_path;

    #[test]
    fn an_entry_s_name_never_leaves_the_archive() {
        for name in ["a/b.txt", "./a//b.txt", "/a/b.txt", "a\\b.txt"] {
            assert_eq!(inner_path(name).as_deref(), Some("a/b.txt"));
        }
        for name in ["../b", "a/../../b", "a\\..\\b", "a\0b", &"a".repeat(256)] {
            assert_eq!(inner_path(name), None, "{name}");
        }
    }
}
