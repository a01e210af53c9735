//! The search in a language that can run hundreds of edited sources in one process. It steers by what
//! the program prints, and by what the functions of `calls` return.

use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::causes::cause_at;
use super::common_ground::Observation;
use super::draft::{PartialRepair, line_at, runnable};
use super::evaluator::{Evaluator, Flags};
use super::fresh_calls::{self, module_name, test_sources};
use super::inputs::InputFamily;
use super::probes::Reach;
use super::search::MAX_STEPS;
use super::targets::RepairTarget;
use super::{candidates, observations};
use crate::lang::Build;
use crate::lang::calls::Expected;
use crate::model::outcome::Finding;
use crate::run::Input;
use crate::spec::Play;

const MAX_CALLS: usize = 24;
const MAX_ASSERTIONS: usize = 120;
const FRESH_CALLS: usize = 60;
/// Batches of edits that one search may run.
const MAX_ROUNDS: usize = 7;
/// The drafts of a round that are followed, and those that seem to mend everything and are judged.
const MAX_LEADS: usize = 3;
const MAX_VERIFIED: usize = 3;
const CPU: Duration = Duration::from_secs(4);
const OUTPUT: usize = 16 << 20;
/// Of the sources of one batch.
const MAX_BYTES: usize = 2 << 20;

/// The turns that a case printed, or the value of its call. `None` if it died.
type Printed = Option<Vec<String>>;

#[derive(Clone, Default, Serialize)]
struct BatchCase {
    input: String,
    setup: String,
    call: String,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a batch holds few")]
enum Goal<'a> {
    Output(RepairTarget<'a>),
    Value(Vec<String>),
    /// An assertion, which only has to get to its end.
    End,
}

#[derive(Clone)]
struct Trial<'a> {
    case: BatchCase,
    wanted: Goal<'a>,
    is_visible: bool,
    is_beyond: bool,
    /// What the student's own program gives.
    own: Printed,
}

pub struct Batch<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    runner: Build<'e>,
    /// The spec's cases.
    tests: Vec<Trial<'a>>,
    /// Those that the reference answers.
    fresh: Vec<Trial<'a>>,
}

impl<'a> Trial<'a> {
    fn new(case: BatchCase, wanted: Goal<'a>, is_visible: bool) -> Self {
        Self {
            case,
            wanted,
            is_visible,
            is_beyond: false,
            own: None,
        }
    }

    fn of_target(target: &RepairTarget<'a>) -> Self {
        let input = String::from_utf8_lossy(&target.read()).into_owned();
        Self::new(
            BatchCase {
                input,
                ..BatchCase::default()
            },
            Goal::Output(target.clone()),
            target.is_visible(),
        )
    }

    fn passes(&self, outcome: &Printed) -> bool {
        outcome.as_ref().is_some_and(|turns| match &self.wanted {
            Goal::Value(value) => turns == value,
            Goal::End => true,
            Goal::Output(target) if matches!(target.inputs[..], [Input::Piped(_)]) => {
                target.distance_of_text(&[turns.concat()]) == 0
            }
            Goal::Output(target) => target.distance_of_text(turns) == 0,
        })
    }

    /// An input that the exercise may not allow says nothing of an edit that makes no difference to it.
    fn refutes(&self, outcome: &Printed) -> bool {
        !(self.passes(outcome) || (self.is_beyond && *outcome == self.own))
    }
}

impl<'e, 'a> Batch<'e, 'a> {
    /// `None` if the language has no runner, or the runner does not see the program fail.
    pub fn new(evaluator: &'e Evaluator<'a>) -> Option<Self> {
        let runner = evaluator.build_copy(evaluator.repairer?.batch_runner()?, Flags::Lenient)?;
        let mut batch = Self {
            evaluator,
            runner,
            tests: Vec::new(),
            fresh: Vec::new(),
        };
        let targets = evaluator
            .targets
            .iter()
            .filter(|target| target.setup.args.is_empty());
        batch.tests = targets.map(Trial::of_target).chain(batch.calls()).collect();
        batch.tests = batch.with_own_outcomes(&batch.tests).unwrap_or_default();
        batch.tests.extend(batch.assertions());
        if batch.tests.iter().all(|test| test.passes(&test.own)) {
            return None;
        }
        let probes = evaluator.probes().iter().map(|probe| Trial {
            is_beyond: probe.reach != Reach::Within,
            ..Trial::of_target(&probe.target)
        });
        let fresh = Vec::from_iter(probes.chain(batch.fresh_calls().unwrap_or_default()));
        batch.fresh = batch.with_own_outcomes(&fresh).unwrap_or_default();
        if !batch.fresh.is_empty() {
            evaluator.note_fresh_inputs();
        }
        Some(batch)
    }

    /// The outcomes of each source, in order. A source that takes the process down with it has none.
    fn run(&self, sources: &[&str], cases: &[&BatchCase]) -> Vec<Vec<Printed>> {
        let setting = self.evaluator.setting;
        let mut outcomes = Vec::new();
        for _ in 0..3 {
            let (Some(scenario), left @ [_, ..]) = (
                setting.exercise.scenarios.first(),
                &sources[outcomes.len()..],
            ) else {
                break;
            };
            let mut setup = scenario.setup(setting.seed);
            (setup.limits.cpu, setup.limits.output) = (CPU, OUTPUT);
            let job = json!({"sources": Vec::from_iter(left.iter().map(|source| runnable(source))), "cases": cases});
            let Ok(record) = setting.launcher.pipe(
                &self.runner.program,
                setup,
                job.to_string().as_bytes().into(),
            ) else {
                break;
            };
            let lines = record
                .turns
                .iter()
                .flat_map(|turn| turn.output.lines())
                .take(left.len());
            outcomes.extend(lines.map_while(|line| {
                serde_json::from_str::<Vec<Printed>>(line)
                    .ok()
                    .filter(|row| row.len() == cases.len())
            }));
            if outcomes.len() < sources.len() {
                outcomes.push(vec![None; cases.len()]);
            }
        }
        outcomes
    }

    fn run_trials(&self, sources: &[&str], trials: &[Trial]) -> Vec<Vec<Printed>> {
        self.run(
            sources,
            &Vec::from_iter(trials.iter().map(|trial| &trial.case)),
        )
    }

    fn with_own_outcomes(&self, trials: &[Trial<'a>]) -> Option<Vec<Trial<'a>>> {
        if trials.is_empty() {
            return None;
        }
        let own = self.run_trials(&[self.evaluator.source], trials).pop()?;
        Some(
            trials
                .iter()
                .zip(own)
                .map(|(trial, own)| Trial {
                    own,
                    ..trial.clone()
                })
                .collect(),
        )
    }

    /// A reference of one file, which the runner can load as it does the student's.
    fn reference_values(&self, cases: &[&BatchCase]) -> Option<Vec<Printed>> {
        let [(_, source)] = &self.evaluator.setting.reference?.build()?.code[..] else {
            return None;
        };
        self.run(&[source], cases).pop()
    }

    fn calls(&self) -> Vec<Trial<'a>> {
        let mut calls = Vec::new();
        for scenario in &self.evaluator.setting.exercise.scenarios {
            if let Play::Calls(own) = &scenario.play {
                let verdict = self.evaluator.verdicts.checks.get(&scenario.check.id);
                let has_failed = |call: &str| verdict.is_some_and(|one| one.cases.has_failed(call));
                calls.extend(own.iter().map(|call| {
                    (
                        !has_failed(&call.name),
                        call,
                        scenario.check.visibility.is_visible(),
                    )
                }));
            }
        }
        calls.sort_by_key(|(has_passed, ..)| *has_passed);
        calls.truncate(MAX_CALLS);
        let case = |setup: &str, call: &str| BatchCase {
            setup: setup.to_owned(),
            call: call.trim().to_owned(),
            ..BatchCase::default()
        };
        let cases = Vec::from_iter(calls.iter().map(|(_, call, _)| BatchCase {
            input: call.input.clone(),
            ..case(&call.setup, &call.call)
        }));
        let written = Vec::from_iter(calls.iter().map(|(_, call, _)| match &call.expected {
            Expected::Literal(text, _) | Expected::Computed(text) => case(&call.setup, text),
            _ => case("", "0"),
        }));
        if cases.is_empty() {
            return Vec::new();
        }
        // The student's source is left out, since it may fail as it loads.
        let literals = self
            .run(&[""], &Vec::from_iter(&written))
            .pop()
            .unwrap_or_default();
        let answers = self
            .reference_values(&Vec::from_iter(&cases))
            .unwrap_or_default();
        let trials = calls.iter().zip(cases).enumerate().filter_map(
            |(at, ((_, call, is_visible), case))| {
                let value = match &call.expected {
                    Expected::Literal(..) | Expected::Computed(_) => literals.get(at)?.clone(),
                    Expected::Reference => answers.get(at)?.clone(),
                    Expected::Raises(_) | Expected::AnyValue => None,
                };
                Some(Trial::new(case, Goal::Value(value?), *is_visible))
            },
        );
        trials.collect()
    }

    /// Those of the files of `tests` that the runner sees as the framework did, the failing ones first.
    fn assertions(&self) -> Vec<Trial<'a>> {
        let evaluator = self.evaluator;
        let (mut trials, mut may_fail) = (Vec::new(), Vec::new());
        for scenario in &evaluator.setting.exercise.scenarios {
            let verdict = evaluator.verdicts.checks.get(&scenario.check.id);
            let failed = verdict.map_or(&[][..], |verdict| &verdict.cases.failed);
            let found = test_sources(scenario).into_iter().flat_map(|tests| {
                let repairer = evaluator.repairer.into_iter();
                repairer.flat_map(move |one| one.assertions(&tests, module_name(evaluator)))
            });
            for assertion in found.take(MAX_ASSERTIONS) {
                let case = BatchCase {
                    setup: assertion.code,
                    call: "0".to_owned(),
                    ..BatchCase::default()
                };
                let is_visible = scenario.check.visibility.is_visible();
                trials.push(Trial::new(case, Goal::End, is_visible));
                may_fail.push(failed.iter().any(|name| name.contains(&assertion.test)));
            }
        }
        let Some(trials) = self.with_own_outcomes(&trials) else {
            return Vec::new();
        };
        let theirs = self.reference_values(&Vec::from_iter(trials.iter().map(|one| &one.case)));
        let is_sound = |at: usize| theirs.as_ref().is_none_or(|theirs| theirs[at].is_some());
        let kept = (trials.into_iter().enumerate())
            .filter(|(at, trial)| trial.own.is_some() || (may_fail[*at] && is_sound(*at)));
        let mut kept = Vec::from_iter(kept.map(|(_, trial)| trial));
        kept.sort_by_key(|trial| trial.own.is_some());
        kept.truncate(MAX_CALLS);
        kept
    }

    fn fresh_calls(&self) -> Option<Vec<Trial<'a>>> {
        self.evaluator.setting.reference?;
        let fresh = fresh_calls::draw(self.evaluator, FRESH_CALLS);
        let cases = Vec::from_iter(fresh.iter().map(|one| BatchCase {
            setup: one.setup.clone(),
            call: one.call.clone(),
            ..BatchCase::default()
        }));
        cases.first()?;
        let answers = self.reference_values(&Vec::from_iter(&cases))?;
        let all = fresh.iter().zip(cases).zip(answers);
        let answered = all.filter_map(|((fresh, case), answer)| {
            Some(Trial {
                is_beyond: fresh.is_beyond,
                ..Trial::new(case, Goal::Value(answer?), fresh.can_be_shown)
            })
        });
        Some(answered.collect())
    }

    /// The calls of the one function that fails, and what became of each.
    pub fn observations(&self) -> Option<(InputFamily, Vec<Observation>)> {
        if self.tests.iter().any(|test| !test.case.input.is_empty()) {
            return None;
        }
        let tests = self.tests.iter().map(|test| (test, false));
        let all = tests.chain(self.fresh.iter().map(|fresh| (fresh, true)));
        let shown = all.filter(|(trial, _)| {
            trial.is_visible && !trial.is_beyond && matches!(trial.wanted, Goal::Value(_))
        });
        let observed = shown.map(|(trial, is_fresh)| {
            Observation::of_call(&trial.case.call, !trial.passes(&trial.own), is_fresh)
        });
        observations::of_one_function(observed.collect())
    }

    /// A draft's distances here say which of the tests it fails. `causes` gets that of the best first step.
    pub fn search(&self, causes: &mut Vec<Finding>) -> Option<PartialRepair> {
        let distances = self
            .tests
            .iter()
            .map(|test| usize::from(!test.passes(&test.own)));
        let mut drafts = vec![PartialRepair::of(
            self.evaluator.source,
            distances.collect(),
        )];
        // Breadth first, so that the shortest repair is found.
        for round in 0..MAX_ROUNDS {
            let nearer = self.nearer(drafts.get(round)?).into_iter();
            let (whole, mut leads): (Vec<_>, Vec<_>) =
                nearer.partition(|(draft, _)| draft.failures() == 0);
            let mut sound = whole
                .iter()
                .filter(|(_, misses)| *misses == 0)
                .take(MAX_VERIFIED);
            if let Some((repaired, _)) = sound.find(|(draft, _)| self.evaluator.is_repaired(draft))
            {
                return Some(repaired.clone());
            }
            // One that passes the tests alone may be half of a repair.
            leads.extend(whole.into_iter().filter(|(_, misses)| *misses > 0));
            leads.sort_by_key(|(draft, misses)| (draft.failures(), *misses));
            leads.dedup_by(|one, other| (&one.0.distances, one.1) == (&other.0.distances, other.1));
            if round == 0 {
                causes.extend(leads.first().and_then(|(lead, _)| self.cause_of(lead)));
            }
            let leads = leads
                .into_iter()
                .map(|(lead, _)| lead)
                .filter(|lead| lead.steps.len() < MAX_STEPS);
            drafts.extend(leads.take(MAX_LEADS));
        }
        None
    }

    /// The known cause of a first step that makes a visible case pass.
    fn cause_of(&self, lead: &PartialRepair) -> Option<Finding> {
        let mut tests = self.tests.iter().zip(&lead.distances);
        tests.find(|(test, distance)| {
            test.is_visible && **distance == 0 && !test.passes(&test.own)
        })?;
        let (step, source) = lead.steps.first()?;
        let line = line_at(source, step.edits.first()?.range.start);
        Some(cause_at(step.cause?, self.evaluator.file, line, source))
    }

    /// The edits that break no test and mend one, each with the number of fresh inputs that refute it.
    fn nearer(&self, draft: &PartialRepair) -> Vec<(PartialRepair, usize)> {
        let evaluator = self.evaluator;
        let mut changes = candidates::slips(evaluator, &draft.source, None);
        if !self.fresh.is_empty() {
            changes.extend(candidates::inventions(evaluator, &draft.source, None));
        }
        changes.truncate(MAX_BYTES / draft.source.len().max(1));
        let mut drafts = Vec::from_iter(
            changes
                .iter()
                .map(|change| draft.after_edit(change, Vec::new())),
        );
        let outcomes = self.run_trials(
            &Vec::from_iter(drafts.iter().map(|draft| &*draft.source)),
            &self.tests,
        );
        drafts.truncate(outcomes.len());
        for (next, outcomes) in drafts.iter_mut().zip(outcomes) {
            next.distances = self
                .tests
                .iter()
                .zip(outcomes)
                .map(|(test, outcome)| usize::from(!test.passes(&outcome)))
                .collect();
        }
        drafts.retain(|next| {
            let breaks_none = next
                .distances
                .iter()
                .zip(&draft.distances)
                .all(|(after, before)| after <= before);
            breaks_none && (next.failures() < draft.failures() || next.failures() == 0)
        });
        drafts.sort_by_key(PartialRepair::failures);
        drafts.truncate(FRESH_CALLS);
        if self.fresh.is_empty() {
            return drafts.into_iter().map(|draft| (draft, 0)).collect();
        }
        let outcomes = self.run_trials(
            &Vec::from_iter(drafts.iter().map(|draft| &*draft.source)),
            &self.fresh,
        );
        let misses = outcomes.iter().map(|outcomes| {
            self.fresh
                .iter()
                .zip(outcomes)
                .filter(|(fresh, outcome)| fresh.refutes(outcome))
                .count()
        });
        drafts.into_iter().zip(misses).collect()
    }

    /// Whether no fresh input refutes this source.
    pub fn agrees(&self, source: &str) -> bool {
        self.fresh.is_empty()
            || self
                .run_trials(&[source], &self.fresh)
                .pop()
                .is_some_and(|outcomes| {
                    !self
                        .fresh
                        .iter()
                        .zip(&outcomes)
                        .any(|(fresh, outcome)| fresh.refutes(outcome))
                })
    }
}
