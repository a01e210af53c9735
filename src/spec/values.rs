//! The small values of a spec: points, shares, durations, sizes and ranges.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::model::messages::{Message, message};
use crate::model::outcome::Visibility;
use crate::run::sandbox::MIB;

fn number(text: &str) -> Option<f64> {
    text.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number| (0.0..1e12).contains(number))
}

pub fn points(text: &str) -> Result<f64, Message> {
    number(text)
        .filter(|&points| points <= 1e6)
        .ok_or_else(|| message!("spec-bad-points", value = text))
}

/// `50%`, `1/2` or `0.5`.
pub fn share(text: &str) -> Result<f64, Message> {
    let share = match (text.trim().strip_suffix('%'), text.split_once('/')) {
        (Some(percent), _) => number(percent).map(|percent| percent / 100.0),
        (_, Some((part, whole))) => number(part)
            .zip(number(whole))
            .map(|(part, whole)| part / whole),
        _ => number(text),
    };
    share
        .filter(|&share| share <= 1.0)
        .ok_or_else(|| message!("spec-bad-share", value = text))
}

/// A share, but for a bare `1`: few who write that mean all the points.
pub fn daily_share(text: &str) -> Result<f64, Message> {
    if number(text).is_some_and(|bare| bare >= 1.0) {
        return Err(message!("spec-ambiguous-rate", value = text));
    }
    share(text)
}

/// `Europe/Paris`, in any case.
pub fn zone(text: &str) -> Result<chrono_tz::Tz, Message> {
    let name = text.trim().replace(' ', "_");
    let mut zones = chrono_tz::TZ_VARIANTS.iter().copied();
    let zone = zones.find(|zone| zone.name().eq_ignore_ascii_case(&name));
    zone.ok_or_else(|| message!("spec-bad-zone", value = text))
}

/// `15min`, `2h` or `1d`, which are all whole minutes.
pub fn minutes(text: &str) -> Result<u64, Message> {
    let minutes = with_unit(text, |unit| match unit {
        "s" => Some(1.0 / 60.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(1.0),
        "h" | "hour" | "hours" | "heure" | "heures" => Some(60.0),
        "d" | "day" | "days" | "j" | "jour" | "jours" => Some(24.0 * 60.0),
        _ => None,
    });
    match minutes.map(crate::model::outcome::tidy) {
        Some(minutes) if minutes.fract() == 0.0 && minutes < 1e6 => Ok(minutes as u64),
        None if number(text) == Some(0.0) => Ok(0),
        _ => Err(message!("spec-bad-grace", value = text)),
    }
}

/// `1e-6`, `0.01` or `1%`.
pub fn tolerance(text: &str) -> Result<f64, Message> {
    let tolerance = match text.trim().strip_suffix('%') {
        Some(percent) => number(percent).map(|percent| percent / 100.0),
        None => number(text),
    };
    tolerance.ok_or_else(|| message!("spec-bad-tolerance", value = text))
}

pub fn visibility(text: &str) -> Result<Visibility, Message> {
    match &*text.to_lowercase() {
        "false" => Ok(Visibility::Visible),
        "details" => Ok(Visibility::Verdict),
        "true" => Ok(Visibility::Hidden),
        _ => Err(message!(
            "spec-bad-choice",
            value = text,
            valid = ["true", "details", "false"]
        )),
    }
}

pub fn archive_name(text: &str) -> Result<(), Message> {
    let is_plain = !text.replace("{{name}}", "").contains(['/', '\0', '{', '}']);
    let is_known = [".tar.gz", ".tgz", ".zip"]
        .iter()
        .any(|ending| text.ends_with(ending));
    if is_plain && is_known {
        Ok(())
    } else {
        Err(message!("spec-bad-archive", value = text))
    }
}

fn with_unit(text: &str, scale: fn(&str) -> Option<f64>) -> Option<f64> {
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some(number(amount)? * scale(&unit.trim().to_lowercase())?)
}

pub fn duration(text: &str) -> Result<Duration, Message> {
    let seconds = with_unit(text, |unit| match unit {
        "" | "s" => Some(1.0),
        "ms" => Some(0.001),
        _ => None,
    });
    let seconds = seconds.filter(|seconds| (0.01..=600.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| message!("spec-bad-duration", value = text))
}

fn size(text: &str, least: u64, most: u64, range: &str) -> Result<u64, Message> {
    let bytes = with_unit(text, |unit| match unit {
        "" | "b" => Some(1.0),
        "k" | "kb" | "kib" | "ko" => Some(1024.0),
        "m" | "mb" | "mib" | "mo" => Some(MIB as f64),
        "g" | "gb" | "gib" | "go" => Some(1024.0 * MIB as f64),
        _ => None,
    });
    let bytes = bytes
        .map(|bytes| bytes as u64)
        .filter(|bytes| (least..=most).contains(bytes));
    bytes.ok_or_else(|| message!("spec-bad-size", value = text, range = range))
}

pub fn memory(text: &str) -> Result<u64, Message> {
    size(text, 8 * MIB, 65536 * MIB, "8MiB – 64GiB")
}

pub fn output(text: &str) -> Result<usize, Message> {
    size(text, 1, 16 * MIB, "1B – 16MiB").map(|bytes| bytes as usize)
}

/// An ordered set of values, written as items and as ranges such as `1..100` or `a..z`.
#[derive(Clone, Debug)]
pub struct Domain(Vec<Stretch>);

#[derive(Clone, Debug)]
enum Stretch {
    Item(String),
    Integers(i64, i64),
    Characters(char, char),
}

impl Stretch {
    fn parse(text: &str) -> Self {
        let chars: Vec<char> = text.chars().collect();
        let integers = text.split_once("..").and_then(|(from, to)| {
            from.trim()
                .parse()
                .ok()
                .zip(to.trim_start_matches(['.', '=']).trim().parse().ok())
        });
        match (integers, &chars[..]) {
            (Some((from, to)), _) => Self::Integers(from, to),
            (_, &[from, '.', '.', to]) => Self::Characters(from, to),
            _ => Self::Item(text.to_owned()),
        }
    }

    fn len(&self) -> u128 {
        match *self {
            Self::Item(_) => 1,
            Self::Integers(from, to) => (i128::from(to) - i128::from(from) + 1).max(0) as u128,
            Self::Characters(from, to) => (from..=to).count() as u128,
        }
    }
}

impl Domain {
    pub fn parse(items: &[String]) -> Result<Self, Message> {
        let stretches: Vec<_> = items.iter().map(|item| Stretch::parse(item)).collect();
        match stretches.iter().position(|stretch| stretch.len() == 0) {
            Some(empty) => Err(message!("spec-empty-range", value = items[empty])),
            None if stretches.is_empty() => Err(message!("spec-empty-list")),
            None => Ok(Self(stretches)),
        }
    }

    pub fn count(&self) -> u128 {
        self.0.iter().map(Stretch::len).sum()
    }

    /// The indexes of each item and range, in the order written.
    pub fn spans(&self) -> Vec<RangeInclusive<u128>> {
        let span = |next: &mut u128, stretch: &Stretch| {
            Some(std::mem::replace(next, *next + stretch.len())..=*next - 1)
        };
        self.0.iter().scan(0, span).collect()
    }

    /// The value at an index below `count`.
    pub fn value(&self, mut index: u128) -> String {
        for stretch in &self.0 {
            match stretch {
                _ if index >= stretch.len() => index -= stretch.len(),
                Stretch::Item(text) => return text.clone(),
                Stretch::Integers(from, _) => {
                    return (i128::from(*from) + index as i128).to_string();
                }
                Stretch::Characters(from, to) => {
                    return (*from..=*to).nth(index as usize).into_iter().collect();
                }
            }
        }
        String::new()
    }

    /// The index of the plainest value: the integer nearest to zero, or else the first.
    pub fn simplest(&self) -> u128 {
        match self.0.first() {
            Some(&Stretch::Integers(from, to)) => 0.clamp(from, to).abs_diff(from).into(),
            _ => 0,
        }
    }
}
