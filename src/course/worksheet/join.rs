//! Tells whose submission each row of a worksheet stands for.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use unicode_normalization::UnicodeNormalization;

use super::Participant;
use crate::course::words_of;
use crate::model::outcome::class::{Identity, Platform};
use crate::text::dialogue::fold;

/// A group's name as Moodle writes it in a download: escaped as HTML, then cleaned as a file's name.
fn as_downloaded(group: &str) -> String {
    let escaped = html_escape::encode_text(&html_escape::decode_html_entities(group)).into_owned();
    let spaced = escaped.replace('_', " ");
    let cleaned = spaced.replace(|c: char| c.is_control() || "&<>\"`|':\\/".contains(c), "");
    cleaned.trim().nfc().collect()
}

/// The place of each key that occurs once.
fn unique<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, Option<usize>> {
    let mut places = HashMap::new();
    for (place, key) in keys.enumerate() {
        places
            .entry(key)
            .and_modify(|known| *known = None)
            .or_insert(Some(place));
    }
    places
}

/// The submission of each group. A looser spelling is tried only where it tells the groups apart.
pub fn teams<'a>(
    groups: impl Iterator<Item = &'a str>,
    class: &[&Identity],
) -> HashMap<String, usize> {
    let groups: BTreeSet<_> = groups.collect();
    let spellings: [fn(&str) -> String; 3] = [
        as_downloaded,
        |name| fold(name).replace(|c: char| !c.is_alphanumeric(), ""),
        |name| Vec::from_iter(words_of(name)).join(" "),
    ];
    let (mut teams, mut taken) = (HashMap::new(), BTreeSet::new());
    for spell in spellings {
        let students = unique(class.iter().map(|who| spell(&who.name)));
        let distinct = unique(groups.iter().map(|group| spell(group)));
        for &group in &groups {
            let key = spell(group);
            if let Some(&Some(student)) = students.get(&key)
                && !key.is_empty()
                && distinct[&key].is_some()
                && !teams.contains_key(group)
                && taken.insert(student)
            {
                teams.insert(group.to_owned(), student);
            }
        }
    }
    teams
}

/// By team, by number, or else by a name that is unique on both sides.
pub fn join(participants: &mut [Participant], class: &[&Identity]) {
    let names: Vec<_> = class.iter().map(|who| words_of(&who.name)).collect();
    let by_name = unique(names.iter());
    let by_number = unique(class.iter().map(|who| &*who.id));
    let listed = unique(participants.iter().map(|one| words_of(&one.name)));
    let by_group = teams(participants.iter().map(|one| &*one.group), class);
    let teams: BTreeSet<_> = by_group.values().collect();
    for participant in participants {
        let words = words_of(&participant.name);
        // A team's number can be anybody's here, so the names must have a word in common too.
        let agrees = |student: &usize| {
            let is_anonymous = (words.is_empty() && participant.group.is_empty())
                || ["Participant", &participant.number].contains(&&*class[*student].name);
            let is_pulled = class[*student].platform == Some(Platform::Moodle)
                && class[*student].moodle.is_none();
            !teams.contains(student)
                && !is_pulled
                && (is_anonymous || !words.is_disjoint(&names[*student]))
        };
        let is_only_one = |student: &usize| {
            class[*student].moodle.is_none() && !words.is_empty() && listed[&words].is_some()
        };
        participant.is_member = by_group.contains_key(&participant.group);
        participant.student = (by_group.get(&participant.group).copied())
            .or_else(|| by_number.get(&*participant.number)?.filter(agrees))
            .or_else(|| by_name.get(&words)?.filter(is_only_one));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_found_under_the_name_that_a_download_gives_it() {
        let named = |name: &str| Identity {
            name: name.into(),
            ..Identity::default()
        };
        let class = ["Ramp;D", "TP 1.2", "TP 2.1", "equipe-bleue"].map(named);
        let groups = ["TP 2.1", "R&D", "Équipe bleue", "TP 1.2", "", "Absent"];
        let teams = teams(groups.into_iter(), &class.each_ref());
        let places = groups.map(|group| teams.get(group).copied());
        assert_eq!(places, [Some(2), Some(0), Some(3), Some(1), None, None]);
    }
}
