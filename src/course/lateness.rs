//! What handing in late costs.
//!
//! Two counts are made: ours, from the spec's due date, and the platform's own. They differ when a
//! worksheet is downloaded in another zone, or a deadline was moved on one side only. The lesser is
//! charged, and the teacher is told.

use super::report::called;
use crate::model::messages::{Lang, say};
use crate::model::outcome::class::{Heading, Identity, Row};
use crate::model::outcome::decision::Lateness;
use crate::model::outcome::timing::Late;
use crate::model::outcome::{Mark, Moment, Status, tidy};

const MINUTES_A_DAY: u64 = 24 * 60;

/// Takes the cost of lateness out of `mark`. `extension` is the date that the teacher granted.
pub fn charge(
    who: &Identity,
    heading: &Heading,
    extension: Option<Moment>,
    mark: &mut Mark,
) -> Option<Lateness> {
    let late = heading.late?;
    let count = Count::of(who, &late, extension)?;
    let days = count.charged();
    if days == 0 {
        return None;
    }
    let share = tidy(days as f64 * late.per_day).min(late.at_most);
    let points = tidy(mark.score * share);
    if share > 0.0 {
        mark.score = tidy(mark.score - points);
        mark.pending = tidy(mark.pending * (1.0 - share));
        mark.status = mark.status.max(Status::Failed);
    }
    Some(Lateness {
        days,
        due: count.due,
        share,
        points,
    })
}

/// Days late.
struct Count {
    /// The latest of the spec's date, the student's own on the platform, and the teacher's extension.
    due: Moment,
    ours: u64,
    /// The least and the most that the platform's words can mean.
    theirs: (u64, u64),
}

impl Count {
    fn of(who: &Identity, late: &Late, extension: Option<Moment>) -> Option<Self> {
        let known = who.timing.due.map_or(late.due, |own| own.max(late.due));
        let due = extension.map_or(known, |extension| extension.max(known));
        // The platform knows neither the teacher's extension nor the grace.
        let granted = extension.map_or(0, |extension| {
            let ahead = if known > late.due {
                who.timing.ahead
            } else {
                0
            };
            (extension.minutes_after(known) + i64::from(ahead)).max(0) as u64
        });
        let excused = granted + late.grace;
        let days = |minutes: u64| minutes.saturating_sub(excused).div_ceil(MINUTES_A_DAY);
        let ours = who.handed_in?.minutes_after(known).max(0) as u64;
        let delay = who.timing.delay.unwrap_or_default();
        let at_most = match delay.at_most {
            // Our count is then no help within the platform's rough words: the student gets the doubt.
            Some(at_most) if ours > at_most => days(delay.at_least),
            Some(at_most) => days(at_most),
            None => u64::MAX,
        };
        Some(Self {
            due,
            ours: days(ours),
            theirs: (days(delay.at_least), at_most),
        })
    }

    fn charged(&self) -> u64 {
        self.ours.min(self.theirs.1)
    }
}

/// Every student whose lateness is not sure.
pub fn notices(heading: &Heading, rows: &[Row], lang: Lang) -> Vec<String> {
    let Some(late) = heading.late else {
        return Vec::new();
    };
    let mut lists = indexmap::IndexMap::<_, Vec<_>>::new();
    for row in rows {
        let who = &row.identity;
        if let Some(code) = doubt(who, &late, row.days_late.unwrap_or(0)) {
            lists
                .entry(code)
                .or_default()
                .push(called(&who.name, &who.id));
        }
    }
    let offset = rows
        .iter()
        .find_map(|row| row.identity.timing.assumed_offset)
        .unwrap_or(0);
    let sign = if offset < 0 { '-' } else { '+' };
    let clock = format!("UTC{sign}{:02}:{:02}", offset.abs() / 60, offset.abs() % 60);
    let due = late.due.to_string();
    let word = |(code, names)| say!(lang, code, names = names, due = due, clock = clock);
    lists.into_iter().map(word).collect()
}

/// The code of the notice that lists this student, who was `charged` so many days.
fn doubt(who: &Identity, late: &Late, charged: u64) -> Option<&'static str> {
    let Some(count) = Count::of(who, late, None) else {
        let is_new = who.timing.outdated.is_some();
        return Some(if is_new {
            "late-new-work"
        } else {
            "class-no-time"
        });
    };
    let is_unmeasured = who
        .timing
        .delay
        .is_some_and(|delay| delay.at_most.is_none());
    if count.ours > count.theirs.1 {
        Some("late-less-on-platform")
    } else if count.ours < count.theirs.0 || (is_unmeasured && count.ours == 0) {
        Some("late-more-on-platform")
    } else if is_unmeasured && charged > 0 {
        Some("late-unread")
    } else if who.timing.unconfirmed && charged > 0 {
        Some("late-unconfirmed")
    } else {
        who.timing.assumed_offset.map(|_| "late-assumed-zone")
    }
}

/// When no worksheet is given, the folder's old one is used. It cannot date work that came after it.
pub fn doubt_old_time(who: &mut Identity, before: &Identity, has_new_work: bool) {
    who.timing.outdated = match before.handed_in {
        Some(time) if has_new_work && who.handed_in != Some(time) => {
            before.timing.outdated.or(Some(time))
        }
        _ => before.timing.outdated,
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::outcome::timing::{Delay, Timing};

    const HOUR: u64 = 60;

    fn at(day_and_time: &str) -> Option<Moment> {
        Moment::parse(&format!("2026-12-{day_and_time}"))
    }

    /// The days charged and the notice, for work that is due on the 20th at 23:59.
    fn judge(
        time: &str,
        timing: Timing,
        grace: u64,
        extension: &str,
    ) -> (u64, Option<&'static str>) {
        let late = Late {
            due: at("20").unwrap(),
            per_day: 0.1,
            at_most: 1.0,
            zone: None,
            grace,
        };
        let who = Identity {
            handed_in: at(time),
            timing,
            ..Identity::default()
        };
        let days = Count::of(&who, &late, at(extension)).map_or(0, |count| count.charged());
        (days, doubt(&who, &late, days))
    }

    fn said(minutes: u64) -> Timing {
        Timing {
            delay: Some(Delay::exactly(minutes)),
            ..Timing::default()
        }
    }

    #[test]
    fn a_day_begun_counts_whole_once_the_grace_is_over() {
        let days = |time, grace| judge(time, Timing::default(), grace, "").0;
        let times = [
            "20T23:59:59",
            "21T00:00",
            "21T00:14",
            "21T00:15",
            "22T00:00",
            "22T00:15",
        ];
        assert_eq!(times.map(|time| days(time, 0)), [0, 1, 1, 1, 2, 2]);
        assert_eq!(times.map(|time| days(time, 15)), [0, 0, 0, 1, 1, 2]);
        assert_eq!(judge("21T00:09", said(10), 15, ""), (0, None));
    }

    #[test]
    fn the_latest_due_date_counts() {
        let own = |day| Timing {
            due: at(day),
            ..Timing::default()
        };
        assert_eq!(judge("23T10:00", own("27"), 0, "21"), (0, None));
        assert_eq!(judge("23T10:00", own("21"), 0, "22"), (1, None));
        assert_eq!(judge("20T10:00", own("18"), 0, "19"), (0, None));
    }

    #[test]
    fn of_two_counts_the_lesser_is_charged_and_the_student_is_listed() {
        let (less, more) = (Some("late-less-on-platform"), Some("late-more-on-platform"));
        assert_eq!(judge("22T10:00", said(34 * HOUR), 0, ""), (2, None));
        assert_eq!(judge("21T06:30", said(0), 0, ""), (0, less));
        assert_eq!(judge("22T06:00", said(22 * HOUR), 0, ""), (1, less));
        assert_eq!(judge("22T06:00", said(22 * HOUR), 0, "21"), (0, less));
        assert_eq!(judge("20T19:59", said(2 * HOUR), 0, ""), (0, more));
    }

    #[test]
    fn another_clock_costs_nothing_where_the_platform_s_words_are_rough() {
        let rough = |at_least, at_most| Timing {
            delay: Some(Delay { at_least, at_most }),
            ..Timing::default()
        };
        let less = Some("late-less-on-platform");
        assert_eq!(judge("21T08:14", rough(15, Some(16)), 15, ""), (0, less));
        let hours = rough(34 * HOUR, Some(35 * HOUR));
        assert_eq!(judge("22T18:00", hours, 34 * HOUR + 30, ""), (0, less));
        assert_eq!(judge("22T10:40", hours, 34 * HOUR + 30, ""), (1, None));
        assert_eq!(judge("22T18:00", hours, 0, "22T10:30").0, 0);
        assert_eq!(
            judge("21T08:14", rough(0, None), 15, ""),
            (1, Some("late-unread"))
        );
    }

    #[test]
    fn what_is_not_known_is_said() {
        let unconfirmed = Timing {
            unconfirmed: true,
            ..Timing::default()
        };
        assert_eq!(
            judge("22T10:00", unconfirmed, 0, ""),
            (2, Some("late-unconfirmed"))
        );
        assert_eq!(judge("20T10:00", unconfirmed, 0, ""), (0, None));
        assert_eq!(
            judge("", Timing::default(), 0, ""),
            (0, Some("class-no-time"))
        );
    }
}
