//! `bareme check --watch`. It polls, because NFS and WSL send no events.

use std::fs::{self, Metadata};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use walkdir::{DirEntry, WalkDir};

use super::{ExitStatus, warn};
use crate::model::error::Result;
use crate::model::messages::{Lang, say};

const PERIOD: Duration = Duration::from_millis(200);
const MAX_WATCHED: usize = 20_000;
/// A larger file is known by its size and date alone.
const MAX_READ: u64 = 1 << 20;
const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

/// A file's path, size and date.
type WatchedFile = (PathBuf, u64, (i64, i64));

/// Calls `check` now, and again each time that something under `paths` is saved.
pub fn repeat(
    paths: &[&Path],
    lang: Lang,
    check: &mut dyn FnMut() -> Result<ExitStatus>,
) -> Result<ExitStatus> {
    // Taken before each check, so that a save during one is not missed.
    let mut seen = stamps(paths);
    let mut checked = digest(&seen);
    // A wrong call will not mend itself.
    check()?;
    loop {
        warn(&say!(lang, "watching"));
        // A report that is written among the sources, the same each time, must not set off another check.
        loop {
            seen = next_change(paths, seen);
            let contents = digest(&seen);
            if std::mem::replace(&mut checked, contents) != contents {
                break;
            }
        }
        if io::stdout().is_terminal() {
            io::stdout()
                .write_all(CLEAR_SCREEN)
                .and_then(|()| io::stdout().flush())?;
        }
        if let Err(error) = check() {
            warn(&say!(lang, "error", cause = error.say(lang)));
        }
    }
}

/// Waits for a change, then for calm: an editor saves in several steps.
fn next_change(paths: &[&Path], mut seen: Vec<WatchedFile>) -> Vec<WatchedFile> {
    let mut has_changed = false;
    loop {
        sleep(PERIOD);
        let now = stamps(paths);
        if has_changed && now == seen {
            return now;
        }
        has_changed |= now != seen;
        seen = now;
    }
}

fn stamps(paths: &[&Path]) -> Vec<WatchedFile> {
    let identity = |file: &Metadata| (file.dev(), file.ino());
    let streams: Vec<_> = ["/dev/stdout", "/dev/stderr"]
        .iter()
        .flat_map(fs::metadata)
        .map(|file| identity(&file))
        .collect();
    let is_watched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with(['.', '#']) || name.ends_with('~') || name == "target")
    };
    let entries = paths.iter().flat_map(|path| {
        WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_watched)
    });
    let stamp = |entry: DirEntry| {
        let file = fs::metadata(entry.path())
            .ok()
            .filter(|file| file.is_file() && !streams.contains(&identity(file)))?;
        Some((
            entry.into_path(),
            file.len(),
            (file.ctime(), file.ctime_nsec()),
        ))
    };
    entries
        .take(MAX_WATCHED)
        .flatten()
        .filter_map(stamp)
        .collect()
}

fn digest(stamps: &[WatchedFile]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for (path, size, date) in stamps {
        let content = (*size <= MAX_READ).then(|| fs::read(path).ok()).flatten();
        hasher.update(format!("{:?}", (path, size, content.is_none().then_some(date))).as_bytes());
        hasher.update(&content.unwrap_or_default());
    }
    hasher.finalize()
}
