//! Says what the inputs that fail have in common, when no repair was found.

use super::inputs::{InputFamily, InputForm, Values};
use crate::model::outcome::{Fact, Property, Telling, excerpt};

const MAX_INPUT: usize = 80;
/// How likely so clean a split may be by chance: among fresh inputs, and among the few tests alone.
const MAX_CHANCE: (f64, f64) = (0.002, 0.11);

/// An input that a student may see, and what became of it.
pub struct Observation {
    /// As its family reads it.
    pub text: String,
    pub shown: String,
    pub fails: bool,
    pub is_fresh: bool,
}

impl Observation {
    pub fn of_call(call: &str, fails: bool, is_fresh: bool) -> Self {
        Self {
            text: call.trim().to_owned(),
            shown: call.trim().to_owned(),
            fails,
            is_fresh,
        }
    }
}

#[rustfmt::skip]
const PLAINEST_FIRST: [Property; 19] = {
    use Property::*;
    [
        Empty, OneItem, Zero, AllNegative, Negative, AllEqual, Tie, Decimals, Even, Odd, AtLeast, AtMost,
        LargestFirst, LargestLast, SmallestFirst, SmallestLast, Capitals, Spaces, Digits,
    ]
};

/// The narrowest property that every failing input has, if most inputs that have it fail.
pub fn find(
    family: &InputFamily,
    observations: &[Observation],
    students_get: Telling,
) -> Option<Fact> {
    let all = Vec::from_iter(
        observations
            .iter()
            .map(|one| (family.values(&one.text), one.fails)),
    );
    let failing = Vec::from_iter(
        all.iter()
            .filter(|(_, fails)| *fails)
            .map(|(values, _)| values),
    );
    let singles = || {
        failing
            .iter()
            .filter_map(|values| values.data().first().copied())
    };
    let has_fresh = observations.iter().any(|one| one.is_fresh);
    let claims = PLAINEST_FIRST.into_iter().filter_map(|property| {
        let bound = match property {
            Property::AtLeast => singles().reduce(f64::min)?,
            Property::AtMost => singles().reduce(f64::max)?,
            _ => 0.0,
        };
        let holds = |values: &Values| has(values, family.form(), property, bound);
        let holders = all.iter().filter(|(values, _)| holds(values)).count();
        let is_bound = matches!(property, Property::AtLeast | Property::AtMost);
        // The first case of a definition, such as 1 among primes.
        let is_least = property == Property::AtMost && bound == 1.0 && has_fresh;
        // Among many numbers of a few tests, a zero may only be what ends the input.
        let is_zero = property == Property::Zero
            && (has_fresh || failing.iter().all(|values| values.data().len() <= 2));
        let is_special =
            (property == Property::Empty || is_zero || is_least) && holders == failing.len();
        let most = if has_fresh {
            MAX_CHANCE.0
        } else {
            MAX_CHANCE.1
        };
        let is_clear = if is_special {
            all.len() - holders >= 2
        } else {
            chance(all.len(), holders, failing.len()) <= most
        };
        let is_tight = if has_fresh && !is_bound {
            2 * failing.len() >= holders
        } else {
            failing.len() == holders
        };
        // A bound is drawn from the failures themselves, so it takes many inputs to mean anything.
        let is_claim = is_clear
            && is_tight
            && (has_fresh || !is_bound)
            && failing.iter().all(|values| holds(values));
        is_claim.then_some((holders, property, bound))
    });
    let (_, property, bound) = claims.min_by_key(|(holders, ..)| *holders)?;
    let size = |one: &&Observation| {
        (
            one.text.len(),
            family
                .values(&one.text)
                .data()
                .iter()
                .map(|number| number.abs())
                .sum::<f64>() as u64,
        )
    };
    let smallest = observations
        .iter()
        .filter(|one| one.fails)
        .min_by_key(size)?;
    Some(Fact::FailsOnly {
        property,
        bound: bound.to_string(),
        tried: observations.len(),
        input: excerpt(&smallest.shown, MAX_INPUT),
        students_get,
    })
}

/// That `failing` inputs, drawn among `all`, would each be one of the `holders`.
fn chance(all: usize, holders: usize, failing: usize) -> f64 {
    (0..failing)
        .map(|drawn| holders.saturating_sub(drawn) as f64 / (all - drawn) as f64)
        .product()
}

fn has(values: &Values, form: InputForm, property: Property, bound: f64) -> bool {
    let (data, list) = (values.data(), values.list().unwrap_or_default());
    let single = |test: &dyn Fn(f64) -> bool| {
        matches!(data, [only] if test(*only)) && !values.has_any_length()
    };
    let in_text = |test: fn(char) -> bool| match form {
        InputForm::Typed => values.text().trim().contains(test),
        InputForm::Call => values.texts(form).iter().any(|text| text.contains(test)),
    };
    let is_text =
        form == InputForm::Call || values.texts(form).concat().contains(char::is_alphabetic);
    let is_extreme = |end: Option<&f64>, sign: f64| {
        list.len() > 1 && end.is_some_and(|end| list.iter().all(|other| sign * other <= sign * end))
    };
    match property {
        Property::Empty => values.is_empty(form),
        Property::OneItem => list.len() == 1 && values.has_any_length(),
        Property::Zero => data.contains(&0.0),
        Property::AllNegative => data.len() > 1 && data.iter().all(|number| *number < 0.0),
        Property::Negative => data.iter().any(|number| *number < 0.0),
        Property::AllEqual => data.len() > 2 && data.iter().all(|number| *number == data[0]),
        Property::Tie => (1..data.len()).any(|at| data[..at].contains(&data[at])),
        Property::Decimals => data.iter().any(|number| number.fract() != 0.0),
        Property::Even => single(&|number| number % 2.0 == 0.0),
        Property::Odd => single(&|number| number.abs() % 2.0 == 1.0),
        Property::AtLeast => single(&|number| number >= bound),
        Property::AtMost => single(&|number| number <= bound),
        Property::LargestFirst => is_extreme(list.first(), 1.0),
        Property::LargestLast => is_extreme(list.last(), 1.0),
        Property::SmallestFirst => is_extreme(list.first(), -1.0),
        Property::SmallestLast => is_extreme(list.last(), -1.0),
        Property::Capitals => in_text(char::is_uppercase),
        // Between numbers, a space only says that there are several.
        Property::Spaces => is_text && in_text(|c| c == ' '),
        Property::Digits => is_text && in_text(|c| c.is_ascii_digit()),
    }
}

#[cfg(test)]
mod tests {
    use super::super::inputs::numbers_in;
    use super::*;

    /// The claim about a program that fails where `fails` says.
    fn claim(tests: &[&str], fails: impl Fn(&[f64]) -> bool) -> Option<(Property, String)> {
        let tests = Vec::from_iter(tests.iter().map(|test| (*test).to_owned()));
        let family = InputFamily::of(&tests, InputForm::Typed);
        let observed = family
            .fresh(60, &[], 1)
            .into_iter()
            .map(|fresh| Observation {
                fails: fails(&Vec::from_iter(numbers_in(&fresh.text))),
                shown: fresh.text.clone(),
                text: fresh.text,
                is_fresh: true,
            });
        match find(&family, &Vec::from_iter(observed), Telling::Line)? {
            Fact::FailsOnly {
                property, input, ..
            } => Some((property, input)),
            _ => None,
        }
    }

    #[test]
    fn ties_and_negative_numbers_are_named_with_an_input_that_fails() {
        let (property, input) = claim(&["9 4 1", "1 8 3"], |n| {
            n[0] == n[1] || n[1] == n[2] || n[0] == n[2]
        })
        .unwrap();
        assert_eq!((property, input.len()), (Property::Tie, 5));
        let (property, input) = claim(&["-30", "45"], |n| n[0] < 0.0).unwrap();
        assert!(property == Property::Negative && input.starts_with('-'));
    }

    #[test]
    fn the_spaces_between_numbers_are_not_blamed() {
        assert_eq!(claim(&["1 7", "3 9 4 1", "2 5 6"], |n| n.len() > 2), None);
        assert_eq!(claim(&["7", "9 4 1", "5 6"], |n| n.len() > 1), None);
    }

    #[test]
    fn nothing_is_said_of_failures_that_share_nothing_or_of_a_program_that_always_fails() {
        assert_eq!(
            claim(&["9 4 1", "1 80 3"], |n| n.iter().sum::<f64>() % 3.0 == 0.0),
            None
        );
        assert_eq!(claim(&["9 4 1", "1 8 3"], |_| true), None);
        assert_eq!(claim(&["9 4 1", "1 8 3"], |_| false), None);
    }
}
