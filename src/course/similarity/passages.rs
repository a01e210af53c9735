//! Finds the passages that two programs have in common, to be marked side by side.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::code::{OwnCode, Placed};

/// In tokens. Less is in any two programs.
const LEAST_SIZE: usize = 8;
/// A shape that a program repeats more often starts no passage further on.
const MOST_STARTS: usize = 50;

/// On each side, the place of a file among the sources, and its lines.
pub type Passage = [(usize, RangeInclusive<u32>); 2];

/// In the order of the first program. The longest are taken first, and no statement is in two.
pub fn passages(codes: &[OwnCode; 2]) -> Vec<Passage> {
    let [left, right] = [&codes[0].own, &codes[1].own];
    let mut starts: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, one) in right.iter().enumerate() {
        starts.entry(one.statement.shape).or_default().push(at);
    }
    // Whether both statements go on from the one before, and are the same.
    let continues = |at: usize, other: usize| {
        let both = left.get(at).zip(right.get(other));
        both.is_some_and(|(a, b)| a.follows && b.follows && a.statement.shape == b.statement.shape)
    };
    let mut runs = Vec::new();
    for (at, one) in left.iter().enumerate() {
        let others = starts.get(&one.statement.shape).into_iter().flatten();
        for &other in others.take(MOST_STARTS) {
            let is_inside = continues(at, other)
                && left[at - 1].statement.shape == right[other - 1].statement.shape;
            if !is_inside {
                let more = (1..).take_while(|step| continues(at + step, other + step));
                runs.push((Reverse(1 + more.count()), at.abs_diff(other), at, other));
            }
        }
    }
    runs.sort_unstable();
    let (mut taken, mut found) = (
        [vec![false; left.len()], vec![false; right.len()]],
        Vec::new(),
    );
    for (Reverse(length), _, at, other) in runs {
        let free = (0..length).filter(|step| !taken[0][at + step] && !taken[1][other + step]);
        for steps in Vec::from_iter(free).chunk_by(|step, next| step + 1 == *next) {
            let [here, there] =
                [at, other].map(|start| start + steps[0]..start + steps[0] + steps.len());
            let size: usize = left[here.clone()]
                .iter()
                .map(|one| one.statement.size)
                .sum();
            if size >= LEAST_SIZE {
                found.extend(
                    lines(&left[here.clone()])
                        .zip(lines(&right[there.clone()]))
                        .map(Passage::from),
                );
                taken[0][here].fill(true);
                taken[1][there].fill(true);
            }
        }
    }
    found.sort_by_key(|[(file, lines), _]| (*file, *lines.start()));
    found
}

fn lines(run: &[Placed]) -> Option<(usize, RangeInclusive<u32>)> {
    let (first, last) = (run.first()?, run.last()?);
    Some((
        first.file,
        *first.statement.lines.start()..=*last.statement.lines.end(),
    ))
}
