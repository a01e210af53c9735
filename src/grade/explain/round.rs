//! One round of the search: tries every change on a draft, and keeps those that do most.

use super::candidates;
use super::completion::{Completion, complete, unsets_a_variable};
use super::draft::{PartialRepair, Progress};
use super::evaluator::{Evaluator, Flags};
use super::trace::Trace;
use crate::lang::repair::{RepairStep, edited};
use crate::lang::syntax::{Edit, MutationKind};
use crate::lang::{Build, Variants};
use crate::model::launch::Variant;

/// Changes of one round that get a build of their own, where the others share one.
const MAX_LONE_BUILDS: usize = 5;
/// Changes of one sweep that seem to mend everything, and are then built and judged.
const MAX_VERIFIED: usize = 4;
const MAX_PAIRS: usize = 60_000;

struct Round<'a, 'w> {
    evaluator: &'a Evaluator<'w>,
    draft: &'a PartialRepair,
    /// How many more steps a repair may take.
    room: usize,
    /// The best of each kind.
    leads: [Option<PartialRepair>; 3],
    /// The slips that mend every guide by themselves, and are no repair.
    refuted: Vec<Vec<Edit>>,
}

#[derive(Clone, Copy, PartialEq)]
enum StepKind {
    Slip,
    Invention,
    TwoSlips,
}

pub fn try_edits(
    evaluator: &Evaluator,
    draft: &PartialRepair,
    trace: Option<&Trace>,
    room: usize,
) -> Progress {
    if !evaluator.has_budget() {
        return Progress::Nearer(Vec::new());
    }
    let mut round = Round {
        evaluator,
        draft,
        room,
        leads: Default::default(),
        refuted: Vec::new(),
    };
    match round.try_all(&candidates::slips(evaluator, &draft.source, trace), trace) {
        Some(repaired) => Progress::Repaired(repaired),
        None => {
            let mut leads = Vec::from_iter(round.leads.into_iter().flatten());
            let known = draft.distances.len();
            leads.sort_by_key(|lead| (failures(&lead.distances[..known]), lead.steps.len()));
            leads.dedup_by(|one, other| one.distances == other.distances);
            Progress::Nearer(leads)
        }
    }
}

fn change_of(changes: &[RepairStep], variant: Variant) -> &RepairStep {
    &changes[Variants::changes_of(variant).next().unwrap_or(0)]
}

fn failures(distances: &[usize]) -> usize {
    distances.iter().filter(|&&distance| distance > 0).count()
}

fn rank(distances: &[usize]) -> (usize, usize) {
    (failures(distances), distances.iter().sum())
}

impl Round<'_, '_> {
    fn try_all(&mut self, slips: &[RepairStep], trace: Option<&Trace>) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        // With nothing to steer by and no sweep, each edit takes a whole game, and the budget buys too few.
        if evaluator.targets.is_empty() && evaluator.tracer.is_none() {
            return None;
        }
        let variants = evaluator.variants(&self.draft.source, slips);
        let Some(variants) = variants.filter(|variants| self.is_faithful(variants)) else {
            if evaluator.targets.is_empty() {
                return None;
            }
            return slips.iter().find_map(|slip| self.build_alone(slip));
        };
        let lone = (0..slips.len()).filter(|&at| variants.of(at).is_none());
        let mut lone = Vec::from_iter(lone.map(|at| &slips[at]));
        // What stands before the first function, such as a constant's definition, is seldom the slip.
        lone.sort_by_key(|slip| {
            (
                slip.cause.is_none(),
                slip.edits[0].fault != MutationKind::Statement,
            )
        });
        lone.truncate(MAX_LONE_BUILDS);
        let (named, unnamed) = lone.split_at(lone.partition_point(|slip| slip.cause.is_some()));
        self.try_held(slips, &variants)
            .or_else(|| named.iter().find_map(|slip| self.build_alone(slip)))
            .or_else(|| self.invent(trace))
            .or_else(|| self.try_pairs(slips, &variants))
            .or_else(|| unnamed.iter().find_map(|slip| self.build_alone(slip)))
    }

    /// Variants stop a long loop early, which may not be the program's fault. A sweep sees that by itself.
    fn is_faithful(&self, variants: &Variants) -> bool {
        let (evaluator, unedited) = (self.evaluator, variants.get(Variant::default()));
        evaluator.tracer.is_some()
            || evaluator.hit_a_limit
            || (evaluator.distances_of(&unedited.program))
                .is_some_and(|own| own.starts_with(&self.draft.distances))
    }

    fn try_held(&mut self, slips: &[RepairStep], variants: &Variants) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        let held = Vec::from_iter((0..slips.len()).flat_map(|at| variants.of(at)));
        if let Some(swept) = evaluator.sweep(variants, &held, &self.draft.distances, false) {
            let whole = swept.iter().filter(|(_, after)| failures(after) == 0);
            self.refuted = whole
                .map(|(variant, _)| change_of(slips, *variant).edits.clone())
                .collect();
            return self.choose(slips, variants, swept, StepKind::Slip);
        }
        let likeliest = evaluator
            .targets
            .is_empty()
            .then(|| evaluator.least_changes(variants, &held));
        let mut held = likeliest.flatten().unwrap_or(held);
        held.sort_by_key(|&variant| change_of(slips, variant).cause.is_none());
        held.into_iter()
            .find_map(|variant| self.run(change_of(slips, variant), &variants.get(variant)))
    }

    /// Two slips can hide each other, so that neither brings the output nearer alone. Like inventions,
    /// so many pairs need a reference.
    fn try_pairs(&mut self, slips: &[RepairStep], variants: &Variants) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        let places = evaluator.tracer?.places(&self.draft.source);
        if self.room < 2 || !evaluator.has_budget() || evaluator.probes().is_empty() {
            return None;
        }
        // One slip can also keep a run from reaching the other.
        let all = candidates::slips(evaluator, &self.draft.source, None);
        if all.len() > slips.len() + slips.len() / 4 {
            let variants = evaluator.variants(&self.draft.source, &all)?;
            return self.try_pairs(&all, &variants);
        }
        let homes_of = |slip: &RepairStep| {
            let home = |at: usize| {
                let mut around = places
                    .iter()
                    .filter(|place| place.start <= at && at <= place.end);
                around.next().map_or(at, |place| place.start)
            };
            Vec::from_iter(slip.edits.iter().map(|edit| home(edit.range.start)))
        };
        let held = slips.iter().enumerate().filter_map(|(at, slip)| {
            let variant = variants.of(at)?;
            (!self.refuted.contains(&slip.edits)).then(|| (variant, homes_of(slip)))
        });
        let held = Vec::from_iter(held);
        // The likeliest slips meet first.
        let pairs = (0..held.len()).flat_map(|later| (0..later).map(move |at| (at, later)));
        let pairs = pairs.filter_map(|(one, other)| {
            let (mut first, mut second) = (&held[one], &held[other]);
            if second.1.len() > 1 {
                (first, second) = (second, first);
            }
            let is_apart = matches!(second.1[..], [home] if !first.1.contains(&home));
            is_apart.then(|| Variants::both(first.0, second.0))
        });
        let pairs = Vec::from_iter(pairs.take(MAX_PAIRS));
        let swept = evaluator.sweep(variants, &pairs, &self.draft.distances, self.room == 2)?;
        self.choose(slips, variants, swept, StepKind::TwoSlips)
    }

    /// Among so many changes some fit a few tests by chance, so this takes a reference to check them by.
    fn invent(&mut self, trace: Option<&Trace>) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        if evaluator.tracer.is_none() || !evaluator.has_budget() || evaluator.probes().is_empty() {
            return None;
        }
        let changes = candidates::inventions(evaluator, &self.draft.source, trace);
        let variants = evaluator.variants(&self.draft.source, &changes)?;
        let mut all = Vec::new();
        for (change, variant) in changes
            .iter()
            .enumerate()
            .flat_map(|(at, change)| Some((change, variants.of(at)?)))
        {
            match &change.blanks {
                Some(blanks) => all.extend(
                    blanks
                        .fillings
                        .iter()
                        .map(|&filling| Variant { filling, ..variant }),
                ),
                None => all.push(variant),
            }
        }
        // In the last round, only a whole repair is of any use.
        let swept = evaluator.sweep(&variants, &all, &self.draft.distances, self.room == 1)?;
        self.choose(&changes, &variants, swept, StepKind::Invention)
    }

    /// Of the variants that a sweep kept, those that agree most with the reference come first.
    fn choose(
        &mut self,
        changes: &[RepairStep],
        variants: &Variants,
        mut swept: Vec<(Variant, Vec<usize>)>,
        kind: StepKind,
    ) -> Option<PartialRepair> {
        let (evaluator, before) = (self.evaluator, &self.draft.distances);
        swept.retain(|(variant, after)| {
            is_real_progress(before, after, change_of(changes, *variant))
        });
        let fewest = swept
            .iter()
            .map(|(_, distances)| failures(distances))
            .min()?;
        swept.retain(|(_, distances)| failures(distances) == fewest);
        let misses = evaluator.probes_missed(
            variants,
            &Vec::from_iter(swept.iter().map(|(variant, _)| *variant)),
        );
        let mut ranked = Vec::from_iter(swept.into_iter().zip(misses));
        let is_refuted = |(_, (is_refuted, _)): &(_, (bool, _))| fewest == 0 && *is_refuted;
        ranked.sort_by_key(|one @ ((_, distances), (_, misses))| {
            (is_refuted(one), *misses, rank(distances))
        });
        let (tracer, mut known) = (evaluator.tracer?, before.len());
        for _ in 0..MAX_VERIFIED {
            let ((variant, distances), _) = (!ranked.is_empty()).then(|| ranked.remove(0))?;
            let filled = |at: usize| tracer.filled(&changes[at], variant.filling);
            let made = Vec::from_iter(Variants::changes_of(variant).map(filled));
            if let Some(repaired) = self.consider(&made, distances, kind) {
                return Some(repaired);
            }
            // What refuted one most likely refutes others, and a sweep shows that with no build.
            ranked.retain(|one| !is_refuted(one));
            for (counterexample, _) in evaluator
                .guides()
                .into_iter()
                .skip(known)
                .filter(|_| fewest == 0)
            {
                let left = Vec::from_iter(ranked.iter().map(|((variant, _), _)| *variant));
                let distances = evaluator.distances_in_sweep(variants, &left, counterexample);
                let mut distances = distances.into_iter().flatten();
                ranked.retain(|_| distances.next().is_none_or(|distance| distance == 0));
                known += 1;
            }
        }
        None
    }

    fn build_alone(&mut self, change: &RepairStep) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        if !evaluator.has_budget() {
            return None;
        }
        let build =
            evaluator.build_copy(&edited(&self.draft.source, &change.edits), Flags::Lenient)?;
        self.run(change, &build)
    }

    fn run(&mut self, change: &RepairStep, build: &Build) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        if !evaluator.has_budget() {
            return None;
        }
        let distances = if evaluator.targets.is_empty() {
            evaluator.plays_well(build).then(Vec::new)?
        } else {
            evaluator.improvement(&build.program, &self.draft.distances)?
        };
        // That spares a build.
        let next = self.draft.after_edit(change, Vec::new());
        if failures(&distances) == 0 && evaluator.refuting_probe(&build.program, &next).is_some() {
            return None;
        }
        self.consider(std::slice::from_ref(change), distances, StepKind::Slip)
    }

    /// Returns a whole repair, and keeps the best of the rest.
    fn consider(
        &mut self,
        made: &[RepairStep],
        distances: Vec<usize>,
        kind: StepKind,
    ) -> Option<PartialRepair> {
        let mut next = self.draft.after_edits(made, distances);
        next.invents |= kind != StepKind::Slip;
        if unsets_a_variable(self.evaluator, [self.draft, &next]) {
            return None;
        }
        if failures(&next.distances) == 0 {
            next = match complete(self.evaluator, next) {
                Completion::Repaired(repaired) => return Some(repaired),
                Completion::Lead(lead) => lead,
                Completion::Refused => return None,
            };
        }
        let (lead, before) = (&mut self.leads[kind as usize], &self.draft.distances);
        let after = &next.distances[..before.len()];
        let is_best = lead
            .as_ref()
            .is_none_or(|lead| rank(after) < rank(&lead.distances[..before.len()]));
        if is_best && is_real_progress(before, after, made.first()?) {
            *lead = Some(next);
        }
        None
    }
}

/// Some edit always brings an output a little nearer by chance, and three such would only fit the tests.
fn is_real_progress(before: &[usize], after: &[usize], change: &RepairStep) -> bool {
    let (far, near): (usize, usize) = (before.iter().sum(), after.iter().sum());
    failures(after) < failures(before) || 2 * near <= far || (change.cause.is_some() && near < far)
}
