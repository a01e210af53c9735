//! `bareme check`

use std::path::PathBuf;

use super::{Exit, GradingArgs, print, warn};
use crate::error::Result;
use crate::grade::{Grader, workers};
use crate::messages::{Lang, say};
use crate::outcome::{Containment, Outcome};
use crate::report::{self, Context, Format};
use crate::spec::Assignment;
use crate::submission::Submission;

/// Grade one submission
#[derive(clap::Args)]
pub struct Args {
    /// A bundled assignment, or the path of an assignment.yaml or of its folder
    assignment: PathBuf,
    /// A folder, an archive or one source file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Grade only this exercise (may be repeated)
    #[arg(long, value_name = "ID")]
    exercise: Vec<String>,
    /// Grade this built program; checks on the source are skipped
    #[arg(long, value_name = "FILE")]
    exe: Option<PathBuf>,
    /// The format of the report
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
    /// Show hidden checks in full
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    grading: GradingArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<Exit> {
    let assignment = Assignment::load(&args.assignment)?;
    let grader = Grader::new(args.grading.options().sandbox)?;
    if grader.containment() != Containment::Full && !args.grading.no_sandbox {
        warn(&say!(lang, "sandbox-warning"));
    }
    let outcome = grade(args, &grader, &assignment)?;
    // A report in a file or a pipe must not be the only place that says why the call failed.
    let fault = outcome
        .exercises
        .iter()
        .flat_map(|exercise| exercise.all_findings())
        .find(|finding| finding.blame.is_some());
    if let Some(fault) = fault {
        warn(&say!(lang, "error", cause = fault.say(lang)));
    }
    let words = [&args.assignment, &args.path].map(|path| path.to_string_lossy().into_owned());
    let context = Context { lang, play: args.exe.is_none().then(|| words.into()) };
    let shown = if args.reveal { outcome } else { outcome.for_student() };
    print(&report::render(&shown, args.format, &context))?;
    Ok(Exit::from(&shown))
}

fn grade(args: &Args, grader: &Grader, assignment: &Assignment) -> Result<Outcome> {
    let marker = grader.marker(assignment, &args.exercise, args.grading.options())?;
    workers(None)?.install(|| match &args.exe {
        Some(program) => marker.grade_program(program),
        None => Ok(marker.grade(&Submission::load(&args.path)?)),
    })
}
