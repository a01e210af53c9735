//! Many submissions: who handed in what, their results, the teacher's overrides, and the files that
//! come of it. Only a few students are ever in memory at once.

mod alarms;
mod candidates;
mod copies;
mod dates;
pub mod decisions;
mod desk;
mod gradebook;
mod grading;
mod intake;
mod lateness;
mod marking;
mod merge;
pub mod moodle;
mod notices;
mod out_folder;
mod overrides;
mod overview;
mod publish;
mod regrade;
pub mod regrade_effects;
pub mod report;
mod resubmission;
mod results;
mod row;
pub mod similarity;
mod source_export;
mod spool;
pub mod table;
pub mod term;
mod workbook;
mod worksheet;

pub use desk::{Desk, Viewed};
pub use grading::{grade, heading};
pub use intake::Intake;
pub use marking::Settled;
pub use merge::merge;
pub use out_folder::OutFolder;
pub use publish::{publish, publish_shard};
pub use regrade::{MarkingFiles, Regrade, earlier_results};
pub use results::{Fault, RESULTS};
pub use spool::Spool;

use std::collections::BTreeSet;

use crate::model::outcome::class::Identity;
use crate::text::dialogue::fold;

/// Letters that Unicode does not take apart into a plain one and an accent.
const PLAIN_LETTERS: [(char, &str); 8] = [
    ('ł', "l"),
    ('ø', "o"),
    ('đ', "d"),
    ('ð', "d"),
    ('ħ', "h"),
    ('ı', "i"),
    ('ß', "ss"),
    ('þ', "th"),
];

/// Puts Łukasz between Lucie and Lydie.
fn sort_key(name: &str) -> String {
    let replace = |key: String, (letter, plain): &(char, &str)| key.replace(*letter, plain);
    PLAIN_LETTERS.iter().fold(fold(name), replace)
}

/// A name without its case, accents, punctuation or order: `DUPONT, Élodie` is `elodie dupont`.
/// Apostrophes join, since a file name may have lost them.
fn words_of(name: &str) -> BTreeSet<String> {
    sort_key(name)
        .replace('\'', "")
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Hands out file names that are plain ASCII, short, and distinct whatever the file system's view of case.
#[derive(Default)]
struct Slugs(BTreeSet<String>);

impl Slugs {
    /// One for each student, in order.
    fn of_class(class: &[&Identity]) -> Vec<String> {
        let mut slugs = Self::default();
        let slug = |who: &&Identity| {
            if who.id == who.name {
                slugs.next(&who.id)
            } else {
                slugs.next(&format!("{} {}", who.name, who.id))
            }
        };
        class.iter().map(slug).collect()
    }

    fn next(&mut self, text: &str) -> String {
        let folded = fold(text);
        let words = folded
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let mut plain = words.collect::<Vec<_>>().join("-");
        plain.truncate(80);
        let (mut slug, mut count) = (plain.clone(), 1);
        while slug.is_empty() || !self.0.insert(slug.clone()) {
            count += 1;
            slug = format!("{plain}_{count}");
        }
        slug
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_by_their_plain_letters() {
        let mut names = [
            "Zoé", "Łukasz", "Øystein", "lydie", "Émile", "Lucie", "Paul",
        ];
        names.sort_by_key(|name| sort_key(name));
        assert_eq!(
            names,
            [
                "Émile", "Lucie", "Łukasz", "lydie", "Øystein", "Paul", "Zoé"
            ]
        );
    }

    #[test]
    fn a_name_is_the_same_in_any_order_and_spelling() {
        assert_eq!(words_of("D’ESSAI, Łukasz"), words_of("lukasz_dessai"));
    }
}
