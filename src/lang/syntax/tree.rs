//! Parses a source within a budget, and goes through its tree in linear time.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Grammar;

/// A tree weighs a hundred times its source.
const MAX_SOURCE: usize = 1 << 20;
/// The parser reports once in a hundred steps, and sound code takes a few steps a byte at most.
const BYTES_A_REPORT: usize = 10;
const SPARE_REPORTS: usize = 1000;

/// `None` past the budget, which counts steps and not time.
pub fn parse(source: &str, grammar: &dyn Grammar) -> Option<Tree> {
    if source.len() > MAX_SOURCE {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(&grammar.parser()).ok()?;
    let mut reports = 0..SPARE_REPORTS + source.len() / BYTES_A_REPORT;
    let mut count = |_: &ParseState| match reports.next() {
        Some(_) => ControlFlow::Continue(()),
        None => ControlFlow::Break(()),
    };
    let mut read = |at: usize, _| source.as_bytes().get(at..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut count);
    parser.parse_with_options(&mut read, None, Some(options))
}

/// A node, with the name of the field under which its parent holds it.
#[derive(Clone, Copy)]
pub struct Ancestor<'t> {
    pub node: Node<'t>,
    pub field: &'t str,
}

/// Visits each node in source order, with the nodes above it from the root down. Asking a node for
/// its parent would take as long as the tree is deep.
pub fn walk<'t>(tree: &'t Tree, mut visit: impl FnMut(Ancestor<'t>, &[Ancestor<'t>])) {
    let mut cursor = tree.walk();
    let mut above = Vec::new();
    loop {
        let here = Ancestor {
            node: cursor.node(),
            field: cursor.field_name().unwrap_or_default(),
        };
        visit(here, &above);
        if cursor.goto_first_child() {
            above.push(here);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            above.pop();
        }
    }
}

/// A node and all below it, in source order. No recursion: the depth is the student's to choose.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = Some(root.walk());
    std::iter::from_fn(move || {
        let walker = cursor.as_mut()?;
        let node = walker.node();
        if !walker.goto_first_child() {
            while !walker.goto_next_sibling() {
                if !walker.goto_parent() {
                    cursor = None;
                    break;
                }
            }
        }
        Some(node)
    })
}

pub fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

pub fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}
