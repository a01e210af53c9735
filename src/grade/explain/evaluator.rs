//! Builds and runs edited copies of a student's program, within a budget that counts work and not time.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::call_probes::CallProbes;
use super::draft::runnable;
use super::meter::Meter;
use super::probes::{self, Probe, Reach};
use super::suspects::Effect;
use super::targets::{self, RepairTarget};
use crate::grade::judge::{self, Setting};
use crate::lang::repair::{Costs, RepairStep, Repairer, Tracer};
use crate::lang::{self, Build, Recipe, Toolchains, Variants};
use crate::model::launch::Program;
use crate::model::outcome::{Status, Verdicts};
use crate::model::source::Sources;
use crate::run::{Launcher, Record};
use crate::spec::Play;

/// In runs of a small native program.
const BUDGET: usize = 2000;
pub const COST_OF_A_LIMIT: usize = 200;
/// Of the cases that fail, and of those that pass.
const TARGETS_KEPT: usize = 6;
/// Fresh inputs that the search steers by, besides the tests.
const GUIDING_PROBES: usize = 6;
const MAX_COUNTEREXAMPLES: usize = 4;
/// Of the runs that the judge makes, where no text is expected.
const OWN_RUNS_KEPT: usize = 8;

pub struct Evaluator<'a> {
    pub setting: Setting<'a>,
    /// The student's own program, and what the judge found.
    pub build: &'a Build<'a>,
    pub verdicts: &'a Verdicts,
    /// Its main file, which is the one that is searched.
    pub file: &'a str,
    pub source: &'a str,
    pub repairer: Option<&'static dyn Repairer>,
    pub tracer: Option<&'static dyn Tracer>,
    pub costs: Costs,
    /// Those that the student fails come first. Empty if the failure lies in none that has an expected text.
    pub targets: Vec<RepairTarget<'a>>,
    /// How far the student's own program is from each.
    pub distances: Vec<usize>,
    pub hit_a_limit: bool,
    /// The tests that came after a run which hit a limit. They are taken to fail as it did.
    unplayed: Vec<RepairTarget<'a>>,
    /// Its run on each target.
    records: Vec<Record>,
    expected_words: OnceLock<HashSet<String>>,
    probes: OnceLock<Vec<Probe<'a>>>,
    more_probes: OnceLock<Vec<RepairTarget<'a>>>,
    /// Those that have refuted a draft, by their index among the probes and then the further ones.
    counterexamples: Mutex<Vec<usize>>,
    call_probes: OnceLock<Option<CallProbes<'a>>>,
    has_fresh_calls: AtomicBool,
    own_runs: OnceLock<Vec<RepairTarget<'a>>>,
    tools: &'a Toolchains,
    sources: &'a Sources,
    strict: Recipe,
    lenient: Recipe,
    /// Lenient, and with the rescues that the student's own program had.
    rescuing: Recipe,
    checking: Recipe,
    meter: Meter,
    /// For the runs that are few in any case, and that a result must not go without.
    unmetered: Arc<dyn Launcher>,
    /// The meter, as the judge takes it.
    metered: Arc<dyn Launcher>,
}

#[derive(Clone, Copy)]
pub enum Flags {
    Strict,
    Lenient,
    Overflow,
}

impl<'a> Evaluator<'a> {
    /// `None` for a program that came with no source.
    pub fn new(
        setting: Setting<'a>,
        tools: &'a Toolchains,
        sources: &'a Sources,
        build: &'a Build<'a>,
        verdicts: &'a Verdicts,
    ) -> Option<Self> {
        let (file, source) = build.code.first()?;
        let recipe = &setting.exercise.recipe;
        let tracer = recipe.language.repairer().and_then(Repairer::tracer);
        let costs = recipe.language.costs();
        let start_times = setting
            .exercise
            .scenarios
            .iter()
            .map(|one| match &one.play {
                Play::Tests(suite) => suite.framework.start_time(),
                _ => Duration::ZERO,
            });
        let start_time = start_times.max().unwrap_or_default();
        let meter = Meter::new(setting.launcher.clone(), costs.run, start_time);
        let mut evaluator = Self {
            setting,
            build,
            verdicts,
            file,
            source,
            repairer: lang::of_file(file).and_then(|language| language.repairer()),
            tracer,
            costs,
            targets: Vec::new(),
            distances: Vec::new(),
            hit_a_limit: false,
            unplayed: Vec::new(),
            records: Vec::new(),
            expected_words: OnceLock::new(),
            probes: OnceLock::new(),
            more_probes: OnceLock::new(),
            counterexamples: Mutex::default(),
            call_probes: OnceLock::new(),
            has_fresh_calls: AtomicBool::new(false),
            own_runs: OnceLock::new(),
            tools,
            sources,
            strict: recipe.with_flags(&[]),
            lenient: recipe.lenient(),
            rescuing: recipe.lenient(),
            checking: recipe.with_flags(tracer.map_or(&[], Tracer::overflow_flags)),
            metered: Arc::new(meter.clone()),
            meter,
            unmetered: Arc::new(Meter::new(setting.launcher.clone(), 0, start_time)),
        };
        evaluator.checking.traps = false;
        evaluator.rescuing.allowances.clone_from(&recipe.allowances);
        evaluator.choose_targets(build, verdicts);
        Some(evaluator)
    }

    fn choose_targets(&mut self, build: &Build, verdicts: &Verdicts) {
        let (mut failing, mut passing) = (Vec::new(), Vec::new());
        for target in targets::find(self.setting, verdicts) {
            // Each new build would need the driver too. The last word on those is the judge's.
            if target.scenario.calls_functions() {
                continue;
            }
            if self.hit_a_limit {
                self.unplayed
                    .extend((self.unplayed.len() < TARGETS_KEPT).then_some(target));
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
                list.push((target, (distance, record.without_folder())));
            }
        }
        if !failing.is_empty() {
            failing.sort_by_key(|(target, _)| !target.is_visible());
            (self.targets, (self.distances, self.records)) =
                failing.into_iter().chain(passing).unzip();
        }
    }

    pub fn has_budget(&self) -> bool {
        self.meter.spent() < BUDGET
    }

    pub fn spend(&self, runs: usize) {
        self.meter.spend(runs);
    }

    pub fn build_copy(&self, source: &str, flags: Flags) -> Option<Build<'_>> {
        self.spend(self.costs.build + source.len() / 500);
        let recipe = match flags {
            Flags::Strict => &self.strict,
            Flags::Lenient => &self.lenient,
            Flags::Overflow => &self.checking,
        };
        self.build_with(recipe, self.file, &runnable(source))
    }

    /// With one of its files mended. That is not counted as part of the search.
    pub fn build_mended(&self, file: &str, source: &str) -> Option<Build<'_>> {
        self.build_with(&self.rescuing, file, source)
    }

    fn build_with<'s>(&'s self, recipe: &'s Recipe, file: &str, source: &str) -> Option<Build<'s>> {
        let sources = self.sources.with_text(file, source);
        recipe
            .language
            .build(self.tools, recipe, sources)
            .ok()?
            .ok()
    }

    pub fn variants(&self, source: &str, changes: &[RepairStep]) -> Option<Variants<'_>> {
        let sources = self.sources.with_text(self.file, source);
        let variants = Variants::build(self.tools, &self.lenient, &sources, self.file, changes)?;
        self.spend(self.costs.build + changes.len() / 4);
        Some(variants)
    }

    pub fn expected_words(&self) -> &HashSet<String> {
        (self.expected_words).get_or_init(|| targets::expected_words(self.setting, &self.targets))
    }

    pub fn probes(&self) -> &[Probe<'a>] {
        self.probes.get_or_init(|| probes::find(self))
    }

    /// The targets, and those that were not played.
    pub fn tests(&self) -> Vec<&RepairTarget<'a>> {
        self.targets.iter().chain(&self.unplayed).collect()
    }

    pub fn more_probes(&self) -> &[RepairTarget<'a>] {
        self.more_probes.get_or_init(|| probes::find_more(self))
    }

    /// Only where runs are cheap, and a function test fails. A batch has its own.
    pub fn call_probes(&self) -> Option<&CallProbes<'a>> {
        let is_worth_it = self.costs.run == 1 && self.has_failed_function();
        let find = || is_worth_it.then(|| CallProbes::find(self))?;
        self.call_probes.get_or_init(find).as_ref()
    }

    fn has_failed_function(&self) -> bool {
        self.setting.exercise.scenarios.iter().any(|scenario| {
            let verdict = self.verdicts.checks.get(&scenario.check.id);
            scenario.calls_functions() && verdict.is_some_and(|one| one.status == Status::Failed)
        })
    }

    /// What a draft's distances are from, each with the student's own: the targets, then some fresh inputs
    /// that fail too. A few tests are easily passed by chance, above all under wildcards. Counterexamples
    /// come last, and a draft has no distance from those found after it.
    pub fn guides(&self) -> Vec<(&RepairTarget<'a>, usize)> {
        let mut guides = Vec::from_iter(self.targets.iter().zip(self.distances.iter().copied()));
        if !guides.is_empty() {
            let unplayed = self.unplayed.iter();
            guides.extend(unplayed.map(|target| (target, target.distance_of_silence())));
            let failed = self.probes().iter().filter(|probe| {
                probe.distance > 0
                    && probe.reach == Reach::Within
                    && (self.hit_a_limit || probe.has_ended())
            });
            let failed = failed.take(GUIDING_PROBES);
            guides.extend(failed.map(|probe| (&probe.target, probe.distance)));
            for at in self
                .counterexamples
                .lock()
                .iter()
                .flat_map(|known| &**known)
            {
                let target = match self.probes().get(*at) {
                    Some(probe) => &probe.target,
                    None => &self.more_probes()[at - self.probes().len()],
                };
                guides.push((target, target.distance_of_silence()));
            }
        }
        guides
    }

    pub fn steer_by(&self, counterexample: usize) {
        if let Ok(mut known) = self.counterexamples.lock()
            && known.len() < MAX_COUNTEREXAMPLES
            && !known.contains(&counterexample)
        {
            known.push(counterexample);
        }
    }

    /// For runs that count as part of the search.
    pub fn metered(&self) -> Setting<'_> {
        Setting {
            launcher: &self.metered,
            ..self.setting
        }
    }

    pub fn unmetered(&self) -> Setting<'_> {
        Setting {
            launcher: &self.unmetered,
            ..self.setting
        }
    }

    pub fn note_fresh_inputs(&self) {
        self.has_fresh_calls.store(true, Ordering::Relaxed);
    }

    /// Whether a repair is checked on more than the spec's fixed cases.
    pub fn has_fresh_inputs(&self) -> bool {
        self.has_fresh_calls.load(Ordering::Relaxed)
            || self.draws_inputs()
            || !self.probes().is_empty()
            || self.call_probes().is_some()
    }

    /// The first input that students see the program fail on.
    pub fn failing_input(&self) -> Option<String> {
        if let Some(target) = self.targets.first() {
            return target.is_visible().then(|| target.input());
        }
        let (_, call, _) =
            judge::visible_failed_calls(self.setting.exercise, self.verdicts).next()?;
        Some(call.name.clone())
    }

    pub fn takes_input(&self) -> bool {
        let mut scenarios = self.setting.exercise.scenarios.iter();
        scenarios.any(|scenario| scenario.calls_functions())
            || self.targets.iter().any(|target| !target.input().is_empty())
    }

    fn draws_inputs(&self) -> bool {
        let mut scenarios = self.setting.exercise.scenarios.iter();
        scenarios.any(|scenario| {
            matches!(
                scenario.play,
                Play::Generated(_) | Play::Model(_) | Play::Referee(_)
            )
        })
    }

    /// A run that is not counted as part of the search.
    pub fn run_free(&self, program: &Program, target: &RepairTarget) -> Option<Record> {
        let mut setup = target.setup.clone();
        setup.limits.output = 8 * target.expected_length() + 16_384;
        let record = self.unmetered.replay(program, setup, &target.inputs).ok()?;
        Some(record.without_folder())
    }

    pub fn effect_on_targets(&self, build: &Build) -> Effect {
        let (mut effects, mut mends_a_case) = (Vec::new(), false);
        for ((target, &before), own) in self.targets.iter().zip(&self.distances).zip(&self.records)
        {
            let Some(record) = self.run_free(&build.program, target) else {
                return Effect::None;
            };
            // How much is printed before a limit depends on the machine.
            if own.hit_limit() && record.hit_limit() {
                continue;
            }
            let after = target.distance(&record);
            mends_a_case |= before > 0 && after == 0;
            effects.push(Effect::on_run(
                before,
                after,
                own.outputs().eq(record.outputs()),
            ));
        }
        Effect::overall(&effects, mends_a_case)
    }

    /// Every verdict on a mended copy.
    pub fn judge(&self, build: &Build) -> Verdicts {
        judge::judge(self.unmetered(), build)
    }

    pub fn run(&self, program: &Program, target: &RepairTarget) -> Option<Record> {
        self.run_printing(program, target, 4 * target.expected_length() + 4096)
    }

    pub fn run_printing(
        &self,
        program: &Program,
        target: &RepairTarget,
        most: usize,
    ) -> Option<Record> {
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

    /// The distance from each guide, if the first that failed `before` is nearer and none that passed fails.
    pub fn improvement(&self, program: &Program, before: &[usize]) -> Option<Vec<usize>> {
        let first = before.iter().position(|&distance| distance > 0)?;
        let guide = self.guides()[first].0;
        if guide.distance(&self.run(program, guide)?) >= before[first] {
            return None;
        }
        let mut after = self.distances_of(program)?;
        after.truncate(before.len());
        let mut pairs = before.iter().zip(&after);
        pairs
            .all(|(before, after)| *before > 0 || *after == 0)
            .then_some(after)
    }

    pub fn distances_of(&self, program: &Program) -> Option<Vec<usize>> {
        let mut has_hit_a_limit = false;
        let distance = |(guide, _): (&RepairTarget, _)| {
            if has_hit_a_limit {
                return Some(guide.distance_of_silence());
            }
            let record = self.run(program, guide)?;
            has_hit_a_limit = record.hit_limit();
            Some(guide.distance(&record))
        };
        self.guides().into_iter().map(distance).collect()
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

    /// Runs that the judge makes of the student's program, each expecting what it printed: the last ones
    /// up to its first failure, and the longest, which has the most to keep as it is.
    pub fn own_runs(&self) -> &[RepairTarget<'a>] {
        self.own_runs.get_or_init(|| {
            let recorder = self.meter.recording();
            self.plays_well_under(self.build, recorder.clone());
            let scenario = self.setting.exercise.scenarios.first();
            let as_target = |record: &Record| Some(RepairTarget::of_record(scenario?, record));
            let mut runs = Vec::from_iter(recorder.records().iter().filter_map(as_target));
            let mut kept = runs.split_off(runs.len().saturating_sub(OWN_RUNS_KEPT));
            kept.extend(runs.into_iter().max_by_key(|run| run.inputs.len()));
            kept
        })
    }

    fn plays_well_under(&self, build: &Build, meter: Meter) -> bool {
        let launcher: Arc<dyn Launcher> = Arc::new(meter);
        let (passes, limit_hits) =
            judge::try_scenarios(self.judging(&launcher, self.setting.seed), build);
        self.meter.spend(limit_hits * COST_OF_A_LIMIT);
        passes
    }

    /// Whether a program passes every check, and again on fresh inputs where the spec draws any.
    pub fn passes(&self, build: &Build) -> bool {
        let mut more = 0..=u64::from(self.draws_inputs());
        more.all(|more| self.passes_under(build, self.setting.seed.wrapping_add(more)))
    }

    pub fn passes_under(&self, build: &Build, seed: u64) -> bool {
        let verdicts = judge::judge(self.judging(&self.metered, seed), build);
        let mut checks = verdicts.checks.values();
        let passes = checks.all(|verdict| verdict.status <= Status::Passed);
        // A failure may have cost a driver's build, a sanitizer's or a time limit.
        self.meter.spend(if passes { 0 } else { self.costs.build });
        passes
    }
}
