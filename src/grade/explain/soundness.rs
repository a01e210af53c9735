//! Tells a repair from a change that only passes the tests.

use super::draft::Draft;
use super::evaluator::{Evaluator, Flags};
use super::probes::Probe;
use super::targets::Target;
use crate::lang::Build;
use crate::model::launch::Program;
use crate::run::Record;
use crate::text::dialogue::{numbers, tokens};

/// Replies of one run that a change with no known cause may alter, under a referee.
const MAX_ALTERED_REPLIES: usize = 2;

impl Evaluator<'_> {
    pub fn is_repaired(&self, draft: &Draft) -> bool {
        // Changes that each fit by chance add up, and sooner with only the tests to go by.
        if draft.unnamed_changes > 2 || (draft.unnamed_changes > 1 && !self.has_fresh_inputs()) {
            return false;
        }
        let Some(build) = self.build_copy(&draft.source, Flags::Strict) else {
            return false;
        };
        self.agrees_on_probes(&build.program, draft)
            && !self.answers_other_inputs(&build.program)
            && (draft.unnamed_changes == 0 || self.keeps_accepted_replies(&build))
            && self.passes(&build)
            && self.reads_nothing_unset(draft)
    }

    fn agrees_on_probes(&self, program: &Program, draft: &Draft) -> bool {
        self.probes().iter().all(|probe| {
            let record = self.run_free(program, &probe.target);
            record.is_some_and(|record| {
                probe.target.distance(&record) == 0 || is_beside_the_point(probe, &record, draft)
            })
        })
    }

    /// Where wildcards take the rest, a program can pass by also printing the answers to other inputs.
    fn answers_other_inputs(&self, program: &Program) -> bool {
        let free = Vec::from_iter(self.targets.iter().filter(|target| target.has_holes()));
        free.iter().any(|target| {
            let runs = [program, &self.build.program].map(|program| self.run_free(program, target));
            let [Some(repaired), Some(own)] = runs else {
                return true;
            };
            let expected = Vec::from_iter(target.expected.iter().map(|(_, text)| text));
            let is_new_answer = |other: &&Target| {
                other.distance(&repaired) == 0
                    && other.distance(&own) > 0
                    && other.distance_of_text(&expected) > 0
            };
            free.iter()
                .any(|other| !std::ptr::eq(*other, *target) && is_new_answer(other))
        })
    }

    /// A referee that accepts many programs also accepts an edit that turns this one into another of them.
    fn keeps_accepted_replies(&self, build: &Build) -> bool {
        if !self.targets.is_empty() || !self.setting.exercise.has_referee() {
            return true;
        }
        self.own_runs().iter().all(|own| {
            let record = self.run_free(&build.program, own);
            record.is_some_and(|record| own.wrong_turns(&record) <= MAX_ALTERED_REPLIES)
        })
    }

    /// Whatever fresh memory holds, the result must be the same.
    fn reads_nothing_unset(&self, draft: &Draft) -> bool {
        let sources = self
            .tracer
            .map(|tracer| tracer.with_locals_set(&draft.source));
        sources.unwrap_or_default().iter().all(|source| {
            self.build_copy(source, Flags::Lenient).is_none_or(|build| {
                if self.targets.is_empty() {
                    return self.passes(&build);
                }
                let distances = self.distances_of(&build.program);
                distances.is_some_and(|all| all.iter().all(|distance| *distance == 0))
                    && self.agrees_on_probes(&build.program, draft)
            })
        })
    }
}

/// An input that the exercise may not allow says nothing of a repair that makes no difference to it.
fn is_beside_the_point(probe: &Probe, record: &Record, draft: &Draft) -> bool {
    let [before, after] = [&probe.own_run, record]
        .map(|run| String::from_iter(run.turns.iter().map(|turn| &*turn.output)));
    let values = |text: &str| Vec::from_iter(numbers(text).iter().map(|number| number.value));
    probe.is_beyond
        && probe.own_run.state == record.state
        && (tokens(&before) == tokens(&after)
            || (draft.rewords && (draft.unnamed_changes == 0 || values(&before) == values(&after))))
}
