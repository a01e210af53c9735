//! `bareme merge`

use std::path::PathBuf;

use super::Exit;
use super::grade::{OutputArgs, conclude};
use crate::course::{self, OutFolder};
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

pub fn run(args: &Args, lang: Lang) -> Result<Exit> {
    let Some((first, others)) = args.shards.split_first() else {
        return Ok(Exit::WrongCallOrSpec);
    };
    let (heading, spool) = course::merge(first, others)?;
    let out = OutFolder::open(&args.outputs.out)?;
    for folder in args.shards.iter().filter(|path| path.is_dir()) {
        course::carry_decisions(folder, &args.outputs.out)?;
    }
    let teacher = args.outputs.teacher(&out, &heading, &spool.identities())?;
    conclude(&out, &heading, &spool, teacher, lang)
}
