//! Holds the files that a program wrote against those that it had to, and tells two runs of bytes apart.

use std::collections::HashSet;

use crate::model::outcome::{Diff, Fact, Finding, Span};
use crate::run::Record;
use crate::spec::ExpectedFile;
use crate::text::dialogue::Matching;

/// Bytes shown on each side of the first difference.
const AROUND: usize = 8;

/// `wanted` is all that the program had to write.
pub fn fault_in(
    record: &Record,
    expected: &ExpectedFile,
    wanted: &[&ExpectedFile],
    matching: Matching,
) -> Option<Finding> {
    let name = expected.name.clone();
    let folder = record.folder.as_ref();
    if folder.is_some_and(|folder| folder.path().join(&name).is_symlink()) {
        return Some(Fact::FileNotPlain { name }.into());
    }
    let Some(bytes) = folder.and_then(|folder| folder.read(&name)) else {
        return Some(match other_file(record, wanted) {
            Some(found) => Fact::FileMisnamed { name, found }.into(),
            None => Fact::FileNotWritten { name }.into(),
        });
    };
    if bytes == *expected.bytes {
        return None;
    }
    let Some(pattern) = &expected.text else {
        let (offset, diff) = first_difference(&expected.bytes, &bytes);
        let fact = Fact::WrongFileBytes {
            name,
            offset,
            expected: expected.bytes.len(),
            actual: bytes.len(),
        };
        return Some(fact.with_diff(diff));
    };
    // What lies far past the expected end would only make the comparison slow.
    let limit = record.setup.limits.output.max(2 * expected.bytes.len());
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(limit + 1)]);
    // `order` is about the output alone.
    let matching = Matching {
        any_order: false,
        ..matching
    };
    if pattern.matches(&text, matching) {
        return None;
    }
    let fact = if pattern.is_reordered_in(&text, matching) {
        Fact::WrongFileOrder { name }
    } else {
        Fact::WrongFile { name }
    };
    Some(fact.with_diff(pattern.compare(&text, matching).diff))
}

/// A file that the program made, and that nobody asked for.
fn other_file(record: &Record, wanted: &[&ExpectedFile]) -> Option<String> {
    let given = record.setup.files.iter().chain(&record.program.files);
    let mut known: HashSet<_> = given.map(|(name, _)| name).collect();
    known.extend(wanted.iter().map(|file| &file.name));
    let entries = record.folder.as_ref()?.path().read_dir().ok()?.flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let names = files.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names
        .filter(|name| !name.starts_with('.') && !known.contains(name))
        .min()
}

/// Its offset, with the bytes around it in hexadecimal.
pub fn first_difference(expected: &[u8], actual: &[u8]) -> (usize, Diff) {
    let pairs = expected.iter().zip(actual);
    let offset = pairs.take_while(|(a, b)| a == b).count();
    let side = |bytes: &[u8], other: &[u8]| {
        let shown = offset.saturating_sub(AROUND)..bytes.len().min(offset + AROUND + 1);
        let mut spans = Vec::new();
        if shown.start > 0 {
            Span::push(&mut spans, "… ", false);
        }
        for at in shown.clone() {
            if at > shown.start {
                Span::push(&mut spans, " ", false);
            }
            let differs = other.get(at) != Some(&bytes[at]);
            Span::push(&mut spans, &format!("{:02x}", bytes[at]), differs);
        }
        if shown.end < bytes.len() {
            Span::push(&mut spans, " …", false);
        }
        spans
    };
    (
        offset,
        Diff::new(side(expected, actual), side(actual, expected)),
    )
}
