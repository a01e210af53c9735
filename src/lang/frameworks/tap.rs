//! Reads the Test Anything Protocol.

use super::{TestResult, failure};
use crate::model::outcome::Fact;

struct Point {
    indent: usize,
    name: String,
    result: TestResult,
    /// What follows it: comments, or a block of YAML.
    notes: Vec<String>,
    subtests: Vec<Point>,
}

/// Each test, in order. A subtest is part of its test, unless that only groups them.
pub fn read(output: &str) -> Vec<(String, TestResult)> {
    let mut points = Vec::<Point>::new();
    let mut block_indent = None;
    for line in output.lines() {
        let (text, indent) = (line.trim(), line.len() - line.trim_start().len());
        if block_indent.is_none()
            && let Some(mut point) = point(text, indent)
        {
            let first = points.iter().rposition(|other| other.indent <= indent);
            point.subtests = points.split_off(first.map_or(0, |at| at + 1));
            points.push(point);
        } else if let Some(last) = points.last_mut() {
            match text {
                "---" if indent > last.indent => block_indent = block_indent.or(Some(indent)),
                "..." if block_indent == Some(indent) => block_indent = None,
                _ if block_indent.is_some() => last.notes.push(text.to_owned()),
                _ if text.starts_with("# ") && indent >= last.indent => {
                    last.notes.push(text[2..].to_owned());
                }
                _ => {}
            }
        }
    }
    let mut tests = Vec::new();
    let mut pending: Vec<_> = points
        .into_iter()
        .rev()
        .map(|point| (String::new(), point))
        .collect();
    while let Some((groups, point)) = pending.pop() {
        // Node wraps the tests of a `describe`, and before version 20 those of a file.
        let is_file = point.name.starts_with('/');
        if is_file || point.notes.iter().any(|note| note == "type: 'suite'") {
            let groups = if is_file {
                groups
            } else {
                format!("{groups}{} > ", point.name)
            };
            pending.extend(
                point
                    .subtests
                    .into_iter()
                    .rev()
                    .map(|inner| (groups.clone(), inner)),
            );
        } else {
            let result = match point.result {
                TestResult::Failed(_) => TestResult::failed(cause(&point.notes)),
                other => other,
            };
            tests.push((groups + point.name.as_str(), result));
        }
    }
    tests
}

fn point(text: &str, indent: usize) -> Option<Point> {
    let (is_ok, rest) = match text.strip_prefix("not ok") {
        Some(rest) => (false, rest),
        None => (true, text.strip_prefix("ok")?),
    };
    if !rest.is_empty() && !rest.starts_with(' ') {
        return None;
    }
    let (rest, directive) = rest.split_once(" #").unwrap_or((rest, ""));
    let rest = rest.trim();
    let words = rest
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .trim_start();
    let words = words.strip_prefix('-').unwrap_or(words).trim_start();
    let directive = directive.trim().to_lowercase();
    let result = match is_ok {
        _ if directive.starts_with("skip") || directive.starts_with("todo") => TestResult::Skipped,
        true => TestResult::Passed,
        false => TestResult::failed(Fact::TestSilent),
    };
    Some(Point {
        indent,
        name: if words.is_empty() { rest } else { words }.replace("\\#", "#"),
        result,
        notes: Vec::new(),
        subtests: Vec::new(),
    })
}

/// Without what changes from run to run, or only tells where.
fn cause(notes: &[String]) -> Fact {
    const NOISE: &[&str] = &[
        "duration_ms",
        "location",
        "failureType",
        "type:",
        "Subtest",
        "code:",
        "name:",
    ];
    let notes = notes.iter().take_while(|note| !note.starts_with("stack:"));
    let notes = notes.filter(|note| !NOISE.iter().any(|start| note.starts_with(start)));
    let text = notes.map(String::as_str).collect::<Vec<_>>().join(" ");
    match text.replace("error: |-", "").trim() {
        "" => failure("not ok"),
        text => failure(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(output: &str) -> Vec<String> {
        let line = |(name, result)| match result {
            TestResult::Passed => format!("+{name}"),
            TestResult::Skipped => format!("~{name}"),
            TestResult::Failed(_) => format!("-{name}"),
        };
        read(output).into_iter().map(line).collect()
    }

    #[test]
    fn points_are_read_with_their_directives() {
        let output = "1..5\r\nok 1 - a\r\nnot ok 2 b\nokay\nok 3\nok 4 - c # SKIP later\nnot ok 5 - d # TODO\n";
        assert_eq!(summary(output), ["+a", "-b", "+3", "~c", "~d"]);
    }

    #[test]
    fn a_subtest_is_part_of_its_test_and_a_suite_is_none() {
        let output = "    not ok 1 - part\nnot ok 1 - whole\n    ok 1 - a\n    not ok 2 - b\nnot ok 2 - group\n  ---\n  type: 'suite'\n  ...\n";
        assert_eq!(summary(output), ["-whole", "+group > a", "-group > b"]);
    }

    #[test]
    fn a_value_in_a_message_is_no_point() {
        assert_eq!(
            summary("not ok 1 - a\n  ---\n  actual: |\n    ok 2 - b\n  ...\n"),
            ["-a"]
        );
    }
}
