//! The frameworks of C and C++: GoogleTest, Catch2, Unity, and plain files of `assert`.

mod build;
mod helpers;
mod plain;
mod rewrite;
mod runtime;
mod statements;

use super::includes;
use crate::lang::frameworks::{Framework, Item, ItemKind, Reach, beside, mentions};
use crate::lang::syntax::{Token, TokenKind};
use crate::lang::{Installation, Recipe};
use crate::model::launch::Files;
use crate::model::messages::Message;
use crate::model::source::name_of;
use statements::{ItemForm, TopLevel, statements};

pub const FOR_C: &[&dyn Framework] = &[&FrameworkKind::Unity, &FrameworkKind::Assert];
pub const FOR_CPP: &[&dyn Framework] = &[
    &FrameworkKind::GoogleTest,
    &FrameworkKind::Catch2,
    &FrameworkKind::Unity,
    &FrameworkKind::Assert,
];

const GOOGLETEST: Installation = Installation {
    test: "test -e /usr/include/gmock/gmock.h",
    packages: &["libgtest-dev", "libgmock-dev"],
    installer: None,
};
const CATCH2: Installation = Installation {
    test: "test -d /usr/include/catch2",
    packages: &["catch2"],
    installer: None,
};
/// A runner calls them, so no file can do without them.
const CALLED_BY_RUNNER: &[&str] = &["main", "setUp", "tearDown"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum FrameworkKind {
    GoogleTest,
    Catch2,
    Unity,
    Assert,
}

impl FrameworkKind {
    fn named(name: &str) -> Self {
        let mut known = [Self::GoogleTest, Self::Catch2, Self::Unity].into_iter();
        known
            .find(|kind| kind.name() == name)
            .unwrap_or(Self::Assert)
    }

    /// By its name alone, or by the folder that the system keeps it in.
    fn is_its_file(self, path: &str) -> bool {
        let name = name_of(path);
        match self {
            Self::GoogleTest => ["gtest.h", "gmock.h"].contains(&name),
            Self::Catch2 => name == "catch.hpp" || name.starts_with("catch_"),
            Self::Unity => name.starts_with("unity.") || name.starts_with("unity_"),
            Self::Assert => false,
        }
    }

    /// The name of the test that a statement defines, as the framework reports it.
    fn test_name(self, statement: &TopLevel, source: &str) -> Option<String> {
        let (name, arguments) = (statement.name(), statement.arguments());
        if statement.form() != ItemForm::Function {
            return None;
        }
        match (self, &arguments[..]) {
            (Self::GoogleTest, [[suite], [test]]) if name.contains("TEST") => {
                Some(format!("{}.{}", suite.text, test.text))
            }
            (Self::Catch2, _) if name.contains("TEST_CASE") || name.contains("SCENARIO") => {
                let is_text = |part: &&&[Token]| {
                    part.first()
                        .is_some_and(|first| first.kind == TokenKind::Quoted)
                };
                let title = arguments.iter().find(is_text)?.iter();
                let title = title
                    .map(|token| serde_json::from_str(&token.text).unwrap_or(token.text.clone()));
                let start = if name.contains("SCENARIO") {
                    "Scenario: "
                } else {
                    ""
                };
                Some(start.to_owned() + title.collect::<String>().trim())
            }
            // Its own `main` decides what is a test.
            (Self::Unity, _) if source.contains("RUN_TEST") => {
                let is_run = source
                    .split("RUN_TEST")
                    .skip(1)
                    .any(|call| mentions(call.split([',', ')']).next().unwrap_or_default(), name));
                is_run.then(|| name.to_owned())
            }
            (Self::Unity, _) if statement.is_test_function("test") => Some(name.to_owned()),
            (Self::Assert, _) if plain::is_test(statement) => Some(name.to_owned()),
            _ => None,
        }
    }
}

impl Framework for FrameworkKind {
    fn name(&self) -> &'static str {
        match self {
            Self::GoogleTest => "googletest",
            Self::Catch2 => "catch2",
            Self::Unity => "unity",
            Self::Assert => "assert",
        }
    }

    fn recognises(&self, source: &str) -> bool {
        let mut included = source.lines().filter_map(includes::named_in_line);
        included.any(|name| self.is_its_file(name))
    }

    fn items(&self, path: &str, source: &str) -> Vec<Item> {
        if self.owns(path) || !is_code(path) {
            return Vec::new();
        }
        let all = statements(source);
        let tests: Vec<_> = all.iter().map(|one| self.test_name(one, source)).collect();
        let is_test = |name: &str| tests.iter().flatten().any(|test| test == name);
        let mut items = Vec::new();
        for (statement, test) in all.iter().zip(&tests) {
            let name = statement.name();
            let new = |name, kind, range| Item::new(name, kind, range, source, "//");
            match test {
                Some(test) => {
                    let has_instances = ["_P", "TYPED_", "TEMPLATE_"]
                        .iter()
                        .any(|sign| name.contains(sign));
                    let reach = if has_instances {
                        Reach::Implicit
                    } else {
                        Reach::ByName
                    };
                    let item = new(test, ItemKind::Test(test.clone()), statement.range());
                    items.push(item.reached(reach, [&**test]));
                }
                None if is_test(name) => {
                    items.push(new(name, ItemKind::Registration, statement.range()))
                }
                None => {
                    if !CALLED_BY_RUNNER.contains(&name) {
                        items.push(helpers::item(statement, source));
                    }
                    for (name, range) in calls_of_tests(&statement.tokens, is_test) {
                        items.push(new(name, ItemKind::Registration, range));
                    }
                }
            }
        }
        items.extend(helpers::between(&all, source));
        items
    }

    fn needs(&self, path: &str, source: &str, files: &[String]) -> Vec<String> {
        let mut needed = Vec::new();
        if !is_code(path) {
            return needed;
        }
        for included in source.lines().filter_map(includes::path_in_line) {
            let near = beside(path, included);
            let anywhere = files
                .iter()
                .find(|file| self.owns(file) && name_of(file) == name_of(included));
            needed.extend(
                files
                    .iter()
                    .find(|file| **file == near)
                    .or(anywhere)
                    .cloned(),
            );
        }
        // The code that goes with a header.
        if let Some((stem, "h" | "hpp")) = path.rsplit_once('.') {
            let is_its_code = |file: &&String| {
                file.rsplit_once('.').is_some_and(|(own, _)| own == stem) && is_unit(file)
            };
            needed.extend(files.iter().filter(is_its_code).cloned());
        }
        needed
    }

    fn owns(&self, path: &str) -> bool {
        // A copy of GoogleTest's headers is of no use without its library.
        *self != Self::GoogleTest
            && self.is_its_file(path)
            && is_code(path)
            && !name_of(path).contains("main")
    }

    fn objection(&self, files: &Files, recipe: &Recipe) -> Option<Message> {
        match self {
            Self::Assert => plain::objection(files, &recipe.provided),
            _ => None,
        }
    }

    /// GoogleTest names an instance `Prefix/Suite.Test/0` or `Suite/0.Test`.
    fn declared_name(&self, name: &str) -> String {
        let (Self::GoogleTest, Some((suite, test))) = (self, name.split_once('.')) else {
            return name.to_owned();
        };
        let suite = suite.rsplit('/').find(|part| part.parse::<u32>().is_err());
        format!(
            "{}.{}",
            suite.unwrap_or_default(),
            test.split('/').next().unwrap_or(test)
        )
    }

    fn isolates_tests(&self) -> bool {
        *self == Self::Assert
    }

    fn installation(&self, files: &Files) -> Option<Installation> {
        match self {
            Self::GoogleTest => Some(GOOGLETEST),
            Self::Catch2 if !files.iter().any(|(path, _)| self.owns(path)) => Some(CATCH2),
            _ => None,
        }
    }

    fn probe(&self, tools: &crate::lang::Toolchains) -> Option<crate::model::error::Result<()>> {
        runtime::probe(*self, tools)
    }
}

fn is_unit(path: &str) -> bool {
    super::C.is_unit(path) || super::CPP.is_unit(path)
}

fn is_code(path: &str) -> bool {
    is_unit(path) || super::CPP.is_header(path)
}

/// Each `test();` or `RUN_TEST(test);`, without its semicolon.
fn calls_of_tests(
    tokens: &[Token],
    is_test: impl Fn(&str) -> bool,
) -> Vec<(&str, std::ops::Range<usize>)> {
    let mut calls = Vec::new();
    for (at, window) in tokens.windows(4).enumerate() {
        let [before, first, bracket, inner] = window else {
            continue;
        };
        let name = if is_test(&first.text) { first } else { inner };
        let rest = &tokens[at + 1..];
        if matches!(&*before.text, ";" | "{" | "}" | ")")
            && bracket.text == "("
            && is_test(&name.text)
            && let Some(end) = rest.iter().position(|token| token.text == ";")
            && first.text != "if"
        {
            calls.push((&*name.text, first.range.start..rest[end].range.start));
        }
    }
    calls
}
