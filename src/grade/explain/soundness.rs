//! Tells a repair from a change that only passes the tests.

use std::collections::HashSet;

use super::draft::{PartialRepair, runnable};
use super::evaluator::{Evaluator, Flags};
use super::probes::{Probe, Reach};
use super::targets::RepairTarget;
use crate::grade::unset::MAX_READS;
use crate::lang::syntax::Edit;
use crate::lang::{Build, Checked, Checking, Refill};
use crate::model::launch::Program;
use crate::model::outcome::Cause;
use crate::run::Record;
use crate::spec::Scenario;
use crate::text::dialogue::{fold, numbers, tokens};

/// Replies of one run that a change with no known cause may alter, under a referee.
const MAX_ALTERED_REPLIES: usize = 2;

pub enum Soundness {
    Sound,
    /// It fails on a fresh input, which now guides the search. With its distances.
    Incomplete(Vec<usize>),
    /// It passes by what memory happens to hold, as the student's program may have.
    Lucky,
    Unsound,
}

impl Evaluator<'_> {
    pub fn is_repaired(&self, draft: &PartialRepair) -> bool {
        matches!(self.soundness(draft), Soundness::Sound)
    }

    pub fn soundness(&self, draft: &PartialRepair) -> Soundness {
        // Changes that each fit by chance add up, and sooner with only the tests to go by.
        let may_be_chance = draft.unnamed_changes > 1 && !self.has_fresh_inputs();
        // With an invention among three, they write another program, and blame lines that were right.
        if may_be_chance || (draft.unnamed_changes > 2 && draft.invents) {
            return Soundness::Unsound;
        }
        let Some(build) = self.build_copy(&draft.source, Flags::Strict) else {
            return Soundness::Unsound;
        };
        let program = &build.program;
        if self.abuses_wildcards(program, draft) {
            // With no change of our own, that may be what a string holds past its end.
            let is_own = draft.unnamed_changes + draft.wordings == 0;
            return if is_own {
                Soundness::Lucky
            } else {
                Soundness::Unsound
            };
        }
        let mut refutation = self.refuting_probe(program, draft);
        if refutation.is_some_and(|at| self.probes()[at].reach == Reach::Beyond) {
            return Soundness::Unsound;
        }
        refutation = refutation.or_else(|| self.refuting_further_probe(program, draft));
        if let Some(counterexample) = refutation {
            self.steer_by(counterexample);
            let distances = self.distances_of(program);
            return distances.map_or(Soundness::Unsound, Soundness::Incomplete);
        }
        let passes = (draft.unnamed_changes == 0 || self.keeps_accepted_replies(&build, draft))
            && self.passes(&build)
            && (self.call_probes()).is_none_or(|probes| probes.agree_with(self, &build));
        if !passes {
            Soundness::Unsound
        } else if self.reads_nothing_unset(&build, draft) && self.stays_in_bounds(&build, draft) {
            Soundness::Sound
        } else if unset_lines(&build).is_subset(&unset_lines(self.build)) {
            Soundness::Lucky
        } else {
            Soundness::Unsound
        }
    }

    /// What was picked among thousands of changes can fit sixty inputs by chance too.
    fn refuting_further_probe(&self, program: &Program, draft: &PartialRepair) -> Option<usize> {
        let is_far_fetched = draft.invents || (draft.unnamed_changes > 1 && self.costs.run == 1);
        let probes = is_far_fetched.then(|| self.more_probes())?;
        let at = probes.iter().position(|probe| {
            let record = self.run_free(program, probe);
            record.is_none_or(|record| probe.distance(&record) > 0)
        });
        Some(self.probes().len() + at?)
    }

    /// A program that writes past an array passes by luck. A spec with a memory check has seen to that.
    fn stays_in_bounds(&self, build: &Build, draft: &PartialRepair) -> bool {
        let only_rewords = draft.steps.len() == draft.wordings;
        if only_rewords
            || self.targets.is_empty()
            || self.setting.exercise.memory_check.is_some()
            || !build.project.may_use_pointers()
        {
            return true;
        }
        let Ok(Checked::Built(checked)) = build.project.checked(Checking::Addresses, None) else {
            return true;
        };
        self.guides().into_iter().all(|(guide, _)| {
            let record = self.run_free(&checked, guide);
            record.is_none_or(|record| build.project.sanitizer_report(&record).is_none())
        })
    }

    pub fn refuting_probe(&self, program: &Program, draft: &PartialRepair) -> Option<usize> {
        self.probes().iter().position(|probe| {
            self.run_free(program, &probe.target).is_none_or(|record| {
                probe.target.distance(&record) > 0
                    && !self.is_beside_the_point(probe, &record, draft)
            })
        })
    }

    /// An input that no test resembles says nothing of a repair that makes no difference to it. If the
    /// exercise may not allow it, nor does it speak against mending a known cause, where it failed before.
    fn is_beside_the_point(&self, probe: &Probe, record: &Record, draft: &PartialRepair) -> bool {
        match probe.reach {
            Reach::Within => return false,
            Reach::Foreseen if draft.invents => return false,
            // The student's program would most likely not have ended either.
            Reach::Beyond if !probe.was_run() && record.hit_limit() => return true,
            _ => {}
        }
        let Some(own_run) = probe.own_run(self) else {
            return false;
        };
        let [before, after] = [own_run, record].map(|run| String::from_iter(run.outputs()));
        let values = |text: &str| Vec::from_iter(numbers(text).iter().map(|number| number.value));
        if probe.reach == Reach::Beyond {
            let causes = Vec::from_iter(draft.steps.iter().map(|(step, _)| step.cause));
            let was_right = probe.target.distance(own_run) == 0
                && !causes.contains(&Some(Cause::UnsetVariable));
            // No test shows how a negative number is padded.
            let wanted = String::from_iter(probe.target.expected.iter().map(|(_, text)| &**text));
            let pads_otherwise = wanted.contains('-')
                && !values(&after).is_empty()
                && values(&after) == values(&wanted)
                && words(&after) == words(&wanted);
            if pads_otherwise || !(was_right || causes.contains(&None)) {
                return true;
            }
        }
        own_run.state == record.state
            && (tokens(&before) == tokens(&after)
                || (draft.wordings > 0
                    && (draft.unnamed_changes == 0 || values(&before) == values(&after))))
    }

    /// Where wildcards take the rest, a program can pass by also printing the answers to other inputs, or
    /// the leftovers of its work.
    fn abuses_wildcards(&self, program: &Program, draft: &PartialRepair) -> bool {
        let free = Vec::from_iter(self.targets.iter().filter(|target| target.has_holes()));
        free.iter().any(|target| {
            let runs = [program, &self.build.program].map(|program| self.run_free(program, target));
            let [Some(repaired), Some(own)] = runs else {
                return true;
            };
            let expected = Vec::from_iter(target.expected.iter().map(|(_, text)| text));
            let is_new_answer = |other: &&RepairTarget| {
                other.distance(&repaired) == 0
                    && other.distance(&own) > 0
                    && other.distance_of_text(&expected) > 0
            };
            adds_numbers(target, [&own, &repaired], draft)
                || prints_leftovers(target, [&own, &repaired], draft)
                || free
                    .iter()
                    .any(|other| !std::ptr::eq(*other, *target) && is_new_answer(other))
        })
    }

    /// A referee that accepts many programs also accepts an edit that turns this one into another of them.
    /// Another number is the readiest way to do so, as with another starting point in a game, so it may alter only numbers.
    fn keeps_accepted_replies(&self, build: &Build, draft: &PartialRepair) -> bool {
        if !self.targets.is_empty() || !self.setting.exercise.has_referee() {
            return true;
        }
        let wording =
            |text: &str| text.replace(|c: char| c.is_ascii_digit() || "+-() ".contains(c), "");
        let changes_a_number = draft.steps.iter().any(|(step, source)| {
            let is_numeric =
                |edit: &Edit| wording(&source[edit.range.clone()]) == wording(&edit.replacement);
            step.cause.is_none() && step.edits.iter().any(is_numeric)
        });
        let words = |record: &Record| Vec::from_iter(record.outputs().map(wording));
        self.own_runs().iter().all(|own| {
            let [repaired, before] = [&build.program, &self.build.program];
            self.run_free(repaired, own).is_some_and(|record| {
                let keeps_words = || {
                    self.run_free(before, own)
                        .is_some_and(|old| words(&old) == words(&record))
                };
                own.wrong_turns(&record) <= MAX_ALTERED_REPLIES
                    && (!changes_a_number || keeps_words())
            })
        })
    }

    /// Whatever fresh memory holds, the result must be the same.
    fn reads_nothing_unset(&self, build: &Build, draft: &PartialRepair) -> bool {
        let source = runnable(&draft.source);
        let all_set = self.tracer.map(|tracer| tracer.with_locals_set(&source));
        // Those that the grader will try, once the student has made the change.
        let reads = build.project.unset_reads().into_iter().take(MAX_READS);
        let one_set = reads.filter_map(|read| match read.refill {
            Refill::Edit(edit) if read.cause.file.as_deref() == Some(self.file) => source
                .is_char_boundary(edit.range.end)
                .then(|| edit.applied_to(&source)),
            _ => None,
        });
        all_set.into_iter().flatten().chain(one_set).all(|source| {
            self.build_copy(&source, Flags::Lenient)
                .is_none_or(|build| {
                    let mut scenarios = self.setting.exercise.scenarios.iter();
                    if self.targets.is_empty() && scenarios.any(Scenario::calls_functions) {
                        return self.passes_under(&build, self.setting.seed);
                    }
                    if self.targets.is_empty() {
                        return self.plays_well(&build);
                    }
                    let passes = |test: &&RepairTarget| {
                        let record = self.run(&build.program, test);
                        record.is_some_and(|record| test.distance(&record) == 0)
                    };
                    self.tests().iter().all(passes)
                        && self.refuting_probe(&build.program, draft).is_none()
                })
        })
    }
}

/// Where a variable may be tested before it is set.
fn unset_lines(build: &Build) -> HashSet<Option<u32>> {
    let reads = build.project.unset_reads().into_iter();
    reads.map(|read| read.cause.line).collect()
}

/// A new space or statement can set a wrong digit apart, for a wildcard to take. Another variable can be
/// the whole list that holds the answer.
fn adds_numbers(target: &RepairTarget, runs: [&Record; 2], draft: &PartialRepair) -> bool {
    let texts = runs.map(|run| String::from_iter(run.outputs()));
    let [own, repaired] = texts.each_ref().map(|text| numbers(text));
    let expected = Vec::from_iter(target.expected.iter().flat_map(|(_, text)| numbers(text)));
    if draft.invents || draft.wordings > 0 {
        return repaired.len() > own.len().max(expected.len());
    }
    let missing = expected
        .iter()
        .filter(|wanted| own.iter().all(|known| known.value != wanted.value));
    texts[0].lines().count() == texts[1].lines().count()
        && repaired.len() > expected.len().max(own.len() + missing.count())
}

/// Whether the repaired run has a word that is neither expected nor written in the source. One that was
/// typed or printed before is excused, but an invention must not print the answer beside a wrong one.
fn prints_leftovers(target: &RepairTarget, runs: [&Record; 2], draft: &PartialRepair) -> bool {
    let [own, mut left] = runs.map(|run| Vec::from_iter(run.outputs().flat_map(words)));
    for expected in target.expected.iter().flat_map(|(_, text)| words(text)) {
        if let Some(at) = left.iter().position(|word| *word == expected) {
            left.swap_remove(at);
        }
    }
    let (source, typed) = (fold(&draft.source), words(&target.input()));
    // A letter alone may be a variable, a format's or an escape's.
    let texts = Vec::from_iter(draft.source.split('"').skip(1).step_by(2));
    let letters = words(&texts.join(" ").replace(['%', '\\'], " x"));
    let is_written = |word: &String| match word.len() {
        1 => letters.contains(word),
        _ => source.contains(word),
    };
    let is_excused = |word: &String| !draft.invents && (own.contains(word) || typed.contains(word));
    left.iter()
        .any(|word| !is_written(word) && !is_excused(word))
}

fn words(text: &str) -> Vec<String> {
    let folded = fold(text);
    let words = folded.split(|c: char| !c.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
