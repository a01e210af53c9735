//! Inputs with the first and last letters and digits, at which a test of a character goes wrong.

use super::InputFamily;
use super::values::{InputForm, text_ranges};

const EDGES: &str = "azAZ09";
/// Next to those in ASCII, and one that is far from them.
const NEIGHBOURS: &str = "/:@[`{!";

fn kind(c: char) -> [bool; 4] {
    [
        char::is_ascii_lowercase,
        char::is_ascii_uppercase,
        char::is_ascii_digit,
        char::is_ascii_punctuation,
    ]
    .map(|is| is(&c))
}

impl InputFamily {
    /// Each with the index of its seed, in which one character has become another of its kind.
    pub(super) fn edges(&self) -> Vec<(usize, String)> {
        let is_text = self
            .seeds
            .iter()
            .any(|seed| !seed.texts(self.form).is_empty());
        let mut places = Vec::new();
        let mut are_single = true;
        for (index, seed) in self.seeds.iter().enumerate().filter(|_| is_text) {
            let text = seed.text();
            for range in text_ranges(&text, self.form) {
                are_single &= text[range.clone()].chars().count() == 1;
                let characters = text[range.clone()]
                    .char_indices()
                    .map(|(at, c)| (range.start + at, c));
                let open = characters.filter(|(at, _)| !text[..*at].ends_with('\\'));
                places.extend(open.map(|(at, c)| (index, at, c)));
            }
        }
        // In a longer text, signs and digits give the rest its shape.
        let others = if are_single { NEIGHBOURS } else { "" };
        let edges = EDGES.chars().chain(others.chars()).filter(|edge| {
            are_single || edge.is_ascii_alphabetic() || self.form == InputForm::Call
        });
        let with_edge = edges.filter_map(|edge| {
            let &(seed, at, _) = places.iter().find(|(.., c)| kind(*c) == kind(edge))?;
            let mut text = self.seeds[seed].text();
            text.replace_range(at..=at, edge.encode_utf8(&mut [0; 4]));
            Some((seed, text))
        });
        with_edge.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(inputs: &[&str]) -> Vec<String> {
        let inputs = Vec::from_iter(inputs.iter().map(|input| (*input).to_owned()));
        let edges = InputFamily::of(&inputs, InputForm::Typed).edges();
        edges.into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn only_the_kinds_that_the_tests_have_are_tried() {
        assert_eq!(edges(&["m", "5", "?"]).concat(), "az09/:@[`{!");
        assert_eq!(edges(&["3 é, ok"]), ["3 é, ak", "3 é, zk"]);
        assert_eq!(edges(&["3", "5"]), [""; 0]);
    }
}
