//! Makes fresh inputs out of a spec's own: permuted, tied, zero, negative, shorter and at the bounds.
//! Their shape stays, so that they are most likely inputs that the exercise allows.

mod edges;
mod rearrangements;
mod signs;
mod values;
mod variations;

use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regex::Regex;

use rearrangements::Rearranger;
pub use rearrangements::gives_a_length;
pub use signs::with_signs_of;
pub use values::{InputForm, Values, numbers_in};

const MAX_INPUT: usize = 2000;

/// A sign between single quotes, in a source.
static SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'\\?([[:punct:]])'").expect("the pattern is a tested constant"));

/// The inputs of a spec, and what they all have in common.
pub struct InputFamily {
    form: InputForm,
    seeds: Vec<Values>,
    is_counted: bool,
    has_sentinel: bool,
    has_any_length: bool,
    is_sorted: bool,
    /// Only the items of lists and the letters of texts may change.
    keeps_lengths: bool,
    /// Those that the program looks out for, and that no seed has.
    signs: Vec<char>,
    /// The numbers of the seeds, in order.
    seen: Vec<f64>,
}

pub struct Fresh {
    /// The index of the input that it was made from.
    pub seed: usize,
    pub text: String,
    /// It has a zero, a negative number or a larger one, where no test has: the exercise may not allow it.
    pub is_beyond: bool,
}

impl InputFamily {
    pub fn of(inputs: &[String], form: InputForm) -> Self {
        let parsed = Vec::from_iter(inputs.iter().map(|input| Values::parse(input, form)));
        let all = |test: &dyn Fn(&[f64]) -> bool| {
            form == InputForm::Typed && parsed.iter().all(|values| test(&values.numbers))
        };
        let first = parsed.first().map_or(&[][..], |values| &values.numbers);
        let lengths_differ =
            form == InputForm::Typed && !all(&|numbers| numbers.len() == first.len());
        let is_counted = all(&|numbers| {
            numbers
                .first()
                .is_some_and(|count| *count + 1.0 == numbers.len() as f64)
        }) && (lengths_differ || first.len() > 1);
        let has_sentinel = lengths_differ
            && !is_counted
            && all(&|numbers| !numbers.is_empty() && numbers.last() == first.last());
        // A number that grows with the length most likely describes the rest, in a way that we do not know.
        let has_header = lengths_differ
            && !is_counted
            && all(&|numbers| {
                numbers
                    .first()
                    .is_some_and(|count| (1.0..numbers.len() as f64).contains(count))
            });
        let mut family = Self {
            form,
            seeds: Vec::new(),
            is_counted,
            has_sentinel,
            has_any_length: is_counted || (lengths_differ && !has_header),
            is_sorted: false,
            keeps_lengths: false,
            signs: Vec::new(),
            seen: Vec::new(),
        };
        if has_header {
            return family;
        }
        family.seeds = inputs.iter().map(|input| family.values(input)).collect();
        let lists = || {
            family
                .seeds
                .iter()
                .flat_map(|seed| seed.lists.iter().map(|list| &seed.numbers[list.clone()]))
        };
        family.is_sorted =
            lists().all(<[f64]>::is_sorted) && lists().filter(|list| list.len() > 2).count() > 1;
        family.seen = family
            .seeds
            .iter()
            .flat_map(Values::data)
            .copied()
            .collect();
        family.seen.sort_by(f64::total_cmp);
        family
    }

    pub fn keep_lengths(&mut self) {
        self.keeps_lengths = true;
    }

    pub fn add_signs(&mut self, source: &str) {
        let typed = String::from_iter(self.seeds.iter().map(Values::text));
        let signs = SIGN
            .captures_iter(source)
            .flat_map(|sign| sign[1].chars().next());
        self.signs = signs.filter(|sign| !typed.contains(*sign)).collect();
    }

    pub fn form(&self) -> InputForm {
        self.form
    }

    pub fn values(&self, input: &str) -> Values {
        let mut values = Values::parse(input, self.form);
        if self.form == InputForm::Typed && !values.numbers.is_empty() {
            (values.is_counted, values.has_sentinel) = (self.is_counted, self.has_sentinel);
            values.can_shrink = self.has_any_length;
            values.lists[0] = values.free();
        }
        values
    }

    /// About `count` inputs, each new. `landmarks` are the numbers of the program, around which it may change its mind.
    pub fn fresh(&self, count: usize, landmarks: &[f64], seed: u64) -> Vec<Fresh> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut known = Vec::from_iter(self.seeds.iter().map(Values::text));
        let mut fresh = Vec::new();
        let seeds = self
            .seeds
            .iter()
            .enumerate()
            .filter(|(_, values)| values.text().len() <= MAX_INPUT);
        let rearranger = Rearranger::of(&known, self.keeps_lengths);
        for (draw, (seed, values)) in seeds.cycle().take(8 * count).enumerate() {
            let mut values = values.clone();
            let has_numbers = !values.data().is_empty() && !self.keeps_lengths;
            let reshaped = match self.form {
                InputForm::Call if random.random_ratio(if has_numbers { 1 } else { 2 }, 3) => {
                    rearranger.rearranged(&values.text(), &mut random)
                }
                InputForm::Typed if draw % 3 == 2 => self.recombined(&values, &mut random),
                _ => None,
            };
            let resized = || self.resized(&values, &mut random);
            if let Some(text) = reshaped.or_else(resized) {
                values = self.values(&text);
            } else if !has_numbers || (!values.texts(self.form).is_empty() && random.random()) {
                self.vary_text(&mut values, &mut random);
            } else {
                self.vary_numbers(
                    &mut values,
                    draw + draw / self.seeds.len(),
                    landmarks,
                    &mut random,
                );
            }
            let text = values.text();
            // Only a list may be empty, and inputs also differ in length where one is a string of digits.
            let is_list = || self.seeds.iter().all(|seed| !seed.numbers.is_empty());
            let is_allowed = !text.trim().is_empty() || is_list();
            if fresh.len() < count && !known.contains(&text) && is_allowed {
                known.push(text.clone());
                let is_beyond = self.is_beyond(&values);
                fresh.push(Fresh {
                    seed,
                    text,
                    is_beyond,
                });
            }
        }
        // Chance alone would miss some of the ways in which a few values can be tied, and some letters.
        let orderings = self.orderings().into_iter().take(2 * count);
        let edges = self.edges();
        // Among characters, `0` and `9` are digits like any other.
        for one in &mut fresh {
            one.is_beyond &= edges.iter().all(|(_, edge)| *edge != one.text);
        }
        for (seed, text) in orderings.map(|text| (0, text)).chain(edges) {
            if !known.contains(&text) && text.len() <= MAX_INPUT {
                let at = random.random_range(0..=fresh.len());
                fresh.insert(
                    at,
                    Fresh {
                        seed,
                        text,
                        is_beyond: false,
                    },
                );
            }
        }
        fresh
    }

    /// The first input in every order and with every tie, if it is always three or four numbers.
    fn orderings(&self) -> Vec<String> {
        let mut levels = self.seen.clone();
        levels.dedup();
        let Some(first) = self
            .seeds
            .first()
            .filter(|first| first.list().is_none() || self.form == InputForm::Typed)
        else {
            return Vec::new();
        };
        let length = first.data().len();
        if !(3..=4).contains(&length)
            || self.has_any_length
            || self.is_sorted
            || self.keeps_lengths
            || levels.len() < length
        {
            return Vec::new();
        }
        let all = (0..length.pow(length as u32)).map(|code| {
            Vec::from_iter((0..length as u32).map(|at| code / length.pow(at) % length))
        });
        let without_gaps = all.filter(|ranks| {
            ranks
                .iter()
                .all(|rank| *rank == 0 || ranks.contains(&(rank - 1)))
        });
        let texts = without_gaps.map(|ranks| {
            let numbers = ranks
                .iter()
                .map(|rank| levels[rank * (levels.len() - 1) / (length - 1)]);
            Values {
                numbers: numbers.collect(),
                ..first.clone()
            }
            .text()
        });
        texts.collect()
    }

    fn is_beyond(&self, values: &Values) -> bool {
        let least = self.seen.first().copied().unwrap_or_default();
        let most = self.seen.last().copied().unwrap_or_default();
        let is_outside =
            |number: &f64| *number > most || (least >= 0.0 && *number < least.min(1.0));
        values.data().iter().any(is_outside) || values.text().contains(&self.signs[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fresh(inputs: &[&str], form: InputForm) -> Vec<Fresh> {
        let inputs = Vec::from_iter(inputs.iter().map(|input| (*input).to_owned()));
        InputFamily::of(&inputs, form).fresh(60, &[], 1)
    }

    fn numbers(fresh: &Fresh) -> Vec<f64> {
        numbers_in(&fresh.text).collect()
    }

    #[test]
    fn numbers_are_tied_zero_and_negative_and_the_last_two_are_marked() {
        let all = fresh(&["9 4 1\n", "1 8 3\n"], InputForm::Typed);
        assert!(all.iter().map(numbers).any(|n| n[0] == n[1] && n[1] > n[2]));
        assert!(all.iter().any(|one| numbers(one).contains(&0.0)));
        assert!(all.iter().any(|one| one.text.contains('-')));
        for one in &all {
            assert_eq!(numbers(one).len(), 3);
            assert_eq!(
                one.is_beyond,
                numbers(one).iter().any(|n| *n < 1.0),
                "{}",
                one.text
            );
        }
    }

    #[test]
    fn a_count_and_a_sentinel_stay_true() {
        for one in fresh(&["3\n5 2 8\n", "2\n7 1\n"], InputForm::Typed) {
            assert_eq!(
                numbers(&one)[0] + 1.0,
                numbers(&one).len() as f64,
                "{}",
                one.text
            );
        }
        for one in fresh(&["5 2 8 0\n", "7 1 0\n"], InputForm::Typed) {
            assert_eq!(
                numbers(&one).iter().position(|n| *n == 0.0),
                Some(numbers(&one).len() - 1)
            );
        }
    }

    #[test]
    fn a_call_keeps_its_names_and_its_lists_sorted() {
        let all = fresh(
            &["top2(4, [1, 5, 9])", "top2(7, [2, 3, 8, 9])"],
            InputForm::Call,
        );
        assert!(all.iter().any(|one| one.text.ends_with("[])")));
        for one in all {
            assert!(
                one.text.starts_with("top2(") && numbers(&one)[1..].is_sorted(),
                "{}",
                one.text
            );
        }
    }

    #[test]
    fn text_keeps_its_shape() {
        let all = fresh(&["Été 12, ok\n", "ab 34, cd\n"], InputForm::Typed);
        let shape = Regex::new(r"^\w+ \d\d, \w\w\n$").unwrap();
        assert!(all.len() > 20 && all.iter().all(|one| shape.is_match(&one.text)));
    }

    #[test]
    fn no_input_and_empty_inputs_give_nothing() {
        assert!(
            fresh(&[], InputForm::Typed).is_empty()
                && fresh(&["", "\n"], InputForm::Typed).is_empty()
        );
    }
}
