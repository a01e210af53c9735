//! `bareme check`

use std::path::{Path, PathBuf};

use super::destination::{self, Destination, DestinationParser};
use super::{ExitStatus, GradingArgs, warn, watch};
use crate::author::platform::{Threshold, full_marks, host};
use crate::grade::Machine;
use crate::model::error::Result;
use crate::model::messages::{Lang, say};
use crate::model::outcome::{Containment, Status};
use crate::report::{self, Context, Format};
use crate::spec::{Assignment, SpecFolder};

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
    /// The format of the report, and a file to write it to (may be repeated)
    #[arg(long, value_name = "F[=FILE]", value_parser = DestinationParser)]
    format: Vec<Destination>,
    /// Exit with 0 from this mark on, in points (12.5) or percent (60%)
    #[arg(long, value_name = "MARK")]
    min_score: Option<Threshold>,
    /// Show hidden checks in full
    #[arg(long)]
    reveal: bool,
    /// Grade again each time that a file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    grading: GradingArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let destinations = destination::complete(&args.format)?;
    let spec = SpecFolder::find(&args.assignment)?;
    let machine = Machine::new(args.grading.options().sandbox)?;
    if machine.containment() != Containment::Full && !args.grading.no_sandbox {
        warn(&say!(lang, "sandbox-warning"));
    }
    let mut check = || {
        let assignment = Assignment::read(spec.clone())?;
        super::warn_of_spec(&assignment, lang);
        check(args, &machine, &assignment, &destinations, lang)
    };
    if !args.watch {
        return check();
    }
    let spec_folder = spec.path_of("");
    let watched: Vec<&Path> = [args.graded()]
        .into_iter()
        .chain(spec_folder.as_deref())
        .collect();
    watch::repeat(&watched, lang, &mut check)
}

impl Args {
    fn graded(&self) -> &Path {
        self.exe.as_ref().unwrap_or(&self.path)
    }
}

fn check(
    args: &Args,
    machine: &Machine,
    assignment: &Assignment,
    destinations: &[Destination],
    lang: Lang,
) -> Result<ExitStatus> {
    let grader = machine.grader(assignment, &args.exercise, args.grading.options())?;
    args.min_score
        .map_or(Ok(()), |threshold| threshold.validate(&grader.exercises))?;
    let outcome = grader.grade_path(&args.path, args.exe.as_deref())?;
    let shown = if args.reveal {
        outcome.clone()
    } else {
        outcome.for_student()
    };
    // A report in a file or a pipe must not be the only place that says why the call failed.
    if let Some(fault) = outcome.fault() {
        warn(&say!(lang, "error", cause = fault.say(lang)));
    }

    let words = [&args.assignment, &args.path].map(|path| path.to_string_lossy().into_owned());
    let context = Context {
        lang,
        play: args.exe.is_none().then(|| words.into()),
    };
    let full_marks = full_marks(&grader.exercises);
    let host = host::describe(&shown, args.graded(), full_marks, args.reveal);
    // One file that cannot be written must not cost the other reports.
    let written: Vec<_> = destinations
        .iter()
        .map(|to| to.write(&report::render(&shown, to.format, &context, &host)))
        .collect();
    if destinations.iter().any(|to| to.format == Format::Github) {
        host::answer_github(&shown, &context)?;
    }
    written.into_iter().collect::<Result<()>>()?;

    Ok(match args.min_score {
        Some(_) if shown.mark.status == Status::Error => ExitStatus::from(&shown),
        Some(threshold) if threshold.is_met(shown.mark, full_marks) => ExitStatus::Success,
        Some(_) => ExitStatus::NotPassed,
        None => ExitStatus::from(&shown),
    })
}
