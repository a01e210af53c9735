//! Plays games whose every reply a model gives, and shortens the first one that goes wrong.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rhai::{AST, CallFnOptions, Dynamic, Engine, FuncArgs, Map, Scope};

use super::runs::pinned_draws;
use crate::grade::judge::attempt::{Attempt, Objection};
use crate::grade::judge::context::Judge;
use crate::grade::judge::{behaviours, case};
use crate::model::error::{Error, Result};
use crate::model::launch::{Program, check_line};
use crate::model::messages::{Message, message};
use crate::spec::{Case, Model, Scenario, Script, script};
use crate::text::dialogue::{CaseValues, Dialogue, DialogueTemplate, Pattern, Typed};

/// Runs spent on making a failing game shorter.
const SHRINK_RUNS: usize = 120;

/// A model's script, ready to be called.
struct Rules<'a> {
    model: &'a Model,
    engine: Engine,
    script: AST,
}

#[derive(Clone)]
struct Game {
    /// The script's `this`, once `begin` has set it up.
    state: Dynamic,
    opening: Pattern,
    inputs: Vec<String>,
}

pub fn play<'a>(
    judge: &mut Judge<'a>,
    scenario: &'a Scenario,
    model: &Model,
    program: &Program,
) -> Result<()> {
    let seed = format!("{} {}", judge.setup(scenario).seed, scenario.check.id);
    let random = ChaCha8Rng::from_seed(blake3::hash(seed.as_bytes()).into());
    let mut engine = super::engine(&model.scripts, random);
    let script = model.scripts.compile(&mut engine)?;
    let rules = Rules {
        model,
        engine,
        script,
    };
    let mut may_shrink = !judge.setting.fail_fast;
    for game in rules.games()? {
        if judge.is_over() {
            case::record(judge, scenario, &scenario.check, "", None);
            continue;
        }
        let mut attempt = rules.attempt(judge, scenario, program, &game)?;
        if may_shrink
            && fails_scenario(judge, scenario, &attempt.objections)
            && !attempt.record.hit_limit()
        {
            may_shrink = false;
            if let Some(shorter) = rules.shrink(judge, scenario, program, game)? {
                // What the whole game showed against a behaviour still counts.
                if scenario.driver.is_none() {
                    behaviours::take_charge(judge, &scenario.check, &mut attempt);
                }
                attempt = shorter;
            }
        }
        case::record(judge, scenario, &scenario.check, "", Some(attempt));
    }
    Ok(())
}

fn fails_scenario(judge: &Judge, scenario: &Scenario, objections: &[Objection]) -> bool {
    let is_charged_elsewhere =
        scenario.driver.is_none() && behaviours::answer_for(judge, objections);
    !objections.is_empty() && !is_charged_elsewhere
}

fn field(state: &Dynamic, name: &str) -> Option<Dynamic> {
    state.as_map_ref().ok()?.get(name).cloned()
}

fn is_over(state: &Dynamic) -> bool {
    field(state, "over").is_some_and(|over| over.as_bool() == Ok(true))
}

impl Rules<'_> {
    fn call(&self, name: &str, state: &mut Dynamic, args: impl FuncArgs) -> Result<String> {
        let options = CallFnOptions::new().bind_this_ptr(state);
        self.engine
            .call_fn_with_options::<Dynamic>(options, &mut Scope::new(), &self.script, name, args)
            .map(|said| said.to_string())
            .map_err(|error| self.model.scripts.fault(*error))
    }

    fn fault(&self, cause: Message) -> Error {
        Error::spec(self.model.scripts.name(), cause)
    }

    fn pattern(&self, text: &str) -> Result<Pattern> {
        DialogueTemplate::pattern(text, &CaseValues::new()).map_err(|cause| self.fault(cause))
    }

    fn begin(&self, given: Map) -> Result<Game> {
        let mut state = Dynamic::from(given);
        let opening = self.call("begin", &mut state, ())?;
        Ok(Game {
            state,
            opening: self.pattern(&opening)?,
            inputs: Vec::new(),
        })
    }

    /// The teacher's games, then the random ones.
    fn games(&self) -> Result<Vec<Game>> {
        let mut games = Vec::new();
        for (given, inputs) in &self.model.games {
            let given = given
                .iter()
                .map(|(name, value)| (name.into(), script::setting(value)));
            let mut game = self.begin(given.collect())?;
            game.inputs = inputs.clone();
            games.push(game);
        }
        for _ in 0..self.model.random_games {
            let mut game = self.begin(Map::new())?;
            let mut state = game.state.clone();
            while game.inputs.len() < self.model.turns && !is_over(&state) {
                let input = self.call("pick", &mut state, ())?;
                check_line(&input).map_err(|cause| self.fault(cause))?;
                self.call("step", &mut state, (script::setting(&input),))?;
                game.inputs.push(input);
            }
            games.push(game);
        }
        Ok(games)
    }

    /// It stops where the game does. If the inputs run out first, the program must still be waiting.
    fn dialogue(&self, game: &Game) -> Result<Dialogue> {
        let mut state = game.state.clone();
        let mut steps = Vec::new();
        for input in &game.inputs {
            if is_over(&state) {
                break;
            }
            let reply = self.call("step", &mut state, (script::setting(input),))?;
            steps.push((Typed::Line(input.clone()), self.pattern(&reply)?));
        }
        Ok(Dialogue {
            opening: game.opening.clone(),
            steps,
            ends_waiting: !is_over(&state),
        })
    }

    fn attempt<'a>(
        &self,
        judge: &mut Judge<'a>,
        scenario: &'a Scenario,
        program: &Program,
        game: &Game,
    ) -> Result<Attempt> {
        let mut setup = judge.setup(scenario);
        if let Some(rand) = field(&game.state, "rand") {
            setup.rand = pinned_draws(&rand)
                .map_err(|cause| self.fault(message!("referee-error", cause = cause)))?;
        }
        let script = Script::Dialogue(self.dialogue(game)?);
        let case = Case::new(String::new(), self.model.args.clone(), script);
        case::play(judge, scenario, program, &case, setup)
    }

    /// Drops stretches of inputs, long ones first, for as long as the program still fails.
    fn shrink<'a>(
        &self,
        judge: &mut Judge<'a>,
        scenario: &'a Scenario,
        program: &Program,
        mut game: Game,
    ) -> Result<Option<Attempt>> {
        let mut failing = None;
        // The search is for the reader: the limits that it runs into must not count against the student.
        let limit_hits = judge.limit_hits;
        let (mut length, mut end) = (game.inputs.len(), game.inputs.len());
        for _ in 0..SHRINK_RUNS {
            if end == 0 {
                (length, end) = (length / 2, game.inputs.len());
            }
            if length == 0 || end == 0 || judge.limit_hits > limit_hits {
                break;
            }
            let start = end.saturating_sub(length);
            let mut shorter = game.clone();
            shorter.inputs.drain(start..end);
            end = start;
            // A game that the model cannot play is no shorter example, and no fault of anyone's.
            if self.dialogue(&shorter).is_err() {
                continue;
            }
            let attempt = self.attempt(judge, scenario, program, &shorter)?;
            // A shorter game must fail the scenario first, or it would add to what the behaviours cost.
            let first = attempt.objections.get(..1).unwrap_or_default();
            if fails_scenario(judge, scenario, first) && !attempt.record.hit_limit() {
                (game, failing) = (shorter, Some(attempt));
            }
        }
        judge.limit_hits = limit_hits;
        Ok(failing)
    }
}
