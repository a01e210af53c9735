//! Lists all that a class's folder or archive holds, within fixed limits.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::ControlFlow;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::head_of;
use super::layout::is_clutter;
use crate::grade::submission::archive::{self, ArchiveEntry, EntryContent};
use crate::grade::submission::{junk, size_limit};
use crate::model::error::{Error, Result};
use crate::model::messages::message;

const MAX_ENTRIES: usize = 500_000;
const MAX_GIB: u64 = 32;

pub struct ListedFile {
    pub path: String,
    pub place: Storage,
}

pub enum Storage {
    Folder,
    Disk(PathBuf),
    /// Of a file that is too large, only the head is `kept`.
    Unpacked {
        at: u64,
        kept: u64,
        size: u64,
        is_archive: bool,
    },
    Link,
    Unreadable,
    /// Its name climbs out of the class archive.
    Outside,
}

impl Storage {
    pub fn holds_archive(&self) -> bool {
        match self {
            Self::Disk(path) => File::open(path)
                .and_then(head_of)
                .is_ok_and(|head| archive::format_of(&head).is_some()),
            Self::Unpacked { is_archive, .. } => *is_archive,
            _ => false,
        }
    }
}

pub fn list(path: &Path, own: &[&Path], unpacked: &File) -> Result<Vec<ListedFile>> {
    let metadata = fs::metadata(path).map_err(|cause| Error::unreadable(path, cause))?;
    match metadata.file_type() {
        kind if kind.is_dir() => list_folder(path, own),
        kind if kind.is_file() => unpack(path, unpacked),
        _ => Err(Error::call(message!(
            "class-not-a-class",
            path = path.to_string_lossy()
        ))),
    }
}

fn too_large(path: &Path) -> Error {
    Error::call(message!(
        "class-too-large",
        path = path.to_string_lossy(),
        entries = MAX_ENTRIES,
        gib = MAX_GIB
    ))
}

fn list_folder(root: &Path, own: &[&Path]) -> Result<Vec<ListedFile>> {
    let inode = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    let own: Vec<_> = own.iter().flat_map(fs::metadata).map(inode).collect();
    if fs::metadata(root).is_ok_and(|metadata| own.contains(&inode(metadata))) {
        return Err(Error::call(message!("class-out-is-input")));
    }
    fs::read_dir(root).map_err(|cause| Error::unreadable(root, cause))?;
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_own =
            fs::symlink_metadata(entry.path()).is_ok_and(|metadata| own.contains(&inode(metadata)));
        let is_junk =
            entry.file_type().is_dir() && is_clutter(&entry.file_name().to_string_lossy());
        !is_own && !is_junk
    };
    let relative = |path: &Path| {
        path.strip_prefix(root)
            .unwrap_or(path)
            .to_string_lossy()
            .nfc()
            .collect()
    };
    let entries = WalkDir::new(root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted);
    let items = entries.take(MAX_ENTRIES + 1).map(|entry| match entry {
        Err(error) => ListedFile {
            path: error.path().map(relative).unwrap_or_default(),
            place: Storage::Unreadable,
        },
        Ok(entry) => ListedFile {
            path: relative(entry.path()),
            place: match entry.file_type() {
                kind if kind.is_dir() => Storage::Folder,
                kind if kind.is_file() => Storage::Disk(entry.into_path()),
                _ => Storage::Link,
            },
        },
    });
    let items: Vec<_> = items.collect();
    if items.len() > MAX_ENTRIES {
        Err(too_large(root))
    } else {
        Ok(items)
    }
}

fn unpack(path: &Path, unpacked: &File) -> Result<Vec<ListedFile>> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let mut file = File::open(path).map_err(unreadable)?;
    let format = archive::format_of(&head_of(&file).map_err(unreadable)?)
        .ok_or_else(|| Error::call(message!("class-not-a-class", path = path.to_string_lossy())))?;
    file.rewind().map_err(unreadable)?;
    let mut unpacker = Unpacker {
        items: Vec::new(),
        out: BufWriter::new(unpacked),
        written: 0,
    };
    let (mut declared, mut failure) = (0_u64, None);
    let walked = archive::walk(format, BufReader::new(file), MAX_ENTRIES, &mut |entry| {
        declared = declared.saturating_add(entry.size);
        failure = if unpacker.items.len() >= MAX_ENTRIES || declared > MAX_GIB << 30 {
            Some(too_large(path))
        } else {
            unpacker
                .add(entry)
                .err()
                .map(|cause| Error::unwritable(&std::env::temp_dir(), cause))
        };
        if failure.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    if let Some(failure) = failure {
        return Err(failure);
    }
    walked.map_err(|problem| {
        if matches!(problem, archive::ArchiveProblem::TooMany(_)) {
            return too_large(path);
        }
        let finding = problem.finding(&path.to_string_lossy());
        Error::call(finding.fact.message())
    })?;
    unpacker
        .out
        .flush()
        .map_err(|cause| Error::unwritable(&std::env::temp_dir(), cause))?;
    Ok(unpacker.items)
}

struct Unpacker<'a> {
    items: Vec<ListedFile>,
    out: BufWriter<&'a File>,
    written: u64,
}

impl Unpacker<'_> {
    /// Fails only when the copy cannot be written: a damaged entry is one student's trouble.
    fn add(&mut self, entry: ArchiveEntry) -> io::Result<()> {
        let Some(path) = archive::inner_path(entry.name) else {
            let path = crate::model::outcome::excerpt(&entry.name.replace('\\', "/"), 400);
            self.items.push(ListedFile {
                path,
                place: Storage::Outside,
            });
            return Ok(());
        };
        let path: String = path.nfc().collect();
        let parts: Vec<_> = path.split('/').collect();
        let folders = parts.len() - usize::from(!matches!(entry.content, EntryContent::Folder));
        // The folder above the clutter still shows that somebody handed something in.
        let (path, place) = match (
            parts[..folders].iter().position(|part| is_clutter(part)),
            entry.content,
        ) {
            (Some(depth), _) => (parts[..depth].join("/"), Storage::Folder),
            (None, EntryContent::Folder) => (path, Storage::Folder),
            (None, EntryContent::Special) => (path, Storage::Link),
            (None, EntryContent::File(content)) => {
                let place = self.copy(content, entry.size, junk::has_junk_extension(&path))?;
                (path, place)
            }
        };
        let is_repeat = matches!(place, Storage::Folder)
            && self.items.last().is_some_and(|last| last.path == path);
        if !path.is_empty() && !is_repeat {
            self.items.push(ListedFile { path, place });
        }
        Ok(())
    }

    fn copy(&mut self, content: &mut dyn Read, size: u64, is_junk: bool) -> io::Result<Storage> {
        let Ok(head) = head_of(&mut *content) else {
            return Ok(Storage::Unreadable);
        };
        let is_whole = !is_junk && size <= size_limit(&head);
        // One byte more, to reach the end, where a zip entry's checksum is tested.
        let mut content = head.chain(content.take(if is_whole { size + 1 } else { 0 }));
        let (at, mut buffer) = (self.written, [0; 16 * 1024]);
        loop {
            match content.read(&mut buffer) {
                Err(_) => return Ok(Storage::Unreadable),
                Ok(0) => break,
                Ok(count) => {
                    self.out.write_all(&buffer[..count])?;
                    self.written += count as u64;
                }
            }
        }
        Ok(Storage::Unpacked {
            at,
            kept: self.written - at,
            size,
            is_archive: archive::format_of(&head).is_some(),
        })
    }
}
