//! Validates an exercise: its sources, how it is built, and its behaviours.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::reader::SpecReader;
use super::written::{self, items};
use super::{
    Behaviour, Check, Exercise, Scenario, Scope, fingerprint, matching, rules, scenario, values,
};
use crate::lang::{self, Allowance, Commands, Crate, Key, Language, Recipe};
use crate::model::error::Result;
use crate::model::launch::Limits;
use crate::model::messages::{Message, message};
use crate::model::source::{is_pattern, name_of};
use crate::text::decode;
use crate::text::dialogue::{Matching, tokens};

const DEFAULT_CAP: f64 = 0.75;
const DEFAULT_RESCUE_RATE: f64 = 0.5;

pub fn lower(
    reader: &SpecReader,
    written: &written::Exercise,
    assignment: &written::Assignment,
) -> Result<Exercise> {
    let reader = &reader.inside(&written.id);
    reader.absorb(fingerprint::without_marking(written).as_bytes());
    let sources = sources(reader, written)?;
    let rescue_rate = written.rescue.as_ref().map_or(&None, |rescue| &rescue.rate);
    let mut exercise = Exercise {
        id: written.id.0.clone(),
        title: written.title.clone(),
        points: reader.blame("points", values::points(&written.points))?,
        bonus: written.bonus.unwrap_or(false),
        recipe: recipe(reader, written, &sources)?,
        sources,
        rescue_rate: reader
            .under("rescue")
            .optional("rate", rescue_rate, values::share)?
            .unwrap_or(DEFAULT_RESCUE_RATE),
        limits: reader.limits(&written.limits, Limits::default())?,
        matching: matching::lower(
            reader,
            Matching::default(),
            written.mode,
            &written.strict,
            &written.tolerance,
        )?,
        free: items(&written.free).to_vec(),
        rules: Vec::new(),
        scenarios: Vec::new(),
        behaviours: Vec::new(),
        memory_check: capping_check(
            reader,
            "memory_checks",
            &written.memory_checks,
            "memory",
            message!("memory-check"),
        )?,
        leak_check: capping_check(
            reader,
            "leak_checks",
            &written.leak_checks,
            "leaks",
            message!("leak-check"),
        )?,
        race_check: capping_check(
            reader,
            "race_checks",
            &written.race_checks,
            "races",
            message!("race-check"),
        )?,
        warning_check: capping_check(
            reader,
            "warnings",
            &written.warnings,
            "warnings",
            message!("warning-check"),
        )?,
        fingerprint: blake3::hash(&[]),
        checks_fingerprint: blake3::hash(&[]),
    };
    for one in written.behaviours.iter().flatten() {
        exercise.behaviours.push(behaviour(reader, one)?);
    }
    for rule in written.rules.iter().flatten() {
        let grammar = exercise.recipe.language.grammar();
        exercise.rules.push(rules::lower(reader, rule, grammar)?);
    }
    for one in written.scenarios.iter().flatten() {
        let reader = &reader.inside(&one.id);
        reader.require(
            one.generate.is_none() || assignment.reference.is_some(),
            "generate",
            message!("spec-needs-reference"),
        )?;
        reader.require(
            one.rand.is_none() || exercise.recipe.language.takes(Key::Rand, &exercise.sources),
            "rand",
            message!("spec-rand-only-c"),
        )?;
        let keys = [
            ("driver", Key::Driver, one.driver.is_some()),
            ("calls", Key::Functions, one.calls.is_some()),
        ];
        require_support(reader, exercise.recipe.language, &exercise.sources, &keys)?;
        let scenario = scenario::lower(reader, one, &exercise)?;
        let has_answers = !scenario.needs_reference() || assignment.reference.is_some();
        reader.require(has_answers, "calls", message!("spec-call-needs-reference"))?;
        exercise.scenarios.push(scenario);
    }
    reader.distinct_ids(exercise.checks().iter().map(|check| &*check.id))?;

    let scenarios = &exercise.scenarios;
    exercise.recipe.has_drivers = scenarios.iter().any(Scenario::calls_functions);
    exercise.recipe.callers = scenarios.iter().flat_map(Scenario::callers).collect();
    exercise.recipe.needs_main =
        scenarios.is_empty() || !scenarios.iter().all(Scenario::calls_functions);
    exercise.recipe.finds_leaks = exercise.leak_check.is_some();
    // A file of any name would give each student's program another.
    if let Some(main) = exercise.sources.first()
        && !is_pattern(main)
    {
        let name = name_of(main);
        exercise.recipe.program_name = name
            .rsplit_once('.')
            .map_or(name, |(stem, _)| stem)
            .to_owned();
    }
    exercise.checks_fingerprint = reader.take_fingerprint();
    exercise.fingerprint = fingerprint::with_marking(written, exercise.checks_fingerprint);
    Ok(exercise)
}

fn sources(reader: &SpecReader, written: &written::Exercise) -> Result<Vec<String>> {
    let extension = written
        .language
        .and_then(|name| name.0.extensions().first());
    let sources = match (&written.source, extension) {
        (Some(list), _) => list.0.clone(),
        (None, Some(extension)) => vec![format!("*.{extension}")],
        (None, None) => vec!["*".to_owned()],
    };
    reader.require(!sources.is_empty(), "source", message!("spec-empty-list"))?;
    for pattern in &sources {
        let is_valid = globset::Glob::new(pattern).is_ok();
        reader.require(
            is_valid,
            "source",
            message!("spec-bad-pattern", value = pattern),
        )?;
    }
    Ok(sources)
}

/// Each key comes with its name, and whether the spec has it.
fn require_support(
    reader: &SpecReader,
    language: &dyn Language,
    sources: &[String],
    keys: &[(&str, Key, bool)],
) -> Result<()> {
    let other = match lang::named(language.name()) {
        Some(_) => format!("language: {}", language.name()),
        None => language.name().to_owned(),
    };
    for &(name, key, is_present) in keys {
        reader.exclude(
            &other,
            &[(name, is_present && !language.takes(key, sources))],
        )?;
    }
    Ok(())
}

fn recipe(reader: &SpecReader, written: &written::Exercise, sources: &[String]) -> Result<Recipe> {
    let language = match (written.language, &written.run) {
        (Some(name), Some(_)) => name.0.with_commands(),
        (None, Some(_)) => lang::BY_COMMANDS,
        (Some(name), None) => name.0,
        (None, None) => {
            let cause = message!("spec-needs-one", keys = ["language", "run"]);
            return Err(reader.error("language", cause));
        }
    };
    let keys = [
        ("rescue", Key::Rescue, written.rescue.is_some()),
        (
            "memory_checks",
            Key::MemoryChecks,
            written.memory_checks.is_some(),
        ),
        (
            "leak_checks",
            Key::LeakChecks,
            written.leak_checks.is_some(),
        ),
        (
            "race_checks",
            Key::MemoryChecks,
            written.race_checks.is_some(),
        ),
        ("warnings", Key::Warnings, written.warnings.is_some()),
        ("crates", Key::Crates, written.crates.is_some()),
        ("packages", Key::Packages, written.packages.is_some()),
        ("flags", Key::Flags, written.flags.is_some()),
        ("build", Key::Commands, written.build.is_some()),
        ("readable", Key::Commands, written.readable.is_some()),
    ];
    require_support(reader, language, sources, &keys)?;

    let mut recipe = Recipe::plain(language);
    if let Some(limits) = &written.limits {
        let time = (reader.under("limits")).optional("build", &limits.build, values::duration)?;
        recipe.build_time = time.unwrap_or(recipe.build_time);
    }
    // `flags: -ansi -pedantic` is a list too.
    for flag in items(&written.flags) {
        recipe
            .flags
            .extend(shlex::split(flag).unwrap_or(vec![flag.clone()]));
    }
    for path in items(&written.provided) {
        let name = Path::new(path)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let content = match lang::files::is_code(path) {
            true if recipe.language.profile().needs_utf8 => {
                reader.text("provided", path)?.into_bytes()
            }
            true => decode::source(&reader.bytes("provided", path)?),
            false => reader.bytes("provided", path)?.to_vec(),
        };
        recipe.provided.push((name.into_owned(), content.into()));
    }
    if let Some(rescue) = &written.rescue {
        let all = vec![Allowance::Spaces, Allowance::C99, Allowance::Windows];
        recipe.allowances = rescue.allow.clone().unwrap_or(all);
    }
    if let Some(run) = &written.run {
        let words = shlex::split(run).unwrap_or_default();
        reader.require(
            !words.is_empty(),
            "run",
            message!("spec-bad-command", value = run.0),
        )?;
        recipe.commands = Some(Commands {
            build: written.build.as_ref().map(|command| command.0.clone()),
            run: words,
            readable: items(&written.readable).iter().map(PathBuf::from).collect(),
        });
    }
    recipe.crates = crates(reader, written)?;
    for requirement in items(&written.packages) {
        // An option or an address would have pip fetch from elsewhere.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || " ._-[],<>=!~*+".contains(c);
        let is_valid =
            requirement.starts_with(char::is_alphanumeric) && requirement.chars().all(is_plain);
        reader.require(
            is_valid,
            "packages",
            message!("spec-bad-package", value = requirement),
        )?;
        recipe.packages.push(requirement.trim().to_owned());
    }
    recipe.traps = written
        .memory_checks
        .as_ref()
        .is_some_and(|value| !value.eq_ignore_ascii_case("false"));
    Ok(recipe)
}

fn crates(reader: &SpecReader, written: &written::Exercise) -> Result<BTreeMap<String, Crate>> {
    let mut crates = BTreeMap::new();
    for (name, value) in written.crates.iter().flatten() {
        reader.distinct_ids([name.as_str()].into_iter())?;
        let allowed = if Crate::is_file(value) {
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

/// The check that a key such as `leak_checks` adds. It earns nothing, and caps when it fails.
fn capping_check(
    reader: &SpecReader,
    key: &str,
    value: &Option<written::Scalar>,
    id: &str,
    title: Message,
) -> Result<Option<Check>> {
    let takes_indexes = key == "memory_checks";
    let cap = match value.as_deref().map(str::to_lowercase).as_deref() {
        None | Some("false") => return Ok(None),
        Some("indexes") if takes_indexes => return Ok(None),
        Some("true") => DEFAULT_CAP,
        Some(share) => {
            let mut valid = vec!["true", "false", "75%"];
            if takes_indexes {
                valid.push("indexes");
            }
            let unknown = message!("spec-bad-choice", value = share, valid = valid);
            reader.blame(key, values::share(share).or(Err(unknown)))?
        }
    };
    Ok(Some(Check {
        id: id.to_owned(),
        title: Some(title.into()),
        cap: Some(cap),
        ..Check::default()
    }))
}

fn behaviour(reader: &SpecReader, written: &written::Behaviour) -> Result<Behaviour> {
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
