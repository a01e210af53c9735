//! Scenarios whose inputs are drawn by the seed, and whose answers are the reference's.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Setting;
use super::attempt::Attempt;
use super::case;
use super::context::Judge;
use crate::model::error::{Error, Result};
use crate::model::launch::{Program, Setup, check_line};
use crate::model::messages::{Message, message};
use crate::run::{Input, Record, RunState};
use crate::spec::{Case, Domain, Generator, Scenario, Script};
use crate::text::dialogue::{CaseValues, Dialogue, DialogueTemplate, Pattern, Typed};

/// Runs spent on making a failing input smaller.
const SHRINK_STEPS: usize = 120;

/// One input: for each name, an index into its domain.
type Draw = Vec<u128>;

/// The reference solution, as one scenario runs it.
struct Oracle<'a> {
    setting: Setting<'a>,
    scenario: &'a Scenario,
    generator: &'a Generator,
    program: Program,
}

impl<'a> Oracle<'a> {
    fn new(setting: Setting<'a>, scenario: &'a Scenario, generator: &'a Generator) -> Result<Self> {
        let unusable = || Error::spec(&scenario.check.id, message!("reference-unusable"));
        let reference = setting
            .reference
            .and_then(|reference| reference.build())
            .ok_or_else(unusable)?;
        let program = match &scenario.driver {
            Some(driver) => reference
                .project
                .with_driver(driver)?
                .map_err(|_| unusable())?,
            None => reference.program.clone(),
        };
        Ok(Self {
            setting,
            scenario,
            generator,
            program,
        })
    }

    /// Listed items and the ends of ranges come first: that is where programs go wrong. After them,
    /// an item is as likely as a whole range.
    fn draws(&self) -> Vec<Draw> {
        let seed = self.scenario.setup(self.setting.seed).seed;
        let mut random = ChaCha8Rng::from_seed(
            blake3::hash(format!("{seed} {}", self.scenario.check.id).as_bytes()).into(),
        );
        let count = self.generator.count;
        let mut column = |domain: &Domain| {
            let spans = domain.spans();
            let mut indexes: Vec<_> = spans
                .iter()
                .flat_map(|span| [*span.start(), *span.end()])
                .collect();
            indexes.dedup();
            // Some draws are always left to the seed.
            indexes.truncate(count * 3 / 4);
            indexes.resize_with(count, || {
                let span = spans[random.random_range(0..spans.len())].clone();
                random.random_range(span)
            });
            indexes
        };
        let columns: Vec<_> = self
            .generator
            .values
            .iter()
            .map(|(_, domain)| column(domain))
            .collect();
        let mut seen = HashSet::new();
        let draws =
            (0..count).map(|nth| columns.iter().map(|column| column[nth]).collect::<Draw>());
        draws.filter(|draw| seen.insert(draw.clone())).collect()
    }

    fn run(&self, draw: &Draw) -> Result<(String, Record)> {
        let values = self.generator.values.iter().zip(draw);
        let variables: CaseValues = values
            .map(|((name, domain), &index)| (name.clone(), domain.value(index)))
            .collect();
        let name = variables
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" ");
        let fault = |cause: Message| Error::spec(&self.scenario.check.id, cause);
        let text = |template: &DialogueTemplate| {
            template
                .fill(&variables)
                .map(|filled| filled.opening.literal().unwrap_or_default())
                .map_err(fault)
        };

        let input = text(&self.generator.input)?;
        let inputs = if self.generator.piped {
            vec![Input::Piped(input.as_bytes().into())]
        } else {
            input
                .lines()
                .map(|line| check_line(line).map(|()| Input::Line(line.to_owned())))
                .collect::<Result<_, _>>()
                .map_err(fault)?
        };
        let args = self
            .generator
            .args
            .iter()
            .map(text)
            .collect::<Result<_>>()?;
        let setup = Setup {
            args,
            ..self.scenario.setup(self.setting.seed)
        };
        let record = self
            .setting
            .launcher
            .replay(&self.program, setup, &inputs)?;
        if record.state == RunState::Waiting || record.died() {
            return Err(fault(message!("reference-fails-on", input = name)));
        }
        Ok((name, record))
    }

    fn case(&self, draw: &Draw) -> Result<Case> {
        let (name, record) = self.run(draw)?;
        let mut turns = record
            .turns
            .iter()
            .map(|turn| (&turn.input, self.scenario.expecting(&turn.output)));
        let script = match turns.next().unwrap_or((&None, Pattern::default())) {
            (Some(Input::Piped(input)), output) => Script::Piped {
                input: input.clone(),
                output,
                bytes: Some(record.raw_output.clone().into()),
            },
            (_, opening) => {
                let typed = |input: &Option<Input>| {
                    if let Some(Input::Line(line)) = input {
                        Typed::Line(line.clone())
                    } else {
                        Typed::End
                    }
                };
                Script::Dialogue(Dialogue {
                    opening,
                    steps: turns.map(|(input, reply)| (typed(input), reply)).collect(),
                    ends_waiting: false,
                })
            }
        };
        Ok(Case::new(name, record.setup.args.clone(), script))
    }
}

/// The name of each input of a generated scenario and what the reference does on it, to freeze them.
pub fn reference_runs(
    setting: Setting,
    scenario: &Scenario,
    generator: &Generator,
) -> Result<Vec<(String, Record)>> {
    let oracle = Oracle::new(setting, scenario, generator)?;
    oracle.draws().iter().map(|draw| oracle.run(draw)).collect()
}

pub fn play<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    generator: &'a Generator,
    program: &Program,
) -> Result<()> {
    let oracle = Oracle::new(judge.setting, scenario, generator)?;
    let mut may_shrink = !judge.setting.fail_fast;
    for draw in oracle.draws() {
        if judge.is_over() {
            case::record(judge, scenario, &scenario.check, "", None);
            continue;
        }
        let mut played = attempt(judge, &oracle, program, &oracle.case(&draw)?)?;
        if !played.1.objections.is_empty()
            && !played.1.record.hit_limit()
            && std::mem::take(&mut may_shrink)
        {
            played = shrink(judge, &oracle, program, draw, played)?;
        }
        case::record(judge, scenario, &scenario.check, &played.0, Some(played.1));
    }
    Ok(())
}

fn attempt<'a>(
    judge: &mut Judge<'a>,
    oracle: &Oracle<'a>,
    program: &Program,
    case: &Case,
) -> Result<(String, Attempt)> {
    Ok((
        case.name.clone(),
        case::play(
            judge,
            oracle.scenario,
            program,
            case,
            judge.setup(oracle.scenario),
        )?,
    ))
}

/// Moves each value in turn towards its plainest, by bisection, for as long as the program still fails.
fn shrink<'a>(
    judge: &mut Judge<'a>,
    oracle: &Oracle<'a>,
    program: &Program,
    mut draw: Draw,
    mut failing: (String, Attempt),
) -> Result<(String, Attempt)> {
    // The search is for the reader: the limits that it runs into must not count against the student.
    let limit_hits = judge.limit_hits;
    let mut steps = 0..SHRINK_STEPS;
    for (position, (_, domain)) in oracle.generator.values.iter().enumerate() {
        let (mut next, mut passing) = (domain.simplest(), None);
        while next != draw[position]
            && Some(next) != passing
            && judge.limit_hits == limit_hits
            && steps.next().is_some()
        {
            let mut candidate = draw.clone();
            candidate[position] = next;
            // An input that the reference refuses is no smaller example, and no fault of anyone's.
            let played = oracle
                .case(&candidate)
                .ok()
                .map(|case| attempt(judge, oracle, program, &case))
                .transpose()?;
            match played.filter(|(_, attempt)| !attempt.objections.is_empty()) {
                Some(smaller) => (draw, failing) = (candidate, smaller),
                None => passing = Some(next),
            }
            next = passing.map_or(next, |passing| passing.midpoint(draw[position]));
        }
    }
    judge.limit_hits = limit_hits;
    Ok(failing)
}
