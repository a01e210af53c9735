//! The numbers in a text, by value, as French and English write them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::words::is_minus_sign;

static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]{1,3})?")
        .expect("the pattern is a tested constant")
});

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub range: Range<usize>,
    pub value: f64,
    /// The value of its last digit: 0.01 for `9.26`, and 1 for a whole number.
    pub step: f64,
}

impl Number {
    /// Whether this is `exact`, rounded or truncated to the digits shown.
    pub fn shows(&self, exact: f64) -> bool {
        // A C `float` is right to seven digits, however many are printed.
        let noise = exact.abs() * 2e-7;
        let shortfall = (exact - self.value) * exact.signum();
        shortfall.abs() <= self.step / 2.0 + noise
            || (0.0..self.step * (1.0 - 1e-9)).contains(&shortfall)
    }
}

pub fn numbers(text: &str) -> Vec<Number> {
    let mut found = Vec::new();
    for run in DIGITS.find_iter(text) {
        let (commas, dots) = (
            run.as_str().matches(',').count(),
            run.as_str().matches('.').count(),
        );
        // With more than one mark, it is a list or a date.
        let separates =
            |c: char| (c == ',' && commas + dots > 1) || (c == '.' && dots > commas + 1);
        let mut start = run.start();
        for digits in run.as_str().split(separates) {
            found.extend(read(text, start..start + digits.len()));
            start += digits.len() + 1;
        }
    }
    found
}

fn read(text: &str, mut range: Range<usize>) -> Option<Number> {
    let written = text[range.clone()].replace(',', ".").to_ascii_lowercase();
    let mut value: f64 = written
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())?;
    let (mantissa, exponent) = written.split_once('e').unwrap_or((&written, "0"));
    let decimals = mantissa
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len().min(300) as i32);
    let step = 10f64.powi(exponent.parse::<i32>().ok()? - decimals);
    if let Some((sign, _)) = text[..range.start]
        .char_indices()
        .next_back()
        .filter(|(at, _)| is_minus_sign(text, *at))
    {
        (range.start, value) = (sign, -value);
    }
    Some(Number { range, value, step })
}
