//! One round of the search: tries every change on a draft, and keeps those that do most.

use super::candidates;
use super::draft::{Draft, Progress};
use super::evaluator::{Evaluator, Flags};
use super::trace::Trace;
use crate::lang::repair::{Change, edited};
use crate::lang::syntax::Fault;
use crate::lang::{Build, Variants};
use crate::model::launch::Variant;

/// Changes of one round that get a build of their own, where the others share one.
const MAX_LONE_BUILDS: usize = 5;
/// Changes of one sweep that seem to mend everything, and are then built and judged.
const MAX_VERIFIED: usize = 4;

struct Round<'a, 'w> {
    evaluator: &'a Evaluator<'w>,
    draft: &'a Draft,
    /// The best slip, then the best invention.
    leads: [Option<Draft>; 2],
}

/// In the last round, only a whole repair is of any use.
pub fn try_edits(
    evaluator: &Evaluator,
    draft: &Draft,
    trace: Option<&Trace>,
    is_last: bool,
) -> Progress {
    if !evaluator.has_budget() {
        return Progress::Nearer(Vec::new());
    }
    let mut round = Round {
        evaluator,
        draft,
        leads: [None, None],
    };
    let slips = candidates::slips(evaluator, &draft.source, trace);
    let scenarios = &evaluator.setting.exercise.scenarios;
    let repaired = if evaluator.targets.is_empty()
        && scenarios.iter().any(|scenario| scenario.calls_functions())
    {
        round.judge_each(&slips)
    } else {
        round.try_all(&slips, trace, is_last)
    };
    match repaired {
        Some(repaired) => Progress::Repaired(repaired),
        None => {
            let mut leads = Vec::from_iter(round.leads.into_iter().flatten());
            leads.sort_by_key(|lead| failures(&lead.distances));
            Progress::Nearer(leads)
        }
    }
}

fn change_of(changes: &[Change], variant: Variant) -> &Change {
    &changes[variant.slot as usize - 1]
}

fn failures(distances: &[usize]) -> usize {
    distances.iter().filter(|&&distance| distance > 0).count()
}

fn rank(distances: &[usize]) -> (usize, usize) {
    (failures(distances), distances.iter().sum())
}

impl Round<'_, '_> {
    /// Where only a driver shows the failure, each change takes a whole judging.
    fn judge_each(&mut self, changes: &[Change]) -> Option<Draft> {
        let mut affordable = changes.iter().take_while(|_| self.evaluator.has_budget());
        affordable.find_map(|change| self.consider(change, Vec::new(), false))
    }

    fn try_all(&mut self, slips: &[Change], trace: Option<&Trace>, is_last: bool) -> Option<Draft> {
        let evaluator = self.evaluator;
        let Some(variants) = evaluator.variants(&self.draft.source, slips) else {
            // With nothing to steer by and a build for each edit, the budget would buy too few.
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
                slip.edits[0].fault != Fault::Statement,
            )
        });
        lone.truncate(MAX_LONE_BUILDS);
        let (named, unnamed) = lone.split_at(lone.partition_point(|slip| slip.cause.is_some()));
        self.try_held(slips, &variants)
            .or_else(|| named.iter().find_map(|slip| self.build_alone(slip)))
            .or_else(|| self.invent(trace, is_last))
            .or_else(|| unnamed.iter().find_map(|slip| self.build_alone(slip)))
    }

    fn try_held(&mut self, slips: &[Change], variants: &Variants) -> Option<Draft> {
        let evaluator = self.evaluator;
        let held = Vec::from_iter((0..slips.len()).flat_map(|at| variants.of(at)));
        if let Some(swept) = evaluator.sweep(variants, &held, &self.draft.distances, false) {
            return self.choose(slips, variants, swept, false);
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

    /// Among so many changes some fit a few tests by chance, so this takes a reference to check them by.
    fn invent(&mut self, trace: Option<&Trace>, is_last: bool) -> Option<Draft> {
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
        let swept = evaluator.sweep(&variants, &all, &self.draft.distances, is_last)?;
        self.choose(&changes, &variants, swept, true)
    }

    /// Of the variants that a sweep kept, those that agree most with the reference come first.
    fn choose(
        &mut self,
        changes: &[Change],
        variants: &Variants,
        mut swept: Vec<(Variant, Vec<usize>)>,
        invents: bool,
    ) -> Option<Draft> {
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
        ranked.sort_by_key(|((_, distances), misses)| (*misses, rank(distances)));
        let tracer = evaluator.tracer?;
        ranked
            .into_iter()
            .take(MAX_VERIFIED)
            .find_map(|((variant, distances), _)| {
                let change = tracer.filled(change_of(changes, variant), variant.filling);
                self.consider(&change, distances, invents)
            })
    }

    fn build_alone(&mut self, change: &Change) -> Option<Draft> {
        let evaluator = self.evaluator;
        if !evaluator.has_budget() {
            return None;
        }
        let build =
            evaluator.build_copy(&edited(&self.draft.source, &change.edits), Flags::Lenient)?;
        self.run(change, &build)
    }

    fn run(&mut self, change: &Change, build: &Build) -> Option<Draft> {
        let evaluator = self.evaluator;
        if !evaluator.has_budget() {
            return None;
        }
        let distances = if evaluator.targets.is_empty() {
            evaluator.plays_well(build).then(Vec::new)?
        } else {
            evaluator.improvement(&build.program, &self.draft.distances)?
        };
        self.consider(change, distances, false)
    }

    /// Returns a whole repair, and keeps the best of the rest.
    fn consider(&mut self, change: &Change, distances: Vec<usize>, invents: bool) -> Option<Draft> {
        let mut next = self.draft.after_edit(change, distances);
        next.invents |= invents;
        if failures(&next.distances) == 0 {
            return self.evaluator.is_repaired(&next).then_some(next);
        }
        let lead = &mut self.leads[usize::from(invents)];
        let is_best = lead
            .as_ref()
            .is_none_or(|lead| rank(&next.distances) < rank(&lead.distances));
        if is_best && is_real_progress(&self.draft.distances, &next.distances, change) {
            *lead = Some(next);
        }
        None
    }
}

/// Some edit always brings an output a little nearer by chance, and three such would only fit the tests.
fn is_real_progress(before: &[usize], after: &[usize], change: &Change) -> bool {
    let (far, near): (usize, usize) = (before.iter().sum(), after.iter().sum());
    failures(after) < failures(before) || 2 * near <= far || (change.cause.is_some() && near < far)
}
