use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::messages::Lang;
use crate::spec::written;

fn lists(source: &str) -> BTreeMap<String, Vec<String>> {
    from_str(source, "a.yaml").unwrap()
}

#[test]
fn a_scalar_stays_as_it_was_typed() {
    let read = lists("a: [007, no, 1.10, 1e3, True, null, ~, 0x1F]");
    assert_eq!(
        read["a"],
        ["007", "no", "1.10", "1e3", "True", "null", "~", "0x1F"]
    );
}

#[test]
fn what_common_parsers_forgive_is_read() {
    assert_eq!(lists("a: [+, -, é, -]")["a"], ["+", "-", "é", "-"]);
    assert_eq!(lists("a: [\nb,\n\"c\nd\"\n]")["a"], ["b", "c d"]);
    assert_eq!(lists("a:\n- |\n  b")["a"], ["b"]);
    assert_eq!(lists("---\na:\n...\n")["a"], [""; 0]);
}

#[test]
fn an_alias_gives_its_anchors_value() {
    assert_eq!(lists("a: &x [b, c]\nd: *x")["d"], ["b", "c"]);
}

#[test]
fn a_key_is_found_by_ids_and_not_by_its_looks() {
    let source = "list:\n- id: a\n  text: >\n    - id: 007\n  cases: [{id: 007}]\n- id: 007\n  inner:\n    key:\n      - b\n";
    let root = parse(source, "a.yaml").unwrap();
    let item = || PathStep::Id {
        id: "007".to_owned(),
        repeat: 0,
    };
    let key = |name: &str| PathStep::Key(name.to_owned());
    assert_eq!(root.line_of(&[item(), key("key")]), 8);
    assert_eq!(root.line_of(&[item(), key("key"), PathStep::Item(0)]), 9);
    assert_eq!(root.line_of(&[item(), key("absent")]), 6);
    assert_eq!(root.folded_lines("text"), [3]);
}

#[test]
fn each_mistake_is_worded_with_its_remedy() {
    let mut said = String::new();
    for lines in [
        "wieght: 2",
        "Output-File: a",
        "stdin: a",
        "expected: a",
        "points: 2",
        "timeout: 2",
        "cpu: 2",
        "language: c",
        "reference: a",
        "zebra: 1",
        "limits: {disk: 1}",
        "limits: 1s",
        "seed: soon",
        "rand: 5",
        "match: Exact",
        "match: loose",
        "input: [[5]]",
        "input: {{n}}",
        "io: *.in",
        "output: \"a\" b",
        "title: Part 1: input",
        "id: again",
        "args: [a",
        "args: [a\n    output: b",
        "title: 'L'été'",
        "input: \"a\n    exit: 0\n    output: \"b\"",
        "output: |\n      a\n      \u{1b}[0m",
        "title: a\n\toutput: b",
        "output: a\n---\nversion: 1",
    ] {
        let source = format!(
            "version: 1\nexercises:\n- id: a\n  points: 1\n  scenarios:\n  - id: b\n    {lines}\n"
        );
        let error = from_str::<written::Assignment>(&source, "a.yaml").unwrap_err();
        said += &format!("{lines}\n    {}\n", error.say(Lang::En));
    }
    insta::assert_snapshot!(said);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Exports are written by one library and read by another.
    #[test]
    fn what_is_written_is_read_back(texts in prop::collection::vec("[-a1 :#'\"\\[\\]{},!&*|>~é\t\n\r\u{85}\u{a0}\u{2028}\u{feff}]{0,12}", 0..4)) {
        let written = BTreeMap::from([("a".to_owned(), texts)]);
        prop_assert_eq!(lists(&to_string(&written)), written);
    }
}
