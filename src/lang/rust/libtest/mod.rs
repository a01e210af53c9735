//! Rust's own test harness. Each test runs in a process, between two of `assets/libtest.rs`.

mod build;
mod crates;

use tree_sitter::Node;

use super::RustGrammar;
use crate::lang::frameworks::{
    Framework, Item, ItemKind, Reach, TestReport, TestRequest, TestResult, beside, failure,
    mentions, teachers_name,
};
use crate::lang::syntax::{Grammar, descendants, parse, text_of};
use crate::model::launch::Setup;
use crate::model::outcome::{Fact, Finding};
use crate::model::source::extension_of;
use crate::run::Record;

/// What a file of tests is called when it is a module of the student's crate.
const MODULE: &str = "bareme_tests";
const OPENER: &str = "A0_bareme";
const CLOSER: &str = "zzzz_bareme";
const SUMMARY: &str = "\ntest result: ";
/// Starts the message of an `assert!` that compares.
const COMPARISON: &str = "bareme comparison: ";
/// The attributes that write no code.
#[rustfmt::skip]
const PLAIN_ATTRIBUTES: &[&str] = &[
    "test]", "ignore", "should_panic", "cfg", "allow", "expect", "warn", "deny", "derive", "doc", "inline", "macro_",
    "must_use", "path", "repr", "rustfmt", "track_caller",
];

pub struct Libtest;

impl Framework for Libtest {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn items(&self, path: &str, source: &str) -> Vec<Item> {
        let mut items = Vec::new();
        if extension_of(path) == "rs"
            && let Some(tree) = parse(source, &RustGrammar)
        {
            add_items(tree.root_node(), "", source, &mut items);
        }
        items
    }

    /// A macro may write the tests.
    fn holds_tests(&self, path: &str, source: &str, _is_named: bool) -> bool {
        let items = self.items(path, source);
        items.iter().any(|item| item.test().is_some())
            || (!items.is_empty() && source.contains("#[test]"))
    }

    fn needs(&self, path: &str, source: &str, files: &[String]) -> Vec<String> {
        let mut wanted = Vec::new();
        for window in RustGrammar.tokens(source).windows(3) {
            let (first, second, third) = (&*window[0].text, &window[1].text, &window[2].text);
            if first == "mod" && third == ";" {
                wanted.extend([format!("{second}.rs"), format!("{second}/mod.rs")]);
            } else if third.starts_with('"')
                && matches!((first, &**second), ("path", "=") | ("!", "("))
            {
                wanted.push(third.trim_matches('"').to_owned());
            }
        }
        let mut needed: Vec<_> = wanted.iter().map(|name| beside(path, name)).collect();
        needed.retain(|name| files.contains(name));
        needed
    }

    fn isolates_tests(&self) -> bool {
        true
    }

    fn ask(&self, request: &TestRequest, setup: &mut Setup) {
        let Some(tests) = request.tests else {
            setup.args = ["--list", "--format=terse"].map(str::to_owned).into();
            return;
        };
        let options = [
            "--exact",
            "--include-ignored",
            "--nocapture",
            "--test-threads=1",
            "--color=never",
            OPENER,
            CLOSER,
        ];
        setup.args = options.map(str::to_owned).into();
        setup.args.extend(
            tests
                .iter()
                .flat_map(|name| [name.clone(), format!("{MODULE}::{name}")]),
        );
        setup.files.push((
            ".bareme-request".to_owned(),
            request.secret.as_bytes().into(),
        ));
    }

    fn read(&self, request: &TestRequest, record: &Record) -> TestReport {
        let output = record.turns.last().map_or("", |turn| &turn.output);
        let mut report = TestReport::default();
        let Some([name]) = request.tests else {
            let names = output
                .lines()
                .filter_map(|line| line.strip_suffix(": test"));
            let names: Vec<_> = names
                .map(|name| name.trim_start_matches(&format!("{MODULE}::")).to_owned())
                .collect();
            if names.iter().any(|name| name == CLOSER) {
                report.listed = Some(
                    names
                        .into_iter()
                        .filter(|name| name != OPENER && name != CLOSER)
                        .collect(),
                );
            }
            return report;
        };
        let summary = output
            .split_once(&request.secret)
            .and_then(|(_, rest)| rest.split_once(SUMMARY));
        let counts = summary.and_then(|(_, counts)| Some(counts.split_once(". ")?.1));
        match counts {
            Some(counts) if counts.starts_with("2 passed; 1 failed") => {
                report.results.insert(name.clone(), TestResult::Passed);
            }
            Some(counts) if counts.starts_with("1 passed; 2 failed") => {
                report.results.insert(
                    name.clone(),
                    TestResult::failed(cause(output, &record.errors, request)),
                );
            }
            Some(counts) => report.is_forged = !counts.starts_with("1 passed; 1 failed"),
            None => {
                report.is_forged = output.contains("test result: ") && !record.died();
                report.unfinished = Some(name.clone());
            }
        }
        report
    }
}

/// From the last panic before the closing test's, or else from the harness's own note.
fn cause(output: &str, errors: &str, request: &TestRequest) -> Finding {
    if let Some((_, note)) = output
        .rsplit_once("note: test did not panic")
        .or(output.rsplit_once("note: panic did not contain"))
    {
        let wanted = note
            .split_once("expected substring: ")
            .and_then(|(_, rest)| rest.lines().next());
        let message = wanted
            .unwrap_or_default()
            .trim_matches(['`', '"'])
            .to_owned();
        return Fact::PanicExpected { message }.into();
    }
    let mut panics = errors
        .rsplit("panicked at ")
        .filter(|panic| !panic.contains("bareme canary"));
    let panic = if errors.matches("panicked at ").count() > 1 {
        panics.next()
    } else {
        None
    };
    let Some((place, message)) = panic.and_then(|panic| panic.split_once('\n')) else {
        let error = errors.lines().find(|line| line.starts_with("Error: "));
        return failure(error.unwrap_or("FAILED")).into();
    };
    let message = message.split("\nnote: run with").next().unwrap_or(message);
    let message = message.split("\nthread '").next().unwrap_or(message).trim();
    let mut place = place.split(':');
    let (file, line) = (
        place.next().unwrap_or_default(),
        place.next().and_then(|line| line.parse().ok()),
    );
    if teachers_name(file).is_none() {
        let crash = Fact::CrashPanic {
            cause: message.to_owned(),
        };
        // A place in the standard library means nothing to the reader.
        return if file.starts_with('/') {
            crash.into()
        } else {
            crash.at(file.trim_start_matches("./"), line)
        };
    }
    let source = request.teachers_file(file).unwrap_or_default();
    assertion(message, &source, line.unwrap_or(0))
        .unwrap_or_else(|| failure(message))
        .into()
}

fn assertion(message: &str, source: &str, line: u32) -> Option<Fact> {
    if let Some(expression) = message.strip_prefix("assertion failed: ") {
        let expression = expression.to_owned();
        return Some(Fact::AssertionFalse { expression });
    }
    let (head, sides) = message.split_once("\n  left: ")?;
    let (left, right) = sides.split_once("\n right: ")?;
    let expression = match head.strip_prefix(COMPARISON) {
        Some(expression) => expression.to_owned(),
        None => compared_at(source, line)?,
    };
    Some(Fact::ComparisonFalse {
        expression,
        left: left.to_owned(),
        right: right.to_owned(),
    })
}

/// The `assert_eq!` or `assert_ne!` on this line, as a comparison.
fn compared_at(source: &str, line: u32) -> Option<String> {
    let tokens = RustGrammar.tokens(source);
    let at = tokens.iter().position(|token| {
        token.line == line && matches!(&*token.text, "assert_eq" | "assert_ne")
    })?;
    let (mut sides, mut start, mut depth) = (Vec::new(), tokens.get(at + 2)?.range.end, 0);
    for token in &tokens[at + 3..] {
        match &*token.text {
            "," | ")" if depth == 0 => {
                sides.push(
                    source[start..token.range.start]
                        .split_whitespace()
                        .collect::<Vec<_>>()
                        .join(" "),
                );
                start = token.range.end;
                if sides.len() == 2 {
                    return Some(sides.join(if tokens[at].text == "assert_eq" {
                        " == "
                    } else {
                        " != "
                    }));
                }
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `modules` leads the names of the tests.
fn add_items(block: Node, modules: &str, source: &str, items: &mut Vec<Item>) {
    let mut attributes = Vec::<Node>::new();
    for node in block.named_children(&mut block.walk()) {
        match node.kind() {
            "attribute_item" => attributes.push(node),
            "line_comment" | "block_comment" | "inner_attribute_item" => {}
            kind => {
                let name = node
                    .child_by_field_name("name")
                    .map_or("", |name| text_of(name, source));
                let is_test = attributes.iter().any(|attribute| {
                    let path = text_of(*attribute, source)
                        .split('(')
                        .next()
                        .unwrap_or_default();
                    path != "#[cfg" && path.contains("test")
                });
                let range = attributes.first().unwrap_or(&node).start_byte()..node.end_byte();
                let body = if kind == "mod_item" {
                    node.child_by_field_name("body")
                } else {
                    None
                };
                let role = match kind {
                    "function_item" if is_test => ItemKind::Test(format!("{modules}{name}")),
                    _ if body.is_some() => ItemKind::Group,
                    _ => ItemKind::Helper,
                };
                let is_plain = |attribute: &Node| {
                    let text = text_of(*attribute, source);
                    PLAIN_ATTRIBUTES
                        .iter()
                        .any(|start| text.trim_start_matches(['#', '[']).starts_with(start))
                };
                let (reach, defined) = match reach(node, source) {
                    _ if is_test && !attributes.iter().all(is_plain) => (Reach::Implicit, name),
                    // A macro of a crate may write tests from it.
                    (_, defined) if !attributes.iter().all(is_plain) => (Reach::Unknown, defined),
                    found => found,
                };
                items.push(Item::new(name, role, range, source, "//").reached(reach, [defined]));
                if let Some(body) = body
                    && modules.matches("::").count() < 8
                {
                    add_items(body, &format!("{modules}{name}::"), source, items);
                } else if kind == "use_declaration" {
                    add_imports(node, source, items);
                }
                attributes.clear();
            }
        }
    }
}

/// How tests can need an item, and under which name.
fn reach<'s>(node: Node, source: &'s str) -> (Reach, &'s str) {
    let field = |name| {
        node.child_by_field_name(name)
            .map_or("", |one| text_of(one, source))
    };
    match node.kind() {
        "function_item" | "const_item" | "static_item" | "struct_item" | "enum_item"
        | "type_item" | "macro_definition" => (Reach::ByName, field("name")),
        "macro_invocation" | "expression_statement" => (Reach::Unknown, ""),
        "mod_item" if node.child_by_field_name("body").is_some() => {
            (Reach::Implicit, field("name"))
        }
        "use_declaration" => (Reach::Implicit, imported_value(field("argument"))),
        "impl_item" => {
            let name = field("type").split('<').next().unwrap_or_default();
            let is_declared = |word| mentions(source, &format!("{word} {name}"));
            let is_own = ["struct", "enum"].into_iter().any(is_declared);
            (Reach::Implicit, if is_own { name } else { "" })
        }
        _ => (Reach::Implicit, ""),
    }
}

/// The name that an import gives, unless it may be a trait's, which is needed without being named.
fn imported_value(import: &str) -> &str {
    let name = import.rsplit([':', ' ']).next().unwrap_or(import);
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_camel_case || !is_word || ["self", "_"].contains(&name) {
        ""
    } else {
        name
    }
}

/// Each name of a list, so that one which the student lacks takes no other with it.
fn add_imports(declaration: Node, source: &str, items: &mut Vec<Item>) {
    for list in descendants(declaration).filter(|node| node.kind() == "use_list") {
        for import in list.named_children(&mut list.walk()) {
            let path = if import.kind() == "use_as_clause" {
                import.child_by_field_name("path")
            } else {
                None
            };
            let name = text_of(path.unwrap_or(import), source)
                .rsplit("::")
                .next()
                .unwrap_or_default();
            let item = Item::new(name, ItemKind::Import, import.byte_range(), source, "//");
            items.push(Item {
                range: import.byte_range(),
                ..item.reached(Reach::Implicit, [imported_value(text_of(import, source))])
            });
        }
    }
}
