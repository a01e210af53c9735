//! Words a mistake in a YAML file for someone who is new to YAML, with its remedy.

use granit_parser::{ErrorKind, ScanError};

use super::deserialize::{Mistake, Problem, Shape};
use crate::model::messages::{Message, message};
use crate::spec::unknown_key;

/// The line to look at, and what to do there.
pub fn for_syntax(error: &ScanError, source: &str) -> (usize, Message) {
    let number = error.marker().line();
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
        | ErrorKind::UnexpectedCharacter { .. }
        | ErrorKind::InvalidTrailingSingleQuotedScalar
        | ErrorKind::InvalidTrailingDoubleQuotedScalar => "spec-yaml-quote",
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
        Problem::Expected(Shape::Text) => message!("spec-yaml-quote", key = key),
        Problem::Expected(Shape::Boolean) => message!("spec-yaml-boolean", key = key),
        Problem::Expected(Shape::Number) => message!("spec-yaml-number", key = key),
        Problem::Expected(Shape::WholeNumber { least, most }) => {
            let [least, most] = [least, most].map(|bound| bound.to_string());
            message!(
                "spec-yaml-whole-number",
                key = key,
                least = least,
                most = most
            )
        }
        Problem::Expected(Shape::List) => message!("spec-yaml-list"),
        Problem::Expected(Shape::Mapping) => message!("spec-yaml-mapping"),
        Problem::Other(cause) => message!("spec-yaml", cause = cause),
    }
}
