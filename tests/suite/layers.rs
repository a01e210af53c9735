//! Imports go one way, and only `lang` knows a language.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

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
            if !found[1].starts_with("bareme") && rank(&found[1]) > rank(&module) {
                backwards.push(format!("{name} imports {}", &found[1]));
            }
        }
    }
    assert_eq!(backwards, [""; 0]);
}

/// A file's code, without its comments and its tests.
#[derive(Default)]
struct Code {
    strings: BTreeSet<String>,
    identifiers: BTreeSet<String>,
    /// The words of each array.
    lists: Vec<Vec<String>>,
}

impl Code {
    fn of(text: &str) -> Self {
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut parser = tree_sitter::Parser::new();
        parser
            .set_language(&tree_sitter_rust::LANGUAGE.into())
            .unwrap();
        let tree = parser.parse(text, None).unwrap();
        let (mut code, mut pending) = (Self::default(), vec![tree.root_node()]);
        let written = |node: Node| text[node.byte_range()].trim_matches('"').to_owned();
        while let Some(node) = pending.pop() {
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            match node.kind() {
                "extern_modifier" => continue,
                "string_literal" => _ = code.strings.insert(written(node)),
                "string_content" if node.parent().unwrap().kind() == "raw_string_literal" => {
                    code.strings.insert(written(node));
                }
                "array_expression" => code
                    .lists
                    .push(children.iter().copied().map(written).collect()),
                kind if kind.ends_with("identifier") && children.is_empty() => {
                    code.identifiers.insert(written(node));
                }
                _ => {}
            }
            pending.extend(children);
        }
        code
    }
}

/// What a language's folder says of itself. It is read from there, so a new language is held to it too.
struct Language {
    folder: String,
    /// Its names, and those of its commands.
    names: BTreeSet<String>,
    /// Its extensions, files, packages, variables and the words of its runtime.
    terms: BTreeSet<String>,
    keywords: BTreeSet<String>,
}

fn languages() -> Vec<Language> {
    let naming =
        Regex::new(r#"(?:name|title|interpreters|commands|compilers): &?\[?("[^\n]*)"#).unwrap();
    let quoted = Regex::new(r#""([\w+]+)""#).unwrap();
    let mut languages = Vec::new();
    for entry in fs::read_dir(repository().join("src/lang")).unwrap() {
        let path = entry.unwrap().path();
        let read = |name| fs::read_to_string(path.join(name)).unwrap_or_default();
        if read("lexicon.rs").is_empty() {
            continue;
        }
        let facts = ["profile.rs", "runtime.rs", "dialect.rs"]
            .map(read)
            .concat();
        let mut names = BTreeSet::new();
        for found in naming.captures_iter(&facts) {
            names.extend(
                quoted
                    .captures_iter(&found[1])
                    .map(|name| name[1].to_lowercase()),
            );
        }
        let mut terms = Code::of(&read("profile.rs")).strings;
        terms.extend(
            Code::of(&read("runtime.rs"))
                .strings
                .into_iter()
                .filter(|term| term.len() > 8),
        );
        terms.retain(|term| term.contains(char::is_alphabetic) && !ORDINARY.contains(&&**term));
        languages.push(Language {
            folder: format!("lang/{}/", path.file_name().unwrap().to_str().unwrap()),
            keywords: Code::of(&read("lexicon.rs")).strings,
            names,
            terms,
        });
    }
    assert!(languages.len() >= 3);
    languages
}

/// Words of a profile that mean something else too.
const ORDINARY: &[&str] = &[
    "a",
    "h",
    "o",
    "C",
    "class",
    "jar",
    "sh",
    "shell",
    "target",
    "panic",
    "\\n",
    "the pattern is a tested constant",
];
/// What may know a language, and why.
const EXEMPT: &[(&str, &str)] = &[
    ("course/decisions/samples.rs", "It holds the data of tests."),
    ("course/desk/model.rs", "It is a test."),
    (
        "lang/syntax/constructs.rs",
        "A spec's names for constructs look like keywords.",
    ),
    (
        "lang/command/mod.rs",
        "`sh` runs a spec's `build`, whatever the program's language.",
    ),
    ("lang/mod.rs", "It lists them."),
    (
        "run/sandbox/files.rs",
        "It lists the system's folders, some of which bear a runtime's name.",
    ),
];

/// What only looks like a language: our own build and its crates, and the sanitizer of any compiler.
static NO_LANGUAGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"CARGO_|^\.\./fuzz/|^(rustfmt|Shell|rust_xlsxwriter|pure_rust_locales|__[at]san_init)$",
    )
    .unwrap()
});
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Z]?[a-z0-9]+|[A-Z]+").unwrap());

impl Language {
    /// How a file of Rust knows this language, if it does.
    fn shows_in(&self, code: &Code) -> Vec<String> {
        let word = &*WORD;
        let is_name = |word: &str| {
            word.len() > 2 && !ORDINARY.contains(&word) && self.names.contains(&word.to_lowercase())
        };
        let has_name = |text: &str| word.find_iter(text).any(|found| is_name(found.as_str()));
        let has_term = |text: &str| {
            let extension = text
                .rsplit_once('.')
                .filter(|(stem, _)| !stem.contains(' '));
            self.terms.contains(text) || extension.is_some_and(|(_, end)| self.terms.contains(end))
        };
        let mut found = Vec::new();
        found.extend(
            code.strings
                .iter()
                .filter(|text| has_term(text) || has_name(text))
                .cloned(),
        );
        found.extend(
            code.identifiers
                .iter()
                .filter(|name| has_name(name))
                .cloned(),
        );
        found.retain(|found| !NO_LANGUAGE.is_match(found));
        for list in &code.lists {
            let keywords = list
                .iter()
                .filter(|word| word.len() > 1 && self.keywords.contains(*word));
            if keywords.count() >= 4 {
                found.push(format!("its keywords, as in {}", list.concat()));
            }
        }
        found
    }
}

#[test]
fn only_its_own_folder_knows_a_language() {
    let (languages, mut leaks) = (languages(), Vec::new());
    for (_, file, text) in sources() {
        let is_a_languages = languages
            .iter()
            .any(|language| file.starts_with(&language.folder));
        let is_exempt = EXEMPT.iter().any(|(exempt, _)| file == *exempt);
        if is_a_languages || is_exempt || file.ends_with("tests.rs") {
            continue;
        }
        let code = Code::of(&text);
        for language in &languages {
            let found = language.shows_in(&code);
            leaks.extend(
                found
                    .iter()
                    .map(|found| format!("{file} knows {}: {found}", language.folder)),
            );
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn nothing_imports_a_language() {
    let mut imports = Vec::new();
    for Language { folder, .. } in languages() {
        let module = folder.split('/').nth(1).unwrap();
        let import = Regex::new(&format!(
            r"\b(lang|super)::(\{{[^}}]*\b)?{module}(::|[,}};])"
        ))
        .unwrap();
        for (top, file, text) in sources() {
            let code = text.split("#[cfg(test)]").next().unwrap();
            let mut paths = import.captures_iter(code);
            let has_one = paths.any(|path| top == "lang" || &path[1] == "lang");
            if has_one && !file.starts_with(&folder) && file != "lang/mod.rs" {
                imports.push(format!("{file} imports {folder}"));
            }
        }
    }
    assert_eq!(imports, [""; 0]);
}

#[test]
fn no_page_or_script_knows_a_language() {
    let (languages, mut leaks) = (languages(), Vec::new());
    let word = Regex::new(r"[\w+]{3,}(\.toml)?").unwrap();
    for entry in walkdir::WalkDir::new(repository().join("src")) {
        let path = entry.unwrap().into_path();
        if path.parent().unwrap().ends_with("templates") {
            let text = fs::read_to_string(&path).unwrap_or_default();
            for found in word.find_iter(&text).map(|found| found.as_str()) {
                let is_its = |language: &Language| {
                    let is_telling = found.contains(['_', '.']) && language.terms.contains(found);
                    is_telling || language.names.contains(&found.to_lowercase())
                };
                // The scripts for platforms are themselves in that language.
                if !["bash", "shell"].contains(&found) && languages.iter().any(is_its) {
                    leaks.push(format!("{}: {found}", path.display()));
                }
            }
        }
    }
    assert_eq!(leaks, [""; 0]);
}

#[test]
fn each_way_to_know_a_language_is_seen() {
    let languages = languages();
    for leak in [
        r#"fn f(path: &str) -> bool { path.ends_with(".hpp") }"#,
        r#"const JUNK: &str = "__pycache__";"#,
        r#"const WORDS: &[&str] = &["def", "elif", "lambda", "pass"];"#,
        r#"fn f() { set("ASAN_OPTIONS") }"#,
        r#"fn f() { format!("install g++ and {}", "gcc") }"#,
        "fn needs_rust() {}",
        "enum Kind { Python }",
    ] {
        let code = Code::of(leak);
        assert!(
            languages
                .iter()
                .any(|language| !language.shows_in(&code).is_empty()),
            "{leak}"
        );
    }
}

#[test]
fn no_method_of_a_language_has_a_default() {
    let text = fs::read_to_string(repository().join("src/lang/mod.rs")).unwrap();
    let methods = text.split("pub trait Language: Sync {").nth(1).unwrap();
    assert!(!methods.split("\n}").next().unwrap().contains(" {\n"));
}
