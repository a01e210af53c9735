//! What a grammar notes of a program as it reads it: functions, variables, constructs and calls.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use tree_sitter::Node;

use super::{Construct, line_of};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Function {
    /// The type of which it is a method, if any.
    pub owner: String,
    pub name: String,
    /// How many, in a language where that tells functions of one name apart.
    pub parameters: Option<usize>,
}

impl Function {
    pub fn new(owner: &str, name: &str) -> Self {
        Self {
            owner: owner.to_owned(),
            name: name.to_owned(),
            parameters: None,
        }
    }
}

/// Whose function a name stands for, as far as syntax tells.
#[derive(Clone, Debug)]
pub enum Callee {
    /// The student's own of that name outside any type, or else a library's.
    Free,
    MethodOf(String),
    /// Where a method is called by its bare name.
    MethodOrFree(String),
    /// A method of a value whose type is not written there.
    AnyMethod,
    Library,
}

#[derive(Debug)]
pub(super) struct Use {
    pub construct: Construct,
    /// The index of its source, and its line there.
    pub place: (usize, u32),
    /// The function that holds it.
    pub within: Option<usize>,
    /// For the use of a function: whose it is, and whether it is called and not only named.
    pub callee: Option<(Callee, bool)>,
    pub arguments: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub(super) functions: Vec<Function>,
    pub(super) uses: Vec<Use>,
    /// The names that each function mentions. `None` is the top level.
    pub(super) mentions: BTreeMap<Option<usize>, BTreeSet<String>>,
    /// Types that hold values of their own type, on which a method can call itself.
    pub(super) linked_types: BTreeSet<String>,
    /// The names that each variable of the top level is given, as in a table of functions.
    pub(super) stored: HashMap<String, BTreeSet<String>>,
    /// Where each of those variables was last assigned, in this source.
    assignment_ends: HashMap<String, usize>,
    last_assigned: String,
    source: usize,
    /// The functions being read, each with its end.
    open: Vec<(usize, usize)>,
    /// Where each name is a variable.
    variables: HashMap<String, Vec<Range<usize>>>,
}

impl Outline {
    pub(super) fn begin_source(&mut self, index: usize) {
        self.source = index;
        self.open.clear();
        self.variables.clear();
        self.assignment_ends.clear();
    }

    /// The function that holds a node. Nodes must come in source order.
    pub fn function_at(&mut self, node: Node) -> Option<usize> {
        while self
            .open
            .last()
            .is_some_and(|(_, end)| *end <= node.start_byte())
        {
            self.open.pop();
        }
        self.open.last().map(|(function, _)| *function)
    }

    /// The type whose method holds a node.
    pub fn owner_at(&mut self, node: Node) -> &str {
        self.function_at(node)
            .map_or("", |function| &self.functions[function].owner)
    }

    pub fn define(&mut self, definition: Node, function: Function) {
        if function.name != "main" {
            self.construct(definition, "function");
        }
        self.function_at(definition);
        self.open
            .push((self.functions.len(), definition.end_byte()));
        self.functions.push(function);
    }

    /// For a function that the language calls by itself, such as a destructor.
    pub fn call_implicitly(&mut self, name: &str) {
        self.mentions
            .entry(None)
            .or_default()
            .insert(name.to_owned());
    }

    pub fn link_type(&mut self, name: &str) {
        self.linked_types.insert(name.to_owned());
    }

    pub fn declare(&mut self, variable: &str, scope: Range<usize>) {
        self.variables
            .entry(variable.to_owned())
            .or_default()
            .push(scope);
    }

    /// A function that reads a variable of the top level may call those that are stored in it.
    pub fn assign(&mut self, assignment: Node, variable: &str) {
        if self.function_at(assignment).is_none() {
            self.last_assigned = variable.to_owned();
            self.assignment_ends
                .insert(variable.to_owned(), assignment.end_byte());
        }
    }

    pub fn is_variable(&mut self, node: Node, name: &str) -> bool {
        let at = node.start_byte();
        let Some(scopes) = self.variables.get_mut(name) else {
            return false;
        };
        while scopes.last().is_some_and(|scope| scope.end <= at) {
            scopes.pop();
        }
        // The last may begin further on: in `let n = n + 1`, the second `n` is the one before.
        let Some(scope) = scopes
            .iter()
            .rev()
            .take(2)
            .find(|scope| scope.contains(&at))
        else {
            return false;
        };
        let is_top_level = self
            .assignment_ends
            .get(name)
            .is_some_and(|end| scope.start <= *end);
        if is_top_level && self.stored.contains_key(name) {
            self.note_name(node, name, false);
        }
        true
    }

    fn note_name(&mut self, node: Node, name: &str, is_call: bool) {
        let within = self.function_at(node);
        self.mentions
            .entry(within)
            .or_default()
            .insert(name.to_owned());
        let end = self.assignment_ends.get(&self.last_assigned);
        if !is_call && end.is_some_and(|end| node.start_byte() < *end) && name != self.last_assigned
        {
            let stored = self.stored.entry(self.last_assigned.clone());
            stored.or_default().insert(name.to_owned());
        }
    }

    pub fn construct(&mut self, node: Node, name: &'static str) {
        self.push(node, Construct::Named(name), None);
    }

    /// A name that is no variable, whether it is called or passed along.
    pub fn mention(&mut self, node: Node, name: &str, callee: Callee, is_call: bool) {
        self.note_name(node, name, is_call);
        self.push(
            node,
            Construct::Call(name.to_owned()),
            Some((callee, is_call)),
        );
    }

    /// For the call that was last mentioned.
    pub fn count_arguments(&mut self, count: usize) {
        if let Some(call) = self.uses.last_mut() {
            call.arguments = Some(count);
        }
    }

    fn push(&mut self, node: Node, construct: Construct, callee: Option<(Callee, bool)>) {
        let within = self.function_at(node);
        self.uses.push(Use {
            construct,
            place: (self.source, line_of(node)),
            within,
            callee,
            arguments: None,
        });
    }
}
