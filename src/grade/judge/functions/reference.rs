//! What the reference does in each function test. It is run once for a whole class, and only if needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::answer::{Answer, asking_for};
use super::harnesses;
use crate::grade::judge::Setting;
use crate::lang::Build;
use crate::lang::functions::Suite;
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message};
use crate::model::outcome::Finding;
use crate::spec::Scenario;

#[derive(Clone, Debug, Default)]
pub struct ReferenceRun {
    /// Why the case does not build with the reference, or cannot call it.
    pub misfit: Option<Finding>,
    pub answer: Answer,
    /// The case itself then leaves blocks unfreed, whoever's code it calls.
    pub leaks: bool,
}

type Runs = Result<Arc<[ReferenceRun]>>;

/// By scenario.
#[derive(Default)]
pub struct ReferenceRuns(Mutex<HashMap<String, Arc<OnceLock<Runs>>>>);

/// `None` when there is no reference, or it does not build.
pub fn run(
    setting: Setting,
    scenario: &Scenario,
    suite: &Suite,
    case: usize,
) -> Result<Option<ReferenceRun>> {
    let Some((reference, build)) = setting
        .reference
        .and_then(|reference| Some((reference, reference.build()?)))
    else {
        return Ok(None);
    };
    let mut all = reference
        .runs()
        .0
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let slot = all.entry(scenario.check.id.clone()).or_default().clone();
    drop(all);
    let runs = slot
        .get_or_init(|| run_all(setting, scenario, suite, build))
        .clone()?;
    Ok(runs.get(case).cloned())
}

/// What the reference returns in a case, as the harness printed it.
pub fn value(setting: Setting, scenario: &Scenario, suite: &Suite, case: usize) -> Result<String> {
    let fault = |cause| Error::spec(&scenario.check.id, cause);
    let run = run(setting, scenario, suite, case)?
        .ok_or_else(|| fault(message!("reference-unusable")))?;
    require_fit(scenario, suite, case, &run)?;
    match run.answer.value() {
        // An address in one program says nothing of another.
        Some(value) if value.starts_with('@') => Ok("@".to_owned()),
        Some(value) if run.answer.is_complete() => Ok(value.to_owned()),
        _ => Err(fault(message!(
            "reference-fails-on",
            input = suite.name(case)
        ))),
    }
}

/// A case that cannot call the reference either is the spec's fault.
pub fn require_fit(
    scenario: &Scenario,
    suite: &Suite,
    case: usize,
    run: &ReferenceRun,
) -> Result<()> {
    let Some(misfit) = &run.misfit else {
        return Ok(());
    };
    let cause = message!(
        "spec-case-fails-reference",
        case = suite.name(case),
        cause = misfit.say(Lang::En)
    );
    Err(Error::spec(&scenario.check.id, cause))
}

fn run_all(setting: Setting, scenario: &Scenario, suite: &Suite, build: &Build) -> Runs {
    let language = setting.exercise.recipe.language;
    let families = harnesses::families(suite, language);
    let mut runs = vec![ReferenceRun::default(); suite.case_count()];
    for (family, harness) in families
        .iter()
        .zip(harnesses::build(suite, &families, language, build)?)
    {
        for &case in &family.cases {
            match &harness {
                Ok((_, program)) => {
                    let setup = asking_for(case, scenario.setup(setting.seed));
                    let record = setting.launcher.pipe(program, setup, [].into())?;
                    let answer = Answer::of(&record);
                    runs[case] = ReferenceRun {
                        misfit: answer.misfit().map(Finding::from),
                        leaks: !build.project.leaks(&record).is_empty(),
                        answer,
                    };
                }
                Err(refusal) => runs[case].misfit = refusal.findings.first().cloned(),
            }
        }
    }
    Ok(runs.into())
}
