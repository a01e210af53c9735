//! A date and a time on the course's clock, to the minute and with no zone.

use std::fmt;
use std::sync::LazyLock;

use chrono::{DateTime, NaiveDate, NaiveDateTime, Timelike};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How each month's name begins, in English and in French, folded.
const MONTHS: [&[&str]; 12] = [
    &["jan"],
    &["feb", "fev"],
    &["mar"],
    &["apr", "avr"],
    &["may", "mai"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aou"],
    &["sep"],
    &["oct"],
    &["nov"],
    &["dec"],
];
const MINUTES_A_DAY: u64 = 24 * 60;

/// The ways to write a date, each of which may be followed by a time.
static FORMS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let weekday = r"(?:[a-z]+\.?,? )?";
    let time = r"(?:[t, ]+(?:at |a )?(?<hour>\d{1,2}?)(?: ?[:h._-] ?)?(?<minute>\d\d)(?:[:-]\d\d)? ?(?:(?<half>[ap])\.?m\.?)?)?";
    [
        r"(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)".to_owned(),
        format!(r"{weekday}(?<day>\d\d?)(?:er)?[ -](?<month>[a-z]+)\.?,?[ -](?<year>\d{{4}})"),
        format!(r"{weekday}(?<month>[a-z]+)\.? (?<day>\d\d?),? (?<year>\d{{4}})"),
        // Those who write dots all put the day first.
        r"(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})".to_owned(),
        r"(?<first>\d\d?)[-/](?<second>\d\d?)[-/](?<year>\d{4})".to_owned(),
    ]
    .map(|date| Regex::new(&format!("^{date}{time}$")).expect("the pattern is a constant"))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Moment(NaiveDateTime);

impl Moment {
    /// Reads `2026-03-02T23:59`, and dates as platforms word them in English and French. A date alone
    /// is the end of that day. `02/03/2026` could be either of two days, and is refused.
    pub fn parse(text: &str) -> Option<Self> {
        let text: String = text.nfd().filter(|&c| !is_combining_mark(c)).collect();
        let text = text
            .to_lowercase()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let found = FORMS.iter().find_map(|form| form.captures(&text))?;
        let (month, day) = month_and_day(&found)?;
        let date = NaiveDate::from_ymd_opt(found["year"].parse().ok()?, month, day)?;
        let (Some(hour), Some(minute)) = (number(&found, "hour"), number(&found, "minute")) else {
            return date.and_hms_opt(23, 59, 0).map(Self);
        };
        let hour = match found.name("half").map(|half| half.as_str()) {
            Some("a") => hour % 12,
            Some(_) => hour % 12 + 12,
            None => hour,
        };
        date.and_hms_opt(hour, minute, 0).map(Self)
    }

    /// From seconds since 1970 on the same clock.
    pub fn from_seconds(seconds: i64) -> Option<Self> {
        let time = DateTime::from_timestamp(seconds, 0)?.naive_utc();
        time.with_second(0).map(Self)
    }

    /// How many days have begun since `due`.
    pub fn days_after(self, due: Self) -> u64 {
        let minutes = u64::try_from((self.0 - due.0).num_minutes()).unwrap_or(0);
        minutes.div_ceil(MINUTES_A_DAY)
    }
}

fn number(found: &Captures, name: &str) -> Option<u32> {
    found.name(name)?.as_str().parse().ok()
}

fn month_and_day(found: &Captures) -> Option<(u32, u32)> {
    if let (Some(first), Some(second)) = (number(found, "first"), number(found, "second")) {
        let (month, day) = (first.min(second), first.max(second));
        return (day > 12 || day == month).then_some((month, day));
    }
    let is_meant = |starts: &&[&str]| starts.iter().any(|start| found["month"].starts_with(start));
    let month = match number(found, "month") {
        Some(month) => month,
        None => MONTHS.iter().position(is_meant)? as u32 + 1,
    };
    Some((month, number(found, "day")?))
}

/// `2026-03-02 23:59`
impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (date, hour, minute) = (self.0.date(), self.0.hour(), self.0.minute());
        write!(formatter, "{date} {hour:02}:{minute:02}")
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.to_string().replace(' ', "T")
    }
}

impl TryFrom<String> for Moment {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("expected a date such as 2026-03-02T23:59")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_platforms_and_people_write_them() {
        for (written, meant) in [
            ("2026-03-02T23:59", "2026-03-02 23:59"),
            ("2026-03-02 08:05:59", "2026-03-02 08:05"),
            ("2026-03-02", "2026-03-02 23:59"),
            ("Friday, 25 December 2026, 5:50 PM", "2026-12-25 17:50"),
            ("Friday, December 25, 2026, 12:05 AM", "2026-12-25 00:05"),
            ("mardi 3 février 2026, 17:50", "2026-02-03 17:50"),
            ("samedi 1er août 2026 à 9h05", "2026-08-01 09:05"),
            ("Sep 24, 2024 926 PM", "2024-09-24 21:26"),
            ("Oct 10, 2025 1222 PM", "2025-10-10 12:22"),
            ("24 juil. 2024 21 h 26", "2024-07-24 21:26"),
            ("05.03.2026", "2026-03-05 23:59"),
            ("25/03/2026 10:00", "2026-03-25 10:00"),
        ] {
            let read = Moment::parse(written).map(|moment| moment.to_string());
            assert_eq!(read.as_deref(), Some(meant), "{written}");
        }
        for written in ["02/03/2026", "2026-02-30", "-", "2026-03-02T10:00+01:00"] {
            assert_eq!(Moment::parse(written), None, "{written}");
        }
    }

    #[test]
    fn a_day_begun_counts_whole() {
        let at = |text| Moment::parse(text).unwrap();
        let days = |text| at(text).days_after(at("2026-03-02T23:59"));
        assert_eq!(days("2026-03-01T10:00"), 0);
        assert_eq!(days("2026-03-02T23:59:59"), 0);
        assert_eq!(days("2026-03-03T00:00"), 1);
        assert_eq!(days("2026-03-03T23:59"), 1);
        assert_eq!(days("2026-03-04T00:00"), 2);
    }
}
