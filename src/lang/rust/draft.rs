//! The crates that a new spec should allow, from those that its solution uses.

use std::collections::BTreeMap;

use crate::lang::Draft;
use crate::model::launch::Files;
use crate::model::source::File;

pub fn add_crates(draft: &mut Draft, solution: &[File], stand_ins: &Files) {
    let manifest = solution.iter().find(|file| file.name() == "Cargo.toml");
    let manifest = manifest
        .and_then(|file| file.text().parse::<toml::Table>().ok())
        .unwrap_or_default();
    let mut wanted = BTreeMap::new();
    for (name, value) in manifest
        .get("dependencies")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flatten()
    {
        let version = value.as_str().or_else(|| value.get("version")?.as_str());
        wanted.insert(name.as_str(), version.unwrap_or("*"));
    }
    let uses = |name: &str| {
        solution
            .iter()
            .any(|file| file.text().contains(&format!("{name}::")))
    };
    if uses("rand") {
        wanted.entry("rand").or_insert("*");
    }
    for (file, content) in stand_ins {
        if let Some(name) = file.strip_suffix(".rs")
            && (uses(name) || wanted.contains_key(name))
        {
            wanted.insert(name, file);
            draft.files.push((file.clone(), content.clone()));
        }
    }
    if !wanted.is_empty() {
        let pairs: Vec<_> = wanted
            .iter()
            .map(|(name, value)| format!("{name}: {value:?}"))
            .collect();
        draft.keys.push(format!("crates: {{{}}}", pairs.join(", ")));
    }
}
