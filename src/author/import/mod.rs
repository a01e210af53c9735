//! Turns the tests that a course already has into scenarios.

mod classroom;
mod pairs;
#[cfg(test)]
mod tests;
mod vpl;

use std::path::Path;

use serde_yaml::{Mapping, Value};

use crate::grade::submission::junk;
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::{Message, message};
use crate::model::source::name_of;
use crate::text::decode;

/// Where the tests go in the new assignment.
const FOLDER: &str = "tests";
const MAX_FILES: usize = 5000;
const MAX_BYTES: u64 = 200 << 20;
const MAX_ID: usize = 40;

#[derive(Debug, Default)]
pub struct Imported {
    pub scenarios: Vec<NewScenario>,
    /// Named from the assignment's folder.
    pub files: Files,
    /// What could not be carried over.
    pub notes: Vec<Message>,
}

/// A scenario on its way into a spec.
#[derive(Clone, Debug)]
pub struct NewScenario {
    pub id: String,
    keys: Mapping,
    /// The `output` to fall back on if the solution fails the first.
    lenient_output: Option<String>,
}

impl NewScenario {
    pub fn new(id: &str) -> Self {
        Self {
            id: id.to_owned(),
            keys: Mapping::new(),
            lenient_output: None,
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.keys.insert(key.into(), value.into());
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.set(key, value);
        self
    }

    pub fn named_after(self, function: &str) -> Self {
        Self {
            id: Imported::default().titled(function).id,
            ..self
        }
    }

    /// Returns whether there was a more lenient reading.
    pub fn relax(&mut self) -> bool {
        let output = self.lenient_output.take();
        output.map(|output| self.set("output", output)).is_some()
    }

    /// As an item of a YAML list.
    pub fn as_item(&self) -> String {
        let mut keys = Mapping::from_iter([("id".into(), self.id.as_str().into())]);
        keys.extend(self.keys.clone());
        serde_yaml::to_string(&[keys]).unwrap_or_default()
    }
}

impl Imported {
    /// Starts a scenario with this title, and an id that no other has.
    fn titled(&self, title: &str) -> NewScenario {
        let words = title.split(|c: char| !c.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let stem: String = words
            .join("-")
            .to_lowercase()
            .chars()
            .take(MAX_ID)
            .collect();
        let stem = match stem.trim_end_matches('-') {
            "" | "memory" | "leaks" | "warnings" | "races" => "test",
            stem => stem,
        };
        let numbered = (2..).map(|nth| format!("{stem}-{nth}"));
        let mut ids = [stem.to_owned()].into_iter().chain(numbered);
        let id = ids.find(|id| self.scenarios.iter().all(|other| other.id != *id));
        let mut scenario = NewScenario::new(&id.unwrap_or_default());
        if !title.trim().is_empty() && title.trim() != scenario.id {
            scenario.set("title", title.trim());
        }
        scenario
    }

    pub fn needs_framework(&self) -> bool {
        self.scenarios
            .iter()
            .any(|one| one.keys.contains_key("tests"))
    }

    /// Whether a file of the solution is in fact one of these tests.
    pub fn holds(&self, path: &str, content: &[u8]) -> bool {
        let mut files = self.files.iter();
        files.any(|(name, own)| name_of(name) == name_of(path) && **own == *content)
    }
}

/// `solution` tells a folder of tests from a project that holds both.
pub fn read(path: &Path, solution: &Path) -> Result<Imported> {
    let path = &path
        .canonicalize()
        .map_err(|cause| Error::unreadable(path, cause))?;
    let named = |file: &Path, name| {
        file.file_name()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    let inside = [
        vpl::FILE,
        classroom::FILE,
        ".github/classroom/autograding.json",
    ];
    let mut known = inside.iter().map(|name| path.join(name));
    let file = known.find(|file| file.is_file()).unwrap_or(path.clone());
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let imported = if file.is_file() && extension == "cases" {
        vpl::import(&text_of(&file)?)
    } else if file.is_file() && extension == "json" {
        let folder = file.parent().unwrap_or(path);
        let root = folder.ancestors().find(|above| named(above, ".github"));
        let repository = files_under(root.and_then(Path::parent).unwrap_or(folder))?;
        classroom::import(&text_of(&file)?, &repository).map_err(Error::call)?
    } else {
        let mut files = files_under(path)?;
        if pairs::are_among(&files) {
            pairs::import(&files).map_err(Error::call)?
        } else {
            if solution
                .canonicalize()
                .is_ok_and(|solution| solution.starts_with(path))
            {
                files.retain(|(name, _)| is_of_tests(name));
            }
            of_framework(files, path.is_file())
        }
    };
    if imported.scenarios.is_empty() {
        let notes: Vec<_> = imported
            .notes
            .iter()
            .filter_map(|note| note.args.get("name").cloned())
            .collect();
        let path = path.to_string_lossy();
        return Err(Error::call(match notes.is_empty() {
            true => message!("import-no-tests", path = path),
            false => message!("import-none-fits", path = path, names = notes),
        }));
    }
    Ok(imported)
}

/// In a project that holds the solution too.
fn is_of_tests(path: &str) -> bool {
    let mut parts = path.split(['/', '_', '-', '.']);
    let stem = name_of(path).split('.').next().unwrap_or_default();
    parts.any(|part| matches!(&*part.to_lowercase(), "test" | "tests" | "conftest"))
        || stem.ends_with("Test")
        || stem.ends_with("Tests")
}

/// The spec tells which framework the files are for.
fn of_framework(files: Files, is_one_file: bool) -> Imported {
    let target = match &files[..] {
        [] => return Imported::default(),
        [(name, _)] if is_one_file => format!("{FOLDER}/{name}"),
        _ => format!("{FOLDER}/"),
    };
    Imported {
        scenarios: vec![NewScenario::new("tests").with("tests", target)],
        files: files
            .into_iter()
            .map(|(name, content)| (placed(&name), content))
            .collect(),
        notes: Vec::new(),
    }
}

fn placed(name: &str) -> String {
    format!("{FOLDER}/{}", name.strip_prefix("tests/").unwrap_or(name))
}

fn text_of(file: &Path) -> Result<String> {
    let bytes = std::fs::read(file).map_err(|cause| Error::unreadable(file, cause))?;
    let text = decode::text(&bytes)
        .ok_or_else(|| Error::spec(file.to_string_lossy(), message!("not-utf8")))?;
    Ok(text.replace("\r\n", "\n"))
}

/// Named from the folder, or by its own name if it is a file. Hidden files and caches are left out.
fn files_under(root: &Path) -> Result<Files> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || junk::is_junk_folder(&name))
    };
    let (mut files, mut size) = (Files::new(), 0);
    let walk = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(is_wanted) {
        let entry = entry.map_err(|cause| Error::unreadable(root, cause))?;
        let (path, true) = (entry.path(), entry.path().is_file()) else {
            continue;
        };
        size += path.metadata()?.len();
        if files.len() == MAX_FILES || size > MAX_BYTES {
            let (path, mib) = (root.to_string_lossy(), MAX_BYTES >> 20);
            return Err(Error::call(message!(
                "import-too-large",
                path = path,
                most = MAX_FILES,
                mib = mib
            )));
        }
        let name = match entry.depth() {
            0 => Path::new(entry.file_name()),
            _ => path.strip_prefix(root).unwrap_or(path),
        };
        let content = std::fs::read(path).map_err(|cause| Error::unreadable(path, cause))?;
        files.push((name.to_string_lossy().into_owned(), content.into()));
    }
    Ok(files)
}

/// A hole for a regular expression, whose own `/` must not end it.
fn regex_hole(regex: &str) -> String {
    format!("{{{{/{}/}}}}", regex.replace("/}}", "[/]}}"))
}

/// A regular expression for the whole output, from one that is looked for in it. Only an anchor at
/// either end has a meaning; under `is_multiline`, that of a line's.
fn searching(regex: &str, is_multiline: bool) -> String {
    let (before, regex) = match (regex.strip_prefix('^'), is_multiline) {
        (Some(rest), true) => (r"(?s:.*\n)?", rest),
        (Some(rest), false) => ("", rest),
        (None, _) => ("(?s:.*)", regex),
    };
    let (regex, after) = match (regex.strip_suffix('$'), is_multiline) {
        (Some(rest), _) if rest.ends_with('\\') => (regex, "(?s:.*)"),
        (Some(rest), true) => (rest, r"(?s:\n.*)?"),
        (Some(rest), false) => (rest, r"\n?"),
        (None, _) => (regex, "(?s:.*)"),
    };
    // The matcher knows no boundary but that of ASCII words.
    format!("{before}(?:{}){after}", regex.replace(r"\b", r"(?-u:\b)"))
}
