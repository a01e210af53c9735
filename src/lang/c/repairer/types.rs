//! Gives the variables of a declaration another type, and their formats with them.

use tree_sitter::Node;

use super::prints::CONVERSION;
use super::{edit, named_children};
use crate::lang::c::CGrammar;
use crate::lang::repair::RepairStep;
use crate::lang::syntax::{Edit, descendants, parse, text_of};

/// A type, one that may have been needed, its conversion, and what in the source suggests it.
const RETYPINGS: [(&str, &str, &str, &[&str]); 4] = [
    ("double", "float", "f", &["%"]),
    ("float", "double", "lf", &["%"]),
    ("int", "float", "f", &["float", "double", "f\"", "f\\n"]),
    ("int", "long", "ld", &["*=", " * "]),
];

pub fn changes(source: &str) -> Vec<RepairStep> {
    let Some(tree) = parse(source, &CGrammar) else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    for (old, new, conversion, signs) in RETYPINGS {
        if !signs.iter().any(|sign| source.contains(sign)) {
            continue;
        }
        let declarations =
            descendants(tree.root_node()).filter(|node| node.kind() == "declaration");
        let retyped = declarations.filter_map(|declaration| {
            let kind = declaration
                .child_by_field_name("type")
                .filter(|kind| text_of(*kind, source) == old)?;
            let block = declaration
                .parent()
                .filter(|block| block.kind() == "compound_statement")?;
            let names = descendants(declaration).filter(|leaf| leaf.kind() == "identifier");
            let names = Vec::from_iter(names.map(|name| text_of(name, source)));
            let calls = descendants(block).filter(|node| node.kind() == "argument_list");
            let mut edits = vec![edit(kind.byte_range(), new)];
            edits.extend(calls.flat_map(|call| conversions(call, source, &names, conversion)));
            Some(RepairStep::of(edits, None))
        });
        changes.extend(retyped);
    }
    changes
}

/// Those of a `printf` or a `scanf` that go with one of these variables.
fn conversions(call: Node, source: &str, names: &[&str], conversion: &str) -> Vec<Edit> {
    let arguments = named_children(call);
    let Some((format, values)) = arguments
        .split_first()
        .filter(|(format, _)| format.kind() == "string_literal")
    else {
        return Vec::new();
    };
    let kinds = CONVERSION
        .captures_iter(text_of(*format, source))
        .filter_map(|found| found.get(2));
    let pairs = kinds.filter(|kind| kind.as_str() != "%").zip(values);
    let own = pairs
        .filter(|(_, value)| names.contains(&text_of(**value, source).trim_start_matches('&')));
    own.map(|(kind, _)| {
        edit(
            format.start_byte() + kind.start()..format.start_byte() + kind.end(),
            conversion,
        )
    })
    .collect()
}
