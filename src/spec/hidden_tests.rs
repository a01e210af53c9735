//! Takes the hidden tests out of the files of the checks that students see. A student's code can
//! read those files while it runs, and an export holds them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::reader::Reader;
use super::{Exercise, Play, Scenario, TestSuite};
use crate::lang::frameworks::{TestFiles, without_tests};
use crate::model::error::Result;
use crate::model::messages::message;

/// By file and name.
type Tests = BTreeSet<(String, String)>;

pub fn separate(reader: &Reader, exercises: &mut [Exercise]) -> Result<()> {
    let (mut hidden, mut visible) = (Vec::new(), Vec::new());
    for exercise in &*exercises {
        for scenario in &exercise.scenarios {
            if let Play::Tests(suite) = &scenario.play {
                let place = reader.inside(&exercise.id).inside(&scenario.check.id);
                let list = if is_visible(scenario) {
                    &mut visible
                } else {
                    &mut hidden
                };
                list.push((place, suite, selected(suite)));
            }
        }
    }
    let mut secret = Tests::new();
    for (place, suite, tests) in &hidden {
        let is_shared = |file: &String| {
            let mut files = visible.iter().flat_map(|(_, suite, _)| &suite.files.files);
            files.any(|(path, _)| path == file)
        };
        let declared = suite.declared();
        for (text, pattern) in &suite.only {
            let can_be_cut = suite.command.is_none()
                && declared
                    .iter()
                    .any(|(file, name)| suite.matches(pattern, file, name));
            let is_exposed = !can_be_cut && suite.files.roots.iter().any(is_shared);
            place.require(
                !is_exposed,
                "only",
                message!("spec-hidden-not-apart", pattern = text),
            )?;
        }
        secret.extend(tests.iter().cloned());
    }
    // A hidden check may run the whole suite, of which a visible one shows a part.
    for (place, suite, tests) in &visible {
        if hidden.iter().any(|(.., all)| tests.is_subset(all)) {
            secret.retain(|test| !tests.contains(test));
        }
        let declared = suite.declared();
        for (text, pattern) in &suite.only {
            let can_be_kept = suite.command.is_none()
                && declared
                    .iter()
                    .any(|(file, name)| suite.matches(pattern, file, name));
            let is_at_stake = !can_be_kept
                && hidden.iter().any(|(_, other, _)| {
                    other.only.is_empty() && other.files.roots == suite.files.roots
                });
            place.require(
                !is_at_stake,
                "only",
                message!("spec-hidden-not-apart", pattern = text),
            )?;
        }
    }
    for exercise in exercises {
        for scenario in exercise
            .scenarios
            .iter_mut()
            .filter(|scenario| is_visible(scenario))
        {
            let Play::Tests(suite) = &mut scenario.play else {
                continue;
            };
            let is_secret =
                |file: &str, name: &str| secret.contains(&(file.to_owned(), name.to_owned()));
            let files = without_tests(suite.framework, &suite.files.files, is_secret);
            if files != suite.files.files {
                let mut roots = suite.files.roots.clone();
                roots.retain(|root| files.iter().any(|(path, _)| path == root));
                suite.files = Arc::new(TestFiles {
                    files,
                    roots,
                    ..*suite.files
                });
                let known = format!("{} {secret:?}", exercise.checks_fingerprint);
                exercise.checks_fingerprint = blake3::hash(known.as_bytes());
            }
        }
    }
    Ok(())
}

fn is_visible(scenario: &Scenario) -> bool {
    scenario.check.visibility.is_visible()
}

fn selected(suite: &TestSuite) -> Tests {
    let mut tests = suite.declared();
    tests.retain(|(file, name)| suite.command.is_some() || suite.selects(file, name));
    tests.into_iter().collect()
}
