//! The words that a new test or value may be made of: the program's own integers and constants.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use indexmap::IndexSet;
use tree_sitter::{Node, Tree};

use super::blanks::{Condition, OFFSETS, Operand};
use crate::lang::syntax::{descendants, text_of, walk};

const MAX_VARIABLES: usize = 8;
const MAX_ITEMS: usize = 2;
const MAX_CONSTANTS: usize = 40;
const USUAL_CHARACTERS: [&str; 4] = ["' '", "'\\n'", "'\\0'", "EOF"];

pub struct Vocabulary<'s> {
    source: &'s str,
    pub constants: Vec<String>,
    /// Macros and enumerators.
    names: BTreeSet<&'s str>,
    /// Each integer variable, or item of an array, with the stretch in which it can be used.
    terms: Vec<(&'s str, Range<usize>)>,
    /// The constants that each term is compared with or set to.
    companions: BTreeMap<&'s str, BTreeSet<&'s str>>,
    /// Variables and arrays that hold characters.
    texts: BTreeSet<&'s str>,
}

impl<'s> Vocabulary<'s> {
    /// The signs in `typed` become constants too.
    pub fn of(tree: &Tree, source: &'s str, typed: &str) -> Self {
        let mut vocabulary = Self {
            source,
            constants: Vec::new(),
            names: BTreeSet::new(),
            terms: Vec::new(),
            companions: BTreeMap::new(),
            texts: BTreeSet::new(),
        };
        let mut arrays = BTreeSet::new();
        walk(tree, |here, above| {
            let around = |kinds: &[&str]| {
                let mut nodes = above.iter().rev().map(|ancestor| ancestor.node);
                nodes.find(|node| kinds.contains(&node.kind()))
            };
            match here.node.kind() {
                "declaration" | "parameter_declaration" => {
                    let scopes = [
                        "compound_statement",
                        "for_statement",
                        "function_definition",
                        "translation_unit",
                        "declaration",
                    ];
                    if let Some(scope) = around(&scopes) {
                        vocabulary.declare(here.node, scope, &mut arrays);
                    }
                }
                "subscript_expression" if vocabulary.is_plain_item(here.node, &arrays) => {
                    let body = around(&["for_statement", "while_statement"])
                        .and_then(|turn| turn.child_by_field_name("body"));
                    vocabulary
                        .terms
                        .extend(body.map(|body| (text_of(here.node, source), body.byte_range())));
                }
                "preproc_def" | "enumerator" if around(&["function_definition"]).is_none() => {
                    vocabulary.name(here.node)
                }
                "binary_expression" | "assignment_expression" => {
                    vocabulary.pair(here.node, "left", "right")
                }
                "init_declarator" => vocabulary.pair(here.node, "declarator", "value"),
                _ => {}
            }
        });
        let signs = typed
            .chars()
            .filter(|c| c.is_ascii_punctuation() || *c == '0');
        let mut constants: IndexSet<_> = OFFSETS
            .iter()
            .chain(&USUAL_CHARACTERS)
            .map(|&text| text.to_owned())
            .collect();
        let own = vocabulary
            .companions
            .values()
            .flatten()
            .chain(&vocabulary.names);
        constants.extend(own.map(|&text| text.to_owned()));
        constants.extend(signs.map(|sign| format!("{sign:?}")));
        vocabulary.constants = constants.into_iter().take(MAX_CONSTANTS).collect();
        vocabulary
    }

    fn declare(&mut self, declaration: Node, scope: Node, arrays: &mut BTreeSet<&'s str>) {
        let kind = declaration
            .child_by_field_name("type")
            .map_or("", |kind| text_of(kind, self.source));
        let integers = [
            "int", "char", "long", "short", "unsigned", "size_t", "bool", "enum",
        ];
        if !integers.iter().any(|word| kind.starts_with(word))
            || kind.ends_with("double")
            || text_of(declaration, self.source).starts_with("const")
        {
            return;
        }
        for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk())
        {
            let inner = |node: Node<'_>, kind| (node.kind() == kind).then(|| node.byte_range());
            let bare = if declarator.kind() == "init_declarator" {
                declarator.child(0).unwrap_or(declarator)
            } else {
                declarator
            };
            let name = if let Some(name) = inner(bare, "identifier") {
                let (word, declared) = (&self.source[name.clone()], declaration.end_byte());
                // Until its first use, a local with no initial value holds whatever the machine left there.
                let is_unset = bare == declarator && scope.kind() == "compound_statement";
                let mut uses =
                    descendants(scope).filter(|leaf| text_of(*leaf, self.source) == word);
                let first_use = uses.find(|leaf| leaf.start_byte() >= declared);
                let start = match first_use {
                    _ if !is_unset => declared,
                    Some(first_use) => first_use.start_byte(),
                    None => continue,
                };
                self.terms.push((word, start..scope.end_byte()));
                name
            } else if let Some(name) =
                inner(bare, "array_declarator").and_then(|_| inner(bare.child(0)?, "identifier"))
            {
                arrays.insert(&self.source[name.clone()]);
                name
            } else {
                continue;
            };
            if kind.ends_with("char") {
                self.texts.insert(&self.source[name]);
            }
        }
    }

    fn is_plain_item(&self, item: Node, arrays: &BTreeSet<&str>) -> bool {
        let parts = [item.child(0), item.child(2)]
            .map(|part| part.map_or("", |part| text_of(part, self.source)));
        arrays.contains(parts[0]) && self.terms.iter().any(|(name, _)| *name == parts[1])
    }

    fn name(&mut self, definition: Node) {
        let field = |name| {
            definition
                .child_by_field_name(name)
                .map(|part| text_of(part, self.source).trim())
        };
        let is_integer = |value: &str| {
            let value = value.split("/*").next().unwrap_or(value).trim();
            value.parse::<i32>().is_ok() || value.starts_with('\'')
        };
        if definition.kind() == "enumerator" || field("value").is_some_and(is_integer) {
            self.names.extend(field("name"));
        }
    }

    fn pair(&mut self, node: Node, left: &str, right: &str) {
        let (Some(left), Some(right)) = (
            node.child_by_field_name(left),
            node.child_by_field_name(right),
        ) else {
            return;
        };
        // As in `(c = getchar()) != EOF`.
        let assigned = descendants(left)
            .take(3)
            .find(|part| part.kind() == "assignment_expression");
        let term = text_of(
            assigned.and_then(|part| part.child(0)).unwrap_or(left),
            self.source,
        );
        let value = text_of(right, self.source);
        if value.starts_with('\'') || value.starts_with("getchar") {
            self.texts.insert(array_of(term));
        }
        if self.is_constant(right) {
            self.companions.entry(term).or_default().insert(value);
        }
    }

    pub fn is_constant(&self, node: Node) -> bool {
        let text = text_of(node, self.source);
        node.kind() == "char_literal" || text.parse::<u16>().is_ok() || self.names.contains(text)
    }

    /// The terms that can be used there: the variables declared last, then a few items.
    pub fn terms_at(&self, at: usize) -> Vec<&'s str> {
        let usable = self
            .terms
            .iter()
            .rev()
            .filter(|(_, scope)| scope.contains(&at));
        let usable: IndexSet<_> = usable.map(|(term, _)| *term).collect();
        let (items, variables): (Vec<_>, Vec<_>) =
            usable.iter().partition(|term| term.contains('['));
        let has_index = |item: &&str| {
            variables
                .iter()
                .any(|name| item.contains(&format!("[{name}]")))
        };
        let items: Vec<_> = items
            .into_iter()
            .filter(has_index)
            .take(MAX_ITEMS)
            .collect();
        variables
            .into_iter()
            .take(MAX_VARIABLES)
            .chain(items)
            .collect()
    }

    /// Whether a term or a constant is a character.
    pub fn is_text(&self, word: &str) -> bool {
        word.starts_with('\'') || word == "EOF" || self.texts.contains(array_of(word))
    }

    /// The constants, then the terms, that could stand beside this word or in its place.
    pub fn values_like(&self, word: &str, terms: &[&str]) -> Vec<Operand> {
        let companions = self.companions.get(word).cloned().unwrap_or_default();
        let is_named = self.names.contains(word) || !companions.is_disjoint(&self.names);
        let suits = |constant: &str| {
            companions.contains(constant)
                || (is_named && self.names.contains(constant))
                || if self.is_text(word) {
                    self.is_text(constant)
                } else {
                    OFFSETS[..2].contains(&constant)
                }
        };
        let mut constants: Vec<_> = (0..self.constants.len())
            .filter(|&at| suits(&self.constants[at]) && self.constants[at] != word)
            .collect();
        // Of two words for one value, the student's own.
        constants.sort_by_key(|&at| !self.names.contains(&*self.constants[at]));
        let alike = (1..)
            .zip(terms)
            .filter(|(_, term)| **term != word && self.is_text(term) == self.is_text(word));
        let constants = constants
            .into_iter()
            .map(|constant| Operand { term: 0, constant });
        constants
            .chain(alike.map(|(term, _)| Operand { term, constant: 0 }))
            .collect()
    }

    /// The plainest first.
    pub fn tests(&self, terms: &[&str]) -> Vec<Condition> {
        let (mut plain, mut others) = (Vec::new(), Vec::new());
        for (left, word) in (1..).zip(terms) {
            for right in self.values_like(word, terms) {
                let test = |comparison, right| Condition {
                    left,
                    comparison,
                    right,
                };
                if right.term == 0 || right.term > left {
                    plain.extend(["!=", "=="].map(|sign| test(sign, right)));
                    others.extend(["<", ">", "<=", ">="].map(|sign| test(sign, right)));
                }
                if right.term > 0 && !self.is_text(word) {
                    others.extend(["<", "!=", "=="].map(|sign| {
                        test(
                            sign,
                            Operand {
                                constant: 2,
                                ..right
                            },
                        )
                    }));
                }
            }
        }
        // `i == 0` is what someone would write, where two variables may be equal just as often.
        plain.sort_by_key(|test| test.right.term > 0);
        plain.extend(others);
        plain
    }
}

fn array_of(term: &str) -> &str {
    term.split('[').next().unwrap_or(term)
}
