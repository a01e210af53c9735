//! When a clone's last commit was made.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use chrono::FixedOffset;
use chrono_tz::Tz;

use super::HandIn;
use crate::model::outcome::Moment;

/// A repository is a student's to fill, and can hold a pipe that git would wait on for ever.
const TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Commit {
    /// Since 1970.
    seconds: i64,
    /// Of the committer's clock, in minutes east of UTC.
    offset: i32,
}

/// Gives each clone that has no time its last commit's. All are put on one clock, which is never
/// that of the machine that grades: the zone's, or else the one that most committers have.
pub fn date(hand_ins: &mut [HandIn], zone: Option<Tz>) {
    let undated = hand_ins
        .iter_mut()
        .filter(|one| one.identity.handed_in.is_none());
    let commits: Vec<_> = undated
        .filter_map(|one| Some((last_commit(one.folder()?)?, &mut one.identity)))
        .collect();
    let usual = usual_offset(commits.iter().map(|(commit, _)| commit.offset));
    for (commit, who) in commits {
        who.handed_in = match zone {
            Some(zone) => Moment::at(commit.seconds, &zone),
            None => FixedOffset::east_opt(usual * 60)
                .and_then(|clock| Moment::at(commit.seconds, &clock)),
        };
        if zone.is_none() && commit.offset != usual {
            who.timing.assumed_offset = Some(usual);
        }
    }
}

/// Of two that are as common, the western one, which makes fewer students late.
fn usual_offset(offsets: impl Iterator<Item = i32>) -> i32 {
    let mut counts = BTreeMap::new();
    for offset in offsets.filter(|offset| (-12 * 60..=14 * 60).contains(offset)) {
        *counts.entry(offset).or_insert(0) += 1;
    }
    let usual = counts
        .into_iter()
        .max_by_key(|&(offset, count)| (count, Reverse(offset)));
    usual.map_or(0, |(offset, _)| offset)
}

fn last_commit(folder: &Path) -> Option<Commit> {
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
    while matches!(git.try_wait(), Ok(None)) && start.elapsed() < TIME_LIMIT {
        std::thread::sleep(Duration::from_millis(2));
    }
    git.kill().ok();
    git.wait().ok()?;
    let mut commit = Vec::new();
    git.stdout?.read_to_end(&mut commit).ok()?;
    parse(&String::from_utf8_lossy(&commit))
}

fn parse(commit: &str) -> Option<Commit> {
    let committer = commit.lines().find(|line| line.starts_with("committer "))?;
    let mut words = committer.rsplit(' ');
    let zone: i16 = words.next()?.parse().ok()?;
    Some(Commit {
        seconds: words.next()?.parse().ok()?,
        offset: i32::from(zone / 100) * 60 + i32::from(zone % 100),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committer_s_time_counts_and_not_the_author_s() {
        let commit = parse(
            "author A <a@example.com> 1 +0100\ncommitter A B <a@example.com> 60 -0330\n\nWork",
        );
        assert_eq!(
            commit,
            Some(Commit {
                seconds: 60,
                offset: -210
            })
        );
    }

    #[test]
    fn the_class_s_clock_is_the_commonest_that_exists() {
        assert_eq!(usual_offset([60, 540, 60, -300].into_iter()), 60);
        assert_eq!(usual_offset([540, 60].into_iter()), 60);
        assert_eq!(usual_offset([-5999, 60].into_iter()), 60);
    }
}
