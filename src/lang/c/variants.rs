//! Writes one C source that holds many edits of another, and picks one as it runs.
//!
//! An edited function is copied whole, under another name, so each copy means exactly what the edited
//! source would. The function itself only calls the copy that the run asks for.

use std::ops::Range;

use tree_sitter::Node;

use super::CGrammar;
use crate::lang::syntax::{Edit, descendants, parse, text_of};

/// `assets/preload/entropy.c` answers this system call with the run's variant.
const ASK_VARIANT: &str = "bareme_ask(-0xba2eL)";
const PRELUDE: &str = "extern long bareme_ask(long, ...) __asm__(\"syscall\");\n";

struct Function<'s> {
    range: Range<usize>,
    /// Inside the braces.
    body: Range<usize>,
    name: &'s str,
    parameters: Vec<&'s str>,
}

/// The source, and the numbers of the edits that it holds, counted from 1. Variant 0 has no edit.
pub fn merge(source: &str, edits: &[Edit]) -> Option<(String, Vec<u32>)> {
    // Such as `__func__` and `__LINE__`, which a copy changes.
    if source.contains("__") {
        return None;
    }
    let tree = parse(source, &CGrammar)?;
    let (mut merged, mut held, mut copied) = (PRELUDE.to_owned(), Vec::new(), 0);
    for node in tree.root_node().children(&mut tree.walk()) {
        let Some(function) = Function::at(node, source) else {
            continue;
        };
        let own: Vec<_> = (1..)
            .zip(edits)
            .filter(|(_, edit)| function.holds(edit))
            .collect();
        if !own.is_empty() {
            merged += &source[copied..function.range.start];
            merged += &function.with_variants(source, &own);
            copied = function.range.end;
            held.extend(own.iter().map(|(number, _)| number));
        }
    }
    merged += &source[copied..];
    Some((merged, held))
}

impl<'s> Function<'s> {
    /// `None` unless this is a function that can be copied, and called with its own parameters.
    fn at(node: Node, source: &'s str) -> Option<Self> {
        let is_awkward =
            |part: Node| part.kind().starts_with("preproc") || part.kind() == "variadic_parameter";
        if node.kind() != "function_definition"
            || node.has_error()
            || descendants(node).any(is_awkward)
        {
            return None;
        }
        let name = name_in(node)?;
        let list = name.parent()?.child_by_field_name("parameters")?;
        let mut parameters = Vec::new();
        for parameter in list.named_children(&mut list.walk()) {
            if parameter.kind() != "comment" && text_of(parameter, source) != "void" {
                parameters.push(text_of(name_in(parameter)?, source));
            }
        }
        let body = node.child_by_field_name("body")?.byte_range();
        Some(Self {
            range: node.byte_range(),
            body: body.start + 1..body.end - 1,
            name: text_of(name, source),
            parameters,
        })
    }

    fn holds(&self, edit: &Edit) -> bool {
        self.body.start <= edit.range.start && edit.range.end <= self.body.end
    }

    fn with_variants(&self, source: &str, edits: &[(u32, &Edit)]) -> String {
        let head = &source[self.range.start..self.body.start];
        let mut copies = self.copy(head, &source[self.body.clone()], 0);
        let mut cases = format!("default: {}", self.call(0));
        for &(number, edit) in edits {
            let before = &source[self.body.start..edit.range.start];
            let after = &source[edit.range.end..self.body.end];
            copies += &self.copy(head, &[before, &edit.replacement, after].concat(), number);
            cases += &format!("case {number}: {}", self.call(number));
        }
        format!("{copies}{head} switch ({ASK_VARIANT}) {{ {cases} }} }}")
    }

    /// The macro renames its calls of itself too.
    fn copy(&self, head: &str, body: &str, number: u32) -> String {
        let name = self.name;
        // Only `main` may end without a value.
        let ending = if name == "main" { "return 0;" } else { "" };
        format!("\n#define {name} {name}__{number}\n{head}{body}\n{ending}}}\n#undef {name}\n")
    }

    fn call(&self, number: u32) -> String {
        format!(
            "return {}__{number}({}); ",
            self.name,
            self.parameters.join(", ")
        )
    }
}

/// The name that a definition or a parameter declares.
fn name_in(declaration: Node) -> Option<Node> {
    let declarator = declaration.child_by_field_name("declarator")?;
    descendants(declarator).find(|node| node.kind() == "identifier")
}
