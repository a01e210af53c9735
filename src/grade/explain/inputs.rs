//! Makes fresh inputs out of a spec's own: permuted, tied, zero, negative, shorter and at the bounds.
//! Their shape stays, so that they are most likely inputs that the exercise allows.

use std::ops::Range;
use std::sync::LazyLock;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regex::Regex;

use super::rearrangements::Rearranger;

const MAX_INPUT: usize = 2000;
const ONE_DIGIT: f64 = 9.0;
/// A longer number is a string of digits, whose value may not fit.
const MAX_DIGITS: usize = 9;

/// A quoted text, or a number that is no part of a name.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|'[^']*'|[A-Za-z_]\w*|-?\d+(?:\.\d+)?"#)
        .expect("the pattern is a tested constant")
});

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:\\.|[^"\\])*"|\S+"#).expect("the pattern is a tested constant")
});

/// A sign between single quotes, in a source.
static SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'\\?([[:punct:]])'").expect("the pattern is a tested constant"));

static LETTERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Za-z]{3,}").expect("the pattern is a tested constant"));

/// Where an input's values are found.
#[derive(Clone, Copy, PartialEq)]
pub enum InputForm {
    /// What a program reads: numbers alone, or any text.
    Typed,
    /// A call in source code, with its literals.
    Call,
}

/// An input as values, with the text around them.
#[derive(Clone, Default)]
pub struct Values {
    /// The text before each number, and after the last.
    pieces: Vec<String>,
    numbers: Vec<f64>,
    /// In a call, whether each was written with a point, which may be what gives it its type.
    points: Vec<bool>,
    decimals: usize,
    /// The stretches of `numbers` whose order could be another.
    lists: Vec<Range<usize>>,
    /// The first number says how many follow.
    is_counted: bool,
    /// The last number ends the list.
    has_sentinel: bool,
    can_shrink: bool,
}

pub fn numbers_in(text: &str) -> impl Iterator<Item = f64> {
    let literals = LITERAL.find_iter(text).map(|literal| literal.as_str());
    literals
        .filter(|text| !text.starts_with(char::is_alphabetic))
        .filter_map(|text| text.parse().ok())
}

impl Values {
    fn parse(text: &str, form: InputForm) -> Self {
        let (mut values, mut at) = (Self::default(), 0);
        for literal in LITERAL.find_iter(text) {
            let digits = literal.as_str().trim_start_matches('-');
            let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
            let is_plain = whole.starts_with(|c: char| c.is_ascii_digit())
                && whole.len() <= MAX_DIGITS
                && (whole == "0" || !whole.starts_with('0'));
            if is_plain && let Ok(number) = literal.as_str().parse() {
                values.pieces.push(text[at..literal.start()].to_owned());
                values.numbers.push(number);
                values
                    .points
                    .extend((form == InputForm::Call).then_some(!decimals.is_empty()));
                values.decimals = values.decimals.max(decimals.len());
                at = literal.end();
            }
        }
        values.pieces.push(text[at..].to_owned());
        match form {
            InputForm::Call => values.find_lists(),
            InputForm::Typed if values.pieces.iter().all(|piece| piece.trim().is_empty()) => {
                values.lists.push(0..values.numbers.len())
            }
            InputForm::Typed => {
                return Self {
                    pieces: vec![text.to_owned()],
                    ..Self::default()
                };
            }
        }
        values
    }

    /// The numbers that stand together between square brackets, or parentheses that are no call's.
    fn find_lists(&mut self) {
        let mut start = None;
        for at in 0..self.numbers.len() {
            let (before, after) = (self.pieces[at].trim(), self.pieces[at + 1].trim());
            let is_tuple = before
                .strip_suffix('(')
                .is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == '_'));
            if before.ends_with('[') || is_tuple {
                start = Some(at);
            } else if before != "," {
                start = None;
            }
            if after.starts_with([']', ')'])
                && let Some(start) = start.take()
            {
                self.lists.push(start..at + 1);
            }
        }
        self.can_shrink = self.lists.len() == 1;
    }

    /// The indexes of the numbers that are data, and not a count or a sentinel.
    fn free(&self) -> Range<usize> {
        usize::from(self.is_counted)..self.numbers.len() - usize::from(self.has_sentinel)
    }

    pub fn data(&self) -> &[f64] {
        &self.numbers[self.free()]
    }

    /// Its one list, if it has exactly one.
    pub fn list(&self) -> Option<&[f64]> {
        match &self.lists[..] {
            [list] => Some(&self.numbers[list.clone()]),
            _ => None,
        }
    }

    pub fn has_any_length(&self) -> bool {
        self.can_shrink
    }

    /// Its quoted texts, or all of it if that is text.
    pub fn texts(&self, form: InputForm) -> Vec<&str> {
        let texts = self.pieces.iter().flat_map(|piece| {
            text_ranges(piece, form)
                .into_iter()
                .map(|range| &piece[range])
        });
        texts.collect()
    }

    pub fn is_empty(&self, form: InputForm) -> bool {
        let empty = ["[]", "{}", "\"\"", "''", " ()", ",()", "(()"];
        match form {
            InputForm::Call => self
                .pieces
                .iter()
                .any(|piece| empty.iter().any(|sign| piece.contains(sign))),
            InputForm::Typed => self.data().is_empty() && self.pieces.concat().trim().is_empty(),
        }
    }

    pub fn text(&self) -> String {
        let mut text = self.pieces[0].clone();
        for (at, (number, piece)) in self.numbers.iter().zip(&self.pieces[1..]).enumerate() {
            let is_whole = match self.points.get(at) {
                Some(has_point) => !has_point,
                None => number.fract() == 0.0 || !self.free().contains(&at),
            };
            let decimals = if is_whole { 0 } else { self.decimals };
            text += &format!("{:.decimals$}{piece}", number + 0.0);
        }
        text
    }

    /// Keeps the first items of its one list.
    fn shrink(&mut self, length: usize) {
        let [list] = &mut self.lists[..] else { return };
        // Between parentheses, one item is no list.
        let least = if self.pieces[list.start].ends_with('(') {
            2
        } else {
            usize::from(self.is_counted)
        };
        let end = list.start + length.max(least);
        if !self.can_shrink || end >= list.end {
            return;
        }
        self.numbers.drain(end..list.end);
        if !self.points.is_empty() {
            self.points.drain(end..list.end);
        }
        let before: Vec<_> = self.pieces.drain(end..list.end).collect();
        if end == list.start {
            self.pieces[end].insert_str(0, &before[0]);
        }
        list.end = end;
        if self.is_counted {
            self.numbers[0] = list.len() as f64;
        }
    }
}

fn text_ranges(piece: &str, form: InputForm) -> Vec<Range<usize>> {
    match form {
        InputForm::Typed if piece.trim().is_empty() => Vec::new(),
        InputForm::Typed => std::iter::once(0..piece.trim_end().len()).collect(),
        InputForm::Call => {
            let quoted = LITERAL
                .find_iter(piece)
                .filter(|literal| literal.as_str().starts_with(['"', '\'']));
            quoted
                .map(|literal| literal.start() + 1..literal.end() - 1)
                .collect()
        }
    }
}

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
            if fresh.len() < count && !known.contains(&text) {
                known.push(text.clone());
                let is_beyond = self.is_beyond(&values);
                fresh.push(Fresh {
                    seed,
                    text,
                    is_beyond,
                });
            }
        }
        // Chance alone would miss some of the ways in which a few values can be tied.
        for text in self.orderings().into_iter().take(2 * count) {
            if !known.contains(&text) {
                let at = random.random_range(0..=fresh.len());
                fresh.insert(
                    at,
                    Fresh {
                        seed: 0,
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

    fn vary_numbers(
        &self,
        values: &mut Values,
        turn: usize,
        landmarks: &[f64],
        random: &mut ChaCha8Rng,
    ) {
        let (Some(&low), Some(&high)) = (self.seen.first(), self.seen.last()) else {
            return;
        };
        // Tests such as 2 and 3 leave nothing in between.
        let high = high.max(ONE_DIGIT);
        let unit = 10f64.powi(-(values.decimals.min(6) as i32));
        let near = |number: f64, random: &mut ChaCha8Rng| {
            (number + f64::from(random.random_range(-1..=1))).clamp(low, high)
        };
        let any = |random: &mut ChaCha8Rng| {
            let top = self.seen.choose(random).copied().unwrap_or(high);
            let drawn =
                low + random.random::<f64>() * ((top + 3.0).max(ONE_DIGIT) - low).min(high - low);
            (drawn / unit).round() * unit
        };
        if random.random_ratio(1, 3) {
            values.shrink(random.random_range(0..4));
        }
        let free = values.free();
        let data = &mut values.numbers[free];
        if data.is_empty() {
            return;
        }
        let one = random.random_range(0..data.len());
        match turn % 11 {
            // Only the order changes.
            0 if data.len() > 1 => {}
            1 | 2 if data.len() > 1 => {
                let pool = [any(random), any(random), any(random)];
                data.fill_with(|| pool[random.random_range(0..pool.len())]);
            }
            3 if data.len() > 1 && low < 0.0 && random.random() => {
                data[one] = (-data[(one + 1) % data.len()]).clamp(low, high);
            }
            3 if data.len() > 1 => data[one] = data.iter().copied().fold(low, f64::max),
            4 => data[one] = 0.0,
            5 if random.random() => data[one] = -data[one].abs(),
            5 => data.iter_mut().for_each(|number| *number = -number.abs()),
            6 => data[one] = near(if random.random() { low } else { high }, random),
            7 | 8 => {
                data[one] = near(
                    landmarks.choose(random).copied().unwrap_or(data[one]),
                    random,
                )
            }
            // Among small numbers, sums cancel out and much else coincides.
            9 if data.len() > 1 => {
                data.fill_with(|| f64::from(random.random_range(-2..=3)).clamp(low, high));
            }
            _ => data.fill_with(|| any(random)),
        }
        if values.has_sentinel
            && let Some((sentinel, data)) = values.numbers.split_last_mut()
        {
            let ends_early = |number: &&mut f64| {
                **number == *sentinel || (*sentinel <= 0.0 && **number <= 0.0 && low > 0.0)
            };
            data.iter_mut()
                .filter(ends_early)
                .for_each(|number| *number = high);
        }
        for list in &values.lists {
            let list = &mut values.numbers[list.clone()];
            if self.is_sorted {
                list.sort_by(f64::total_cmp);
            } else if list.len() > 2 || turn.is_multiple_of(2) {
                list.shuffle(random);
            }
        }
    }

    /// A few words of any of the inputs, where each is one line of text and they differ in length.
    fn recombined(&self, like: &Values, random: &mut ChaCha8Rng) -> Option<String> {
        let lines = Vec::from_iter(self.seeds.iter().map(Values::text));
        let words = Vec::from_iter(
            lines
                .iter()
                .map(|line| Vec::from_iter(WORD.find_iter(line).map(|word| word.as_str()))),
        );
        let all = words.concat();
        // A sign that stands alone is an operator, which has its place.
        let is_free = self.form == InputForm::Typed
            && self.seeds.iter().any(|seed| seed.numbers.is_empty())
            && lines.iter().all(|line| !line.trim_end().contains('\n'))
            && words.iter().any(|own| own.len() != words[0].len())
            && all.iter().all(|word| word.contains(char::is_alphanumeric));
        if !is_free {
            return None;
        }
        let chosen = Vec::from_iter(
            (0..random.random_range(1..5)).filter_map(|_| all.choose(random).copied()),
        );
        let like = like.text();
        Some(format!(
            "{}{}",
            chosen.join(" "),
            &like[like.trim_end().len()..]
        ))
    }

    /// Now and then, where words differ in length: one loses a letter, or gains one or a sign.
    fn resized(&self, like: &Values, random: &mut ChaCha8Rng) -> Option<String> {
        let texts = self.seeds.iter().flat_map(|seed| seed.texts(self.form));
        let mut lengths = texts.flat_map(|text| LETTERS.find_iter(text).map(|word| word.len()));
        let first = lengths.next()?;
        if self.keeps_lengths || lengths.all(|length| length == first) || random.random_ratio(2, 3)
        {
            return None;
        }
        let mut text = like.text();
        let words = text_ranges(&text, self.form).into_iter().flat_map(|range| {
            let words = LETTERS.find_iter(&text[range.clone()]);
            words.map(move |word| range.start + word.start()..range.start + word.end())
        });
        let word = Vec::from_iter(words).choose(random)?.clone();
        // A change in the middle keeps a word that reads the same both ways so.
        let at = match random.random() {
            true => word.start + word.len() / 2,
            false => random.random_range(word.start + 1..word.end),
        };
        let letter = text.remove(at);
        match (random.random_range(0..3), self.signs.choose(random)) {
            (0, _) => {}
            (1, Some(&sign)) => text.insert_str(at, &String::from_iter([sign, sign, letter])),
            _ => text.insert_str(at, &String::from_iter([letter, letter])),
        }
        Some(text)
    }

    /// Letters and digits become others of their kind: here and there, or one of them wherever it stands.
    fn vary_text(&self, values: &mut Values, random: &mut ChaCha8Rng) {
        let texts = self.seeds.iter().flat_map(|seed| seed.texts(self.form));
        let alphabet = Vec::from_iter(
            texts
                .flat_map(str::chars)
                .filter(char::is_ascii_alphanumeric),
        );
        let kind = |c: char| (c.is_ascii_lowercase(), c.is_ascii_uppercase());
        let mut pick = alphabet.choose(random).copied();
        let is_scattered: bool = random.random();
        let replaced = alphabet.choose(random).copied();
        for piece in &mut values.pieces {
            for range in text_ranges(piece, self.form) {
                let (mut text, mut previous) = (String::new(), ' ');
                for c in piece[range.clone()].chars() {
                    if is_scattered {
                        pick = alphabet.choose(random).copied();
                    }
                    let is_chosen = if is_scattered {
                        random.random_ratio(1, 3)
                    } else {
                        Some(c) == replaced
                    };
                    let is_open = c.is_ascii_alphanumeric() && previous != '\\';
                    // A leading zero would make another kind of number.
                    let fits = |other: &char| {
                        kind(*other) == kind(c) && (*other != '0' || previous.is_ascii_digit())
                    };
                    text.push(if is_chosen && is_open {
                        pick.filter(fits).unwrap_or(c)
                    } else {
                        c
                    });
                    previous = c;
                }
                piece.replace_range(range, &text);
            }
        }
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
