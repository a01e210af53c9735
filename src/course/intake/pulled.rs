//! A class that `pull` wrote, whose manifest says whose each folder is.

use std::collections::HashMap;

use super::listing::{ListedFile, Storage};
use super::{HandIn, SortedClass};
use crate::course::moodle::{MANIFEST, Manifest};
use crate::model::outcome::class::{Identity, Platform};

/// The students, and what is nobody's.
pub fn sort_out(items: Vec<ListedFile>, manifest: &Manifest) -> (Vec<HandIn>, Vec<String>) {
    let (mut class, mut owners) = (SortedClass::default(), HashMap::new());
    for (id, download) in &manifest.hand_ins {
        let hand_in = class.hand_in(Identity {
            id: id.clone(),
            name: download.name.clone(),
            platform: Some(Platform::Moodle),
            ..Identity::default()
        });
        // A file that was not fetched calls for a review, and not for a zero.
        let expected = download.missing.iter();
        hand_in.items.extend(expected.map(|path| ListedFile {
            path: path.clone(),
            place: Storage::Unreadable,
        }));
        owners.extend([(download.folder.clone(), id), (download.online_text(), id)]);
    }
    for ListedFile { path, place } in items {
        let (top, inner) = path.split_once('/').unwrap_or((&path, ""));
        match owners.get(top).and_then(|id| class.hand_ins.get_mut(*id)) {
            Some(hand_in) if !inner.is_empty() => {
                hand_in.items.retain(|item| {
                    !matches!(item.place, Storage::Unreadable) || item.path != inner
                });
                hand_in.items.push(ListedFile {
                    path: inner.to_owned(),
                    place,
                });
            }
            Some(hand_in) if matches!(place, Storage::Disk(_)) => hand_in.typed = Some(place),
            None if top != MANIFEST && !top.starts_with('.') => {
                _ = class.ignored.insert(top.to_owned())
            }
            _ => {}
        }
    }
    (
        class.hand_ins.into_values().collect(),
        class.ignored.into_iter().collect(),
    )
}
