//! Drafts an assignment from a solution: its programs, and how each builds.

use super::import::{Imported, NewScenario};
use crate::grade::submission::Submission;
use crate::lang;
use crate::model::error::{Error, Result};
use crate::model::launch::Files;
use crate::model::messages::{Lang, message, say};
use crate::model::source::{File, extension_of};
use crate::spec::{self, FILE_NAME, SpecFolder, bundled_names};

const SCHEMA_FILE: &str = "assignment.schema.json";
const POINTS: usize = 20;
const EXERCISE_START: &str = "\n  - id: ";
const NO_SCENARIOS: &str = "    scenarios: []\n";

/// A new assignment, whose exercises have no scenario yet.
pub struct Scaffold {
    pub files: Files,
    /// For each exercise: whether its solution has no `main`.
    pub have_only_functions: Vec<bool>,
}

/// One program of the solution: its exercise's id, and the keys that say how to build it.
struct NewExercise {
    id: String,
    keys: Vec<String>,
    has_only_functions: bool,
}

pub fn draft(title: &str, solution: &Submission, tests: &Imported, lang: Lang) -> Result<Scaffold> {
    let mut solution = solution.files.clone();
    solution.retain(|file| !tests.holds(&file.path, &file.content));
    let in_reference = |file: &File| (format!("reference/{}", file.path), file.content.clone());
    let mut files: Files = solution.iter().map(in_reference).collect();
    files.extend(tests.files.iter().cloned());
    let programs = programs(&solution, tests, &mut files)?;
    if programs.len() > 1 && !tests.scenarios.is_empty() {
        let names = Vec::from_iter(programs.iter().map(|program| &program.id));
        return Err(Error::call(message!(
            "import-several-programs",
            names = names
        )));
    }
    let mut spec = format!(
        "# yaml-language-server: $schema={SCHEMA_FILE}\nversion: 1\ntitle: {}\npoints: {POINTS}\nreference: reference\nwrong: wrong\n\nexercises:\n",
        quoted(title)
    );
    for (index, NewExercise { id, keys, .. }) in programs.iter().enumerate() {
        let points = POINTS / programs.len() + usize::from(index < POINTS % programs.len());
        spec += &format!("  - id: {}\n    points: {points}\n", quoted(id));
        spec.extend(keys.iter().map(|key| format!("    {key}\n")));
        spec += &format!(
            "    # {}\n{NO_SCENARIOS}",
            say!(lang, "new-scenarios-comment")
        );
    }
    let texts = [
        (FILE_NAME, spec),
        (SCHEMA_FILE, spec::schema()),
        ("wrong/README.md", say!(lang, "new-wrong-readme") + "\n"),
    ];
    files.extend(texts.map(|(name, text)| (name.to_owned(), text.as_bytes().into())));
    Ok(Scaffold {
        files,
        have_only_functions: programs.iter().map(|one| one.has_only_functions).collect(),
    })
}

/// A spec from [`draft`], with these scenarios for an exercise that has none.
pub fn with_scenarios(spec: &str, exercise: usize, scenarios: &[NewScenario]) -> String {
    let start = spec.match_indices(EXERCISE_START).nth(exercise);
    let (before, own) = spec.split_at(start.map_or(spec.len(), |(at, _)| at));
    let mut list = "    scenarios:\n".to_owned();
    for scenario in scenarios {
        for line in scenario.as_item().split_inclusive('\n') {
            list.extend([if line == "\n" { "" } else { "      " }, line]);
        }
    }
    [before, &own.replacen(NO_SCENARIOS, &list, 1)].concat()
}

/// A YAML scalar, in quotes only if it needs them.
fn quoted(text: &str) -> String {
    let plain = serde_yaml::to_string(text)
        .unwrap_or_default()
        .trim_end()
        .to_owned();
    if plain.contains('\n') {
        serde_json::json!(text).to_string()
    } else {
        plain
    }
}

fn programs(solution: &[File], tests: &Imported, files: &mut Files) -> Result<Vec<NewExercise>> {
    let mut found: Vec<NewExercise> = Vec::new();
    for draft in lang::drafts(solution, &stand_ins()) {
        let mut id = id_for(draft.root);
        if found.iter().any(|other| other.id == id) {
            id += &format!("-{}", found.len() + 1);
        }
        // A framework's files may import the solution by its name.
        let source = if draft.is_alone && !tests.needs_framework() {
            format!("*.{}", extension_of(&draft.root.path))
        } else {
            globset::escape(&draft.root.path)
        };
        let mut keys = Vec::from_iter(draft.language.map(|name| format!("language: {name}")));
        keys.push(format!("source: {}", quoted(&source)));
        let has_only_functions = draft.has_only_functions();
        keys.extend(draft.keys);
        found.push(NewExercise {
            id,
            keys,
            has_only_functions,
        });
        for file in draft.files {
            if !files.contains(&file) {
                files.push(file);
            }
        }
    }
    if found.is_empty() {
        return Err(Error::call(message!("new-no-program")));
    }
    Ok(found)
}

fn id_for(root: &File) -> String {
    let plain = |c: char| if c.is_alphanumeric() { c } else { '-' };
    let stem = root.name().split('.').next().unwrap_or_default();
    let stem: String = stem.chars().map(plain).take(30).collect();
    match stem.trim_matches('-') {
        "" => "main".to_owned(),
        id => id.to_owned(),
    }
}

/// The files of the bundled assignments, among which a course's library may be.
fn stand_ins() -> Files {
    let mut files = Files::new();
    for folder in bundled_names().into_iter().map(SpecFolder::Bundled) {
        for name in folder.matching("*").unwrap_or_default() {
            if let Ok(content) = folder.read(&name) {
                files.push((name, content.into()));
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenarios_go_to_their_own_exercise_and_keep_their_lines() {
        let spec = format!("exercises:\n  - id: a\n{NO_SCENARIOS}  - id: b\n{NO_SCENARIOS}");
        let scenario = NewScenario::new("s").with("input", " 1\n\n2\n");
        let filled: serde_yaml::Value =
            serde_yaml::from_str(&with_scenarios(&spec, 1, &[scenario])).unwrap();
        assert_eq!(
            filled["exercises"][0]["scenarios"],
            serde_yaml::Value::Sequence(Vec::new())
        );
        assert_eq!(filled["exercises"][1]["scenarios"][0]["input"], " 1\n\n2\n");
    }
}
