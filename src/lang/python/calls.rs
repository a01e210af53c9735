//! `calls` in Python. The harness is in `assets/`, and its driver is the data that it reads.

use serde_json::{Map, json};
use tree_sitter::Node;

use crate::lang::calls::{Argument, Call, CallHarness, Expected, Notation, Sample, Truth};

/// Drivers load the student's module with it too.
pub const LOADER: (&str, &str) = ("bareme_load.py", include_str!("assets/bareme_load.py"));
/// The first is the one to start.
pub const SCRIPTS: &[(&str, &str)] = &[
    ("bareme_calls.py", include_str!("assets/bareme_calls.py")),
    LOADER,
    ("bareme_show.py", include_str!("assets/bareme_show.py")),
];

static NOTATION: Notation = Notation {
    has_braced_lists: false,
    has_characters: false,
    has_bytes_and_octal: false,
    has_variants: false,
    truth: Truth::ZeroAndOne,
    nulls: &["None"],
};

pub struct PythonCalls;

impl CallHarness for PythonCalls {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn function_keyword(&self) -> Option<&'static str> {
        Some("def")
    }

    fn empty_body(&self, node: Node, _source: &str) -> Option<String> {
        (node.kind() == "function_definition").then(|| "pass".to_owned())
    }

    fn samples(&self, _parameter: &str, sample: &Sample) -> Vec<Argument> {
        let list = Argument {
            text: sample.name.clone(),
            setup: format!("{} = [{}]", sample.name, sample.items),
        };
        vec![
            Argument::plain(sample.number),
            list,
            Argument::plain(format!("{:?}", sample.word)),
        ]
    }

    fn source(&self, calls: &[(usize, &Call)]) -> String {
        let describe = |(case, call): &(usize, &Call)| {
            let computed = match &call.expected {
                Expected::Computed(text) => Some(text),
                _ => None,
            };
            let description = json!({
                "setup": call.setup,
                "call": call.call,
                "computed": computed,
                "raises": matches!(call.expected, Expected::Raises(_)),
                "needs_value": !matches!(call.expected, Expected::AnyValue),
                "watches_output": call.watches_output(),
            });
            (case.to_string(), description)
        };
        json!(calls.iter().map(describe).collect::<Map<_, _>>()).to_string()
    }
}
