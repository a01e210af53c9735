//! Pairs of people whose programs are alike, as a teacher is shown them.

use std::collections::HashMap;

#[derive(Clone, Debug)]
pub struct SimilarPair {
    /// The first is of the class.
    pub authors: [Author; 2],
    /// In the order of the exercises.
    pub matches: Vec<Match>,
}

#[derive(Clone, Debug)]
pub struct Author {
    /// No other author has it.
    pub id: String,
    pub name: String,
    /// In the class, or among the earlier work.
    pub place: usize,
    /// Where earlier work comes from. None for a student of the class.
    pub origin: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub exercise: String,
    /// From 0 to 1.
    pub score: f64,
    /// If both give the same rare wrong answers, how many programs do.
    pub wrong_answers: Option<usize>,
    /// Stands for it in the log, and changes with either's code.
    pub key: String,
}

impl SimilarPair {
    pub fn ids(&self) -> [&str; 2] {
        self.authors.each_ref().map(|author| &*author.id)
    }

    /// Chance explains one exercise, but hardly three.
    pub fn strength(&self) -> f64 {
        1.0 - self
            .matches
            .iter()
            .map(|one| 1.0 - one.score)
            .product::<f64>()
    }
}

/// Groups the pairs that have an author in common, however far removed. Their order is kept.
pub fn clusters<'a>(
    pairs: impl Iterator<Item = &'a SimilarPair> + Clone,
) -> Vec<Vec<&'a SimilarPair>> {
    let mut neighbours: HashMap<&str, Vec<&str>> = HashMap::new();
    for SimilarPair {
        authors: [a, b], ..
    } in pairs.clone()
    {
        neighbours.entry(&a.id).or_default().push(&b.id);
        neighbours.entry(&b.id).or_default().push(&a.id);
    }
    let (mut clusters, mut numbers) = (Vec::new(), HashMap::new());
    for pair in pairs {
        let first = &*pair.authors[0].id;
        if !numbers.contains_key(first) {
            let mut to_visit = vec![first];
            while let Some(id) = to_visit.pop() {
                numbers.insert(id, clusters.len());
                to_visit.extend(neighbours.remove(id).unwrap_or_default());
            }
            clusters.push(Vec::new());
        }
        clusters[numbers[first]].push(pair);
    }
    clusters
}
