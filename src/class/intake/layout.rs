//! Tells from the paths alone whose each file is: Moodle's names, Canvas's, or a folder or an archive each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::HandIn;
use super::listing::{Item, Place};
use crate::dialogue::fold;
use crate::outcome::class::Identity;
use crate::submission::{extension_of, folder_of, has_archive_extension, junk, name_of};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

/// `Name_123_assignsubmission_file`, then `/`, `_/` or `_` and the file. The default team has no number.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|/)(([^/]*?)_(?:([0-9]+)_)?assignsubmission_([a-z]+)(?:_/|/|_|$))")
});
/// `name_LATE_123_456_file`, `LATE_anon_aB3x_456_file`, or `name_123_text.html`.
static CANVAS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let end = r"_(?:(?<attachment>[0-9]+)_(?<file>.+)|(?:text|link)\.html)$";
    [
        pattern(&format!(
            "^(?<late>LATE_|late_)?(?<name>anon)_(?<id>[0-9A-Za-z]+){end}"
        )),
        pattern(&format!(
            "^(?<name>[^A-Z .]+?)_(?<late>LATE_|late_)?(?<id>[0-9]+){end}"
        )),
    ]
});
/// Canvas numbers a file that is uploaded again: `exo1-2.c`.
static UPLOAD_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-[0-9]+(\.[^.]+)$"));

/// A file with one of these, among the submissions, is one student's whole work.
const SOURCE_EXTENSIONS: &[&str] = &["c", "rs", "py", "cpp", "java"];

/// Whether an exercise asks for a file by this very name.
type IsClaimed<'a> = &'a dyn Fn(&str) -> bool;

/// A folder that is never entered. A Moodle user's name may well start with a dot.
pub fn is_clutter(folder: &str) -> bool {
    junk::is_junk_folder(folder) && !MOODLE.is_match(folder)
}

#[derive(Default)]
struct Class {
    /// By id.
    hand_ins: BTreeMap<String, HandIn>,
    ignored: BTreeSet<String>,
}

/// The students and what is nobody's, or else the file which shows that this is no class.
pub fn sort_out(
    mut items: Vec<Item>,
    is_claimed: IsClaimed,
) -> Result<(Vec<HandIn>, Vec<String>), String> {
    items.retain(|item| !name_of(&item.path).starts_with("._"));
    let folder = common_folder(&items).to_owned();
    if wraps_class(&folder, &items, is_claimed) {
        items.retain_mut(|item| match item.path.strip_prefix(&folder) {
            Some(inner) => {
                item.path = inner.to_owned();
                true
            }
            None => matches!(item.place, Place::Outside),
        });
    }

    let mut class = Class::default();
    let (named, others): (Vec<_>, Vec<_>) = items
        .into_iter()
        .partition(|item| MOODLE.is_match(&item.path));
    // Folders that only hold Moodle's, such as one a group, are nobody's.
    let holders: BTreeSet<String> = named
        .iter()
        .map(|item| top_of(&item.path).to_owned())
        .collect();
    named.into_iter().for_each(|item| class.add_moodle(item));
    let is_canvas = is_canvas(&others);
    for item in others {
        match canvas(&item).filter(|_| is_canvas) {
            Some((identity, upload)) => class.add_canvas(identity, upload, item.place, is_claimed),
            None if !holders.contains(top_of(&item.path)) => class.add_plain(item, is_claimed),
            None if matches!(item.place, Place::Folder) => {}
            None => class.ignore(item.path),
        }
    }
    // The teacher's own copy of a source may lie beside a class, but hardly beside one student.
    let gives_away =
        |path: &&String| *path == "Cargo.toml" || (is_claimed(path) && class.hand_ins.len() < 2);
    if let Some(path) = class.ignored.iter().find(gives_away) {
        return Err(path.clone());
    }
    let mut hand_ins: Vec<_> = class.hand_ins.into_values().collect();
    hand_ins.sort_by_cached_key(|hand_in| fold(&hand_in.identity.name));
    Ok((hand_ins, class.ignored.into_iter().collect()))
}

fn top_of(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

fn is_source(name: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&&*extension_of(name))
}

/// The innermost folder that holds everything, hidden files aside, and is not a Moodle student's.
fn common_folder(items: &[Item]) -> &str {
    let is_telling = |item: &&Item| !matches!(item.place, Place::Outside) && !is_hidden(&item.path);
    let items: Vec<_> = items.iter().filter(is_telling).collect();
    let deepest = items
        .iter()
        .max_by_key(|item| item.path.matches('/').count());
    let mut folder = deepest.map_or("", |item| folder_of(&item.path));
    let agrees = |item: &Item, folder: &str| {
        let is_above = folder
            .strip_prefix(&item.path)
            .is_some_and(|rest| rest.starts_with('/'));
        is_above || item.path.starts_with(folder)
    };
    while MOODLE.is_match(folder) || !items.iter().all(|item| agrees(item, folder)) {
        folder = folder_of(folder.trim_end_matches('/'));
    }
    folder
}

fn is_hidden(path: &str) -> bool {
    name_of(path).starts_with('.') && !MOODLE.is_match(name_of(path))
}

/// Whether a folder wraps the class, as zipping it again makes one, or is the only student's own.
fn wraps_class(folder: &str, items: &[Item], is_claimed: IsClaimed) -> bool {
    let paths: Vec<_> = items
        .iter()
        .filter_map(|item| item.path.strip_prefix(folder))
        .collect();
    if paths
        .iter()
        .any(|path| MOODLE.is_match(path) || CANVAS.iter().any(|canvas| canvas.is_match(path)))
    {
        return true;
    }
    let is_hand_in =
        |path: &&&str| path.contains('/') || has_archive_extension(path) || is_source(path);
    let owners: BTreeSet<_> = paths
        .iter()
        .filter(is_hand_in)
        .map(|path| stem_of(top_of(path)))
        .collect();
    let is_part_of_project = |name: &&&str| {
        **name == "src"
            || is_claimed(name)
            || SOURCE_EXTENSIONS
                .iter()
                .any(|end| is_claimed(&format!("{name}.{end}")))
    };
    let parts = owners.iter().filter(is_part_of_project).count();
    let sources = owners.iter().filter(|name| is_source(name)).count();
    !paths.contains(&"Cargo.toml") && owners.len() > 1 + 2 * parts + sources.min(2)
}

/// A Canvas file's owner and, unless it is typed text or a link, its attachment number and name.
fn canvas(item: &Item) -> Option<(Identity, Option<(String, String)>)> {
    if item.path.contains('/') || matches!(item.place, Place::Folder) {
        return None;
    }
    let found = CANVAS
        .iter()
        .find_map(|pattern| pattern.captures(&item.path))?;
    let (id, name, late) = (
        found["id"].to_owned(),
        found["name"].to_owned(),
        found.name("late").is_some(),
    );
    let upload = found
        .name("file")
        .map(|file| (found["attachment"].to_owned(), file.as_str().to_owned()));
    Some((
        Identity {
            id,
            name,
            late,
            moodle: None,
        },
        upload,
    ))
}

/// `dupont_2026_01_tp.zip` has the same form: it is Canvas only if the numbers behave as ids do.
fn is_canvas(items: &[Item]) -> bool {
    let (mut names, mut attachments) = (BTreeMap::new(), BTreeSet::new());
    items
        .iter()
        .filter_map(canvas)
        .all(|(Identity { id, name, .. }, upload)| {
            let is_new =
                upload.is_none_or(|(attachment, _)| attachments.insert((id.clone(), attachment)));
            is_new && *names.entry(id).or_insert(name.clone()) == name
        })
}

impl Class {
    fn items_of(&mut self, key: String, identity: Identity) -> &mut Vec<Item> {
        &mut self
            .hand_ins
            .entry(key)
            .or_insert(HandIn {
                identity,
                items: Vec::new(),
            })
            .items
    }

    fn ignore(&mut self, path: String) {
        self.ignored
            .extend(Some(path).filter(|path| !is_hidden(path)));
    }

    fn add_moodle(&mut self, Item { path, place }: Item) {
        let Some(found) = MOODLE.captures(&path) else {
            return;
        };
        let name = found[2].trim().to_owned();
        let id = found
            .get(3)
            .map_or(name.clone(), |id| id.as_str().to_owned());
        let inner = &path[found.get_match().end()..];
        let stem = found[1]
            .trim_end_matches(['_', '/'])
            .trim_end_matches(|c: char| c.is_ascii_lowercase());
        let end = &found[1][stem.len() + found[4].len()..];
        let end = if inner.is_empty() && !end.ends_with('/') {
            format!("{end}/")
        } else {
            end.to_owned()
        };
        let identity = Identity {
            id: id.clone(),
            name,
            moodle: Some(format!("{stem}file{end}")),
            late: false,
        };
        let items = self.items_of(id, identity);
        if &found[4] == "file" && !inner.is_empty() {
            items.push(Item {
                path: inner.to_owned(),
                place,
            });
        }
    }

    fn add_canvas(
        &mut self,
        who: Identity,
        upload: Option<(String, String)>,
        place: Place,
        is_claimed: IsClaimed,
    ) {
        let items = self.items_of(who.id.clone(), who);
        let Some((attachment, name)) = upload else {
            return;
        };
        let first_name = UPLOAD_NUMBER.replace(&name, "$1").into_owned();
        let name = if !is_claimed(&name) && is_claimed(&first_name) {
            first_name
        } else {
            name
        };
        // Two uploads of one name are both kept, and go to review if they differ.
        let is_taken = items.iter().any(|item| item.path == name);
        items.push(Item {
            path: if is_taken {
                format!("{attachment}/{name}")
            } else {
                name
            },
            place,
        });
    }

    fn add_plain(&mut self, Item { path, place }: Item, is_claimed: IsClaimed) {
        let (owner, inner) = match path.split_once('/') {
            Some(("" | "." | "..", _)) => ("", ""),
            Some(parts) => parts,
            None if matches!(place, Place::Folder | Place::Link | Place::Unreadable) => {
                (stem_of(&path), &*path)
            }
            None if is_claimed(&path) || junk::is_junk(&path) => ("", ""),
            None if has_archive_extension(&path) || place.holds_archive() => {
                (stem_of(&path), &*path)
            }
            None if is_source(&path) => (
                path.rsplit_once('.').map_or(&*path, |(stem, _)| stem),
                &*path,
            ),
            None => ("", ""),
        };
        if owner.is_empty() || owner.starts_with('.') {
            self.ignore(path);
        } else {
            let owner = if matches!(place, Place::Folder) {
                top_of(&path)
            } else {
                owner
            };
            let identity = Identity {
                id: owner.to_owned(),
                name: owner.to_owned(),
                ..Identity::default()
            };
            self.items_of(owner.to_owned(), identity).push(Item {
                path: inner.to_owned(),
                place,
            });
        }
    }
}

/// `jean.dupont.tar.gz` is `jean.dupont`'s.
fn stem_of(mut name: &str) -> &str {
    while let Some((stem, _)) = name
        .rsplit_once('.')
        .filter(|_| has_archive_extension(name))
    {
        name = stem;
    }
    name
}
