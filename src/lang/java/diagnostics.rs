//! Reads what javac prints.

use crate::lang::diagnostics::{self, MAX_WARNINGS, place};
use crate::lang::tool::{PRODUCTS, ToolOutput};
use crate::model::outcome::{Fact, Finding};

pub struct Diagnostic<'a> {
    pub file: &'a str,
    pub line: u32,
    /// What follows the place, such as `error: cannot find symbol`.
    pub headline: &'a str,
    /// All its lines, the first included.
    pub lines: Vec<&'a str>,
}

impl Diagnostic<'_> {
    /// The name that was not found, if that is the error.
    pub fn unknown_name(&self) -> Option<&str> {
        let mut details = self.lines.iter().skip(2);
        let symbol = details.find_map(|line| line.trim().strip_prefix("symbol:"))?;
        symbol.split_whitespace().nth(1)?.split(['(', '<']).next()
    }

    /// The headline, with what the types were. It quotes none of the source.
    pub fn gist(&self) -> String {
        let is_telling = |line: &&str| {
            ["required:", "found:", "symbol:"]
                .iter()
                .any(|word| line.starts_with(word))
        };
        let details = self
            .lines
            .iter()
            .skip(2)
            .map(|line| line.trim())
            .filter(is_telling);
        let parts = [self.headline].into_iter().chain(details);
        parts
            .flat_map(str::split_whitespace)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn all(output: &str) -> Vec<Diagnostic<'_>> {
    let mut found = Vec::<Diagnostic>::new();
    let is_summary = |line: &str| {
        line.starts_with("Note: ")
            || line.split_once(' ').is_some_and(|(count, word)| {
                count.parse::<u32>().is_ok()
                    && (word.starts_with("error") || word.starts_with("warning"))
            })
    };
    for text in output.lines().filter(|line| !is_summary(line)) {
        // A diagnostic's second line is the source's, which may look like anything.
        let is_source = found.last().is_some_and(|last| last.lines.len() == 1);
        match (place(text), found.last_mut()) {
            (Some((file, line, headline)), _)
                if !is_source
                    && (headline.starts_with("error: ") || headline.starts_with("warning: ")) =>
            {
                found.push(Diagnostic {
                    file,
                    line,
                    headline,
                    lines: vec![text],
                });
            }
            (_, Some(last)) => last.lines.push(text),
            _ => {}
        }
    }
    found
}

pub fn errors(output: &str) -> Vec<Diagnostic<'_>> {
    let mut errors = all(output);
    errors.retain(|one| one.headline.starts_with("error"));
    errors
}

pub fn warnings(output: &str) -> Vec<Finding> {
    let placed = all(output).into_iter().filter(|one| one.file != PRODUCTS);
    let warning = |one: Diagnostic| {
        let text = one.headline.strip_prefix("warning: ")?.to_owned();
        Some(Fact::CompilerWarning { text }.at(one.file, Some(one.line)))
    };
    placed.filter_map(warning).take(MAX_WARNINGS).collect()
}

pub fn failure(output: &ToolOutput) -> Finding {
    if let Some(overrun) = output.overrun() {
        return overrun;
    }
    // Under `-Werror`, there may be only warnings.
    let errors = errors(&output.text);
    let shown = if errors.is_empty() {
        all(&output.text)
    } else {
        errors
    };
    match shown.first() {
        Some(first) => {
            let lines: Vec<_> = shown.iter().flat_map(|one| one.lines.clone()).collect();
            diagnostics::failure(&lines.join("\n"), Some((first.file, first.line, "")))
        }
        None => diagnostics::failure(&output.text, None),
    }
}

/// Why the teacher's `file` does not build with the student's code.
pub fn misfit(output: &ToolOutput, file: &str, is_harness: bool) -> Finding {
    let errors = errors(&output.text);
    if let Some(own) = errors
        .iter()
        .find(|error| error.file != file && error.file != PRODUCTS)
    {
        return diagnostics::failure(&own.lines.join("\n"), Some((own.file, own.line, "")));
    }
    let Some(first) = errors.first() else {
        return output.overrun().unwrap_or(Fact::BuildFailed.into());
    };
    match first.unknown_name() {
        Some(name) if is_harness => Fact::FunctionMissing {
            name: name.to_owned(),
        },
        _ => Fact::DriverMismatch {
            cause: first.gist(),
        },
    }
    .into()
}
