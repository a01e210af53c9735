//! Scores the programs of one exercise against each other, by what they share and few others have.
//!
//! The constants were chosen on C-Pack-IPAs and Refactory, with scripted disguises.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::features::Feature;

/// In statements. It is added to a program's size, so that a short one never scores high.
const CHANCE: f64 = 15.0;
/// What the same rare wrong answers weigh, in statements. They at most double what the code shares,
/// since two natural answers can hold the same natural slip.
const WRONG_ANSWERS: f64 = 8.0;
/// So many may share a feature, or wrong answers, whatever the size of the class.
const SMALL_RING: usize = 4;
/// Each program is paired with this many others at most, so that a ring of 100 is not 5,000 pairs.
const MOST_NEIGHBOURS: usize = 8;

pub struct Fingerprint {
    pub features: Vec<Feature>,
    /// It is in no pair.
    pub is_trivial: bool,
    /// A digest.
    pub wrong_answers: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Score {
    pub value: f64,
    /// If both give the same rare wrong answers, how many programs do.
    pub wrong_answers: Option<usize>,
}

pub struct FeatureIndex<'a> {
    programs: &'a [Fingerprint],
    /// Each feature that counts, with its weight and the programs that have it.
    features: HashMap<Feature, (f64, Vec<u32>)>,
    /// The weight of each program's structure.
    sizes: Vec<f64>,
}

impl<'a> FeatureIndex<'a> {
    pub fn new(programs: &'a [Fingerprint]) -> Self {
        let mut features: HashMap<_, (f64, Vec<u32>)> = HashMap::new();
        for (program, number) in programs.iter().zip(0..) {
            for &feature in &program.features {
                features.entry(feature).or_default().1.push(number);
            }
        }
        let count = programs.len();
        features.retain(|_, (_, holders)| holders.len() <= SMALL_RING.max(count / 2));
        let rarity = |holders: usize| ((count + 1) as f64 / holders.max(2) as f64).ln();
        for (feature, (weight, holders)) in &mut features {
            *weight = feature.weight() * rarity(holders.len()) / rarity(2);
        }
        let size = |program: &Fingerprint| {
            let structure = program.features.iter().filter(|one| one.is_structure());
            structure.filter_map(|one| Some(features.get(one)?.0)).sum()
        };
        Self {
            programs,
            sizes: programs.iter().map(size).collect(),
            features,
        }
    }

    /// Against every program. It is a share of the smaller one, so dead code hides nothing.
    pub fn scores(&self, of: usize) -> Vec<Score> {
        let own = &self.programs[of];
        let mut shared = vec![[0.0; 2]; self.programs.len()];
        for feature in &own.features {
            if let Some((weight, holders)) = self.features.get(feature) {
                let part = usize::from(!feature.is_structure());
                for &other in holders {
                    shared[other as usize][part] += weight;
                }
            }
        }
        let errs_alike = |other: &Fingerprint| {
            own.wrong_answers.is_some() && other.wrong_answers == own.wrong_answers
        };
        let erring = self.programs.iter().filter(|one| errs_alike(one)).count();
        let is_rare =
            erring <= SMALL_RING.max(self.programs.len() / 30) && erring * 2 <= self.programs.len();
        let score = |(other, [structure, words]): (usize, [f64; 2])| {
            let wrong_answers = (is_rare && errs_alike(&self.programs[other])).then_some(erring);
            let more = words + wrong_answers.map_or(0.0, |_| WRONG_ANSWERS.min(structure));
            let value =
                (structure + more) / (self.sizes[of].min(self.sizes[other]) + more + CHANCE);
            Score {
                value: (value * 1000.0).round() / 1000.0,
                wrong_answers,
            }
        };
        shared.into_iter().enumerate().map(score).collect()
    }

    /// A small class says little of what is usual, and a large one has more pairs that are alike by chance.
    fn threshold(&self) -> f64 {
        let doublings = (self.programs.len() as f64 / 20.0).log2();
        0.37 + (0.015 * doublings).max(-0.04 * doublings)
    }

    /// The pairs that are worth a look, the lower number first.
    pub fn pairs(
        &self,
        may_pair: impl Fn(usize, usize) -> bool + Sync,
    ) -> BTreeMap<(usize, usize), Score> {
        let threshold = self.threshold();
        let nearest = |one: usize| {
            let mut near: Vec<_> = self.scores(one).into_iter().enumerate().collect();
            near.retain(|&(other, score)| {
                score.value >= threshold
                    && other != one
                    && !self.programs[other].is_trivial
                    && may_pair(one, other)
            });
            near.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
            let near = near.into_iter().take(MOST_NEIGHBOURS);
            near.map(move |(other, score)| ((one.min(other), one.max(other)), score))
        };
        (0..self.programs.len())
            .into_par_iter()
            .filter(|&one| !self.programs[one].is_trivial)
            .flat_map_iter(nearest)
            .collect()
    }
}
