//! Imports go one way, and only `lang` knows a language.

use std::fs;

use regex::Regex;

use crate::support::repository;

/// A module may import those before it, and no other.
const ORDER: &[&str] = &[
    "model", "text", "run", "lang", "spec", "grade", "report", "api", "course", "author", "web",
    "cli", "main", "lib",
];

/// Each file of `src/`: its top module, its path and its text.
fn sources() -> Vec<(String, String, String)> {
    let root = repository().join("src");
    let mut sources = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        if name.ends_with(".rs") {
            let module = name.split(['/', '.']).next().unwrap().to_owned();
            sources.push((module, name.to_owned(), fs::read_to_string(&path).unwrap()));
        }
    }
    sources
}

#[test]
fn a_module_imports_only_what_comes_before_it() {
    let rank = |module: &str| {
        let rank = ORDER.iter().position(|known| *known == module);
        rank.unwrap_or_else(|| panic!("{module} has no place in ORDER"))
    };
    let import = Regex::new(r"\bcrate::([a-z_]+)\b").unwrap();
    let mut backwards = Vec::new();
    for (module, name, text) in sources() {
        for found in import.captures_iter(&text) {
            // `bareme` is the module that a Rust harness adds to the student's crate.
            if &found[1] != "bareme" && rank(&found[1]) > rank(&module) {
                backwards.push(format!("{name} imports {}", &found[1]));
            }
        }
    }
    assert_eq!(backwards, [""; 0]);
}

#[test]
fn no_language_is_named_outside_lang() {
    let name = Regex::new(r#""(c|cpp|rust|rs|python|py)"|tree_sitter_\w+"#).unwrap();
    let mut naming = Vec::new();
    for (module, file, text) in sources() {
        let code = text.split("#[cfg(test)]").next().unwrap();
        // The sandbox lists the system's folders, some of which bear such a name.
        if module != "lang"
            && !file.starts_with("run/sandbox/")
            && !file.ends_with("tests.rs")
            && name.is_match(code)
        {
            naming.push(file);
        }
    }
    assert_eq!(naming, [""; 0]);
}
