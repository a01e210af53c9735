//! The random changes that turn one input into another.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use regex::Regex;

use super::InputFamily;
use super::values::{InputForm, Values, text_ranges};

const ONE_DIGIT: f64 = 9.0;

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:\\.|[^"\\])*"|\S+"#).expect("the pattern is a tested constant")
});

static LETTERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Za-z]{3,}").expect("the pattern is a tested constant"));

impl InputFamily {
    pub(super) fn vary_numbers(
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
    pub(super) fn recombined(&self, like: &Values, random: &mut ChaCha8Rng) -> Option<String> {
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
    pub(super) fn resized(&self, like: &Values, random: &mut ChaCha8Rng) -> Option<String> {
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
    pub(super) fn vary_text(&self, values: &mut Values, random: &mut ChaCha8Rng) {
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
