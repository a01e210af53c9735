//! Searches small edits of the student's own program, the likeliest first, until every check passes.

use super::batch::Batch;
use super::causes::cause_at;
use super::completion::{Completion, complete, without_garbage};
use super::draft::{
    PartialRepair, Progress, line_at, repair, without_needless, without_needless_lines,
};
use super::evaluator::{Evaluator, Flags};
use super::fit::{Fit, fit};
use super::round::try_edits;
use super::trace::Trace;
use super::{common_ground, functions, observations, signs};
use crate::model::outcome::{Fact, Finding, Telling};
use crate::spec::Scenario;

pub const MAX_STEPS: usize = 3;

struct Search<'a, 'w> {
    evaluator: &'a Evaluator<'w>,
    causes: Vec<Finding>,
}

/// The causes that the search sees on its way, then the repair, or else what the failures have in common.
pub fn search(evaluator: &Evaluator, students_get: Telling) -> Vec<Finding> {
    let mut search = Search {
        evaluator,
        causes: Vec::new(),
    };
    let batch = Batch::new(evaluator);
    let scenarios = &evaluator.setting.exercise.scenarios;
    let repaired = match &batch {
        Some(batch) => batch.search(&mut search.causes),
        None if evaluator.targets.is_empty() && scenarios.iter().any(Scenario::calls_functions) => {
            functions::search(evaluator, &mut search.causes)
        }
        None => {
            let distances = evaluator.guides().into_iter().map(|(_, own)| own);
            search.descend(&PartialRepair::of(evaluator.source, distances.collect()))
        }
    };
    let mut found = search.causes;
    let Some(repaired) = repaired else {
        let observed = batch.and_then(|batch| batch.observations());
        let observed = observed
            .or_else(|| observations::of_runs(evaluator))
            .or_else(|| observations::of_calls(evaluator));
        let claim =
            observed.and_then(|(family, all)| common_ground::find(&family, &all, students_get));
        found.extend(claim.map(Finding::from));
        return found;
    };
    let is_repaired = |draft: &PartialRepair| {
        batch
            .as_ref()
            .is_none_or(|batch| batch.agrees(&draft.source))
            && evaluator.is_repaired(draft)
    };
    let repaired = without_needless(repaired, is_repaired);
    let repaired = without_needless_lines(evaluator.source, repaired, is_repaired);
    let repair = repair(evaluator, &repaired, students_get);
    // A step that was followed on another line has just been shown to be needless.
    if let Fact::Repair { edits, cause, .. } = &repair.fact {
        found.retain(|step| {
            cause.is_none() && edits.iter().any(|edit| Some(edit.line) == step.line)
        });
    }
    found.push(repair);
    found
}

impl Search<'_, '_> {
    /// Wordings come first: with them out of the way, a slip in the logic can show.
    fn descend(&mut self, draft: &PartialRepair) -> Option<PartialRepair> {
        let evaluator = self.evaluator;
        // A wording can do more than its trace foretold, as when it shows more decimals.
        if draft.wordings > 0 && draft.failures() == 0 {
            return match complete(evaluator, draft.clone()) {
                Completion::Repaired(repaired) => Some(repaired),
                Completion::Lead(lead) => self.descend(&lead),
                Completion::Refused => None,
            };
        }
        if draft.steps.len() >= MAX_STEPS || !evaluator.has_budget() {
            return None;
        }
        let trace = Trace::of(evaluator, &draft.source, &draft.distances);
        let mut wordings = Vec::new();
        if let Some(trace) = &trace {
            let sure = fit(evaluator, &draft.source, trace, true);
            if draft.steps.is_empty() && evaluator.targets[0].is_visible() {
                self.causes = signs::of_trace(evaluator, trace, sure.as_ref());
            }
            let is_enough = sure.as_ref().is_some_and(|sure| sure.distance == 0);
            let any = (!is_enough).then(|| fit(evaluator, &draft.source, trace, false));
            wordings = [sure, any.flatten()].into();
        }
        let room = MAX_STEPS - draft.steps.len();
        for fit in wordings
            .iter()
            .flatten()
            .filter(|fit| fit.distance == 0 && fit.steps.len() <= room)
        {
            let reworded = draft.after_rewording(&fit.steps);
            if let Completion::Repaired(repaired) = complete(evaluator, reworded) {
                return Some(repaired);
            }
        }
        let mut wordings = wordings
            .into_iter()
            .map(|fit| fit.filter(|fit| fit.steps.len() < room));
        let (sure, any) = (wordings.next().flatten(), wordings.next().flatten());
        if let Some(repaired) = sure
            .as_ref()
            .and_then(|sure| self.follow(draft, &reworded(evaluator, draft, sure)?))
        {
            return Some(repaired);
        }
        let leads = match try_edits(evaluator, draft, trace.as_ref(), room) {
            Progress::Repaired(repaired) => return Some(repaired),
            Progress::Nearer(leads) => leads,
        };
        leads
            .iter()
            .find_map(|lead| self.follow(draft, lead))
            .or_else(|| {
                let own = draft.distances.iter().take(evaluator.targets.len());
                let before = sure.map_or(own.sum(), |sure| sure.distance);
                let halving =
                    any.filter(|any| 2 * any.distance <= before && evaluator.has_budget())?;
                self.descend(&reworded(evaluator, draft, &halving)?)
            })
            .or_else(|| {
                let is_worth_it =
                    draft.steps.is_empty() && trace.is_some() && evaluator.has_budget();
                self.descend(&is_worth_it.then(|| without_garbage(evaluator, draft))??)
            })
    }

    fn follow(&mut self, before: &PartialRepair, lead: &PartialRepair) -> Option<PartialRepair> {
        self.causes
            .extend(mended_cause(self.evaluator, before, lead));
        self.descend(lead)
    }
}

/// The cause of a step that makes a visible case pass, even if no whole repair follows.
fn mended_cause(
    evaluator: &Evaluator,
    before: &PartialRepair,
    after: &PartialRepair,
) -> Option<Finding> {
    let is_mended = |at: usize| before.distances[at] > 0 && after.distances[at] == 0;
    (0..evaluator.targets.len()).find(|&at| is_mended(at) && evaluator.targets[at].is_visible())?;
    if before.invents || after.invents {
        return None;
    }
    let (step, base) = after.steps.last()?;
    let line = line_at(base, step.edits.first()?.range.start);
    Some(cause_at(
        step.cause?,
        evaluator.file,
        line,
        evaluator.source,
    ))
}

/// The draft with these wordings, if real runs show it to be nearer.
fn reworded(evaluator: &Evaluator, draft: &PartialRepair, fit: &Fit) -> Option<PartialRepair> {
    let mut nearer = draft.after_rewording(&fit.steps);
    let build = evaluator.build_copy(&nearer.source, Flags::Lenient)?;
    nearer.distances = evaluator.distances_of(&build.program)?;
    nearer.distances.truncate(draft.distances.len());
    (nearer.distances.iter().sum::<usize>() < draft.distances.iter().sum()).then_some(nearer)
}
