//! Tells a repair from a change that only passes the tests.

use super::draft::PartialRepair;
use super::evaluator::{Evaluator, Flags};
use super::probes::Probe;
use super::targets::RepairTarget;
use crate::lang::syntax::Edit;
use crate::lang::{Build, Checked, Checking};
use crate::model::launch::Program;
use crate::run::Record;
use crate::spec::Scenario;
use crate::text::dialogue::{fold, numbers, tokens};

/// Replies of one run that a change with no known cause may alter, under a referee.
const MAX_ALTERED_REPLIES: usize = 2;

impl Evaluator<'_> {
    pub fn is_repaired(&self, draft: &PartialRepair) -> bool {
        // Changes that each fit by chance add up, and sooner with only the tests to go by.
        if draft.unnamed_changes > 1 && !self.has_fresh_inputs() {
            return false;
        }
        let Some(build) = self.build_copy(&draft.source, Flags::Strict) else {
            return false;
        };
        self.agrees_on_probes(&build.program, draft)
            && !self.abuses_wildcards(&build.program, draft)
            && (draft.unnamed_changes == 0 || self.keeps_accepted_replies(&build, draft))
            && self.passes(&build)
            && (self.call_probes()).is_none_or(|probes| probes.agree_with(self, &build))
            && self.reads_nothing_unset(draft)
            && self.agrees_on_more_probes(&build.program, draft)
            && self.stays_in_bounds(&build, draft)
    }

    /// What was picked among thousands of changes can fit sixty inputs by chance too.
    fn agrees_on_more_probes(&self, program: &Program, draft: &PartialRepair) -> bool {
        let is_far_fetched = draft.invents || (draft.unnamed_changes > 1 && self.costs.run == 1);
        !is_far_fetched
            || self.more_probes().iter().all(|probe| {
                let record = self.run_free(program, probe);
                record.is_some_and(|record| probe.distance(&record) == 0)
            })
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

    pub fn agrees_on_probes(&self, program: &Program, draft: &PartialRepair) -> bool {
        self.probes().iter().all(|probe| {
            let record = self.run_free(program, &probe.target);
            record.is_some_and(|record| {
                probe.target.distance(&record) == 0 || is_beside_the_point(probe, &record, draft)
            })
        })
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
        let words =
            |record: &Record| Vec::from_iter(record.turns.iter().map(|turn| wording(&turn.output)));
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
    fn reads_nothing_unset(&self, draft: &PartialRepair) -> bool {
        let sources = self
            .tracer
            .map(|tracer| tracer.with_locals_set(&draft.source));
        sources.unwrap_or_default().iter().all(|source| {
            self.build_copy(source, Flags::Lenient).is_none_or(|build| {
                let mut scenarios = self.setting.exercise.scenarios.iter();
                if self.targets.is_empty() && scenarios.any(Scenario::calls_functions) {
                    return self.passes_under(&build, self.setting.seed);
                }
                if self.targets.is_empty() {
                    return self.plays_well(&build);
                }
                let distances = self.distances_of(&build.program);
                distances.is_some_and(|all| all.iter().all(|distance| *distance == 0))
                    && self.agrees_on_probes(&build.program, draft)
            })
        })
    }
}

/// A new space or statement can set a wrong digit apart, for a wildcard to take.
fn adds_numbers(target: &RepairTarget, runs: [&Record; 2], draft: &PartialRepair) -> bool {
    let [own, repaired] = runs.map(|run| {
        let counts = run.turns.iter().map(|turn| numbers(&turn.output).len());
        counts.sum::<usize>()
    });
    let expected = target.expected.iter().map(|(_, text)| numbers(text).len());
    (draft.invents || draft.wordings > 0) && repaired > own.max(expected.sum())
}

/// Whether the repaired run has a word that is neither expected nor written in the source. One that was
/// typed or printed before is excused, but an invention must not print the answer beside a wrong one.
fn prints_leftovers(target: &RepairTarget, runs: [&Record; 2], draft: &PartialRepair) -> bool {
    let [own, mut left] = runs.map(|run| {
        let outputs = run.turns.iter().map(|turn| &*turn.output);
        Vec::from_iter(outputs.flat_map(words))
    });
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

/// An input that the exercise may not allow says nothing of a repair that makes no difference to it.
fn is_beside_the_point(probe: &Probe, record: &Record, draft: &PartialRepair) -> bool {
    let Some(own_run) = &probe.own_run else {
        // The student's program would most likely not have ended either.
        return probe.is_beyond && record.hit_limit();
    };
    let [before, after] =
        [own_run, record].map(|run| String::from_iter(run.turns.iter().map(|turn| &*turn.output)));
    let values = |text: &str| Vec::from_iter(numbers(text).iter().map(|number| number.value));
    probe.is_beyond
        && own_run.state == record.state
        && (tokens(&before) == tokens(&after)
            || (draft.wordings > 0
                && (draft.unnamed_changes == 0 || values(&before) == values(&after))))
}
