//! What is compared of a program: a set of small features, of which an edit spoils only the nearest.

use std::collections::HashMap;

use super::statements::{Statement, hash};

/// How many of a variable's next statements each one is paired with. A line of dead code put between
/// two of them then leaves the pair.
const SPAN: usize = 3;

/// A digest, with its kind in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature(u64);

#[derive(Clone, Copy)]
enum FeatureKind {
    Statement,
    /// Two statements in a row.
    Sequence,
    /// Two statements that use one variable.
    Link,
    /// A name or a string.
    Word,
}

const KIND_BITS: u64 = 3;

impl Feature {
    fn new(kind: FeatureKind, digest: u64) -> Self {
        Self(digest & !KIND_BITS | kind as u64)
    }

    /// In statements.
    pub fn weight(self) -> f64 {
        if self.0 & KIND_BITS == FeatureKind::Statement as u64 {
            1.0
        } else {
            0.5
        }
    }

    /// Names and strings are evidence when they are shared, but changing them hides nothing.
    pub fn is_structure(self) -> bool {
        self.0 & KIND_BITS < FeatureKind::Word as u64
    }
}

/// In order, each once.
pub fn features(statements: &[Statement]) -> Vec<Feature> {
    let mut features = Vec::new();
    let mut uses: HashMap<u64, Vec<(u64, usize)>> = HashMap::new();
    for statement in statements {
        features.push(Feature::new(FeatureKind::Statement, statement.shape));
        let names = statement.names.iter().map(|(name, _)| name);
        let words = names.chain(&statement.strings);
        features.extend(words.map(|&word| Feature::new(FeatureKind::Word, word)));
        for &(name, role) in &statement.names {
            let (before, this) = (uses.entry(name).or_default(), (statement.shape, role));
            if !before.contains(&this) {
                let link = |&other: &(u64, usize)| hash((other.min(this), other.max(this)));
                let links = before.iter().rev().take(SPAN).map(link);
                features.extend(links.map(|link| Feature::new(FeatureKind::Link, link)));
                before.push(this);
            }
        }
    }
    for pair in statements.windows(2) {
        let digest = hash((pair[0].shape, pair[1].shape));
        features.push(Feature::new(FeatureKind::Sequence, digest));
    }
    features.sort_unstable();
    features.dedup();
    features
}
