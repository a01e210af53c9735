//! Scenarios that a teacher's Rhai script plays and judges. The script only records its runs and
//! decisions; they are entered in the ledger here, once it has ended without an error of its own.

mod host;
pub mod model;
mod reading;
mod reasons;
mod runs;
mod text;
mod verdicts;

use std::cell::RefCell;
use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rhai::{Dynamic, Engine};

use super::context::Judge;
use super::{FailedRun, FaultInTurn, case, symptoms};
use crate::model::error::{Error, Result};
use crate::model::launch::{Program, Setup};
use crate::model::messages::message;
use crate::model::outcome::Evidence;
use crate::model::outcome::{Fact, Finding, Status};
use crate::run::{Record, RunState};
use crate::spec::script::{self, Scripts};
use crate::spec::{Referee, Scenario};
use host::{Host, Interruption, Ruling};
use text::Fallible;

pub fn play<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    referee: &Referee,
    program: &Program,
) -> Result<()> {
    let setup = Setup {
        args: referee.args.clone(),
        ..judge.setup(scenario)
    };
    let mut engine = engine(&referee.scripts, ChaCha8Rng::seed_from_u64(setup.seed));
    let host = Host::new(
        judge.setting.launcher.clone(),
        program.clone(),
        setup,
        scenario,
        judge.setting.fail_fast,
    );
    let host = Rc::new(RefCell::new(host));
    let fail_fast = judge.setting.fail_fast;
    engine.register_fn("failing_is_enough", move || fail_fast);
    runs::register(&mut engine, &host);
    verdicts::register(&mut engine, &host, &referee.reasons);
    reasons::register(&mut engine, &referee.reasons);
    reading::register(&mut engine, &referee.words);
    let script = referee.scripts.compile(&mut engine)?;
    let ended = engine.run_ast(&script);

    let mut host = host.borrow_mut();
    let was_cut_short = match (host.interruption.take(), ended) {
        (Some(Interruption::Machine(error)), _) => return Err(error),
        (Some(Interruption::TooManyLimits), _) => true,
        (None, Ok(())) => false,
        (None, Err(error)) => return Err(referee.scripts.fault(*error)),
    };
    let is_one_fate = host.never_starts() || host.checks.len() == 1 || fail_fast;
    let (records, needs_seed) = (host.finish_all()?, host.needs_seed);
    let mut deaths = Vec::new();
    let blamed: Vec<_> = host
        .decisions
        .iter()
        .filter(|decision| decision.status > Status::Passed)
        .filter_map(|decision| decision.run)
        .collect();
    for (run, record) in records.iter().enumerate() {
        // What was typed in a probe may have been no valid input, so only the script can blame it.
        if host.probes.contains(&run) && !blamed.iter().any(|(blamed, _)| *blamed == run) {
            deaths.push(None);
        } else {
            deaths.push(judge.observe(scenario, record, needs_seed)?);
        }
    }
    // A crash that the script overlooks still costs.
    let answerable = host.decisions.iter().find(|decision| {
        decision.status > Status::Passed
            && decision.run.is_some_and(|(run, _)| deaths[run].is_some())
    });
    let check = answerable.map_or(0, |decision| decision.check);
    let overlooked = (0..records.len())
        .filter(|&run| deaths[run].is_some() && !blamed.iter().any(|(blamed, _)| *blamed == run));
    let overlooked = overlooked.map(|run| Ruling {
        keeps: 0.0,
        check,
        status: Status::Failed,
        finding: None,
        run: Some((run, usize::MAX)),
    });
    for decision in std::mem::take(&mut host.decisions)
        .into_iter()
        .chain(overlooked)
    {
        enter(judge, scenario, decision, &records, &deaths);
    }
    // If only probes hit the limits, or runs for another check, nothing is proved against the rest.
    let fate = if judge.limit_hits > 0 && is_one_fate {
        Status::Failed
    } else {
        Status::Review
    };
    let shared_hits = if is_one_fate { judge.limit_hits } else { 0 };
    let (mut all_hits, mut hits) = (judge.limit_hits, vec![shared_hits; host.checks.len()]);
    for (check, case, setup) in std::mem::take(&mut host.dialogues) {
        judge.limit_hits = hits[check];
        let judged = scenario.checks()[check];
        case::play_and_record(judge, scenario, judged, program, &case, setup)?;
        all_hits += judge.limit_hits - hits[check];
        hits[check] = judge.limit_hits;
    }
    judge.limit_hits = all_hits;
    close_undecided(
        judge,
        scenario,
        referee,
        was_cut_short.then_some(fate),
        records.first(),
    )
}

/// The seed itself for 0, and an unrelated one, short enough to retype, for any other.
pub fn nth_seed(seed: u64, nth: u64) -> u64 {
    if nth == 0 {
        return seed;
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(nth);
    random.random_range(0..1_000_000_000)
}

/// What referees and models can both call.
fn engine(scripts: &Scripts, random: ChaCha8Rng) -> Engine {
    let mut engine = Engine::new();
    // Standard output belongs to the report.
    engine
        .on_print(|text| eprintln!("{}", text.escape_debug()))
        .on_debug(|text, _, _| eprintln!("{}", text.escape_debug()));
    engine
        .register_fn("sleep", |_: i64| {})
        .register_fn("sleep", |_: f64| {});
    let random = RefCell::new(random);
    engine.register_fn("draw", move |low: i64, high: i64| -> Fallible<i64> {
        if low > high {
            return Err("draw: the range is empty".into());
        }
        Ok(random.borrow_mut().random_range(low..=high))
    });
    let settings = scripts.settings.clone();
    engine.register_fn("setting", move |name: &str| -> Fallible<Dynamic> {
        match settings.get(name) {
            Some(value) => Ok(script::setting(value)),
            None => Err(format!("the scenario has no setting `{name}`").into()),
        }
    });
    text::register(&mut engine);
    engine
}

fn enter(
    judge: &mut Judge,
    scenario: &Scenario,
    decision: Ruling,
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
                RunState::Exited(_) if turn + 1 == record.turns.len() => {
                    Fact::EndedEarly { turn }.into()
                }
                _ => Fact::WantsInput { turn }.into(),
            })
        }
        _ => decision.finding,
    };
    if objects && let Some((record, ..)) = run {
        symptoms::note(&mut judge.symptoms, record);
    }
    let check = scenario.checks()[decision.check];
    if let (Some((record, _, turn)), Some(finding), None) =
        (run, &finding, &judge.ledger.failed_run)
        && decision.status == Status::Failed
        && judge.ledger.status(check) <= Status::Passed
    {
        let has_words = finding.fact.text().is_some();
        let failed = FailedRun {
            check: check.id.clone(),
            record: record.without_folder(),
            finding: finding.clone(),
            turn: turn.min(record.turns.len().saturating_sub(1)),
            fault: if has_words {
                FaultInTurn::Reply
            } else {
                FaultInTurn::Ending
            },
        };
        judge.ledger.failed_run = failed.if_shown(scenario, check);
    }
    let verdict = judge.ledger.of(check);
    let evidence = || {
        run.map(|(record, _, turn)| {
            Evidence::of(record, objects.then_some(turn), scenario.driver.is_none())
        })
    };
    // A crash, or a second objection, leaves nothing.
    let is_first = decision.status == Status::Failed && verdict.status <= Status::Passed;
    let is_slip =
        |finding: &Finding| is_first && decision.keeps > 0.0 && finding.fact.text().is_some();
    match finding {
        Some(finding) if is_slip(&finding) => {
            (verdict.status, verdict.credit) = (Status::Failed, decision.keeps);
            verdict.add(finding, "", evidence);
        }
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
    judge: &mut Judge,
    scenario: &Scenario,
    referee: &Referee,
    cut_short: Option<Status>,
    first: Option<&Record>,
) -> Result<()> {
    let checks = scenario.checks();
    let worst = checks
        .iter()
        .map(|check| judge.ledger.status(check))
        .max()
        .unwrap_or_default();
    for check in &checks {
        if judge.ledger.status(check) != Status::Skipped {
            continue;
        }
        let (status, fact) = match (cut_short, worst) {
            (Some(status), _) => (status, Fact::NotRunLimits),
            (None, Status::Failed | Status::Review) => (worst, Fact::NotRunEarlierFailure),
            (None, _) => {
                let cause = message!("referee-undecided", check = check.id);
                return Err(Error::spec(referee.scripts.name(), cause));
            }
        };
        judge.ledger.conclude(check, status, fact.into());
    }
    let verdict = judge.ledger.of(checks[0]);
    if verdict.status == Status::Passed && verdict.evidence.is_none() {
        verdict.evidence =
            first.map(|record| Evidence::of(record, None, scenario.driver.is_none()));
    }
    Ok(())
}
