//! Rewrites a Rust source so that it holds many changes at once. Each change gets a copy of its
//! function, so that one which does not compile spoils no other, and the function hands over to it.

use std::ops::Range;

use tree_sitter::Node;

use super::RustGrammar;
use crate::lang::repair::common::named_children;
use crate::lang::repair::{RepairStep, Switcher, edit, edited};
use crate::lang::syntax::{Ancestor, Edit, descendants, parse, text_of, walk};
use crate::model::launch::{Program, Variant};
use crate::model::outcome::Finding;

const SLOT_VARIABLE: &str = "BAREME_VARIANT";
/// Of all the copies. They take most of the build's time.
const MAX_COPIED: usize = 150_000;
/// Starts the line before a copy, followed by its change's index, and the line after it.
const MARK: &str = "// bareme-change ";
/// Counts work, so that an endless loop ends without a clock.
const TURN: &str = "crate::bareme_turn();";
const SUPPORT: &str = r#"
fn bareme_turn() {
    static TURNS: ::std::sync::atomic::AtomicUsize = ::std::sync::atomic::AtomicUsize::new(0);
    if TURNS.fetch_add(1, ::std::sync::atomic::Ordering::Relaxed) > 500_000 { ::std::process::exit(70) }
}
fn bareme_slot() -> usize {
    ::std::thread_local!(static SLOT: usize = ::std::env::var("BAREME_VARIANT").map_or(0, |slot| slot.parse().unwrap_or(0)));
    SLOT.with(|slot| *slot)
}
"#;

pub struct RustSwitcher;

/// One that can be copied beside itself, and call its copy.
struct Function {
    /// From the end of its name.
    rest: Range<usize>,
    /// Just inside the opening brace.
    body: usize,
    /// `Self::`, for a method.
    path: &'static str,
    arguments: String,
    /// They count the turns of its loops.
    turns: Vec<Edit>,
    arms: String,
    copies: String,
}

impl Switcher for RustSwitcher {
    fn switched(&self, source: &str, changes: &[RepairStep], is_held: &mut [bool]) -> String {
        let mut functions = Vec::new();
        if let Some(tree) = parse(source, &RustGrammar) {
            walk(&tree, |here, above| {
                functions.extend(Function::of(here.node, above, source));
            });
        }
        let mut copied = 0;
        for (at, (change, is_held)) in changes.iter().zip(is_held).enumerate() {
            let has_home = |edit| functions.iter().any(|function| function.holds(edit));
            *is_held &= copied < MAX_COPIED && change.edits.iter().all(has_home);
            if *is_held {
                for (number, function) in functions.iter_mut().enumerate() {
                    copied += function.copy(source, number, at, change);
                }
            }
        }
        let mut edits = Vec::new();
        for function in functions {
            let Function {
                rest, body, arms, ..
            } = &function;
            let switch = format!("{TURN} match crate::bareme_slot() {{ {arms} _ => {{}} }};");
            edits.push(edit(*body..*body, switch));
            edits.push(edit(rest.end..rest.end, function.copies));
            edits.extend(function.turns);
        }
        edited(source, &edits) + SUPPORT
    }

    fn at_fault(&self, switched: &str, errors: &[Finding]) -> Vec<usize> {
        let owners = switched.lines().scan(None, |owner, line| {
            if let Some(index) = line.strip_prefix(MARK) {
                *owner = index.parse().ok();
            }
            Some(*owner)
        });
        let owners = Vec::from_iter(owners);
        let owner = |error: &Finding| *owners.get((error.line? as usize).checked_sub(1)?)?;
        errors.iter().filter_map(owner).collect()
    }

    fn choose(&self, program: &mut Program, variant: Variant) {
        let slot = variant.slot.to_string();
        program.env.push((SLOT_VARIABLE.to_owned(), slot));
    }
}

impl Function {
    fn of(node: Node, above: &[Ancestor], source: &str) -> Option<Self> {
        if node.kind() != "function_item" {
            return None;
        }
        let is_fixed = |outer: &Ancestor| {
            matches!(outer.node.kind(), "function_item" | "trait_item")
                || outer.node.child_by_field_name("trait").is_some()
        };
        let returned = node.child_by_field_name("return_type");
        let is_special = named_children(node)
            .iter()
            .any(|part| part.kind() == "function_modifiers")
            || returned.is_some_and(|kind| text_of(kind, source).contains("impl "));
        if is_special || above.iter().any(is_fixed) {
            return None;
        }
        let argument = |parameter: Node| match parameter.child_by_field_name("pattern") {
            Some(name) => (name.kind() == "identifier").then(|| text_of(name, source)),
            None => (parameter.kind() == "self_parameter").then_some("self"),
        };
        let parameters = named_children(node.child_by_field_name("parameters")?);
        let arguments: Option<Vec<_>> = parameters.into_iter().map(argument).collect();
        let is_loop = |inner: &Node| {
            matches!(
                inner.kind(),
                "for_expression" | "while_expression" | "loop_expression"
            )
        };
        let bodies = descendants(node)
            .filter(is_loop)
            .filter_map(|the_loop| Some(the_loop.child_by_field_name("body")?.start_byte() + 1));
        let is_method = above.iter().any(|outer| outer.node.kind() == "impl_item");
        Some(Self {
            rest: node.child_by_field_name("name")?.end_byte()..node.end_byte(),
            body: node.child_by_field_name("body")?.start_byte() + 1,
            path: if is_method { "Self::" } else { "" },
            arguments: arguments?.join(", "),
            turns: bodies.map(|at| edit(at..at, TURN)).collect(),
            arms: String::new(),
            copies: String::new(),
        })
    }

    fn holds(&self, edit: &Edit) -> bool {
        self.body <= edit.range.start && edit.range.end < self.rest.end
    }

    /// Returns the size of the copy, which is none if the change is elsewhere.
    fn copy(&mut self, source: &str, number: usize, at: usize, change: &RepairStep) -> usize {
        let own = Vec::from_iter(change.edits.iter().filter(|edit| self.holds(edit)));
        if own.is_empty() {
            return 0;
        }
        let start = self.rest.start;
        let shifted = Vec::from_iter(self.turns.iter().chain(own).map(|one| {
            let range = one.range.start - start..one.range.end - start;
            edit(range, &*one.replacement)
        }));
        let rest = edited(&source[self.rest.clone()], &shifted);
        let (name, slot) = (format!("bareme_{number}_{at}"), at + 1);
        self.arms += &format!("{slot} => return {}{name}({}),", self.path, self.arguments);
        self.copies += &format!("\n{MARK}{at}\nfn {name}{rest}\n{MARK}\n");
        rest.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::outcome::Fact;

    const SOURCE: &str = "const N: u8 = 1;\nimpl A { fn f(&self, mut a: u8) -> u8 { a + 2 } }\nimpl B for A { fn g() -> u8 { 3 } }\n";

    fn change(digit: char) -> RepairStep {
        let at = SOURCE.find(digit).unwrap();
        edit(at..at + 1, "77").into()
    }

    #[test]
    fn a_method_is_copied_and_an_error_is_traced_to_its_change() {
        let mut is_held = [true; 3];
        let switched = RustSwitcher.switched(SOURCE, &['1', '2', '3'].map(change), &mut is_held);
        assert_eq!(is_held, [false, true, false]);
        assert!(switched.contains("2 => return Self::bareme_0_1(self, a),"));
        let error_on = |text: &str| {
            let line = switched.lines().position(|line| line.contains(text));
            Fact::BuildFailed.at("m.rs", line.map(|line| line as u32 + 1))
        };
        let errors = ["a + 2", "a + 77", "fn g"].map(error_on);
        assert_eq!(RustSwitcher.at_fault(&switched, &errors), [1]);
    }
}
