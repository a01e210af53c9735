//! Validates a scenario, and expands its tables and files into cases.

use std::sync::Arc;

use super::reader::Reader;
use super::script::Scripts;
use super::written::{self, Credit, items};
use super::{Case, Check, Domain, Exercise, Generator, Play, Referee, Scenario, Script};
use crate::decode;
use crate::dialogue::{Dialogue, Mode, Pattern, Template, Typed, Variables};
use crate::error::Result;
use crate::lang::Driver;
use crate::launch::{MAX_PINNED, check_line};
use crate::messages::{Message, message};

const MAX_CASES: usize = 10_000;

pub fn lower(
    reader: &Reader,
    written: &written::Scenario,
    exercise: &Exercise,
) -> Result<Scenario> {
    let check = Check {
        all_or_nothing: written.credit == Some(Credit::AllOrNothing),
        ..reader.check(written.common())?
    };
    let rand = written.rand.clone().unwrap_or_default();
    let fits_rand =
        rand.len() <= MAX_PINNED && rand.iter().all(|&draw| i32::try_from(draw).is_ok());
    reader.require(
        fits_rand,
        "rand",
        message!("spec-bad-rand", most = MAX_PINNED),
    )?;
    let exit = written.exit.unwrap_or_default();
    reader.require(
        (0..=255).contains(&exit),
        "exit",
        message!("spec-bad-choice", value = exit, valid = "0..255"),
    )?;
    let files = written.files.iter().flatten().map(|(name, path)| {
        Ok((
            reader.inner_name("files", name)?,
            reader.bytes("files", path)?.into(),
        ))
    });
    let writes = written.writes.iter().flatten().map(|(name, path)| {
        Ok((
            reader.inner_name("writes", name)?,
            Pattern::of_text(&reader.text("writes", path)?),
        ))
    });
    let driver = written.driver.as_ref().map(|name| {
        reader.text("driver", name).map(|source| Driver {
            name: name.0.clone(),
            source,
        })
    });
    let mode = written.mode.unwrap_or(exercise.mode);
    let file_paths = written.files.iter().flatten();
    let file_paths = file_paths.map(|(name, path)| (name.clone(), path.0.clone()));
    Ok(Scenario {
        play: play(reader, written, &check, mode)?,
        check,
        mode,
        file_paths: file_paths.collect(),
        limits: reader.limits(&written.limits, exercise.limits)?,
        seed: written.seed,
        rand,
        files: files.collect::<Result<_>>()?,
        exit: written.exit,
        writes: writes.collect::<Result<_>>()?,
        driver: driver.transpose()?,
    })
}

fn play(reader: &Reader, written: &written::Scenario, check: &Check, mode: Mode) -> Result<Play> {
    let key = reader.one_of(&[
        ("dialogue", written.dialogue.is_some()),
        ("io", written.io.is_some()),
        ("output", written.output.is_some()),
        ("figure", written.figure.is_some()),
        ("referee", written.referee.is_some()),
        ("generate", written.generate.is_some()),
        ("runs", written.runs.is_some()),
    ])?;
    let has_table = matches!(key, "dialogue" | "output");
    reader.exclude(
        key,
        &[
            ("input", written.input.is_some() && key != "output"),
            ("cases", written.cases.is_some() && !has_table),
            ("each", written.each.is_some() && !has_table),
            ("checks", written.checks.is_some() && key != "referee"),
            ("settings", written.settings.is_some() && key != "referee"),
            ("exit", written.exit.is_some() && key == "referee"),
            ("writes", written.writes.is_some() && key == "referee"),
        ],
    )?;
    let args = items(&written.args).to_vec();
    reader.require(
        !args.concat().contains('\0'),
        "args",
        message!("typed-control-character"),
    )?;
    if let Some(generate) = &written.generate {
        return generator(reader, generate, &args).map(Play::Generated);
    }
    if written.referee.is_some() {
        return referee(reader, written, check, args).map(Play::Referee);
    }
    Ok(Play::Cases(if let Some(pattern) = &written.io {
        io_cases(reader, pattern, &args, mode)?
    } else if let Some(runs) = &written.runs {
        let fits = (1..=MAX_CASES).contains(&runs.len());
        reader.require(
            fits,
            "runs",
            message!("spec-too-many-cases", most = MAX_CASES),
        )?;
        runs.iter()
            .zip(1..)
            .map(|(run, number)| run_case(&reader.item("runs", number - 1), written, run, number))
            .collect::<Result<_>>()?
    } else if let Some(file) = &written.figure {
        let figure = reader.text("figure", file)?;
        reader.require(
            !figure.trim().is_empty(),
            "figure",
            message!("spec-empty-file"),
        )?;
        vec![Case {
            name: String::new(),
            args,
            script: Script::Figure(figure),
        }]
    } else {
        table_cases(reader, written, key, &args)?
    }))
}

fn table_cases(
    reader: &Reader,
    written: &written::Scenario,
    key: &str,
    args: &[String],
) -> Result<Vec<Case>> {
    let source = written
        .dialogue
        .as_deref()
        .or(written.output.as_deref())
        .unwrap_or_default();
    let template = reader.blame(key, Template::parse(source))?;
    let case = |row: Variables| {
        let dialogue = reader.blame(key, template.fill(&row).and_then(typeable))?;
        let script = if written.dialogue.is_some() {
            Script::Dialogue(dialogue)
        } else {
            reader.require(
                dialogue.steps.is_empty(),
                key,
                message!("dialogue-input-not-allowed"),
            )?;
            let input = reader.blame(
                "input",
                Template::text(written.input.as_deref().unwrap_or_default(), &row),
            )?;
            Script::Piped {
                input: input.as_bytes().into(),
                output: dialogue.opening,
                bytes: None,
            }
        };
        let args: Vec<_> = args
            .iter()
            .map(|arg| reader.blame("args", Template::text(arg, &row)))
            .collect::<Result<_>>()?;
        reader.require(
            !args.concat().contains('\0'),
            "args",
            message!("typed-control-character"),
        )?;
        // Not the whole row, which would give away the expected answer and tell like failures apart.
        Ok(Case {
            name: row.values().next().cloned().unwrap_or_default(),
            args,
            script,
        })
    };
    rows(reader, written)?.into_iter().map(case).collect()
}

/// A run reads as a scenario of one case.
fn run_case(
    reader: &Reader,
    scenario: &written::Scenario,
    run: &written::Run,
    number: usize,
) -> Result<Case> {
    let written::Run {
        name,
        args,
        dialogue,
        input,
        output,
    } = run.clone();
    let key = reader.one_of(&[
        ("dialogue", dialogue.is_some()),
        ("output", output.is_some()),
    ])?;
    reader.exclude(key, &[("input", input.is_some() && key != "output")])?;
    let args = args.or(scenario.args.clone());
    let alone = written::Scenario {
        dialogue,
        input,
        output,
        ..written::Scenario::default()
    };
    let case = table_cases(reader, &alone, key, items(&args))?.remove(0);
    Ok(Case {
        name: name.map_or(number.to_string(), |name| name.0),
        ..case
    })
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

fn rows(reader: &Reader, written: &written::Scenario) -> Result<Vec<Variables>> {
    let plain = |row: &written::Settings| {
        row.iter()
            .map(|(name, value)| (name.clone(), value.0.clone()))
            .collect()
    };
    let mut rows: Vec<Variables> = written
        .cases
        .as_ref()
        .map_or(vec![Variables::new()], |rows| {
            rows.iter().map(plain).collect()
        });
    // In `{v: 3,5}` YAML ends the value at the comma, and takes the rest for a name without a value.
    let texts = [&written.dialogue, &written.output, &written.input]
        .into_iter()
        .flatten()
        .map(|text| &text.0);
    let texts: Vec<_> = texts.chain(items(&written.args)).collect();
    let is_used = |name: &str| {
        texts.iter().any(|text| {
            text.split("{{")
                .skip(1)
                .any(|hole| hole.trim_start().starts_with(name))
        })
    };
    for (index, row) in rows.iter().enumerate() {
        if let Some((name, _)) = row
            .iter()
            .find(|(name, value)| value.is_empty() && !is_used(name))
        {
            let cause = message!("spec-stray-name", name = name);
            return Err(reader.item("cases", index).error(name, cause));
        }
    }
    reader.require(!rows.is_empty(), "cases", message!("spec-empty-list"))?;
    reader.require(
        rows.len() <= MAX_CASES,
        "cases",
        message!("spec-too-many-cases", most = MAX_CASES),
    )?;
    for (name, values) in written.each.iter().flatten() {
        let domain = reader.under("each").blame(name, Domain::parse(&values.0))?;
        let fits = domain.count().saturating_mul(rows.len() as u128) <= MAX_CASES as u128;
        reader.require(
            fits,
            "each",
            message!("spec-too-many-cases", most = MAX_CASES),
        )?;
        let extend = |row: &Variables, index| {
            row.clone()
                .into_iter()
                .chain([(name.clone(), domain.value(index))])
                .collect()
        };
        rows = rows
            .iter()
            .flat_map(|row| (0..domain.count()).map(|index| extend(row, index)))
            .collect();
    }
    Ok(rows)
}

fn io_cases(reader: &Reader, pattern: &str, args: &[String], mode: Mode) -> Result<Vec<Case>> {
    let names = reader.blame("io", reader.folder.matching(pattern))?;
    reader.require(
        !names.is_empty(),
        "io",
        message!("spec-no-match", value = pattern),
    )?;
    reader.require(
        names.len() <= MAX_CASES,
        "io",
        message!("spec-too-many-cases", most = MAX_CASES),
    )?;
    let case = |name: &String| {
        let stem = stem_of(name);
        let input = test_file(reader, name, mode)?;
        let bytes = test_file(reader, &expected_output_of(name), mode)?;
        let script = Script::Piped {
            input,
            output: Pattern::of_text(&String::from_utf8_lossy(&bytes)),
            bytes: Some(bytes),
        };
        Ok(Case {
            name: stem.rsplit('/').next().unwrap_or(stem).to_owned(),
            args: args.to_vec(),
            script,
        })
    };
    names.iter().map(case).collect()
}

fn stem_of(path: &str) -> &str {
    path.rsplit_once('.')
        .filter(|(_, extension)| !extension.contains('/'))
        .map_or(path, |(stem, _)| stem)
}

/// The file that goes with an input file of `io`.
fn expected_output_of(input: &str) -> String {
    format!("{}.out", stem_of(input))
}

/// A `.in` or a `.out` file. Exact matching compares bytes, so under it they need not be text.
fn test_file(reader: &Reader, name: &str, mode: Mode) -> Result<Arc<[u8]>> {
    let bytes = reader.bytes("io", name)?;
    match decode::text(&bytes) {
        Some(text) => Ok(text.as_bytes().into()),
        None if mode == Mode::Tolerant => {
            Err(reader.error("io", message!("spec-test-not-utf8", name = name)))
        }
        None if decode::has_binary_controls(&bytes) => Ok(bytes.into()),
        None => Ok(decode::without_crlf(&bytes).into()),
    }
}

fn referee(
    reader: &Reader,
    written: &written::Scenario,
    own: &Check,
    args: Vec<String>,
) -> Result<Referee> {
    let names = items(&written.referee);
    reader.require(!names.is_empty(), "referee", message!("spec-empty-list"))?;
    if written.checks.is_some() {
        reader.exclude(
            "checks",
            &[
                ("weight", written.weight.is_some()),
                ("cap", written.cap.is_some()),
            ],
        )?;
    }
    let check = |written: &written::RefereeCheck| {
        let check = reader.inside(&written.id).check(written.common())?;
        Ok(Check {
            visibility: check.visibility.max(own.visibility),
            all_or_nothing: own.all_or_nothing,
            hint: check.hint.or(own.hint.clone()),
            ..check
        })
    };
    let settings = written.settings.clone().unwrap_or_default();
    Ok(Referee {
        scripts: Scripts::load(names, settings, |name| reader.text("referee", name))?,
        checks: written
            .checks
            .iter()
            .flatten()
            .map(check)
            .collect::<Result<_>>()?,
        args,
    })
}

fn generator(reader: &Reader, written: &written::Generate, args: &[String]) -> Result<Generator> {
    let (scenario, reader) = (reader, &reader.under("generate"));
    let key = reader.one_of(&[
        ("type", written.typed.is_some()),
        ("pipe", written.pipe.is_some()),
    ])?;
    let count = written.count.unwrap_or(20);
    reader.require(
        (1..=MAX_CASES).contains(&count),
        "count",
        message!("spec-too-many-cases", most = MAX_CASES),
    )?;
    let domain = |(name, values): (&String, &written::Many)| {
        let domain = Domain::parse(&values.0);
        Ok((name.clone(), reader.under("values").blame(name, domain)?))
    };
    let values: Vec<_> = written.values.iter().map(domain).collect::<Result<_>>()?;
    let sample: Variables = values
        .iter()
        .map(|(name, domain)| (name.clone(), domain.value(0)))
        .collect();
    let template = |reader: &Reader, key, source: &str| {
        reader.blame(
            key,
            Template::text(source, &sample).and(Template::parse(source)),
        )
    };
    Ok(Generator {
        count,
        input: template(
            reader,
            key,
            written
                .typed
                .as_deref()
                .or(written.pipe.as_deref())
                .unwrap_or_default(),
        )?,
        args: args
            .iter()
            .map(|arg| template(scenario, "args", arg))
            .collect::<Result<_>>()?,
        piped: written.pipe.is_some(),
        values,
    })
}
