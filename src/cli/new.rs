//! `bareme new`

use std::fs;
use std::path::{Path, PathBuf};

use super::{ExitStatus, by_hand, print, warn};
use crate::author::first_scenarios::{self, Wishes};
use crate::author::import::{self, Imported};
use crate::author::{self, scaffold};
use crate::grade::Machine;
use crate::grade::submission::Submission;
use crate::model::atomic_file;
use crate::model::error::{Error, Result};
use crate::model::launch::check_line;
use crate::model::messages::{Lang, message, say};
use crate::report::safe;
use crate::spec::{Assignment, FILE_NAME, bundled_names};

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
    /// Tests to take over: a folder of .in and .out files, vpl_evaluate.cases, autograding.json, or a framework's files
    #[arg(long, value_name = "PATH", conflicts_with = "typed")]
    tests: Option<PathBuf>,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let name = args.name.to_string_lossy();
    let is_empty = args
        .name
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_none());
    let is_free = is_empty || args.name.symlink_metadata().is_err();
    let (Some(title), true) = (args.name.file_name(), is_free) else {
        return Err(Error::call(message!("new-exists", path = name)));
    };
    args.typed
        .iter()
        .try_for_each(|line| check_line(line))
        .map_err(Error::call)?;
    let solution = Submission::load(&args.from)?;
    let tests = match &args.tests {
        Some(path) => import::read(path, &args.from)?,
        None => Imported::default(),
    };
    let draft = scaffold::draft(&title.to_string_lossy(), &solution, &tests, lang)?;

    // Made beside its place and moved there, so that a failure leaves nothing behind.
    let unwritable = |cause| Error::unwritable(&args.name, cause);
    let parent = Path::new(".").join(args.name.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&parent).map_err(unwritable)?;
    let scratch = tempfile::Builder::new()
        .prefix(".draft-")
        .tempdir_in(parent)
        .map_err(unwritable)?;
    let folder = scratch.path().join(title);
    draft
        .files
        .iter()
        .try_for_each(|(name, content)| atomic_file::replace(&folder.join(name), content))?;
    let machine = Machine::new(true)?;
    let builds = |assignment: &Assignment, index: usize| {
        let (exercise, reference) = (&assignment.exercises[index], author::reference(assignment)?);
        Ok(by_hand::build(&machine, assignment, exercise, &reference, lang)?.is_some())
    };
    let wishes = Wishes {
        typed: &args.typed,
        tests: &tests.scenarios,
        have_only_functions: &draft.have_only_functions,
    };
    let Some(gaps) = first_scenarios::add(&machine, &folder.join(FILE_NAME), &wishes, &builds)?
    else {
        warn(&say!(lang, "new-unbuilt"));
        return Ok(ExitStatus::NotPassed);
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
    for mut note in tests.notes.iter().cloned().chain(gaps) {
        note.args.insert("word".to_owned(), (*word).into());
        warn(&note.say(lang));
    }
    Ok(ExitStatus::Success)
}
