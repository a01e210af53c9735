//! The manual and the committed schema stay true.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::support::{BAREME, Desk, blocks, repository};

/// Every kind of check has these, and one example of each is enough.
const SHARED_KEYS: [&str; 6] = ["id", "title", "weight", "cap", "hint", "hidden"];

fn page(name: &str) -> String {
    std::fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

#[test]
fn the_committed_schema_is_current() {
    let printed = Desk::new().bareme("schema").output().unwrap().stdout;
    assert!(
        printed == page("assignment.schema.json").as_bytes(),
        "run: bareme schema > docs/assignment.schema.json"
    );
}

#[test]
fn the_commands_of_the_tutorial_print_what_it_shows() {
    let desk = Desk::new();
    let path = format!(
        "{}:{}",
        Path::new(BAREME).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut printed = String::new();
    for (language, text) in blocks(&page("tutorial.md")) {
        if language == "sh" {
            let output = desk
                .command("sh")
                .args(["-ec", &text])
                .env("PATH", &path)
                .output()
                .unwrap();
            printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(output.status.success(), "{text}\n{printed}");
        } else {
            assert!(printed.contains(text.trim_end()), "{text}\n{printed}");
        }
    }
    assert!(printed.contains("15 / 20"));
}

/// The mapping that a part of the schema stands for, alone or as a list's item.
fn mapping_of(schema: &Value) -> Option<&str> {
    let inner = [&schema["items"], &schema["anyOf"][0]];
    schema["$ref"]
        .as_str()
        .and_then(|path| path.rsplit('/').next())
        .or_else(|| {
            inner
                .into_iter()
                .filter(|inner| inner.is_object())
                .find_map(mapping_of)
        })
}

fn collect_keys(
    definitions: &Value,
    mapping: &str,
    example: &Value,
    keys: &mut BTreeSet<(String, String)>,
) {
    let Some(properties) = definitions[mapping]["properties"].as_object() else {
        return;
    };
    example
        .as_array()
        .into_iter()
        .flatten()
        .for_each(|item| collect_keys(definitions, mapping, item, keys));
    for (key, value) in example.as_object().into_iter().flatten() {
        let schema = properties
            .get(key)
            .unwrap_or_else(|| panic!("{mapping} has no key {key}"));
        keys.insert((mapping.to_owned(), key.clone()));
        mapping_of(schema)
            .into_iter()
            .for_each(|inner| collect_keys(definitions, inner, value, keys));
    }
}

#[test]
fn the_reference_explains_every_key_with_an_example() {
    let schema: Value = serde_json::from_str(&page("assignment.schema.json")).unwrap();
    let mut definitions = schema["definitions"].clone();
    definitions["Assignment"] = schema;
    let (page, mut shown) = (page("specs.md"), BTreeSet::new());
    for (_, text) in blocks(&page) {
        let example: Value = serde_yaml::from_str(&text).unwrap();
        let mapping = if example.get("version").is_some() {
            "Assignment"
        } else {
            "Exercise"
        };
        collect_keys(&definitions, mapping, &example, &mut shown);
    }
    let tables: String = page.lines().filter(|line| line.starts_with('|')).collect();
    for (mapping, definition) in definitions.as_object().unwrap() {
        let is_check = definition["properties"].get("weight").is_some();
        for key in definition["properties"]
            .as_object()
            .into_iter()
            .flat_map(|properties| properties.keys())
        {
            let owner = if is_check && SHARED_KEYS.contains(&key.as_str()) {
                "Scenario"
            } else {
                mapping
            };
            assert!(
                shown.contains(&(owner.to_owned(), key.clone())),
                "no example of {mapping} > {key}"
            );
            assert!(
                tables.contains(&format!("`{key}`")),
                "no explanation of {mapping} > {key}"
            );
        }
    }
}
