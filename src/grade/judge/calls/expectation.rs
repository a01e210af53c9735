//! Holds what a call gave and printed against what is expected of it.

use super::harnesses::CallSet;
use super::reply::HarnessReply;
use crate::lang::calls::{Expected, ExpectedFrom, Likeness, MAX_VALUE, Terms, Value};
use crate::model::error::Result;
use crate::model::messages::message;
use crate::model::outcome::{Diff, Fact, Finding, Span, excerpt};
use crate::text::dialogue::Pattern;

/// Longer values are shown one above the other.
const SHORT_VALUE: usize = 40;
const CALL_LIMIT: usize = 200;
/// No way of writing a value makes it this many times longer.
const MOST_STRETCH: usize = 50;

impl CallSet<'_> {
    /// The call as a sentence quotes it.
    fn quoted(&self, case: usize) -> String {
        excerpt(&self.calls[case].call, CALL_LIMIT)
    }

    /// For a case that got to its end. The worst comes first.
    pub fn objection(&self, case: usize, reply: &HarnessReply) -> Result<Option<Finding>> {
        let call = &self.calls[case];
        let mut prints = call.prints.as_ref().map(|(_, pattern)| pattern.clone());
        let to_value = match &call.expected {
            Expected::AnyValue => None,
            Expected::Raises(kind) => self.objection_to_raise(case, kind, reply),
            Expected::Literal(text, value) => {
                let text = text.trim().trim_start_matches("= ");
                let likeness = self.compare(reply, value, ExpectedFrom::Spec, reply);
                self.objection_to_value(case, likeness, reply, text)
            }
            Expected::Computed(_) => self.objection_to_computed(case, reply)?,
            Expected::Reference => {
                let answer = self.reference_answer(case)?;
                prints = answer.prints.map(|text| self.scenario.expecting(&text));
                match answer.returns.zip(self.reference_calls()?) {
                    Some((text, runs)) => {
                        let (value, typed) = (self.read(&text), &runs[case].reply);
                        let likeness = self.compare(reply, &value, ExpectedFrom::Reference, typed);
                        self.objection_to_value(case, likeness, reply, &text)
                    }
                    None => None,
                }
            }
        };
        let to_output = prints.and_then(|prints| self.objection_to_output(case, &prints, reply));
        Ok(match to_value {
            Some(doubt) if super::is_doubt(&doubt) => to_output.or(Some(doubt)),
            to_value => to_value.or(to_output),
        })
    }

    /// For a value that the harness could not write whole. It is wrong if the expected one is far shorter.
    pub fn objection_to_size(&self, case: usize, reply: &HarnessReply) -> Result<Finding> {
        let runs = match &self.calls[case].expected {
            Expected::Computed(_) | Expected::Reference => self.reference_calls()?,
            _ => None,
        };
        let expected = match &self.calls[case].expected {
            Expected::Literal(text, _) => Some(text.trim()),
            _ => runs.as_ref().and_then(|runs| runs[case].reply.value()),
        };
        let call = self.quoted(case);
        Ok(match expected.zip(reply.start_of_value()) {
            Some((expected, start))
                if start.len() > (MOST_STRETCH * expected.len()).max(MAX_VALUE / 64) =>
            {
                Fact::WrongLongValue { call }.with_diff(difference(expected, start))
            }
            _ => Fact::ValueTooLarge { call }.into(),
        })
    }

    fn read(&self, text: &str) -> Value {
        Value::printed(text, self.language.notation())
    }

    /// `typed` is the reply whose floats set the margin.
    fn compare(
        &self,
        reply: &HarnessReply,
        expected: &Value,
        origin: ExpectedFrom,
        typed: &HarnessReply,
    ) -> Likeness {
        let terms = Terms {
            notation: self.language.notation(),
            origin,
            tolerance: self.scenario.matching.tolerance,
            is_single_precision: typed.is_single_precision(),
        };
        let actual = self.read(reply.value().unwrap_or_default());
        actual.compare(expected, terms)
    }

    /// The student's code had a hand in the value expected. Where that proves nothing, the reference's decides.
    fn objection_to_computed(&self, case: usize, reply: &HarnessReply) -> Result<Option<Finding>> {
        let own = reply.expected();
        if let Some(text) = own {
            let likeness = self.compare(reply, &self.read(text), ExpectedFrom::SameRun, reply);
            if likeness == Likeness::Same && reply.is_unequal() {
                return Ok(self.objection_to_value(case, Likeness::Unproved, reply, text));
            }
            if likeness != Likeness::Unproved {
                return Ok(self.objection_to_value(case, likeness, reply, text));
            }
        }
        let runs = self.reference_calls()?;
        let theirs = runs.as_ref().and_then(|runs| runs[case].reply.expected());
        let Some(text) = theirs.or(own) else {
            let cause = reply.why_no_expected().unwrap_or_default().to_owned();
            if runs.is_some() {
                let name = &self.calls[case].name;
                let cause = message!("spec-case-fails-reference", case = name, cause = cause);
                return Err(self.spec_fault(cause));
            }
            return Ok(Some(Fact::DriverMismatch { cause }.into()));
        };
        let value = self.read(text);
        if value.is_unseen() {
            let name = &self.calls[case].name;
            return Err(self.spec_fault(message!("spec-value-unknown", case = name)));
        }
        let likeness = match theirs {
            Some(_) => self.compare(reply, &value, ExpectedFrom::Reference, reply),
            None => Likeness::Unproved,
        };
        Ok(self.objection_to_value(case, likeness, reply, text))
    }

    fn objection_to_value(
        &self,
        case: usize,
        likeness: Likeness,
        reply: &HarnessReply,
        expected: &str,
    ) -> Option<Finding> {
        let (call, expected) = (self.quoted(case), expected.to_owned());
        let actual = reply.value().unwrap_or_default().to_owned();
        let fact = match likeness {
            Likeness::Same => return None,
            Likeness::Unproved => Fact::ValueNotComparable {
                call,
                expected,
                actual,
            },
            Likeness::Different if expected.len().max(actual.len()) > SHORT_VALUE => {
                return Some(
                    Fact::WrongLongValue { call }.with_diff(difference(&expected, &actual)),
                );
            }
            Likeness::Different => Fact::WrongValue {
                call,
                expected,
                actual,
            },
        };
        Some(fact.into())
    }

    fn objection_to_raise(&self, case: usize, kind: &str, reply: &HarnessReply) -> Option<Finding> {
        let (call, expected) = (self.quoted(case), kind.to_owned());
        let fact = match reply.raised() {
            _ if reply.has_raised(kind) => return None,
            Some(raised) => Fact::WrongException {
                call,
                expected,
                actual: raised.to_owned(),
            },
            None => Fact::NoException {
                call,
                expected,
                actual: reply.value().unwrap_or_default().to_owned(),
            },
        };
        Some(fact.into())
    }

    fn objection_to_output(
        &self,
        case: usize,
        prints: &Pattern,
        reply: &HarnessReply,
    ) -> Option<Finding> {
        let matching = self.scenario.matching;
        if prints.matches(&reply.printed, matching) {
            return None;
        }
        let call = self.quoted(case);
        Some(Fact::WrongPrints { call }.with_diff(prints.compare(&reply.printed, matching).diff))
    }
}

/// Marks what lies between the two texts' common start and common end.
fn difference(expected: &str, actual: &str) -> Diff {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs
            .take_while(|(one, other)| one == other)
            .map(|(one, _)| one.len_utf8())
            .sum()
    };
    let start = common(&mut expected.chars().zip(actual.chars()));
    let backwards = [expected, actual].map(|text| text[start..].chars().rev());
    let [one, other] = backwards;
    let end = common(&mut one.zip(other));
    let side = |text: &str| {
        let mut spans = Vec::new();
        Span::push(&mut spans, &text[..start], false);
        Span::push(&mut spans, &text[start..text.len() - end], true);
        Span::push(&mut spans, &text[text.len() - end..], false);
        spans
    };
    Diff::new(side(expected), side(actual))
}
