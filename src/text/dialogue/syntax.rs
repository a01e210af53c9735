//! Parses a dialogue: the transcript as a sheet prints it, with `[[typed text]]` and `{{holes}}`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Pattern;
use super::expression::Expression;
use super::hole::{NumberHole, Part};
use crate::model::messages::{Message, message};

/// A case's values, by name.
pub type CaseValues = IndexMap<String, String>;

const END_OF_INPUT: &str = "^D";
const INTERRUPT: &str = "^C";

#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    Line(String),
    End,
    Interrupt,
}

/// What a program prints first, then each input with the reply that it must get.
#[derive(Clone, Debug)]
pub struct Dialogue {
    pub opening: Pattern,
    pub steps: Vec<(Typed, Pattern)>,
    /// The program must still be waiting for input after its last reply.
    pub ends_waiting: bool,
}

impl Dialogue {
    /// The turns that end with Ctrl-C.
    pub fn interrupts(&self) -> Vec<usize> {
        let turns = 0..self.steps.len();
        Vec::from_iter(turns.filter(|&turn| self.steps[turn].0 == Typed::Interrupt))
    }
}

/// A dialogue that may still hold a case's `{{names}}`.
#[derive(Clone, Debug)]
pub struct DialogueTemplate(Vec<TemplateItem>);

#[derive(Clone, Debug)]
enum TemplateItem {
    Part(Part),
    Name(String),
    /// `{{= name ± margin}}`
    NamedValue(String, String),
    Open,
    Close,
    Key(Typed),
}

impl DialogueTemplate {
    pub fn parse(source: &str) -> Result<Self, Message> {
        let (mut items, mut rest, mut typing) = (Vec::new(), source, false);
        loop {
            let bracket = if typing { "]]" } else { "[[" };
            let Some(at) = first_of(rest, &["{{", bracket]) else {
                items.push(TemplateItem::Part(Part::Text(rest.to_owned())));
                return if typing {
                    Err(message!("dialogue-unclosed", mark = "[["))
                } else {
                    Ok(Self(items))
                };
            };
            // In `[[a[0]]]`, the first bracket belongs to the text.
            let at = at
                + if typing {
                    rest[at..]
                        .bytes()
                        .take_while(|&b| b == b']')
                        .count()
                        .saturating_sub(2)
                } else {
                    0
                };
            let (text, mark, after) = (&rest[..at], &rest[at..at + 2], &rest[at + 2..]);
            let is_whole_input = mark == "]]" && matches!(items.last(), Some(TemplateItem::Open));
            items.push(match text {
                END_OF_INPUT if is_whole_input => TemplateItem::Key(Typed::End),
                INTERRUPT if is_whole_input => TemplateItem::Key(Typed::Interrupt),
                _ => TemplateItem::Part(Part::Text(text.to_owned())),
            });
            let (item, after) = match mark {
                "{{" => hole(after)?,
                "[[" => (TemplateItem::Open, after),
                // The line break that follows is the Enter key.
                _ => (
                    TemplateItem::Close,
                    after
                        .trim_start_matches(' ')
                        .strip_prefix('\n')
                        .unwrap_or(after),
                ),
            };
            typing = matches!(item, TemplateItem::Open)
                || (typing && !matches!(item, TemplateItem::Close));
            items.push(item);
            rest = after;
        }
    }

    /// Puts a case's values in, as literal text.
    pub fn fill(&self, variables: &CaseValues) -> Result<Dialogue, Message> {
        let value = |name: &str| {
            variables
                .get(name)
                .cloned()
                .ok_or_else(|| unknown_name(name, variables))
        };
        let (mut patterns, mut inputs, mut parts, mut key) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        for item in &self.0 {
            match item {
                TemplateItem::Part(part) => parts.push(part.clone()),
                TemplateItem::Name(name) => parts.push(Part::Text(value(name)?)),
                TemplateItem::NamedValue(name, margin) => {
                    parts.push(Part::Value(NumberHole::parse(&value(name)?, margin)?))
                }
                TemplateItem::Key(typed) => key = Some(typed.clone()),
                TemplateItem::Open => patterns.push(Pattern::new(std::mem::take(&mut parts))),
                TemplateItem::Close => {
                    let line = Pattern::new(std::mem::take(&mut parts)).literal();
                    let line = line.ok_or_else(|| message!("dialogue-hole-in-input"))?;
                    inputs.push(key.take().unwrap_or(Typed::Line(line)));
                }
            }
        }
        patterns.push(Pattern::new(parts));
        let opening = patterns.remove(0);
        Ok(Dialogue {
            opening,
            steps: inputs.into_iter().zip(patterns).collect(),
            ends_waiting: false,
        })
    }

    /// For text in which nothing is typed.
    pub fn pattern(source: &str, variables: &CaseValues) -> Result<Pattern, Message> {
        let dialogue = Self::parse(source)?.fill(variables)?;
        if dialogue.steps.is_empty() {
            Ok(dialogue.opening)
        } else {
            Err(message!("dialogue-input-not-allowed"))
        }
    }

    /// For text in which only a case's `{{names}}` may stand.
    pub fn text(source: &str, variables: &CaseValues) -> Result<String, Message> {
        Self::pattern(source, variables)?
            .literal()
            .ok_or_else(|| message!("dialogue-hole-in-input"))
    }
}

/// Makes any text stand for itself in a dialogue, inside `[[ ]]` or outside.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let may_pair = chars
            .peek()
            .is_none_or(|&next| next == c || (c == '{' && "[]".contains(next)));
        if ("[]{".contains(c) && may_pair)
            || (c == '^' && [END_OF_INPUT, INTERRUPT].contains(&text))
        {
            escaped.push_str(&format!("{{{{'{c}'}}}}"));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn first_of(text: &str, marks: &[&str; 2]) -> Option<usize> {
    text.as_bytes()
        .windows(2)
        .position(|pair| marks.iter().any(|mark| mark.as_bytes() == pair))
}

/// Parses what follows a `{{`, and returns the text after its `}}`.
fn hole(source: &str) -> Result<(TemplateItem, &str), Message> {
    let unclosed = || message!("dialogue-unclosed", mark = "{{");
    if let Some(quoted) = source.strip_prefix('\'') {
        let (literal, after) = quoted.split_once("'}}").ok_or_else(unclosed)?;
        return Ok((TemplateItem::Part(Part::Text(literal.to_owned())), after));
    }
    if let Some(slashed) = source.strip_prefix('/') {
        let (regex, after) = slashed.split_once("/}}").ok_or_else(unclosed)?;
        return Ok((
            TemplateItem::Part(Part::Regex(Arc::new(Expression::parse(regex)?))),
            after,
        ));
    }
    let (inside, after) = source.split_once("}}").ok_or_else(unclosed)?;
    let item = match inside.trim() {
        "*" => TemplateItem::Part(Part::AnyInLine),
        "..." | "…" => TemplateItem::Part(Part::Anything),
        value if value.starts_with('=') => {
            let value = value[1..].trim();
            let (value, margin) = value
                .split_once('±')
                .or(value.split_once("+-"))
                .unwrap_or((value, "0"));
            if value.starts_with(char::is_alphabetic) {
                TemplateItem::NamedValue(value.trim().to_owned(), margin.to_owned())
            } else {
                TemplateItem::Part(Part::Value(NumberHole::parse(value, margin)?))
            }
        }
        _ if inside.contains('|') => {
            TemplateItem::Part(Part::OneOf(inside.split('|').map(str::to_owned).collect()))
        }
        name => TemplateItem::Name(name.to_owned()),
    };
    Ok((item, after))
}

fn unknown_name(name: &str, variables: &CaseValues) -> Message {
    let code = if variables.is_empty() {
        "dialogue-unknown-name"
    } else {
        "dialogue-unknown-name-among"
    };
    message!(
        code,
        name = name,
        known = variables.keys().collect::<Vec<_>>()
    )
}
