//! The checks on the source.

use super::{Ledger, given};
use crate::lang::Build;
use crate::lang::syntax::{Construct, Grammar, Preprocessed, Usage};
use crate::model::outcome::{Fact, Finding, Kind, Status};
use crate::model::source::{Refusal, Step};
use crate::spec::{Check, Exercise, Rule, RuleKind};

/// The student's code as the compiler sees it.
struct Code<'a> {
    files: &'a [(String, String)],
    preprocessed: Option<Box<dyn Preprocessed>>,
    grammar: &'a dyn Grammar,
}

pub fn judge(exercise: &Exercise, build: &Build, ledger: &mut Ledger) -> Step<()> {
    let Some(grammar) = exercise.recipe.language.grammar() else {
        return Ok(Ok(()));
    };
    if exercise.rules.is_empty() {
        return Ok(Ok(()));
    }
    if !build.has_source() {
        return Ok(Err(Refusal::new(Status::Skipped, Fact::SkippedNoSource)));
    }
    let code = match build.project.preprocessed()? {
        Ok(preprocessed) => Code {
            files: &build.code,
            preprocessed,
            grammar,
        },
        Err(refusal) => return Ok(Err(refusal)),
    };
    let usage = std::cell::LazyCell::new(|| code.usage());
    for rule in &exercise.rules {
        for check in rule.checks() {
            ledger.of(check).pass();
        }
        if let RuleKind::Given(given) = &rule.kind {
            given::judge(
                &rule.check,
                given,
                code.files,
                code.preprocessed.as_deref(),
                grammar,
                ledger,
            );
        } else if let Some(usage) = &*usage {
            for breach in breaches(rule, exercise, &code, usage) {
                ledger.conclude(&rule.check, Status::Failed, breach);
            }
        } else {
            ledger.conclude(&rule.check, Status::Review, Fact::SourceTooLarge.into());
        }
    }
    Ok(Ok(()))
}

/// Moves the warnings about the student's own files from `findings` to the check, where they cost.
pub fn judge_warnings(
    check: &Check,
    build: &Build,
    findings: &mut Vec<Finding>,
    ledger: &mut Ledger,
) {
    if !build.has_source() {
        return ledger.conclude(check, Status::Skipped, Fact::SkippedNoSource.into());
    }
    ledger.of(check).pass();
    let is_own_warning = |finding: &mut Finding| {
        matches!(finding.fact, Fact::CompilerWarning { .. })
            && build
                .code
                .iter()
                .any(|(name, _)| Some(name) == finding.file.as_ref())
    };
    for warning in findings.extract_if(.., is_own_warning) {
        ledger.conclude(check, Status::Failed, warning.counted_as(Kind::SourceRule));
    }
}

fn breaches(rule: &Rule, exercise: &Exercise, code: &Code, usage: &Usage) -> Vec<Finding> {
    let mut breaches = Vec::new();
    match &rule.kind {
        RuleKind::Require(constructs) => {
            // A driver may call any function, whether or not the student's `main` does.
            let has_driver = exercise.recipe.has_drivers;
            if !constructs
                .iter()
                .any(|construct| usage.is_reached(construct, has_driver))
            {
                let constructs = constructs.iter().map(Construct::label).collect();
                breaches.push(Fact::ConstructMissing { constructs }.into());
            }
        }
        RuleKind::Forbid(constructs) => {
            for construct in constructs {
                let Some(place) = usage.first(construct) else {
                    continue;
                };
                let fact = Fact::ConstructForbidden {
                    construct: construct.label(),
                };
                breaches.push(match code.origin(place) {
                    Some((file, line)) => fact.at(file, Some(line)),
                    None => fact.into(),
                });
            }
        }
        RuleKind::Given(_) => {}
    }
    breaches
}

impl Code<'_> {
    fn usage(&self) -> Option<Usage> {
        let sources: Vec<&str> = match &self.preprocessed {
            Some(preprocessed) => vec![preprocessed.code()],
            None => self.files.iter().map(|(_, text)| text.as_str()).collect(),
        };
        Usage::of(&sources, self.grammar)
    }

    /// The student's file and line behind a place that [`Usage`] gives.
    fn origin(&self, (index, line): (usize, u32)) -> Option<(&str, u32)> {
        match &self.preprocessed {
            Some(preprocessed) => preprocessed
                .origin(line)
                .map(|(file, line)| (&**file, *line)),
            None => self.files.get(index).map(|(file, _)| (&**file, line)),
        }
    }
}
