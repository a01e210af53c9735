//! The edits that are the same in any language with functions and named variables.

use tree_sitter::{Node, Tree};

use super::RepairStep;
use crate::lang::syntax::{Ancestor, descendants, text_of, walk};
use crate::model::outcome::Cause;

/// Variables tried in the place of another.
const MAX_SWAPS: usize = 5;

/// What a grammar calls the nodes that these edits need. A place is a parent's kind and the field of its
/// child, or `""` for a child that has none.
pub struct NodeKinds {
    pub function: &'static str,
    /// The places that introduce a variable, or a pattern of them.
    pub bindings: &'static [(&'static str, &'static str)],
    /// The places where a name is no variable.
    pub labels: &'static [(&'static str, &'static str)],
    /// The parents of a value that may be one too high or too low.
    pub positions: &'static [&'static str],
    pub operations: &'static [&'static str],
    pub block: &'static str,
    pub simple_statements: &'static [&'static str],
}

pub fn named_children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children.filter(|child| !child.is_extra()).collect()
}

pub fn is_at(places: &[(&str, &str)], here: Ancestor, above: &[Ancestor]) -> bool {
    let parent = above.last().map_or("", |parent| parent.node.kind());
    places.contains(&(parent, here.field))
}

/// The variables of a source, each with the function that holds it.
pub struct Variables<'s>(Vec<Binding<'s>>);

struct Binding<'s> {
    name: &'s str,
    at: usize,
    function: Option<usize>,
}

impl NodeKinds {
    fn function_of(&self, above: &[Ancestor]) -> Option<usize> {
        let function = above
            .iter()
            .rfind(|outer| outer.node.kind() == self.function);
        function.map(|function| function.node.id())
    }

    pub fn variables<'s>(&self, tree: &Tree, source: &'s str) -> Variables<'s> {
        let mut bindings = Vec::new();
        walk(tree, |here, above| {
            let is_pattern = here.node.kind().contains("pattern");
            if is_at(self.bindings, here, above) && (is_pattern || here.node.child_count() == 0) {
                let names = descendants(here.node).filter(|leaf| leaf.kind() == "identifier");
                bindings.extend(names.map(|name| Binding {
                    name: text_of(name, source),
                    at: name.start_byte(),
                    function: self.function_of(above),
                }));
            }
        });
        Variables(bindings)
    }

    /// The variables of this node's function that were bound before `end`, the latest first.
    pub fn in_scope<'s>(
        &self,
        variables: &Variables<'s>,
        above: &[Ancestor],
        end: usize,
    ) -> Vec<&'s str> {
        let function = self.function_of(above);
        let mut names = Vec::new();
        for binding in variables.0.iter().rev() {
            if binding.function == function && binding.at < end && !names.contains(&binding.name) {
                names.push(binding.name);
            }
        }
        names
    }

    /// Another variable, a value that is one off, an operation's other forms, two statements swapped.
    pub fn changes(&self, tree: &Tree, source: &str) -> Vec<RepairStep> {
        let variables = self.variables(tree, source);
        let (mut swaps, mut others) = (Vec::new(), Vec::new());
        walk(tree, |here, above| {
            let (node, text) = (here.node, text_of(here.node, source));
            if is_at(self.labels, here, above) || is_at(self.bindings, here, above) {
                return;
            }
            if node.kind() == "identifier" {
                let names = self
                    .in_scope(&variables, above, node.start_byte())
                    .into_iter();
                let names = names.filter(|name| *name != text).take(MAX_SWAPS);
                swaps.extend(names.map(|name| RepairStep::replacing(node, name, None)));
            }
            let parent = above.last().map_or("", |parent| parent.node.kind());
            if self.positions.contains(&parent) && may_be_one_off(here, text) {
                let steps = ["+ 1", "- 1"].iter();
                others.extend(
                    steps.map(|step| RepairStep::replacing(node, format!("{text} {step}"), None)),
                );
            }
            if self.operations.contains(&node.kind()) {
                let forms = other_forms(node, source).into_iter();
                others.extend(forms.map(|form| RepairStep::replacing(node, form, None)));
            } else if node.kind() == self.block {
                others.extend(self.swapped_statements(node, source));
            }
        });
        [swaps, others].concat()
    }

    fn swapped_statements(&self, block: Node, source: &str) -> Vec<RepairStep> {
        let is_movable = |statement: &Node| {
            self.simple_statements.contains(&statement.kind())
                && !text_of(*statement, source).contains('\n')
        };
        let statements = named_children(block);
        let pairs = statements
            .windows(2)
            .filter(|pair| pair.iter().all(is_movable));
        let swapped = pairs.map(|pair| {
            let moves = [(pair[0], pair[1]), (pair[1], pair[0])];
            let edits = moves.map(|(to, from)| super::edit(to.byte_range(), text_of(from, source)));
            RepairStep::of(edits.into(), None)
        });
        swapped.collect()
    }
}

/// `c == 'a' || 'e'`, at the top of such a chain.
pub fn comparison_not_repeated(
    chain: Node,
    above: &[Ancestor],
    source: &str,
) -> Option<RepairStep> {
    let is_joint = |node: &Node| {
        let operator = node.child_by_field_name("operator");
        operator.is_some_and(|operator| matches!(operator.kind(), "||" | "&&" | "or" | "and"))
    };
    if !is_joint(&chain) || is_joint(&above.last()?.node) {
        return None;
    }
    let (mut operands, mut rest) = (Vec::new(), chain);
    while is_joint(&rest) {
        operands.push(rest.child_by_field_name("right")?);
        rest = rest.child_by_field_name("left")?;
    }
    let (mut lead, mut edits) = (None, Vec::new());
    for operand in operands.into_iter().chain([rest]).rev() {
        let (text, at) = (text_of(operand, source), operand.start_byte());
        if let Some(sign) = operand
            .child(1)
            .filter(|sign| matches!(sign.kind(), "==" | "!="))
        {
            lead = Some(&source[at..sign.end_byte()]);
        } else if text.starts_with(['\'', '"']) || text.parse::<i64>().is_ok() {
            edits.push(super::edit(at..at, format!("{} ", lead?)));
        }
    }
    (!edits.is_empty()).then(|| RepairStep::of(edits, Some(Cause::ComparisonNotRepeated)))
}

/// A name, a length or a rounding, and not what is being indexed.
fn may_be_one_off(here: Ancestor, text: &str) -> bool {
    here.field != "value"
        && (here.node.kind() == "identifier" || text.contains("len(") || text.starts_with("int("))
}

fn other_forms(operation: Node, source: &str) -> Vec<String> {
    let parts = Vec::from_iter(operation.children(&mut operation.walk()));
    let [left, operator, right] = parts[..] else {
        return Vec::new();
    };
    let [left, operator, right] = [left, operator, right].map(|part| text_of(part, source));
    let with = |operators: &[&str]| {
        let forms = operators
            .iter()
            .map(|other| format!("{left} {other} {right}"));
        forms.collect()
    };
    match operator {
        "+" | "-" if right.parse::<f64>().is_ok() => vec![left.to_owned()],
        "+" | "-" | "/" | "//" | "%" => vec![format!("{right} {operator} {left}")],
        "and" | "or" | "&&" | "||" => vec![left.to_owned(), right.to_owned()],
        "<" => with(&[">=", "!="]),
        ">" => with(&["<=", "!="]),
        "<=" => with(&[">=", "=="]),
        ">=" => with(&["<=", "=="]),
        "==" => with(&["<=", ">="]),
        "!=" => with(&["<", ">"]),
        _ => Vec::new(),
    }
}
