//! Makes the files that were found fit for a build: decoded, under every spelling that asks for them,
//! and few enough for its folder.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::lang::files::{
    Mention, alias_of, is_code, is_header, mentions_in_code, mentions_in_line,
};
use crate::model::outcome::{Fact, Status};
use crate::model::source::{Refusal, Sources, extension_of, folder_of, name_of};
use crate::spec::Exercise;
use crate::text::decode;

/// Files and folders. The sandbox allows a build 2,000, its products included.
const MAX_ENTRIES: usize = 1500;
/// Of more headers than this, only those that something includes are kept.
const FEW_HEADERS: usize = 40;

pub fn prepare(mut sources: Sources, exercise: &Exercise) -> Result<Sources, Refusal> {
    decode_code(&mut sources, exercise);
    let named = names_in_use(&sources, exercise);
    let is_spare = |path: &String| is_header(path) && !named.contains_key(&folded_name(path));
    if sources
        .files
        .iter()
        .filter(|(path, _)| is_header(path))
        .count()
        > FEW_HEADERS
    {
        let units = &sources.units;
        sources
            .files
            .retain(|(path, _)| !is_spare(path) || units.contains(path));
    }
    add_other_spellings(&mut sources, &named);
    if count_entries(&sources) > MAX_ENTRIES {
        let most = MAX_ENTRIES;
        return Err(Refusal::new(Status::Review, Fact::TooManyFiles { most }));
    }
    Ok(sources)
}

fn decode_code(sources: &mut Sources, exercise: &Exercise) {
    let extensions: HashSet<_> = sources
        .units
        .iter()
        .map(|unit| extension_of(unit))
        .collect();
    for (path, content) in sources.files.iter_mut().chain(&mut sources.unused) {
        if !is_code(path) && !extensions.contains(&extension_of(path)) {
            continue;
        }
        let mut source = decode::source(content);
        if exercise.recipe.language.profile().needs_utf8 && str::from_utf8(&source).is_err() {
            source = String::from_utf8_lossy(&source).into_owned().into_bytes();
            let name = path.clone();
            sources.notes.push(Fact::SourceNotUtf8 { name }.into());
        }
        *content = source.into();
    }
    sources.notes.truncate(3);
}

fn folded_name(path: &str) -> String {
    name_of(path).to_lowercase()
}

/// The spellings of each name, in lower case, that the spec or the code asks for. A header has a say
/// only once something has asked for it.
fn names_in_use(sources: &Sources, exercise: &Exercise) -> HashMap<String, BTreeSet<String>> {
    let mut unread = Vec::new();
    let mut headers: HashMap<String, Vec<_>> = HashMap::new();
    for (path, content) in sources.files.iter().chain(&exercise.recipe.provided) {
        if is_header(path) && !sources.units.contains(path) {
            headers
                .entry(folded_name(path))
                .or_default()
                .push((path, content));
        } else if is_code(path) || sources.units.contains(path) {
            unread.extend(mentions_in_code(path, content));
        }
    }
    for driver in exercise.scenarios.iter().flat_map(|one| &one.driver) {
        unread.extend(mentions_in_code(&driver.name, driver.source.as_bytes()));
    }
    let commands = exercise.recipe.commands.iter();
    let commands = commands.flat_map(|commands| commands.run.iter().chain(&commands.build));
    for command in commands.chain(&exercise.recipe.flags) {
        unread.extend(mentions_in_line(command));
    }

    let mut named: HashMap<String, BTreeSet<String>> = HashMap::new();
    while let Some(Mention { name, is_own }) = unread.pop() {
        for (path, content) in headers.remove(&folded_name(&name)).unwrap_or_default() {
            unread.extend(mentions_in_code(path, content));
        }
        let spellings = named.entry(folded_name(&name)).or_default();
        if is_own && !exercise.recipe.provides(&name) {
            spellings.insert(name);
        }
    }
    named
}

/// On the student's Windows or macOS, `Stack.h` is `stack.h`.
fn add_other_spellings(sources: &mut Sources, named: &HashMap<String, BTreeSet<String>>) {
    const MAX_SPELLINGS: usize = 4;
    let files = sources.files.iter();
    let present: HashSet<_> = files.map(|(path, _)| name_of(path)).collect();
    let mut aliases = Vec::new();
    for (path, content) in sources.files.iter().take(MAX_ENTRIES) {
        let spellings = named.get(&folded_name(path)).into_iter().flatten();
        for spelling in spellings.take(MAX_SPELLINGS) {
            if !present.contains(spelling.as_str()) {
                let alias = format!("{}{spelling}", folder_of(path));
                aliases.push((alias, alias_of(path, content).into()));
            }
        }
    }
    sources.files.append(&mut aliases);
}

fn count_entries(sources: &Sources) -> usize {
    let mut folders = HashSet::new();
    for (path, _) in &sources.files {
        let mut folder = folder_of(path);
        while !folder.is_empty() && folders.len() <= MAX_ENTRIES && folders.insert(folder) {
            folder = folder_of(folder.trim_end_matches('/'));
        }
    }
    sources.files.len() + folders.len()
}
