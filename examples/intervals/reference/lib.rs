//! Closed intervals of whole numbers.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    start: i32,
    end: i32,
}

impl Interval {
    pub fn new(start: i32, end: i32) -> Self {
        assert!(start <= end, "an interval cannot end before it starts");
        Self { start, end }
    }

    pub fn length(self) -> i32 {
        self.end - self.start
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        (start <= end).then_some(Self { start, end })
    }
}

pub fn merge(mut intervals: Vec<Interval>) -> Vec<Interval> {
    intervals.sort_by_key(|interval| interval.start);
    let mut merged: Vec<Interval> = Vec::new();
    for next in intervals {
        match merged.last_mut() {
            Some(last) if next.start <= last.end => last.end = last.end.max(next.end),
            _ => merged.push(next),
        }
    }
    merged
}
