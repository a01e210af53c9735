//! Pairs printed lines with expected ones, in whatever order they come. Each counts once.

use std::collections::{HashMap, HashSet, VecDeque};

use super::hole::Part;
use super::matcher;
use super::matching::Matching;
use super::pattern::Pattern;
use super::row::FoldedText;
use super::screen::as_seen;

/// The search ends after this many lines have found no partner: no report shows more.
const MAX_MISSING: usize = 10;

/// It also ends after this many comparisons, and a few more for each line. That is enough for 1,000
/// lines that each have a wildcard.
const MAX_COMPARISONS: usize = 500_000;
/// A longer output is not searched for another order, unless the spec allows one.
const MAX_REORDERED: usize = 2000;

/// The lines that are left when all that can be paired are.
#[derive(Default)]
pub(super) struct Unpaired {
    pub missing: Vec<Pattern>,
    pub extra: Vec<String>,
}

impl Unpaired {
    pub fn is_empty(&self) -> bool {
        self.missing.is_empty() && self.extra.is_empty()
    }
}

struct PrintedLine<'a> {
    text: &'a str,
    row: FoldedText,
}

impl Pattern {
    /// Each with its line break. Under tolerant matching, blank ones are left out.
    fn lines(&self, matching: Matching) -> Vec<Self> {
        let (mut lines, mut line) = (Vec::new(), Vec::new());
        for part in &self.0 {
            let Part::Text(text) = part else {
                line.push(part.clone());
                continue;
            };
            for piece in text.split_inclusive('\n') {
                line.push(Part::Text(piece.to_owned()));
                if piece.ends_with('\n') {
                    lines.push(Self::new(std::mem::take(&mut line)));
                }
            }
        }
        lines.push(Self::new(line));
        lines.retain(|line| line.literal().is_none_or(|text| counts(&text, matching)));
        lines
    }

    /// Whether an output that does not match has all the right lines, and no other.
    pub fn is_reordered_in(&self, output: &str, matching: Matching) -> bool {
        let printed = output.split_inclusive('\n');
        let count = printed.filter(|line| counts(line, matching)).count();
        let lines = self.lines(matching);
        (2..=MAX_REORDERED).contains(&count)
            && count == lines.len()
            && !lines.iter().any(Self::accepts_anything)
            && self.unpaired_lines(output, matching).is_empty()
    }

    pub(super) fn unpaired_lines(&self, output: &str, matching: Matching) -> Unpaired {
        let seen = if matching.is_exact() {
            output.to_owned()
        } else {
            as_seen(output)
        };
        let mut printed = Vec::new();
        for text in seen.split_inclusive('\n') {
            if counts(text, matching) {
                let row = FoldedText::of_output(text, matching);
                printed.push(PrintedLine { text, row });
            }
        }
        let (open, mut expected): (Vec<_>, Vec<_>) = self
            .lines(matching)
            .into_iter()
            .partition(Self::accepts_anything);

        if matching.tolerance.is_some() {
            sort_alike(&mut expected, &mut printed, matching);
        } else {
            remove_equal_lines(&mut expected, &mut printed, matching);
        }
        let mut unpaired = Pairing::new(&expected, &printed, matching).leftovers();
        // A line that is only `{{...}}` takes all the others.
        if !open.is_empty() {
            unpaired.extra.clear();
        }
        unpaired
    }
}

fn counts(line: &str, matching: Matching) -> bool {
    !line.is_empty() && (matching.is_exact() || !line.trim().is_empty())
}

/// Lines whose numbers are all a little off are never equal, but they sort next to their partners.
fn sort_alike(expected: &mut [Pattern], printed: &mut [PrintedLine], matching: Matching) {
    expected.sort_by_cached_key(|line| {
        let row = FoldedText::of_output(&line.text(), matching);
        (line.literal().is_none(), sort_key(&row))
    });
    printed.sort_by_cached_key(|line| sort_key(&line.row));
}

/// A line's words, then its numbers as integers that are in the same order.
fn sort_key(row: &FoldedText) -> (String, Vec<i64>) {
    let letters = row.cells.iter().map(|cell| cell.c);
    // An `e` may be an exponent's.
    let words = letters.filter(|&c| c.is_alphabetic() && !c.eq_ignore_ascii_case(&'e'));
    let rank = |value: f64| value.abs().to_bits() as i64 * value.signum() as i64;
    let numbers = row.numbers().iter().map(|placed| rank(placed.number.value));
    (words.collect(), numbers.collect())
}

/// Most lines are plain text, which one look-up pairs.
fn remove_equal_lines(
    expected: &mut Vec<Pattern>,
    printed: &mut Vec<PrintedLine>,
    matching: Matching,
) {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, line) in printed.iter().enumerate().rev() {
        places.entry(line.row.key()).or_default().push(index);
    }
    let mut is_paired = vec![false; printed.len()];
    expected.retain(|line| {
        let key = line
            .literal()
            .map(|text| FoldedText::of_output(&text, matching).key());
        let partner = key.and_then(|key| places.get_mut(&key)?.pop());
        if let Some(index) = partner {
            is_paired[index] = true;
        }
        partner.is_none()
    });
    let mut is_paired = is_paired.into_iter();
    printed.retain(|_| is_paired.next() == Some(false));
}

/// A bipartite matching, since a printed line may fit several expected ones.
struct Pairing<'a> {
    expected: &'a [Pattern],
    printed: &'a [PrintedLine<'a>],
    matching: Matching,
    /// For each printed line, the expected line that has it.
    owners: Vec<Option<usize>>,
    /// The printed lines that none has.
    free: VecDeque<usize>,
    comparisons_left: usize,
}

impl<'a> Pairing<'a> {
    fn new(expected: &'a [Pattern], printed: &'a [PrintedLine], matching: Matching) -> Self {
        Self {
            expected,
            printed,
            matching,
            owners: vec![None; printed.len()],
            free: (0..printed.len()).collect(),
            comparisons_left: MAX_COMPARISONS + 4 * printed.len(),
        }
    }

    fn leftovers(mut self) -> Unpaired {
        let mut unpaired = Unpaired::default();
        let mut waiting = Vec::new();
        for line in 0..self.expected.len() {
            match self.take_free(line) {
                Some(index) => self.owners[index] = Some(line),
                None => waiting.push(line),
            }
        }
        for line in waiting {
            if unpaired.missing.len() < MAX_MISSING && !self.find_partner(line) {
                unpaired.missing.push(self.expected[line].clone());
            }
        }
        let extra = self.free.iter().map(|&index| self.printed[index].text);
        unpaired.extra = extra.map(str::to_owned).collect();
        unpaired
    }

    fn fits(&mut self, line: usize, index: usize) -> bool {
        if self.comparisons_left == 0 {
            return false;
        }
        self.comparisons_left -= 1;
        matcher::fits(
            &self.expected[line].0,
            &self.printed[index].row,
            self.matching,
        )
    }

    fn take_free(&mut self, line: usize) -> Option<usize> {
        let place = (0..self.free.len()).find(|&place| self.fits(line, self.free[place]))?;
        self.free.remove(place)
    }

    /// Takes a free printed line, or one whose owner can move to another.
    fn find_partner(&mut self, line: usize) -> bool {
        // Each step is an expected line, with the printed line that it would give up and the step
        // that wants that one.
        let mut steps: Vec<(usize, Option<(usize, usize)>)> = vec![(line, None)];
        let mut tried = HashSet::new();
        let mut current = 0;
        while current < steps.len() && self.comparisons_left > 0 {
            let line = steps[current].0;
            if let Some(index) = self.take_free(line) {
                let mut link = Some((index, current));
                while let Some((index, step)) = link {
                    self.owners[index] = Some(steps[step].0);
                    link = steps[step].1;
                }
                return true;
            }
            for index in 0..self.printed.len() {
                if let Some(owner) = self.owners[index]
                    && !tried.contains(&index)
                    && self.fits(line, index)
                {
                    tried.insert(index);
                    steps.push((owner, Some((index, current))));
                }
            }
            current += 1;
        }
        false
    }
}
