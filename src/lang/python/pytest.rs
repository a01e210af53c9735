//! pytest, which also runs unittest. The plugin that reports for it is `assets/run_pytest.py`.

mod items;

use std::time::Duration;

use serde_json::json;
use tree_sitter::Node;

use super::interpreter::interpreter;
use super::{PythonGrammar, harness};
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

pub struct Pytest;

impl Framework for Pytest {
    fn name(&self) -> &'static str {
        REQUIREMENT
    }

    fn items(&self, path: &str, source: &str) -> Vec<Item> {
        if extension_of(path) != "py" {
            return Vec::new();
        }
        let mut items = items::read(source);
        if name_of(path) == "conftest.py" {
            let tests = items.iter_mut().filter(|item| item.test().is_some());
            tests.for_each(|item| item.kind = ItemKind::Helper);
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
    args.push("-I".to_owned());
    harness::running(
        Program {
            args,
            files,
            ..program
        },
        recipe,
        &ASSETS,
        &settings,
    )
}
