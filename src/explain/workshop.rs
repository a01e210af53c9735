//! Builds and runs edited copies of a student's program, within a budget that counts work and not time.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::targets::{self, Target};
use crate::judge::{self, Setting};
use crate::lang::mending::{Costs, Mender};
use crate::lang::{Build, Recipe, Toolchains};
use crate::launch::{Program, Setup};
use crate::outcome::{Status, Verdicts};
use crate::run::{Conversation, Launcher, Record};
use crate::source::{Refusal, Sources};
use crate::spec::Play;

/// In runs of a small native program.
const BUDGET: usize = 2000;
const COST_OF_A_LIMIT: usize = 200;
/// A dialogue is several turns, each about as slow as a run.
const RUNS_A_DIALOGUE: usize = 3;
/// Most edits of a loop make it endless, so they get less time than the student did.
const CPU: Duration = Duration::from_millis(250);
/// Of the cases that fail, and of those that pass.
const TARGETS_KEPT: usize = 6;

/// Counts the work of each run, and shortens its time limit.
struct Meter {
    launcher: Arc<dyn Launcher>,
    run: usize,
    spent: AtomicUsize,
}

impl Meter {
    fn spend(&self, work: usize) {
        self.spent.fetch_add(work, Ordering::Relaxed);
    }

    fn hurried(&self, mut setup: Setup, runs: usize) -> Setup {
        self.spend(runs * self.run);
        setup.limits.cpu = setup.limits.cpu.min(CPU);
        setup
    }
}

impl Launcher for Meter {
    fn converse(&self, program: &Program, setup: Setup) -> io::Result<Box<dyn Conversation>> {
        self.launcher
            .converse(program, self.hurried(setup, RUNS_A_DIALOGUE))
    }

    fn pipe(&self, program: &Program, setup: Setup, input: Arc<[u8]>) -> io::Result<Record> {
        self.launcher.pipe(program, self.hurried(setup, 1), input)
    }
}

pub struct Workshop<'a> {
    pub setting: Setting<'a>,
    pub file: &'a str,
    pub mender: Option<&'static dyn Mender>,
    /// Those that the student fails come first. Empty if the failure lies in none that has an expected text.
    pub targets: Vec<Target<'a>>,
    /// How far the student's own program is from each.
    pub distances: Vec<usize>,
    pub hit_a_limit: bool,
    tools: &'a Toolchains,
    sources: &'a Sources,
    /// With no rescue, which would only hide an edit that does not build.
    strict: Recipe,
    lenient: Recipe,
    checking: Recipe,
    costs: Costs,
    meter: Arc<Meter>,
}

#[derive(Clone, Copy)]
pub enum Flags {
    Strict,
    Lenient,
    Overflow,
}

impl<'a> Workshop<'a> {
    pub fn new(
        setting: Setting<'a>,
        tools: &'a Toolchains,
        sources: &'a Sources,
        file: &'a str,
        build: &Build,
        verdicts: &Verdicts,
    ) -> Self {
        let language = setting.exercise.recipe.language;
        let (mender, costs) = (language.mender(), language.costs());
        let with_flags = |flags: &[&str]| {
            let mut recipe = setting.exercise.recipe.clone();
            recipe.repairs.clear();
            recipe
                .flags
                .extend(flags.iter().map(|&flag| flag.to_owned()));
            recipe
        };
        let mut workshop = Self {
            setting,
            file,
            mender,
            targets: Vec::new(),
            distances: Vec::new(),
            hit_a_limit: false,
            tools,
            sources,
            strict: with_flags(&[]),
            lenient: with_flags(mender.map_or(&[], |mender| mender.lenient_flags())),
            checking: with_flags(mender.map_or(&[], |mender| mender.overflow_flags())),
            costs,
            meter: Arc::new(Meter {
                launcher: setting.launcher.clone(),
                run: costs.run,
                spent: AtomicUsize::new(0),
            }),
        };
        workshop.checking.traps = false;
        workshop.choose_targets(build, verdicts);
        workshop
    }

    fn choose_targets(&mut self, build: &Build, verdicts: &Verdicts) {
        let (mut failing, mut passing) = (Vec::new(), Vec::new());
        for target in targets::find(self.setting, verdicts) {
            // Each new build would need the driver too. The last word on those is the judge's.
            if target.scenario.calls_functions() || self.hit_a_limit {
                continue;
            }
            let Some(record) = self.run(&build.program, &target) else {
                continue;
            };
            self.hit_a_limit |= record.hit_limit();
            let distance = target.distance(&record);
            let list = if distance > 0 {
                &mut failing
            } else {
                &mut passing
            };
            if list.len() < TARGETS_KEPT {
                list.push((target, distance));
            }
        }
        if !failing.is_empty() {
            failing.sort_by_key(|(target, _)| !target.is_visible());
            (self.targets, self.distances) = failing.into_iter().chain(passing).unzip();
        }
    }

    pub fn has_budget(&self) -> bool {
        self.meter.spent.load(Ordering::Relaxed) < BUDGET
    }

    /// The compiler's words if it does not build.
    pub fn build(&self, source: &str, flags: Flags) -> Result<Build<'_>, String> {
        self.meter.spend(self.costs.build + source.len() / 500);
        let mut sources = self.sources.clone();
        for (name, content) in &mut sources.files {
            if name == self.file {
                *content = source.as_bytes().into();
            }
        }
        let recipe = match flags {
            Flags::Strict => &self.strict,
            Flags::Lenient => &self.lenient,
            Flags::Overflow => &self.checking,
        };
        match self.tools.build(recipe, sources) {
            Ok(Ok(build)) => Ok(build),
            Ok(Err(Refusal { findings, .. })) => Err(findings
                .into_iter()
                .filter_map(|finding| finding.detail)
                .collect()),
            Err(_) => Err(String::new()),
        }
    }

    pub fn run(&self, program: &Program, target: &Target) -> Option<Record> {
        self.run_printing(program, target, 4 * target.expected_length() + 4096)
    }

    pub fn run_printing(&self, program: &Program, target: &Target, most: usize) -> Option<Record> {
        let mut setup = target.setup.clone();
        setup.limits.output = most;
        let record = self.meter.replay(program, setup, &target.inputs).ok()?;
        if record.hit_limit()
            && record
                .turns
                .iter()
                .map(|turn| turn.output.len())
                .sum::<usize>()
                < most / 2
        {
            self.meter.spend(COST_OF_A_LIMIT);
        }
        Some(record)
    }

    /// The distance from each target, if the first that failed `before` is nearer and none that passed fails.
    pub fn improvement(&self, program: &Program, before: &[usize]) -> Option<Vec<usize>> {
        let first = before.iter().position(|&distance| distance > 0)?;
        let distance =
            |at: usize| Some(self.targets[at].distance(&self.run(program, &self.targets[at])?));
        let mut after = before.to_vec();
        after[first] = distance(first).filter(|&distance| distance < before[first])?;
        for at in (0..before.len()).filter(|&at| at != first) {
            after[at] = distance(at).filter(|&distance| distance == 0 || before[at] > 0)?;
        }
        Some(after)
    }

    pub fn distances_of(&self, program: &Program) -> Option<Vec<usize>> {
        let distance = |target: &Target| Some(target.distance(&self.run(program, target)?));
        self.targets.iter().map(distance).collect()
    }

    fn judging<'s>(&'s self, launcher: &'s Arc<dyn Launcher>, seed: u64) -> Setting<'s> {
        Setting {
            launcher,
            seed,
            fail_fast: true,
            ..self.setting
        }
    }

    /// For a failure that no target shows: whether a variant passes the scenarios that need no driver.
    pub fn plays_well(&self, build: &Build) -> bool {
        let launcher: Arc<dyn Launcher> = self.meter.clone();
        let (passes, limit_hits) =
            judge::try_scenarios(self.judging(&launcher, self.setting.seed), build);
        self.meter.spend(limit_hits * COST_OF_A_LIMIT);
        passes
    }

    /// Whether a source passes every check, and again on fresh inputs where the spec draws any.
    pub fn passes(&self, source: &str) -> bool {
        let Ok(build) = self.build(source, Flags::Strict) else {
            return false;
        };
        let mut scenarios = self.setting.exercise.scenarios.iter();
        let draws =
            scenarios.any(|scenario| matches!(scenario.play, Play::Generated(_) | Play::Model(_)));
        let launcher: Arc<dyn Launcher> = self.meter.clone();
        (0..=u64::from(draws)).all(|fresh| {
            let seed = self.setting.seed.wrapping_add(fresh);
            let verdicts = judge::judge(self.judging(&launcher, seed), &build);
            let passes = verdicts
                .checks
                .values()
                .all(|verdict| verdict.status <= Status::Passed);
            // A failure may have cost a driver's build, a sanitizer's or a time limit.
            self.meter.spend(if passes { 0 } else { self.costs.build });
            passes
        })
    }
}
