//! Reads what compilers print: where the first error is, and which warnings are worth showing.

use super::Driver;
use crate::model::outcome::{Cause, Fact, Finding};

pub const MAX_WARNINGS: usize = 5;
const MAX_LINES: usize = 25;

/// `file:line:column: rest`, where the column is optional.
pub fn place(line: &str) -> Option<(&str, u32, &str)> {
    let (file, rest) = line.split_once(':')?;
    let (number, rest) = rest.split_once(':').unwrap_or((rest, ""));
    let rest = rest
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ':')
        .trim_start();
    Some((file.trim_start_matches("./"), number.parse().ok()?, rest))
}

pub fn c_warnings(output: &str) -> Vec<Finding> {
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

pub fn c_failure(output: &str) -> Finding {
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
        .filter(|line| !line.contains(super::tool::PRODUCTS) || is_error(line))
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

pub fn failure(shown: &str, place: Option<(&str, u32, &str)>) -> Finding {
    let shown = shown.lines().take(MAX_LINES).collect::<Vec<_>>().join("\n");
    let finding = Fact::BuildFailed.with_detail(&shown);
    match place {
        Some((file, line, _)) => finding.at(file, Some(line)),
        None => finding,
    }
}

/// Why a driver does not build with a student's code.
pub fn misfit(output: &str, driver: &Driver) -> Fact {
    /// How gcc, clang, their linkers and rustc say that a name is unknown: the words before it, and after.
    const UNKNOWN_NAME: &[(&str, &str)] = &[
        ("implicit declaration of function '", "'"),
        ("call to undeclared function '", "'"),
        ("undefined reference to `", "'"),
        ("no member named '", "'"),
        ("use of undeclared identifier '", "'"),
        ("error: '", "' was not declared"),
        ("cannot find function `", "`"),
        ("no method named `", "`"),
        ("no function or associated item named `", "`"),
    ];
    let cause = first_error(output);
    let unknown = UNKNOWN_NAME
        .iter()
        .find_map(|(before, after)| Some(cause.split_once(before)?.1.split_once(after)?.0));
    match unknown.and_then(|name| name.split('(').next()?.rsplit("::").next()) {
        Some(name) if driver.is_harness => Fact::FunctionMissing {
            name: name.to_owned(),
        },
        _ => Fact::DriverMismatch {
            cause: cause.to_owned(),
        },
    }
}

/// The gist alone, which gives away none of a driver's source.
pub fn first_error(output: &str) -> &str {
    let gist = |line| {
        [
            "undefined reference",
            "multiple definition",
            "error:",
            "error[",
        ]
        .iter()
        .find_map(|start| str::find(line, start))
        .map(|at| &line[at..])
    };
    output.lines().find_map(gist).unwrap_or_default()
}
