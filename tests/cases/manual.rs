//! Runs each YAML example of the manual, as it is printed there. `tests/manual/PAGE.toml` supplies what
//! the page leaves out: a right solution, and the files that the example names.

use std::collections::BTreeMap;
use std::fs;

use libtest_mimic::Trial;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::programs::shared_cache;
use crate::support::{Desk, blocks, repository};
use crate::{bareme, test};

/// The README describes the keys.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fixture {
    exercise: String,
    files: BTreeMap<String, String>,
    at_top: bool,
    saved_as: Option<String>,
    command: Option<String>,
    needs: Option<String>,
    tested_by: Option<String>,
}

pub fn tests() -> Vec<Trial> {
    let mut tests = Vec::new();
    for entry in fs::read_dir(repository().join("docs")).unwrap() {
        let path = entry.unwrap().path();
        let Some(page) = path
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .strip_suffix(".md")
        else {
            continue;
        };
        let blocks = blocks(&fs::read_to_string(&path).unwrap());
        let fixtures = fs::read_to_string(repository().join(format!("tests/manual/{page}.toml")));
        let fixtures: BTreeMap<String, Fixture> =
            toml::from_str(&fixtures.unwrap_or_default()).unwrap();
        let yaml = blocks.iter().filter(|(language, _)| language == "yaml");
        for example in yaml.flat_map(|(_, text)| examples(text)) {
            let name = name_of(&example);
            let (fixture, blocks) = (fixtures.get(&name).cloned(), blocks.clone());
            if fixture.as_ref().is_some_and(|one| one.tested_by.is_some()) {
                continue;
            }
            let needs_a_tool = fixture.as_ref().is_some_and(|one| one.needs.is_some());
            let absent = format!("tests/manual/{page}.toml has no table [{name}]");
            let run = move || fixture.expect(&absent).run(example, &blocks);
            tests
                .push(test(format!("manual::{page}::{name}"), run).with_ignored_flag(needs_a_tool));
        }
    }
    tests
}

/// The scenarios of a block that holds nothing else may be of unrelated programs, so each stands alone.
fn examples(block: &str) -> Vec<Value> {
    let example: Value = serde_yaml::from_str(block).unwrap();
    match (example.as_object(), example["scenarios"].as_array()) {
        (Some(keys), Some(scenarios)) if keys.len() == 1 => scenarios
            .iter()
            .map(|one| json!({"scenarios": [one]}))
            .collect(),
        _ => vec![example],
    }
}

/// Its first id, or else its keys.
fn name_of(example: &Value) -> String {
    let lists = ["exercises", "scenarios", "rules", "behaviours"];
    let mut ids = [&example["id"]]
        .into_iter()
        .chain(lists.map(|list| &example[list][0]["id"]));
    if let Some(id) = ids.find_map(Value::as_str) {
        return id.to_owned();
    }
    let mapping = example.as_object().or(example[0].as_object()).unwrap();
    let mut keys: Vec<_> = mapping.keys().cloned().collect();
    keys.sort();
    keys.join("-")
}

impl Fixture {
    fn run(&self, example: Value, blocks: &[(String, String)]) {
        let desk = Desk::new();
        for (_, text) in blocks {
            // A listing whose first line is a comment that starts with its file's name.
            if let ["//" | "#", name] = text.split_whitespace().take(2).collect::<Vec<_>>()[..] {
                let name = name.trim_end_matches(['.', ':']);
                if name.contains('.') {
                    desk.write(name, text);
                }
            }
        }
        for (name, content) in &self.files {
            desk.write(name, content);
        }
        let mut spec = json!({"version": 1, "reference": "reference"});
        let mut exercise = json!({"id": "ex", "points": 10});
        extend(&mut exercise, serde_yaml::from_str(&self.exercise).unwrap());
        match &self.saved_as {
            Some(name) => {
                desk.write(name, example.to_string());
                spec["wrong"] = json!("wrong");
            }
            None if self.at_top || example.get("version").is_some() => extend(&mut spec, example),
            None => extend(&mut exercise, example),
        }
        if spec.get("exercises").is_none() {
            spec["exercises"] = json!([exercise]);
        }
        desk.write("assignment.yaml", spec.to_string());
        bareme(
            &desk,
            self.command.as_deref().unwrap_or("verify . --seeds 1"),
        )
        .env("XDG_CACHE_HOME", shared_cache())
        .assert()
        .success();
    }
}

fn extend(mapping: &mut Value, more: Value) {
    for (key, value) in more.as_object().into_iter().flatten() {
        mapping[key] = value.clone();
    }
}
