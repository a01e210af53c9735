//! Turns what a person typed, in a table or at the desk, into decisions that fit the assignment.

use crate::model::messages::{Message, message};
use crate::model::outcome::class::{Column, Heading, Level};
use crate::model::outcome::decision::{Amount, Decision};
use crate::model::outcome::{Moment, tidy};

const MAX_COMMENT: usize = 20_000;

/// Each is empty where nothing was typed.
#[derive(Clone, Copy, Default)]
pub struct DecisionForm<'a> {
    pub exercise: &'a str,
    pub check: &'a str,
    pub file: &'a str,
    /// A number, or a range such as `12-15`.
    pub line: &'a str,
    pub mark: &'a str,
    pub comment: &'a str,
    pub due: &'a str,
    pub member: Option<&'a str>,
}

impl DecisionForm<'_> {
    /// None if it decides nothing. An extension, a mark and a comment on a line are one each.
    pub fn decisions(&self, heading: &Heading) -> Result<Vec<Decision>, Message> {
        let mut decisions = Vec::new();
        if let Some(due) = self.extension(heading)? {
            let member = self.member.map(str::to_owned);
            decisions.push(Decision {
                due: Some(due),
                member,
                ..Decision::default()
            });
        }
        let mut decision = self.decision(heading)?;
        if decision.is_on_source() && decision.mark.is_absolute() {
            let mark = std::mem::take(&mut decision.mark);
            let (exercise, check, member) = (
                decision.exercise.clone(),
                decision.check.clone(),
                decision.member.clone(),
            );
            decisions.push(Decision {
                exercise,
                check,
                member,
                mark,
                ..Decision::default()
            });
        }
        if decision.mark != Amount::Kept || !decision.comment.is_empty() {
            decisions.push(decision);
        }
        Ok(decisions)
    }

    pub fn extension(&self, heading: &Heading) -> Result<Option<Moment>, Message> {
        if self.due.is_empty() {
            Ok(None)
        } else if heading.late.is_none() {
            Err(message!("decision-nothing-due"))
        } else {
            Moment::parse(self.due)
                .map(Some)
                .ok_or(message!("bad-date", value = self.due))
        }
    }

    /// Its mark and its comment, in their place.
    pub fn decision(&self, heading: &Heading) -> Result<Decision, Message> {
        let column = self.column(heading)?;
        let check = match column {
            Some(column) if !self.check.is_empty() => {
                let known: Vec<_> = column.checks.iter().map(|check| &*check.id).collect();
                let unknown = || message!("decision-unknown-check", id = self.check, known = known);
                Some(&column.checks[position(&known, self.check).ok_or_else(unknown)?])
            }
            _ => None,
        };
        let everything = heading.exercises.iter().map(|column| column.max).sum();
        let max = check
            .map(|check| check.max)
            .or(column.map(|column| column.max));
        let levels = check.map_or(&[][..], |check| &check.levels);
        let (line, last_line) = self.lines()?;
        if self.comment.len() > MAX_COMMENT {
            return Err(message!("decision-long-comment", most = MAX_COMMENT));
        }
        Ok(Decision {
            exercise: column.map(|column| column.id.clone()),
            check: check.map(|check| check.id.clone()),
            mark: self.amount(max.unwrap_or(everything), levels)?,
            comment: self.comment.replace("\r\n", "\n"),
            file: (!self.file.is_empty()).then(|| self.file.to_owned()),
            line,
            last_line,
            member: self.member.map(str::to_owned),
            ..Decision::default()
        })
    }

    fn lines(&self) -> Result<(Option<u32>, Option<u32>), Message> {
        if self.line.is_empty() {
            return Ok((None, None));
        }
        let number = |text: &str| text.trim().trim_end_matches(".0").parse::<u32>().ok();
        let range = self.line.split_once(['-', '–']);
        let (first, last) = range.unwrap_or((self.line, self.line));
        match number(first).zip(number(last)) {
            Some((first, last)) if (1..=last).contains(&first) => {
                Ok((Some(first), (last > first).then_some(last)))
            }
            _ => Err(message!("decision-bad-line", value = self.line)),
        }
    }

    fn amount(&self, max: f64, levels: &[Level]) -> Result<Amount, Message> {
        let bad = || message!("overrides-bad-mark", value = self.mark, max = max);
        let amount = Amount::parse(self.mark).ok_or_else(bad)?;
        let Amount::Points(points) = amount else {
            return Ok(amount);
        };
        // A maximum or a level of 2/3 is shown as 0.67, and one of 1/3 as 0.33.
        let mut exact = levels
            .iter()
            .map(|level| tidy(level.share * max))
            .chain([max]);
        match exact.find(|exact| points > 0.0 && (points - exact).abs() < 0.005 + 1e-9) {
            Some(exact) => Ok(Amount::Points(exact)),
            None if points > max => Err(bad()),
            None => Ok(amount),
        }
    }

    /// The exercise named, or else the only one that has the check or the file.
    fn column<'h>(&self, heading: &'h Heading) -> Result<Option<&'h Column>, Message> {
        let known: Vec<_> = heading.exercises.iter().map(|column| &*column.id).collect();
        if let Some(place) = position(&known, self.exercise) {
            return Ok(Some(&heading.exercises[place]));
        }
        if !self.exercise.is_empty() && !self.exercise.eq_ignore_ascii_case("total") {
            return Err(message!(
                "unknown-exercise",
                id = self.exercise,
                known = known
            ));
        }
        if [self.check, self.file, self.line] == [""; 3] {
            return Ok(None);
        }
        let has_it = |column: &&Column| {
            if !self.check.is_empty() {
                return column
                    .checks
                    .iter()
                    .any(|check| check.id.eq_ignore_ascii_case(self.check));
            }
            let could_be =
                |source: &String| source.contains('*') || source.eq_ignore_ascii_case(self.file);
            column
                .sources
                .iter()
                .any(|source| self.file.is_empty() || could_be(source))
        };
        match heading.exercises.iter().filter(has_it).collect::<Vec<_>>()[..] {
            [only] => Ok(Some(only)),
            _ => Err(message!("decision-needs-exercise", known = known)),
        }
    }
}

/// Letter case is free, where that leaves no doubt.
fn position(ids: &[&str], written: &str) -> Option<usize> {
    let exact = ids.iter().position(|id| *id == written);
    exact.or_else(|| ids.iter().position(|id| id.eq_ignore_ascii_case(written)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::decisions::samples::{heading, place};

    #[test]
    fn a_line_is_a_number_or_a_range() {
        let lines = |line| {
            let form = DecisionForm {
                line,
                ..DecisionForm::default()
            };
            form.lines().ok()
        };
        assert_eq!(lines("12.0"), Some((Some(12), None)));
        assert_eq!(lines("3 - 5"), Some((Some(3), Some(5))));
        assert_eq!(lines("4-4"), Some((Some(4), None)));
        assert_eq!([lines("0"), lines("5-3"), lines("x")], [None; 3]);
    }

    #[test]
    fn a_rounded_level_or_maximum_is_read_as_the_exact_one() {
        let heading = heading(6.0, "names", 0.25);
        let mark = |mark| {
            let form = DecisionForm {
                mark,
                ..place("style/names")
            };
            form.decision(&heading).ok().map(|one| one.mark)
        };
        assert_eq!(mark("0,13"), Some(Amount::Points(0.125)));
        assert_eq!(mark("0.2"), Some(Amount::Points(0.2)));
        assert_eq!(mark("0.26"), None);
    }
}
