//! What rules and mutation see in Python.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::lang::syntax::{
    Ancestor, Callee, Function, Grammar, Lexicon, MutationSite, Outline, descendants, parse,
    text_of, walk,
};

/// No target lies further than this below what binds it, nor that below its function.
const SCOPE_DEPTH: usize = 40;

pub struct PythonGrammar;

impl Grammar for PythonGrammar {
    fn parser(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn lexicon(&self) -> &'static Lexicon {
        &super::lexicon::LEXICON
    }

    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()> {
        let tree = parse(source, self)?;
        let containers = container_fields(tree.root_node(), source);
        walk(&tree, |here, above| {
            let node = here.node;
            for name in constructs(node, source) {
                outline.construct(node, name);
            }
            match node.kind() {
                "function_definition" => define(node, above, source, outline),
                "assignment" => assign(node, above, source, outline),
                "identifier" if names_a_lambda(here, above) => {}
                "identifier" => read_name(here, above, source, &containers, outline),
                // A field that starts as `None` is, as a rule, a link to the next node.
                "none" if here.field == "right" => {
                    let owner = outline.owner_at(node).to_owned();
                    link(&owner, outline);
                }
                _ => {}
            }
        });
        Some(())
    }

    fn site(&self, node: Node, parent: Node) -> Option<MutationSite> {
        let is_docstring = |statement: Node| {
            statement.kind() == "expression_statement"
                && statement
                    .child(0)
                    .is_some_and(|first| first.kind() == "string")
        };
        Some(match (node.kind(), parent.kind()) {
            _ if is_docstring(node) || is_docstring(parent) => return None,
            ("integer" | "float", _) => MutationSite::Number,
            ("string", _) => MutationSite::Text,
            ("true", _) => MutationSite::Boolean("False"),
            ("false", _) => MutationSite::Boolean("True"),
            (
                "expression_statement"
                | "return_statement"
                | "raise_statement"
                | "break_statement"
                | "continue_statement",
                _,
            ) => MutationSite::Statement("pass"),
            ("not", "not_operator") | ("-", "unary_operator") => MutationSite::Negation,
            _ if node.is_named() => return None,
            (_, "binary_operator" | "comparison_operator" | "boolean_operator") => {
                MutationSite::Binary
            }
            (_, "augmented_assignment") => MutationSite::Step,
            _ => return None,
        })
    }

    fn string_syntax(&self) -> &'static str {
        r#"^\w*["']+|["']+$|\\(?:x\w\w|\d+|.)|\{[^{}]*\}|%[-+ #0-9.]*\w|__\w+__"#
    }
}

fn link(owner: &str, outline: &mut Outline) {
    if !owner.is_empty() {
        outline.link_type(owner);
    }
}

fn constructs(node: Node, source: &str) -> &'static [&'static str] {
    let never_repeats = || {
        node.child_by_field_name("condition")
            .is_some_and(|condition| matches!(text_of(condition, source), "False" | "0"))
    };
    match node.kind() {
        "while_statement" if never_repeats() => &[],
        "for_statement" | "for_in_clause" => &["loop", "for"],
        "while_statement" => &["loop", "while"],
        "if_statement" => &["if"],
        "match_statement" => &["switch"],
        "break_statement" => &["break"],
        "continue_statement" => &["continue"],
        "list" | "list_comprehension" => &["array"],
        "class_definition" => &["struct"],
        "global_statement" => &["global"],
        _ => &[],
    }
}

/// The fields that are given a list, a set or a dictionary, whose methods are the library's.
fn container_fields<'s>(root: Node, source: &'s str) -> HashSet<&'s str> {
    let mut fields = HashSet::new();
    for node in descendants(root).filter(|node| node.kind() == "assignment") {
        let field = node
            .child_by_field_name("left")
            .and_then(|left| left.child_by_field_name("attribute"));
        let value = node.child_by_field_name("right");
        if value
            .is_some_and(|value| matches!(value.kind(), "list" | "dictionary" | "set" | "string"))
        {
            fields.extend(field.map(|field| text_of(field, source)));
        }
    }
    fields
}

fn define(node: Node, above: &[Ancestor], source: &str, outline: &mut Outline) {
    let name_of = |node: Node| {
        node.child_by_field_name("name")
            .map_or("", |name| text_of(name, source))
    };
    let mut holders = above.iter().rev().map(|holder| holder.node);
    let holder = holders.find(|holder| !matches!(holder.kind(), "block" | "decorated_definition"));
    let class = holder.filter(|holder| holder.kind() == "class_definition");
    let name = name_of(node);
    if name.starts_with("__") {
        outline.call_implicitly(name);
    }
    outline.define(node, Function::new(class.map_or("", name_of), name));
}

/// Whether this is the `f` of `f = lambda`, at the top level.
fn names_a_lambda(here: Ancestor, above: &[Ancestor]) -> bool {
    here.field == "left"
        && above
            .split_last()
            .is_some_and(|(parent, above)| defines_a_lambda(parent.node, above))
}

fn defines_a_lambda(node: Node, above: &[Ancestor]) -> bool {
    let is = |field: &str, kind: &str| {
        node.child_by_field_name(field)
            .is_some_and(|part| part.kind() == kind)
    };
    node.kind() == "assignment"
        && is("left", "identifier")
        && is("right", "lambda")
        && above
            .iter()
            .all(|holder| matches!(holder.node.kind(), "module" | "expression_statement"))
}

fn assign(node: Node, above: &[Ancestor], source: &str, outline: &mut Outline) {
    let Some(target) = node.child_by_field_name("left") else {
        return;
    };
    // An item is stored in its table.
    let name = text_of(
        target.child_by_field_name("value").unwrap_or(target),
        source,
    );
    if defines_a_lambda(node, above) {
        outline.call_implicitly(name);
        outline.define(node, Function::new("", name));
    } else {
        outline.assign(node, name);
    }
}

fn read_name(
    here: Ancestor,
    above: &[Ancestor],
    source: &str,
    containers: &HashSet<&str>,
    outline: &mut Outline,
) {
    let (node, name) = (here.node, text_of(here.node, source));
    let Some(parent) = above.last() else { return };
    if let Some(scope) = scope_of_binding(here, above) {
        return outline.declare(name, scope);
    }
    match (parent.node.kind(), here.field) {
        ("function_definition" | "class_definition" | "keyword_argument", "name")
        | ("aliased_import", "alias") => {}
        ("dotted_name", _) => {
            if parent.field == "name"
                && above
                    .iter()
                    .rev()
                    .nth(1)
                    .is_some_and(|holder| holder.node.kind() == "aliased_import")
            {
                outline.mention(node, name, Callee::Library, false);
            }
        }
        ("attribute", "attribute") => {
            let Some(object) = parent.node.child_by_field_name("object") else {
                return;
            };
            let field = object
                .child_by_field_name("attribute")
                .map(|field| text_of(field, source));
            let is_own = matches!(text_of(object, source), "self" | "cls");
            let is_module = object.kind() == "identifier"
                && !outline.is_variable(object, text_of(object, source));
            let callee = match field {
                _ if is_own => Callee::MethodOf(outline.owner_at(node).to_owned()),
                Some(field) if containers.contains(field) => Callee::Library,
                _ if is_module => Callee::MethodOf(text_of(object, source).to_owned()),
                _ => Callee::AnyMethod,
            };
            let is_call = parent.field == "function";
            if is_call || (is_module && !is_own) {
                outline.mention(node, name, callee, is_call);
            }
        }
        _ if outline.is_variable(node, name) => {}
        _ => {
            if outline.owner_at(node) == name {
                link(name, outline);
            }
            outline.mention(node, name, Callee::Free, here.field == "function");
        }
    }
}

/// Where a name is a variable, if this is a place that binds it.
fn scope_of_binding(here: Ancestor, above: &[Ancestor]) -> Option<std::ops::Range<usize>> {
    let mut outward = above.iter().rev().take(SCOPE_DEPTH);
    let mut part = &here;
    let start = loop {
        let whole = outward.next()?;
        match (whole.node.kind(), part.field) {
            ("assignment" | "named_expression", "left" | "name") => break whole.node.end_byte(),
            ("augmented_assignment" | "for_statement", "left") | ("as_pattern", "alias") => {
                break here.node.start_byte();
            }
            // The expression of a comprehension stands before its `for`, and was read before it.
            ("for_in_clause", "left") => break here.node.start_byte(),
            ("parameters" | "lambda_parameters", _) => break here.node.start_byte(),
            ("default_parameter" | "typed_default_parameter", "name") | ("typed_parameter", "") => {
                part = whole
            }
            (kind, _) if kind.ends_with("_pattern") && kind != "as_pattern" => part = whole,
            ("pattern_list" | "as_pattern_target", _) => part = whole,
            _ => return None,
        }
    };
    let scope = outward.find(|holder| {
        matches!(
            holder.node.kind(),
            "function_definition" | "lambda" | "module"
        )
    });
    Some(start..scope.or(above.first())?.node.end_byte())
}
