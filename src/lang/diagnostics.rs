//! What the messages of all compilers have in common: their places, and their first error.

use super::Driver;
use crate::model::outcome::{Fact, Finding};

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

pub fn failure(shown: &str, place: Option<(&str, u32, &str)>) -> Finding {
    let shown = shown.lines().take(MAX_LINES).collect::<Vec<_>>().join("\n");
    let finding = Fact::BuildFailed.with_detail(&shown);
    match place {
        Some((file, line, _)) => finding.at(file, Some(line)),
        None => finding,
    }
}

/// Why a driver does not build with a student's code. `unknown_name` is how the compiler says that a name
/// is unknown: the words before it, and after.
pub fn misfit(output: &str, driver: &Driver, unknown_name: &[(&str, &str)]) -> Fact {
    let cause = first_error(output);
    let unknown = unknown_name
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
