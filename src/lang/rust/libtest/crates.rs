//! Which crates a teacher's tests name.

use std::collections::BTreeSet;

use crate::lang::syntax::{Token, TokenKind};

#[rustfmt::skip]
const BUILT_IN: &[&str] = &[
    "std", "core", "alloc", "test", "crate", "self", "super", "clippy", "rustfmt", "bool", "char", "str", "f32", "f64",
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
];

/// Those that they import, and apart from them, those that only start a path. One of these may be a
/// module that a `*` brought in.
pub fn named_in(tokens: &[Token]) -> [BTreeSet<&str>; 2] {
    let (mut imported, mut others, mut local) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let word = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
    let mut import_root = None;
    for (at, token) in tokens.iter().enumerate() {
        let (before, name) = (word(at.wrapping_sub(1)), &*token.text);
        if name == ";" {
            import_root = None;
        }
        if token.kind != TokenKind::Word {
            continue;
        }
        match (before, import_root) {
            ("use" | "crate", None) if before == "use" || word(at.wrapping_sub(2)) == "extern" => {
                import_root = Some(name);
                imported.insert(name);
            }
            (_, Some(root)) if name != root => _ = local.insert(name),
            ("mod", _) => _ = local.insert(name),
            ("::" | "." | "$", _) => {}
            _ if word(at + 1) == "::" && word(at + 2) != "<" => _ = others.insert(name),
            _ => {}
        }
    }
    [imported, others].map(|mut names| {
        names.retain(|name| {
            name.starts_with(char::is_lowercase)
                && !BUILT_IN.contains(name)
                && !local.contains(name)
        });
        names
    })
}

#[cfg(test)]
mod tests {
    use crate::lang::rust::RustGrammar;
    use crate::lang::syntax::Grammar;

    #[test]
    fn modules_and_the_standard_library_are_no_crates() {
        let source = "use bob::bob; use std::{fmt, io}; mod common; extern crate old; use clock as c;
            fn f() { fmt::x(); common::y(); c::z(); helper::four(); a.parse::<u8>(); u8::MAX; Vec::new() }";
        let tokens = RustGrammar.tokens(source);
        let [imported, others] = super::named_in(&tokens).map(Vec::from_iter);
        assert_eq!(
            (imported, others),
            (vec!["bob", "clock", "old"], vec!["helper"])
        );
    }
}
