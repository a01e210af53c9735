//! Finds the local arrays of which an unset item may be tested. Each costs a build, so one that is only
//! read as it was filled is left out.

use indexmap::IndexMap;
use tree_sitter::{Node, Tree};

use super::{LARGE, ONE, is_ordering, may_be_one, number_type, operator};
use crate::lang::repair::edit;
use crate::lang::syntax::{Ancestor, Edit, text_of, walk};
use crate::model::outcome::{Cause, Fact};

struct Array<'t, 's> {
    declarator: Node<'t>,
    /// The bound of the loop that first uses it, if that counts from 0.
    filled: Option<&'s str>,
    /// The other uses that may go further, each as its loop if it is in one.
    doubtful: Vec<Node<'t>>,
    /// An item that is compared with a flag's state.
    flag: Option<Node<'t>>,
}

pub fn find<'t>(tree: &'t Tree, source: &str) -> Vec<(Node<'t>, Fact, Edit)> {
    let (mut arrays, mut orders_items) = (IndexMap::<_, Array>::new(), false);
    walk(tree, |here, above| {
        let (node, [.., outer, parent]) = (here.node, above) else {
            return;
        };
        orders_items |= node.kind() == "subscript_expression" && is_ordering(parent.node);
        let name = text_of(node, source);
        if here.field == "declarator" && parent.node.kind() == "array_declarator" {
            let scope = above.iter().nth_back(2);
            let kind = scope.and_then(|scope| number_type(outer.node, scope.node, source));
            if kind.is_some_and(|kind| kind != "char") {
                let (declarator, doubtful) = (parent.node, Vec::new());
                arrays.insert(
                    name,
                    Array {
                        declarator,
                        filled: None,
                        doubtful,
                        flag: None,
                    },
                );
            }
        } else if let Some(array) = arrays.get_mut(name).filter(|_| node.kind() == "identifier") {
            array.note_use(parent.node, above, source);
            if matches!(operator(outer.node), "==" | "!=")
                && may_be_one(part(outer.node, "right", source))
            {
                array.flag.get_or_insert(node);
            }
        }
    });
    let mut found = Vec::new();
    for (name, array) in arrays {
        let (end, size) = (
            array.declarator.end_byte(),
            part(array.declarator, "size", source),
        );
        let all = |value| edit(end..end, format!(" = {{[0 ... ({size}) - 1]{value}}}"));
        if orders_items && let [first, others @ ..] = &array.doubtful[..] {
            let is_alone = others.iter().all(|other| other == first);
            let place = if is_alone { *first } else { array.declarator };
            found.push((place, Cause::ReadsPastTheItems.about(name, ""), all(LARGE)));
        }
        found.extend(
            array
                .flag
                .map(|flag| (flag, Cause::ReadBeforeSet.about(name, ""), all(ONE))),
        );
    }
    found
}

fn part<'s>(node: Node, field: &str, source: &'s str) -> &'s str {
    (node.child_by_field_name(field)).map_or("", |part| text_of(part, source))
}

impl<'t, 's> Array<'t, 's> {
    fn note_use(&mut self, item: Node<'t>, above: &[Ancestor<'t>], source: &'s str) {
        let index = part(item, "index", source);
        let mut loops = above
            .iter()
            .rev()
            .map(|outer| outer.node)
            .filter(|node| node.kind().ends_with("_statement"));
        let counting = loops.clone().find_map(|turn| {
            let test = turn.child_by_field_name("condition")?;
            let counts = turn.kind() == "for_statement"
                && operator(test) == "<"
                && part(test, "left", source) == index;
            let start = part(turn, "initializer", source).trim_end_matches(';');
            counts.then(|| {
                (
                    part(test, "right", source),
                    start.ends_with(" 0") || start.ends_with("=0"),
                )
            })
        });
        match (self.filled, counting) {
            (None, Some((bound, true))) if self.doubtful.is_empty() => self.filled = Some(bound),
            (Some(filled), Some((bound, _))) if filled == bound => {}
            (Some(_), _) if index == "0" => {}
            _ => {
                let the_loop =
                    loops.find(|node| matches!(node.kind(), "for_statement" | "while_statement"));
                self.doubtful.push(the_loop.unwrap_or(item));
            }
        }
    }
}
