//! Function tests in Python. The harness is `assets/runner.py`, and this is the data that it reads.

use serde_json::{Map, json};

use super::PythonGrammar;
use crate::lang::functions::{Call, Expected, Item, Suite, Test, TestFile};
use crate::lang::syntax::{parse, text_of, walk};

/// Each `test_*` is a test, at the top level or in a class.
pub fn test_file(source: String) -> Option<TestFile> {
    let tree = parse(&source, &PythonGrammar)?;
    let mut file = TestFile::default();
    walk(&tree, |here, above| {
        let name_of = |node: tree_sitter::Node| {
            Some(text_of(node.child_by_field_name("name")?, &source).to_owned())
        };
        let is_nested = above
            .iter()
            .any(|holder| holder.node.kind() == "function_definition");
        if here.node.kind() == "function_definition"
            && !is_nested
            && let Some(name) = name_of(here.node).filter(|name| name.starts_with("test"))
        {
            let holders = above.iter().map(|holder| holder.node).chain([here.node]);
            file.tests.push(Test {
                item: file.items.len(),
                path: holders.filter_map(name_of).collect(),
                panics_with: None,
            });
            let range = here.node.byte_range();
            file.items.push(Item { name, range });
        }
    });
    Some(TestFile { source, ..file })
}

pub fn cases(suite: &Suite, cases: &[usize]) -> String {
    let mut described = Map::new();
    for &case in cases {
        let description = match suite {
            Suite::Calls(calls) => call(&calls[case]),
            Suite::Tests(file) => json!({"path": file.tests[case].path}),
        };
        described.insert(case.to_string(), description);
    }
    let source = match suite {
        Suite::Calls(_) => "",
        Suite::Tests(file) => &file.source,
    };
    json!({"source": source, "cases": described}).to_string()
}

fn call(
    Call {
        setup,
        call,
        expected,
    }: &Call,
) -> serde_json::Value {
    let computed = match expected {
        Expected::Computed(text) => Some(text),
        _ => None,
    };
    let raises = matches!(expected, Expected::Raises(_));
    json!({"setup": setup, "call": call, "computed": computed, "raises": raises})
}
