//! Parses the YAML, and rewords the parser's complaints for a teacher.

use regex::Regex;
use saphyr_parser::{Event, Parser, ScalarStyle};
use serde::de::DeserializeOwned;
use serde_yaml::Value;

use super::position::{self, Step};
use super::{VERSION, bounds, written};
use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};

pub fn parse(source: &str, label: &str) -> Result<written::Assignment> {
    bounds::check(source, label)?;
    let untyped: Value = read(source, label)?;
    // A later format may have keys that we do not know; its version is then the better complaint.
    if let Some(version) = untyped.get("version") {
        let version = version
            .as_u64()
            .map(|number| number.to_string())
            .or(version.as_str().map(str::to_owned));
        if version.as_deref() != Some(VERSION) {
            let line = position::line(source, &[Step::Key("version".to_owned())]);
            return Err(Error::spec(
                format!("{label}:{line} (version)"),
                message!("spec-version", supported = VERSION),
            ));
        }
    }
    read(source, label)
}

/// Any other YAML file of a teacher's.
pub fn typed<T: DeserializeOwned>(source: &str, label: &str) -> Result<T> {
    bounds::check(source, label)?;
    // Read untyped first: that refuses a repeated key, which a typed map would let win in silence.
    read::<Value>(source, label).and_then(|_| read(source, label))
}

/// The lines of the dialogues that are in a `>` block. YAML joins their lines, and nothing shows it
/// once the spec is read.
pub fn folded_dialogues(source: &str) -> Vec<usize> {
    let (mut lines, mut key_line) = (Vec::new(), None);
    for (event, span) in Parser::new_from_str(source).map_while(Result::ok) {
        let previous = key_line.take();
        match event {
            Event::Scalar(_, ScalarStyle::Folded, ..) => lines.extend(previous),
            Event::Scalar(text, ..) if text == "dialogue" => key_line = Some(span.start.line()),
            _ => {}
        }
    }
    lines
}

fn read<T: DeserializeOwned>(source: &str, label: &str) -> Result<T> {
    serde_yaml::from_str(source).map_err(|error| {
        let number = error.location().map(|at| at.line());
        let nth = |back| {
            number?
                .checked_sub(back)
                .and_then(|index| source.lines().nth(index))
        };
        let [line, above] = [1, 2].map(|back| nth(back).unwrap_or_default());
        let column = error.location().map_or(0, |at| at.column());
        let before: String = line.chars().take(column).collect();
        let place = number.map_or(label.to_owned(), |number| format!("{label}:{number}"));
        let complaint = error.to_string();
        Error::spec(
            place,
            advise(&complaint, [above, line], &before).unwrap_or_else(|| explain(&complaint)),
        )
    })
}

/// The slips of someone new to YAML, each with its remedy. `line` is the one complained of, and
/// `before` is its text up to the mistake.
fn advise(complaint: &str, [above, line]: [&str; 2], before: &str) -> Option<Message> {
    let says = |words: &[&str]| words.iter().any(|words| complaint.contains(words));
    let margin = &line[..line.len() - line.trim_start().len()];
    // The parser names the key where it got that far. Else it is the last one before the mistake.
    let path = complaint.split_once(": ").map(|(path, _)| path);
    let key = match path.filter(|path| !path.contains(' ')) {
        Some(path) => path.rsplit('.').next(),
        None => before
            .rsplit(':')
            .nth(1)
            .and_then(|head| head.rsplit([' ', '{', ',']).next()),
    };
    let key = key.unwrap_or_default();
    let code = match () {
        () if margin.contains(|c| c != ' ') => "spec-yaml-margin",
        () if line.starts_with("```") => "spec-yaml-fence",
        () if [line, above].iter().any(|line| line.contains(":\u{a0}")) => "spec-yaml-no-break",
        () if says(&["language: unknown variant"]) => "spec-other-language",
        () if says(&[
            "expected a string",
            "scanning an alias",
            "unknown anchor",
            "cannot start any token",
        ]) =>
        {
            "spec-yaml-quote"
        }
        () if says(&["mapping values are not allowed"]) => "spec-yaml-colon",
        () if says(&["expected a sequence", "expected a list"]) => "spec-yaml-list",
        () if says(&["expected a boolean"]) => "spec-yaml-boolean",
        () if says(&[
            "could not find expected ':'",
            "did not find expected key",
            "expected '-' indicator",
        ]) =>
        {
            "spec-yaml-indent"
        }
        () => return None,
    };
    Some(message!(code, key = key, cause = complaint))
}

fn explain(complaint: &str) -> Message {
    let capture = |pattern: &str| Regex::new(pattern).ok()?.captures(complaint);
    let quoted: Vec<&str> = complaint.split('`').skip(1).step_by(2).collect();
    let path = capture(r"^([\w.\[\]-]+): ").map_or(String::new(), |found| found[1].to_owned());
    match &quoted[..] {
        [name, valid @ ..]
            if complaint.contains("unknown field") || complaint.contains("unknown variant") =>
        {
            let name_in_lower_case = name.to_lowercase();
            let nearness =
                |key: &&&str| (strsim::jaro_winkler(key, &name_in_lower_case) * 1000.0) as u32;
            let nearest = valid.iter().max_by_key(nearness).unwrap_or(&"");
            if complaint.contains("unknown field") {
                message!(
                    "spec-unknown-key",
                    key = name,
                    nearest = nearest,
                    valid = valid
                )
            } else {
                message!(
                    "spec-unknown-value",
                    key = path,
                    value = name,
                    nearest = nearest,
                    valid = valid
                )
            }
        }
        [name, ..] if complaint.contains("missing field") => {
            message!("spec-missing-key", key = name)
        }
        _ => match capture(r"duplicate entry with key (\S+)") {
            Some(found) => message!("spec-repeated-key", key = found[1].trim_matches('"')),
            None => message!("spec-yaml", cause = complaint),
        },
    }
}
