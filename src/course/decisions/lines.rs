//! Ties a comment to the text of its lines, so that it follows them into another version of the file.

use super::log::{Seen, digest};
use crate::model::outcome::class::{Source, Work};
use crate::model::outcome::decision::Decision;
use crate::model::source::name_of;

/// The file that a comment names, or else the main one.
fn source<'a>(work: Option<&'a Work>, decision: &Decision) -> Option<&'a Source> {
    let mut sources = work?.sources.iter();
    let Some(file) = &decision.file else {
        return sources.next();
    };
    let exact = sources.clone().find(|source| source.name == *file);
    exact.or_else(|| sources.find(|source| name_of(&source.name).eq_ignore_ascii_case(file)))
}

/// The digest of the comment's file and the text of its lines, if they exist.
pub fn quote(work: Option<&Work>, decision: &Decision) -> Option<(String, String)> {
    let (source, first) = (source(work, decision)?, decision.line? as usize);
    let last = decision.last_line.map_or(first, |last| last as usize);
    let lines: Vec<_> = source.text.lines().collect();
    let quoted = lines.get(first.checked_sub(1)?..last)?;
    Some((digest(&source.text), quoted.join("\n")))
}

/// Moves the comment to where its lines now are. False if they are gone, or could be in two places.
pub fn follow(work: Option<&Work>, decision: &mut Decision, seen: &Seen) -> bool {
    let (Some(work), Some(quote)) = (work, &seen.quote) else {
        return false;
    };
    let named = source(Some(work), decision);
    let is_unchanged = |source: &&Source| Some(digest(&source.text)) == seen.source;
    if named.is_some_and(|source| is_unchanged(&source)) {
        return true;
    }
    if let Some(renamed) = work.sources.iter().find(is_unchanged) {
        decision.file = Some(renamed.name.clone());
        return true;
    }
    let wanted: Vec<_> = quote.split('\n').map(squeezed).collect();
    let places_in = |source: &Source| {
        let lines: Vec<_> = source.text.lines().map(squeezed).collect();
        let starts = (1..).zip(lines.windows(wanted.len()));
        let matching = starts.filter(|(_, window)| *window == wanted);
        let places = matching.map(|(line, _)| (source.name.clone(), line));
        places.collect::<Vec<(String, u32)>>()
    };
    let mut places = named.map(places_in).unwrap_or_default();
    if places.is_empty() {
        places = work.sources.iter().flat_map(places_in).collect();
    }
    let [(file, line)] = &places[..] else {
        return false;
    };
    decision.file = Some(file.clone());
    decision.line = Some(*line);
    decision.last_line = (wanted.len() > 1).then(|| line + wanted.len() as u32 - 1);
    // A lone brace or a blank line is in every program, and tells nothing of where the comment belongs.
    quote.contains(char::is_alphanumeric)
}

fn squeezed(line: &str) -> String {
    line.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::decisions::samples::work;

    /// Where a comment on these lines of `a`, `b`, `}` goes in `text`.
    fn followed(first: u32, last: Option<u32>, text: &str) -> Option<(u32, Option<u32>)> {
        let mut decision = Decision {
            line: Some(first),
            last_line: last,
            ..Decision::default()
        };
        let (source, quote) = quote(Some(&work("a\nb\n}\n")), &decision).unzip();
        let seen = Seen {
            source,
            quote,
            ..Seen::default()
        };
        let is_found = follow(Some(&work(text)), &mut decision, &seen);
        is_found.then(|| (decision.line.unwrap(), decision.last_line))
    }

    #[test]
    fn a_comment_follows_its_lines_where_that_leaves_no_doubt() {
        assert_eq!(followed(3, None, "a\nb\n}\n"), Some((3, None)));
        assert_eq!(followed(2, None, "new\r\na\r\n\tb \r\n"), Some((3, None)));
        assert_eq!(followed(1, Some(2), "b\na\nb\n"), Some((2, Some(3))));
        assert_eq!(followed(2, None, "a\nc\n}\n"), None);
        assert_eq!(followed(2, None, "b\nb\n"), None);
        assert_eq!(followed(3, None, "x\ny\n}\n"), None);
    }
}
