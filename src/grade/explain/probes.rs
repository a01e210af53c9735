//! Inputs that differ a little from the spec's, with what the reference prints for them. They tell a
//! repair from a change that merely fits the tests.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::evaluator::Evaluator;
use super::targets::Target;
use crate::run::{Input, State};
use crate::text::dialogue::numbers;

const COUNT: usize = 12;
const DRAWS: usize = 5 * COUNT;
const MAX_INPUT: usize = 2000;

pub fn find<'a>(evaluator: &Evaluator<'a>) -> Vec<Target<'a>> {
    let reference = evaluator
        .setting
        .reference
        .filter(|_| !evaluator.targets.is_empty());
    let Some(reference) = reference.and_then(|reference| reference.build()) else {
        return Vec::new();
    };
    let targets = &evaluator.targets;
    let typed: Vec<u8> = targets
        .iter()
        .flat_map(|target| &target.inputs)
        .flat_map(Input::as_read)
        .collect();
    let mut random = ChaCha8Rng::seed_from_u64(evaluator.setting.seed);
    let mut known: HashSet<_> = targets.iter().map(|target| target.inputs.clone()).collect();
    let varied = targets.iter().cycle().take(DRAWS).filter_map(|target| {
        let inputs = Vec::from_iter(
            target
                .inputs
                .iter()
                .map(|input| varied(input, &typed, &mut random)),
        );
        known.insert(inputs.clone()).then(|| Target {
            inputs,
            ..target.clone()
        })
    });
    // An input that the reference refuses, or does not finish on, is outside the exercise.
    let answered = varied.filter_map(|probe| {
        let record = evaluator.run(&reference.program, &probe)?;
        (record.state == State::Exited(0)).then(|| Target::of_record(probe.scenario, &record))
    });
    answered.take(COUNT).collect()
}

/// Letters and digits become others of their kind among those `typed`. The shape of the input stays, so
/// that it is most likely one that the exercise allows.
fn varied(input: &Input, typed: &[u8], random: &mut ChaCha8Rng) -> Input {
    let mut bytes = input.as_read();
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let kept = match &numbers(&text)[..] {
        _ if bytes.len() > MAX_INPUT => bytes.len(),
        [count, items @ ..] if count.value == items.len() as f64 && !items.is_empty() => {
            count.range.end
        }
        _ => 0,
    };
    let least = typed
        .iter()
        .copied()
        .filter(u8::is_ascii_digit)
        .min()
        .unwrap_or(b'0');
    for byte in bytes.iter_mut().skip(kept) {
        let kind = |byte: &u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase());
        if !random.random_ratio(1, 3) {
            continue;
        } else if byte.is_ascii_digit() {
            *byte = random.random_range(least..=b'9');
        } else if byte.is_ascii_alphabetic() {
            let alike = Vec::from_iter(
                typed
                    .iter()
                    .copied()
                    .filter(|other| kind(other) == kind(byte)),
            );
            *byte = alike.choose(random).copied().unwrap_or(*byte);
        }
    }
    match input {
        Input::Piped(_) => Input::Piped(bytes.into()),
        Input::Line(_) => Input::Line(
            String::from_utf8_lossy(&bytes)
                .trim_end_matches('\n')
                .to_owned(),
        ),
        other => other.clone(),
    }
}
