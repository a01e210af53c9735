//! The shapes of a C program's types, as far as its own syntax shows them. The compiler adds the sizes.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::lang::syntax::text_of;

/// Of arrays and pointers, one inside the other.
const MAX_LAYERS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum TypeShape {
    /// A number or a character.
    Basic,
    /// A library's type, which may be a number, or have no size at all.
    Unknown,
    Array(Box<TypeShape>),
    Pointer(Box<TypeShape>),
    /// As the source names it.
    Struct(String),
}

#[derive(Default)]
pub struct Types {
    typedefs: BTreeMap<String, TypeShape>,
    structs: BTreeMap<String, Vec<(String, TypeShape)>>,
}

impl Types {
    /// Learns the types that a declaration outside any function defines.
    pub fn learn(&mut self, node: Node, source: &str) {
        if node.kind() == "struct_specifier" {
            if let TypeShape::Struct(name) = self.base(node, source) {
                self.learn_fields(name, node, source);
            }
            return;
        }
        let ("type_definition", Some(specifier)) = (node.kind(), node.child_by_field_name("type"))
        else {
            return;
        };
        let mut base = self.base(specifier, source);
        // A struct with no tag goes by the first name that it is given.
        if specifier.kind() == "struct_specifier" && base == TypeShape::Unknown {
            let names = declarators(node, source, &TypeShape::Basic);
            if let Some((name, _)) = names
                .into_iter()
                .find(|(_, shape)| *shape == TypeShape::Basic)
            {
                base = TypeShape::Struct(name.clone());
                self.learn_fields(name, specifier, source);
            }
        }
        self.typedefs.extend(declarators(node, source, &base));
    }

    fn learn_fields(&mut self, name: String, specifier: Node, source: &str) {
        let Some(body) = specifier.child_by_field_name("body") else {
            return;
        };
        let mut fields = Vec::new();
        for field in body.named_children(&mut body.walk()) {
            // A bit field has no address, and a flexible array no size.
            let text = text_of(field, source);
            if !text.contains(':') && !text.contains("[]") {
                fields.extend(self.declared(field, source));
            }
        }
        self.structs.insert(name, fields);
    }

    /// The names that a declaration, a parameter or a field declares.
    pub fn declared(&self, node: Node, source: &str) -> Vec<(String, TypeShape)> {
        match node.child_by_field_name("type") {
            Some(specifier) => declarators(node, source, &self.base(specifier, source)),
            None => Vec::new(),
        }
    }

    fn base(&self, specifier: Node, source: &str) -> TypeShape {
        let text = text_of(specifier, source);
        match (specifier.kind(), specifier.child_by_field_name("name")) {
            _ if self.typedefs.contains_key(text) => self.typedefs[text].clone(),
            ("struct_specifier", Some(tag)) => {
                TypeShape::Struct(format!("struct {}", text_of(tag, source)))
            }
            ("primitive_type" | "sized_type_specifier" | "enum_specifier", _) if text != "void" => {
                TypeShape::Basic
            }
            _ => TypeShape::Unknown,
        }
    }

    /// What `recorder.h` needs to show the value of an expression. The structs that it names are added to `used`.
    pub fn describe(&self, value: &str, shape: &TypeShape, used: &mut BTreeSet<usize>) -> String {
        let size = format!("sizeof({value})");
        let mut item = |shape| self.describe(&format!("({value})[0]"), shape, used);
        match shape {
            TypeShape::Array(inner) => format!("BAREME_STEP_ARRAY, {size}, {}", item(inner)),
            TypeShape::Pointer(inner) if self.has_size(inner) => {
                format!("BAREME_STEP_POINTER, {size}, {}", item(inner))
            }
            TypeShape::Pointer(_) => format!("BAREME_STEP_POINTER, {size}, BAREME_STEP_OTHER, 1"),
            TypeShape::Struct(name) => match self.structs.keys().position(|known| known == name) {
                Some(index) => {
                    used.insert(index);
                    format!("BAREME_STEP_STRUCT, {size}, (long)bareme_struct_{index}")
                }
                None => format!("BAREME_STEP_OTHER, {size}"),
            },
            TypeShape::Basic | TypeShape::Unknown => format!("BAREME_STEP_KIND({value}), {size}"),
        }
    }

    fn has_size(&self, shape: &TypeShape) -> bool {
        match shape {
            TypeShape::Unknown => false,
            TypeShape::Struct(name) => self.structs.contains_key(name),
            _ => true,
        }
    }

    /// The tables of the fields of these structs and of those that they lead to: their declarations,
    /// and their definitions, which must follow those of the types.
    pub fn tables(&self, mut used: BTreeSet<usize>) -> (String, String) {
        let (mut declarations, mut definitions, mut done) =
            (String::new(), String::new(), BTreeSet::new());
        while let Some(index) = used.pop_first() {
            let Some((name, fields)) = self.structs.iter().nth(index) else {
                continue;
            };
            if !done.insert(index) {
                continue;
            }
            let table = format!(
                "static struct bareme_field bareme_struct_{index}[{}]",
                fields.len() + 1
            );
            declarations += &format!("{table};\n");
            definitions += &format!("{table} = {{\n");
            for (field, shape) in fields {
                let description =
                    self.describe(&format!("(({name} *)0)->{field}"), shape, &mut used);
                let offset = format!("__builtin_offsetof({name}, {field})");
                definitions += &format!(
                    "{{\"{field}\", {offset}, __extension__ (const long[]){{{description}}}}},\n"
                );
            }
            definitions += "{0, 0, 0}};\n";
        }
        (declarations, definitions)
    }
}

fn declarators(node: Node, source: &str, base: &TypeShape) -> Vec<(String, TypeShape)> {
    let mut cursor = node.walk();
    let declarators = node.children_by_field_name("declarator", &mut cursor);
    declarators
        .filter_map(|one| named(one, source, base.clone()))
        .collect()
}

/// C reads a declarator from the outside in. `None` for a function, or a pointer to one.
fn named(mut declarator: Node, source: &str, mut shape: TypeShape) -> Option<(String, TypeShape)> {
    for _ in 0..MAX_LAYERS {
        match declarator.kind() {
            "pointer_declarator" => shape = TypeShape::Pointer(shape.into()),
            "array_declarator" => shape = TypeShape::Array(shape.into()),
            "init_declarator" | "parenthesized_declarator" => {}
            "function_declarator" => return None,
            kind if kind.starts_with("abstract") => return None,
            _ => return Some((text_of(declarator, source).to_owned(), shape)),
        }
        declarator = declarator
            .child_by_field_name("declarator")
            .or(declarator.named_child(0))?;
    }
    None
}
