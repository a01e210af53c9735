//! Changes that add something of their own to a program: a test, a value or a statement.

use tree_sitter::Node;

use super::blanks::{ASSIGNMENT, Condition, OFFSETS, Operand, TEST, VALUE, filling};
use super::places::{self, SiteKind};
use super::vocabulary::Vocabulary;
use super::{edit, named_children, prints};
use crate::lang::c::CGrammar;
use crate::lang::repair::{Blanks, RepairStep};
use crate::lang::syntax::{Ancestor, Edit, descendants, parse, text_of, walk};
use crate::model::launch::Filling;

/// What a new statement may print of its own. It stands in for no computation.
const PRINTED: [&str; 3] = ["' '", "'\\n'", "'0'"];

/// In the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Word,
    Statement,
    Test,
    GuardedStatement,
}

struct Inventor<'s> {
    source: &'s str,
    vocabulary: Vocabulary<'s>,
    changes: Vec<(Size, RepairStep)>,
}

pub fn find(source: &str, typed: &str) -> Vec<RepairStep> {
    let Some(tree) = parse(source, &CGrammar) else {
        return Vec::new();
    };
    let mut inventor = Inventor {
        source,
        vocabulary: Vocabulary::of(&tree, source, typed),
        changes: Vec::new(),
    };
    for split in prints::with_guarded_separator(source) {
        inventor.with_test(Size::Test, split);
    }
    let places = places::find(source);
    for place in &places {
        let code = &source[place.range.clone()];
        if matches!(place.shape, SiteKind::Condition | SiteKind::LoopCondition) && !code.is_empty()
        {
            let within = |other: &str| {
                if code.contains(other) {
                    format!("({code})")
                } else {
                    code.to_owned()
                }
            };
            let (and, or) = (
                format!("{} && {TEST}", within("||")),
                format!("{} || {TEST}", within("&&")),
            );
            for condition in [TEST.to_owned(), and, or] {
                inventor.with_test(Size::Test, edit(place.range.clone(), condition));
            }
        }
    }
    walk(&tree, |here, above| {
        let node = here.node;
        if let Some(at) = places::gap_after(here, above) {
            inventor.insert(at, node, above);
        }
        if node.kind() == "expression_statement" && text_of(node, source) != ";" {
            inventor.guard(node, above);
            inventor.repeat_after_body(here, above);
        } else if places
            .iter()
            .any(|place| place.range.contains(&node.start_byte()))
        {
            inventor.replace_word(here, above);
        }
    });
    inventor.changes.sort_by_key(|(size, _)| *size);
    inventor
        .changes
        .into_iter()
        .map(|(_, change)| change)
        .collect()
}

fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "while_statement" | "do_statement"
    )
}

/// The statements of one line that come before a loop, in its block, and the calls that declarations make.
fn statements_before(the_loop: Node, block: Node, source: &str) -> Vec<String> {
    let earlier = named_children(block)
        .into_iter()
        .take_while(|statement| *statement != the_loop);
    let mut texts = Vec::new();
    for statement in earlier {
        if statement.kind() == "expression_statement" {
            texts.push(text_of(statement, source).to_owned());
        }
        for part in named_children(statement) {
            let value = part.child_by_field_name("value");
            if part.kind() == "init_declarator"
                && value.is_some_and(|value| value.kind() == "call_expression")
            {
                texts.push(format!(
                    "{};",
                    text_of(part, source).trim_start_matches('*')
                ));
            }
        }
    }
    texts.retain(|text| !text.contains('\n'));
    texts
}

/// `n = n / 10;` for each `n % 10`.
fn next_digits(body: Node, source: &str) -> Vec<String> {
    let steps = descendants(body).filter_map(|node| {
        let [number, "%", base] =
            [0, 1, 2].map(|at| node.child(at).map_or("", |part| text_of(part, source)))
        else {
            return None;
        };
        (node.child(0)?.kind() == "identifier").then(|| format!("{number} = {number} / {base};"))
    });
    steps.collect()
}

/// Sorting a few values by swaps takes an earlier swap once more.
fn earlier_swaps(previous: Node, source: &str) -> Vec<String> {
    let earlier = std::iter::successors(previous.prev_named_sibling(), Node::prev_named_sibling);
    let swaps = earlier.take(2).filter(|statement| {
        let assignments =
            descendants(*statement).filter(|node| node.kind() == "assignment_expression");
        let is_swap =
            assignments.count() == 3 || text_of(*statement, source).matches('&').count() == 2;
        statement.kind() == "if_statement"
            && is_swap
            && !text_of(*statement, source).contains(['/', '#', '"'])
    });
    let on_one_line = |swap| Vec::from_iter(text_of(swap, source).split_whitespace()).join(" ");
    swaps.map(on_one_line).collect()
}

impl Inventor<'_> {
    fn add(&mut self, size: Size, edit: Edit, terms: &[&str], fillings: Vec<Filling>) {
        if !fillings.is_empty() {
            let blanks = Some(Blanks {
                terms: terms.iter().map(|&term| term.to_owned()).collect(),
                constants: self.vocabulary.constants.clone(),
                fillings,
            });
            self.changes.push((
                size,
                RepairStep {
                    blanks,
                    ..edit.into()
                },
            ));
        }
    }

    fn with_test(&mut self, size: Size, edit: Edit) {
        let terms = self.vocabulary.terms_at(edit.range.start);
        let tests = self.vocabulary.tests(&terms).into_iter();
        self.add(
            size,
            edit,
            &terms,
            tests
                .map(|test| filling(test, Operand::default(), 0))
                .collect(),
        );
    }

    fn guard(&mut self, statement: Node, above: &[Ancestor]) {
        let guarded = format!("if ({TEST}) {}", text_of(statement, self.source));
        let is_in_block = above
            .last()
            .is_some_and(|parent| parent.node.kind() == "compound_statement");
        let guarded = if is_in_block {
            guarded
        } else {
            format!("{{ {guarded} }}")
        };
        self.with_test(Size::Test, edit(statement.byte_range(), guarded));
    }

    /// A loop of one statement lacks another, such as the next read.
    fn repeat_after_body(&mut self, body: Ancestor, above: &[Ancestor]) {
        if let [.., block, the_loop] = above
            && body.field == "body"
        {
            for earlier in statements_before(the_loop.node, block.node, self.source) {
                let both = format!("{{ {} {earlier} }}", text_of(body.node, self.source));
                let change = RepairStep::replacing(body.node, both, None);
                self.changes.push((Size::Statement, change));
            }
        }
    }

    fn replace_word(&mut self, here: Ancestor, above: &[Ancestor]) {
        let (node, parent) = (
            here.node,
            above.last().map_or("", |parent| parent.node.kind()),
        );
        let (word, terms) = (
            text_of(node, self.source),
            self.vocabulary.terms_at(node.start_byte()),
        );
        let is_written = matches!(parent, "update_expression" | "pointer_expression")
            || (parent == "assignment_expression" && here.field == "left");
        if !is_written
            && parent != "char_literal"
            && (self.vocabulary.is_constant(node) || terms.contains(&word))
        {
            // `1 + 1` is no way to write a value, and a whole new test says it better.
            let is_beside_constant = parent == "binary_expression"
                && (above
                    .last()
                    .into_iter()
                    .flat_map(|parent| named_children(parent.node)))
                .any(|side| side != node && self.vocabulary.is_constant(side));
            let values = self.vocabulary.values_like(word, &terms).into_iter();
            let fillings = values
                .filter(|value| value.term > 0 || !is_beside_constant)
                .map(|value| filling(Condition::default(), value, 0))
                .collect();
            self.add(Size::Word, edit(node.byte_range(), VALUE), &terms, fillings);
            // What is printed in a grid, or bounds a row, often lacks the number of that row.
            let loops = above.iter().filter(|outer| is_loop(outer.node)).count();
            let is_bound =
                here.field == "right" && above.last().is_some_and(|test| test.field == "condition");
            if loops > 1 && terms.contains(&word) && (is_bound || parent == "argument_list") {
                let others =
                    (1..=terms.len()).filter(|term| !self.vocabulary.is_text(terms[term - 1]));
                let values = others.flat_map(|term| {
                    (0..OFFSETS.len()).map(move |constant| Operand { term, constant })
                });
                let fillings = values.map(|value| filling(Condition::default(), value, 0));
                let sum = edit(node.byte_range(), format!("{word} + {VALUE}"));
                self.add(Size::Statement, sum, &terms, fillings.collect());
            }
        }
    }

    /// A new statement, at the end of `previous`.
    fn insert(&mut self, at: usize, previous: Node, above: &[Ancestor]) {
        let new = |statement: &str| edit(at..at, format!(" {statement}"));
        let terms = self.vocabulary.terms_at(at);
        let mut assignments = Vec::new();
        for (target, term) in (1..).zip(&terms) {
            let steps = [1, 2].map(|constant| Operand {
                term: target,
                constant,
            });
            let values = self
                .vocabulary
                .values_like(term, &terms)
                .into_iter()
                .chain(steps);
            assignments.extend(values.map(|value| filling(Condition::default(), value, target)));
        }
        self.add(Size::Statement, new(ASSIGNMENT), &terms, assignments);

        let mut printed = self.vocabulary.values_like("'?'", &terms);
        printed.retain(|value| {
            value.term > 0 || PRINTED.contains(&&*self.vocabulary.constants[value.constant])
        });
        let with = |tests: &[Condition]| {
            Vec::from_iter(
                tests
                    .iter()
                    .flat_map(|&test| printed.iter().map(move |&value| filling(test, value, 0))),
            )
        };
        self.add(
            Size::Statement,
            new(&format!("putchar({VALUE});")),
            &terms,
            with(&[Condition::default()]),
        );
        let guarded = with(&self.vocabulary.tests(&terms));
        self.add(
            Size::GuardedStatement,
            new(&format!("if ({TEST}) putchar({VALUE});")),
            &terms,
            guarded,
        );

        if above.iter().any(|outer| is_loop(outer.node)) {
            for jump in ["break;", "continue;"] {
                self.changes.push((Size::Statement, new(jump).into()));
                self.with_test(Size::GuardedStatement, new(&format!("if ({TEST}) {jump}")));
            }
        }
        // What should be done anew at each turn is often done once, before the loop.
        if let [.., block, turn, body] = above
            && is_loop(turn.node)
            && (previous.kind() == "{" || named_children(body.node).last() == Some(&previous))
        {
            let texts = statements_before(turn.node, block.node, self.source);
            for text in texts.into_iter().chain(next_digits(body.node, self.source)) {
                self.changes.push((Size::Statement, new(&text).into()));
            }
        }
        // One branch of a loop reads, and another does not.
        if let Some(turn) = above.iter().rev().find(|outer| is_loop(outer.node))
            && previous.kind() == "{"
        {
            let statements =
                descendants(turn.node).filter(|node| node.kind() == "expression_statement");
            let mut texts = statements.map(|statement| text_of(statement, self.source));
            if let Some(read) = texts
                .find(|text| text.starts_with("scanf") || text.ends_with("getchar();"))
                .filter(|read| !read.contains('\n'))
            {
                self.changes.push((Size::Statement, new(read).into()));
            }
        }
        for text in earlier_swaps(previous, self.source) {
            self.changes.push((Size::Statement, new(&text).into()));
        }
        // What a loop does for each item is often forgotten for the last.
        for statement in descendants(previous)
            .filter(|inner| is_loop(previous) && inner.kind() == "expression_statement")
        {
            let text = text_of(statement, self.source);
            if !text.contains('\n')
                && self
                    .vocabulary
                    .terms_at(statement.start_byte())
                    .iter()
                    .all(|term| terms.contains(term) || term.contains('['))
            {
                self.changes.push((Size::Statement, new(text).into()));
                let edits = vec![edit(statement.byte_range(), "{}"), new(text)];
                self.changes
                    .push((Size::Statement, RepairStep::of(edits, None)));
            }
        }
    }
}
