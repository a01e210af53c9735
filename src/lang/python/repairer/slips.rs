//! For each kind of node, the edits that it may need.

use indexmap::IndexMap;
use tree_sitter::Node;

use super::{KINDS, PythonGrammar};
use crate::lang::repair::common::{Variables, named_children};
use crate::lang::repair::loops::names_in;
use crate::lang::repair::{NEW_LINE, RepairStep, edit};
use crate::lang::syntax::{Ancestor, descendants, parse, text_of, walk};
use crate::model::outcome::Cause;

/// Words that are written for each other.
#[rustfmt::skip]
const LOOKALIKES: &[(&str, &str)] = &[
    ("/", "//"), ("in", "not in"), ("is", "=="), ("min", "max"), ("append", "extend"), ("break", "continue"),
    ("any", "all"), ("lower", "upper"), ("int", "float"), ("remove", "pop"), ("=", "+="), ("if", "elif"),
];
/// The methods that change their object, and return None.
const IN_PLACE: [&str; 6] = ["sort", "append", "reverse", "extend", "insert", "remove"];
const BUILT_INS: [&str; 8] = ["sum", "min", "max", "len", "list", "str", "sorted", "input"];
const EMPTY_VALUES: [&str; 5] = ["0", "[]", "False", "True", "None"];

pub struct Finder<'s> {
    pub source: &'s str,
    pub variables: Variables<'s>,
    pub changes: Vec<RepairStep>,
}

pub fn search(
    source: &str,
    visit: impl Fn(&mut Finder, Ancestor, &[Ancestor]) -> Option<()>,
) -> Vec<RepairStep> {
    let Some(tree) = parse(source, &PythonGrammar) else {
        return Vec::new();
    };
    let mut finder = Finder {
        source,
        variables: KINDS.variables(&tree, source),
        changes: Vec::new(),
    };
    walk(&tree, |here, above| _ = visit(&mut finder, here, above));
    finder.changes
}

fn is_loop(node: Node) -> bool {
    matches!(node.kind(), "for_statement" | "while_statement")
}

fn is_last(statement: Node, block: Node) -> bool {
    named_children(block).last() == Some(&statement)
}

impl<'s> Finder<'s> {
    pub fn text(&self, node: Node) -> &'s str {
        text_of(node, self.source)
    }

    pub fn replace(
        &mut self,
        node: Node,
        text: impl Into<String>,
        cause: Option<Cause>,
    ) -> Option<()> {
        self.changes.push(RepairStep::replacing(node, text, cause));
        None
    }

    /// `None` for a statement that does not start its line.
    fn indentation(&self, node: Node) -> Option<&'s str> {
        let before = &self.source[..node.start_byte()];
        let margin = before.rsplit('\n').next()?;
        margin.trim().is_empty().then_some(margin)
    }

    /// Moves each line of a statement to the depth of another.
    fn align(&mut self, statement: Node, with: Node, cause: Option<Cause>) -> Option<()> {
        let (old, new) = (self.indentation(statement)?, self.indentation(with)?);
        let mut at = statement.start_byte() - old.len();
        let mut edits = Vec::new();
        for line in self.source[at..statement.end_byte()].split_inclusive('\n') {
            if line.starts_with(old) && !line.trim().is_empty() {
                edits.push(edit(at..at + old.len(), new));
            }
            at += line.len();
        }
        self.changes.push(RepairStep::of(edits, cause));
        None
    }

    /// The object and the name of a method that is called.
    fn method(&self, call: Node) -> Option<(&'s str, &'s str)> {
        let function = call.child_by_field_name("function")?;
        let part = |field| {
            function
                .child_by_field_name(field)
                .map(|part| self.text(part))
        };
        part("object").zip(part("attribute"))
    }

    fn changed_in_place(&self, call: Node) -> Option<&'s str> {
        let (object, method) = self.method(call)?;
        IN_PLACE.contains(&method).then_some(object)
    }

    /// What a `print` of one value prints.
    fn printed(&self, statement: Node) -> Option<&'s str> {
        let call = statement.named_child(0)?;
        let [value] = named_children(call.child_by_field_name("arguments")?)[..] else {
            return None;
        };
        (self.text(call.child_by_field_name("function")?) == "print").then(|| self.text(value))
    }

    pub fn return_statement(&mut self, statement: Node, above: &[Ancestor]) -> Option<()> {
        if let Some(value) = statement.named_child(0)
            && let Some(object) = self.changed_in_place(value)
        {
            let apart = format!("{}; return {object}", self.text(value));
            self.replace(statement, apart, Some(Cause::InPlaceResultUsed));
        }
        let outer = Vec::from_iter(above.iter().rev().take(5).map(|outer| outer.node));
        match outer[..] {
            [block, the_loop, ..] if is_loop(the_loop) && is_last(statement, block) => {
                self.align(statement, the_loop, Some(Cause::ReturnInsideLoop))
            }
            // An `else` at the depth of its loop runs once that is over.
            [_, clause, test, body, the_loop]
                if clause.kind() == "else_clause" && is_loop(the_loop) && is_last(test, body) =>
            {
                self.align(clause, the_loop, Some(Cause::ReturnInsideLoop))
            }
            _ => None,
        }
    }

    pub fn statement(&mut self, statement: Node, above: &[Ancestor]) -> Option<()> {
        let (value, text) = (statement.named_child(0)?, self.text(statement));
        let in_function = above
            .iter()
            .any(|outer| outer.node.kind() == KINDS.function);
        match value.kind() {
            "assignment" => {
                let right = value.child_by_field_name("right")?;
                self.changed_in_place(right)?;
                return self.replace(value, self.text(right), Some(Cause::InPlaceResultUsed));
            }
            "augmented_assignment" | "string" => return None,
            "comparison_operator" if text.contains("==") => {
                self.replace(
                    value,
                    text.replacen("==", "=", 1),
                    Some(Cause::ComparisonAsStatement),
                );
            }
            "attribute" => {
                return self.replace(
                    value,
                    format!("{text}()"),
                    Some(Cause::CallWithoutParentheses),
                );
            }
            "call" | "binary_operator" if self.changed_in_place(value).is_none() => {
                let names = KINDS.in_scope(&self.variables, above, statement.start_byte());
                let operand = names_in(value, self.source)
                    .into_iter()
                    .find(|name| names.contains(name));
                if let Some(name) = operand
                    && self.printed(statement).is_none()
                {
                    self.replace(
                        value,
                        format!("{name} = {text}"),
                        Some(Cause::ResultDropped),
                    );
                }
            }
            _ => {}
        }
        match self.printed(statement) {
            _ if !in_function => None,
            Some(value) => self.replace(
                statement,
                format!("return {value}"),
                Some(Cause::PrintsInsteadOfReturning),
            ),
            None if is_last(statement, above.last()?.node)
                && self.changed_in_place(value).is_none() =>
            {
                self.replace(
                    statement,
                    format!("return {text}"),
                    Some(Cause::MissingReturn),
                )
            }
            None => None,
        }
    }

    /// A name that nothing defines becomes one of the function's variables, wherever it is used.
    pub fn unknown_names(&mut self, function: Node) -> Option<()> {
        let body = function.child_by_field_name("body")?;
        let is_value = |name: &Node| {
            let before = self.source[..name.start_byte()].trim_end();
            let after = self.source[name.end_byte()..].trim_start();
            name.kind() == "identifier" && !before.ends_with('.') && !after.starts_with('(')
        };
        let uses = Vec::from_iter(descendants(body).filter(is_value));
        let own = Ancestor {
            node: function,
            field: "",
        };
        let known = KINDS.in_scope(&self.variables, &[own], usize::MAX);
        let globals = KINDS.in_scope(&self.variables, &[], usize::MAX);
        let mut unknown = IndexMap::<_, Vec<_>>::new();
        for node in uses {
            let name = self.text(node);
            if !known.contains(&name) && !globals.contains(&name) {
                unknown.entry(name).or_default().push(node.byte_range());
            }
        }
        // One use alone is among the swaps of any variable.
        for ranges in unknown.values().filter(|ranges| ranges.len() > 1) {
            for name in &known {
                let edits = ranges.iter().map(|range| edit(range.clone(), *name));
                self.changes.push(RepairStep::of(edits.collect(), None));
            }
        }
        None
    }

    /// A variable has the name of a built-in function that is called too.
    pub fn hidden_function(&mut self, assignment: Node, above: &[Ancestor]) -> Option<()> {
        let target = assignment.child(0)?;
        let name = self.text(target);
        if !BUILT_INS.contains(&name) || !self.source.contains(&format!("{name}(")) {
            return None;
        }
        let is_variable = |leaf: &Node| {
            let is_method = self.source[..leaf.start_byte()].ends_with('.');
            leaf.kind() == "identifier"
                && self.text(*leaf) == name
                && !is_method
                && !self.source[leaf.end_byte()..].starts_with('(')
        };
        let uses = Vec::from_iter(descendants(above.first()?.node).filter(is_variable));
        if uses.first() == Some(&target) {
            let edits = uses
                .iter()
                .map(|leaf| edit(leaf.byte_range(), format!("my_{name}")));
            let change = RepairStep::of(edits.collect(), Some(Cause::VariableHidesFunction));
            self.changes.push(change);
        }
        None
    }

    /// A maximum or a minimum starts from a number, and not from the first item.
    pub fn first_item(&mut self, assignment: Node, above: &[Ancestor]) -> Option<()> {
        let (name, number) = (
            self.text(assignment.child(0)?),
            assignment.child_by_field_name("right")?,
        );
        self.text(number).parse::<f64>().ok()?;
        let block = above.iter().nth_back(1)?.node;
        let the_loop = named_children(block)
            .into_iter()
            .find(|next| is_loop(*next) && next.start_byte() > number.end_byte())?;
        let is_set = |node: &Node| {
            node.kind() == "assignment" && node.child(0).is_some_and(|left| self.text(left) == name)
        };
        let item = descendants(the_loop)
            .find(is_set)?
            .child_by_field_name("right")?;
        let items = match item.kind() {
            "subscript" => item.child(0)?,
            "identifier" => the_loop.child_by_field_name("right")?,
            _ => return None,
        };
        let first = format!("{}[0]", self.text(items));
        (items.kind() == "identifier")
            .then(|| self.replace(number, first, Some(Cause::ExtremeStartsFromNumber)))?
    }

    /// Only one kind of empty sequence, or whole pairs where one of their parts was meant.
    pub fn comparison(&mut self, node: Node) -> Option<()> {
        let (left, operator, right) = (node.child(0)?, node.child(1)?, node.child(2)?);
        let is_item = |side: Node| matches!(side.kind(), "identifier" | "subscript");
        let [one, sign, other] = [left, operator, right].map(|part| self.text(part));
        if matches!(other, "()" | "[]") {
            self.replace(node, format!("len({one}) {sign} 0"), None);
        } else if is_item(left) && is_item(right) && sign.starts_with(['<', '>']) {
            self.replace(node, format!("{one}[1] {sign} {other}[1]"), None);
        }
        None
    }

    /// `+=` adds the parts of an item, and not the item.
    pub fn addition(&mut self, node: Node) -> Option<()> {
        let item = node.child_by_field_name("right")?;
        if matches!(item.kind(), "identifier" | "subscript") {
            self.replace(item, format!("[{}]", self.text(item)), None);
            self.replace(item, format!("({},)", self.text(item)), None);
        }
        None
    }

    /// All the prints of a function become returns at once.
    pub fn prints_of(&mut self, function: Node) -> Option<()> {
        let statements = descendants(function).filter(|node| node.kind() == "expression_statement");
        let returns = statements.filter_map(|node| {
            Some(edit(
                node.byte_range(),
                format!("return {}", self.printed(node)?),
            ))
        });
        let edits = Vec::from_iter(returns);
        if edits.len() > 1 {
            self.changes
                .push(RepairStep::of(edits, Some(Cause::PrintsInsteadOfReturning)));
        }
        None
    }

    pub fn changed_in_loop(&mut self, the_loop: Node) -> Option<()> {
        let items = the_loop.child_by_field_name("right")?;
        let name = self.text(items);
        descendants(the_loop).find(|node| {
            self.method(*node).is_some_and(|(object, method)| {
                object == name && matches!(method, "remove" | "pop" | "insert" | "append")
            })
        })?;
        self.replace(
            items,
            format!("list({name})"),
            Some(Cause::ListChangedInLoop),
        )
    }

    pub fn call(&mut self, call: Node) -> Option<()> {
        let (text, function) = (
            self.text(call),
            self.text(call.child_by_field_name("function")?),
        );
        if function == "input" {
            if text != "input()" {
                self.replace(call, "input()", Some(Cause::UnwantedText));
            }
            self.replace(call, format!("int({text})"), Some(Cause::TextForNumber));
            self.replace(call, format!("float({text})"), Some(Cause::TextForNumber));
        } else if function.starts_with("input(") && function.ends_with(".split") {
            let numbers = format!("list(map(int, {text}))");
            self.replace(call, numbers, Some(Cause::TextForNumber));
        } else if (function == "sorted" || function.ends_with(".sort")) && !text.contains("reverse")
        {
            let open = text.strip_suffix(')')?;
            let comma = if open.ends_with('(') { "" } else { ", " };
            self.replace(call, format!("{open}{comma}reverse=True)"), None);
        }
        None
    }

    pub fn lookalike(&mut self, node: Node) -> Option<()> {
        let parent = node.parent()?.kind();
        let is_own_syntax = matches!(
            parent,
            "for_statement" | "for_in_clause" | "keyword_argument" | "default_parameter"
        );
        if is_own_syntax || (node.is_named() && node.kind() != "identifier") {
            return None;
        }
        let text = self.text(node);
        let mut pairs = LOOKALIKES
            .iter()
            .flat_map(|&(one, other)| [(one, other), (other, one)]);
        let (_, other) = pairs.find(|(one, _)| *one == text && text != "==")?;
        self.replace(node, other, None)
    }

    /// The last statement of a block leaves it, or the statement after a block enters it.
    pub fn other_depths(&mut self, block: Node, above: &[Ancestor]) -> Option<()> {
        let (owner, statements) = (above.last()?.node, named_children(block));
        let last = *statements.last()?;
        let owner = if owner.kind().ends_with("_clause") {
            owner.parent()?
        } else {
            owner
        };
        if owner.kind() == KINDS.function || owner.end_byte() != block.end_byte() {
            return None;
        }
        if statements.len() > 1 {
            self.align(last, owner, None);
        }
        let next = std::iter::successors(owner.next_named_sibling(), Node::next_named_sibling)
            .find(|next| !next.is_extra())?;
        self.align(next, last, None)
    }

    /// What a function could return at this point.
    pub fn values(&self, above: &[Ancestor], at: usize) -> Vec<String> {
        let names = KINDS.in_scope(&self.variables, above, at);
        let forms = names
            .iter()
            .flat_map(|name| [(*name).to_owned(), format!("len({name})")]);
        forms.chain(EMPTY_VALUES.map(str::to_owned)).collect()
    }

    /// A `return` at the end of a function, and one at its start for an argument that is empty.
    pub fn new_returns(&mut self, body: Node, above: &[Ancestor]) -> Option<()> {
        let statements = named_children(body);
        let (first, last) = (*statements.first()?, *statements.last()?);
        let line_break = format!("{NEW_LINE}{}", self.indentation(first)?);
        let mut insert = |at: usize, text: String, cause| {
            self.changes
                .push(RepairStep::of(vec![edit(at..at, text)], cause))
        };
        let names = KINDS.in_scope(&self.variables, above, first.start_byte());
        for name in names {
            let guard = format!("if {name} < 2: return False{line_break}");
            insert(first.start_byte(), guard, None);
            for value in EMPTY_VALUES.into_iter().chain([name]) {
                insert(
                    first.start_byte(),
                    format!("if not {name}: return {value}{line_break}"),
                    None,
                );
            }
        }
        if last.kind() != "return_statement" {
            for value in self.values(above, body.end_byte()) {
                let edit = edit(
                    last.end_byte()..last.end_byte(),
                    format!("{line_break}return {value}"),
                );
                self.changes
                    .push(RepairStep::of(vec![edit], Some(Cause::MissingReturn)));
            }
        }
        None
    }
}
