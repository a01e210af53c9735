//! Charges a mistake to the behaviour that it concerns, once, instead of to every dialogue it is in.
//!
//! A reply that is recognisably the expected one has each wrong token charged to whoever claims it.
//! A different reply altogether is the scenario's own failure, and what follows it proves nothing.

use std::collections::{BTreeSet, HashSet};

use super::attempt::{Attempt, Objection};
use super::context::Judge;
use crate::model::outcome::Evidence;
use crate::model::outcome::{Fact, Status};
use crate::spec::{Behaviour, Check, Exercise, Play, Scope, Script};
use crate::text::dialogue::{Comparison, Pattern, Substitution, as_seen, is_misspelling, tokens};

/// The share of its words that a reply needs in common with the expected one, to be recognisable.
const RECOGNISABLE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Behaviour(usize),
    Scenario,
}

struct Claims<'a>(&'a [Behaviour]);

impl Claims<'_> {
    /// Who claims a token by name.
    fn of(&self, token: &String) -> Option<Owner> {
        let is_number = token
            .trim_start_matches('-')
            .starts_with(|c: char| c.is_ascii_digit());
        self.0
            .iter()
            .enumerate()
            .find_map(|(index, behaviour)| match &behaviour.scope {
                Scope::Words(words) => words.contains(token).then_some(Owner::Behaviour(index)),
                Scope::Numbers => is_number.then_some(Owner::Behaviour(index)),
                Scope::Rest { except } => except.contains(token).then_some(Owner::Scenario),
            })
    }

    fn rest(&self) -> Owner {
        self.0
            .iter()
            .position(|behaviour| matches!(behaviour.scope, Scope::Rest { .. }))
            .map_or(Owner::Scenario, Owner::Behaviour)
    }

    fn among<'t>(&self, tokens: impl IntoIterator<Item = &'t String>) -> BTreeSet<Owner> {
        tokens
            .into_iter()
            .filter_map(|token| self.of(token))
            .collect()
    }

    fn charged(&self, comparison: &Comparison, vocabulary: &HashSet<String>) -> BTreeSet<Owner> {
        let expected = self.among(expected_tokens(comparison));
        if comparison.changes.is_empty()
            || (comparison.likeness() < RECOGNISABLE && self.among(&comparison.kept).is_empty())
        {
            // A plain message in the student's own words is still that message; another of the sheet's is not.
            let printed = || comparison.changes.iter().flat_map(|change| &change.actual);
            let has_own_words = printed()
                .any(|token| token.starts_with(char::is_alphabetic) && !vocabulary.contains(token));
            let is_reworded =
                has_own_words && expected.is_empty() && self.among(printed()).is_empty();
            return [if is_reworded {
                self.rest()
            } else {
                Owner::Scenario
            }]
            .into();
        }
        comparison
            .changes
            .iter()
            .flat_map(|change| self.charged_for(change, &expected))
            .collect()
    }

    fn charged_for(&self, change: &Substitution, expected: &BTreeSet<Owner>) -> Vec<Owner> {
        let has_word = |tokens: &[String]| {
            tokens
                .iter()
                .any(|token| token.starts_with(char::is_alphanumeric))
        };
        if change.actual.is_empty()
            && change.expected.iter().any(|token| token == "\n")
            && has_word(&change.expected)
        {
            return vec![Owner::Scenario];
        }
        let is_misspelt = |token: &String| {
            change
                .actual
                .iter()
                .any(|actual| self.of(actual).is_none() && is_misspelling(token, actual))
        };
        let missed = change.expected.iter().map(|token| match self.of(token) {
            Some(owner) if !is_misspelt(token) => owner,
            _ => self.rest(),
        });
        // A claimed word where none of its kind belongs makes it another reply.
        let added = change
            .actual
            .iter()
            .filter_map(|token| match self.of(token) {
                Some(owner) => Some(if expected.contains(&owner) {
                    owner
                } else {
                    Owner::Scenario
                }),
                None => change.expected.is_empty().then(|| self.rest()),
            });
        missed.chain(added).collect()
    }
}

fn expected_tokens(comparison: &Comparison) -> impl Iterator<Item = &String> {
    comparison.kept.iter().chain(
        comparison
            .changes
            .iter()
            .flat_map(|change| &change.expected),
    )
}

/// Whether behaviours would take charge of all these objections.
pub fn answer_for(judge: &Judge, objections: &[Objection]) -> bool {
    let exercise = judge.setting.exercise;
    let vocabulary = judge.vocabulary.get_or_init(|| vocabulary(exercise));
    let is_claimed = |comparison: &Comparison| {
        let owners = Claims(&exercise.behaviours).charged(comparison, vocabulary);
        !exercise.behaviours.is_empty() && !owners.contains(&Owner::Scenario)
    };
    objections
        .iter()
        .all(|objection| objection.comparison.as_ref().is_some_and(is_claimed))
}

/// Moves out of an attempt the objections that behaviours answer for.
pub fn take_charge(judge: &mut Judge, check: &Check, attempt: &mut Attempt) {
    let claims = Claims(&judge.setting.exercise.behaviours);
    if claims.0.is_empty() {
        return;
    }
    let record = &attempt.record;
    let mut weigh = |tokens: BTreeSet<Owner>, by: isize| {
        for index in behaviours_among(tokens.into_iter().chain([claims.rest()]).collect()) {
            *judge.behaviours_tested.entry(index).or_default() += by;
        }
    };
    // An opening says nothing of the student's work: it may well be given code.
    for &turn in attempt
        .right_turns
        .iter()
        .filter(|&&turn| turn > 0 || record.turns.len() == 1)
    {
        weigh(
            claims.among(&tokens(&as_seen(&record.turns[turn].output))),
            1,
        );
    }
    let had_objections = !attempt.objections.is_empty();
    let vocabulary = judge
        .vocabulary
        .get_or_init(|| vocabulary(judge.setting.exercise));
    while let Some((objection, comparison)) = attempt
        .objections
        .first()
        .and_then(|first| Some((first, first.comparison.as_ref()?)))
    {
        let owners = claims.charged(comparison, vocabulary);
        let stopped_here = attempt
            .objections
            .iter()
            .any(|other| other.comparison.is_none() && other.turn == objection.turn);
        let is_derailed = owners.contains(&Owner::Scenario) || stopped_here;
        weigh(
            claims.among(expected_tokens(comparison)),
            if is_derailed { -1 } else { 1 },
        );
        if is_derailed {
            break;
        }
        for index in behaviours_among(owners) {
            let evidence = || Some(Evidence::of(record, Some(objection.turn), true));
            judge.ledger.of(&claims.0[index].check).object_from(
                check,
                objection.finding.clone(),
                evidence,
            );
        }
        attempt.objections.remove(0);
    }
    attempt.notes.extend(
        (had_objections && attempt.objections.is_empty()).then(|| Fact::ChargedElsewhere.into()),
    );
}

/// The words of all the exercise's written dialogues.
fn vocabulary(exercise: &Exercise) -> HashSet<String> {
    let cases = exercise.scenarios.iter().filter_map(|scenario| {
        if let Play::Cases(cases) = &scenario.play {
            Some(cases)
        } else {
            None
        }
    });
    let dialogues = cases.flatten().filter_map(|case| {
        if let Script::Dialogue(dialogue) = &case.script {
            Some(dialogue)
        } else {
            None
        }
    });
    dialogues
        .flat_map(|dialogue| {
            dialogue
                .steps
                .iter()
                .map(|(_, reply)| reply)
                .chain([&dialogue.opening])
        })
        .flat_map(Pattern::tokens)
        .collect()
}

fn behaviours_among(owners: BTreeSet<Owner>) -> impl Iterator<Item = usize> {
    owners.into_iter().filter_map(|owner| {
        if let Owner::Behaviour(index) = owner {
            Some(index)
        } else {
            None
        }
    })
}

/// A behaviour earns its points only if more turns put it to the test than went astray before they could.
pub fn conclude(judge: &mut Judge) {
    let exercise = judge.setting.exercise;
    let statuses = exercise
        .scenarios
        .iter()
        .flat_map(|scenario| scenario.checks())
        .map(|check| judge.ledger.status(check));
    let worst = statuses.max().unwrap_or_default();
    for (index, behaviour) in exercise.behaviours.iter().enumerate() {
        match worst {
            _ if judge
                .behaviours_tested
                .get(&index)
                .is_some_and(|&balance| balance > 0) =>
            {
                judge.ledger.of(&behaviour.check).pass()
            }
            Status::Passed => judge.ledger.of(&behaviour.check).pass(),
            Status::Skipped => {}
            _ => judge
                .ledger
                .conclude(&behaviour.check, worst, Fact::NotRunEarlierFailure.into()),
        }
    }
}
