//! Narrows thousands of variants down to the few that are worth a real run.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::evaluator::Evaluator;
use super::probes::Reach;
use super::targets::RepairTarget;
use crate::lang::Variants;
use crate::model::launch::Variant;
use crate::run::{Sweep, SweptRun};

/// In conditions tested.
const WORK_OF_A_SWEEP: usize = 30_000_000;
const WORK_OF_A_RUN: usize = 100_000;
const RUNS_TO_START: usize = 5;
/// Variants that go on from one target to the next: the nearest so far.
const MAX_KEPT: usize = 1500;
const MAX_PROBED: usize = 200;
/// Probes that rank the variants. The one that is chosen meets them all.
const RANKING_PROBES: usize = 20;

impl Evaluator<'_> {
    /// The variants that bring the first failing guide nearer and spoil none that passed, each with its
    /// distances. `None` if this program cannot be swept.
    pub fn sweep(
        &self,
        variants: &Variants,
        all: &[Variant],
        before: &[usize],
        must_mend_all: bool,
    ) -> Option<Vec<(Variant, Vec<usize>)>> {
        let first = before.iter().position(|&distance| distance > 0)?;
        let guides = self.guides();
        let with_unedited = [&[Variant::default()], all].concat();
        let distances = self.distances_in_sweep(variants, &with_unedited, guides[first].0)?;
        // A sweep does not see what a program does other than by the C library's streams.
        if *distances.first()? == 0
            || (distances[0] != before[first]
                && distances.iter().all(|&other| other == distances[0]))
        {
            return None;
        }
        let is_nearer =
            |distance: usize| distance == 0 || (!must_mend_all && distance < distances[0]);
        let mut kept = Vec::from_iter(
            (0..)
                .zip(&distances[1..])
                .filter(|&(_, &distance)| is_nearer(distance)),
        );
        kept.sort_by_key(|&(_, distance)| distance);
        kept.truncate(MAX_KEPT);
        kept.sort();
        let with_first = |(at, &distance): (usize, _)| {
            let mut after = before.to_vec();
            after[first] = distance;
            (all[at], after)
        };
        let mut kept = Vec::from_iter(kept.into_iter().map(with_first));
        for at in (0..before.len()).filter(|&at| at != first) {
            let left = Vec::from_iter(kept.iter().map(|(variant, _)| *variant));
            let mut distances = self
                .distances_in_sweep(variants, &left, guides[at].0)
                .into_iter()
                .flatten();
            kept.retain_mut(|(_, after)| {
                let distance = distances
                    .next()
                    .filter(|&distance| distance == 0 || (before[at] > 0 && !must_mend_all));
                distance.inspect(|&distance| after[at] = distance).is_some()
            });
        }
        Some(kept)
    }

    /// With no expected text to steer by: the variants that change what the judge's runs print and never
    /// die, those that change least first. Of those that act alike, one is kept.
    pub fn least_changes(&self, variants: &Variants, all: &[Variant]) -> Option<Vec<Variant>> {
        let mut kept = Vec::from_iter(
            all.iter()
                .map(|&variant| (variant, 0, DefaultHasher::new())),
        );
        for own in self.own_runs() {
            let left = Vec::from_iter(kept.iter().map(|(variant, ..)| *variant));
            let seen = self.in_sweep(variants, &left, own, |run| {
                let mut hasher = DefaultHasher::new();
                run.hash(&mut hasher);
                run.is_waiting
                    .map(|_| (own.distance_of_swept(run), hasher.finish()))
            });
            let mut seen = seen?.into_iter();
            kept.retain_mut(|(_, change, behaviour)| {
                let seen = seen.next().flatten();
                seen.inspect(|(distance, hash)| {
                    *change += distance;
                    hash.hash(behaviour);
                })
                .is_some()
            });
        }
        let mut known = HashSet::new();
        kept.retain(|(_, change, behaviour)| *change > 0 && known.insert(behaviour.finish()));
        kept.sort_by_key(|(_, change, _)| *change);
        Some(kept.into_iter().map(|(variant, ..)| variant).collect())
    }

    /// For each variant: whether a probe that the exercise surely allows is seen to refute it, and on how
    /// many it is not seen to agree with the reference.
    pub fn probes_missed(&self, variants: &Variants, all: &[Variant]) -> Vec<(bool, usize)> {
        let probed = &all[..all.len().min(MAX_PROBED)];
        let probes = if all.len() > 1 { self.probes() } else { &[] };
        let probes = &probes[..probes.len().min(RANKING_PROBES)];
        let mut misses = vec![(false, probes.len()); all.len()];
        for probe in probes {
            let measure = |run: SweptRun| {
                let distance = probe.target.distance_of_swept(run);
                (run.is_waiting.is_some(), distance == 0)
            };
            let seen = self.in_sweep(variants, probed, &probe.target, measure);
            for (missed, (has_ended, agrees)) in misses.iter_mut().zip(seen.into_iter().flatten()) {
                missed.0 |= has_ended && !agrees && probe.reach == Reach::Within;
                missed.1 -= usize::from(agrees);
            }
        }
        misses
    }

    pub fn distances_in_sweep(
        &self,
        variants: &Variants,
        all: &[Variant],
        target: &RepairTarget,
    ) -> Option<Vec<usize>> {
        self.in_sweep(variants, all, target, |run| target.distance_of_swept(run))
    }

    /// Measures as many variants as the work of one sweep pays for.
    fn in_sweep<T: Copy>(
        &self,
        variants: &Variants,
        all: &[Variant],
        target: &RepairTarget,
        measure: impl Fn(SweptRun) -> T,
    ) -> Option<Vec<T>> {
        self.tracer?;
        let sweep = Sweep {
            setup: &target.setup,
            inputs: &target.inputs,
            most_output: 2 * target.expected_length() + 200,
            work: WORK_OF_A_SWEEP.min(all.len() * WORK_OF_A_RUN / 4),
        };
        let swept = sweep.run(
            &**self.setting.launcher,
            &variants.get(Variant::default()).program,
            all,
        )?;
        // Most variants print one of a few things.
        let (mut known, mut work) = (HashMap::new(), 0);
        let measures = Vec::from_iter(swept.runs().map(|(run, own_work)| {
            work += own_work;
            *known.entry(run).or_insert_with(|| measure(run))
        }));
        self.spend(RUNS_TO_START + work / WORK_OF_A_RUN + known.len() / 50);
        Some(measures)
    }
}
