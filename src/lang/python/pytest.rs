//! pytest, which also runs unittest. The plugin that reports for it is `assets/run_pytest.py`.

use std::time::Duration;

use serde_json::json;
use tree_sitter::Node;

use super::PythonGrammar;
use super::interpreter::interpreter;
use crate::lang::frameworks::{Framework, Item, ItemKind, TestFiles, beside};
use crate::lang::syntax::{descendants, parse, text_of};
use crate::lang::tool::PRODUCTS;
use crate::lang::{Installation, Recipe, Toolchains};
use crate::model::error::Result;
use crate::model::launch::{Files, Program};
use crate::model::source::{Sources, extension_of, folder_of, name_of};

pub const REQUIREMENT: &str = "pytest";
const ASSETS: [(&str, &str); 3] = [
    ("run_pytest.py", include_str!("assets/run_pytest.py")),
    (
        "student_imports.py",
        include_str!("assets/student_imports.py"),
    ),
    ("pytest.ini", "[pytest]\n"),
];
/// In pytest's order of preference, each with what shows that it speaks of pytest.
const CONFIGURATIONS: [(&str, &str); 4] = [
    ("pytest.ini", ""),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
];
/// Functions and values that pytest finds by their names, with no mention in a test.
const FOUND_BY_NAME: &[&str] = &["setup", "teardown", "pytest", "load_tests"];

pub struct Pytest;

impl Framework for Pytest {
    fn name(&self) -> &'static str {
        REQUIREMENT
    }

    fn items(&self, path: &str, source: &str) -> Vec<Item> {
        let mut items = Vec::new();
        if extension_of(path) == "py"
            && let Some(tree) = parse(source, &PythonGrammar)
        {
            add_items(tree.root_node(), "", source, &mut items);
        }
        if name_of(path) == "conftest.py" {
            items.retain(|item| item.test().is_none());
        }
        items
    }

    fn holds_tests(&self, path: &str, source: &str, is_named: bool) -> bool {
        let name = name_of(path);
        let items = self.items(path, source);
        let may_inherit = |item: &Item| item.kind == ItemKind::Group && item.name.contains("Test");
        (is_named || name.starts_with("test") || name.ends_with("_test.py"))
            && items
                .iter()
                .any(|item| item.test().is_some() || may_inherit(item))
    }

    fn needs(&self, path: &str, source: &str, files: &[String]) -> Vec<String> {
        if extension_of(path) != "py" {
            return Vec::new();
        }
        let mut wanted = Vec::new();
        for module in imported_modules(source) {
            for file in [format!("{module}.py"), format!("{module}/__init__.py")] {
                wanted.extend([beside(path, &file), file]);
            }
        }
        let is_needed = |file: &&String| {
            let is_above = path.starts_with(folder_of(file));
            wanted.contains(file) || (is_above && self.owns(file))
        };
        files.iter().filter(is_needed).cloned().collect()
    }

    fn owns(&self, path: &str) -> bool {
        let name = name_of(path);
        let is_package = name == "__init__.py" && folder_of(path).contains("test");
        is_package || name == "conftest.py" || CONFIGURATIONS.iter().any(|(own, _)| *own == name)
    }

    fn declared_name(&self, name: &str) -> String {
        name.split('[').next().unwrap_or(name).to_owned()
    }

    /// Enough to import numpy or pandas on a slow machine.
    fn start_time(&self) -> Duration {
        Duration::from_secs(15)
    }

    fn installation(&self, _files: &Files) -> Option<Installation> {
        Some(Installation {
            test: "python3 -c 'import pytest'",
            packages: &["python3-pytest"],
            installer: None,
        })
    }

    fn probe(&self, tools: &Toolchains) -> Option<Result<()>> {
        Some(interpreter(tools, &[REQUIREMENT.to_owned()]).map(drop))
    }
}

/// `classes` leads the names of the tests, and is empty at the top of the file.
fn add_items(block: Node, classes: &str, source: &str, items: &mut Vec<Item>) {
    for whole in block.named_children(&mut block.walk()) {
        let node = whole.child_by_field_name("definition").unwrap_or(whole);
        let values = values_set(node, source, items).join(",");
        let name = node.child_by_field_name("name");
        let mut name = name.map_or(values.as_str(), |name| text_of(name, source));
        let kind = match node.kind() {
            "function_definition"
                if name.starts_with("test") && !is_fixture(whole, node, source) =>
            {
                ItemKind::Test(format!("{classes}{name}"))
            }
            "class_definition" => ItemKind::Group,
            _ if !classes.is_empty() || node.kind() == "comment" => continue,
            _ => ItemKind::Helper,
        };
        let is_implicit = FOUND_BY_NAME
            .iter()
            .any(|start| name.to_lowercase().starts_with(start));
        if node.kind().starts_with("import")
            || is_implicit
            || text_of(whole, source).contains("autouse")
        {
            name = if kind == ItemKind::Helper { "" } else { name };
        }
        items.push(Item {
            stub: if classes.is_empty() { "" } else { "pass" },
            ..Item::new(name, kind, whole.byte_range(), source, "#")
        });
        if node.kind() == "class_definition"
            && classes.matches("::").count() < 8
            && let Some(body) = node.child_by_field_name("body")
        {
            add_items(body, &format!("{classes}{name}::"), source, items);
        }
    }
}

/// The variables that a statement assigns, or the one of an `earlier` statement that it fills.
/// None if it may change anything else.
fn values_set<'a>(statement: Node, source: &'a str, earlier: &[Item]) -> Vec<&'a str> {
    let mut names = Vec::new();
    if statement.kind() != "expression_statement" || statement.named_child_count() != 1 {
        return names;
    }
    let mut next = statement.named_child(0);
    let mut targets = Vec::new();
    while let Some(node) = next.filter(|node| node.kind().ends_with("assignment")) {
        targets.extend(node.child_by_field_name("left"));
        next = node.child_by_field_name("right");
    }
    if targets.is_empty() {
        let method = next.and_then(|call| call.child_by_field_name("function"));
        targets.extend(method.filter(|method| method.kind() == "attribute"));
    }
    while let Some(target) = targets.pop() {
        let text = text_of(target, source);
        let owner = text.split(['.', '[']).next().unwrap_or(text);
        match target.kind() {
            "identifier" => names.push(text),
            "pattern_list" | "tuple_pattern" | "list_pattern" => {
                targets.extend(target.named_children(&mut target.walk()));
            }
            _ if earlier.iter().any(|item| item.name == owner) => names.push(owner),
            _ => return Vec::new(),
        }
    }
    names
}

fn is_fixture(whole: Node, function: Node, source: &str) -> bool {
    let mut decorators = source[whole.start_byte()..function.start_byte()].lines();
    decorators.any(|line| {
        line.split('(')
            .next()
            .is_some_and(|name| name.trim().ends_with("fixture"))
    })
}

/// As paths, without their extension.
fn imported_modules(source: &str) -> Vec<String> {
    let Some(tree) = parse(source, &PythonGrammar) else {
        return Vec::new();
    };
    let path = |node: Node| {
        text_of(node, source)
            .trim_start_matches('.')
            .replace('.', "/")
    };
    let mut modules = Vec::new();
    for node in descendants(tree.root_node()).filter(|node| node.kind().ends_with("_statement")) {
        if !node.kind().starts_with("import") {
            continue;
        }
        let from = node.child_by_field_name("module_name").map(path);
        for name in node.children_by_field_name("name", &mut node.walk()) {
            let name = path(name.child_by_field_name("name").unwrap_or(name));
            modules.push(match from.as_deref() {
                Some("") | None => name,
                Some(from) => format!("{from}/{name}"),
            });
        }
        modules.extend(from);
    }
    modules
}

/// Makes a program that runs the student's files run pytest on `file` instead.
pub fn around(
    program: Program,
    sources: &Sources,
    recipe: &Recipe,
    file: &str,
    tests: &TestFiles,
) -> Program {
    let mut files = program.files;
    // The student's own tests and settings have no say.
    files.retain(|(name, content)| {
        let is_students = sources.content(name) == Some(content);
        let is_replaced = tests.files.iter().any(|(teachers, _)| teachers == name);
        !(is_students && (Pytest.owns(name) && name_of(name) != "__init__.py") || is_replaced)
    });
    let mut own: Vec<_> = files.iter().map(|(name, _)| name.clone()).collect();
    own.retain(|name| extension_of(name) == "py" && !recipe.provides(name));
    files.extend(tests.files.iter().cloned());
    files.extend(ASSETS.map(|(name, text)| (format!("{PRODUCTS}/{name}"), text.as_bytes().into())));

    let configuration = CONFIGURATIONS.iter().find_map(|(name, section)| {
        let is_it = |(path, content): &&(String, std::sync::Arc<[u8]>)| {
            name_of(path) == *name && String::from_utf8_lossy(content).contains(section)
        };
        tests
            .files
            .iter()
            .rfind(is_it)
            .map(|(path, _)| path.clone())
    });
    let teachers = tests.files.iter().map(|(name, _)| name);
    let settings = json!({
        "file": file,
        "root": sources.main(),
        "units": sources.units,
        "own": own,
        "teachers": teachers.filter(|name| extension_of(name) == "py").collect::<Vec<_>>(),
        "configuration": configuration.unwrap_or(format!("{PRODUCTS}/pytest.ini")),
    });
    // `-O` would switch every `assert` off.
    let mut args = program.args;
    args.retain(|flag| !flag.starts_with("-O"));
    args.extend([
        "-I".to_owned(),
        format!("{PRODUCTS}/run_pytest.py"),
        settings.to_string(),
    ]);
    Program {
        args,
        files,
        ..program
    }
}
