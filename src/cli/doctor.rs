//! `bareme doctor`

use super::{Exit, print};
use crate::grade::submission::Collector;
use crate::grade::{Machine, Options, workers};
use crate::lang;
use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::model::outcome::Status;
use crate::report::{safe, story};
use crate::spec::{Assignment, SpecFolder};

/// A right answer to an exercise with memory checks, which tries every stage for real. Without
/// an array it would need no sanitizer.
const SPEC: &str = "version: 1
exercises:
  - {id: probe, points: 1, language: c, memory_checks: true, scenarios: [{id: seed, rand: [7], dialogue: \"[[1]]\\n8\"}]}";
const SOURCE: &str = "#include <stdio.h>\n#include <stdlib.h>
int main(void) { int n[1]; return scanf(\"%d\", n) != 1 || printf(\"%d\", *n + rand()) < 0; }";

pub fn run(lang: Lang) -> Result<Exit> {
    let machine = Machine::new(true)?;
    let sandbox = machine.runner.sandbox();
    let kernel = sandbox.kernel();
    // Every other test would fail too, and suggest a remedy that is none.
    if let Err(cause) = sandbox.try_starting() {
        show("start", false, &cause.to_string(), lang)?;
        return Ok(Exit::GraderFault);
    }
    let [runs, sanitizers] = probe(&machine)?;

    let mut items = Vec::new();
    for language in lang::NAMED {
        let found = language.probe(&machine.toolchains);
        items.push((
            language.name(),
            found.is_ok(),
            found.unwrap_or_else(|error| error.say(lang)),
        ));
    }
    // The probe is written in the first of them.
    let could_probe = items.first().is_some_and(|(_, is_there, _)| *is_there);
    let has_a_language = items.iter().any(|(_, is_there, _)| *is_there);
    let abi = if kernel.landlock > 0 {
        format!("ABI {}", kernel.landlock)
    } else {
        String::new()
    };
    items.extend(
        [
            ("runs", runs, String::new()),
            ("sanitizers", sanitizers, String::new()),
        ]
        .into_iter()
        .filter(|_| could_probe),
    );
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
        Exit::Success
    } else {
        Exit::GraderFault
    })
}

/// One line of the report, with its remedy if something is amiss.
fn show(name: &str, present: bool, detail: &str, lang: Lang) -> Result<()> {
    let mut line = say!(lang, format!("doctor-{name}"));
    if !detail.is_empty() {
        line = say!(lang, "located", place = line, cause = safe::line(detail));
    }
    if present {
        return print(&format!("{} {line}\n", story::symbol(Status::Passed)));
    }
    let remedy = say!(lang, format!("doctor-{name}-remedy"));
    let symbol = story::symbol(Status::Failed);
    print(&format!("{symbol} {line}\n  → {remedy}\n"))
}

/// Whether a seeded dialogue passes, and whether the memory check could run.
fn probe(machine: &Machine) -> Result<[bool; 2]> {
    let folder = machine.runner.sandbox().folder()?;
    let assignment = Assignment::read(SpecFolder::Disk(
        folder.write("probe.yaml", SPEC.as_bytes())?,
    ))?;
    let mut collector = Collector::default();
    collector.add("probe.c", SOURCE.len() as u64, &mut SOURCE.as_bytes());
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
