//! Packs files into an archive. The same files give the same bytes.

use std::io::{self, Cursor, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

pub struct PackedFile {
    pub name: String,
    pub content: Arc<[u8]>,
    pub mode: u32,
}

impl PackedFile {
    pub fn data(name: impl Into<String>, content: impl Into<Arc<[u8]>>) -> Self {
        Self {
            name: name.into(),
            content: content.into(),
            mode: 0o644,
        }
    }

    pub fn program(name: &str, content: impl Into<Arc<[u8]>>) -> Self {
        Self {
            mode: 0o755,
            ..Self::data(name, content)
        }
    }
}

pub fn zipped(entries: &[PackedFile]) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        archive.start_file(
            &entry.name,
            SimpleFileOptions::DEFAULT.unix_permissions(entry.mode),
        )?;
        archive.write_all(&entry.content)?;
    }
    Ok(archive.finish()?.into_inner())
}

pub fn tarred(entries: &[PackedFile]) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for entry in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(entry.content.len() as u64);
        header.set_mode(entry.mode);
        header.set_uid(0);
        header.set_gid(0);
        // GNU tar warns of a date in 1970.
        header.set_mtime(946_684_800);
        archive.append_data(&mut header, &entry.name, &*entry.content)?;
    }
    archive.into_inner()?.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_stays_executable_in_both_formats() {
        let entries = [PackedFile::program("run", *b"#!/bin/sh")];
        let mut zip = zip::ZipArchive::new(Cursor::new(zipped(&entries).unwrap())).unwrap();
        assert_eq!(
            zip.by_name("run").unwrap().unix_mode().unwrap() & 0o777,
            0o755
        );
        let packed = tarred(&entries).unwrap();
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(&packed[..]));
        let first = tar.entries().unwrap().next().unwrap().unwrap();
        assert_eq!(first.header().mode().unwrap(), 0o755);
    }
}
