//! What rules and mutation see in Rust. Names are read by the tokens around them, which also serves
//! inside the arguments of a macro, where there is no syntax.

use std::collections::HashMap;

use tree_sitter::{Node, Tree};

use crate::lang::syntax::{
    Ancestor, Callee, Function, Grammar, Lexicon, MutationSite, Outline, descendants, parse,
    text_of, walk,
};

/// What stands before `::` when the function is the standard library's.
#[rustfmt::skip]
const LIBRARY_PATHS: &[&str] = &[
    "std", "core", "cmp", "mem", "io", "fs", "env", "iter", "process", "thread", "str", "char", "fmt", "ptr",
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32", "f64", "rand",
];
/// Types through which a method reaches what they hold.
const POINTERS: &[&str] = &["Box", "Rc", "Arc"];
/// No pattern lies further than this below what binds it.
const PATTERN_DEPTH: usize = 8;

pub struct RustGrammar;

impl Grammar for RustGrammar {
    fn parser(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    fn lexicon(&self) -> &'static Lexicon {
        &super::lexicon::LEXICON
    }

    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()> {
        let tree = parse(source, self)?;
        let mut reader = Outliner {
            source,
            field_types: read_types(&tree, source, outline),
            leaves: leaves(&tree),
            next: 0,
        };
        walk(&tree, |here, above| reader.visit(here, above, outline));
        Some(())
    }

    fn site(&self, node: Node, parent: Node) -> Option<MutationSite> {
        Some(match (node.kind(), parent.kind()) {
            ("integer_literal" | "float_literal", _) => MutationSite::Number,
            ("char_literal", _) => MutationSite::Character,
            ("string_literal", _) => MutationSite::Text,
            ("true", _) => MutationSite::Boolean("false"),
            ("false", _) => MutationSite::Boolean("true"),
            ("expression_statement", _) => MutationSite::Statement(";"),
            ("!" | "-", "unary_expression") => MutationSite::Negation,
            _ if node.is_named() => return None,
            (_, "binary_expression" | "token_tree") => MutationSite::Binary,
            (_, "compound_assignment_expr" | "range_expression") => MutationSite::Step,
            _ => return None,
        })
    }

    fn string_syntax(&self) -> &'static str {
        r#"^\w*"|"$|\\(?:x\w\w|u\{\w*\}|.)|\{[^{}]*\}"#
    }
}

struct Outliner<'t> {
    source: &'t str,
    /// The type whose methods each field answers to.
    field_types: HashMap<&'t str, &'t str>,
    leaves: Vec<Node<'t>>,
    /// The index of the first leaf that the walk has not passed.
    next: usize,
}

impl<'t> Outliner<'t> {
    fn visit(&mut self, here: Ancestor, above: &[Ancestor], outline: &mut Outline) {
        let node = here.node;
        for name in constructs(node, self.source) {
            outline.construct(node, name);
        }
        match node.kind() {
            "function_item" => self.define(node, above, outline),
            "static_item" | "const_item" => {
                let name = node.child_by_field_name("name");
                outline.assign(node, name.map_or("", |name| text_of(name, self.source)));
            }
            "identifier" | "field_identifier" | "shorthand_field_identifier" => {
                while self
                    .leaves
                    .get(self.next)
                    .is_some_and(|leaf| leaf.start_byte() < node.start_byte())
                {
                    self.next += 1;
                }
                self.read_name(here, above, outline);
            }
            _ => {}
        }
    }

    /// The text of the leaf at this distance from the name being read.
    fn around(&self, offset: isize) -> &'t str {
        let leaf = self
            .next
            .checked_add_signed(offset)
            .and_then(|at| self.leaves.get(at));
        leaf.map_or("", |leaf| text_of(*leaf, self.source))
    }

    fn define(&self, node: Node, above: &[Ancestor], outline: &mut Outline) {
        let name = node
            .child_by_field_name("name")
            .map_or("", |name| text_of(name, self.source));
        let mut owner = "";
        if let [.., block, _] = above
            && matches!(block.node.kind(), "impl_item" | "trait_item")
        {
            let field = |name| block.node.child_by_field_name(name);
            owner = field("type")
                .or(field("name"))
                .map_or("", |name| head(name, self.source));
            if field("trait").is_some() {
                outline.call_implicitly(name);
            }
        }
        outline.define(node, Function::new(owner, name));
    }

    fn read_name(&self, here: Ancestor, above: &[Ancestor], outline: &mut Outline) {
        let node = here.node;
        let name = text_of(node, self.source).trim_start_matches("r#");
        let (before, after) = (self.around(-1), self.around(1));
        let is_macro = after == "!" && matches!(self.around(2), "(" | "[" | "{");
        let is_call = after == "(" || (after == "::" && self.around(2) == "<");
        if !is_call && before != "::" && after != "::" {
            if let Some(scope) = scope_of_binding(here, above) {
                return outline.declare(name, scope);
            }
            // The parser does not see the parameters of a closure inside a macro.
            if let Some(parent) = above
                .last()
                .filter(|parent| parent.node.kind() == "token_tree")
                && (before == "|" || after == "|")
            {
                return outline.declare(name, node.start_byte()..parent.node.end_byte());
            }
        }
        let is_import = above
            .iter()
            .rev()
            .take(PATTERN_DEPTH)
            .any(|part| part.node.kind() == "use_declaration");
        let callee = match before {
            "fn" | "mod" | "'" => return,
            _ if is_import && after != "as" => return,
            _ if is_macro || is_import => Callee::Library,
            _ if !is_call && matches!(after, "::" | ":" | "=") => return,
            "." if !is_call => return,
            "." => self.receiver(node, outline),
            "::" => self.path(node, outline),
            _ if outline.is_variable(node, name) => return,
            _ => Callee::Free,
        };
        outline.mention(node, name, callee, is_call);
    }

    fn receiver(&self, method: Node, outline: &mut Outline) -> Callee {
        let field_type = self.field_types.get(self.around(-2));
        match (self.around(-3), self.around(-2), field_type) {
            (_, "self", _) => Callee::MethodOf(outline.owner_at(method).to_owned()),
            (".", _, Some(owner)) => Callee::MethodOf((*owner).to_owned()),
            _ => Callee::AnyMethod,
        }
    }

    fn path(&self, function: Node, outline: &mut Outline) -> Callee {
        match self.around(-2) {
            "Self" => Callee::MethodOf(outline.owner_at(function).to_owned()),
            owner if owner.starts_with(char::is_uppercase) => Callee::MethodOf(owner.to_owned()),
            module if module == ">" || LIBRARY_PATHS.contains(&module) => Callee::Library,
            _ => Callee::Free,
        }
    }
}

fn constructs(node: Node, source: &str) -> &'static [&'static str] {
    let never_repeats = || {
        node.child_by_field_name("condition")
            .is_some_and(|condition| text_of(condition, source) == "false")
    };
    match node.kind() {
        "while_expression" if never_repeats() => &[],
        "for_expression" => &["loop", "for"],
        "while_expression" => &["loop", "while"],
        "loop_expression" => &["loop"],
        "if_expression" => &["if"],
        "match_expression" => &["switch"],
        "break_expression" => &["break"],
        "continue_expression" => &["continue"],
        "array_type" | "array_expression" => &["array"],
        "struct_item" => &["struct"],
        "unsafe" => &["unsafe"],
        "static_item" => &["global"],
        _ => &[],
    }
}

/// Where a name is a variable, if this is the pattern that binds it.
fn scope_of_binding(here: Ancestor, above: &[Ancestor]) -> Option<std::ops::Range<usize>> {
    let start = here.node.start_byte();
    let mut part = here;
    for (depth, whole) in above.iter().enumerate().rev().take(PATTERN_DEPTH) {
        let outer = |levels: usize| Some(above.get(depth.checked_sub(levels)?)?.node.end_byte());
        match (whole.node.kind(), part.field) {
            ("let_declaration", "pattern") => return Some(whole.node.end_byte()..outer(1)?),
            ("let_condition", "pattern") => {
                let mut outward = above[..depth].iter().rev();
                let holder = outward.find(|holder| holder.node.kind() != "let_chain")?;
                return Some(whole.node.end_byte()..holder.node.end_byte());
            }
            ("for_expression" | "match_arm", "pattern") => {
                return Some(start..whole.node.end_byte());
            }
            ("parameter", "pattern") => return Some(start..outer(2)?),
            ("closure_parameters", _) => return Some(start..outer(1)?),
            (kind, field) if kind.ends_with("_pattern") && field != "condition" => part = *whole,
            _ => return None,
        }
    }
    None
}

/// Every token but comments.
fn leaves(tree: &Tree) -> Vec<Node<'_>> {
    let (mut leaves, mut comment_end) = (Vec::new(), 0);
    for node in descendants(tree.root_node()) {
        if node.kind().ends_with("_comment") {
            comment_end = comment_end.max(node.end_byte());
        } else if node.child_count() == 0 && node.start_byte() >= comment_end {
            leaves.push(node);
        }
    }
    leaves
}

/// The name of a type, without its parameters or a pointer to it.
fn head<'t>(written: Node, source: &'t str) -> &'t str {
    descendants(written)
        .filter(|node| matches!(node.kind(), "type_identifier" | "primitive_type"))
        .map(|name| text_of(name, source))
        .find(|name| !POINTERS.contains(name))
        .unwrap_or_default()
}

/// Notes the types that hold themselves, and returns the type of each field.
fn read_types<'t>(
    tree: &Tree,
    source: &'t str,
    outline: &mut Outline,
) -> HashMap<&'t str, &'t str> {
    let (mut field_types, mut parts) = (HashMap::new(), HashMap::<&str, Vec<&str>>::new());
    let mut open = ("", 0);
    for node in descendants(tree.root_node()) {
        let name = || {
            node.child_by_field_name("name")
                .map_or("", |name| text_of(name, source))
        };
        match node.kind() {
            "struct_item" | "enum_item" | "type_item" => open = (name(), node.end_byte()),
            "field_declaration" => {
                let written = node.child_by_field_name("type");
                field_types.insert(name(), written.map_or("", |written| head(written, source)));
            }
            "type_identifier" if node.start_byte() < open.1 => {
                parts.entry(open.0).or_default().push(text_of(node, source));
            }
            _ => {}
        }
    }
    // The first part of each is its own name.
    let parts_of = |name| parts.get(name).into_iter().flatten().skip(1).take(50);
    for name in parts.keys() {
        let is_itself = |part: &&str| part == name || *part == "Self";
        if parts_of(name).any(|part| is_itself(part) || parts_of(part).any(|inner| inner == name)) {
            outline.link_type(name);
        }
    }
    field_types
}
