//! What a resubmission changed of a student's sources.

use std::collections::BTreeSet;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::model::outcome::class::Source;
use crate::report::safe;

const CONTEXT_LINES: usize = 2;
/// Past this, the difference is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct ChangedFile {
    pub name: String,
    /// Each with its class, and led by its sign.
    pub lines: Vec<(&'static str, String)>,
}

pub fn changed_files(earlier: &[Source], present: &[Source]) -> Vec<ChangedFile> {
    let names: BTreeSet<_> = earlier.iter().chain(present).map(|one| &one.name).collect();
    let text = |sources: &[Source], name: &String| {
        let source = sources.iter().find(|one| one.name == *name);
        source.map_or(String::new(), |one| one.text.replace("\r\n", "\n"))
    };
    let files = names.into_iter().map(|name| ChangedFile {
        name: safe::line(name),
        lines: difference(&text(earlier, name), &text(present, name)),
    });
    files.filter(|file| !file.lines.is_empty()).collect()
}

fn difference(earlier: &str, present: &str) -> Vec<(&'static str, String)> {
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(earlier, present);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        if !lines.is_empty() {
            lines.push(("quiet", "  …".to_owned()));
        }
        for change in hunk
            .iter()
            .flat_map(|operation| diff.iter_changes(operation))
        {
            let (class, sign) = match change.tag() {
                ChangeTag::Delete => ("removed", '-'),
                ChangeTag::Insert => ("added", '+'),
                ChangeTag::Equal => ("quiet", ' '),
            };
            lines.push((
                class,
                format!("{sign} {}", safe::text(change.value().trim_end())),
            ));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_changed_files_are_shown_whatever_their_line_endings() {
        let source = |name: &str, text: &str| Source {
            name: name.into(),
            text: text.into(),
        };
        let earlier = [source("a.c", "1\n2\n"), source("b.c", "1\r\n")];
        let files = changed_files(&earlier, &[source("a.c", "1\n3\n"), source("b.c", "1\n")]);
        let lines: Vec<_> = files
            .iter()
            .flat_map(|file| &file.lines)
            .map(|line| &line.1)
            .collect();
        assert_eq!(lines, ["  1", "- 2", "+ 3"]);
    }
}
