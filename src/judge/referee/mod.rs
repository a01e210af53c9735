//! Scenarios that a teacher's Rhai script plays and judges. The script only records its runs and
//! decisions; they are entered in the ledger here, once it has ended without an error of its own.

mod api;
mod host;
mod text;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::Engine;

use super::trial::{LIMIT_HITS, Trial};
use super::{case, symptoms};
use crate::error::{Error, Result};
use crate::launch::{Program, Setup};
use crate::messages::message;
use crate::outcome::Evidence;
use crate::outcome::{Fact, Finding, Status};
use crate::run::{Record, State};
use crate::spec::{Referee, Scenario};
use host::{Decision, Host, Interruption};

pub fn play<'a>(
    trial: &mut Trial<'a>,
    scenario: &'a Scenario,
    referee: &Referee,
    program: &Program,
) -> Result<()> {
    let setup = Setup {
        args: referee.args.clone(),
        ..trial.setup(scenario)
    };
    let host = Host::new(
        trial.setting.launcher.clone(),
        program.clone(),
        setup,
        scenario,
        referee,
        LIMIT_HITS - trial.limit_hits,
    );
    let host = Rc::new(RefCell::new(host));
    let mut engine = engine(&host);
    let script = referee.scripts.compile(&mut engine)?;
    let ended = engine.run_ast(&script);

    let mut host = host.borrow_mut();
    let was_cut_short = match (host.interruption.take(), ended) {
        (Some(Interruption::Machine(error)), _) => return Err(error),
        (Some(Interruption::TooManyLimits), _) => true,
        (None, Ok(())) => false,
        (None, Err(error)) => return Err(referee.scripts.fault(*error)),
    };
    let (records, needs_seed) = (host.finish_all()?, host.needs_seed);
    let mut deaths = Vec::new();
    for record in &records {
        deaths.push(trial.observe(scenario, record, needs_seed)?);
    }
    // A crash that the script overlooks still costs.
    let blamed: Vec<_> = host
        .decisions
        .iter()
        .filter(|decision| decision.status > Status::Passed)
        .filter_map(|decision| decision.run)
        .collect();
    let answerable = host.decisions.iter().find(|decision| {
        decision.status > Status::Passed
            && decision.run.is_some_and(|(run, _)| deaths[run].is_some())
    });
    let check = answerable.map_or(0, |decision| decision.check);
    let overlooked = (0..records.len())
        .filter(|&run| deaths[run].is_some() && !blamed.iter().any(|(blamed, _)| *blamed == run));
    let overlooked = overlooked.map(|run| Decision {
        check,
        status: Status::Failed,
        finding: None,
        run: Some((run, usize::MAX)),
    });
    for decision in std::mem::take(&mut host.decisions)
        .into_iter()
        .chain(overlooked)
    {
        enter(trial, scenario, decision, &records, &deaths);
    }
    for (check, case, setup) in std::mem::take(&mut host.dialogues) {
        case::play_and_record(
            trial,
            scenario,
            scenario.checks()[check],
            program,
            &case,
            setup,
        )?;
    }
    close_undecided(trial, scenario, referee, was_cut_short, records.first())
}

fn engine(host: &Rc<RefCell<Host>>) -> Engine {
    let mut engine = Engine::new();
    // Standard output belongs to the report.
    engine
        .on_print(|text| eprintln!("{}", text.escape_debug()))
        .on_debug(|text, _, _| eprintln!("{}", text.escape_debug()));
    engine
        .register_fn("sleep", |_: i64| {})
        .register_fn("sleep", |_: f64| {});
    api::register(&mut engine, host);
    text::register(&mut engine);
    engine
}

fn enter(
    trial: &mut Trial,
    scenario: &Scenario,
    decision: Decision,
    records: &[Record],
    deaths: &[Option<Finding>],
) {
    let run = decision
        .run
        .and_then(|(run, turn)| Some((records.get(run)?, deaths.get(run)?, turn)));
    let objects = decision.status > Status::Passed;
    let finding = match run {
        // When a run has died, that is the cause of whatever the script saw wrong in its last turn.
        Some((record, Some(death), turn))
            if objects && turn.saturating_add(1) >= record.turns.len() =>
        {
            Some(death.clone())
        }
        Some((record, _, turn)) if objects && decision.finding.is_none() => {
            Some(match record.state {
                State::Exited(_) if turn + 1 == record.turns.len() => {
                    Fact::EndedEarly { turn }.into()
                }
                _ => Fact::WantsInput { turn }.into(),
            })
        }
        _ => decision.finding,
    };
    if let Some((record, ..)) = run.filter(|_| objects) {
        symptoms::note(&mut trial.symptoms, record);
    }
    let verdict = trial.ledger.of(scenario.checks()[decision.check]);
    let evidence = || {
        run.map(|(record, _, turn)| {
            Evidence::of(record, objects.then_some(turn), scenario.driver.is_none())
        })
    };
    match finding {
        Some(finding) if objects => verdict.object(decision.status, finding, evidence),
        Some(note) => verdict.add(note, "", || None),
        None => {
            verdict.pass();
            verdict.evidence = verdict.evidence.take().or_else(evidence);
        }
    }
}

/// What the script left undecided shares the fate of what stopped it.
fn close_undecided(
    trial: &mut Trial,
    scenario: &Scenario,
    referee: &Referee,
    was_cut_short: bool,
    first: Option<&Record>,
) -> Result<()> {
    let checks = scenario.checks();
    let worst = checks
        .iter()
        .map(|check| trial.ledger.status(check))
        .max()
        .unwrap_or_default();
    for check in &checks {
        match (trial.ledger.status(check), worst) {
            (Status::Skipped, _) if was_cut_short => {
                trial
                    .ledger
                    .conclude(check, Status::Failed, Fact::NotRunLimits.into())
            }
            (Status::Skipped, Status::Failed | Status::Review) => {
                trial
                    .ledger
                    .conclude(check, worst, Fact::NotRunEarlierFailure.into())
            }
            (Status::Skipped, _) => {
                return Err(Error::spec(
                    referee.scripts.name(),
                    message!("referee-undecided", check = check.id),
                ));
            }
            _ => {}
        }
    }
    let verdict = trial.ledger.of(checks[0]);
    if verdict.status == Status::Passed && verdict.evidence.is_none() {
        verdict.evidence =
            first.map(|record| Evidence::of(record, None, scenario.driver.is_none()));
    }
    Ok(())
}
