//! Many submissions: who handed in what, their results, the teacher's overrides, and the files that
//! come of it. Only a few students are ever in memory at once.

mod alarms;
mod candidates;
mod intake;
mod likeness;
mod marking;
mod merge;
mod out_folder;
mod overrides;
mod overview;
mod plagiarism;
mod publish;
mod results;
mod roll;
pub mod table;
mod workbook;
mod worksheet;

pub use intake::Intake;
pub use marking::{grade, heading};
pub use merge::merge;
pub use out_folder::OutFolder;
use overrides::Overrides;
pub use publish::{Teacher, publish, publish_shard};
pub use results::{Fault, RESULTS};
pub use roll::Roll;
use worksheet::Worksheet;

use std::collections::BTreeSet;

use crate::dialogue::fold;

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
