//! Fits a teacher's file to one student's project, and keeps each line at its number.

use std::collections::{BTreeSet, HashSet};

use super::FrameworkKind;
use super::statements::{ItemForm, TopLevel, statements};
use crate::lang::c::{CppGrammar, includes};
use crate::lang::frameworks::{Framework, OWN_NAME, TESTS_FOLDER, beside};
use crate::lang::syntax::Grammar;
use crate::model::launch::Files;
use crate::model::source::name_of;

/// How the names of the frameworks' macros start.
const MACROS: &[&str] = &[
    "TEST", "RUN_TEST", "EXPECT_", "ASSERT_", "REQUIRE", "CHECK", "SECTION", "SCENARIO", "FAIL",
];

/// The name that a function had before [`without_clashes`].
pub fn original(name: &str) -> &str {
    name.strip_prefix(OWN_NAME).unwrap_or(name)
}

/// Renames the teacher's functions and variables that the student defines too. In one translation
/// unit, `static` ones clash as well, and the student's definition of a type takes the teacher's place.
pub fn without_clashes(
    source: &str,
    own: &[TopLevel],
    kind: FrameworkKind,
    is_cpp: bool,
) -> String {
    let is_one_unit = kind == FrameworkKind::Assert;
    let (mut renamed, mut edits) = (HashSet::new(), Vec::new());
    let all = statements(source);
    for ours in all.iter().filter(|one| !matches!(one.name(), "" | "main")) {
        let is_rival = |theirs: &&TopLevel| {
            let is_overload =
                is_cpp && ours.form() == ItemForm::Function && types(ours) != types(theirs);
            theirs.name() == ours.name() && theirs.form() != ItemForm::Declaration && !is_overload
        };
        let Some(theirs) = own.iter().find(is_rival) else {
            continue;
        };
        let is_linked =
            !ours.is("static") && !theirs.is("static") && kind.test_name(ours, source).is_none();
        match ours.form() {
            ItemForm::Type if is_one_unit && theirs.form() == ItemForm::Type => {
                edits.push((
                    ours.range(),
                    "\n".repeat(source[ours.range()].matches('\n').count()),
                ));
            }
            ItemForm::Function | ItemForm::Variable
                if is_one_unit
                    || (is_linked && !super::CALLED_BY_RUNNER.contains(&ours.name())) =>
            {
                renamed.insert(ours.name());
            }
            _ => {}
        }
    }
    let removed: Vec<_> = edits.iter().map(|(range, _)| range.clone()).collect();
    for pair in CppGrammar.tokens(source).windows(2) {
        let (before, token) = (&pair[0], &pair[1]);
        let is_member = matches!(&*before.text, "." | "->" | "::")
            || (token.in_directive && matches!(&*before.text, "<" | "/"));
        let is_removed = removed
            .iter()
            .any(|range| range.contains(&token.range.start));
        if renamed.contains(&*token.text) && !is_member && !is_removed {
            edits.push((token.range.clone(), format!("{OWN_NAME}{}", token.text)));
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    let mut text = source.to_owned();
    for (range, replacement) in edits.into_iter().rev() {
        text.replace_range(range, &replacement);
    }
    text
}

/// Of a function's parameters, without their names.
fn types(function: &TopLevel) -> Vec<Vec<&str>> {
    let parameters = function.arguments().into_iter();
    let types = parameters.map(|tokens| &tokens[..tokens.len().saturating_sub(1)]);
    types
        .map(|tokens| tokens.iter().map(|token| &*token.text).collect())
        .collect()
}

/// Where the files that tests include really are.
pub struct Includes<'a> {
    pub kind: FrameworkKind,
    pub teachers: &'a Files,
    /// The student's, and those that the spec provides.
    pub project: Vec<&'a str>,
    /// By name, those that come before the tests in their translation unit.
    pub included: HashSet<String>,
    /// Headers that include one of the student's, each to be written beside the project.
    pub shields: Vec<(String, String)>,
}

impl Includes<'_> {
    pub fn resolve(&mut self, path: &str, source: &str) -> String {
        let macros: BTreeSet<_> = CppGrammar
            .tokens(source)
            .into_iter()
            .map(|token| token.text)
            .collect();
        // The student's header may define constants for the tests, but those are never called.
        let is_frameworks = |name: &&String| {
            self.kind != FrameworkKind::Assert
                && MACROS.iter().any(|start| name.starts_with(start))
                && source.contains(&format!("{name}("))
        };
        let macros: Vec<_> = macros.iter().filter(is_frameworks).collect();
        let mut text = String::new();
        for line in source.lines() {
            // The runner's `main` is ours.
            let is_main = ["CATCH_CONFIG_MAIN", "CATCH_CONFIG_RUNNER"]
                .iter()
                .any(|name| line.contains(name));
            match includes::path_in_line(line)
                .and_then(|included| self.replacement(path, included, line, &macros))
            {
                Some(replacement) => text += &replacement,
                None if is_main && line.contains("define") => {}
                None => text += line,
            }
            text.push('\n');
        }
        text
    }

    fn replacement(
        &mut self,
        path: &str,
        included: &str,
        line: &str,
        macros: &[&String],
    ) -> Option<String> {
        let (name, is_quoted) = (name_of(included), !line.contains(&format!("<{included}>")));
        let near = beside(path, included);
        let mut teachers = self.teachers.iter().map(|(path, _)| path);
        if is_quoted && teachers.clone().any(|path| *path == near) {
            return None;
        }
        if let Some(path) =
            teachers.find(|path| name_of(path) == name && (is_quoted || self.kind.owns(path)))
        {
            return Some(format!("#include \"{TESTS_FOLDER}{path}\""));
        }
        // Never the student's copy of a framework.
        match self.kind {
            FrameworkKind::GoogleTest if self.kind.is_its_file(name) => {
                return Some(format!("#include <{}/{name}>", name.trim_end_matches(".h")));
            }
            FrameworkKind::Catch2 if name == "catch.hpp" => {
                return Some("#include <catch2/catch.hpp>".to_owned());
            }
            _ if !is_quoted => return None,
            _ => {}
        }
        let named = || {
            self.project
                .iter()
                .filter(|path| name_of(path).eq_ignore_ascii_case(name))
        };
        let found = named()
            .find(|path| included.ends_with(**path))
            .or(named().next())?;
        if self.included.contains(name_of(found)) {
            return Some(String::new());
        }
        let pragmas = |verb| {
            macros
                .iter()
                .map(|name| format!("#pragma {verb}_macro(\"{name}\")\n"))
                .collect::<String>()
        };
        let shield = format!(".bareme-shield-{}.h", self.shields.len());
        let text = format!(
            "{}#define main bareme_students_main\n#include \"{found}\"\n#undef main\n{}",
            pragmas("push"),
            pragmas("pop")
        );
        self.shields.push((shield.clone(), text));
        Some(format!("#include \"{shield}\""))
    }
}
