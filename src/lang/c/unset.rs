//! Finds the variables whose first value would pass by the luck of the pattern that fills them.

use std::collections::HashMap;

use tree_sitter::Node;

use crate::lang::UnsetRead;
use crate::lang::repair::edit;
use crate::lang::syntax::{Ancestor, Grammar, line_of, parse, text_of, walk};

/// The pattern is very small in a signed type and very large in an unsigned one. These are the other ends.
const SIGNED: &str = " = 0x7e7e7e7e";
const UNSIGNED: &str = " = 0";

struct Unset {
    declared_until: usize,
    value: &'static str,
    /// Where the first assignment to it ends, since its right side still reads the old value.
    set_from: usize,
}

/// The local numbers that are compared, or handed to a function, before the text gives them a value.
/// That is how a maximum is kept.
pub fn reads(file: &str, source: &str, grammar: &dyn Grammar) -> Vec<UnsetRead> {
    let (mut unset, mut reads) = (HashMap::new(), Vec::new());
    let Some(tree) = parse(source, grammar) else {
        return reads;
    };
    walk(&tree, |here, above| {
        let ("identifier", [.., outer, parent]) = (here.node.kind(), above) else {
            return;
        };
        let (name, at) = (text_of(here.node, source), here.node.start_byte());
        if parent.node.kind() == "declaration" && here.field == "declarator" {
            if let Some(value) = other_fill(parent.node, outer.node, source) {
                let variable = Unset {
                    declared_until: here.node.end_byte(),
                    value,
                    set_from: usize::MAX,
                };
                unset.insert(name, variable);
            }
        } else if let Some(variable) = unset.get_mut(name).filter(|one| at < one.set_from) {
            if is_written(here, parent.node) {
                variable.set_from = variable.set_from.min(parent.node.end_byte());
            } else if is_compared(parent.node) {
                let end = variable.declared_until;
                reads.push(UnsetRead {
                    file: file.to_owned(),
                    line: line_of(here.node),
                    name: name.to_owned(),
                    refill: edit(end..end, variable.value),
                });
                unset.remove(name);
            }
        }
    });
    reads
}

fn other_fill(declaration: Node, scope: Node, source: &str) -> Option<&'static str> {
    let kind = declaration.child_by_field_name("type")?;
    let is_local = matches!(scope.kind(), "compound_statement" | "for_statement")
        && !["static", "extern"].contains(&text_of(declaration.child(0)?, source));
    let is_number = matches!(kind.kind(), "primitive_type" | "sized_type_specifier");
    let is_unsigned = ["unsigned", "uint", "size_t"]
        .iter()
        .any(|word| text_of(kind, source).starts_with(word));
    (is_local && is_number).then_some(if is_unsigned { UNSIGNED } else { SIGNED })
}

fn operator(node: Node<'_>) -> &str {
    node.child_by_field_name("operator")
        .map_or("", |operator| operator.kind())
}

fn is_written(name: Ancestor, parent: Node) -> bool {
    matches!(
        (parent.kind(), operator(parent), name.field),
        ("assignment_expression", "=", "left")
            | ("pointer_expression", "&", _)
            | ("binary_expression", ">>", "right")
    )
}

fn is_compared(parent: Node) -> bool {
    parent.kind() == "argument_list" || matches!(operator(parent), "<" | "<=" | ">" | ">=")
}

#[cfg(test)]
mod tests {
    use super::super::{CGrammar, CppGrammar};
    use super::*;

    fn refilled(body: &str, grammar: &dyn Grammar) -> Vec<String> {
        let reads = reads("m", &format!("int g; void f(int x) {{ {body} }}"), grammar);
        let named = |read: UnsetRead| read.name + read.refill.replacement.as_str();
        reads.into_iter().map(named).collect()
    }

    #[test]
    fn a_maximum_that_is_never_set_gets_the_other_end_of_its_type() {
        for body in [
            "int m; if (x > m) m = x;",
            "double m; m = x > m ? x : m;",
            "long a = 1, m; m = fmax(m, x);",
        ] {
            assert_eq!(refilled(body, &CGrammar), ["m = 0x7e7e7e7e"], "{body}");
        }
        assert_eq!(
            refilled("unsigned m; if (x < m) m = x;", &CGrammar),
            ["m = 0"]
        );
    }

    #[test]
    fn a_variable_that_is_set_first_costs_no_second_build() {
        for body in [
            "int m = x; if (x > m) m = x;",
            "int m; scanf(\"%d\", &m); if (x > m) m = x;",
            "int i; for (i = 0; i < x; i++) g = i > g;",
            "static int m; if (x > m) m = x;",
        ] {
            assert_eq!(refilled(body, &CGrammar), [""; 0], "{body}");
        }
        let read = "int n, m; std::cin >> n >> m; if (n < m) g = 1;";
        assert_eq!(refilled(read, &CppGrammar), [""; 0]);
    }
}
