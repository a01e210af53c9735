//! The edits that undo what beginners in C get wrong, beyond swapping one token for its neighbour.

use std::collections::BTreeMap;

use tree_sitter::{Node, Tree};

use super::{edit, named_children};
use crate::lang::c::CGrammar;
use crate::lang::c::unset::is_ordering;
use crate::lang::repair::RepairStep;
use crate::lang::repair::common::comparison_not_repeated;
use crate::lang::syntax::{Ancestor, Edit, descendants, parse, text_of, walk};
use crate::model::outcome::Cause;

/// The type of each variable that is only ever declared as a plain number.
pub fn scalars<'s>(tree: &Tree, source: &'s str) -> BTreeMap<&'s str, &'s str> {
    let (mut scalars, mut others) = (BTreeMap::new(), Vec::new());
    let is_declaration =
        |node: &Node| matches!(node.kind(), "declaration" | "parameter_declaration");
    for declaration in descendants(tree.root_node()).filter(is_declaration) {
        let kind = declaration.child_by_field_name("type");
        let number =
            kind.filter(|kind| matches!(kind.kind(), "primitive_type" | "sized_type_specifier"));
        for mut declarator in
            declaration.children_by_field_name("declarator", &mut declaration.walk())
        {
            if declarator.kind() == "init_declarator" {
                declarator = declarator
                    .child_by_field_name("declarator")
                    .unwrap_or(declarator);
            }
            let name = descendants(declarator)
                .take(10)
                .find(|leaf| leaf.kind() == "identifier");
            match (number, name) {
                (Some(kind), Some(name)) if name == declarator => {
                    scalars.insert(text_of(name, source), text_of(kind, source));
                }
                (_, name) => others.extend(name.map(|name| text_of(name, source))),
            }
        }
    }
    scalars.retain(|name, _| !others.contains(name));
    scalars
}

pub struct Finder<'s> {
    pub source: &'s str,
    pub scalars: BTreeMap<&'s str, &'s str>,
    pub changes: Vec<RepairStep>,
}

pub fn search(
    source: &str,
    visit: impl Fn(&mut Finder, Ancestor, &[Ancestor]) -> Option<()>,
) -> Vec<RepairStep> {
    let Some(tree) = parse(source, &CGrammar) else {
        return Vec::new();
    };
    let mut finder = Finder {
        source,
        scalars: scalars(&tree, source),
        changes: Vec::new(),
    };
    walk(&tree, |here, above| _ = visit(&mut finder, here, above));
    finder.changes
}

pub fn classic(source: &str) -> Vec<RepairStep> {
    let mut changes = search(source, |finder, here, above| match here.node.kind() {
        "assignment_expression" => finder.assignment(here.node, above),
        "binary_expression" => {
            finder.end_of_input(here, above);
            finder.digit(here.node);
            finder.chained_comparison(here.node);
            finder
                .changes
                .extend(comparison_not_repeated(here.node, above, finder.source));
            finder.operation(here.node, above.last()?.node)
        }
        "expression_statement" => finder.empty_body(here),
        "for_statement" | "while_statement" => finder.no_terminator(here, above),
        "case_statement" => finder.case(here.node),
        "call_expression" => {
            finder.number_of_a_character(here.node);
            finder.order_taken_for_truth(here.node, above);
            finder.count_taken_for_truth(here.node, above);
            finder.unchecked_read(here.node, above);
            finder.reading(here.node)
        }
        "array_declarator" => finder.sized_too_soon(here.node, above),
        "declaration" => finder.declaration(here.node, above.last()?.node),
        _ => None,
    });
    let firsts = changes
        .iter()
        .filter(|change| change.cause == Some(Cause::UnsetVariable));
    let mut edits = Vec::from_iter(firsts.flat_map(|change| change.edits.clone()));
    edits.dedup_by_key(|edit| edit.range.start);
    if edits.len() > 1 {
        changes.push(RepairStep::of(edits, Some(Cause::UnsetVariable)));
    }
    let stops = changes
        .iter()
        .filter(|change| change.cause == Some(Cause::IgnoresEndOfInput));
    let edits = Vec::from_iter(stops.flat_map(|change| change.edits.clone()));
    if edits.len() > 1 {
        changes.push(RepairStep::of(edits, Some(Cause::IgnoresEndOfInput)));
    }
    // Stable, so that those with a name come first in source order.
    changes.sort_by_key(|change| change.cause.is_none());
    changes
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn joint_of(node: Node<'_>) -> Option<&str> {
    Some(node.child_by_field_name("operator")?.kind())
}

impl<'s> Finder<'s> {
    pub fn text(&self, node: Node) -> &'s str {
        text_of(node, self.source)
    }

    pub fn add(&mut self, edit: Edit, cause: Option<Cause>) -> Option<()> {
        self.changes.push(RepairStep::of(vec![edit], cause));
        None
    }

    pub fn replace(
        &mut self,
        node: Node,
        text: impl Into<String>,
        cause: Option<Cause>,
    ) -> Option<()> {
        self.add(edit(node.byte_range(), text), cause)
    }

    pub fn append(&mut self, node: Node, text: &str, cause: Option<Cause>) -> Option<()> {
        self.add(edit(node.end_byte()..node.end_byte(), text), cause)
    }

    fn assignment(&mut self, node: Node, above: &[Ancestor]) -> Option<()> {
        let operator = node.child_by_field_name("operator")?;
        let is_tested = above.iter().any(|ancestor| ancestor.field == "condition");
        let value = node.child_by_field_name("right")?;
        if operator.kind() == "+=" && self.character(value) == Some(self.text(value)) {
            self.append(value, " - '0'", Some(Cause::DigitForItsValue));
        }
        self.read_then_compared(node, value);
        match operator.kind() {
            "=" if is_tested => self.replace(operator, "==", Some(Cause::AssignmentInCondition)),
            "=" if self.source[operator.end_byte()..].starts_with('+') => {
                let both = operator.start_byte()..operator.end_byte() + 1;
                self.add(edit(both, "+="), None)
            }
            // That would only drop the statement.
            "=" if self.text(value) == "0" => None,
            "=" => self.replace(operator, "+=", None),
            _ => self.replace(operator, "=", None),
        }
    }

    fn operation(&mut self, node: Node, parent: Node) -> Option<()> {
        let (left, right) = (
            node.child_by_field_name("left")?,
            node.child_by_field_name("right")?,
        );
        let operator = node.child_by_field_name("operator")?;
        let is_text = |node: Node| {
            node.kind() == "string_literal"
                || (node.kind() == "identifier" && self.is_array(self.text(node)))
        };
        let are_texts = (is_text(left) && is_text(right))
            || [left, right]
                .iter()
                .any(|side| side.kind() == "string_literal");
        let is_integer = |node: Node| {
            self.scalars
                .get(self.text(node))
                .is_some_and(|kind| kind.contains("int"))
        };
        let are_integers =
            is_integer(right) && (is_integer(left) || left.kind() == "number_literal");
        let takes_remainder = are_integers || (is_integer(left) && !self.text(right).contains('.'));
        match operator.kind() {
            "==" | "!=" if are_texts => {
                let (left, right) = (self.text(left), self.text(right));
                let compared = format!("strcmp({left}, {right}) {} 0", operator.kind());
                self.replace(node, compared, Some(Cause::StringsCompared))
            }
            "==" | "!=" if self.text(right) == "'\\n'" || self.text(right) == "EOF" => {
                let (joint, other) = (
                    if operator.kind() == "==" { "||" } else { "&&" },
                    if self.text(right) == "EOF" {
                        "'\\n'"
                    } else {
                        "EOF"
                    },
                );
                let again = self
                    .text(left)
                    .trim_start_matches('(')
                    .split('=')
                    .next()?
                    .trim();
                if again.contains(['(', ')']) {
                    return None;
                }
                let both = format!(
                    "{} {joint} {again} {} {other}",
                    self.text(node),
                    operator.kind()
                );
                let outer = parent.child_by_field_name("operator");
                let stands_alone = outer.is_none_or(|outer| outer.kind() == joint);
                self.replace(
                    node,
                    if stands_alone {
                        both
                    } else {
                        format!("({both})")
                    },
                    None,
                )
            }
            "/" => {
                let cause = self.is_whole(node).then_some(Cause::IntegerDivision);
                self.add(
                    edit(left.start_byte()..left.start_byte(), "(double) "),
                    cause,
                );
                if takes_remainder {
                    self.replace(operator, "%", None);
                }
                None
            }
            "&&" | "||" if joint_of(parent) != Some(operator.kind()) => self.index_first(node),
            _ => None,
        }
    }

    fn is_array(&self, name: &str) -> bool {
        self.source.contains(&format!("{name}[")) && !self.scalars.contains_key(name)
    }

    /// An array is declared before its size is read. It moves to just after that.
    fn sized_too_soon(&mut self, array: Node, above: &[Ancestor]) -> Option<()> {
        let [.., block, declaration] = above else {
            return None;
        };
        let size = array.child_by_field_name("size")?;
        let name = descendants(size).find(|leaf| self.scalars.contains_key(self.text(*leaf)))?;
        let reads_it = |statement: &Node| {
            statement.start_byte() >= array.end_byte()
                && descendants(*statement)
                    .any(|part| self.text(part) == format!("&{}", self.text(name)))
        };
        let end = named_children(block.node)
            .into_iter()
            .find(reads_it)?
            .end_byte();
        let kind = self.text(declaration.node.child_by_field_name("type")?);
        let is_comma = |sign: &Node| sign.kind() == ",";
        let gone = match (
            array.prev_sibling().filter(is_comma),
            array.next_sibling().filter(is_comma),
        ) {
            (Some(comma), _) => comma.start_byte()..array.end_byte(),
            (None, Some(comma)) => array.start_byte()..comma.end_byte(),
            (None, None) => declaration.node.byte_range(),
        };
        let moved = edit(end..end, format!(" {kind} {};", self.text(array)));
        let change = RepairStep::of(vec![edit(gone, ""), moved], Some(Cause::ArraySizedTooSoon));
        self.changes.push(change);
        None
    }

    /// Whether nothing in it is known to have decimals.
    fn is_whole(&self, node: Node) -> bool {
        descendants(node).all(|part| {
            let text = self.text(part);
            let kind = self.scalars.get(text).unwrap_or(&text);
            !(kind.contains("float") || kind.contains("double") || kind.contains('.'))
        })
    }

    /// A chain of tests that reads an item before it looks at the index.
    fn index_first(&mut self, chain: Node) -> Option<()> {
        let (mut tests, mut rest) = (Vec::new(), chain);
        while joint_of(rest) == joint_of(chain) {
            tests.insert(0, rest.child_by_field_name("right")?);
            rest = rest.child_by_field_name("left")?;
        }
        tests.insert(0, rest);
        let mut sorted = tests.clone();
        sorted.sort_by_key(|&test| self.text(test).contains('['));
        // An edit keeps each line where it is, and a test that changes something must keep its turn.
        let is_fixed =
            |part: Node| matches!(part.kind(), "assignment_expression" | "update_expression");
        if sorted == tests
            || descendants(chain).any(is_fixed)
            || tests.iter().any(|&test| self.text(test).contains('\n'))
        {
            return None;
        }
        let moves = tests.iter().zip(sorted);
        let edits = moves.map(|(place, test)| edit(place.byte_range(), self.text(test)));
        let change = RepairStep::of(edits.collect(), Some(Cause::IndexTestedLate));
        self.changes.push(change);
        None
    }

    /// `0 <= n <= 9`.
    fn chained_comparison(&mut self, node: Node) -> Option<()> {
        let inner = node.child(0)?;
        let middle = inner
            .child(2)
            .filter(|_| is_ordering(node) && is_ordering(inner))?;
        let again = format!(" && {}", self.text(middle));
        self.append(middle, &again, Some(Cause::ChainedComparison))
    }

    /// `strcmp` gives an order, which is true wherever the texts differ.
    fn order_taken_for_truth(&mut self, call: Node, above: &[Ancestor]) -> Option<()> {
        let parent = above.last()?.node;
        let is_tested = matches!(
            parent.kind(),
            "parenthesized_expression" | "conditional_expression"
        ) || matches!(joint_of(parent), Some("&&" | "||"));
        if is_tested && self.text(call).starts_with("strcmp") {
            for sign in ["==", "<", ">"] {
                self.append(call, &format!(" {sign} 0"), None);
            }
        }
        None
    }

    fn empty_body(&mut self, here: Ancestor) -> Option<()> {
        if self.text(here.node) == ";" && matches!(here.field, "consequence" | "body") {
            self.replace(here.node, "", Some(Cause::EmptyBody));
        }
        None
    }

    fn case(&mut self, node: Node) -> Option<()> {
        let last = *named_children(node).last()?;
        if last.kind() == "expression_statement" || last.kind() == "if_statement" {
            self.append(last, " break;", Some(Cause::MissingBreak));
        }
        None
    }
}
