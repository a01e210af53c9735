//! Builds as few harnesses as it takes for each call to be run, or to be known not to build.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::grade::judge::Setting;
use crate::lang::calls::{CASE_FILE, Call, CallHarness};
use crate::lang::syntax::{Grammar, TokenKind};
use crate::lang::{Build, Driver};
use crate::model::error::{Error, Result};
use crate::model::launch::Program;
use crate::model::messages::message;
use crate::model::outcome::Fact;
use crate::model::source::Refusal;
use crate::run::Record;
use crate::spec::Scenario;

/// A harness that built, or why none with the call does.
pub type Harness = Result<(Driver, Program), Refusal>;

/// A scenario's calls, with what their language makes of them.
#[derive(Clone, Copy)]
pub struct CallSet<'a> {
    pub setting: Setting<'a>,
    pub scenario: &'a Scenario,
    pub calls: &'a [Call],
    pub language: &'static dyn CallHarness,
    pub grammar: &'static dyn Grammar,
}

/// Calls that differ only in their numbers and texts, and so build or fail together.
pub struct Family {
    pub cases: Vec<usize>,
    words: Vec<String>,
}

impl<'a> CallSet<'a> {
    pub fn new(setting: Setting<'a>, scenario: &'a Scenario, calls: &'a [Call]) -> Result<Self> {
        let language = setting.exercise.recipe.language;
        let (language, grammar) = language.calls().zip(language.grammar()).ok_or_else(|| {
            let cause = message!("spec-conflict", key = "calls", other = "language");
            Error::spec(&scenario.check.id, cause)
        })?;
        Ok(Self {
            setting,
            scenario,
            calls,
            language,
            grammar,
        })
    }

    pub fn families(&self) -> Vec<Family> {
        let mut by_shape = IndexMap::<_, Vec<_>>::new();
        for (case, call) in self.calls.iter().enumerate() {
            let tokens = self.grammar.tokens(&call.code()).into_iter();
            let shape = tokens.map(|token| match token.kind {
                TokenKind::Number if token.text.contains('.') => "0.0".to_owned(),
                TokenKind::Number => "0".to_owned(),
                TokenKind::Quoted => token.text.chars().take(1).collect(),
                _ => token.text,
            });
            let shape: Vec<_> = shape.collect();
            by_shape.entry(shape).or_default().push(case);
        }
        let families = by_shape.into_iter();
        families
            .map(|(words, cases)| Family { cases, words })
            .collect()
    }

    /// One for each family, in their order.
    pub fn harnesses(&self, families: &[Family], build: &Build) -> Result<Vec<Harness>> {
        let mut built = Vec::new();
        let mut pending = vec![Vec::from_iter(0..families.len())];
        while let Some(group) = pending.pop().filter(|group| !group.is_empty()) {
            let cases = group.iter().flat_map(|&family| &families[family].cases);
            let calls: Vec<_> = cases.map(|&case| (case, &self.calls[case])).collect();
            let driver = Driver::of_calls(self.language.source(&calls));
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

    pub fn run(&self, program: &Program, case: usize) -> Result<Record> {
        let mut setup = self.scenario.setup(self.setting.seed);
        let number = case.to_string().as_bytes().into();
        setup.files.push((CASE_FILE.to_owned(), number));
        let input = Arc::from(self.calls[case].input.as_bytes());
        Ok(self.setting.launcher.pipe(program, setup, input)?)
    }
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
