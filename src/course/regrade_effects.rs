//! What regrades have done to the decisions of a class, one sentence for all whom it concerns.

use indexmap::IndexMap;

use super::report::{called, students};
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::Row;
use crate::report::safe;

const MOST_SENTENCES: usize = 20;
const MOST_NAMES: usize = 8;

#[derive(Default)]
pub struct SharedEffect {
    /// Their places in the class.
    pub students: Vec<usize>,
    /// What dismisses it.
    pub keys: Vec<String>,
}

/// The rarest first, since those are the ones to look at.
pub fn by_sentence(rows: &[Row]) -> IndexMap<&str, SharedEffect> {
    let mut effects = IndexMap::<_, SharedEffect>::new();
    for (place, row) in rows.iter().enumerate() {
        for (key, sentence) in &row.effects {
            let effect = effects.entry(&**sentence).or_default();
            effect.keys.push(key.clone());
            if effect.students.last() != Some(&place) {
                effect.students.push(place);
            }
        }
    }
    effects.sort_by_cached_key(|_, effect| effect.students.len());
    effects
}

/// A paragraph for the terminal, or nothing.
pub fn paragraph(rows: &[Row], lang: Lang) -> String {
    let effects = by_sentence(rows);
    if effects.is_empty() {
        return String::new();
    }
    let mut lines = Vec::new();
    for (sentence, effect) in effects.iter().take(MOST_SENTENCES) {
        let names = effect.students.iter().map(|&place| &rows[place].identity);
        let names: Vec<_> = names.map(|who| called(&who.name, &who.id)).collect();
        let who = if names.len() > MOST_NAMES {
            students(names.len(), lang)
        } else {
            names.join(", ")
        };
        lines.push(say!(lang, "located", place = who, cause = sentence));
    }
    let more = effects.len().saturating_sub(MOST_SENTENCES);
    lines.extend((more > 0).then(|| say!(lang, "class-and-more", count = more)));
    let items = lines
        .iter()
        .map(|line| format!("  • {}\n", safe::line(line)));
    format!(
        "{}\n{}\n",
        say!(lang, "class-regrade"),
        String::from_iter(items)
    )
}
