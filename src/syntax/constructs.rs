//! Finds loops, recursion, calls and other constructs in a program.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::{Language, descendants, line_of, parse, text_of};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "loop", "for", "while", "do", "recursion", "if", "switch", "goto", "break", "continue", "array", "struct",
    "function", "global", "unsafe",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Construct {
    Named(&'static str),
    /// A use of this function, method or macro.
    Call(String),
}

impl Construct {
    pub fn names() -> &'static [&'static str] {
        NAMES
    }

    pub fn parse(written: &str) -> Option<Self> {
        match written.strip_suffix("()") {
            Some(name) => Some(Self::Call(name.trim_end_matches('!').to_owned())),
            None => NAMES
                .iter()
                .find(|name| **name == written)
                .map(|name| Self::Named(name)),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Named(name) => (*name).to_owned(),
            Self::Call(name) => format!("{name}()"),
        }
    }
}

#[derive(Debug)]
struct Use {
    construct: Construct,
    /// The index of its source, and its line there.
    place: (usize, u32),
    /// The function that holds it.
    within: Option<String>,
}

/// Every use of a construct in a program's sources.
#[derive(Debug, Default)]
pub struct Usage {
    uses: Vec<Use>,
    /// For each function, the names that it mentions; the empty name stands for the top level.
    mentions: BTreeMap<String, BTreeSet<String>>,
    calls: BTreeMap<String, BTreeSet<String>>,
}

impl Usage {
    /// C sources must be preprocessed if they use macros or conditionals.
    pub fn of(sources: &[&str], language: Language) -> Self {
        let mut usage = Self::default();
        for (index, source) in sources.iter().enumerate() {
            if let Some(tree) = parse(source, language) {
                usage.scan(tree.root_node(), source, index);
            }
        }
        let is_recursive = |call: &&Use| match (&call.construct, &call.within) {
            (Construct::Call(callee), Some(caller)) => {
                reach(&usage.calls, &[callee]).contains(&**caller)
            }
            _ => false,
        };
        let recursive: Vec<_> = usage
            .uses
            .iter()
            .filter(is_recursive)
            .map(|call| (call.place, call.within.clone()))
            .collect();
        for (place, within) in recursive {
            usage.uses.push(Use {
                construct: Construct::Named("recursion"),
                place,
                within,
            });
        }
        usage
    }

    /// Where a construct is first used, anywhere.
    pub fn first(&self, construct: &Construct) -> Option<(usize, u32)> {
        self.uses
            .iter()
            .find(|found| found.construct == *construct)
            .map(|found| found.place)
    }

    /// Whether it is used in code that can run. Without a `main`, all code counts.
    pub fn is_reached(&self, construct: &Construct, all_code_counts: bool) -> bool {
        let reached = reach(&self.mentions, &["main", ""]);
        let all_code_counts = all_code_counts || !self.mentions.contains_key("main");
        let can_run = |found: &Use| {
            all_code_counts
                || found
                    .within
                    .as_deref()
                    .is_none_or(|name| reached.contains(name))
        };
        self.uses
            .iter()
            .any(|found| found.construct == *construct && can_run(found))
    }

    fn scan(&mut self, root: Node, source: &str, index: usize) {
        let mut enclosing: Vec<(usize, String)> = Vec::new();
        let mut labels = BTreeSet::new();
        for node in descendants(root) {
            enclosing.retain(|(end, _)| node.start_byte() < *end);
            let mut found: Vec<_> = named_constructs(node, source, enclosing.is_empty())
                .iter()
                .map(|name| Construct::Named(name))
                .collect();
            let field = |name| {
                node.child_by_field_name(name)
                    .map_or("", |child| text_of(child, source))
            };
            let function = enclosing
                .last()
                .map_or(String::new(), |(_, name)| name.clone());
            match node.kind() {
                "function_definition" | "function_item" => {
                    let name = descendants(node).find(|child| child.kind() == "identifier");
                    let name = name.map_or("", |name| text_of(name, source));
                    found.extend((name != "main").then_some(Construct::Named("function")));
                    self.mentions.entry(name.to_owned()).or_default();
                    enclosing.push((node.end_byte(), name.to_owned()));
                }
                "labeled_statement" => _ = labels.insert((function, field("label"))),
                "goto_statement" if labels.contains(&(function.clone(), field("label"))) => {
                    found.push(Construct::Named("loop"))
                }
                "identifier" | "field_identifier" if !is_being_declared(node) => {
                    let name = text_of(node, source).to_owned();
                    if is_called(node, source) {
                        found.push(Construct::Call(name.clone()));
                        self.calls
                            .entry(function.clone())
                            .or_default()
                            .insert(name.clone());
                    }
                    self.mentions.entry(function).or_default().insert(name);
                }
                _ => {}
            }
            let within = enclosing.last().map(|(_, name)| name);
            let place = (index, line_of(node));
            self.uses.extend(found.into_iter().map(|construct| Use {
                construct,
                place,
                within: within.cloned(),
            }));
        }
    }
}

fn named_constructs(node: Node, source: &str, at_top_level: bool) -> &'static [&'static str] {
    let condition = node
        .child_by_field_name("condition")
        .map(|condition| text_of(condition, source));
    let never_repeats =
        condition.is_some_and(|text| matches!(text.trim_matches(['(', ')', ' ']), "0" | "false"));
    match node.kind() {
        "for_statement" | "while_statement" | "do_statement" | "while_expression"
            if never_repeats =>
        {
            &[]
        }
        "for_statement" | "for_expression" => &["loop", "for"],
        "while_statement" | "while_expression" => &["loop", "while"],
        "do_statement" => &["loop", "do"],
        "loop_expression" => &["loop"],
        "if_statement" | "if_expression" => &["if"],
        "switch_statement" | "match_expression" => &["switch"],
        "goto_statement" => &["goto"],
        "break_statement" | "break_expression" => &["break"],
        "continue_statement" | "continue_expression" => &["continue"],
        "array_declarator" | "array_type" | "array_expression" => &["array"],
        "struct_specifier" | "struct_item" => &["struct"],
        "unsafe" => &["unsafe"],
        "static_item" => &["global"],
        "declaration" if at_top_level && declares_variable(node, source) => &["global"],
        _ => &[],
    }
}

fn declares_variable(declaration: Node, source: &str) -> bool {
    !descendants(declaration)
        .any(|node| node.kind() == "function_declarator" || text_of(node, source) == "const")
}

/// The name in a function's definition or prototype.
fn is_being_declared(name: Node) -> bool {
    name.parent()
        .is_some_and(|parent| matches!(parent.kind(), "function_declarator" | "function_item"))
}

/// By the next character, which also serves inside the arguments of a Rust macro, where there is no syntax.
fn is_called(name: Node, source: &str) -> bool {
    let after = source
        .get(name.end_byte()..)
        .unwrap_or_default()
        .trim_start_matches([' ', '\t', '\r', '\n', ')']);
    let after = after
        .strip_prefix('!')
        .filter(|rest| !rest.starts_with('='))
        .unwrap_or(after);
    after.starts_with('(')
        || after.starts_with("::<")
        || name
            .parent()
            .is_some_and(|parent| parent.kind() == "macro_invocation")
}

fn reach<'a>(edges: &'a BTreeMap<String, BTreeSet<String>>, from: &[&'a str]) -> BTreeSet<&'a str> {
    let (mut reached, mut pending) = (BTreeSet::new(), from.to_vec());
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            pending.extend(edges.get(name).into_iter().flatten().map(String::as_str));
        }
    }
    reached
}
