//! Adds a scenario to the text of a spec, and leaves every other byte as the teacher wrote it.

use std::ops::Range;

use super::{Assignment, RecordedScenario, written, yaml};
use crate::model::error::{Error, Result};
use crate::text::decode;

/// A scenario as an item of a YAML list.
pub fn as_item(scenario: &RecordedScenario) -> String {
    yaml::to_string(&[scenario.written()])
}

/// The assignment as it will be with this scenario. Only then is its exercise built as a whole program.
pub fn preview(
    assignment: &Assignment,
    exercise: usize,
    scenario: &RecordedScenario,
) -> Result<Assignment> {
    let mut written = assignment.written.clone();
    written.exercises[exercise]
        .scenarios
        .get_or_insert_default()
        .push(scenario.written());
    // The text is ours, so the place of a mistake in it would mean nothing to the user.
    Assignment::draft(assignment.folder.clone(), &yaml::to_string(&written))
        .map_err(|error| Error::call(error.message().clone()))
}

/// `None` when the layout is one that lines cannot be added to, such as `{...}` or an alias.
pub fn with_scenario(text: &str, exercise: usize, scenario: &RecordedScenario) -> Option<String> {
    let (bom, body) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
    let newline = if body.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines = Lines(body.split_inclusive('\n').map(str::to_owned).collect());
    let exercises = lines.value_of(lines.find_key(0..lines.0.len(), "exercises")?);
    let own = lines.nth_item(exercises, exercise)?;

    let (at, column, heading) = match lines.find_key(own.clone(), "scenarios") {
        Some(key) => {
            let (list, column) = (lines.value_of(key), key_column(&lines.0[key]));
            lines.0[key] = lines.0[key].replacen(" []", "", 1);
            let first = lines.content(list.clone()).next();
            (
                lines.end_of(key..list.end),
                first.map_or(column + 2, |first| indentation(&lines.0[first])),
                None,
            )
        }
        None => {
            let column = key_column(&lines.0[lines.find_key(own.clone(), "id")?]);
            (
                lines.end_of(own),
                column + 2,
                Some(format!("{:column$}scenarios:", "")),
            )
        }
    };
    let item = as_item(scenario);
    let indented = item.lines().map(|line| {
        if line.is_empty() {
            String::new()
        } else {
            format!("{:column$}{line}", "")
        }
    });
    let added: String = heading
        .into_iter()
        .chain(indented)
        .map(|line| line + newline)
        .collect();
    let (before, after) = (lines.0[..at].concat(), lines.0[at..].concat());
    let edited = [
        bom,
        &before,
        if before.ends_with('\n') { "" } else { newline },
        &added,
        &after,
    ]
    .concat();

    // Lines say little of YAML, so the parser has the last word.
    let mut expected = parse(&format!(
        "{text}{}",
        if text.ends_with('\n') { "" } else { "\n" }
    ))?;
    expected
        .exercises
        .get_mut(exercise)?
        .scenarios
        .get_or_insert_default()
        .push(scenario.written());
    (serde_json::to_value(parse(&edited)?).ok()? == serde_json::to_value(expected).ok()?)
        .then_some(edited)
}

fn parse(text: &str) -> Option<written::Assignment> {
    yaml::from_str(&decode::text(text.as_bytes())?, "").ok()
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Where a line's key starts, after the dash of a list item.
fn key_column(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '-']).len()
}

fn is_item(line: &str) -> bool {
    line.split_whitespace().next() == Some("-")
}

struct Lines(Vec<String>);

impl Lines {
    /// The lines that are neither blank nor comments.
    fn content(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        range.filter(|&at| {
            !matches!(self.0[at].trim(), "" | "-" | "---") && !self.0[at].trim().starts_with('#')
                || is_item(&self.0[at])
        })
    }

    /// Among the keys of the mapping that these lines hold.
    fn find_key(&self, range: Range<usize>, key: &str) -> Option<usize> {
        let column = key_column(
            &self.0[self
                .content(range.clone())
                .find(|&at| self.0[at].contains(':'))?],
        );
        let names_key = |line: &str| {
            line[column..]
                .split(':')
                .next()
                .is_some_and(|name| name.trim_end() == key)
        };
        self.content(range)
            .find(|&at| key_column(&self.0[at]) == column && names_key(&self.0[at]))
    }

    /// The lines under a key. Its list may be indented or not.
    fn value_of(&self, key: usize) -> Range<usize> {
        let column = key_column(&self.0[key]);
        let is_outside = |line: &str| indentation(line) + usize::from(is_item(line)) <= column;
        key + 1
            ..self
                .content(key + 1..self.0.len())
                .find(|&at| is_outside(&self.0[at]))
                .unwrap_or(self.0.len())
    }

    fn nth_item(&self, list: Range<usize>, nth: usize) -> Option<Range<usize>> {
        let column = indentation(&self.0[self.content(list.clone()).next()?]);
        let mut starts = self
            .content(list.clone())
            .filter(|&at| indentation(&self.0[at]) == column)
            .skip(nth);
        Some(starts.next()?..starts.next().unwrap_or(list.end))
    }

    /// After a block's last line, and before the comments that introduce what follows.
    /// A `#` line as deep as that last line may be the end of a dialogue.
    fn end_of(&self, block: Range<usize>) -> usize {
        let last = self
            .content(block.clone())
            .next_back()
            .unwrap_or(block.start);
        let depth = key_column(&self.0[block.start]) + 2;
        let is_deep =
            |&at: &usize| !self.0[at].trim().is_empty() && indentation(&self.0[at]) > depth;
        (last..block.end).rfind(is_deep).unwrap_or(last) + 1
    }
}
