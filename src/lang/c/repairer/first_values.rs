//! The slips in what a variable starts from, and in how a string ends.

use tree_sitter::Node;

use super::places::gap_after;
use super::slips::{Finder, is_in_name};
use super::{edit, named_children};
use crate::lang::syntax::{Ancestor, descendants, text_of};
use crate::model::outcome::Cause;

const ENDS: [&str; 2] = ["-2147483647", "2147483647"];

/// Whether the first use of a variable in its block is to size an array. No value would then be right.
pub fn sizes_an_array(block: Node, name: &str, source: &str) -> bool {
    let mut uses = descendants(block)
        .filter(|leaf| leaf.kind() == "identifier" && text_of(*leaf, source) == name);
    let around = std::iter::successors(uses.nth(1), Node::parent);
    around
        .take(3)
        .any(|outer| outer.kind() == "array_declarator")
}

impl Finder<'_> {
    /// A maximum or a minimum starts from a number, and not from the first item.
    pub fn first_item<'t>(&mut self, number: Ancestor, above: &[Ancestor<'t>]) -> Option<()> {
        let (parent, function) = (above.last()?.node, above.get(1)?.node);
        if !matches!(number.field, "right" | "value") || parent.child(1)?.kind() != "=" {
            return None;
        }
        let name = self.text(parent.child(0)?);
        let later = || descendants(function).filter(|node| node.start_byte() > parent.end_byte());
        let given = |node: Node<'t>| {
            let is_set =
                node.kind() == "assignment_expression" && self.text(node.child(0)?) == name;
            is_set.then(|| node.child(2))?
        };
        let mut items = later().filter_map(given);
        let firsts = match items.find(|item| item.kind() == "subscript_expression") {
            Some(item) => vec![format!("{}[0]", self.text(item.child(0)?))],
            // The items are read one by one, so there is no first to name.
            None => {
                let item = self.text(later().find_map(given)?);
                later().find_map(|test| self.far_end(name, item, test))?;
                ENDS.map(str::to_owned).into()
            }
        };
        for first in firsts {
            self.replace(number.node, first, Some(Cause::ExtremeStartsFromNumber));
        }
        None
    }

    /// If this test orders the two, the value that any item would replace in `name`.
    fn far_end(&self, name: &str, item: &str, test: Node) -> Option<&'static str> {
        let parts = [0, 1, 2].map(|at| test.child(at).map_or("", |part| self.text(part)));
        let ([low, "<" | "<=", high] | [high, ">" | ">=", low]) = parts else {
            return None;
        };
        let orders = [[name, item], [item, name]];
        Some(ENDS[orders.iter().position(|order| *order == [low, high])?])
    }

    fn start_of_extreme(&self, name: &str, block: Node) -> Option<&'static str> {
        let settings = descendants(block).filter(|node| {
            node.kind() == "assignment_expression"
                && node.child(0).is_some_and(|left| self.text(left) == name)
        });
        settings.take(2).find_map(|setting| {
            let value = setting.child(2)?;
            let item = self.text(value.child_by_field_name("consequence").unwrap_or(value));
            descendants(block).find_map(|test| self.far_end(name, item, test))
        })
    }

    /// A loop fills a string, and nothing ends it.
    pub fn no_terminator(&mut self, the_loop: Ancestor, above: &[Ancestor]) -> Option<()> {
        let end = gap_after(the_loop, above)?;
        let mut settings =
            descendants(the_loop.node).filter(|node| node.kind() == "assignment_expression");
        let (array, index) = settings.find_map(|setting| {
            let (array, index) = self
                .text(setting.child(0)?)
                .strip_suffix(']')?
                .split_once('[')?;
            let index = index.trim_end_matches('+');
            let is_text = self.source.contains(&format!("char {array}["));
            (is_text && self.scalars.contains_key(index)).then_some((array, index))
        })?;
        let terminator = format!("{array}[{index}] = '\\0';");
        if !self.text(above.last()?.node).contains(&terminator) {
            self.add(
                edit(end..end, format!(" {terminator}")),
                Some(Cause::UnterminatedString),
            );
        }
        None
    }

    /// Local variables that may be read before they are set.
    pub fn declaration(&mut self, node: Node, block: Node) -> Option<()> {
        if block.kind() != "compound_statement" {
            return None;
        }
        let is_text = self.text(node.child_by_field_name("type")?) == "char";
        let declarators: Vec<_> = node
            .children_by_field_name("declarator", &mut node.walk())
            .collect();
        for declarator in declarators {
            if declarator.kind() == "array_declarator" {
                let cause = if is_text {
                    Cause::UnterminatedString
                } else {
                    Cause::UnsetArray
                };
                self.append(declarator, " = {0}", Some(cause));
            } else if declarator.kind() == "identifier"
                && !self.is_surely_set(declarator, block)
                && !sizes_an_array(block, self.text(declarator), self.source)
            {
                // From 0, a maximum passes any tests that have no negative number.
                let end = self.start_of_extreme(self.text(declarator), block);
                for value in end.into_iter().chain(["0", "1"]) {
                    self.append(
                        declarator,
                        &format!(" = {value}"),
                        Some(Cause::UnsetVariable),
                    );
                }
            }
        }
        None
    }

    /// Whether its first use takes its address, or assigns to it outside any branch.
    fn is_surely_set(&self, declarator: Node, block: Node) -> bool {
        let name = self.text(declarator);
        let is_use =
            |leaf: &Node| leaf.start_byte() >= declarator.end_byte() && self.text(*leaf) == name;
        let Some(first) = descendants(block).find(is_use) else {
            return true;
        };
        let before = self.source[..first.start_byte()].trim_end();
        let after = self.source[first.end_byte()..].trim_start();
        let statement = named_children(block)
            .into_iter()
            .find(|child| child.end_byte() >= first.end_byte());
        let is_in_branch = statement.is_some_and(|statement| statement.kind() == "if_statement")
            || (!before.ends_with('(')
                && statement.is_some_and(|statement| statement.kind() != "expression_statement"));
        let value = after
            .strip_prefix('=')
            .filter(|value| !value.starts_with('='));
        let reads_itself = |value: &str| {
            let value = value.split([';', ',']).next().unwrap_or_default();
            value.split(|c| !is_in_name(c)).any(|word| word == name)
        };
        (before.ends_with('&') && !before.ends_with("&&"))
            || (!is_in_branch && value.is_some_and(|value| !reads_itself(value)))
    }
}
