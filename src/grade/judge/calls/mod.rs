//! Plays a scenario's `calls`. Each runs alone, and what it gave is compared here, outside the student's process.

mod expectation;
mod harnesses;
mod reference;
mod reply;
mod runner;

pub use harnesses::SharedHarnesses;
pub use reference::{ReferenceCalls, reference_answers};
pub use runner::{Answer, CallRunner};

use std::cell::LazyCell;

use super::context::{Caller, Judge, LIMIT_HITS};
use super::leaks;
use crate::lang::Build;
use crate::lang::calls::names::{Defined, callees};
use crate::lang::calls::{Call, Expected};
use crate::lang::syntax::TokenKind;
use crate::model::error::Result;
use crate::model::outcome::{Cases, Evidence, Fact, Finding, Kind, Status, Verdict, Verdicts};
use crate::model::source::{Refusal, Step};
use crate::spec::{Exercise, Play, Scenario};
use harnesses::{CallSet, Harness};
use reply::HarnessReply;

/// What became of a case. No findings means that it passed.
#[derive(Default)]
struct CallResult {
    findings: Vec<Finding>,
    evidence: Option<Evidence>,
    hit_limit: bool,
}

pub fn play<'a>(judge: &mut Judge<'a>, scenario: &'a Scenario, calls: &'a [Call]) -> Step<()> {
    if !judge.build.has_source() {
        return Ok(Err(Refusal::new(Status::Skipped, Fact::SkippedNoSource)));
    }
    if judge.has_failed_fast() {
        return Ok(Err(Refusal::failed(Fact::NotRunEarlierFailure)));
    }
    let set = CallSet::new(judge.setting, scenario, calls)?;
    let families = set.families();
    let harnesses = set.harnesses(&families, judge.build, &judge.programs.harnesses)?;
    let borrowed = set.borrowed_names(judge.build);
    let mut order = Vec::new();
    for (family, members) in families.iter().enumerate() {
        order.extend(members.cases.iter().map(|&case| (case, family)));
    }
    order.sort_unstable();
    // A function that loops stops its own cases, and no other.
    let mut limit_hits = vec![0; families.len()];
    for (case, family) in order {
        let played = match (&harnesses[family], borrowed[case].clone()) {
            _ if limit_hits[family] >= LIMIT_HITS || judge.has_failed_fast() => CallResult {
                findings: vec![Fact::NotRunLimits.into()],
                ..CallResult::default()
            },
            (Err(refusal), _) => set.misfit(case, refusal.findings.clone())?,
            (Ok(_), Some(name)) => set.misfit(case, vec![Fact::FunctionMissing { name }.into()])?,
            (Ok(harness), None) => set.play(judge, case, harness)?,
        };
        limit_hits[family] += usize::from(played.hit_limit);
        set.enter(judge, case, played);
    }
    Ok(Ok(()))
}

/// Whether a teacher has to decide.
fn is_doubt(finding: &Finding) -> bool {
    finding.kind == Kind::Unclear
}

/// The first call that failed, in each scenario that students may see.
pub fn visible_failed_calls<'a, 'v>(
    exercise: &'a Exercise,
    verdicts: &'v Verdicts,
) -> impl Iterator<Item = (&'a Scenario, &'a Call, &'v Verdict)> {
    exercise.scenarios.iter().filter_map(|scenario| {
        let (Play::Calls(calls), verdict) =
            (&scenario.play, verdicts.checks.get(&scenario.check.id)?)
        else {
            return None;
        };
        let call = calls
            .iter()
            .find(|call| verdict.cases.has_failed(&call.name))?;
        let is_shown = scenario.check.visibility.is_visible() && verdict.visibility.is_visible();
        is_shown.then_some((scenario, call, verdict))
    })
}

impl<'a> CallSet<'a> {
    fn name(&self, case: usize) -> String {
        Cases::short_name(&self.calls[case].name)
    }

    /// For each call, a function that the student had to write and that only a library could answer for.
    /// The reference says which had to be written. Without one, it is the function of a call that names nothing else.
    fn borrowed_names(&self, build: &Build) -> Vec<Option<String>> {
        let keyword = self.language.function_keyword();
        let defined_by = |build: &Build| {
            let sources = build.code.iter().map(|(_, text)| &**text);
            Defined::in_code(sources, self.grammar, keyword)
        };
        let own = defined_by(build);
        let reference = LazyCell::new(|| Some(defined_by(self.setting.reference?.build()?)));
        let has_provided = !self.setting.exercise.recipe.provided.is_empty();
        let borrowed = |call: &Call| {
            let code = format!("{}\n;{}", call.setup, call.call);
            let tokens = self.grammar.tokens(&code);
            let words = tokens.iter().filter(|token| token.kind == TokenKind::Word);
            let is_alone = words.count() == 1 && !has_provided;
            let called = callees(&tokens).map(|at| &tokens[at].text);
            let mut lacking = called.filter(|name| own.lacks(name));
            let found = lacking.find(|name| match &*reference {
                Some(reference) => reference.has_function(name),
                None => is_alone && name.starts_with(char::is_lowercase),
            });
            found.cloned()
        };
        self.calls.iter().map(borrowed).collect()
    }

    /// The case cannot call the student's code, which is their fault only if it can call the reference.
    fn misfit(&self, case: usize, findings: Vec<Finding>) -> Result<CallResult> {
        self.require_reference_to_fit(case)?;
        Ok(CallResult {
            findings,
            ..CallResult::default()
        })
    }

    fn play(&self, judge: &mut Judge<'a>, case: usize, harness: &Harness) -> Result<CallResult> {
        let record = self.run(harness, case)?;
        let reply = HarnessReply::of(&record);
        if let Some(misfit) = reply.misfit() {
            return self.misfit(case, vec![misfit]);
        }
        let subject = Caller {
            driver: Some(harness.driver.clone()),
            case: Some(self.name(case)),
        };
        let death = judge.observe_memory(self.scenario, &subject, &record)?;
        // A crash is the student's fault only if the reference has an answer.
        if matches!(self.calls[case].expected, Expected::Reference) {
            self.reference_answer(case)?;
        }
        // A bad pointer in the value is the student's. The time and the stack that it takes to show are not.
        let ran_out =
            |death: &Finding| record.hit_limit() || death.fact == Fact::CrashStackOverflow;
        let objection = match death {
            death if reply.was_showing() && death.as_ref().is_none_or(ran_out) => {
                Some(self.objection_to_size(case, &reply)?)
            }
            Some(death) => Some(death),
            None if !reply.is_complete() => Some(Fact::EndedInCall.into()),
            None => self.objection(case, &reply)?,
        };
        if reply.is_complete()
            && leaks::would_count(judge, &record)
            && judge.setting.exercise.leak_check.is_some()
            && !self.reference_calls()?.is_some_and(|runs| runs[case].leaks)
        {
            leaks::observe(judge, self.scenario, &subject, &record);
        }
        Ok(CallResult {
            findings: Vec::from_iter(objection),
            evidence: Some(Evidence::of(&record, record.died().then_some(0), false)),
            hit_limit: record.hit_limit(),
        })
    }

    fn enter(&self, judge: &mut Judge, case: usize, played: CallResult) {
        let (name, verdict) = (self.name(case), judge.ledger.of(&self.scenario.check));
        let credit = if played.findings.is_empty() { 1.0 } else { 0.0 };
        verdict.count_case(&self.calls[case].name, credit);
        for mut finding in played.findings {
            if !finding.costs() || finding.fact == Fact::NotRunLimits {
                verdict.add(finding, "", || None);
                continue;
            }
            if is_doubt(&finding) {
                verdict.status = verdict.status.max(Status::Review);
            }
            if !finding.fact.names_its_call() {
                finding.case = Some(name.clone());
            }
            if !matches!(finding.fact, Fact::FunctionMissing { .. }) {
                finding = finding.with_detail(&self.calls[case].setup);
            }
            verdict.add(finding, &name, || played.evidence.clone());
        }
    }
}
