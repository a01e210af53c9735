//! Counts the work of each run of a search, and shortens its time limit.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::model::launch::{Program, Setup};
use crate::run::{Conversation, Input, Launcher, Record, RunState, Turn};

/// Turns of a dialogue that are as slow as a run.
const TURNS_A_RUN: usize = 8;
/// Most edits of a loop make it endless, so they get less time than the student did.
const CPU: Duration = Duration::from_millis(250);
/// A framework's own allowance is generous, and an endless edit could use it all.
const MAX_START_TIME: Duration = Duration::from_secs(4);

/// Its clones add to one count.
#[derive(Clone)]
pub struct Meter {
    launcher: Arc<dyn Launcher>,
    cost_of_a_run: usize,
    cpu: Duration,
    spent: Arc<AtomicUsize>,
    records: Option<Arc<Mutex<Vec<Record>>>>,
}

impl Meter {
    /// `start_time` is what a test framework takes before it runs anything.
    pub fn new(launcher: Arc<dyn Launcher>, cost_of_a_run: usize, start_time: Duration) -> Self {
        Self {
            launcher,
            cost_of_a_run,
            cpu: CPU + start_time.min(MAX_START_TIME),
            spent: Arc::default(),
            records: None,
        }
    }

    /// One that also keeps a copy of each run.
    pub fn recording(&self) -> Self {
        Self {
            records: Some(Arc::default()),
            ..self.clone()
        }
    }

    pub fn records(self) -> Vec<Record> {
        let taken = self
            .records
            .and_then(|records| Some(std::mem::take(&mut *records.lock().ok()?)));
        taken.unwrap_or_default()
    }

    pub fn spend(&self, work: usize) {
        self.spent.fetch_add(work, Ordering::Relaxed);
    }

    pub fn spent(&self) -> usize {
        self.spent.load(Ordering::Relaxed)
    }

    fn count(&self, record: &Record) {
        self.spend(self.cost_of_a_run + record.turns.len() / TURNS_A_RUN);
        if let Some(Ok(mut records)) = self.records.as_deref().map(Mutex::lock) {
            records.push(record.without_folder());
        }
    }

    fn hurried(&self, mut setup: Setup) -> Setup {
        setup.limits.cpu = setup.limits.cpu.min(self.cpu);
        setup
    }
}

impl Launcher for Meter {
    fn converse(&self, program: &Program, setup: Setup) -> io::Result<Box<dyn Conversation>> {
        let conversation = self.launcher.converse(program, self.hurried(setup))?;
        Ok(Box::new(MeteredRun(conversation, self.clone())))
    }

    fn pipe(&self, program: &Program, setup: Setup, input: Arc<[u8]>) -> io::Result<Record> {
        let record = self.launcher.pipe(program, self.hurried(setup), input);
        record.inspect(|record| self.count(record))
    }
}

struct MeteredRun(Box<dyn Conversation>, Meter);

impl Conversation for MeteredRun {
    fn state(&self) -> RunState {
        self.0.state()
    }

    fn turns(&self) -> &[Turn] {
        self.0.turns()
    }

    fn send(&mut self, input: Input) -> io::Result<()> {
        self.0.send(input)
    }

    fn finish(self: Box<Self>) -> io::Result<Record> {
        self.0.finish().inspect(|record| self.1.count(record))
    }
}
