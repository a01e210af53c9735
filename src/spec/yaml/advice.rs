//! Words a mistake in a YAML file for someone who is new to YAML, with its remedy.

use granit_parser::{ErrorKind, ScanError};

use super::deserialize::{ExpectedType, Mistake, Problem};
use crate::model::messages::{Message, message};
use crate::spec::unknown_key;

/// The line to look at, and what to do there.
pub fn for_syntax(error: &ScanError, source: &str) -> (usize, Message) {
    let number = error.marker().line();
    if let Some(earlier) = cause_elsewhere(error, source) {
        return earlier;
    }
    let nth = |back| source.lines().nth(number.checked_sub(back)?);
    let [line, above] = [1, 2].map(|back| nth(back).unwrap_or_default());
    let margin = &line[..line.len() - line.trim_start().len()];
    let before: String = line.chars().take(error.marker().col()).collect();
    let key = before.rsplit(':').nth(1).unwrap_or_default();
    let key = key.rsplit([' ', '{', ',']).next();
    let code = match error.kind() {
        _ if margin.contains(|c| c != ' ') => "spec-yaml-margin",
        _ if line.starts_with("```") => "spec-yaml-fence",
        _ if line.contains(":\u{a0}") || above.contains(":\u{a0}") => "spec-yaml-no-break",
        ErrorKind::UnknownAnchor
        | ErrorKind::MissingAnchorOrAliasName
        | ErrorKind::UnexpectedCharacter { .. } => "spec-yaml-quote",
        ErrorKind::InvalidTrailingSingleQuotedScalar => "spec-yaml-apostrophe",
        ErrorKind::InvalidTrailingDoubleQuotedScalar => "spec-yaml-inner-quote",
        ErrorKind::MappingValueNotAllowed => "spec-yaml-colon",
        ErrorKind::SimpleKeyExpected
        | ErrorKind::InvalidSimpleKey
        | ErrorKind::InvalidIndentation
        | ErrorKind::InvalidBlockScalarIndent
        | ErrorKind::ExpectedBlockMappingKey
        | ErrorKind::ExpectedBlockSequenceEntry => "spec-yaml-indent",
        _ => "spec-yaml",
    };
    (number, message!(code, key = key, cause = error.info()))
}

/// The parser may stop some lines away from the mistake.
fn cause_elsewhere(error: &ScanError, source: &str) -> Option<(usize, Message)> {
    let number = error.marker().line();
    let lines = || (1..).zip(source.lines());
    let above = Vec::from_iter(lines().take(number.saturating_sub(1)));
    let last_above = |is_it: &dyn Fn(&str) -> bool| {
        let mut nearest = above.iter().rev();
        nearest.find(|(_, line)| is_it(line)).map(|(at, _)| *at)
    };
    let is_open =
        |line: &str, open, close| line.matches(open).count() > line.matches(close).count();
    let leaves_open = |quote: char| {
        let is_it =
            |line: &str| line.contains(&format!(": {quote}")) && line.matches(quote).count() == 1;
        // The last quote before this line's own is the one that was left open.
        let at = last_above(&|line| line.contains(quote))?;
        is_it(above[at - 1].1).then(|| (at, message!("spec-yaml-open-quote")))
    };
    match *error.kind() {
        ErrorKind::UnexpectedCharacter { character } if character.is_control() => {
            let (at, _) = lines().find(|(_, line)| line.contains(character))?;
            let code = format!("U+{:04X}", u32::from(character));
            Some((at, message!("spec-yaml-control", code = code)))
        }
        ErrorKind::TabInPlainScalar => {
            let is_tabbed =
                |(_, line): &(usize, &str)| line.trim_start_matches(' ').starts_with('\t');
            let (at, _) = lines().skip(number).find(is_tabbed)?;
            Some((at, message!("spec-yaml-margin")))
        }
        ErrorKind::InvalidTrailingSingleQuotedScalar => leaves_open('\''),
        ErrorKind::InvalidTrailingDoubleQuotedScalar => leaves_open('"'),
        ErrorKind::InvalidColonPlacement
        | ErrorKind::BlockEntryInFlowCollection
        | ErrorKind::ExpectedFlowSequenceSeparator
        | ErrorKind::ExpectedFlowMappingSeparator => {
            let at = last_above(&|line| line.contains(['[', ']', '{', '}']))?;
            let line = above[at - 1].1;
            let is_unclosed = line.contains(": ") && !line.trim_end().ends_with([',', '[', '{']);
            let (_, close) = [('[', ']'), ('{', '}')]
                .into_iter()
                .find(|&(open, close)| is_open(line, open, close))?;
            is_unclosed.then(|| {
                (
                    at,
                    message!("spec-yaml-open-bracket", bracket = close.to_string()),
                )
            })
        }
        _ => None,
    }
}

pub fn for_value(mistake: Mistake) -> Message {
    let key = mistake.key.unwrap_or_default();
    match mistake.problem {
        Problem::UnknownKey(name, _) if name.starts_with(char::is_whitespace) => {
            message!("spec-yaml-margin")
        }
        Problem::UnknownKey(name, valid) => unknown_key::advise(&name, valid),
        Problem::UnknownValue(value, valid) => match unknown_key::nearest(&value, valid) {
            _ if key == "language" => message!("spec-other-language", valid = valid),
            Some(nearest) => message!(
                "spec-unknown-value",
                key = key,
                value = value,
                nearest = nearest,
                valid = valid
            ),
            None => message!("spec-bad-choice", value = value, valid = valid),
        },
        Problem::MissingKey(name) => message!("spec-missing-key", key = name),
        Problem::Expected(ExpectedType::Text) => message!("spec-yaml-quote", key = key),
        Problem::Expected(ExpectedType::Boolean) => message!("spec-yaml-boolean", key = key),
        Problem::Expected(ExpectedType::Number) => message!("spec-yaml-number", key = key),
        Problem::Expected(ExpectedType::WholeNumber { least, most }) => {
            let [least, most] = [least, most].map(|bound| bound.to_string());
            message!(
                "spec-yaml-whole-number",
                key = key,
                least = least,
                most = most
            )
        }
        Problem::Expected(ExpectedType::List) => message!("spec-yaml-list"),
        Problem::Expected(ExpectedType::Mapping) => message!("spec-yaml-mapping"),
        Problem::Other(cause) => message!("spec-yaml", cause = cause),
    }
}
