//! Builds as few harnesses as it takes for each call to be run, or to be known not to build.

use std::sync::{Arc, OnceLock};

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
use crate::spec::{Play, Scenario};

/// A larger harness could pass a compiler's limits where each scenario's own does not.
const MAX_SHARED_CASES: usize = 200;

/// A harness that built.
#[derive(Clone)]
pub struct Harness {
    pub driver: Driver,
    pub program: Program,
    /// Its number for the scenario's first case.
    pub first_case: usize,
}

/// For each visibility, the one harness of all its scenarios, if that builds. A run can read its
/// own harness, so none that a student is shown holds a hidden call.
#[derive(Default)]
pub struct SharedHarnesses([OnceLock<Result<Option<Built>>>; 3]);

type Built = (Driver, Program);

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
pub struct CallGroup {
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

    pub fn families(&self) -> Vec<CallGroup> {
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
            .map(|(words, cases)| CallGroup { cases, words })
            .collect()
    }

    /// `None` if this scenario has to build its own.
    fn shared_harness(&self, build: &Build, shared: &SharedHarnesses) -> Result<Option<Harness>> {
        let visibility = self.scenario.check.visibility;
        let (mut calls, mut first_case) = (Vec::new(), None);
        for scenario in &self.setting.exercise.scenarios {
            if let Play::Calls(own) = &scenario.play
                && scenario.check.visibility == visibility
            {
                if std::ptr::eq(&own[..], self.calls) {
                    first_case = Some(calls.len());
                }
                calls.extend(own);
            }
        }
        let is_shared = (self.calls.len() + 1..=MAX_SHARED_CASES).contains(&calls.len());
        let (Some(first_case), true) = (first_case, is_shared) else {
            return Ok(None);
        };
        let built = shared.0[visibility as usize].get_or_init(|| {
            let numbered = Vec::from_iter(calls.into_iter().enumerate());
            let driver = Driver::of_calls(self.language.source(&numbered));
            let program = build.project.with_driver(&driver)?.ok();
            Ok(program.map(|program| (driver, program)))
        });
        Ok(built.clone()?.map(|(driver, program)| Harness {
            driver,
            program,
            first_case,
        }))
    }

    /// For each family, in their order: a harness, or why none with its calls builds.
    pub fn harnesses(
        &self,
        families: &[CallGroup],
        build: &Build,
        shared: &SharedHarnesses,
    ) -> Result<Vec<Result<Harness, Refusal>>> {
        if let Some(harness) = self.shared_harness(build, shared)? {
            return Ok(vec![Ok(harness); families.len()]);
        }
        let mut built = Vec::new();
        let mut pending = vec![Vec::from_iter(0..families.len())];
        while let Some(group) = pending.pop().filter(|group| !group.is_empty()) {
            let cases = group.iter().flat_map(|&family| &families[family].cases);
            let calls: Vec<_> = cases.map(|&case| (case, &self.calls[case])).collect();
            let driver = Driver::of_calls(self.language.source(&calls));
            match build.project.with_driver(&driver)? {
                Err(refusal) if group.len() > 1 => pending.extend(split(group, families, &refusal)),
                harness => {
                    let harness = harness.map(|program| Harness {
                        driver,
                        program,
                        first_case: 0,
                    });
                    built.extend(group.into_iter().map(|family| (family, harness.clone())));
                }
            }
        }
        built.sort_by_key(|(family, _)| *family);
        Ok(built.into_iter().map(|(_, harness)| harness).collect())
    }

    pub fn run(&self, harness: &Harness, case: usize) -> Result<Record> {
        let mut setup = self.scenario.setup(self.setting.seed);
        let number = (harness.first_case + case).to_string().as_bytes().into();
        setup.files.push((CASE_FILE.to_owned(), number));
        let input = Arc::from(self.calls[case].input.as_bytes());
        Ok(self.setting.launcher.pipe(&harness.program, setup, input)?)
    }
}

/// Those that name a missing function each alone, and the others together; or else two halves.
fn split(mut group: Vec<usize>, families: &[CallGroup], refusal: &Refusal) -> Vec<Vec<usize>> {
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
