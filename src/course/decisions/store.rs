//! Where the log is kept: `decisions/MARKER.jsonl`, an action a line, only ever appended to.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::import::{Bookmark, OVERRIDES};
use super::log::{Action, Log, VERSION, digest};
use super::migrate;
use crate::course::merge::Results;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::messages::message;

const FOLDER: &str = "decisions";
/// A second copy of what was decided in this very folder. A colleague's `decisions/` holds an old copy
/// of one's own file, and is easily copied over it.
const BACKUP: &str = ".bareme-backup";
const BOOKMARKS: &str = ".bareme-imports.json";
const EXTENSION: &str = "jsonl";
const MAX_MIB: u64 = 256;

/// A folder's log as it is written, with what is to be added to it. Only [`Self::commit`] writes.
#[derive(Clone, Default)]
pub struct Store {
    /// By the name of their file. No person made those under the empty name, which get a new file.
    saved: BTreeMap<String, Vec<Action>>,
    unsaved: BTreeMap<String, Vec<Action>>,
    pub bookmarks: Vec<Bookmark>,
    saved_bookmarks: Option<Vec<Bookmark>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Store {
    /// `results` are those that lie in the folder.
    pub fn open(folder: &Path, results: Option<&Results>) -> Result<Self> {
        let mut store = Self::default();
        for path in files(folder)? {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            store.saved.insert(name.into_owned(), read(&path)?);
        }
        for name in Vec::from_iter(store.saved.keys().cloned()) {
            let backup = read(&file(&folder.join(BACKUP), &name));
            store.add(&name, backup.unwrap_or_default());
        }
        let bytes = fs::read(folder.join(BOOKMARKS)).unwrap_or_default();
        store.saved_bookmarks = serde_json::from_slice(&bytes).ok();
        store.bookmarks = store.saved_bookmarks.clone().unwrap_or_default();
        // The blank file that replaces a deleted one must not withdraw its rows.
        let own = Bookmark::of(&folder.join(OVERRIDES), folder);
        for bookmark in store.bookmarks.iter_mut().filter(|one| one.is_own()) {
            match &own {
                Some(own) => bookmark.path.clone_from(&own.path),
                // Its rows are still known, since it may come back under another name.
                None => (bookmark.path, bookmark.relative) = Default::default(),
            }
        }
        if let Some(results) = results {
            store.migrate(Some(folder), results)?;
        }
        Ok(store)
    }

    /// Of a `results.json` that has no folder.
    pub fn of_results(results: &Results) -> Result<Self> {
        let mut store = Self::default();
        store.migrate(None, results).map(|()| store)
    }

    fn migrate(&mut self, folder: Option<&Path>, results: &Results) -> Result<()> {
        if self.saved_bookmarks.is_none() {
            let class = (&results.heading, &results.students);
            let (rows, bookmarks) = migrate::rows(folder, class, !self.saved.is_empty())?;
            self.bookmarks = bookmarks;
            self.add_imported(rows);
        }
        let note = migrate::maxima(folder, &results.heading, self.actions());
        self.add_imported(Vec::from_iter(note));
        Ok(())
    }

    fn actions(&self) -> impl Iterator<Item = &Action> + Clone {
        self.saved.values().chain(self.unsaved.values()).flatten()
    }

    pub fn log(&self) -> Log {
        let actions = migrate::upgrade(self.actions().cloned().collect());
        actions.into_iter().collect()
    }

    pub fn add_imported(&mut self, actions: Vec<Action>) {
        self.add("", actions);
    }

    fn add(&mut self, name: &str, mut actions: Vec<Action>) {
        if !actions.is_empty() {
            let mut known: HashSet<_> = self.actions().map(|one| one.id.clone()).collect();
            actions.retain(|action| known.insert(action.id.clone()));
            let unsaved = self.unsaved.entry(name.to_owned()).or_default();
            unsaved.extend(actions);
        }
    }

    /// Takes in all that another folder holds.
    pub fn absorb(&mut self, other: Self, folder: &Path) {
        for (name, actions) in other.saved.into_iter().chain(other.unsaved) {
            self.add(&name, actions);
        }
        for mut bookmark in other.bookmarks {
            let seen_from_here = Bookmark::of(&bookmark.path, folder);
            if let Some(here) = seen_from_here {
                bookmark.relative = here.relative;
            }
            if !self.bookmarks.contains(&bookmark) {
                self.bookmarks.push(bookmark);
            }
        }
    }

    /// The log comes first: with old bookmarks, the next reading of a file finds the same actions.
    pub fn commit(&mut self, folder: &Path) -> Result<()> {
        for (name, actions) in self.unsaved.iter().filter(|(_, all)| !all.is_empty()) {
            let name = match &**name {
                "" => &format!("imported-{}", digest(actions)),
                _ => name,
            };
            append(&folder.join(FOLDER), name, actions)?;
        }
        for (name, actions) in std::mem::take(&mut self.unsaved) {
            self.saved.entry(name).or_default().extend(actions);
        }
        if self.saved_bookmarks.as_ref() != Some(&self.bookmarks) {
            let json = serde_json::to_vec(&self.bookmarks).map_err(io::Error::from)?;
            atomic_file::replace(&folder.join(BOOKMARKS), &json)?;
            self.saved_bookmarks = Some(self.bookmarks.clone());
        }
        Ok(())
    }
}

/// Puts back at once the lines that an older copy of a file has overwritten: its marker may send the
/// file on before deciding anything more.
pub fn restore(results: &Path) -> Result<()> {
    for (name, actions) in Store::open(results, None)?.unsaved {
        if !actions.is_empty() {
            append(&results.join(FOLDER), &name, &actions)?;
        }
    }
    Ok(())
}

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

fn read(path: &Path) -> Result<Vec<Action>> {
    let unreadable = |cause| Error::unreadable(path, cause);
    if fs::metadata(path).map_err(unreadable)?.len() > MAX_MIB << 20 {
        let too_large = message!("table-too-large", mib = MAX_MIB);
        return Err(Error::spec(path.to_string_lossy(), too_large));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let mut actions = Vec::new();
    for (number, line) in (1..).zip(encoding_rs::UTF_8.decode(&bytes).0.lines()) {
        let fault = |message| Error::spec(format!("{}:{number}", path.display()), message);
        if serde_json::from_str(line).is_ok_and(|Versioned { version }| version > VERSION) {
            return Err(fault(message!("decisions-newer")));
        }
        match serde_json::from_str::<Action>(line) {
            Ok(action) => actions.push(action),
            // An empty line, or one that a kill cut short, and which was never said to be saved.
            Err(cause) if cause.is_eof() => {}
            Err(cause) => {
                let cause = cause.to_string();
                return Err(fault(message!("decisions-damaged", cause = cause)));
            }
        }
    }
    Ok(actions)
}

/// Appends what a marker has just done, and returns the file once that is on the disk. `name` must be
/// safe in a path.
pub fn save(results: &Path, name: &str, actions: &[Action]) -> Result<PathBuf> {
    let path = append(&results.join(FOLDER), name, actions)?;
    // The actions are saved, whatever becomes of their copy.
    append(&results.join(BACKUP), name, actions).ok();
    Ok(path)
}

fn file(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{EXTENSION}"))
}

fn append(folder: &Path, name: &str, actions: &[Action]) -> Result<PathBuf> {
    let path = file(folder, name);
    let attempt = || {
        fs::create_dir_all(folder)?;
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
        File::open(folder)?.sync_all()
    };
    attempt().map_err(|cause| Error::unwritable(&path, cause))?;
    Ok(path)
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
            save(results.path(), "me", &[action("a")]).unwrap();
            let path = files(results.path()).unwrap().remove(0);
            let mut file = OpenOptions::new().append(true).open(&path).unwrap();
            file.write_all(&line[..length]).unwrap();
            save(results.path(), "me", &[action("b")]).unwrap();
            assert_eq!(read(&path).unwrap(), [action("a"), action("b")]);
        }
    }

    #[test]
    fn a_line_of_a_later_format_or_without_an_id_is_refused() {
        let results = tempfile::tempdir().unwrap();
        let path = results.path().join("me.jsonl");
        for line in [r#"{"version": 3, "id": "a", "changes": 7}"#, "{}"] {
            fs::write(&path, line).unwrap();
            assert!(read(&path).is_err(), "{line}");
        }
    }

    #[test]
    fn an_older_copy_that_is_put_over_a_marker_s_file_loses_nothing() {
        let results = tempfile::tempdir().unwrap();
        let add = |id: &str| {
            let action = Action {
                id: id.into(),
                ..Action::new("me")
            };
            save(results.path(), "me", &[action]).unwrap();
        };
        add("a");
        let path = files(results.path()).unwrap().remove(0);
        let older = fs::read(&path).unwrap();
        add("b");
        fs::write(&path, older).unwrap();
        let mut store = Store::open(results.path(), None).unwrap();
        assert_eq!(store.log().actions().len(), 2);
        store.commit(results.path()).unwrap();
        assert_eq!(read(&path).unwrap().len(), 2);
    }
}
