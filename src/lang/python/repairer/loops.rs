//! The edit that proves a loop endless.

use tree_sitter::Node;

use crate::lang::repair::edit;
use crate::lang::repair::loops::{deciding_names, names_in};
use crate::lang::syntax::{Edit, text_of};

/// Turns in a row with the same state, after which a loop is taken to be stuck.
const STUCK_TURNS: usize = 1000;

/// The condition also fails once the variables that it depends on have long stayed the same.
pub fn exit_when_stuck(the_loop: Node, source: &str) -> Option<Edit> {
    let condition = the_loop.child_by_field_name("condition")?;
    let may_change = |node: Node| match node.kind() {
        "assignment" | "augmented_assignment" | "named_expression" | "for_statement" => node
            .named_child(0)
            .map_or_else(Vec::new, |target| names_in(target, source)),
        "call" | "delete_statement" => names_in(node, source),
        _ => Vec::new(),
    };
    let is_exit = |node: Node| {
        matches!(
            node.kind(),
            "break_statement" | "return_statement" | "raise_statement"
        )
    };
    let names = deciding_names(the_loop, source, may_change, is_exit);
    // What these draw or read is not in any variable.
    if names
        .iter()
        .any(|name| name.starts_with("rand") || matches!(*name, "next" | "time" | "self"))
    {
        return None;
    }
    let state = format!("repr(list(map({{**globals(), **locals()}}.get, {names:?})))");
    let is_fresh = format!(
        "(lambda seen, state: (seen.clear() if seen[-1:] != [state] else 0, seen.append(state), len(seen))[2] < {STUCK_TURNS})\
         (globals().setdefault('_turns', []), {state})"
    );
    Some(edit(
        condition.byte_range(),
        format!("({}) and {is_fresh}", text_of(condition, source)),
    ))
}
