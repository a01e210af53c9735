//! What stands in a diff for expected text that may vary, such as `‹a number›`.

use super::Diff;
use crate::model::messages::{Lang, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    Digit,
    Number,
    Letter,
    Word,
    Character,
    Text,
}

impl Placeholder {
    const ALL: [Self; 6] = [
        Self::Digit,
        Self::Number,
        Self::Letter,
        Self::Word,
        Self::Character,
        Self::Text,
    ];

    pub fn say(self, lang: Lang) -> String {
        match self {
            Self::Digit => say!(lang, "placeholder-digit"),
            Self::Number => say!(lang, "placeholder-number"),
            Self::Letter => say!(lang, "placeholder-letter"),
            Self::Word => say!(lang, "placeholder-word"),
            Self::Character => say!(lang, "placeholder-character"),
            Self::Text => say!(lang, "placeholder-text"),
        }
    }
}

impl Diff {
    /// With its placeholders in the reader's language, whichever they were stored in.
    pub fn worded(&self, lang: Lang) -> Self {
        let mut diff = self.clone();
        for span in diff
            .expected
            .iter_mut()
            .filter(|span| span.text.contains('‹'))
        {
            for placeholder in Placeholder::ALL {
                for stored in [Lang::En, Lang::Fr] {
                    span.text = span
                        .text
                        .replace(&placeholder.say(stored), &placeholder.say(lang));
                }
            }
        }
        diff
    }
}
