//! Where decisions are kept: `decisions/MARKER.jsonl`, an action a line, only ever appended to.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::history::Action;
use crate::model::error::{Error, Result};
use crate::model::messages::message;

pub const FOLDER: &str = "decisions";
const EXTENSION: &str = "jsonl";
const MAX_MIB: u64 = 256;

/// Every marker's file in a folder of results, by name.
pub fn files(results: &Path) -> Result<Vec<PathBuf>> {
    let folder = results.join(FOLDER);
    let entries = match fs::read_dir(&folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|cause| Error::unreadable(&folder, cause))?,
    };
    let mut files = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|cause| Error::unreadable(&folder, cause))?;
        // macOS leaves `._NAME` beside each file that it copies to a key.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && entry.path().extension().is_some_and(|end| end == EXTENSION) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

pub fn read(path: &Path) -> Result<Vec<Action>> {
    let unreadable = |cause| Error::unreadable(path, cause);
    if fs::metadata(path).map_err(unreadable)?.len() > MAX_MIB << 20 {
        let too_large = message!("table-too-large", mib = MAX_MIB);
        return Err(Error::spec(path.to_string_lossy(), too_large));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let mut actions = Vec::new();
    for (number, line) in (1..).zip(encoding_rs::UTF_8.decode(&bytes).0.lines()) {
        match serde_json::from_str(line) {
            Ok(action) => actions.push(action),
            // An empty line, or one that a kill cut short, and which was never said to be saved.
            Err(cause) if cause.is_eof() => {}
            Err(cause) => {
                let damaged = message!("decisions-damaged", cause = cause.to_string());
                return Err(Error::spec(format!("{}:{number}", path.display()), damaged));
            }
        }
    }
    Ok(actions)
}

/// Returns once the actions are on the disk. `name` must be safe in a path.
pub fn append(results: &Path, name: &str, actions: &[Action]) -> Result<()> {
    let folder = results.join(FOLDER);
    let path = folder.join(format!("{name}.{EXTENSION}"));
    let attempt = || {
        fs::create_dir_all(&folder)?;
        let mut file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)?;
        let mut last = [b'\n'];
        file.read_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
        let mut lines = if last == [b'\n'] {
            Vec::new()
        } else {
            vec![b'\n']
        };
        for action in actions {
            serde_json::to_writer(&mut lines, action)?;
            lines.push(b'\n');
        }
        file.write_all(&lines)?;
        file.sync_data()?;
        File::open(&folder)?.sync_all()
    };
    attempt().map_err(|cause| Error::unwritable(&path, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_cut_anywhere_loses_only_itself() {
        let action = |id: &str| Action {
            id: id.into(),
            marker: "Zoé".into(),
            ..Action::default()
        };
        let line = serde_json::to_vec(&action("cut")).unwrap();
        for length in 0..line.len() {
            let results = tempfile::tempdir().unwrap();
            append(results.path(), "me", &[action("a")]).unwrap();
            let path = files(results.path()).unwrap().remove(0);
            let mut file = OpenOptions::new().append(true).open(&path).unwrap();
            file.write_all(&line[..length]).unwrap();
            append(results.path(), "me", &[action("b")]).unwrap();
            assert_eq!(read(&path).unwrap(), [action("a"), action("b")]);
        }
    }
}
