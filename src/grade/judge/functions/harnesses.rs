//! Builds as few harnesses as it takes for each case to be run, or to be known not to build.

use indexmap::IndexMap;

use crate::lang::functions::Suite;
use crate::lang::syntax::TokenKind;
use crate::lang::{Build, Driver, Language};
use crate::model::error::Result;
use crate::model::launch::Program;
use crate::model::outcome::Fact;
use crate::model::source::Refusal;

/// A harness that built, or why none with the case does.
pub type Harness = Result<(Driver, Program), Refusal>;

/// Cases that differ only in their numbers and texts, and so build or fail together.
pub struct Family {
    pub cases: Vec<usize>,
    words: Vec<String>,
}

pub fn families(suite: &Suite, language: &dyn Language) -> Vec<Family> {
    let mut by_shape = IndexMap::<_, Vec<_>>::new();
    for case in 0..suite.case_count() {
        let tokens = language
            .grammar()
            .map(|grammar| grammar.tokens(&suite.code(case)));
        let shape = tokens.into_iter().flatten().map(|token| match token.kind {
            TokenKind::Number if token.text.contains('.') => "0.0".to_owned(),
            TokenKind::Number => "0".to_owned(),
            TokenKind::Quoted => token.text.chars().take(1).collect(),
            _ => token.text,
        });
        by_shape
            .entry(shape.collect::<Vec<_>>())
            .or_default()
            .push(case);
    }
    by_shape
        .into_iter()
        .map(|(words, cases)| Family { cases, words })
        .collect()
}

/// One for each family, in their order.
pub fn build(
    suite: &Suite,
    families: &[Family],
    language: &dyn Language,
    build: &Build,
) -> Result<Vec<Harness>> {
    let mut built = Vec::new();
    let mut pending = vec![Vec::from_iter(0..families.len())];
    while let Some(group) = pending.pop() {
        let cases: Vec<_> = group
            .iter()
            .flat_map(|&family| families[family].cases.clone())
            .collect();
        let driver = Driver {
            name: String::new(),
            source: language.harness(suite, &cases).into(),
            is_harness: true,
        };
        match build.project.with_driver(&driver)? {
            Err(refusal) if group.len() > 1 => pending.extend(split(group, families, &refusal)),
            harness => {
                let harness = harness.map(|program| (driver, program));
                built.extend(group.into_iter().map(|family| (family, harness.clone())));
            }
        }
    }
    built.sort_by_key(|(family, _)| *family);
    Ok(built.into_iter().map(|(_, harness)| harness).collect())
}

/// Those that name a missing function each alone, and the others together; or else two halves.
fn split(mut group: Vec<usize>, families: &[Family], refusal: &Refusal) -> Vec<Vec<usize>> {
    let mut parts = Vec::new();
    if let Some(Fact::FunctionMissing { name }) =
        refusal.findings.first().map(|finding| &finding.fact)
    {
        let suspects = group.extract_if(.., |family| families[*family].words.contains(name));
        parts.extend(suspects.map(|family| vec![family]));
    }
    if parts.is_empty() {
        parts.push(group.split_off(group.len() / 2));
    }
    if !group.is_empty() {
        parts.push(group);
    }
    parts
}
