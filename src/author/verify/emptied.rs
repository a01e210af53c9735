//! Proves that the checks need the reference's functions: none may be emptied unnoticed.

use std::ops::Range;

use rayon::prelude::*;

use super::{Proof, ProofStatus, Verifier, undeserved};
use crate::grade::Grader;
use crate::lang::Language;
use crate::lang::syntax::{descendants, parse, text_of};
use crate::model::error::Result;
use crate::model::messages::message;
use crate::model::outcome::{ExerciseOutcome, Kind, Status};
use crate::model::source::Sources;
use crate::spec::{Check, Exercise, Play, Scenario};

/// Each costs a grading, so a large reference has only its first functions tried.
const MAX_FUNCTIONS: usize = 40;

/// One function of the reference, and what would stand for its body.
#[derive(Debug, PartialEq)]
struct Emptied {
    file: String,
    name: String,
    body: Range<usize>,
    replacement: String,
}

pub fn functions(verifier: &Verifier) -> Result<Vec<Proof>> {
    let exercises = verifier.exercises()?;
    let grader = verifier.grader(verifier.assignment)?;
    let mut fail_fast = verifier.grader(verifier.assignment)?;
    fail_fast.options.fail_fast = true;
    let prove = |exercise: &&Exercise| {
        let sources = verifier
            .reference
            .sources(exercise, verifier.assignment, true);
        prove(exercise, &sources.unwrap_or_default(), &grader, &fail_fast)
    };
    let (counts, proofs): (Vec<_>, Vec<_>) = exercises.par_iter().map(prove).unzip();
    let mut proofs: Vec<_> = proofs.into_iter().flatten().collect();
    let count: usize = counts.into_iter().sum();
    if proofs.is_empty() && count > 0 {
        proofs.push(ProofStatus::Passed.since(message!("emptied-all-noticed", count = count)));
    }
    Ok(proofs)
}

/// Also says how many functions could be emptied.
fn prove(
    exercise: &Exercise,
    sources: &Sources,
    grader: &Grader,
    fail_fast: &Grader,
) -> (usize, Vec<Proof>) {
    let Ok(Ok(build)) = grader.build(exercise, sources.clone()) else {
        return (0, Vec::new());
    };
    let of_file = |(file, _): &(String, String)| {
        let text = sources.text(file).unwrap_or_default();
        find(exercise.recipe.language, file, &text)
    };
    let mut functions: Vec<_> = build.code.iter().flat_map(of_file).collect();
    functions.truncate(MAX_FUNCTIONS);
    let try_alone = |function| {
        let outcome = fail_fast.grade_sources(exercise, emptying(sources, &[function]));
        has_built(&outcome).then(|| (function, is_unnoticed(exercise, &outcome)))
    };
    let tried: Vec<_> = functions.par_iter().filter_map(try_alone).collect();
    let unnoticed = tried.iter().filter(|(_, is_unnoticed)| *is_unnoticed);
    let mut proofs: Vec<_> = unnoticed
        .filter_map(|(function, _)| objection(exercise, function, sources))
        .collect();

    let all: Vec<_> = tried.iter().map(|(function, _)| *function).collect();
    // A function that keeps its body might be what a check passes by.
    let calls_functions = exercise.scenarios.iter().any(Scenario::calls_functions);
    if calls_functions && !all.is_empty() && all.len() == functions.len() {
        let outcome = grader.grade_sources(exercise, emptying(sources, &all));
        let calling = exercise
            .scenarios
            .iter()
            .filter(|one| one.calls_functions());
        let passed = calling
            .flat_map(Scenario::checks)
            .filter(|check| passes(&outcome, check));
        proofs.extend(undeserved(
            "emptied-passes",
            exercise,
            &Vec::from_iter(passed),
        ));
    }
    (tried.len(), proofs)
}

/// The functions of a file, but for `main`, those inside another, and those that are empty already.
fn find(language: &dyn Language, file: &str, source: &str) -> Vec<Emptied> {
    let mut found = Vec::<Emptied>::new();
    let Some((harness, grammar)) = language.calls().zip(language.grammar()) else {
        return found;
    };
    let tree = parse(source, grammar);
    for node in tree.iter().flat_map(|tree| descendants(tree.root_node())) {
        let is_inside = |outer: &Emptied| outer.body.contains(&node.start_byte());
        let Some(body) = node.child_by_field_name("body") else {
            continue;
        };
        let Some(replacement) = harness.empty_body(node, source) else {
            continue;
        };
        let named = node.child_by_field_name("name");
        let heading = named.or(node.child_by_field_name("declarator"));
        let heading = heading.map_or("", |heading| text_of(heading, source));
        let name = heading.split('(').next().unwrap_or_default();
        let name = name.trim_start_matches(['*', '&', ' ']).trim();
        let size = |text| grammar.tokens(text).len();
        let is_empty = size(text_of(body, source)) <= size(&replacement).min(2);
        if name != "main" && !is_empty && !found.last().is_some_and(is_inside) {
            found.push(Emptied {
                file: file.to_owned(),
                name: name.to_owned(),
                body: body.byte_range(),
                replacement,
            });
        }
    }
    found
}

/// `functions` are in source order.
fn emptying(sources: &Sources, functions: &[&Emptied]) -> Sources {
    let mut sources = sources.clone();
    for function in functions.iter().rev() {
        let mut text = sources.text(&function.file).unwrap_or_default();
        text.replace_range(function.body.clone(), &function.replacement);
        sources = sources.with_text(&function.file, &text);
    }
    sources
}

fn has_built(outcome: &ExerciseOutcome) -> bool {
    let mut findings = outcome.findings.iter();
    findings.all(|finding| finding.kind != Kind::BuildFailed)
}

fn passes(outcome: &ExerciseOutcome, check: &Check) -> bool {
    let mut checks = outcome.checks.iter();
    checks.any(|one| one.id == check.id && one.mark.status == Status::Passed)
}

/// A warning about an unused parameter says nothing of what a function does.
fn is_unnoticed(exercise: &Exercise, outcome: &ExerciseOutcome) -> bool {
    let is_of_warnings = |id: &str| {
        exercise
            .warning_check
            .as_ref()
            .is_some_and(|check| check.id == id)
    };
    let mut checks = outcome.checks.iter();
    outcome.mark.status != Status::Error
        && checks.all(|check| check.mark.status <= Status::Passed || is_of_warnings(&check.id))
}

/// A function that a call names has to matter. Another may only serve `main`, or tidy up.
fn objection(exercise: &Exercise, function: &Emptied, sources: &Sources) -> Option<Proof> {
    let grammar = exercise.recipe.language.grammar()?;
    let name = function.name.rsplit("::").next().unwrap_or_default();
    let calls = exercise
        .scenarios
        .iter()
        .flat_map(|scenario| match &scenario.play {
            Play::Calls(calls) => &calls[..],
            _ => &[],
        });
    let mut words = calls.flat_map(|call| grammar.tokens(&call.code()));
    let text = sources.text(&function.file)?;
    let frees = grammar.tokens(&text[function.body.clone()]);
    let frees = frees
        .iter()
        .any(|token| matches!(&*token.text, "free" | "delete"));
    let status = match words.any(|token| token.text == name) {
        true if !frees => ProofStatus::Failed,
        _ => ProofStatus::Warning,
    };
    let cause = message!(
        "emptied-unnoticed",
        exercise = exercise.id,
        function = function.name
    );
    Some(status.since(cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn emptied(language: &str, source: &str) -> (Vec<String>, String) {
        let found = find(crate::lang::named(language).unwrap(), "m", source);
        let sources = Sources {
            files: vec![("m".to_owned(), source.as_bytes().into())],
            ..Sources::default()
        };
        let text = emptying(&sources, &Vec::from_iter(&found)).text("m");
        (
            found.into_iter().map(|one| one.name).collect(),
            text.unwrap(),
        )
    }

    #[test]
    fn each_function_gets_the_least_body_of_its_type() {
        let source = "void a(int *p) { *p = 1; } char *b(void) { return \"b\"; } void c(void) {} int main(void) { return 1; }";
        let (names, text) = emptied("c", source);
        assert_eq!(names, ["a", "b"]);
        assert_eq!(
            text,
            "void a(int *p) {} char *b(void) { return 0; } void c(void) {} int main(void) { return 1; }"
        );
    }

    #[test]
    fn an_inner_function_goes_with_the_outer() {
        let (names, text) = emptied(
            "python",
            "def a():\n    def b():\n        return 1\n    return b\n",
        );
        assert_eq!(
            (names, &*text),
            (vec!["a".to_owned()], "def a():\n    pass\n")
        );
    }
}
