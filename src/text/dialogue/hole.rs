//! What can stand between `{{` and `}}`.

use std::sync::Arc;

use super::expression::Expression;
use super::numbers::numbers;
use crate::model::messages::{Message, message};

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    /// `{{*}}`
    AnyInLine,
    /// `{{...}}`
    Anything,
    /// `{{a|b}}`
    OneOf(Vec<String>),
    /// `{{/regex/}}`
    Regex(Arc<Expression>),
    /// `{{= 3.14 ± 0.01}}`
    Value(NumberHole),
}

#[derive(Clone, Debug)]
pub struct NumberHole {
    pub written: String,
    value: f64,
    margin: f64,
}

impl NumberHole {
    pub fn parse(written: &str, margin: &str) -> Result<Self, Message> {
        let number = |text: &str| match &numbers(text.trim())[..] {
            [only] if only.range.len() == text.trim().len() => Ok(only.value),
            _ => Err(message!("dialogue-not-a-number", text = text.trim())),
        };
        let value = match written.split_once('/') {
            Some((numerator, denominator)) => number(numerator)? / number(denominator)?,
            None => number(written)?,
        };
        Ok(Self {
            written: written.trim().to_owned(),
            value,
            margin: number(margin)?,
        })
    }

    /// Another value, with this one's margin.
    pub fn around(&self, other: Self) -> Self {
        Self {
            margin: self.margin,
            ..other
        }
    }

    pub fn accepts(&self, value: f64) -> bool {
        (value - self.value).abs() <= self.margin * (1.0 + 1e-9) + self.value.abs() * 1e-15
    }
}
