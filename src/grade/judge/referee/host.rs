//! The runs and decisions of one referee, within the bounds that keep a script from exhausting the grader.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use crate::grade::judge::closing;
use crate::grade::judge::context::LIMIT_HITS;
use crate::model::error::{Error, Result};
use crate::model::launch::{Program, Setup};
use crate::model::outcome::{Finding, Status};
use crate::run::{Conversation, Launcher, Record, RunState, Turn};
use crate::spec::{Case, Scenario};

pub const MAX_RUNS: usize = 5000;
pub const MAX_TURNS: usize = 200_000;
/// The runs that may hit a limit while one of several checks is still open.
const MAX_LIMIT_HITS: usize = 12;
/// Starting one more stops the oldest.
const MAX_LIVE: usize = 8;
/// What all the runs of one referee may print together.
const TOTAL_OUTPUT: usize = 24 << 20;

pub type SharedHost = Rc<RefCell<Host>>;

pub struct Ruling {
    pub check: usize,
    pub status: Status,
    /// Without one, an objection is to the way that the run ended.
    pub finding: Option<Finding>,
    /// The share of the check's points that a failure leaves.
    pub keeps: f64,
    /// The run that proves it, and the turn that it had reached.
    pub run: Option<(usize, usize)>,
}

/// Why a script was stopped through no fault of its own.
pub enum Interruption {
    TooManyLimits,
    Machine(Error),
}

pub struct Host {
    launcher: Arc<dyn Launcher>,
    program: Program,
    pub setup: Setup,
    pub checks: Vec<String>,
    /// Runs in which the script was only looking for the way to play.
    pub probes: HashSet<usize>,
    /// The conditions of each run.
    pub setups: Vec<Setup>,
    /// Set once the script may have misunderstood the program.
    pub is_in_doubt: bool,
    /// The answers that may still turn out to decline what the program offers at its end.
    pub refusals: &'static [&'static str],
    live: Vec<(usize, Box<dyn Conversation>)>,
    /// One place a run, filled when it is over.
    records: Vec<Option<Record>>,
    fails_fast: bool,
    limit_hits: usize,
    /// Of those, the runs that got nothing of the script's: no input and no argument.
    limit_hits_at_start: usize,
    output_left: usize,
    pub turns_played: usize,
    pub needs_seed: bool,
    pub decisions: Vec<Ruling>,
    /// Dialogues to play once the script has ended, each for a check.
    pub dialogues: Vec<(usize, Case, Setup)>,
    pub interruption: Option<Interruption>,
}

impl Host {
    pub fn new(
        launcher: Arc<dyn Launcher>,
        program: Program,
        setup: Setup,
        scenario: &Scenario,
        fails_fast: bool,
    ) -> Self {
        Self {
            launcher,
            program,
            checks: scenario
                .checks()
                .iter()
                .map(|check| check.id.clone())
                .collect(),
            probes: HashSet::new(),
            setups: Vec::new(),
            is_in_doubt: false,
            refusals: closing::REFUSALS,
            live: Vec::new(),
            records: Vec::new(),
            fails_fast,
            limit_hits: 0,
            limit_hits_at_start: 0,
            output_left: TOTAL_OUTPUT,
            turns_played: 0,
            needs_seed: scenario.needs_seed(&setup),
            decisions: Vec::new(),
            dialogues: Vec::new(),
            interruption: None,
            setup,
        }
    }

    pub fn run_count(&self) -> usize {
        self.records.len() + self.dialogues.len()
    }

    /// Whether the program hits a limit before a script can tell it anything, and so fails every check.
    pub fn never_starts(&self) -> bool {
        self.limit_hits_at_start >= LIMIT_HITS && self.limit_hits_at_start == self.records.len()
    }

    /// No run says which check it is for, so the script goes on while one may still be passed.
    fn has_hit_too_many_limits(&self) -> bool {
        let is_settled = self.fails_fast
            || self.checks.len() == 1
            || self.never_starts()
            || (0..self.checks.len()).all(|check| self.has_objected(check));
        self.limit_hits
            >= if is_settled {
                LIMIT_HITS
            } else {
                MAX_LIMIT_HITS
            }
    }

    pub fn start(&mut self, mut setup: Setup) -> Result<usize, Interruption> {
        if self.has_hit_too_many_limits() {
            return Err(Interruption::TooManyLimits);
        }
        if self.live.len() == MAX_LIVE {
            self.stop(self.live[0].0)?;
        }
        self.needs_seed |= setup.seed != self.setup.seed || !setup.rand.is_empty();
        setup.limits.output = setup.limits.output.min(self.output_left);
        let run = self.records.len();
        self.setups.push(setup.clone());
        self.live
            .push((run, self.launcher.converse(&self.program, setup)?));
        self.records.push(None);
        self.drive(run, |_| Ok(()))?;
        Ok(run)
    }

    /// Acts on a run that is still waiting, and puts it away if that ends it.
    pub fn drive<T>(
        &mut self,
        run: usize,
        action: impl FnOnce(&mut dyn Conversation) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        let Some((_, session)) = self.live.iter_mut().find(|(index, _)| *index == run) else {
            return Ok(None);
        };
        let result = action(&mut **session)?;
        self.turns_played += 1;
        if session.state() != RunState::Waiting {
            self.stop(run)?;
        }
        Ok(Some(result))
    }

    pub fn stop(&mut self, run: usize) -> io::Result<()> {
        if let Some(at) = self.live.iter().position(|(index, _)| *index == run) {
            let record = Record {
                folder: None,
                ..self.live.remove(at).1.finish()?
            };
            self.output_left = self
                .output_left
                .saturating_sub(record.turns.iter().map(|turn| turn.output.len()).sum());
            if record.hit_limit() {
                let is_plain = record.setup.args == self.setup.args;
                self.limit_hits += 1;
                self.limit_hits_at_start += usize::from(is_plain && record.turns.len() == 1);
            }
            self.records[run] = Some(record);
        }
        Ok(())
    }

    pub fn has_objected(&self, check: usize) -> bool {
        let mut decisions = self.decisions.iter();
        decisions.any(|decision| decision.check == check && decision.status > Status::Passed)
    }

    pub fn is_live(&self, run: usize) -> bool {
        self.live.iter().any(|(index, _)| *index == run)
    }

    pub fn record(&self, run: usize) -> Option<&Record> {
        self.records.get(run)?.as_ref()
    }

    pub fn turns(&self, run: usize) -> &[Turn] {
        let live = self
            .live
            .iter()
            .find(|(index, _)| *index == run)
            .map(|(_, session)| session.turns());
        live.or(self.record(run).map(|record| &record.turns[..]))
            .unwrap_or_default()
    }

    pub fn finish_all(&mut self) -> io::Result<Vec<Record>> {
        (0..self.records.len()).try_for_each(|run| self.stop(run))?;
        Ok(self.records.drain(..).flatten().collect())
    }
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Self {
        Self::Machine(error.into())
    }
}
