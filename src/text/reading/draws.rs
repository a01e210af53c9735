//! Whether the values that a program draws, one a seed, are those of a fair draw between two bounds.

/// Seeds for each possible value. A program that rounds draws an end half as often as the rest, and
/// still misses one less than once in a million.
const SEEDS_PER_VALUE: u64 = 32;
/// Even with both ends seen, a value beyond them needs time to turn up.
const LEAST_SEEDS_PER_VALUE: u64 = 8;
const LEAST_SEEDS: u64 = 48;
/// A wider range would take too many runs: its ends are then its outer sixteenths.
const MAX_WIDTH: u64 = 128;
const PARTS_OF_A_WIDE_RANGE: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Outside(i64),
    Constant(i64),
    /// The lowest value drawn, which is not low enough.
    MissesLow(i64),
    MissesHigh(i64),
}

#[derive(Clone, Debug)]
pub struct Draws {
    low: i64,
    high: i64,
    count: u64,
    /// The lowest and highest so far.
    seen: Option<(i64, i64)>,
}

impl Draws {
    /// Both bounds are included.
    pub fn new(low: i64, high: i64) -> Self {
        Self {
            low,
            high,
            count: 0,
            seen: None,
        }
    }

    pub fn add(&mut self, value: i64) {
        let (lowest, highest) = self.seen.unwrap_or((value, value));
        self.seen = Some((lowest.min(value), highest.max(value)));
        self.count += 1;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether another seed could change the verdict.
    pub fn wants_more(&self) -> bool {
        let parts = self.parts();
        match self.flaw() {
            Some(Flaw::Outside(_)) => false,
            Some(Flaw::Constant(_)) => self.count < LEAST_SEEDS,
            Some(_) => self.count < SEEDS_PER_VALUE * parts,
            None => self.count < LEAST_SEEDS.max(LEAST_SEEDS_PER_VALUE * parts),
        }
    }

    pub fn flaw(&self) -> Option<Flaw> {
        let (lowest, highest) = self.seen?;
        let margin = self.low.abs_diff(self.high) / self.parts();
        if lowest < self.low {
            Some(Flaw::Outside(lowest))
        } else if highest > self.high {
            Some(Flaw::Outside(highest))
        } else if lowest == highest && self.low != self.high {
            Some(Flaw::Constant(lowest))
        } else if highest.abs_diff(self.high) > margin {
            Some(Flaw::MissesHigh(highest))
        } else if lowest.abs_diff(self.low) > margin {
            Some(Flaw::MissesLow(lowest))
        } else {
            None
        }
    }

    fn parts(&self) -> u64 {
        match self.low.abs_diff(self.high) {
            span if span < MAX_WIDTH => span + 1,
            _ => PARTS_OF_A_WIDE_RANGE,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn flaw_of(expected: (i64, i64), drawn: (i64, i64), seed: u64) -> Option<Flaw> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut draws = Draws::new(expected.0, expected.1);
        while draws.wants_more() {
            draws.add(random.random_range(drawn.0..=drawn.1));
        }
        assert!(draws.count() <= SEEDS_PER_VALUE * MAX_WIDTH);
        draws.flaw()
    }

    #[test]
    fn a_fair_draw_has_no_flaw_under_any_seed() {
        for range in [
            (0, 1),
            (1, 6),
            (4, 4),
            (1, 100),
            (0, 1000),
            (i64::MIN, i64::MAX),
        ] {
            for seed in 0..50 {
                assert_eq!(flaw_of(range, range, seed), None, "{range:?}");
            }
        }
    }

    #[test]
    fn each_slip_is_named() {
        assert_eq!(flaw_of((1, 6), (0, 5), 0), Some(Flaw::Outside(0)));
        assert_eq!(flaw_of((1, 6), (1, 7), 0), Some(Flaw::Outside(7)));
        assert_eq!(flaw_of((1, 6), (4, 4), 0), Some(Flaw::Constant(4)));
        assert_eq!(flaw_of((1, 100), (1, 99), 0), Some(Flaw::MissesHigh(99)));
        assert_eq!(flaw_of((0, 2), (1, 2), 0), Some(Flaw::MissesLow(1)));
        let narrow = flaw_of((0, 1000), (0, 255), 0);
        assert!(matches!(narrow, Some(Flaw::MissesHigh(_))));
    }
}
