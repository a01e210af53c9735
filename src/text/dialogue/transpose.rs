//! Carries a pattern over to another input: what would the teacher have expected there?

use regex::Regex;

use super::hole::{NumberHole, Part};
use super::matching::Matching;
use super::numbers::numbers;
use super::pattern::Pattern;

const NUMBER: &str = r"-?\d+(?:\.\d+)?";

impl Pattern {
    /// The texts that an output must hold, in order. Between them it is free.
    pub fn passages(&self) -> Vec<&str> {
        let passages = self.0.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.trim()),
            Part::Value(value) => Some(value.written.as_str()),
            _ => None,
        });
        passages.filter(|passage| !passage.is_empty()).collect()
    }

    /// `known` is a right output that fits this pattern. Returns the pattern with the same holes for
    /// `other`, which the same program printed on another input, if they can be found in it.
    pub fn transposed(&self, known: &str, other: &str, matching: Matching) -> Option<Self> {
        let is_blank = |part: &Part| matches!(part, Part::Text(text) if text.trim().is_empty());
        let lowered = known.to_ascii_lowercase();
        // From the end, since a prompt may quote what the answer then repeats.
        let (mut end, mut shape) = (known.len(), String::new());
        for part in self.0.iter().rev().filter(|part| !is_blank(part)) {
            let (found, group) = match part {
                Part::Text(text) => {
                    let text = text.trim().to_ascii_lowercase();
                    let start = lowered[..end].rfind(&text)?;
                    (start..start + text.len(), "(.*?)".to_owned())
                }
                Part::Value(value) => {
                    let mut printed = numbers(&known[..end]).into_iter();
                    (
                        printed.rfind(|number| value.accepts(number.value))?.range,
                        format!("({NUMBER})"),
                    )
                }
                Part::Anything | Part::AnyInLine => continue,
                // What these take may depend on the input, in ways that cannot be foreseen.
                Part::OneOf(_) | Part::Regex(_) => return None,
            };
            shape = format!("{group}{}{shape}", any_numbers(&known[found.end..end]));
            end = found.start;
        }
        let shape = Regex::new(&format!("(?s)^{}{shape}$", any_numbers(&known[..end]))).ok()?;
        let found = shape.captures(other)?;
        let mut taken = found.iter().skip(1).flatten().map(|group| group.as_str());
        let mut parts = Vec::new();
        for part in &self.0 {
            parts.push(match part {
                Part::Text(text) if !is_blank(part) => {
                    Part::Text(text.replacen(text.trim(), taken.next()?, 1))
                }
                Part::Value(value) => {
                    Part::Value(value.around(NumberHole::parse(taken.next()?, "0").ok()?))
                }
                other => other.clone(),
            });
        }
        let pattern = Self::new(parts);
        (pattern.matches(other, matching) && !pattern.accepts_anything()).then_some(pattern)
    }
}

/// A regular expression for this text with any numbers in it.
fn any_numbers(text: &str) -> String {
    let (mut shape, mut at) = (String::new(), 0);
    for number in numbers(text) {
        shape += &regex::escape(&text[at..number.range.start]);
        shape += NUMBER;
        at = number.range.end;
    }
    shape + regex::escape(&text[at..]).as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between_wildcards(text: &str) -> Pattern {
        Pattern::new(vec![
            Part::Anything,
            Part::Text(text.to_owned()),
            Part::Anything,
        ])
    }

    #[test]
    fn the_prompt_stays_free_and_the_answer_changes() {
        let matching = Matching::default();
        let pattern = between_wildcards("365 days");
        let other = pattern
            .transposed(
                "Year? 2023 has 365 days.\n",
                "Year? 4 has 366 days.\n",
                matching,
            )
            .unwrap();
        assert_eq!(other.passages(), ["366 days"]);
        assert!(other.matches("Which one: 366 days", matching));
    }

    #[test]
    fn an_output_of_another_shape_gives_no_pattern() {
        let pattern = between_wildcards("365");
        assert!(
            pattern
                .transposed("It has 365 days", "No such year", Matching::default())
                .is_none()
        );
    }
}
