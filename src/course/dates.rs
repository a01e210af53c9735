//! Dates as platforms word them, in any language whose month names are known.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::outcome::Moment;

struct Calendar {
    /// Each name with its number, in every grammatical case that dates use.
    months: Vec<(String, u32)>,
    /// From Sunday.
    weekdays: Vec<String>,
}

macro_rules! calendars {
    ($($locale:ident)*) => {
        vec![$({
            use pure_rust_locales::$locale::LC_TIME::{ALT_MON, DAY, MON};
            Calendar::new([MON, ALT_MON.unwrap_or_default()], DAY)
        }),*]
    };
}

/// Chinese, Japanese, Korean and Vietnamese number their months, and need none.
static CALENDARS: LazyLock<Vec<Calendar>> = LazyLock::new(|| {
    calendars!(
        af_ZA ar_SA ar_MA ar_SY ast_ES az_AZ be_BY bg_BG br_FR bs_BA ca_ES cs_CZ cy_GB da_DK de_AT de_DE
        el_GR en_US es_ES et_EE eu_ES fi_FI fo_FO fr_FR ga_IE gd_GB gl_ES he_IL hi_IN hr_HR hu_HU hy_AM
        id_ID is_IS it_IT ka_GE kk_KZ lb_LU lt_LT lv_LV mk_MK ms_MY mt_MT nb_NO nl_NL nn_NO oc_FR pl_PL
        pt_BR ro_RO ru_RU sk_SK sl_SI sq_AL sr_RS sr_RS_latin sv_SE sw_KE ta_IN th_TH tl_PH tr_TR uk_UA uz_UZ
    )
});

/// With the time last, since only its place tells `20.12` from `23.59`.
static TIMED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?<date>.*\D)(?<hour>[0-9]{1,2}) ?[:.h_時时点시] ?(?<minute>[0-9]{2})(?::[0-9]{2})?(?<rest>\D*)$";
    Regex::new(pattern).expect("the pattern is a constant")
});
static HALF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    let morning = r"\ba\.? ?m\b|\bπ\.?μ\b|午前|上午|오전|\bص\b";
    let afternoon = r"\bp\.? ?m\b|\bμ\.?μ\b|午後|下午|오후|\bم\b|\bch\b";
    Regex::new(&format!("{morning}|(?<afternoon>{afternoon})")).expect("the pattern is a constant")
});

/// Nothing unless there is one way to read it.
pub fn parse(text: &str) -> Option<Moment> {
    if text.len() > 200 || !text.contains(char::is_numeric) {
        return None;
    }
    Moment::parse(text).or_else(|| foreign(&plain(text)))
}

/// In lower case and without accents, in any script.
pub fn plain(text: &str) -> String {
    let bare = text.nfkd().filter(|&c| !is_combining_mark(c) && c != 'ـ');
    bare.nfc().flat_map(char::to_lowercase).collect()
}

fn foreign(text: &str) -> Option<Moment> {
    let found = TIMED.captures(text)?;
    let date = date(&found["date"])?;
    let (hour, minute): (u32, u32) = (found["hour"].parse().ok()?, found["minute"].parse().ok()?);
    // German has "am" before a date, so only what adjoins the time is read.
    let before = found["date"].trim_end().rsplit([' ', ',']).next()?;
    let hour = match HALF_DAY.captures(&format!("{before} {}", &found["rest"])) {
        Some(half) if half.name("afternoon").is_some() => hour % 12 + 12,
        Some(_) if hour == 12 => 0,
        _ => hour,
    };
    Moment::new(date, hour, minute)
}

fn date(text: &str) -> Option<NaiveDate> {
    let numbers = text.split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u32> = numbers.flat_map(str::parse).collect();
    let on = |year: u32, month, day| {
        let date = NaiveDate::from_ymd_opt(year as i32, month, day)?;
        (1990..2200).contains(&year).then_some(date)
    };
    let (year, day) = match numbers[..] {
        [year, month, day] if year > 31 => return on(year, month, day),
        [day, month, year] if text.contains("thang") => return on(year, month, day),
        [one, other] => (one.max(other), one.min(other)),
        _ => return None,
    };
    // One word can be two months: `listopada` is November in Polish and October in Croatian, and the
    // Spanish `martes` begins with the Turkish for March. The day of the week tells the language.
    let mut readings = BTreeSet::new();
    for calendar in CALENDARS.iter() {
        for (name, month) in calendar
            .months
            .iter()
            .filter(|(name, _)| text.contains(name))
        {
            let Some(date) = on(year, *month, day) else {
                continue;
            };
            let weekday = &calendar.weekdays[date.weekday().num_days_from_sunday() as usize];
            let is_whole = text
                .split(|c: char| !c.is_alphabetic())
                .any(|word| word == name);
            let is_confirmed = text.contains(weekday);
            if is_confirmed || is_whole {
                readings.insert(((is_confirmed, is_whole), date));
            }
        }
    }
    let (rank, date) = readings.pop_last()?;
    readings
        .last()
        .is_none_or(|(next, _)| *next < rank)
        .then_some(date)
}

impl Calendar {
    fn new(months: [&[&str]; 2], weekdays: &[&str]) -> Self {
        let numbered = months
            .iter()
            .flat_map(|names| names.iter().map(|name| plain(name.trim())).zip(1..));
        Self {
            months: numbered.collect(),
            weekdays: weekdays.iter().map(|name| plain(name.trim())).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_date_is_read_in_many_languages() {
        for text in [
            "Tuesday, 10 November 2026, 11:59 PM",
            "Dienstag, 10. November 2026, 23:59",
            "martes, 10 de noviembre de 2026, 23:59",
            "martes, 10 de noviembre de 2026, 11:59 p. m.",
            "terça-feira, 10 de novembro de 2026 às 23:59",
            "martedì, 10 novembre 2026, 23:59",
            "dimarts, 10 de novembre 2026, 23:59",
            "wtorek, 10 listopada 2026, 23:59",
            "úterý, 10. listopadu 2026, 23.59",
            "tiistaina 10. marraskuuta 2026, 23.59",
            "2026. november 10., kedd, 23:59",
            "вторник, 10 ноября 2026, 23:59",
            "Τρίτη, 10 Νοεμβρίου 2026, 11:59 μμ",
            "10 Kasım 2026, Salı, 11:59 PM",
            "الثلاثاء، 10 نوفمبر 2026، 11:59 م",
            "יום שלישי, 10 בנובמבר 2026, 23:59",
            "Thứ Ba, 10 tháng 11 2026, 11:59 PM",
            "2026年 11月 10日(火曜日) 23:59",
            "2026年11月10日 星期二 下午11:59",
            "2026년 11월 10일 화요일, 오후 11:59",
        ] {
            assert_eq!(parse(text), Moment::parse("2026-11-10T23:59"), "{text}");
        }
    }

    #[test]
    fn the_day_of_the_week_tells_two_languages_apart() {
        let croatian = parse("subota, 10. listopada 2026, 08:00");
        assert_eq!(croatian, Moment::parse("2026-10-10T08:00"));
        assert_eq!(
            parse("martes, 10 de marzo de 2026, 8:00"),
            Moment::parse("2026-03-10T08:00")
        );
        assert_eq!(
            parse("středa, 1. července 2026, 8.00"),
            Moment::parse("2026-07-01T08:00")
        );
        for text in [
            "10 listopada 2026, 08:00",
            "10 Brumaire 2026, 08:00",
            "02/03/2026 10:00",
            "-",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
