//! `bareme play`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::{Exit, print, warn};
use crate::dialogue::as_seen;
use crate::error::{Error, Result};
use crate::grade::{DEFAULT_SEED, Grader};
use crate::judge;
use crate::launch::{Program, Setup, check_line};
use crate::messages::{Lang, message, say};
use crate::report::{safe, story, terminal};
use crate::run::{Input, Record, Runner, State};
use crate::spec::Assignment;
use crate::submission::Submission;

/// Play a program by hand, under the seed of a game that failed
#[derive(clap::Args)]
pub struct Args {
    /// A bundled assignment, or the path of an assignment.yaml or of its folder
    assignment: PathBuf,
    /// A folder, an archive or one source file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The exercise, if there are several
    #[arg(long, value_name = "ID")]
    exercise: Option<String>,
    /// Fixes the clocks and every random draw
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// What the first calls of C's rand() return
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    rand: Vec<u32>,
    /// The program's own arguments
    #[arg(last = true)]
    args: Vec<String>,
}

pub fn run(args: &Args, lang: Lang) -> Result<Exit> {
    let assignment = Assignment::load(&args.assignment)?;
    let exercise = assignment.select_one(args.exercise.as_slice())?;
    let grader = Grader::new(true)?;
    let build = match grader.build(&assignment, exercise, &Submission::load(&args.path)?)? {
        Ok(build) => build,
        Err(refusal) => {
            let blocks: Vec<_> =
                refusal.findings.iter().flat_map(|finding| story::blocks(finding, lang)).collect();
            return print(&(terminal::plain(&blocks, lang) + "\n")).map(|()| Exit::NotPassed);
        }
    };
    let setup = Setup {
        seed: args.seed,
        rand: args.rand.clone(),
        args: args.args.clone(),
        files: Vec::new(),
        limits: exercise.limits,
    };
    let record = by_hand(&grader.runner, &build.program, setup, lang)?;
    let setting = judge::Setting {
        runner: &grader.runner,
        exercise,
        seed: args.seed,
        reference: None,
        fail_fast: false,
    };
    match judge::cause_of_death(setting, &build, &record)? {
        Some(death) => warn(&death.say(lang)),
        None if record.state == State::Waiting => warn(&say!(lang, "play-input-ended")),
        None => return Ok(Exit::Success),
    }
    Ok(Exit::NotPassed)
}

/// Passes the user's lines to a program as it asks for them, until it ends or they do.
pub fn by_hand(runner: &Runner, program: &Program, setup: Setup, lang: Lang) -> Result<Record> {
    if program.args.is_empty() {
        return Err(Error::call(message!("play-no-main")));
    }
    let mut session = runner.start(program, setup)?;
    loop {
        let shown = as_seen(session.output());
        print(&safe::text(&shown))?;
        let line = if session.state() == State::Waiting { read_line(lang)? } else { None };
        match line {
            Some(line) => session.send(Input::Line(line))?,
            None if shown.is_empty() || shown.ends_with('\n') => return Ok(session.finish()?),
            None => return print("\n").and(Ok(session.finish()?)),
        }
    }
}

fn read_line(lang: Lang) -> Result<Option<String>> {
    for bytes in io::BufRead::split(io::stdin().lock(), b'\n') {
        let line = String::from_utf8_lossy(&bytes?).trim_end_matches('\r').to_owned();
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
