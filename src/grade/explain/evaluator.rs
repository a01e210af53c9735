//! Builds and runs edited copies of a student's program, within a budget that counts work and not time.

use std::sync::{Arc, OnceLock};

use super::draft::Draft;
use super::meter::Meter;
use super::probes;
use super::targets::{self, Target};
use crate::grade::judge::{self, Setting};
use crate::lang::repair::{Change, Costs, Repairer};
use crate::lang::{Build, Recipe, Toolchains, Variants};
use crate::model::launch::Program;
use crate::model::outcome::{Status, Verdicts};
use crate::model::source::Sources;
use crate::run::{Launcher, Record};
use crate::spec::Play;

/// In runs of a small native program.
const BUDGET: usize = 2000;
const COST_OF_A_LIMIT: usize = 200;
/// Of the cases that fail, and of those that pass.
const TARGETS_KEPT: usize = 6;
const PROBES_A_MISS: usize = 6;

pub struct Evaluator<'a> {
    pub setting: Setting<'a>,
    pub file: &'a str,
    pub repairer: Option<&'static dyn Repairer>,
    /// Those that the student fails come first. Empty if the failure lies in none that has an expected text.
    pub targets: Vec<Target<'a>>,
    /// How far the student's own program is from each.
    pub distances: Vec<usize>,
    pub hit_a_limit: bool,
    probes: OnceLock<Vec<Target<'a>>>,
    tools: &'a Toolchains,
    sources: &'a Sources,
    strict: Recipe,
    lenient: Recipe,
    checking: Recipe,
    costs: Costs,
    meter: Meter,
}

#[derive(Clone, Copy)]
pub enum Flags {
    Strict,
    Lenient,
    Overflow,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        setting: Setting<'a>,
        tools: &'a Toolchains,
        sources: &'a Sources,
        file: &'a str,
        build: &Build,
        verdicts: &Verdicts,
    ) -> Self {
        let language = setting.exercise.recipe.language;
        let (repairer, costs) = (language.repairer(), language.costs());
        let recipe = &setting.exercise.recipe;
        let mut evaluator = Self {
            setting,
            file,
            repairer,
            targets: Vec::new(),
            distances: Vec::new(),
            hit_a_limit: false,
            probes: OnceLock::new(),
            tools,
            sources,
            strict: recipe.with_flags(&[]),
            lenient: recipe.lenient(),
            checking: recipe.with_flags(repairer.map_or(&[], |repairer| repairer.overflow_flags())),
            costs,
            meter: Meter::new(setting.launcher.clone(), costs.run),
        };
        evaluator.checking.traps = false;
        evaluator.choose_targets(build, verdicts);
        evaluator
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
        self.meter.spent() < BUDGET
    }

    pub fn spend(&self, runs: usize) {
        self.meter.spend(runs);
    }

    pub fn build(&self, source: &str, flags: Flags) -> Option<Build<'_>> {
        self.spend(self.costs.build + source.len() / 500);
        let recipe = match flags {
            Flags::Strict => &self.strict,
            Flags::Lenient => &self.lenient,
            Flags::Overflow => &self.checking,
        };
        let sources = self.sources.with_text(self.file, source);
        recipe
            .language
            .build(self.tools, recipe, sources)
            .ok()?
            .ok()
    }

    pub fn variants(&self, source: &str, changes: &[Change]) -> Option<Variants<'_>> {
        let sources = self.sources.with_text(self.file, source);
        let variants = Variants::build(self.tools, &self.lenient, &sources, self.file, changes)?;
        self.spend(self.costs.build + changes.len() / 4);
        Some(variants)
    }

    pub fn probes(&self) -> &[Target<'a>] {
        self.probes.get_or_init(|| probes::find(self))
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
        self.plays_well_under(build, self.meter.clone())
    }

    /// The runs that the judge makes of a program, up to its first failure, each expecting what it printed.
    pub fn own_runs(&self, build: &Build) -> Vec<Target<'a>> {
        let recorder = self.meter.recording();
        self.plays_well_under(build, recorder.clone());
        let scenario = self.setting.exercise.scenarios.first();
        let as_target = |record: &Record| Some(Target::of_record(scenario?, record));
        recorder.records().iter().filter_map(as_target).collect()
    }

    fn plays_well_under(&self, build: &Build, meter: Meter) -> bool {
        let launcher: Arc<dyn Launcher> = Arc::new(meter);
        let (passes, limit_hits) =
            judge::try_scenarios(self.judging(&launcher, self.setting.seed), build);
        self.meter.spend(limit_hits * COST_OF_A_LIMIT);
        passes
    }

    /// A draft that invents must also agree with the reference on most probes. A few may be no valid input.
    pub fn is_repaired(&self, draft: &Draft) -> bool {
        let Some(build) = self.build(&draft.source, Flags::Strict) else {
            return false;
        };
        let probes = if draft.invents { self.probes() } else { &[] };
        let agrees = |probe: &&Target| {
            self.run(&build.program, probe)
                .is_some_and(|record| probe.distance(&record) == 0)
        };
        let missed = probes.len() - probes.iter().filter(agrees).count();
        missed <= probes.len() / PROBES_A_MISS && self.passes(&build)
    }

    /// Whether a program passes every check, and again on fresh inputs where the spec draws any.
    fn passes(&self, build: &Build) -> bool {
        let mut scenarios = self.setting.exercise.scenarios.iter();
        let draws =
            scenarios.any(|scenario| matches!(scenario.play, Play::Generated(_) | Play::Model(_)));
        let launcher: Arc<dyn Launcher> = Arc::new(self.meter.clone());
        (0..=u64::from(draws)).all(|fresh| {
            let seed = self.setting.seed.wrapping_add(fresh);
            let verdicts = judge::judge(self.judging(&launcher, seed), build);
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
