//! Specs that are validated in memory: nothing here is built or run.

use std::time::Duration;

use super::*;
use crate::model::messages::Lang;

/// A spec of one exercise with these keys, in flow style.
fn spec(keys: &str) -> Result<Assignment> {
    let source = format!(
        "version: 1\nreference: r\nexercises: [{{id: ex, points: 4, language: c, {keys}}}]"
    );
    Assignment::draft(SpecFolder::Bundled("devine".to_owned()), &source)
}

fn exercise(keys: &str) -> Exercise {
    spec(keys).unwrap().exercises.remove(0)
}

#[test]
fn a_table_gives_a_case_for_each_row_and_combination() {
    let exercise = exercise(
        "scenarios: [{id: a, cases: [{x: 1}, {x: 2}], each: {y: [a..b, 007]}, args: ['{{x}}{{y}}'], output: z}]",
    );
    let args: Vec<_> = exercise.scenarios[0]
        .cases()
        .iter()
        .map(|case| &case.args[0])
        .collect();
    assert_eq!(args, ["1a", "1b", "1007", "2a", "2b", "2007"]);
}

#[test]
fn a_scenario_inherits_the_limits_that_it_does_not_set() {
    let exercise = exercise(
        "limits: {cpu: 250ms, memory: 64 Mo}, scenarios: [{id: a, output: z, limits: {cpu: '1,5s'}}]",
    );
    let limits = exercise.scenarios[0].limits;
    assert_eq!(
        (limits.cpu, limits.memory),
        (Duration::from_millis(1500), 64 << 20)
    );
}

#[test]
fn a_check_that_caps_has_no_weight_unless_it_says_so() {
    let exercise = exercise(
        "rules: [{id: a, forbid: goto, cap: 1/4}, {id: b, forbid: goto, cap: 50%, weight: 2}, {id: c, require: loop}]",
    );
    let worth: Vec<_> = exercise
        .checks()
        .iter()
        .map(|check| (check.weight, check.cap))
        .collect();
    assert_eq!(worth, [(0.0, Some(0.25)), (2.0, Some(0.5)), (1.0, None)]);
}

#[test]
fn marking_keys_change_no_verdict_and_the_others_do() {
    let [plain, reweighted, reworded] =
        ["output: y", "output: y, weight: 3, title: Why", "output: n"]
            .map(|keys| exercise(&format!("scenarios: [{{id: a, {keys}}}]")));
    assert_eq!(plain.checks_fingerprint, reweighted.checks_fingerprint);
    assert_ne!(plain.fingerprint, reweighted.fingerprint);
    assert_ne!(plain.checks_fingerprint, reworded.checks_fingerprint);
}

#[test]
fn an_export_without_hidden_checks_keeps_the_worth_of_the_others() {
    let assignment = spec(
        "scenarios: [{id: a, output: shown}, {id: b, output: secret, weight: 3, hidden: true}]",
    )
    .unwrap();
    let mut export = Export::new(&assignment);
    export.remove_hidden_checks();
    let files = export.into_files().unwrap();
    let text = String::from_utf8_lossy(&files[0].1);
    let reread = Assignment::draft(assignment.folder.clone(), &text).unwrap();
    assert_eq!(
        (reread.exercises[0].points, text.contains("secret")),
        (1.0, false)
    );
}

#[test]
fn a_key_that_would_have_no_effect_is_refused() {
    let mut said = String::new();
    for keys in [
        "scenarios: [{id: a, output: z, dialogue: z}]",
        "scenarios: [{id: a, dialogue: z, input: z}]",
        "scenarios: [{id: a, dialogue: z, ends: waiting, exit: 0}]",
        "scenarios: [{id: a, answer: {value: 1}, tolerance: 1%}]",
        "scenarios: [{id: a, generate: {values: {n: 1..3}, type: '{{n}}'}, order: any}]",
        "scenarios: [{id: a, runs: [{output: z}], files: {in: '{{n}}'}}]",
        "rules: [{id: a, forbid: loop, only: true}]",
        "rules: [{id: a, lint: ls, in: main}]",
        "rules: [{id: a, forbid: loop, in: 'f, g'}]",
    ] {
        said += &format!("{keys}\n    {}\n", spec(keys).unwrap_err().say(Lang::En));
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_share_is_read_in_each_spelling_and_never_above_one() {
    for text in ["50%", "50 %", "1/2", "0.5", "0,5"] {
        assert_eq!(values::share(text), Ok(0.5), "{text}");
    }
    for text in ["50", "3/2", "1/0", "0/0", "-1%", "NaN", ""] {
        assert!(values::share(text).is_err(), "{text}");
    }
}

#[test]
fn a_range_as_wide_as_the_integers_is_counted_and_indexed() {
    let domain = Domain::parse(&[format!("{}..{}", i64::MIN, i64::MAX), "x".to_owned()]).unwrap();
    assert_eq!(domain.count(), (1 << 64) + 1);
    assert_eq!(
        [domain.value(domain.simplest()), domain.value(1 << 64)],
        ["0", "x"]
    );
}
