//! What people decide of a student's work, and the result once that is applied.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::class::{Final, Work};
pub use super::timing::Late;
use super::{Mark, Moment, Outcome, Status, tidy};
use crate::model::messages::Lang;

/// Points that differ by less are the same.
const CLOSE: f64 = 1e-6;

/// A mark, a comment, an extension or a pick. Without an exercise it is on the whole submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub exercise: Option<String>,
    #[serde(flatten)]
    pub mark: Amount,
    #[serde(default)]
    pub comment: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Where a comment covers several lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_line: Option<u32>,
    /// The one member of a team whom it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// An extension.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Moment>,
    /// The path of the candidate to grade.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pick: Option<String>,
    /// The reusable comment that gives it its words and its points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The key of the group of students that it was given to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// A note that only markers read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredAmount", into = "StoredAmount")]
pub enum Amount {
    /// The mark stays as it is.
    #[default]
    Kept,
    Points(f64),
    /// Points to add.
    Change(f64),
    /// A share of what was earned, to add.
    Share(f64),
    /// All the points or none. It also settles a check that has no points and only caps.
    Passes(bool),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredAmount {
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passes: Option<bool>,
}

impl From<StoredAmount> for Amount {
    fn from(stored: StoredAmount) -> Self {
        (stored.score.map(Self::Points))
            .or(stored.change.map(Self::Change))
            .or(stored.share.map(Self::Share))
            .or(stored.passes.map(Self::Passes))
            .unwrap_or_default()
    }
}

impl From<Amount> for StoredAmount {
    fn from(amount: Amount) -> Self {
        let mut stored = Self::default();
        match amount {
            Amount::Kept => {}
            Amount::Points(points) => stored.score = Some(points),
            Amount::Change(points) => stored.change = Some(points),
            Amount::Share(share) => stored.share = Some(share),
            Amount::Passes(passes) => stored.passes = Some(passes),
        }
        stored
    }
}

impl Amount {
    /// `7,5`, `-2`, `+1`, `-20%`, `passed`, `failed`, or nothing.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace('é', "e");
        // A spreadsheet needs an apostrophe to keep `+1` as it was typed.
        let text = text.trim().trim_start_matches('\'');
        let (sign, rest) = match (text.strip_prefix('+'), text.strip_prefix(['-', '–', '−'])) {
            (Some(rest), _) => (1.0, rest),
            (_, Some(rest)) => (-1.0, rest),
            _ => {
                return match text {
                    "" => Some(Self::Kept),
                    "passed" | "reussi" => Some(Self::Passes(true)),
                    "failed" | "echoue" => Some(Self::Passes(false)),
                    _ => number(text).map(Self::Points),
                };
            }
        };
        match rest.strip_suffix('%') {
            Some(percent) => number(percent)
                .filter(|percent| *percent <= 100.0)
                .map(|percent| Self::Share(sign * percent / 100.0)),
            None => number(rest).map(|points| Self::Change(sign * points)),
        }
    }

    /// As [`Self::parse`] reads it.
    pub fn written(self, lang: Lang) -> String {
        let signed = |value: f64| {
            let sign = if value < 0.0 { '-' } else { '+' };
            format!("{sign}{}", lang.points(value.abs()))
        };
        match (self, lang) {
            (Self::Kept, _) => String::new(),
            (Self::Points(points), _) => lang.points(points),
            (Self::Change(points), _) => signed(points),
            (Self::Share(share), _) => signed(share * 100.0) + "%",
            (Self::Passes(true), Lang::En) => "passed".to_owned(),
            (Self::Passes(true), Lang::Fr) => "réussi".to_owned(),
            (Self::Passes(false), Lang::En) => "failed".to_owned(),
            (Self::Passes(false), Lang::Fr) => "échoué".to_owned(),
        }
    }

    pub fn is_absolute(self) -> bool {
        matches!(self, Self::Points(_) | Self::Passes(_))
    }

    pub fn is_relative(self) -> bool {
        matches!(self, Self::Change(_) | Self::Share(_))
    }

    /// The same share of another maximum. Points that were out of 0 have no share.
    pub fn rescaled(self, from: f64, to: f64) -> Option<Self> {
        match self {
            _ if (from - to).abs() < CLOSE => Some(self),
            Self::Points(_) | Self::Change(_) if from <= 0.0 => None,
            Self::Points(points) => Some(Self::Points(tidy(points / from * to))),
            Self::Change(points) => Some(Self::Change(tidy(points / from * to))),
            _ => Some(self),
        }
    }

    /// Equal, but for the noise of rescaling.
    pub fn is_close_to(self, other: Self) -> bool {
        match (self, other) {
            (Self::Points(a), Self::Points(b)) | (Self::Change(a), Self::Change(b)) => {
                (a - b).abs() < CLOSE
            }
            _ => self == other,
        }
    }
}

/// `7,5` or `7.5`, with no sign.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim().replace(',', ".");
    let is_plain = text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    text.parse()
        .ok()
        .filter(|number: &f64| is_plain && *number < 1e9)
}

impl Decision {
    /// Equal for two decisions of which only one can stand.
    pub fn subject(&self) -> String {
        // A line may bear several comments, where a mark has one.
        let words = (self.is_on_source() && self.remark.is_none()).then_some(&self.comment);
        // A group's mark is the student's mark, where its words and changes stand beside that.
        let group = if self.mark.is_absolute() {
            &None
        } else {
            &self.group
        };
        let kind = (
            self.due.is_some(),
            self.pick.is_some(),
            self.private,
            &self.remark,
            group,
            words,
        );
        let place = (
            &self.exercise,
            &self.check,
            &self.file,
            self.line,
            &self.member,
        );
        format!("{:?}", (place, kind))
    }

    pub fn is_on_source(&self) -> bool {
        self.file.is_some() || self.line.is_some()
    }

    /// Whether it is the mark and comment of its exercise, check or total.
    pub fn is_mark(&self) -> bool {
        let is_beside = self.group.is_some() && !self.mark.is_absolute();
        let is_other = self.due.is_some() || self.pick.is_some() || self.remark.is_some();
        !(self.is_on_source() || is_beside || is_other || self.private)
    }

    /// Whether it does more than comment.
    pub fn rules(&self) -> bool {
        self.mark != Amount::Kept || self.due.is_some() || self.pick.is_some()
    }
}

/// A decision that nobody has replaced or undone, as it reads against today's spec and work.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoggedDecision {
    /// Of its changes in the log. Markers who agree share one decision.
    pub ids: Vec<String>,
    pub marker: String,
    pub decision: Decision,
    pub doubt: Option<Doubt>,
    /// It has no bearing on the mark, and the student does not see it.
    pub is_aside: bool,
    /// Each with the key that dismisses it.
    pub effects: Vec<(String, RegradeEffect)>,
    /// For a change such as -1, the points that it really adds.
    pub comes_to: Option<f64>,
}

impl LoggedDecision {
    /// Its mark as a student is told it: a change stops at 0 and at the maximum.
    pub fn counted(&self) -> Amount {
        match (self.decision.mark, self.comes_to) {
            (_, Some(points)) if points.abs() < CLOSE => Amount::Kept,
            (Amount::Change(_), Some(points)) => Amount::Change(points),
            (mark, _) => mark,
        }
    }
}

/// Why a decision does not count until a person looks at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Another marker has decided otherwise.
    Conflict,
    /// Two markers have given its reusable comment different points.
    CommentDisputed,
    /// It was made on work that has been replaced.
    OtherWork,
    /// The lines that it comments on are not in the file that is graded.
    LineGone,
    /// Its exercise or check is not in the spec.
    Orphaned,
    /// It was out of 0, and so has no share to keep.
    HadNoPoints,
}

/// What a regrade did to a decision that needs no review.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum RegradeEffect {
    Rescaled {
        from: f64,
        to: f64,
    },
    /// The grader has since raised its own mark to this.
    Overtaken {
        automatic: f64,
        max: f64,
    },
    /// The level that was given has other words, or is no more.
    LevelChanged,
    PickUnused,
}

/// A student's result once decisions, lateness and the scale are applied.
#[derive(Clone, Debug)]
pub struct Marked {
    pub outcome: Outcome,
    /// With the files that were picked.
    pub work: BTreeMap<String, Work>,
    pub applied: Vec<LoggedDecision>,
    /// Each sends what it concerns back to review.
    pub doubted: Vec<LoggedDecision>,
    /// Private notes, and picks of a file that is no longer in question.
    pub aside: Vec<LoggedDecision>,
    pub lateness: Option<Lateness>,
    /// On the spec's scale, once no review is open.
    pub grade: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lateness {
    pub days: u64,
    pub due: Moment,
    pub share: f64,
    pub points: f64,
}

impl Marked {
    pub fn final_mark(&self) -> Final {
        Final {
            mark: self.outcome.mark,
            grade: self.grade,
            days_late: self.lateness.map(|late| late.days),
        }
    }

    /// Whether a person has set or changed the points of this exercise or, without one, any points.
    pub fn is_changed(&self, exercise: Option<&str>) -> bool {
        let decisions = self.applied.iter().map(|one| &one.decision);
        decisions
            .filter(|one| exercise.is_none() || one.exercise.as_deref() == exercise)
            .any(|one| one.mark != Amount::Kept || one.pick.is_some())
    }
}

/// The school's own marks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    pub from: f64,
    pub to: f64,
    pub step: f64,
}

impl Scale {
    pub fn grade(&self, mark: Mark) -> Option<f64> {
        if mark.status >= Status::Review || mark.max <= 0.0 {
            return None;
        }
        let exact = self.from + (mark.score / mark.max).min(1.0) * (self.to - self.from);
        let mut rounded = tidy(tidy(exact / self.step).round() * self.step);
        // A coarser step is the school's own rule, where hundredths are only how marks are written.
        if self.step <= 0.01 && mark.falls_short() && rounded == self.to {
            rounded = tidy(self.to - self.step.copysign(self.to - self.from));
        }
        Some(rounded.max(self.from.min(self.to)).min(self.highest()))
    }

    /// Some scales count down from the worst mark.
    pub fn highest(&self) -> f64 {
        self.from.max(self.to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_as_they_are_typed_and_written() {
        for (text, amount) in [
            (" 7,5", Amount::Points(7.5)),
            ("−2", Amount::Change(-2.0)),
            ("'+0.5", Amount::Change(0.5)),
            ("-20 %", Amount::Share(-0.2)),
            ("Réussi", Amount::Passes(true)),
            ("", Amount::Kept),
        ] {
            assert_eq!(Amount::parse(text), Some(amount), "{text}");
            for lang in [Lang::Fr, Lang::En] {
                assert_eq!(Amount::parse(&amount.written(lang)), Some(amount));
            }
        }
        for text in ["20%", "-120%", "NaN", "1e99", "--1", "1.2.3", "-"] {
            assert_eq!(Amount::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_scale_rounds_to_its_nearest_step_and_stays_within_its_ends() {
        let grade = |from, to, step, score| {
            let mark = Mark {
                score,
                max: 20.0,
                ..Mark::default()
            };
            Scale { from, to, step }.grade(mark).unwrap()
        };
        assert_eq!(grade(1.0, 6.0, 0.1, 0.0), 1.0);
        assert_eq!(grade(1.0, 6.0, 0.1, 13.0), 4.3);
        assert_eq!(grade(1.0, 6.0, 0.1, 12.6), 4.2);
        assert_eq!(grade(1.0, 6.0, 0.5, 22.0), 6.0);
        assert_eq!(grade(6.0, 1.0, 1.0, 20.0), 1.0);
        assert_eq!(grade(0.0, 10.0, 4.0, 20.0), 10.0);
        assert_eq!(grade(1.0, 6.0, 0.01, 19.99), 5.99);
        assert_eq!(grade(6.0, 1.0, 0.01, 19.99), 1.01);
    }
}
