//! Tells from the paths alone whose each file is: a platform's names, or a folder or an archive each.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::files::{is_manifest, source_extensions};

use super::listing::{ListedFile, Storage};
use super::{HandIn, SortedClass, attempts, canvas};
use crate::grade::submission::{has_archive_extension, junk};
use crate::model::outcome::class::{Identity, Platform};
use crate::model::source::{extension_of, folder_of, name_of};

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

/// `Name_123_assignsubmission_file`, then `/`, `_/` or `_` and the file. The default team has no number.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|/)(([^/]*?)_(?:([0-9]+)_)?assignsubmission_([a-z]+)(?:_/|/|_|$))")
});

/// Whether an exercise asks for a file by this very name.
pub type IsClaimed<'a> = &'a dyn Fn(&str) -> bool;

/// A folder that is never entered. A Moodle user's name may well start with a dot.
pub fn is_clutter(folder: &str) -> bool {
    junk::is_junk_folder(folder) && !MOODLE.is_match(folder)
}

/// The students and what is nobody's, or else the file which shows that this is no class.
pub fn sort_out(
    mut items: Vec<ListedFile>,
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
            None => matches!(item.place, Storage::Outside),
        });
    }

    let mut class = SortedClass::default();
    let (named, others): (Vec<_>, Vec<_>) = items
        .into_iter()
        .partition(|item| MOODLE.is_match(&item.path));
    // Folders that only hold Moodle's, such as one a group, are nobody's.
    let holders: BTreeSet<String> = named
        .iter()
        .map(|item| top_of(&item.path).to_owned())
        .collect();
    named.into_iter().for_each(|item| class.add_moodle(item));
    let others = attempts::take(others, &mut class);
    for item in canvas::take(others, &mut class, is_claimed) {
        if !holders.contains(top_of(&item.path)) {
            class.add_plain(item, is_claimed);
        } else if !matches!(item.place, Storage::Folder) {
            class.ignore(item.path);
        }
    }
    // The teacher's own copy of a source may lie beside a class, but hardly beside one student.
    let gives_away =
        |path: &&String| is_manifest(path) || (is_claimed(path) && class.hand_ins.len() < 2);
    if let Some(path) = class.ignored.iter().find(gives_away) {
        return Err(path.clone());
    }
    let hand_ins = class.hand_ins.into_values().collect();
    Ok((hand_ins, class.ignored.into_iter().collect()))
}

fn top_of(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

fn is_source(name: &str) -> bool {
    source_extensions().any(|extension| extension == extension_of(name))
}

/// The innermost folder that holds everything, hidden files aside, and is not a student's on a platform.
fn common_folder(items: &[ListedFile]) -> &str {
    let is_telling =
        |item: &&ListedFile| !matches!(item.place, Storage::Outside) && !is_hidden(&item.path);
    let items: Vec<_> = items.iter().filter(is_telling).collect();
    let deepest = items
        .iter()
        .max_by_key(|item| item.path.matches('/').count());
    let mut folder = deepest.map_or("", |item| folder_of(&item.path));
    let agrees = |item: &ListedFile, folder: &str| {
        let is_above = folder
            .strip_prefix(&item.path)
            .is_some_and(|rest| rest.starts_with('/'));
        is_above || item.path.starts_with(folder)
    };
    let is_student_s =
        |folder: &str| MOODLE.is_match(folder) || folder.split('/').any(attempts::is_match);
    while is_student_s(folder) || !items.iter().all(|item| agrees(item, folder)) {
        folder = folder_of(folder.trim_end_matches('/'));
    }
    folder
}

fn is_hidden(path: &str) -> bool {
    name_of(path).starts_with('.') && !MOODLE.is_match(name_of(path))
}

/// Whether a folder wraps the class, as zipping it again makes one, or is the only student's own.
fn wraps_class(folder: &str, items: &[ListedFile], is_claimed: IsClaimed) -> bool {
    let paths: Vec<_> = items
        .iter()
        .filter_map(|item| item.path.strip_prefix(folder))
        .collect();
    if paths
        .iter()
        .any(|path| MOODLE.is_match(path) || attempts::is_match(path) || canvas::is_match(path))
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
            || source_extensions().any(|end| is_claimed(&format!("{name}.{end}")))
    };
    let parts = owners.iter().filter(is_part_of_project).count();
    let sources = owners.iter().filter(|name| is_source(name)).count();
    !paths.iter().any(|path| is_manifest(path)) && owners.len() > 1 + 2 * parts + sources.min(2)
}

impl SortedClass {
    fn ignore(&mut self, path: String) {
        self.ignored
            .extend(Some(path).filter(|path| !is_hidden(path)));
    }

    fn add_moodle(&mut self, ListedFile { path, place }: ListedFile) {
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
            id,
            name,
            moodle: Some(format!("{stem}file{end}")),
            platform: Some(Platform::Moodle),
            ..Identity::default()
        };
        let hand_in = self.hand_in(identity);
        match (&found[4], inner) {
            (_, "") => {}
            ("file", _) => hand_in.items.push(ListedFile {
                path: inner.to_owned(),
                place,
            }),
            ("onlinetext", "onlinetext.html") => hand_in.typed = Some(place),
            _ => {}
        }
    }

    fn add_plain(&mut self, ListedFile { path, place }: ListedFile, is_claimed: IsClaimed) {
        let (owner, inner) = match path.split_once('/') {
            Some(("" | "." | "..", _)) => ("", ""),
            Some(parts) => parts,
            None if matches!(place, Storage::Folder | Storage::Link | Storage::Unreadable) => {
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
            let owner = if matches!(place, Storage::Folder) {
                top_of(&path)
            } else {
                owner
            };
            let identity = Identity {
                id: owner.to_owned(),
                name: owner.to_owned(),
                ..Identity::default()
            };
            self.hand_in(identity).items.push(ListedFile {
                path: inner.to_owned(),
                place,
            });
        }
    }
}

/// `jean.dupont.tar.gz` is `jean.dupont`'s.
fn stem_of(mut name: &str) -> &str {
    while has_archive_extension(name)
        && let Some((stem, _)) = name.rsplit_once('.')
    {
        name = stem;
    }
    name
}
