//! Faults that show in a spec without judging a solution.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::{Proof, ProofStatus, Verifier, tolerance};
use crate::author::mutate::find_passage;
use crate::grade::Grader;
use crate::grade::judge;
use crate::model::messages::{Text, message};
use crate::model::outcome::tidy;
use crate::run::Record;
use crate::spec::{Assignment, Check, Exercise, Play, Scenario, Scope, Script};
use crate::text::dialogue::{Pattern, tokens};

pub fn lint(verifier: &Verifier) -> Vec<Proof> {
    let assignment = verifier.assignment;
    let mut proofs = Vec::from_iter(total(assignment));
    // It builds the reference, which only a generated scenario needs.
    let grader = OnceCell::new();
    for exercise in verifier.exercises().unwrap_or_default() {
        let sources = verifier
            .reference
            .sources(exercise, assignment, true)
            .unwrap_or_default();
        let code: Vec<_> = sources
            .files
            .iter()
            .flat_map(|(name, _)| sources.text(name))
            .collect();
        let named = |check: &Check| format!("{} > {}", exercise.id, check.id);
        for check in unfailing(exercise, &code) {
            proofs.push(
                ProofStatus::Failed.since(message!("lint-cannot-fail", check = named(check))),
            );
        }
        for scenario in &exercise.scenarios {
            if let Play::Tests(suite) = &scenario.play {
                proofs.extend(
                    suite
                        .doubt
                        .clone()
                        .map(|doubt| ProofStatus::Warning.since(doubt)),
                );
            }
            let drawn = drawn_runs(verifier, &grader, exercise, scenario).unwrap_or_default();
            for warning in tolerance::warnings(&named(&scenario.check), scenario, &drawn) {
                proofs.push(ProofStatus::Warning.since(warning));
            }
        }
        for passage in &exercise.free {
            if code
                .iter()
                .all(|text| find_passage(text, passage).is_empty())
            {
                let cause = message!(
                    "lint-stale-passage",
                    exercise = exercise.id,
                    passage = passage
                );
                proofs.push(ProofStatus::Warning.since(cause));
            }
        }
    }
    for warning in &assignment.warnings {
        proofs.push(ProofStatus::Warning.since(warning.message().clone()));
    }
    proofs.extend(folded_dialogues(assignment));
    proofs.extend(translations(assignment));
    if proofs.is_empty() {
        proofs.push(ProofStatus::Passed.since(message!("lint-clean")));
    }
    proofs
}

/// `None` too when the reference fails, which another proof reports.
fn drawn_runs<'a>(
    verifier: &'a Verifier,
    grader: &OnceCell<Option<Grader<'a>>>,
    exercise: &Exercise,
    scenario: &Scenario,
) -> Option<Vec<(String, Record)>> {
    let Play::Generated(generator) = &scenario.play else {
        return None;
    };
    let grader = grader.get_or_init(|| verifier.grader(verifier.assignment).ok());
    let grader = grader.as_ref()?;
    judge::reference_runs(grader.setting(exercise), scenario, generator).ok()
}

fn total(assignment: &Assignment) -> Option<Proof> {
    let announced = assignment.announced_points?;
    let counted = assignment
        .exercises
        .iter()
        .filter(|exercise| !exercise.bonus);
    let rubrics = assignment.rubrics.iter().filter(|rubric| !rubric.bonus);
    let points = counted.map(|exercise| exercise.points);
    let sum = tidy(points.chain(rubrics.map(|rubric| rubric.points())).sum());
    (sum != tidy(announced)).then(|| {
        ProofStatus::Failed.since(message!("lint-points", sum = sum, announced = announced))
    })
}

/// The checks that no output can fail. `code` is the reference's.
fn unfailing<'a>(exercise: &'a Exercise, code: &[String]) -> Vec<&'a Check> {
    let mut checks: Vec<_> = exercise
        .scenarios
        .iter()
        .filter(|scenario| takes_anything(scenario))
        .flat_map(Scenario::checks)
        .collect();
    // An escape such as `\n` would otherwise stick to the word after it.
    let texts = code
        .iter()
        .flat_map(|text| [text.clone(), text.replace("\\n", " ").replace("\\t", " ")]);
    let said: HashSet<_> = texts.flat_map(|text| tokens(&text)).collect();
    let compares_text = exercise
        .scenarios
        .iter()
        .filter(|scenario| !scenario.calls_functions())
        .any(|scenario| !matches!(scenario.play, Play::Questions(_)));
    for behaviour in &exercise.behaviours {
        let is_never_said = matches!(&behaviour.scope, Scope::Words(words) if !words.iter().any(|word| said.contains(word)));
        checks.extend((is_never_said || !compares_text).then_some(&behaviour.check));
    }
    checks
}

fn takes_anything(scenario: &Scenario) -> bool {
    let is_open = Pattern::accepts_anything;
    match &scenario.play {
        _ if scenario.exit.is_some() || !scenario.writes.is_empty() => false,
        _ if !scenario.trees.is_empty() => false,
        Play::Cases(cases) => cases.iter().all(|case| match &case.script {
            _ if !case.writes.is_empty() || case.script.ends_waiting() => false,
            _ if !case.trees.is_empty() || !case.errors.iter().all(is_open) => false,
            Script::Dialogue(dialogue) => {
                is_open(&dialogue.opening) && dialogue.steps.iter().all(|(_, reply)| is_open(reply))
            }
            Script::Piped { output, .. } => is_open(output),
            Script::Figure(_) => false,
        }),
        // Whether these can fail shows only when they are played, as they are against an empty program.
        Play::Referee(_)
        | Play::Generated(_)
        | Play::Questions(_)
        | Play::Model(_)
        | Play::Calls(_)
        | Play::Tests(_) => false,
    }
}

fn folded_dialogues(assignment: &Assignment) -> Option<Proof> {
    let lines = assignment.folded_dialogues();
    (!lines.is_empty()).then(|| ProofStatus::Warning.since(message!("lint-folded", lines = lines)))
}

/// A spec in one language is fine; one in two languages should be so throughout.
fn translations(assignment: &Assignment) -> Option<Proof> {
    let title = assignment.has_title.then(|| assignment.title.clone());
    let mut texts = vec![("title".to_owned(), &title)];
    for exercise in &assignment.exercises {
        texts.push((format!("{} > title", exercise.id), &exercise.title));
        let is_teachers =
            |check: &&Check| exercise.built_in_checks().all(|ours| ours.id != check.id);
        for check in exercise.checks().into_iter().filter(is_teachers) {
            let place = |key| format!("{} > {} > {key}", exercise.id, check.id);
            texts.extend([(place("title"), &check.title), (place("hint"), &check.hint)]);
        }
    }
    let is_bilingual = texts
        .iter()
        .any(|(_, text)| matches!(text, Some(Text::Both { .. })));
    let is_single = |text: &Text| match text {
        Text::Single(_) => true,
        Text::Both { fr, en } => fr.trim().is_empty() || en.trim().is_empty(),
    };
    let places: Vec<_> = texts
        .iter()
        .filter(|(_, text)| text.as_ref().is_some_and(is_single))
        .map(|(place, _)| place)
        .collect();
    (is_bilingual && !places.is_empty())
        .then(|| ProofStatus::Warning.since(message!("lint-translation", places = places)))
}
