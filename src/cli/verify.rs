//! `bareme verify`

use std::path::{Path, PathBuf};

use super::{ExitStatus, print};
use crate::author::verify::{ProofStatus, VerifyOptions, verify};
use crate::grade::{DEFAULT_SEED, Machine, workers};
use crate::model::error::{Error, Result};
use crate::model::messages::{Lang, message};
use crate::spec::{Assignment, FILE_NAME, SpecFolder, bundled_names};

/// Prove that an assignment's spec passes right programs and fails wrong ones
#[derive(clap::Args)]
pub struct Args {
    /// The path of an assignment.yaml or of its folder or, in a checkout, a bundled assignment
    /// [default: the current folder's, or else every bundled one]
    assignment: Option<PathBuf>,
    /// Verify only this exercise (may be repeated)
    #[arg(long, value_name = "ID")]
    exercise: Vec<String>,
    /// Also make small faults in the reference, and list those that the spec lets through
    #[arg(long)]
    mutate: bool,
    /// The share of mutants that must be killed
    #[arg(long, value_name = "PERCENT", default_value_t = 90, requires = "mutate",
        value_parser = clap::value_parser!(u8).range(..=100))]
    min_killed: u8,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// How many seeds right solutions are graded under
    #[arg(long, value_name = "COUNT", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The format of the report
    #[arg(long, value_name = "F", default_value = "text")]
    format: VerifyFormat,
    /// How many programs to grade at once [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// Let programs read and write anything that you can
    #[arg(long)]
    no_sandbox: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VerifyFormat {
    Text,
    Json,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let names = match &args.assignment {
        Some(name) => vec![name.clone()],
        None if Path::new(FILE_NAME).exists() => vec![FILE_NAME.into()],
        None => bundled_names()
            .into_iter()
            .filter(|name| in_checkout(name).is_some())
            .map(PathBuf::from)
            .collect(),
    };
    if names.is_empty() {
        return Err(Error::call(message!("verify-which")));
    }
    let request = VerifyOptions {
        exercises: args.exercise.clone(),
        seeds: (0..args.seeds)
            .map(|step| args.seed.wrapping_add(step))
            .collect(),
        least_killed: args.mutate.then_some(args.min_killed),
    };
    let (machine, workers) = (Machine::new(!args.no_sandbox)?, workers(args.jobs)?);
    let mut exit = ExitStatus::Success;
    for name in &names {
        let assignment = Assignment::read(on_disk(name)?)?;
        let mut verification = workers.install(|| verify(&machine, &assignment, &request))?;
        verification.word(lang);
        print(&match args.format {
            VerifyFormat::Text => verification.text(lang),
            VerifyFormat::Json => {
                serde_json::to_string_pretty(&verification).unwrap_or_default() + "\n"
            }
        })?;
        let verdict = if verification.status == ProofStatus::Passed {
            ExitStatus::Success
        } else {
            ExitStatus::NotPassed
        };
        exit = exit.max(verification.blame().map_or(verdict, ExitStatus::from));
    }
    Ok(exit)
}

/// The binary holds no solution, so a bundled assignment is read from a checkout.
pub fn on_disk(name: &Path) -> Result<SpecFolder> {
    match SpecFolder::find(name)? {
        SpecFolder::Bundled(name) => in_checkout(&name)
            .map(SpecFolder::Disk)
            .ok_or_else(|| Error::call(message!("needs-checkout", name = name))),
        folder => Ok(folder),
    }
}

fn in_checkout(name: &str) -> Option<PathBuf> {
    let depth = std::env::current_dir().ok()?.ancestors().count();
    let specs = (0..depth).map(|up| {
        Path::new(&"../".repeat(up))
            .join("specs")
            .join(name)
            .join(FILE_NAME)
    });
    specs.into_iter().find(|spec| spec.is_file())
}
