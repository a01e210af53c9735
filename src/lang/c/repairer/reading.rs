//! The slips in reading characters and numbers.

use tree_sitter::Node;

use super::named_children;
use super::slips::{Finder, is_in_name, joint_of};
use crate::lang::syntax::{Ancestor, descendants};
use crate::model::outcome::Cause;

impl<'s> Finder<'s> {
    /// The variable of `c`, or of `(c = getchar())`, if it holds a character.
    pub fn character(&self, operand: Node) -> Option<&'s str> {
        let text = self.text(operand).trim_start_matches('(');
        let name = text.split('=').next()?.trim();
        let mut reads = self.source.match_indices("getchar");
        let is_read = reads.any(|(at, _)| {
            let target = self.source[..at].trim_end().strip_suffix('=');
            let words = target.map(|text| text.trim_end().rsplit(|c| !is_in_name(c)));
            words.and_then(|mut words| words.next()) == Some(name)
        });
        let is_in_text = name.split_once('[').is_some_and(|(array, _)| {
            name.ends_with(']') && self.source.contains(&format!("char {array}["))
        });
        (is_read || is_in_text || self.scalars.get(name) == Some(&"char")).then_some(name)
    }

    /// A loop reads on until some character, which the input may not hold.
    pub fn end_of_input(&mut self, here: Ancestor, above: &[Ancestor]) -> Option<()> {
        let mut outer = above.iter().rev().map(|outer| outer.node);
        let the_loop = outer.find(|node| node.kind().ends_with("_statement"))?;
        let condition = the_loop.child_by_field_name("condition")?;
        let first_test = descendants(condition).find(|test| {
            let right = test.child_by_field_name("right");
            joint_of(*test) == Some("!=")
                && right.is_some_and(|right| right.kind() == "char_literal")
        })?;
        let is_open = the_loop.kind() != "if_statement"
            && self.text(the_loop).contains("getchar")
            && !self.text(condition).contains("EOF");
        if first_test != here.node || !is_open {
            return None;
        }
        let name = self.character(here.node.child_by_field_name("left")?)?;
        let test = format!(" && {name} != EOF");
        self.append(here.node, &test, Some(Cause::IgnoresEndOfInput))
    }

    /// A digit taken for its value.
    pub fn digit(&mut self, operation: Node) -> Option<()> {
        let (left, right) = (operation.child(0)?, operation.child(2)?);
        let value = self.text(right);
        if matches!(joint_of(operation)?, "+" | "-" | "*" | "%") {
            for side in [left, right] {
                if self.character(side) == Some(self.text(side)) && !value.starts_with('\'') {
                    let number = format!("({} - '0')", self.text(side));
                    self.replace(side, number, Some(Cause::DigitForItsValue));
                }
            }
        } else if value.len() == 1 && right.kind() == "number_literal" {
            self.character(left)?;
            self.replace(right, format!("'{value}'"), Some(Cause::DigitForItsValue));
        }
        None
    }

    /// `atoi(&c)` reads on past the character.
    pub fn number_of_a_character(&mut self, call: Node) -> Option<()> {
        let name = self.text(call).strip_prefix("atoi(&")?.strip_suffix(')')?;
        self.scalars.get(name).filter(|kind| **kind == "char")?;
        self.replace(call, format!("({name} - '0')"), None)
    }

    /// `c = getchar() != EOF` keeps the result of the test.
    pub fn read_then_compared(&mut self, assignment: Node, value: Node) -> Option<()> {
        let mut lefts = std::iter::successors(Some(value), |test| test.child_by_field_name("left"));
        let test = lefts.find(|test| matches!(joint_of(*test), Some("==" | "!=")))?;
        let read = test
            .child(0)
            .filter(|read| read.kind() == "call_expression")?;
        let (stored, test) = self
            .text(assignment)
            .split_at(read.end_byte() - assignment.start_byte());
        self.replace(assignment, format!("({stored}){test}"), None)
    }

    /// At the end of input, `scanf` gives `EOF`, which is true.
    pub fn count_taken_for_truth(&mut self, call: Node, above: &[Ancestor]) -> Option<()> {
        let parent = above.last()?;
        let is_tested = (parent.field == "condition" && parent.node.named_child_count() == 1)
            || joint_of(parent.node) == Some("&&");
        let count = call
            .child_by_field_name("arguments")?
            .named_child_count()
            .checked_sub(1)?;
        (is_tested && self.text(call).starts_with("scanf")).then_some(())?;
        self.append(call, &format!(" == {count}"), None)
    }

    /// At the end of input, `scanf` leaves its variable as it was, and its loop goes on.
    pub fn unchecked_read(&mut self, call: Node, above: &[Ancestor]) -> Option<()> {
        let (statement, outer) = above.split_last()?;
        let is_alone = statement.node.kind() == "expression_statement"
            && outer.last()?.node.kind() == "compound_statement"
            && self.text(call).starts_with("scanf");
        let mut loops = outer.iter().map(|outer| outer.node.kind());
        (is_alone && loops.any(|kind| matches!(kind, "while_statement" | "do_statement")))
            .then_some(())?;
        let cause = self
            .text(call)
            .contains("%c")
            .then_some(Cause::IgnoresEndOfInput);
        self.replace(
            statement.node,
            format!("if ({} == EOF) break;", self.text(call)),
            cause,
        )
    }

    /// The format of a `scanf`, and its `&`.
    pub fn reading(&mut self, call: Node) -> Option<()> {
        let arguments = named_children(call.child_by_field_name("arguments")?);
        let format = *arguments
            .first()
            .filter(|format| format.kind() == "string_literal")?;
        if self.text(call.child_by_field_name("function")?) != "scanf" {
            return None;
        }
        for &target in &arguments[1..] {
            if self.scalars.contains_key(self.text(target)) {
                self.replace(
                    target,
                    format!("&{}", self.text(target)),
                    Some(Cause::MissingAmpersand),
                );
            }
        }
        let written = self.text(format);
        let mut bare = String::new();
        for conversion in written.split('%').skip(1) {
            let end = conversion.find(|c| "diufgcs]".contains(c))?;
            bare += &format!("%{}", &conversion[..=end]);
        }
        let formats = [
            (format!("\"{bare}\""), Some(Cause::TextInScanf)),
            (written.replace("%c", " %c"), None),
            (written.replace("]%", "] %"), None),
            (
                written.replacen("%s", "%[^\\n]", 1),
                Some(Cause::WordForLine),
            ),
        ];
        for (other, cause) in formats {
            if other.replace(' ', "") != written.replace(' ', "")
                || (other != written && cause.is_none())
            {
                self.replace(format, other, cause);
            } else if written.ends_with(" \"") && cause == Some(Cause::TextInScanf) {
                self.replace(format, other, None);
            }
        }
        None
    }
}
