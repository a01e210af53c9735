//! Blackboard's and Brightspace's downloads, which hold every attempt. The last one counts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::SortedClass;
use super::layout::pattern;
use super::listing::{ListedFile, Storage};
use crate::course::dates;
use crate::model::outcome::Moment;
use crate::model::outcome::class::{Identity, Platform};

/// `TITLE_USER_attempt_2026-03-02-23-59-59`, then `_FILE`, or `.txt` for the receipt.
static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<owner>[^/]+?)_attempt_(?<day>\d{4}-\d\d-\d\d)-(?<time>\d\d-\d\d-\d\d)(?:_(?<file>.+)|\.txt)$",
    )
});
/// `123-456 - NAME - Mar 2, 2026 1159 PM`, then `/FILE` or ` - FILE`. Some sites put a student
/// number before the name, and no space after it.
static BRIGHTSPACE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<id>\d+)-\d+ - (?:[^/ ]*\d[^/ ]* - )?(?<name>[^/]+?) ?- (?<date>(?:[^/ -]+ ){0,4}\d{4}[^/]*?)(?:$|(?:/| - )(?<file>.*)$)",
    )
});
/// A receipt's first line: `Name: Alpha Exemple (aexemple)`.
static RECEIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^:\n]+:\s*(.+) \((.+)\)"));

pub fn is_match(path: &str) -> bool {
    BLACKBOARD.is_match(path) || BRIGHTSPACE.is_match(path)
}

/// The name and the user name that a receipt gives.
pub fn read_receipt(text: &str) -> Option<(String, String)> {
    let found = RECEIPT.captures(text)?;
    Some((found[1].trim().to_owned(), found[2].to_owned()))
}

#[derive(Default)]
struct HandInAttempt {
    who: Identity,
    items: Vec<ListedFile>,
    receipt: Option<Storage>,
}

/// By owner, then by time and by the date as it is written, which has the seconds.
type Attempts = BTreeMap<String, BTreeMap<(Option<Moment>, String), HandInAttempt>>;

/// Takes these platforms' files into the class, and returns the others.
pub fn take(items: Vec<ListedFile>, class: &mut SortedClass) -> Vec<ListedFile> {
    let title = blackboard_title(&items).len();
    let (mut owners, mut others) = (Attempts::new(), Vec::new());
    for ListedFile { path, place } in items {
        let Some((who, written, file)) = blackboard(&path, title).or_else(|| brightspace(&path))
        else {
            others.push(ListedFile { path, place });
            continue;
        };
        let attempts = owners.entry(format!("{} {}", who.id, who.name));
        let attempt = attempts.or_default().entry((who.handed_in, written));
        let attempt = attempt.or_default();
        match file {
            Some(path) => attempt.items.push(ListedFile { path, place }),
            None if who.platform == Some(Platform::Blackboard) => attempt.receipt = Some(place),
            None => {}
        }
        attempt.who = who;
    }
    for (owner, attempts) in owners {
        add(class, owner, attempts);
    }
    others
}

fn add(
    class: &mut SortedClass,
    owner: String,
    mut attempts: BTreeMap<(Option<Moment>, String), HandInAttempt>,
) {
    // Without their order no attempt may be dropped: files that differ then go to review.
    let is_ordered = attempts.keys().all(|(time, _)| time.is_some());
    let Some((
        _,
        HandInAttempt {
            mut who,
            items,
            receipt,
        },
    )) = attempts.pop_last()
    else {
        return;
    };
    if is_ordered {
        who.earlier_attempts = attempts.len();
    }
    if class.hand_ins.contains_key(&who.id) {
        who.id = owner;
    }
    let hand_in = class.hand_in(who);
    (hand_in.items, hand_in.receipt) = (items, receipt);
    for ((_, written), attempt) in attempts.into_iter().rev() {
        for ListedFile { path, place } in attempt.items {
            let path = format!("{written}/{path}");
            if is_ordered {
                hand_in.earlier.push(ListedFile { path, place });
            } else {
                hand_in.items.push(ListedFile { path, place });
            }
        }
    }
}

/// What all Blackboard's names begin with. Titles and user names may both hold underscores.
fn blackboard_title(items: &[ListedFile]) -> &str {
    let owners: BTreeSet<_> = items
        .iter()
        .filter_map(|item| Some(BLACKBOARD.captures(&item.path)?.name("owner")?.as_str()))
        .collect();
    let first = owners.first().copied().unwrap_or_default();
    first
        .rmatch_indices('_')
        .map(|(at, _)| &first[..=at])
        .find(|title| owners.iter().all(|owner| owner.starts_with(title)))
        .unwrap_or_default()
}

/// The owner, the date as it is written, and the file.
fn blackboard(path: &str, title: usize) -> Option<(Identity, String, Option<String>)> {
    let found = BLACKBOARD.captures(path)?;
    let user = found["owner"].get(title..)?;
    let written = format!("{} {}", &found["day"], &found["time"]);
    let who = Identity {
        id: user.to_owned(),
        name: user.to_owned(),
        platform: Some(Platform::Blackboard),
        handed_in: Moment::parse(&written),
        ..Identity::default()
    };
    Some((
        who,
        written,
        found.name("file").map(|file| file.as_str().into()),
    ))
}

fn brightspace(path: &str) -> Option<(Identity, String, Option<String>)> {
    let found = BRIGHTSPACE.captures(path)?;
    let who = Identity {
        id: found["id"].to_owned(),
        name: found["name"].to_owned(),
        platform: Some(Platform::Brightspace),
        handed_in: dates::parse(&found["date"]),
        ..Identity::default()
    };
    let file = found.name("file").map(|file| file.as_str().to_owned());
    Some((who, found["date"].to_owned(), file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brightspace_s_names_are_read_in_each_of_their_forms() {
        for (path, name) in [
            (
                "4521-700 - Alpha Exemple - Mar 2, 2026 926 PM/a - b.c",
                "Alpha Exemple",
            ),
            ("4521-700 - Team 2 - Mar 2, 2026 926 PM - a - b.c", "Team 2"),
            ("4521-700 - TP2 - Mar 2, 2026 926 PM - a - b.c", "TP2"),
            (
                "4521-700 - N0123456 - Alpha Exemple- 2 March 2026 926 PM - a - b.c",
                "Alpha Exemple",
            ),
            (
                "4521-700 - 20261234 - Anne-Zoé Essai- Mar 2, 2026 2126 - a - b.c",
                "Anne-Zoé Essai",
            ),
            (
                "4521-700 - N0123456 - Alpha Exemple - 2 de marzo de 2026 21_26/a - b.c",
                "Alpha Exemple",
            ),
        ] {
            let (who, _, file) = brightspace(path).expect(path);
            assert_eq!((&*who.id, &*who.name), ("4521", name), "{path}");
            assert_eq!(who.handed_in, Moment::parse("2026-03-02T21:26"), "{path}");
            assert_eq!(file.as_deref(), Some("a - b.c"), "{path}");
        }
    }

    #[test]
    fn a_receipt_gives_the_name_and_the_user() {
        let read = read_receipt("Name: Alpha (Al) Exemple (aexemple)\nAssignment: Lab 1");
        assert_eq!(read, Some(("Alpha (Al) Exemple".into(), "aexemple".into())));
    }
}
