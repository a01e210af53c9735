//! What a platform says of a hand-in beside its time, and what the spec charges for lateness.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::Moment;

/// What the spec charges for lateness.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Late {
    pub due: Moment,
    pub per_day: f64,
    pub at_most: f64,
    /// The course's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<Tz>,
    /// The minutes after any due date that cost nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grace: u64,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// The student's own due date on the platform: an extension or an override.
    pub due: Option<Moment>,
    /// By how many minutes the clock of that date seems to be ahead of the course's.
    #[serde(skip_serializing_if = "is_default")]
    pub ahead: u16,
    /// How late the platform says that the work is.
    pub delay: Option<Delay>,
    /// The platform calls nobody late and shows no due date, so it may have none.
    #[serde(skip_serializing_if = "is_default")]
    pub unconfirmed: bool,
    /// The student never submitted it.
    #[serde(skip_serializing_if = "is_default")]
    pub draft: bool,
    /// The time of the work that this replaces, which an old worksheet still gives.
    pub outdated: Option<Moment>,
    /// A time that the worksheet gives for another hand-in than the one that is graded.
    pub other_hand_in: Option<Moment>,
    /// The minutes east of UTC that were taken for the course's clock, for want of a `zone`.
    pub assumed_offset: Option<i32>,
}

/// In minutes. Platforms word it roughly: "1 day 10 hours".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Delay {
    pub at_least: u64,
    /// None where the words could not be read.
    pub at_most: Option<u64>,
}

impl Delay {
    pub const fn exactly(minutes: u64) -> Self {
        Self {
            at_least: minutes,
            at_most: Some(minutes),
        }
    }

    pub fn allows(self, exact: Self) -> bool {
        (self.at_least..=self.at_most.unwrap_or(u64::MAX)).contains(&exact.at_least)
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
