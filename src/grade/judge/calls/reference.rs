//! What the reference does in each call. It is run once for a whole class, and only if needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::harnesses::{CallSet, SharedHarnesses};
use super::reply::HarnessReply;
use crate::grade::judge::Setting;
use crate::lang::Build;
use crate::lang::calls::{Call, Expected, Value};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, Message, message};
use crate::model::outcome::Finding;
use crate::spec::{Answered, Scenario};

#[derive(Clone, Debug, Default)]
pub struct ReferenceCall {
    /// Why the case does not build with the reference, or cannot call it.
    misfit: Option<Finding>,
    pub reply: HarnessReply,
    /// The case itself then leaves blocks unfreed, whoever's code it calls.
    pub leaks: bool,
}

type Runs = Result<Arc<[ReferenceCall]>>;

#[derive(Default)]
pub struct ReferenceCalls {
    by_scenario: Mutex<HashMap<String, Arc<OnceLock<Runs>>>>,
    harnesses: SharedHarnesses,
}

/// For an export: what the reference answers in each call that leaves it to it.
pub fn reference_answers(
    setting: Setting,
    scenario: &Scenario,
    calls: &[Call],
) -> Result<Vec<Answered>> {
    let set = CallSet::new(setting, scenario, calls)?;
    let answer = |(case, call): (usize, &Call)| match call.expected {
        Expected::Reference => set.reference_answer(case),
        _ => Ok(Answered::default()),
    };
    calls.iter().enumerate().map(answer).collect()
}

impl CallSet<'_> {
    pub fn spec_fault(&self, cause: Message) -> Error {
        Error::spec(&self.scenario.check.id, cause)
    }

    /// One for each call. `None` when there is no reference, or it does not build.
    pub fn reference_calls(&self) -> Result<Option<Arc<[ReferenceCall]>>> {
        let Some(reference) = self.setting.reference else {
            return Ok(None);
        };
        let Some(build) = reference.build() else {
            return Ok(None);
        };
        let all = reference.calls().by_scenario.lock();
        let slot = all
            .unwrap_or_else(PoisonError::into_inner)
            .entry(self.scenario.check.id.clone())
            .or_default()
            .clone();
        slot.get_or_init(|| self.run_all(build, &reference.calls().harnesses))
            .clone()
            .map(Some)
    }

    /// A case that cannot call the reference either is the spec's fault.
    pub fn require_reference_to_fit(&self, case: usize) -> Result<()> {
        let runs = self.reference_calls()?;
        let Some(misfit) = runs.as_ref().and_then(|runs| runs[case].misfit.as_ref()) else {
            return Ok(());
        };
        Err(self.spec_fault(message!(
            "spec-case-fails-reference",
            case = self.calls[case].name,
            cause = misfit.say(Lang::En)
        )))
    }

    /// Refuses an answer that any function would give, or none could be shown to.
    pub fn reference_answer(&self, case: usize) -> Result<Answered> {
        let runs = self.reference_calls()?;
        let runs = runs.ok_or_else(|| self.spec_fault(message!("reference-unusable")))?;
        self.require_reference_to_fit(case)?;
        let (reply, name) = (&runs[case].reply, &self.calls[case].name);
        let fault = |cause| Err(self.spec_fault(cause));
        let (Some(text), true) = (reply.value(), reply.is_complete()) else {
            return fault(if reply.was_showing() {
                message!("spec-call-too-large", case = name)
            } else {
                message!("reference-fails-on", input = name)
            });
        };
        let prints = |run: &ReferenceCall| !run.reply.printed.trim().is_empty();
        if reply.is_void() {
            // To print nothing is an answer, beside the same function's other cases.
            let function = |call: &Call| call.call.split('(').next().map(str::to_owned);
            let mut others = self.calls.iter().zip(runs.iter());
            let is_same = |call: &Call| function(call) == function(&self.calls[case]);
            if !others.any(|(call, run)| is_same(call) && (prints(run) || call.prints.is_some())) {
                return fault(message!("spec-call-compares-nothing", case = name));
            }
            return Ok(Answered {
                prints: Some(reply.printed.clone()),
                ..Answered::default()
            });
        }
        let value = Value::printed(text, self.language.notation());
        if value.is_address() {
            return fault(message!("spec-call-gives-address", case = name));
        }
        if value.is_unseen() {
            return fault(message!("spec-value-unknown", case = name));
        }
        Ok(Answered {
            returns: Some(text.to_owned()),
            prints: (value.is_null() && prints(&runs[case])).then(|| reply.printed.clone()),
        })
    }

    fn run_all(&self, build: &Build, shared: &SharedHarnesses) -> Runs {
        let families = self.families();
        let mut runs = vec![ReferenceCall::default(); self.calls.len()];
        for (family, harness) in families
            .iter()
            .zip(self.harnesses(&families, build, shared)?)
        {
            for &case in &family.cases {
                match &harness {
                    Ok(harness) => {
                        let record = self.run(harness, case)?;
                        let reply = HarnessReply::of(&record);
                        runs[case] = ReferenceCall {
                            misfit: reply.misfit(),
                            leaks: !build.project.leaks(&record).is_empty(),
                            reply,
                        };
                    }
                    Err(refusal) => runs[case].misfit = refusal.findings.first().cloned(),
                }
            }
        }
        Ok(runs.into())
    }
}
