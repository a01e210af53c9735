//! The files that a run finds in its folder, and those that it must leave there.

use std::sync::Arc;

use super::reader::Reader;
use super::written::{self, Settings};
use crate::model::error::Result;
use crate::model::launch::Files;
use crate::text::decode;
use crate::text::dialogue::{Pattern, Template, Variables};

#[derive(Clone, Debug)]
pub struct ExpectedFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// `None` for a file that is not text, which is compared byte for byte.
    pub text: Option<Pattern>,
}

/// A name and a path from `files` or `writes`.
pub type Entry = (String, String);

/// Whether a name or a path holds a case's `{{values}}`.
fn depends_on_case(text: &str) -> bool {
    text.contains("{{")
}

/// A name or a path, with a case's values put in.
pub fn filled(reader: &Reader, key: &str, text: &str, row: &Variables) -> Result<String> {
    if !depends_on_case(text) {
        return Ok(text.to_owned());
    }
    reader.blame(key, Template::text(text, row))
}

fn entries(written: &Option<Settings>, of_case: bool) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (name, path) in written.iter().flatten() {
        if of_case == (depends_on_case(name) || depends_on_case(path)) {
            entries.push((name.clone(), path.0.clone()));
        }
    }
    entries
}

/// The entries that all the cases of a scenario share.
pub fn shared(written: &Option<Settings>) -> Vec<Entry> {
    entries(written, false)
}

/// The other entries, for one case.
pub fn of_case(
    reader: &Reader,
    key: &str,
    written: &Option<Settings>,
    row: &Variables,
) -> Result<Vec<Entry>> {
    let fill = |text: &str| filled(reader, key, text, row);
    let entries = entries(written, true).into_iter();
    entries
        .map(|(name, path)| Ok((fill(&name)?, fill(&path)?)))
        .collect()
}

/// Refuses a case's values in a scenario that has no table to take them from.
pub fn refuse_values(reader: &Reader, written: &written::Scenario) -> Result<()> {
    of_case(reader, "files", &written.files, &Variables::new())?;
    of_case(reader, "writes", &written.writes, &Variables::new())?;
    Ok(())
}

pub fn given(reader: &Reader, entries: &[Entry]) -> Result<Files> {
    let mut files = Files::new();
    for (name, path) in entries {
        let name = reader.inner_name("files", name)?;
        files.push((name, reader.bytes("files", path)?));
    }
    Ok(files)
}

pub fn expected(reader: &Reader, entries: &[Entry]) -> Result<Vec<ExpectedFile>> {
    let mut files = Vec::new();
    for (name, path) in entries {
        let name = reader.inner_name("writes", name)?;
        let bytes = reader.bytes("writes", path)?;
        let text = decode::readable_text(&bytes).map(|text| Pattern::of_text(&text));
        files.push(ExpectedFile { name, bytes, text });
    }
    Ok(files)
}
