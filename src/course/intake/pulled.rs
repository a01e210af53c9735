//! A class that `pull` wrote, whose manifest says whose each folder is.

use std::collections::HashMap;

use super::listing::{Item, Place};
use super::{Class, HandIn};
use crate::course::moodle::{MANIFEST, Manifest};
use crate::model::outcome::class::{Identity, Platform};

/// The students, and what is nobody's.
pub fn sort_out(items: Vec<Item>, manifest: &Manifest) -> (Vec<HandIn>, Vec<String>) {
    let (mut class, mut owners) = (Class::default(), HashMap::new());
    for (id, download) in &manifest.hand_ins {
        let hand_in = class.hand_in(Identity {
            id: id.clone(),
            name: download.name.clone(),
            platform: Some(Platform::Moodle),
            ..Identity::default()
        });
        // A file that was not fetched calls for a review, and not for a zero.
        let expected = download.missing.iter();
        hand_in.items.extend(expected.map(|path| Item {
            path: path.clone(),
            place: Place::Unreadable,
        }));
        owners.extend([(download.folder.clone(), id), (download.online_text(), id)]);
    }
    for Item { path, place } in items {
        let (top, inner) = path.split_once('/').unwrap_or((&path, ""));
        match owners.get(top).and_then(|id| class.hand_ins.get_mut(*id)) {
            Some(hand_in) if !inner.is_empty() => {
                hand_in
                    .items
                    .retain(|item| !matches!(item.place, Place::Unreadable) || item.path != inner);
                hand_in.items.push(Item {
                    path: inner.to_owned(),
                    place,
                });
            }
            Some(hand_in) if matches!(place, Place::Disk(_)) => hand_in.typed = Some(place),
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
