//! Validates a scenario.

use super::reader::Reader;
use super::script::Scripts;
use super::written::{self, Credit, items};
use super::{Check, Domain, Exercise, Generator, Play, Referee, Scenario, cases, files, matching};
use super::{functions, kind, model, question};
use crate::lang::Driver;
use crate::model::error::Result;
use crate::model::launch::MAX_PINNED;
use crate::model::messages::message;
use crate::text::dialogue::{Matching, Template, Variables};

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
    let driver = written.driver.as_ref().map(|name| {
        reader.text("driver", name).map(|source| Driver {
            name: name.0.clone(),
            source: source.into(),
            is_harness: false,
        })
    });
    let (strict, tolerance) = (&written.strict, &written.tolerance);
    let matching = Matching {
        any_order: written.order.is_some(),
        ..matching::lower(reader, exercise.matching, written.mode, strict, tolerance)?
    };
    let file_paths = files::shared(&written.files);
    Ok(Scenario {
        play: play(reader, written, exercise, &check, matching)?,
        check,
        matching,
        limits: reader.limits(&written.limits, exercise.limits)?,
        seed: written.seed,
        rand,
        files: files::given(reader, &file_paths)?,
        file_paths,
        exit: written.exit,
        writes: files::expected(reader, &files::shared(&written.writes))?,
        driver: driver.transpose()?,
    })
}

fn play(
    reader: &Reader,
    written: &written::Scenario,
    exercise: &Exercise,
    check: &Check,
    matching: Matching,
) -> Result<Play> {
    let key = kind::of(reader, written)?;
    if let Some(suite) = functions::lower(reader, written, exercise)? {
        return Ok(Play::Functions(suite));
    }
    let args = items(&written.args).to_vec();
    reader.require(
        !args.concat().contains('\0'),
        "args",
        message!("typed-control-character"),
    )?;
    if let Some(generate) = &written.generate {
        return generator(reader, generate, &args).map(Play::Generated);
    }
    if kind::is_question(key) {
        return question::lower(reader, written, &cases::rows(reader, written)?)
            .map(Play::Questions);
    }
    if let Some(model) = &written.model {
        let settings = written.settings.clone().unwrap_or_default();
        return model::lower(reader, model, settings, args).map(Play::Model);
    }
    if written.referee.is_some() {
        return referee(reader, written, check, args).map(Play::Referee);
    }
    if let Some(pattern) = &written.io {
        return cases::of_files(reader, pattern, &args, matching).map(Play::Cases);
    }
    if let Some(runs) = &written.runs {
        return cases::of_runs(reader, written, runs, matching).map(Play::Cases);
    }
    cases::of_table(reader, written, matching).map(Play::Cases)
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
        words: question::word_lists(reader, &written.words)?.into(),
        reasons: written.reasons.clone().unwrap_or_default().into(),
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
    cases::require_count(reader, "count", count)?;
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
