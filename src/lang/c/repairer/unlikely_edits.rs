//! Edits that are less likely than the classic slips, and still use only what the program has.

use regex::Captures;
use tree_sitter::Node;

use super::prints::CONVERSION;
use super::slips::{Finder, search};
use super::{edit, named_children};
use crate::lang::repair::RepairStep;
use crate::lang::syntax::{Ancestor, descendants};
use crate::model::outcome::Cause;

/// Variables tried in the place of another.
const MAX_SWAPS: usize = 5;
const SMALL_ARRAY: usize = 50;

pub fn find(source: &str) -> Vec<RepairStep> {
    let shifts = search(source, |finder, here, _| finder.other_first_turn(here.node));
    let all_shifted = RepairStep::together(&shifts).filter(|_| shifts.len() > 1);
    let mut changes = search(source, |finder, here, above| match here.node.kind() {
        "binary_expression" => finder.other_operation(here.node),
        "preproc_def" | "array_declarator" => finder.more_room(here.node),
        "compound_statement" => finder.neighbours(here.node),
        "number_literal" => {
            finder.first_item(here, above);
            finder.other_number(here.node)
        }
        "preproc_arg" => finder.other_number(here.node),
        "string_literal" => finder.string(here.node, above),
        _ => finder.operand(here, above),
    });
    let slashes = search(source, |finder, here, _| {
        finder.slash_for_backslash(here.node)
    });
    changes.extend(RepairStep::together(&slashes));
    changes.extend(shifts.into_iter().chain(all_shifted));
    changes.extend(search(source, |finder, here, _| {
        finder.swapped_arguments(here.node)
    }));
    changes
}

/// What a trace shows of `%d%d` does not tell where one value ends, so no wording can part them.
fn with_values_apart(format: &str) -> String {
    let spaced = CONVERSION.replace_all(format, |found: &Captures| {
        let is_glued = format[found.get_match().end()..].starts_with('%');
        format!(
            "{}{}",
            &found[0],
            if is_glued && &found[2] != "%" {
                " "
            } else {
                ""
            }
        )
    });
    spaced.into_owned()
}

fn ends_in_else(statement: Node) -> bool {
    let chain = std::iter::successors(Some(statement), |link| {
        let clause =
            (link.kind() == "if_statement").then(|| link.child_by_field_name("alternative"))??;
        named_children(clause).last().copied()
    });
    chain
        .last()
        .is_some_and(|last| last.kind() != "if_statement")
}

impl Finder<'_> {
    fn other_operation(&mut self, node: Node) -> Option<()> {
        let operator = node.child_by_field_name("operator")?;
        let [left, right] = [node.child(0)?, node.child(2)?].map(|side| self.text(side));
        let others: &[&str] = match operator.kind() {
            "%" | "/" | "-"
                if node.child(2)?.kind() == "identifier"
                    && node.child(0)?.kind() == "identifier" =>
            {
                return self.replace(node, format!("{right} {} {left}", operator.kind()), None);
            }
            "<" => &["!=", "==", ">="],
            ">" => &["!=", "==", "<="],
            "*" => &["+"],
            "%" if left.starts_with("rand") => {
                return self.replace(node, format!("{left} % {right} + 1"), None);
            }
            "<=" => &[">=", "=="],
            ">=" => &["<=", "=="],
            // The remainder of a negative number is negative.
            "==" if right == "1" && left.replace(' ', "").ends_with("%2") => {
                return self.replace(node, format!("{left} != 0"), None);
            }
            "==" => &["<=", ">="],
            "!=" => &["<", ">"],
            "&&" | "||" => {
                self.replace(node, left, None);
                return self.replace(node, right, None);
            }
            "+" | "-" if node.child_by_field_name("right")?.kind() == "number_literal" => {
                return self.replace(node, left, None);
            }
            _ => &[],
        };
        for &other in others {
            self.replace(operator, other, None);
        }
        None
    }

    /// A loop counts from 0 where it should from 1, or the other way round.
    fn other_first_turn(&mut self, the_loop: Node) -> Option<()> {
        let start = the_loop.child_by_field_name("initializer")?;
        let first = descendants(start).find(|leaf| leaf.kind() == "number_literal")?;
        let sign = the_loop
            .child_by_field_name("condition")?
            .child_by_field_name("operator")?;
        let (number, comparison) = match (self.text(first), sign.kind()) {
            ("0", "<") => ("1", "<="),
            ("1", "<=") => ("0", "<"),
            _ => return None,
        };
        let edits = vec![
            edit(first.byte_range(), number),
            edit(sign.byte_range(), comparison),
        ];
        self.changes.push(RepairStep::of(edits, None));
        None
    }

    fn swapped_arguments(&mut self, arguments: Node) -> Option<()> {
        (arguments.kind() == "argument_list").then_some(())?;
        for pair in named_children(arguments).windows(2) {
            let (first, second) = (self.text(pair[0]), self.text(pair[1]));
            let kind = |text: &str| self.scalars.get(text.trim_start_matches('&')).copied();
            if first != second && kind(first).is_some() && kind(first) == kind(second) {
                let edits = vec![
                    edit(pair[0].byte_range(), second),
                    edit(pair[1].byte_range(), first),
                ];
                self.changes.push(RepairStep::of(edits, None));
            }
        }
        None
    }

    fn slash_for_backslash(&mut self, node: Node) -> Option<()> {
        let text = self.text(node);
        (node.kind() == "string_literal" && text.contains("/n")).then_some(())?;
        self.replace(node, text.replace("/n", "\\n"), None)
    }

    /// An array that was sized for the example.
    fn more_room(&mut self, node: Node) -> Option<()> {
        let name = self.text(node.child_by_field_name("name").unwrap_or(node));
        let size = match node.child_by_field_name("value") {
            Some(value) => self
                .source
                .contains(&format!("[{name}]"))
                .then_some(value)?,
            None => node.child_by_field_name("size")?,
        };
        self.text(size)
            .trim()
            .parse::<usize>()
            .ok()
            .filter(|size| *size < SMALL_ARRAY)?;
        let end = size.start_byte() + self.text(size).trim_end().len();
        self.add(edit(size.start_byte()..end, "1000"), None)
    }

    /// A step in the wrong direction, a zero too few, or one too many.
    fn other_number(&mut self, node: Node) -> Option<()> {
        let text = self.text(node);
        if matches!(text, "1" | "-1") && node.prev_sibling().is_some_and(|sign| sign.kind() == "=")
        {
            self.replace(node, if text == "1" { "-1" } else { "1" }, None);
        }
        let shorter = text
            .strip_suffix('0')
            .filter(|rest| rest.parse::<u32>().is_ok())?;
        self.replace(node, format!("{shorter}00"), None);
        self.replace(node, shorter, None)
    }

    /// False for a `scanf` whose variables are all known, and none of this type.
    fn may_read(&self, above: &[Ancestor], kind: &str) -> bool {
        let [.., call, arguments] = above else {
            return true;
        };
        let may_fit = |target: &Node| {
            let known = self.scalars.get(self.text(*target).trim_start_matches('&'));
            known.is_none_or(|known| known.contains(kind))
        };
        !self.text(call.node).starts_with("scanf")
            || named_children(arguments.node).iter().skip(1).any(may_fit)
    }

    /// A text that is no plain statement's to print, or a format of the wrong kind.
    fn string(&mut self, node: Node, above: &[Ancestor]) -> Option<()> {
        let text = self.text(node);
        let others = if text.contains('%') {
            let swaps = [
                ("%c", "%d", "int"),
                ("%d", "%c", "char"),
                ("%d", "%f", "float"),
                ("%f", "%d", "int"),
            ];
            let fitting = swaps.iter().filter(|(.., kind)| self.may_read(above, kind));
            fitting
                .map(|(old, new, _)| text.replace(old, new))
                .chain(
                    self.may_read(above, "text")
                        .then(|| with_values_apart(text)),
                )
                .collect()
        } else if above.iter().any(|outer| {
            matches!(
                outer.node.kind(),
                "conditional_expression" | "return_statement"
            )
        }) {
            vec![
                text.to_lowercase(),
                format!("{}\\n\"", text.strip_suffix('"')?),
            ]
        } else {
            Vec::new()
        };
        for other in others.into_iter().filter(|other| other != text) {
            self.replace(node, other, None);
        }
        None
    }

    /// Two statements in the wrong order, or an `if` that should only run where the one before did not.
    fn neighbours(&mut self, block: Node) -> Option<()> {
        for pair in named_children(block).windows(2) {
            let (first, second) = (self.text(pair[0]), self.text(pair[1]));
            match (pair[0].kind(), pair[1].kind()) {
                ("expression_statement", "expression_statement")
                    if !(first.contains('\n') || second.contains('\n')) =>
                {
                    let edits = vec![
                        edit(pair[0].byte_range(), second),
                        edit(pair[1].byte_range(), first),
                    ];
                    self.changes.push(RepairStep::of(edits, None));
                }
                ("if_statement", "if_statement") if !ends_in_else(pair[0]) => {
                    let set_in = |statement| {
                        let settings = descendants(statement)
                            .filter(|node| node.kind() == "assignment_expression");
                        Vec::from_iter(settings.filter_map(|node| Some(self.text(node.child(0)?))))
                    };
                    let (changed, condition) =
                        (set_in(pair[0]), pair[1].child_by_field_name("condition")?);
                    let used = descendants(condition).map(|leaf| self.text(leaf));
                    let meets_again = used
                        .chain(set_in(pair[1]))
                        .any(|name| changed.contains(&name));
                    // Both run, and the `else` belongs to the second alone.
                    if meets_again || ends_in_else(pair[1]) {
                        self.replace(pair[1].child(0)?, "else if", Some(Cause::MissingElse));
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// A value that is one off, or the wrong variable.
    fn operand(&mut self, here: Ancestor, above: &[Ancestor]) -> Option<()> {
        let (node, parent) = (here.node, above.last()?.node);
        let name = self.text(node);
        let kind = if node.kind() == "identifier" {
            self.scalars.get(name).copied()
        } else {
            None
        };
        if here.field == "declarator" || !above.iter().any(|ancestor| ancestor.field == "body") {
            return None;
        }
        let is_written = matches!(parent.kind(), "update_expression" | "pointer_expression")
            || (parent.kind() == "assignment_expression" && here.field == "left");
        let is_length = node.kind() == "call_expression" && name.starts_with("strlen");
        if !is_written && (is_length || kind.is_some_and(|kind| kind.contains("int"))) {
            let is_alone = !matches!(
                parent.kind(),
                "binary_expression" | "unary_expression" | "cast_expression"
            );
            for step in ["- 1", "+ 1"] {
                self.replace(
                    node,
                    if is_alone {
                        format!("{name} {step}")
                    } else {
                        format!("({name} {step})")
                    },
                    None,
                );
            }
        }
        let kind = kind?;
        let function = above.get(1)?.node;
        // Neither `grid[y][y]` nor `a = a` is ever what was meant, though either may pass.
        let item = above
            .iter()
            .find(|outer| outer.node.kind() == "subscript_expression");
        let indexes = item.into_iter().flat_map(|item| descendants(item.node));
        let sides = if parent.kind() == "assignment_expression" {
            named_children(parent)
        } else {
            Vec::new()
        };
        let taken = Vec::from_iter(indexes.chain(sides).map(|part| self.text(part)));
        let mut others = Vec::new();
        for leaf in descendants(function).take_while(|leaf| leaf.start_byte() < node.start_byte()) {
            let other = self.text(leaf);
            if leaf.kind() == "identifier"
                && other != name
                && !taken.contains(&other)
                && self.scalars.get(other) == Some(&kind)
            {
                others.retain(|known| *known != other);
                others.push(other);
            }
        }
        // Those used last are the likeliest to have been meant.
        for other in others.into_iter().rev().take(MAX_SWAPS) {
            self.replace(node, other, None);
        }
        None
    }
}
