//! Fails a program that passes only by what a variable holds before it is set.

use super::judge::{self, Setting};
use crate::lang::{Build, Refill, Toolchains};
use crate::model::outcome::{Fact, Status, Verdicts};
use crate::model::source::Sources;

/// Each costs a build, and a run of every case.
pub const MAX_READS: usize = 4;

/// Judges a copy in which such a variable starts from another value. A check keeps its worse verdict.
pub fn expose(
    setting: Setting,
    tools: &Toolchains,
    sources: &Sources,
    build: &Build,
    verdicts: &mut Verdicts,
) {
    let exercise = setting.exercise;
    for read in build.project.unset_reads().into_iter().take(MAX_READS) {
        let mut code = build.code.iter();
        let Some((file, source)) = code.find(|(name, _)| Some(name) == read.cause.file.as_ref())
        else {
            continue;
        };
        let (mut recipe, mut refilled) = (exercise.recipe.lenient(), sources.clone());
        match read.refill {
            Refill::Edit(edit) => refilled = sources.with_text(file, &edit.applied_to(source)),
            Refill::Flag(flag) => recipe.flags.push(flag.to_owned()),
        }
        recipe.allowances.clone_from(&exercise.recipe.allowances);
        let Ok(Ok(copy)) = recipe.language.build(tools, &recipe, refilled) else {
            continue;
        };
        let mut is_exposed = false;
        for (id, other) in judge::judge_runs(setting, &copy) {
            let own = verdicts.checks.get_mut(&id);
            let Some(own) = own.filter(|_| other.status == Status::Failed) else {
                continue;
            };
            let has_failed = own.status == Status::Failed;
            if own.status == Status::Passed || (has_failed && other.cases.passed < own.cases.passed)
            {
                *own = other;
                is_exposed = true;
            } else if has_failed && own.cases.failed.len() + own.cases.passed == own.cases.total {
                // It fails no more cases, but others.
                is_exposed |= other
                    .cases
                    .failed
                    .iter()
                    .any(|case| !own.cases.failed.contains(case));
            }
        }
        if is_exposed {
            // What the failures share was worked out before these were known.
            verdicts.findings.retain(|known| {
                known.fact != read.cause.fact && !matches!(known.fact, Fact::FailsOnly { .. })
            });
            verdicts.findings.insert(0, read.cause);
            return;
        }
    }
}
