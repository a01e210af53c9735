//! Tells a C loop that is stuck from one that is slow.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::{edit, slips};
use crate::lang::c::CGrammar;
use crate::lang::repair::loops::{deciding_names, names_in};
use crate::lang::syntax::{Edit, descendants, parse, text_of};

/// They neither end the program nor keep a state of their own, other than the streams.
#[rustfmt::skip]
const PLAIN_FUNCTIONS: &[&str] = &[
    "printf", "puts", "putchar", "getchar", "scanf", "strlen", "strcmp", "abs", "fabs", "sqrt", "pow",
    "isdigit", "isalpha", "isspace", "isupper", "islower", "toupper", "tolower",
];

/// The variables that a node may write, with the indexes that it writes them at.
fn written<'s>(node: Node, source: &'s str) -> Vec<&'s str> {
    let field = match node.kind() {
        "assignment_expression" => "left",
        "update_expression" => "argument",
        "init_declarator" => "declarator",
        "call_expression" if text_of(node, source).starts_with("scanf") => "arguments",
        _ => return Vec::new(),
    };
    let target = node.child_by_field_name(field);
    target.map_or_else(Vec::new, |target| names_in(target, source))
}

pub fn is_exit(node: Node) -> bool {
    matches!(
        node.kind(),
        "break_statement" | "return_statement" | "goto_statement"
    )
}

/// The plain variables that decide whether this loop ends. `None` if something else does too.
pub fn state(the_loop: Node, source: &str, scalars: &BTreeMap<&str, &str>) -> Option<Vec<String>> {
    let mut inner = Vec::new();
    for node in descendants(the_loop) {
        match node.kind() {
            "call_expression" => {
                let function = text_of(node.child_by_field_name("function")?, source);
                if !PLAIN_FUNCTIONS.contains(&function) {
                    return None;
                }
            }
            // A pointer may stand for any variable.
            "assignment_expression" | "update_expression"
                if text_of(node, source).starts_with(['*', '(']) =>
            {
                return None;
            }
            "declaration" if node.parent() != Some(the_loop) => {
                let mut cursor = node.walk();
                let declarators = node.children_by_field_name("declarator", &mut cursor);
                inner.extend(declarators.flat_map(|one| names_in(one, source).into_iter().next()));
            }
            _ => {}
        }
    }
    let changed = Vec::from_iter(descendants(the_loop).flat_map(|node| written(node, source)));
    let mut state = Vec::new();
    for name in deciding_names(the_loop, source, |node| written(node, source), is_exit) {
        match (changed.contains(&name), scalars.contains_key(name)) {
            (true, false) => return None,
            (true, true) if !inner.contains(&name) => state.push(name.to_owned()),
            _ => {}
        }
    }
    Some(state)
}

/// For each loop that has no exit and changes nothing that it tests: the edit that skips it.
pub fn exits(source: &str) -> Vec<Edit> {
    let Some(tree) = parse(source, &CGrammar) else {
        return Vec::new();
    };
    let scalars = slips::scalars(&tree, source);
    let loops = descendants(tree.root_node()).filter(|node| node.kind() == "while_statement");
    let skipped = loops.filter_map(|the_loop| {
        let condition = the_loop.child_by_field_name("condition")?;
        let reads = names_in(condition, source)
            .iter()
            .any(|name| matches!(*name, "getchar" | "scanf"));
        let is_closed = !reads && !descendants(the_loop).any(is_exit);
        (is_closed && state(the_loop, source, &scalars)?.is_empty())
            .then(|| edit(condition.byte_range(), "(0)"))
    });
    skipped.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state_of(the_loop: &str) -> Option<Vec<String>> {
        let source = format!("int f(int n) {{ int i, sum, found, a[9]; {the_loop} }}");
        let tree = parse(&source, &CGrammar).unwrap();
        let mut nodes = descendants(tree.root_node());
        let node = nodes.find(|node| node.kind() == "while_statement").unwrap();
        state(node, &source, &slips::scalars(&tree, &source))
    }

    #[test]
    fn the_state_holds_what_the_condition_depends_on_and_nothing_else() {
        assert_eq!(state_of("while (i < n) sum += a[i];").unwrap(), [""; 0]);
        assert_eq!(
            state_of("while (i < n) { sum++; if (a[i]) i++; }").unwrap(),
            ["i"]
        );
        assert_eq!(
            state_of("while (!found) { i++; if (i > n) found = 1; }").unwrap(),
            ["found", "i"]
        );
        assert_eq!(
            state_of("while (1) { if (++sum > n) break; }").unwrap(),
            ["sum"]
        );
    }

    #[test]
    fn an_array_that_changes_or_a_call_hides_the_state() {
        assert_eq!(state_of("while (a[0] < n) a[0]++;"), None);
        assert_eq!(state_of("while (i < n) step();"), None);
    }
}
