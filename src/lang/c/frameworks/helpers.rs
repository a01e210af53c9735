//! The code around the tests of a C or C++ file, and how a test can come to need it.

use super::statements::{ItemForm, TopLevel};
use crate::lang::c::CppGrammar;
use crate::lang::frameworks::{Item, ItemKind, Reach};
use crate::lang::syntax::{Grammar, Token, TokenKind};

/// What opens or closes a scope, around its name.
const SCOPE_WORDS: &[&str] = &["namespace", "inline", "extern", "::", "{", "}", ";"];

pub fn item(statement: &TopLevel, source: &str) -> Item {
    let new = |name| Item::new(name, ItemKind::Helper, statement.range(), source, "//");
    let name = statement.name();
    if let Some(suite) = suite_of(statement) {
        return new(suite).reached(Reach::ByName, [suite]);
    }
    // With no type before it, this is a macro, which may write tests.
    if statement.word(1) == "(" {
        return match name {
            "static_assert" | "_Static_assert" => new(name).reached(Reach::ByName, []),
            _ => new(name).reached(Reach::Unknown, []),
        };
    }
    // The student's code may use any other by its name, as it does a mock.
    let is_private = statement.is("static") || statement.is("constexpr");
    let reach = if is_private {
        Reach::ByName
    } else {
        Reach::Implicit
    };
    match statement.form() {
        ItemForm::Variable => {
            let names = declared(&statement.tokens, 0);
            let runs_code = statement.tokens.iter().any(|token| token.text == "(");
            let reach = match () {
                () if runs_code => Reach::Unknown,
                () if names.len() > 1 => Reach::ByName,
                () => reach,
            };
            new(name).reached(reach, names)
        }
        ItemForm::Type if statement.is("enum") => {
            let constants = declared(&statement.tokens, 1);
            let own = (name != "enum").then_some(name);
            new(name).reached(Reach::Implicit, constants.into_iter().chain(own))
        }
        ItemForm::Type
            if statement.is("namespace") || (statement.is("using") && name.is_empty()) =>
        {
            new(name).reached(Reach::Implicit, [])
        }
        ItemForm::Type => new(name),
        _ => new(name).reached(reach, [class_of(statement, source).unwrap_or(name)]),
    }
}

/// The GoogleTest suite whose parameters or types a statement lists.
fn suite_of(statement: &TopLevel) -> Option<&str> {
    match statement.arguments()[..] {
        [_, [suite], ..] if statement.name().starts_with("INSTANTIATE_") => Some(&suite.text),
        [[suite], ..] if statement.name().starts_with("TYPED_TEST_") => Some(&suite.text),
        _ => None,
    }
}

/// The class of this file of which a statement defines a method.
fn class_of<'s>(statement: &'s TopLevel, source: &str) -> Option<&'s str> {
    let bracket = statement
        .tokens
        .iter()
        .position(|token| token.text == "(")?;
    let scope = (0..bracket).rfind(|at| statement.word(*at) == "::" && at + 3 >= bracket)?;
    let class = statement.word(scope.checked_sub(1)?);
    let is_declared = |word| source.contains(&format!("{word} {class}"));
    (statement.name().is_empty() && ["struct", "class"].into_iter().any(is_declared))
        .then_some(class)
}

/// The names that a list of variables, or of an enum's constants, declares inside so many brackets.
fn declared(tokens: &[Token], wanted: usize) -> Vec<&str> {
    let (mut names, mut depth, mut is_in_value) = (Vec::new(), 0usize, false);
    for pair in tokens.windows(2) {
        match &*pair[0].text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "<" if !is_in_value => depth += 1,
            ">" | ">>" if !is_in_value => depth = depth.saturating_sub(pair[0].text.len()),
            "=" | "," if depth == wanted => is_in_value = pair[0].text == "=",
            _ if depth != wanted || is_in_value || pair[0].kind != TokenKind::Word => {}
            name if matches!(&*pair[1].text, "=" | "," | ";" | "[" | "{" | "}") => names.push(name),
            _ => {}
        }
    }
    names
}

/// What lies between the statements: definitions of macros, and calls of them that have no semicolon.
pub fn between(statements: &[TopLevel], source: &str) -> Vec<Item> {
    let mut tokens = CppGrammar.tokens(source);
    tokens.retain(|token| {
        let next = statements.partition_point(|one| one.range().end <= token.range.start);
        statements
            .get(next)
            .is_none_or(|one| token.range.start < one.range().start)
    });
    let is_same_line = |one: &Token, next: &Token| {
        let gap = source[one.range.end..next.range.start].replace("\\\r\n", "");
        let ends_line = gap.replace("\\\n", "").contains('\n');
        one.in_directive == next.in_directive && !(one.in_directive && ends_line)
    };
    let is_adjacent = |one: &Token, next: &Token| {
        let after =
            |token: &Token| statements.partition_point(|one| one.range().end <= token.range.start);
        after(one) == after(next)
    };
    let mut items = Vec::new();
    for run in tokens.chunk_by(|one, next| is_adjacent(one, next) && is_same_line(one, next)) {
        let new = |name, run: &[Token]| {
            let range = run[0].range.start..run[run.len() - 1].range.end;
            Item::new(name, ItemKind::Detail, range, source, "//")
        };
        match run {
            [hash, define, name, ..] if hash.in_directive && define.text == "define" => {
                items.push(new(&name.text, run));
            }
            [first, ..] if first.in_directive => {}
            _ => {
                let is_call =
                    |pair: &[Token]| pair[1].text == "(" && !SCOPE_WORDS.contains(&&*pair[0].text);
                if let Some(at) = run.windows(2).position(is_call) {
                    items.push(new("", &run[at..]).reached(Reach::Unknown, []));
                }
            }
        }
    }
    items
}
