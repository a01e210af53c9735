//! A scenario whose dialogues come from a model: a script that says what the program must reply.

use super::Play;
use super::kind::Lowering;
use super::script::Scripts;
use super::written::{Settings, items};
use crate::model::error::Result;
use crate::model::launch::check_line;
use crate::model::messages::message;

const MAX_GAMES: usize = 1000;
const MAX_TURNS: usize = 1000;
const USUAL_GAMES: usize = 10;
const USUAL_TURNS: usize = 20;

#[derive(Debug)]
pub struct Model {
    pub scripts: Scripts,
    /// The games that the teacher wrote: what each starts with, and its inputs.
    pub games: Vec<(Settings, Vec<String>)>,
    pub random_games: usize,
    /// The most inputs of a random game.
    pub turns: usize,
    pub args: Vec<String>,
}

pub fn lower(scenario: &Lowering) -> Result<Play> {
    let reader = scenario.reader;
    let written = scenario.written.model.clone().unwrap_or_default();
    let settings = scenario.written.settings.clone().unwrap_or_default();
    let mut games = Vec::new();
    for game in written.games.iter().flatten() {
        for line in &game.typed.0 {
            reader.blame("model", check_line(line))?;
        }
        games.push((game.with.clone().unwrap_or_default(), game.typed.0.clone()));
    }
    let unasked = if games.is_empty() { USUAL_GAMES } else { 0 };
    let random_games = written.random.unwrap_or(unasked);
    let turns = written.turns.unwrap_or(USUAL_TURNS);
    let fits = (1..=MAX_GAMES).contains(&random_games.saturating_add(games.len()))
        && (1..=MAX_TURNS).contains(&turns);
    let too_large = message!("model-too-large", games = MAX_GAMES, turns = MAX_TURNS);
    reader.require(fits, "model", too_large)?;

    let names = [written.script.0.clone()];
    let scripts = Scripts::load(&names, settings, |name| reader.text("model", name))?;
    scripts.require_function("begin", 0)?;
    scripts.require_function("step", 1)?;
    if random_games > 0 {
        scripts.require_function("pick", 0)?;
    }
    Ok(Play::Model(Model {
        scripts,
        games,
        random_games,
        turns,
        args: items(&scenario.written.args).to_vec(),
    }))
}
