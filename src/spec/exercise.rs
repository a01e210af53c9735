//! Validates an exercise: its sources, how it is built, and its behaviours.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::reader::Reader;
use super::written::{self, Language, items};
use super::{
    Behaviour, Check, Crate, Exercise, MEMORY_CHECK, Recipe, Repair, Scope, rules, scenario, values,
};
use crate::dialogue::tokens;
use crate::error::Result;
use crate::launch::Limits;
use crate::messages::message;
use crate::sandbox::MIB;

const DEFAULT_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(1),
    memory: 256 * MIB,
    output: MIB as usize,
};

pub fn lower(
    reader: &Reader,
    written: &written::Exercise,
    assignment: &written::Assignment,
) -> Result<Exercise> {
    let reader = &reader.inside(&written.id);
    reader.absorb(&serde_json::to_vec(written).unwrap_or_default());
    let provided = items(&written.provided).iter().map(|path| {
        let name = Path::new(path)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok((name, reader.bytes("provided", path)?.into()))
    });
    let mut exercise = Exercise {
        id: written.id.0.clone(),
        title: written.title.clone(),
        points: reader.blame("points", values::points(&written.points))?,
        bonus: written.bonus.unwrap_or(false),
        recipe: recipe(reader, written)?,
        sources: sources(reader, written)?,
        provided: provided.collect::<Result<_>>()?,
        limits: reader.limits(&written.limits, DEFAULT_LIMITS)?,
        mode: written.mode.unwrap_or_default(),
        free: items(&written.free).to_vec(),
        rules: Vec::new(),
        scenarios: Vec::new(),
        behaviours: written
            .behaviours
            .iter()
            .flatten()
            .map(|one| behaviour(reader, one))
            .collect::<Result<_>>()?,
        memory_check: memory_check(reader, written)?,
        traps: written
            .memory_checks
            .as_ref()
            .is_some_and(|value| !value.eq_ignore_ascii_case("false")),
        fingerprint: blake3::hash(&[]),
    };
    for rule in written.rules.iter().flatten() {
        let language = exercise.language();
        let language = language.ok_or_else(|| {
            reader.error(
                "rules",
                message!("spec-conflict", key = "rules", other = "run"),
            )
        })?;
        exercise.rules.push(rules::lower(reader, rule, language)?);
    }
    for one in written.scenarios.iter().flatten() {
        let reader = &reader.inside(&one.id);
        reader.require(
            one.generate.is_none() || assignment.reference.is_some(),
            "generate",
            message!("spec-needs-reference"),
        )?;
        exercise
            .scenarios
            .push(scenario::lower(reader, one, &exercise)?);
    }
    let checks = exercise.checks();
    reader.distinct_ids(checks.iter().map(|check| &*check.id))?;
    Ok(Exercise {
        fingerprint: reader.take_fingerprint(),
        ..exercise
    })
}

fn sources(reader: &Reader, written: &written::Exercise) -> Result<Vec<String>> {
    let default = match written.language {
        Some(Language::C) => "*.c",
        Some(Language::Rust) => "*.rs",
        None => "*",
    };
    let sources = written
        .source
        .as_ref()
        .map_or_else(|| vec![default.to_owned()], |list| list.0.clone());
    reader.require(!sources.is_empty(), "source", message!("spec-empty-list"))?;
    for pattern in &sources {
        reader.blame(
            "source",
            globset::Glob::new(pattern).map_err(|_| message!("spec-bad-pattern", value = pattern)),
        )?;
    }
    Ok(sources)
}

fn recipe(reader: &Reader, written: &written::Exercise) -> Result<Recipe> {
    let of_c = [
        ("rescue", written.rescue.is_some()),
        ("memory_checks", written.memory_checks.is_some()),
    ];
    let of_rust = [("crates", written.crates.is_some())];
    let of_commands = [
        ("build", written.build.is_some()),
        ("readable", written.readable.is_some()),
    ];
    // `flags: -ansi -pedantic` is a list too.
    let flags = items(&written.flags)
        .iter()
        .flat_map(|flag| shlex::split(flag).unwrap_or(vec![flag.clone()]))
        .collect();
    if let Some(run) = &written.run {
        reader.exclude(
            "run",
            &[&of_c[..], &of_rust, &[("flags", written.flags.is_some())]].concat(),
        )?;
        let words = shlex::split(run).filter(|words| !words.is_empty());
        return Ok(Recipe::Commands {
            build: written.build.as_ref().map(|command| command.0.clone()),
            run: words
                .ok_or_else(|| reader.error("run", message!("spec-bad-command", value = run.0)))?,
            readable: items(&written.readable).iter().map(PathBuf::from).collect(),
        });
    }
    match written.language {
        None => Err(reader.error(
            "language",
            message!("spec-needs-one", keys = ["language", "run"]),
        )),
        Some(Language::Rust) => {
            reader.exclude("language: rust", &[of_c, of_commands].concat())?;
            Ok(Recipe::Rust {
                flags,
                crates: crates(reader, written)?,
            })
        }
        Some(Language::C) => {
            reader.exclude("language: c", &[&of_rust[..], &of_commands].concat())?;
            let Some(rescue) = &written.rescue else {
                return Ok(Recipe::C {
                    flags,
                    repairs: Vec::new(),
                    rescue_rate: 0.0,
                });
            };
            let repairs =
                rescue
                    .allow
                    .clone()
                    .unwrap_or(vec![Repair::Spaces, Repair::C99, Repair::Windows]);
            let rescue_rate = reader
                .optional("rate", &rescue.rate, values::share)?
                .unwrap_or(0.5);
            Ok(Recipe::C {
                flags,
                repairs,
                rescue_rate,
            })
        }
    }
}

fn crates(reader: &Reader, written: &written::Exercise) -> Result<BTreeMap<String, Crate>> {
    let mut crates = BTreeMap::new();
    for (name, value) in written.crates.iter().flatten() {
        reader.distinct_ids([name.as_str()].into_iter())?;
        let allowed = if value.ends_with(".rs") {
            Crate::StandIn(reader.text(name, value)?)
        } else {
            Crate::Registry(
                reader.blame(
                    name,
                    value
                        .parse()
                        .map_err(|_| message!("spec-bad-crate", value = value.0)),
                )?,
            )
        };
        crates.insert(name.clone(), allowed);
    }
    Ok(crates)
}

fn memory_check(reader: &Reader, written: &written::Exercise) -> Result<Option<Check>> {
    let cap = match written
        .memory_checks
        .as_deref()
        .map(str::to_lowercase)
        .as_deref()
    {
        None | Some("false" | "indexes") => return Ok(None),
        Some("true") => 0.75,
        Some(share) => {
            let unknown = message!(
                "spec-bad-choice",
                value = share,
                valid = ["true", "false", "indexes", "75%"]
            );
            reader.blame("memory_checks", values::share(share).or(Err(unknown)))?
        }
    };
    Ok(Some(Check {
        id: MEMORY_CHECK.to_owned(),
        title: Some(message!("memory-check").into()),
        weight: 0.0,
        cap: Some(cap),
        hint: None,
        visibility: Default::default(),
    }))
}

fn behaviour(reader: &Reader, written: &written::Behaviour) -> Result<Behaviour> {
    let reader = reader.inside(&written.id);
    let folded = |list| items(list).iter().flat_map(|word| tokens(word)).collect();
    let (words, numbers) = (written.words.is_some(), written.numbers == Some(true));
    let rest = written.except.is_some() || !(words || numbers);
    let scope = match reader.one_of(&[("words", words), ("numbers", numbers), ("except", rest)])? {
        "words" => Scope::Words(folded(&written.words)),
        "numbers" => Scope::Numbers,
        _ => Scope::Rest {
            except: folded(&written.except),
        },
    };
    Ok(Behaviour {
        check: reader.check(written.common())?,
        scope,
    })
}
