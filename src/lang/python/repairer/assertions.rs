//! Reads a file of tests as plain statements, so that a search can try hundreds of edits on them
//! without starting pytest for each. Only pytest says whether a repair passes.

use tree_sitter::Node;

use crate::lang::python::PythonGrammar;
use crate::lang::repair::Assertion;
use crate::lang::repair::common::named_children;
use crate::lang::syntax::{descendants, parse, text_of};

/// What follows `assert` for each method of unittest.
const METHODS: [(&str, &str); 9] = [
    ("assertEqual", "({0}) == ({1})"),
    ("assertListEqual", "({0}) == ({1})"),
    ("assertNotEqual", "({0}) != ({1})"),
    ("assertAlmostEqual", "abs(({0}) - ({1})) < 1e-2"),
    ("assertIs", "({0}) is ({1})"),
    ("assertIn", "({0}) in ({1})"),
    ("assertTrue", "({0})"),
    ("assertFalse", "not ({0})"),
    ("assertIsNone", "({0}) is None"),
];
/// Stands for the student's module, whose names the statements share.
const MODULE: &str = "__import__('types').SimpleNamespace(**globals())";
const MAX_ROWS: usize = 30;

/// Those that need a fixture, or more of the framework, are left out.
pub fn find(source: &str, module: &str) -> Vec<Assertion> {
    let Some(tree) = parse(source, &PythonGrammar) else {
        return Vec::new();
    };
    let top = named_children(tree.root_node()).into_iter();
    let prelude = String::from_iter(top.filter_map(|node| shared(node, source, module)));
    let mut found = Vec::new();
    for function in descendants(tree.root_node()) {
        let (Some(test), Some(body)) = (
            test_name(function, source),
            function.child_by_field_name("body"),
        ) else {
            continue;
        };
        for bindings in parameters(function, source).unwrap_or_default() {
            let mut code = format!("{prelude}{bindings}");
            for statement in named_children(body) {
                let text = plain(statement, source);
                if text.contains("pytest") || text.contains("self.") {
                    break;
                }
                code += &text;
                if text.contains("assert") {
                    let (test, code) = (test.to_owned(), code.clone());
                    found.push(Assertion { test, code });
                }
            }
        }
    }
    found
}

fn test_name<'s>(node: Node, source: &'s str) -> Option<&'s str> {
    let name = text_of(node.child_by_field_name("name")?, source);
    (node.kind() == "function_definition" && name.starts_with("test")).then_some(name)
}

/// A statement of the top level that the tests may rely on.
fn shared(statement: Node, source: &str, module: &str) -> Option<String> {
    let text = text_of(statement, source);
    let words = Vec::from_iter(text.split_whitespace());
    match words[..] {
        ["import", name] | ["import", name, "as", _] if name == module => {
            Some(format!("{} = {MODULE}\n", words.last()?))
        }
        ["from", name, ..] if name == module => None,
        _ if text.contains("pytest") || text.contains("unittest") => None,
        ["import" | "from", ..] | [_, "=", ..] => Some(format!("{text}\n")),
        ["def", ..] if test_name(statement, source).is_none() => Some(format!("{text}\n")),
        _ => None,
    }
}

/// For each run of a test, the statement that sets its parameters.
fn parameters(function: Node, source: &str) -> Option<Vec<String>> {
    let names = named_children(function.child_by_field_name("parameters")?);
    if names.iter().all(|name| text_of(*name, source) == "self") {
        return Some(vec![String::new()]);
    }
    let decorator = function.prev_named_sibling()?;
    let call = decorator
        .named_child(0)
        .filter(|call| text_of(*call, source).contains("parametrize("))?;
    let [names, rows, ..] = named_children(call.child_by_field_name("arguments")?)[..] else {
        return None;
    };
    let names = text_of(names, source).replace(['"', '\''], "");
    let rows = (rows.kind() == "list").then(|| named_children(rows))?;
    let binding = |row: &Node| format!("{names} = {}\n", text_of(*row, source));
    Some(rows.iter().take(MAX_ROWS).map(binding).collect())
}

/// At no depth, and with `assert` for a method of unittest.
fn plain(statement: Node, source: &str) -> String {
    let as_assert = || {
        let call = statement.named_child(0)?;
        let method =
            text_of(call.child_by_field_name("function")?, source).strip_prefix("self.")?;
        let (_, form) = METHODS.iter().find(|(name, _)| *name == method)?;
        let arguments = named_children(call.child_by_field_name("arguments")?);
        let argument = |at: usize| arguments.get(at).map_or("", |one| text_of(*one, source));
        let (start, end) = form.split_once("{0}")?;
        let end = end.replace("{1}", argument(1));
        Some(format!("assert {start}{}{end}\n", argument(0)))
    };
    as_assert().unwrap_or_else(|| {
        let before = &source[..statement.start_byte()];
        let margin = before.rsplit('\n').next().unwrap_or_default();
        text_of(statement, source).replace(&format!("\n{margin}"), "\n") + "\n"
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(source: &str) -> Vec<String> {
        let found = find(source, "m").into_iter();
        found.map(|assertion| assertion.code).collect()
    }

    #[test]
    fn each_assertion_comes_with_what_leads_to_it() {
        let source = "import pytest\nfrom m import f\nN = 2\ndef test_a():\n    x = f(N)\n    assert x\n    for i in x:\n        assert i\n\
                      def test_b(capsys):\n    assert f(1)\n";
        assert_eq!(
            codes(source),
            [
                "N = 2\nx = f(N)\nassert x\n",
                "N = 2\nx = f(N)\nassert x\nfor i in x:\n    assert i\n"
            ]
        );
    }

    #[test]
    fn parameters_and_the_methods_of_unittest_are_written_out() {
        let source = "@pytest.mark.parametrize('a, b', [(1, 2), (3, 4)])\ndef test_a(a, b):\n    assert f(a) == b\n\
                      class T:\n    def test_b(self):\n        self.assertEqual(f(5), 6)\n";
        assert_eq!(
            codes(source),
            [
                "a, b = (1, 2)\nassert f(a) == b\n",
                "a, b = (3, 4)\nassert f(a) == b\n",
                "assert (f(5)) == (6)\n"
            ]
        );
    }
}
