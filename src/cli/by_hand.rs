//! A person at the keyboard of a sandboxed program: what `play` and `record` share.

use std::collections::HashSet;
use std::io::{self, IsTerminal};

use super::{print, warn};
use crate::grade::judge::{self, Setting};
use crate::grade::submission::Submission;
use crate::grade::{DEFAULT_SEED, Machine};
use crate::lang::Build;
use crate::model::error::{Error, Result};
use crate::model::launch::{Files, Program, Setup, check_line};
use crate::model::messages::{Lang, message, say};
use crate::report::{safe, story, terminal};
use crate::run::{Input, Record, RunState, Runner};
use crate::spec::{Assignment, Exercise, Scenario};
use crate::text::dialogue::as_seen;

#[derive(clap::Args)]
pub struct GameArgs {
    /// The exercise, if there are several
    #[arg(long, value_name = "ID")]
    pub exercise: Option<String>,
    /// Lay out this scenario's files [default: those of all visible scenarios]
    #[arg(long, value_name = "ID")]
    pub scenario: Option<String>,
    /// Fixes the clocks and every random draw
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
    /// What the first calls of C's rand() return
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    pub rand: Vec<u32>,
    /// The program's own arguments
    #[arg(last = true)]
    args: Vec<String>,
}

impl GameArgs {
    /// The folders of these scenarios come with their `files`, and the variables if one was asked for.
    pub fn setup(&self, exercise: &Exercise, scenarios: &[&Scenario], files: Files) -> Setup {
        let trees = scenarios.iter().rev().flat_map(|one| one.tree.clone());
        let chosen = scenarios
            .iter()
            .filter(|one| Some(&one.check.id) == self.scenario.as_ref());
        let (rand, args) = (self.rand.clone(), self.args.clone());
        Setup {
            seed: self.seed,
            rand,
            args,
            files,
            tree: trees.collect(),
            env: chosen.flat_map(|one| one.env.clone()).collect(),
            limits: exercise.limits,
            ..Setup::default()
        }
    }
}

/// Each name once, with what the first scenario that has it puts there.
pub fn first_of_each<'a, T: Clone + 'a>(
    files: impl Iterator<Item = &'a (String, T)>,
) -> Vec<(String, T)> {
    let mut seen = HashSet::new();
    files
        .filter(|(name, _)| seen.insert(name))
        .cloned()
        .collect()
}

/// `None` when it does not build, which the user has then been shown.
pub fn build<'a>(
    machine: &'a Machine,
    assignment: &Assignment,
    exercise: &'a Exercise,
    submission: &Submission,
    lang: Lang,
) -> Result<Option<Build<'a>>> {
    match machine.build(assignment, exercise, submission)? {
        Ok(build) => Ok(Some(build)),
        Err(refusal) => {
            let blocks: Vec<_> = refusal
                .findings
                .iter()
                .flat_map(|finding| story::blocks(finding, lang))
                .collect();
            print(&(terminal::plain(&blocks, lang) + "\n")).map(|()| None)
        }
    }
}

/// Whether the program got to its end. If not, the user has been told why.
pub fn ended_well(
    machine: &Machine,
    exercise: &Exercise,
    build: &Build,
    record: &Record,
    lang: Lang,
) -> Result<bool> {
    let setting = Setting {
        launcher: &machine.launcher,
        exercise,
        seed: record.setup.seed,
        reference: None,
        fail_fast: false,
    };
    match judge::cause_of_death(setting, build, record)? {
        Some(death) => warn(&death.say(lang)),
        None if record.state == RunState::Waiting => warn(&say!(lang, "play-input-ended")),
        None => return Ok(true),
    }
    Ok(false)
}

/// Passes the user's lines to a program as it asks for them, until it ends or they do.
pub fn play(runner: &Runner, program: &Program, setup: Setup, lang: Lang) -> Result<Record> {
    if program.args.is_empty() {
        return Err(Error::call(message!("play-no-main")));
    }
    let mut session = runner.start(program, setup)?;
    loop {
        let shown = as_seen(session.output());
        print(&safe::text(&shown))?;
        let line = if session.state() == RunState::Waiting {
            read_line(lang)?
        } else {
            None
        };
        match line {
            Some(line) => session.send(Input::Line(line))?,
            None if shown.is_empty() || shown.ends_with('\n') => return Ok(session.finish()?),
            None => return print("\n").and(Ok(session.finish()?)),
        }
    }
}

fn read_line(lang: Lang) -> Result<Option<String>> {
    for bytes in io::BufRead::split(io::stdin().lock(), b'\n') {
        let line = String::from_utf8_lossy(&bytes?)
            .trim_end_matches('\r')
            .to_owned();
        if !io::stdin().is_terminal() {
            print(&format!("{}\n", safe::line(&line)))?;
        }
        match check_line(&line) {
            Ok(()) => return Ok(Some(line)),
            Err(refusal) => warn(&refusal.say(lang)),
        }
    }
    Ok(None)
}
