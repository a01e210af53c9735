//! The archive that a student hands in.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::error::{Error, Result};
use crate::launch::Files;
use crate::messages::message;
use crate::spec::Assignment;
use crate::submission::{Submission, folder_of};

const NAME: &str = "{{name}}";

pub fn archive_name(assignment: &Assignment, student: Option<&str>) -> Result<String> {
    let pattern = match (&assignment.written.archive, student) {
        (Some(archive), _) => archive.name.0.clone(),
        (None, Some(_)) => format!("{NAME}_{}.tar.gz", assignment.id.replace('/', "-")),
        (None, None) => format!("{}.tar.gz", assignment.id.replace('/', "-")),
    };
    let student = student.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join("-");
    let is_plain = student.starts_with(char::is_alphanumeric)
        && !student.contains(|c: char| c.is_control() || "/\\".contains(c));
    if pattern.contains(NAME) && !is_plain {
        return Err(Error::call(message!("pack-needs-name", archive = pattern.replace(NAME, "…"))));
    }
    Ok(pattern.replace(NAME, &student))
}

/// Each exercise's sources and the files right beside them, named as in the archive.
/// `root` is where the submission was read from.
pub fn contents(assignment: &Assignment, submission: &Submission, root: &Path) -> Files {
    let alone = assignment.exercises.len() == 1;
    let mut graded = BTreeSet::new();
    for sources in
        assignment.exercises.iter().flat_map(|exercise| submission.sources(exercise, assignment, alone))
    {
        graded.extend(sources.files.iter().map(|(name, _)| format!("{}{name}", sources.folder)));
    }
    // An earlier archive lies among the sources, and what has since been deleted must not come back.
    let is_in_archive =
        |path: &str| Path::new(path).ancestors().skip(1).any(|above| root.join(above).is_file());
    graded.retain(|path| !is_in_archive(path));
    let Some(mut top) = graded.first().map(|first| folder_of(first)) else { return Files::new() };
    while !graded.iter().all(|path| path.starts_with(top)) {
        top = folder_of(top.trim_end_matches('/'));
    }
    let inside = assignment.written.archive.as_ref().and_then(|archive| archive.folder.as_ref());
    let inside = inside.map_or(String::new(), |folder| format!("{}/", folder.0));
    let files =
        submission.files.iter().filter(|file| graded.contains(&file.path) || folder_of(&file.path) == top);
    files.map(|file| (format!("{inside}{}", &file.path[top.len()..]), file.content.clone())).collect()
}

/// In the format that the name calls for. The same files give the same bytes.
pub fn archive(name: &str, files: &Files) -> io::Result<Vec<u8>> {
    let mode = |content: &[u8]| if content.starts_with(b"#!") { 0o755 } else { 0o644 };
    if name.ends_with(".zip") {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode(content)))?;
            zip.write_all(content)?;
        }
        return Ok(zip.finish()?.into_inner());
    }
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(mode(content));
        // GNU tar warns of a date in 1970.
        header.set_mtime(946_684_800);
        tar.append_data(&mut header, name, &content[..])?;
    }
    tar.into_inner()?.finish()
}
