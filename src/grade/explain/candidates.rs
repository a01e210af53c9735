//! The changes that are worth trying on a program, the likeliest first.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::draft::line_at;
use super::evaluator::Evaluator;
use super::roundabout::is_roundabout;
use super::trace::Trace;
use crate::lang;
use crate::lang::repair::RepairStep;
use crate::lang::syntax::{self, Edit, MutationKind};

/// In one build. They take most of its time.
const MAX_CHANGES: usize = 900;

/// Classic slips, comparisons, constants, operators, other variables, deletions.
pub fn slips(evaluator: &Evaluator, source: &str, trace: Option<&Trace>) -> Vec<RepairStep> {
    let language = evaluator.setting.exercise.recipe.language;
    let grammar = language
        .grammar()
        .or_else(|| lang::of_file(evaluator.file)?.grammar());
    let mut tokens = grammar
        .map(|grammar| syntax::edits(source, grammar))
        .unwrap_or_default();
    let typed = String::from_iter(evaluator.targets.iter().map(|target| target.input()));
    tokens.retain(|edit| !is_roundabout(source, edit, &typed));
    let of_kind = |fault: MutationKind| {
        let edits = tokens.iter().filter(move |edit| edit.fault == fault);
        edits.cloned().map(RepairStep::from)
    };
    let slips = evaluator
        .repairer
        .iter()
        .flat_map(|repairer| repairer.slips(source));
    let (mut changes, unnamed): (Vec<_>, Vec<_>) = slips.partition(|slip| slip.cause.is_some());
    changes.extend(of_kind(MutationKind::Comparison));
    changes.extend(of_kind(MutationKind::Constant));
    changes.extend(of_kind(MutationKind::Operator));
    changes.extend(unnamed);
    changes.extend(
        evaluator
            .repairer
            .iter()
            .flat_map(|repairer| repairer.unlikely_edits(source)),
    );
    changes.extend(of_kind(MutationKind::Statement));
    changes.extend(everywhere(source, &changes));
    // A stray `- 1` can be made up for elsewhere, but it is the likelier fault.
    let drops_a_one = |change: &RepairStep| {
        let [edit] = &change.edits[..] else {
            return false;
        };
        let rest = source[edit.range.clone()].strip_prefix(&edit.replacement);
        rest.is_some_and(|rest| matches!(&*rest.replace(' ', ""), "+1" | "-1"))
    };
    changes.sort_by_key(|change| (change.cause.is_none(), !drops_a_one(change)));
    allowed(evaluator, source, trace, changes)
}

/// The language's classic slips alone.
pub fn classic(evaluator: &Evaluator, source: &str) -> Vec<RepairStep> {
    let slips = evaluator.repairer.map(|repairer| repairer.slips(source));
    allowed(evaluator, source, None, slips.unwrap_or_default())
}

/// New tests, values and statements.
pub fn inventions(evaluator: &Evaluator, source: &str, trace: Option<&Trace>) -> Vec<RepairStep> {
    let visible = evaluator
        .targets
        .iter()
        .filter(|target| target.is_visible());
    let typed: String = visible.map(|target| target.input()).collect();
    let changes = evaluator
        .repairer
        .map(|repairer| repairer.inventions(source, &typed));
    allowed(evaluator, source, trace, changes.unwrap_or_default())
}

/// Outside given code, and where a failing run may go.
fn allowed(
    evaluator: &Evaluator,
    source: &str,
    trace: Option<&Trace>,
    mut changes: Vec<RepairStep>,
) -> Vec<RepairStep> {
    let squeezed = |line: &str| line.replace(char::is_whitespace, "");
    let given = evaluator
        .setting
        .exercise
        .given()
        .flat_map(|given| given.text.lines());
    let given: HashSet<_> = given.map(squeezed).collect();
    let is_open = |edit: &Edit| {
        let start = source[..edit.range.start]
            .rfind('\n')
            .map_or(0, |at| at + 1);
        let line = source[start..].lines().next().unwrap_or_default();
        !given.contains(&squeezed(line))
    };
    let is_reached = |edit: &Edit| trace.is_none_or(|trace| trace.may_reach(edit.range.start));
    changes
        .retain(|change| change.edits.iter().all(is_open) && change.edits.iter().any(is_reached));
    changes.truncate(MAX_CHANGES);
    changes
}

/// One change, made alike wherever it can be. For a variable, that is along one line.
fn everywhere(source: &str, changes: &[RepairStep]) -> Vec<RepairStep> {
    let mut groups = IndexMap::<_, Vec<Edit>>::new();
    for change in changes.iter().filter(|change| change.cause.is_none()) {
        let [edit] = &change.edits[..] else { continue };
        let old = &source[edit.range.clone()];
        let is_name =
            old.starts_with(char::is_alphabetic) && old.chars().all(char::is_alphanumeric);
        let line = is_name.then(|| line_at(source, edit.range.start));
        let group = groups.entry((old, &edit.replacement, line)).or_default();
        if !old.is_empty() && group.iter().all(|known| known.range != edit.range) {
            group.push(edit.clone());
        }
    }
    let groups = groups.into_values().filter(|group| group.len() > 1);
    groups.map(|edits| RepairStep::of(edits, None)).collect()
}
