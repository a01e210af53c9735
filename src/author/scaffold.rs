//! Drafts an assignment from a solution: its programs, and how each builds.

use std::collections::BTreeMap;

use regex::Regex;

use crate::error::{Error, Result};
use crate::launch::Files;
use crate::messages::{Lang, message, say};
use crate::spec::{self, FILE_NAME, SpecFolder, bundled_names};
use crate::submission::{File, Submission, extension_of};
use crate::syntax::{Language, defines_main};

const SCHEMA_FILE: &str = "assignment.schema.json";
const POINTS: usize = 20;
/// What runs a script, by its extension.
const INTERPRETERS: [(&str, &str); 5] = [
    ("py", "python3"),
    ("sh", "sh"),
    ("js", "node"),
    ("rb", "ruby"),
    ("pl", "perl"),
];

/// One program of the solution: its exercise's id, and the keys that say how to build it.
struct Found {
    id: String,
    keys: Vec<String>,
}

/// The files of a new assignment, whose exercises have no scenario yet.
pub fn draft(title: &str, solution: &Submission, lang: Lang) -> Result<Files> {
    let mut files: Files = solution
        .files
        .iter()
        .map(|file| (format!("reference/{}", file.path), file.content.clone()))
        .collect();
    let programs = programs(solution, &mut files)?;
    let mut spec = format!(
        "# yaml-language-server: $schema={SCHEMA_FILE}\nversion: 1\ntitle: {}\npoints: {POINTS}\nreference: reference\nwrong: wrong\n\nexercises:\n",
        quoted(title)
    );
    for (index, Found { id, keys }) in programs.iter().enumerate() {
        let points = POINTS / programs.len() + usize::from(index < POINTS % programs.len());
        spec += &format!("  - id: {}\n    points: {points}\n", quoted(id));
        spec.extend(keys.iter().map(|key| format!("    {key}\n")));
        spec += &format!(
            "    # {}\n    scenarios: []\n",
            say!(lang, "new-scenarios-comment")
        );
    }
    let texts = [
        (FILE_NAME, spec),
        (SCHEMA_FILE, spec::schema()),
        ("wrong/README.md", say!(lang, "new-wrong-readme") + "\n"),
    ];
    files.extend(texts.map(|(name, text)| (name.to_owned(), text.as_bytes().into())));
    Ok(files)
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

fn programs(solution: &Submission, files: &mut Files) -> Result<Vec<Found>> {
    let with_extension = |extension: &'static str| {
        solution
            .files
            .iter()
            .filter(move |file| extension_of(&file.path) == extension)
    };
    let mains = |extension, language| {
        let is_program =
            |file: &&File| file.name() != "build.rs" && defines_main(&file.text(), language);
        with_extension(extension)
            .filter(is_program)
            .collect::<Vec<_>>()
    };
    let (c, rust) = (mains("c", Language::C), mains("rs", Language::Rust));
    let source = |file: &File, pattern: &str, is_alone: bool| {
        format!(
            "source: {}",
            quoted(&if is_alone {
                pattern.to_owned()
            } else {
                globset::escape(&file.path)
            })
        )
    };
    let mut found = Vec::new();
    let mut add = |file: &File, keys: Vec<String>| {
        let plain = |c: char| if c.is_alphanumeric() { c } else { '-' };
        let stem: String = file
            .name()
            .split('.')
            .next()
            .unwrap_or_default()
            .chars()
            .map(plain)
            .take(30)
            .collect();
        let mut id = Some(stem.trim_matches('-'))
            .filter(|id| !id.is_empty())
            .unwrap_or("main")
            .to_owned();
        if found.iter().any(|other: &Found| other.id == id) {
            id += &format!("-{}", found.len() + 1);
        }
        found.push(Found { id, keys });
    };
    let count = c.len() + rust.len();
    let cpp = mains("cpp", Language::C);
    if let (Some(target), [main]) = (make_target(solution), &[&c[..], &cpp].concat()[..]) {
        add(
            main,
            vec![
                source(main, "", false),
                "build: make".into(),
                format!("run: {}", quoted(&format!("./{target}"))),
            ],
        );
        return Ok(found);
    }
    for file in &c {
        add(
            file,
            vec![
                "language: c".into(),
                source(file, "*.c", count == 1),
                "memory_checks: true".into(),
            ],
        );
    }
    let crates = if rust.is_empty() {
        None
    } else {
        crates(solution, files)
    };
    for file in &rust {
        add(
            file,
            ["language: rust".into(), source(file, "*.rs", count == 1)]
                .into_iter()
                .chain(crates.clone())
                .collect(),
        );
    }
    for (extension, interpreter) in INTERPRETERS.into_iter().filter(|_| count == 0) {
        let scripts: Vec<_> = with_extension(extension).collect();
        let is_imported = |module: &File| {
            let stem = module.name().split('.').next().unwrap_or_default();
            let mut lines = scripts
                .iter()
                .flat_map(|script| script.text().lines().map(str::to_owned).collect::<Vec<_>>());
            lines.any(|line| {
                (line.contains("import") || line.contains("require")) && line.contains(stem)
            })
        };
        for file in scripts
            .iter()
            .filter(|script| scripts.len() == 1 || !is_imported(script))
        {
            let source = source(file, &format!("*.{extension}"), scripts.len() == 1);
            add(
                file,
                vec![source, format!("run: {interpreter} {{{{source}}}}")],
            );
        }
    }
    if found.is_empty() {
        Err(Error::call(message!("new-no-program")))
    } else {
        Ok(found)
    }
}

/// The program that a Makefile's first rule makes, or that its `all` asks for.
fn make_target(solution: &Submission) -> Option<String> {
    let makefile = solution
        .files
        .iter()
        .find(|file| file.name().eq_ignore_ascii_case("Makefile"))?
        .text();
    let rule = Regex::new(r"(?m)^([\w$(){}-]+) *: *([^=\s]\S*)?(?:\s|$)")
        .ok()?
        .captures(&makefile)?;
    let target = if &rule[1] == "all" {
        rule.get(2)?.as_str()
    } else {
        &rule[1]
    };
    let Some(variable) = target.strip_prefix('$') else {
        return Some(target.to_owned());
    };
    let name = regex::escape(variable.trim_matches(['(', ')', '{', '}']));
    Some(
        Regex::new(&format!(r"(?m)^{name} *[:?]?= *(\S+)"))
            .ok()?
            .captures(&makefile)?[1]
            .to_owned(),
    )
}

/// The `crates` key. A crate that a bundled assignment has a stand-in for gets a copy of it.
fn crates(solution: &Submission, files: &mut Files) -> Option<String> {
    let manifest = solution
        .files
        .iter()
        .find(|file| file.name() == "Cargo.toml");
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
        wanted.insert(name.clone(), version.unwrap_or("*").to_owned());
    }
    let uses = |name: &str| {
        solution
            .files
            .iter()
            .any(|file| file.text().contains(&format!("{name}::")))
    };
    if uses("rand") {
        wanted.entry("rand".to_owned()).or_insert("*".to_owned());
    }
    for folder in bundled_names().into_iter().map(SpecFolder::Bundled) {
        for file in folder.matching("*.rs").unwrap_or_default() {
            let name = file.trim_end_matches(".rs");
            if let Some(content) = folder
                .read(&file)
                .ok()
                .filter(|_| uses(name) || wanted.contains_key(name))
            {
                wanted.insert(name.to_owned(), file.clone());
                files.push((file, content.into()));
            }
        }
    }
    let pairs: Vec<_> = wanted
        .iter()
        .map(|(name, value)| format!("{name}: {value:?}"))
        .collect();
    (!pairs.is_empty()).then(|| format!("crates: {{{}}}", pairs.join(", ")))
}
