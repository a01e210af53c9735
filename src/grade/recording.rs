//! Plays the first visible failing run or call again in a build that tells its steps. The recording is
//! kept only if that run fails as the real one did.

use super::judge::{CallRunner, FailedRun, FaultInTurn, Setting, visible_failed_calls};
use crate::lang::calls::{Call, Expected, OUTPUT_MARK};
use crate::lang::recorder::{END, SEPARATOR, START};
use crate::lang::{Build, Recipe, Toolchains};
use crate::model::outcome::{
    Entry, Event, Kind, RecordedStep, Recording, Speaker, Verdicts, excerpt,
};
use crate::model::source::Sources;
use crate::run::{Input, Record, RunState};
use crate::spec::Scenario;
use crate::text::dialogue::as_seen;

/// Of the student's code, which the recording holds.
const MAX_CODE: usize = 20_000;
/// What the steps that are kept may weigh, in bytes.
const MAX_KEPT: usize = 24_000;
/// A few turns of an endless loop say all that more would.
const MAX_KEPT_OF_A_LOOP: usize = 2_000;
const STEP_WEIGHT: usize = 60;
/// A reader looks for the cause before the fault.
const MAX_STEPS_AFTER: usize = 20;
const ENTRY_LIMIT: usize = 600;
const MAX_EARLIER_ENTRIES: usize = 12;
/// What the steps may add to the output.
const OUTPUT_ALLOWANCE: usize = 3 << 20;

/// Puts the recording on the finding that the run gave or, with no such run, on that of a call.
pub fn attach(
    setting: Setting,
    tools: &Toolchains,
    sources: &Sources,
    build: &Build,
    failed: Option<&FailedRun>,
    verdicts: &mut Verdicts,
) -> Option<()> {
    if let Some(failed) = failed {
        return attach_run(setting, tools, sources, build, failed, verdicts);
    }
    let (scenario, call) = first_failed_call(setting, verdicts)?;
    let verdict = verdicts.checks.get_mut(&scenario.check.id)?;
    let finding = verdict.findings.first_mut()?;
    let recipe = setting.exercise.recipe.lenient();
    let recorded = recorded_build(tools, &recipe, sources, build)?;
    finding.recording = Some(record_call(setting, scenario, call, [build, &recorded])?.into());
    Some(())
}

fn first_failed_call<'a>(
    setting: Setting<'a>,
    verdicts: &Verdicts,
) -> Option<(&'a Scenario, &'a Call)> {
    visible_failed_calls(setting.exercise, verdicts).find_map(|(scenario, call, verdict)| {
        let first = verdict.findings.first()?;
        let has_run = first.costs()
            && !matches!(
                first.kind,
                Kind::BuildFailed | Kind::MemoryLimit | Kind::NotRun
            )
            && !matches!(call.expected, Expected::Raises(_));
        has_run.then_some((scenario, call))
    })
}

/// `builds` are the real one and the recorded one. Only the call itself is kept, without its setup.
fn record_call(
    setting: Setting,
    scenario: &Scenario,
    call: &Call,
    builds: [&Build; 2],
) -> Option<Recording> {
    // So that the harness marks where the call starts and ends.
    let calls = [Call {
        name: call.name.clone(),
        setup: call.setup.clone(),
        call: call.call.clone(),
        input: call.input.clone(),
        expected: Expected::Reference,
        prints: None,
    }];
    let runner = CallRunner::new(setting, scenario, &calls, builds[1])?;
    let mut again = runner.run(0)?;
    let output = &mut again.record.turns.first_mut()?.output;
    *output = output.split(OUTPUT_MARK).nth(1)?.to_owned();
    let run = SteppedRun::read(&again.record)?;
    let last = run.steps.len().checked_sub(1)?;
    let real = CallRunner::new(setting, scenario, &calls, builds[0])?.run(0)?;
    let (focus, event) = if run.is_cut {
        real.record.hit_limit().then_some((last, Event::Cut))?
    } else if real.record.state != again.record.state || real.record.hit_limit() {
        return None;
    } else if real.record.died() {
        let raised = run.steps.iter().rposition(|step| step.has_raised);
        (raised.unwrap_or(last), Event::Crash)
    } else {
        let is_same = real.has_returned() && runner.give_the_same(&again, &real);
        is_same.then_some((last, Event::End))?
    };
    Some(run.around(focus, event, builds[0].code.clone()))
}

fn recorded_build<'a>(
    tools: &'a Toolchains,
    recipe: &'a Recipe,
    sources: &Sources,
    build: &Build,
) -> Option<Build<'a>> {
    let size: usize = build.code.iter().map(|(_, text)| text.len()).sum();
    if size > MAX_CODE || !build.allowances.is_empty() {
        return None;
    }
    let recorded = recipe.recorder(sources.main())?(sources, &build.code)?;
    tools.build(recipe, recorded).ok()?.ok()
}

fn attach_run(
    setting: Setting,
    tools: &Toolchains,
    sources: &Sources,
    build: &Build,
    failed: &FailedRun,
    verdicts: &mut Verdicts,
) -> Option<()> {
    let checks = setting.exercise.checks();
    let is_shown = |id: &str| {
        checks
            .iter()
            .any(|check| check.id == id && check.visibility.is_visible())
    };
    let shown = verdicts
        .checks
        .iter_mut()
        .filter(|(id, verdict)| is_shown(id) && verdict.visibility.is_visible());
    // A behaviour may have taken the finding from the run's own check.
    let mut firsts: Vec<_> = shown
        .filter(|(id, _)| **id == failed.check || failed.finding.diff.is_some())
        .filter_map(|(id, verdict)| Some((*id != failed.check, verdict.findings.first_mut()?)))
        .filter(|(_, first)| {
            (first.kind, &first.diff) == (failed.finding.kind, &failed.finding.diff)
        })
        .collect();
    firsts.sort_by_key(|(is_other, _)| *is_other);
    let (_, finding) = firsts.into_iter().next()?;
    finding.recording = Some(record(setting, tools, sources, build, failed)?.into());
    Some(())
}

fn record(
    setting: Setting,
    tools: &Toolchains,
    sources: &Sources,
    build: &Build,
    failed: &FailedRun,
) -> Option<Recording> {
    let recipe = setting.exercise.recipe.lenient();
    let recorded = recorded_build(tools, &recipe, sources, build)?;
    let mut setup = failed.record.setup.clone();
    setup.limits.output += OUTPUT_ALLOWANCE;
    setup.limits.cpu += std::time::Duration::from_secs(2);
    let again = setting
        .launcher
        .replay(&recorded.program, setup, &failed.record.inputs())
        .ok()?;
    let run = SteppedRun::read(&again)?;
    let (focus, event) = run.focus(failed, again.state)?;
    Some(run.around(focus, event, build.code.clone()))
}

/// A recorded run, with its steps taken out of its output.
#[derive(Default)]
struct SteppedRun {
    /// What was typed and printed before any step.
    console: Vec<Entry>,
    steps: Vec<ParsedStep>,
    /// The output of each turn.
    outputs: Vec<String>,
    is_cut: bool,
}

struct ParsedStep {
    shown: RecordedStep,
    has_raised: bool,
    /// The turn in which it ends, and how much of that turn's output is then printed.
    end: (usize, usize),
}

impl SteppedRun {
    fn read(record: &Record) -> Option<Self> {
        let mut run = Self::default();
        for turn in &record.turns {
            run.outputs.push(String::new());
            if let Some(input) = &turn.input {
                let typed = match input {
                    Input::End => "^D".into(),
                    input => String::from_utf8_lossy(&input.as_read()).into_owned(),
                };
                run.say(Speaker::User, &typed);
            }
            let mut pieces = turn.output.split(START);
            run.say(Speaker::Program, pieces.next().unwrap_or_default());
            for piece in pieces {
                let (fields, printed) = piece.split_once(END)?;
                if fields == "cut" {
                    run.is_cut = true;
                    return Some(run);
                }
                run.steps.push(ParsedStep::parse(fields)?);
                run.say(Speaker::Program, printed);
            }
        }
        Some(run)
    }

    fn say(&mut self, from: Speaker, text: &str) {
        let turn = self.outputs.len().saturating_sub(1);
        let mut console = &mut self.console;
        let Some(output) = self.outputs.last_mut() else {
            return;
        };
        if from == Speaker::Program {
            *output += text;
        }
        if let Some(step) = self.steps.last_mut() {
            step.end = (turn, output.len());
            console = &mut step.shown.console;
        }
        if !text.is_empty() {
            let text = excerpt(&as_seen(text), ENTRY_LIMIT);
            console.push(Entry { from, text });
        }
    }

    /// The step to show first. `None` unless this run is seen to go wrong as the real one did.
    fn focus(&self, failed: &FailedRun, state: RunState) -> Option<(usize, Event)> {
        let real: Vec<_> = failed
            .record
            .turns
            .iter()
            .map(|turn| &turn.output)
            .collect();
        let last = self.steps.len().checked_sub(1)?;
        let turn = failed.turn.min(self.outputs.len() - 1);
        let (own, theirs) = (&self.outputs[turn], *real.get(turn)?);
        if self.outputs[..turn].iter().ne(real[..turn].iter().copied()) {
            return None;
        }
        let is_same_turn = turn == failed.turn && own == theirs;
        // What a program had not flushed is lost when it dies.
        let agrees = theirs.starts_with(own) || own.starts_with(theirs);
        if let FaultInTurn::Reply = failed.fault
            && is_same_turn
            && let Some(start) = own.find(|c: char| !c.is_whitespace())
        {
            let index = self.steps.partition_point(|step| step.end <= (turn, start));
            return (self.steps.get(index)?.end.0 == turn).then_some((index, Event::Reply));
        }
        if let FaultInTurn::At {
            offset: wrong,
            is_exact,
        } = failed.fault
        {
            let length = |end| match &own[..end] {
                printed if is_exact => printed.len(),
                printed => as_seen(printed).len(),
            };
            let is_before = |step: &ParsedStep| {
                step.end.0 < turn || (step.end.0 == turn && length(step.end.1) <= wrong)
            };
            let index = self.steps.partition_point(is_before);
            let prints_it = self.steps.get(index).is_some_and(|step| step.end.0 == turn);
            return (turn == failed.turn && agrees && prints_it)
                .then_some((index, Event::WrongOutput));
        }
        match failed.finding.kind {
            Kind::TimeLimit | Kind::OutputLimit => {
                (self.is_cut && agrees).then_some((last, Event::Cut))
            }
            _ if self.is_cut || state != failed.record.state => None,
            Kind::Crash | Kind::MemoryError => {
                let raised = self.steps.iter().rposition(|step| step.has_raised);
                (turn == failed.turn).then_some((raised.unwrap_or(last), Event::Crash))
            }
            _ if !is_same_turn => None,
            // Its reply lacks something, or it ends or waits too soon: where that turn stops.
            _ => match self.steps.iter().position(|step| step.end.0 > turn) {
                Some(reader) => Some((reader, Event::Wait)),
                None if state == RunState::Waiting => Some((last, Event::Wait)),
                None => Some((last, Event::End)),
            },
        }
    }

    fn around(mut self, focus: usize, event: Event, files: Vec<(String, String)>) -> Recording {
        let after = if event == Event::Crash {
            0
        } else {
            MAX_STEPS_AFTER
        };
        self.steps.truncate(focus + 1 + after);
        let most = if event == Event::Cut {
            MAX_KEPT_OF_A_LOOP
        } else {
            MAX_KEPT
        };
        let mut weight = 0;
        let first = self.steps.iter().rposition(|step| {
            weight += step.weight();
            weight > most
        });
        let skipped = first.unwrap_or(0).min(focus);
        let mut steps = self.steps.into_iter().map(|step| step.shown);
        let mut console = self.console;
        for entry in steps.by_ref().take(skipped).flat_map(|step| step.console) {
            match console.last_mut() {
                Some(last) if last.from == entry.from => last.text += &entry.text,
                _ => console.push(entry),
            }
        }
        console.drain(..console.len().saturating_sub(MAX_EARLIER_ENTRIES));
        for entry in &mut console {
            entry.text = excerpt(&entry.text, ENTRY_LIMIT);
        }
        Recording {
            files,
            skipped,
            console,
            steps: steps.collect(),
            focus: focus - skipped,
            event,
        }
    }
}

impl ParsedStep {
    fn parse(fields: &str) -> Option<Self> {
        let fields: Vec<_> = fields.split(SEPARATOR).collect();
        let [tag, file, line, function, variables @ ..] = &fields[..] else {
            return None;
        };
        let variable = |[name, value]: &[&str; 2]| (excerpt(name, 60), excerpt(value, 240));
        Some(Self {
            shown: RecordedStep {
                file: file.parse().ok()?,
                line: line.parse().ok()?,
                function: excerpt(function, 60),
                variables: variables
                    .as_chunks()
                    .0
                    .iter()
                    .take(30)
                    .map(variable)
                    .collect(),
                console: Vec::new(),
            },
            has_raised: *tag == "x",
            end: (0, 0),
        })
    }

    fn weight(&self) -> usize {
        let variables = self
            .shown
            .variables
            .iter()
            .map(|(name, value)| name.len() + value.len());
        let console = self.shown.console.iter().map(|entry| entry.text.len());
        STEP_WEIGHT + variables.chain(console).sum::<usize>()
    }
}
