//! Plain files of tests, whose only way to fail is `assert`. They follow the student's code in one
//! translation unit, and so see its types and its `static` functions.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::is_code;
use super::rewrite::original;
use super::statements::{ItemForm, TopLevel, statements};
use crate::lang::c::CppGrammar;
use crate::lang::frameworks::{FailedComparison, mentions, rewrite_comparisons};
use crate::lang::syntax::{Grammar, Token};
use crate::model::launch::Files;
use crate::model::messages::{Message, message};

/// What ends a test as a failure.
const FAILS: &[&str] = &["assert", "abort", "exit", "_Exit", "throw"];
/// Signs that a test looks at a result.
const LOOKS: &[&str] = &[
    "if", "?", "==", "!=", "printf", "fprintf", "puts", "cout", "cerr", "longjmp",
];
const PRINTS: &[&str] = &["printf", "fprintf", "puts", "fputs", "cout", "cerr"];
static FAILURE_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)fail|\bko\b|not ok|error|erreur|[eé]chec|wrong|incorrect|expected|attendu|[✗✘❌]",
    )
    .expect("the pattern is a tested constant")
});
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

/// The words of each function and macro, by its name.
type Bodies = HashMap<String, Vec<String>>;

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
    let mut bodies = Bodies::new();
    for function in all.iter().filter(|one| one.form() == ItemForm::Function) {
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
    let tests: Vec<_> = all.iter().filter(|one| is_test(one)).collect();
    let unsound = tests.iter().find(|test| {
        let reached = reached_from(test.name(), &bodies, &[]);
        let has = |list: &[&str]| list.iter().any(|word| reached.contains(word));
        let can_fail = FAILS
            .iter()
            .any(|word| reached.contains(word) && !bodies.contains_key(*word));
        let mut bodies_reached = reached.iter().filter_map(|name| bodies.get(*name));
        returns_a_verdict(test)
            || has(&verdicts)
            || (has(LOOKS) && !can_fail)
            || bodies_reached.any(|body| only_prints_a_failure(body, &bodies))
    });
    if let Some(test) = unsound {
        return Some(message!("spec-test-cannot-fail", name = test.name()));
    }
    let name = check_outside_tests(&all, &tests, &bodies)?;
    Some(message!("spec-check-outside-tests", name = name))
}

/// Whether a function of this name, which takes nothing, is a test: `test_sum`, `testSum` or `test1`.
pub fn is_test_name(name: &str) -> bool {
    let rest = name.strip_prefix("test");
    rest.is_some_and(|rest| rest.starts_with(|c: char| !c.is_lowercase()))
}

pub fn is_test(statement: &TopLevel) -> bool {
    statement.is_test_function("") && is_test_name(statement.name())
}

/// `main`, or a function that it calls, which judges the student's code and which no test stands for.
fn check_outside_tests<'b>(
    all: &'b [TopLevel],
    tests: &[&TopLevel],
    bodies: &'b Bodies,
) -> Option<&'b str> {
    let mut run_anyway: Vec<_> = tests.iter().map(|test| test.name()).collect();
    run_anyway.extend(["setUp", "tearDown"]);
    let prototypes = all.iter().filter(|one| one.form() == ItemForm::Declaration);
    let mut students: Vec<_> = prototypes.map(TopLevel::name).collect();
    students.retain(|name| !bodies.contains_key(*name));
    let judges = |name: &str| {
        let reached = reached_from(name, bodies, &run_anyway);
        let has = |list: &[&str]| list.iter().any(|word| reached.contains(word));
        has(&["assert"]) || (has(&students) && has(&["if", "?", "==", "!="]))
    };
    if tests.is_empty() || !judges("main") {
        return None;
    }
    let is_function = |name: &&str| {
        all.iter()
            .any(|one| one.form() == ItemForm::Function && one.name() == *name)
    };
    let mut called = bodies
        .get("main")?
        .iter()
        .map(String::as_str)
        .filter(is_function);
    called
        .find(|name| *name != "main" && judges(name))
        .or(Some("main"))
}

/// Whether a function prints that a result is wrong, and then goes on as if it were right.
fn only_prints_a_failure(body: &[String], bodies: &Bodies) -> bool {
    let leads_to = |words: &[String], list: &[&str]| {
        let reaches = |word: &String| {
            let reached = reached_from(word, bodies, &[]);
            list.iter().any(|wanted| reached.contains(wanted))
        };
        words.iter().any(reaches)
    };
    let is_name = |word: &String| {
        word.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !CppGrammar.lexicon().is_keyword(word)
            && !PRINTS.contains(&&**word)
    };
    (0..body.len()).any(|at| {
        let (condition, whole) = match &*body[at] {
            "if" => (
                at..end_of_part(body, at + 1),
                at..end_of_statement(body, at),
            ),
            "?" => {
                let before = body[..at]
                    .iter()
                    .rposition(|word| matches!(&**word, ";" | "{" | "}"));
                let start = before.map_or(0, |end| end + 1);
                (start..at, start..end_of_statement(body, start).max(at))
            }
            _ => return false,
        };
        let (condition, later, whole) = (&body[condition], &body[whole.end..], &body[whole]);
        let says_so = whole
            .iter()
            .any(|word| word.starts_with('"') && FAILURE_WORDS.is_match(word));
        let compares_a_call = condition.iter().any(|word| word == "==" || word == "!=")
            && condition
                .windows(2)
                .any(|pair| is_name(&pair[0]) && pair[1] == "(");
        let returns_it = whole
            .windows(2)
            .any(|pair| pair[0] == "return" && pair[1] != ";");
        let is_about_it = |step: &[String]| {
            step.iter()
                .any(|word| is_name(word) && condition.contains(word))
        };
        let concludes = |from: usize| {
            let step = &later[from..end_of_statement(later, from)];
            is_about_it(step) && (later[from] == "return" || leads_to(step, FAILS))
        };
        let mut starts =
            (0..later.len()).filter(|&at| at == 0 || matches!(&*later[at - 1], ";" | "}"));
        (says_so || compares_a_call)
            && !returns_it
            && leads_to(whole, PRINTS)
            && !leads_to(whole, FAILS)
            && !starts.any(concludes)
    })
}

/// Just past the word at `start` or, if it is a bracket, past the one that closes it.
fn end_of_part(words: &[String], start: usize) -> usize {
    let mut depth = 0;
    for (at, word) in words.iter().enumerate().skip(start) {
        depth += i32::from(matches!(&**word, "(" | "{")) - i32::from(matches!(&**word, ")" | "}"));
        if depth <= 0 {
            return at + 1;
        }
    }
    words.len()
}

/// With its `else` branches.
fn end_of_statement(words: &[String], mut at: usize) -> usize {
    while let Some(word) = words.get(at) {
        at = end_of_part(words, at);
        let has_else = words.get(at).is_some_and(|next| next == "else");
        if matches!(&**word, ";" | "{" | "}") && !has_else {
            break;
        }
    }
    at
}

fn words(tokens: &[Token]) -> impl Iterator<Item = String> {
    tokens.iter().map(|token| token.text.clone())
}

/// The words of a function, and of the functions and macros that it leads to.
fn reached_from<'b>(name: &'b str, bodies: &'b Bodies, avoided: &[&str]) -> HashSet<&'b str> {
    let (mut reached, mut pending) = (HashSet::new(), vec![name]);
    while let Some(word) = pending.pop() {
        if !avoided.contains(&word) && reached.insert(word) {
            pending.extend(bodies.get(word).into_iter().flatten().map(String::as_str));
        }
    }
    reached
}

fn returns_a_verdict(test: &TopLevel) -> bool {
    let returns = test.tokens.split(|token| token.text == "return").skip(1);
    let values: HashSet<Vec<_>> = returns
        .map(|rest| words(rest).take_while(|word| word != ";").collect())
        .collect();
    let is_constant = |value: &Vec<String>| matches!(&value[..], [only] if ["0", "1", "true", "NULL", "EXIT_SUCCESS"].contains(&&**only));
    !test.is("void") && (values.len() > 1 || !values.iter().all(is_constant))
}

/// The variables that count failures, or from which `main` concludes.
fn verdict_variables(all: &[TopLevel]) -> Vec<&str> {
    let main = all.iter().filter(|one| one.name() == "main");
    let steps = main.flat_map(|main| main.tokens.split(|token| matches!(&*token.text, ";" | "{")));
    let decides = |step: &&[Token]| {
        words(step).any(|word| ["return", "if", "exit", "assert", "?"].contains(&&*word))
    };
    let deciding: HashSet<_> = steps.filter(decides).flat_map(words).collect();
    let variables = all
        .iter()
        .filter(|one| one.form() == ItemForm::Variable && !one.is("const"));
    let is_counter = |one: &&TopLevel| {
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
        let is_it = |one: &TopLevel| one.is_test_function("") && original(one.name()) == theirs;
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
        } else if is_test_name(name) && statement.is_test_function("") {
            text.insert_str(
                range.end,
                &format!(" BAREME_TEST({id}, \"{name}\", {function})"),
            );
        }
    }
    text
}

fn comparison(found: &FailedComparison) -> String {
    let FailedComparison {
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
            "void test_a(void) { int *p = g(); if (!p) exit(1); puts(f() == 2 ? \"PASS\" : \"FAIL\"); }",
            "void test_a(void) { assert(g()); if (f() != 2) { printf(\"no\"); } }",
            "void same(int a, int b) { if (a == b) puts(\"ok\"); else puts(\"KO\"); } void test_a(void) { same(f(), 2); assert(g()); }",
            "void test_a(void) { assert(f()); } int main(void) { test_a(); assert(g()); }",
            "void test_a(void) { assert(f()); } void test_b(int n) { assert(g(n)); } int main(void) { test_a(); test_b(1); }",
            "int g(void); void test_a(void) { assert(f()); } int main(void) { test_a(); if (!g()) return 1; }",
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
            "void test_a(void) { int n = f(); if (n != 2) printf(\"expected 2\"); assert(n == 2); }",
            "void test_a(void) { if (f() == 2) puts(\"ok\"); else { puts(\"FAIL\"); exit(1); } }",
            "int same(int a, int b) { if (a != b) puts(\"wrong\"); return a == b; } void test_a(void) { assert(same(f(), 2)); }",
            "void testA(void) { assert(f()); } void all(void) { testA(); } int main(int n) { if (n == 1) all(); puts(\"ok\"); }",
            "void test_no_leak(void) { destroy(create()); }",
        ] {
            assert!(!is_refused(source), "{source}");
        }
    }
}
