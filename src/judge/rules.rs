//! The checks on the source.

use super::{Ledger, given};
use crate::build::Build;
use crate::error::Result;
use crate::outcome::{Fact, Status};
use crate::spec::{Exercise, RuleKind};
use crate::syntax::{Construct, Usage};

pub fn judge(exercise: &Exercise, build: &Build, ledger: &mut Ledger) -> Result<()> {
    let Some(language) = exercise.language().filter(|_| !exercise.rules.is_empty()) else {
        return Ok(());
    };
    if build.sources.is_none() {
        let checks = exercise.rules.iter().flat_map(|rule| rule.checks());
        checks.for_each(|check| {
            ledger.conclude(check, Status::Skipped, Fact::SkippedNoSource.into())
        });
        return Ok(());
    }
    let (code, preprocessed) = (build.code(), build.preprocessed()?);
    let usage = std::cell::LazyCell::new(|| match &preprocessed {
        Some(preprocessed) => Usage::of(&[&preprocessed.code], language),
        None => Usage::of(
            &code
                .iter()
                .map(|(_, text)| text.as_str())
                .collect::<Vec<_>>(),
            language,
        ),
    });
    let origin = |(index, line): (usize, u32)| match &preprocessed {
        Some(preprocessed) => preprocessed.origin(line).cloned(),
        None => code.get(index).map(|(file, _)| (file.clone(), line)),
    };
    // A driver may call any function, whether or not the student's `main` does.
    let has_driver = exercise
        .scenarios
        .iter()
        .any(|scenario| scenario.driver.is_some());

    for rule in &exercise.rules {
        rule.checks()
            .iter()
            .for_each(|check| ledger.of(check).pass());
        match &rule.kind {
            RuleKind::Given(given) => given::judge(
                &rule.check,
                given,
                &code,
                preprocessed.as_ref(),
                language,
                ledger,
            ),
            RuleKind::Require(constructs)
                if constructs
                    .iter()
                    .any(|construct| usage.is_reached(construct, has_driver)) => {}
            RuleKind::Require(constructs) => {
                let labels: Vec<_> = constructs.iter().map(Construct::label).collect();
                ledger.conclude(
                    &rule.check,
                    Status::Failed,
                    Fact::ConstructMissing { constructs: labels }.into(),
                );
            }
            RuleKind::Forbid(constructs) => {
                for (construct, place) in constructs
                    .iter()
                    .filter_map(|construct| Some((construct, usage.first(construct)?)))
                {
                    let mut finding: crate::outcome::Finding = Fact::ConstructForbidden {
                        construct: construct.label().to_owned(),
                    }
                    .into();
                    if let Some((file, line)) = origin(place) {
                        finding = finding.at(&file, Some(line));
                    }
                    ledger.conclude(&rule.check, Status::Failed, finding);
                }
            }
        }
    }
    Ok(())
}
