//! The functions by which a referee gives its verdicts. See `docs/referee-functions.md`.

use rhai::{Dynamic, Engine, Map};

use super::host::{Host, Ruling, SharedHost};
use super::reasons::{self, Reasons};
use super::runs::{RunHandle, setup};
use super::text::{Fallible, refusal};
use crate::model::outcome::Status;
use crate::spec::{Case, Script, typeable};
use crate::text::dialogue::{CaseValues, DialogueTemplate};

const MAX_DECISIONS: usize = 10_000;

pub fn register(engine: &mut Engine, host: &SharedHost, reasons: &Reasons) {
    for (name, status) in [
        ("fail", Status::Failed),
        ("review", Status::Review),
        ("note", Status::Skipped),
    ] {
        let (shared, known) = (host.clone(), reasons.clone());
        engine.register_fn(name, move |check: &str, reason: Dynamic| {
            decide(
                &shared,
                check,
                status,
                Some(&as_reason(&known, reason)?),
                None,
            )
        });
        let known = reasons.clone();
        engine.register_fn(name, move |check: &str, reason: Dynamic, run: RunHandle| {
            decide(
                &run.host,
                check,
                status,
                Some(&as_reason(&known, reason)?),
                Some(&run),
            )
        });
    }
    let [first, second, third] = [(); 3].map(|()| host.clone());
    engine.register_fn("pass", move |check: &str| {
        decide(&first, check, Status::Passed, None, None)
    });
    engine.register_fn("pass", |check: &str, run: RunHandle| {
        decide(&run.host, check, Status::Passed, None, Some(&run))
    });
    engine.register_fn("fail", |check: &str, run: RunHandle| {
        decide(&run.host, check, Status::Failed, None, Some(&run))
    });
    engine.register_fn("objected", move |check: &str| -> Fallible<bool> {
        let host = second.borrow();
        Ok(host.has_objected(check_index(&host, check)?))
    });
    let shared = host.clone();
    engine.register_fn("doubt", move || shared.borrow_mut().is_in_doubt = true);
    engine.register_fn("object", |check: &str, run: RunHandle| {
        object(check, None, &run)
    });
    let known = reasons.clone();
    engine.register_fn(
        "object",
        move |check: &str, reason: Dynamic, run: RunHandle| {
            object(check, Some(&as_reason(&known, reason)?), &run)
        },
    );
    engine.register_fn(
        "expect_dialogue",
        move |check: &str, text: &str, options: Map| -> Fallible<()> {
            let mut host = third.borrow_mut();
            let (check, setup) = (check_index(&host, check)?, setup(&host, &options)?);
            let dialogue = DialogueTemplate::parse(text)
                .and_then(|template| template.fill(&CaseValues::new()))
                .and_then(typeable);
            let script = Script::Dialogue(dialogue.map_err(refusal)?);
            let case = Case::new(String::new(), setup.args.clone(), script);
            host.dialogues.push((check, case, setup));
            Ok(())
        },
    );
}

/// A reason is a map, or the name of one of the spec's.
fn as_reason(known: &Reasons, reason: Dynamic) -> Fallible<Map> {
    match reason.try_cast_result::<Map>() {
        Ok(reason) => Ok(reason),
        Err(name) => reasons::named(known, &name.to_string(), Map::new()),
    }
}

/// Only a check's first objection counts. In doubt it goes to a teacher, but a crash leaves no doubt.
fn object(check: &str, reason: Option<&Map>, run: &RunHandle) -> Fallible<()> {
    let host = run.host.borrow();
    if host.has_objected(check_index(&host, check)?) {
        return Ok(());
    }
    let status = if host.is_in_doubt && !run.has_crashed() {
        Status::Review
    } else {
        Status::Failed
    };
    drop(host);
    decide(&run.host, check, status, reason, Some(run))
}

fn check_index(host: &Host, check: &str) -> Fallible<usize> {
    let unknown = || {
        format!(
            "the scenario has no check `{check}`: there are {}",
            host.checks.join(", ")
        )
        .into()
    };
    host.checks
        .iter()
        .position(|known| known == check)
        .ok_or_else(unknown)
}

fn decide(
    host: &SharedHost,
    check: &str,
    status: Status,
    reason: Option<&Map>,
    run: Option<&RunHandle>,
) -> Fallible<()> {
    let finding = reason
        .map(|reason| reasons::finding(status, reason, run.map(RunHandle::output)))
        .transpose()?;
    let mut host = host.borrow_mut();
    let check = check_index(&host, check)?;
    let run = run.map(|run| (run.index, host.turns(run.index).len().saturating_sub(1)));
    if host.decisions.len() >= MAX_DECISIONS {
        return Err(format!("a referee may give {MAX_DECISIONS} verdicts").into());
    }
    host.decisions.push(Ruling {
        check,
        status,
        finding,
        keeps: reason.map_or(Ok(0.0), reasons::keeps)?,
        run,
    });
    Ok(())
}
