//! The composite action, and the linters' word on every workflow and script that is shipped.

use std::fs;

use super::*;
use crate::support::{BAREME, repository};

fn action() -> Value {
    serde_yaml::from_str(&fs::read_to_string(repository().join("action.yml")).unwrap()).unwrap()
}

#[test]
fn the_action_passes_its_inputs_on_and_sets_its_outputs() {
    let desk = course(SQUARE);
    let action = action();
    let given = serde_json::json!({
        "assignment": "spec", "path": "work", "exercises": "double", "min-score": "40%", "binary": BAREME,
        "reports": "junit=my report.xml\njson=$(echo r).json\n"
    });
    let step = action["runs"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|step| step["id"] == "check")
        .unwrap();
    let mut command = desk.command("bash");
    command
        .args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()])
        .env("GITHUB_OUTPUT", "outputs");
    for (variable, expression) in step["env"].as_object().unwrap() {
        let input = expression
            .as_str()
            .unwrap()
            .trim_start_matches("${{ inputs.")
            .trim_end_matches(" }}");
        command.env(
            variable,
            given[input]
                .as_str()
                .or(action["inputs"][input]["default"].as_str())
                .unwrap(),
        );
    }
    assert_eq!(finished(command.output().unwrap()).0, 0);
    assert!(desk.path("my report.xml").exists() && desk.path("$(echo r).json").exists());
    for output in action["outputs"].as_object().unwrap().keys() {
        assert!(
            desk.read("outputs").contains(&format!("{output}=")),
            "{output}"
        );
    }
}

#[test]
#[ignore = "needs actionlint and shellcheck, which .ci/run installs"]
fn workflows_and_scripts_pass_their_linters() {
    let desk = Desk::new();
    let action = action();
    let scripts = action["runs"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|step| step["run"].as_str());
    desk.write("action.sh", scripts.collect::<Vec<_>>().join("\n"));
    let linters = r#"actionlint .github/workflows/*.yml && shellcheck -s bash .github/*.sh src/author/platform/templates/*.sh "$0""#;
    let mut command = desk.command("bash");
    command
        .current_dir(repository())
        .args(["-c", linters])
        .arg(desk.path("action.sh"));
    assert_eq!(finished(command.output().unwrap()), (0, String::new()));
}
