//! Searches small edits of the student's own program, the likeliest first, until every check passes.

use std::collections::HashSet;

use super::causes::{cause_at, look_up};
use super::fit::{Fit, fit};
use super::trace::Trace;
use super::workshop::{Flags, Workshop};
use crate::lang::mending::{Change, FIRST_VARIANT_LINE, edited};
use crate::lang::syntax::{self, Edit, Fault};
use crate::lang::{self, Build};
use crate::outcome::{Fact, Finding, LineEdit, NO_CAUSE, Telling, excerpt};

const MAX_STEPS: usize = 3;
/// Edits in one switched build.
const MAX_VARIANTS: usize = 500;
/// Builds of it, as edits that do not compile are taken out.
const SWITCH_ATTEMPTS: usize = 3;
/// Edits of one round that need a build of their own, where the others share one.
const MAX_LONE_BUILDS: usize = 14;
const MAX_CAUSES: usize = 2;
/// A change longer than this is shown as a diff alone, and not in the sentence.
const MAX_SWAP: usize = 30;
const FILLER: &str = "\u{fffd}\u{fffd}\u{fffd}\u{fffd}";
const MAX_INPUT: usize = 60;

/// The program after some steps.
#[derive(Clone)]
struct Draft {
    source: String,
    distances: Vec<usize>,
    /// Each step, with the source that it was made on.
    steps: Vec<(Change, String)>,
}

enum Progress {
    Repaired(Draft),
    Nearer(Draft),
    None,
}

/// The repair, or failing that the causes that the search has seen for itself.
pub fn search(
    workshop: &Workshop,
    source: &str,
    build: &Build,
    students_get: Telling,
) -> Vec<Finding> {
    let mut draft = Draft {
        source: source.to_owned(),
        distances: workshop.distances.clone(),
        steps: Vec::new(),
    };
    let mut causes = Vec::new();
    while draft.steps.len() < MAX_STEPS && workshop.has_budget() {
        let trace = Trace::of(workshop, &draft.source, &draft.distances);
        let mut progress = Progress::None;
        if let Some(trace) = &trace {
            let sure = fit(workshop, &draft.source, trace, true);
            if draft.steps.is_empty() && workshop.targets[0].is_visible() {
                causes = seen_causes(workshop, source, build, trace, sure.as_ref());
            }
            progress = reword(workshop, &draft, trace, sure);
        }
        if let Progress::None = progress {
            progress = try_edits(workshop, &draft, trace.as_ref());
        }
        match progress {
            Progress::Repaired(repaired) => {
                let repair = repair(
                    workshop,
                    source,
                    &without_needless(workshop, repaired),
                    students_get,
                );
                // What is wrong on other lines has just been shown to cost nothing.
                causes.retain(|cause| cause.line == repair.line && !repair.fact.names_a_cause());
                causes.truncate(1);
                causes.push(repair);
                return causes;
            }
            Progress::Nearer(nearer) => {
                causes.extend(mended_cause(workshop, source, &draft, &nearer));
                draft = nearer;
            }
            Progress::None => break,
        }
    }
    causes.extend(overflow(workshop, source, build));
    let mut lines = HashSet::new();
    causes.retain(|cause| lines.insert(cause.line));
    causes.truncate(MAX_CAUSES);
    causes
}

fn line_at(source: &str, at: usize) -> u32 {
    source[..at].matches('\n').count() as u32 + 1
}

fn seen_causes(
    workshop: &Workshop,
    source: &str,
    build: &Build,
    trace: &Trace,
    sure: Option<&Fit>,
) -> Vec<Finding> {
    let mut causes = Vec::new();
    let mut end_of_line = vec![0];
    end_of_line.extend(source.match_indices('\n').map(|(at, _)| at));
    for warning in &build.findings {
        if let (Fact::CompilerWarning { text }, Some(line)) = (&warning.fact, warning.line)
            && warning.file.as_deref() == Some(workshop.file)
            && trace.passes_by(
                end_of_line
                    .get(line as usize)
                    .copied()
                    .unwrap_or(source.len()),
            )
        {
            causes.extend(look_up(text, workshop.file, line, source));
        }
    }
    if let Some((place, variables)) = trace.endless_loop.as_ref().filter(|_| workshop.hit_a_limit) {
        let id = if variables.is_empty() {
            "endless-loop"
        } else {
            "endless-loop-with"
        };
        let line = line_at(source, trace.places[*place].start);
        causes.push(cause_at(id, variables, "", workshop.file, line, source));
    }
    // The filler of a local array is not UTF-8, so it shows when a string runs on into it.
    let mut chunks = trace.outputs[0].iter().flatten();
    if let Some(place) = chunks
        .find(|chunk| chunk.text.contains(FILLER))
        .and_then(|chunk| chunk.place)
    {
        let line = line_at(source, trace.places[place].start);
        causes.push(cause_at(
            "unterminated-string",
            "",
            "",
            workshop.file,
            line,
            source,
        ));
    }
    // A wording may have been drawn from any target.
    let sure = sure.filter(|_| workshop.targets.iter().all(|target| target.is_visible()));
    for step in sure.iter().flat_map(|fit| &fit.steps) {
        if let (Some(id), Some(edit)) = (step.cause, step.edits.first()) {
            causes.push(cause_at(
                id,
                "",
                "",
                workshop.file,
                line_at(source, edit.range.start),
                source,
            ));
        }
    }
    if let Some(place) = trace
        .wrong_spacing(&workshop.targets[0])
        .filter(|_| causes.is_empty())
    {
        let line = line_at(source, trace.places[place].start);
        causes.push(cause_at(
            "wrong-spacing",
            "",
            "",
            workshop.file,
            line,
            source,
        ));
    }
    causes
}

/// The cause of a step that makes a visible case pass, even if no whole repair follows.
fn mended_cause(
    workshop: &Workshop,
    source: &str,
    before: &Draft,
    after: &Draft,
) -> Option<Finding> {
    let is_mended = |at: usize| before.distances[at] > 0 && after.distances[at] == 0;
    (0..workshop.targets.len()).find(|&at| is_mended(at) && workshop.targets[at].is_visible())?;
    let (step, base) = after.steps.last()?;
    let line = line_at(base, step.edits.first()?.range.start);
    Some(cause_at(step.cause?, "", "", workshop.file, line, source))
}

/// A build of its own, made only if the failing run prints a number that could have wrapped round.
fn overflow(workshop: &Workshop, source: &str, build: &Build) -> Option<Finding> {
    let target = workshop
        .targets
        .first()
        .filter(|target| target.is_visible() && workshop.mender.is_some())?;
    let words = |record: &crate::run::Record| {
        let turns = record.turns.iter().map(|turn| turn.output.as_str());
        turns
            .chain([record.errors.as_str()])
            .collect::<Vec<_>>()
            .join("\n")
    };
    let printed = crate::dialogue::numbers(&words(&workshop.run(&build.program, target)?));
    printed.iter().find(|number| number.value.abs() >= 1e6)?;
    let checked = workshop.build(source, Flags::Overflow).ok()?;
    let said = words(&workshop.run(&checked.program, target)?);
    let (place, report) = said.split_once(": runtime error: ")?;
    let line = place.rsplit(':').nth(1)?.parse().ok()?;
    // Such an operand is the filler of a variable that was never set, which has its own hint.
    let is_unset = ["-16843010", "-1431655766"]
        .iter()
        .any(|filler| report.contains(filler));
    look_up(
        report.lines().next().filter(|_| !is_unset)?,
        workshop.file,
        line,
        source,
    )
}

impl Draft {
    fn after(&self, steps: &[Change], distances: Vec<usize>) -> Self {
        let mut draft = self.clone();
        draft.source = edited(&self.source, steps.iter().flat_map(|step| &step.edits));
        draft
            .steps
            .extend(steps.iter().map(|step| (step.clone(), self.source.clone())));
        draft.distances = distances;
        draft
    }
}

fn reword(workshop: &Workshop, draft: &Draft, trace: &Trace, sure: Option<Fit>) -> Progress {
    let room = MAX_STEPS - draft.steps.len();
    let attempt = |fit: &Fit| {
        let reworded = draft.after(&fit.steps, Vec::new());
        (fit.is_complete && fit.steps.len() <= room && workshop.passes(&reworded.source))
            .then_some(reworded)
    };
    let repaired = sure.as_ref().and_then(attempt);
    if let Some(repaired) =
        repaired.or_else(|| attempt(&fit(workshop, &draft.source, trace, false)?))
    {
        return Progress::Repaired(repaired);
    }
    // With these out of the way, a slip in the logic can show.
    if let Some(sure) = sure.filter(|sure| sure.steps.len() < room) {
        let mut nearer = draft.after(&sure.steps, Vec::new());
        if let Ok(build) = workshop.build(&nearer.source, Flags::Lenient)
            && let Some(distances) = workshop.distances_of(&build.program)
            && distances.iter().sum::<usize>() < draft.distances.iter().sum()
        {
            nearer.distances = distances;
            return Progress::Nearer(nearer);
        }
    }
    Progress::None
}

/// The likeliest first: classic slips, comparisons, operators, constants, other variables, deletions.
fn candidates(workshop: &Workshop, source: &str, trace: Option<&Trace>) -> Vec<Change> {
    let language = workshop.setting.exercise.recipe.language;
    let grammar = language
        .grammar()
        .or_else(|| lang::of_file(workshop.file)?.grammar());
    let tokens = grammar
        .map(|grammar| syntax::edits(source, grammar))
        .unwrap_or_default();
    let of_kind = |fault: Fault| {
        let edits = tokens.iter().filter(move |edit| edit.fault == fault);
        edits.map(|edit| Change {
            edits: vec![edit.clone()],
            cause: None,
        })
    };
    let (named, unnamed): (Vec<_>, Vec<_>) = workshop
        .mender
        .iter()
        .flat_map(|mender| mender.slips(source))
        .partition(|slip| slip.cause.is_some());
    let mut changes = named;
    changes.extend(of_kind(Fault::Comparison));
    changes.extend(of_kind(Fault::Constant));
    changes.extend(of_kind(Fault::Operator));
    changes.extend(unnamed);
    changes.extend(
        workshop
            .mender
            .iter()
            .flat_map(|mender| mender.long_shots(source)),
    );
    changes.extend(of_kind(Fault::Statement));
    changes.extend(everywhere(source, &tokens));

    let squeezed = |line: &str| line.replace(char::is_whitespace, "");
    let given = workshop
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
            && trace.is_none_or(|trace| trace.may_reach(edit.range.start))
    };
    changes.retain(|change| change.edits.iter().all(is_open));
    changes
}

/// One comparison, changed alike wherever it stands.
fn everywhere(source: &str, edits: &[Edit]) -> Vec<Change> {
    let mut groups: Vec<Vec<Edit>> = Vec::new();
    let key = |edit: &Edit| {
        (
            source[edit.range.clone()].to_owned(),
            edit.replacement.clone(),
        )
    };
    for edit in edits.iter().filter(|edit| edit.fault == Fault::Comparison) {
        match groups.iter_mut().find(|group| key(&group[0]) == key(edit)) {
            Some(group) => group.push(edit.clone()),
            None => groups.push(vec![edit.clone()]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
        .into_iter()
        .map(|edits| Change { edits, cause: None })
        .collect()
}

/// One build for all the changes that can be switched on at run time, with their indexes.
fn switched<'b>(
    workshop: &'b Workshop,
    source: &str,
    changes: &[Change],
) -> Option<(Build<'b>, HashSet<usize>)> {
    let mender = workshop.mender?;
    let places = mender.places(source);
    let mut variants = Vec::new();
    for (number, change) in changes.iter().enumerate() {
        if let [edit] = &change.edits[..]
            && places.iter().any(|place| {
                place.start <= edit.range.start
                    && edit.range.end <= place.end
                    && !edit.range.contains(&place.end)
            })
            && !matches!(change.cause, Some("missing-break" | "empty-body"))
            && variants.len() < MAX_VARIANTS
        {
            variants.push((number, edit));
        }
    }
    for _ in 0..SWITCH_ATTEMPTS {
        match workshop.build(&mender.switched(source, &variants), Flags::Lenient) {
            Ok(build) => {
                return Some((build, variants.iter().map(|(number, _)| *number).collect()));
            }
            Err(errors) => variants.retain(|(number, _)| {
                !errors.contains(&format!(":{}:", FIRST_VARIANT_LINE + number))
            }),
        }
    }
    None
}

fn try_edits(workshop: &Workshop, draft: &Draft, trace: Option<&Trace>) -> Progress {
    let changes = candidates(workshop, &draft.source, trace);
    let is_blind = workshop.targets.is_empty();
    let has_drivers = workshop
        .setting
        .exercise
        .scenarios
        .iter()
        .any(|scenario| scenario.calls_functions());
    let mut switched = if is_blind && has_drivers {
        None
    } else {
        switched(workshop, &draft.source, &changes)
    };
    // With nothing to steer by and a build for each edit, the budget would buy too few.
    if is_blind && switched.is_none() && !has_drivers {
        return Progress::None;
    }
    let template = switched.as_ref().map(|(build, _)| build.program.clone());
    let (mut lone_builds, mut best) = (0, None::<Draft>);
    for (number, change) in changes.iter().enumerate() {
        if !workshop.has_budget() {
            break;
        }
        let attempt = |build: &Build| {
            if is_blind {
                workshop.plays_well(build).then(Vec::new)
            } else {
                workshop.improvement(&build.program, &draft.distances)
            }
        };
        let distances = match (&mut switched, &template, workshop.mender) {
            (Some((build, numbers)), Some(template), Some(mender)) if numbers.contains(&number) => {
                build.program = mender.variant(template, number);
                attempt(build)
            }
            (Some(_), ..) if lone_builds == MAX_LONE_BUILDS => None,
            _ if is_blind && has_drivers => Some(Vec::new()),
            _ => {
                lone_builds += 1;
                let build = workshop.build(&edited(&draft.source, &change.edits), Flags::Lenient);
                build.ok().and_then(|build| attempt(&build))
            }
        };
        let Some(distances) = distances else {
            continue;
        };
        let next = draft.after(std::slice::from_ref(change), distances);
        if next.distances.iter().all(|&distance| distance == 0) {
            if workshop.passes(&next.source) {
                return Progress::Repaired(next);
            }
        } else if is_real_progress(&draft.distances, &next.distances, change)
            && best.as_ref().is_none_or(|best| rank(&next) < rank(best))
        {
            best = Some(next);
        }
    }
    best.map_or(Progress::None, Progress::Nearer)
}

fn failures(distances: &[usize]) -> usize {
    distances.iter().filter(|&&distance| distance > 0).count()
}

fn rank(draft: &Draft) -> (usize, usize) {
    (failures(&draft.distances), draft.distances.iter().sum())
}

/// Some edit always brings an output a little nearer by chance, and three such would only fit the tests.
fn is_real_progress(before: &[usize], after: &[usize], change: &Change) -> bool {
    let (far, near): (usize, usize) = (before.iter().sum(), after.iter().sum());
    failures(after) < failures(before) || 2 * near <= far || (change.cause.is_some() && near < far)
}

/// Undoes each earlier step that a later one has made needless.
fn without_needless(workshop: &Workshop, mut draft: Draft) -> Draft {
    let lines_of = |(step, source): &(Change, String)| -> HashSet<u32> {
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
        if workshop.passes(&undone) {
            draft.source = undone;
            draft.steps.remove(at);
        }
    }
    draft
}

fn repair(workshop: &Workshop, source: &str, repaired: &Draft, students_get: Telling) -> Finding {
    let (mut edits, mut diff) = (Vec::new(), String::new());
    for ((before, after), line) in source.lines().zip(repaired.source.lines()).zip(1..) {
        if before != after {
            diff += &format!(
                "{line:>4} - {}\n{line:>4} + {}\n",
                before.trim_end(),
                after.trim_end()
            );
            edits.push(LineEdit {
                file: workshop.file.to_owned(),
                line,
                before: before.to_owned(),
                after: after.to_owned(),
            });
        }
    }
    let (mut shown, mut before, mut after, mut cause) = ("diff", "", "", NO_CAUSE);
    if let [(step, base)] = &repaired.steps[..] {
        cause = step.cause.unwrap_or(NO_CAUSE);
        if let [edit] = &step.edits[..] {
            let (old, new) = (&base[edit.range.clone()], edit.replacement.as_str());
            if [old, new]
                .iter()
                .all(|text| (1..=MAX_SWAP).contains(&text.len()) && *text != ";")
            {
                (shown, before, after) = ("swap", old, new);
            }
        }
    }
    let input = workshop
        .targets
        .first()
        .filter(|target| target.is_visible())
        .map(|target| target.input());
    let line = edits.first().map(|edit| edit.line);
    let fact = Fact::Repair {
        shown: shown.to_owned(),
        before: before.to_owned(),
        after: after.to_owned(),
        cause: cause.to_owned(),
        has_input: input.as_ref().is_some_and(|input| !input.is_empty()),
        input: excerpt(&input.unwrap_or_default(), MAX_INPUT),
        students_get,
        edits,
    };
    fact.at(workshop.file, line).with_detail(&diff)
}
