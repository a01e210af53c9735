//! Function tests in Rust. They are a module of the student's crate, and so see its private items.

use tree_sitter::Node;

use super::RustGrammar;
use crate::lang::functions::{
    Call, Comparison, Expected, Item, Suite, Test, TestFile, Value, rewrite_comparisons,
};
use crate::lang::syntax::{Grammar, parse, text_of, walk};

const RUNTIME: &str = include_str!("assets/harness.rs");

/// Each function under `#[test]` is a test.
pub fn test_file(source: String) -> Option<TestFile> {
    let tree = parse(&source, &RustGrammar)?;
    let (mut file, mut attributes) = (TestFile::default(), Vec::<Node>::new());
    walk(&tree, |here, above| {
        let node = here.node;
        if !above.iter().all(|holder| {
            matches!(
                holder.node.kind(),
                "source_file" | "mod_item" | "declaration_list"
            )
        }) {
            return;
        }
        match node.kind() {
            "attribute_item" => return attributes.push(node),
            "line_comment" | "block_comment" => return,
            "function_item" => {
                let name_of = |node: Node| {
                    Some(text_of(node.child_by_field_name("name")?, &source).to_owned())
                };
                let attribute = |start: &str| {
                    attributes
                        .iter()
                        .map(|one| text_of(*one, &source))
                        .find(|text| text.starts_with(start))
                };
                if attribute("#[test]").is_some() && attribute("#[ignore").is_none() {
                    let holders = above.iter().map(|holder| holder.node).chain([node]);
                    file.tests.push(Test {
                        item: file.items.len(),
                        path: holders.filter_map(name_of).collect(),
                        panics_with: attribute("#[should_panic").map(expected_message),
                    });
                }
                file.items.push(Item {
                    name: name_of(node).unwrap_or_default(),
                    range: attributes.first().unwrap_or(&node).start_byte()..node.end_byte(),
                });
            }
            _ => {}
        }
        attributes.clear();
    });
    Some(TestFile { source, ..file })
}

fn expected_message(attribute: &str) -> String {
    let quoted = attribute
        .find('"')
        .zip(attribute.rfind('"'))
        .map(|(start, end)| &attribute[start..=end]);
    match quoted.and_then(|quoted| Value::literal(quoted, RustGrammar.lexicon())) {
        Some(Value::Text(message)) => message,
        _ => String::new(),
    }
}

/// What is appended to the student's root file.
pub fn cases(suite: &Suite, cases: &[usize]) -> String {
    let (mut code, mut dispatch) = (String::new(), String::new());
    let mut add = |case: usize, function: String, may_panic: bool| {
        let run = format!("|| bareme::Outcome::conclude(bareme_cases::{function}())");
        dispatch += &if may_panic {
            format!("{case} => bareme::expect_panic({run}),\n")
        } else {
            format!("{case} => ({run})(),\n")
        };
    };
    match suite {
        Suite::Calls(calls) => {
            for &case in cases {
                code += &format!("pub fn bareme_{case}() {{\n{}\n}}\n", body(&calls[case]));
                add(
                    case,
                    format!("bareme_{case}"),
                    matches!(calls[case].expected, Expected::Raises(_)),
                );
            }
        }
        Suite::Tests(file) => {
            code = callable(&file.keeping(cases, &RustGrammar));
            for &case in cases {
                let test = &file.tests[case];
                add(case, test.path.join("::"), test.panics_with.is_some());
            }
        }
    }
    let write =
        |Comparison {
             text,
             left,
             sign,
             right,
             ..
         }: &Comparison| format!("bareme_compare!({text:?}, {left}, {sign}, {right})");
    let code = rewrite_comparisons(&code, &RustGrammar, &["assert", "!", "("], write);
    format!(
        "{RUNTIME}\nmod bareme_cases {{\nuse super::*;\n{code}\n}}\n\
         fn main() {{\nmatch bareme::start() {{\n{dispatch}_ => return,\n}}\nbareme::tell(\"done\", \"\");\n}}\n"
    )
}

fn body(
    Call {
        setup,
        call,
        expected,
    }: &Call,
) -> String {
    let mut body = format!(
        "{setup}\n;let bareme_value = {call}\n;crate::bareme::tell_value(\"value\", &bareme_value);\n"
    );
    if let Expected::Computed(expected) = expected {
        body += &format!(
            "let bareme_expected = {expected}\n;crate::bareme::of_one_type(&bareme_value, &bareme_expected);\n\
             crate::bareme::tell_value(\"expected\", &bareme_expected);\n"
        );
    }
    body
}

/// A file of tests as plain code: its tests and modules public, and with no import of the student's
/// by name, which one missing function would break.
fn callable(source: &str) -> String {
    let Some(tree) = parse(source, &RustGrammar) else {
        return source.to_owned();
    };
    let mut edits = Vec::new();
    walk(&tree, |here, above| {
        let (node, text) = (here.node, text_of(here.node, source));
        let is_in_module = above.iter().all(|holder| {
            matches!(
                holder.node.kind(),
                "source_file" | "mod_item" | "declaration_list"
            )
        });
        let start = node.start_byte();
        match node.kind() {
            "inner_attribute_item" if is_in_module => {
                edits.push((node.byte_range(), String::new()))
            }
            "attribute_item"
                if ["#[test]", "#[cfg(test)]", "#[should_panic", "#[ignore"]
                    .iter()
                    .any(|own| text.starts_with(own)) =>
            {
                edits.push((node.byte_range(), String::new()));
            }
            "function_item" | "mod_item" if is_in_module && !text.starts_with("pub") => {
                edits.push((start..start, "pub ".to_owned()))
            }
            "use_declaration" => edits.extend(as_glob(text).map(|glob| (node.byte_range(), glob))),
            _ => {}
        }
    });
    let mut text = source.to_owned();
    for (range, replacement) in edits.into_iter().rev() {
        text.replace_range(range, &replacement);
    }
    text
}

/// `use a::b::{c, d};` as `use a::b::*;`, unless it is the standard library's or does more than list names.
fn as_glob(declaration: &str) -> Option<String> {
    let words: Vec<_> = RustGrammar
        .tokens(declaration)
        .into_iter()
        .map(|token| token.text)
        .collect();
    let (path, names) = words.split_at(words.iter().rposition(|word| word == "::")?);
    let is_plain = !path
        .iter()
        .any(|word| matches!(&**word, "std" | "core" | "{"))
        && !names.iter().any(|word| matches!(&**word, "as" | "self"));
    is_plain.then(|| format!("{} ::*;", path.join(" ")))
}
