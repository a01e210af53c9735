//! When a clone's last commit was made.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::model::outcome::Moment;

/// A repository is a student's to fill, and can hold a pipe that git would wait on for ever.
const PATIENCE: Duration = Duration::from_secs(5);

/// On the committer's own clock, so that it is the same on every machine that grades.
pub fn of(folder: &Path) -> Option<Moment> {
    let repository = folder.join(".git");
    if !repository.symlink_metadata().ok()?.is_dir() {
        return None;
    }
    // `cat-file` runs none of the programs that a repository's settings can name, unless it fetches.
    let mut git = Command::new("git")
        .args([
            "--no-replace-objects",
            "--no-pager",
            "cat-file",
            "commit",
            "HEAD",
        ])
        .env("GIT_DIR", &repository)
        .env("GIT_ALLOW_PROTOCOL", "")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let start = Instant::now();
    while matches!(git.try_wait(), Ok(None)) && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(2));
    }
    git.kill().ok();
    git.wait().ok()?;
    let mut commit = Vec::new();
    git.stdout?.read_to_end(&mut commit).ok()?;
    let commit = String::from_utf8_lossy(&commit);
    let committer = commit.lines().find(|line| line.starts_with("committer "))?;
    let mut words = committer.rsplit(' ');
    let (zone, seconds): (i16, i64) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    let offset = i64::from(zone / 100) * 3600 + i64::from(zone % 100) * 60;
    Moment::from_seconds(seconds.checked_add(offset)?)
}
