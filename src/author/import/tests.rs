use serde_yaml::Value;

use super::{Imported, NewScenario, classroom, pairs, vpl};
use crate::model::launch::Files;
use crate::text::dialogue::{CaseValues, DialogueTemplate, Matching, Mode};

fn files(names: &[&str]) -> Files {
    let file = |name: &&str| ((*name).to_owned(), name.as_bytes().into());
    names.iter().map(file).collect()
}

fn yaml(imported: &Imported) -> String {
    imported
        .scenarios
        .iter()
        .map(NewScenario::as_item)
        .collect()
}

fn takes(scenario: &NewScenario, output: &str) -> bool {
    let text = scenario.keys["output"].as_str().unwrap();
    let is_exact = scenario.keys.get("match") == Some(&Value::from("exact"));
    let matching = Matching::from(if is_exact {
        Mode::Exact
    } else {
        Mode::Tolerant
    });
    let pattern = DialogueTemplate::pattern(text, &CaseValues::new()).unwrap();
    pattern.matches(output, matching)
}

#[test]
fn each_kind_of_vpl_output_takes_what_vpl_takes() {
    #[rustfmt::skip]
    let rows: &[(&str, &[&str], &[&str])] = &[
        ("3 4", &["3 4\n", "Min: 3\nMax: 4.\n"], &["34", "3 4 5", "-3 4", "3 -4", "13 4", "4 3"]),
        ("mean -2.5", &["Mean: -2.5\n"], &["mean 2.5", "mean -2.55"]),
        ("* 7", &["2 + 5 = 7\n"], &["17", "7 8"]),
        ("3.1416", &["pi is 3.14159\n"], &["3.14", "3.1416 2"]),
        ("hello world", &["Name? Hello, World!\n", "hello\nworld"], &["hello world again", "helloworld", "ohello world"]),
        ("\"a  {{b}}\"", &["a  {{b}}", "a  {{b}}\n"], &["a {{b}}", "A  {{b}}", "> a  {{b}}"]),
        ("*\"Done.\"", &["Working\nDone.\n"], &["done.", "Done. Bye"]),
        ("/^a+b$/im", &["x\nAAB\ny"], &["xaab", "aabx"]),
        ("/[0-9]{2} ms/", &["took 123 ms\n"], &["1 ms", "12 MS"]),
        ("yes\noutput = \"oui\"\noutput = 1", &["Answer: YES\n", "oui\n", "1"], &["eyes", "Oui", "-1"]),
    ];
    for (output, right, wrong) in rows {
        let scenario = &vpl::import(&format!("case = a\noutput = {output}\n")).scenarios[0];
        for printed in *right {
            assert!(takes(scenario, printed), "{output} refuses {printed:?}");
        }
        for printed in *wrong {
            assert!(!takes(scenario, printed), "{output} takes {printed:?}");
        }
    }
}

#[test]
fn a_vpl_case_keeps_its_lines_its_weight_and_its_advice() {
    let imported = vpl::import(
        "Case = Two lines\nFail message = Add them.\nInput = 1\nx = 2\nOutput = 3\nGrade reduction = 30%\n\
         case=Two lines\nprogram arguments = 'a b' c\nexpected exit code = 2\ngrade reduction = 100%\n\
         case = other\nprogram to run = /bin/true\noutput = 1\n",
    );
    let [first, second] = &imported.scenarios[..] else {
        panic!("{}", yaml(&imported));
    };
    assert_eq!(first.keys["input"], "1\nx = 2\n");
    assert_eq!(
        (&first.keys["weight"], &first.keys["hint"]),
        (&30.0.into(), &"Add them.".into())
    );
    assert_eq!(
        (&*second.id, &second.keys["cap"]),
        ("two-lines-2", &"0%".into())
    );
    assert_eq!(second.keys["args"], Value::from(vec!["a b", "c"]));
    assert_eq!(imported.notes.len(), 1);
}

#[test]
fn classroom_commands_give_arguments_and_tests() {
    let json = r#"{"tests": [
        {"name": "Greets", "run": "python3 -u hello.py Al", "output": "Hi Al", "comparison": "exact", "points": 2},
        {"name": "Adds", "run": "pytest -q tests/test_sum.py::test_add", "input": "", "output": "", "points": "3"},
        {"name": "Style", "run": "flake8 | wc -l", "output": "0", "points": null}]}"#;
    let imported = classroom::import(json, &files(&["hello.py", "tests/test_sum.py"])).unwrap();
    let [greets, adds] = &imported.scenarios[..] else {
        panic!("{}", yaml(&imported));
    };
    assert_eq!(greets.keys["args"], Value::from(vec!["Al"]));
    assert_eq!(adds.keys["tests"], "tests/test_sum.py");
    assert_eq!(adds.keys["only"], Value::from(vec!["*test_add"]));
    assert_eq!((imported.files.len(), imported.notes.len()), (1, 1));
}

#[test]
fn each_folder_of_pairs_is_a_scenario_and_a_secret_one_is_hidden() {
    let names = [
        "sample/1.in",
        "sample/1.ans",
        "secret/a.IN",
        "secret/a.OUT",
        "secret/b.in",
        "secret/b.out",
    ];
    let expected = "- id: sample\n  weight: 1\n  io: tests/sample/*.in\n\
                    - id: secret\n  weight: 2\n  hidden: true\n  io: tests/secret/*.in\n";
    assert_eq!(yaml(&pairs::import(&files(&names)).unwrap()), expected);
    assert!(pairs::import(&files(&names[..3])).is_err());
}
