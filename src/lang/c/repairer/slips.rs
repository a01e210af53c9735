//! The edits that undo what beginners in C get wrong, beyond swapping one token for its neighbour.

use std::collections::BTreeMap;

use tree_sitter::{Node, Tree};

use super::{edit, named_children};
use crate::lang::c::CGrammar;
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
    source: &'s str,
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
            finder
                .changes
                .extend(comparison_not_repeated(here.node, above, finder.source));
            finder.operation(here.node, above.last()?.node)
        }
        "expression_statement" => finder.empty_body(here),
        "case_statement" => finder.case(here.node),
        "call_expression" => finder.reading(here.node),
        "array_declarator" => finder.sized_too_soon(here.node, above),
        "declaration" => finder.declaration(here.node, above.last()?.node),
        _ => None,
    });
    let zeros = changes.iter().flat_map(|change| &change.edits);
    let edits: Vec<_> = zeros
        .filter(|edit| edit.replacement == " = 0")
        .cloned()
        .collect();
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

/// Whether the first use of a variable in its block is to size an array. No value would then be right.
pub fn sizes_an_array(block: Node, name: &str, source: &str) -> bool {
    let mut uses = descendants(block)
        .filter(|leaf| leaf.kind() == "identifier" && text_of(*leaf, source) == name);
    let around = std::iter::successors(uses.nth(1), Node::parent);
    around
        .take(3)
        .any(|outer| outer.kind() == "array_declarator")
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn joint_of(node: Node<'_>) -> Option<&str> {
    Some(node.child_by_field_name("operator")?.kind())
}

impl<'s> Finder<'s> {
    pub fn text(&self, node: Node) -> &'s str {
        text_of(node, self.source)
    }

    fn add(&mut self, edit: Edit, cause: Option<Cause>) -> Option<()> {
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

    fn append(&mut self, node: Node, text: &str, cause: Option<Cause>) -> Option<()> {
        self.add(edit(node.end_byte()..node.end_byte(), text), cause)
    }

    fn assignment(&mut self, node: Node, above: &[Ancestor]) -> Option<()> {
        let operator = node.child_by_field_name("operator")?;
        let is_tested = above.iter().any(|ancestor| ancestor.field == "condition");
        let value = node.child_by_field_name("right")?;
        if operator.kind() == "+=" && self.character(value) == Some(self.text(value)) {
            self.append(value, " - '0'", Some(Cause::DigitForItsValue));
        }
        match operator.kind() {
            "=" if is_tested => self.replace(operator, "==", Some(Cause::AssignmentInCondition)),
            "=" if self.source[operator.end_byte()..].starts_with('+') => {
                let both = operator.start_byte()..operator.end_byte() + 1;
                self.add(edit(both, "+="), None)
            }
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

    /// The variable of `c`, or of `(c = getchar())`, if it holds a character.
    fn character(&self, operand: Node) -> Option<&'s str> {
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
    fn end_of_input(&mut self, here: Ancestor, above: &[Ancestor]) -> Option<()> {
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
    fn digit(&mut self, operation: Node) -> Option<()> {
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

    /// The format of a `scanf`, and its `&`.
    fn reading(&mut self, call: Node) -> Option<()> {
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
            (written.replace("%s", "%[^\\n]"), Some(Cause::WordForLine)),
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

    /// Local variables that may be read before they are set.
    fn declaration(&mut self, node: Node, block: Node) -> Option<()> {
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
                self.append(declarator, " = 0", Some(Cause::UnsetVariable));
                self.append(declarator, " = 1", Some(Cause::UnsetVariable));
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
