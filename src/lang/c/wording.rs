//! Reads what gcc, clang and their linkers print.

use crate::lang::diagnostics::{MAX_WARNINGS, failure, place};
use crate::lang::tool::PRODUCTS;
use crate::model::outcome::{Cause, Fact, Finding};

/// How they say that a name is unknown: the words before it, and after.
pub const UNKNOWN_NAME: &[(&str, &str)] = &[
    ("implicit declaration of function '", "'"),
    ("call to undeclared function '", "'"),
    ("undefined reference to `", "'"),
    ("no member named '", "'"),
    ("use of undeclared identifier '", "'"),
    ("error: '", "' was not declared"),
];

pub fn warnings(output: &str) -> Vec<Finding> {
    let warnings = output
        .lines()
        .filter_map(place)
        .filter_map(|(file, line, rest)| Some((file, line, rest.strip_prefix("warning: ")?)));
    let mut warnings: Vec<_> = warnings.collect();
    // A class that is all in its header is compiled as if it were a source.
    warnings.retain(|(_, _, text)| !text.starts_with("#pragma once in main file"));
    // Those that point at a bug come before those about style.
    warnings.sort_by_key(|(_, _, text)| {
        ["-Wunused", "-Wpedantic", "-Wdeclaration-after", "-Wc99"]
            .iter()
            .any(|minor| text.contains(minor))
    });
    warnings.dedup_by_key(|(_, _, text)| *text);
    warnings
        .into_iter()
        .take(MAX_WARNINGS)
        .map(warning)
        .collect()
}

fn warning((file, line, text): (&str, u32, &str)) -> Finding {
    Fact::CompilerWarning {
        text: text.to_owned(),
    }
    .at(file, Some(line))
}

pub fn unset_variable(output: &str) -> Option<Finding> {
    let (file, line, text) = output
        .lines()
        .filter_map(place)
        .find(|(.., text)| text.ends_with("uninitialized]"))?;
    let name = text.split('\'').nth(1)?;
    Some(Cause::ReadBeforeSet.about(name, "").at(file, Some(line)))
}

pub fn build_failure(output: &str) -> Finding {
    let is_error = |line: &str| {
        line.contains("error: ")
            || line.contains("undefined reference")
            || line.contains("multiple definition")
    };
    // Object files and offsets mean nothing to the reader.
    let tidy = |line: &str| {
        line.split_once("): undefined reference")
            .map_or(line.to_owned(), |(_, rest)| {
                format!("undefined reference{rest}")
            })
    };
    let lines: Vec<_> = output
        .lines()
        .skip_while(|line| !is_error(line))
        .filter(|line| !line.contains(PRODUCTS) || is_error(line))
        .map(tidy)
        .collect();
    let shown = if lines.is_empty() {
        output.to_owned()
    } else {
        lines.join("\n")
    };
    failure(
        &shown,
        output.lines().filter(|line| is_error(line)).find_map(place),
    )
}
