//! A run that a student plays by hand. Each request holds every line typed so far, and the seed makes the
//! program do the same again, so no session is kept.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::upload::StudentForm;
use crate::grade::Machine;
use crate::grade::judge::{self, Setting};
use crate::model::error::{Error, Result};
use crate::model::launch::{MAX_PINNED, Setup, check_line};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::{CheckOutcome, Entry, Finding, Outcome, Speaker, excerpt};
use crate::report::html::Piece;
use crate::report::{safe, story};
use crate::run::{Input, Record, RunState};
use crate::spec::{Assignment, Case, Exercise, Play, Scenario, Script};
use crate::text::dialogue::as_seen;

const MOST_INPUTS: usize = 2000;
const LONGEST_COMMAND: usize = 4096;
/// Of output, shared among the turns.
const MOST_SHOWN_BYTES: usize = 200_000;
const MOST_BYTES_A_TURN: usize = 10_000;
/// What stands in a transcript for the part that is left out.
const CUT: &str = "[…]";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ManualRun {
    exercise: String,
    /// As text, since JavaScript would round a large number.
    seed: String,
    rand: Vec<u32>,
    /// The program's arguments, as in a shell.
    command: String,
    /// The one whose files and limits to use, with the place of its case.
    scenario: Option<String>,
    case: Option<usize>,
    inputs: Vec<GameInput>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GameInput {
    Line(String),
    End,
    Piped(String),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlayedGame {
    turns: Vec<ShownTurn>,
    is_waiting: bool,
    /// HTML: how it ended, or why it did not start.
    ending: String,
}

#[derive(Serialize)]
struct ShownTurn {
    input: Option<String>,
    output: String,
}

#[derive(Template)]
#[template(
    source = "{% for piece in pieces %}{{ piece }}{% endfor %}",
    ext = "html"
)]
struct GameEnding {
    pieces: Vec<Piece>,
}

impl ManualRun {
    /// The run that shows a check's first fault, up to that fault. `None` unless it can be played exactly.
    pub fn that_failed(
        assignment: &Assignment,
        outcome: &Outcome,
        exercise: &str,
        check: &str,
    ) -> Option<Self> {
        let graded = outcome.exercises.iter().find(|one| one.id == exercise)?;
        let check = graded.checks.iter().find(|one| one.id == check)?;
        let fault = check.findings.first().filter(|finding| finding.costs())?;
        let exercise = assignment.exercises.iter().find(|one| one.id == exercise)?;
        let mut scenarios = exercise.scenarios.iter();
        let scenario = scenarios.find(|one| one.checks().iter().any(|own| own.id == check.id));
        let game = Self {
            exercise: exercise.id.clone(),
            scenario: scenario.map(|one| one.check.id.clone()),
            ..Self::default()
        };
        let Some(replay) = &check.replay else {
            return game.of_case(scenario?, check, fault, outcome.seed);
        };
        Some(Self {
            seed: replay.seed.to_string(),
            rand: replay.rand.clone(),
            command: shlex::try_join(replay.args.iter().map(String::as_str)).ok()?,
            scenario: replay.scenario.clone().or(game.scenario),
            inputs: typed(check.transcript.get(..check.fault_at?)?)?,
            ..game
        })
    }

    /// For a piped run, or one with files of its own, which the spec describes and the outcome does not.
    fn of_case(
        self,
        scenario: &Scenario,
        check: &CheckOutcome,
        fault: &Finding,
        seed: u64,
    ) -> Option<Self> {
        let cases = cases(scenario);
        let at = match &fault.case {
            Some(name) => cases.iter().position(|case| case.name == *name)?,
            None => (cases.len() == 1).then_some(0)?,
        };
        let inputs = match &cases[at].script {
            _ if scenario.driver.is_some() => return None,
            Script::Piped { input, .. } if input.len() <= MOST_SHOWN_BYTES => {
                vec![GameInput::Piped(str::from_utf8(input).ok()?.to_owned())]
            }
            Script::Piped { .. } => return None,
            _ => typed(check.transcript.get(..check.fault_at?)?)?,
        };
        let setup = scenario.setup(seed);
        Some(Self {
            seed: setup.seed.to_string(),
            rand: setup.rand,
            command: shlex::try_join(cases[at].args.iter().map(String::as_str)).ok()?,
            case: Some(at),
            inputs,
            ..self
        })
    }

    fn setup(&self, exercise: &Exercise) -> Result<Setup> {
        let bad = || Error::call(message!("serve-bad-game"));
        let seed = self.seed.parse().map_err(|_| bad())?;
        if self.rand.len() > MAX_PINNED
            || self.rand.iter().any(|&draw| i32::try_from(draw).is_err())
        {
            return Err(bad());
        }
        let args = shlex::split(&self.command);
        let args = match args {
            Some(args) if self.command.len() <= LONGEST_COMMAND && !self.command.contains('\0') => {
                args
            }
            _ => return Err(Error::call(message!("serve-bad-arguments"))),
        };
        let scenarios = exercise.select_scenarios(self.scenario.as_deref())?;
        let mut setup = match scenarios[..] {
            [chosen] if self.scenario.is_some() => chosen.setup(seed),
            _ => Setup {
                limits: exercise.limits,
                ..Setup::default()
            },
        };
        // A free run finds the files of every scenario and of its first case, as in `bareme play`.
        let case = self.case.or(self.scenario.is_none().then_some(0));
        for scenario in scenarios {
            let own = case.and_then(|at| cases(scenario).get(at));
            for file in scenario
                .files
                .iter()
                .chain(own.into_iter().flat_map(|case| &case.files))
            {
                if setup.files.iter().all(|(name, _)| *name != file.0) {
                    setup.files.push(file.clone());
                }
            }
        }
        (setup.seed, setup.rand, setup.args) = (seed, self.rand.clone(), args);
        Ok(setup)
    }

    fn inputs(&self) -> Result<Vec<Input>> {
        if self.inputs.len() > MOST_INPUTS {
            return Err(Error::call(message!(
                "serve-too-many-lines",
                most = MOST_INPUTS
            )));
        }
        let input = |typed: &GameInput| match typed {
            GameInput::Line(line) => check_line(line).map(|()| Input::Line(line.clone())),
            GameInput::End => Ok(Input::End),
            GameInput::Piped(text) if self.inputs.len() == 1 => {
                Ok(Input::Piped(text.as_bytes().into()))
            }
            GameInput::Piped(_) => Err(message!("serve-bad-game")),
        };
        self.inputs
            .iter()
            .map(|typed| input(typed).map_err(Error::call))
            .collect()
    }
}

fn cases(scenario: &Scenario) -> &[Case] {
    match &scenario.play {
        Play::Cases(cases) => cases,
        _ => &[],
    }
}

/// What was typed in a transcript. `None` if some of it was left out, or was not a whole line.
fn typed(transcript: &[Entry]) -> Option<Vec<GameInput>> {
    let mut inputs = Vec::new();
    for Entry { from, text } in transcript {
        match from {
            Speaker::Program if text.trim() == CUT => return None,
            Speaker::Program => {}
            Speaker::User if text == "^D" => inputs.push(GameInput::End),
            Speaker::User => {
                let line = text.strip_suffix('\n')?;
                if line.contains(CUT) || check_line(line).is_err() {
                    return None;
                }
                inputs.push(GameInput::Line(line.to_owned()));
            }
        }
    }
    Some(inputs)
}

pub fn play(
    machine: &Machine,
    assignment: &Assignment,
    upload: &StudentForm,
    lang: Lang,
) -> Result<PlayedGame> {
    let game: ManualRun = serde_json::from_slice(&upload.game)
        .map_err(|_| Error::call(message!("serve-bad-game")))?;
    let exercise = assignment.select_one(std::slice::from_ref(&game.exercise))?;
    let (setup, inputs) = (game.setup(exercise)?, game.inputs()?);
    let told = |findings: &[Finding]| -> Vec<Piece> {
        let blocks = findings
            .iter()
            .flat_map(|finding| story::blocks(finding, lang));
        blocks.map(|block| Piece::new(&block, lang)).collect()
    };
    let build = match machine.build(assignment, exercise, &upload.submission())? {
        Ok(build) => build,
        Err(refusal) => return Ok(PlayedGame::new(None, told(&refusal.findings))),
    };
    if build.program.args.is_empty() {
        return Ok(PlayedGame::new(
            None,
            vec![Piece::note(&say!(lang, "serve-no-program"))],
        ));
    }
    let setting = Setting {
        launcher: &machine.launcher,
        exercise,
        seed: setup.seed,
        reference: None,
        fail_fast: false,
    };
    let record = machine.launcher.replay(&build.program, setup, &inputs)?;
    // A program that built only once it was rescued is not quite the student's.
    let mut ending = if build.allowances.is_empty() {
        Vec::new()
    } else {
        told(&build.findings)
    };
    match (
        judge::cause_of_death(setting, &build, &record)?,
        record.state,
    ) {
        (Some(death), _) => ending.extend(told(&[death])),
        (None, RunState::Exited(status)) => {
            ending.push(Piece::note(&say!(lang, "serve-ended", status = status)))
        }
        (None, _) => {}
    }
    Ok(PlayedGame::new(Some(&record), ending))
}

impl PlayedGame {
    fn new(record: Option<&Record>, pieces: Vec<Piece>) -> Self {
        let mut turns = Vec::new();
        if let Some(record) = record {
            let room = (MOST_SHOWN_BYTES / record.turns.len().max(1)).min(MOST_BYTES_A_TURN);
            let shown = |text: &str| safe::text(&excerpt(&as_seen(text), room));
            for turn in &record.turns {
                let input = turn.input.as_ref().map(|input| match input {
                    Input::End => "^D\n".to_owned(),
                    _ => shown(&String::from_utf8_lossy(&input.as_read())),
                });
                turns.push(ShownTurn {
                    input,
                    output: shown(&turn.output),
                });
            }
            if let Some(last) = turns.last_mut() {
                last.output += &shown(&record.errors);
            }
        }
        Self {
            turns,
            is_waiting: record.is_some_and(|record| record.state == RunState::Waiting),
            ending: GameEnding { pieces }.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_transcript_is_typed_again() {
        let typed = |texts: [&str; 3]| {
            let speakers = [Speaker::User, Speaker::Program, Speaker::User];
            let entry = |(from, text): (_, &str)| Entry {
                from,
                text: text.to_owned(),
            };
            typed(
                &speakers
                    .into_iter()
                    .zip(texts)
                    .map(entry)
                    .collect::<Vec<_>>(),
            )
        };
        assert_eq!(
            typed(["5\n", "a[…]z", "^D"]),
            Some(vec![GameInput::Line("5".into()), GameInput::End])
        );
        assert_eq!(typed(["5\n", "\n[…]\n", "6\n"]), None);
        assert_eq!(typed(["5\n", "", "1[…]9\n"]), None);
        assert_eq!(typed(["5\n", "", "no Enter"]), None);
    }

    #[test]
    fn a_game_that_no_page_would_send_is_refused() {
        let assignment = Assignment::load("devine".as_ref()).unwrap();
        let is_sound = |json: &str| {
            let game: ManualRun = serde_json::from_str(json).unwrap();
            game.setup(&assignment.exercises[0]).is_ok() && game.inputs().is_ok()
        };
        assert!(is_sound(
            r#"{"seed": "18446744073709551615", "command": "a 'b c'", "inputs": [{"line": "é"}, "end"]}"#
        ));
        for fields in [
            r#""command": "a 'b""#,
            r#""command": "a\u0000""#,
            r#""rand": [4294967295]"#,
            r#""scenario": "absent""#,
            r#""inputs": [{"line": "a\nb"}]"#,
            r#""inputs": [{"piped": "a"}, "end"]"#,
        ] {
            assert!(
                !is_sound(&format!(r#"{{"seed": "1", {fields}}}"#)),
                "{fields}"
            );
        }
    }
}
