//! Many submissions: who handed in what, their results, the teacher's overrides, and the files that
//! come of it. Only a few students are ever in memory at once.

mod alarms;
mod candidates;
mod dates;
pub mod decisions;
mod desk;
mod gradebook;
mod grading;
mod intake;
mod lateness;
mod likeness;
mod marking;
mod merge;
mod notices;
mod out_folder;
mod overrides;
mod overview;
mod plagiarism;
mod publish;
mod regrade;
pub mod regrade_effects;
pub mod report;
mod results;
mod row;
mod spool;
pub mod table;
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

/// A name without its case, accents, punctuation or order: `DUPONT, Élodie` is `elodie dupont`.
/// Apostrophes join, since a file name may have lost them.
fn words_of(name: &str) -> BTreeSet<String> {
    fold(name)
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
