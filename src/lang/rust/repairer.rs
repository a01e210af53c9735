//! The edits that undo what beginners in Rust get wrong. Each costs a build, so they are few.

use tree_sitter::Node;

use super::RustGrammar;
use crate::lang::repair::common::NodeKinds;
use crate::lang::repair::loops::names_in;
use crate::lang::repair::{Change, Repairer, edit};
use crate::lang::syntax::{Edit, descendants, parse, text_of};
use crate::model::outcome::Cause;

#[rustfmt::skip]
const KINDS: NodeKinds = NodeKinds {
    function: "function_item",
    bindings: &[("parameter", "pattern"), ("let_declaration", "pattern"), ("for_expression", "pattern"), ("closure_parameters", "")],
    labels: &[
        ("function_item", "name"), ("call_expression", "function"), ("macro_invocation", "macro"), ("scoped_identifier", "name"),
        ("scoped_identifier", "path"), ("generic_function", "function"), ("tuple_struct_pattern", "type"), ("tuple_pattern", ""),
    ],
    positions: &["range_expression", "index_expression"],
    operations: &["binary_expression"],
    block: "block",
    simple_statements: &["expression_statement"],
};

/// Words that are written for each other.
#[rustfmt::skip]
const LOOKALIKES: &[(&str, &str)] = &[
    ("min", "max"), ("any", "all"), ("sum", "product"), ("break", "continue"), ("print", "println"),
    ("floor", "round"), ("first", "last"),
];

pub struct RustRepairer;

impl Repairer for RustRepairer {
    fn slips(&self, source: &str) -> Vec<Change> {
        let Some(tree) = parse(source, &RustGrammar) else {
            return Vec::new();
        };
        descendants(tree.root_node())
            .filter_map(|node| slip(node, source))
            .collect()
    }

    fn unlikely_edits(&self, source: &str) -> Vec<Change> {
        let tree = parse(source, &RustGrammar);
        tree.map_or_else(Vec::new, |tree| KINDS.changes(&tree, source))
    }

    fn loop_exits(&self, source: &str) -> Vec<Edit> {
        let Some(tree) = parse(source, &RustGrammar) else {
            return Vec::new();
        };
        let loops = descendants(tree.root_node()).filter(|node| node.kind() == "while_expression");
        loops
            .filter_map(|the_loop| skipped_if_closed(the_loop, source))
            .collect()
    }
}

fn slip(node: Node, source: &str) -> Option<Change> {
    let text = text_of(node, source);
    let replacing = |other: String, cause| Some(Change::replacing(node, other, cause));
    match node.kind() {
        "field_identifier" if text == "parse" && !source.contains("trim") => {
            replacing("trim().parse".to_owned(), Some(Cause::ParseWithoutTrim))
        }
        "=" if node.parent()?.kind() == "assignment_expression" => replacing("+=".to_owned(), None),
        "+=" => replacing("=".to_owned(), None),
        // It shadows the variable that it was meant to change.
        "let_declaration" => {
            let name = text_of(node.child_by_field_name("pattern")?, source);
            let value = node.child_by_field_name("value")?;
            let is_nested = node.parent()?.parent()?.kind() != KINDS.function;
            if !is_nested
                || !source.contains(&format!("mut {name}"))
                || !names_in(value, source).contains(&name)
            {
                return None;
            }
            replacing(
                format!("{name} = {};", text_of(value, source)),
                Some(Cause::ShadowedVariable),
            )
        }
        _ if node.child_count() == 0 => {
            let mut pairs = LOOKALIKES
                .iter()
                .flat_map(|&(one, other)| [(one, other), (other, one)]);
            let is_variable =
                node.kind() == "identifier" && !source[node.end_byte()..].starts_with('!');
            let (_, other) = pairs.find(|(one, _)| *one == text && !is_variable)?;
            replacing(other.to_owned(), None)
        }
        _ => None,
    }
}

/// A loop that has no exit, and in which nothing can change what its condition tests.
fn skipped_if_closed(the_loop: Node, source: &str) -> Option<Edit> {
    let condition = the_loop.child_by_field_name("condition")?;
    let tested = names_in(condition, source);
    let may_end_it = |node: Node| {
        let changes = |field| {
            let part = node.child_by_field_name(field);
            part.is_some_and(|part| {
                names_in(part, source)
                    .iter()
                    .any(|name| tested.contains(name))
            })
        };
        match node.kind() {
            "break_expression" | "return_expression" | "try_expression" | "let_condition" => true,
            "assignment_expression" | "compound_assignment_expr" => changes("left"),
            "reference_expression" => changes("value"),
            "call_expression" => {
                !text_of(node, source).ends_with(".len()")
                    && (changes("function") || changes("arguments"))
            }
            _ => false,
        }
    };
    (!descendants(the_loop).any(may_end_it)).then(|| edit(condition.byte_range(), "false"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loop_that_cannot_change_its_condition_is_suspected() {
        let suspects = |body: &str| {
            RustRepairer
                .loop_exits(&format!("fn f() {{ while i < v.len() {{ {body} }} }}"))
                .len()
        };
        assert_eq!(suspects("sum += v[i];"), 1);
        for body in [
            "i += 1;",
            "v.pop();",
            "step(&mut i);",
            "if done() { break; }",
        ] {
            assert_eq!(suspects(body), 0, "{body}");
        }
    }
}
