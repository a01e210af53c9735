//! JUnit 4 and 5, from the jars that the spec provides or else the system's. The listeners are in `assets/`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tree_sitter::Node;

use super::grammar::field;
use super::project::{Compiled, Project, asset};
use super::units::{Unit, is_source, reached};
use super::{JavaGrammar, diagnostics};
use crate::lang::crash::holds;
use crate::lang::frameworks::{
    Framework, Item, ItemKind, Reach, TESTS_FOLDER, TestFiles, mentions, teachers_name, unavailable,
};
use crate::lang::syntax::{descendants, parse, text_of};
use crate::lang::{Driver, Installation, Toolchains};
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Program};
use crate::model::messages::message;
use crate::model::outcome::{Fact, Finding, Status};
use crate::model::source::{Refusal, Step, extension_of};

pub const SYSTEM_JARS: &str = "/usr/share/java";
const REPORT: &str = include_str!("assets/Report.java");
const TEST_MARKS: &[&str] = &[
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Theory",
];
/// JUnit takes no notice of these.
const COMPILER_MARKS: &[&str] = &["SuppressWarnings", "SafeVarargs", "Deprecated"];
const MAX_NESTING: usize = 8;

/// A library, by a word of the tests that use it and a class that its jar holds.
struct TestLibrary {
    word: &'static str,
    class: &'static str,
    /// As Debian names them.
    jars: &'static [&'static str],
}

#[rustfmt::skip]
const JUNIT_5: TestLibrary = TestLibrary {
    word: "jupiter",
    class: "org/junit/platform/launcher/Launcher.class",
    jars: &[
        "junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params", "junit-platform-commons",
        "junit-platform-engine", "junit-platform-launcher", "opentest4j", "apiguardian-api", "univocity-parsers",
    ],
};
const JUNIT_4: TestLibrary = TestLibrary {
    word: "junit",
    class: "org/junit/runner/JUnitCore.class",
    jars: &["junit4", "hamcrest"],
};
const ASSERTIONS: [TestLibrary; 2] = [
    TestLibrary {
        word: "assertj",
        class: "org/assertj/core/api/Assertions.class",
        jars: &["assertj-core"],
    },
    TestLibrary {
        word: "hamcrest",
        class: "org/hamcrest/Matcher.class",
        jars: &["hamcrest"],
    },
];

pub struct JUnit;

impl Framework for JUnit {
    fn name(&self) -> &'static str {
        "junit"
    }

    fn items(&self, path: &str, source: &str) -> Vec<Item> {
        let mut items = Vec::new();
        if is_source(path)
            && let Some(tree) = parse(source, &JavaGrammar)
        {
            add_items(tree.root_node(), "", source, &mut items);
        }
        items
    }

    fn holds_tests(&self, path: &str, source: &str, _is_named: bool) -> bool {
        let unit = Unit::read(path, source.as_bytes());
        let may_inherit = unit.stem().contains("Test") && unit.words.contains("extends");
        let is_base = source.contains(&format!("abstract class {}", unit.stem()));
        let declares = self
            .items(path, source)
            .iter()
            .any(|item| item.test().is_some());
        is_source(path) && !is_base && (declares || may_inherit)
    }

    fn needs(&self, path: &str, source: &str, files: &[String]) -> Vec<String> {
        let words = Unit::read(path, source.as_bytes()).words;
        let is_named = |file: &&String| {
            let stem = Path::new(file)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            // Beside the tests, a class of any other name may be the solution.
            is_source(file) && *file != path && stem.contains("Test") && words.contains(&*stem)
        };
        files.iter().filter(is_named).cloned().collect()
    }

    fn owns(&self, path: &str) -> bool {
        extension_of(path) == "jar"
    }

    fn declared_name(&self, name: &str) -> String {
        name.split('[').next().unwrap_or(name).to_owned()
    }

    fn start_time(&self) -> Duration {
        Duration::from_secs(10)
    }

    fn installation(&self, _files: &Files) -> Option<Installation> {
        Some(Installation {
            test: "ls /usr/share/java/junit4.jar /usr/share/java/junit-jupiter-api.jar /usr/share/java/assertj-core.jar",
            packages: &["junit4", "junit5", "libassertj-core-java"],
            installer: None,
        })
    }

    fn probe(&self, _tools: &Toolchains) -> Option<Result<()>> {
        let find = |library: &TestLibrary| library.missing_from(&Files::new()).map(drop);
        Some(find(&JUNIT_5).and_then(|()| find(&JUNIT_4)))
    }
}

/// `classes` leads the names of the tests, and is empty at the top of the file. What JUnit finds by its
/// annotation is no item: its class could not do without it.
fn add_items(body: Node, classes: &str, source: &str, items: &mut Vec<Item>) {
    let header = body
        .parent()
        .map_or("", |class| &source[class.start_byte()..body.start_byte()]);
    let is_of_tests = header.contains("Test") || header.contains("Nested");
    for node in body.named_children(&mut body.walk()) {
        let (name, mut marks) = (field(node, "name", source), annotations(node, source));
        marks.retain(|mark| !COMPILER_MARKS.contains(mark));
        let is_of_junit_3 = name.starts_with("test") && is_junit_3(source);
        let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
        let modifiers = modifiers.map_or("", |first| text_of(first, source));
        let reach = match mentions(modifiers, "private") {
            true => Reach::ByName,
            false => Reach::Implicit,
        };
        let new = |name, kind| Item::new(name, kind, node.byte_range(), source, "//");
        items.push(match node.kind() {
            "method_declaration"
                if is_of_junit_3 || marks.iter().any(|mark| TEST_MARKS.contains(mark)) =>
            {
                let reach = if marks.contains(&"Test") {
                    Reach::ByName
                } else {
                    Reach::Implicit
                };
                new(name, ItemKind::Test(format!("{classes}{name}"))).reached(reach, [name])
            }
            "class_declaration" | "record_declaration" | "enum_declaration" => {
                let text = text_of(node, source);
                let has_base = ["superclass", "interfaces"]
                    .iter()
                    .any(|one| node.child_by_field_name(one).is_some());
                let may_inherit = has_base && (name.contains("Test") || marks.contains(&"Nested"));
                let has_tests = TEST_MARKS
                    .iter()
                    .any(|mark| text.contains(&format!("@{mark}")))
                    || is_junit_3(text);
                let reach = match () {
                    () if has_tests => Reach::Implicit,
                    () if may_inherit => Reach::Unknown,
                    () => Reach::ByName,
                };
                new(name, ItemKind::Group).reached(reach, [name])
            }
            "import_declaration" => {
                let last = text_of(node, source).rsplit('.').next().unwrap_or_default();
                new("", ItemKind::Helper)
                    .reached(Reach::Implicit, [last.trim_matches([';', '*', ' '])])
            }
            _ if !marks.is_empty() || ["setUp", "tearDown", "suite"].contains(&name) => continue,
            // It may be there for an interface.
            "method_declaration"
                if !is_of_tests && reach != Reach::ByName && !mentions(modifiers, "static") =>
            {
                new(name, ItemKind::Helper).reached(reach, [])
            }
            "method_declaration" => new(name, ItemKind::Helper).reached(reach, [name]),
            "field_declaration" => {
                let declarators =
                    Vec::from_iter(node.children_by_field_name("declarator", &mut node.walk()));
                let names =
                    Vec::from_iter(declarators.iter().map(|one| field(*one, "name", source)));
                let reach = if names.len() > 1 {
                    Reach::ByName
                } else {
                    reach
                };
                new(names.first().unwrap_or(&""), ItemKind::Helper).reached(reach, names)
            }
            "static_initializer" | "block" => match fields_filled(node, source, items) {
                Some(fields) => new("", ItemKind::Detail).reached(Reach::ByName, fields),
                None => new("", ItemKind::Detail).reached(Reach::Unknown, []),
            },
            _ => continue,
        });
        if node.kind() == "class_declaration"
            && classes.matches('.').count() < MAX_NESTING
            && let Some(body) = node.child_by_field_name("body")
        {
            add_items(body, &format!("{classes}{name}."), source, items);
        }
    }
}

fn is_junit_3(class: &str) -> bool {
    class.contains("extends TestCase")
}

/// The fields that an initialiser sets or calls a method of. `None` if it may change anything else.
fn fields_filled<'s>(block: Node, source: &'s str, earlier: &[Item]) -> Option<Vec<&'s str>> {
    let nodes = || descendants(block);
    let declarators = nodes().filter(|node| node.kind() == "variable_declarator");
    let locals: Vec<_> = declarators
        .map(|node| field(node, "name", source))
        .collect();
    let mut fields = Vec::new();
    for statement in nodes().filter(|node| node.kind() == "expression_statement") {
        let text = text_of(statement, source);
        let (owner, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_')?);
        let is_known = earlier
            .iter()
            .any(|item| item.defines.iter().any(|name| name == owner));
        if is_known && !rest.starts_with('(') && !locals.contains(&owner) {
            fields.push(owner);
        } else if !locals.contains(&owner) {
            return None;
        }
    }
    fields.sort_unstable();
    fields.dedup();
    Some(fields)
}

fn annotations<'s>(declaration: Node, source: &'s str) -> Vec<&'s str> {
    let Some(modifiers) = declaration
        .child(0)
        .filter(|first| first.kind() == "modifiers")
    else {
        return Vec::new();
    };
    let name = |mark: Node| {
        text_of(mark.child_by_field_name("name")?, source)
            .rsplit('.')
            .next()
    };
    modifiers
        .named_children(&mut modifiers.walk())
        .filter_map(name)
        .collect()
}

pub fn program(project: &Project, driver: &Driver, tests: &TestFiles) -> Step<Program> {
    let sources = tests.files.iter().filter(|(path, _)| is_source(path));
    let read = |(path, content): &(String, _)| {
        Unit::read(
            &format!("{TESTS_FOLDER}{path}"),
            std::sync::Arc::as_ref(content),
        )
    };
    let mut units: Vec<_> = sources.map(read).collect();
    let root = units
        .iter()
        .position(|unit| teachers_name(&unit.path) == Some(&driver.name));
    let root = root.ok_or_else(|| Error::grader(message!("internal-error")))?;
    // Another file of tests must not fail this one.
    units.iter_mut().for_each(|unit| unit.is_test = false);
    let mut units: Vec<_> = reached(&units, &[root])
        .into_iter()
        .map(|at| units[at].clone())
        .collect();
    project.move_beside_their_classes(&mut units);

    let uses = |library: &TestLibrary| units.iter().any(|unit| unit.words.contains(library.word));
    let (junit, listener) = if uses(&JUNIT_5) {
        (&JUNIT_5, asset(include_str!("assets/RunJUnit5.java")))
    } else {
        (&JUNIT_4, asset(include_str!("assets/RunJUnit4.java")))
    };
    let provided = [&project.recipe.provided[..], &tests.files].concat();
    let mut libraries = project.jars(&provided)?;
    // A test of JUnit 5 may keep the assertions of JUnit 4.
    let older = units
        .iter()
        .any(|unit| unit.text.contains("org.junit.Assert"))
        .then_some(&JUNIT_4);
    for library in ASSERTIONS
        .iter()
        .filter(|library| uses(library))
        .chain([junit])
        .chain(older)
    {
        libraries.extend(library.missing_from(&provided)?);
    }

    let mut words = vec![listener.main_class(), driver.name.clone()];
    words.extend(
        units[0]
            .types
            .iter()
            .map(|class| units[0].qualified(&class.name)),
    );
    for unit in units.iter().chain(&project.units) {
        words.push(match teachers_name(&unit.path) {
            Some(path) => format!("teacher:{}.java:{path}", unit.stem()),
            None => format!("student:{}.java:{}", unit.stem(), unit.path),
        });
    }
    units.extend([listener, asset(REPORT)]);
    let Compiled { classes, output } = project.compile_with(&units, &libraries)?;
    if !output.succeeded() {
        let mut findings: Vec<_> = diagnostics::errors(&output.text)
            .iter()
            .filter_map(misfit)
            .collect();
        if findings.is_empty() {
            findings.push(diagnostics::misfit(&output, "", true));
        }
        return Ok(Err(Refusal {
            status: Status::Failed,
            findings,
        }));
    }
    libraries.push(classes);
    let mut program = project.program(&libraries, &units, words);
    let data = tests
        .files
        .iter()
        .filter(|(path, _)| !is_source(path) && !JUnit.owns(path));
    program.files.extend(data.cloned());
    Ok(Ok(program))
}

/// At the teacher's line that does not fit.
fn misfit(error: &diagnostics::Diagnostic) -> Option<Finding> {
    let fact = match error.unknown_name() {
        Some(name) => Fact::FunctionMissing {
            name: name.to_owned(),
        },
        None => Fact::DriverMismatch {
            cause: error.gist(),
        },
    };
    Some(fact.at(teachers_name(error.file)?, Some(error.line)))
}

impl TestLibrary {
    /// The system's jars, unless the spec has its own.
    fn missing_from(&self, provided: &Files) -> Result<Vec<PathBuf>> {
        let mut jars = provided.iter().filter(|(name, _)| JUnit.owns(name));
        if jars.any(|(_, jar)| holds(jar, self.class)) {
            return Ok(Vec::new());
        }
        let paths = self
            .jars
            .iter()
            .map(|name| Path::new(SYSTEM_JARS).join(format!("{name}.jar")));
        let paths: Vec<_> = paths.collect();
        if !paths[0].is_file() {
            return Err(unavailable(
                &JUnit,
                &Files::new(),
                &paths[0].to_string_lossy(),
            ));
        }
        Ok(paths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_named_by_their_classes_and_set_up_is_no_item() {
        let source = "class ATest { int n; @BeforeEach void make() {} @Test void opens() {} void help() {}
            @Nested class Inner { @org.junit.jupiter.params.ParameterizedTest void each(int n) {} } }";
        let items = JUnit.items("ATest.java", source);
        let names: Vec<_> = items
            .iter()
            .map(|item| item.test().unwrap_or(&item.name))
            .collect();
        assert_eq!(
            names,
            [
                "ATest",
                "n",
                "ATest.opens",
                "help",
                "Inner",
                "ATest.Inner.each"
            ]
        );
    }
}
