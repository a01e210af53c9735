//! `bareme record`

use std::fs;
use std::path::{Path, PathBuf};

use super::by_hand::{self, GameArgs};
use super::verify::on_disk;
use super::{Exit, print, warn};
use crate::author::{self, append, transcript};
use crate::dialogue::as_seen;
use crate::error::{Error, Result};
use crate::grade::Grader;
use crate::messages::{Lang, Text, message, say};
use crate::output;
use crate::report::safe;
use crate::run::{Input, Record, State};
use crate::spec::written::{Scalar, Scenario};
use crate::spec::{Assignment, Exercise, SpecFolder};

/// Play the reference solution, and add that dialogue to the spec as a scenario
#[derive(clap::Args)]
pub struct Args {
    /// The path of an assignment.yaml or of its folder
    #[arg(default_value = ".")]
    assignment: PathBuf,
    /// The new scenario's id [default: recorded-1, recorded-2...]
    #[arg(long)]
    id: Option<String>,
    /// The sentence that reports will show
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Hide the new scenario from students
    #[arg(long)]
    hidden: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<Exit> {
    let folder = on_disk(&args.assignment)?;
    let assignment = Assignment::draft(folder.clone(), &folder.spec_text()?)?;
    let exercise = assignment.select_one(args.game.exercise.as_slice())?;
    let index = assignment
        .exercises
        .iter()
        .position(|other| other.id == exercise.id)
        .unwrap_or_default();
    let mut scenario = blank_scenario(args, exercise);
    // A bad id is better found before the game than after it.
    let preview = append::preview(&assignment, index, &scenario)?;
    let Some(record) = play(args, &preview, &preview.exercises[index], lang)? else {
        warn(&say!(lang, "record-nothing"));
        return Ok(Exit::NotPassed);
    };
    let run = transcript::as_run(
        &record,
        assignment.written.exercises[index].mode.unwrap_or_default(),
    );
    (scenario.dialogue, scenario.args) = (run.dialogue, run.args);
    let SpecFolder::Disk(path) = &folder else {
        return Ok(Exit::WrongCallOrSpec);
    };
    // Whatever goes wrong now, the game is not lost.
    save(path, index, &scenario)
        .or_else(|error| print(&safe::text(&append::as_item(&scenario))).and(Err(error)))?;
    warn(&say!(
        lang,
        "record-saved",
        id = scenario.id.0,
        path = path.to_string_lossy()
    ));
    Ok(Exit::Success)
}

fn blank_scenario(args: &Args, exercise: &Exercise) -> Scenario {
    let is_free = |id: &String| exercise.checks().iter().all(|check| check.id != *id);
    let id = args.id.clone().or_else(|| {
        (1..)
            .map(|number| format!("recorded-{number}"))
            .find(is_free)
    });
    Scenario {
        id: Scalar(id.unwrap_or_default()),
        title: args.title.clone().map(Text::Single),
        hidden: args.hidden.then(|| Scalar("true".to_owned())),
        seed: Some(args.game.seed),
        rand: (!args.game.rand.is_empty()).then(|| args.game.rand.clone()),
        dialogue: Some(Scalar::default()),
        ..Scenario::default()
    }
}

/// `None` when the reference did not get to its end, which the user has then been told.
fn play(
    args: &Args,
    assignment: &Assignment,
    exercise: &Exercise,
    lang: Lang,
) -> Result<Option<Record>> {
    let grader = Grader::new(true)?;
    let reference = author::reference(assignment)?;
    let Some(build) = by_hand::build(&grader, assignment, exercise, &reference, lang)? else {
        return Ok(None);
    };
    let setup = args.game.setup(exercise);
    warn(&say!(lang, "record-start", exercise = exercise.id));
    let mut record = by_hand::play(&grader.runner, &build.program, setup.clone(), lang)?;
    if record.state == State::Waiting {
        // The user has pressed Ctrl-D, which the program has yet to hear.
        record = grader.runner.replay(
            &build.program,
            setup,
            &[record.inputs(), vec![Input::End]].concat(),
        )?;
        let reply = record.turns.last().filter(|_| !record.state.is_fault());
        print(&safe::text(
            &reply.map(|turn| as_seen(&turn.output)).unwrap_or_default(),
        ))?;
    }
    Ok(by_hand::ended_well(&grader.runner, exercise, &build, &record, lang)?.then_some(record))
}

/// The spec is read again: the teacher may have edited it during the game.
fn save(path: &Path, exercise: usize, scenario: &Scenario) -> Result<()> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let target = path.canonicalize().map_err(unreadable)?;
    let permissions = target.metadata().map_err(unreadable)?.permissions();
    let edited = append::with_scenario(
        &fs::read_to_string(&target).map_err(unreadable)?,
        exercise,
        scenario,
    );
    let edited = edited
        .ok_or_else(|| Error::spec(path.to_string_lossy(), message!("record-cannot-append")))?;
    output::replace_with(&target, |writer| {
        // A spec with hidden checks may well be private.
        writer.get_ref().set_permissions(permissions)?;
        std::io::Write::write_all(writer, edited.as_bytes())
    })
}
