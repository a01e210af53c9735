//! C cannot list the fields of a structure, so code that shows each of the student's is written for it.

use tree_sitter::Node;

use super::name_in;
use crate::lang::c::CGrammar;
use crate::lang::syntax::{parse, text_of, walk};

/// What `assets/c.h` asks for, given the student's code once preprocessed.
pub fn printers(preprocessed: &str) -> String {
    let source = own_lines(preprocessed);
    let mut structures = Vec::new();
    if let Some(tree) = parse(&source, &CGrammar) {
        walk(&tree, |here, above| {
            if here.node.kind() != "struct_specifier" || here.node.has_error() {
                return;
            }
            let is_local = |kind| matches!(kind, "compound_statement" | "parameter_list");
            if let Some(body) = here.node.child_by_field_name("body")
                && let Some(parent) = above.last()
                && !above.iter().any(|holder| is_local(holder.node.kind()))
                && let Some(name) = type_name(here.node, parent.node, &source)
            {
                structures.push((name, fields(body, &source)));
            }
        });
    }
    let (mut code, mut kinds, mut pointers) = (String::new(), String::new(), String::new());
    for (nth, (name, _)) in structures.iter().enumerate() {
        code += &format!("typedef {name} bareme_structure_{nth};\n");
        kinds +=
            &format!("BAREME_IS(T, bareme_structure_{nth}) ? BAREME_FIRST_STRUCTURE + {nth} : ");
        pointers += &format!("BAREME_POINTS_TO(T, bareme_structure_{nth}) || ");
    }
    code += &format!(
        "#define BAREME_STRUCTURE_OF(T) ({kinds}BAREME_UNSEEN)\n\
         #define BAREME_IS_STRUCTURE_POINTER(T) ({pointers}0)\n\
         static void bareme_show_fields(int bareme_kind, const char *bareme_at) {{\nbareme_put(\"{{\");\n"
    );
    for (nth, (_, fields)) in structures.iter().enumerate() {
        code += &format!(
            "if (bareme_kind == BAREME_FIRST_STRUCTURE + {nth}) {{\n\
             const bareme_structure_{nth} *bareme_it = (const void *)bareme_at;\n{fields}}}\n"
        );
    }
    code + "bareme_put(\"}\");\n}\n"
}

/// Without the system's headers, which the preprocessor names from the root.
fn own_lines(preprocessed: &str) -> String {
    let (mut kept, mut is_own) = (String::new(), true);
    for line in preprocessed.lines() {
        match line.strip_prefix('#') {
            Some(marker) if marker.trim_start().starts_with(char::is_numeric) => {
                is_own = !marker.contains(" \"/");
            }
            None if is_own => kept.extend([line, "\n"]),
            _ => {}
        }
    }
    kept
}

fn type_name(structure: Node, parent: Node, source: &str) -> Option<String> {
    if let Some(tag) = structure.child_by_field_name("name") {
        return Some(format!("struct {}", text_of(tag, source)));
    }
    if parent.kind() != "type_definition" {
        return None;
    }
    let declarator = parent.child_by_field_name("declarator")?;
    let name = text_of(name_in(declarator)?, source);
    Some(match declarator.kind() {
        "pointer_declarator" | "array_declarator" => format!("__typeof__(**({name} *)0)"),
        _ => name.to_owned(),
    })
}

/// A statement for each field. One without a name or a length is shown as unseen.
fn fields(body: Node, source: &str) -> String {
    let mut statements = Vec::new();
    for field in body.children(&mut body.walk()) {
        if field.kind() != "field_declaration" {
            continue;
        }
        let mut cursor = field.walk();
        let is_bit_field = field
            .children(&mut cursor)
            .any(|part| part.kind() == "bitfield_clause");
        let declarators: Vec<_> = field
            .children_by_field_name("declarator", &mut cursor)
            .collect();
        let names = declarators.iter().map(|declarator| {
            let is_open = text_of(*declarator, source).replace(' ', "").contains("[]");
            name_in(*declarator).map(|name| (text_of(name, source), is_open))
        });
        let is_anonymous = declarators.is_empty() && !is_bit_field;
        for name in names.chain(is_anonymous.then_some(None)) {
            let comma = if statements.is_empty() { "" } else { ", " };
            statements.push(match name {
                Some((name, true)) => format!("bareme_put(\"{comma}.{name} = <object>\");\n"),
                Some((name, _)) if is_bit_field => {
                    format!("BAREME_BIT_FIELD(\"{comma}.{name} = \", {name})\n")
                }
                Some((name, _)) => format!("BAREME_FIELD(\"{comma}.{name} = \", {name})\n"),
                None => format!("bareme_put(\"{comma}<object>\");\n"),
            });
        }
    }
    statements.concat()
}
