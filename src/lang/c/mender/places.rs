//! Rewrites a C source so that it tells where it goes, or holds many variants of itself at once.

use std::ops::Range;

use tree_sitter::Node;

use super::{edit, prints, slips};
use crate::lang::c::CGrammar;
use crate::lang::mending::{FIRST_VARIANT_LINE, edited};
use crate::lang::syntax::{Edit, descendants, parse, text_of, walk};

/// Turns in a row after which a loop is taken never to end. This counts work, so that results repeat.
const MAX_TURNS: usize = 100_000;
const MAX_SHOWN_VARIABLES: usize = 4;

const PRELUDE: &str = r#"#include <stdio.h>
extern char *__progname;
static int bareme_stop(void) { fflush(0); __builtin_trap(); return 0; }
static int bareme_variant(void) {
    static int number = -1;
    if (number < 0) sscanf(__progname, "%d", &number);
    return number;
}
static void bareme_at(int place, int prints) {
    if (prints || !bareme_seen[place]) printf("\001%d\002", place);
    if (!bareme_seen[place]) fflush(stdout);
    bareme_seen[place] = 1;
}
#line 1
"#;

#[derive(PartialEq)]
enum Shape {
    Statement,
    Expression,
    /// That of `for (;;)` is empty.
    LoopCondition,
}

pub struct Place {
    pub range: Range<usize>,
    shape: Shape,
    /// Of a loop's condition: the plain variables that it tests.
    variables: Vec<String>,
}

pub fn find(source: &str) -> Vec<Place> {
    let mut places: Vec<Place> = Vec::new();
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
            ) => Shape::Statement,
            ("for_statement", "condition", _) => Shape::LoopCondition,
            ("for_statement", _, ";") if lacks_condition(parent.node, node) => {
                range.end = range.start;
                Shape::LoopCondition
            }
            ("for_statement", "initializer" | "update", kind) if kind != "declaration" => {
                Shape::Expression
            }
            (
                "while_statement" | "do_statement" | "if_statement",
                "condition",
                "parenthesized_expression",
            ) => {
                range = range.start + 1..range.end.saturating_sub(1).max(range.start + 1);
                if parent.node.kind() == "if_statement" {
                    Shape::Expression
                } else {
                    Shape::LoopCondition
                }
            }
            ("init_declarator", "value", kind)
                if !kind.ends_with("_list") && !kind.contains("string") =>
            {
                let declaration = above[above.len() - 2].node;
                if text_of(declaration, source).starts_with("static") {
                    return;
                }
                Shape::Expression
            }
            _ => return,
        };
        let mut variables = Vec::new();
        if shape == Shape::LoopCondition {
            for name in descendants(node).filter(|leaf| leaf.kind() == "identifier") {
                let name = text_of(name, source).to_owned();
                if scalars.contains_key(&*name) && !variables.contains(&name) {
                    variables.push(name);
                }
            }
            variables.truncate(MAX_SHOWN_VARIABLES);
        }
        places.push(Place {
            range,
            shape,
            variables,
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

fn with_prelude(source: &str, places: usize, edits: &[Edit]) -> String {
    let size = places + 1;
    let body = edited(source, edits).replacen('\u{feff}', "", 1);
    format!("static long bareme_turns[{size}];\nstatic char bareme_seen[{size}];\n{PRELUDE}{body}")
}

/// A loop's condition, which runs `last_words` and stops the program after too many turns.
fn bounded(number: usize, condition: &str, last_words: &str) -> String {
    let turns = format!("bareme_turns[{number}]");
    format!(
        "({condition}) ? (++{turns} < {MAX_TURNS} || ({last_words}, bareme_stop())) : ({turns} = 0)"
    )
}

fn code_of<'s>(place: &Place, source: &'s str) -> &'s str {
    match source.get(place.range.clone()) {
        Some("") | None => "1",
        Some(code) => code,
    }
}

pub fn traced(source: &str) -> String {
    let places = find(source);
    let prints = prints::find(source);
    let mut edits = Vec::new();
    for (number, place) in places.iter().enumerate() {
        let code = code_of(place, source);
        let is_print = prints.iter().any(|print| print.place == number);
        let mark = format!("bareme_at({number}, {})", u8::from(is_print));
        let traced = match place.shape {
            Shape::Statement => format!("{{ {mark}; {code} }}"),
            Shape::Expression => format!("({mark}, ({code}))"),
            Shape::LoopCondition => {
                let labels: Vec<_> = place
                    .variables
                    .iter()
                    .map(|name| format!("{name} = %.10g"))
                    .collect();
                let values: String = place
                    .variables
                    .iter()
                    .map(|name| format!(", (double) {name}"))
                    .collect();
                let last_words = format!(
                    r#"printf("\001{number} {}\002"{values})"#,
                    labels.join(", ")
                );
                bounded(number, &format!("{mark}, ({code})"), &last_words)
            }
        };
        edits.push(edit(place.range.clone(), traced));
    }
    with_prelude(source, places.len(), &edits)
}

pub fn switched(source: &str, variants: &[(usize, &Edit)]) -> String {
    let places = find(source);
    let mut edits = Vec::new();
    for (number, place) in places.iter().enumerate() {
        let Range { start, end } = place.range;
        let mut code = String::new();
        for (variant, change) in variants {
            if start <= change.range.start && change.range.end <= end && start < end {
                let (before, after) = (
                    &source[start..change.range.start],
                    &source[change.range.end..end],
                );
                let changed = format!("{before}{}{after}", change.replacement);
                code += &format!("\n#line {}\n", FIRST_VARIANT_LINE + variant);
                code += &match place.shape {
                    Shape::Statement => {
                        format!("if (bareme_variant() == {variant}) {{ {changed} }} else")
                    }
                    _ => format!("bareme_variant() == {variant} ? ({changed}) :"),
                };
            }
        }
        let own = code_of(place, source);
        let switched = match place.shape {
            Shape::Statement => format!("{{{code}\n#line 1\n{{ {own} }} }}"),
            Shape::Expression => format!("({code}\n#line 1\n({own}))"),
            Shape::LoopCondition => bounded(number, &format!("{code}\n#line 1\n({own})"), "0"),
        };
        edits.push(edit(place.range.clone(), switched));
    }
    with_prelude(source, places.len(), &edits)
}
