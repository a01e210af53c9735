//! The edits that undo what beginners in Python get wrong.

mod assertions;
mod loops;
mod slips;

use super::PythonGrammar;
use crate::lang::repair::common::{NodeKinds, comparison_not_repeated};
use crate::lang::repair::{Assertion, RepairStep, Repairer};
use crate::lang::syntax::{Edit, descendants, parse};
use loops::exit_when_stuck;
use slips::search;

#[rustfmt::skip]
const KINDS: NodeKinds = NodeKinds {
    function: "function_definition",
    bindings: &[
        ("parameters", ""), ("lambda_parameters", ""), ("default_parameter", "name"), ("typed_parameter", ""),
        ("typed_default_parameter", "name"), ("assignment", "left"), ("for_statement", "left"), ("for_in_clause", "left"),
    ],
    labels: &[
        ("function_definition", "name"), ("class_definition", "name"), ("call", "function"), ("attribute", "attribute"),
        ("keyword_argument", "name"), ("dotted_name", ""), ("type", ""), ("pattern_list", ""),
    ],
    positions: &["argument_list", "subscript", "slice", "return_statement", "comparison_operator"],
    operations: &["binary_operator", "comparison_operator", "boolean_operator"],
    block: "block",
    simple_statements: &["expression_statement"],
};

pub struct PythonRepairer;

impl Repairer for PythonRepairer {
    fn slips(&self, source: &str) -> Vec<RepairStep> {
        let mut changes = search(source, |finder, here, above| match here.node.kind() {
            "return_statement" => finder.return_statement(here.node, above),
            "expression_statement" => finder.statement(here.node, above),
            "function_definition" => {
                finder.unknown_names(here.node);
                finder.prints_of(here.node)
            }
            "comparison_operator" => finder.comparison(here.node),
            "boolean_operator" => {
                finder
                    .changes
                    .extend(comparison_not_repeated(here.node, above, finder.source));
                None
            }
            "assignment" => {
                finder.hidden_function(here.node, above);
                finder.first_item(here.node, above)
            }
            "augmented_assignment" => finder.addition(here.node),
            "for_statement" => finder.changed_in_loop(here.node),
            "call" => finder.call(here.node),
            _ => finder.lookalike(here.node),
        });
        changes.sort_by_key(|change| change.cause.is_none());
        changes
    }

    fn unlikely_edits(&self, source: &str) -> Vec<RepairStep> {
        let tree = parse(source, &PythonGrammar);
        let common = tree.map_or_else(Vec::new, |tree| KINDS.changes(&tree, source));
        let own = search(source, |finder, here, above| match here.node.kind() {
            "block" => finder.other_depths(here.node, above),
            _ if here.field == "condition" => {
                finder.replace(here.node, format!("not ({})", finder.text(here.node)), None)
            }
            _ => None,
        });
        [common, own].concat()
    }

    fn inventions(&self, source: &str, _typed: &str) -> Vec<RepairStep> {
        search(source, |finder, here, above| {
            match above.last()?.node.kind() {
                "function_definition" if here.field == "body" => {
                    finder.new_returns(here.node, above)
                }
                // What is taken to hold at first does not for the smallest numbers.
                "assignment" if here.node.kind() == "true" => {
                    for name in KINDS.in_scope(&finder.variables, above, here.node.start_byte()) {
                        finder.replace(here.node, format!("{name} > 1"), None);
                    }
                    None
                }
                "return_statement" if here.node.is_named() => {
                    for value in finder.values(above, here.node.start_byte()) {
                        finder.replace(here.node, value, None);
                    }
                    None
                }
                _ => None,
            }
        })
    }

    fn loop_exits(&self, source: &str) -> Vec<Edit> {
        let Some(tree) = parse(source, &PythonGrammar) else {
            return Vec::new();
        };
        let loops = descendants(tree.root_node()).filter(|node| node.kind() == "while_statement");
        loops
            .filter_map(|the_loop| exit_when_stuck(the_loop, source))
            .collect()
    }

    fn batch_runner(&self) -> Option<&'static str> {
        Some(include_str!("../assets/batch.py"))
    }

    fn assertions(&self, tests: &str, module: &str) -> Vec<Assertion> {
        assertions::find(tests, module)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::repair::edited;
    use crate::model::outcome::Cause;

    fn mended(source: &str, cause: Cause) -> String {
        let slips = PythonRepairer.slips(source);
        let slip = slips.iter().find(|slip| slip.cause == Some(cause)).unwrap();
        edited(source, &slip.edits)
    }

    #[test]
    fn each_classic_slip_has_its_edit() {
        for (source, cause, wanted) in [
            (
                "def f(a):\n for x in a:\n  g(x)\n  return a\n",
                Cause::ReturnInsideLoop,
                "def f(a):\n for x in a:\n  g(x)\n return a\n",
            ),
            (
                "def f(a):\n for x in a:\n  if x: return 1\n  else:\n   return 0\n",
                Cause::ReturnInsideLoop,
                "def f(a):\n for x in a:\n  if x: return 1\n else:\n  return 0\n",
            ),
            (
                "def f(a):\n print(a + 1)\n",
                Cause::PrintsInsteadOfReturning,
                "def f(a):\n return a + 1\n",
            ),
            ("a = a.sort()\n", Cause::InPlaceResultUsed, "a.sort()\n"),
            (
                "s = input()\ns.upper()\n",
                Cause::ResultDropped,
                "s = input()\ns = s.upper()\n",
            ),
            (
                "for x in a:\n a.remove(x)\n",
                Cause::ListChangedInLoop,
                "for x in list(a):\n a.remove(x)\n",
            ),
        ] {
            assert_eq!(mended(source, cause), wanted);
        }
    }

    #[test]
    fn another_variable_comes_from_the_same_function() {
        let source = "def f(a):\n return a\ndef g(b):\n c = 1\n return b\n";
        let changes = PythonRepairer.unlikely_edits(source);
        let sources = Vec::from_iter(changes.iter().map(|change| edited(source, &change.edits)));
        assert!(sources.iter().any(|edited| edited.ends_with("return c\n")));
        assert!(!sources.iter().any(|edited| edited.ends_with("return a\n")));
    }
}
