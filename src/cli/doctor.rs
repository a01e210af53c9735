//! `bareme doctor`

use super::{ExitStatus, print};
use crate::grade::submission::Collector;
use crate::grade::{Machine, Options, workers};
use crate::lang::{self, Installation, Language, SELF_TEST};
use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::model::outcome::Status;
use crate::report::{safe, story};
use crate::spec::{Assignment, SpecFolder};

pub fn run(lang: Lang) -> Result<ExitStatus> {
    let machine = Machine::new(true)?;
    let sandbox = machine.runner.sandbox();
    let kernel = sandbox.kernel();
    // Every other test would fail too, and suggest a remedy that is none.
    if let Err(cause) = sandbox.try_starting() {
        show("start", false, &cause.to_string(), lang)?;
        return Ok(ExitStatus::GraderFault);
    }
    let [runs, sanitizers] = probe(&machine)?;

    let (mut could_probe, mut has_a_language) = (false, false);
    for &language in lang::NAMED {
        let is_there = show_language(language, &machine, lang)?;
        could_probe |= is_there && language.name() == SELF_TEST.language;
        has_a_language |= is_there;
        if is_there {
            show_frameworks(language, &machine, lang)?;
        }
    }
    let mut items = Vec::new();
    let abi = if kernel.landlock > 0 {
        format!("ABI {}", kernel.landlock)
    } else {
        String::new()
    };
    if could_probe {
        items.push(("runs", runs, String::new()));
        items.push(("sanitizers", sanitizers, String::new()));
    }
    items.push(("landlock", kernel.landlock > 0, abi));
    let features = [
        ("signals", kernel.scopes_signals()),
        ("seccomp", kernel.seccomp),
        ("notify", kernel.notify),
        ("proc", kernel.proc_syscall),
        ("addresses", kernel.fixed_addresses),
    ];
    items.extend(features.map(|(name, present)| (name, present, String::new())));

    for (name, present, detail) in items {
        show(name, present, &detail, lang)?;
    }
    // Everything else has a fallback, or concerns only one language.
    Ok(if runs || (!could_probe && has_a_language) {
        ExitStatus::Success
    } else {
        ExitStatus::GraderFault
    })
}

/// Tells whether it can be built here.
fn show_language(language: &dyn Language, machine: &Machine, lang: Lang) -> Result<bool> {
    let (profile, tools) = (language.profile(), &machine.toolchains);
    let found = language
        .probe(tools)
        .and_then(|()| language.toolchain(tools));
    let (detail, remedy) = match &found {
        Ok(toolchain) => (toolchain.version.clone(), None),
        Err(error) => {
            let how = profile.installation.first().map(Installation::advice);
            let remedy = say!(
                lang,
                "doctor-language-remedy",
                language = profile.title,
                how = how.unwrap_or_default()
            );
            (error.say(lang), Some(remedy))
        }
    };
    show_line(profile.title.to_owned(), &detail, remedy, lang)?;
    Ok(found.is_ok())
}

/// Those that come neither with the language nor with a course's tests.
fn show_frameworks(language: &dyn Language, machine: &Machine, lang: Lang) -> Result<()> {
    for framework in language.profile().frameworks {
        let Some(found) = framework.probe(&machine.toolchains) else {
            continue;
        };
        let (name, error) = (framework.name(), found.err());
        let remedy = error
            .as_ref()
            .map(|_| say!(lang, "doctor-framework-remedy", name = name));
        let detail = error.map(|error| error.say(lang)).unwrap_or_default();
        show_line(name.to_owned(), &detail, remedy, lang)?;
    }
    Ok(())
}

fn show(name: &str, present: bool, detail: &str, lang: Lang) -> Result<()> {
    let remedy = (!present).then(|| say!(lang, format!("doctor-{name}-remedy")));
    show_line(say!(lang, format!("doctor-{name}")), detail, remedy, lang)
}

/// One line of the report, with its remedy if something is amiss.
fn show_line(mut line: String, detail: &str, remedy: Option<String>, lang: Lang) -> Result<()> {
    if !detail.is_empty() {
        line = say!(lang, "located", place = line, cause = safe::line(detail));
    }
    print(&match remedy {
        None => format!("{} {line}\n", story::symbol(Status::Passed)),
        Some(remedy) => format!("{} {line}\n  → {remedy}\n", story::symbol(Status::Failed)),
    })
}

/// Whether a seeded dialogue passes, and whether the memory check could run.
fn probe(machine: &Machine) -> Result<[bool; 2]> {
    let folder = machine.runner.sandbox().folder()?;
    let assignment = Assignment::read(SpecFolder::Disk(
        folder.write("probe.yaml", SELF_TEST.spec.as_bytes())?,
    ))?;
    let mut collector = Collector::default();
    let mut source = SELF_TEST.source.as_bytes();
    collector.add(SELF_TEST.file, source.len() as u64, &mut source);
    let grader = machine.grader(
        &assignment,
        &[],
        Options {
            cache: false,
            ..Options::default()
        },
    )?;
    let outcome = workers(Some(1))?.install(|| grader.grade(&collector.finish()));
    let checks: Vec<_> = outcome
        .exercises
        .iter()
        .flat_map(|exercise| &exercise.checks)
        .collect();
    Ok([0, 1].map(|index| {
        checks
            .get(index)
            .is_some_and(|check| check.mark.status == Status::Passed)
    }))
}
