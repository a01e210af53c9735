//! What rules and mutation see in C.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::lang::syntax::{
    Ancestor, Callee, Function, Grammar, Lexicon, MutationSite, Outline, Token, TokenKind,
    descendants, parse, text_of, walk,
};

/// Words that leave a variable's type what it is.
const QUALIFIERS: &[&str] = &["const", "volatile", "register", "auto", "static"];
const INTEGER_WORDS: &[&str] = &["signed", "unsigned", "short", "long", "int"];
/// No declaration lies further than this below the block that it belongs to.
const DECLARATION_DEPTH: usize = 16;

pub struct CGrammar;

impl Grammar for CGrammar {
    fn parser(&self) -> tree_sitter::Language {
        tree_sitter_c::LANGUAGE.into()
    }

    fn lexicon(&self) -> &'static Lexicon {
        &super::lexicon::C
    }

    fn outline(&self, source: &str, outline: &mut Outline) -> Option<()> {
        // The parser refuses what is too large before the lexer would spend memory on it.
        parse(source, self)?;
        let source = &with_implicit_int(source, &self.tokens(source));
        let mut labels = HashSet::new();
        walk(&parse(source, self)?, |here, above| {
            visit(here, above, source, &mut labels, outline)
        });
        Some(())
    }

    fn site(&self, node: Node, parent: Node) -> Option<MutationSite> {
        Some(match (node.kind(), parent.kind()) {
            (_, "preproc_include" | "preproc_call") => return None,
            ("number_literal" | "preproc_arg", _) => MutationSite::Number,
            ("char_literal", _) => MutationSite::Character,
            ("string_literal", _) => MutationSite::Text,
            ("true", _) => MutationSite::Boolean("false"),
            ("false", _) => MutationSite::Boolean("true"),
            (
                "expression_statement"
                | "break_statement"
                | "continue_statement"
                | "return_statement",
                _,
            ) => MutationSite::Statement(";"),
            ("!" | "-", "unary_expression") => MutationSite::Negation,
            _ if node.is_named() => return None,
            (_, "binary_expression") => MutationSite::Binary,
            (_, "update_expression" | "assignment_expression") => MutationSite::Step,
            _ => return None,
        })
    }

    fn string_syntax(&self) -> &'static str {
        r#"^\w*"|"$|\\(?:x\w\w|\d+|.)|%[-+ #0-9.*]*[hlLzjt]*(?:\[[^\]]*\]|.)"#
    }

    /// `short`, `signed short int` and `const int short` are all `short`.
    fn canonical_type(&self, spelling: &str) -> String {
        let mut words: Vec<_> = self
            .tokens(spelling)
            .into_iter()
            .map(|token| token.text)
            .collect();
        if words.is_empty() {
            return String::new();
        }
        words.retain(|word| !QUALIFIERS.contains(&&**word));
        let stars = words.extract_if(.., |word| word == "*").count();
        if words.iter().all(|word| INTEGER_WORDS.contains(&&**word)) {
            words.retain(|word| word != "signed" && word != "int");
            words.push("int".to_owned());
        }
        words.sort();
        words.join(" ") + "*".repeat(stars).as_str()
    }
}

/// `labels` holds those seen so far, each with its function.
pub fn visit<'s>(
    here: Ancestor,
    above: &[Ancestor],
    source: &'s str,
    labels: &mut HashSet<(Option<usize>, Option<&'s str>)>,
    outline: &mut Outline,
) {
    let node = here.node;
    let function = outline.function_at(node);
    for name in constructs(node, source, function.is_none()) {
        outline.construct(node, name);
    }
    let label = || {
        node.child_by_field_name("label")
            .map(|label| text_of(label, source))
    };
    match node.kind() {
        "function_definition" => {
            let name = declared_name(node).map_or("", |name| text_of(name, source));
            outline.define(node, Function::new("", name));
        }
        "init_declarator" => {
            let name = declared_name(node).map_or("", |name| text_of(name, source));
            outline.assign(node, name);
        }
        "labeled_statement" => _ = labels.insert((function, label())),
        "goto_statement" if labels.contains(&(function, label())) => {
            outline.construct(node, "loop")
        }
        "identifier" => read_name(here, above, source, outline),
        // `int f(int) asm("abs")` is `abs` under another name.
        "string_literal" if here.field == "assembly_code" => {
            let words = text_of(node, source).split(|c: char| !c.is_alphanumeric() && c != '_');
            for word in words {
                outline.mention(node, word, Callee::Library, false);
            }
        }
        _ => {}
    }
}

/// C89 lets a function go without its type, which the parser does not know.
fn with_implicit_int(source: &str, tokens: &[Token]) -> String {
    let (mut completed, mut copied, mut depth) = (String::new(), 0, 0usize);
    let mut before = ";";
    for window in tokens.windows(3) {
        let [name, bracket, inside] = window else {
            break;
        };
        let starts_item = depth == 0 && matches!(before, ";" | "}" | "static" | "extern");
        let is_name = name.kind == TokenKind::Word && !name.text.starts_with('_');
        if starts_item && is_name && bracket.text == "(" && inside.text != "*" {
            completed.extend([&source[copied..name.range.start], "int "]);
            copied = name.range.start;
        }
        match &*name.text {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        before = &name.text;
    }
    completed + &source[copied..]
}

fn constructs(node: Node, source: &str, at_top_level: bool) -> &'static [&'static str] {
    let never_repeats = || {
        node.child_by_field_name("condition")
            .is_some_and(|condition| {
                matches!(
                    text_of(condition, source).trim_matches(['(', ')', ' ', '\n']),
                    "0" | "false"
                )
            })
    };
    match node.kind() {
        "for_statement" | "while_statement" | "do_statement" if never_repeats() => &[],
        "for_statement" => &["loop", "for"],
        "while_statement" => &["loop", "while"],
        "do_statement" => &["loop", "do"],
        "if_statement" => &["if"],
        "switch_statement" => &["switch"],
        "goto_statement" => &["goto"],
        "break_statement" => &["break"],
        "continue_statement" => &["continue"],
        "array_declarator" => &["array"],
        "struct_specifier" => &["struct"],
        "declaration" if at_top_level && declares_variable(node) => &["global"],
        _ => &[],
    }
}

fn declares_variable(declaration: Node) -> bool {
    !descendants(declaration)
        .any(|node| matches!(node.kind(), "function_declarator" | "const" | "constexpr"))
}

/// The name at the heart of a definition's declarators.
pub fn declared_name(definition: Node) -> Option<Node> {
    let mut node = definition.child_by_field_name("declarator")?;
    while node.kind().ends_with("_declarator") {
        node = node
            .child_by_field_name("declarator")
            .or(node.named_child(0))?;
    }
    Some(node)
}

fn read_name(here: Ancestor, above: &[Ancestor], source: &str, outline: &mut Outline) {
    let (node, name) = (here.node, text_of(here.node, source));
    let parent = above.last().map_or("", |parent| parent.node.kind());
    match (here.field, parent) {
        ("declarator", "function_declarator") | (_, "parenthesized_declarator") => {}
        ("declarator", _) | ("name", "enumerator") | (_, "parameter_list") => {
            outline.declare(name, node.start_byte()..end_of_scope(above));
        }
        _ if outline.is_variable(node, name) => {}
        _ => {
            let mut outward = [&here].into_iter().chain(above.iter().rev());
            let whole = outward
                .by_ref()
                .take(DECLARATION_DEPTH)
                .find(|part| !part.field.is_empty());
            let is_call = whole.is_some_and(|part| part.field == "function");
            match name.strip_prefix("__builtin_") {
                Some(name) => outline.mention(node, name, Callee::Library, is_call),
                None => outline.mention(node, name, Callee::Free, is_call),
            }
        }
    }
}

pub fn end_of_scope(above: &[Ancestor]) -> usize {
    let mut is_parameter = false;
    for Ancestor { node, .. } in above.iter().rev().take(DECLARATION_DEPTH) {
        match node.kind() {
            "parameter_list" => is_parameter = true,
            "declaration" | "field_declaration" | "type_definition" if is_parameter => {
                return node.end_byte();
            }
            "compound_statement"
            | "for_statement"
            | "for_range_loop"
            | "lambda_expression"
            | "catch_clause"
            | "function_definition"
            | "translation_unit" => {
                return node.end_byte();
            }
            _ => {}
        }
    }
    0
}
