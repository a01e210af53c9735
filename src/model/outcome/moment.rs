//! A date and a time on the course's clock, to the minute and with no zone.

use std::fmt;
use std::sync::LazyLock;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeZone, Timelike};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The months in English and in French, folded.
const MONTHS: [&str; 2] = [
    "january february march april may june july august september october november december",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
];

/// The ways to write a date, each of which may be followed by a time.
static FORMS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    let weekday = r"(?:[a-z]+\.?,? )?";
    let time = r"(?:[t, ]+(?:at |a )?(?<hour>\d{1,2}?)(?: ?[:h._-] ?)?(?<minute>\d\d)(?:[:-]\d\d(?:\.\d+)?)? ?(?:(?<half>[ap])\.?m\.?)?)?";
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
        let text: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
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

    pub fn new(date: NaiveDate, hour: u32, minute: u32) -> Option<Self> {
        date.and_hms_opt(hour, minute, 0).map(Self)
    }

    /// What a zone's clocks show at an instant, given in seconds since 1970.
    pub fn at(seconds: i64, zone: &impl TimeZone) -> Option<Self> {
        let instant = DateTime::from_timestamp(seconds, 0)?;
        // Any other year could not be read back.
        if !(1000..9999).contains(&instant.year()) {
            return None;
        }
        let time = instant.with_timezone(zone).naive_local();
        time.with_second(0).map(Self)
    }

    /// On the clock, so that a day is a day when summer time begins. Negative before `other`.
    pub fn minutes_after(self, other: Self) -> i64 {
        (self.0 - other.0).num_minutes()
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
    let word = &found["month"];
    let is_meant = |name: &str| word.len() >= 3 && word != "jui" && name.starts_with(word);
    let named = |names: &&str| names.split(' ').position(is_meant);
    let month = match number(found, "month") {
        Some(month) => month,
        None => MONTHS.iter().find_map(named)? as u32 + 1,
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
    fn another_language_s_month_is_not_taken_for_one_that_begins_alike() {
        assert_eq!(Moment::parse("2 marraskuuta 2026"), None);
    }

    #[test]
    fn an_instant_follows_its_zone_s_summer_time() {
        let paris = |seconds| Moment::at(seconds, &chrono_tz::Europe::Paris).map(String::from);
        assert_eq!(paris(1_797_807_540).unwrap(), "2026-12-20T23:59");
        assert_eq!(paris(1_782_943_140).unwrap(), "2026-07-01T23:59");
        assert_eq!(paris(1 << 40), None);
    }
}
