//! Looks up what a compiler or a runtime said in the language's table of known causes.

use regex::Regex;

use crate::lang;
use crate::lang::repair::KnownCause;
use crate::model::outcome::{Cause, Fact, Finding, excerpt, quoted};
use crate::model::source::{Sources, name_of};

/// Lines of the compiler's own text that are kept after a known cause.
const RAW_LINES: usize = 5;
const MAX_QUOTED: usize = 200;
/// A shorter name is one letter away from many others.
const LONG_NAME: usize = 5;

pub fn cause_at(cause: impl Into<Fact>, file: &str, line: u32, source: &str) -> Finding {
    let quote = quoted(line, &excerpt(line_of(source, line), MAX_QUOTED));
    cause.into().at(file, Some(line)).with_detail(&quote)
}

fn line_of(source: &str, line: u32) -> &str {
    source
        .lines()
        .nth((line as usize).wrapping_sub(1))
        .unwrap_or_default()
}

/// The cause behind what a tool `said` of a line.
pub fn look_up(said: &str, file: &str, line: u32, source: &str) -> Option<Finding> {
    look_up_in(&Sources::default(), said, file, line, source)
}

/// The same, with the causes that lie in the name of one of these files.
pub fn look_up_in(
    sources: &Sources,
    said: &str,
    file: &str,
    line: u32,
    source: &str,
) -> Option<Finding> {
    let said = said.replace(['‘', '’'], "'");
    let rows = lang::of_code(file)?.known_causes();
    rows.iter().find_map(|row| {
        let cause = fit(row, &said, file, line, source)?;
        let (Some(ending), Fact::KnownCause { name, .. }) = (row.own_file, &cause.fact) else {
            return Some(cause);
        };
        let mut files = sources.files.iter();
        files
            .any(|(path, _)| name_of(path).strip_suffix(ending) == Some(name))
            .then_some(cause)
    })
}

/// The cause of an error that a tool other than the compiler placed in its own way.
fn look_up_unplaced(sources: &Sources, said: &str) -> Option<Finding> {
    let rows = lang::of_file(sources.main())?.known_causes();
    rows.iter().find_map(|row| {
        let found = Regex::new(row.said).ok()?.captures(said)?;
        let (file, line) = (found.name("file")?.as_str(), found.name("line")?.as_str());
        fit(row, said, file, line.parse().ok()?, &sources.text(file)?)
    })
}

fn fit(row: &KnownCause, said: &str, file: &str, mut line: u32, source: &str) -> Option<Finding> {
    let in_said = Regex::new(row.said).ok()?.captures(said)?;
    let name = in_said.name("name").map_or("", |name| name.as_str());
    let on_line = Regex::new(&row.line.replace("$name", &regex::escape(name))).ok()?;
    let is_complete = |text: &str| text.trim_end().ends_with([';', '{', '}']);
    let text = line_of(source, line);
    let is_above = if row.line.is_empty() {
        is_complete(text)
    } else {
        !on_line.is_match(text)
    };
    if row.may_be_above && is_above {
        let above = (1..line)
            .rev()
            .take(5)
            .find(|&above| !line_of(source, above).trim().is_empty());
        line = above
            .filter(|&above| !row.line.is_empty() || !is_complete(line_of(source, above)))
            .unwrap_or(line);
    }
    let in_line = on_line.captures(line_of(source, line))?;
    if row
        .unless
        .is_some_and(|unless| Regex::new(unless).is_ok_and(|unless| unless.is_match(source)))
    {
        return None;
    }
    let group = |name| {
        in_said
            .name(name)
            .or(in_line.name(name))
            .map_or("", |group| group.as_str())
    };
    if row.cause == Cause::MisspeltName && !is_likely_meant(group("name"), group("other"), source) {
        return None;
    }
    let other = row.other.map(|other| other.replace("$name", group("name")));
    Some(cause_at(
        row.cause
            .about(group("name"), other.as_deref().unwrap_or(group("other"))),
        file,
        line,
        source,
    ))
}

/// A tool offers the nearest of all the library's names, such as `getw` for `setw`.
fn is_likely_meant(written: &str, offered: &str, source: &str) -> bool {
    let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    let letters = |name: &str| {
        let mut letters = Vec::from_iter(name.to_lowercase().chars().filter(|c| *c != '_'));
        letters.sort_unstable();
        letters
    };
    let is_a_slip = written.len() >= LONG_NAME
        && written.chars().next() == offered.chars().next()
        && strsim::damerau_levenshtein(written, offered) == 1;
    is_a_slip
        || letters(written) == letters(offered)
        || offered.ends_with(&format!("::{written}"))
        || words.any(|word| word == offered)
}

/// Names the cause of a build's first error, and cuts the compiler's own text down to that error.
pub fn explain_build(sources: &Sources, findings: &mut Vec<Finding>) {
    // A hint has the cause already, where the compiler sees only its effects.
    if findings
        .iter()
        .any(|finding| finding.fact.is_hint() || finding.fact.cause().is_some())
    {
        return;
    }
    let Some(failure) = findings
        .iter_mut()
        .find(|finding| finding.fact == Fact::BuildFailed)
    else {
        return;
    };
    if let Some(cause) = failure
        .detail
        .as_ref()
        .and_then(|said| look_up_unplaced(sources, said))
    {
        return findings.insert(0, cause);
    }
    let (Some(file), Some(line), Some(detail)) = (&failure.file, failure.line, &failure.detail)
    else {
        return;
    };
    let mut lines = detail.lines();
    let first = lines.next().into_iter();
    let error: Vec<_> = first
        .chain(lines.take_while(|line| {
            !line.starts_with("error")
                && !line.contains(": error: ")
                && !line.contains(": warning: ")
        }))
        .collect();
    let source = sources.text(file).unwrap_or_default();
    if let Some(cause) = look_up(&error.join("\n"), file, line, &source) {
        // A traceback ends on its cause, and a compiler starts with it.
        let is_short = error.len() <= RAW_LINES + 2;
        failure.detail = Some(error[..if is_short { error.len() } else { RAW_LINES }].join("\n"));
        findings.insert(0, cause);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_well_formed() {
        for row in lang::NAMED
            .iter()
            .flat_map(|language| language.known_causes())
        {
            for pattern in [row.said, row.line, row.unless.unwrap_or_default()] {
                assert!(Regex::new(pattern).is_ok(), "{pattern}");
            }
        }
    }
}
