//! Runs calls one at a time and outside any verdict, for whoever explains a failure.

use super::harnesses::{CallSet, Harness};
use super::reply::HarnessReply;
use crate::grade::judge::Setting;
use crate::lang::calls::{Call, ExpectedFrom, Likeness, Terms, Value};
use crate::lang::{Build, Driver};
use crate::run::Record;
use crate::spec::Scenario;

pub struct CallRunner<'a> {
    set: CallSet<'a>,
    harness: Harness,
}

/// What became of a call.
pub struct Answer {
    pub record: Record,
    reply: HarnessReply,
}

impl Answer {
    pub fn has_returned(&self) -> bool {
        self.reply.is_complete() && !self.record.died()
    }
}

impl<'a> CallRunner<'a> {
    /// `None` unless all the calls build together.
    pub fn new(
        setting: Setting<'a>,
        scenario: &'a Scenario,
        calls: &'a [Call],
        build: &Build,
    ) -> Option<Self> {
        let set = CallSet::new(setting, scenario, calls).ok()?;
        let source = set
            .language
            .source(&Vec::from_iter(calls.iter().enumerate()));
        let driver = Driver::of_calls(source);
        let harness = Harness {
            program: build.project.with_driver(&driver).ok()?.ok()?,
            driver,
            first_case: 0,
        };
        Some(Self { set, harness })
    }

    pub fn run(&self, case: usize) -> Option<Answer> {
        let record = self.set.run(&self.harness, case).ok()?;
        Some(Answer {
            reply: HarnessReply::of(&record),
            record: record.without_folder(),
        })
    }

    /// Only for the scenario's own calls.
    pub fn is_expected(&self, case: usize, answer: &Answer) -> bool {
        answer.has_returned() && matches!(self.set.objection(case, &answer.reply), Ok(None))
    }

    /// Whether both gave one value, or neither returned.
    pub fn give_the_same(&self, answer: &Answer, wanted: &Answer) -> bool {
        if !answer.has_returned() || !wanted.has_returned() {
            return answer.has_returned() == wanted.has_returned();
        }
        let notation = self.set.language.notation();
        let terms = Terms {
            notation,
            origin: ExpectedFrom::Reference,
            tolerance: self.set.scenario.matching.tolerance,
            is_single_precision: wanted.reply.is_single_precision(),
        };
        let [value, other] = [answer, wanted]
            .map(|one| Value::printed(one.reply.value().unwrap_or_default(), notation));
        answer.reply.value() == wanted.reply.value()
            || value.compare(&other, terms) != Likeness::Different
    }

    /// What a function prints counts too, if it returns nothing.
    pub fn agree(&self, answer: &Answer, wanted: &Answer) -> bool {
        let scenario = self.set.scenario;
        let prints_alike = || {
            let pattern = scenario.expecting(&wanted.reply.printed);
            pattern.matches(&answer.reply.printed, scenario.matching)
        };
        self.give_the_same(answer, wanted) && (!wanted.reply.is_void() || prints_alike())
    }
}
