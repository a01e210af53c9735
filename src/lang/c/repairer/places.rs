//! The stretches of a C source that can be wrapped, to trace them or to switch them.

use std::ops::Range;

use tree_sitter::Node;

use super::{loops, slips};
use crate::lang::c::CGrammar;
use crate::lang::syntax::{Ancestor, Edit, descendants, parse, text_of, walk};

const MAX_SHOWN_VARIABLES: usize = 4;

#[derive(PartialEq)]
pub enum SiteKind {
    Statement,
    Expression,
    Condition,
    /// That of `for (;;)` is empty.
    LoopCondition,
    /// Nothing, where a statement could be.
    Gap,
    /// Nothing, where this variable's first value could be.
    Unset(String),
}

pub struct EditSite {
    pub range: Range<usize>,
    pub shape: SiteKind,
    /// Of a loop's condition: the plain variables that it tests.
    pub variables: Vec<String>,
    /// Of a loop's condition, where they are known: the variables that decide whether it ends, and where its code ends.
    pub state: Option<(Vec<String>, usize)>,
}

impl EditSite {
    pub fn code<'s>(&self, source: &'s str) -> &'s str {
        match &source[self.range.clone()] {
            "" if self.shape == SiteKind::LoopCondition => "1",
            code => code,
        }
    }

    pub fn holds(&self, edit: &Edit) -> bool {
        // Without its `;`, a body would be the next statement.
        let takes_all = edit.range == self.range && edit.replacement.is_empty();
        self.range.start <= edit.range.start
            && edit.range.end <= self.range.end
            && !(takes_all && self.range.len() == 1)
    }
}

/// In order. They do not overlap.
pub fn find(source: &str) -> Vec<EditSite> {
    let mut places: Vec<EditSite> = Vec::new();
    let Some(tree) = parse(source, &CGrammar) else {
        return places;
    };
    let scalars = slips::scalars(&tree, source);
    walk(&tree, |here, above| {
        let node = here.node;
        let in_function = above
            .get(1)
            .is_some_and(|top| top.node.kind() == "function_definition");
        let is_free = places
            .last()
            .is_none_or(|last| last.range.end <= node.start_byte());
        let (Some(parent), true, true) = (above.last(), in_function, is_free) else {
            return;
        };
        let mut range = node.byte_range();
        let shape = match (parent.node.kind(), here.field, node.kind()) {
            (
                _,
                _,
                "expression_statement"
                | "return_statement"
                | "break_statement"
                | "continue_statement",
            ) => SiteKind::Statement,
            ("for_statement", "condition", _) => SiteKind::LoopCondition,
            ("for_statement", _, ";") if lacks_condition(parent.node, node) => {
                range.end = range.start;
                SiteKind::LoopCondition
            }
            ("for_statement", "initializer" | "update", kind) if kind != "declaration" => {
                SiteKind::Expression
            }
            (
                "while_statement" | "do_statement" | "if_statement" | "switch_statement",
                "condition",
                "parenthesized_expression",
            ) => {
                range = range.start + 1..range.end.saturating_sub(1).max(range.start + 1);
                match parent.node.kind() {
                    "if_statement" => SiteKind::Condition,
                    "switch_statement" => SiteKind::Expression,
                    _ => SiteKind::LoopCondition,
                }
            }
            ("init_declarator", "value", kind)
                if !kind.ends_with("_list") && !kind.contains("string") =>
            {
                let declaration = above[above.len() - 2].node;
                if text_of(declaration, source).starts_with("static") {
                    return;
                }
                SiteKind::Expression
            }
            _ => return,
        };
        let (mut variables, mut state) = (Vec::new(), None);
        if shape == SiteKind::LoopCondition {
            // The first turn of a `do` cannot be told from a later one, so it must have no other way out.
            if parent.node.kind() != "do_statement" || !descendants(parent.node).any(loops::is_exit)
            {
                state = loops::state(parent.node, source, &scalars)
                    .map(|names| (names, parent.node.end_byte()));
            }
            for name in descendants(node).filter(|leaf| leaf.kind() == "identifier") {
                let name = text_of(name, source).to_owned();
                if scalars.contains_key(&*name) && !variables.contains(&name) {
                    variables.push(name);
                }
            }
            variables.truncate(MAX_SHOWN_VARIABLES);
        }
        places.push(EditSite {
            range,
            shape,
            variables,
            state,
        });
    });
    places
}

/// Whether this is the last `;` in the head of a `for` that has no condition.
fn lacks_condition(head: Node, semicolon: Node) -> bool {
    let mut cursor = head.walk();
    let last = head
        .children(&mut cursor)
        .filter(|child| child.kind() == ";")
        .last();
    head.child_by_field_name("condition").is_none() && last == Some(semicolon)
}

/// Where code could be added: between two statements, and after a variable that is given no value.
pub fn openings(source: &str) -> Vec<EditSite> {
    let mut openings = Vec::new();
    let Some(tree) = parse(source, &CGrammar) else {
        return openings;
    };
    walk(&tree, |here, above| {
        let opening = |at: usize, shape| EditSite {
            range: at..at,
            shape,
            variables: Vec::new(),
            state: None,
        };
        openings.extend(gap_after(here, above).map(|at| opening(at, SiteKind::Gap)));
        if let [.., block, declaration] = above
            && (block.node.kind(), declaration.node.kind()) == ("compound_statement", "declaration")
            && matches!(
                (here.field, here.node.kind()),
                ("declarator", "identifier" | "array_declarator")
            )
            && !["static", "extern"]
                .iter()
                .any(|word| text_of(declaration.node, source).starts_with(word))
            && let Some(name) = descendants(here.node).find(|leaf| leaf.kind() == "identifier")
        {
            openings.push(opening(
                here.node.end_byte(),
                SiteKind::Unset(text_of(name, source).to_owned()),
            ));
        }
    });
    openings
}

/// Where a statement could follow this node.
pub fn gap_after(here: Ancestor, above: &[Ancestor]) -> Option<usize> {
    let (node, block) = (here.node, above.last()?.node.kind());
    let goes_on = match node.kind() {
        "return_statement" | "break_statement" | "continue_statement" | "case_statement" => false,
        "{" | "declaration" => node
            .next_named_sibling()
            .is_none_or(|next| next.kind() != "declaration"),
        kind => kind.ends_with("_statement"),
    };
    let is_in_switch = above.iter().nth_back(1)?.node.kind() == "switch_statement";
    (goes_on && (block == "case_statement" || (block == "compound_statement" && !is_in_switch)))
        .then(|| node.end_byte())
}
