//! Expands a scenario's table, runs or test files into cases.

use std::sync::Arc;

use super::kind::Lowering;
use super::reader::SpecReader;
use super::written::{self, items};
use super::{Case, Domain, Figure, Play, Script, files};
use crate::model::error::Result;
use crate::model::launch::check_line;
use crate::model::messages::{Message, message};
use crate::text::decode;
use crate::text::dialogue::{CaseValues, Dialogue, DialogueTemplate, Matching, Pattern, Typed};

const MAX_CASES: usize = 10_000;

pub fn require_count(reader: &SpecReader, key: &str, count: usize) -> Result<()> {
    let cause = message!("spec-too-many-cases", most = MAX_CASES);
    reader.require((1..=MAX_CASES).contains(&count), key, cause)
}

/// A case for each row, of a scenario that has a `dialogue`, an `output`, an `output_file`, a `figure`,
/// or none of them and so any output.
pub fn lower_table(scenario: &Lowering) -> Result<Play> {
    of_table(scenario.reader, scenario.written, scenario.matching).map(Play::Cases)
}

fn of_table(
    reader: &SpecReader,
    written: &written::Scenario,
    matching: Matching,
) -> Result<Vec<Case>> {
    let key = if written.dialogue.is_some() {
        "dialogue"
    } else {
        "output"
    };
    let source = written.dialogue.as_deref().or(written.output.as_deref());
    let template = reader.blame(key, DialogueTemplate::parse(source.unwrap_or("{{...}}")))?;
    let mut cases = Vec::new();
    for row in rows(reader, written)? {
        let transcript = reader.blame(key, template.fill(&row).and_then(typeable))?;
        let script = script(reader, written, transcript, &row, matching)?;
        let mut args = Vec::new();
        for arg in items(&written.args) {
            args.push(reader.blame("args", DialogueTemplate::text(arg, &row))?);
        }
        let cause = message!("typed-control-character");
        reader.require(!args.concat().contains('\0'), "args", cause)?;
        let given = files::of_case(reader, "files", &written.files, &row)?;
        let expected = files::of_case(reader, "writes", &written.writes, &row)?;
        cases.push(Case {
            // Not the whole row, which would give away the expected answer and tell like failures apart.
            name: row.values().next().cloned().unwrap_or_default(),
            args,
            files: files::given(reader, &given)?,
            tree: files::given_tree(reader, &given)?,
            env: files::variables(reader, files::of_case(reader, "env", &written.env, &row)?)?,
            writes: files::expected(reader, &expected)?,
            trees: files::expected_trees(reader, &expected)?,
            errors: errors(reader, written, &row)?,
            script,
        });
    }
    Ok(cases)
}

fn errors(
    reader: &SpecReader,
    written: &written::Scenario,
    row: &CaseValues,
) -> Result<Option<Pattern>> {
    let pattern = written
        .stderr
        .as_ref()
        .map(|text| DialogueTemplate::pattern(text, row));
    reader.blame("stderr", pattern.transpose())
}

/// `transcript` is the scenario's `dialogue` or `output`, filled with this row.
fn script(
    reader: &SpecReader,
    written: &written::Scenario,
    mut transcript: Dialogue,
    row: &CaseValues,
    matching: Matching,
) -> Result<Script> {
    if written.dialogue.is_some() {
        reader.exclude("dialogue", &[("order", matching.any_order)])?;
        transcript.ends_waiting = written.ends.is_some();
        return Ok(Script::Dialogue(transcript));
    }
    let input = written.input.as_deref().unwrap_or_default();
    let input = reader.blame("input", DialogueTemplate::text(input, row))?;
    if let Some(path) = &written.figure {
        let path = files::filled(reader, "figure", path, row)?;
        return figure(reader, &path, &input).map(Script::Figure);
    }
    reader.exclude("output", &[("ends", written.ends.is_some())])?;
    let input = input.as_bytes().into();
    if let Some(path) = &written.output_file {
        let path = files::filled(reader, "output_file", path, row)?;
        let expected = test_file(reader, "output_file", &path, matching)?;
        return Ok(piped(input, expected));
    }
    let cause = message!("dialogue-input-not-allowed");
    reader.require(transcript.steps.is_empty(), "output", cause)?;
    Ok(Script::Piped {
        input,
        output: transcript.opening,
        bytes: None,
    })
}

fn figure(reader: &SpecReader, path: &str, input: &str) -> Result<Figure> {
    let picture = reader.text("figure", path)?;
    let cause = message!("spec-empty-file");
    reader.require(!picture.trim().is_empty(), "figure", cause)?;
    for line in input.lines() {
        reader.blame("input", check_line(line))?;
    }
    let typed = input.lines().map(str::to_owned).collect();
    Ok(Figure { picture, typed })
}

/// Each run reads as a scenario of one case.
pub fn lower_runs(lowering: &Lowering) -> Result<Play> {
    let &Lowering {
        reader,
        written: scenario,
        matching,
        ..
    } = lowering;
    let runs = scenario.runs.as_deref().unwrap_or_default();
    require_count(reader, "runs", runs.len())?;
    let mut cases = Vec::new();
    for (index, run) in runs.iter().cloned().enumerate() {
        let reader = &reader.item("runs", index);
        let key = reader.one_of(&[
            ("dialogue", run.dialogue.is_some()),
            ("output", run.output.is_some()),
            ("output_file", run.output_file.is_some()),
        ])?;
        reader.exclude(key, &[("input", run.input.is_some() && key == "dialogue")])?;
        let alone = written::Scenario {
            dialogue: run.dialogue,
            input: run.input,
            output: run.output,
            output_file: run.output_file,
            args: run.args.or(scenario.args.clone()),
            ends: scenario.ends,
            ..written::Scenario::default()
        };
        let name = run.name.map_or((index + 1).to_string(), |name| name.0);
        for case in of_table(reader, &alone, matching)? {
            let name = name.clone();
            cases.push(Case { name, ..case });
        }
    }
    Ok(Play::Cases(cases))
}

/// Refuses a dialogue that a terminal could not deliver as written.
pub fn typeable(dialogue: Dialogue) -> Result<Dialogue, Message> {
    for (typed, _) in &dialogue.steps {
        if let Typed::Line(line) = typed {
            check_line(line)?;
        }
    }
    Ok(dialogue)
}

/// The rows of `cases`, each with every combination of `each`.
pub fn rows(reader: &SpecReader, written: &written::Scenario) -> Result<Vec<CaseValues>> {
    let plain = |row: &written::Settings| -> CaseValues {
        let values = row
            .iter()
            .map(|(name, value)| (name.clone(), value.0.clone()));
        values.collect()
    };
    let mut rows = match &written.cases {
        Some(rows) => rows.iter().map(plain).collect(),
        None => vec![CaseValues::new()],
    };
    reader.require(!rows.is_empty(), "cases", message!("spec-empty-list"))?;
    require_count(reader, "cases", rows.len())?;
    refuse_stray_names(reader, written, &rows)?;
    for (name, values) in written.each.iter().flatten() {
        let domain = reader.under("each").blame(name, Domain::parse(&values.0))?;
        let count = usize::try_from(domain.count()).unwrap_or(usize::MAX);
        require_count(reader, "each", count.saturating_mul(rows.len()))?;
        let mut combined = Vec::new();
        for row in rows {
            for index in 0..domain.count() {
                let mut row = row.clone();
                row.insert(name.clone(), domain.value(index));
                combined.push(row);
            }
        }
        rows = combined;
    }
    Ok(rows)
}

/// In `{v: 3,5}` YAML ends the value at the comma, and takes the rest for a name without a value.
fn refuse_stray_names(
    reader: &SpecReader,
    written: &written::Scenario,
    rows: &[CaseValues],
) -> Result<()> {
    let texts = serde_json::to_string(written).unwrap_or_default();
    let holes: Vec<_> = texts.split("{{").skip(1).map(str::trim_start).collect();
    for (index, row) in rows.iter().enumerate() {
        for (name, value) in row {
            if value.is_empty() && !holes.iter().any(|hole| hole.starts_with(name)) {
                let cause = message!("spec-stray-name", name = name);
                return Err(reader.item("cases", index).error(name, cause));
            }
        }
    }
    Ok(())
}

/// A case for each `.in` file, with the `.out` beside it.
pub fn lower_files(scenario: &Lowering) -> Result<Play> {
    let &Lowering {
        reader,
        written,
        matching,
        ..
    } = scenario;
    let (pattern, args) = (
        written.io.as_deref().unwrap_or_default(),
        items(&written.args),
    );
    let paths = reader.blame("io", reader.folder.matching(pattern))?;
    reader.require(
        !paths.is_empty(),
        "io",
        message!("spec-no-match", value = pattern),
    )?;
    require_count(reader, "io", paths.len())?;
    let mut cases = Vec::new();
    for path in &paths {
        let stem = stem_of(path);
        let input = test_file(reader, "io", path, matching)?;
        let expected = test_file(reader, "io", &format!("{stem}.out"), matching)?;
        let name = stem.rsplit('/').next().unwrap_or(stem).to_owned();
        cases.push(Case {
            errors: errors(reader, written, &CaseValues::new())?,
            ..Case::new(name, args.to_vec(), piped(input, expected))
        });
    }
    Ok(Play::Cases(cases))
}

fn stem_of(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .map_or(path, |(stem, _)| stem)
}

/// An input or an expected output. Exact matching compares bytes, so under it they need not be text.
fn test_file(reader: &SpecReader, key: &str, path: &str, matching: Matching) -> Result<Arc<[u8]>> {
    let bytes = reader.bytes(key, path)?;
    match decode::text(&bytes) {
        Some(text) => Ok(text.as_bytes().into()),
        None if !matching.is_exact() => {
            Err(reader.error(key, message!("spec-test-not-utf8", name = path)))
        }
        None if decode::has_binary_controls(&bytes) => Ok(bytes),
        None => Ok(decode::without_crlf(&bytes).into()),
    }
}

fn piped(input: Arc<[u8]>, expected: Arc<[u8]>) -> Script {
    Script::Piped {
        input,
        output: Pattern::of_text(&decode::output(&expected)),
        bytes: Some(expected),
    }
}
