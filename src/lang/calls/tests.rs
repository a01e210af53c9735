use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Likeness::{Different, Same, Unproved};
use super::names::Defined;
use super::{CallHarness, ExpectedFrom, Likeness, Terms, Value};
use crate::lang::{Language, named};

fn language(name: &str) -> &'static dyn Language {
    named(name).unwrap()
}

fn harness(name: &str) -> &'static dyn CallHarness {
    language(name).calls().unwrap()
}

fn compare(name: &str, printed: &str, expected: &str, origin: ExpectedFrom) -> Likeness {
    let notation = harness(name).notation();
    let expected = match origin {
        ExpectedFrom::Spec => Value::literal(expected, notation).expect(expected),
        _ => Value::printed(expected, notation),
    };
    let terms = Terms {
        notation,
        origin,
        tolerance: None,
        is_single_precision: false,
    };
    Value::printed(printed, notation).compare(&expected, terms)
}

fn all_are(likeness: Likeness, origin: ExpectedFrom, rows: &[(&str, &str, &str)]) {
    for (name, printed, expected) in rows {
        let found = compare(name, printed, expected, origin);
        assert_eq!(found, likeness, "{printed} and {expected}");
    }
}

#[test]
fn a_value_is_the_same_however_it_is_written() {
    #[rustfmt::skip]
    all_are(Same, ExpectedFrom::Spec, &[
        ("c", "255", "0xFFu"),
        ("c", "97", "'a'"),
        ("c", "2", "true"),
        ("c", "NULL", "0"),
        ("c", "0.30000000000000004", "3e-1"),
        ("c", "56.00000000000001", "56"),
        ("c", "1e-17", "0"),
        ("c", r#""é\n""#, r#""\xc3\xa9\012""#),
        ("c", "&{.x = 1, .y = 2}", "{1, 2}"),
        ("c", "{.x = 1, .y = 2}", "{.y = 2, .x = 1}"),
        ("c", "&{.x = 1}", "@"),
        ("cpp", "unordered{2, 1}", "{1, 2}"),
        ("rust", "[Some(-1), None]", "vec![Some(-1i32), None]"),
        ("rust", "Ok(Point { x: 1.0, y: 2.0 })", "Ok(geo::Point { y: 2., x: 1.0 })"),
        ("rust", r#"{"b": 2, "a": 1}"#, r#"{"a": 1, "b": 2}"#),
        ("python", "(1, {'a': [2.0]})", r#"(True, {"a": [2]})"#),
        ("python", "nan", "nan"),
        ("python", "complex(-1.0, 1.2e-16)", "-1"),
        ("python", "{(0.30000000000000004, 'a'), (0.3, 'b')}", "{(0.3, 'a'), (0.3, 'b')}"),
        ("python", "{16777217, 16777216}", "{16777216, 16777217}"),
        ("python", "Point(x=1, y=2)", "= Point(y=2, x=1)"),
    ]);
}

#[test]
fn other_values_differ() {
    #[rustfmt::skip]
    all_are(Different, ExpectedFrom::Spec, &[
        ("c", "@1", "NULL"),
        ("c", "void", "0"),
        ("c", r#""6""#, "6"),
        ("c", r#""\351""#, r#""\350""#),
        ("c", "1000000001", "1000000000"),
        ("c", "1.0e300", "INFINITY"),
        ("rust", "Some(1)", "1"),
        ("rust", "1", "true"),
        ("python", "5", "True"),
        ("python", "[1, 2]", "(1, 2)"),
        ("python", "{1, 1}", "{1, 2}"),
        ("python", "{(1, 2)}", "{1: 2}"),
        ("python", "None", "0"),
        ("python", "0", "6.674e-11"),
        ("python", "0.0", "1e-15"),
        ("python", "1000000000.1", "1000000000"),
        ("python", "9007199254740992.0", "9007199254740993"),
        ("python", "1e+40", "10000000000000000000000000000000000000000"),
        ("python", "-10000000000000000000000000000000000000001", "-10000000000000000000000000000000000000000"),
    ]);
}

#[test]
fn what_cannot_be_seen_whole_is_never_the_same() {
    #[rustfmt::skip]
    all_are(Unproved, ExpectedFrom::Reference, &[
        ("c", "{.data = @10, .size = 2}", "{.data = @10, .size = 2}"),
        ("cpp", "{<object>}", "{<object>}"),
        ("rust", "Stack { size: 1, .. }", "Stack { size: 1, .. }"),
        ("python", "Stack(top=1)", "Stack(items=[1])"),
        ("python", "0.0", "5.551115123125783e-17"),
    ]);
    let empty = [("python", "Ratio(<empty>)", "Ratio(<empty>)")];
    all_are(Unproved, ExpectedFrom::SameRun, &empty);
    let beside = [("c", "{.data = @10, .size = 1}", "{.data = @10, .size = 2}")];
    all_are(Different, ExpectedFrom::Reference, &beside);
}

#[test]
fn the_last_part_of_a_deep_value_counts() {
    let nested = |last| format!("{}{last}{}", "N(next=".repeat(50_000), ")".repeat(50_000));
    let against_one = |last| compare("python", &nested(last), &nested(1), ExpectedFrom::Reference);
    assert_eq!([against_one(1), against_one(2)], [Same, Different]);
}

#[test]
fn an_expression_is_no_literal() {
    for (name, written) in [
        ("c", "1 + 2"),
        ("c", "RED"),
        ("c", "1e-3-1"),
        ("c", "&v[2]"),
        ("rust", "i32::MAX"),
        ("rust", "Point::new(1)"),
        ("rust", "2f64.sqrt()"),
        ("python", "Point(1)"),
        ("python", "2j"),
    ] {
        let notation = harness(name).notation();
        assert_eq!(Value::literal(written, notation), None, "{written}");
    }
}

#[test]
fn a_statement_or_a_method_is_no_function_of_the_reference() {
    let source = "struct S { int max() { return 0; } };\nS::S() : size(0) { for (;;) {} }\nint own() { return 1; }";
    let defined = Defined::in_code([source], language("cpp").grammar().unwrap(), None);
    let found = ["max", "size", "for", "own"].map(|name| defined.has_function(name));
    assert_eq!(found, [false, false, false, true]);
}

#[test]
fn only_a_definition_answers_for_a_name() {
    for (name, source, lacks) in [
        ("c", "int max(int a, int b) { return a; }", false),
        ("c", "max(a, b) int a, b; { return a; }", false),
        ("c", "#define max(a, b) a", false),
        ("c", "int max(int, int);\nint f() {\n int max = 0; }", true),
        (
            "rust",
            "use std::cmp::max;\nfn f() { if 1 > max(1, 2) {} }",
            true,
        ),
        ("python", "max = lambda a, b: a", false),
        ("python", "max = 0\nif max(1, 2): pass", true),
    ] {
        let (grammar, keyword) = (language(name).grammar(), harness(name).function_keyword());
        let defined = Defined::in_code([source], grammar.unwrap(), keyword);
        assert_eq!(defined.lacks("max"), lacks, "{source}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_is_printed_is_not_different_from_itself(text in r#"[-\[\](){},:=@&<>'"\\ 0-9a-fxué.]{0,24}"#) {
        for name in ["c", "rust", "python"] {
            prop_assert_ne!(compare(name, &text, &text, ExpectedFrom::SameRun), Different);
        }
    }

    #[test]
    fn a_set_is_the_same_in_any_order(items in prop::collection::vec(r"-?[1-9]{1,20}(\.5)?|'[ab]'|None|\([1-3], [1-3]\)", 0..30)) {
        let backwards: Vec<_> = items.iter().rev().cloned().collect();
        let [one, other] = [items, backwards].map(|items| format!("{{{}}}", items.join(", ")));
        prop_assert_eq!(compare("python", &one, &other, ExpectedFrom::Spec), Same);
    }
}
