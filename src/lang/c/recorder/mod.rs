//! Makes a C program tell its steps: before each statement and condition, it calls `assets/recorder.c`
//! with the variables that are in scope there.

mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::CGrammar;
use crate::lang::recorder::with_files;
use crate::lang::syntax::{Ancestor, line_of, parse, text_of, walk};
use crate::model::source::{Sources, extension_of};
use types::{TypeShape, Types};

const HEADER: &str = include_str!("../assets/recorder.h");
const RUNTIME: &str = include_str!("../assets/recorder.c");
const RUNTIME_NAME: &str = "bareme_recorder.c";
/// The last that were declared, in each step.
const MAX_VARIABLES: usize = 24;
/// A longer source would take seconds to compile.
const MAX_RECORDED: usize = 600_000;

pub fn record(sources: &Sources, code: &[(String, String)]) -> Option<Sources> {
    let mut types = Types::default();
    // Whether each of the student's functions returns a value.
    let mut functions = BTreeMap::new();
    let mut trees = Vec::new();
    for (_, text) in code {
        // The steps of several threads or processes would read as those of one.
        if ["fork", "pthread_create", "thrd_create"]
            .iter()
            .any(|word| text.contains(word))
        {
            return None;
        }
        trees.push(parse(text, &CGrammar).filter(|tree| !tree.root_node().has_error())?);
    }
    // Headers first, since a unit's types are made of theirs.
    let mut files: Vec<_> = code.iter().zip(&trees).enumerate().collect();
    files.sort_by_key(|(_, ((name, _), _))| extension_of(name) == "c");
    for (_, ((_, text), tree)) in &files {
        walk(tree, |here, above| {
            if function_among(above).is_none() {
                types.learn(here.node, text);
                functions.extend(signature(here.node, text));
            }
        });
    }
    let mut recorded = vec![(
        RUNTIME_NAME.to_owned(),
        RUNTIME.replace("#include \"recorder.h\"", HEADER),
    )];
    for (file, ((name, source), tree)) in files {
        if extension_of(name) == "c" {
            let unit = InstrumentedFile {
                file,
                source,
                types: &types,
                functions: &functions,
                variables: Vec::new(),
                structs: BTreeSet::new(),
                insertions: Vec::new(),
                size: 0,
            };
            recorded.push((name.clone(), unit.rewrite(tree)?));
        }
    }
    let mut sources = with_files(sources, recorded);
    sources.units.push(RUNTIME_NAME.to_owned());
    Some(sources)
}

struct Variable {
    name: String,
    /// `None` for one that has no address, but still hides others of its name.
    shape: Option<TypeShape>,
    scope: Range<usize>,
}

/// One source file that is being rewritten. Text is only inserted, and never a line break.
struct InstrumentedFile<'a> {
    file: usize,
    source: &'a str,
    types: &'a Types,
    functions: &'a BTreeMap<String, bool>,
    variables: Vec<Variable>,
    structs: BTreeSet<usize>,
    /// Each with its place, and its rank among those of that place.
    insertions: Vec<(usize, isize, String)>,
    size: usize,
}

impl InstrumentedFile<'_> {
    fn rewrite(mut self, tree: &Tree) -> Option<String> {
        walk(tree, |here, above| {
            if self.size <= MAX_RECORDED {
                self.declare(here.node, above);
                self.visit(here, above);
            }
        });
        if self.size > MAX_RECORDED {
            return None;
        }
        let (declarations, definitions) = self.types.tables(self.structs);
        let mut text = format!("{HEADER}{declarations}#line 1\n");
        self.insertions.sort_by_key(|&(at, rank, _)| (at, rank));
        let mut copied = 0;
        for (at, _, inserted) in &self.insertions {
            text.extend([self.source.get(copied..*at)?, inserted]);
            copied = *at;
        }
        Some(format!(
            "{text}{}\n{definitions}",
            self.source.get(copied..)?
        ))
    }

    fn declare(&mut self, node: Node, above: &[Ancestor]) {
        let mut ancestors = above.iter().rev().map(|one| one.node);
        let scope_end = match node.kind() {
            "declaration" => ancestors
                .find(|outer| matches!(outer.kind(), "compound_statement" | "for_statement"))
                .map_or(usize::MAX, |block| block.end_byte()),
            // Those of a prototype, or of a pointer to a function, declare nothing.
            "parameter_declaration" => {
                match ancestors
                    .skip(2)
                    .find(|outer| outer.kind() != "pointer_declarator")
                {
                    Some(outer) if outer.kind() == "function_definition" => outer.end_byte(),
                    _ => return,
                }
            }
            _ => return,
        };
        let text = text_of(node, self.source);
        let has_address = !text.starts_with("register") && !text.starts_with("extern");
        for (name, shape) in self.types.declared(node, self.source) {
            let shape = match shape {
                TypeShape::Array(item) if node.kind() == "parameter_declaration" => {
                    TypeShape::Pointer(item)
                }
                shape => shape,
            };
            self.variables.push(Variable {
                name,
                shape: has_address.then_some(shape),
                scope: node.end_byte()..scope_end,
            });
        }
    }

    fn visit(&mut self, here: Ancestor, above: &[Ancestor]) {
        let (node, depth) = (here.node, above.len() as isize);
        let (Some(function), Some(parent)) =
            (function_among(above), above.last().map(|one| one.node))
        else {
            return;
        };
        let Some((function, _)) = signature(function, self.source) else {
            return;
        };
        let is_statement = match node.kind() {
            "expression_statement" => node.named_child_count() > 0,
            "return_statement" | "break_statement" | "continue_statement" | "goto_statement" => {
                true
            }
            "declaration" => {
                parent.kind() != "for_statement" && text_of(node, self.source).contains('=')
            }
            _ => false,
        };
        if is_statement {
            let step = self.step(node, &function);
            if node.kind() == "declaration" {
                self.wrap(node, depth, format!("{step}; "), "");
            } else {
                self.wrap(node, depth, format!("{{ {step}; "), " }");
            }
        } else if here.field == "condition" && parent.kind().ends_with("_statement") {
            let step = self.step(node, &function);
            // Further out than a call that is the whole condition.
            self.wrap(node, depth - 1, format!("({step}, "), ")");
        }
        if node.kind() == "call_expression" {
            self.visit_call(node, parent, depth, &function);
        }
    }

    fn visit_call(&mut self, call: Node, parent: Node, depth: isize, function: &str) {
        let callee = call
            .child_by_field_name("function")
            .map_or("", |name| text_of(name, self.source));
        match self.functions.get(callee) {
            // Back in the caller, whose line may print the value or crash on it.
            Some(true) if parent.kind() != "expression_statement" => {
                let step = self.step(call, function);
                let before = "__extension__ ({ __auto_type bareme_value = ".to_owned();
                self.wrap(call, depth, before, &format!("; {step}; bareme_value; }})"));
            }
            None if matches!(callee, "malloc" | "calloc" | "realloc" | "free") => {
                self.wrap(call, depth, "bareme_".to_owned(), "");
            }
            _ => {}
        }
    }

    /// At one place, what closes comes before what opens, and the outer of two goes around the inner.
    fn wrap(&mut self, node: Node, depth: isize, before: String, after: &str) {
        self.size += before.len() + after.len();
        self.insertions.push((node.start_byte(), depth, before));
        self.insertions
            .push((node.end_byte(), -depth, after.to_owned()));
    }

    /// An expression that tells the variables which are in scope at a node.
    fn step(&mut self, node: Node, function: &str) -> String {
        let at = node.start_byte();
        let mut seen = BTreeSet::new();
        let in_scope = self
            .variables
            .iter()
            .rev()
            .filter(|one| one.scope.contains(&at));
        let mut listed = Vec::new();
        for Variable { name, shape, .. } in in_scope
            .filter(|one| seen.insert(&one.name))
            .take(MAX_VARIABLES)
        {
            if let Some(shape) = shape {
                let description = self.types.describe(name, shape, &mut self.structs);
                listed.push(format!(
                    "{{\"{name}\", &{name}, (const long[]){{{description}}}}}, "
                ));
            }
        }
        listed.reverse();
        // In parentheses, so that its commas do not part the arguments of a macro.
        format!(
            "(bareme_step({}, {}, \"{function}\", __extension__ (const struct bareme_watched[]){{{}{{0, 0, 0}}}}))",
            self.file,
            line_of(node),
            listed.concat()
        )
    }
}

fn function_among<'t>(above: &[Ancestor<'t>]) -> Option<Node<'t>> {
    let mut nodes = above.iter().map(|one| one.node);
    nodes.find(|node| node.kind() == "function_definition")
}

/// The name of a function that is defined here, and whether it returns a value.
fn signature(node: Node, source: &str) -> Option<(String, bool)> {
    if node.kind() != "function_definition" {
        return None;
    }
    let mut returns = text_of(node.child_by_field_name("type")?, source) != "void";
    let mut declarator = node.child_by_field_name("declarator")?;
    while let Some(inner) = declarator.child_by_field_name("declarator") {
        returns |= declarator.kind() == "pointer_declarator";
        declarator = inner;
    }
    Some((text_of(declarator, source).to_owned(), returns))
}
