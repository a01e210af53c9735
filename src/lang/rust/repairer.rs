//! The edits that undo what beginners in Rust get wrong.

use tree_sitter::{Node, Tree};

use super::RustGrammar;
use super::switched::RustSwitcher;
use crate::lang::repair::common::{NodeKinds, named_children};
use crate::lang::repair::loops::names_in;
use crate::lang::repair::{RepairStep, Repairer, Switcher, edit};
use crate::lang::syntax::{Edit, descendants, parse, text_of, walk};
use crate::model::outcome::Cause;

#[rustfmt::skip]
const KINDS: NodeKinds = NodeKinds {
    function: "function_item",
    bindings: &[("parameter", "pattern"), ("let_declaration", "pattern"), ("for_expression", "pattern"), ("closure_parameters", "")],
    labels: &[
        ("function_item", "name"), ("call_expression", "function"), ("macro_invocation", "macro"), ("scoped_identifier", "name"),
        ("scoped_identifier", "path"), ("generic_function", "function"), ("tuple_struct_pattern", "type"), ("tuple_pattern", ""),
    ],
    positions: &["range_expression", "index_expression", "arguments", "binary_expression"],
    operations: &["binary_expression"],
    block: "block",
    simple_statements: &["expression_statement"],
};

/// Words that are written for each other.
#[rustfmt::skip]
const LOOKALIKES: &[(&str, &str)] = &[
    ("min", "max"), ("any", "all"), ("sum", "product"), ("break", "continue"), ("print", "println"),
    ("floor", "round"), ("first", "last"), ("to_lowercase", "to_uppercase"), ("skip", "take"),
];

pub struct RustRepairer;

impl Repairer for RustRepairer {
    fn slips(&self, source: &str) -> Vec<RepairStep> {
        let Some(tree) = parse(source, &RustGrammar) else {
            return Vec::new();
        };
        let kinds = [slip, return_inside_loop];
        let nodes = descendants(tree.root_node());
        nodes
            .flat_map(|node| kinds.map(|kind| kind(node, source)))
            .flatten()
            .collect()
    }

    fn unlikely_edits(&self, source: &str) -> Vec<RepairStep> {
        let Some(tree) = parse(source, &RustGrammar) else {
            return Vec::new();
        };
        let mut changes = KINDS.changes(&tree, source);
        changes.extend(descendants(tree.root_node()).flat_map(|node| other_depths(node, source)));
        changes.extend(other_names_in_formats(&tree, source));
        changes
    }

    fn lenient_flags(&self) -> &'static [&'static str] {
        &["--cap-lints=allow", "--json=diagnostic-short"]
    }

    fn switcher(&self) -> Option<&'static dyn Switcher> {
        Some(&RustSwitcher)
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

fn slip(node: Node, source: &str) -> Option<RepairStep> {
    let text = text_of(node, source);
    let replacing = |other: String, cause| Some(RepairStep::replacing(node, other, cause));
    match node.kind() {
        "field_identifier" if text == "parse" && !source.contains("trim") => {
            replacing("trim().parse".to_owned(), Some(Cause::ParseWithoutTrim))
        }
        "=" if node.parent()?.kind() == "assignment_expression" => replacing("+=".to_owned(), None),
        "+=" => replacing("=".to_owned(), None),
        "/" => replacing("%".to_owned(), None),
        "*=" => replacing("+=".to_owned(), None),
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

fn loop_body(statement: Node<'_>) -> Option<Node<'_>> {
    let the_loop = statement.named_child(0)?;
    let is_loop = matches!(the_loop.kind(), "for_expression" | "while_expression");
    (statement.kind() == "expression_statement" && is_loop)
        .then(|| the_loop.child_by_field_name("body"))?
}

/// A loop ends on a `return`, which then takes the place of the function's last line.
fn return_inside_loop(statement: Node, source: &str) -> Option<RepairStep> {
    let early = *named_children(loop_body(statement)?).last()?;
    let (text, last) = (
        text_of(early, source),
        *named_children(statement.parent()?).last()?,
    );
    if !text.starts_with("return ") || text.contains('\n') || last == statement {
        return None;
    }
    let edits = vec![edit(early.byte_range(), ""), edit(last.byte_range(), text)];
    Some(RepairStep::of(edits, Some(Cause::ReturnInsideLoop)))
}

/// The last statement of a loop leaves it, or the statement after it enters it.
fn other_depths(statement: Node, source: &str) -> Vec<RepairStep> {
    let Some(body) = loop_body(statement) else {
        return Vec::new();
    };
    let moved = |(node, to): (Option<Node>, usize)| {
        let text = text_of(node?, source);
        let edits = vec![
            edit(node?.byte_range(), ""),
            edit(to..to, format!(" {text}")),
        ];
        (text.ends_with(';') && !text.contains('\n')).then(|| RepairStep::of(edits, None))
    };
    let last = named_children(body).pop();
    let moves = [
        (last, body.end_byte()),
        (statement.next_named_sibling(), body.end_byte() - 1),
    ];
    moves.into_iter().filter_map(moved).collect()
}

/// Another variable in `"{total}"`.
fn other_names_in_formats(tree: &Tree, source: &str) -> Vec<RepairStep> {
    let (variables, mut changes) = (KINDS.variables(tree, source), Vec::new());
    walk(tree, |here, above| {
        if here.node.kind() != "string_literal" {
            return;
        }
        let (start, text) = (here.node.start_byte(), text_of(here.node, source));
        let names = KINDS.in_scope(&variables, above, start);
        for (brace, _) in text.match_indices('{') {
            let name = text[brace + 1..].split(['}', ':']).next();
            if let Some(name) = name.filter(|name| names.contains(name)) {
                let at = start + brace + 1;
                let others = names.iter().filter(|other| **other != name);
                changes.extend(
                    others.map(|other| RepairStep::from(edit(at..at + name.len(), *other))),
                );
            }
        }
    });
    changes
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
