//! `bareme pack`

use std::path::PathBuf;

use super::{ExitStatus, GradingArgs, print, warn};
use crate::author::{PACK_FOLDER, hand_in};
use crate::grade::submission::{Collector, Submission};
use crate::grade::{Machine, workers};
use crate::model::atomic_file;
use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::report::{Context, safe, terminal};
use crate::spec::Assignment;

/// Check your work, and write the archive to hand in
#[derive(clap::Args)]
pub struct Args {
    /// A bundled assignment, or the path of an assignment.yaml or of its folder
    #[arg(default_value = PACK_FOLDER)]
    assignment: PathBuf,
    /// The folder of your work
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Your name, as it goes in the archive's
    #[arg(long)]
    name: Option<String>,
    /// Where to write the archive
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    #[command(flatten)]
    grading: GradingArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let assignment = Assignment::load(&args.assignment)?;
    let name = hand_in::archive_name(&assignment, args.name.as_deref())?;
    let work = Submission::load(&args.path)?;
    let files = hand_in::contents(&assignment, &work, &args.path);
    let archive = hand_in::archive(&name, &files)?;

    // What is graded is the archive itself, as the teacher will receive it.
    let mut received = Collector::default();
    received.add(&name, archive.len() as u64, &mut &archive[..]);
    let received = if files.is_empty() {
        work
    } else {
        received.finish()
    };
    let machine = Machine::new(args.grading.options().sandbox)?;
    let grader = machine.grader(&assignment, &[], args.grading.options())?;
    let outcome = workers(None)?
        .install(|| grader.grade(&received))
        .for_student();
    print(&terminal::render(&outcome, &Context { lang, play: None }))?;
    if files.is_empty() {
        warn(&say!(lang, "pack-nothing"));
        return Ok(ExitStatus::from(&outcome).max(ExitStatus::NotPassed));
    }

    let path = args.out.join(&name);
    atomic_file::replace(&path, &archive)?;
    let listing: String = files
        .iter()
        .map(|(name, _)| format!("  {}\n", safe::line(name)))
        .collect();
    let exit = ExitStatus::from(&outcome);
    let code = if exit == ExitStatus::Success {
        "pack-written"
    } else {
        "pack-written-anyway"
    };
    print(&format!(
        "\n{}\n{listing}",
        safe::line(&say!(lang, code, path = path.to_string_lossy()))
    ))?;
    Ok(exit)
}
