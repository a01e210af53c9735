//! The checks on the source.

use super::{Ledger, given};
use crate::lang::Build;
use crate::lang::syntax::{Construct, Grammar, Preprocessed, Usage};
use crate::model::outcome::{Fact, Finding, Kind, Status};
use crate::model::source::{Refusal, Step};
use crate::spec::{Check, Exercise, Rule, RuleKind};

/// The student's code as the compiler sees it.
struct RuleInput<'a> {
    files: &'a [(String, String)],
    preprocessed: Option<Box<dyn Preprocessed>>,
    grammar: &'a dyn Grammar,
}

pub fn judge(exercise: &Exercise, build: &Build, ledger: &mut Ledger) -> Step<()> {
    let Some(grammar) = exercise.recipe.language.grammar() else {
        return Ok(Ok(()));
    };
    if read_by_us(exercise).next().is_none() {
        return Ok(Ok(()));
    }
    if !build.has_source() {
        return Ok(Err(Refusal::new(Status::Skipped, Fact::SkippedNoSource)));
    }
    let code = match build.project.preprocessed()? {
        Ok(preprocessed) => RuleInput {
            files: &build.code,
            preprocessed,
            grammar,
        },
        Err(refusal) => return Ok(Err(refusal)),
    };
    let usage = std::cell::LazyCell::new(|| code.usage());
    for rule in read_by_us(exercise) {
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
            let mut breaches = match &rule.function {
                Some(function) => breaches_in(function, rule, &code, usage),
                None => breaches(rule, exercise, &code, usage),
            };
            let mut status = Status::Review;
            // One sure breach settles the rule.
            if breaches.iter().any(|breach| breach.kind != Kind::Unclear) {
                breaches.retain(|breach| breach.kind != Kind::Unclear);
                status = Status::Failed;
            }
            for breach in breaches {
                ledger.conclude(&rule.check, status, breach);
            }
        } else {
            ledger.conclude(&rule.check, Status::Review, Fact::SourceTooLarge.into());
        }
    }
    Ok(Ok(()))
}

fn read_by_us(exercise: &Exercise) -> impl Iterator<Item = &Rule> {
    let rules = exercise.rules.iter();
    rules.filter(|rule| !matches!(rule.kind, RuleKind::Lint(_)))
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

fn breaches(rule: &Rule, exercise: &Exercise, code: &RuleInput, usage: &Usage) -> Vec<Finding> {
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
                breaches.push(code.finding_at(place, fact));
            }
        }
        RuleKind::Given(_) | RuleKind::Lint(_) => {}
    }
    breaches
}

/// Of a rule that reads one function.
fn breaches_in(name: &str, rule: &Rule, code: &RuleInput, usage: &Usage) -> Vec<Finding> {
    let Some(scope) = usage.scope_of(name) else {
        let name = name.to_owned();
        return vec![Fact::RuleFunctionMissing { name }.into()];
    };
    let mut breaches = Vec::new();
    match &rule.kind {
        RuleKind::Require(constructs) => {
            if !constructs
                .iter()
                .any(|construct| usage.is_used_in(construct, &scope))
            {
                let constructs = constructs.iter().map(Construct::label).collect();
                let function = name.to_owned();
                breaches.push(
                    Fact::ConstructMissingIn {
                        constructs,
                        function,
                    }
                    .into(),
                );
            }
        }
        RuleKind::Forbid(constructs) => {
            for construct in constructs {
                let Some((place, is_certain)) = usage.first_in(construct, &scope) else {
                    continue;
                };
                let (construct, function) = (construct.label(), name.to_owned());
                let fact = if is_certain {
                    Fact::ConstructForbiddenIn {
                        construct,
                        function,
                    }
                } else {
                    Fact::ConstructPerhapsReached {
                        construct,
                        function,
                    }
                };
                breaches.push(code.finding_at(place, fact));
            }
        }
        RuleKind::Given(_) | RuleKind::Lint(_) => {}
    }
    breaches
}

impl RuleInput<'_> {
    fn usage(&self) -> Option<Usage> {
        let sources: Vec<&str> = match &self.preprocessed {
            Some(preprocessed) => vec![preprocessed.code()],
            None => self.files.iter().map(|(_, text)| text.as_str()).collect(),
        };
        Usage::of(&sources, self.grammar)
    }

    fn finding_at(&self, place: (usize, u32), fact: Fact) -> Finding {
        match self.origin(place) {
            Some((file, line)) => fact.at(file, Some(line)),
            None => fact.into(),
        }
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
