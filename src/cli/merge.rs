//! `bareme merge`

use std::path::PathBuf;

use super::ExitStatus;
use super::grade::{OutputArgs, conclude};
use crate::course::similarity::against;
use crate::course::{self, OutFolder, Regrade};
use crate::model::error::Result;
use crate::model::messages::Lang;

/// Join the shards of `bareme grade --shard` into a class's marks, feedback and report
#[derive(clap::Args)]
pub struct Args {
    /// Each shard's folder or results.json
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
}

pub fn run(args: &Args, lang: Lang) -> Result<ExitStatus> {
    let Some((first, others)) = args.shards.split_first() else {
        return Ok(ExitStatus::WrongCallOrSpec);
    };
    let files = args.outputs.files(&args.shards);
    let (heading, spool) =
        course::merge(first, others, &args.outputs.out, files.worksheet.is_some())?;
    let out = OutFolder::open(&args.outputs.out)?;
    let regrade = Regrade::begin(&out.path(""), &heading, &spool.identities(), files)?;
    against::keep(&out, &args.outputs.against, &heading, None)?;
    against::inherit(&out, &args.shards)?;
    conclude(&out, heading, spool, regrade, lang)
}
