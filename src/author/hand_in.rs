//! The archive that a student hands in.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::author::archive::{PackedFile, tarred, zipped};
use crate::grade::submission::Submission;
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::message;
use crate::model::source::folder_of;
use crate::spec::Assignment;

const NAME: &str = "{{name}}";

pub fn archive_name(assignment: &Assignment, student: Option<&str>) -> Result<String> {
    let pattern = match (&assignment.archive, student) {
        (Some(archive), _) => archive.name.clone(),
        (None, Some(_)) => format!("{NAME}_{}.tar.gz", assignment.id.replace('/', "-")),
        (None, None) => format!("{}.tar.gz", assignment.id.replace('/', "-")),
    };
    let student = student
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join("-");
    let is_plain = student.starts_with(char::is_alphanumeric)
        && !student.contains(|c: char| c.is_control() || "/\\".contains(c));
    if pattern.contains(NAME) && !is_plain {
        return Err(Error::call(message!(
            "pack-needs-name",
            archive = pattern.replace(NAME, "…")
        )));
    }
    Ok(pattern.replace(NAME, &student))
}

/// Each exercise's sources and the files right beside them, named as in the archive.
/// `root` is where the submission was read from.
pub fn contents(assignment: &Assignment, submission: &Submission, root: &Path) -> Files {
    let alone = assignment.exercises.len() == 1;
    let mut graded = BTreeSet::new();
    for sources in assignment
        .exercises
        .iter()
        .flat_map(|exercise| submission.sources(exercise, assignment, alone))
    {
        graded.extend(
            sources
                .files
                .iter()
                .map(|(name, _)| format!("{}{name}", sources.folder)),
        );
    }
    // An earlier archive lies among the sources, and what has since been deleted must not come back.
    let is_in_archive = |path: &str| {
        Path::new(path)
            .ancestors()
            .skip(1)
            .any(|above| root.join(above).is_file())
    };
    graded.retain(|path| !is_in_archive(path));
    let Some(mut top) = graded.first().map(|first| folder_of(first)) else {
        return Files::new();
    };
    while !graded.iter().all(|path| path.starts_with(top)) {
        top = folder_of(top.trim_end_matches('/'));
    }
    let inside = assignment
        .archive
        .as_ref()
        .and_then(|archive| archive.folder.as_ref());
    let inside = inside.map_or(String::new(), |folder| format!("{folder}/"));
    let files = submission
        .files
        .iter()
        .filter(|file| graded.contains(&file.path) || folder_of(&file.path) == top);
    files
        .map(|file| {
            (
                format!("{inside}{}", &file.path[top.len()..]),
                file.content.clone(),
            )
        })
        .collect()
}

/// In the format that the name calls for.
pub fn archive(name: &str, files: &Files) -> io::Result<Vec<u8>> {
    let entry = |(name, content): &(String, Arc<[u8]>)| {
        if content.starts_with(b"#!") {
            PackedFile::program(name, content.clone())
        } else {
            PackedFile::data(name, content.clone())
        }
    };
    let entries: Vec<_> = files.iter().map(entry).collect();
    if name.ends_with(".zip") {
        zipped(&entries)
    } else {
        tarred(&entries)
    }
}
