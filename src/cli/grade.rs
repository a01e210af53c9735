//! `bareme grade`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::{ExitStatus, GradingArgs, print, warn};
use crate::course::{self, Fault, Intake, MarkingFiles, OutFolder, Regrade, Spool};
use crate::grade::{Machine, workers};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::model::outcome::Containment;
use crate::model::outcome::class::{Heading, Shard};
use crate::report::safe;
use crate::spec::Assignment;

/// More threads than this only use up memory.
const MAX_JOBS: usize = 256;

/// Grade a whole class: marks, feedback and a report
#[derive(clap::Args)]
pub struct Args {
    /// A bundled assignment, or the path of an assignment.yaml or of its folder
    assignment: PathBuf,
    /// A Moodle, Canvas, Blackboard or Brightspace download, or a folder that holds a folder or an archive for each student
    input: PathBuf,
    #[command(flatten)]
    outputs: OutputArgs,
    /// How many programs to run at once [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade only part I of N, for `bareme merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with_all = ["worksheet", "overrides", "against"])]
    shard: Option<Shard>,
    #[command(flatten)]
    grading: GradingArgs,
}

/// The options that `merge` shares.
#[derive(clap::Args)]
pub struct OutputArgs {
    /// The folder of results
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Moodle's grading worksheet, to be filled in as DIR/worksheet.csv
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// Your own marks and comments, beside those of DIR/overrides.csv; repeat it for several files
    #[arg(long, value_name = "FILE")]
    overrides: Vec<PathBuf>,
    /// Earlier work to look for copies of: a folder of results, or a class's submissions; repeat it for several years
    #[arg(long, value_name = "DIR")]
    pub against: Vec<PathBuf>,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let parts = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match parts {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("expected I/N with I from 1 to N, such as 2/4"),
    }
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let (assignment, options) = (Assignment::load(&args.assignment)?, args.grading.options());
    super::warn_of_spec(&assignment, lang);
    let machine = Machine::new(options.sandbox)?;
    if options.sandbox && machine.containment() != Containment::Full {
        return Err(Error::grader(message!("class-unconfined")));
    }
    let OutputArgs {
        out,
        worksheet,
        overrides,
        against,
    } = &args.outputs;
    let is_input = |path: &&PathBuf| {
        path.canonicalize()
            .is_ok_and(|path| args.input.canonicalize().ok() == Some(path))
    };
    if let Some(path) = against.iter().find(is_input) {
        return Err(Error::call(message!(
            "against-itself",
            path = path.to_string_lossy()
        )));
    }
    let own: Vec<&Path> = [out]
        .into_iter()
        .chain(worksheet)
        .chain(overrides)
        .chain(against)
        .map(|path| &**path)
        .collect();
    let intake = Intake::open(&args.input, &own, &assignment)?;
    let heading = course::heading(&assignment, &intake, options.seed, args.shard);
    course::moodle::check_same_source(out, intake.manifest.as_deref(), &intake.identities())?;
    let out = OutFolder::open(out)?;
    let grade = || {
        let grader = machine.grader(&assignment, &[], options)?;
        let pool = workers(args.jobs.map(|jobs| jobs.get().min(MAX_JOBS)))?;
        let bar = progress_bar();
        course::grade(&grader, &intake, &heading, &pool, &|done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })
    };
    let Some(Shard { index, count }) = args.shard else {
        let mut files = args.outputs.files(&[]);
        files.input = Some(&args.input);
        files.worksheet = files.worksheet.or(intake.manifest.as_deref());
        let regrade = Regrade::begin(&out.path(""), &heading, &intake.identities(), files)?;
        course::similarity::against::keep(&out, against, &heading, Some(&assignment))?;
        return conclude(&out, heading.clone(), grade()?, regrade, lang);
    };
    course::earlier_results(&out.path(""), &heading)?;
    let spool = grade()?;
    let fault = course::publish_shard(&out, &heading, &spool, lang)?;
    let students = say!(lang, "student-count", count = spool.identities().len());
    let path = safe::line(&out.path(course::RESULTS).to_string_lossy());
    print(
        &(say!(
            lang,
            "class-shard-written",
            index = index,
            count = count,
            students = students,
            path = path
        ) + "\n"),
    )?;
    Ok(exit(fault, lang))
}

/// Drawn only on a terminal, and wiped when dropped.
pub fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {eta}");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl OutputArgs {
    pub fn files<'a>(&'a self, merged: &'a [PathBuf]) -> MarkingFiles<'a> {
        MarkingFiles {
            overrides: &self.overrides,
            worksheet: self.worksheet.as_deref(),
            merged,
            input: None,
        }
    }
}

pub fn conclude(
    out: &OutFolder,
    mut heading: Heading,
    graded: Spool,
    regrade: Regrade,
    lang: Lang,
) -> Result<ExitStatus> {
    let (spool, marking) = regrade.finish(&mut heading, graded)?;
    let (overview, fault) = course::publish(out, &heading, &spool, &marking, lang)?;
    print(&course::regrade_effects::paragraph(&overview.rows, lang))?;
    print(&course::report::summary(
        &heading,
        &overview,
        [&out.path("index.html"), &marking.overrides_path],
        lang,
    ))?;
    Ok(exit(fault, lang))
}

/// Students' failures and open reviews are a job well done.
fn exit(fault: Fault, lang: Lang) -> ExitStatus {
    let Some((blame, cause)) = fault else {
        return ExitStatus::Success;
    };
    warn(&say!(lang, "error", cause = cause));
    blame.into()
}
