//! What a traced build shows: the places that the failing runs reach, and which statement printed what.

use std::collections::HashSet;
use std::ops::Range;

use super::evaluator::{Evaluator, Flags};
use super::targets::RepairTarget;
use crate::lang::repair::TRACE_MARKS;

/// Room for the marks of a loop that prints, until the traced program stops it.
const OUTPUT_OF_A_LOOP: usize = 4 << 20;
const SHORT_INPUT: usize = 40_000;
const OUTPUT: usize = 200_000;
/// Of one turn. A longer output is not reworded.
const MAX_CHUNKS: usize = 3000;

/// What one statement printed, once.
pub struct Chunk {
    pub place: Option<usize>,
    pub text: String,
}

pub struct Trace {
    pub places: Vec<Range<usize>>,
    /// The places that a failing run reaches.
    reached: HashSet<usize>,
    /// For each target, its turns.
    pub outputs: Vec<Vec<Vec<Chunk>>>,
    /// A loop's condition, and its variables, when a run that students may see does not get out of it.
    pub endless_loop: Option<(usize, String)>,
}

impl Trace {
    pub fn of(evaluator: &Evaluator, source: &str, distances: &[usize]) -> Option<Self> {
        let tracer = evaluator.tracer?;
        if evaluator.targets.is_empty() {
            return None;
        }
        let build = evaluator.build_copy(&tracer.traced(source), Flags::Lenient)?;
        let prints: HashSet<_> = tracer
            .prints(source)
            .iter()
            .map(|print| print.place)
            .collect();
        let mut trace = Self {
            places: tracer.places(source),
            reached: HashSet::new(),
            outputs: Vec::new(),
            endless_loop: None,
        };
        // A fresh input is traced only if it is the first to fail.
        let first_failure = distances.iter().position(|&distance| distance > 0);
        let count = evaluator.targets.len().max(first_failure.unwrap_or(0) + 1);
        for ((target, _), &distance) in evaluator.guides().into_iter().zip(distances).take(count) {
            let most = if evaluator.hit_a_limit && distance > 0 {
                OUTPUT_OF_A_LOOP
            } else {
                OUTPUT
            };
            let record = evaluator.run_printing(&build.program, target, most)?;
            let (mut turns, is_short) = (Vec::new(), target.read().len() < SHORT_INPUT);
            for turn in &record.turns {
                let mut pieces = turn.output.split(TRACE_MARKS[0]);
                let mut chunks = vec![Chunk {
                    place: None,
                    text: pieces.next().unwrap_or_default().to_owned(),
                }];
                for piece in pieces {
                    let (mark, text) = piece.split_once(TRACE_MARKS[1]).unwrap_or(("", piece));
                    let (number, variables) = mark
                        .split_once(' ')
                        .map_or((mark, None), |(number, rest)| (number, Some(rest)));
                    let place = number
                        .parse()
                        .ok()
                        .filter(|&place| place < trace.places.len());
                    if distance > 0 {
                        trace.reached.extend(place);
                    }
                    // A long input can bring a loop back to the same state while it still reads on.
                    if is_short && target.is_visible() && trace.endless_loop.is_none() {
                        trace.endless_loop = place.zip(variables.map(str::to_owned));
                    }
                    let place = place.filter(|place| prints.contains(place));
                    if (place.is_some() || !text.is_empty()) && chunks.len() < MAX_CHUNKS {
                        let text = text.to_owned();
                        chunks.push(Chunk { place, text });
                    }
                }
                turns.push(chunks);
            }
            trace.outputs.push(turns);
        }
        trace.outputs.truncate(evaluator.targets.len());
        Some(trace)
    }

    /// Where the first target's output is right but for its spacing: the statement at which it starts to differ.
    pub fn wrong_spacing(&self, first: &RepairTarget) -> Option<usize> {
        let ([chunks], [(_, expected)]) = (&self.outputs.first()?[..], &first.expected[..]) else {
            return None;
        };
        let output: String = chunks.iter().map(|chunk| chunk.text.as_str()).collect();
        let bare = |text: &str| text.replace(char::is_whitespace, "");
        if first.has_holes()
            || output == *expected
            || bare(&output) != bare(expected)
            || bare(expected).is_empty()
        {
            return None;
        }
        let pairs = output.bytes().zip(expected.bytes());
        let same = pairs
            .take_while(|(printed, wanted)| printed == wanted)
            .count();
        // A space too many is the fault of its statement, and a missing one of the statement before.
        let is_extra = output
            .as_bytes()
            .get(same)
            .is_some_and(u8::is_ascii_whitespace);
        let at = if is_extra {
            same
        } else {
            same.saturating_sub(1)
        };
        let mut end = 0;
        for chunk in chunks {
            end += chunk.text.len();
            if at < end {
                return chunk.place;
            }
        }
        None
    }

    /// False only for code inside a place that no failing run reaches.
    pub fn may_reach(&self, at: usize) -> bool {
        let place = self.places.iter().position(|place| place.contains(&at));
        place.is_none_or(|place| self.reached.contains(&place))
    }
}
