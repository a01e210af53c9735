//! The key that says what kind a scenario is, and the keys that cannot stand beside it.

use super::files;
use super::reader::Reader;
use super::written::Scenario;
use crate::model::error::Result;

pub fn of(reader: &Reader, written: &Scenario) -> Result<&'static str> {
    let key = reader.one_of(&[
        ("dialogue", written.dialogue.is_some()),
        ("io", written.io.is_some()),
        ("output", written.output.is_some()),
        ("output_file", written.output_file.is_some()),
        ("figure", written.figure.is_some()),
        ("referee", written.referee.is_some()),
        ("answer", written.answer.is_some()),
        ("reply", written.reply.is_some()),
        ("draw", written.draw.is_some()),
        ("model", written.model.is_some()),
        ("generate", written.generate.is_some()),
        ("runs", written.runs.is_some()),
        ("calls", written.calls.is_some()),
        ("tests", written.tests.is_some()),
    ])?;
    refuse_misplaced(reader, written, key)?;
    Ok(key)
}

pub fn is_question(key: &str) -> bool {
    matches!(key, "answer" | "reply" | "draw")
}

fn refuse_misplaced(reader: &Reader, written: &Scenario, key: &str) -> Result<()> {
    let is_question = is_question(key);
    let has_input = is_question || matches!(key, "output" | "output_file" | "figure");
    let has_table = has_input || matches!(key, "dialogue" | "calls");
    let is_piped = matches!(key, "output" | "output_file" | "io" | "runs")
        || written
            .generate
            .as_ref()
            .is_some_and(|one| one.pipe.is_some());
    reader.exclude(
        key,
        &[
            ("input", written.input.is_some() && !has_input),
            ("cases", written.cases.is_some() && !has_table),
            ("each", written.each.is_some() && !has_table),
            ("checks", written.checks.is_some() && key != "referee"),
            (
                "settings",
                written.settings.is_some() && !matches!(key, "referee" | "model"),
            ),
            (
                "words",
                written.words.is_some() && !matches!(key, "referee" | "reply"),
            ),
            ("reasons", written.reasons.is_some() && key != "referee"),
            ("exit", written.exit.is_some() && key == "referee"),
            ("writes", written.writes.is_some() && key == "referee"),
            ("order", written.order.is_some() && !is_piped),
            (
                "ends",
                written.ends.is_some() && !matches!(key, "dialogue" | "runs"),
            ),
            (
                "strict",
                written.strict.is_some() && (key == "figure" || is_question),
            ),
            (
                "tolerance",
                written.tolerance.is_some() && (key == "figure" || is_question),
            ),
        ],
    )?;
    if matches!(key, "calls" | "tests") {
        let keys = [
            ("driver", written.driver.is_some()),
            ("args", written.args.is_some()),
            ("exit", written.exit.is_some()),
            ("writes", written.writes.is_some()),
            ("strict", written.strict.is_some()),
        ];
        reader.exclude(key, &keys)?;
    }
    if written.ends.is_some() {
        let keys = [
            ("exit", written.exit.is_some()),
            ("writes", written.writes.is_some()),
        ];
        reader.exclude("ends: waiting", &keys)?;
    }
    if !has_table || is_question || key == "calls" {
        files::refuse_values(reader, written)?;
    }
    Ok(())
}
