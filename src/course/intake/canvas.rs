//! Canvas's download: `name_LATE_123_456_file`, `LATE_anon_aB3x_456_file`, or `name_123_text.html`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::layout::{IsClaimed, pattern};
use super::listing::{ListedFile, Storage};
use super::{HandIn, SortedClass};
use crate::model::outcome::class::{Identity, Platform};

const END: &str = r"_(?:(?:text|link)\.html|(?<attachment>[0-9]+)_(?<file>.+))$";

static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        "^(?<late>LATE_|late_)?(?<name>anon)_(?<id>[0-9A-Za-z]+){END}"
    ))
});
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        "^(?<name>[^A-Z ./]+?)_(?<late>LATE_|late_)?(?<id>[0-9]+){END}"
    ))
});
/// Canvas takes numbers out of the middle of a name, but leaves the one that ends `tp_1`.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        "^(?<name>[^A-Z ./]+?_(?<number>[0-9]+))_(?<id>[0-9]+){END}"
    ))
});
/// Canvas numbers a file that is uploaded again: `exo1-2.c`.
static UPLOAD_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-[0-9]+(\.[^.]+)$"));

pub fn is_match(path: &str) -> bool {
    !path.contains('/') && (ANONYMOUS.is_match(path) || NAMED.is_match(path))
}

/// Takes Canvas's files into the class, and returns the others.
pub fn take(
    items: Vec<ListedFile>,
    class: &mut SortedClass,
    is_claimed: IsClaimed,
) -> Vec<ListedFile> {
    let usual = usual_attachment(&items);
    let read = |item: &ListedFile| {
        let is_file = !matches!(item.place, Storage::Folder);
        (is_file && is_match(&item.path)).then(|| Upload::read(&item.path, usual, is_claimed))?
    };
    let uploads: Vec<_> = items.iter().map(read).collect();
    if !behave_as_ids(uploads.iter().flatten()) {
        return items;
    }
    let mut others = Vec::new();
    for (item, upload) in items.into_iter().zip(uploads) {
        match upload {
            Some(upload) => upload.add_to(class, item.place, is_claimed),
            None => others.push(item),
        }
    }
    others
}

struct Upload {
    who: Identity,
    /// Its number and its name. Typed text and links have none.
    attachment: Option<(String, String)>,
}

impl Upload {
    fn read(path: &str, usual: Option<f64>, is_claimed: IsClaimed) -> Option<Self> {
        let plain = ANONYMOUS.captures(path).or_else(|| NAMED.captures(path))?;
        let found = match NUMBERED.captures(path) {
            Some(numbered) if ends_a_name(&numbered, usual, is_claimed) => numbered,
            _ => plain,
        };
        let attachment = found.name("attachment").zip(found.name("file"));
        Some(Self {
            who: Identity {
                id: found["id"].to_owned(),
                name: found["name"].to_owned(),
                late: found.name("late").is_some(),
                platform: Some(Platform::Canvas),
                ..Identity::default()
            },
            attachment: attachment.map(|(id, file)| (id.as_str().into(), file.as_str().into())),
        })
    }

    fn add_to(self, class: &mut SortedClass, place: Storage, is_claimed: IsClaimed) {
        let HandIn { items, typed, .. } = class.hand_in(self.who);
        let Some((number, mut path)) = self.attachment else {
            *typed = Some(place);
            return;
        };
        let first_name = UPLOAD_NUMBER.replace(&path, "$1").into_owned();
        if !is_claimed(&path) && is_claimed(&first_name) {
            path = first_name;
        }
        // Two uploads of one name are both kept, and go to review if they differ.
        if items.iter().any(|item| item.path == path) {
            path = format!("{number}/{path}");
        }
        items.push(ListedFile { path, place });
    }
}

fn number(found: &Captures, name: &str) -> Option<f64> {
    found.name(name)?.as_str().parse().ok()
}

/// The median number of the attachments whose names can be read in one way only.
fn usual_attachment(items: &[ListedFile]) -> Option<f64> {
    let mut numbers: Vec<_> = items
        .iter()
        .filter(|item| !NUMBERED.is_match(&item.path))
        .filter_map(|item| number(&NAMED.captures(&item.path)?, "attachment"))
        .collect();
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}

/// Of three numbers in a row, either the first ends a group's name or the last begins a file's.
fn ends_a_name(found: &Captures, usual: Option<f64>, is_claimed: IsClaimed) -> bool {
    let (Some(first), Some(second), Some(third)) = (
        number(found, "number"),
        number(found, "id"),
        number(found, "attachment"),
    ) else {
        return true;
    };
    if found["attachment"].starts_with('0') {
        return false;
    }
    match usual {
        // Attachments are numbered as they arrive, so those of one assignment lie close together.
        Some(usual) => (third - usual).abs() < (second - usual).abs(),
        None => is_claimed(&found["file"]) || (first < 100.0 && third >= 100.0),
    }
}

/// `dupont_2026_01_tp.zip` has the same form: it is Canvas only if the numbers behave as ids do.
fn behave_as_ids<'a>(uploads: impl Iterator<Item = &'a Upload>) -> bool {
    let (mut names, mut attachments) = (BTreeMap::new(), BTreeSet::new());
    for Upload { who, attachment } in uploads {
        let is_repeat = attachment
            .as_ref()
            .is_some_and(|(number, _)| !attachments.insert((&who.id, number)));
        if is_repeat || *names.entry(&who.id).or_insert(&who.name) != &who.name {
            return false;
        }
    }
    true
}
