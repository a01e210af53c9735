//! Fails a program that passes only by what a variable holds before it is set.

use super::judge::{self, Setting};
use crate::lang::{Build, Refill, Toolchains};
use crate::model::outcome::{Status, Verdicts};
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
            if let Some(own) = verdicts.checks.get_mut(&id)
                && other.status == Status::Failed
                && (own.status == Status::Passed
                    || (own.status == Status::Failed && other.cases.passed < own.cases.passed))
            {
                *own = other;
                is_exposed = true;
            }
        }
        if is_exposed {
            verdicts
                .findings
                .retain(|known| known.fact != read.cause.fact);
            verdicts.findings.insert(0, read.cause);
            return;
        }
    }
}
