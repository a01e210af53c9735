//! The mark from which a job passes.

use std::fmt;
use std::str::FromStr;

use crate::model::error::{Error, Result};
use crate::model::messages::message;
use crate::model::outcome::Mark;
use crate::spec::Exercise;

#[derive(Clone, Copy, Debug)]
pub enum Threshold {
    Points(f64),
    Percent(f64),
}

/// What exercises are worth without their bonuses.
pub fn full_marks(exercises: &[&Exercise]) -> f64 {
    exercises
        .iter()
        .filter(|exercise| !exercise.bonus)
        .map(|exercise| exercise.points)
        .sum()
}

impl Threshold {
    fn points(self, full_marks: f64) -> f64 {
        match self {
            Self::Points(points) => points,
            Self::Percent(percent) => full_marks * percent / 100.0,
        }
    }

    /// Refuses one that no work could reach.
    pub fn validate(self, exercises: &[&Exercise]) -> Result<()> {
        let most: f64 = exercises.iter().map(|exercise| exercise.points).sum();
        if reaches(most, self.points(full_marks(exercises))) {
            return Ok(());
        }
        Err(Error::call(message!(
            "min-score-too-high",
            asked = self.to_string(),
            most = most
        )))
    }

    /// Only confirmed points count. Checks that the machine skipped lower the bar in proportion.
    pub fn is_met(self, mark: Mark, full_marks: f64) -> bool {
        let judged = if full_marks > 0.0 {
            mark.max / full_marks
        } else {
            1.0
        };
        judged > 0.0 && reaches(mark.rounded(), self.points(full_marks) * judged)
    }
}

/// To the hundredth, as marks are shown.
fn reaches(score: f64, bar: f64) -> bool {
    (score * 100.0).round() >= (bar * 100.0).round()
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent = text.trim().strip_suffix('%');
        match percent
            .unwrap_or(text)
            .trim()
            .replace(',', ".")
            .parse::<f64>()
        {
            Ok(number) if number.is_finite() && number.is_sign_positive() => {
                Ok(if percent.is_some() {
                    Self::Percent(number)
                } else {
                    Self::Points(number)
                })
            }
            _ => Err("give points (12.5) or a percentage (60%)"),
        }
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Points(points) => write!(formatter, "{points}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_failed_case_of_many_misses_full_marks() {
        let is_met = |bar: &str, score| {
            let mark = Mark {
                score,
                max: 1.0,
                ..Mark::default()
            };
            bar.parse::<Threshold>().unwrap().is_met(mark, 1.0)
        };
        assert!(!is_met("100%", 299.0 / 300.0) && !is_met("1", 299.0 / 300.0));
        assert!(is_met("100%", 1.0) && is_met("99%", 299.0 / 300.0) && is_met("0.67", 2.0 / 3.0));
    }
}
