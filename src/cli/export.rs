//! `bareme export`

use std::env;
use std::path::PathBuf;

use super::{ExitStatus, print, warn};
use crate::author;
use crate::author::platform::binary::Binary;
use crate::author::platform::bundle::{BundlePlan, Target};
use crate::author::platform::{Threshold, install};
use crate::grade::{DEFAULT_SEED, Machine};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message, say};
use crate::report::safe;
use crate::spec::Assignment;

/// Write the files that a platform, or a student, needs to check an assignment
#[derive(clap::Args)]
pub struct Args {
    /// Where the files are to go
    #[arg(ignore_case = true)]
    target: Target,
    /// A bundled assignment, or the path of an assignment.yaml or of its folder
    assignment: PathBuf,
    /// The folder to write to [default: ASSIGNMENT-TARGET]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Carry this build of bareme, such as a static one, instead of the one that is running
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Let the job pass from this mark on, in points (12.5) or percent (60%)
    #[arg(long, value_name = "MARK")]
    min_score: Option<Threshold>,
    /// Fixes the clocks and every random draw
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let Args {
        target,
        seed,
        min_score,
        ..
    } = *args;
    let assignment = Assignment::load(&args.assignment)?;
    if min_score.is_some() && !matches!(target, Target::Github | Target::Gitlab) {
        return Err(Error::call(message!(
            "export-has-no-job",
            target = target.name()
        )));
    }
    let binary = match target.glibc() {
        Some(offered) => {
            let binary = Binary::read(&args.binary.clone().map_or_else(env::current_exe, Ok)?)?;
            binary
                .doubts(offered)
                .iter()
                .for_each(|doubt| warn(&doubt.say(lang)));
            Some(binary)
        }
        None => None,
    };
    let pack = if target.is_public() {
        author::student_pack
    } else {
        author::frozen_spec
    };
    let spec = pack(&Machine::new(true)?, &assignment, seed)?;
    if let Some(threshold) = min_score {
        // Without its hidden checks, the assignment that the job grades may be worth less.
        threshold.validate(&author::reopen(&spec)?.select(&[])?)?;
    }
    let entries = BundlePlan {
        target,
        assignment: &assignment,
        binary,
        lang,
        seed,
        min_score,
    }
    .entries(spec)?;

    let default_out = || format!("{}-{}", assignment.id.replace('/', "-"), target.name()).into();
    let out = args.out.clone().unwrap_or_else(default_out);
    install::write(&entries, &out, &assignment.folder, args.force)?;
    for entry in &entries {
        print(&format!(
            "{}\n",
            safe::line(&out.join(&entry.name).to_string_lossy())
        ))?;
    }
    warn(&say!(
        lang,
        format!("exported-{}", target.name()),
        folder = out.to_string_lossy()
    ));
    Ok(ExitStatus::Success)
}
