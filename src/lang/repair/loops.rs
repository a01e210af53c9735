//! Finds the variables that decide whether a loop ends. A loop in which they stay the same never will,
//! while one that merely turns many times may be slow.

use tree_sitter::Node;

use crate::lang::syntax::{descendants, text_of};

/// The names in a piece of code, in order.
pub fn names_in<'s>(node: Node, source: &'s str) -> Vec<&'s str> {
    let names = descendants(node).filter(|leaf| leaf.kind() == "identifier");
    names.map(|name| text_of(name, source)).collect()
}

/// The names in the loop's conditions, and in each step that `may_change` says could change one of those.
/// `is_exit` knows the nodes that can leave the loop.
pub fn deciding_names<'s>(
    the_loop: Node,
    source: &'s str,
    may_change: impl Fn(Node) -> Vec<&'s str>,
    is_exit: impl Fn(Node) -> bool,
) -> Vec<&'s str> {
    let condition = the_loop.child_by_field_name("condition");
    let mut names = Vec::from_iter(
        condition
            .into_iter()
            .flat_map(|test| names_in(test, source)),
    );
    let steps = descendants(the_loop).map(|step| (step, may_change(step)));
    let mut steps = Vec::from_iter(steps.filter(|(_, changed)| !changed.is_empty()));
    let is_changed = |name: &&str| steps.iter().any(|(_, changed)| changed.contains(name));
    // The inner tests decide whether such a step or exit is reached.
    if names.iter().any(is_changed) || descendants(the_loop).any(is_exit) {
        for inner in descendants(the_loop).skip(1) {
            for field in ["condition", "subject"] {
                let tests = inner.child_by_field_name(field).into_iter();
                names.extend(tests.flat_map(|test| names_in(test, source)));
            }
        }
    }
    while let Some(at) = steps
        .iter()
        .position(|(_, changed)| changed.iter().any(|name| names.contains(name)))
    {
        names.extend(names_in(steps.swap_remove(at).0, source));
    }
    names.sort_unstable();
    names.dedup();
    names
}
