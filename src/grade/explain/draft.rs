//! The student's program after some steps of a repair, and how a whole repair is told.

use std::collections::HashSet;

use super::evaluator::Evaluator;
use crate::lang::repair::{NEW_LINE, RepairStep, edited};
use crate::model::outcome::{Fact, Finding, LineEdit, Telling, excerpt};

/// A change longer than this is shown as a diff alone, and not in the sentence.
const MAX_SWAP: usize = 30;
const MAX_INPUT: usize = 60;
/// Each costs a build.
const MAX_UNDONE_LINES: usize = 6;

#[derive(Clone)]
pub struct PartialRepair {
    pub source: String,
    /// From each of the runs or tests that the search steers by.
    pub distances: Vec<usize>,
    /// Each step, with the source that it was made on.
    pub steps: Vec<(RepairStep, String)>,
    /// A step adds something of our own, and so could more easily just fit the tests.
    pub invents: bool,
    /// The steps that change the logic and have no known cause.
    pub unnamed_changes: usize,
    /// The steps that change the text that a statement prints.
    pub wordings: usize,
}

pub enum Progress {
    Repaired(PartialRepair),
    /// The best first.
    Nearer(Vec<PartialRepair>),
}

pub fn line_at(source: &str, at: usize) -> u32 {
    source[..at].matches('\n').count() as u32 + 1
}

/// A draft's source, as it is built.
pub fn runnable(source: &str) -> String {
    source.replace(NEW_LINE, "\n")
}

impl PartialRepair {
    pub fn of(source: &str, distances: Vec<usize>) -> Self {
        Self {
            source: source.to_owned(),
            distances,
            steps: Vec::new(),
            invents: false,
            unnamed_changes: 0,
            wordings: 0,
        }
    }

    pub fn failures(&self) -> usize {
        self.distances
            .iter()
            .filter(|&&distance| distance > 0)
            .count()
    }

    pub fn after_edit(&self, change: &RepairStep, distances: Vec<usize>) -> Self {
        self.after_edits(std::slice::from_ref(change), distances)
    }

    pub fn after_edits(&self, changes: &[RepairStep], distances: Vec<usize>) -> Self {
        let mut draft = self.after(changes, distances);
        draft.unnamed_changes += changes.iter().filter(|one| one.cause.is_none()).count();
        draft
    }

    pub fn after_rewording(&self, steps: &[RepairStep]) -> Self {
        Self {
            wordings: self.wordings + steps.len(),
            ..self.after(steps, Vec::new())
        }
    }

    fn after(&self, steps: &[RepairStep], distances: Vec<usize>) -> Self {
        let mut draft = self.clone();
        draft.source = edited(&self.source, steps.iter().flat_map(|step| &step.edits));
        draft
            .steps
            .extend(steps.iter().map(|step| (step.clone(), self.source.clone())));
        draft.distances = distances;
        draft
    }
}

/// Undoes each earlier step that a later one has made needless.
pub fn without_needless(
    mut draft: PartialRepair,
    is_repaired: impl Fn(&PartialRepair) -> bool,
) -> PartialRepair {
    let lines_of = |(step, source): &(RepairStep, String)| -> HashSet<u32> {
        let lines = step
            .edits
            .iter()
            .map(|edit| line_at(source, edit.range.start)..=line_at(source, edit.range.end));
        lines.flatten().collect()
    };
    let last_base = draft.steps.last().map(|(_, source)| source.clone());
    for at in (0..draft.steps.len().saturating_sub(1)).rev() {
        let own = lines_of(&draft.steps[at]);
        let others = draft
            .steps
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != at);
        let is_apart = others
            .flat_map(|(_, step)| lines_of(step))
            .all(|line| !own.contains(&line));
        if !is_apart || Some(&draft.steps[at].1) == last_base.as_ref() {
            continue;
        }
        let pairs = draft.steps[at]
            .1
            .split_inclusive('\n')
            .zip(draft.source.split_inclusive('\n'));
        let undone: String = pairs
            .zip(1..)
            .map(|((old, new), line)| if own.contains(&line) { old } else { new })
            .collect();
        let mut shorter = PartialRepair {
            source: undone,
            ..draft.clone()
        };
        shorter.steps.remove(at);
        if is_repaired(&shorter) {
            draft = shorter;
        }
    }
    draft
}

/// A change that is made everywhere may be needed on some lines only.
pub fn without_needless_lines(
    original: &str,
    mut draft: PartialRepair,
    is_repaired: impl Fn(&PartialRepair) -> bool,
) -> PartialRepair {
    let (old, new) = (
        original.split_inclusive('\n'),
        draft.source.split_inclusive('\n'),
    );
    let changed = old
        .zip(new)
        .enumerate()
        .filter(|(_, (old, new))| old != new);
    let changed = Vec::from_iter(changed.map(|(at, (old, _))| (at, old)));
    if !(draft.steps.len() + 1..=MAX_UNDONE_LINES).contains(&changed.len()) {
        return draft;
    }
    for (at, old) in changed {
        let lines = draft.source.split_inclusive('\n').enumerate();
        let shorter = PartialRepair {
            source: lines
                .map(|(here, new)| if here == at { old } else { new })
                .collect(),
            ..draft.clone()
        };
        if shorter.source != original && is_repaired(&shorter) {
            draft = shorter;
        }
    }
    draft
}

pub fn repair(evaluator: &Evaluator, repaired: &PartialRepair, students_get: Telling) -> Finding {
    let (mut edits, mut diff) = (Vec::new(), String::new());
    for ((before, after), line) in evaluator
        .source
        .lines()
        .zip(repaired.source.lines())
        .zip(1..)
    {
        if before != after {
            diff += &format!("{line:>4} - {}\n", before.trim_end());
            for added in after.split(NEW_LINE) {
                diff += &format!("{line:>4} + {}\n", added.trim_end());
            }
            edits.push(LineEdit {
                file: evaluator.file.to_owned(),
                line,
                before: before.to_owned(),
                after: runnable(after),
            });
        }
    }
    let (mut shown, mut before, mut after, mut cause) = ("diff", "", "", None);
    if let [(step, base)] = &repaired.steps[..] {
        cause = step.cause;
        if let [edit] = &step.edits[..] {
            let (old, new) = (&base[edit.range.clone()], edit.replacement.as_str());
            if [old, new].iter().all(|text| {
                (1..=MAX_SWAP).contains(&text.trim().len())
                    && !text.contains(NEW_LINE)
                    && *text != ";"
            }) {
                (shown, before, after) = ("swap", old, new);
            }
        }
    }
    let input = evaluator.failing_input();
    let line = edits.first().map(|edit| edit.line);
    let fact = Fact::Repair {
        shown: shown.to_owned(),
        before: before.to_owned(),
        after: after.to_owned(),
        cause,
        has_input: input.as_ref().is_some_and(|input| !input.is_empty()),
        input: excerpt(&input.unwrap_or_default(), MAX_INPUT),
        students_get,
        edits,
        tests_only: !evaluator.has_fresh_inputs() && evaluator.takes_input(),
    };
    fact.at(evaluator.file, line).with_detail(&diff)
}
