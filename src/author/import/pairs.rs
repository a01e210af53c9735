//! A folder of inputs, each with the output expected: `1.in`, and `1.out` or `1.ans`.

use indexmap::IndexMap;

use super::{FOLDER, Imported};
use crate::model::launch::Files;
use crate::model::messages::{Message, message};
use crate::model::source::{extension_of, folder_of, name_of};

/// Where contests keep what is not shown.
const HIDDEN_FOLDERS: &[&str] = &["secret", "hidden", "private"];

fn is_output(path: &str) -> bool {
    matches!(&*extension_of(path), "out" | "ans") && name_of(path) != "a.out"
}

fn stem_of(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// A framework's folder may keep such files as data.
pub fn are_among(files: &Files) -> bool {
    let has_input = files.iter().any(|(path, _)| extension_of(path) == "in");
    let is_code =
        |path: &str| crate::lang::of_file(path).is_some() && super::is_of_tests(name_of(path));
    has_input && !files.iter().any(|(path, _)| is_code(path))
}

/// A scenario for each folder, which weighs as many cases as it has.
pub fn import(files: &Files) -> Result<Imported, Message> {
    let mut folders = IndexMap::<_, Vec<_>>::new();
    let mut imported = Imported::default();
    for (path, input) in files.iter().filter(|(path, _)| extension_of(path) == "in") {
        let is_its_own = |other: &str| {
            matches!(&*extension_of(other), "out" | "ans") && stem_of(other) == stem_of(path)
        };
        let output = files.iter().find(|(other, _)| is_its_own(other));
        let (_, output) = output.ok_or_else(|| message!("import-no-output", name = path))?;
        let case = (stem_of(name_of(path)), input, output);
        folders.entry(folder_of(path)).or_default().push(case);
    }
    for (path, _) in files.iter().filter(|(path, _)| is_output(path)) {
        let is_its_input =
            |other: &str| extension_of(other) == "in" && stem_of(other) == stem_of(path);
        if !files.iter().any(|(other, _)| is_its_input(other)) {
            imported
                .notes
                .push(message!("import-no-input", name = path));
        }
    }
    for (folder, cases) in &folders {
        let name = folder.trim_end_matches('/');
        let mut scenario = imported.titled(if name.is_empty() { FOLDER } else { name });
        let mut target = FOLDER.to_owned();
        if folders.len() > 1 {
            target += &format!("/{}", scenario.id);
            scenario.set("weight", cases.len());
        }
        if name
            .split('/')
            .any(|part| HIDDEN_FOLDERS.contains(&&*part.to_lowercase()))
        {
            scenario.set("hidden", true);
        }
        for (stem, input, output) in cases {
            let pair = [("in", *input), ("out", *output)];
            let named = pair
                .map(|(extension, text)| (format!("{target}/{stem}.{extension}"), text.clone()));
            imported.files.extend(named);
        }
        imported
            .scenarios
            .push(scenario.with("io", format!("{target}/*.in")));
    }
    Ok(imported)
}
