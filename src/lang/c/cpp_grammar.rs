//! What rules and mutation see in C++: what they see in C, and classes.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::CGrammar;
use super::grammar::{declared_name, end_of_scope, visit};
use crate::lang::syntax::{
    Ancestor, Callee, Function, Grammar, Lexicon, MutationSite, Outline, descendants, parse,
    text_of, walk,
};

/// How far a name may lie below the call that it heads, or a method below its class.
const NAME_DEPTH: usize = 6;

pub struct CppGrammar;

/// The type of each data member, by name: the last word before any template's arguments.
type Members<'s> = HashMap<&'s str, &'s str>;

impl Grammar for CppGrammar {
    fn parser(&self) -> tree_sitter::Language {
        tree_sitter_cpp::LANGUAGE.into()
    }

    fn lexicon(&self) -> &'static Lexicon {
        &super::lexicon::CPP
    }

    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()> {
        let tree = parse(source, self)?;
        let members = read_classes(tree.root_node(), source, outline);
        let mut labels = HashSet::new();
        walk(&tree, |here, above| match here.node.kind() {
            "function_definition" => define(here.node, above, source, outline),
            "identifier" => read_name(here, above, source, &members, outline),
            "field_identifier" if here.field == "field" => {
                read_method(here, above, source, &members, outline)
            }
            "for_range_loop" => {
                outline.construct(here.node, "loop");
                outline.construct(here.node, "for");
            }
            "class_specifier" => outline.construct(here.node, "struct"),
            _ => visit(here, above, source, &mut labels, outline),
        });
        Some(())
    }

    fn site(&self, node: Node, parent: Node) -> Option<MutationSite> {
        match node.kind() {
            "throw_statement" => Some(MutationSite::Statement(";")),
            // These write to streams.
            "<<" | ">>" => None,
            _ => CGrammar.site(node, parent),
        }
    }

    fn string_syntax(&self) -> &'static str {
        CGrammar.string_syntax()
    }

    fn canonical_type(&self, spelling: &str) -> String {
        CGrammar.canonical_type(&spelling.replace("std ::", "").replace("std::", ""))
    }
}

/// `Stack` in `geo::Stack<T>`.
fn head(written: &str) -> &str {
    let plain = written.split('<').next().unwrap_or(written);
    plain.rsplit([':', ' ']).next().unwrap_or(plain)
}

fn read_classes<'s>(root: Node, source: &'s str, outline: &mut Outline) -> Members<'s> {
    let (mut members, mut class) = (Members::new(), "");
    for node in descendants(root) {
        let field = |name| node.child_by_field_name(name);
        if matches!(node.kind(), "class_specifier" | "struct_specifier") && field("body").is_some()
        {
            class = field("name").map_or("", |name| head(text_of(name, source)));
        }
        let is_data = node.kind() == "field_declaration"
            && field("declarator")
                .is_some_and(|declarator| !text_of(declarator, source).contains('('));
        let Some(written) = field("type")
            .filter(|written| is_data && written.child_by_field_name("body").is_none())
        else {
            continue;
        };
        let written = text_of(written, source);
        let is_link = written
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|word| word == class);
        if is_link {
            outline.link_type(class);
        }
        let pointed = written
            .split_once("_ptr<")
            .map_or(written, |(_, inner)| inner.trim_end_matches('>'));
        for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
            let name = descendants(declarator)
                .take(NAME_DEPTH)
                .find(|part| part.kind() == "field_identifier");
            members.extend(name.map(|name| (text_of(name, source), head(pointed))));
        }
    }
    members
}

fn define(node: Node, above: &[Ancestor], source: &str, outline: &mut Outline) {
    let written = declared_name(node).map_or("", |name| text_of(name, source));
    let mut holders = above
        .iter()
        .rev()
        .take(NAME_DEPTH)
        .map(|holder| holder.node);
    let class =
        holders.find(|holder| matches!(holder.kind(), "class_specifier" | "struct_specifier"));
    let class = class
        .and_then(|class| class.child_by_field_name("name"))
        .map_or("", |name| text_of(name, source));
    let (owner, name) = written.rsplit_once("::").unwrap_or((class, written));
    let owner = head(owner);
    if name == owner || name.starts_with('~') || name.starts_with("operator") {
        outline.call_implicitly(name);
    }
    let parameters = descendants(node)
        .take(40)
        .find(|part| part.kind() == "parameter_list");
    let function = Function {
        parameters: parameters.map(|list| list.named_child_count()),
        ..Function::new(owner, name)
    };
    outline.define(node, function);
}

/// The outermost node of which a name is the last part, and the call that it heads, if any.
fn whole_name<'t>(here: Ancestor<'t>, above: &[Ancestor<'t>]) -> (Ancestor<'t>, Option<Node<'t>>) {
    let mut whole = here;
    for holder in above.iter().rev().take(NAME_DEPTH) {
        let is_part = matches!(
            (holder.node.kind(), whole.field),
            (
                "qualified_identifier" | "template_function" | "template_method",
                "name"
            ) | ("field_expression", "field")
                | ("parenthesized_expression", _)
        );
        if !is_part {
            return (whole, (whole.field == "function").then_some(holder.node));
        }
        whole = *holder;
    }
    (whole, None)
}

fn mention(node: Node, name: &str, callee: Callee, call: Option<Node>, outline: &mut Outline) {
    outline.mention(node, name, callee, call.is_some());
    if let Some(arguments) = call.and_then(|call| call.child_by_field_name("arguments")) {
        outline.count_arguments(arguments.named_child_count());
    }
}

fn read_name(
    here: Ancestor,
    above: &[Ancestor],
    source: &str,
    members: &Members,
    outline: &mut Outline,
) {
    let (node, name) = (here.node, text_of(here.node, source));
    let parent = above.last().map_or("", |parent| parent.node.kind());
    let (whole, call) = whole_name(here, above);
    let qualifier = text_of(whole.node, source)
        .split('<')
        .next()
        .and_then(|plain| plain.rsplit_once("::"));
    let callee = match (whole.field, parent, qualifier) {
        (_, "function_declarator" | "destructor_name", _) | ("declarator", _, Some(_)) => return,
        ("declarator", ..)
        | (_, "reference_declarator" | "structured_binding_declarator" | "enumerator", _) => {
            return outline.declare(name, node.start_byte()..end_of_scope(above));
        }
        _ if above
            .iter()
            .rev()
            .take(NAME_DEPTH)
            .any(|holder| holder.node.kind() == "using_declaration") =>
        {
            return;
        }
        (_, _, Some((scope, _))) if scope.starts_with("std") => Callee::Library,
        (_, _, Some((scope, _))) => Callee::MethodOrFree(head(scope).to_owned()),
        _ if outline.is_variable(node, name) || members.contains_key(name) => return,
        _ => Callee::MethodOrFree(outline.owner_at(node).to_owned()),
    };
    mention(
        node,
        name.trim_start_matches("__builtin_"),
        callee,
        call,
        outline,
    );
}

fn read_method(
    here: Ancestor,
    above: &[Ancestor],
    source: &str,
    members: &Members,
    outline: &mut Outline,
) {
    let (_, call @ Some(_)) = whole_name(here, above) else {
        return;
    };
    let Some(object) = above
        .last()
        .and_then(|parent| parent.node.child_by_field_name("argument"))
    else {
        return;
    };
    let last = object.child_by_field_name("field").unwrap_or(object);
    let callee = match members.get(text_of(last, source)) {
        _ if object.kind() == "this" => Callee::MethodOf(outline.owner_at(here.node).to_owned()),
        Some(owner) if last.child_count() == 0 => Callee::MethodOf((*owner).to_owned()),
        _ => Callee::AnyMethod,
    };
    mention(here.node, text_of(here.node, source), callee, call, outline);
}
