//! Finds the variables that may be tested before they are set. Printed, the pattern that fills them shows
//! at once; tested, it can pass for a right first value.

mod items;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use indexmap::IndexMap;
use tree_sitter::{Node, Tree};

use super::grammar::end_of_scope;
use crate::lang::repair::common::named_children;
use crate::lang::repair::edit;
use crate::lang::syntax::{Ancestor, Edit, Grammar, line_of, parse, text_of, walk};
use crate::lang::{Refill, UnsetRead};
use crate::model::outcome::{Cause, Fact};

pub const FILL_FLAG: &str = "-ftrivial-auto-var-init";
const ALL_ZERO: &str = "-ftrivial-auto-var-init=zero";
/// The pattern is very small in a signed type, and very large in an unsigned one.
const LARGE: &str = " = 0x7e7e7e7e";
const ZERO: &str = " = 0";
const ONE: &str = " = 1";
/// A comparison that guards an assignment is no further above it than this.
const MAX_DEPTH: usize = 6;
const MAX_NAMES: usize = 6;

/// A name in scope. One that is no unset number only hides those around it.
struct Local<'s> {
    declared_until: usize,
    scope_until: usize,
    unset_type: Option<&'s str>,
    /// The code that can only be reached through an assignment to it.
    set_in: Range<usize>,
}

pub fn reads(file: &str, source: &str, grammar: &dyn Grammar) -> Vec<UnsetRead> {
    let Some(tree) = parse(source, grammar) else {
        return Vec::new();
    };
    let read = |node, cause: Fact, refill| UnsetRead {
        cause: cause.at(file, Some(line_of(node))),
        refill,
    };
    let of_local = |(node, edit)| {
        let cause = Cause::ReadBeforeSet.about(text_of(node, source), "");
        read(node, cause, Refill::Edit(edit))
    };
    let mut reads = Vec::from_iter(of_locals(&tree, source).into_iter().map(of_local));
    for (node, cause, edit) in items::find(&tree, source) {
        reads.push(read(node, cause, Refill::Edit(edit)));
    }
    // One fill tests them all, and does not tell which is at fault.
    let extremes = extremes(&tree, source);
    if let Some((_, &first)) = extremes.first() {
        let names = Vec::from_iter(
            extremes
                .keys()
                .take(MAX_NAMES)
                .map(|name| format!("`{name}`")),
        );
        let cause = Cause::NoFirstValue.about(&names.join(", "), "");
        reads.push(read(first, cause, Refill::Flag(ALL_ZERO)));
    }
    // Only the first few are tried, so each variable gets one value before any gets another.
    let mut seen = HashSet::new();
    reads.sort_by_cached_key(|read| match &read.refill {
        Refill::Edit(edit) => !seen.insert(edit.range.start),
        Refill::Flag(_) => false,
    });
    reads
}

/// Each local number that is tested where no assignment surely came first, with the values to try.
fn of_locals<'t>(tree: &'t Tree, source: &str) -> Vec<(Node<'t>, Edit)> {
    let (mut locals, mut reads) = (HashMap::<_, Vec<Local>>::new(), Vec::new());
    let unsure = only_set_in_branches(tree, source);
    walk(tree, |here, above| {
        let ("identifier", [.., outer, parent]) = (here.node.kind(), above) else {
            return;
        };
        let at = here.node.start_byte();
        let namesakes = locals.entry(text_of(here.node, source)).or_default();
        while namesakes.pop_if(|local| local.scope_until <= at).is_some() {}
        if here.field == "declarator" || parent.node.kind() == "reference_declarator" {
            namesakes.push(Local {
                declared_until: here.node.end_byte(),
                scope_until: end_of_scope(above),
                unset_type: number_type(parent.node, outer.node, source),
                set_in: 0..0,
            });
        } else if let Some(local) = namesakes.last_mut()
            && let Some(kind) = local.unset_type
            && !local.set_in.contains(&at)
        {
            if is_written(here, parent.node) {
                let callee = above
                    .iter()
                    .nth_back(2)
                    .and_then(|call| call.node.child_by_field_name("function"));
                if operator(parent.node) == "&"
                    && callee.is_some_and(|name| unsure.contains(text_of(name, source)))
                {
                    return;
                }
                local.set_in = parent.node.end_byte()..end_of_branch(here, above);
                return;
            }
            let end = local.declared_until;
            for value in unlucky_values(kind, here, above, source) {
                reads.push((here.node, edit(end..end, *value)));
                local.unset_type = None;
            }
        }
    });
    reads
}

/// The functions that may return with nothing written through their pointers.
fn only_set_in_branches<'s>(tree: &Tree, source: &'s str) -> HashSet<&'s str> {
    let functions = named_children(tree.root_node())
        .into_iter()
        .filter_map(|function| {
            let body = function.child_by_field_name("body")?;
            let name = function.child_by_field_name("declarator")?.child(0)?;
            let writes = |statement: &Node| text_of(*statement, source).starts_with('*');
            let reads = ["scanf", "cin"]
                .iter()
                .any(|word| text_of(body, source).contains(word));
            (!reads && !named_children(body).iter().any(writes)).then(|| text_of(name, source))
        });
    functions.collect()
}

/// The maxima and minima that are kept in a field, in an item or behind a pointer, each with its test.
fn extremes<'t, 's>(tree: &'t Tree, source: &'s str) -> IndexMap<&'s str, Node<'t>> {
    let (mut fields, mut set_until, mut found) = (HashSet::new(), HashMap::new(), IndexMap::new());
    walk(tree, |here, above| {
        let parent = above.last().map_or("", |parent| parent.node.kind());
        if here.node.kind() == "field_identifier" && parent == "field_declaration" {
            fields.insert(text_of(here.node, source));
        }
    });
    walk(tree, |here, above| {
        let kept = here.node.child_by_field_name("left");
        let ("assignment_expression", Some(kept)) = (here.node.kind(), kept) else {
            return;
        };
        let name = text_of(kept, source);
        // Such an item is being sorted.
        let has_variable_index =
            (name.split('[').skip(1)).any(|index| index.starts_with(char::is_lowercase));
        let is_plain = kept.kind() == "identifier" && !fields.contains(name);
        let is_set = set_until
            .get(name)
            .is_some_and(|end| kept.start_byte() < *end);
        if has_variable_index || is_plain || is_set {
            return;
        }
        let guards = above.iter().rev().take(MAX_DEPTH);
        let guards = guards.filter(|outer| outer.node.kind() == "if_statement");
        let mut tests = (guards.flat_map(|outer| outer.node.child_by_field_name("condition")))
            .chain(here.node.child_by_field_name("right"));
        match tests.find_map(|test| ordered(name, test, source, MAX_DEPTH)) {
            Some(test) => _ = found.entry(name).or_insert(test),
            None => _ = set_until.insert(name, end_of_branch(here, above)),
        }
    });
    found
}

/// Where this text is a side of `<` or `>`, or an argument of a call such as `max`.
fn ordered<'t>(name: &str, test: Node<'t>, source: &str, depth: usize) -> Option<Node<'t>> {
    let depth = depth.checked_sub(1)?;
    let orders = is_ordering(test) || test.kind() == "argument_list";
    test.named_children(&mut test.walk()).find_map(|part| {
        let is_it = orders && text_of(part, source) == name;
        is_it
            .then_some(part)
            .or_else(|| ordered(name, part, source, depth))
    })
}

fn number_type<'s>(declaration: Node, scope: Node, source: &'s str) -> Option<&'s str> {
    let kind = declaration.child_by_field_name("type")?;
    let is_local = declaration.kind() == "declaration"
        && matches!(scope.kind(), "compound_statement" | "for_statement")
        && !["static", "extern"].contains(&text_of(declaration.child(0)?, source));
    let is_number = matches!(kind.kind(), "primitive_type" | "sized_type_specifier")
        || text_of(kind, source) == "_Bool";
    (is_local && is_number).then(|| text_of(kind, source))
}

fn operator(node: Node<'_>) -> &str {
    node.child_by_field_name("operator")
        .map_or("", |operator| operator.kind())
}

pub fn is_ordering(node: Node) -> bool {
    matches!(operator(node), "<" | "<=" | ">" | ">=")
}

fn is_written(name: Ancestor, parent: Node) -> bool {
    matches!(
        (parent.kind(), operator(parent), name.field),
        ("assignment_expression", "=", "left")
            | ("pointer_expression", "&", _)
            | ("binary_expression", ">>", "right")
    )
}

/// Of the innermost code around a node that may not be run.
fn end_of_branch(here: Ancestor, above: &[Ancestor]) -> usize {
    let branch = above.windows(2).rev().find(|pair| match pair[1].field {
        "consequence" | "alternative" => true,
        "body" => pair[0].node.kind() != "do_statement",
        _ => pair[1].node.kind() == "case_statement",
    });
    branch.map_or(here.node, |pair| pair[1].node).end_byte()
}

/// A cast, a sum or brackets, whose value is as unset as that of its part.
fn carries_value(outer: &&Ancestor) -> bool {
    match outer.node.kind() {
        "cast_expression" | "parenthesized_expression" => true,
        _ => {
            matches!(operator(outer.node), "+" | "-" | "*" | "/")
                && outer.node.kind() != "pointer_expression"
        }
    }
}

/// As the state of a flag is written.
fn may_be_one(value: &str) -> bool {
    matches!(value, "1" | "true") || (value.starts_with(char::is_uppercase) && value != "EOF")
}

/// What fresh memory often holds on a student's machine, and would take this test the other way. A number
/// that only a rare value would upset, as in `c != '\n'`, is not given that value.
fn unlucky_values(
    kind: &str,
    name: Ancestor,
    above: &[Ancestor],
    source: &str,
) -> &'static [&'static str] {
    let carriers = above.iter().rev().take(MAX_DEPTH);
    let (around, carriers) =
        above.split_at(above.len() - carriers.take_while(carries_value).count());
    let (value, [.., outer, parent]) = (carriers.first().unwrap_or(&name), around) else {
        return &[];
    };
    let prints = |callee: Node| {
        ["print", "put"]
            .iter()
            .any(|word| text_of(callee, source).contains(word))
    };
    let is_argument =
        parent.node.kind() == "argument_list" && !outer.node.child(0).is_some_and(prints);
    let is_ordered = is_argument || is_ordering(parent.node);
    let is_tested = value.field == "condition"
        || (parent.field == "condition" && parent.node.named_child_count() == 1)
        || matches!(operator(parent.node), "==" | "!=" | "!" | "&&" | "||");
    let is_unsigned = ["unsigned", "uint", "size_t"]
        .iter()
        .any(|word| kind.starts_with(word));
    let other_side = ["left", "right"].iter().find(|side| **side != value.field);
    let meets_a_state = matches!(operator(parent.node), "==" | "!=")
        && (other_side.and_then(|side| parent.node.child_by_field_name(side)))
            .is_some_and(|other| may_be_one(text_of(other, source)));
    let is_returned = parent.node.kind() == "return_statement";
    match kind {
        // gcc fills it with false, and clang with true.
        "bool" | "_Bool" if is_ordered || is_tested || is_returned => &[ONE, ZERO],
        _ if is_ordered && !is_unsigned => &[LARGE],
        _ if meets_a_state || parent.node.kind() == "switch_statement" => &[ZERO, ONE],
        _ if is_ordered || is_tested || is_returned => &[ZERO],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::super::{CGrammar, CppGrammar};
    use super::*;

    fn refilled(body: &str, grammar: &dyn Grammar) -> Vec<String> {
        let source = format!("struct s {{ int best; }}; int g; void f(int x, int *p) {{ {body} }}");
        let named = |read: UnsetRead| match (read.cause.fact, read.refill) {
            (Fact::KnownCause { name, .. }, Refill::Edit(edit)) => name + edit.replacement.as_str(),
            (Fact::KnownCause { name, .. }, Refill::Flag(_)) => name + " zeroed",
            (other, _) => panic!("{other:?}"),
        };
        reads("m", &source, grammar)
            .into_iter()
            .map(named)
            .collect()
    }

    #[test]
    fn a_maximum_that_is_never_set_gets_the_other_end_of_its_type() {
        for body in [
            "int m; if (x > m) m = x;",
            "double m; m = x > m ? x : m;",
            "int m; if ((long)x > (long)(m)) m = x;",
            "int m; if (x - m > 0) m = x;",
            "long a = 1, m; m = fmax(m, x);",
            "int m; if (x == 0) { m = 0; } if (x > m) m = x;",
        ] {
            assert_eq!(refilled(body, &CGrammar), ["m = 0x7e7e7e7e"], "{body}");
        }
        assert_eq!(
            refilled("unsigned m; if (x < m) m = x;", &CGrammar),
            ["m = 0"]
        );
    }

    #[test]
    fn a_flag_that_is_set_in_a_branch_gets_the_usual_values() {
        let flag = |kind| format!("{kind} ok; while (x--) ok = 0; if (ok) g = 1;");
        assert_eq!(refilled(&flag("int"), &CGrammar), ["ok = 0"]);
        assert_eq!(refilled(&flag("bool"), &CppGrammar), ["ok = 1", "ok = 0"]);
    }

    #[test]
    fn a_flag_that_is_compared_with_its_state_gets_that_state_last() {
        for test in ["ok == 1", "FOUND != ok"] {
            let body = format!("int ok, m; if (x) ok = 1; if ({test}) g = 1; if (x > m) m = x;");
            let values = ["ok = 0", "m = 0x7e7e7e7e", "ok = 1"];
            assert_eq!(refilled(&body, &CGrammar), values);
        }
        let read = "int c; while (c != EOF) c = getchar();";
        assert_eq!(refilled(read, &CGrammar), ["c = 0"]);
    }

    #[test]
    fn a_flag_may_be_returned_switched_on_or_set_elsewhere() {
        assert_eq!(
            refilled("int ok; if (x) ok = 0; return ok;", &CGrammar),
            ["ok = 0"]
        );
        for body in [
            "int ok; if (x) ok = 1; switch (ok) { case 1: g = 1; }",
            "if (x) *p = 1; } void h(void) { int ok; f(g, &ok); if (ok == 1) g = 2;",
        ] {
            assert_eq!(refilled(body, &CGrammar), ["ok = 0", "ok = 1"], "{body}");
        }
        let set = "*p = x; } void h(void) { int ok; f(g, &ok); if (ok == 1) g = 2;";
        assert_eq!(refilled(set, &CGrammar), [""; 0]);
    }

    #[test]
    fn an_array_is_refilled_for_a_loop_that_goes_further_or_for_its_flags() {
        let filled = "int t[9], i; for (i = 0; i < x; i++) t[i] = i;";
        let then = |rest| refilled(&format!("{filled} {rest}"), &CGrammar);
        for further in [
            "for (i = 0; i <= x; i++) if (t[i] > g) g = t[i];",
            "for (i = 0; i < x; i++) if (t[i + 1] > g) g = 1;",
            "h(t); } void h(int *v) { if (v[g] > 0) g = 1;",
        ] {
            assert_eq!(
                then(further),
                ["t = {[0 ... (9) - 1] = 0x7e7e7e7e}"],
                "{further}"
            );
        }
        assert_eq!(then("if (t[x] == 1) g = 1;"), ["t = {[0 ... (9) - 1] = 1}"]);
        assert_eq!(
            then("for (i = 0; i < x; i++) if (t[i] > g) g = t[i];"),
            [""; 0]
        );
    }

    #[test]
    fn an_extreme_that_is_no_local_has_all_fresh_memory_zeroed() {
        assert_eq!(refilled("if (x > *p) *p = x;", &CGrammar), ["`*p` zeroed"]);
        let one_is_set = "p[0] = x; if (x < p[0]) p[0] = x; if (x > p[1]) p[1] = x;";
        assert_eq!(refilled(one_is_set, &CGrammar), ["`p[1]` zeroed"]);
        assert_eq!(
            refilled("best = std::max(best, x);", &CppGrammar),
            ["`best` zeroed"]
        );
    }

    #[test]
    fn a_namesake_in_another_scope_is_another_variable() {
        for body in [
            "int m; m = 1; } void h(int m) { if (m > 0) g = 1;",
            "{ int x; x = 1; } if (x > 0) g = 1;",
            "int i; for (int i = 0; i < x; i++) g = 1;",
        ] {
            assert_eq!(refilled(body, &CGrammar), [""; 0], "{body}");
        }
        let by_reference = "int m; for (auto &m : all) if (m > 0) g = 1;";
        assert_eq!(refilled(by_reference, &CppGrammar), [""; 0]);
        let hidden_for_a_while = "int m; { int m; m = 0; g = m; } if (x > m) m = x;";
        assert_eq!(refilled(hidden_for_a_while, &CGrammar), ["m = 0x7e7e7e7e"]);
    }

    #[test]
    fn a_variable_that_is_set_first_costs_no_second_build() {
        for body in [
            "int m = x; if (x > m) m = x;",
            "int m; scanf(\"%d\", &m); if (x > m) m = x;",
            "int i; for (i = 0; i < x; i++) g = i > g;",
            "int c; do c = getchar(); while (c > 0);",
            "int m; if (x) m = 1; else m = 2; printf(\"%d\", m);",
            "static int m; if (x > m) m = x;",
            "if (p[0] == 1) p[0] = 2;",
            "if (p[x] > p[x + 1]) p[x] = p[x + 1];",
        ] {
            assert_eq!(refilled(body, &CGrammar), [""; 0], "{body}");
        }
        let read = "int n, m; std::cin >> n >> m; if (n < m) g = 1;";
        assert_eq!(refilled(read, &CppGrammar), [""; 0]);
    }
}
