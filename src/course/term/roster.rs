//! Tells which records are one person's: by the teacher's word, then by user id or e-mail address, then
//! by a name that leaves no choice. Nothing else is joined, and what might be is listed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::record::TermRecord;
use crate::course::words_of;
use crate::model::messages::{Message, message};

#[derive(Default)]
pub struct Learner {
    pub records: Vec<TermRecord>,
    /// The teacher has listed them under `same`.
    pub is_confirmed: bool,
    /// Their number among the doubts, shared with those whom they may be.
    pub doubt: Option<usize>,
}

impl Learner {
    /// As a platform writes it, rather than as a folder is called.
    pub fn name(&self) -> &str {
        let rank = |one: &&TermRecord| {
            (
                one.email.is_some() || one.user.is_some(),
                one.name.contains(' '),
            )
        };
        self.records
            .iter()
            .max_by_key(rank)
            .map_or("", |one| &one.name)
    }

    pub fn email(&self) -> Option<&str> {
        self.records
            .iter()
            .rev()
            .find_map(|one| one.email.as_deref())
    }

    pub fn in_assignment(&self, place: usize) -> Option<&TermRecord> {
        self.records
            .iter()
            .find(|one| one.assignment == place && one.mark.is_some())
    }

    pub fn has_account(&self) -> bool {
        self.records
            .iter()
            .any(|one| one.email.is_some() || one.user.is_some())
    }

    fn any_pair(&self, other: &Self, holds: impl Fn(&TermRecord, &TermRecord) -> bool) -> bool {
        self.records
            .iter()
            .any(|own| other.records.iter().any(|theirs| holds(own, theirs)))
    }

    fn both_hand_in(&self, other: &Self) -> bool {
        self.any_pair(other, |a, b| {
            a.assignment == b.assignment && a.mark.is_some() && b.mark.is_some()
        })
    }

    fn has_other_account(&self, other: &Self) -> bool {
        self.any_pair(other, |a, b| {
            let users = a.user.as_ref().zip(b.user.as_ref());
            users.is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1)
                || a.email
                    .as_ref()
                    .zip(b.email.as_ref())
                    .is_some_and(|(a, b)| a != b)
        })
    }

    fn may_be(&self, other: &Self) -> bool {
        let are_told_apart = self.is_confirmed && other.is_confirmed;
        !are_told_apart && !self.both_hand_in(other) && !self.has_other_account(other)
    }

    fn absorb(&mut self, other: Self) {
        self.records.extend(other.records);
        self.is_confirmed |= other.is_confirmed;
    }
}

/// `folders` names each assignment, as `same` does.
pub fn join(
    records: Vec<TermRecord>,
    same: &[Vec<String>],
    folders: &[&str],
) -> Result<Vec<Learner>, Message> {
    let mut learners = by_teacher(records, same, folders)?;
    merge(
        &mut learners,
        |one| one.user.clone(),
        |a, b| !a.both_hand_in(b),
    );
    let is_other_user = |a: &TermRecord, b: &TermRecord| a.assignment == b.assignment;
    merge(
        &mut learners,
        |one| one.email.clone(),
        |a, b| !a.any_pair(b, is_other_user),
    );
    merge(
        &mut learners,
        |one| Some(words_of(&one.name)),
        |a, b| a.may_be(b) && !a.any_pair(b, is_other_user),
    );
    mark_doubts(&mut learners);
    Ok(learners)
}

/// How `same` names a record.
pub fn reference(record: &TermRecord, folders: &[&str]) -> String {
    format!("{}#{}", folders[record.assignment], record.id)
}

/// A record that two lists name goes to both: it is a team's.
fn by_teacher(
    records: Vec<TermRecord>,
    same: &[Vec<String>],
    folders: &[&str],
) -> Result<Vec<Learner>, Message> {
    let (mut learners, mut taken) = (Vec::new(), BTreeSet::new());
    for names in same.iter().filter(|names| !names.is_empty()) {
        let mut places = BTreeSet::new();
        for name in names {
            let (email, words) = (name.to_lowercase(), words_of(name));
            let is_named = |one: &TermRecord| {
                reference(one, folders) == *name
                    || one.email.as_ref() == Some(&email)
                    || words_of(&one.name) == words
            };
            let named: Vec<_> = (0..records.len())
                .filter(|&place| is_named(&records[place]))
                .collect();
            if named.is_empty() {
                return Err(message!("term-same-unknown", name = name));
            }
            places.extend(named);
        }
        let own: Vec<_> = places.iter().map(|&place| records[place].clone()).collect();
        let mut seen = BTreeSet::new();
        if let Some(second) = own
            .iter()
            .find(|one| one.mark.is_some() && !seen.insert(one.assignment))
        {
            return Err(message!(
                "term-same-twice",
                names = names,
                path = folders[second.assignment]
            ));
        }
        taken.extend(places);
        learners.push(Learner {
            records: own,
            is_confirmed: true,
            doubt: None,
        });
    }
    let others = records
        .into_iter()
        .enumerate()
        .filter(|(place, _)| !taken.contains(place));
    learners.extend(others.map(|(_, record)| Learner {
        records: vec![record],
        ..Learner::default()
    }));
    Ok(learners)
}

/// Makes one learner of all who share a key, provided that any two of them `fit`.
fn merge<K: Ord>(
    learners: &mut Vec<Learner>,
    key: impl Fn(&TermRecord) -> Option<K>,
    fit: impl Fn(&Learner, &Learner) -> bool,
) {
    let mut holders: BTreeMap<K, BTreeSet<usize>> = BTreeMap::new();
    for (place, learner) in learners.iter().enumerate() {
        for key in learner.records.iter().filter_map(&key) {
            holders.entry(key).or_default().insert(place);
        }
    }
    let mut moved: HashMap<usize, usize> = HashMap::new();
    for places in holders.into_values() {
        let now =
            |place| std::iter::successors(Some(place), |place| moved.get(place).copied()).last();
        let places = Vec::from_iter(places.into_iter().filter_map(now).collect::<BTreeSet<_>>());
        let fits = |a: &Learner, b: &Learner| !(a.is_confirmed && b.is_confirmed) && fit(a, b);
        let fits_the_rest = |at: usize| {
            places[at + 1..]
                .iter()
                .all(|&other| fits(&learners[places[at]], &learners[other]))
        };
        if (0..places.len()).all(fits_the_rest) {
            for &place in &places[1..] {
                let other = std::mem::take(&mut learners[place]);
                learners[places[0]].absorb(other);
                moved.insert(place, places[0]);
            }
        }
    }
    learners.retain(|learner| !learner.records.is_empty());
}

fn mark_doubts(learners: &mut [Learner]) {
    let spellings = |learner: &Learner| -> BTreeSet<_> {
        learner
            .records
            .iter()
            .map(|one| words_of(&one.name))
            .collect()
    };
    let names: Vec<_> = learners.iter().map(spellings).collect();
    for second in 0..learners.len() {
        for first in 0..second {
            let (a, b) = (&learners[first], &learners[second]);
            let are_alike = || {
                names[first].iter().any(|a| {
                    names[second]
                        .iter()
                        .any(|b| is_alike(a, b) || is_alike(b, a))
                })
            };
            if !a.may_be(b) || !are_alike() {
                continue;
            }
            let (number, other) = (a.doubt.unwrap_or(first), b.doubt);
            for learner in learners
                .iter_mut()
                .filter(|one| other.is_some() && one.doubt == other)
            {
                learner.doubt = Some(number);
            }
            (learners[first].doubt, learners[second].doubt) = (Some(number), Some(number));
        }
    }
}

/// Whether `short` may be another way to write `long`: with a name left out, a letter mistyped, or as a login.
fn is_alike(short: &BTreeSet<String>, long: &BTreeSet<String>) -> bool {
    let own: Vec<_> = short.difference(long).collect();
    let theirs: Vec<_> = long.difference(short).collect();
    match (&own[..], &theirs[..]) {
        ([], _) => true,
        ([own], [theirs]) if own.chars().count() >= 5 && !own.contains(char::is_numeric) => {
            strsim::osa_distance(own, theirs) == 1
        }
        ([login], _) if short.len() == 1 => {
            let letters = login.trim_end_matches(|c: char| c.is_ascii_digit());
            long.iter().any(|word| {
                let rest = letters
                    .strip_suffix(&**word)
                    .or(letters.strip_prefix(&**word));
                rest.is_some_and(|rest| {
                    long.iter()
                        .any(|other| other != word && other.starts_with(rest))
                })
            })
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::outcome::Mark;

    /// Each record is `assignment|name|email|user`. Returns each learner's records, with `?` if in doubt.
    fn joined(records: &[&str], same: &[&[&str]]) -> Vec<String> {
        let record = |(id, text): (usize, &&str)| {
            let mut parts = text.split('|').map(str::to_owned);
            TermRecord {
                id: id.to_string(),
                assignment: parts.next().unwrap().parse().unwrap(),
                name: parts.next().unwrap(),
                email: parts.next().filter(|email| !email.is_empty()),
                user: parts.next().map(|user| (String::new(), user)),
                mark: Some(Mark::default()),
                ..TermRecord::default()
            }
        };
        let same: Vec<Vec<_>> = same
            .iter()
            .map(|names| names.iter().map(|name| name.to_string()).collect())
            .collect();
        let learners = match join(
            records.iter().enumerate().map(record).collect(),
            &same,
            &["a", "b", "c"],
        ) {
            Ok(learners) => learners,
            Err(cause) => return vec![cause.code],
        };
        let show = |learner: &Learner| {
            let ids: BTreeSet<_> = learner.records.iter().map(|one| &*one.id).collect();
            String::from_iter(ids) + if learner.doubt.is_some() { "?" } else { "" }
        };
        let shown: BTreeSet<_> = learners.iter().map(show).collect();
        Vec::from_iter(shown)
    }

    #[test]
    fn an_account_prevails_over_a_name() {
        assert_eq!(
            joined(
                &["0|Anne Essai|a@x", "1|Anne Exemple|a@x|7", "2|Anne|new@x|7"],
                &[]
            ),
            ["012"]
        );
        assert_eq!(
            joined(
                &["0|Anne Essai|a@x", "0|Anne Essai|b@x", "1|Anne Essai|b@x"],
                &[]
            ),
            ["0", "12"]
        );
        assert_eq!(
            joined(&["0|Anne Essai|a@x", "1|Anne Essai|b@x"], &[]),
            ["0", "1"]
        );
    }

    #[test]
    fn a_name_joins_only_where_it_leaves_no_choice() {
        assert_eq!(
            joined(
                &[
                    "0|Élodie Essai|e@x",
                    "1|ESSAI_elodie",
                    "1|Test A",
                    "0|Test B"
                ],
                &[]
            ),
            ["01", "2", "3"]
        );
        assert_eq!(
            joined(
                &["0|Anne Essai|a@x", "0|Anne Essai|b@x", "1|Anne Essai"],
                &[]
            ),
            ["0?", "1?", "2?"]
        );
    }

    #[test]
    fn a_name_that_is_nearly_another_is_listed() {
        for name in [
            "Anne-Marie Exemple",
            "Anne Exemlpe",
            "aexemple2",
            "exempleanne",
        ] {
            assert_eq!(
                joined(&["0|Anne Exemple", &format!("1|{name}")], &[]),
                ["0?", "1?"],
                "{name}"
            );
        }
        assert_eq!(
            joined(&["0|Anne Exemple", "0|Anne Exemples"], &[]),
            ["0", "1"]
        );
    }

    #[test]
    fn the_teacher_settles_a_doubt() {
        let twins = ["0|Anne Essai|a@x", "0|Anne Essai|b@x", "1|Anne Essai"];
        assert_eq!(joined(&twins, &[&["B@x", "b#2"]]), ["0", "12"]);
        assert_eq!(joined(&twins, &[&["Anne Essai"]]), ["term-same-twice"]);
        assert_eq!(joined(&twins, &[&["nobody"]]), ["term-same-unknown"]);
        let near = ["0|Anne Exemple", "1|Anne Exemples"];
        assert_eq!(
            joined(&near, &[&["Anne Exemple"], &["Anne Exemples"]]),
            ["0", "1"]
        );
        let team = ["0|Anne", "0|Bea", "1|Rouge"];
        assert_eq!(
            joined(&team, &[&["Anne", "Rouge"], &["Bea", "Rouge"]]),
            ["02", "12"]
        );
    }
}
