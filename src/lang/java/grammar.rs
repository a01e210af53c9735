//! What rules and mutation see in Java.

use std::collections::HashMap;

use tree_sitter::Node;

use crate::lang::syntax::{
    Ancestor, Callee, Function, Grammar, Lexicon, MutationSite, Outline, descendants, parse,
    text_of, walk,
};

/// Methods that the library calls, with no mention in the program.
const CALLED_BY_LIBRARY: &[&str] = &[
    "toString",
    "equals",
    "hashCode",
    "compareTo",
    "compare",
    "run",
];
/// No member lies further than this below its type, in code that a person wrote.
const TYPE_DEPTH: usize = 200;

pub struct JavaGrammar;

impl Grammar for JavaGrammar {
    fn parser(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn lexicon(&self) -> &'static Lexicon {
        &super::lexicon::LEXICON
    }

    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()> {
        let tree = parse(source, self)?;
        let types = declared_types(tree.root_node(), source);
        walk(&tree, |Ancestor { node, .. }, above| {
            for name in constructs(node, source) {
                outline.construct(node, name);
            }
            match node.kind() {
                "method_declaration" | "constructor_declaration" => {
                    define(node, above, source, outline)
                }
                "method_invocation" => {
                    let callee = callee(node.child_by_field_name("object"), above, &types, source);
                    outline.mention(node, field(node, "name", source), callee, true);
                    outline.count_arguments(count(node, "arguments"));
                }
                "method_reference"
                    if text_of(node, source).rsplit("::").next().map(str::trim) == Some("new") =>
                {
                    let name = node.named_child(0).map_or("", |name| text_of(name, source));
                    let name = simple_name(name);
                    outline.mention(node, name, Callee::MethodOf(name.to_owned()), false);
                }
                "method_reference" => {
                    let name = node.children(&mut node.walk()).last();
                    let callee = callee(node.named_child(0), above, &types, source);
                    outline.mention(
                        node,
                        name.map_or("", |name| text_of(name, source)),
                        callee,
                        false,
                    );
                }
                "object_creation_expression" => {
                    let name = simple_name(field(node, "type", source));
                    outline.mention(node, name, Callee::MethodOf(name.to_owned()), true);
                    outline.count_arguments(count(node, "arguments"));
                }
                "superclass" => {
                    let name = node.named_child(0).map_or("", |name| text_of(name, source));
                    outline.call_implicitly(simple_name(name));
                }
                _ => {}
            }
        });
        Some(())
    }

    fn site(&self, node: Node, parent: Node) -> Option<MutationSite> {
        Some(match (node.kind(), parent.kind()) {
            (_, "annotation_argument_list" | "element_value_pair") => return None,
            ("decimal_integer_literal" | "decimal_floating_point_literal", _) => {
                MutationSite::Number
            }
            ("character_literal", _) => MutationSite::Character,
            ("string_literal", _) => MutationSite::Text,
            ("true", _) => MutationSite::Boolean("false"),
            ("false", _) => MutationSite::Boolean("true"),
            (
                "expression_statement"
                | "break_statement"
                | "continue_statement"
                | "throw_statement",
                _,
            ) => MutationSite::Statement("{}"),
            ("!" | "-", "unary_expression") => MutationSite::Negation,
            _ if node.is_named() => return None,
            (_, "binary_expression") => MutationSite::Binary,
            (_, "update_expression" | "assignment_expression") => MutationSite::Step,
            _ => return None,
        })
    }

    fn string_syntax(&self) -> &'static str {
        r#"^"+|"+$|\\(?:u\w{4}|\d+|.)|%[-+ #0-9.,$(]*."#
    }
}

pub fn field<'s>(node: Node, name: &str, source: &'s str) -> &'s str {
    node.child_by_field_name(name)
        .map_or("", |child| text_of(child, source))
}

fn count(node: Node, list: &str) -> usize {
    node.child_by_field_name(list).map_or(0, |list| {
        list.named_children(&mut list.walk())
            .filter(|item| !item.is_extra())
            .count()
    })
}

/// `ArrayList` for `java.util.ArrayList<String>`.
fn simple_name(written: &str) -> &str {
    let raw = written.split('<').next().unwrap_or(written);
    raw.rsplit('.').next().unwrap_or(raw).trim()
}

fn has_modifier(declaration: Node, word: &str) -> bool {
    let modifiers = declaration
        .child(0)
        .filter(|first| first.kind() == "modifiers");
    modifiers.is_some_and(|all| all.children(&mut all.walk()).any(|one| one.kind() == word))
}

fn constructs(node: Node, source: &str) -> &'static [&'static str] {
    match node.kind() {
        "do_statement" if field(node, "condition", source) == "(false)" => &[],
        "for_statement" | "enhanced_for_statement" => &["loop", "for"],
        "while_statement" => &["loop", "while"],
        "do_statement" => &["loop", "do"],
        "if_statement" => &["if"],
        "switch_expression" => &["switch"],
        "break_statement" => &["break"],
        "continue_statement" => &["continue"],
        // Not `String[] args`, which every program has.
        "array_creation_expression" | "array_initializer" => &["array"],
        "record_declaration" => &["struct"],
        "field_declaration" if !has_modifier(node, "static") => &["struct"],
        "field_declaration" if !has_modifier(node, "final") => &["global"],
        _ => &[],
    }
}

/// The types that each variable's name is declared with, anywhere in the file.
fn declared_types<'s>(root: Node, source: &'s str) -> HashMap<&'s str, Vec<&'s str>> {
    let mut types = HashMap::<_, Vec<_>>::new();
    for node in descendants(root).filter(|node| node.kind() != "method_declaration") {
        let written = simple_name(field(node, "type", source));
        if written.is_empty() {
            continue;
        }
        let mut cursor = node.walk();
        for named in node
            .children_by_field_name("declarator", &mut cursor)
            .chain([node])
        {
            let known = types.entry(field(named, "name", source)).or_default();
            if known.len() < 2 && !known.contains(&written) {
                known.push(written);
            }
        }
    }
    types
}

fn owner<'s>(above: &[Ancestor], source: &'s str) -> &'s str {
    let mut outward = above
        .iter()
        .rev()
        .take(TYPE_DEPTH)
        .map(|holder| holder.node);
    let is_type = |node: &Node| {
        let kind = node.kind().strip_suffix("_declaration");
        matches!(kind, Some("class" | "interface" | "enum" | "record"))
    };
    outward
        .find(is_type)
        .map_or("", |holder| field(holder, "name", source))
}

fn define(node: Node, above: &[Ancestor], source: &str, outline: &mut Outline) {
    let name = field(node, "name", source);
    if node.child_by_field_name("body").is_none() {
        return;
    }
    if CALLED_BY_LIBRARY.contains(&name) || has_modifier(node, "marker_annotation") {
        outline.call_implicitly(name);
    }
    let function = Function {
        parameters: Some(count(node, "parameters")),
        ..Function::new(owner(above, source), name)
    };
    outline.define(node, function);
}

fn callee(
    object: Option<Node>,
    above: &[Ancestor],
    types: &HashMap<&str, Vec<&str>>,
    source: &str,
) -> Callee {
    let own = || Callee::MethodOf(owner(above, source).to_owned());
    let Some(object) = object else { return own() };
    let name = match object.kind() {
        "this" => return own(),
        "identifier" | "type_identifier" => text_of(object, source),
        "field_access" => field(object, "field", source),
        "object_creation_expression" => simple_name(field(object, "type", source)),
        "super" => return Callee::Library,
        _ => return Callee::AnyMethod,
    };
    match types.get(name).map(Vec::as_slice) {
        Some([only]) if *only != "var" => Callee::MethodOf((*only).to_owned()),
        None if name.starts_with(char::is_uppercase) => Callee::MethodOf(name.to_owned()),
        None if text_of(object, source).starts_with("System.") => Callee::Library,
        _ => Callee::AnyMethod,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::syntax::{Construct, Usage};

    fn uses(body: &str, construct: &str) -> bool {
        let source = format!("class A {{ A next; java.util.List<A> items; {body} }}");
        let usage = Usage::of(&[&source], &JavaGrammar).unwrap();
        usage.first(&Construct::parse(construct).unwrap()).is_some()
    }

    #[test]
    fn recursion_is_a_call_of_the_same_method() {
        assert!(uses("int f(int n) { return f(n - 1); }", "recursion"));
        assert!(uses("int size() { return 1 + next.size(); }", "recursion"));
        assert!(!uses("int size() { return items.size(); }", "recursion"));
        assert!(!uses(
            "int f(int n) { return f(n, 0); } int f(int n, int m) { return n; }",
            "recursion"
        ));
        assert!(!uses(
            "void println() { System.out.println(); }",
            "recursion"
        ));
        assert!(!uses(
            "public String toString() { return super.toString(); }",
            "recursion"
        ));
    }

    #[test]
    fn the_students_method_is_not_the_librarys() {
        assert!(uses(
            "void sort(int[] a) { java.util.Arrays.sort(a); }",
            "sort()"
        ));
        assert!(!uses("void sort() { } void f() { sort(); }", "sort()"));
        assert!(uses("Object f() { return g(Math::max); }", "max()"));
        assert!(uses(
            "Object f() { return new java.util.TreeSet<A>(); }",
            "TreeSet()"
        ));
    }
}
