//! `bareme new`

use std::fs;
use std::path::{Path, PathBuf};

use super::{Exit, by_hand, print, warn};
use crate::author::{self, scaffold, transcript};
use crate::grade::Machine;
use crate::grade::submission::Submission;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::launch::check_line;
use crate::model::messages::{Lang, message, say};
use crate::report::safe;
use crate::spec::{Assignment, FILE_NAME, RecordedScenario, SpecFolder, append, bundled_names};

/// Make an assignment's folder from a solution
#[derive(clap::Args)]
pub struct Args {
    /// The folder to make
    name: PathBuf,
    /// A source file, or a folder of them, with its Makefile if it has one
    #[arg(long, value_name = "SOLUTION")]
    from: PathBuf,
    /// A line to type in the first scenario (may be repeated) [default: a few small numbers]
    #[arg(long = "type", value_name = "LINE", allow_hyphen_values = true)]
    typed: Vec<String>,
}

pub fn run(args: &Args, lang: Lang) -> Result<Exit> {
    let name = args.name.to_string_lossy();
    let is_empty = args
        .name
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_none());
    let Some(title) = args
        .name
        .file_name()
        .filter(|_| is_empty || args.name.symlink_metadata().is_err())
    else {
        return Err(Error::call(message!("new-exists", path = name)));
    };
    args.typed
        .iter()
        .try_for_each(|line| check_line(line))
        .map_err(Error::call)?;
    let files = scaffold::draft(
        &title.to_string_lossy(),
        &Submission::load(&args.from)?,
        lang,
    )?;

    // Made beside its place and moved there, so that a failure leaves nothing behind.
    let unwritable = |cause| Error::unwritable(&args.name, cause);
    let parent = Path::new(".").join(args.name.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&parent).map_err(unwritable)?;
    let scratch = tempfile::Builder::new()
        .prefix(".draft-")
        .tempdir_in(parent)
        .map_err(unwritable)?;
    let folder = scratch.path().join(title);
    files
        .iter()
        .try_for_each(|(name, content)| atomic_file::replace(&folder.join(name), content))?;
    let Some(unplayed) = add_first_scenarios(&folder.join(FILE_NAME), &args.typed, lang)? else {
        warn(&say!(lang, "new-unbuilt"));
        return Ok(Exit::NotPassed);
    };
    fs::rename(folder, &args.name).map_err(unwritable)?;

    // A bundled assignment would win over a bare name.
    let path = if bundled_names().iter().any(|bundled| *bundled == name) {
        format!("./{name}")
    } else {
        name.into_owned()
    };
    let word = shlex::try_quote(&path).unwrap_or_default();
    print(&safe::text(&format!(
        "{}\n",
        say!(lang, "new-made", path = path, word = word)
    )))?;
    unplayed.iter().for_each(|exercise| {
        warn(&say!(
            lang,
            "new-unplayed",
            exercise = exercise,
            word = word
        ))
    });
    Ok(Exit::Success)
}

/// Returns the exercises that could not be played to their end, or `None` if one does not build.
fn add_first_scenarios(spec: &Path, typed: &[String], lang: Lang) -> Result<Option<Vec<String>>> {
    let folder = SpecFolder::Disk(spec.to_owned());
    let mut text = folder.spec_text()?;
    let assignment = Assignment::draft(folder, &text)?;
    let (machine, mut unplayed) = (Machine::new(true)?, Vec::new());
    let blank = RecordedScenario {
        id: "first".to_owned(),
        ..RecordedScenario::default()
    };
    for index in 0..assignment.exercises.len() {
        let preview = append::preview(&assignment, index, &blank)?;
        let exercise = &preview.exercises[index];
        let reference = author::reference(&preview)?;
        let Some(build) = by_hand::build(&machine, &preview, exercise, &reference, lang)? else {
            return Ok(None);
        };
        let scenario = author::first_run(&machine.runner, &build.program, exercise.limits, typed)?
            .map(|record| RecordedScenario {
                seed: record.setup.seed,
                run: transcript::as_run(&record, exercise.matching),
                ..blank.clone()
            });
        match scenario.and_then(|scenario| append::with_scenario(&text, index, &scenario)) {
            Some(edited) => text = edited,
            None => unplayed.push(exercise.id.clone()),
        }
    }
    atomic_file::replace(spec, text.as_bytes()).map(|()| Some(unplayed))
}
