//! Fresh calls with what the reference gives for them, in a language that builds a harness for them.

use std::sync::OnceLock;

use super::evaluator::Evaluator;
use super::fresh_calls::{self, FreshCall};
use crate::grade::judge::{Answer, CallRunner};
use crate::lang::Build;
use crate::lang::calls::{Call, Expected};
use crate::spec::Scenario;

const COUNT: usize = 40;
/// Each takes a whole time limit.
const MAX_LIMIT_HITS: usize = 3;

pub struct CallProbes<'a> {
    scenario: &'a Scenario,
    fresh: Vec<FreshCall>,
    calls: Vec<Call>,
    /// The reference's answers, each with the index of its call.
    wanted: Vec<(usize, Answer)>,
    /// The student's, as far as they were run.
    own: OnceLock<Vec<Answer>>,
}

impl<'a> CallProbes<'a> {
    /// `None` if the reference answers none.
    pub fn find(evaluator: &Evaluator<'a>) -> Option<Self> {
        let exercise = evaluator.setting.exercise;
        let mut scenarios = exercise.scenarios.iter();
        let scenario = scenarios.find(|scenario| scenario.calls_functions())?;
        let reference = evaluator.setting.reference?.build()?;
        let mut fresh = fresh_calls::draw(evaluator, COUNT);
        // For an unsigned parameter, it would keep all of them from building.
        fresh.retain(|one| !(one.is_beyond && one.call.contains('-')));
        let calls = fresh.iter().map(|one| Call {
            name: one.call.clone(),
            setup: one.setup.clone(),
            call: one.call.clone(),
            input: String::new(),
            expected: Expected::Reference,
            prints: None,
        });
        let mut probes = Self {
            scenario,
            calls: calls.collect(),
            fresh,
            wanted: Vec::new(),
            own: OnceLock::new(),
        };
        probes.calls.first()?;
        let all = answers(&probes.runner(evaluator, reference)?, 0..probes.calls.len());
        let answered = all.into_iter().enumerate();
        probes.wanted = Vec::from_iter(answered.filter(|(_, answer)| answer.has_returned()));
        (!probes.wanted.is_empty()).then_some(probes)
    }

    fn runner<'s>(&'s self, evaluator: &'s Evaluator, build: &Build) -> Option<CallRunner<'s>> {
        CallRunner::new(evaluator.unmetered(), self.scenario, &self.calls, build)
    }

    fn cases(&self) -> impl Iterator<Item = usize> {
        self.wanted.iter().map(|(case, _)| *case)
    }

    fn own(&self, evaluator: &Evaluator) -> &[Answer] {
        self.own.get_or_init(|| {
            let runner = self.runner(evaluator, evaluator.build);
            runner.map_or_else(Vec::new, |runner| answers(&runner, self.cases()))
        })
    }

    /// A call that the exercise may not allow says nothing of a repair that makes no difference to it.
    pub fn agree_with(&self, evaluator: &Evaluator, repaired: &Build) -> bool {
        let Some(runner) = self.runner(evaluator, repaired) else {
            return false;
        };
        evaluator.spend(evaluator.costs.build);
        self.wanted.iter().enumerate().all(|(at, (case, wanted))| {
            runner.run(*case).is_some_and(|answer| {
                let is_as_before = || {
                    let own = self.own(evaluator).get(at);
                    own.is_some_and(|own| runner.agree(&answer, own))
                };
                runner.agree(&answer, wanted) || (self.fresh[*case].is_beyond && is_as_before())
            })
        })
    }

    /// The calls that students may see, and whether their own program fails on each.
    pub fn outcomes(&self, evaluator: &Evaluator) -> Vec<(&str, bool)> {
        let Some(runner) = self.runner(evaluator, evaluator.build) else {
            return Vec::new();
        };
        let own = self.own.get_or_init(|| answers(&runner, self.cases()));
        let pairs = self.wanted.iter().zip(own);
        let shown = pairs.filter_map(|((case, wanted), own)| {
            let fresh = &self.fresh[*case];
            // A fresh call gets less time than a test does.
            (fresh.can_be_shown && !fresh.is_beyond && !own.record.hit_limit())
                .then(|| (&*fresh.call, !runner.agree(own, wanted)))
        });
        shown.collect()
    }
}

fn answers(runner: &CallRunner, cases: impl Iterator<Item = usize>) -> Vec<Answer> {
    let mut limit_hits = 0;
    let answers = cases.map_while(|case| {
        let answer = (limit_hits < MAX_LIMIT_HITS).then(|| runner.run(case))??;
        limit_hits += usize::from(answer.record.hit_limit());
        Some(answer)
    });
    answers.collect()
}
