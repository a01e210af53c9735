//! What a program must print in one turn: text, with holes in it.

use super::hole::Part;
use super::matcher;
use super::matching::Matching;
use super::row::FoldedText;
use crate::text::stray_byte;

#[derive(Clone, Debug, Default)]
pub struct Pattern(pub(super) Vec<Part>);

impl Pattern {
    pub(super) fn new(parts: Vec<Part>) -> Self {
        let mut merged = Vec::new();
        for part in parts {
            match (merged.last_mut(), part) {
                (_, Part::Text(text)) if text.is_empty() => {}
                (Some(Part::Text(before)), Part::Text(text)) => before.push_str(&text),
                (_, part) => merged.push(part),
            }
        }
        Self(merged)
    }

    /// A pattern for this very text.
    pub fn of_text(text: &str) -> Self {
        Self::new(vec![Part::Text(text.to_owned())])
    }

    /// `{{*}}`
    pub fn any_in_line() -> Self {
        Self(vec![Part::AnyInLine])
    }

    /// Its text, without its holes.
    pub fn text(&self) -> String {
        let texts = self.0.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// Its text, if it has no hole.
    pub fn literal(&self) -> Option<String> {
        match &self.0[..] {
            [] => Some(String::new()),
            [Part::Text(text)] => Some(text.clone()),
            _ => None,
        }
    }

    /// The folded tokens of its text and of its alternatives.
    pub fn tokens(&self) -> Vec<String> {
        let texts = self.0.iter().flat_map(|part| match part {
            Part::Text(text) => std::slice::from_ref(text),
            Part::OneOf(options) => options,
            _ => &[],
        });
        texts.flat_map(|text| super::tokens(text)).collect()
    }

    /// Whether every output fits.
    pub fn accepts_anything(&self) -> bool {
        let is_blank = |part: &Part| matches!(part, Part::Text(text) if text.trim().is_empty());
        self.0.iter().any(|part| matches!(part, Part::Anything))
            && self
                .0
                .iter()
                .all(|part| is_blank(part) || matches!(part, Part::Anything | Part::AnyInLine))
    }

    /// Splits off the last line, which is the prompt.
    pub fn split_prompt(&self) -> (Self, Self) {
        let last_break = |(index, part): (usize, &Part)| match part {
            Part::Text(text) => text
                .rfind('\n')
                .map(|at| (index, text[..=at].to_owned(), text[at + 1..].to_owned())),
            _ => None,
        };
        let mut parts = self.0.clone();
        if let Some(Part::Text(text)) = parts.last_mut() {
            *text = format!("{} ", text.trim_end());
        }
        let (mut lines, mut prompt) = (Vec::new(), parts.clone());
        if let Some((index, before, after)) = parts.iter().enumerate().rev().find_map(last_break) {
            lines = [&parts[..index], &[Part::Text(before)]].concat();
            prompt = [&[Part::Text(after)], &parts[index + 1..]].concat();
        }
        // A prompt is one line, however free its wording.
        let in_line = |part| {
            if matches!(part, Part::Anything) {
                Part::AnyInLine
            } else {
                part
            }
        };
        (
            Self::new(lines),
            Self::new(prompt.into_iter().map(in_line).collect()),
        )
    }

    pub fn followed_by(&self, next: &Self) -> Self {
        Self::new([&self.0[..], &next.0].concat())
    }

    pub fn matches(&self, output: &str, matching: impl Into<Matching>) -> bool {
        let matching = matching.into();
        let fits = |output: &str| match matching.any_order {
            true => self.unpaired_lines(output, matching).is_empty(),
            false => matcher::fits(&self.0, &FoldedText::of_output(output, matching), matching),
        };
        fits(output)
            || (!matching.is_exact()
                && stray_byte::as_windows(output).is_some_and(|other| fits(&other)))
    }
}
