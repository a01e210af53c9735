//! The Status cell: the state of the submission, then remarks, each after ` - `. They are told apart
//! by their shape, which is the same in every language.

use std::sync::LazyLock;

use regex::Regex;

use crate::course::dates;
use crate::model::outcome::Moment;
use crate::model::outcome::timing::Delay;

const DAY: u64 = 24 * 60;
/// Each unit's minutes, and how its name begins.
const UNITS: [(u64, &str); 5] = [
    (365 * DAY, "year an jahr jaar rok год 年 년"),
    (
        DAY,
        "day jour tag dia giorn dag dn dz den paiv nap zi gun ден дн ημ 日 天 일",
    ),
    (
        60,
        "hour heure hora stund or uur uren tim tun godz hod saat час годин ωρ 時間 小时 小時 시간",
    ),
    (1, "min perc dak мин хв λεπ 分 분"),
    (0, "sec sek seg сек δευ 秒 초"),
];

static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\D)\d{4}(?:\D|$)"));
static QUANTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9]+) ?(\p{L}*)"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

#[derive(Debug, Default, PartialEq)]
pub struct StatusCell {
    /// The cell is not empty.
    pub is_given: bool,
    pub is_draft: bool,
    /// "1 day 10 hours late", or how long overdue where nothing was handed in.
    pub delay: Option<Delay>,
    pub extension: Option<Moment>,
}

impl StatusCell {
    pub fn parse(cell: &str) -> Self {
        let cell = dates::plain(cell);
        let mut parts = cell.split(" - ");
        let state = parts.next().unwrap_or_default();
        let mut status = Self {
            is_given: state.contains(char::is_alphabetic),
            // Of all the states, only "Draft (not submitted)" has brackets.
            is_draft: state.contains('(')
                || state.starts_with("draft")
                || state.starts_with("brouillon"),
            ..Self::default()
        };
        for remark in parts.filter(|part| part.contains(char::is_numeric)) {
            if YEAR.is_match(remark) {
                status.extension = date_in(remark);
            } else {
                status.delay = Some(delay(remark));
            }
        }
        status
    }
}

/// The longest end of the remark that is a date.
fn date_in(remark: &str) -> Option<Moment> {
    let remark = remark.trim_end_matches([' ', '-']);
    let mut starts = remark
        .match_indices([' ', ':'])
        .map(|(at, _)| at + 1)
        .take(20);
    starts
        .find_map(|at| dates::parse(&remark[at..]))
        .or_else(|| dates::parse(remark))
}

/// Moodle gives the two largest units, rounds down, and leaves out a second one that is zero.
fn delay(remark: &str) -> Delay {
    let unknown = Delay {
        at_least: 0,
        at_most: None,
    };
    let (mut minutes, mut largest) = (0, UNITS.len());
    for quantity in QUANTITY.captures_iter(remark) {
        // The longest wins: the Ukrainian for an hour begins with the Russian for a year.
        let fit = |starts: &str| {
            starts
                .split(' ')
                .filter(|start| quantity[2].starts_with(start))
                .map(str::len)
                .max()
        };
        let units = (0..UNITS.len()).filter_map(|unit| Some((fit(UNITS[unit].1)?, unit)));
        let (Some((_, unit)), Ok(count)) = (units.max(), quantity[1].parse::<u16>()) else {
            return unknown;
        };
        minutes += u64::from(count) * UNITS[unit].0;
        largest = largest.min(unit);
    }
    if largest == UNITS.len() {
        return unknown;
    }
    // Times are cut to the minute, which can put them one further apart than they are.
    let precision = UNITS.get(largest + 1).map_or(0, |(minutes, _)| *minutes);
    Delay {
        at_least: minutes,
        at_most: Some(minutes + precision.max(1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delay_is_read_with_its_precision() {
        for (cell, at_least, at_most) in [
            (
                "Submitted for grading - 1 day 10 hours late -  -",
                2040,
                Some(2100),
            ),
            (
                "Remis pour évaluation - en retard de 2 heures 5 min - Noté",
                125,
                Some(126),
            ),
            ("Zur Bewertung abgegeben - 1 Tag zu spät", 1440, Some(1500)),
            ("評定のため提出済み - 3 分 20 秒 遅く提出", 3, Some(4)),
            ("Здано - 2 години 1 хв запізнення", 121, Some(122)),
            ("Submitted for grading - 30 secs late", 0, Some(1)),
            ("Wedi'i gyflwyno - 2 awr yn hwyr", 0, None),
        ] {
            assert_eq!(
                StatusCell::parse(cell).delay,
                Some(Delay { at_least, at_most }),
                "{cell}"
            );
        }
        assert_eq!(
            StatusCell::parse("Submitted for grading - Graded -  -").delay,
            None
        );
    }

    #[test]
    fn an_extension_is_the_date_among_the_remarks() {
        for cell in [
            "Submitted for grading - Extension granted until: Sunday, 27 December 2026, 11:59 PM -  -",
            "Remis - 1 jour en retard - Prolongation accordée jusqu'au : dimanche 27 décembre 2026, 23:59",
            "Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Sonntag, 27. Dezember 2026, 23:59 -  -",
            "已提交 - 宽限到：2026年12月27日 星期日 23:59",
        ] {
            assert_eq!(
                StatusCell::parse(cell).extension,
                Moment::parse("2026-12-27"),
                "{cell}"
            );
        }
    }

    #[test]
    fn a_draft_is_known_by_its_brackets() {
        for cell in [
            "Draft (not submitted) -  -",
            "Entwurf (nicht abgegeben)",
            "草稿（未提交）",
        ] {
            assert!(StatusCell::parse(cell).is_draft, "{cell}");
        }
        assert!(!StatusCell::parse("Submitted for grading - Graded (follow up)").is_draft);
        assert_eq!(StatusCell::parse("' -"), StatusCell::default());
    }
}
