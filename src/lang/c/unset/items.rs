//! Finds the local arrays of which an unset item may be tested. Most arrays could be, and each costs a
//! build, so it takes a sign of the mistake.

use std::collections::{HashMap, HashSet};

use tree_sitter::{Node, Tree};

use super::{LARGE, ONE, is_ordering, may_be_one, number_type, operator};
use crate::lang::repair::edit;
use crate::lang::syntax::{Edit, text_of, walk};
use crate::model::outcome::{Cause, Fact};

pub fn find<'t>(tree: &'t Tree, source: &str) -> Vec<(Node<'t>, Fact, Edit)> {
    let (mut arrays, mut bounds, mut found) = (HashMap::new(), HashSet::new(), Vec::new());
    let part = |node: Node, field| {
        node.child_by_field_name(field)
            .map_or("", |part| text_of(part, source))
    };
    walk(tree, |here, above| {
        let (node, [.., outer, parent]) = (here.node, above) else {
            return;
        };
        if node.kind() == "array_declarator"
            && number_type(parent.node, outer.node, source).is_some_and(|kind| kind != "char")
        {
            arrays.insert(part(node, "declarator"), node);
        } else if operator(node) == "<" {
            bounds.insert(part(node, "right"));
        }
        let name = part(node, "argument");
        let Some(&array) = arrays
            .get(name)
            .filter(|_| node.kind() == "subscript_expression")
        else {
            return;
        };
        let mut tests = above
            .iter()
            .filter(|outer| outer.node.kind() == "for_statement")
            .flat_map(|outer| outer.node.child_by_field_name("condition"));
        let goes_further = |test: &Node| {
            operator(*test) == "<="
                && part(*test, "left") == part(node, "index")
                && bounds.contains(part(*test, "right"))
        };
        let (place, cause, value) = match tests.find(goes_further) {
            Some(test) if is_ordering(parent.node) => (test, Cause::ReadsPastTheItems, LARGE),
            _ if matches!(operator(parent.node), "==" | "!=")
                && may_be_one(part(parent.node, "right")) =>
            {
                (node, Cause::ReadBeforeSet, ONE)
            }
            _ => return,
        };
        let (end, size) = (array.end_byte(), part(array, "size"));
        let all = format!(" = {{[0 ... ({size}) - 1]{value}}}");
        found.push((place, cause.about(name, ""), edit(end..end, all)));
        arrays.remove(name);
    });
    found
}
