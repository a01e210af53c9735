//! `bareme record`

use std::fs;
use std::path::{Path, PathBuf};

use super::by_hand::{self, GameArgs};
use super::verify::on_disk;
use super::{ExitStatus, print, warn};
use crate::author::{self, transcript};
use crate::grade::Machine;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::report::safe;
use crate::run::{Input, Record, RunState};
use crate::spec::{Assignment, Exercise, RecordedRun, RecordedScenario, SpecFolder, append};
use crate::text::dialogue::as_seen;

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
    /// Put a file in the program's folder; PATH starts from the spec's (may be repeated)
    #[arg(long = "file", value_name = "[NAME=]PATH")]
    files: Vec<String>,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let folder = on_disk(&args.assignment)?;
    let assignment = Assignment::draft(folder.clone(), &folder.spec_text()?)?;
    let exercise = assignment.select_one(args.game.exercise.as_slice())?;
    let index = assignment.place_of(&exercise.id).unwrap_or_default();
    let mut scenario = blank_scenario(args, exercise)?;
    // A bad id is better found before the game than after it.
    let preview = append::preview(&assignment, index, &scenario)?;
    let previewed = preview.select_one(std::slice::from_ref(&exercise.id))?;
    let Some(record) = play(args, &preview, previewed, lang)? else {
        warn(&say!(lang, "record-nothing"));
        return Ok(ExitStatus::NotPassed);
    };
    scenario.run = transcript::as_run(&record, exercise.matching);
    let SpecFolder::Disk(path) = &folder else {
        return Ok(ExitStatus::WrongCallOrSpec);
    };
    // Whatever goes wrong now, the game is not lost.
    save(path, index, &scenario)
        .or_else(|error| print(&safe::text(&append::as_item(&scenario))).and(Err(error)))?;
    warn(&say!(
        lang,
        "record-saved",
        id = scenario.id,
        path = path.to_string_lossy()
    ));
    Ok(ExitStatus::Success)
}

fn blank_scenario(args: &Args, exercise: &Exercise) -> Result<RecordedScenario> {
    let is_free = |id: &String| exercise.checks().iter().all(|check| check.id != *id);
    let id = args.id.clone().or_else(|| {
        (1..)
            .map(|number| format!("recorded-{number}"))
            .find(is_free)
    });
    Ok(RecordedScenario {
        id: id.unwrap_or_default(),
        title: args.title.clone(),
        hidden: args.hidden,
        seed: args.game.seed,
        rand: args.game.rand.clone(),
        files: file_paths(args, exercise)?,
        run: RecordedRun::default(),
    })
}

/// Those of `--file` and `--scenario` or, with neither, those of all visible scenarios.
fn file_paths(args: &Args, exercise: &Exercise) -> Result<Vec<(String, String)>> {
    let mut paths = Vec::new();
    for file in &args.files {
        let own_name = file.rsplit('/').next().unwrap_or(file);
        let (name, path) = file.split_once('=').unwrap_or((own_name, file));
        paths.push((name.to_owned(), path.to_owned()));
    }
    if paths.is_empty() || args.game.scenario.is_some() {
        for scenario in exercise.select_scenarios(args.game.scenario.as_deref())? {
            paths.extend(scenario.file_paths.iter().cloned());
        }
    }
    Ok(by_hand::first_of_each(paths.iter()))
}

/// `None` when the reference did not get to its end, which the user has then been told.
fn play(
    args: &Args,
    assignment: &Assignment,
    exercise: &Exercise,
    lang: Lang,
) -> Result<Option<Record>> {
    let machine = Machine::new(true)?;
    let reference = author::reference(assignment)?;
    let Some(build) = by_hand::build(&machine, assignment, exercise, &reference, lang)? else {
        return Ok(None);
    };
    let files = exercise.scenarios.last().map(|new| new.files.clone());
    let setup = args.game.setup(
        exercise,
        &Vec::from_iter(exercise.scenarios.last()),
        files.unwrap_or_default(),
    );
    warn(&say!(lang, "record-start", exercise = exercise.id));
    let mut record = by_hand::play(&machine.runner, &build.program, setup.clone(), lang)?;
    if record.state == RunState::Waiting {
        // The user has pressed Ctrl-D, which the program has yet to hear.
        record = machine.launcher.replay(
            &build.program,
            setup,
            &[record.inputs(), vec![Input::End]].concat(),
        )?;
        if !record.state.is_fault()
            && let Some(reply) = record.turns.last()
        {
            print(&safe::text(&as_seen(&reply.output)))?;
        }
    }
    Ok(by_hand::ended_well(&machine, exercise, &build, &record, lang)?.then_some(record))
}

/// The spec is read again: the teacher may have edited it during the game.
fn save(path: &Path, exercise: usize, scenario: &RecordedScenario) -> Result<()> {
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
    atomic_file::replace_with(&target, |writer| {
        // A spec with hidden checks may well be private.
        writer.get_ref().set_permissions(permissions)?;
        std::io::Write::write_all(writer, edited.as_bytes())
    })
}
