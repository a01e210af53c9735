//! Plain files of tests, whose only way to fail is `assert`. They follow the student's code in one
//! translation unit, and so see its types and its `static` functions.

use std::collections::{HashMap, HashSet};

use super::is_code;
use super::rewrite::original;
use super::statements::{Form, Statement, statements};
use crate::lang::c::CppGrammar;
use crate::lang::frameworks::{Comparison, mentions, rewrite_comparisons};
use crate::lang::syntax::{Grammar, Token};
use crate::model::launch::Files;
use crate::model::messages::{Message, message};

/// What ends a test as a failure.
const FAILS: &[&str] = &["assert", "abort", "exit", "_Exit", "throw"];
/// Signs that a test looks at a result.
const LOOKS: &[&str] = &[
    "if", "?", "==", "!=", "printf", "fprintf", "puts", "cout", "cerr", "longjmp",
];
/// Included only for tests that need them, since the student may have taken their names.
#[rustfmt::skip]
const LIBRARY: &[(&str, &[&str])] = &[
    ("stddef.h", &["NULL", "size_t"]),
    ("string.h", &["strncmp", "strlen", "strcpy", "strdup", "memcmp", "memcpy", "memset", "strcmp"]),
    ("stdlib.h", &["malloc", "calloc", "free"]),
    ("stdio.h", &["printf", "snprintf", "fopen", "FILE", "EOF"]),
    ("math.h", &["fabs", "sqrt", "isnan", "M_PI", "INFINITY", "NAN"]),
    ("limits.h", &["INT_MAX", "INT_MIN", "UINT_MAX", "LONG_MAX", "LONG_MIN"]),
];

/// Names a test that could go wrong and still pass: it counts its failures, prints them, or returns them.
pub fn objection(files: &Files, provided: &Files) -> Option<Message> {
    let code = files
        .iter()
        .chain(provided)
        .filter(|(path, _)| is_code(path));
    let sources: Vec<_> = code
        .map(|(_, content)| String::from_utf8_lossy(content))
        .collect();
    let all: Vec<_> = sources
        .iter()
        .flat_map(|source| statements(source))
        .collect();
    let mut bodies = HashMap::<String, Vec<String>>::new();
    for function in all.iter().filter(|one| one.form() == Form::Function) {
        bodies
            .entry(function.name().to_owned())
            .or_default()
            .extend(words(&function.tokens));
    }
    for source in &sources {
        for line in source.replace("\\\r\n", " ").replace("\\\n", " ").lines() {
            if let [hash, define, name, body @ ..] = &CppGrammar.tokens(line)[..]
                && (&*hash.text, &*define.text) == ("#", "define")
            {
                bodies
                    .entry(name.text.clone())
                    .or_default()
                    .extend(words(body));
            }
        }
    }
    let verdicts = verdict_variables(&all);
    let mut tests = all.iter().filter(|one| one.is_test_function("test_"));
    let unsound = tests.find(|test| {
        let reached = reached_from(test.name(), &bodies);
        let has = |list: &[&str]| list.iter().any(|word| reached.contains(word));
        let can_fail = FAILS
            .iter()
            .any(|word| reached.contains(word) && !bodies.contains_key(*word));
        returns_a_verdict(test) || has(&verdicts) || (has(LOOKS) && !can_fail)
    })?;
    Some(message!("spec-test-cannot-fail", name = unsound.name()))
}

fn words(tokens: &[Token]) -> impl Iterator<Item = String> {
    tokens.iter().map(|token| token.text.clone())
}

/// The words of a function, and of the functions and macros that it leads to.
fn reached_from<'b>(name: &'b str, bodies: &'b HashMap<String, Vec<String>>) -> HashSet<&'b str> {
    let (mut reached, mut pending) = (HashSet::new(), vec![name]);
    while let Some(word) = pending.pop() {
        if reached.insert(word) {
            pending.extend(bodies.get(word).into_iter().flatten().map(String::as_str));
        }
    }
    reached
}

fn returns_a_verdict(test: &Statement) -> bool {
    let returns = test.tokens.split(|token| token.text == "return").skip(1);
    let values: HashSet<Vec<_>> = returns
        .map(|rest| words(rest).take_while(|word| word != ";").collect())
        .collect();
    let is_constant = |value: &Vec<String>| matches!(&value[..], [only] if ["0", "1", "true", "NULL", "EXIT_SUCCESS"].contains(&&**only));
    !test.is("void") && (values.len() > 1 || !values.iter().all(is_constant))
}

/// The variables that count failures, or from which `main` concludes.
fn verdict_variables(all: &[Statement]) -> Vec<&str> {
    let main = all.iter().filter(|one| one.name() == "main");
    let steps = main.flat_map(|main| main.tokens.split(|token| matches!(&*token.text, ";" | "{")));
    let decides = |step: &&[Token]| {
        words(step).any(|word| ["return", "if", "exit", "assert", "?"].contains(&&*word))
    };
    let deciding: HashSet<_> = steps.filter(decides).flat_map(words).collect();
    let variables = all
        .iter()
        .filter(|one| one.form() == Form::Variable && !one.is("const"));
    let is_counter = |one: &&Statement| {
        ["int", "unsigned", "long", "size_t", "bool"]
            .iter()
            .any(|word| one.is(word))
    };
    let names = variables.filter(is_counter).flat_map(|one| {
        let ends_name = |pair: &&[Token]| matches!(&*pair[1].text, "=" | "," | ";");
        one.tokens
            .windows(2)
            .filter(ends_name)
            .map(|pair| &*pair[0].text)
    });
    let is_incremented = |name: &str| {
        let mut pairs = all
            .iter()
            .filter(|one| one.name() != "main")
            .flat_map(|one| one.tokens.windows(2));
        pairs.any(|pair| matches!((&*pair[0].text, &*pair[1].text), (own, "++" | "+=") | ("++", own) if own == name))
    };
    let counts_failures = |name: &str| name.to_lowercase().contains("fail") && is_incremented(name);
    let names = names.filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    names
        .filter(|name| deciding.contains(*name) || counts_failures(name))
        .collect()
}

/// A teacher's file with our assertions.
pub fn with_assertions(source: &str) -> String {
    let mut text = rewrite_comparisons(source, &CppGrammar, &["assert", "("], comparison);
    for window in CppGrammar.tokens(&text.clone()).windows(3).rev() {
        let [before, name, bracket] = window else {
            continue;
        };
        let is_call =
            bracket.text == "(" && !matches!(&*before.text, "." | "->" | "define" | "void");
        let replacement = match &*name.text {
            "assert" if is_call => "BAREME_ASSERT",
            "exit" | "abort" if is_call && before.text != "::" => "BAREME_EXIT",
            _ => continue,
        };
        text.replace_range(name.range.clone(), replacement);
    }
    text
}

/// Without its `main`, with each test registered after its definition, and with the two functions
/// that run around a test.
pub fn with_registrations(source: &str) -> String {
    let mut text = source.to_owned();
    for (ours, theirs) in [("bareme_set_up", "setUp"), ("bareme_tear_down", "tearDown")] {
        let is_it = |one: &Statement| one.is_test_function("") && original(one.name()) == theirs;
        let found = statements(source).into_iter().find(is_it);
        let call = found.map(|found| format!("{}();", found.name()));
        text += &format!("\nvoid {ours}(void) {{ {} }}", call.unwrap_or_default());
    }
    for (id, statement) in statements(source).iter().enumerate().rev() {
        let (function, range) = (statement.name(), statement.range());
        let name = original(function);
        if name == "main" {
            text.replace_range(
                range.clone(),
                &"\n".repeat(source[range].matches('\n').count()),
            );
        } else if name.starts_with("test_") && statement.is_test_function("") {
            text.insert_str(
                range.end,
                &format!(" BAREME_TEST({id}, \"{name}\", {function})"),
            );
        }
    }
    text
}

fn comparison(found: &Comparison) -> String {
    let Comparison {
        left, sign, right, ..
    } = found;
    let text = format!(
        "\"{}\"",
        found.text.replace('\\', "\\\\").replace('"', "\\\"")
    );
    let strings = left
        .strip_prefix("strcmp(")
        .and_then(|rest| rest.strip_suffix(')'));
    match strings {
        Some(strings) if (*sign, *right) == ("==", "0") && !strings.contains("strcmp") => {
            format!("bareme_same_strings({text}, {strings})")
        }
        // Once held in a variable, these would no longer compare with a pointer.
        _ if matches!(*left, "NULL" | "0") => format!("BAREME_ASSERT({left} {sign} {right})"),
        _ if found.is_right_plain => {
            format!("BAREME_COMPARE_WITH({text}, ({left}), {sign}, {right})")
        }
        _ => format!("BAREME_COMPARE({text}, ({left}), {sign}, ({right}))"),
    }
}

/// What stands between the student's code and the tests.
pub fn prelude(tests: &str, own_names: &HashSet<String>, is_cpp: bool) -> String {
    let mut text = "#undef NDEBUG\n#undef assert\n#include <assert.h>\n".to_owned();
    for (header, names) in LIBRARY {
        if names
            .iter()
            .any(|name| mentions(tests, name) && !own_names.contains(*name))
        {
            text += &format!("#include <{header}>\n");
        }
    }
    if !is_cpp && !own_names.contains("bool") {
        text += "#if !defined true && __STDC_VERSION__ < 202311L\n#include <stdbool.h>\n#endif\n";
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(source: &str) -> bool {
        objection(
            &vec![("t.c".to_owned(), source.as_bytes().into())],
            &Files::new(),
        )
        .is_some()
    }

    #[test]
    fn a_test_that_keeps_its_verdict_to_itself_is_refused() {
        for source in [
            "int bad;\n#define CHECK(c) if (!(c)) \\\n bad++\nvoid test_a(void) { CHECK(f()); }",
            "int bad; void test_a(void) { assert(g()); if (!f()) bad = 1; } int main(void) { return bad; }",
            "int test_a(void) { return f() == 2; }",
            "int test_a(void) { assert(g()); if (!f()) return 1; return 0; }",
            "void test_a(void) { printf(\"%d\", f()); }",
            "#define assert(c) if (!(c)) puts(\"no\")\nvoid test_a(void) { assert(f()); }",
        ] {
            assert!(is_refused(source), "{source}");
        }
    }

    #[test]
    fn a_test_that_can_fail_is_taken() {
        for source in [
            "static void same(int a, int b) { assert(a == b); } void test_a(void) { same(f(), 2); }",
            "#define CHECK(c) if (!(c)) exit(1)\nvoid test_a(void) { CHECK(f()); }",
            "int runs; int test_a(void) { runs++; assert(f()); return 0; } int main(void) { printf(\"%d\", runs); }",
            "void test_no_leak(void) { destroy(create()); }",
        ] {
            assert!(!is_refused(source), "{source}");
        }
    }
}
