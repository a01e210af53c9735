//! As `all_answers`, for referees and questions, which have no expected text to pool. The reference is
//! played twice: once to gather what it says, and once with all of that in place of each reply.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;

use super::Verifier;
use crate::grade::judge::{self, Setting};
use crate::model::error::Result;
use crate::model::launch::{Program, Setup};
use crate::model::outcome::Status;
use crate::run::{Conversation, Input, Launcher, Record, RunState, Turn};
use crate::spec::{Check, Exercise, Play, Scenario};

/// A longer list of replies would be read no differently.
const MAX_REPLIES: usize = 12;
const MAX_LENGTH: usize = 2000;

/// The different replies at each turn of a run.
type Pools = Vec<IndexSet<String>>;

#[derive(Clone)]
struct Pooling {
    real: Arc<dyn Launcher>,
    pools: Arc<Mutex<Pools>>,
    /// Set once the pools are full, to how many replies have been replaced.
    replaced: Option<Arc<Mutex<usize>>>,
}

struct Pooled {
    real: Box<dyn Conversation>,
    pooling: Pooling,
    turns: Vec<Turn>,
}

fn is_open(scenario: &Scenario) -> bool {
    matches!(scenario.play, Play::Referee(_) | Play::Questions(_))
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The ids of the checks that such a program passes.
pub fn fooled_checks(verifier: &Verifier, exercise: &Exercise) -> Result<Vec<String>> {
    let mut fooled = Vec::new();
    for scenario in exercise.scenarios.iter().filter(|one| is_open(one)) {
        let alone = verifier.variant(|one| {
            one.scenarios
                .retain(|other| other.check.id == scenario.check.id);
            (one.memory_check, one.race_check) = (None, None);
        })?;
        let Some(alone) = alone.exercises.iter().find(|one| one.id == exercise.id) else {
            continue;
        };
        let Ok(build) = verifier
            .machine
            .build(verifier.assignment, alone, &verifier.reference)?
        else {
            continue;
        };
        let play = |pooling: &Pooling| {
            let launcher: Arc<dyn Launcher> = Arc::new(pooling.clone());
            let setting = Setting {
                launcher: &launcher,
                exercise: alone,
                seed: verifier.request.seeds.first().copied().unwrap_or_default(),
                reference: None,
                fail_fast: false,
            };
            judge::judge(setting, &build)
        };
        let mut pooling = Pooling {
            real: verifier.machine.launcher.clone(),
            pools: Arc::default(),
            replaced: None,
        };
        play(&pooling);
        if lock(&pooling.pools).iter().all(|pool| pool.len() < 2) {
            continue;
        }
        let replaced = pooling.replaced.insert(Arc::default()).clone();
        let verdicts = play(&pooling);
        let passes = |check: &&Check| {
            let verdict = verdicts.checks.get(&check.id);
            verdict.is_some_and(|verdict| verdict.status == Status::Passed)
        };
        // One check of a referee may rightly look at something else, such as how the program ends.
        let checks = scenario.checks();
        if *lock(&replaced) > 0 && checks.iter().all(passes) {
            fooled.extend(checks.iter().map(|check| check.id.clone()));
        }
    }
    Ok(fooled)
}

impl Pooling {
    /// Notes a turn's reply, or replaces it.
    fn pass(&self, at: usize, turn: &mut Turn) {
        let mut pools = lock(&self.pools);
        if pools.len() <= at {
            pools.resize_with(at + 1, IndexSet::new);
        }
        let (pool, reply) = (&mut pools[at], turn.output.trim_end());
        match &self.replaced {
            None if pool.len() < MAX_REPLIES && reply.len() < MAX_LENGTH => {
                _ = pool.insert(reply.to_owned())
            }
            Some(replaced) if pool.len() > 1 => {
                let unseen = (!pool.contains(reply)).then_some(reply);
                let all: Vec<_> = pool.iter().map(String::as_str).chain(unseen).collect();
                turn.output = all.join("\n") + &turn.output[reply.len()..];
                *lock(replaced) += 1;
            }
            _ => {}
        }
    }
}

impl Launcher for Pooling {
    fn converse(&self, program: &Program, setup: Setup) -> io::Result<Box<dyn Conversation>> {
        let mut pooled = Pooled {
            real: self.real.converse(program, setup)?,
            pooling: self.clone(),
            turns: Vec::new(),
        };
        pooled.catch_up();
        Ok(Box::new(pooled))
    }

    fn pipe(&self, program: &Program, setup: Setup, input: Arc<[u8]>) -> io::Result<Record> {
        let mut record = self.real.pipe(program, setup, input)?;
        record.turns.iter_mut().for_each(|turn| self.pass(0, turn));
        Ok(record)
    }
}

impl Pooled {
    fn catch_up(&mut self) {
        for (at, turn) in self.real.turns().iter().enumerate().skip(self.turns.len()) {
            self.turns.push(turn.clone());
            self.pooling.pass(at, &mut self.turns[at]);
        }
    }
}

impl Conversation for Pooled {
    fn state(&self) -> RunState {
        self.real.state()
    }

    fn turns(&self) -> &[Turn] {
        &self.turns
    }

    fn send(&mut self, input: Input) -> io::Result<()> {
        self.real.send(input)?;
        self.catch_up();
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<Record> {
        let mut record = self.real.finish()?;
        record
            .turns
            .iter_mut()
            .zip(self.turns)
            .for_each(|(real, pooled)| *real = pooled);
        Ok(record)
    }
}
