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
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|/)(([^/]*?)_(?:([0-9]+)_)?assignsubmission_([a-z]+)(?:_/|/|_|$))"));
/// `name_LATE_123_456_file`, `LATE_anon_aB3x_456_file`, or `name_123_text.html`.
static CANVAS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let end = r"_(?:(?<attachment>[0-9]+)_(?<file>.+)|(?:text|link)\.html)$";
    [
        pattern(&format!("^(?<late>LATE_|late_)?(?<name>anon)_(?<id>[0-9A-Za-z]+){end}")),
        pattern(&format!("^(?<name>[^A-Z .]+?)_(?<late>LATE_|late_)?(?<id>[0-9]+){end}")),
    ]
});
/// Canvas numbers a file that is uploaded again: `exo1-2.c`.
static UPLOAD_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-[0-9]+(\.[^.]+)$"));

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
pub fn sort_out(mut items: Vec<Item>, is_claimed: IsClaimed) -> Result<(Vec<HandIn>, Vec<String>), String> {
    items.retain(|item| !name_of(&item.path).starts_with("._"));
    let wrapper = wrapper(&items).len();
    items.retain(|item| item.path.len() > wrapper);
    items.iter_mut().for_each(|item| item.path.replace_range(..wrapper, ""));

    let mut class = Class::default();
    let (named, others): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| MOODLE.is_match(&item.path));
    // Folders that only hold Moodle's, such as one a group, are nobody's.
    let holders: BTreeSet<String> = named.iter().map(|item| top_of(&item.path).to_owned()).collect();
    named.into_iter().for_each(|item| class.add_moodle(item));
    let is_canvas = is_canvas(&others);
    for item in others {
        match canvas(&item).filter(|_| is_canvas) {
            Some((identity, upload)) => class.add_canvas(identity, upload, item.place, is_claimed),
            None if !holders.contains(top_of(&item.path)) => class.add_plain(item, is_claimed)?,
            None if matches!(item.place, Place::Folder) => {}
            None => class.ignore(item.path),
        }
    }
    let mut hand_ins: Vec<_> = class.hand_ins.into_values().collect();
    hand_ins.sort_by_cached_key(|hand_in| fold(&hand_in.identity.name));
    Ok((hand_ins, class.ignored.into_iter().collect()))
}

fn top_of(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

fn is_source(name: &str) -> bool {
    ["c", "rs", "py", "cpp", "java"].contains(&&*extension_of(name))
}

/// The folders around the whole class, as zipping its folder makes. One student's own is not one.
fn wrapper(items: &[Item]) -> &str {
    let is_telling = |item: &&Item| match item.place {
        Place::Folder => true,
        Place::Outside => false,
        _ => !name_of(&item.path).starts_with('.'),
    };
    let paths: Vec<_> = items.iter().filter(is_telling).collect();
    let deepest = paths.iter().max_by_key(|item| item.path.matches('/').count());
    let mut folder = deepest.map_or("", |item| folder_of(&item.path));
    let is_around = |item: &Item, folder: &str| {
        matches!(item.place, Place::Folder) && folder.starts_with(&format!("{}/", item.path))
    };
    while MOODLE.is_match(folder)
        || !paths.iter().all(|item| item.path.starts_with(folder) || is_around(item, folder))
    {
        folder = folder_of(folder.trim_end_matches('/'));
    }
    let inside: Vec<_> =
        paths.iter().filter_map(|item| Some((item, item.path.strip_prefix(folder)?))).collect();
    let is_hand_in = |(item, path): &&(&&Item, &str)| {
        path.contains('/')
            || matches!(item.place, Place::Folder)
            || has_archive_extension(path)
            || is_source(path)
    };
    let owners: BTreeSet<_> = inside.iter().filter(is_hand_in).map(|(_, path)| top_of(path)).collect();
    let is_export = inside.iter().any(|(_, path)| MOODLE.is_match(path) || CANVAS[1].is_match(path));
    let is_project = inside.iter().any(|(_, path)| {
        let is_code =
            |name: &str| is_source(name) || name == "src" || name.eq_ignore_ascii_case("Cargo.toml");
        is_code(top_of(path))
    });
    let is_shared = items.iter().all(|item| item.path.is_char_boundary(folder.len().min(item.path.len())));
    if is_shared && (is_export || (owners.len() > 1 && !is_project)) { folder } else { "" }
}

/// A Canvas file's owner and, unless it is typed text or a link, its attachment number and name.
fn canvas(item: &Item) -> Option<(Identity, Option<(String, String)>)> {
    if item.path.contains('/') || matches!(item.place, Place::Folder) {
        return None;
    }
    let found = CANVAS.iter().find_map(|pattern| pattern.captures(&item.path))?;
    let (id, name, late) = (found["id"].to_owned(), found["name"].to_owned(), found.name("late").is_some());
    let upload = found.name("file").map(|file| (found["attachment"].to_owned(), file.as_str().to_owned()));
    Some((Identity { id, name, late, moodle: None }, upload))
}

/// `dupont_2026_01_tp.zip` has the same form: it is Canvas only if the numbers behave as ids do.
fn is_canvas(items: &[Item]) -> bool {
    let (mut names, mut attachments) = (BTreeMap::new(), BTreeSet::new());
    items.iter().filter_map(canvas).all(|(Identity { id, name, .. }, upload)| {
        let is_new = upload.is_none_or(|(attachment, _)| attachments.insert((id.clone(), attachment)));
        is_new && *names.entry(id).or_insert(name.clone()) == name
    })
}

impl Class {
    fn items_of(&mut self, key: String, identity: Identity) -> &mut Vec<Item> {
        &mut self.hand_ins.entry(key).or_insert(HandIn { identity, items: Vec::new() }).items
    }

    fn ignore(&mut self, path: String) {
        self.ignored.extend(Some(path).filter(|path| !name_of(path).starts_with('.')));
    }

    fn add_moodle(&mut self, Item { path, place }: Item) {
        let Some(found) = MOODLE.captures(&path) else { return };
        let name = found[2].trim().to_owned();
        let id = found.get(3).map_or(name.clone(), |id| id.as_str().to_owned());
        let inner = &path[found.get_match().end()..];
        let stem = found[1].trim_end_matches(['_', '/']).trim_end_matches(|c: char| c.is_ascii_lowercase());
        let end = &found[1][stem.len() + found[4].len()..];
        let end = if inner.is_empty() && !end.ends_with('/') { format!("{end}/") } else { end.to_owned() };
        let identity =
            Identity { id: id.clone(), name, moodle: Some(format!("{stem}file{end}")), late: false };
        let items = self.items_of(id, identity);
        if &found[4] == "file" && !inner.is_empty() {
            items.push(Item { path: inner.to_owned(), place });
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
        let Some((attachment, name)) = upload else { return };
        let first_name = UPLOAD_NUMBER.replace(&name, "$1").into_owned();
        let name = if !is_claimed(&name) && is_claimed(&first_name) { first_name } else { name };
        // Two uploads of one name are both kept, and go to review if they differ.
        let is_taken = items.iter().any(|item| item.path == name);
        items.push(Item { path: if is_taken { format!("{attachment}/{name}") } else { name }, place });
    }

    fn add_plain(&mut self, Item { path, place }: Item, is_claimed: IsClaimed) -> Result<(), String> {
        let (owner, inner) = match path.split_once('/') {
            Some(("" | "." | "..", _)) => ("", ""),
            Some(parts) => parts,
            None if matches!(place, Place::Folder | Place::Link | Place::Unreadable) => {
                (stem_of(&path), &*path)
            }
            None if is_claimed(&path) || path == "Cargo.toml" => return Err(path),
            None if junk::is_junk(&path) => ("", ""),
            None if has_archive_extension(&path) || place.holds_archive() => (stem_of(&path), &*path),
            None if is_source(&path) => (path.rsplit_once('.').map_or(&*path, |(stem, _)| stem), &*path),
            None => ("", ""),
        };
        if owner.is_empty() || owner.starts_with('.') {
            self.ignore(path);
        } else {
            let owner = if matches!(place, Place::Folder) { top_of(&path) } else { owner };
            let identity = Identity { id: owner.to_owned(), name: owner.to_owned(), ..Identity::default() };
            self.items_of(owner.to_owned(), identity).push(Item { path: inner.to_owned(), place });
        }
        Ok(())
    }
}

/// `jean.dupont.tar.gz` is `jean.dupont`'s.
fn stem_of(mut name: &str) -> &str {
    while let Some((stem, _)) = name.rsplit_once('.').filter(|_| has_archive_extension(name)) {
        name = stem;
    }
    name
}
