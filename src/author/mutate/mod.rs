//! Makes small faults in the reference, one at a time, and sees which of them the spec lets through.

mod screen;
mod witness;

use std::collections::HashSet;
use std::ops::Range;

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use super::verify::{Proof, ProofStatus, Verifier, change_limits};
use crate::grade::Grader;
use crate::lang::{
    self,
    syntax::{Edit, MutationKind, edits},
};
use crate::model::error::Result;
use crate::model::messages::message;
use crate::model::outcome::{ExerciseOutcome, Kind, Status};
use crate::model::source::Sources;
use crate::spec::Exercise;

/// An endless loop costs its limit, so mutants get only this fraction of the processor time...
const MUTANT_CPU_DIVISOR: u32 = 5;
/// ...provided that the reference makes do with this one.
const REFERENCE_CPU_DIVISOR: u32 = 20;
/// Stands for any text in a passage of `free`.
const GAP: &str = "{{...}}";

#[derive(Default, Serialize)]
pub struct Mutants {
    /// Those that compile, apart from the free ones.
    pub total: usize,
    pub killed: usize,
    /// Those that pass, in a passage that the spec marks as free.
    pub free: usize,
    pub not_compiled: usize,
    pub survivors: Vec<Survivor>,
    pub free_survivors: Vec<Survivor>,
    #[serde(skip)]
    pub unjudged: Vec<Proof>,
}

#[derive(Serialize)]
pub struct Survivor {
    exercise: String,
    file: String,
    line: usize,
    fault: MutationKind,
    pub diff: String,
    /// A scenario that would kill it, as an item of YAML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
}

/// One file of an exercise's reference.
struct Original<'a> {
    exercise: &'a Exercise,
    sources: Sources,
    name: String,
    text: String,
    free: Vec<Range<usize>>,
}

struct Mutant<'a> {
    original: &'a Original<'a>,
    edit: Edit,
    /// In a build that it shared with others.
    has_failed: bool,
}

enum Fate {
    NotCompiled,
    Killed,
    Survived,
    /// A referee that breaks down on a wrong program has not killed it.
    Unjudged(Box<ExerciseOutcome>),
}

pub fn run(verifier: &Verifier) -> Result<Mutants> {
    let hurried = |divisor: u32| {
        verifier.variant(|exercise| {
            change_limits(exercise, |limits| limits.cpu /= divisor);
            exercise.recipe.allowances.clear();
        })
    };
    let has_room = verifier
        .shortfalls(&hurried(REFERENCE_CPU_DIVISOR)?)?
        .is_empty();
    let variant = if has_room {
        Some(hurried(MUTANT_CPU_DIVISOR)?)
    } else {
        None
    };
    let mut grader = verifier.grader(variant.as_ref().unwrap_or(verifier.assignment))?;
    grader.options.fail_fast = true;

    let originals: Vec<_> = grader
        .exercises
        .par_iter()
        .flat_map(|exercise| originals(verifier, &grader, exercise))
        .collect();
    let planned: Vec<_> = originals
        .par_iter()
        .flat_map(|original| original.screened(&grader))
        .collect();
    let progress = ProgressBar::new(planned.len() as u64);
    let fates = planned.par_iter().with_max_len(1).map(|mutant| {
        if mutant.has_failed {
            Fate::Killed
        } else {
            mutant.original.fate(&grader, &mutant.edit)
        }
    });
    let fates: Vec<_> = fates.inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();

    let (mut mutants, mut unexcused) = (Mutants::default(), Vec::new());
    for (Mutant { original, edit, .. }, fate) in planned.iter().zip(fates) {
        match fate {
            Fate::NotCompiled => mutants.not_compiled += 1,
            Fate::Unjudged(outcome) => {
                let survivor = original.survivor(edit);
                let cause = message!(
                    "mutant-unjudged",
                    file = survivor.file,
                    line = survivor.line
                );
                mutants
                    .unjudged
                    .push(ProofStatus::Failed.since(cause).shown_by(vec![*outcome]));
                mutants.survivors.push(survivor);
            }
            Fate::Killed => mutants.killed += 1,
            Fate::Survived if original.is_free(edit) => {
                mutants.free_survivors.push(original.survivor(edit))
            }
            Fate::Survived => unexcused.push((original, edit)),
        }
    }
    let with_witness = unexcused
        .par_iter()
        .enumerate()
        .map(|(at, (original, edit))| {
            let mut survivor = original.survivor(edit);
            let id = format!("line-{}-{}", survivor.line, at + 1);
            survivor.scenario = original.witness(&grader, edit, &id);
            survivor
        });
    mutants.survivors.par_extend(with_witness);
    Ok(Mutants {
        total: mutants.killed + mutants.survivors.len(),
        free: mutants.free_survivors.len(),
        ..mutants
    })
}

fn originals<'a>(
    verifier: &Verifier,
    grader: &Grader,
    exercise: &'a Exercise,
) -> Vec<Original<'a>> {
    let Ok(sources) = verifier
        .reference
        .sources(exercise, verifier.assignment, true)
    else {
        return Vec::new();
    };
    let original = |name: String| {
        let text = sources.text(&name)?;
        let free = exercise
            .free
            .iter()
            .flat_map(|passage| find_passage(&text, passage))
            .collect();
        Some(Original {
            exercise,
            sources: sources.clone(),
            name,
            text,
            free,
        })
    };
    grader
        .grade_sources(exercise, sources.clone())
        .files
        .into_iter()
        .filter_map(original)
        .collect()
}

/// Every place where a passage stands in a source. The amount of space is free.
pub fn find_passage(source: &str, passage: &str) -> Vec<Range<usize>> {
    let literal = |part: &str| {
        part.split_whitespace()
            .map(regex::escape)
            .collect::<Vec<_>>()
            .join(r"\s+")
    };
    let pattern = passage
        .split(GAP)
        .map(literal)
        .collect::<Vec<_>>()
        .join("(?s:.*?)");
    let found = regex::Regex::new(&pattern)
        .map(|regex| regex.find_iter(source).map(|found| found.range()).collect());
    found.unwrap_or_default()
}

impl Original<'_> {
    fn edits(&self) -> Vec<Edit> {
        // A project with its own commands names no language, and its sources are in one all the same.
        let grammar = self.exercise.recipe.language.grammar();
        let Some(grammar) = grammar.or_else(|| lang::of_file(&self.name)?.grammar()) else {
            return Vec::new();
        };
        let mut edits = edits(&self.text, grammar);
        let mut seen = HashSet::from([blake3::hash(self.text.as_bytes())]);
        edits.retain(|edit| seen.insert(blake3::hash(edit.applied_to(&self.text).as_bytes())));
        edits
    }

    fn screened(&self, grader: &Grader) -> Vec<Mutant<'_>> {
        let edits = self.edits();
        let fails = screen::fail_at_once(grader, self, &edits).unwrap_or(vec![false; edits.len()]);
        let mutant = |(edit, has_failed)| Mutant {
            original: self,
            edit,
            has_failed,
        };
        edits.into_iter().zip(fails).map(mutant).collect()
    }

    fn is_free(&self, edit: &Edit) -> bool {
        self.free
            .iter()
            .any(|free| free.start <= edit.range.start && edit.range.end <= free.end)
    }

    fn mutant(&self, edit: &Edit) -> Sources {
        self.sources
            .with_text(&self.name, &edit.applied_to(&self.text))
    }

    fn witness(&self, grader: &Grader, edit: &Edit, id: &str) -> Option<String> {
        self.exercise
            .scenarios
            .iter()
            .find(|scenario| !scenario.cases().is_empty())?;
        let mutant = grader.build(self.exercise, self.mutant(edit)).ok()?.ok()?;
        let line = self.text[..edit.range.start].matches('\n').count();
        let near = self.text.lines().nth(line)?;
        witness::find(
            grader.setting(self.exercise),
            &mutant.program,
            id,
            near,
            &self.text,
        )
    }

    fn fate(&self, grader: &Grader, edit: &Edit) -> Fate {
        let outcome = grader.grade_sources(self.exercise, self.mutant(edit));
        match outcome.mark.status {
            Status::Error => Fate::Unjudged(Box::new(outcome)),
            _ if outcome
                .findings
                .iter()
                .any(|finding| finding.kind == Kind::BuildFailed) =>
            {
                Fate::NotCompiled
            }
            Status::Passed | Status::Skipped => Fate::Survived,
            _ => Fate::Killed,
        }
    }

    fn survivor(&self, edit: &Edit) -> Survivor {
        let file = format!("{}{}", self.sources.folder, self.name);
        let mutant = edit.applied_to(&self.text);
        let diff = similar::TextDiff::from_lines(&self.text, &mutant)
            .unified_diff()
            .context_radius(1)
            .header(&file, &file)
            .to_string();
        let line = self.text[..edit.range.start].matches('\n').count() + 1;
        Survivor {
            exercise: self.exercise.id.clone(),
            file,
            line,
            fault: edit.fault,
            diff,
            scenario: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::find_passage;

    #[test]
    fn a_passage_is_found_whatever_its_spacing_and_across_a_gap() {
        let source = "int  a[2] =\n {1, 2}; int b;";
        let found = |passage| {
            Vec::from_iter(
                find_passage(source, passage)
                    .into_iter()
                    .map(|at| &source[at]),
            )
        };
        assert_eq!(found("int a[2] ={{...}};"), ["int  a[2] =\n {1, 2};"]);
        assert_eq!(found("int").len(), 2);
        assert!(found("a[3]").is_empty());
    }
}
