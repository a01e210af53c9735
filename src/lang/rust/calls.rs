//! `calls` in Rust. They are a module of the student's crate, and so see its private items.

use tree_sitter::Node;

use crate::lang::calls::{Argument, Call, CallHarness, Expected, Notation, Sample, Truth};
use crate::lang::syntax::text_of;

const HARNESS: &str = "crate::bareme_harness";

static NOTATION: Notation = Notation {
    has_braced_lists: false,
    has_characters: true,
    has_bytes_and_octal: false,
    has_variants: true,
    truth: Truth::NoNumber,
    nulls: &["None"],
};

pub struct RustCalls;

impl CallHarness for RustCalls {
    fn notation(&self) -> &'static Notation {
        &NOTATION
    }

    fn function_keyword(&self) -> Option<&'static str> {
        Some("fn")
    }

    fn empty_body(&self, node: Node, source: &str) -> Option<String> {
        let returned = node.child_by_field_name("return_type");
        let body = match returned.map(|kind| text_of(kind, source)) {
            Some(kind) if kind.split('<').next()?.ends_with("Result") => {
                "{ Ok(Default::default()) }"
            }
            _ => "{ Default::default() }",
        };
        (node.kind() == "function_item").then(|| body.to_owned())
    }

    fn samples(&self, parameter: &str, sample: &Sample) -> Vec<Argument> {
        let Sample {
            name,
            number,
            word,
            items,
        } = sample;
        let kind = parameter
            .split_once(':')
            .map_or("", |(_, kind)| kind.trim());
        let has_floats = kind.contains("f32") || kind.contains("f64");
        let argument = match kind {
            "bool" => Argument::plain(number % 2 == 1),
            "char" => Argument::plain(format!("'{}'", &word[..1])),
            "&str" => Argument::plain(format!("{word:?}")),
            "String" => Argument::plain(format!("String::from({word:?})")),
            "f32" | "f64" => Argument::plain(format!("{number}.0")),
            _ if kind.contains('[') || kind.contains("Vec<") => {
                let items = if has_floats {
                    items.replace(',', ".0,") + ".0"
                } else {
                    (*items).to_owned()
                };
                let borrow = ["&mut ", "&"]
                    .into_iter()
                    .find(|borrow| kind.starts_with(borrow));
                Argument {
                    text: format!("{}{name}", borrow.unwrap_or_default()),
                    setup: format!("let mut {name} = vec![{items}];"),
                }
            }
            _ if kind.starts_with(['i', 'u']) => Argument::plain(number),
            _ => return Vec::new(),
        };
        vec![argument]
    }

    fn source(&self, calls: &[(usize, &Call)]) -> String {
        let (mut code, mut dispatch) = (String::new(), String::new());
        for (case, call) in calls {
            code += &format!("pub fn bareme_{case}() {{\n{}\n}}\n", body(call));
            dispatch += &format!("{case} => bareme_cases::bareme_{case}(),\n");
        }
        format!(
            "extern crate bareme_harness;\nmod bareme_cases {{\nuse super::*;\n\
             use {HARNESS}::{{ByEquality as _, WithoutEquality as _}};\n{code}\n}}\n\
             fn main() {{\nmatch {HARNESS}::case() {{\n{dispatch}_ => {{}}\n}}\n}}\n"
        )
    }
}

fn body(call: &Call) -> String {
    let is_watched = call.watches_output();
    let mark = format!("{HARNESS}::mark_output({is_watched});\n");
    let mut steps = format!("let bareme_value = &({}\n);\n{mark}", call.call);
    let tell = format!("let bareme_shown = {HARNESS}::tell_value(\"value\", bareme_value);\n");
    match &call.expected {
        // Its type need not have `Debug`.
        Expected::AnyValue => {}
        Expected::Raises(_) => {
            steps = format!("{HARNESS}::expect_panic({is_watched}, || {{\n{steps}{tell}}});\n");
        }
        Expected::Computed(expected) => {
            steps += &format!(
                "{tell}let bareme_expected = &({expected}\n);\n\
                 {HARNESS}::of_one_type(bareme_value, bareme_expected);\n\
                 {HARNESS}::cross_check(bareme_shown, {HARNESS}::tell_value(\"expected\", bareme_expected),\n\
                 &|| (&{HARNESS}::Pair(bareme_value, bareme_expected)).bareme_differ());\n"
            );
        }
        Expected::Literal(..) | Expected::Reference => steps += &tell,
    }
    format!("{}\n;{mark}{steps}{HARNESS}::finish();", call.setup)
}
